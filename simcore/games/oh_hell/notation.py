"""Oh Hell as people and programs write it: in records, questions, observations and positions."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simcore.cards import notation as cards
from simcore.cards.sets import NO_CARD, Card, Cards, suit_of
from simcore.engine.notation import Entry
from simcore.engine.observing import Layout, ObservationRow, add_number
from simcore.engine.stepping import Stepper
from simcore.errors import IllegalRecordError, InputError
from simcore.fields import Fields, read_number
from simcore.formats import Json
from simcore.games.oh_hell import steps
from simcore.games.oh_hell.keys import TRUMPS, Trumps
from simcore.games.oh_hell.steps import OhHellRules
from simcore.keys import NONE
from simcore.notices import notice
from simcore.results.common import Answer
from simcore.text import counted
from simcore.tricks import codes, observing
from simcore.tricks.hand.bidding import ask_for_bid, turn_of
from simcore.tricks.notation.bid_positions import BiddingPositions, given_bids
from simcore.tricks.notation.clues import Clues
from simcore.tricks.notation.decisions import TrickNotation, bids_in_view, parse_bid, trumps_name
from simcore.tricks.notation.display import TrickDisplay
from simcore.tricks.notation.records import TrickHand, TrickRecords
from simcore.tricks.view import TrickRules, TrickSeat, TrickView


def _read_trumps(fields: Fields) -> Json:
    """Take what a recorded hand or a position says of the trumps. What it leaves out is None."""
    turned = fields.optional("turned", cards.STANDARD.parse)
    return {
        "turned": turned,
        "trumps": fields.optional("trumps", lambda s: TRUMPS[Trumps().read(s)]),
    }


def _set_trumps(stated: Json, table: steps.OhHellTable) -> None:
    """Hold what was stated to the rules. The table has the hand's size."""
    book, turned, trumps = table.rules, stated["turned"], stated["trumps"]
    is_turning = book.trump_rule == steps.TRUMPS_TURNED
    table.trump_card, table.trump_suit = turned or NO_CARD, steps.trumps_at(book, 0)
    if steps.has_trump_card(book, table.hand_size):
        if not turned:
            raise InputError('"turned" is missing; add the card that was turned up for trumps')
        if trumps not in (None, suit_of(turned)):
            raise InputError("the trumps are not the suit of the turned card; leave them out")
        table.trump_suit = suit_of(turned)
    elif turned:
        where = "in a full deal" if is_turning else "under these rules"
        raise InputError(f'no card is turned {where}; leave "turned" out')
    elif book.trump_rule == steps.TRUMPS_ROTATE:
        if trumps is None:
            raise InputError('"trumps" is missing; add this hand\'s suit, or none')
        if trumps not in book.trump_cycle[: book.trump_count]:
            raise InputError(f"no hand has the trumps {trumps_name(trumps)}; see trump_cycle")
        table.trump_suit = trumps
    elif trumps not in (None, table.trumps):
        cause = "a full deal has no trumps" if is_turning else "the trumps never change"
        raise InputError(f"{cause} under these rules; leave them out")


def _fits(book: steps.OhHellRules, place: int, size: int, trumps: Cards | None) -> bool:
    """Whether a hand with this size and these trumps is due at a place of the cycle."""
    rotates = book.trump_rule == steps.TRUMPS_ROTATE
    return size == steps.size_at(book, place) and (
        not rotates or trumps == steps.trumps_at(book, place)
    )


def _due(book: steps.OhHellRules, place: int) -> str:
    trumps = f" and trumps {trumps_name(steps.trumps_at(book, place))}"
    size = counted(steps.size_at(book, place), "card")
    return size + trumps if book.trump_rule == steps.TRUMPS_ROTATE else size


class OhHellNotation(TrickNotation):
    possible = (codes.PLAY, codes.BID)

    def own_fields(self, view: Any) -> Json:
        shape = {"hand_size": view.hand_size, "trumps": trumps_name(view.trumps)}
        turned = cards.names_of(view.trump_card) or None
        return {"bids": bids_in_view(view), **shape, "turned": turned}


