"""Imagined deals: one that fits the facts, and from it a Markov chain of others."""

from typing import Annotated

from simcore.compiler.primitives import clear, count_bits, lowest_index, nth_bit
from simcore.compiler.structs import Array, Struct, struct
from strategies.search.knowledge import DECKS, MOST_HOLDERS, ByHolder, Knowledge, surprise
from strategies.search.values import decay
from tricksim import Card, Cards, View, count, random_below, random_card, random_cards

_GROUPS = 2**MOST_HOLDERS


@struct
class Deal(Struct):
    held: Annotated[Array[ByHolder], DECKS]
    surprises: Annotated[Array[float], MOST_HOLDERS]
    room: ByHolder
    # For each group of holders: the cards that any may hold, and how many more than they need.
    reach: Annotated[Array[Cards], _GROUPS]
    slack: Annotated[Array[int], _GROUPS]


def start_deal(view: View, facts: Knowledge, deal: Deal) -> bool:
    """Share the pool out at random, kept from dead ends by Hall's condition. False if none fits."""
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
        deal.surprises[holder] = surprise(
            view, facts, holder, deal.held[0][holder] | deal.held[1][holder]
        )
    return True


def _place(view: View, facts: Knowledge, deal: Deal, card: Card) -> int:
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


def stir(view: View, facts: Knowledge, deal: Deal, steps: int) -> None:
    """Metropolis steps: two holders deal some of their cards again, and keep that if it fits."""
    holders = 0
    for holder in range(facts.holders):
        holders |= (facts.room[holder] > 0) << holder
    size = count_bits(holders)
    for _ in range(steps * (size > 1)):
        one = nth_bit(holders, random_below(view, size))
        a, b = lowest_index(one), lowest_index(nth_bit(holders ^ one, random_below(view, size - 1)))
        layer = random_below(view, DECKS) if facts.pool[1] else 0
        held, others = deal.held[layer], deal.held[1 - layer]
        loose = (held[a] | held[b]) & facts.allowed[a] & facts.allowed[b] & _random_half(view)
        if (
            facts.holders > view.rules.players
        ):  # so many cards tell that only small changes are kept
            loose &= _random_half(view)
        new_a = held[a] & ~loose | random_cards(view, loose, count(held[a] & loose))
        new_b = (held[a] | held[b]) ^ new_a
        if new_a == held[a]:
            continue
        for_a = surprise(view, facts, a, new_a | others[a])
        for_b = surprise(view, facts, b, new_b | others[b])
        worse = for_a + for_b - deal.surprises[a] - deal.surprises[b]
        if random_below(view, 1 << 20) < (1 << 20) * decay(max(worse, 0.0)):
            held[a], held[b], deal.surprises[a], deal.surprises[b] = new_a, new_b, for_a, for_b


def _random_half(view: View) -> Cards:
    return random_below(view, 1 << 31) << 31 | random_below(view, 1 << 31)


def hand_of(facts: Knowledge, deal: Deal, seat: int) -> tuple[Cards, Cards]:
    """The cards, and those of them held twice."""
    known, once, again = facts.known[seat], deal.held[0][seat], deal.held[1][seat]
    return known | once | again, once & again | known & (once | again)
