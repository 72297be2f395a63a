"""What a player of Spades wants to know the chance of."""

from simcore.games.spades.bidding import is_nil
from simcore.games.spades.layout import SpadesState
from simcore.games.spades.scoring import is_set
from simcore.tricks.counters import Chances
from simcore.tricks.counting import note_case

CHANCES = {
    "set": "Is set",
    "nil_made": "Nil made",
    "partner_nil_made": "Partner's nil made",
    "rival_set": "A rival is set",
    "rival_nil_made": "A rival's nil made",
}
_SET, _NIL_MADE, _PARTNER_NIL_MADE, _RIVAL_SET, _RIVAL_NIL_MADE = range(len(CHANCES))
GAMBLES = {"set": (0.4, "Even so, the side is set in {} of the deals.")}


def note_chances(state: SpadesState, seat: int, chances: Chances) -> None:
    """After a hand is scored. Each counts only where there is such a contract or nil."""
    table, rules, own = state.table, state.table.rules, state.table.rules.side_of[seat]
    for side in range(rules.sides):
        if table.contracts[side]:
            note_case(chances[_SET if side == own else _RIVAL_SET], is_set(table, side), 0)
    for bidder in range(rules.players):
        if is_nil(table.bids[bidder]):
            others = _PARTNER_NIL_MADE if rules.side_of[bidder] == own else _RIVAL_NIL_MADE
            note_case(
                chances[_NIL_MADE if bidder == seat else others], table.tricks[bidder] == 0, 0
            )
