"""The steps of a hand of Hearts: the pass, the kitty, and how the hand went for a seat."""

from simcore.cards.sets import NO_CARD, Cards, Holding, put_in, size_of, take_out
from simcore.compiler.primitives import copy, inline, local, out_of_line
from simcore.engine.counting import Chances, note_case
from simcore.engine.state import NO_DECISION, NOBODY, seat_after
from simcore.games.hearts import scoring
from simcore.games.hearts.state import (
    KITTY_FIRST_TRICK,
    MOON_NONE,
    HeartsLog,
    HeartsState,
    HeartsTable,
)
from simcore.tricks.codes import MIXER, SCATTER
from simcore.tricks.hand import dealing
from simcore.tricks.hand.steps import TrickSteps, clear_cards, log_tricks
from simcore.tricks.lanes.hands import TOTAL_LIMIT, NumbersBySeat
from simcore.tricks.lanes.scores import Backlog
from simcore.tricks.view import points_in

CHANCES = {
    "takes_queen": "Takes the queen",
    "no_points": "Takes no points",
    "moon": "Shoots the moon",
    "rival_moon": "A rival shoots",
}
_TAKES_QUEEN, _NO_POINTS, _MOON, _RIVAL_MOON = range(len(CHANCES))


class HeartsSteps(HeartsState, TrickSteps):
    def clear_play(self) -> None:
        clear_cards(self)
        self.table.kitty_winner = NOBODY

    def after_card(self) -> None:
        if self.table.rules.kitty_size:
            _award_kitty(self)

    def score_hand(self) -> None:
        scoring.score_hand(self)

    def log_hand(self, log: HeartsLog) -> None:
        log_tricks(self, log)
        copy(log.kitty, self.kitty)
        copy(log.mixed, self.mixed)
        log.kitty_winner = self.table.kitty_winner
        log.shooter = self.shooter if self.events.moons else NOBODY

    def open_phases(self) -> None:
        dealing.pick_up(self)
        if self.table.rules.kitty_size:
            _lay_kitty(self)
        ask_for_pass(self)

    @inline
    def apply_before_play(self, decision: int, move: int) -> bool:
        is_legal = dealing.set_aside(self, move)
        if is_legal:
            if self.table.pass_way == SCATTER:
                dealing.note_scattered(self.seats[self.to_move], self.table.pass_offset, move)
            ask_for_pass(self)
        return is_legal

    def note_chances(self, seat: int, chances: Chances) -> None:
        """Any heavy card counts as the queen."""
        rules, taken = self.table.rules, self.table.taken[seat]
        if rules.heavy_cards:
            note_case(chances[_TAKES_QUEEN], taken & rules.heavy_cards != 0, 0)
        note_case(chances[_NO_POINTS], taken & rules.point_cards == 0, 0)
        if rules.moon != MOON_NONE:
            is_ours = self.shooter == rules.side_of[seat]
            note_case(chances[_MOON], self.events.moons * is_ours, 0)
            note_case(chances[_RIVAL_MOON], self.events.moons * (not is_ours), 0)


class HeartsBacklog(Backlog):
    def score_plain_hands(self, table: HeartsTable, scores: NumbersBySeat) -> int:
        """Under rules that are scored in lanes, only a moon is special."""
        rules, is_plain = table.rules, 1
        for side in range(rules.sides):
            points = scoring.points_taken(table, side, rules.point_cards)
            is_plain &= points != min(rules.moon_value, TOTAL_LIMIT)
            scores[side] = points + scoring.points_taken(table, side, rules.bonus_cards)
        return is_plain


def pass_size(table: HeartsTable) -> int:
    return table.rules.players - 1 if table.pass_way == SCATTER else table.rules.pass_cards


@inline
def ask_for_pass(state: HeartsState) -> None:
    """Ask for the next pass. All seats choose, from seat 0 on, before any receives a card."""
    table = state.table
    if table.pass_way:
        while table.turn < table.rules.players:
            if dealing.ask_for_cards(state, table.turn, pass_size(table)):
                if table.pass_way == SCATTER:
                    state.seats[table.turn].count = 1
                    table.pass_offset = 1 + size_of(state.given[table.turn])
                return
            table.turn += 1
        _hand_over_passes(state)
    state.decision = NO_DECISION


def _hand_over_passes(state: HeartsState) -> None:
    table, players = state.table, state.table.rules.players
    for seat in range(players if table.rules.face_up else 0):
        table.shown[seat] &= ~state.given[seat].cards
    if table.pass_way == MIXER:
        _mix(state)
    elif table.pass_way == SCATTER:
        _scatter(state)
    else:
        for seat in range(players):
            receiver = seat_after(seat, table.pass_offset, players)
            _give(state, state.given[seat], state.face_up[seat], receiver)


@inline
def _give(state: HeartsState, cards: Holding, face_up: Cards, receiver: int) -> None:
    """A face-up card that is passed stays face up."""
    dealing.hand_over(cards, state.seats[receiver])
    state.table.shown[receiver] |= face_up & cards.cards


@out_of_line
def _scatter(state: HeartsState) -> None:
    players, one = state.table.rules.players, local(Holding)
    state.table.pass_offset = 0
    for seat in range(players):
        for steps in range(1, players):
            one.cards = dealing.scattered_to(state.seats[seat].scattered, steps)
            _give(state, one, state.face_up[seat], seat_after(seat, steps, players))


@out_of_line
def _mix(state: HeartsState) -> None:
    """Shuffle the passed cards and deal them back.

    A record's outcome stands if the cards that were passed are still the record's.
    """
    rules, pool, recorded, face_up = state.table.rules, local(Holding), local(Holding), NO_CARD
    for seat in range(rules.players):
        put_in(pool, state.given[seat])
        put_in(recorded, state.mixed[seat])
        face_up |= state.face_up[seat] & state.given[seat].cards
    stands = state.is_mix_given and recorded.cards == pool.cards and recorded.twice == pool.twice
    for seat in range(rules.players):
        if not stands:
            dealing.draw_from(state.shuffle, pool, rules.pass_cards, state.mixed[seat])
        _give(state, state.mixed[seat], face_up, seat)


@out_of_line
def _lay_kitty(state: HeartsState) -> None:
    """Lay the odd cards of the deal face down."""
    rules, kitty = state.table.rules, state.kitty
    kitty.cards, kitty.twice = rules.deck, rules.deck_twice
    for seat in range(rules.players):
        take_out(kitty, state.dealt[seat].cards)
        take_out(kitty, state.dealt[seat].twice)


def _award_kitty(state: HeartsState) -> None:
    """Give the kitty to the seat that has just won it.

    Only its winner sees the kitty, so its cards join the tricks when the hand is over.
    """
    table, rules, kitty = state.table, state.table.rules, state.kitty
    is_over, seat = state.decision == NO_DECISION, table.last_winner
    has_points = table.taken[seat] & rules.point_cards != 0
    is_due = rules.kitty == KITTY_FIRST_TRICK or has_points or is_over
    if table.kitty_winner == NOBODY and table.tricks[seat] and is_due:
        table.kitty_winner, state.seats[seat].discarded = seat, kitty.cards
    if is_over:
        seat = table.kitty_winner
        table.taken_twice[seat] |= kitty.twice | table.taken[seat] & kitty.cards
        table.taken[seat] |= kitty.cards
        state.events.kitty_points += points_in(rules, kitty.cards) + points_in(rules, kitty.twice)
