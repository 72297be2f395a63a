"""How people are shown a trick game: as a recorded hand, as an open table, and from one seat."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simcore.cards.notation import as_holding, names_in, names_of
from simcore.cards.sets import count
from simcore.cards.symbols import by_suit, shown_card, with_symbols
from simcore.engine.notation import PERSON, Display
from simcore.engine.state import NOBODY
from simcore.engine.stepping import Stepper
from simcore.formats import Json
from simcore.keys import NONE
from simcore.results.common import Answer
from simcore.text import capitalised, counted, joined, whole_number
from simcore.tricks.kit import points, unseen
from simcore.tricks.notation.decisions import LOOK
from simcore.tricks.view import TrickRules, TrickState, TrickView

_PROMPTS = {
    "blind": "Bid blind, or look",
    "bid": "Your bid",
    "draw": "Take a card",
    "play": "Your card",
}


def _points_taken(view: TrickView, seat: int) -> int:
    return points(view, view.taken[seat]) + points(view, view.taken_twice[seat])


def _finished_trick(before: TrickView, stepper: Stepper) -> tuple[list[str], int]:
    """Return the cards and the winner of the trick that the last move has ended."""
    size, number = before.rules.players, before.trick_number
    plays, winner = stepper.state.table.plays, stepper.state.trick_winners[number]
    if number + 1 == before.hand_size:  # the state may show the next hand already
        logged = stepper.finished_hands()[-1]
        plays, winner = logged["plays"], logged["trick_winners"][number]
    return [names_of(card, before) for card in plays[number * size :][:size]], winner


def _by_name(by_seat: Iterable[tuple[int, object]], players: list[str]) -> str:
    return ", ".join(f"{players[seat]} {each}" for seat, each in by_seat)


class TrickDisplay(Display):
    typing_help = (
        "Type a card as QS or 10H, a bid as 3 or nil, and a pass as its cards with spaces between."
    )
    script = Path(__file__).with_name("card_table.js")
    step_names = ("card", "trick")

    def course(self, logged: Json, book: TrickRules) -> Json:
        """A trick that is held over has the winner -1. `held` has the hands as play began."""
        size, hands = sum(map(count, logged["dealt"][0])), [[] for _ in range(book.players)]  # type: ignore[var-annotated]
        for index, card in enumerate(logged["plays"][: book.players * size]):
            hands[(logged["leaders"][index // book.players] + index) % book.players].append(card)
        return {
            "leaders": logged["leaders"][:size],
            "trick_winners": logged["trick_winners"][:size],
            "held": [names_in(book).listed(own.cards, own.twice) for own in map(as_holding, hands)],
        }

    def hand_lines(self, hand: Json, course: Json) -> Iterator[str]:
        players = len(hand["deal"])
        yield (f", pass {hand['pass']}" if "pass" in hand else "") + self.remark(hand)
        for seat, cards in enumerate(hand["deal"]):
            extras = {
                "shows": hand.get("face_up", [[]] * players)[seat],
                "bids": hand.get("bids", [])[seat : seat + 1],
                "passes": hand.get("passes", [[]] * players)[seat],
                "gets": hand.get("received", [[]] * players)[seat],
            }
            said = "".join(f"  {verb} {joined(items)}" for verb, items in extras.items() if items)
            yield f"  seat {seat}  {by_suit(cards)}{said}"
        if "kitty" in hand:
            yield f"  kitty   {joined(hand['kitty'])}"
        seats = [(first + turn) % players for first in course["leaders"] for turn in range(players)]
        plays = list(zip(seats, hand["plays"], strict=False))
        for seat in range(players if "passes" in hand else 0):
            yield f"  seat {seat} after the pass  {by_suit(course['held'][seat])}"
        for trick, winner in enumerate(course["trick_winners"][: math.ceil(len(plays) / players)]):
            cards = "  ".join(f"{seat}:{card}" for seat, card in plays[trick * players :][:players])
            outcome = "held over" if winner < 0 else f"seat {winner} takes it"
            is_whole = (trick + 1) * players <= len(plays)
            yield f"  trick {trick + 1:2}  {cards}" + (f"  {outcome}" if is_whole else "")
        if len(plays) < len(seats):
            yield "  The plays stop here, and the rest cannot change the score."

    def open_table(self, state: TrickState, asked: Json) -> Iterator[str]:
        table, names = state.table, names_in(state.table.rules)
        for seat in range(table.rules.players):
            bid = asked["bids"][seat] if asked["bids"] else None
            facts = f"tricks {table.tricks[seat]}" + ("" if bid is None else f", bid {bid}")
            cards = by_suit(names.listed(state.seats[seat].hand, state.seats[seat].twice))
            yield f"{'>' if seat == state.to_move else ' '} seat {seat} ({facts})  {cards}".rstrip()
        if trick := asked["plays"][table.play_count - table.position :]:
            yield "On the table: " + ", ".join(f"{card} (seat {seat})" for seat, card in trick)

    def stage(self, view: TrickView, asked: Json) -> str:
        return f"trick {view.trick_number + 1}" if asked["ask"] == "play" else ""

    def seat_facts(self, view: TrickView, asked: Json, seat: int) -> dict[str, str]:
        side, bid = view.rules.side_of[seat], asked["bids"][seat] if asked["bids"] else None
        taken = _points_taken(view, seat)
        estimate, in_play = view.estimates[seat], asked["ask"] == "play"
        return {
            "Card": dict(asked["plays"][view.play_count - view.position :]).get(seat, ""),
            "Bid": "" if bid is None else f"({estimate})" if estimate else str(bid),
            "Tricks": str(view.tricks[seat]) if in_play else "",
            "Points taken": str(taken) if view.rules.point_cards and in_play else "",
            "Total": str(view.totals[side]),
            "Bags": str(asked["bags"][side]) if "bags" in asked else "",
            "Shows": names_of(view.shown[seat] & unseen(view), view),
        }

    def arranged(self, cards: list[str]) -> list[str]:
        return cards[::-1]

    def hand_text(self, cards: list[str]) -> str:
        return by_suit(cards)

    def taken(self, view: TrickView) -> dict[str, list[int]]:
        seats = range(view.rules.players)
        if view.rules.point_cards:
            return {"points": [_points_taken(view, seat) for seat in seats]}
        return {"tricks": [view.tricks[seat] for seat in seats]}

    def position_text(self, asked: Json, taken: Mapping[str, list[int]], players: list[str]) -> str:
        own, size = asked["seat"], len(players)
        seats = [(own + steps) % size for steps in range(size)]
        parts = [by_suit(asked["hand"]), with_symbols(self.remark(asked)).removeprefix(", ")]
        if asked["ask"] == "pass" and asked["pass"] != NONE:
            parts.append(f"the pass is {asked['pass']}")
        if bids := [
            (n, asked["bids"][n]) for n in seats if asked["bids"] and asked["bids"][n] is not None
        ]:
            parts.append(f"bids: {_by_name(bids, players)}".replace("blind_", "blind "))
        elif asked["ask"] == "bid":
            parts.append("no bid is known yet")
        if bags := asked.get("bags", [0] * size)[own % len(asked["totals"])]:
            parts.append(f"the side has {counted(bags, 'bag')}")
        if asked["ask"] == "play":
            number, turn = divmod(len(asked["plays"]), size)
            for noun, counts in taken.items() if number else ():
                takers = _by_name([(n, counts[n]) for n in seats if counts[n]], players)
                parts.append(f"{noun} taken: {takers or 'none'}")
            trick = [(seat, shown_card(card)) for seat, card in asked["plays"][number * size :]]
            parts.append(f"trick {number + 1}: {_by_name(trick, players) if turn else 'on lead'}")
        return " ".join(f"{capitalised(part)}." for part in parts if part)

    def private_notes(self, view: TrickView, asked: Json, players: list[str]) -> Iterator[str]:
        if view.trick_number == 0 and asked["received"]:
            yield f"You got {joined(asked['received'])}."
        if asked.get("kitty"):
            yield f"You have won the kitty: {joined(asked['kitty'])}."

    def task(self, view: TrickView, asked: Json, players: list[str]) -> str:
        if asked["ask"] != "pass":
            return (
                "Your lead" if asked["ask"] == "play" and view.leading else _PROMPTS[asked["ask"]]
            )
        steps = view.pass_offset or (0 if view.pass_way else view.rules.sides)
        receiver = players[(view.seat + steps) % view.rules.players]
        barred = names_of(view.hand & ~view.legal, view)
        target = f"to {receiver}" if steps else "into the mixer"
        but = f", but not {barred}" if barred else ""
        return f"Pass {counted(asked['count'], 'card')} {target}{but}"

    def prompt(self, view: TrickView, asked: Json, players: list[str]) -> str:
        task, legal = self.task(view, asked, players), asked["legal"]
        is_free = asked["ask"] == "play" and view.legal == view.hand and len(legal) > 1
        if is_free or asked["ask"] == "pass":
            return task
        return f"{task} ({joined(legal)}{'; Enter plays it' * (len(legal) == 1)})"

    def cards_seen(self, before: TrickView, ask: str, move: Answer, stepper: Stepper) -> Json:
        if ask != "play":
            return {}
        if before.position + 1 < before.rules.players:
            return {"card": move}
        return {"card": move, "winner": _finished_trick(before, stepper)[1]}

    def as_meant(self, typed: str, view: TrickView, asked: Json) -> str:
        legal = asked["legal"]
        return "nil" if whole_number(typed) == 0 and 0 not in legal and "nil" in legal else typed

    def narrate(
        self, before: TrickView, ask: str, move: Answer, stepper: Stepper, players: list[str]
    ) -> str:
        if ask in ("bid", "blind") and move != LOOK and players[before.seat] != PERSON:
            return f"{players[before.seat]} bids {move}."
        size = before.rules.players
        if ask != "play" or before.position + 1 < size:
            return ""
        trick, winner = _finished_trick(before, stepper)
        cards = ", ".join(
            f"{players[n % size]} {card}" for n, card in enumerate(trick, before.leader)
        )
        return f"{cards}: {'held over' if winner == NOBODY else f'to {players[winner]}'}."