class OhHellRecords(TrickRecords):
    def read_own(self, fields: Fields, book: steps.OhHellRules) -> Json:
        return _read_trumps(fields) | {"bids": fields.required("bids", parse_bid, book.players)}

    def write_own(self, logged: Json, book: steps.OhHellRules) -> Json:
        bids = {"bids": logged["bids"][: book.players]}
        if logged["trump_card"]:
            return {"turned": cards.names_of(logged["trump_card"])} | bids
        return {"trumps": trumps_name(logged["trumps"])} | bids

    def fits_cycle(self, hand: TrickHand, place: int, book: OhHellRules) -> bool:
        return _fits(book, place, len(hand.deal[0]), hand.own["trumps"])

    def set_hand_shape(self, hand: TrickHand, table: steps.OhHellTable) -> None:
        tricks = math.ceil(len(hand.plays) / table.rules.players)
        table.cards_each = len(hand.deal[0]) if hand.deal else tricks
        if not 0 < table.hand_size <= table.rules.hand_size:
            most = table.rules.hand_size
            raise InputError(f"a hand has 1 to {most} cards here, not {table.hand_size}")
        _set_trumps(hand.own, table)

    def set_up_hand(self, hand: TrickHand | None, state: steps.OhHellSteps) -> None:
        book, place = state.table.rules, state.cycle_start + state.table.hand_number
        if hand and not self.fits_cycle(hand, place, book):
            raise IllegalRecordError(f"this hand must have {_due(book, place)}")
        super().set_up_hand(hand, state)
        if hand and state.table.dealers_card & ~state.dealt[state.table.dealer].cards:
            name = cards.names_of(state.table.dealers_card)
            raise IllegalRecordError(f"{name} names the trumps, so the dealer must hold it")

    def logged_shapes(self, log: Any, book: TrickRules) -> tuple[Any, Any]:
        return log["hand_size"], log["trumps"]


class OhHellDisplay(TrickDisplay):
    typing_help = "Type a card as QS or 10H, and a bid as a number."

    def scoring(self, logged: Json, book: OhHellRules) -> Json:
        bids = [f"bid {bid}" for bid in logged["bids"][: book.players]]
        return super().scoring(logged, book) | {"bids": bids}

    def outcome(self, logged: Json, book: OhHellRules, side: int) -> str:
        return f"bid {logged['bids'][side]} and took {counted(logged['tricks'][side], 'trick')}"

    def narrate(
        self, before: TrickView, ask: str, move: Answer, stepper: Stepper, players: list[str]
    ) -> str:
        table = stepper.state.table
        if ask != "bid" or table.rules.bidding == steps.BIDS_IN_TURN:
            return super().narrate(before, ask, move, stepper, players)
        if stepper.state.decision == codes.BID:
            return ""
        bids = (f"{name} {bid}" for name, bid in zip(players, table.bids[:], strict=False))
        return f"The bids: {', '.join(bids)}."

    def remark(self, fields: Json) -> str:
        if turned := fields.get("turned"):
            return f", {turned} is turned, so {cards.SUIT_WORDS[turned[1]]} are trumps"
        suit = cards.SUIT_WORDS.get(fields["trumps"])
        return f", {suit} are trumps" if suit else ", no trumps"


