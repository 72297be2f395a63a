"""What the numbers of a column show: whether they are scores, or count games, hands or cards.

Evidence is given as the natural logarithm of odds, so that pieces of it can be added.
"""

import datetime
import functools
import itertools
import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.score_sheets import headings
from simcore.score_sheets.cells import is_blank, number_in
from simcore.score_sheets.headings import DATE, GAME, HAND, SIZE
from simcore.score_sheets.tables import AT_DATE, AT_GAME, AT_HAND, AT_SIZES, Column
from simcore.text import as_name

_NUMBERS_TRIED, _LARGE_SCORE = 300, 30
_FOR_ANY_COLUMN = -12.0  # a column of numbers under an unknown word is nearly always a player's
_FOR_A_KNOWN_WORD = 14.0
# From one row to the next, a count mostly goes on by one in the same direction, or stays.
_FOR_A_STEP, _FOR_A_REPEAT, _FOR_A_TURN, _FOR_A_JUMP = 2.5, 0.8, -1.0, -4.0
_LEAST_FOR_COUNTING = -12.0
_FOR_A_SMALL_NUMBER = 4.0  # in a column whose numbers are all far below every score
_MONTHS = "jan|feb|mar|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cs]"
_DATE_LIKE = re.compile(
    rf"(\w+,? )?(\d{{1,4}}([./-] ?\d+|[./ -] ?({_MONTHS})\w*)|({_MONTHS})\w*\.? \d\d?)[\d,./ -]*",
    re.IGNORECASE,
)
_DAY_ZERO, _SERIAL_DATES = datetime.date(1899, 12, 30), range(20_000, 80_000)  # in spreadsheets
_TIME_OF_DAY = re.compile(r"[ T,]*\d\d?:\d\d.*")


def counting_evidence(numbers: Sequence[float]) -> float:
    """Return the evidence that these numbers count something, and are no scores."""
    evidence = direction = 0.0
    for last, number in itertools.pairwise(numbers[:_NUMBERS_TRIED]):
        step = number - last
        if abs(step) == 1:
            evidence += _FOR_A_STEP if step != -direction else _FOR_A_TURN
            direction = step
        else:
            evidence += _FOR_A_REPEAT if not step else _FOR_A_TURN if number == 1 else _FOR_A_JUMP
    return max(evidence, _LEAST_FOR_COUNTING)


def evidence_against_players(columns: Sequence[Column]) -> dict[Column, float]:
    """Return for each column of numbers the evidence that it holds no player's scores.

    That comes from its heading, from how it counts, and from its numbers being much larger or
    smaller than the players'.
    """
    found = {}
    for column in columns:
        words = min(len(headings.words_in(column.heading)), 2) or 1
        hint = _FOR_A_KNOWN_WORD * words * bool(column.hint)
        found[column] = _FOR_ANY_COLUMN + hint + counting_evidence(column.values)
    sizes = {each: 1 + statistics.fmean(map(abs, each.values[:_NUMBERS_TRIED])) for each in columns}
    lows = {column: min(column.values) for column in columns}
    likely = [column for column in columns if found[column] < 0]
    for column in columns:
        if others := [sizes[each] for each in likely if each is not column]:
            doublings = abs(math.log2(sizes[column] / statistics.median(others)))
            # A few small numbers say little about a column's size, but a few large ones do.
            weight = min(len(column.values) / (8 if sizes[column] < _LARGE_SCORE else 1), 1)
            least = -6 if counting_evidence(column.values) <= 0 else 0  # a count may be of any size
            found[column] += weight * min(max(4 * doublings - 6, least), 15)
            lowest = min(lows[each] for each in likely if each is not column)
            if lows[column] > 0 and 3 * max(column.values) < lowest:
                found[column] += _FOR_A_SMALL_NUMBER * len(column.values)
    return found


def is_dated(column: Column) -> bool:
    """Whether a column holds dates, going by its heading or by the look of its cells."""
    dates = sum(n for text, n in column.words.items() if _DATE_LIKE.fullmatch(_day_of(text)))
    return column.hint == DATE or (not column.hint and dates > 0.8 * sum(map(bool, column.texts)))


def _day_of(text: str) -> str:
    return _TIME_OF_DAY.sub("", text)


@dataclass(frozen=True)
class Labels:
    """What the columns beside the scores say of each row, or None where they are silent."""

    games: list[Any]
    hands: list[float | None]
    sizes: list[float | None]
    dates: list[Any]
    columns: list[Column]  # those that this was read from

    @classmethod
    def of(cls, others: Sequence[Column], rows: int, has_sizes: bool) -> "Labels":
        """`has_sizes` says whether the hands of this game differ in size."""
        by_role: dict[str, list[Column]] = {GAME: [], HAND: [], SIZE: [], DATE: []}
        for column in sorted(others, key=lambda each: not each.hint):
            if (role := _role_of(column, has_sizes)) in by_role:
                by_role[role].append(column)
        # A column that starts again says more than one that only counts the rows.
        hands = sorted(by_role[HAND], key=lambda each: not _restarts(each.numbers))
        by_role[DATE].sort(key=lambda each: each.is_numeric)
        games, sizes, dates = (by_role[role][:1] for role in (GAME, SIZE, DATE))
        return cls(
            _repeated_down(games, rows, _labels_in),
            _merged(hands, rows),
            _merged(sizes, rows),
            _repeated_down(dates, rows, _days_in),
            [*games, *hands, *sizes, *dates],
        )

    def marks(self, rows: Sequence[int]) -> list[int]:
        """Return the signs that a game starts at each of these rows, which follow each other."""
        games, hands, sizes, dates = (
            [own[row] for row in rows] for own in (self.games, self.hands, self.sizes, self.dates)
        )
        marks = [0] * len(rows)
        for mark, starts in (
            (AT_GAME, _changes(games)),
            (AT_DATE, _changes(dates)),
            (AT_HAND, _restarts(hands)),
            (AT_SIZES, new_sequences(sizes)),
        ):
            for place in starts:
                marks[place] |= mark
        in_turn = [label for label, _ in itertools.groupby(games)]
        # Where each date numbers its games anew, two games in a row may have the same number.
        if games[-1:] != [None] and not 1 < len(in_turn) == len(set(in_turn)):
            marks = [mark | AT_GAME * bool(mark & AT_DATE) for mark in marks]
        return marks


