"""The lines of a score sheet, which are alike in all layouts, and who sat at the table in each."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simcore.engine.score_checks import Bid
from simcore.errors import InputError
from simcore.score_sheets.tables import AT_DATE, AT_GAME, AT_HAND, AT_SIZES, Place
from simcore.text import as_name

LAYOUTS = WIDE, LONG, GAMES, BIDS, SIDEWAYS = "wide", "long", "games", "bids", "sideways"
NUMBERED = AT_HAND | AT_GAME
FIRM = NUMBERED | AT_DATE | AT_SIZES  # the marks that are more than an empty row
_SHORT_STAY, _HANDS_TO_SHOW_A_TABLE = 3, 10  # hands


@dataclass(slots=True)
class Line:
    """The numbers of one hand or of one whole game. They go by side, in the order of `names`."""

    place: Place
    names: tuple[str, ...]
    numbers: tuple[Any, ...]  # None for a cell that is empty or cannot be read
    mark: int = 0  # the signs that a game starts here
    fault: str = ""  # why the line cannot be read
    bids: tuple[Bid | None, ...] = ()
    blanks: tuple[str, ...] = ()  # the sides that seem to play, but whose cells are empty
    hand: float | None = None  # its number, if the sheet gives one
    size: float | None = None  # the cards that each player was dealt
    date: object = None
    label: str = ""  # a word before the scores, such as "Total"

    @property
    def cards(self) -> int:
        """The size of the hand, from its column or else from the tricks, or 0 if it is unknown."""
        return int(self.size or sum(sum(bid.tricks) for bid in self.bids if bid))

    def seated(self, names: tuple[str, ...]) -> "Line":
        """Return the line with just these sides, in this order. A new side has an empty cell."""
        if names == self.names:
            return self
        numbers, bids = (
            dict(zip(self.names, own, strict=False)) for own in (self.numbers, self.bids)
        )
        return replace(
            self,
            names=names,
            numbers=tuple(map(numbers.get, names)),
            bids=tuple(map(bids.get, names)) if self.bids else (),
            blanks=tuple(name for name in names if name not in numbers or name in self.blanks),
        )


@dataclass
class Lines:
    """One way to read a table as lines."""

    layout: str
    lines: list[Line]
    has_scores: bool = True  # or else only bids and tricks
    is_named_total: bool = False  # whether the headings call the numbers totals
    strays: list[tuple[Place, str]] = field(default_factory=list)  # rows that fit no line, and why
    notes: list[Place] = field(default_factory=list)  # rows that hold only words


class Names:
    """Names that differ only in case or spacing are one, and keep their first spelling."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._known: dict[str, str] = {}

    def __call__(self, typed: str) -> str:
        if typed not in self._known:
            self._known[typed] = self._spellings.setdefault(as_name(typed), typed)
        return self._known[typed]


def stretches(lines: Sequence[Line], marks: int) -> Iterator[list[Line]]:
    """Part the lines before each one that has one of these marks."""
    starts = [place for place, line in enumerate(lines) if line.mark & marks or not place]
    for start, stop in itertools.pairwise([*starts, len(lines)]):
        yield list(lines[start:stop])


def change_between(last: Line, line: Line) -> int:
    """Return by how much the running totals of two lines differ, added over the sides."""
    before = dict(zip(last.names, last.numbers, strict=True))
    pairs = zip(line.names, line.numbers, strict=True)
    return sum(abs(n - (before.get(name) or 0)) for name, n in pairs if n is not None)


def falls_back(last: Line, line: Line) -> bool:
    """Whether a line's totals are nearer to zero than to those before them."""
    return sum(abs(number or 0) for number in line.numbers) < change_between(last, line)


def with_gaps(lines: list[Line], longest: int, at_edges: bool) -> list[Line]:
    """Seat a player again whose cell is empty for at most `longest` hands within a game.

    Any other empty cell means that the player was not at the table. With `at_edges`, a gap may also
    be at the start or the end of a game. Without it, a sheet whose players often come and go for a
    few hands has no gaps.
    """
    found: list[Line] = []
    for stretch in stretches(lines, FIRM):
        largest = max(len(line.names) for line in stretch)
        for place, line in enumerate(stretch):
            before = stretch[max(place - longest, 0) : place]
            after = stretch[place + 1 : place + 1 + longest]
            is_full = len(line.names) == largest
            found.append(line if is_full else _with_gap(line, before, after, at_edges))
    tables = (itertools.groupby(n.names for n in stretch) for stretch in stretches(found, FIRM))
    runs = ([len(list(run)) for _, run in table] for table in tables)
    short_stays = sum(run <= _SHORT_STAY for own in runs if len(own) > 1 for run in own)
    gaps = sum(old is not new for old, new in zip(lines, found, strict=True))
    return lines if short_stays > max(gaps, _SHORT_STAY) and not at_edges else found


