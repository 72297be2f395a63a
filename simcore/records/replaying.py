"""Checks recorded games move by move, and works out what they leave out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.engine.game import pass_the_deal, start_game
from simcore.errors import IllegalRecordError, InputError, brief
from simcore.formats import FORMAT, Json
from simcore.notation import NAMES, as_holding, bid_name, card_names, pass_name
from simcore.notices import notice
from simcore.records.reading import Hand, Record, read_records
from simcore.records.script import Script
from simcore.records.writing import winning_sides
from simcore.rules.lower import pass_cycle


@dataclass(frozen=True)
class HandCourse:
    """How a hand went. A trick that is held over has the winner -1."""

    leaders: list[int]
    trick_winners: list[int]
    totals: list[int]


@dataclass(frozen=True)
class Replayed:
    line: int
    record: Json  # complete, and in the spelling that tricksim writes
    course: list[HandCourse]


def replay_file(path: Path) -> Iterator[Replayed]:
    script = None
    told: set[str] = set()
    for record in read_records(path):
        for name in sorted(set(record.others).union(*(h.others for h in record.hands)) - told):
            told.add(name)
            notice(f"{path}: line {record.line}: the field {brief(name)} is kept, but not checked.")
        script = script or Script()
        try:
            yield _replay(record, script)
        except (IllegalRecordError, InputError) as error:
            raise type(error)(f"{path}: line {record.line}, {error}") from None


def _replay(record: Record, script: Script) -> Replayed:
    game, sides = script.game, record.book.sides
    table = game.table
    table.rules = record.book
    start_game(game)
    cycle = pass_cycle(record.rules)
    starts = list(range(len(cycle)))  # where in the cycle the game may have begun
    hands, course = [], []
    for number, hand in enumerate(record.hands):
        try:
            _seat_dealer(game, hand, number)
            starts = _possible_starts(
                hand, [(s, cycle[(s + number) % len(cycle)]) for s in starts], table.rules.players
            )
            table.pass_offset = cycle[(starts[0] + number) % len(cycle)]
            _check_deal(record, hand)
            script.play(hand)
            _check("scores", hand.scores, game.scores[:sides])
        except (IllegalRecordError, InputError) as error:
            raise type(error)(f"hand {number + 1}, {error}") from None
        hands.append(_written(hand, game))
        course.append(
            HandCourse(
                table.leaders[: table.rules.hand_size], script.trick_winners, table.totals[:sides]
            )
        )
    totals, winners = table.totals[:sides], winning_sides(game.winners)
    _check("totals", record.totals, totals)
    _check("winners", record.winners, winners)
    written: Json = {"format": FORMAT, "rules": {"base": record.rules.base} | record.rules.values}
    if record.players:
        written["players"] = record.players
    written |= {"hands": hands, "totals": totals, "winners": winners}
    return Replayed(record.line, written | record.others, course)


def _check(name: str, given: list[int] | None, found: list[int]) -> None:
    if given is not None and given != found:
        raise IllegalRecordError(f"the {name} are given as {given}, but the rules give {found}")


def _seat_dealer(game: Any, hand: Hand, number: int) -> None:
    if game.winners:
        raise IllegalRecordError("the game was already over")
    if number:
        pass_the_deal(game)
        if hand.dealer != game.table.dealer:
            raise IllegalRecordError(
                f"seat {hand.dealer} deals, but seat {game.table.dealer} is next (next_dealer)"
            )
    game.table.dealer = hand.dealer


def _possible_starts(hand: Hand, offsets: list[tuple[int, int]], players: int) -> list[int]:
    """A record may begin anywhere in the cycle, as single hands do, but must then follow it."""
    names = {start: pass_name(offset, players) for start, offset in offsets}
    direction = hand.direction or names[offsets[0][0]]
    if direction not in names.values():
        due = " or ".join(dict.fromkeys(names.values()))
        raise IllegalRecordError(f"the pass is {brief(direction)}, but must be {due} (pass_cycle)")
    return [start for start, name in names.items() if name == direction]


def _check_deal(record: Record, hand: Hand) -> None:
    book = record.book
    if book.is_spades and hand.bids is None:
        raise InputError('"bids" is missing; add it')
    for seat, cards in enumerate(hand.deal):
        if len(cards) != book.hand_size:
            raise IllegalRecordError(
                f"seat {seat} is dealt {len(cards)} cards, not {book.hand_size}"
            )
    for card, copies in Counter(card for cards in hand.deal for card in cards).items():
        if copies > bool(card & book.deck) + bool(card & book.deck_twice):
            times = {1: "", 2: " twice"}.get(copies, f" {copies} times")
            raise IllegalRecordError(
                f"{NAMES[card]} is dealt{times}, which the deck does not allow"
            )
    for seat, shown in enumerate(hand.face_up or ()):
        fewest = (
            (book.face_up + 1) // 2 if book.deck_twice else book.face_up
        )  # a pair is named once
        if Counter(shown) - Counter(hand.deal[seat]) or not fewest <= len(shown) <= book.face_up:
            listed = " ".join(card_names(as_holding(shown).cards)) or "nothing"
            raise IllegalRecordError(
                f"seat {seat} shows {listed}, but must show {book.face_up} of its cards (face_up)"
            )


def _written(hand: Hand, game: Any) -> Json:
    table, players = game.table, game.table.rules.players
    written: Json = {"dealer": hand.dealer}
    for name, by_seat in (("deal", hand.deal), ("face_up", hand.face_up), ("passes", hand.passes)):
        if by_seat and any(by_seat):
            written[name] = [[NAMES[card] for card in cards] for cards in by_seat]
    if table.rules.is_spades:
        written["bids"] = [bid_name(bid) for bid in table.bids[:players]]
        if table.rules.team_bidding:
            written["estimates"] = table.estimates[:players]
    else:
        written["pass"] = pass_name(table.pass_offset, players)
    written["plays"] = [NAMES[card] for card in hand.plays]
    written["scores"] = game.scores[: table.rules.sides]
    return written | hand.others
