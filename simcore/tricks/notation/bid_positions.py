"""The bids of a position, made one by one so that each is held to the rules."""

from collections.abc import Iterator
from typing import Any

from simcore.cards.notation import as_holding
from simcore.cards.sets import lowest_cards
from simcore.engine.notation import Entry, seats_from_you
from simcore.engine.state import copy_of, seat_after
from simcore.errors import InputError
from simcore.fields import read_number
from simcore.tricks.codes import BID, BLIND_NIL, BLIND_SIX, NIL, NO_BID, PASS, PLAY
from simcore.tricks.hand import bidding
from simcore.tricks.notation import decisions
from simcore.tricks.notation.clues import Clues, without_hooks
from simcore.tricks.notation.positions import TrickPositions
from simcore.tricks.view import TrickRules, TrickSeat, TrickTable


def given_bids(clues: Clues, book: TrickRules) -> list[int]:
    def read(value: Any) -> int:
        return NO_BID if value in (None, "-", "?") else decisions.parse_bid(value)

    return clues.fields.peek("bids", read, book.players) or [NO_BID] * book.players


class BiddingPositions(TrickPositions):
    own_fields: tuple[str, ...] = ("bids",)

    def own_entries(self, book: Any) -> Iterator[Entry]:
        yield Entry("bids", "Bids", "numbers", seats_from_you(book), blank="-")
        yield Entry("tricks", "Tricks taken", "numbers", seats_from_you(book))

    def decision_due(self, clues: Clues, book: TrickRules) -> int:
        return BID if NO_BID in given_bids(clues, book) and not clues.plays else PLAY

    def set_up(self, clues: Clues, state: Any) -> None:
        if clues.decision not in (BID, PLAY):
            raise InputError("this game asks only for bids and cards")
        own = self.place_bids(clues, state, given_bids(clues, state.table.rules))
        if clues.decision == BID:
            clues.give_hand(own, state.table.hand_size)
            bidding.ask_for_bid(state)

    def place_bids(self, clues: Clues, state: Any, bids: list[int]) -> TrickSeat:
        """Make the bids so far, and give the turn to the position's seat. Returns that seat."""
        table, sides = state.table, state.table.rules.sides
        # A side that has bid blind six shows a 0 for the partners, who have said nothing.
        has_spoken = [
            bid >= NIL and BLIND_SIX not in bids[seat % sides :: sides]
            for seat, bid in enumerate(bids)
        ]
        if clues.dealer is None:
            table.dealer = _likely_dealer(clues.seat, has_spoken)
        if clues.decision == BID:
            clues.is_seat_known |= clues.dealer is not None or any(has_spoken)
        clues.need_seat_for("bids", bids)
        waiting = self._place_for_some_dealer(clues, state, bids)
        if clues.decision in (PLAY, PASS) and waiting is not None:
            raise InputError(
                f"seat {waiting} has no bid; give every seat's, such as --bids 3,2,4,2"
            )
        if waiting is None if clues.decision == BID else clues.decision > BID and any(has_spoken):
            raise InputError("the bids show that it is too late for this question")
        if clues.decision == BID and clues.seat not in (None, waiting):
            raise InputError(f"it is seat {waiting}'s turn to bid, not seat {clues.seat}'s")
        own: TrickSeat = state.seats[(waiting or 0) if clues.seat is None else clues.seat]
        table.turn = bidding.turn_of(table, own.seat)
        return own

    def place_blind_bid(self, state: Any, seat: int, bid: int) -> None:
        raise InputError(f"seat {seat} cannot bid {decisions.bid_name(bid)} under these rules")

    def _place_for_some_dealer(self, clues: Clues, state: Any, bids: list[int]) -> int | None:
        """Where nothing tells who dealt, the bids need only be legal in one order."""
        estimates = clues.fields.optional("estimates", read_number, len(bids)) or [0] * len(bids)
        if any(estimates) and not state.table.rules.team_bidding:
            raise InputError("estimates need bidding = team; leave them out, or set that")
        spoken = [bid or max(estimate, 0) for bid, estimate in zip(bids, estimates, strict=True)]
        before, errors = copy_of(state.table), []
        for steps in range(len(bids) if clues.dealer is None and NO_BID not in bids else 1):
            state.table = before
            state.table.dealer = seat_after(before.dealer, steps, len(bids))
            try:
                waiting = self._place_in_order(clues, state, spoken)
            except InputError as error:
                errors.append(error)
                continue
            for seat, bid in enumerate(spoken):
                if bid == 0 and state.table.bids[seat] == NIL:
                    decisions.notice_zero_as_nil(f"seat {seat}")
            return waiting
        raise errors[0]

    def _place_in_order(self, clues: Clues, state: Any, bids: list[int]) -> int | None:
        """Return the first seat that has still to bid."""
        table = state.table
        order = [bidding.seat_in_turn(table, turn) for turn in range(table.rules.players)]
        if bidding.is_unbid(table):
            table.bids[: len(bids)] = bids
            return None
        for seat in order:
            if bids[seat] in (BLIND_NIL, BLIND_SIX):
                self.place_blind_bid(state, seat, bids[seat])
        for seat in order:
            if table.bids[seat] != NO_BID:
                if bids[seat] not in (table.bids[seat], NO_BID):
                    raise InputError(f"seat {seat} has no bid to make, since its partner bid blind")
            elif bids[seat] != NO_BID:
                _place_open_bid(clues, state, seat, bids[seat])
            elif any(bids[later] >= NIL and table.bids[later] == NO_BID for later in order):
                raise InputError(f"seat {seat} has no bid, but later seats have; check the dealer")
            else:
                return seat
        return None


def _likely_dealer(seat: int | None, has_spoken: list[bool]) -> int:
    """Bidding starts left of the dealer; with no bid to go by, this seat is taken to be first."""
    starts = [n for n in range(len(has_spoken)) if has_spoken[n] and not has_spoken[n - 1]]
    first_seat = starts[0] if starts else 0 if all(has_spoken) else seat or 0
    return (first_seat - 1) % len(has_spoken)


def _place_open_bid(clues: Clues, state: Any, seat: int, bid: int) -> None:
    table, bidder = state.table, copy_of(state.seats[seat])
    if seat == clues.seat and not (
        clues.passed or clues.received or _may_have_exchanged(clues, table)
    ):
        held = as_holding([*clues.hand, *clues.played_by(seat)])
        bidder.hand, bidder.twice = held.cards, held.twice
        bidding.offer_bids(table, bidder, state.events)
    else:  # under mirror and whiz, an unseen hand has as many spades as its bid says
        bidder.hand = lowest_cards(table.trumps, max(bid, 0))
        bidding.offer_bids(without_hooks(table), bidder, state.events)
    legal = decisions.legal_bids(bidder)
    if not bidding.take_bid(table, bidder, decisions.zero_as_nil(bidder, bid)):
        name, offered = decisions.bid_name(bid), ", ".join(map(str, legal))
        raise InputError(f"seat {seat} cannot bid {name} under these rules; it may bid {offered}")


def _may_have_exchanged(clues: Clues, table: TrickTable) -> bool:
    """Whether this seat's hand may differ from the one on which it bid."""
    rules = table.rules
    side = given_bids(clues, rules)[(clues.seat or 0) % rules.sides :: rules.sides]
    has_nil = NIL in side or 0 in side
    return bool((rules.nil_exchange and has_nil) or (rules.blind_exchange and BLIND_NIL in side))
