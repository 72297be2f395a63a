"""A game in progress as text, with every hand shown."""

from simcore.cards.notation import names_in
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import State, view_of
from simcore.players import protocol
from simcore.records.writing import winning_sides
from simcore.rules.ruleset import RuleSet


def table_text(state: State, rules: RuleSet) -> str:
    table, book = state.table, rules.book
    totals = " ".join(str(table.totals[side]) for side in range(book.sides))
    if state.winners:
        winners = " and ".join(map(str, winning_sides(state.winners)))
        hands = table.hand_number + 1
        return f"{rules.base}, over after hand {hands}: totals {totals}; won by side {winners}."
    view, decision = view_of(state), DECISIONS[state.decision]
    asked = protocol.question(view, state.decision, rules.family)
    lines = [
        f"{rules.base}, hand {table.hand_number + 1}: seat {table.dealer} dealt; totals {totals}"
    ]
    for seat in range(book.players):
        bid = asked["bids"][seat] if asked["bids"] else None
        facts = f"tricks {table.tricks[seat]}" + ("" if bid is None else f", bid {bid}")
        cards = " ".join(names_in(book).listed(state.seats[seat].hand, state.seats[seat].twice))
        lines.append(
            f"{'>' if seat == state.to_move else ' '} seat {seat} ({facts})  {cards}".rstrip()
        )
    if trick := asked["plays"][table.play_count - table.position :]:
        lines.append("On the table: " + ", ".join(f"{card} (seat {seat})" for seat, card in trick))
    legal = " ".join(map(str, asked["legal"]))
    return "\n".join([*lines, f"Seat {state.to_move} to {decision.task(view)}: {legal}"])
