"""Works out the dealer and the deal of a hand whose record has only what was played."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.cards.sets import Card, each
from simcore.errors import InputError, unknown
from simcore.games import step
from simcore.games.layouts import Rulebook, State, Table
from simcore.keys import NONE
from simcore.records.following import cycle_start
from simcore.records.model import Hand
from simcore.records.positions import could_play, course_of
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.tricks.lower import pass_cycle
from simcore.tricks.passing import pass_name, pass_ways
from simcore.tricks.play import opening_leader
from simcore.tricks.rulebook import LEAD_ANY_CLUB, LEAD_DEALER, LEAD_LOWEST_CLUB, MIXER, SCATTER


def complete_hands(hands: list[Hand], rules: RuleSet) -> list[list[Hand]]:
    """Return each hand with its dealer and deal, once for every first leader that fits it.

    Where nothing else tells, seat 0 is left of the first dealer.
    """
    book, dealer = rules.book, _first_dealer(hands, rules.book)
    complete: list[list[Hand]] = []
    for number, hand in enumerate(hands, 1):
        stated = _stated_dealer(hand, book)
        if stated is None and number > 1 and book.last_trick_deals:
            raise InputError(f'hand {number}: "dealer" is missing; add it')
        is_due = number > 1 and hand.dealer is None and not book.last_trick_deals
        dealer = dealer if is_due or stated is None else stated
        dealt = replace(hand, dealer=dealer)
        try:
            due = _due([first for first, *_ in complete], book)
            complete.append([dealt] if hand.deal else _with_deals(dealt, rules, due))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
        dealer = (dealer + 1) % book.players
    return complete


def _stated_dealer(hand: Hand, book: Rulebook) -> int | None:
    """Where the first lead goes by the dealer, the first leader tells who dealt."""
    if hand.dealer is not None or book.opening_lead in (LEAD_LOWEST_CLUB, LEAD_ANY_CLUB):
        return hand.dealer  # type: ignore[no-any-return]
    holders = [seat for seat, cards in enumerate(hand.deal or ()) if set(hand.plays[:1]) & {*cards}]
    is_told = len(holders) == 1 and not any(hand.plays[0] in cards for cards in hand.passes or ())
    leader = holders[0] if hand.leader is None and is_told else hand.leader
    return None if leader is None else (leader - (book.opening_lead != LEAD_DEALER)) % book.players


def _first_dealer(hands: list[Hand], book: Rulebook) -> int:
    for number, hand in enumerate(hands[:1] if book.last_trick_deals else hands):
        if (dealer := _stated_dealer(hand, book)) is not None:
            return (dealer - number) % book.players
    return book.players - 1


def _due(earlier: list[Hand], book: Rulebook) -> int:
    """The way to pass that follows these hands."""
    cycle = pass_cycle(book)
    return cycle[(cycle_start(earlier, book) + len(earlier)) % len(cycle)]


def _with_deals(hand: Hand, rules: RuleSet, due: int) -> list[Hand]:
    """Return the hand with the deal that follows from each first leader whom the passes allow."""
    book, size = rules.book, rules.book.players * rules.book.hand_size
    if len(hand.plays) > size:
        raise InputError(f'"plays" has {len(hand.plays)} cards, but a hand has only {size}')
    state: Any = State()
    state.table.rules, state.table.dealer = link(rules).book, hand.dealer
    if hand.leader is not None:
        leaders = [hand.leader]
    elif book.opening_lead in (LEAD_LOWEST_CLUB, LEAD_ANY_CLUB):
        leaders = list(range(book.players))
    else:
        leaders = [opening_leader(state.table, state.hands)]
    step.start_game(state)
    course = course_of(state, hand.plays[: size - 1])[: len(hand.plays)]
    way = _way(hand, book, due)
    received, passes = _received(hand, book, way), hand.passes or [[]] * book.players
    direction = pass_name(way, book.players) if book.pass_cards else hand.direction
    found = []
    for leader in leaders:
        plays = [
            ((leader + after_leader) % book.players, table, card)
            for (after_leader, table), card in zip(course, hand.plays, strict=True)
        ]
        held = [Counter(card for by, _, card in plays if by == n) for n in range(book.players)]
        is_guessed = sum(own.total() < book.hand_size for own in held) > 1
        if len(plays) < size:
            # A card that was received and not passed on was still held, if it was not played.
            kept = [
                Counter(got) - Counter(gave) for got, gave in zip(received, passes, strict=True)
            ]
            held = _share_out(hand, book, plays, [a | b for a, b in zip(held, kept, strict=True)])
        with_passes = [own + Counter(given) for own, given in zip(held, passes, strict=True)]
        pairs = list(zip(map(Counter, received), with_passes, strict=True))
        if all(got <= own for got, own in pairs) and _fits_the_deck(held, book, hand):
            deal = [[*(own - got).elements()] for got, own in pairs]
            found.append(replace(hand, deal=deal, direction=direction, is_deal_guessed=is_guessed))
    if not found:
        raise InputError("the passed cards were not played by those who got them; check the passes")
    return found


def _fits_the_deck(held: list[Counter[Card]], book: Rulebook, hand: Hand) -> bool:
    """False if a card would be both played by one seat and kept by the seat that received it."""
    played = Counter(hand.plays)
    return sum(held, Counter()) <= _deck(book) | played


def _deck(book: Rulebook) -> Counter[Card]:
    return Counter([*each(book.deck), *each(book.deck_twice)])


def _share_out(
    hand: Hand, book: Rulebook, plays: list[tuple[int, Table, Card]], known: list[Counter[Card]]
) -> list[Counter[Card]]:
    """Fill up the hands with the cards that were not played, so that every play stays legal."""
    from scipy.optimize import linear_sum_assignment

    kitty = Counter(hand.of_family.get("kitty") or ())
    loose = [*(_deck(book) - sum(known, kitty)).elements()]
    places = [seat for seat, own in enumerate(known) for _ in range(book.hand_size - own.total())]
    clashes = {
        (seat, other)
        for seat, table, card in plays
        for other in loose
        if not could_play(table, card, other)
    }
    costs = np.array([(seat, card) in clashes for seat in places for card in loose])
    held = [own.copy() for own in known]
    for place, card in zip(
        *linear_sum_assignment(costs.reshape(len(places), len(loose))), strict=True
    ):
        held[places[place]][loose[card]] += 1
    return held


def _way(hand: Hand, book: Rulebook, due: int) -> int:
    if not any(hand.passes or ()):
        if 0 not in pass_cycle(book) or hand.direction not in (None, NONE):
            raise InputError('"passes" is missing; add them, or pass_cards = 0 to the rules')
        return 0
    if not book.pass_cards:
        return book.sides  # an exchange between partners
    ways = pass_ways(book.players)
    if hand.direction is not None and hand.direction not in ways:
        raise unknown("pass", hand.direction, ways)
    return due if hand.direction is None else ways[hand.direction]


def _received(hand: Hand, book: Rulebook, way: int) -> list[list[Card]]:
    seats, passes = range(book.players), hand.passes or [[]] * book.players
    if way == MIXER:
        return hand.of_family.get("received") or [[] for _ in seats]
    if way == SCATTER:
        places = range(book.players - 1)
        return [
            [card for n in places for card in passes[seat - n - 1][n : n + 1]] for seat in seats
        ]
    return [passes[seat - way] for seat in seats]
