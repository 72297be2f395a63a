"""Spades as people and programs write it: in records, questions, observations and positions."""

from collections.abc import Iterator
from typing import cast

from simcore.cards.notation import as_holding, check_copies, names_in, split_words
from simcore.cards.sets import count, each
from simcore.engine.notation import Entry, sides_from_you
from simcore.engine.observing import ObservationRow
from simcore.engine.state import NEVER, BySide, ask, seat_after
from simcore.errors import IllegalRecordError, InputError
from simcore.fields import Fields, read_number
from simcore.formats import Json
from simcore.games.spades import scoring, steps
from simcore.games.spades.state import SpadesRules, SpadesState
from simcore.tricks import codes
from simcore.tricks.hand.bidding import ask_for_bid, turn_of
from simcore.tricks.notation.bid_positions import BiddingPositions, given_bids
from simcore.tricks.notation.clues import Clues
from simcore.tricks.notation.decisions import NEXT, TrickNotation, bid_name, bids_in_view, parse_bid
from simcore.tricks.notation.records import TrickRecords
from simcore.tricks.observing import TrickObservations, observe_bids
from simcore.tricks.view import TrickRules, TrickSeat, TrickTable, TrickView


class SpadesNotation(TrickNotation):
    possible = (codes.PLAY, codes.PASS, codes.BID, codes.BLIND, codes.DRAW)

    def decisions_asked(self, book: SpadesRules) -> set[int]:
        exchanges = (
            book.offers_blind_nil * book.blind_exchange + book.offers_nil * book.nil_exchange
        )
        is_asked = {
            codes.PASS: book.team_size == 2 and exchanges > 0,
            codes.BLIND: book.offers_blind_nil or book.offers_blind_six,
            codes.DRAW: book.deal != codes.DEAL_ALL,
        }
        return {codes.PLAY, codes.BID, *(decision for decision in is_asked if is_asked[decision])}

    def own_fields(self, view: TrickView) -> Json:
        rules = view.rules
        asked: Json = {"bids": bids_in_view(view), "bags": view.bags[: rules.sides]}
        if rules.team_bidding:
            asked["estimates"] = [view.estimates[seat] for seat in range(rules.players)]
        if rules.deal != codes.DEAL_ALL:
            asked["discarded"] = names_in(rules).listed(view.discarded)
        if rules.set_limit != NEVER:
            asked["sets"] = [view.sets[side] for side in range(rules.sides)]
        return asked


class SpadesRecords(TrickRecords):
    def write_own(self, logged: Json, book: SpadesRules) -> Json:
        if book.first_hand_bids_itself and logged["hand_number"] == 0:
            return {}
        bids = {"bids": [bid_name(bid) for bid in logged["bids"][: book.players]]}
        return (
            bids | {"estimates": logged["estimates"][: book.players]} if book.team_bidding else bids
        )

    def read_own(self, fields: Fields, book: SpadesRules) -> Json:
        read = fields.optional if book.first_hand_bids_itself else fields.required
        bids = read("bids", parse_bid, book.players)
        estimates = fields.optional("estimates", read_number, book.players)
        return {"bids": bids, "estimates": estimates or [0] * book.players}

    def check_own(self, own: Json, state: SpadesState) -> None:
        for seat, bid in enumerate(own["bids"] or ()):
            if bid != state.table.bids[seat] and not (
                bid > 0 and state.table.estimates[seat] == bid
            ):
                raise IllegalRecordError(
                    f"seat {seat} bids {bid_name(bid)}, but has no bid to make"
                )


class SpadesObservations(TrickObservations):
    def observe_own(self, row: ObservationRow, table: TrickTable, own: TrickSeat) -> None:
        observe_bids(row, table, own)


