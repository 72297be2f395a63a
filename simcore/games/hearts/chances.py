"""What a player of Hearts wants to know the chance of."""

from simcore.cards.sets import Cards, only_if
from simcore.games.hearts.layout import MOON_NONE, HeartsState
from simcore.tricks.counters import Chances
from simcore.tricks.counting import note_case
from simcore.tricks.course import tricks_taken
from simcore.tricks.play import cards_that_win
from simcore.tricks.state import NOBODY

CHANCES = {
    "takes_queen": "Takes the queen",
    "no_points": "Takes no points",
    "moon": "Shoots the moon",
    "rival_moon": "A rival shoots",
}
_TAKES_QUEEN, _NO_POINTS, _MOON, _RIVAL_MOON = range(len(CHANCES))
# From so high a chance of a moon, a move counts as a try for it.
GAMBLES = {"moon": (0.15, "This is a try for the moon, which comes off in {} of the deals.")}


def note_chances(state: HeartsState, seat: int, chances: Chances) -> None:
    """After a hand is scored. "The queen" is any heavy card."""
    rules, taken = state.table.rules, state.table.taken[seat]
    if rules.heavy_cards:
        note_case(chances[_TAKES_QUEEN], taken & rules.heavy_cards != 0, 0)
    note_case(chances[_NO_POINTS], taken & rules.point_cards == 0, 0)
    if rules.moon != MOON_NONE:
        is_ours = state.shooter == rules.side_of[seat]
        note_case(chances[_MOON], state.events.moons * is_ours, 0)
        note_case(chances[_RIVAL_MOON], state.events.moons * (not is_ours), 0)


def settled_chances(state: HeartsState, seat: int) -> set[str]:
    """Return the chances that the rest of the hand cannot change."""
    table, rules, taken = state.table, state.table.rules, state.table.taken[seat]
    if table.kitty_winner == seat:
        taken |= state.seats[seat].discarded
    gone = table.played_twice if rules.deck_twice else table.played
    gone &= ~table.held.cards
    needed = rules.point_cards | rules.moon_needs
    takers = {rules.side_of[n] for n in range(rules.players) if table.taken[n] & needed}
    has_moon = len(takers) == 1 and not needed & ~gone
    is_settled = {
        "takes_queen": taken & rules.heavy_cards or not rules.heavy_cards & ~gone,
        "no_points": taken & rules.point_cards or not rules.point_cards & ~gone,
        "moon": has_moon or takers - {rules.side_of[seat]},
        "rival_moon": has_moon or len(takers) > 1 or rules.side_of[seat] in takers,
    }
    return {name for name, holds in is_settled.items() if holds}


def is_score_settled(state: HeartsState, unplayed: Cards) -> bool:
    """Whether the hand scores the same, whoever holds the unplayed cards and however they fall."""
    table, rules = state.table, state.table.rules
    scoring = rules.point_cards | rules.bonus_cards | rules.doubler | rules.moon_needs
    undecided = unplayed | table.held.cards
    undecided |= only_if(table.kitty_winner == NOBODY, state.kitty.cards)
    if table.trick and (rules.deck_twice or unplayed & cards_that_win(table)):
        undecided |= table.trick
    trickless = sum(tricks_taken(table, side) == 0 for side in range(rules.sides))
    counts_tricks = (rules.no_tricks_bonus and trickless) or (
        rules.sun and trickless >= rules.sides - 1
    )
    return not (undecided & scoring or counts_tricks)
