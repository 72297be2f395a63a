"""The steps of a hand in every trick game, and the fast loop that plays a whole hand."""

from typing import Annotated, Any, TypeAlias

from simcore.cards.sets import NO_CARD, Card
from simcore.compiler.primitives import clear, copy, inline, like, local, out_of_line
from simcore.compiler.structs import Array
from simcore.engine.course import MOST_REDEALS, ask_seat_hook, give_up, name_winners, reset_streams
from simcore.engine.lineup import HaltError, Lineup, answer, refuse
from simcore.engine.state import (
    NO_DECISION,
    NOBODY,
    REDEAL,
    USUAL_SEATS,
    BySeat,
    BySide,
    HandLog,
    HoldingBySeat,
)
from simcore.tricks.codes import BID, BLIND, DRAW, MAX_PLAYS, NO_BID, PASS, PLAY
from simcore.tricks.hand.dealing import deal_all, set_pass_of_cycle
from simcore.tricks.hand.play import is_legal_card, narrow_plays, open_tricks, play_card
from simcore.tricks.view import ByTrick, TrickSeat, TrickState


class TrickLog(HandLog):
    pass_way: int
    dealt: HoldingBySeat
    given: HoldingBySeat
    scattered: BySeat
    face_up: BySeat
    bids: BySeat
    estimates: BySeat
    contracts: BySide
    tricks: BySeat
    leaders: ByTrick
    trick_winners: ByTrick
    plays: Annotated[Array[Card], MAX_PLAYS]


class TrickSteps(TrickState):
    """A trick game overrides the methods from `deal_once` on, and may extend the others."""

    def clear_game(self) -> None:
        clear(self.table.bags)
        clear(self.table.sets)

    def clear_hand(self) -> None:
        self.clear_play()
        _clear_bids(self)

    def deal(self) -> None:
        self.deal_once()
        if self.table.rules.redeals:
            _redeal(self)

    def is_misdeal(self) -> bool:
        return _misdealt_seat(self) != NOBODY

    def open_hand(self) -> None:
        self.open_phases()
        if self.decision == NO_DECISION:
            start_play(self)

    def apply(self, move: int) -> bool:
        if self.decision != PLAY:
            is_legal = self.apply_before_play(self.decision, move)
            if self.decision == NO_DECISION:
                start_play(self)
            return is_legal
        if not is_legal_card(self.seats[self.to_move], move):
            return False
        play_next_card(self, move)
        if self.decision == NO_DECISION:
            finish_play(self)
        return True

    def play_hand(self, lineup: Lineup) -> None:
        """Play from before the first trick, or from the lead to any, until the hand is scored."""
        play_until_tricks(self, lineup)
        if self.decision == NO_DECISION:
            start_play(self)
        rules = self.table.rules
        if rules.deck_twice:
            _play_tricks(self, lineup, (rules.players, True, rules.acts_after_cards))
        elif rules.players == 4 and not rules.acts_after_cards:
            # The usual table gets a copy of its own, with its loops unrolled.
            _play_tricks(self, lineup, (4, False, False))
        else:
            _play_tricks(self, lineup, (rules.players, False, rules.acts_after_cards))
        finish_play(self)

    def log_hand(self, log: Any) -> None:
        log_tricks(self, log)

    def deal_once(self) -> None:
        deal_all(self)

    def clear_play(self) -> None:
        """Wipe the cards of the last hand, but not its bids."""
        clear_cards(self)

    def calls_for_redeal(self, seat: int) -> bool:
        """Whether this seat's dealt cards are a misdeal by the rule keys."""
        return False

    def open_phases(self) -> None:
        """Ask the first question before the first trick. If there is none, nobody is asked."""
        raise NotImplementedError

    def apply_before_play(self, decision: int, move: int) -> bool:
        """Make a move before the first trick, as `apply` does. After the last, nobody is asked."""
        raise NotImplementedError

    def after_card(self) -> None:
        """Apply the game's own rules between two cards, if its rulebook has `acts_after_cards`."""

    def score_hand(self) -> None:
        """Fill `scores` from the tricks that were taken, and add them to the totals."""
        raise NotImplementedError


def clear_cards(state: TrickState) -> None:
    table, rules = state.table, state.table.rules
    if table.play_count:  # hands played in lanes leave none
        for index in range(0, table.play_count, 4):  # the array's length is a multiple of four
            table.plays[index] = table.plays[index + 1] = NO_CARD
            table.plays[index + 2] = table.plays[index + 3] = NO_CARD
        clear(table.leaders)
        clear(table.latest_cards)
    table.trick = table.trick_twice = table.suit_led = table.played = table.played_twice = NO_CARD
    table.leader = table.position = table.trick_number = table.play_count = 0
    table.turn = table.held_tricks = table.last_winner = table.leaders[0] = 0
    table.locked, table.barred, table.leading = rules.locked, rules.barred, False
    set_pass_of_cycle(table, state.cycle_start + table.hand_number)
    clear(table.held)
    clear(table.voids)
    clear(table.tricks)
    clear(table.taken)
    clear(table.taken_twice)
    clear(table.shown)
    clear(state.given)
    reset_streams(state)
    for seat in range(rules.players):
        own = state.seats[seat]
        own.hand = own.twice = own.legal = own.passed = own.received = own.discarded = NO_CARD
        own.count = own.scattered = 0


