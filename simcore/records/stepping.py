"""A game that Python moves one decision at a time, by the engine's compiled step."""

import copy
import ctypes
from dataclasses import dataclass
from typing import Any, NoReturn

from simcore.cards.sets import Cards, Holding
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import FAILED
from simcore.errors import IllegalRecordError, TricksimError
from simcore.formats import Json
from simcore.games import step
from simcore.games.catalog import DECISIONS
from simcore.games.kernel import HAND_OVER, ILLEGAL, Stepping
from simcore.games.layouts import view_of
from simcore.players.compiling import engine
from simcore.records.writing import as_array, logged_hands
from simcore.rules.faults import raise_kept
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.tricks.course import pass_the_deal, set_keys
from simcore.tricks.state import PASS


@dataclass(frozen=True)
class GivenDeal:
    dealt: list[Holding]
    face_up: list[Cards]
    of_family: Json


class Stepper:
    """It deals as the first game of a run with this seed does, once `given_deals` is used up."""

    def __init__(self, rules: RuleSet, seed: int = 0) -> None:
        self.rules = rules
        self.given_deals: list[GivenDeal] = []
        self.stopped_after: dict[int, int] = {}  # by hand, the cards of a record that stops early
        self._logs = b""
        self._hold(Stepping())
        self._linked = link(rules)
        self.state.table.rules = self._linked.book
        set_keys(self.state, derive_seed(seed, "deals"), derive_seed(seed, "choices"), 0, 0)
        step.start_game(self.state)

    def _hold(self, stepping: Stepping) -> None:
        self._stepping, self._address = stepping, ctypes.addressof(stepping)
        self._entries, self._apply_move = engine(), engine()["apply_move"]
        self.state: Any = stepping.state

    def copy(self) -> "Stepper":
        twin = copy.copy(self)
        twin.given_deals = list(self.given_deals)
        twin._hold(Stepping.from_buffer_copy(self._stepping))
        return twin

    def start_hand(self) -> None:
        """The first hand, or the one after a hand that is over."""
        if self._logs:
            pass_the_deal(self.state.table)
        given = self.given_deals.pop(0) if self.given_deals else None
        self.rules.family.notation.set_up_hand(given.of_family if given else {}, self.state)
        if given:
            self.state.dealt[: len(given.dealt)] = given.dealt
            self.state.face_up[: len(given.face_up)] = given.face_up
        outcome = self._entries["open_given_hand" if given else "deal_hand"](self._address, None)
        if outcome == FAILED:
            self._fail()
        if outcome == ILLEGAL:
            raise IllegalRecordError("the deal is a misdeal under these rules")

    def _fail(self) -> NoReturn:
        raise_kept()
        raise TricksimError("the engine failed; this is a fault in tricksim")

    def apply(self, move: int) -> bool:
        """Whether the move was legal. After a hand's last card the state waits for `start_hand`."""
        self._stepping.move = move
        outcome = self._apply_move(self._address, None)
        if outcome == HAND_OVER:
            self._logs += bytes(self._stepping.log)
        elif outcome == FAILED:
            self._fail()
        return bool(outcome != ILLEGAL)

    def apply_answer(self, moves: list[int]) -> str | None:
        """The moves of one answer, or none of them. Returns what is wrong, after "The seat …"."""
        state, seat = self.state, self.state.to_move
        if len(moves) == 1:
            return None if self.apply(moves[0]) else self._refusal(moves[0])
        before, wanted = bytes(state), state.seats[seat].count
        for move in moves:
            is_asked = (state.to_move, state.decision) == (seat, PASS)
            if not (is_asked and self.apply(move)):
                fault = self._refusal(move) if is_asked else f"passes more than {wanted} cards"
                ctypes.memmove(ctypes.addressof(state), before, len(before))
                return fault
        return None

    def _refusal(self, move: int) -> str:
        return DECISIONS[self.state.decision].refusal(view_of(self.state), move)

    def finished_hands(self) -> list[Json]:
        hands = logged_hands(as_array(self._logs))
        for number, cards in self.stopped_after.items():
            hands[number]["cards_recorded"] = cards
        return hands
