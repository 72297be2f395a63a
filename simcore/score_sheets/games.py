"""Turns the lines of a score sheet into games, and lists the hands that cannot be right."""

import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcore import limits
from simcore.compiler.primitives import like
from simcore.engine.course import is_decided
from simcore.engine.score_checks import Numbers, ScoreCheck, Verdict
from simcore.engine.state import NEVER, Rules, Table
from simcore.errors import InputError
from simcore.notices import notice
from simcore.rules.ruleset import RuleSet
from simcore.score_sheets.cells import read_cells
from simcore.score_sheets.layouts import GAMES, LayoutReader, Line, Lines
from simcore.text import counted

_LINES_TRIED = 300  # to tell running totals from the hands' scores
_MOSTLY = 0.7


@dataclass
class SheetGame:
    """A game of a sheet. Its numbers go by side, in the order of `names`."""

    names: tuple[str, ...]
    totals: list[Numbers] = field(default_factory=list)  # after each hand, as the sheet has them
    sound_hands: list[tuple[Numbers, Mapping[str, int]]] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # each with its row
    is_over: bool = False


@dataclass(frozen=True)
class ScoreSheet:
    """In the layout `games`, a game has its final totals and no hands."""

    layout: str
    has_totals: bool
    games: list[SheetGame]
    problems: list[tuple[int, str]]
    unused_columns: list[str]


def read_sheet(
    path: Path, rules: RuleSet, layout: str | None, has_totals: bool | None, tab: str | None
) -> ScoreSheet:
    """What is None is worked out from the file."""
    check = rules.family.score_check(rules.book, rules.family.statistics.largest_score(rules.book))
    reader = _GameReader(check)
    try:
        cells = read_cells(path, tab)
        found = LayoutReader(cells, check, reader.best_fit).read(layout)
        lines = [line for line in found.lines if len(line.names) == rules.sides]
        if len({name for line in lines for name in line.names}) > limits.SHEET_PLAYERS:
            raise InputError(f"a score sheet has at most {limits.SHEET_PLAYERS:,} players")
        are_finals = layout is None and has_totals is None and reader.are_finals(lines)
        if are_finals or GAMES in (layout, found.layout):
            if has_totals is False:
                raise InputError("it has a row for each game, so --per-hand cannot apply")
            layout, has_totals, games = GAMES, True, list(reader.finals(lines))
        else:
            has_totals = reader.are_totals(lines, found) if has_totals is None else has_totals
            layout, games = found.layout, reader.games(lines, has_totals, tell=True)
        if not any(game.totals for game in games):
            raise InputError("it has no row with a score for each side")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    problems = [*found.strays, *(problem for game in games for problem in game.problems)]
    for line in (line for line in found.lines if len(line.names) != rules.sides):
        scores = counted(len(line.names), "score")
        problems.append((line.row, f"it has {scores}, but these rules have {rules.sides} sides"))
    unused = [each.heading for each in cells.columns if not any(each is u for u in found.used)]
    games = [game for game in games if game.totals]
    return ScoreSheet(layout, has_totals, games, sorted(problems), list(filter(None, unused)))


