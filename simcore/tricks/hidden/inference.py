"""What a seat knows of the hidden hands, and how well a hand fits what its holder has done."""

from typing import Annotated, Any

from simcore.cards.sets import (
    ALL_CARDS,
    NO_CARD,
    Card,
    Cards,
    above,
    below,
    count,
    first,
    last,
    only_if,
    suit_of,
)
from simcore.compiler.primitives import (
    copy,
    like,
    scratch,
)
from simcore.compiler.structs import Array, Struct, Structs
from simcore.engine.encoding import Weighing, exponential, logarithm
from simcore.engine.state import BySeat, each_seat
from simcore.search.sampling import USUAL_INFERENCE, weigh
from simcore.tricks.codes import BID, BLIND, DRAW, MAX_PLAYS, NIL, NO_BID, PASS, PLAY
from simcore.tricks.hand import play
from simcore.tricks.hand.bidding import BiddingEvents, offer_bids, seat_in_turn, turn_of
from simcore.tricks.hand.steps import TrickSteps, play_next_card
from simcore.tricks.kit import passed_to, seat_of_play, seat_to_left, unseen
from simcore.tricks.view import TrickEvents, TrickSeat, TrickTable, TrickView

DECKS = 2


def each_holder(most_seats: int) -> int:
    return most_seats + 1


ByHolder = Annotated[Array[int], each_holder]

_MOST_FOR_A_BID = 5.0  # the others may bid unlike the policy, so no bid rules a hand out
_FOR_AN_ILLEGAL_CARD = 20.0  # under a house rule
_FOR_A_BID = 0.7  # times the move's gap to the policy's best
_UNLISTED = 1000.0  # the gap of a move that the policy does not consider

# People do not play exactly like the policy, and assuming so would make advice too sure of the
# hidden cards. So each other player either follows the policy closely (faithful) or only leans
# toward it (loose), and the cards that the player has chosen show which. Each kind picks
# a move by a softmax of the policy's scores at some temperature, and now and then any legal card.
# `benchmarks/predictions.py` measures the outcome.
_FAITHFUL_SHARE = 0.15
_FAITHFUL_TEMPERATURE, _FAITHFUL_AT_RANDOM = 1.5, 0.03
_LOOSE_TEMPERATURE, _LOOSE_AT_RANDOM = 10.0, 0.1
_FAITHFUL_LOWEST = 0.9  # how often that kind plays the lowest of equal cards, as the policy does


class Moment(Struct):
    """An earlier decision of this hand."""

    table: TrickTable  # as it was before the move
    seat: int
    move: int


class Inference(Struct):
    """The holders are the seats, and one more for the cards that are out of play, if any are.

    A game overrides the methods to say what it assumes of the other players.
    """

    follows_odds: bool  # whether the deals must be exact, and not only quick to draw
    holders: int
    pool: Annotated[Array[Cards], DECKS]  # the cards to share out, and their second copies
    room: ByHolder  # how many of them each holder gets
    allowed: ByHolder
    known: ByHolder
    played: BySeat
    unlikely: BySeat  # a sensible player would have played these instead
    bid_shown: Annotated[Array[bool], each_seat]  # whether the seat's bid describes its cards
    # The earlier decisions are kept only if the policy is a learned one, which can weigh them.
    plays: Annotated[Structs[Moment], MAX_PLAYS]
    bids: Annotated[Structs[Moment], each_seat]  # by seat
    own: TrickSeat  # stands in for the seat whose decisions are weighed

    def receiver(self, view: TrickView) -> int:
        """Return the seat that gets what this one passes."""
        return seat_to_left(view, view.pass_offset)

    def kept_by(self, view: TrickView, seat: int) -> Cards:
        """Return the cards that this seat gave to that one, and did not get back."""
        return passed_to(view, seat)

    def passed_over(self, view: TrickView, seat: int, index: int, best: Card) -> Cards:
        """Return the cards that the seat would rather have played than `view.plays[index]`."""
        return NO_CARD

    def bid_describes_hand(self, table: Any, seat: int, decision: int) -> bool:
        return False

    def bids_heard(self, table: Any, seat: int) -> int:
        """Return how many bids, from the dealer's left, a seat knew when it made its own."""
        return turn_of(table, seat)

    def cost_of_bid(self, view: TrickView, seat: int) -> float:
        """Return minus the log of the likelihood that a learned policy bids so, holding `own`."""
        return 0.0

    def cost_before_play(
        self, view: TrickView, seat: int, dealt: Cards, hidden: Cards, bid_shown: bool
    ) -> float:
        """Return minus the log likelihood of all before the first trick, by rules of thumb."""
        return 0.0


