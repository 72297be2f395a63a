"""Playing many hands at once, one in each vector lane.

All lanes are at the same turn of the same trick, each with its own seat to play. The rules are
the functions of `trick`, compiled for vectors; only the loop around them is written again.
"""

from typing import Annotated, Any

from simcore.engine.cards import NO_CARD, Cards, count, is_one_card, only_if, suit_of
from simcore.engine.rulebook import DEAL_ALL, MAX_PLAYS, MAX_SEATS, Rulebook
from simcore.engine.seats import seat_after
from simcore.engine.state import NOBODY, HaltError
from simcore.engine.streams import branch_off, rewind
from simcore.engine.trick import (
    legal_follows,
    legal_leads,
    locked_after,
    opening_cards,
    opening_leader,
    trick_winner,
)
from simcore.engine.view import NO_BID, Table
from simcore.native.lanes import WIDTH, Masks, Numbers
from simcore.native.primitives import FAILED, anywhere, call, clear, inline, pack_numbers, where
from simcore.native.structs import Array, Struct, struct

# Lanes hold 16-bit numbers, so they see totals only up to this; strategies must look no further.
TOTAL_LIMIT = 10_000

# The fields that are kept up only when a player reads one.
MEMORIES = frozenset({"hand", "seat", "side", "voids", "passed", "discarded"})

MasksBySeat = Annotated[Array[Masks], MAX_SEATS]
NumbersBySeat = Annotated[Array[Numbers], MAX_SEATS]
ByLane = Annotated[Array[int], WIDTH]
BySeatAndLane = Annotated[Array[ByLane], MAX_SEATS]


@struct
class LaneStream(Struct):
    state: Masks


@struct
class LaneTable(Struct):
    """The fields of `Table` that a lane form may read."""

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
    bids: NumbersBySeat
    contracts: NumbersBySeat
    totals: NumbersBySeat
    bags: NumbersBySeat
    plays: Annotated[Array[Masks], MAX_PLAYS]
    leading: bool
    position: int
    trick_number: int
    barred: Cards
    rules: Rulebook


@struct
class LaneSeat(Struct):
    """The same for `Seat`."""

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
class Lanes(Struct):
    own: LaneSeat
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
    player_count: int
    players: Annotated[Array[LanePlayer], MAX_SEATS]
    uses_streams: bool  # whether a player draws random numbers
    has_memories: bool  # whether a player reads one of MEMORIES
    clears_plays: bool  # whether a user's strategy reads `plays`, and so may look past their end
    needs_exact_totals: bool  # the same for `totals`, which fail the lanes beyond TOTAL_LIMIT


@struct
class Standings(Struct):
    """Each lane's bids and scores, gathered from plain tables on their way into the lanes."""

    dealer: ByLane
    bids: BySeatAndLane
    contracts: BySeatAndLane
    totals: BySeatAndLane
    bags: BySeatAndLane


def note_standing(standings: Standings, lane: int, table: Table) -> None:
    rules = table.rules
    standings.dealer[lane] = table.dealer
    for side in range(rules.sides):
        standings.totals[side][lane] = min(max(table.totals[side], -TOTAL_LIMIT), TOTAL_LIMIT)
    if rules.is_spades:
        for seat in range(rules.players):
            standings.bids[seat][lane] = table.bids[seat]
            standings.contracts[seat][lane] = table.contracts[seat]
            standings.bags[seat][lane] = min(table.bags[seat], TOTAL_LIMIT)


def clear_table(lanes: Lanes, standings: Standings) -> None:
    """For a new hand in every lane."""
    table = lanes.table
    table.dealer = pack_numbers(standings.dealer)
    for seat in range(table.rules.players):
        table.contracts[seat] = pack_numbers(standings.contracts[seat])
        table.totals[seat] = pack_numbers(standings.totals[seat])
        table.bags[seat] = pack_numbers(standings.bags[seat])
        table.voids[seat] = table.taken[seat] = table.taken_twice[seat] = NO_CARD
    for seat in range(MAX_SEATS):
        table.bids[seat] = NO_BID
        if table.rules.is_spades and seat < table.rules.players:
            table.bids[seat] = pack_numbers(standings.bids[seat])
    if lanes.needs_exact_totals:
        for side in range(table.rules.sides):
            if anywhere(max(table.totals[side], -table.totals[side]) == TOTAL_LIMIT):
                raise HaltError
    if lanes.clears_plays:
        clear(table.plays)
    clear(table.tricks)
    table.trick = table.trick_twice = table.suit_led = table.played = table.played_twice = NO_CARD
    lanes.held_cards = lanes.held_twice = NO_CARD
    lanes.held_tricks = table.leader = table.position = table.trick_number = 0


