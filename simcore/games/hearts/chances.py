"""What a player of Hearts wants to know the chance of."""

from simcore.games.hearts.layout import MOON_NONE, HeartsState
from simcore.tricks.counters import Chances
from simcore.tricks.counting import note_case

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
