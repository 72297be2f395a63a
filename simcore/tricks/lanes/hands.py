"""Playing many hands at once, one in each vector lane.

All lanes are at the same turn of the same trick, each with its own seat to play. The rules are
the functions of `play`, compiled for vectors; only the loop around them is written again.
"""

from typing import Annotated, Any

from simcore.cards.sets import NO_CARD, Cards, count, is_one_card, only_if, suit_of
from simcore.cards.streams import branch_off, rewind
from simcore.compiler.lanes import WIDTH, Masks, Numbers
from simcore.compiler.primitives import (
    FAILED,
    anywhere,
    call,
    clear,
    in_every_lane,
    in_lane,
    inline,
    local,
    pack_numbers,
    where,
)
from simcore.compiler.rows import Int16
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.lineup import HaltError
from simcore.engine.state import NOBODY, USUAL_SEATS, each_seat, seat_after
from simcore.tricks.codes import MAX_PLAYS, NO_BID
from simcore.tricks.hand.play import (
    legal_follows,
    legal_leads,
    locked_after,
    opening_cards,
    opening_leader,
    trick_winner,
)
from simcore.tricks.view import HandShape, TrickTable

# Lanes hold 16-bit numbers, so they see totals only up to this; strategies must look no further.
TOTAL_LIMIT = 10_000

# The fields that are kept up only when a player reads one.
SEAT_FIELDS = frozenset({"hand", "seat", "side", "voids", "passed", "discarded"})

MasksBySeat = Annotated[Array[Masks], each_seat]
NumbersBySeat = Annotated[Array[Numbers], each_seat]
ByLane = Annotated[Array[int], WIDTH]
BySeatAndLane = Annotated[Array[ByLane], each_seat]
# An array of 16-bit numbers has the memory layout of a `Numbers` vector, so one load converts it.
NumberByLane = Annotated[Array[Int16], WIDTH]
NumberBySeatAndLane = Annotated[Array[NumberByLane], each_seat]


@struct
class LaneStream(Struct):
    state: Masks


class LaneTable(HandShape):
    """The fields of the table that a lane form may read."""

    trick: Masks
    trick_twice: Masks
    suit_led: Masks
    played: Masks
    played_twice: Masks
    leader: Numbers
    dealer: Numbers
    voids: MasksBySeat
    taken: MasksBySeat
    taken_twice: MasksBySeat
    tricks: NumbersBySeat
    totals: NumbersBySeat
    bids: NumbersBySeat
    contracts: NumbersBySeat
    bags: NumbersBySeat
    plays: Annotated[Array[Masks], MAX_PLAYS]
    leading: bool
    position: int
    trick_number: int
    barred: Cards


@struct
class LaneSeat(Struct):
    """The fields of the seat that a lane form may read."""

    _writable = ("stream",)

    answer: Masks
    hand: Masks
    legal: Masks
    twice: Masks
    passed: Masks
    discarded: Masks
    stream: LaneStream
    seat: Numbers
    side: Numbers
    count: int
    params_address: int


@struct
class LanePlayer(Struct):
    play: int
    pass_cards: int
    params_address: int


@struct
class LanePlan(Struct):
    """Who plays, and what has to be kept up for them."""

    _is_setting = True

    player_count: int
    players: Annotated[Array[LanePlayer], USUAL_SEATS]
    is_trusted: bool  # whether every player is built in; the lanes then skip the check of each card
    uses_streams: bool  # whether a player draws random numbers
    reads_seat_fields: bool  # whether a player reads one of SEAT_FIELDS
    clears_plays: bool  # whether a user's strategy reads `plays`, and so may look past their end
    needs_exact_totals: bool  # the same for `totals`, which fail the lanes beyond TOTAL_LIMIT


class Standings(Struct):
    """Each lane's scores, gathered from plain tables on their way into the lanes."""

    dealer: NumberByLane
    totals: NumberBySeatAndLane

    def note_bids(self, lane: int, table: Any) -> None:
        """Take a lane's bids from a plain table. A game without bids has nothing to take."""

    def recall_bids(self, lane: int, table: Any) -> None:
        """Give a plain table the bids of a lane."""

    def show_bids(self, table: LaneTable) -> None:
        """Put every lane's bids on the table of the lanes."""


class Lanes(Struct):
    hands: MasksBySeat
    twice: MasksBySeat
    passed: MasksBySeat
    discarded: MasksBySeat
    choices: LaneStream
    player_at: NumbersBySeat
    held_cards: Masks  # of tricks that nobody has won yet
    held_twice: Masks
    held_tricks: Numbers
    last_winner: Numbers
    table: LaneTable
    standings: Standings
    plan: LanePlan


