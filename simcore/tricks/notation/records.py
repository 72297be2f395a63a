"""Trick games in records: reading, completing, following and writing a hand."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcore.cards.notation import as_holding, names_in, names_of
from simcore.cards.sets import Card, each, first
from simcore.compiler.primitives import clear
from simcore.engine.notation import RecordedHand, Records, check_deal_sizes
from simcore.engine.state import copy_of
from simcore.engine.stepping import Stepper
from simcore.errors import IllegalRecordError, InputError, TricksimError, brief, unknown
from simcore.fields import Fields, seat_reader
from simcore.formats import Json
from simcore.keys import NONE
from simcore.text import as_name, joined
from simcore.tricks import codes
from simcore.tricks.hand.bidding import is_nil
from simcore.tricks.hand.dealing import pass_cycle, pass_name, pass_ways, set_pass_of_cycle
from simcore.tricks.hand.play import opening_leader
from simcore.tricks.hand.steps import TrickSteps
from simcore.tricks.notation.clues import blank_state, could_play, course_of
from simcore.tricks.notation.decisions import (
    bid_name,
    notice_zero_as_nil,
    pass_moves,
    trumps_name,
    zero_as_nil,
)
from simcore.tricks.view import TrickRules, TrickState, TrickTable


@dataclass(frozen=True, kw_only=True)
class TrickHand(RecordedHand):
    deal: list[list[Card]]
    leader: int | None
    plays: list[Card]
    passes: list[list[Card]] | None
    face_up: list[list[Card]] | None
    direction: str | None
    own: Json  # the fields that only this game has
    follows_stopped_hand: bool = False  # then nobody is known to have taken the last trick before


def with_dealers(hands: list[TrickHand], book: TrickRules) -> Iterator[TrickHand]:
    """Yield each hand with its dealer. Where nothing tells, seat 0 is left of the first dealer."""
    dealer, has_stopped = _first_dealer(hands, book), False
    for number, hand in enumerate(hands, 1):
        stated = _stated_dealer(hand, book)
        if stated is None and number > 1 and book.last_trick_deals:
            raise InputError(f'hand {number}: "dealer" is missing; add it')
        is_due = number > 1 and hand.dealer is None and not book.last_trick_deals
        dealer = dealer if is_due or stated is None else stated
        yield replace(hand, dealer=dealer, follows_stopped_hand=has_stopped)
        dealer = (dealer + 1) % book.players
        has_stopped = len(hand.plays) < book.players * book.hand_size


def _stated_dealer(hand: TrickHand, book: TrickRules) -> int | None:
    """Where the first lead goes by the dealer, the first leader tells who dealt."""
    if hand.dealer is not None or book.opening_lead in (
        codes.LEAD_LOWEST_CLUB,
        codes.LEAD_ANY_CLUB,
    ):
        return hand.dealer  # type: ignore[no-any-return]
    holders = [seat for seat, cards in enumerate(hand.deal or ()) if set(hand.plays[:1]) & {*cards}]
    is_told = len(holders) == 1 and not any(hand.plays[0] in cards for cards in hand.passes or ())
    leader = holders[0] if hand.leader is None and is_told else hand.leader
    return (
        None
        if leader is None
        else (leader - (book.opening_lead != codes.LEAD_DEALER)) % book.players
    )


def _first_dealer(hands: list[TrickHand], book: TrickRules) -> int:
    for number, hand in enumerate(hands[:1] if book.last_trick_deals else hands):
        if (dealer := _stated_dealer(hand, book)) is not None:
            return (dealer - number) % book.players
    return book.players - 1


def with_deals(hand: TrickHand, state: TrickSteps) -> list[TrickHand]:
    """Return the hand with the deal that follows from each first leader whom the passes allow.

    The state has the hand's dealer, size and trumps, and the pass that is due.
    """
    book, hand_size = state.table.rules, state.table.hand_size
    size = book.players * hand_size
    if len(hand.plays) > size:
        raise InputError(f'"plays" has {len(hand.plays)} cards, but a hand has only {size}')

    if hand.leader is not None:
        leaders = [hand.leader]
    elif book.opening_lead in (codes.LEAD_LOWEST_CLUB, codes.LEAD_ANY_CLUB):
        leaders = list(range(book.players))
    else:
        leaders = [opening_leader(state.table, state.hands)]

    course = course_of(state, hand.plays[: size - 1])[: len(hand.plays)]
    way = _way(hand, book, state.table.pass_way)
    received, passes = _received(hand, book, way), hand.passes or [[]] * book.players
    direction = pass_name(way, book.players) if book.pass_cards else hand.direction
    found = []
    for leader in leaders:
        plays = [
            ((leader + after_leader) % book.players, table, card)
            for (after_leader, table), card in zip(course, hand.plays, strict=True)
        ]
        held = [Counter(card for by, _, card in plays if by == n) for n in range(book.players)]
        is_guessed = sum(own.total() < hand_size for own in held) > 1
        if len(plays) < size:
            # A card that was received and not passed on was still held, if it was not played.
            kept = [
                Counter(got) - Counter(gave) for got, gave in zip(received, passes, strict=True)
            ]
            held = _share_out(
                hand, state.table, plays, [a | b for a, b in zip(held, kept, strict=True)]
            )
        with_passes = [own + Counter(given) for own, given in zip(held, passes, strict=True)]
        pairs = list(zip(map(Counter, received), with_passes, strict=True))
        if all(got <= own for got, own in pairs) and _fits_the_deck(held, book, hand):
            deal = [[*(own - got).elements()] for got, own in pairs]
            found.append(replace(hand, deal=deal, direction=direction, is_guessed=is_guessed))
    if not found:
        raise InputError("the passed cards were not played by those who got them; check the passes")
    return found


def _fits_the_deck(held: list[Counter[Card]], book: TrickRules, hand: TrickHand) -> bool:
    """Whether no card is both played by one seat and kept by another that received it."""
    played = Counter(hand.plays)
    return sum(held, Counter()) <= _deck(book) | played


def _deck(book: TrickRules) -> Counter[Card]:
    return Counter([*each(book.deck), *each(book.deck_twice)])


def _share_out(
    hand: TrickHand,
    start: TrickTable,
    plays: list[tuple[int, TrickTable, Card]],
    known: list[Counter[Card]],
) -> list[Counter[Card]]:
    """Fill up the hands with the cards that were not played, so that every play stays legal."""
    from scipy.optimize import linear_sum_assignment

    aside = Counter([*(hand.own.get("kitty") or ()), *each(start.turned)])
    loose = [*(_deck(start.rules) - sum(known, aside)).elements()]
    places = [seat for seat, own in enumerate(known) for _ in range(start.hand_size - own.total())]
    pairs = itertools.product(plays, loose)
    clashes = {
        (n, other) for (n, table, card), other in pairs if not could_play(table, card, other)
    }
    costs = np.array([(seat, card) in clashes for seat in places for card in loose])
    held = [own.copy() for own in known]
    for place, card in zip(
        *linear_sum_assignment(costs.reshape(len(places), len(loose))), strict=True
    ):
        held[places[place]][loose[card]] += 1
    return held


def _way(hand: TrickHand, book: TrickRules, due: int) -> int:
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


def _received(hand: TrickHand, book: TrickRules, way: int) -> list[list[Card]]:
    seats, passes = range(book.players), hand.passes or [[]] * book.players
    if way == codes.MIXER:
        return hand.own.get("received") or [[] for _ in seats]
    if way == codes.SCATTER:
        places = range(book.players - 1)
        return [
            [card for n in places for card in passes[seat - n - 1][n : n + 1]] for seat in seats
        ]
    return [passes[seat - way] for seat in seats]


_MOST_POSITIONS_TRIED = 20_000  # to find whether a hand that stops early has a settled score


class TrickRecords(Records):
    """A game overrides the methods from `read_own` on."""

    assumption = (
        "nothing tells who led first in hand {}, so the leader was assumed, and the scores may go "
        'to the wrong seats; "leader" sets it'
    )
    left_open = 'leave open who led first; give each its "leader"'
    guess = (
        "the plays of hand {} stop early, so who held the other cards is a guess that fits the "
        'play; "deal" sets it'
    )

    def read_hand(self, fields: Fields, book: TrickRules) -> RecordedHand:
        players, cards = book.players, names_in(book).parse_all
        return TrickHand(
            deal=fields.optional("deal", cards, players),
            leader=fields.optional("leader", seat_reader(players)),
            plays=fields.required("plays", cards),
            passes=fields.optional("passes", cards, players),
            face_up=fields.optional("face_up", cards, players),
            direction=fields.optional("pass", as_name),
            own=self.read_own(fields, book),
        )

    def complete(self, hands: list[TrickHand], book: TrickRules) -> list[list[RecordedHand]]:
        completed: list[Any] = []
        for number, hand in enumerate(with_dealers(hands, book), 1):
            state = blank_state(book)
            state.table.dealer = hand.dealer
            try:
                self.set_hand_shape(hand, state.table)
                start = self.cycle_start([first for first, *_ in completed], book)
                set_pass_of_cycle(state.table, start + len(completed))
                completed.append([hand] if hand.deal else with_deals(hand, state))
            except InputError as error:
                raise InputError(f"hand {number}: {error}") from None
        return completed

    def fits_cycle(self, hand: TrickHand, place: int, book: Any) -> bool:
        return hand.direction in (None, pass_name(book.pass_cycle[place], book.players))

    def start_with(self, deal: list[list[Card]], stepper: Stepper) -> None:
        state, book = stepper.state, stepper.state.table.rules
        if book.deal != codes.DEAL_ALL:
            raise InputError("the players draw their cards under these rules, so there is no deal")
        trial = copy_of(state)
        trial.clear_hand()
        trial.deal()
        check_deal_sizes(deal, trial.table.hand_size)
        for seat, cards in enumerate(deal):
            state.gifts[seat] = as_holding(cards)
        state.has_gifts = True
        try:
            stepper.start_hand()
        except TricksimError as error:
            is_misdeal = book.redeals and type(error) is TricksimError
            raise InputError("it is a misdeal under these rules") if is_misdeal else error from None
        state.has_gifts = False
        clear(state.gifts)

    def set_up_hand(self, hand: TrickHand | None, state: Any) -> None:
        if hand is None:
            return
        self.set_hand_shape(hand, state.table)
        _check_deal(state.table, hand)
        for seat, cards in enumerate(hand.deal):
            state.dealt[seat] = as_holding(cards)
            state.face_up[seat] = as_holding(hand.face_up[seat] if hand.face_up else ()).cards
        if state.table.rules.last_trick_deals and hand.follows_stopped_hand:
            state.table.dealer = hand.dealer

    def follow_hand(self, hand: TrickHand, stepper: Stepper) -> Iterator[list[int]]:
        table = stepper.state.table
        due = pass_name(table.pass_way, table.rules.players)
        if hand.direction not in (None, due):
            raise IllegalRecordError(
                f"the pass is {brief(hand.direction)}, but must be {due} (pass_cycle)"
            )
        yield from self._follow_to_tricks(hand, stepper)
        yield from _follow_tricks(hand, stepper)
        if stepper.state.decision == codes.PLAY:
            if not self._has_settled_score(hand, stepper):
                raise IllegalRecordError(
                    f"{_place(stepper.state)}: the plays stop here, but the score is not settled "
                    "yet; add the rest of the cards"
                )
            stepper.moves_recorded[table.hand_number] = len(hand.plays)
            _play_to_the_end(stepper)

    def _follow_to_tricks(self, hand: TrickHand, stepper: Stepper) -> Iterator[list[int]]:
        state, unpassed = stepper.state, dict(enumerate(hand.passes or ()))
        while state.decision != codes.PLAY:
            seat = state.to_move
            if state.decision == codes.PASS:
                cards = unpassed.pop(seat, [])
                if state.table.pass_way == codes.SCATTER:  # each card is an answer of its own
                    cards, unpassed[seat] = cards[:1], cards[1:]
                moves = pass_moves(cards)
            else:
                moves = [_recorded_bid(hand.own, state)]
            yield moves
            if fault := stepper.apply_answer(moves):
                raise IllegalRecordError(f"seat {seat} {fault}")
        self.check_own(hand.own, state)
        for seat, cards in unpassed.items():
            if cards:
                named = joined(names_of(card, state.table) for card in cards)
                raise IllegalRecordError(f"seat {seat} passes {named}, but no pass is due")

    def _has_settled_score(self, hand: TrickHand, stepper: Stepper) -> bool:
        """Whether every way to play on gives the same result."""
        has_hook = stepper.book.asks_at_the_end
        pending = [stepper.copy()]
        outcomes: set[object] = set()
        for _ in range(_MOST_POSITIONS_TRIED):
            if not pending or len(outcomes) > 1:
                break
            line = pending.pop()
            state = line.state
            if state.decision != codes.PLAY or (
                not has_hook and self.is_score_settled(hand, state)
            ):
                _play_to_the_end(line)
                outcomes.add((bytes(state.scores), bytes(state.table.bags), state.winners))
            elif hand.is_guessed:
                return False
            else:
                for card in each(state.seats[state.to_move].legal):
                    pending.append(line.copy())
                    pending[-1].apply(card)
        return not pending and len(outcomes) == 1

    def write_hand(self, logged: Json, book: TrickRules) -> Json:
        players, names = book.players, names_in(book)
        hand: Json = {"deal": [names.listed(*held) for held in logged["dealt"][:players]]}
        if any(logged["face_up"]) and book.face_up:
            hand["face_up"] = [names.listed(cards) for cards in logged["face_up"][:players]]
        if any(cards for cards, _ in logged["given"]):
            hand["passes"] = [names.listed(*given) for given in logged["given"][:players]]
        hand |= self.write_own(logged, book)
        size = logged.get("moves_recorded", players * len(hand["deal"][0]))
        return hand | {"plays": [names.of[card] for card in logged["plays"][:size]]}

    def table_columns(self, log: Any, book: TrickRules) -> dict[str, Any]:
        def by_side(by_seat: Any) -> Any:
            return by_seat[:, : book.players].reshape(len(log), -1, book.sides).sum(axis=1).ravel()

        ways = log["pass_way"].tolist()
        names = {way: pass_name(way, book.players) for way in set(ways)}
        dealt, bids = log["dealt"][:, : book.players], log["bids"][:, : book.players]
        bid_text = functools.cache(lambda bid: "" if bid == codes.NO_BID else str(bid_name(bid)))
        sizes, trumps = self.logged_shapes(log, book)
        return {
            "hand_size": sizes.repeat(book.sides),
            "deal": _joined_by_side(names_in(book).texts(dealt), book),
            "trumps": np.frompyfunc(functools.cache(trumps_name), 1, 1)(trumps).repeat(book.sides),
            "bid": by_side(np.maximum(bids, 0)),
            "bids": _joined_by_side(np.frompyfunc(bid_text, 1, 1)(bids), book),
            "pass": np.array([names[way] for way in ways], object).repeat(book.sides),
            "contract": log["contracts"][:, : book.sides].flatten(),
            "nils": by_side(is_nil(log["bids"])),
            "tricks": by_side(log["tricks"]),
        }

    def logged_shapes(self, log: Any, book: TrickRules) -> tuple[Any, Any]:
        """Return the size and the trumps of each logged hand."""
        return np.full(len(log), book.hand_size), np.full(len(log), book.trumps)

    def read_own(self, fields: Fields, book: Any) -> Json:
        """Take the game's own fields of a hand. Any `bids` and `estimates` are made from these."""
        raise NotImplementedError

    def write_own(self, logged: Json, book: Any) -> Json:
        raise NotImplementedError

    def set_hand_shape(self, hand: TrickHand, table: Any) -> None:
        """Set the size and the trumps that a hand states, in a game where they change."""

    def check_own(self, own: Json, state: Any) -> None:
        """At the first trick, refuse what is recorded but was never asked for."""

    def is_score_settled(self, hand: TrickHand, state: Any) -> bool:
        """Whether the hand scores the same, however the unplayed cards lie and fall."""
        return False