@inline
def ask_lanes(lanes: Lanes, seat: int, to_pass: bool) -> Cards:
    """Ask every strategy, and keep in each lane the answer of the one that sits there."""
    own = lanes.own
    if lanes.uses_streams:
        branch_off(lanes.choices, own.stream)  # type: ignore[arg-type]
    if lanes.has_memories:
        rules = lanes.table.rules
        own.seat, own.side = seat, seat if rules.team_size == 1 else rules.side_of[seat]
    answer = _answer_of(lanes, 0, to_pass)
    for index in range(1, lanes.player_count):
        if lanes.uses_streams:
            rewind(lanes.choices, own.stream)  # type: ignore[arg-type]
        answer = where(lanes.player_at[seat] == index, _answer_of(lanes, index, to_pass), answer)
    return answer


@inline
def _answer_of(lanes: Lanes, index: int, to_pass: bool) -> Cards:
    player = lanes.players[index]
    lanes.own.params_address = player.params_address
    if call(player.pass_cards if to_pass else player.play, lanes.table, lanes.own) == FAILED:
        raise HaltError
    return lanes.own.answer


def choose_pass(lanes: Lanes, seat: int) -> Cards:
    own, table = lanes.own, lanes.table
    own.hand = own.legal = lanes.hands[seat]
    own.twice, own.passed, own.count = lanes.twice[seat], NO_CARD, table.rules.pass_cards
    table.leading, table.barred = False, table.rules.barred
    cards = ask_lanes(lanes, 0 * table.dealer + seat, True)
    if anywhere((cards & ~own.hand != 0) | (count(cards) != min(count(own.hand), own.count))):
        raise HaltError
    own.count = 0
    return cards


def hand_over_passes(lanes: Lanes, offsets: int) -> None:
    players = lanes.table.rules.players
    for seat in range(players):
        given, twice = lanes.passed[seat], lanes.twice[seat]
        kept = lanes.hands[seat] ^ given & ~twice
        received = lanes.passed[seat_after(seat, players - offsets, players)]
        lanes.hands[seat], lanes.twice[seat] = kept | received, twice & ~given | kept & received


def choose_opening_leaders(lanes: Lanes) -> None:
    table: Any = lanes.table
    table.leader = opening_leader(table, lanes.hands)


def play_out(lanes: Lanes, first_card: Cards) -> None:
    """Play to the end of the hand, starting with `first_card` in every lane if one is given."""
    table, rules = lanes.table, lanes.table.rules
    while table.trick_number < rules.hand_size:
        table.barred = only_if(table.trick_number == 0, rules.barred)
        while table.position < rules.players:
            _play_card(lanes, first_card)
            first_card = NO_CARD
            table.position += 1
        _gather_trick(lanes)
        table.position = 0
        table.trick_number += 1


@inline
def _play_card(lanes: Lanes, given: Cards) -> None:
    table, rules, own = lanes.table, lanes.table.rules, lanes.own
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
    # What is needed afterwards is read again from the seat, since a call keeps no vector.
    own.legal, card = legal, given
    if lanes.has_memories or rules.deck_twice:
        own.hand, own.passed = hand, lanes.passed[seat]
    if rules.deal != DEAL_ALL:
        own.discarded = lanes.discarded[seat]
    if not given:
        card = ask_lanes(lanes, seat, False)
    if anywhere((card & own.legal == 0) | (is_one_card(card) == 0)):
        raise HaltError
    seat = seat_after(table.leader, table.position, rules.players)
    if rules.deck_twice:
        table.trick_twice |= table.trick & card
        for each in range(rules.players):
            lanes.hands[each] ^= only_if(seat == each, card & ~own.twice)
            lanes.twice[each] &= ~only_if(seat == each, card)
    if table.leading:
        table.suit_led = suit_of(card)
    elif lanes.has_memories:
        void = only_if(card & table.suit_led == 0, table.suit_led)
        for each in range(rules.players):
            table.voids[each] |= only_if(seat == each, void)
    table.trick |= card
    table.plays[table.trick_number * rules.players + table.position] = card


def _gather_trick(lanes: Lanes) -> None:
    table: Any = lanes.table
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
