"""A recorded game as text, trick by trick."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from reports.numbers import counted
from simcore.errors import InputError
from simcore.files import check_writable, write_named_file
from simcore.formats import Json
from simcore.records.replaying import HandCourse, Replayed, replay_file
from simcore.rules.ruleset import RuleSet
from simcore.text import printable

_HANDS_ON_A_PAGE = 1000


def show_games(
    file: Path,
    rules: RuleSet | None,
    only_check: bool,
    as_json: bool,
    page: Path | None,
    force: bool,
) -> Iterator[str]:
    """The output of `replay`, a game at a time. The page takes the first games."""
    if page:
        check_page(page, file, force)
    games = hands = doubtful = 0
    shown = []
    for game in replay_file(file, rules):
        if page and hands < _HANDS_ON_A_PAGE and game.hand_count:
            shown.append(game)
        games, hands = games + 1, hands + game.hand_count
        doubtful += game.has_assumed_scores
        if as_json:
            yield json.dumps(game.record, separators=(",", ":"))
        elif not (only_check or page):
            yield game_text(game)
    if page:
        write_page(page, shown)
    if not as_json:
        verdict = "every move and score is right"
        if doubtful:
            verdict = (
                f"every move is legal, but the totals of {counted(doubtful, 'game')} rest on an "
                "assumed leader"
            )
        yield f"{counted(games, 'game')} ({counted(hands, 'hand')}): {verdict}."
        if page:
            part = "the first " * (len(shown) < games)
            yield f"Wrote {page} with {part}{counted(len(shown), 'game')}."


def check_page(page: Path, record: Path, force: bool) -> None:
    if page.exists() and record.exists() and page.samefile(record):
        raise InputError(f"--html names the record {record} itself; give the page another name")
    check_writable(page, overwrite=force)


def write_page(page: Path, games: Sequence[Replayed], verdicts: Sequence[Json] = ()) -> None:
    from reports.page import card_table

    write_named_file(page, card_table(games, verdicts).encode(errors="replace"))


def _joined(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def game_text(game: Replayed) -> str:
    record = game.record
    players = [f"{seat} {printable(name)}" for seat, name in enumerate(record.get("players", ()))]
    lines = [
        f"Line {game.line}: {record['rules']['base']}"
        + f"; seats {', '.join(players)}" * bool(players)
    ]
    for number, (hand, course) in enumerate(zip(record["hands"], game.course, strict=True), 1):
        lines += _hand_lines(number, hand, course)
    outcome = (
        f"won by side {' and '.join(map(str, record['winners']))}"
        if record["winners"]
        else "unfinished"
    )
    return "\n".join([*lines, "", f"Totals {_joined(record['totals'])}; {outcome}.", ""])


def _hand_lines(number: int, hand: dict[str, Any], course: HandCourse) -> Iterator[str]:
    players = len(hand["deal"])
    direction = f", pass {hand['pass']}" if "pass" in hand else ""
    yield f"\nHand {number}: seat {hand['dealer']} deals{direction}"
    for seat, cards in enumerate(hand["deal"]):
        extras = {
            "shows": hand.get("face_up", [[]] * players)[seat],
            "bids": hand.get("bids", [])[seat : seat + 1],
            "passes": hand.get("passes", [[]] * players)[seat],
            "gets": hand.get("received", [[]] * players)[seat],
        }
        said = "".join(f"  {verb} {_joined(items)}" for verb, items in extras.items() if items)
        yield f"  seat {seat}  {_joined(cards)}{said}"
    if "kitty" in hand:
        yield f"  kitty   {_joined(hand['kitty'])}"
    seats = [(leader + turn) % players for leader in course.leaders for turn in range(players)]
    plays = list(zip(seats, hand["plays"], strict=False))
    for seat in range(players if "passes" in hand else 0):
        yield f"  seat {seat} after the pass  {_joined(course.held[seat])}"
    for trick, winner in enumerate(course.trick_winners[: math.ceil(len(plays) / players)]):
        cards = "  ".join(f"{seat}:{card}" for seat, card in plays[trick * players :][:players])
        outcome = "held over" if winner < 0 else f"seat {winner} takes it"
        is_whole = (trick + 1) * players <= len(plays)
        yield f"  trick {trick + 1:2}  {cards}" + f"  {outcome}" * is_whole
    if len(plays) < len(seats):
        yield "  The plays stop here, and the rest cannot change the score."
    yield f"  scores {_joined(hand['scores'])}; totals {_joined(course.totals)}"