def _role_of(column: Column, has_sizes: bool) -> str:
    if is_dated(column):
        return DATE
    if column.hint == GAME:
        is_one_name = not column.is_numeric and len(column.words) == 1
        return "" if is_one_name else GAME
    if column.hint == HAND and not column.is_numeric:
        return HAND if any(map(_trailing_number, column.words)) else ""
    is_unknown_count = not column.hint and counting_evidence(column.values) > 0
    if not column.is_numeric or not (column.hint in (HAND, SIZE) or is_unknown_count):
        return ""
    pairs = itertools.pairwise(column.values[:_NUMBERS_TRIED])
    steps = Counter(b - a for a, b in pairs)
    goes_down = steps[-1] > steps[1] / 3 and steps[-1] + steps[0] + steps[1] > 0.7 * steps.total()
    if column.hint == SIZE or (has_sizes and goes_down):
        return SIZE if has_sizes else ""
    if column.hint == HAND:
        return HAND
    is_rising = min(steps, default=0) >= 0
    return GAME if is_rising and steps[0] > steps[1] else "" if steps[-1] else HAND


@functools.lru_cache(4096)
def _trailing_number(text: str) -> float | None:
    """Read a label such as 3, "3." or "Hand 3"."""
    digits = re.fullmatch(r"[^\d]{0,8}(\d+)\.?", text)
    return int(digits[1]) if digits and not headings.summary_in(text) else number_in(text)


def _merged(columns: list[Column], rows: int) -> list[float | None]:
    """Return the first number that these columns have in each row."""
    found: list[float | None] = [None] * rows
    for column in reversed(columns):
        numbers = zip(map(_trailing_number, column.texts), found, strict=True)
        found = [old if number is None else number for number, old in numbers]
    return found


def _repeated_down(
    columns: list[Column], rows: int, read: Callable[[Column], dict[str, Any]]
) -> list[Any]:
    """Return a column's labels, where a cell that has none repeats the last."""
    if not columns:
        return [None] * rows
    cells: Any = map(read(columns[0]).get, columns[0].texts)
    return list(itertools.accumulate(cells, lambda last, cell: last if cell is None else cell))


def _labels_in(column: Column) -> dict[str, Any]:
    """Return the label for each text. A word such as "Total" is none, nor any among numbers."""
    texts = dict.fromkeys(text for text in column.texts if not is_blank(text))
    numbers = {text: number for text in texts if (number := number_in(text)) is not None}
    if len(column.values) > column.words.total() and column.hint != DATE:
        return numbers
    return {text: as_name(text) for text in texts if not headings.summary_in(text)} | numbers


def _days_in(column: Column) -> dict[str, Any]:
    """Return a label for each date. Dates in different spellings are one if their numbers are.

    In one spelling the order counts too, since 1/2 is not 2/1.
    """
    found: dict[str, Any] = {}
    first: dict[tuple[int, ...], tuple[str, str]] = {}  # the first spelling of each, and its shape
    labels = _labels_in(column)
    # If any cell has a digit, the cells without one are notes and not dates.
    for text, label in ({t: n for t, n in labels.items() if re.search(r"\d", t)} or labels).items():
        day = as_name(_day_of(text))
        if isinstance(label, int) and label in _SERIAL_DATES:
            day = f"#{_DAY_ZERO + datetime.timedelta(label)}"
        parts = re.findall(rf"\d+|{_MONTHS}", day)
        numbers = tuple(sorted(int(n) % 100 if n.isdigit() else _month_of(n) for n in parts))
        shape = re.sub(r"\d+", lambda digits: "Y" if len(digits[0]) > 2 else "D", day)
        earlier, its_shape = first.setdefault(numbers, (day, shape))
        found[text] = earlier if len(numbers) > 1 and shape != its_shape else day or None
    return found


def _month_of(word: str) -> int:
    return next(n for n, month in enumerate(_MONTHS.split("|"), 1) if re.match(month, word))


def _changes(labels: list[Any]) -> list[int]:
    pairs = enumerate(itertools.pairwise(labels), 1)
    return [place for place, (last, label) in pairs if last is not None and label != last]


def _restarts(hands: list[float | None]) -> list[int]:
    known = [(place, hand) for place, hand in enumerate(hands) if hand is not None]
    pairs = itertools.pairwise(known)
    return [place for (_, last), (place, hand) in pairs if hand <= 1 and hand < last]


def new_sequences(sizes: Sequence[float | None]) -> list[int]:
    """Return where the sizes start anew. A game's sizes change by one, and turn at most once."""
    known = [(place, size) for place, size in enumerate(sizes) if size is not None]
    starts, direction, has_turned = [], 0.0, False
    for (_, last), (place, size) in itertools.pairwise(known):
        step = size - last
        if (abs(step) > 1 and step * direction <= 0) or (has_turned and step * direction <= 0):
            starts.append(place)
            direction, has_turned = 0.0, False
        elif step:
            direction, has_turned = step, has_turned or step * direction < 0
    return starts