class OhHellPositions(BiddingPositions):
    own_fields = ("bids", "hand_size", "turned", "trumps")

    def own_entries(self, book: steps.OhHellRules) -> Iterator[Entry]:
        yield Entry("turned", "The turned card", "card")
        yield Entry(
            "trumps", "Trumps, if no card is turned", "choice", (*cards.SUIT_WORDS.values(), NONE)
        )
        yield Entry("hand_size", "Cards dealt to each", "number")
        yield from super().own_entries(book)

    def size_of_hand(self, fields: Fields, book: steps.OhHellRules, held: int) -> int:
        number = fields.peek("hand_number", read_number)
        tricks = fields.peek("tricks", read_number, book.players)
        by_number = (
            number is not None and book.max_hands > 1 and steps.size_at(book, max(number, 0))
        )
        return int(fields.peek("hand_size", read_number) or by_number or held + sum(tricks or ()))

    def read_hand_shape(self, clues: Clues, table: steps.OhHellTable) -> None:
        book = table.rules
        size = len(clues.hand) + len(clues.plays) // book.players
        size = table.cards_each = clues.fields.optional("hand_size", read_number) or size
        _set_trumps(_read_trumps(clues.fields), table)
        seen = [*clues.hand, *(card for _, card in clues.plays)]
        if seen.count(table.turned) > bool(book.deck_twice):
            but = "only one more is in play" if book.deck_twice else "nobody can hold it"
            raise InputError(f"{cards.names_of(table.turned)} is turned, so {but}")
        places = [n for n in range(book.cycle_length) if _fits(book, n, size, table.trumps)]
        if size not in book.sizes[: book.size_count]:
            raise InputError(f"no hand has {counted(size, 'card')} under these rules")
        if book.max_hands == 1:  # single hands stand anywhere in the cycle
            return
        if clues.hand_number is None:
            clues.hand_number = next((place for place in places if place < book.max_hands), 0)
            if "totals" in clues.fields.rest:
                notice(
                    f"This is taken to be hand_number {clues.hand_number}; --hand-number sets it."
                )
        elif clues.hand_number % book.cycle_length not in places:
            due = _due(book, clues.hand_number)
            raise InputError(f"hand_number {clues.hand_number} has {due}; it counts from 0")

    def set_up(self, clues: Clues, state: steps.OhHellSteps) -> None:
        table = state.table
        if clues.decision != codes.BID or table.rules.bidding == steps.BIDS_IN_TURN:
            super().set_up(clues, state)
            return
        if set(given_bids(clues, table.rules)) != {codes.NO_BID}:
            raise InputError("the bids are made together, so none is known yet; leave them out")
        if clues.seat is None and clues.dealer is not None:
            raise InputError("all seats bid at once, so yours is not known; add --seat")
        own = state.seats[clues.seat or 0]
        clues.give_hand(own, table.hand_size)
        table.turn = turn_of(table, own.seat)
        ask_for_bid(state)

    def dealers_card(self, clues: Clues, state: steps.OhHellSteps) -> Card:
        table, seat = state.table, state.to_move if clues.seat is None else clues.seat
        card, is_dealer = table.dealers_card, seat == table.dealer
        is_own = card in (*clues.hand, *clues.played_by(seat))
        if card and is_own != is_dealer and not (is_own and table.rules.deck_twice):
            raise InputError(
                f"{cards.names_of(card)} names the trumps, so the dealer, seat {table.dealer}, "
                "holds it; check the hand and --dealer"
            )
        return card

    def settled_chances(self, state: steps.OhHellSteps, seat: int) -> set[str]:
        table = state.table
        left = table.hand_size - sum(table.tricks[: table.rules.players])
        return set() if left and 0 <= table.bids[seat] - table.tricks[seat] <= left else {"made"}


_LAYOUT = Layout(observing.LAYOUT)
_HAND_SIZE = _LAYOUT.add("hand_size", high=2)
_TRUMP_CARDS = _LAYOUT.add("trumps", observing.CARDS)
_TURNED = _LAYOUT.add("turned", observing.CARDS)
OBSERVATION = replace(observing.OBSERVATION, layout=_LAYOUT)


class OhHellObservations(observing.TrickObservations):
    def observe_own(self, row: ObservationRow, table: steps.OhHellTable, own: TrickSeat) -> None:
        observing.observe_bids(row, table, own)
        add_number(row, _HAND_SIZE, 0, table.hand_size / 10)
        observing.add_cards_to(row, _TRUMP_CARDS, 0, table.trumps & table.rules.deck)
        observing.add_cards_to(row, _TURNED, 0, table.turned)