class _GameReader:
    def __init__(self, check: ScoreCheck[Rules]) -> None:
        self._check, self._book, self._resets = check, check.book, check.resets
        self._table: Any = like(check.book, Table)()
        self._table.rules, self._zeros = check.book, (0,) * check.book.sides

    def _is_over(self, totals: Numbers, hands: int) -> bool:
        self._table.totals[: len(totals)], self._table.hand_number = totals, hands - 1
        return hands >= self._book.max_hands or is_decided(self._table)

    def are_finals(self, lines: list[Line]) -> bool:
        """Whether most lines hold totals that end a game."""
        tried = [tuple(n or 0 for n in line.numbers) for line in lines[:_LINES_TRIED]]
        is_final = (self._is_over(each, 1) and self._check.judge(each).fault for each in tried)
        return self._book.max_hands > 1 and sum(map(bool, is_final)) > _MOSTLY * len(tried)

    def finals(self, lines: list[Line]) -> Iterator[SheetGame]:
        for line in lines:
            game = SheetGame(line.names)
            totals = tuple(number for number in line.numbers if number is not None)
            if len(totals) < len(line.names):
                game.problems.append((line.row, line.fault or "a final score is missing"))
            else:
                game.totals.append(totals)
                game.is_over = self._book.target == NEVER or self._is_over(totals, 1)
            yield game

    def best_fit(self, lines: list[Line]) -> float:
        """Return the share of the lines that are sound, under the reading that suits them best."""
        lines = [line for line in lines if len(line.names) == self._book.sides]
        flaws = min(self._flaws(self.games(lines, each)) for each in (False, True))
        return 1.0 if self.are_finals(lines) else 1 - flaws / len(lines) if lines else 0.0

    def _flaws(self, games: list[SheetGame]) -> int:
        return sum(len(game.problems) for game in games)

    def are_totals(self, lines: list[Line], found: Lines) -> bool:
        """Whether the numbers fit the rules better as running totals than as the hands' scores."""
        tried = lines[:_LINES_TRIED]
        as_scores, as_totals = (self.games(tried, each) for each in (False, True))
        doubts = [
            (self._flaws(games), sum(not game.is_over for game in games))
            for games in (as_scores, as_totals)
        ]
        if doubts[0] != doubts[1]:
            return doubts[1] < doubts[0]
        if found.is_named_total or as_scores == as_totals:
            return found.is_named_total
        by_totals = [len(game.totals) > 1 and game.is_over for game in as_totals]
        if self._book.target == NEVER or not any(game.is_over for game in as_scores + as_totals):
            raise InputError(
                "its numbers may be running totals or the hands' scores; add --totals or --per-hand"
            )
        return sum(by_totals) >= len(by_totals) / 2

    def games(self, lines: list[Line], has_totals: bool, tell: bool = False) -> list[SheetGame]:
        """With `tell`, the user gets a notice of any doubt about where the games end."""
        gaps = set() if has_totals else self._gaps_between_games(lines, tell)
        games: list[SheetGame] = []
        before: Sequence[int | None] = (
            self._zeros
        )  # the totals, where the sheet has made them known
        for line in lines:
            game = games[-1] if games and games[-1].names == line.names else None
            if game and line.starts_game is None:
                is_new = self._restarts(game, line) if has_totals else game.is_over
                is_sum = not has_totals and _is_sum(game, line)
                game = None if (is_new and not is_sum) or line.row in gaps else game
            if not game or line.starts_game:
                game, before = SheetGame(line.names), self._zeros
                games.append(game)
            if has_totals:
                before = self._add_totals(game, line, before)
            elif not _is_sum(game, line):
                self._add_scores(game, line)
        if tell and self._check.has_unseen_endings:
            notice("A game that these rules end before its target is taken to be unfinished.")
        return games

    def _restarts(self, game: SheetGame, line: Line) -> bool:
        """Whether a line of running totals is the first of a new game."""
        if not game.totals:
            return False
        numbers = tuple(number or 0 for number in line.numbers)
        steps = tuple(map(operator.sub, numbers, game.totals[-1]))
        if sum(map(abs, numbers)) >= sum(map(abs, steps)):
            return game.is_over and not self._check.judge(numbers, line.contracts).fault
        is_first = numbers == self._zeros or not self._check.judge(numbers, line.contracts).fault
        can_follow = not self._scores_from(game.totals[-1], numbers, line)[1].fault
        return game.is_over or (is_first and (line.follows_gap or not can_follow))

    def _scores_from(self, before: Numbers, after: Numbers, line: Line) -> tuple[Numbers, Verdict]:
        """Return the scores that lead from some totals to the next, allowing for resets."""
        reached = [
            [total, *(n for n, to in self._resets.items() if to == total)] for total in after
        ]
        ways = [tuple(map(operator.sub, each, before)) for each in itertools.product(*reached)]
        judged = [(scores, self._check.judge(scores, line.contracts)) for scores in ways]
        return min(judged, key=lambda each: bool(each[1].fault))

    def _add_totals(
        self, game: SheetGame, line: Line, before: Sequence[int | None]
    ) -> Sequence[int | None]:
        """Add a line of running totals, and return those of them that are known."""
        last, fault = game.totals[-1] if game.totals else self._zeros, self._fault_of(line)
        if line.numbers == self._zeros and not game.totals:  # the totals before the first hand
            return before
        if line.numbers == last and game.is_over:  # the final totals, given once more
            return before
        totals = tuple(old if n is None else n for old, n in zip(last, line.numbers, strict=True))
        if fault or None not in before:
            scores, verdict = self._scores_from(last, totals, line)
            self._add(game, line, scores, totals, Verdict(fault) if fault else verdict)
        else:
            self._add(game, line, totals, totals, Verdict("a total of the hand before is unknown"))
        return line.numbers if fault else totals

    def _add_scores(self, game: SheetGame, line: Line) -> None:
        scores, fault = tuple(number or 0 for number in line.numbers), self._fault_of(line)
        verdict = Verdict(fault) if fault else self._check.judge(scores, line.contracts)
        # A flawed hand counts for the totals as it did at the table, unless it is wildly wrong.
        most = 2 * self._check.largest_score if verdict.fault else NEVER
        last = game.totals[-1] if game.totals else self._zeros
        totals = tuple(
            self._resets.get(total + score, total + score) if 0 < abs(score) <= most else total
            for total, score in zip(last, scores, strict=True)
        )
        self._add(game, line, scores, totals, verdict)

    def _fault_of(self, line: Line) -> str:
        if line.fault or None not in line.numbers or self._check.blank_is_zero:
            return line.fault
        return f"{line.names[line.numbers.index(None)]} has no score"

    def _add(
        self, game: SheetGame, line: Line, scores: Numbers, totals: Numbers, verdict: Verdict
    ) -> None:
        game.totals.append(totals)
        game.is_over = self._is_over(totals, len(game.totals))
        if verdict.fault:
            game.problems.append((line.row, verdict.fault))
        else:
            game.sound_hands.append((scores, verdict.counts))

    def _gaps_between_games(self, lines: list[Line], tell: bool) -> set[int]:
        """Return the rows that start a game after an empty row, in a sheet of the hands' scores.

        An empty row may also be a stray one. Empty rows part the games only if most of the parts
        end where a game does. Parts that are no whole game, but make one together, are joined.
        """
        starts = [
            n for n, line in enumerate(lines) if line.follows_gap and line.starts_game is None
        ]
        if not any(starts):
            return set()
        cuts = sorted({0, *starts, len(lines)})
        ends = [self._end_of_game(lines, start) for start in cuts[:-1]]
        whole = {
            start for start, end, stop in zip(cuts, ends, cuts[1:], strict=False) if end == stop
        }
        overrun = sum(end < stop for end, stop in zip(ends, cuts[1:], strict=True))
        if len(whole) <= overrun and (overrun or not _are_long(cuts)):
            if tell:
                notice(
                    "The empty rows do not fit the ends of games, so the target parts the games."
                )
            return set()
        rows, joined_until, stops = set(), 0, set(cuts)
        for start, end in zip(cuts, ends, strict=False):
            if start >= joined_until or start in whole:
                rows.add(lines[start].row)
                joined_until = end if end in stops else 0
        return rows

    def _end_of_game(self, lines: list[Line], start: int) -> int:
        """Return the place after the last line of a game that starts here; NEVER if it has none."""
        game = SheetGame(lines[start].names)
        for place in range(start, len(lines)):
            if game.is_over:
                return place + _is_sum(game, lines[place])
            self._add_scores(game, lines[place])
        return len(lines) if game.is_over else NEVER


def _are_long(cuts: list[int]) -> bool:
    """Whether there are several parts, and each is long enough to be a game that was cut short."""
    return len(cuts) > 3 and min(stop - start for start, stop in itertools.pairwise(cuts)) > 3


def _is_sum(game: SheetGame, line: Line) -> bool:
    """Whether a line among the hands' scores only repeats the totals so far."""
    return len(game.totals) > 1 and line.numbers == game.totals[-1] and any(line.numbers)