def note_standing(standings: Standings, lane: int, table: TrickTable) -> None:
    standings.note_bids(lane, table)
    standings.dealer[lane] = table.dealer
    for side in range(table.rules.sides):
        standings.totals[side][lane] = min(max(table.totals[side], -TOTAL_LIMIT), TOTAL_LIMIT)


def clear_lanes(lanes: Lanes) -> None:
    """Start a new hand in every lane, with the standings that were noted."""
    table = lanes.table
    for seat in range(USUAL_SEATS):
        table.bids[seat] = NO_BID
    lanes.standings.show_bids(table)
    table.dealer = pack_numbers(lanes.standings.dealer)
    for seat in range(table.rules.players):
        table.totals[seat] = pack_numbers(lanes.standings.totals[seat])
        table.voids[seat] = table.taken[seat] = table.taken_twice[seat] = NO_CARD
    if lanes.plan.needs_exact_totals:
        for side in range(table.rules.sides):
            if anywhere(max(table.totals[side], -table.totals[side]) == TOTAL_LIMIT):
                raise HaltError
    if lanes.plan.clears_plays:
        clear(table.plays)
    clear(table.tricks)
    table.trick = table.trick_twice = table.suit_led = table.played = table.played_twice = NO_CARD
    lanes.held_cards = lanes.held_twice = NO_CARD
    lanes.held_tricks = table.leader = table.position = table.trick_number = 0


def copy_tricks(lanes: Lanes, plain: TrickTable) -> None:
    """Every lane takes up the hand where the plain table stands."""
    table = lanes.table
    table.trick, table.trick_twice, table.suit_led = plain.trick, plain.trick_twice, plain.suit_led
    table.played, table.played_twice, table.leader = plain.played, plain.played_twice, plain.leader
    table.position, table.trick_number = plain.position, plain.trick_number
    lanes.held_cards, lanes.held_twice = plain.held.cards, plain.held.twice
    lanes.held_tricks = plain.held_tricks
    for index in range(
        0 if lanes.plan.clears_plays else plain.play_count - plain.position, plain.play_count
    ):
        table.plays[index] = plain.plays[index]
    for seat in range(plain.rules.players):
        table.voids[seat], table.tricks[seat] = plain.voids[seat], plain.tricks[seat]
        table.taken[seat], table.taken_twice[seat] = plain.taken[seat], plain.taken_twice[seat]


@inline
def take_outcome(lanes: Lanes, lane: int, table: TrickTable) -> None:
    """Give a plain table the tricks of one lane, ready to be scored."""
    table.last_winner = in_lane(lanes.last_winner, lane)
    for seat in range(table.rules.players):
        table.tricks[seat] = in_lane(lanes.table.tricks[seat], lane)
        table.taken[seat] = in_lane(lanes.table.taken[seat], lane)
        if table.rules.deck_twice:
            table.taken_twice[seat] = in_lane(lanes.table.taken_twice[seat], lane)


@inline
def _ask_lanes(lanes: Lanes, own: LaneSeat, seat: int, to_pass: bool) -> Cards:
    """Ask every strategy, and keep in each lane the answer of the one that sits there."""
    if lanes.plan.uses_streams:
        branch_off(lanes.choices, own.stream)  # type: ignore[arg-type]
    if lanes.plan.reads_seat_fields:
        rules = lanes.table.rules
        own.seat, own.side = seat, seat if rules.team_size == 1 else rules.side_of[seat]
    answer = _answer_of(lanes, own, 0, to_pass)
    for index in range(1, lanes.plan.player_count):
        if lanes.plan.uses_streams:
            rewind(lanes.choices, own.stream)  # type: ignore[arg-type]
        answer = where(
            lanes.player_at[seat] == index, _answer_of(lanes, own, index, to_pass), answer
        )
    return answer


@inline
def _answer_of(lanes: Lanes, own: LaneSeat, index: int, to_pass: bool) -> Cards:
    player = lanes.plan.players[index]
    own.params_address = player.params_address
    if call(player.pass_cards if to_pass else player.play, lanes.table, own) == FAILED:
        raise HaltError
    return own.answer


def choose_pass(lanes: Lanes, seat: int) -> Cards:
    own, table = local(LaneSeat), lanes.table
    own.hand = own.legal = lanes.hands[seat]
    own.twice, own.passed, own.count = lanes.twice[seat], NO_CARD, table.rules.pass_cards
    table.leading, table.barred = False, table.rules.barred
    cards = _ask_lanes(lanes, own, in_every_lane(seat), True)
    if anywhere((cards & ~own.hand != 0) | (count(cards) != min(count(own.hand), own.count))):
        raise HaltError
    return cards


