"""Imagined deals in the lanes, and the rest of the hand played out on them."""

from simcore.engine.bidding import is_nil, place_bid, take_bids
from simcore.engine.cards import NO_CARD, Card, Cards, count
from simcore.engine.game import score_hand
from simcore.engine.lane_play import (
    ByLane,
    BySeatAndLane,
    Lanes,
    Standings,
    choose_opening_leaders,
    choose_pass,
    clear_table,
    hand_over_passes,
    note_standing,
    play_out,
)
from simcore.engine.passing import exchange_for_nils, give, hand_over, set_aside
from simcore.engine.state import BID, BLIND, DRAW, PASS, PLAY, Game, take_seat
from simcore.engine.streams import Stream, draw_card
from simcore.engine.view import NO_BID, View
from simcore.native.lanes import WIDTH
from simcore.native.primitives import clear, copy, local, pack_masks, unpack
from simcore.native.structs import Struct, struct
from simcore.players.kit import partner, random_below
from strategies.heuristic.spades_bidding import draw_worth
from strategies.search.deals import Deal, hand_of, start_deal, stir
from strategies.search.knowledge import Knowledge

_SETTLING_STEPS, _STEPS_BETWEEN = 10, 1  # for each holder


@struct
class Worlds(Struct):
    lanes: Lanes
    facts: Knowledge
    deal: Deal
    standings: Standings
    seeds: ByLane
    hands: BySeatAndLane  # as imagined
    twice: BySeatAndLane
    cards: BySeatAndLane  # on their way into the lanes, or out
    cards_twice: BySeatAndLane
    tricks: BySeatAndLane
    game: Game


def seat_stand_ins(view: View, worlds: Worlds) -> None:
    game, lanes = worlds.game, worlds.lanes
    copy(game.table, view)
    copy(lanes.table.rules, game.table.rules)
    for seat in range(view.rules.players):
        copy(game.players[seat], view.stand_in)
        take_seat(game, seat)
    player = lanes.players[0]
    player.play, player.pass_cards = view.stand_in.lane_play, view.stand_in.lane_pass
    player.params_address = view.stand_in.params[PLAY]
    lanes.player_count, lanes.has_memories = 1, True


def imagine(view: View, decision: int, worlds: Worlds) -> bool:
    """A new deal for every lane. False if none fits the facts."""
    facts, deal, players = worlds.facts, worlds.deal, view.rules.players
    if decision != DRAW:
        if not start_deal(view, facts, deal):
            return False
        stir(view, facts, deal, _SETTLING_STEPS * facts.holders)
    for lane in range(WIDTH):
        worlds.seeds[lane] = random_below(view, 1 << 31) << 32 | random_below(view, 1 << 31)
        if decision != DRAW:
            stir(view, facts, deal, _STEPS_BETWEEN * facts.holders)
        for seat in range(players):
            worlds.hands[seat][lane], worlds.twice[seat][lane] = hand_of(facts, deal, seat)
        if decision != BLIND:
            worlds.hands[view.seat][lane], worlds.twice[view.seat][lane] = view.hand, view.twice
    return True


def try_move(view: View, decision: int, move: int, worlds: Worlds) -> None:
    """Play the hand to its end in every lane, leaving each seat's tricks in `worlds`."""
    lanes, rules = worlds.lanes, view.rules
    is_prepared_apart = rules.is_spades and decision != PLAY
    for lane in range(WIDTH):
        if is_prepared_apart:
            _prepare(view, decision, move, worlds, lane)
        note_standing(worlds.standings, lane, worlds.game.table)
    clear_table(lanes, worlds.standings)
    for seat in range(rules.players):
        lanes.hands[seat] = pack_masks(
            worlds.cards[seat] if is_prepared_apart else worlds.hands[seat]
        )
        lanes.twice[seat] = pack_masks(
            worlds.cards_twice[seat] if is_prepared_apart else worlds.twice[seat]
        )
        lanes.passed[seat] = view.passed if seat == view.seat else NO_CARD
    lanes.discarded[view.seat] = view.discarded
    if decision == PLAY:
        _copy_play_so_far(view, lanes)
    else:
        if not rules.is_spades:
            for seat in range(rules.players):
                lanes.passed[seat] = move if seat == view.seat else choose_pass(lanes, seat)
            hand_over_passes(lanes, 0 * lanes.table.dealer + view.pass_offset)
        choose_opening_leaders(lanes)
    play_out(lanes, move if decision == PLAY else NO_CARD)
    for seat in range(rules.players):
        unpack(lanes.table.taken[seat], worlds.cards[seat])
        unpack(lanes.table.taken_twice[seat], worlds.cards_twice[seat])
        unpack(lanes.table.tricks[seat], worlds.tricks[seat])