class SpadesPositions(BiddingPositions):
    own_fields = ("bids", "bags", "sets", "estimates", "discarded")
    standing_fields = ("totals", "bags", "sets")

    def own_entries(self, book: SpadesRules) -> Iterator[Entry]:
        yield from super().own_entries(book)
        if book.bag_limit != NEVER:
            yield Entry("bags", "Bags before this hand", "numbers", sides_from_you(book))

    def decision_due(self, clues: Clues, book: TrickRules) -> int:
        return codes.PLAY if _is_first_hand(clues, book) else super().decision_due(clues, book)

    def set_up(self, clues: Clues, state: steps.SpadesSteps) -> None:
        table, rules = state.table, state.table.rules
        bids = given_bids(clues, rules)
        if _is_first_hand(clues, rules) and clues.decision != codes.DRAW:
            bids = [0] * rules.players
        if rules.first_hand_bids_itself and clues.hand_number is None:
            table.hand_number = 1
        own = self.place_bids(clues, state, bids)
        _read_by_side(clues, "bags", table.bags, rules.bag_limit, rules.sides)
        _read_by_side(clues, "sets", table.sets, rules.set_limit, rules.sides)
        discarded = clues.fields.optional("discarded", names_in(rules).parse_all) or []
        check_copies(rules, clues.hand + discarded + [card for _, card in clues.plays])
        own.discarded = as_holding(discarded).cards
        if clues.decision == codes.DRAW:
            _offer_draw(clues, state, own)
        elif clues.decision != codes.PLAY:
            _ask_by_the_step(clues, state, own)

    def settled_chances(self, state: steps.SpadesSteps, seat: int) -> set[str]:
        return scoring.settled_chances(state, seat)

    def place_blind_bid(self, state: SpadesState, seat: int, bid: int) -> None:
        table, rules, own = state.table, state.table.rules, state.seats[seat]
        steps.set_blind_offers(table, own, state.events)
        if not steps.take_blind_bid(table, own, bid):
            is_in_rules = (
                rules.offers_blind_nil if bid == codes.BLIND_NIL else rules.offers_blind_six
            )
            cause = "under these rules"
            if is_in_rules and rules.blind_deficit:
                cause = f"unless its side is {rules.blind_deficit} behind; check --totals"
            raise InputError(f"seat {seat} cannot bid {bid_name(bid)} {cause}")


def _is_first_hand(clues: Clues, book: TrickRules) -> bool:
    """Where the first hand bids itself, the position has to say which hand it is."""
    if not cast(SpadesRules, book).first_hand_bids_itself:
        return False
    has_bids = any(bid not in (0, codes.NO_BID) for bid in given_bids(clues, book))
    if clues.hand_number is None and not has_bids:
        raise InputError("the first hand bids itself, so add --hand-number, which counts from 0")
    if clues.hand_number == 0 and has_bids:
        raise InputError("nobody bids in the first hand; leave out the bids")
    return clues.hand_number == 0


def _read_by_side(clues: Clues, name: str, counts: BySide, limit: int, sides: int) -> None:
    given = clues.fields.optional(name, read_number, sides) or []
    clues.need_seat_for(name, given)
    if name == "sets" and any(given) and limit == NEVER:
        raise InputError("sets count only under a set_limit; leave them out, or set one")
    for side, number in enumerate(given):
        if not 0 <= number < limit:
            raise InputError(f"{name} must be 0 or more, and below {name[:-1]}_limit")
        counts[side] = number


def _offer_draw(clues: Clues, state: SpadesState, own: TrickSeat) -> None:
    rules = state.table.rules
    words = [word for word in clues.fields.optional("legal", split_words) or () if word != NEXT]
    offered, wanted = (
        names_in(rules).parse_all(words),
        2 if rules.deal == codes.DEAL_DRAW_TWO else 1,
    )
    if rules.deal == codes.DEAL_ALL or len(offered) != wanted or len(clues.hand) >= rules.hand_size:
        raise InputError(
            f'a draw needs a two-player deal, room in the hand, and {wanted} cards in "legal"'
        )
    check_copies(rules, [*clues.hand, *offered, *each(own.discarded)])
    if count(own.discarded) > len(clues.hand):
        raise InputError("more cards are discarded than kept")
    clues.give_hand(own, None)
    own.legal = sum(offered)
    state.table.turn += 2 * len(clues.hand)
    ask(state, own.seat, codes.DRAW)


def _ask_by_the_step(clues: Clues, state: SpadesState, own: TrickSeat) -> None:
    table, size = state.table, 0 if clues.decision == codes.BLIND else state.table.rules.hand_size
    if clues.decision == codes.PASS:
        partner = seat_after(own.seat, table.rules.sides, table.rules.players)
        received = steps.exchange_size(table, partner)
        table.turn = 2 * turn_of(table, partner) + 1 if received else 2 * table.turn
        size += received
    clues.give_hand(own, size)
    {
        codes.BLIND: steps.offer_blind_bid,
        codes.BID: ask_for_bid,
        codes.PASS: steps.ask_for_exchange,
    }[clues.decision](state)
    if (state.to_move, state.decision) != (own.seat, clues.decision):
        lack = "is offered no blind bid" if clues.decision == codes.BLIND else "passes no cards"
        raise InputError(f"seat {own.seat} {lack} here")
