"""Finds the table in a score sheet's tabs, and gives its cells as columns under their headings.

A sheet may repeat its header, keep a tab for each month, put games side by side, or have the
players in rows. All of those become one table, with a column for each heading.
"""

import functools
import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from simcore import limits
from simcore.errors import InputError
from simcore.score_sheets import headings
from simcore.score_sheets.cells import Row, Tab, is_blank, is_error, number_in, pair_in
from simcore.text import as_name

# A row's `mark` combines these bit flags. Each flag suggests that a new game starts at the row.
AT_GAP = 1  # an empty row, a repeated header or a sum comes before it
AT_DATE = 2  # a new date or tab
AT_SIZES = 4  # the sizes of the hands start again
AT_HAND = 8  # the numbers of the hands start again
AT_GAME = 16  # the game's number or name changes

_ROWS_SEARCHED = 200


class Place(NamedTuple):
    tab: str
    rows: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    texts: list[str]

    @functools.cached_property
    def numbers(self) -> list[float | None]:
        return list(map(number_in, self.texts))

    @functools.cached_property
    def values(self) -> list[float]:
        return [number for number in self.numbers if number is not None]

    @functools.cached_property
    def words(self) -> Counter[str]:
        """The cells that hold something else than a number."""
        counts = Counter(self.texts).items()
        return Counter({t: n for t, n in counts if not is_blank(t) and number_in(t) is None})

    @functools.cached_property
    def is_numeric(self) -> bool:
        """Whether it holds numbers. A guest's column may mostly hold a mark such as "x"."""
        others = self.words.total() - max(self.words.values(), default=0)
        return len(self.values) > others

    @property
    def hint(self) -> str:
        return headings.role_of(self.heading)


@dataclass
class Table:
    """`places` and `marks` go by row. `left_out` has what is no part of the table, and why."""

    columns: list[Column]
    places: list[Place]
    marks: list[int]
    is_sideways: bool
    tabs: list[str]
    left_out: list[tuple[str, str]]


@dataclass
class _Section:
    """The rows under one header."""

    headings: list[str]
    mark: int
    rows: list[Row] = field(default_factory=list)


@dataclass
class _Found:
    """What one tab holds."""

    name: str
    sections: list[_Section]
    left_out: list[tuple[str, str]]
    sideways_rows: tuple[int, ...]  # those of the players, if each hand is a column

    @property
    def size(self) -> int:
        return sum(len(section.rows) for section in self.sections)

    def has_shape_of(self, other: "_Found") -> bool:
        """Whether two tabs have the same columns, apart from the players'."""
        ours, theirs = (set(map(as_name, each.sections[0].headings)) for each in (self, other))
        differ = any(headings.role_of(heading) for heading in ours ^ theirs)
        return not differ and bool(ours & theirs - {""})


def find_table(tabs: Sequence[Tab], is_sideways: bool | None) -> Table:
    """Join the largest tab with all that have its shape. `is_sideways` is worked out if None."""
    left_out = [(f"the tab {tab.name}", "it is hidden") for tab in tabs if tab.is_hidden]
    found, errors = [], []
    for tab in (tab for tab in tabs if tab.rows):
        try:
            found.append(_read_tab(tab, is_sideways))
        except InputError as error:
            errors.append(error)
            left_out.append((f"the tab {tab.name}", str(error).partition(";")[0]))
    if not found:
        raise errors[0] if errors else _no_scores()
    largest, read = max(found, key=lambda each: each.size), list[_Found]()
    for each in found:
        if copied := [other.name for other in read if other.sections == each.sections]:
            left_out.append((f"the tab {each.name}", f"it is a copy of the tab {copied[0]}"))
        elif each is largest or each.has_shape_of(largest):
            read.append(each)
        else:
            left_out.append((f"the tab {each.name}", f"it has other columns than {largest.name}"))
    return _joined(read, left_out)


def _no_scores() -> InputError:
    return InputError("it has no scores; it needs a header, and rows of numbers below that")


@functools.lru_cache(2**16)
def _is_value(text: str) -> bool:
    return number_in(text) is not None or pair_in(text) is not None


def _is_word(text: str) -> bool:
    return not (is_blank(text) or _is_value(text) or is_error(text))


def _cell(texts: list[str], place: int) -> str:
    return texts[place] if place < len(texts) else ""


