"""Chooses who led first in those hands of a record that leave it open, by the recorded scores."""

import collections
from dataclasses import replace

from simcore.errors import IllegalRecordError, InputError
from simcore.notices import notice
from simcore.records.following import check_outcome, follow_hand, given_deal, start_of
from simcore.records.model import Hand, Record
from simcore.text import listed

_MOST_HANDS_TRIED = 5000
_ENOUGH_READINGS = 16

Reading = tuple[int, ...]  # for each hand, which of its choices is taken


def with_leaders(record: Record, choices: list[list[Hand]]) -> Record:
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
        hands.append(replace(hand, is_leader_assumed=is_assumed))
    if assumed := [str(n) for n, hand in enumerate(hands, 1) if hand.is_leader_assumed]:
        notice(
            f"Line {record.line}: nothing tells who led first in hand {listed(assumed)}, so the "
            'leader was assumed, and the scores may go to the wrong seats; "leader" sets it.'
        )
    return replace(record, hands=hands)


def _search(record: Record, choices: list[list[Hand]]) -> tuple[list[Reading], bool]:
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
                stepper.given_deals = [given_deal(hand, record.rules.book)]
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
        raise InputError('too many hands leave open who led first; give each its "leader"')
    return found or [furthest + (0,) * (len(choices) - len(furthest))], not pending
