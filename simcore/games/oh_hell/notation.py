"""Oh Hell as people and programs write it: in records, questions, observations and positions."""

import math
from dataclasses import replace

from simcore.cards import notation as cards
from simcore.cards.sets import NO_CARD, Card, Cards, suit_of
from simcore.engine.observing import Layout, ObservationRow, add_number
from simcore.errors import IllegalRecordError, InputError, unknown
from simcore.fields import Fields, read_number
from simcore.formats import Json
from simcore.games.oh_hell import steps
from simcore.games.oh_hell.steps import OhHellRules
from simcore.keys import NONE
from simcore.notices import notice
from simcore.text import as_name, counted
from simcore.tricks import codes, observing
from simcore.tricks.notation.bid_positions import BiddingPositions
from simcore.tricks.notation.clues import Clues
from simcore.tricks.notation.decisions import TrickNotation, bids_in_view, parse_bid
from simcore.tricks.notation.display import TrickDisplay
from simcore.tricks.notation.records import TrickHand, TrickRecords
from simcore.tricks.view import TrickSeat, TrickView

_TRUMPS = cards.SUIT_LETTERS | {NONE: NO_CARD}
_TRUMPS_NAMES = {suit: name for name, suit in _TRUMPS.items()}


def _parse_trumps(value: object) -> Cards:
    name = NONE if as_name(value) in (NONE, "nt", "no_trumps") else cards.suit_letter(str(value))
    if name is None:
        raise unknown("suit", value, _TRUMPS)
    return _TRUMPS[name]


def _read_trumps(fields: Fields, book: steps.OhHellRules) -> tuple[Cards, Card]:
    """Return the trumps and the turned card of a recorded hand or a position."""
    turned = fields.optional("turned", cards.STANDARD.parse) or NO_CARD
    trumps = fields.optional("trumps", _parse_trumps)
    if book.trump_rule == steps.TRUMPS_TURNED:
        if not turned:
            raise InputError('"turned" is missing; add the card that was turned up for trumps')
        if trumps not in (None, suit_of(turned)):
            raise InputError("the trumps are not the suit of the turned card; leave them out")
        return suit_of(turned), turned
    if turned:
        raise InputError('no card is turned under these rules; leave "turned" out')
    if book.trump_rule == steps.TRUMPS_ROTATE:
        if trumps is None:
            raise InputError('"trumps" is missing; add this hand\'s suit, or none')
        return trumps, NO_CARD
    if trumps not in (None, steps.trumps_at(book, 0)):
        raise InputError("the trumps never change under these rules; leave them out")
    return steps.trumps_at(book, 0), NO_CARD


def _fits(book: steps.OhHellRules, place: int, size: int, trumps: Cards) -> bool:
    """Whether a hand with this size and these trumps is due at a place of the cycle."""
    is_turned = book.trump_rule == steps.TRUMPS_TURNED
    return size == steps.size_at(book, place) and (
        is_turned or trumps == steps.trumps_at(book, place)
    )


def _due(book: steps.OhHellRules, place: int) -> str:
    trumps = f" and trumps {_TRUMPS_NAMES[steps.trumps_at(book, place)]}"
    size = counted(steps.size_at(book, place), "card")
    return size + trumps * (book.trump_rule == steps.TRUMPS_ROTATE)


class OhHellNotation(TrickNotation):
    possible = (codes.PLAY, codes.BID)

    def own_fields(self, view: TrickView) -> Json:
        shape = {"hand_size": view.hand_size, "trumps": _TRUMPS_NAMES[view.trumps]}
        return {"bids": bids_in_view(view), **shape, "turned": cards.names_of(view.turned) or None}


class OhHellRecords(TrickRecords):
    def read_own(self, fields: Fields, book: steps.OhHellRules) -> Json:
        trumps, turned = _read_trumps(fields, book)
        bids = fields.required("bids", parse_bid, book.players)
        return {"bids": bids, "trumps": trumps, "turned": turned}

    def write_own(self, logged: Json, book: steps.OhHellRules) -> Json:
        bids = {"bids": logged["bids"][: book.players]}
        if logged["turned"]:
            return {"turned": cards.names_of(logged["turned"])} | bids
        return {"trumps": _TRUMPS_NAMES[logged["trumps"]]} | bids

    def fits_cycle(self, hand: TrickHand, place: int, book: OhHellRules) -> bool:
        return _fits(book, place, len(hand.deal[0]), hand.own["trumps"])

    def set_hand_shape(self, hand: TrickHand, table: steps.OhHellTable) -> None:
        tricks = math.ceil(len(hand.plays) / table.rules.players)
        table.cards_each = len(hand.deal[0]) if hand.deal else tricks
        table.trump_suit, table.turned_card = hand.own["trumps"], hand.own["turned"]
        if not 0 < table.hand_size <= table.rules.hand_size:
            most = table.rules.hand_size
            raise InputError(f"a hand has 1 to {most} cards here, not {table.hand_size}")

    def set_up_hand(self, hand: TrickHand | None, state: steps.OhHellSteps) -> None:
        book, place = state.table.rules, state.cycle_start + state.table.hand_number
        if hand and not self.fits_cycle(hand, place, book):
            raise IllegalRecordError(f"this hand must have {_due(book, place)}")
        super().set_up_hand(hand, state)


class OhHellDisplay(TrickDisplay):
    typing_help = "Type a card as QS or 10H, and a bid as a number."

    def scoring(self, logged: Json, book: OhHellRules) -> Json:
        bids = [f"bid {bid}" for bid in logged["bids"][: book.players]]
        return super().scoring(logged, book) | {"bids": bids}

    def outcome(self, logged: Json, book: OhHellRules, side: int) -> str:
        return f"bid {logged['bids'][side]} and took {counted(logged['tricks'][side], 'trick')}"

    def remark(self, fields: Json) -> str:
        if turned := fields.get("turned"):
            return f", {turned} is turned, so {cards.SUIT_WORDS[turned[1]]} are trumps"
        suit = cards.SUIT_WORDS.get(fields["trumps"])
        return f", {suit} are trumps" if suit else ", no trumps"


class OhHellPositions(BiddingPositions):
    own_fields = ("bids", "hand_size", "turned", "trumps")

    def read_hand_shape(self, clues: Clues, table: steps.OhHellTable) -> None:
        book = table.rules
        size = len(clues.hand) + len(clues.plays) // book.players
        size = table.cards_each = clues.fields.optional("hand_size", read_number) or size
        table.trump_suit, table.turned_card = _read_trumps(clues.fields, book)
        if table.turned in (*clues.hand, *(card for _, card in clues.plays)):
            raise InputError(f"{cards.names_of(table.turned)} is turned, so nobody can hold it")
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