def hand_over_passes(lanes: Lanes, offsets: int) -> None:
    players = lanes.table.rules.players
    for seat in range(players):
        given, twice = lanes.passed[seat], lanes.twice[seat]
        kept = lanes.hands[seat] ^ given & ~twice
        received = lanes.passed[seat_after(seat, players - offsets, players)]
        lanes.hands[seat], lanes.twice[seat] = kept | received, twice & ~given | kept & received


def choose_opening_leaders(lanes: Lanes) -> None:
    lanes.table.leader = opening_leader(lanes.table, lanes.hands)


def play_out(lanes: Lanes, first_card: Cards) -> None:
    """Play to the end of the hand, starting with `first_card` in every lane if one is given."""
    # The seat is local, so that it can stay in registers where the strategies are inlined.
    table, rules, own = lanes.table, lanes.table.rules, local(LaneSeat)
    while table.trick_number < rules.hand_size:
        table.barred = only_if(table.trick_number == 0, rules.barred)
        while table.position < rules.players:
            _play_card(lanes, own, first_card)
            first_card = NO_CARD
            table.position += 1
        _gather_trick(lanes)
        table.position = 0
        table.trick_number += 1


@inline
def _play_card(lanes: Lanes, own: LaneSeat, given: Cards) -> None:
    table, rules = lanes.table, lanes.table.rules
    seat = seat_after(table.leader, table.position, rules.players)
    hand = lanes.hands[seat]
    if rules.deck_twice:
        own.twice = lanes.twice[seat]
    else:  # cheaper than taking each card out of its seat's hand
        hand &= ~table.played
    table.leading = table.position == 0
    if table.leading:
        allowed = hand if table.trick_number else opening_cards(rules, hand)
        legal = legal_leads(rules, hand, allowed, locked_after(rules, table.played))
    else:
        legal = legal_follows(hand, table.suit_led, table.barred)
    # A call overwrites the vector registers, so these are read again afterwards.
    own.legal, card = legal, given
    if lanes.plan.reads_seat_fields or rules.deck_twice:
        own.hand, own.passed = hand, lanes.passed[seat]
    if rules.players == 2:  # only two players leave cards out of play
        own.discarded = lanes.discarded[seat]
    if not given:
        is_last_trick = table.trick_number + 1 == rules.hand_size
        card = legal if is_last_trick else _ask_lanes(lanes, own, seat, False)
    if not lanes.plan.is_trusted and anywhere((card & own.legal == 0) | (is_one_card(card) == 0)):
        raise HaltError
    seat = seat_after(table.leader, table.position, rules.players)
    if rules.deck_twice:
        table.trick_twice |= table.trick & card
        for each in range(rules.players):
            lanes.hands[each] ^= only_if(seat == each, card & ~own.twice)
            lanes.twice[each] &= ~only_if(seat == each, card)
    if table.leading:
        table.suit_led = suit_of(card)
    elif lanes.plan.reads_seat_fields:
        void = only_if(card & table.suit_led == 0, table.suit_led)
        for each in range(rules.players):
            table.voids[each] |= only_if(seat == each, void)
    table.trick |= card
    table.plays[table.trick_number * rules.players + table.position] = card


def _gather_trick(lanes: Lanes) -> None:
    table = lanes.table
    rules, cards, tricks = table.rules, table.trick, 1
    winner = trick_winner(table, rules.players, rules.players, rules.deck_twice != 0)
    next_leader = seat_after(table.leader, 1, rules.players) if rules.lead_rotates else winner
    if rules.deck_twice:
        if table.trick_number == rules.hand_size - 1:
            winner = where(winner == NOBODY, table.leader, winner)
        is_held = winner == NOBODY
        twice = lanes.held_twice | table.trick_twice | lanes.held_cards & cards
        cards, tricks = cards | lanes.held_cards, lanes.held_tricks + 1
        table.played_twice |= table.trick_twice | table.played & table.trick
        for seat in range(rules.players):
            table.taken_twice[seat] |= only_if(winner == seat, twice | table.taken[seat] & cards)
        lanes.held_cards, lanes.held_twice = only_if(is_held, cards), only_if(is_held, twice)
        lanes.held_tricks = where(is_held, tricks, 0)
        next_leader = where(is_held, table.leader, next_leader)
        table.trick_twice = NO_CARD
    for seat in range(rules.players):
        table.taken[seat] |= only_if(winner == seat, cards)
        table.tricks[seat] += where(winner == seat, tricks, 0)
    table.played |= table.trick
    table.trick = table.suit_led = NO_CARD
    table.leader, lanes.last_winner = next_leader, winner
