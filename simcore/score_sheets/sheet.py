"""Reads a score sheet from its file to its games, and says how it was read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from simcore import limits
from simcore.errors import InputError, unknown
from simcore.machine import shell_line
from simcore.results.scores import LeftOut, Problem, SheetReading
from simcore.rules.ruleset import RuleSet
from simcore.score_sheets.cells import read_tabs
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.games import SheetGame
from simcore.score_sheets.lines import BIDS, GAMES, LONG, SIDEWAYS, WIDE, Lines
from simcore.score_sheets.named_rows import League, LongTable
from simcore.score_sheets.readings import FINALS, HANDS, TOTALS, Reader, Reading
from simcore.score_sheets.tables import Column, Place, Table, find_table
from simcore.score_sheets.wide import WideTable
from simcore.text import as_name, listed

_ROWS_NAMED = 8


@dataclass(frozen=True)
class Told:
    """What the user says of a sheet. The reader works out the rest."""

    layout: str | None = None
    has_totals: bool | None = None
    tab: str | None = None
    sides: Sequence[Sequence[str]] = ()  # each with its players
    ends: str | None = None
    skipped_rows: Sequence[range] = ()

    @property
    def numbers(self) -> str | None:
        """What the numbers may be, as one or two words."""
        if self.layout == GAMES:
            return FINALS
        if self.has_totals is not None:
            return TOTALS if self.has_totals else HANDS
        return f"{HANDS} {TOTALS}" if self.layout in (WIDE, BIDS) else None


@dataclass(frozen=True)
class ScoreSheet:
    games: list[SheetGame]
    reading: SheetReading
    problems: list[Problem]
    unused_columns: list[str]

    @property
    def has_finals(self) -> bool:
        return self.reading["numbers"] == FINALS


def read_sheet(path: Path, rules: RuleSet, told: Told) -> ScoreSheet:
    try:
        return _read(path, Checks(rules), told)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path, checks: Checks, told: Told) -> ScoreSheet:
    tabs, skipped = read_tabs(path, told.tab), []
    for tab in tabs if told.skipped_rows else ():
        own = {n for n, _ in tab.rows if any(n in rows for rows in told.skipped_rows)}
        skipped += [Place(tab.name, (number,)) for number in sorted(own)]
        tab.rows[:] = [row for row in tab.rows if row[0] not in own]
    if told.skipped_rows and not skipped:
        raise InputError("--skip names no row that holds anything; leave it out")
    table = find_table(tabs, None if told.layout in (None, GAMES) else told.layout == SIDEWAYS)
    found, reader, reasons = _lines_of(table, checks, told)
    if len({name for line in found.lines for name in line.names}) > limits.SHEET_PLAYERS:
        raise InputError(f"a score sheet has at most {limits.SHEET_PLAYERS:,} players")
    if found.layout == GAMES == (told.layout or GAMES) and told.has_totals is False:
        raise InputError("it has a row for each game, so --per-hand cannot apply")
    _check_bids(found, checks, told)
    reading = reader.read(found, FINALS if found.layout == GAMES else told.numbers)
    if reading.numbers == FINALS and told.ends:
        raise InputError("it has a row for each game, so --ends cannot apply")
    rows = [(place, "--skip names it") for place in skipped]
    rows += [(place, "it holds no scores") for place in found.notes]
    rows += [(line.place, reason) for line, reason in reading.sorted_lines.left_out]
    columns = [
        (f"the column {n.heading or 'without a heading'}", why) for n, why in reasons.items()
    ]
    if table.is_sideways:  # what would be a row is a column there
        columns += [
            ("a column", why.replace("rows above", "columns before"))
            for _, why in rows[len(skipped) :]
        ]
        del rows[len(skipped) :]
    left_out = [*table.left_out, *columns, *_by_reason(rows)]
    described = SheetReading(
        layout=GAMES if reading.numbers == FINALS else found.layout,
        numbers=reading.numbers if found.has_scores else BIDS,
        scale=reading.scale,
        players=list(dict.fromkeys(name for game in reading.games for name in game.totals[-1])),
        tabs=table.tabs,
        ends=reading.parting.ends,
        fits_scoring=reading.fits_rules,
        fits_ends=not reading.parting.has_own_ends,
        left_out=[LeftOut(what=what, why=why) for what, why in left_out],
    )
    unused = [column.heading for column in reasons if column.heading]
    problems = sorted(_problems(found, reading), key=lambda each: (each.get("tab"), each["row"]))
    return ScoreSheet(reading.games, described, problems, unused)


def _lines_of(table: Table, checks: Checks, told: Told) -> tuple[Lines, Reader, dict[Column, str]]:
    """Return a table's lines, their reader, and the reason for each column that is unused."""
    named: League | LongTable | None = None
    if told.layout in (None, GAMES):
        named = League.found_in(table)
    if not named and told.layout in (None, GAMES, LONG):
        named = LongTable.found_in(table, checks, told.layout == LONG)
    if named:
        found = named.read()
        sides = _known_sides(told, {name for line in found.lines for name in line.names})
        if sides:
            wanted = {name for side in sides for name in side}
            found.lines = [
                n.seated(tuple(filter(wanted.__contains__, n.names))) for n in found.lines
            ]
            found.lines = [line for line in found.lines if line.names]
        used, reasons, reader = named.columns, {}, Reader(checks, told.ends, _teams(sides))
    else:
        wide = WideTable(table, checks, reads_bids=told.layout not in (WIDE, GAMES))
        sides = _known_sides(told, set(wide.owned))
        reader = Reader(checks, told.ends, _teams(sides))
        names = [name for side in sides for name in side] or reader.players_among(
            wide, told.numbers
        )
        found, used, reasons = wide.read(names), wide.columns_of(names), wide.reasons
    why = "--players does not name it" if sides else "its numbers are no player's scores"
    unused = (column for column in table.columns if column not in used)
    return (
        found,
        reader,
        {n: reasons.get(n, why if n.is_numeric else "it holds no scores") for n in unused},
    )