def _joined_by_side(texts: Any, book: TrickRules) -> Any:
    """Join the texts of partners with " + ", to give one text for each hand and side. `texts` has a
    row for each hand and a column for each seat.
    """
    members = texts.reshape(len(texts), book.team_size, book.sides).swapaxes(0, 1)
    join = np.frompyfunc(lambda left, right: left and f"{left} + {right}", 2, 1)
    return functools.reduce(join, members).ravel()


def _recorded_bid(own: Json, state: Any) -> int:
    if own["bids"] is None:
        raise IllegalRecordError('"bids" is missing, and only the first hand bids itself')
    bid: int = own["bids"][state.to_move] or (own.get("estimates") or own["bids"])[state.to_move]
    if state.decision == codes.BLIND:
        return bid if bid in (codes.BLIND_NIL, codes.BLIND_SIX) else codes.NO_BID
    if (meant := zero_as_nil(state.seats[state.to_move], bid)) != bid:
        own["bids"][state.to_move] = meant  # a record is followed several times, and told of once
        notice_zero_as_nil(f"seat {state.to_move} in hand {state.table.hand_number + 1}")
    return meant


def _follow_tricks(hand: TrickHand, stepper: Stepper) -> Iterator[list[int]]:
    state = stepper.state
    if hand.leader not in (None, state.to_move):
        raise IllegalRecordError(
            f"seat {hand.leader} leads, but seat {state.to_move} must (opening_lead)"
        )
    for card in hand.plays:
        if state.decision != codes.PLAY:
            raise IllegalRecordError(
                f"plays: {names_of(card, state.table)} comes after the last trick"
            )
        yield [card]
        if fault := stepper.apply_answer([card]):
            raise IllegalRecordError(f"{_place(state)} {fault}")