def _read_tab(tab: Tab, is_sideways: bool | None) -> _Found:
    rows, titles = tab.rows, list[Row]()
    own_rows: tuple[int, ...] = ()
    start = None if is_sideways is False else _row_of_hand_numbers(rows, bool(is_sideways))
    if start is not None:
        titles, own_rows = rows[:start], tuple(number for number, _ in rows[start + 1 :])
        turned = itertools.zip_longest(*(texts for _, texts in rows[start:]), fillvalue="")
        rows = [(number, list(texts)) for number, texts in enumerate(turned, 1) if any(texts)]
        rows[0][1][0] = "Game" if headings.GAME in headings.words_in(rows[1][1][0]) else "Hand"
    counts = [count for _, texts in rows[:_ROWS_SEARCHED] if (count := sum(map(_is_value, texts)))]
    if not counts:
        raise _no_scores()
    fewest = min(statistics.median_high(counts), 2)
    for first, (_, texts) in enumerate(rows[:_ROWS_SEARCHED]):
        is_data = sum(map(_is_value, texts)) >= fewest
        if is_data and (header := _header_among(rows[:first], texts, fewest)):
            break
        if is_data and sum(map(_is_value, texts)) >= statistics.median_high(counts) > 2:
            header = None
            break
    else:
        header = None
    if not header:
        raise InputError("it has no header; add a first row with the players' names")
    names, top, below = header
    left_out = [
        (f"row {n}" + f" of {tab.name}" * bool(tab.name), "it stands above the header")
        for n, _ in (*titles, *rows[:top])
    ]
    sections = [
        section
        for own_names, own in _blocks(names, rows[below:], left_out)
        for section in _sections(own_names, own, fewest)
    ]
    return _Found(tab.name, sections, left_out, own_rows)


def _row_of_hand_numbers(rows: list[Row], is_wanted: bool) -> int | None:
    """Return the place of the header, if that counts the hands and the players are in rows."""
    for place, (_, texts) in enumerate(rows[:5]):
        below = [own[0] for _, own in rows[place + 1 :]]
        counted = [re.fullmatch(r"(\D*?) ?(\d+)", text) for text in texts[1:]]
        heads = [each for each in counted if each]
        numbers = [int(each[2]) for each in heads]
        is_count = numbers == list(range(1, len(numbers) + 1)) and len(numbers) >= len(counted) - 2
        are_hands = all(headings.role_of(each[1]) != headings.PLAYER for each in heads)
        has_names = len({*below}) == len(below) > 1 and all(map(_is_word, below))
        has_names &= not any(headings.role_of(n) or re.search(r"\d", n) for n in below[:2])
        if (is_wanted and len(texts) > 1) or (
            len(numbers) > 1 and is_count and are_hands and has_names
        ):
            return place
    return None


def _header_among(
    above: list[Row], first: list[str], fewest: int
) -> tuple[list[str], int, int] | None:
    """Return the headings that best name the numbers of the first row of scores, and the places at
    which the header starts and ends among the rows above it.
    """
    places = [place for place, text in enumerate(first) if _is_value(text)]

    def named(row: int) -> list[str]:
        return [text for place in places if _is_word(text := _cell(above[row][1], place))]

    def suitability(row: int) -> tuple[int, ...]:
        return len(named(row)), len({*named(row)}), sum(map(bool, above[row][1]))

    row = max(range(len(above))[-5:], key=suitability, default=None)
    if row is None or len(named(row)) < fewest:
        return None
    names, words = above[row][1], [text for text in above[row][1] if text]
    upper = above[row - 1][1] if row else []
    if len({*words}) == len(words) or sum(map(bool, upper)) < 2:
        return names, row, row + 1
    # A name such as "Us" stands over "bid", "took" and "score".
    groups = upper + [""] * len(names)
    for place in range(1, len(groups)):
        groups[place] = groups[place] or groups[place - 1]
    joined = [
        f"{group} {name}".strip() if name or _cell(upper, place) else ""
        for place, (group, name) in enumerate(zip(groups, names + [""] * len(upper), strict=True))
    ]
    return joined, row - 1, row + 1


def is_running_total(totals: Sequence[float | None], scores: Sequence[float | None]) -> bool:
    """Whether one column mostly adds up another. It may start again at any row."""
    rows = zip([None, *totals], totals[:_ROWS_SEARCHED], scores, strict=False)
    known = [(last or 0, total, score or 0) for last, total, score in rows if total is not None]
    added = sum(total == last + score and bool(last and score) for last, total, score in known)
    return added > 1 and sum(t in (last + s, s) for last, t, s in known) >= 0.8 * len(known)


