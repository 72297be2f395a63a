"""Reads the tables that have the players' names in their cells.

The long layout has a row for each player and hand. A league has a row for each game.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from simcore.errors import InputError, brief
from simcore.score_sheets import headings
from simcore.score_sheets.cells import is_blank, pair_in, why_unreadable
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.columns import Labels, evidence_against_players, is_dated
from simcore.score_sheets.headings import BID, PLAYER, SCORE, SET, TOOK, TOTAL
from simcore.score_sheets.lines import GAMES, LONG, Line, Lines, Names, with_gaps
from simcore.score_sheets.tables import AT_DATE, AT_GAME, AT_HAND, Column, Place, Table
from simcore.text import as_name, listed


def _name_columns(table: Table) -> list[Column]:
    """Return the columns that may hold the names of those who score.

    A column of winners or dealers is none, if the same names head other columns.
    """
    heads = {as_name(headings.owner_and_role(each.heading)[0]) for each in table.columns}
    heads |= {as_name(each.heading) for each in table.columns}
    return [
        column
        for column in table.columns
        if column.hint == PLAYER or not (column.hint or column.is_numeric or is_dated(column))
        if column.hint or sum(map(bool, column.texts)) > len(column.texts) / 2
        if len(heads.intersection(map(as_name, column.words))) <= len(column.words) / 2
        if sum(map(bool, map(pair_in, column.words))) <= len(column.words) / 2
    ]


def _score_columns(table: Table) -> list[Column]:
    """Return the columns whose heading calls them scores, or else those whose numbers may be."""
    numeric = [each for each in table.columns if each.is_numeric and each.heading]
    called = [each for each in numeric if headings.owner_and_role(each.heading)[1] == SCORE]
    called += [each for each in numeric if each.hint == SCORE and each not in called]
    evidence = evidence_against_players(numeric)
    totals = [each for each in numeric if each.hint == TOTAL]
    return called or totals or [each for each in numeric if evidence[each] < 0 and not each.hint]


class League:
    """A table such as `Date, Home, Away, Home, Away`. `sides` has each side's columns of names, and
    its column of scores.
    """

    def __init__(
        self, table: Table, sides: list[tuple[list[Column], Column]], used: list[Column]
    ) -> None:
        self._table, self._sides = table, sides
        others = [each for each in table.columns if each not in used]
        self._labels = Labels.of(others, len(table.places), False)
        self.columns = [*used, *self._labels.columns]

    @classmethod
    def found_in(cls, table: Table) -> "League | None":
        names, scores, used = _name_columns(table), _score_columns(table), []
        results = (n for n in table.columns if n.words and all(map(pair_in, n.words)))
        if len(scores) < 2 and (result := next((n for n in results if not is_dated(n)), None)):
            pairs = [pair_in(text) or (text, text) for text in result.texts]
            scores, used = [Column("", [pair[n] for pair in pairs]) for n in (0, 1)], [result]

        def words(column: Column) -> set[str]:
            return set(headings.words_in(headings.owner_and_role(column.heading)[0]))

        def overlaps(column: Column) -> bool:
            return any(column.words.keys() & each.words for each in names if each is not column)

        alike = [each for each in names if any(words(each) & words(own) for own in scores)]
        if len(alike) > 1:
            scores = [each for each in scores if any(words(each) & words(own) for own in alike)]
            names = alike
        elif len(names) % max(len(scores), 1) or not any(map(overlaps, names)):
            names = [each for each in names if each.hint or overlaps(each)]
        if len(scores) < 2 or not names or len(names) % len(scores):
            return None
        if {frozenset(words(each)) for each in names} == {frozenset(words(n)) for n in scores}:
            names, scores = (sorted(own, key=lambda n: sorted(words(n))) for own in (names, scores))
        size = len(names) // len(scores)
        sides = [(names[n * size : (n + 1) * size], own) for n, own in enumerate(scores)]
        return cls(table, sides, [*names, *(used or scores)])

    def read(self) -> Lines:
        found, name_of = Lines(GAMES, [], is_named_total=True), Names()
        for row, place in enumerate(self._table.places):
            members = [[name_of(each.texts[row]) for each in own] for own, _ in self._sides]
            names = tuple(" & ".join(sorted(team)) for team in members)
            everyone = [name for team in members for name in team]
            cells = [scores.texts[row] for _, scores in self._sides]
            is_summary = any(headings.summary_in(each.texts[row]) for each in self.columns)
            if all(map(is_blank, cells)) or (is_summary and not all(everyone)):
                found.notes.append(place)
            elif all(everyone) and len({*everyone}) == len(everyone):
                numbers = tuple(scores.numbers[row] for _, scores in self._sides)
                line = Line(place, names, numbers, AT_GAME, date=self._labels.dates[row])
                if None in numbers:
                    side = numbers.index(None)
                    cell = why_unreadable(cells[side]) if cells[side] else "no score"
                    line.fault = f"{names[side]} has {cell}"
                found.lines.append(line)
            else:
                found.strays.append((place, f"it needs {len(everyone)} different names"))
        return found


class LongTable:
    """A table such as `game, hand, player, score`, whose rows may be in any order."""

    def __init__(
        self, table: Table, checks: Checks, players: Column, scores: Column | None
    ) -> None:
        self._table, self._checks, self._players, self._scores = table, checks, players, scores
        self._own = {
            role: next((each for each in table.columns if each.hint == role), None)
            for role in (BID, TOOK, SET)
            if checks.usual.has_bids
        }
        used = [each for each in (players, scores, *self._own.values()) if each]
        others = [each for each in table.columns if each not in used]
        self._labels = Labels.of(others, len(table.places), checks.usual.has_sizes)
        self.columns = [*used, *self._labels.columns]

    @classmethod
    def found_in(cls, table: Table, checks: Checks, is_wanted: bool) -> "LongTable | None":
        names, scores = _name_columns(table), _score_columns(table)
        called = [each for each in names if each.hint]
        names = [each for each in called if not each.is_numeric] or called or names
        scores = [each for each in scores if each.hint] or scores
        has_bids = {BID, TOOK} <= {each.hint for each in table.columns} and checks.usual.has_bids
        if len(scores) > 1 and all(each.hint for each in scores):
            scores = scores[:1]
        has_players = sum(each.is_numeric and not each.hint for each in table.columns) > 1
        is_long = bool(called) or not has_players or (len(scores) == 1 and not scores[0].hint)
        if names and (is_long or is_wanted) and (len(scores) == 1 or (has_bids and not scores)):
            if len(names) > 1 and not called:
                raise InputError(
                    f"the players may be in {listed([brief(n.heading) for n in names], 'or')}; "
                    "head their column `player`"
                )
            return cls(table, checks, names[0], next(iter(scores), None))
        if is_wanted:
            raise InputError("the long layout needs a column `player`, and one `score` or `total`")
        return None

    def read(self) -> Lines:
        table, labels, name_of = self._table, self._labels, Names()
        found = Lines(LONG, [], self._scores is not None)
        found.is_named_total = self._scores is not None and self._scores.hint == TOTAL
        cells, entries = self._scores or self._own[TOOK], []
        assert cells
        for row, (name, text) in enumerate(zip(self._players.texts, cells.texts, strict=True)):
            if (not text and not name) or self._is_summary(row):
                found.notes.append(table.places[row])
            elif not name:
                found.strays.append((table.places[row], "it names no player"))
            else:
                entries.append((row, name_of(name)))
        games = labels.games
        keys = [(games[row], labels.hands[row], name) for row, name in entries]
        if games[-1] is None or len(set(keys)) < 0.9 * len(keys):  # the date tells games apart
            games = list(zip(labels.dates, games, strict=True))
        by_game: dict[object, list[tuple[int, str]]] = defaultdict(list)
        for row, name in entries:
            by_game[games[row]].append((row, name))
        all_hands = [list(self._hands(own, found.strays)) for own in by_game.values()]
        sums = self._sum_names([rows for own in all_hands for rows in own], cells)
        for hands in all_hands:
            found.notes += (table.places[n.pop(name)] for n in hands for name in sums & n.keys())
            if not (lines := [self._line(rows, cells) for rows in hands if rows]):
                continue
            for last, line in itertools.pairwise(lines):
                line.mark = AT_HAND * (line.hand is not None and line.hand <= (last.hand or 0))
            lines[0].mark = AT_DATE if labels.games[-1] is None else AT_GAME
            found.lines += map(_with_missing_rows, with_gaps(lines, 1, True))
        return found

    def _sum_names(self, hands: list[dict[str, int]], cells: Column) -> set[str]:
        """Return the names such as "Total" whose rows mostly add up the others, or stand alone."""
        is_sum = defaultdict[str, list[bool]](list)
        for rows in hands:
            for name in (name for name in rows if headings.summary_in(name) == TOTAL):
                others = [cells.numbers[row] or 0 for other, row in rows.items() if other != name]
                is_sum[name].append(not others or cells.numbers[rows[name]] == sum(others))
        return {
            n for n, own in is_sum.items() if sum(own) > len(own) / 2 or len(own) == 1 < len(hands)
        }

    def _is_summary(self, row: int) -> bool:
        return any(headings.summary_in(each.texts[row]) for each in self._labels.columns)

    def _hands(
        self, entries: list[tuple[int, str]], strays: list[tuple[Place, str]]
    ) -> Iterator[dict[str, int]]:
        """Yield each player's row, hand by hand, for rows that share a game's label or a date."""
        labels = self._labels
        by_hand: dict[tuple[int, Any], dict[str, int]] = defaultdict(dict)
        seen = Counter[tuple[Any, str]]()
        repeats = len(entries) - len({(labels.hands[row], name) for row, name in entries})
        is_one_game = labels.games[-1] is not None and repeats < len(entries) / 4
        if not is_one_game and _is_in_order(entries, labels.hands):
            yield from _in_turn(entries, labels.hands)
            return
        for row, name in entries:
            hand = labels.hands[row]
            earlier, seen[hand, name] = seen[hand, name], seen[hand, name] + 1
            if earlier and is_one_game and hand is not None:
                strays.append((self._table.places[row], f"{name} has this hand already"))
            else:
                by_hand[earlier, hand][name] = row
        yield from (by_hand[key] for key in sorted(by_hand, key=lambda k: (k[0], k[1] or 0)))

    def _line(self, rows: dict[str, int], cells: Column) -> Line:
        names, labels = tuple(sorted(rows)), self._labels
        own = [rows[name] for name in names]
        places = [self._table.places[row] for row in sorted(own)]
        place = Place(places[0].tab, tuple(each.rows[0] for each in places))
        line = Line(place, names, tuple([cells.numbers[row] for row in own]))
        line.hand, line.size, line.date = (
            n[own[0]] for n in (labels.hands, labels.sizes, labels.dates)
        )
        if None in line.numbers:
            texts = {
                name: cells.texts[rows[name]] for name in names if cells.numbers[rows[name]] is None
            }
            line.blanks = tuple(name for name, text in texts.items() if is_blank(text))
            faults = (f"{n} has {why_unreadable(t)}" for n, t in texts.items() if not is_blank(t))
            line.fault = next(faults, "")
        if self._own.get(BID):
            texts_of = [[n.texts[row] if n else "" for n in self._own.values()] for row in own]
            line.bids = tuple([self._checks.usual.read_bid(*each) for each in texts_of])
        return line


def _is_in_order(entries: Sequence[tuple[int, str]], hands: list[Any]) -> bool:
    """Whether the rows of each hand stand together."""
    pairs = itertools.pairwise(entries)
    return sum(hands[a[0]] == hands[b[0]] and a[1] != b[1] for a, b in pairs) >= len(entries) // 2


def _in_turn(entries: Sequence[tuple[int, str]], hands: list[Any]) -> Iterator[dict[str, int]]:
    """Yield the hands of rows that are in order. A hand ends where a name or its number recurs."""
    rows: dict[str, int] = {}
    for place, (row, name) in enumerate(entries):
        if rows and (name in rows or hands[row] != hands[entries[place - 1][0]]):
            yield rows
            rows = {}
        rows[name] = row
    yield rows


def _with_missing_rows(line: Line) -> Line:
    if len(line.names) > len(line.place.rows):
        line.fault, line.blanks = f"this hand has no row for {listed(line.blanks)}", ()
    return line
