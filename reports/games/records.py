"""Whole games as text, with every hand shown: those of a record, and one in progress."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simcore.cards.symbols import with_symbols
from simcore.engine.course import winning_sides
from simcore.engine.state import State, view_of
from simcore.files import check_spared, check_writable, write_named_file
from simcore.records.replaying import Replayed, replay_file
from simcore.results.judging import ReviewResult
from simcore.rules.ruleset import RuleSet
from simcore.text import counted, joined, printable

from ..output.terminal import showable

_HANDS_ON_A_PAGE = 1000


def show_games(
    file: Path,
    rules: RuleSet | None,
    only_check: bool,
    as_json: bool,
    page: Path | None,
    force: bool,
) -> Iterator[str]:
    """Yield the output of `replay`, a game at a time. The page takes the first games."""
    if page:
        check_page(page, [file, *(rules.files if rules else ())], force)
    games = hands = doubtful = 0
    shown = {}
    for game in replay_file(file, rules):
        is_on_page = page and hands < _HANDS_ON_A_PAGE and game.hand_count
        if is_on_page:
            shown[games + 1] = game
        if is_on_page or as_json or not (only_check or page):
            game.notice_guesses()
        games, hands = games + 1, hands + game.hand_count
        doubtful += game.has_assumed_scores
        if as_json:
            yield json.dumps(game.record, separators=(",", ":"))
        elif not (only_check or page):
            yield showable(game_text(game))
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
            part = "the first " if len(shown) < games else ""
            yield f"Wrote {page} with {part}{counted(len(shown), 'game')}."


def check_page(page: Path, inputs: Iterable[Path], force: bool) -> None:
    check_spared(inputs, [page], "--html")
    check_writable(page, overwrite=force)


def write_page(
    page: Path, games: Mapping[int, Replayed], review: ReviewResult | None = None
) -> None:
    """Write a card table. The games go by their numbers in their file."""
    from ..output.pages import card_table

    write_named_file(page, card_table(games, review).encode(errors="replace"))


def game_text(game: Replayed) -> str:
    record = game.record
    players = [f"{seat} {printable(name)}" for seat, name in enumerate(record.get("players", ()))]
    seats = f"; seats {', '.join(players)}" if players else ""
    lines = [f"Line {game.line}: {record['rules']['base']}{seats}"]
    for number, (hand, course) in enumerate(zip(record["hands"], game.course, strict=True), 1):
        remark, *rest = map(with_symbols, game.family.display.hand_lines(hand, course))
        lines += [f"\nHand {number}: seat {hand['dealer']} deals{remark}", *rest]
        lines.append(f"  scores {joined(hand['scores'])}; totals {joined(course['totals'])}")
    winners = " and ".join(map(str, record["winners"]))
    outcome = f"won by side {winners}" if winners else "unfinished"
    return "\n".join([*lines, "", f"Totals {joined(record['totals'])}; {outcome}.", ""])


def table_text(state: State, rules: RuleSet) -> str:
    table, book = state.table, rules.book
    totals = " ".join(str(table.totals[side]) for side in range(book.sides))
    if state.winners:
        winners = " and ".join(map(str, winning_sides(state.winners)))
        hands = table.hand_number + 1
        return f"{rules.base}, over after hand {hands}: totals {totals}; won by side {winners}."
    notation, display, view = rules.family.notation, rules.family.display, view_of(state)
    asked, task = notation.question(view, state.decision), notation.decisions[state.decision].task
    start = f"{rules.base}, hand {table.hand_number + 1}: seat {table.dealer} dealt"
    heading = f"{start}{with_symbols(display.remark(asked))}; totals {totals}"
    lines = [heading, *(showable(with_symbols(each)) for each in display.open_table(state, asked))]
    legal = notation.list_answers(asked["legal"])
    return "\n".join([*lines, f"Seat {state.to_move} to {task(view)}: {legal}"])
