"""What a player of Spades wants to know the chance of."""

from collections import defaultdict

from simcore.cards.sets import Cards
from simcore.games.spades.bidding import is_nil
from simcore.games.spades.layout import SpadesState, SpadesTable
from simcore.games.spades.scoring import contract_tricks, has_too_many, is_set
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
    """After a hand is scored. Each counts only where there is such a contract or nil.

    Among several rivals or partners, it is enough that one is set or makes a nil.
    """
    table, rules, own = state.table, state.table.rules, state.table.rules.side_of[seat]
    # Each has a bit for every chance: whether it can come up, and whether it has.
    seen = hits = 0
    for side in range(rules.sides):
        if table.contracts[side]:
            chance = _chance_of_set(own, side)
            seen, hits = seen | 1 << chance, hits | is_set(table, side) << chance
    for bidder in range(rules.players):
        if is_nil(table.bids[bidder]):
            chance = _chance_of_nil(table, seat, bidder)
            seen, hits = seen | 1 << chance, hits | (table.tricks[bidder] == 0) << chance
    for chance in range(_RIVAL_NIL_MADE + 1):
        if seen >> chance & 1:
            note_case(chances[chance], hits >> chance & 1, 0)


def _chance_of_set(own_side: int, side: int) -> int:
    return _SET if side == own_side else _RIVAL_SET


def _chance_of_nil(table: SpadesTable, seat: int, bidder: int) -> int:
    is_partner = table.rules.side_of[bidder] == table.rules.side_of[seat]
    return _NIL_MADE if bidder == seat else _PARTNER_NIL_MADE if is_partner else _RIVAL_NIL_MADE


def settled_chances(state: SpadesState, seat: int) -> set[str]:
    """Return the chances that the rest of the hand cannot change."""
    table, rules = state.table, state.table.rules
    left = rules.hand_size - sum(table.tricks[n] for n in range(rules.players))
    outcomes: dict[int, list[set[bool]]] = defaultdict(list)  # those possible for each bid
    for side in range(rules.sides):
        contract, taken = table.contracts[side], contract_tricks(table, side)
        if contract:
            ends = range(taken, taken + left + 1)
            possible = {end < contract or has_too_many(rules, contract, end) for end in ends}
            outcomes[_chance_of_set(rules.side_of[seat], side)].append(possible)
    for bidder in range(rules.players):
        if is_nil(table.bids[bidder]):
            possible = {False} if table.tricks[bidder] else {True, not left}
            outcomes[_chance_of_nil(table, seat, bidder)].append(possible)
    return {
        list(CHANCES)[chance]
        for chance, each in outcomes.items()
        if {True} in each or all(possible == {False} for possible in each)
    }


def is_score_settled(_state: SpadesState, _unplayed: Cards) -> bool:
    """Any trick may still change a score in Spades."""
    return False