class BiddingInference(Inference):
    def bid_describes_hand(self, table: Any, seat: int, decision: int) -> bool:
        return bool(table.bids[seat] != NO_BID)

    def cost_of_bid(self, view: TrickView, seat: int) -> float:
        table: Any = self.bids[seat].table
        weighing = scratch(Weighing)
        offer_bids(table, self.own, scratch(like(table, BiddingEvents)))
        weigh(view.params.policy[0], table, self.own, BID, weighing)
        gap = _gap_of(weighing, self.bids[seat].move)
        return float(view.params.trust_bids * min(_FOR_A_BID * gap, _MOST_FOR_A_BID))


def gather_facts(view: TrickView, table: TrickTable, decision: int, facts: Inference) -> None:
    """Work out which cards are hidden, and how many of which each holder may have."""
    rules, aside = view.rules, only_if(decision == PASS, view.passed)
    facts.holders = rules.players
    facts.pool[0] = unseen(view) & ~only_if(decision == DRAW, view.legal)
    facts.pool[1] = play.unseen_twice(view, view)
    _take_from_pool(facts, aside)
    for seat in range(rules.players):
        is_hidden = seat != view.seat or decision == BLIND
        facts.room[seat] = (
            (view.turn + 1) // 2 if decision == DRAW else view.hand_size
        ) * is_hidden
        facts.allowed[seat] = ALL_CARDS & ~view.voids[seat]
        facts.bid_shown[seat] = facts.bid_describes_hand(table, seat, decision)
    _read_plays(view, facts)
    receiver = facts.receiver(view)
    if decision == PASS:  # in an exchange the partner is short of what it has given
        facts.room[receiver] += view.hand_size - count(view.hand) - count(view.twice) - count(aside)
    if count(rules.deck) + count(rules.deck_twice) > rules.players * view.hand_size:
        facts.holders, facts.allowed[rules.players] = rules.players + 1, ALL_CARDS
        facts.room[rules.players] = count(facts.pool[0]) + count(facts.pool[1])
        for seat in range(rules.players):
            facts.room[rules.players] -= facts.room[seat]
    for seat in range(rules.players):
        cards = view.shown[seat] | facts.kept_by(view, seat) & ~aside
        cards &= facts.pool[0] & facts.allowed[seat] & ~facts.played[seat]
        if count(cards) <= facts.room[seat]:
            facts.known[seat] = cards
            facts.room[seat] -= count(cards)
            _take_from_pool(facts, cards)


def _take_from_pool(facts: Inference, cards: Cards) -> None:
    facts.pool[0] &= ~(cards & ~facts.pool[1])
    facts.pool[1] &= ~cards


def _read_plays(view: TrickView, facts: Inference) -> None:
    rules, earlier, trick, suit = view.rules, NO_CARD, NO_CARD, NO_CARD
    for index in range(view.play_count):
        card, seat, turn = view.plays[index], seat_of_play(view, index), index % rules.players
        facts.played[seat] |= card
        facts.room[seat] -= seat != view.seat
        if index < view.untold_plays:
            earlier |= card
            continue
        if turn == 0:
            earlier, trick, suit = earlier | trick, NO_CARD, suit_of(card)
            locked = play.locked_after(rules, earlier)
            if card & locked and index:
                facts.allowed[seat] &= locked | rules.free_leads
        elif index < rules.players and card & rules.barred:
            facts.allowed[seat] &= rules.barred | only_if(card & suit, ~suit)
        best = play.top_card(view, trick, suit)
        if turn and rules.acts_after_cards and not rules.deck_twice:
            facts.allowed[seat] &= ~_forced_instead(view, card, best, suit, index < rules.players)
        facts.unlikely[seat] |= facts.passed_over(view, seat, index, best)
        trick |= card


def _forced_instead(
    table: TrickTable, card: Card, best: Card, suit: Cards, is_first: bool
) -> Cards:
    """Return the cards that a house rule would have made the seat play, had it held one."""
    rules, winning, follows = table.rules, play.cards_above(table, best), card & suit != 0
    forced = only_if(
        not card & winning and (rules.must_beat if follows else rules.must_trump), winning
    )
    if not (follows and card & winning and rules.must_beat):
        forced |= rules.forced_discards & ~winning & ~card
    return forced & (suit if follows else ~suit) & ~only_if(is_first, rules.barred)


def recall_decisions(view: TrickView, state: TrickSteps, facts: Inference) -> None:
    """Note each earlier decision by playing the hand again. This uses up `state`."""
    table = state.table
    state.clear_play()
    table.pass_way, table.pass_offset = view.pass_way, view.pass_offset
    for seat in range(view.rules.players):
        copy(facts.bids[seat].table, table)
        facts.bids[seat].move = table.bids[seat]
        _take_back_bids(facts.bids[seat].table, facts.bids_heard(table, seat))
    first_trick = view.untold_plays // view.rules.players
    if view.untold_plays:
        copy(table, view)
        table.play_count = view.untold_plays
    play.open_trick(state, first_trick, view.leaders[first_trick])
    for index in range(view.untold_plays, view.play_count):
        moment, own = facts.plays[index], state.seats[state.to_move]
        copy(moment.table, table)
        moment.seat, moment.move = own.seat, view.plays[index]
        own.hand = own.legal = moment.move
        play_next_card(state, moment.move)


