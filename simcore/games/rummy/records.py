"""A hand of the rummy in a game record: reading it, following its moves, and writing it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcore.cards.notation import STANDARD, as_holding, check_copies, split_words
from simcore.cards.sets import Card, each
from simcore.cards.streams import draw_below
from simcore.engine.notation import RecordedHand, Records, check_deal_sizes
from simcore.engine.state import NO_DECISION, copy_of
from simcore.engine.stepping import Stepper
from simcore.errors import IllegalRecordError, InputError
from simcore.fields import Fields
from simcore.formats import Json
from simcore.games.rummy.notation import VERBS, move_text, read_moves
from simcore.games.rummy.state import RummyRules
from simcore.games.rummy.steps import RummySteps
from simcore.text import joined, printable

_BEFORE_A_VERB = re.compile(rf"[\s,;]+(?=(?:{'|'.join(VERBS)})\b)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class RummyHand(RecordedHand):
    deal: list[list[Card]]
    stock: list[Card]
    moves: list[tuple[str, list[int]]]  # each as it was written, and as the engine takes it


def _read_all_moves(value: object) -> list[tuple[str, list[int]]]:
    """Read a hand's moves, which are a list of texts or one text with all of them."""
    texts = _BEFORE_A_VERB.split(value.strip()) if isinstance(value, str) else split_words(value)
    found = []
    for number, text in enumerate(texts, 1):
        try:
            found.append((str(text), read_moves(text)))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    return found


def _check_deal(hand: RummyHand, book: RummyRules) -> None:
    cards = [card for part in (*hand.deal, hand.stock) for card in part]
    try:
        check_deal_sizes(hand.deal, book.hand_size)
    except InputError as error:
        raise IllegalRecordError(str(error)) from None
    try:
        check_copies(book, cards)
    except InputError as error:
        raise IllegalRecordError(f"the deal and the stock: {error}") from None
    if missing := Counter(dict.fromkeys(each(book.deck), 2)) - Counter(cards):
        names = joined(STANDARD.of[card] for card in missing.elements())
        raise IllegalRecordError(f"the stock must list every card that is not dealt; add {names}")


class RummyRecords(Records):
    def read_hand(self, fields: Fields, book: RummyRules) -> RummyHand:
        return RummyHand(
            deal=fields.required("deal", STANDARD.parse_all, book.players),
            stock=fields.required("stock", STANDARD.parse_all),
            moves=fields.required("moves", _read_all_moves),
        )

    def start_with(self, deal: list[list[Card]], stepper: Stepper) -> None:
        book, shuffled = stepper.state.table.rules, copy_of(stepper.state)
        check_deal_sizes(deal, book.hand_size)
        shuffled.clear_hand()
        given = Counter(card for cards in deal for card in cards)
        stock = list((Counter(dict.fromkeys(each(book.deck), 2)) - given).elements())
        stock.sort(key=lambda _: draw_below(shuffled.shuffle, 2**30))
        stepper.given_hands = [RummyHand(deal=deal, stock=stock, moves=[])]
        stepper.start_hand()

    def set_up_hand(self, hand: RummyHand | None, state: RummySteps) -> None:
        if hand:
            _check_deal(hand, state.table.rules)
            for seat, cards in enumerate(hand.deal):
                state.dealt[seat] = as_holding(cards)
            for place, card in enumerate(hand.stock):
                state.stock[place] = card

    def follow_hand(self, hand: RummyHand, stepper: Stepper) -> Iterator[list[int]]:
        state = stepper.state
        for number, (text, moves) in enumerate(hand.moves, 1):
            place = f"move {number} ({printable(text.strip())})"
            if state.decision == NO_DECISION:
                raise IllegalRecordError(f"{place}: the hand was already over")
            yield moves
            if fault := stepper.apply_answer(moves):
                raise IllegalRecordError(f"{place}: seat {state.to_move} {fault}")
        if state.decision != NO_DECISION:
            raise IllegalRecordError(
                f"move {len(hand.moves) + 1}: the moves stop here, but nobody has gone out and "
                "the hand is not over; add the rest of the moves"
            )

    def write_hand(self, logged: Json, book: RummyRules) -> Json:
        return {
            "deal": [STANDARD.listed(*holding) for holding in logged["dealt"][: book.players]],
            "stock": [STANDARD.of[card] for card in logged["stock"][: book.stock_size]],
            "moves": list(map(move_text, logged["moves"][: logged["move_count"]])),
        }

    def table_columns(self, log: Any, book: RummyRules) -> dict[str, Any]:
        return {
            "hand_size": np.full(len(log) * book.players, book.hand_size),
            "deal": STANDARD.texts(log["dealt"][:, : book.players]).ravel(),
            "turns": log["turns"].repeat(book.players),
            "takes": log["takes"][:, : book.players].flatten(),
            "laid": log["laid_points"][:, : book.players].flatten(),
            "held": log["held_points"][:, : book.players].flatten(),
            "went_out": (log["held"]["cards"][:, : book.players] == 0).ravel(),
        }