def _blocks(
    names: list[str], rows: list[Row], left_out: list[tuple[str, str]]
) -> Iterator[tuple[list[str], list[Row]]]:
    """Yield the headings and the rows of each of the tables that stand side by side."""
    used = {
        n for _, texts in (*rows[:_ROWS_SEARCHED], (0, names)) for n, t in enumerate(texts) if t
    }
    runs = itertools.groupby(enumerate(sorted(used)), lambda pair: pair[1] - pair[0])
    spans = [[place for _, place in run] for _, run in runs]

    def column(place: int) -> list[float | None]:
        return [number_in(_cell(texts, place)) for _, texts in rows[:_ROWS_SEARCHED]]

    def length(span: list[int]) -> int:
        return max(sum(number is not None for number in column(place)) for place in span)

    starts, asides = [0], []
    for span in spans[1:]:
        earlier = {as_name(_cell(names, n)): n for n in range(starts[-1], span[0])}
        twins = [(n, earlier[h]) for n in span if (h := as_name(_cell(names, n))) and h in earlier]
        is_aside = length(span) < length(list(range(span[0]))) / 2 and len(twins) < len(span)
        if len(twins) > 1 and any(is_running_total(column(a), column(b)) for a, b in twins[-2:]):
            continue
        if is_aside or len(twins) > 1:
            starts.append(span[0])
        if is_aside:
            asides.append(span[0])
            left_out.append((f"the cells from column {span[0] + 1} on", "they stand apart"))
    for start, stop in itertools.pairwise([*starts, None]):
        if start not in asides:
            own = ((number, texts[start:stop]) for number, texts in rows)
            yield names[start:stop], [row for row in own if any(row[1])] if starts[1:] else rows


def _sections(names: list[str], rows: list[Row], fewest: int) -> Iterator[_Section]:
    """Part the rows wherever a header is given again, perhaps with other names."""
    section, known, waiting = _Section(names, AT_DATE), set(map(as_name, names)), list[Row]()
    for row in rows:
        if sum(map(_is_value, row[1])) < fewest:
            waiting.append(row)
            continue
        if waiting and (header := _header_among(waiting, row[1], fewest)):
            new, top, below = header
            words = [as_name(text) for text in new if _is_word(text)]
            covers = all(_is_word(_cell(new, n)) for n, t in enumerate(row[1]) if _is_value(t))
            is_familiar = len(known.intersection(words)) > len(words) / 2
            if is_familiar or (len({*words}) == len(words) > 1 and (covers or known & {*words})):
                section.rows += waiting[:top]
                yield section
                old = section.headings
                places = range(max(len(new), len(old)))
                kept = [_cell(new if _is_word(_cell(new, n)) else old, n) for n in places]
                section, waiting = _Section(kept, AT_GAP), waiting[below:]
                known.update(words)
        section.rows += [*waiting, row]
        waiting = []
    section.rows += (row for row in waiting if not known.issuperset(map(as_name, row[1])))
    yield section


def _joined(tabs: list[_Found], left_out: list[tuple[str, str]]) -> Table:
    columns: dict[tuple[str, int], Column] = {}
    places: list[Place] = []
    marks: list[int] = []
    for tab in tabs:
        left_out += tab.left_out
        for section in (section for section in tab.sections if section.rows):
            cells = itertools.zip_longest(*(texts for _, texts in section.rows), fillvalue="")
            names, seen = itertools.chain(section.headings, itertools.repeat("")), Counter[str]()
            for texts, name in zip(cells, names, strict=False):
                if any(texts):
                    seen[key := as_name(name)] += 1
                    own = columns.setdefault((key, seen[key]), Column(name, [])).texts
                    own += [""] * (len(places) - len(own)) + list(texts)
            numbers = [number for number, _ in section.rows]
            places += (Place(tab.name, tab.sideways_rows or (number,)) for number in numbers)
            marks.append(section.mark)
            marks += (AT_GAP * (b > a + 1) for a, b in itertools.pairwise(numbers))
            if len(places) > limits.SHEET_ROWS or len(places) * len(columns) > limits.SHEET_CELLS:
                raise InputError("its tabs and headers make too large a table together; split it")
    for column in columns.values():
        column.texts.extend([""] * (len(places) - len(column.texts)))
    is_sideways, names_of_tabs = bool(tabs[0].sideways_rows), [t.name for t in tabs if t.name]
    return Table([*columns.values()], places, marks, is_sideways, names_of_tabs, left_out)