def _cost_by_policy(view: TrickView, facts: Inference, seat: int, hand: Cards) -> float:
    """Return minus the log of the likelihood of the seat's moves, if it holds this hand now."""
    own, weighing, policy, total = facts.own, scratch(Weighing), view.params.policy[0], 0.0
    if_faithful = if_loose = 1.0
    own.seat, own.side, own.hand, own.twice = seat, view.rules.side_of[seat], hand, NO_CARD
    for index in range(view.play_count - 1, view.untold_plays - 1, -1):
        table, card = facts.plays[index].table, facts.plays[index].move
        if facts.plays[index].seat == seat:
            own.twice |= own.hand & card
            own.hand |= card
            own.legal = play.legal_cards(table, own.hand)
            play.narrow_plays(table, own, scratch(like(table, TrickEvents)))
            if not card & own.legal:
                total += _FOR_AN_ILLEGAL_CARD
                continue
            if play.only_card(table, own):
                weighing.decision, weighing.count = PLAY, 1
                weighing.moves[0], weighing.scores.of[0] = first(own.legal), 0.0
            else:
                weigh(policy, table, own, PLAY, weighing)
            by_faithful, by_loose = _chances_of_card(weighing, own.legal, card)
            if_faithful, if_loose = if_faithful * by_faithful, if_loose * by_loose
    if view.untold_plays:
        own.hand |= facts.played[seat]
    likelihood = _FAITHFUL_SHARE * if_faithful + (1 - _FAITHFUL_SHARE) * if_loose
    trust: float = view.params.inference / USUAL_INFERENCE
    total -= trust * logarithm(likelihood)
    return total + facts.cost_of_bid(view, seat) if facts.bid_shown[seat] else total


def _chances_of_card(weighing: Weighing, legal: Cards, card: Card) -> tuple[float, float]:
    """Return the chance that a faithful player plays this card, and that a loose one does."""
    listed = NO_CARD
    for index in range(weighing.count):
        listed |= weighing.moves[index]
    lowest, higher = last(listed & (card | below(card))), first(listed & above(card))
    equals = legal & suit_of(card) & ~below(lowest) & ~only_if(higher != 0, higher | above(higher))
    among_equals, among_legal = 1 / count(equals | card), 1 / count(legal)
    faithful = _FAITHFUL_LOWEST * (card == lowest) + (1 - _FAITHFUL_LOWEST) * among_equals
    faithful *= _softmax_chance(weighing, card, _FAITHFUL_TEMPERATURE)
    loose = among_equals * _softmax_chance(weighing, card, _LOOSE_TEMPERATURE)
    return (
        (1 - _FAITHFUL_AT_RANDOM) * faithful + _FAITHFUL_AT_RANDOM * among_legal,
        (1 - _LOOSE_AT_RANDOM) * loose + _LOOSE_AT_RANDOM * among_legal,
    )


def _softmax_chance(weighing: Weighing, move: int, temperature: float) -> float:
    total = 0.0
    for index in range(weighing.count):
        total += exponential(-weighing.scores.of[index] / temperature)
    return exponential(-_gap_of(weighing, move) / temperature) / total


def _take_back_bids(table: TrickTable, kept: int) -> None:
    """Leave the table as it was after so many bids."""
    for turn in range(kept, table.rules.players):
        later = seat_in_turn(table, turn)
        if table.bids[later] >= 0 or table.bids[later] == NIL:
            table.contracts[table.rules.side_of[later]] -= max(table.bids[later], 0)
            table.bids[later] = NO_BID


def _gap_of(weighing: Weighing, move: int) -> float:
    """Return a weighed move's gap to the best. Only the lowest of equal cards is listed."""
    gap, equals = _UNLISTED, below(move) if weighing.decision == PLAY else 0
    for index in range(weighing.count):
        if weighing.moves[index] == move or weighing.moves[index] & equals:
            gap = weighing.scores.of[index]
    return gap


def negative_log_likelihood(view: TrickView, facts: Inference, seat: int, cards: Cards) -> float:
    """Return how badly these cards fit what the holder has done."""
    if seat >= view.rules.players:
        return 0.0
    hand, bid_shown = cards | facts.known[seat], facts.bid_shown[seat]
    dealt = hand | facts.played[seat]
    if view.params.policy[0].weigh:
        by_policy = _cost_by_policy(view, facts, seat, hand)
        return by_policy + facts.cost_before_play(view, seat, dealt, cards, False)
    doubts = cards & facts.unlikely[seat]
    cost: float = view.params.inference * (count(doubts) + count(doubts & view.rules.heavy_cards))
    return cost + facts.cost_before_play(view, seat, dealt, cards, bid_shown)
