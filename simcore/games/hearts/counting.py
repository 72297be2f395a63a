"""What is counted after a hand of Hearts, besides its scores and events."""

from simcore.cards.sets import QUEENS, SPADES, count, each, index_of
from simcore.games.hearts.layout import HeartsGame, HeartsRules
from simcore.tricks.counters import counter_grid
from simcore.tricks.counting import count_starting_hand, note_case, rival_at
from simcore.tricks.lower import pass_cycle
from simcore.tricks.rulebook import NEVER


def count_hand(game: HeartsGame, points: int) -> None:
    state, rules = game.state, game.state.table.rules
    note_case(game.counters.passes[state.table.pass_way], state.events.moons, points)
    if state.events.moons:
        for seat in range(state.shooter, rules.players, rules.sides):
            game.counters.entrants[game.lineup.players[seat].entrant].moons += 1


def count_by_rival(game: HeartsGame) -> None:
    state, rules = game.state, game.state.table.rules
    for seat in range(rules.players):
        side, passes = rules.side_of[seat], game.counters.rivals[rival_at(game, seat)].passes
        moons = state.events.moons if state.shooter == side else 0
        note_case(passes[state.table.pass_way], moons, state.scores[side])


def count_starting_hands(game: HeartsGame) -> None:
    state, rules = game.state, game.state.table.rules
    for seat in range(rules.players):
        dealt, points = state.dealt[seat], state.scores[rules.side_of[seat]]
        count_starting_hand(game.counters, dealt, points)
        if dealt.cards & QUEENS & SPADES:
            note_case(game.counters.guards[count(dealt.cards & SPADES) - 1], 0, points)


def house_events(book: HeartsRules) -> dict[str, object]:
    return {"spoiled_moons": book.moon_needs, "kitty_points": book.kitty_size}


def counter_names(book: HeartsRules, starting_hands: bool) -> list[str]:
    guards = counter_grid("guards", range(13), "seen total") if starting_hands else []
    return breakdown_counter_names(book) + guards


def breakdown_counter_names(book: HeartsRules) -> list[str]:
    return counter_grid("passes", sorted(set(pass_cycle(book))))


def largest_score(book: HeartsRules) -> int:
    copies = 2 if book.deck_twice else 1
    cards = copies * sum(abs(book.values[index_of(card)]) for card in each(book.deck))
    return (
        (max(cards, book.moon_points % NEVER) + book.no_tricks_bonus)
        * (1 + book.sun)
        * (2 if book.doubler else 1)
    )
