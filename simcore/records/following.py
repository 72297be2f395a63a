"""Moves a game through a record, and refuses what breaks the rules."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from simcore.cards.notation import as_holding, names_in, names_of
from simcore.cards.sets import NO_CARD, each, first
from simcore.errors import IllegalRecordError, brief
from simcore.games.layouts import Rulebook, State, Table
from simcore.players.protocol import pass_moves
from simcore.records.model import Hand, Record
from simcore.records.stepping import GivenDeal, Stepper
from simcore.records.writing import winning_sides
from simcore.tricks.lower import pass_cycle
from simcore.tricks.passing import pass_name
from simcore.tricks.rulebook import IS_OVER, SCATTER, SCORE
from simcore.tricks.state import PASS, PLAY

_MOST_POSITIONS_TRIED = 20_000


def start_of(record: Record, seed: int = 0) -> Stepper:
    """A game that is dealt the record's cards, before its first hand."""
    stepper, book = Stepper(record.rules, seed), record.rules.book
    stepper.given_deals = [given_deal(hand, book) for hand in record.hands]
    if record.hands:
        stepper.state.table.dealer = record.hands[0].dealer
        stepper.state.cycle_start = cycle_start(record.hands, book)
    return stepper


def given_deal(hand: Hand, book: Rulebook) -> GivenDeal:
    face_up = [as_holding(cards).cards for cards in hand.face_up or [[]] * book.players]
    return GivenDeal(list(map(as_holding, hand.deal)), face_up, hand.of_family)


def follow(record: Record, stepper: Stepper) -> Iterator[list[int]]:
    """Yields the moves of each recorded answer, while the game stands before it."""
    for number, hand in enumerate(record.hands, 1):
        try:
            yield from follow_hand(hand, stepper)
        except IllegalRecordError as error:
            raise IllegalRecordError(f"hand {number}, {error}") from None
    check_outcome(record, stepper.state)


def follow_hand(hand: Hand, stepper: Stepper) -> Iterator[list[int]]:
    state = stepper.state
    if state.winners:
        raise IllegalRecordError("the game was already over")
    _check_deal(stepper.rules.book, hand)
    if state.table.hand_number in stepper.stopped_after:  # nobody is known to take its last trick
        state.table.last_winner = hand.dealer
    stepper.start_hand()
    _check_start(state.table, hand)
    yield from _follow_to_tricks(hand, stepper)
    yield from _follow_tricks(hand, stepper)
    _check("scores", hand.scores, state.scores[: stepper.rules.sides])


def check_outcome(record: Record, state: Any) -> None:
    _check("totals", record.totals, state.table.totals[: record.rules.sides])
    _check("winners", record.winners, winning_sides(state.winners))


def _follow_to_tricks(hand: Hand, stepper: Stepper) -> Iterator[list[int]]:
    state, notation = stepper.state, stepper.rules.family.notation
    unpassed = dict(enumerate(hand.passes or ()))
    while state.decision != PLAY:
        seat = state.to_move
        if state.decision == PASS:
            cards = unpassed.pop(seat, [])
            if state.table.pass_way == SCATTER:  # each card is an answer of its own
                cards, unpassed[seat] = cards[:1], cards[1:]
            moves = pass_moves(cards)
        else:
            moves = [notation.recorded_move(hand.of_family, state)]
        yield moves
        if fault := stepper.apply_answer(moves):
            raise IllegalRecordError(f"seat {seat} {fault}")
    notation.check_hand(hand.of_family, state)
    for seat, cards in unpassed.items():
        if cards:
            listed = " ".join(names_of(card, state.table) for card in cards)
            raise IllegalRecordError(f"seat {seat} passes {listed}, but no pass is due")


def _follow_tricks(hand: Hand, stepper: Stepper) -> Iterator[list[int]]:
    state = stepper.state
    if hand.leader not in (None, state.to_move):
        raise IllegalRecordError(
            f"seat {hand.leader} leads, but seat {state.to_move} must (opening_lead)"
        )
    for card in hand.plays:
        if state.decision != PLAY:
            raise IllegalRecordError(
                f"plays: {names_of(card, state.table)} comes after the last trick"
            )
        yield [card]
        if fault := stepper.apply_answer([card]):
            raise IllegalRecordError(f"{_place(state)} {fault}")
    if state.decision == PLAY:
        if not _is_score_settled(hand, stepper):
            raise IllegalRecordError(
                f"{_place(state)}: the plays stop here, but the score is not settled yet; add the "
                "rest of the cards"
            )
        stepper.stopped_after = stepper.stopped_after | {state.table.hand_number: len(hand.plays)}
        _play_to_the_end(stepper)


def _is_score_settled(hand: Hand, stepper: Stepper) -> bool:
    """Whether every way to play on gives the same result."""
    book, pending = stepper.rules.book, [stepper.copy()]
    outcomes: set[object] = set()
    has_hook = book.has_hook[SCORE] or book.has_hook[IS_OVER]
    for _ in range(_MOST_POSITIONS_TRIED):
        if not pending or len(outcomes) > 1:
            break
        line = pending.pop()
        state, unplayed = line.state, NO_CARD
        for own in state.seats:
            unplayed |= own.hand
        if hand.is_deal_guessed and not hand.of_family.get("kitty"):
            unplayed |= state.kitty.cards
        if state.decision != PLAY or (
            not has_hook and line.rules.family.chances.is_score_settled(state, unplayed)
        ):
            _play_to_the_end(line)
            outcomes.add((bytes(state.scores), bytes(state.table.bags), state.winners))
        elif hand.is_deal_guessed:
            return False
        else:
            for card in each(state.seats[state.to_move].legal):
                pending.append(line.copy())
                pending[-1].apply(card)
    return not pending and len(outcomes) == 1


def _play_to_the_end(stepper: Stepper) -> None:
    while stepper.state.decision == PLAY:
        stepper.apply(first(stepper.state.seats[stepper.state.to_move].legal))


def _place(state: State) -> str:
    return f"trick {state.table.trick_number + 1}, seat {state.to_move}"


def _check(name: str, given: list[int] | None, found: list[int]) -> None:
    if given is not None and given != found:
        raise IllegalRecordError(f"the {name} are given as {given}, but the rules give {found}")


def cycle_start(hands: list[Hand], book: Rulebook) -> int:
    """A record may begin anywhere in the cycle, as single hands do. The longest fit counts."""
    cycle = [pass_name(way, book.players) for way in pass_cycle(book)]

    def fits(start: int) -> list[bool]:
        due = itertools.islice(itertools.cycle(cycle), start, None)
        return [hand.direction in (None, name) for hand, name in zip(hands, due, strict=False)]

    return max(range(len(cycle)), key=fits)


def _check_start(table: Table, hand: Hand) -> None:
    if hand.dealer != table.dealer:
        raise IllegalRecordError(
            f"seat {hand.dealer} deals, but seat {table.dealer} is next (next_dealer)"
        )
    due = pass_name(table.pass_way, table.rules.players)
    if hand.direction not in (None, due):
        raise IllegalRecordError(
            f"the pass is {brief(hand.direction)}, but must be {due} (pass_cycle)"
        )


def _check_deal(book: Rulebook, hand: Hand) -> None:
    for seat, cards in enumerate(hand.deal):
        if len(cards) != book.hand_size:
            raise IllegalRecordError(
                f"seat {seat} is dealt {len(cards)} cards, not {book.hand_size}"
            )
    for card, copies in Counter(card for cards in hand.deal for card in cards).items():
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