def _clear_bids(state: TrickState) -> None:
    table = state.table
    clear(table.estimates)
    clear(table.contracts)
    for seat in range(max(table.rules.players, USUAL_SEATS)):
        table.bids[seat] = NO_BID
    for seat in range(table.rules.players):
        own = state.seats[seat]
        own.min_bid = own.max_bid = own.barred_bids = 0
        own.may_nil = own.may_blind_nil = own.may_blind_six = False


@out_of_line
def _redeal(state: TrickSteps) -> None:
    for _ in range(MOST_REDEALS):
        if _misdealt_seat(state) == NOBODY:
            return
        state.deal_once()
    if state.table.rules.has_hook[REDEAL]:
        seat, own = max(_misdealt_seat(state), 0), local(like(state, TrickSeat))
        give_up(state.table, REDEAL, _holding_the_deal(state, seat, own))
    raise HaltError


def _misdealt_seat(state: TrickSteps) -> int:
    """Return the first seat whose cards call for a new deal, or NOBODY."""
    rules, own = state.table.rules, local(like(state, TrickSeat))
    for seat in range(rules.players):
        if state.calls_for_redeal(seat):
            return seat
    for seat in range(rules.players if rules.has_hook[REDEAL] else 0):
        if ask_seat_hook(state.table, _holding_the_deal(state, seat, own), REDEAL, 1):
            state.events.python[REDEAL] += 1
            return seat
    return NOBODY


@inline
def _holding_the_deal(state: TrickSteps, seat: int, own: TrickSeat) -> TrickSeat:
    """Fill in a stand-in for the seat, since the seat itself sees no card before blind bids."""
    own.seat, own.side = seat, state.table.rules.side_of[seat]
    own.hand, own.twice = state.dealt[seat].cards, state.dealt[seat].twice
    return own


def start_play(state: TrickSteps) -> None:
    open_tricks(state)
    if state.table.rules.acts_after_cards:
        act_after_card(state, state.to_move)


def play_next_card(state: TrickSteps, card: Card) -> None:
    table, rules = state.table, state.table.rules
    number, two_decks = table.trick_number, rules.deck_twice != 0
    state.to_move = play_card(
        state, card, state.to_move, number, table.position, rules.players, two_decks
    )
    if rules.acts_after_cards:
        act_after_card(state, state.to_move)


@out_of_line
def act_after_card(state: TrickSteps, seat: int) -> None:
    """Apply the house rules that come between two cards. `seat` is the next to play."""
    state.to_move = seat
    state.after_card()
    if state.decision == PLAY:
        narrow_plays(state.table, state.seats[seat], state.events)


def finish_play(state: TrickSteps) -> None:
    """Score the tricks, and name the winners if the game is over."""
    state.score_hand()
    name_winners(state)


def play_until_tricks(state: TrickSteps, lineup: Lineup) -> None:
    """Each kind of decision gets a loop of its own, which the processor predicts better."""
    while state.decision > PLAY:
        _play_phase(state, lineup, DRAW)
        _play_phase(state, lineup, BLIND)
        _play_phase(state, lineup, BID)
        _play_phase(state, lineup, PASS)


@inline
def _play_phase(state: TrickSteps, lineup: Lineup, decision: int) -> None:
    while state.decision == decision:
        move = answer(state, lineup.players[state.to_move], state.to_move, decision)
        if not state.apply_before_play(decision, move):
            refuse(lineup, move)


# The players, whether there are two decks, and whether a house rule acts after each card.
_Shape: TypeAlias = tuple[int, bool, bool]


@inline
def _play_tricks(state: TrickSteps, lineup: Lineup, shape: _Shape) -> None:
    """Play as `apply` would for each card, but knowing whose turn in the trick it is."""
    seat, first = state.to_move, state.table.trick_number
    if first == 0:  # the first trick stands apart, which takes its rules out of the loop
        seat = _play_trick(state, lineup, seat, 0, shape)
    for number in range(max(first, 1), state.table.hand_size):
        if lineup.stop[0]:
            raise HaltError
        seat = _play_trick(state, lineup, seat, number, shape)


@inline
def _play_trick(state: TrickSteps, lineup: Lineup, seat: int, number: int, shape: _Shape) -> int:
    seat = _take_turn(state, lineup, seat, number, 0, shape)
    for turn in range(1, shape[0] - 1):
        seat = _take_turn(state, lineup, seat, number, turn, shape)
    return _take_turn(state, lineup, seat, number, shape[0] - 1, shape)


@inline
def _take_turn(
    state: TrickSteps, lineup: Lineup, seat: int, number: int, turn: int, shape: _Shape
) -> int:
    players, two_decks, acts_after_cards = shape
    card = answer(state, lineup.players[seat], seat, PLAY)
    if not is_legal_card(state.seats[seat], card):
        state.to_move = seat
        refuse(lineup, card)
    seat = play_card(state, card, seat, number, turn, players, two_decks)
    if acts_after_cards:
        act_after_card(state, seat)
    return seat


def log_tricks(state: TrickState, log: TrickLog) -> None:
    table = state.table
    log.pass_way = table.pass_way
    copy(log.dealt, state.dealt)
    copy(log.given, state.given)

    for seat in range(table.rules.players):
        log.scattered[seat] = state.seats[seat].scattered
    copy(log.face_up, state.face_up)
    copy(log.tricks, table.tricks)
    copy(log.bids, table.bids)
    copy(log.estimates, table.estimates)
    copy(log.contracts, table.contracts)
    copy(log.leaders, table.leaders)
    copy(log.trick_winners, state.trick_winners)
    copy(log.plays, table.plays)
