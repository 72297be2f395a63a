"""What `search` needs of the rummy: sampled hands and stocks, and the moves worth trying.

A deal is the unseen cards in a row: first the stock, and then what each rival hides. A Markov chain
swaps cards in that row, and favours the hands that `inference.py` finds likely.
"""

from typing import Annotated

from simcore.cards.sets import NO_CARD, Card, each
from simcore.cards.streams import random_below
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import copy, scratch
from simcore.compiler.structs import Array, Structs
from simcore.engine.encoding import Weighing, exponential
from simcore.engine.lineup import Player
from simcore.engine.state import Seat, add_cards, each_seat, remove_cards
from simcore.games.rummy import moves, reading
from simcore.games.rummy.inference import Clues, log_odds, read_clues
from simcore.games.rummy.state import (
    ACE,
    MOST_CARDS,
    TWO,
    WILD,
    CardRow,
    RummyRules,
    RummyView,
    cards_of_rank,
)
from simcore.games.rummy.steps import MOVE, RummySteps
from simcore.search.sampling import (
    UNUSUAL,
    USUAL_INFERENCE,
    Choices,
    Sampler,
    add_choice,
    weigh,
)

_SETTLING_STEPS, _STEPS_BETWEEN = 30, 4  # of the Markov chain, for each hidden card of a rival
_WIDEST_GAP = 9.0  # beyond this gap to the policy's best, a move is hardly ever the best
_STOCK = -1  # as the holder of a place in the row


class RummySampler(Sampler):
    known: RummySteps
    state: RummySteps
    clues: Annotated[Structs[Clues], each_seat]
    trust: float  # in those clues; at 0 every deal is as likely
    unseen_count: int
    unseen: CardRow  # the chain's present deal
    holders: Annotated[Array[int], MOST_CARDS]  # of each place in that row
    rivals: Annotated[Structs[Seat], each_seat]  # with their hands in the present deal
    odds: Annotated[Array[float], each_seat]  # the log odds of those hands
    deals: Annotated[Array[CardRow], WIDTH]
    seeds: Annotated[Array[int], WIDTH]

    def only_move(self, view: RummyView, decision: int) -> int:
        return reading.only_move(view, view)

    def gather(self, view: RummyView) -> None:
        table, place = self.known.table, view.stock_size
        self.trust = view.params.inference / USUAL_INFERENCE
        for card in each(view.rules.deck):
            for _ in range(reading.unseen_copies(view, view, card)):
                self.unseen[self.unseen_count], self.holders[self.unseen_count] = card, _STOCK
                self.unseen_count += 1
        for seat in range(view.rules.players):
            if seat != view.seat:
                rival, known = self.known.seats[seat], table.known[seat]
                rival.hand, rival.twice = known.cards, known.twice
                read_clues(table, view.seat, seat, self.clues[seat])
                for _ in range(table.hand_sizes[seat] - reading.copies(rival, view.rules.deck)):
                    self.holders[place] = seat
                    place += 1

    def sample_deals(self, view: RummyView) -> bool:
        hidden = self.unseen_count - view.stock_size
        _shuffle(view, self.unseen, self.unseen_count)
        copy(self.rivals, self.known.seats)
        for place in range(view.stock_size, self.unseen_count):
            add_cards(self.rivals[self.holders[place]], self.unseen[place], NO_CARD)
        for seat in range(view.rules.players):
            self.odds[seat] = self.odds_of(seat)
        self.take_steps(view, _SETTLING_STEPS * hidden)
        for deal in range(WIDTH):
            self.take_steps(view, _STEPS_BETWEEN * hidden)
            _shuffle(view, self.unseen, view.stock_size)
            copy(self.deals[deal], self.unseen)
            self.seeds[deal] = random_below(view, 1 << 31) << 32 | random_below(view, 1 << 31)
        return True

    def take_steps(self, view: RummyView, steps: int) -> None:
        """Each step swaps a rival's card with any unseen card, and keeps that by the odds."""
        for _ in range(steps):
            one = view.stock_size + random_below(view, self.unseen_count - view.stock_size)
            other = random_below(view, self.unseen_count)
            seat, holder = self.holders[one], self.holders[other]
            if seat == holder:
                continue
            self.swap(one, other)
            for_seat, for_holder = self.odds_of(seat), self.odds_of(holder)
            gain = for_seat - self.odds[seat]
            gain += 0.0 if holder == _STOCK else for_holder - self.odds[holder]
            if random_below(view, 1 << 20) >= (1 << 20) * exponential(min(gain, 0.0)):
                self.swap(one, other)
                continue
            self.odds[seat] = for_seat
            if holder != _STOCK:
                self.odds[holder] = for_holder

    def swap(self, one: int, other: int) -> None:
        card = self.unseen[one]
        self.replace(one, self.unseen[other])
        self.replace(other, card)

    def replace(self, place: int, card: Card) -> None:
        if self.holders[place] != _STOCK:
            remove_cards(self.rivals[self.holders[place]], self.unseen[place])
            add_cards(self.rivals[self.holders[place]], card, NO_CARD)
        self.unseen[place] = card

    def odds_of(self, holder: int) -> float:
        if holder == _STOCK:
            return 0.0
        table, policy = self.known.table, self.lineup.players[holder]
        return self.trust * log_odds(table, policy, self.clues[holder], self.rivals[holder])

    def enter(self, deal: int) -> None:
        state, cards = self.state, self.deals[deal]
        copy(state, self.known)
        state.shuffle.state = state.choices.state = state.choice_key = self.seeds[deal]
        left = state.table.stock_size
        for place in range(left):
            state.stock[state.table.rules.stock_size - left + place] = cards[place]
        for place in range(left, self.unseen_count):
            add_cards(state.seats[self.holders[place]], cards[place], NO_CARD)

    def add_choices(self, view: RummyView, policy: Player, habit: int, choices: Choices) -> None:
        if policy.weigh:
            weighing = scratch(Weighing)
            weigh(policy, self.state.table, self.state.seats[view.seat], MOVE, weighing)
            for index in range(weighing.count):
                if weighing.scores.of[index] < _WIDEST_GAP:
                    add_choice(choices, weighing.moves[index], UNUSUAL)
        elif view.has_drawn:
            _add_lays_and_discards(view, choices)
        else:
            _add_if_any(choices, moves.DRAW)
            _add_if_any(choices, reading.best_take(view, view))

    def hand_scale(self, rules: RummyRules) -> float:
        return 10 * rules.unit_points

    def effort(self, decision: int) -> tuple[int, float]:
        """Small gains are lost in the luck of the play-outs, so only a large gain counts."""
        return 2, 10.0


def _shuffle(view: RummyView, cards: CardRow, size: int) -> None:
    for place in range(1, size):
        other = random_below(view, place + 1)
        cards[place], cards[other] = cards[other], cards[place]


def _add_lays_and_discards(view: RummyView, choices: Choices) -> None:
    """Add to `choices` the best wild add, and for each rank its best lay and cheapest discard."""
    _add_if_any(choices, reading.best_wild_add(view, view))
    for rank in range(TWO, ACE + 1):
        _add_if_any(choices, reading.best_lay(view, view, rank))
        cheapest = reading.extreme_card(view.rules, view.hand & cards_of_rank(rank) & ~WILD, -1)
        if cheapest:
            add_choice(choices, moves.discard(cheapest), UNUSUAL)


def _add_if_any(choices: Choices, move: int) -> None:
    if move != moves.NO_MOVE:
        add_choice(choices, move, UNUSUAL)
