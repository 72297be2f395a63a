"""Plays one recorded hand through the engine, answering each question from the record."""

import ctypes
from collections import Counter
from typing import Any

from simcore.engine.cards import NO_CARD, Card
from simcore.engine.state import BID, BLIND, NOBODY, PASS, PLAY, Game
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NO_BID, Seat
from simcore.errors import IllegalRecordError
from simcore.native.primitives import FAILED, Callback
from simcore.notation import NAMES, as_holding, bid_name
from simcore.players.callbacks import copy_view
from simcore.records.explaining import why_not_bid, why_not_card
from simcore.records.reading import Hand
from simcore.runs.worker import engine


class Script:
    def __init__(self) -> None:
        game: Any = Game()
        game.stop = ctypes.pointer(ctypes.c_bool())
        self.game = game
        self.trick_winners: list[int] = []
        self._table: Any = game.table
        self._play_given_hand = engine()["play_given_hand"]
        answers = {PLAY: self._play, PASS: self._pass, BID: self._bid, BLIND: self._blind}
        self._callbacks = {decision: Callback(answer) for decision, answer in answers.items()}
        for player in game.players:
            for decision, callback in self._callbacks.items():
                player.functions[decision] = ctypes.cast(callback, ctypes.c_void_p).value

    def play(self, hand: Hand) -> None:
        """The table shows the rules, the totals, the dealer and the pass."""
        game, players = self.game, self._table.rules.players
        self._hand, self._plays = hand, iter(enumerate(hand.plays))
        self._unpassed = [Counter(cards) for cards in hand.passes or [[]] * players]
        self._tricks, self.trick_winners = [0] * players, []
        for seat, cards in enumerate(hand.deal):
            game.dealt[seat] = as_holding(cards)
        if self._play_given_hand(ctypes.addressof(game), None) == FAILED:
            self._check_settled_parts(only_before=game.refusal.decision)
            raise IllegalRecordError(self._fault())
        self._note_winner()
        self._check_settled_parts()
        if len(hand.plays) > players * self._table.rules.hand_size:
            raise IllegalRecordError(f"plays: {NAMES[hand.plays[-1]]} comes after the last trick")

    def _check_settled_parts(self, only_before: int = PLAY) -> None:
        """What the record has, but the engine never asked for."""
        if only_before != PLAY:
            return
        for seat, bid in enumerate(self._hand.bids or ()):
            if bid != self._table.bids[seat] and not (
                bid > 0 and self._table.estimates[seat] == bid
            ):
                raise IllegalRecordError(
                    f"seat {seat} bids {bid_name(bid)}, but has no bid to make"
                )
        for seat, cards in enumerate(self._unpassed):
            if cards:
                raise IllegalRecordError(f"seat {seat} passes {_listed(cards)}, but no pass is due")

    def _play(self, _table: int, _seat: int) -> int:
        index, card = next(self._plays, (0, NO_CARD))
        if index and index % len(self._tricks) == 0:
            self._note_winner()
        return card

    def _note_winner(self) -> None:
        now = self._table.tricks[: len(self._tricks)]
        gained = (seat for seat, before in enumerate(self._tricks) if now[seat] > before)
        self.trick_winners.append(next(gained, NOBODY))
        self._tricks = now

    def _pass(self, _table: int, address: int) -> int:
        own = Seat.from_address(address)
        cards = self._unpassed[own.seat]
        if cards.total() != own.count:
            return FAILED
        answer = sum(cards)
        if not answer & ~own.hand:
            self._unpassed[own.seat] = cards - Counter(set(cards))
        return answer

    def _bid(self, _table: int, address: int) -> int:
        seat, hand = Seat.from_address(address).seat, self._hand
        if hand.bids is None:
            return FAILED
        return hand.bids[seat] or (hand.estimates[seat] if hand.estimates else 0)

    def _blind(self, table: int, address: int) -> int:
        bid = self._bid(table, address)
        return bid if bid in (BLIND_NIL, BLIND_SIX) else NO_BID

    def _fault(self) -> str:
        refusal = self.game.refusal
        seat = refusal.seat
        view = copy_view(ctypes.addressof(self._table), ctypes.addressof(self.game.seats[seat]))
        if refusal.decision == PASS:
            cards = self._unpassed[seat]
            lacking = [card for card in cards if not card & view.hand]
            cause = (
                f"does not hold {_listed(Counter(lacking))}"
                if lacking
                else f"must pass {view.count}"
            )
            return f"seat {seat} passes {_listed(cards)}, but {cause}"
        if refusal.decision != PLAY:
            cause = why_not_bid(view, refusal.answer)
            return f"seat {seat} bids {bid_name(refusal.answer)}, but {cause}"
        place = f"trick {view.trick_number + 1}, seat {seat}"
        if refusal.answer == NO_CARD:
            return f"{place}: the plays stop here, but a hand must be played to its end"
        return f"{place} plays {NAMES[refusal.answer]}, but {why_not_card(view, refusal.answer)}"


def _listed(cards: Counter[Card]) -> str:
    return " ".join(NAMES[card] for card in cards.elements()) or "nothing"
