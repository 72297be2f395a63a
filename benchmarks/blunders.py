"""The moves that no person would make, and how often a player makes them.

Each function takes a view and the move that was made. It returns None if the position gives no
chance for its blunder, and otherwise whether the move is that blunder.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import tricksim as ts

Verdict = bool | None
Blunder = Callable[[ts.View, Any], Verdict]
QUEEN, ACE_OF_SPADES = ts.cards("QS"), ts.cards("AS")


def _has_the_choice(view: ts.View) -> bool:
    """Whether the seat is last to play, and can both take the trick and leave it."""
    return ts.is_last_to_play(view) and ts.winners(view) not in (ts.NO_CARD, view.legal)


def _takes(view: ts.View, card: str) -> bool:
    return bool(ts.cards(card) & ts.winners(view))


def _has_live_nil(view: ts.View, seat: int) -> bool:
    return seat != ts.NOBODY and ts.is_nil(view.bids[seat]) and not view.tricks[seat]


def _must_take_a_trick(view: ts.View) -> bool:
    """Whether one of the seat's spades has no higher one left to fall under."""
    spades, out = view.hand & ts.SPADES, ts.unseen(view)
    higher = map(ts.above, ts.each(spades))
    return any(ts.count(cards & out) <= ts.count(cards & spades) for cards in higher)


def takes_the_queen(view: ts.View, card: str) -> Verdict:
    """Last to play and free to duck, the player takes the queen once no moon is possible."""
    takers = sum(bool(view.taken[seat] & view.rules.point_cards) for seat in range(4))
    if _has_the_choice(view) and takers > 1 and QUEEN & (view.trick | ts.winners(view)):
        return _takes(view, card) and bool(QUEEN & (view.trick | ts.cards(card)))
    return None


def trumps_partners_ace(view: ts.View, card: str) -> Verdict:
    """Last to play, the player trumps the partner's ace with the contract unmade."""
    partner, is_short = (
        ts.partner(view),
        ts.contract_tricks(view, view.side) < view.contracts[view.side],
    )
    is_partners_ace = (
        ts.winning_card(view) & ts.ACES & ~ts.SPADES and ts.winning_seat(view) == partner
    )
    if _has_the_choice(view) and is_partners_ace and is_short and not _has_live_nil(view, partner):
        return _takes(view, card)
    return None


def breaks_own_nil(view: ts.View, card: str) -> Verdict:
    """Last to play on its own nil, the player takes a trick that it could duck."""
    return _takes(view, card) if _has_the_choice(view) and _has_live_nil(view, view.seat) else None


def breaks_a_sound_nil(view: ts.View, card: str) -> Verdict:
    """The player breaks its own nil, although none of its spades is bound to win later."""
    return None if _must_take_a_trick(view) else breaks_own_nil(view, card)


def leaves_nil_uncovered(view: ts.View, card: str) -> Verdict:
    """Last to play, the player fails to cover the partner's nil."""
    partner = ts.partner(view)
    if _has_the_choice(view) and ts.winning_seat(view) == partner and _has_live_nil(view, partner):
        return None if _has_live_nil(view, view.seat) else not _takes(view, card)
    return None


def lets_the_leader_win(view: ts.View, card: str) -> Verdict:
    """Last to play, the player ducks a trick that would set a rival who is about to win."""
    if not _has_the_choice(view) or _has_live_nil(view, view.seat):
        return None
    if _must_take_a_trick(view):  # the rival will be set in any case
        return None
    rules, rival = view.rules, view.rules.side_of[ts.winning_seat(view)]
    hoped = [view.totals[side] + 10 * view.contracts[side] for side in range(rules.sides)]
    needed = view.contracts[rival] - ts.contract_tricks(view, rival)
    is_about_to_win = hoped[rival] >= rules.target and hoped[rival] == max(hoped) > hoped[view.side]
    if rival != view.side and is_about_to_win and needed == view.hand_size - view.trick_number:
        return not _takes(view, card)
    return None


def bids_nil_with_the_ace(view: ts.View, bid: int | str) -> Verdict:
    """The player bids nil with the ace of spades."""
    return bid == "nil" if view.may_nil and view.hand & ACE_OF_SPADES else None


def bids_a_doomed_nil(view: ts.View, bid: int | str) -> Verdict:
    """The player bids nil, although one of its spades is bound to take a trick."""
    return bid == "nil" if view.may_nil and _must_take_a_trick(view) else None


BY_RULES: dict[str, dict[str, list[Blunder]]] = {
    "hearts": {"play": [takes_the_queen]},
    "spades-plain": {
        "play": [
            trumps_partners_ace,
            breaks_own_nil,
            breaks_a_sound_nil,
            leaves_nil_uncovered,
            lets_the_leader_win,
        ],
        "bid": [bids_nil_with_the_ace, bids_a_doomed_nil],
    },
    "spades-solo": {"play": [breaks_own_nil, breaks_a_sound_nil, lets_the_leader_win]},
}


def moves_in(record: dict[str, Any]) -> Iterator[tuple[ts.Game, Any]]:
    """Yield a recorded game before each bid and each card, with the move that comes next."""
    game = ts.Game.from_record(record, moves=0)
    for hand in record["hands"]:
        plays, size = iter(hand["plays"]), 0
        while size < len(hand["plays"]):
            seat = game.to_move
            if game.ask == "play":
                move, size = next(plays), size + 1
            elif game.ask == "blind":
                move = hand["bids"][seat] if hand["bids"][seat] in game.legal else "look"
            else:
                move = hand["passes" if game.ask == "pass" else "bids"][seat]
            yield game, move
            game.apply(move)


def count_blunders(records: Iterable[dict[str, Any]]) -> dict[Blunder, tuple[int, int]]:
    """Return how often each blunder was made, and how many chances it had."""
    made: Counter[Blunder] = Counter()
    chances: Counter[Blunder] = Counter()
    for record in records:
        blunders = BY_RULES[record["rules"]["base"]]
        for game, move in moves_in(record):
            view = game.view()
            if game.ask == "bid" or ts.is_last_to_play(view):
                for blunder in blunders.get(game.ask or "", ()):
                    if (verdict := blunder(view, move)) is not None:
                        made[blunder] += verdict
                        chances[blunder] += 1
    return {blunder: (made[blunder], total) for blunder, total in chances.items()}
