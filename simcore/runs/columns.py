"""Which of the engine's counters a rule set can move, and how its histograms are scaled."""

import functools
import math
from collections.abc import Iterable

from simcore.engine.cards import each, index_of
from simcore.engine.counters import BINS, LEAD_BANDS, LOWEST_BID, Counters
from simcore.engine.rulebook import NEVER, Rulebook
from simcore.native.structs import offsets
from simcore.rules.lower import lower, pass_cycle
from simcore.rules.ruleset import RuleSet

_COMMON = "games hands capped ties margin points squared_points leader_points held_over"
_HEARTS = "moons suns resets no_tricks_bonuses doublings"
_SPADES = "floors tricks_bid contracts sets big_contracts bags bag_penalties"
_ENTRANT = "games hands wins points final_score"
_CASES = "seen hits total"


@functools.cache
def counter_places() -> dict[str, int]:
    """The place of each counter when `Counters` is read as plain numbers."""
    return {path: offset // 8 for path, offset in offsets(Counters)}


def _grid(name: str, indexes: Iterable[int], parts: str) -> list[str]:
    return [f"{name}.{index}.{part}" for index in indexes for part in parts.split()]


def columns_for(rules: RuleSet, entrants: int, starting_hands: bool) -> list[str]:
    book = lower(rules)
    own = " contracts sets nils nils_made" if book.is_spades else " moons"
    names = _COMMON.split() + (_SPADES if book.is_spades else _HEARTS).split()
    names += _grid("entrants", range(entrants), _ENTRANT + own)
    names += [f"position_{kind}.{n}" for kind in ("points", "wins") for n in range(book.players)]
    if book.max_hands > 1:
        names += _grid("leads", range(LEAD_BANDS), "seen hits")
    if book.is_spades:
        names += _grid("bids", range(book.hand_size + 1 - LOWEST_BID), _CASES)
    else:
        names += _grid("passes", sorted(set(pass_cycle(rules))), _CASES)
    if starting_hands:
        names += _grid("cards", [index_of(card) for card in each(book.deck)], "seen total")
        names += _grid("lengths", range(4 * 17), "seen total")
        if book.is_spades:
            names += _grid("nil_tops", range(17), "seen hits")
        else:
            names += _grid("guards", range(13), "seen total")
    return names


def histogram_shifts(book: Rulebook) -> tuple[int, int]:
    """For hand scores and for totals: the narrowest bins that hold all but freak results."""
    if book.is_spades:
        bonus = max(book.nil, book.blind_nil, book.blind_six) * book.team_size
        hand = bonus + book.hand_size * (10 + abs(book.bag_points)) + book.bag_penalty
    else:
        copies = 2 if book.deck_twice else 1
        cards = copies * sum(abs(book.values[index_of(card)]) for card in each(book.deck))
        hand = (cards + book.no_tricks_bonus) * (1 + book.sun) * (2 if book.doubler else 1)
    total = hand * book.max_hands
    if book.target != NEVER:
        total = min(total, 2 * book.target + hand)
    return _shift_for(hand), _shift_for(total)


def _shift_for(reach: int) -> int:
    return max(math.ceil(math.log2((reach + 1) / (BINS // 2))), 0)
