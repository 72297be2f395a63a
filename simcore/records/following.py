"""A game record: following it move by move, settling what it leaves open, and writing one."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.engine.course import winning_sides
from simcore.engine.notation import RecordedHand
from simcore.engine.state import State, copy_of
from simcore.engine.stepping import Stepper
from simcore.errors import IllegalRecordError, InputError
from simcore.formats import FORMAT, Json
from simcore.notices import notice
from simcore.rules.linking import LinkedStepper
from simcore.rules.ruleset import RuleSet
from simcore.text import listed


@dataclass(frozen=True)
class Record:
    line: int
    rules: RuleSet
    players: list[str] | None
    hands: list[RecordedHand]
    totals: list[int] | None
    winners: list[int] | None
    others: Json  # fields that are not ours
    seats: list[str] | None = None  # what the seats were called at the table

    @property
    def names_of_seats(self) -> list[str] | None:
        """The seats' names, or else those of the players if they tell the seats apart."""
        names = self.seats or self.players or []
        return (
            names if names and len({each.strip() for each in names} - {""}) == len(names) else None
        )


def write_record(rules: RuleSet, players: Sequence[str] | None, hands: Sequence[Json]) -> Json:
    """Return the record of a game's logged hands. The game need not be over."""
    record: Json = {"format": FORMAT, "rules": rules.as_table()}
    if players:
        record["players"] = list(players)
    last: Json = hands[-1] if hands else {"totals": [0] * rules.sides, "winners": 0}
    return record | {
        "hands": [_write_hand(rules, logged) for logged in hands],
        "totals": last["totals"][: rules.sides],
        "winners": winning_sides(last["winners"]),
    }


def _write_hand(rules: RuleSet, logged: Json) -> Json:
    own = rules.family.records.write_hand(logged, rules.book)
    return {"dealer": logged["dealer"], **own, "scores": logged["scores"][: rules.sides]}


_MOST_HANDS_TRIED = 5000
_ENOUGH_READINGS = 16

Reading = tuple[int, ...]  # for each hand, which of the ways to read it is taken


def start_of(record: Record, seed: int = 0) -> LinkedStepper:
    """Return a game that is dealt the record's cards, before its first hand."""
    stepper, rules = LinkedStepper(record.rules, seed), record.rules
    stepper.given_hands = list(record.hands)
    if record.hands:
        stepper.state.table.dealer = record.hands[0].dealer
        stepper.state.cycle_start = rules.family.records.cycle_start(record.hands, rules.book)
    return stepper


def follow(record: Record, stepper: Stepper) -> Iterator[list[int]]:
    """Yield the moves of each recorded answer, while the game stands before that answer."""
    for number, hand in enumerate(record.hands, 1):
        try:
            yield from follow_hand(hand, stepper)
        except IllegalRecordError as error:
            raise IllegalRecordError(f"hand {number}, {error}") from None
    check_outcome(record, stepper.state)


def single_moves(record: Record, stepper: Stepper) -> Iterator[tuple[State, int]]:
    """Yield each recorded move with a copy of the state before it.

    A large set of the rummy is several moves. Of a pass in two parts, only the first is yielded.
    """
    for first, *rest in follow(record, stepper):
        state, last = copy_of(stepper.state), first
        yield state, first
        for move in () if state.table.picks_cards(state.decision) else rest:
            state = copy_of(state)
            state.apply(last)
            yield state, (last := move)


def follow_hand(hand: RecordedHand, stepper: Stepper) -> Iterator[list[int]]:
    state = stepper.state
    if state.winners:
        raise IllegalRecordError("the game was already over")
    stepper.start_hand()
    if hand.dealer != state.table.dealer:
        raise IllegalRecordError(
            f"seat {hand.dealer} deals, but seat {state.table.dealer} is next (next_dealer)"
        )
    yield from stepper.family.records.follow_hand(hand, stepper)
    _check("scores", hand.scores, state.scores[: stepper.book.sides])


def check_outcome(record: Record, state: Any) -> None:
    _check("totals", record.totals, state.table.totals[: record.rules.sides])
    _check("winners", record.winners, winning_sides(state.winners))


def _check(name: str, given: list[int] | None, found: list[int]) -> None:
    if given is not None and given != found:
        raise IllegalRecordError(f"the {name} are given as {given}, but the rules give {found}")


def with_best_reading(record: Record, choices: list[list[RecordedHand]]) -> Record:
    """Return the record with one of the choices for each hand, and say which were assumed."""
    record = replace(record, hands=[first for first, *_ in choices])
    if all(len(hand) == 1 for hand in choices):
        return record
    readings, is_exhaustive = _search(record, choices)
    # If no hand tells the seats apart, seat 0 is by definition whoever led first.
    if all(len(hand) > 1 for hand in choices) and not readings[0][0]:
        choices[0], readings = choices[0][:1], [each for each in readings if not each[0]]
    hands = []
    for number, taken in enumerate(readings[0]):
        hand = choices[number][taken]
        is_unproven = not is_exhaustive and len(choices[number]) > 1 and hand.scores is None
        is_assumed = is_unproven or any(each[number] != taken for each in readings)
        hands.append(replace(hand, is_assumed=is_assumed))
    if assumed := [str(n) for n, hand in enumerate(hands, 1) if hand.is_assumed]:
        notice(
            f"Line {record.line}: {record.rules.family.records.assumption.format(listed(assumed))}."
        )
    return replace(record, hands=hands)


def _search(record: Record, choices: list[list[RecordedHand]]) -> tuple[list[Reading], bool]:
    """Return the readings that keep to the rules and the scores, and whether those are all.

    If there is none, it returns the reading that gets furthest, which shows the record's fault.
    """
    found: list[Reading] = []
    furthest: Reading = ()
    pending = [(furthest, start_of(record))]
    for _ in range(_MOST_HANDS_TRIED):
        if not pending or len(found) == _ENOUGH_READINGS:
            break
        reading, stepper = pending.pop()
        try:
            if reading:
                hand = choices[len(reading) - 1][reading[-1]]
                stepper.given_hands = [hand]
                collections.deque(follow_hand(hand, stepper), maxlen=0)
            furthest = max(furthest, reading, key=len)
            if len(reading) == len(choices):
                check_outcome(record, stepper.state)
                found.append(reading)
                continue
        except IllegalRecordError:
            continue
        following = reversed(range(len(choices[len(reading)])))
        pending += [((*reading, taken), stepper.copy()) for taken in following]
    if pending and not found:
        raise InputError(f"too many hands {record.rules.family.records.left_open}")
    return found or [furthest + (0,) * (len(choices) - len(furthest))], not pending