def _with_gap(line: Line, before: list[Line], after: list[Line], at_edges: bool) -> Line:
    sides = [{name for each in own for name in each.names} for own in (before, after)]
    needed = [own for own in sides if own or not (at_edges or len(line.names) < 2)]
    for names in (each.names for each in (*before, *after)):
        missing = {*names} - {*line.names}
        if {*line.names} < {*names} and all(missing <= own for own in needed):
            return line.seated(names)
    return line


def with_zeros(
    lines: list[Line], usual_size: int, order: Sequence[str], is_hand: Callable[[Line], bool]
) -> list[Line]:
    """Seat the players of a sheet that leaves a cell empty for a score of zero.

    The fullest hands show the size of the table. Only a very short sheet has the `usual_size`.
    """
    found: list[Line] = []
    parts, is_numbered = list(stretches(lines, FIRM)), any(n.mark & NUMBERED for n in lines)
    fullest = [max((len(n.names) for n in part if is_hand(n)), default=0) for part in parts]
    least = usual_size if len(lines) < _HANDS_TO_SHOW_A_TABLE or not any(fullest) else 0
    usual_size = len(order) if is_numbered else max(least, statistics.median_high(fullest))
    for stretch, most in zip(parts, fullest, strict=True):
        size = max(usual_size, most)
        start, table = 0, set[str]()
        for place, line in enumerate(stretch):
            if table and len(table.union(line.names)) > size:
                change = _change_of_table(stretch, start, place, size)
                if change - start < _SHORT_STAY and is_hand(stretch[start]):
                    raise _unclear_table(line)
                names = tuple(name for name in order if name in table)
                found += (each.seated(names) for each in stretch[start:change])
                start, table = change, {n for each in stretch[change:place] for n in each.names}
            table.update(line.names)
        names = tuple(name for name in order if name in table)
        found += (each.seated(names) for each in stretch[start:])
    return found


def _change_of_table(stretch: list[Line], start: int, newcomer: int, size: int) -> int:
    """Return where a new table begins, at or before the line at which a new player first scores."""
    table = set[str]()
    for line in stretch[newcomer:]:
        if len(table.union(line.names)) > size:
            break
        table.update(line.names)
    first = next(
        n + 1
        for n in range(newcomer - 1, start - 2, -1)
        if n < start or not table >= {*stretch[n].names}
    )
    places = range(max(first, start + 1), newcomer + 1)
    marked = [place for place in places if stretch[place].mark] or places
    if len(marked) > 1:
        raise _unclear_table(stretch[newcomer])
    return marked[0]


def _unclear_table(line: Line) -> InputError:
    return InputError(
        f"the players change at about row {line.place.rows[0]}, and an empty cell there may be a "
        "zero or an absent player; write the zeros, or number the games"
    )


def in_teams(lines: list[Line], team_size: int, teams: Sequence[Sequence[str]]) -> list[Line]:
    """Join partners who each have a column or a row.

    Unless the `teams` are given, partners are known by their equal scores.
    """
    by_line = [teams or _teams_in(line, team_size) for line in lines]
    if sum(map(bool, by_line)) <= len(lines) / 2:
        return lines
    # In a hand in which both sides scored the same, the teams are those of a neighbouring hand.
    for order in (range(1, len(lines)), range(len(lines) - 2, -1, -1)):
        for place in order:
            known = by_line[place - order.step]
            is_same_game = not lines[max(place, place - order.step)].mark & FIRM
            if not by_line[place] and is_same_game:
                by_line[place] = known
    return [_joined(line, own) for line, own in zip(lines, by_line, strict=True)]


def _teams_in(line: Line, team_size: int) -> Sequence[Sequence[str]]:
    by_score = defaultdict(list)
    for name, number in zip(line.names, line.numbers, strict=True):
        by_score[number].append(name)
    is_even = len(by_score) > 1 and all(len(team) == team_size for team in by_score.values())
    return sorted(map(sorted, by_score.values())) if is_even else ()


def _joined(line: Line, teams: Sequence[Sequence[str]]) -> Line:
    if not teams or not {name for team in teams for name in team} >= {*line.names}:
        return line
    members = [own for team in teams if (own := line.seated(tuple(team))).blanks != own.names]
    scores = [{*own.numbers} - {None} for own in members]
    fault = "two partners have different scores" if max(map(len, scores), default=0) > 1 else ""
    return replace(
        line,
        names=tuple(" & ".join(own.names) for own in members),
        numbers=tuple(own.pop() if len(own) == 1 else None for own in scores),
        bids=tuple(Bid.of_team(own.bids) for own in members) if line.bids else (),
        blanks=(),
        fault=line.fault or fault,
    )
