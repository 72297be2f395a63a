"""Finds the layout of a score sheet, and reads its cells as lines that are alike in all layouts."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.engine.score_checks import Contracts, ScoreCheck
from simcore.engine.state import Rules
from simcore.errors import InputError, brief
from simcore.score_sheets import headings
from simcore.score_sheets.cells import Cells, Column, is_blank
from simcore.score_sheets.headings import BID, DATE, GAME, HAND, PLAYER, SCORE, TOOK, TOTAL
from simcore.text import as_name, counted, listed, whole_number

LAYOUTS = WIDE, LONG, GAMES, BIDS = "wide", "long", "games", "bids"
_MOST_SPARE_COLUMNS = 2
_LINES_TRIED = 200


@dataclass(slots=True)
class Line:
    """The numbers of one hand, or of one game in the `games` layout. They go by side."""

    row: int
    names: tuple[str, ...]
    numbers: tuple[int | None, ...]  # scores or running totals; None for an empty cell
    fault: str = ""  # why the line cannot be read
    contracts: Contracts = ()
    starts_game: bool | None = None  # None if no column says whether it does
    follows_gap: bool = False  # whether an empty row comes before it


@dataclass(frozen=True)
class Lines:
    layout: str
    lines: list[Line]
    used: list[Column]
    is_named_total: bool  # whether the headings call the numbers totals
    strays: Sequence[tuple[int, str]] = ()  # the rows that belong to no line, and why


class LayoutReader:
    """`fit` gives the share of some lines that the rules can produce."""

    def __init__(
        self, cells: Cells, check: ScoreCheck[Rules], fit: Callable[[list[Line]], float]
    ) -> None:
        self._labelled = list(map(headings.label, cells.columns))
        self._columns, self._first_row = cells.columns, cells.first_row
        self._check, self._fit, self._book = check, fit, check.book
        self._rows = range(len(cells.columns[0].texts))
        self._spellings: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def read(self, layout: str | None) -> Lines:
        if layout == LONG or (layout in (None, GAMES) and self._long_columns()):
            return self._long()
        if layout in (None, GAMES) and (pairs := self._name_and_score_columns()):
            return self._games(pairs)
        return self._wide(layout)

    def _name(self, typed: str) -> str:
        """Names that differ only in case or spacing are one, and keep their first spelling."""
        if typed not in self._names:
            self._names[typed] = self._spellings.setdefault(as_name(typed), typed)
        return self._names[typed]

    def _first(self, role: str, owner: str = "") -> Column | None:
        own = (each for each in self._labelled if as_name(each.owner) == as_name(owner))
        return next((each.column for each in own if each.role == role), None)

    def _labels(self, role: str) -> list[Any]:
        """Return a column's cells, where an empty one repeats the last. All are None without it."""
        column = self._first(role)
        if not column:
            return [None] * len(self._rows)
        pairs = zip(column.numbers, column.texts, strict=True)
        cells: Any = (text.lower() or None if number is None else number for number, text in pairs)
        return list(itertools.accumulate(cells, lambda last, cell: last if cell is None else cell))

    def _row_columns(self) -> list[Column]:
        return list(filter(None, map(self._first, (GAME, HAND, DATE))))

    def _line(self, names: tuple[str, ...], cells: Sequence[tuple[Column, int]]) -> Line:
        """`cells` has the column and the row of each side's number."""
        numbers = tuple(column.numbers[row] for column, row in cells)
        line = Line(self._first_row + min(row for _, row in cells), names, numbers)
        for name, (column, row) in zip(names, cells, strict=True) if None in numbers else ():
            if column.numbers[row] is None and not is_blank(column.texts[row]):
                line.fault = f"{name} has {brief(column.texts[row])}, which is no whole number"
        return line

    def _sum_rows(self, scores: Sequence[Column]) -> set[int]:
        """Return the rows that a cell such as "Total" marks as sums of other rows."""
        others = (each for each in self._columns if not any(each is own for own in scores))
        labels = next(others, Column("", [], [])).texts
        marks = {text for text in set(labels) if headings.is_sum_label(text)}
        return {row for row, text in enumerate(labels) if text in marks}

    def _size_error(self, found: int, names: Sequence[str]) -> InputError:
        book = self._book
        sides = counted(book.sides, "team" if book.team_size > 1 else "player")
        return InputError(
            f"it has scores for {found} at a time ({brief(', '.join(names))}), but these rules "
            f"have {sides}; name other rules, --set players, or take out what is no score"
        )

    def _is_table_size(self, size: int) -> bool:
        return size in (self._book.sides, self._book.players)

    def _long_columns(self) -> tuple[Column, Column] | None:
        players, scores = self._first(PLAYER), self._first(SCORE) or self._first(TOTAL)
        is_single = sum(each.role == PLAYER for each in self._labelled) == 1
        return (players, scores) if players and scores and is_single else None

    def _long(self) -> Lines:
        if not (found := self._long_columns()):
            raise InputError("the long layout needs a column `player`, and one `score` or `total`")
        (players, scores), sums = found, self._sum_rows(found[1:])
        rows = [n for n in self._rows if (players.texts[n] or scores.texts[n]) and n not in sums]
        strays = [(self._first_row + n, "it names no player") for n in rows if not players.texts[n]]
        rows = [n for n in rows if players.texts[n] not in ("", players.heading)]
        names = [self._name(players.texts[row]) for row in rows]
        hands, games = self._labels(HAND), self._labels(GAME)
        keys = [(games[n], hands[n], name) for n, name in zip(rows, names, strict=True)]
        if not self._first(GAME) or len(set(keys)) < 0.9 * len(keys):  # the date tells games apart
            games = list(zip(self._labels(DATE), games, strict=True))
        by_game: dict[object, list[tuple[int, str]]] = defaultdict(list)
        for row, name in zip(rows, names, strict=True):
            by_game[games[row]].append((row, name))
        lines: list[Line] = []
        for entries in by_game.values():
            lines += self._long_game(entries, hands, scores, strays)
        sizes = Counter(len(line.names) for line in lines).most_common(1)
        if sizes and not self._is_table_size(sizes[0][0]):
            raise self._size_error(sizes[0][0], lines[0].names)
        used = [players, scores, *self._row_columns()]
        return Lines(LONG, self._by_side(lines), used, not self._first(SCORE), strays)

    def _long_game(
        self,
        entries: list[tuple[int, str]],
        hands: list[Any],
        scores: Column,
        strays: list[tuple[int, str]],
    ) -> Iterator[Line]:
        """Yield the lines of the rows that share a game's label. Those may be several games."""
        by_hand: dict[tuple[int, Any], dict[str, int]] = defaultdict(dict)
        seen = Counter[tuple[Any, str]]()
        repeats = len(entries) - len({(hands[row], name) for row, name in entries})
        is_one_game = self._first(GAME) and self._first(HAND) and repeats < len(entries) / 4
        for row, name in entries:
            earlier = seen[hands[row], name]
            seen[hands[row], name] += 1
            if earlier and is_one_game:
                strays.append((self._first_row + row, f"{name} has this hand already"))
            else:
                by_hand[earlier, hands[row]][name] = row
        usual = Counter(tuple(sorted(each)) for each in by_hand.values()).most_common(1)[0][0]
        order = sorted(by_hand, key=lambda key: (key[0], key[1] if type(key[1]) is int else 0))
        for last, key in itertools.pairwise([None, *order]):
            rows = by_hand[key or order[0]]
            is_whole = not is_one_game and len(rows) == len(usual)
            names = tuple(sorted(rows)) if is_whole else usual
            line = self._line(names, [(scores, rows.get(n, max(rows.values()))) for n in names])
            if missing := [name for name in names if name not in rows]:
                numbers = zip(names, line.numbers, strict=True)
                line.numbers = tuple(None if name in missing else n for name, n in numbers)
                line.fault = f"this hand has no row for {listed(missing)}"
            elif extra := [name for name in rows if name not in names]:
                line.fault = f"{listed(extra)} is not among the players of this game"
            restarts = last and key and self._first(HAND) and key[0] != last[0]
            line.starts_game = (
                True if not last or restarts else False if self._first(GAME) else None
            )
            yield line

    def _name_and_score_columns(self) -> list[tuple[Column, Column]]:
        """Return each side's two columns, in a sheet such as `Home, Away, Home, Away`."""
        owned = [each for each in self._labelled if each.role in (SCORE, TOTAL, PLAYER)]
        scores = [each for each in owned if each.column.is_numeric]
        words = {word for each in scores for word in headings.words_in(each.owner)}
        names = [each for each in owned if not each.column.is_numeric]
        alike = [each for each in names if words.intersection(headings.words_in(each.owner))]
        theirs = {word for each in alike for word in headings.words_in(each.owner)}
        if len(alike) == self._book.sides:
            names = alike
            scores = [each for each in scores if theirs.intersection(headings.words_in(each.owner))]
        else:
            scores = [each for each in scores if not each.is_bare]
        if not len(names) == len(scores) == self._book.sides:
            return []
        if {as_name(each.owner) for each in names} == {as_name(each.owner) for each in scores}:
            names, scores = (sorted(own, key=lambda e: as_name(e.owner)) for own in (names, scores))
        return [(name.column, score.column) for name, score in zip(names, scores, strict=True)]

    def _games(self, pairs: list[tuple[Column, Column]]) -> Lines:
        lines, strays, used = [], [], [column for pair in pairs for column in pair]
        sums = self._sum_rows([scores for _, scores in pairs])
        for row in (n for n in self._rows if any(each.texts[n] for each in used) and n not in sums):
            names = tuple(self._name(column.texts[row]) for column, _ in pairs)
            if all(names) and len(set(names)) == len(names):
                lines.append(self._line(names, [(scores, row) for _, scores in pairs]))
            else:
                strays.append((self._first_row + row, f"it needs {len(names)} different names"))
        return Lines(GAMES, lines, used + self._row_columns(), True, strays)

    def _wide(self, layout: str | None) -> Lines:
        owned = [e for e in self._labelled if e.owner and e.role in (SCORE, TOTAL)]
        scores: dict[str, headings.Labelled] = {}
        for each in sorted(owned, key=lambda each: each.role == TOTAL):
            if each.column.is_numeric:
                first = scores.setdefault(self._name(each.owner), each)
                if first is not each and first.column.heading == each.column.heading:
                    raise InputError(f"two columns are called {brief(each.owner)}; rename one")
        bidders = [n for n in scores if self._first(BID, n) and self._first(TOOK, n)]
        if layout == BIDS and not (bidders and self._check.has_bids):
            raise InputError(
                "the bids layout needs a game with bids, and three columns for each side, such as "
                "`Us bid`, `Us took` and `Us`"
            )
        has_bids = bool(bidders) and self._check.has_bids and layout in (None, BIDS)
        columns = {n: each.column for n, each in scores.items() if n in bidders or not has_bids}
        if not columns:
            raise InputError("no column holds scores; head them with the players' names or `score`")
        columns = self._without_spare_columns(columns)
        lines, used = self._wide_lines(columns, self._rows), list(columns.values())
        if has_bids:
            pairs: Any = {n: (self._first(BID, n), self._first(TOOK, n)) for n in columns}
            for line in (line for line in lines if pairs.keys() >= set(line.names)):
                _read_contracts(line, [pairs[n] for n in line.names], line.row - self._first_row)
            used += [column for pair in pairs.values() for column in pair]
        is_total = all(scores[name].role == TOTAL for name in columns)
        lines, used = self._by_side(lines), used + self._row_columns()
        return Lines(BIDS if has_bids else WIDE, lines, used, is_total)

    def _usual_size(self, columns: dict[str, Column]) -> int:
        """Return how many players a row is about."""
        if self._is_table_size(len(columns)) and len(columns) == self._book.sides:
            return len(columns)
        cells = zip(*(column.texts for column in columns.values()), strict=True)
        sizes = [size for row in cells if (size := sum(map(bool, row)))]
        return max(statistics.multimode(sizes), default=0)

    def _without_spare_columns(self, columns: dict[str, Column]) -> dict[str, Column]:
        """Leave out columns of other numbers, if only one choice of them fits the rules."""
        size = self._usual_size(columns)
        spare = size - self._book.sides
        if self._is_table_size(size) or (spare < 0 and len(columns) > self._book.sides):
            return columns
        fits = []
        for names in (
            itertools.combinations(columns, spare) if 0 < spare <= _MOST_SPARE_COLUMNS else ()
        ):
            kept = {name: column for name, column in columns.items() if name not in names}
            fits.append((self._fit(self._wide_lines(kept, self._rows[:_LINES_TRIED])), kept))
        good = [kept for fit, kept in fits if fit > 0.75]
        if len(good) != 1:
            raise self._size_error(size, list(columns))
        return good[0]

    def _wide_lines(self, columns: dict[str, Column], rows: range) -> list[Line]:
        size = max(self._usual_size(columns), self._book.sides)
        cells, sums = list(columns.values()), self._sum_rows(list(columns.values()))
        names, seated = list(columns), list(range(len(cells)))[:size]
        filled = [[n for n, each in enumerate(cells) if each.texts[row]] for row in rows]
        lines: list[Line] = []
        follows_gap = is_new_table = False
        for row in rows:
            if not filled[row] or row in sums:
                follows_gap = True
            elif all(cells[n].numbers[row] is None for n in filled[row]) and not (
                lines and len({cells[n].texts[row] for n in filled[row]}) < size
            ):  # the header is given again, perhaps with other names
                if lines:
                    names, is_new_table = [self._name(each.texts[row]) for each in cells], True
            else:
                if not set(filled[row]) <= set(seated):
                    ahead = itertools.chain.from_iterable(filled[row : row + 20])
                    seated = sorted(list(dict.fromkeys(ahead))[: max(size, len(filled[row]))])
                own = tuple(names[n] for n in seated)
                lines.append(self._line(own, [(cells[n], row) for n in seated]))
                lines[-1].follows_gap = follows_gap or is_new_table
                follows_gap = is_new_table = False
                if len(seated) != size:
                    seated = []
        self._mark_starts(lines)
        return lines

    def _mark_starts(self, lines: list[Line]) -> None:
        """Note where the columns for the game, the hand or the date start a new game."""
        places = [line.row - self._first_row for line in lines]
        column = self._first(HAND)
        games, dates = ([own[n] for n in places] for own in map(self._labels, (GAME, DATE)))
        hands = [column and column.numbers[n] for n in places]
        restarts = [hand == 1 and last not in (None, 0) for last, hand in itertools.pairwise(hands)]
        has_dates = not any(restarts) and len(set(dates)) <= len(dates) / 2
        for n, restart in enumerate(restarts, 1):
            is_new_date = has_dates and dates[n - 1] not in (None, dates[n])
            if games[n - 1] not in (None, games[n]) or restart or is_new_date:
                lines[n].starts_game = True
            elif games[n] is not None or (hands[n] is not None and any(restarts)):
                lines[n].starts_game = False

    def _by_side(self, lines: list[Line]) -> list[Line]:
        """Join partners who each have a column or a row. They are known by their equal scores."""
        book, joined = self._book, []
        starts = itertools.accumulate(line.starts_game is True for line in lines)
        for _, pairs in itertools.groupby(
            zip(starts, lines, strict=True), lambda p: (p[0], p[1].names)
        ):
            run = [line for _, line in pairs]
            teams: dict[object, list[int]] = defaultdict(list)
            for place in range(len(run[0].names)) if len(run[0].names) > book.sides else ():
                teams[tuple(line.numbers[place] for line in run)].append(place)
            if [len(team) for team in teams.values()] == [book.team_size] * book.sides:
                names = tuple(
                    " & ".join(sorted(run[0].names[n] for n in t)) for t in teams.values()
                )
                run = [
                    replace(
                        line,
                        names=names,
                        numbers=tuple(line.numbers[t[0]] for t in teams.values()),
                        contracts=(),
                    )
                    for line in run
                ]
            joined += run
        if joined and all(len(line.names) != book.sides for line in joined):
            raise self._size_error(len(joined[0].names), joined[0].names)
        return joined


def _read_contracts(line: Line, columns: list[tuple[Column, Column]], row: int) -> None:
    contracts = [(_sum_in(bids, row), _sum_in(tricks, row)) for bids, tricks in columns]
    line.contracts = tuple((b, t) for b, t in contracts if b is not None and t is not None)
    if len(line.contracts) < len(contracts):
        line.contracts = ()
        if any(column.texts[row] for pair in columns for column in pair):
            line.fault = line.fault or "a bid or a number of tricks cannot be read"


def _sum_in(column: Column, row: int) -> int | None:
    """Read a cell such as 4, "3+2" or "4/nil". A nil counts as no tricks."""
    if column.numbers[row] is not None:
        return column.numbers[row]
    words = headings.words_in(column.texts[row])
    parts = [0 if word in ("nil", "n", "blind", "bn") else whole_number(word) for word in words]
    return sum(filter(None, parts)) if parts and None not in parts else None
