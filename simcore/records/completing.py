"""Works out the dealer and the deal of a hand whose record has only what was played."""

from collections import Counter
from dataclasses import replace
from typing import Any

from simcore.cards.sets import Card
from simcore.errors import InputError, unknown
from simcore.games import step
from simcore.games.layouts import Rulebook, State
from simcore.keys import NONE
from simcore.records.following import cycle_start
from simcore.records.model import Hand
from simcore.records.positions import seats_of_plays
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.tricks.lower import pass_cycle
from simcore.tricks.passing import pass_name, pass_ways
from simcore.tricks.play import opening_leader
from simcore.tricks.rulebook import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB, MIXER, SCATTER


def complete_hands(hands: list[Hand], rules: RuleSet) -> list[Hand]:
    """Where nothing else tells, seat 0 is left of the first dealer, and leads."""
    book, dealer = rules.book, rules.book.players - 1
    complete: list[Hand] = []
    for number, hand in enumerate(hands, 1):
        hand = hand if hand.dealer is not None else replace(hand, dealer=dealer)  # noqa: PLW2901
        try:
            complete.append(hand if hand.deal else _with_deal(hand, rules, _due(complete, book)))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
        if number < len(hands) and hands[number].dealer is None:
            if book.last_trick_deals:
                raise InputError(f'hand {number + 1}: "dealer" is missing; add it')
            dealer = (hand.dealer + 1) % book.players
    return complete


def _due(earlier: list[Hand], book: Rulebook) -> int:
    """The way to pass that follows these hands."""
    cycle = pass_cycle(book)
    return cycle[(cycle_start(earlier, book) + len(earlier)) % len(cycle)]


def _with_deal(hand: Hand, rules: RuleSet, due: int) -> Hand:
    """The passes tell who led, if the record does not."""
    book, size = rules.book, rules.book.players * rules.book.hand_size
    if len(hand.plays) != size:
        raise InputError(
            f'without "deal", "plays" must have all {size} cards, not {len(hand.plays)}'
        )
    state: Any = State()
    state.table.rules, state.table.dealer = link(rules).book, hand.dealer
    if hand.leader is not None:
        leaders = [hand.leader]
    elif book.opening_lead in (LEAD_LOWEST_CLUB, LEAD_ANY_CLUB):
        leaders = list(range(book.players))
    else:
        leaders = [opening_leader(state.table, state.hands)]
    step.start_game(state)
    steps = seats_of_plays(state, hand.plays[:-1])
    way = _way(hand, book, due)
    received, passes = _received(hand, book, way), hand.passes or [[]] * book.players
    for leader in leaders:
        held = [Counter(given) for given in passes]
        for card, after_leader in zip(hand.plays, steps, strict=True):
            held[(leader + after_leader) % book.players][card] += 1
        if all(Counter(got) <= own for got, own in zip(received, held, strict=True)):
            deal = [
                [*(own - Counter(got)).elements()] for got, own in zip(received, held, strict=True)
            ]
            direction = pass_name(way, book.players) if book.pass_cards else hand.direction
            return replace(hand, deal=deal, direction=direction)
    raise InputError("the passed cards were not played by those who got them; check the passes")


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
