"""Sampling the hidden hands, by a Markov chain of deals that fit what a seat knows."""

from typing import Annotated

from simcore.cards.sets import Card, Cards, count
from simcore.cards.streams import random_below, random_card, random_cards
from simcore.compiler.primitives import (
    clear,
    copy,
    count_bits,
    each_bit,
    extract_bits,
    like,
    lowest_index,
    nth_bit,
    scratch,
)
from simcore.compiler.structs import Array, Struct
from simcore.engine.encoding import exponential
from simcore.search.choosing import decay
from simcore.tricks.hidden.inference import (
    DECKS,
    ByHolder,
    Inference,
    each_holder,
    negative_log_likelihood,
)
from simcore.tricks.view import TrickView

# With so few hidden cards, exact sampling works out the fit of each possible hand only once. Steps
# are then cheap, and the chain needs many more of them to find the few deals that fit well.
_FEW_CARDS, _MORE_STEPS = 9, 25


def _each_group(most_seats: int) -> int:
    return 1 << each_holder(most_seats)


class SampledDeal(Struct):
    held: Annotated[Array[ByHolder], DECKS]
    costs: Annotated[Array[float], each_holder]  # each hand's negative log likelihood
    room: ByHolder
    # For each group of holders: the cards that any may hold, and how many more than they need.
    reach: Annotated[Array[Cards], _each_group]
    slack: Annotated[Array[int], _each_group]
    known_costs: Annotated[Array[Annotated[Array[float], 2**_FEW_CARDS]], each_holder]


def _is_small_ending(facts: Inference) -> bool:
    return facts.follows_odds and count(facts.pool[0]) <= _FEW_CARDS


def _cost(view: TrickView, facts: Inference, deal: SampledDeal, holder: int, cards: Cards) -> float:
    if not _is_small_ending(facts):
        return negative_log_likelihood(view, facts, holder, cards)
    known, place = deal.known_costs[holder], extract_bits(cards, facts.pool[0])
    if known[place] == 0:
        known[place] = negative_log_likelihood(view, facts, holder, cards)
    return known[place]


def start_deal(view: TrickView, facts: Inference, deal: SampledDeal) -> bool:
    """Share the pool out at random. Returns False if no deal fits the facts.

    Hall's condition keeps the sharing from dead ends.
    """
    clear(deal.held)
    pool_size = count(facts.pool[0]) + count(facts.pool[1])
    for group in range(1 << facts.holders):
        reach = needed = 0
        for holder in range(facts.holders):
            deal.room[holder] = facts.room[holder]
            if group >> holder & 1 and facts.room[holder]:
                reach |= facts.allowed[holder]
                needed += facts.room[holder]
        deal.reach[group] = reach
        deal.slack[group] = count(facts.pool[0] & reach) + count(facts.pool[1] & reach) - needed
        if deal.slack[group] < 0 or (group + 1 == 1 << facts.holders and needed != pool_size):
            return False
    for layer in range(DECKS):
        rest = facts.pool[layer]
        while rest:
            card = random_card(view, rest)
            rest ^= card
            deal.held[layer][_place(view, facts, deal, card)] |= card
    for holder in range(facts.holders):
        deal.costs[holder] = negative_log_likelihood(
            view, facts, holder, deal.held[0][holder] | deal.held[1][holder]
        )
    return True


def _place(view: TrickView, facts: Inference, deal: SampledDeal, card: Card) -> int:
    takers, spaces, chosen = (1 << facts.holders) - 1, 0, 0
    for group in range(1 << facts.holders):
        if deal.slack[group] == 0 and deal.reach[group] & card:
            takers &= group
    for holder in range(facts.holders):
        if takers >> holder & 1 and facts.allowed[holder] & card and deal.room[holder]:
            spaces += deal.room[holder]
            if random_below(view, spaces) < deal.room[holder]:
                chosen = holder
    deal.room[chosen] -= 1
    for group in range(1 << facts.holders):
        deal.slack[group] += (group >> chosen & 1) - (deal.reach[group] & card != 0)
    return chosen


