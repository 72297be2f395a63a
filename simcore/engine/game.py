"""A game from the first deal to the winner."""

from simcore.engine.bidding import offer_blind_bids, take_bids
from simcore.engine.cards import NO_CARD
from simcore.engine.deal import pick_up
from simcore.engine.hearts import score_hearts
from simcore.engine.passing import exchange_for_nils, pass_round
from simcore.engine.rulebook import MAX_SEATS, NEVER, Rulebook
from simcore.engine.seats import seat_after
from simcore.engine.spades import score_spades
from simcore.engine.state import Game, take_seat
from simcore.engine.streams import derive, draw_below
from simcore.engine.trick import play_tricks
from simcore.engine.view import NO_BID, BySide
from simcore.native.primitives import clear, count_bits, multiply_add, where

_FIRST_DEALER = -1  # the counter of its stream; hands count from 0


def start_game(game: Game) -> None:
    """The keys and the players are in place."""
    table, rules = game.table, game.table.rules
    clear(table.totals)
    clear(table.bags)
    table.hand_number = game.winners = 0
    game.shuffle.state = derive(game.deal_key, _FIRST_DEALER)
    table.dealer = draw_below(game.shuffle, rules.players)
    for seat in range(rules.players):
        take_seat(game, seat)


def start_hand(game: Game, place_in_cycle: int) -> None:
    """Wipe every trace of the last hand, which in duplicate play may have been this very deal."""
    table, rules = game.table, game.table.rules
    if table.play_count:  # hands played in lanes leave none
        clear(table.plays)
    table.trick = table.trick_twice = table.suit_led = table.played = table.played_twice = NO_CARD
    table.leader = table.position = table.trick_number = table.play_count = 0
    table.locked, table.barred, table.leading = rules.locked, rules.barred, False
    table.pass_offset = pass_offset(rules, place_in_cycle)
    clear(table.voids)
    clear(table.tricks)
    clear(table.taken)
    clear(table.taken_twice)
    clear(table.shown)
    clear(table.estimates)
    clear(table.contracts)
    clear(table.leaders)
    clear(game.given)
    for seat in range(MAX_SEATS):
        table.bids[seat] = NO_BID
    game.shuffle.state = derive(game.deal_key, table.hand_number)
    game.choices.state = choice_stream(game.choice_key, table.hand_number, False)
    for seat in range(rules.players):
        own = game.seats[seat]
        own.legal = own.passed = own.received = own.discarded = NO_CARD
        own.min_bid, own.max_bid, own.may_nil = 0, 0, False


def pass_offset(rules: Rulebook, place_in_cycle: int) -> int:
    if rules.pass_cycle_length == 4:  # spares a division
        return rules.pass_cycle[place_in_cycle & 3]
    return rules.pass_cycle[place_in_cycle % rules.pass_cycle_length]


def choice_stream(choice_key: int, hand_number: int, in_play: bool) -> int:
    """One for the decisions before the first trick, and one for the cards."""
    return derive(choice_key, multiply_add(hand_number, 2, 1 if in_play else 0))


def prepare_hand(game: Game) -> None:
    """All that comes between the deal and the first trick."""
    if game.table.rules.is_spades:
        offer_blind_bids(game)
        pick_up(game)
        take_bids(game)
        exchange_for_nils(game)
    else:
        pick_up(game)
        if game.table.pass_offset:
            pass_round(game)


def score_hand(game: Game) -> None:
    """Score the tricks, and name the winners if the game is over."""
    table, rules = game.table, game.table.rules
    if rules.is_spades:
        score_spades(game)
    else:
        score_hearts(game)
    decided = False
    for side in range(rules.sides):
        decided |= (table.totals[side] >= rules.target) | (table.totals[side] <= rules.floor)
    is_last_hand = table.hand_number + 1 == rules.max_hands
    if decided or is_last_hand:
        leaders = leading_sides(rules, table.totals)
        decided = decided and not (rules.play_on and count_bits(leaders) > 1)
        if decided or is_last_hand:
            game.winners = leaders
            game.counters.capped += not decided and rules.target != NEVER


def play_dealt_hand(game: Game) -> None:
    prepare_hand(game)
    game.choices.state = choice_stream(game.choice_key, game.table.hand_number, True)
    play_tricks(game)
    score_hand(game)


def pass_the_deal(game: Game) -> None:
    table, rules = game.table, game.table.rules
    to_the_left = seat_after(table.dealer, 1, rules.players)
    table.dealer = game.last_winner if rules.last_trick_deals else to_the_left
    table.hand_number += 1


def merit(rules: Rulebook, points: int) -> int:
    """Points signed so that more is better in either game."""
    return where(rules.is_spades, points, -points)


def leading_sides(rules: Rulebook, totals: BySide) -> int:
    """A bit for each side that nobody is ahead of."""
    best, sides = merit(rules, totals[0]), 0
    for side in range(1, rules.sides):
        best = max(best, merit(rules, totals[side]))
    for side in range(rules.sides):
        sides |= where(merit(rules, totals[side]) == best, 1 << side, 0)
    return sides