def _play_to_the_end(stepper: Stepper) -> None:
    while stepper.state.decision == codes.PLAY:
        stepper.apply(first(stepper.state.seats[stepper.state.to_move].legal))


def _place(state: TrickState) -> str:
    return f"trick {state.table.trick_number + 1}, seat {state.to_move}"


def _check_deal(table: TrickTable, hand: TrickHand) -> None:
    book = table.rules
    for seat, cards in enumerate(hand.deal):
        if len(cards) != table.hand_size:
            raise IllegalRecordError(
                f"seat {seat} is dealt {len(cards)} cards, not {table.hand_size}"
            )
    for card, copies in Counter(itertools.chain(*hand.deal, each(table.turned))).items():
        if copies > bool(card & book.deck) + bool(card & book.deck_twice):
            times = {1: "", 2: " twice"}.get(copies, f" {copies} times")
            raise IllegalRecordError(
                f"{names_in(book).of[card]} is dealt{times}, which the deck does not allow"
            )
    for seat, shown in enumerate(hand.face_up or ()):
        # With two decks a pair is named once.
        fewest = (book.face_up + 1) // 2 if book.deck_twice else book.face_up
        if Counter(shown) - Counter(hand.deal[seat]) or not fewest <= len(shown) <= book.face_up:
            listed = names_in(book).text(as_holding(shown).cards) or "nothing"
            raise IllegalRecordError(
                f"seat {seat} shows {listed}, but must show {book.face_up} of its cards (face_up)"
            )