def metropolis_steps(view: TrickView, facts: Inference, deal: SampledDeal, steps: int) -> None:
    """In each step two holders deal some of their cards again, and keep that if it fits.

    In exact sampling, every fourth step also tries to hand cards round a ring of holders.
    """
    holders = 0
    for holder in range(facts.holders):
        holders |= (facts.room[holder] > 0) << holder
    size = count_bits(holders)
    for step in range(steps * (size > 1) * (_MORE_STEPS if _is_small_ending(facts) else 1)):
        if facts.follows_odds and size > 2 and step % 4 == 0:
            _hand_round(view, facts, deal, holders)
        a = _random_holder(view, holders)
        b = _random_holder(view, holders ^ 1 << a)
        layer = random_below(view, DECKS) if facts.pool[1] else 0
        held, others = deal.held[layer], deal.held[1 - layer]
        loose = (held[a] | held[b]) & facts.allowed[a] & facts.allowed[b] & _random_half(view)
        # With cards out of play a large swap is nearly always rejected, so propose fewer cards.
        if facts.holders > view.rules.players:
            loose &= _random_half(view)
        new_a = held[a] & ~loose | random_cards(view, loose, count(held[a] & loose))
        new_b = (held[a] | held[b]) ^ new_a
        if new_a == held[a]:
            continue
        for_a = _cost(view, facts, deal, a, new_a | others[a])
        for_b = _cost(view, facts, deal, b, new_b | others[b])
        if _accepts(view, facts, for_a + for_b - deal.costs[a] - deal.costs[b]):
            held[a], held[b], deal.costs[a], deal.costs[b] = new_a, new_b, for_a, for_b


def _accepts(view: TrickView, facts: Inference, added_cost: float) -> bool:
    """Return whether the chain moves to a deal that fits so much worse than the present one."""
    worse = max(added_cost, 0.0)
    chance = exponential(-worse) if facts.follows_odds else decay(worse)
    return random_below(view, 1 << 20) < (1 << 20) * chance


class _Proposal(Struct):
    held: ByHolder
    costs: Annotated[Array[float], each_holder]


def _hand_round(view: TrickView, facts: Inference, deal: SampledDeal, holders: int) -> None:
    """Try a step in which each of three or more holders gives one card to the next.

    Swaps between two holders cannot reach every deal. If three players each lack a different one
    of the last three suits, no swap changes how many cards of a suit a player has.
    """
    layer = random_below(view, DECKS) if facts.pool[1] else 0
    held, others, proposal = deal.held[layer], deal.held[1 - layer], scratch(like(facts, _Proposal))
    copy(proposal.held, held)
    length, start = 3 + random_below(view, count_bits(holders) - 2), _random_holder(view, holders)
    giver, ring = start, 1 << start
    for place in range(length):
        taker = start if place == length - 1 else _random_holder(view, holders & ~ring)
        if not held[giver]:
            return
        card = random_card(view, held[giver])
        if not card & facts.allowed[taker]:
            return
        proposal.held[giver] ^= card
        proposal.held[taker] ^= card
        giver, ring = taker, ring | 1 << taker
    added_cost = 0.0
    for bit in each_bit(ring):
        holder = lowest_index(bit)
        cards = proposal.held[holder] | others[holder]
        proposal.costs[holder] = _cost(view, facts, deal, holder, cards)
        added_cost += proposal.costs[holder] - deal.costs[holder]
    if _accepts(view, facts, added_cost):
        for bit in each_bit(ring):
            holder = lowest_index(bit)
            held[holder], deal.costs[holder] = proposal.held[holder], proposal.costs[holder]


def _random_holder(view: TrickView, holders: int) -> int:
    return lowest_index(nth_bit(holders, random_below(view, count_bits(holders))))


def _random_half(view: TrickView) -> Cards:
    return random_below(view, 1 << 31) << 31 | random_below(view, 1 << 31)


def hand_of(facts: Inference, deal: SampledDeal, seat: int) -> tuple[Cards, Cards]:
    """Return a holder's cards in the sampled deal, and those of them that it holds twice."""
    known, once, again = facts.known[seat], deal.held[0][seat], deal.held[1][seat]
    return known | once | again, once & again | known & (once | again)