def _copy_play_so_far(view: View, lanes: Lanes) -> None:
    table, players = lanes.table, view.rules.players
    table.trick, table.trick_twice, table.suit_led = view.trick, view.trick_twice, view.suit_led
    table.played, table.played_twice, table.leader = view.played, view.played_twice, view.leader
    table.position, table.trick_number = view.position, view.trick_number
    for index in range(view.play_count - view.position, view.play_count):
        table.plays[index] = view.plays[index]
    won = 0
    for seat in range(players):
        table.voids[seat], table.tricks[seat] = view.voids[seat], view.tricks[seat]
        table.taken[seat], table.taken_twice[seat] = view.taken[seat], view.taken_twice[seat]
        won += view.tricks[seat]
    held = twice = NO_CARD
    for index in range(won * players, view.trick_number * players):
        twice |= held & view.plays[index]
        held |= view.plays[index]
    lanes.held_cards, lanes.held_twice, lanes.held_tricks = held, twice, view.trick_number - won


def _prepare(view: View, decision: int, move: int, worlds: Worlds, lane: int) -> None:
    """One lane of Spades from this move to the first trick, by the engine and the stand-ins."""
    game, table, me = worlds.game, worlds.game.table, view.seat
    _reset_scores(view, game)
    clear(game.given)
    for seat in range(view.rules.players):
        own = game.seats[seat]
        own.hand, own.twice, own.received = (
            worlds.hands[seat][lane],
            worlds.twice[seat][lane],
            NO_CARD,
        )
        table.bids[seat], table.contracts[seat] = view.bids[seat], view.contracts[seat]
        table.estimates[seat] = view.estimates[seat]
    if decision == PASS:
        set_aside(game, me, move)
        hand_over(game, me, partner(view))
        if is_nil(view.bids[me]) and not view.received:
            give(game, partner(view), me, view.count)
    else:
        if decision == DRAW:
            _finish_drawing(view, move, game, worlds.seeds[lane])
        elif decision == BID or move != NO_BID:
            place_bid(table, me, move)
        take_bids(game)
        exchange_for_nils(game)
    for seat in range(view.rules.players):
        worlds.cards[seat][lane], worlds.cards_twice[seat][lane] = (
            game.seats[seat].hand,
            game.seats[seat].twice,
        )


def _finish_drawing(view: View, kept: Card, game: Game, seed: int) -> None:
    """Both keep the better of two cards until their hands are full."""
    stream = local(Stream)
    stream.state = seed
    stock = view.rules.deck & ~(view.hand | view.discarded | view.legal)
    if count(view.legal) == 1:
        second = draw_card(stream, stock)
        stock, kept = stock ^ second, kept or second
    for seat in range(view.rules.players):
        hand: Cards = view.hand | kept if seat == view.seat else NO_CARD
        while count(hand) < view.rules.hand_size:
            one = draw_card(stream, stock)
            other = draw_card(stream, stock ^ one)
            stock ^= one | other
            hand |= one if draw_worth(hand, one) > draw_worth(hand, other) else other
        game.seats[seat].hand = hand


def _reset_scores(view: View, game: Game) -> None:
    game.winners = 0
    for side in range(view.rules.sides):
        game.table.totals[side], game.table.bags[side] = view.totals[side], view.bags[side]


def score_lane(view: View, worlds: Worlds, lane: int) -> None:
    """Leaves the lane's scores, totals and winners in `worlds.game`."""
    game, table = worlds.game, worlds.game.table
    _reset_scores(view, game)
    for seat in range(view.rules.players):
        table.taken[seat], table.taken_twice[seat] = (
            worlds.cards[seat][lane],
            worlds.cards_twice[seat][lane],
        )
        table.tricks[seat] = worlds.tricks[seat][lane]
        if view.rules.is_spades:
            table.bids[seat] = worlds.standings.bids[seat][lane]
            table.contracts[seat] = worlds.standings.contracts[seat][lane]
    score_hand(game)