def _known_sides(told: Told, known: set[str]) -> list[list[str]]:
    """Return the sides of --players, with each name as the sheet spells it."""
    spellings = {as_name(name): name for name in sorted(known)}

    def spelled(typed: str) -> str:
        if as_name(typed) not in spellings:
            raise unknown("player", typed, spellings.values(), "--players takes the sheet's names")
        return spellings[as_name(typed)]

    whole = [" & ".join(side) for side in told.sides]
    pairs = zip(whole, told.sides, strict=True)
    return [
        [spelled(n) for n in ([name] if as_name(name) in spellings else side)]
        for name, side in pairs
    ]


def _teams(sides: list[list[str]]) -> list[list[str]]:
    return sides if any(len(side) > 1 for side in sides) else []


def _check_bids(found: Lines, checks: Checks, told: Told) -> None:
    if told.layout == BIDS and found.layout != BIDS:
        raise InputError(
            "the bids layout needs a game with bids, and columns such as `Us bid` and `Us took`"
        )
    if found.has_scores:
        return
    if told.has_totals is not None:
        raise InputError("it has only bids and tricks; leave out --totals and --per-hand")
    if checks.usual.has_scores_in_python:
        raise InputError("a `score` function cannot score bids and tricks alone; add the scores")
    names, book = next((line.names for line in found.lines), ()), checks.rules.book
    if book.team_size > 1 and len(names) == book.players and not told.sides:
        teams = ",".join(" & ".join(names[side :: book.sides]) for side in range(book.sides))
        option = shell_line(["--players", teams])
        raise InputError(f"it does not show who are partners; add them, as in {option}")


def _by_reason(rows: list[tuple[Place, str]]) -> Iterator[tuple[str, str]]:
    """Yield the rows of a tab that share a reason as one entry."""
    grouped = defaultdict[tuple[str, str], list[int]](list)
    for place, reason in rows:
        grouped[place.tab, reason] += place.rows
    for (tab, reason), numbers in grouped.items():
        named = [str(number) for number in sorted(set(numbers))]
        if len(named) > _ROWS_NAMED + 1:
            named[_ROWS_NAMED:] = [f"{len(named) - _ROWS_NAMED:,} more"]
        yield f"row{'s' * (len(named) > 1)} {listed(named)}" + f" of {tab}" * bool(tab), reason


def _problems(found: Lines, reading: Reading) -> Iterator[Problem]:
    def problem(place: Place, message: str) -> Problem:
        own = Problem(row=place.rows[0], rows=list(place.rows), message=message)
        return own | {"tab": place.tab} if place.tab else own

    yield from (problem(place, message) for place, message in found.strays)
    yield from (problem(line.place, message) for line, message in reading.sorted_lines.problems)
    for number, game in enumerate(reading.games, 1):
        for count, hand in enumerate(game.hands, 1):
            if hand.fault:
                own = problem(hand.line.place, hand.fault)
                own["game"] = number
                if reading.numbers != FINALS:
                    own["hand"] = count
                yield own
