"""What a seat knows of the other hands, and what it suspects."""

from typing import Annotated

from simcore.compiler.structs import Array, Struct, struct
from simcore.games.layouts import Rulebook, Table
from simcore.tricks.play import cards_above, locked_after, top_card
from simcore.tricks.rulebook import MAX_SEATS
from simcore.tricks.state import BLIND, DRAW, PASS
from simcore.tricks.view import BySeat
from strategies.search import games, past
from strategies.search.past import Past
from tricksim import (
    ALL_CARDS,
    NO_CARD,
    Card,
    Cards,
    View,
    count,
    only_if,
    seat_of_play,
    suit_of,
    unseen,
)

DECKS = 2
MOST_HOLDERS = MAX_SEATS + 1

ByHolder = Annotated[Array[int], MOST_HOLDERS]


@struct
class Knowledge(Struct):
    """By holder: the seats, and one more for the cards that are out of play, if any are."""

    holders: int
    pool: Annotated[Array[Cards], DECKS]  # the cards to share out, and their second copies
    room: ByHolder  # how many of them each gets
    allowed: ByHolder
    known: ByHolder
    played: BySeat
    unlikely: BySeat  # a sensible player would have played these instead
    bid_shown: Annotated[Array[bool], MAX_SEATS]  # whether its bid describes its cards
    past: Past  # if the policy is a learned one


def gather(view: View, table: Table, decision: int, facts: Knowledge) -> None:
    rules, aside = view.rules, only_if(decision == PASS, view.passed)
    facts.holders, facts.pool[0] = (
        rules.players,
        unseen(view) & ~only_if(decision == DRAW, view.legal),
    )
    facts.pool[1] = rules.deck_twice & ~(view.hand | view.played | view.trick)
    _take_from_pool(facts, aside)
    for seat in range(rules.players):
        is_hidden = seat != view.seat or decision == BLIND
        facts.room[seat] = (
            (view.turn + 1) // 2 if decision == DRAW else rules.hand_size
        ) * is_hidden
        facts.allowed[seat] = ALL_CARDS & ~view.voids[seat]
        facts.bid_shown[seat] = games.bid_describes_hand(table, seat, decision)
    _read_plays(view, facts)
    receiver = games.receiver(view)
    if decision == PASS:  # in an exchange the partner is short of what it has given
        facts.room[receiver] += (
            rules.hand_size - count(view.hand) - count(view.twice) - count(aside)
        )
    if count(rules.deck) + count(rules.deck_twice) > rules.players * rules.hand_size:
        facts.holders, facts.allowed[rules.players] = rules.players + 1, ALL_CARDS
        facts.room[rules.players] = count(facts.pool[0]) + count(facts.pool[1])
        for seat in range(rules.players):
            facts.room[rules.players] -= facts.room[seat]
    for seat in range(rules.players):
        cards = view.shown[seat] | games.kept_by(view, seat) & ~aside
        cards &= facts.pool[0] & facts.allowed[seat] & ~facts.played[seat]
        if count(cards) <= facts.room[seat]:
            facts.known[seat] = cards
            facts.room[seat] -= count(cards)
            _take_from_pool(facts, cards)


def _take_from_pool(facts: Knowledge, cards: Cards) -> None:
    facts.pool[0] &= ~(cards & ~facts.pool[1])
    facts.pool[1] &= ~cards


def _read_plays(view: View, facts: Knowledge) -> None:
    rules, earlier, trick, suit = view.rules, NO_CARD, NO_CARD, NO_CARD
    for index in range(view.play_count):
        card, seat, turn = view.plays[index], seat_of_play(view, index), index % rules.players
        if turn == 0:
            earlier, trick, suit = earlier | trick, NO_CARD, suit_of(card)
            locked = locked_after(rules, earlier)
            if card & locked and index:
                facts.allowed[seat] &= locked | rules.free_leads
        elif index < rules.players and card & rules.barred:
            facts.allowed[seat] &= rules.barred | only_if(card & suit, ~suit)
        best = top_card(rules, trick, suit)
        if turn and rules.acts_after_cards and not rules.deck_twice:
            facts.allowed[seat] &= ~_forced_instead(rules, card, best, suit, index < rules.players)
        facts.unlikely[seat] |= games.passed_over(view, seat, index, best)
        facts.played[seat] |= card
        facts.room[seat] -= seat != view.seat
        trick |= card


def _forced_instead(rules: Rulebook, card: Card, best: Card, suit: Cards, is_first: bool) -> Cards:
    """The cards that a house rule would have made the seat play, had it held one."""
    winning, follows = cards_above(rules, best), card & suit != 0
    forced = only_if(
        not card & winning and (rules.must_beat if follows else rules.must_trump), winning
    )
    if not (follows and card & winning and rules.must_beat):
        forced |= rules.forced_discards & ~winning & ~card
    return forced & (suit if follows else ~suit) & ~only_if(is_first, rules.barred)


def surprise(view: View, facts: Knowledge, seat: int, cards: Cards) -> float:
    """How badly these cards fit what the holder did: minus the log of a likelihood."""
    if seat >= view.rules.players:
        return 0.0
    if view.params.policy[0].weigh:
        hand = cards | facts.known[seat]
        return past.misfit(
            view, facts.past, seat, hand, facts.bid_shown[seat]
        ) + games.misfit_before_play(view, seat, hand | facts.played[seat], cards, False)
    doubts = cards & facts.unlikely[seat]
    misfit: float = view.params.inference * (count(doubts) + count(doubts & view.rules.heavy_cards))
    dealt = cards | facts.known[seat] | facts.played[seat]
    return misfit + games.misfit_before_play(view, seat, dealt, cards, facts.bid_shown[seat])
