"""Reads a table that has a column for each player, and perhaps more for bids and tricks."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from simcore.engine.score_checks import Bid
from simcore.errors import InputError, brief
from simcore.score_sheets import headings
from simcore.score_sheets.cells import is_blank, is_error, pair_in, why_unreadable
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.columns import (
    Labels,
    counting_evidence,
    evidence_against_players,
    is_dated,
)
from simcore.score_sheets.headings import BID, SCORE, TOOK, TOTAL
from simcore.score_sheets.lines import (
    BIDS,
    NUMBERED,
    SIDEWAYS,
    WIDE,
    Line,
    Lines,
    Names,
    with_gaps,
    with_zeros,
)
from simcore.score_sheets.tables import AT_GAP, Column, Table, is_running_total
from simcore.text import as_name

_ABSENT = ("x", "n/a", "na", "out", "absent", "away", "borte")
_LONG_ABSENCE = 3  # any word that stands in so many rows in a row marks an absence
_ROWS_TRIED = 200
# The evidence against being a player's, for a column that adds up the others, and for one that has
# no bids where the players have.
_AGAINST_A_SUM, _AGAINST_A_LONE_COLUMN = 12.0, 25.0
_SURELY_A_PLAYER = -15.0


class WideTable:
    """`owned` has each possible player's columns by their roles, and `evidence` how much speaks
    against each being a player. `reasons` says why some columns are no player's.
    """

    def __init__(self, table: Table, checks: Checks, reads_bids: bool) -> None:
        self._table, self._checks = table, checks
        self.reasons: dict[Column, str] = {}
        self.owned: dict[str, dict[str, Column]] = defaultdict(dict)
        self._sources: dict[Column, Column] = {}  # of the two halves of a cell such as 3/2
        self._labels = functools.cache(self._read_labels)
        self._claim_columns(reads_bids and checks.usual.has_bids)
        scores = {name: own[SCORE] for name, own in self.owned.items() if SCORE in own}
        by_column = evidence_against_players(list(scores.values()))
        has_several = any(len(own) > 1 for own in self.owned.values())
        self.evidence = {
            name: _SURELY_A_PLAYER
            if len(own) > 1
            else by_column[own[SCORE]] + _AGAINST_A_LONE_COLUMN * has_several
            for name, own in self.owned.items()
        }
        self._doubt_row_sums()

    def _claim_columns(self, reads_bids: bool) -> None:
        columns, name_of = self._table.columns, Names()
        split = {column: headings.owner_and_role(column.heading) for column in columns}
        owners = Counter(role for _, role in {(name_of(o), role) for o, role in split.values()})
        scores: list[Column] = []
        for column in columns:
            # A word such as "bid" is part of a name, unless several players have such a column.
            owner, role = split[column] if owners[split[column][1]] > 1 else (column.heading, "")
            is_score = role in ("", SCORE, TOTAL) and column.is_numeric
            if is_score and any(is_running_total(column.numbers, n.numbers) for n in scores):
                self.reasons[column] = "it is the running total of another column"
            elif is_score and owner:
                scores.append(column)
                self._claim(name_of(owner), SCORE, column)
            elif reads_bids and role in (BID, TOOK):
                self._claim(name_of(owner), role, column)
            elif reads_bids and not role and _holds_pairs(column):
                self._claim_halves(name_of(owner), column)
            elif is_score and len(column.values) > len(column.texts) / 2:
                self._check_unnamed(column)
        for name, own in list(self.owned.items()):
            if SCORE not in own and not own.keys() >= {BID, TOOK}:
                del self.owned[name]
        self._order_halves()

    def _claim(self, name: str, role: str, column: Column) -> None:
        first = self.owned[name].setdefault(role, column)
        if first is not column and first.heading == column.heading and not column.hint:
            raise InputError(f"two columns are called {brief(column.heading)}; rename one")
        if first is not column and headings.owner_and_role(first.heading)[1] == TOTAL:
            self.owned[name][role] = column

    def _check_unnamed(self, column: Column) -> None:
        others = [each for each in self._table.columns if each.heading and each.is_numeric]
        is_sum = _is_row_sum(column, [each for each in others if not each.hint])
        if not is_sum and evidence_against_players([column, *others])[column] < _SURELY_A_PLAYER:
            place = self._table.columns.index(column)
            beside = self._table.columns[place - 1 if place else 1].heading
            raise InputError(f"a column of scores beside {brief(beside)} has no name; give it one")

    def _claim_halves(self, name: str, column: Column) -> None:
        for place, role in enumerate((BID, TOOK)):
            texts = [pair[place] if (pair := pair_in(text)) else text for text in column.texts]
            self._claim(name, role, half := Column(column.heading, texts))
            self._sources[half] = column

    def _order_halves(self) -> None:
        """In a cell such as 3/2 the bid is first, unless the first numbers add up like tricks."""
        halved = [own for own in self.owned.values() if own.get(BID) in self._sources]

        def regularity(role: str) -> float:
            rows = zip(*(own[role].numbers[:_ROWS_TRIED] for own in halved), strict=True)
            return counting_evidence([sum(filter(None, row)) for row in rows])

        if len(halved) == 1:  # these are dates
            self.owned = {name: own for name, own in self.owned.items() if own is not halved[0]}
        elif regularity(BID) > regularity(TOOK):
            for own in halved:
                own[BID], own[TOOK] = own[TOOK], own[BID]

    def _doubt_row_sums(self) -> None:
        """A player may score as much as the others together, so the rules have the last word."""
        for name, own in self.owned.items():
            others = [n for n, evidence in self.evidence.items() if n != name and evidence < 0]
            added = [self.owned[n][SCORE] for n in others if SCORE in self.owned[n]]
            if own.keys() == {SCORE} and _is_row_sum(own[SCORE], added):
                self.reasons[own[SCORE]] = "it is the sum of the players' columns"
                if own[SCORE].hint or not self._checks.usual.is_strict:
                    self.evidence[name] = max(self.evidence[name], _AGAINST_A_SUM)

    def columns_of(self, names: Sequence[str]) -> list[Column]:
        """Return the table's columns that are read if these are the players."""
        own = [self._sources.get(each, each) for n in names for each in self.owned[n].values()]
        return [*own, *self._labels(tuple(own)).columns]

    def _read_labels(self, of_players: tuple[Column, ...]) -> Labels:
        others = [
            column
            for column in self._table.columns
            if column not in of_players and column not in self.reasons
            if headings.owner_and_role(column.heading)[1] == "" or column.hint
        ]
        return Labels.of(others, len(self._table.places), self._checks.usual.has_sizes)

    def read(self, names: Sequence[str], most_rows: int | None = None) -> Lines:
        """Return the lines, or only the first ones, if these are the players."""
        table, owned = self._table, [self.owned[name] for name in names]
        has_scores = all(SCORE in own for own in owned)
        has_bids = all(own.keys() >= {BID, TOOK} for own in owned)
        if not (has_scores or has_bids):
            raise InputError(
                "some players have scores, and others only bids; give all of them both"
            )
        cells = [own[SCORE if has_scores else TOOK] for own in owned]
        own_columns = tuple(self._sources.get(n, n) for own in owned for n in own.values())
        labels, found = self._labels(own_columns), Lines(BIDS if has_bids else WIDE, [], has_scores)
        found.layout = SIDEWAYS if table.is_sideways else found.layout
        found.is_named_total = all(headings.owner_and_role(n.heading)[1] == TOTAL for n in cells)
        order = range(len(table.places))
        is_upside_down = _counts_down(labels.hands)
        absences, row_labels = [_absences(each) for each in cells], self._row_labels(own_columns)
        rows, mark = [], 0
        for row in (order[::-1] if is_upside_down else order)[:most_rows]:
            mark |= 0 if is_upside_down else table.marks[row]
            seats = [n for n, each in enumerate(cells) if each.texts[row] not in absences[n]]
            numbers = tuple([cells[n].numbers[row] for n in seats])
            if len(seats) < 2 and not any(number is not None for number in numbers):
                found.notes += [table.places[row]] * bool(seats or row_labels[row])
                mark |= AT_GAP
                continue
            line = Line(table.places[row], tuple([names[n] for n in seats]), numbers, mark)
            line.hand, line.size, line.date = (
                labels.hands[row],
                labels.sizes[row],
                labels.dates[row],
            )
            line.label = row_labels[row]
            if None in numbers:
                seat = seats[numbers.index(None)]
                line.fault = f"{names[seat]} has {why_unreadable(cells[seat].texts[row])}"
            if has_bids:
                line.bids = tuple([self._bid(owned[n], row, line) for n in seats])
            found.lines.append(line)
            rows.append(row)
            mark = 0
        for line, mark in zip(found.lines, labels.marks(rows), strict=True):
            line.mark |= mark
        found.lines = self._seated(found.lines, names)
        for line, row in zip(found.lines, rows, strict=True):
            # A mark such as "x" stands for no score, if its player turns out to be in the game.
            texts = {name: cells[names.index(name)].texts[row] for name in line.blanks}
            for name in (name for name, text in texts.items() if not is_blank(text)):
                line.blanks = tuple(each for each in line.blanks if each != name)
                line.fault = line.fault or f"{name} has {why_unreadable(texts[name])}"
        return found

    def _bid(self, own: dict[str, Column], row: int, line: Line) -> Bid | None:
        bid, tricks = own[BID].texts[row], own[TOOK].texts[row]
        found = self._checks.usual.read_bid(bid, tricks)
        if not (found and found.tricks) and not (is_blank(bid) and is_blank(tricks)):
            line.fault = line.fault or "a bid or a number of tricks cannot be read"
        return found

    def _row_labels(self, of_players: Sequence[Column]) -> list[str]:
        """Return for each row a word that stands before its scores, where few rows have one."""
        columns, found = self._table.columns, [""] * len(self._table.places)
        names = set(map(as_name, self.owned))
        for column in columns[: min(map(columns.index, of_players))]:
            words = {word for word in column.words if not any(map(str.isdigit, word))}
            is_rare = sum(column.words[word] for word in words) <= max(len(found) / 3, 2)
            is_index = column.is_numeric or is_dated(column)
            if not is_index:  # the column may name the dealer, and a name may be any word
                words = {word for word in words if as_name(word) not in names}
            if words := {w for w in words if headings.summary_in(w) or (is_rare and is_index)}:
                pairs = zip(found, column.texts, strict=True)
                found = [old or text * (text in words) for old, text in pairs]
        return found

    def _seated(self, lines: list[Line], names: Sequence[str]) -> list[Line]:
        check, size = self._checks.usual, self._checks.rules.sides
        if check.blank_is_zero and self._leaves_out_zeros(lines[:_ROWS_TRIED]):
            return with_zeros(lines, min(size, len(names)), names, self._is_hand)
        is_numbered = any(line.mark & NUMBERED for line in lines)
        return with_gaps(lines, 1 + check.blank_is_zero, is_numbered or check.blank_is_zero)

    def _is_hand(self, line: Line) -> bool:
        return not (line.fault or self._checks.judge(line.numbers).fault)

    def _leaves_out_zeros(self, lines: list[Line]) -> bool:
        """Whether more cells are empty next to a score of their player than hold a zero."""
        pairs = (pair for pair in itertools.pairwise(lines) if not pair[1].mark & ~AT_GAP)
        changes = sum(len({*one.names} ^ {*other.names}) for one, other in pairs)
        zeros, size = sum(line.numbers.count(0) for line in lines), self._checks.rules.sides
        padded = [(*n.numbers, *[0] * (size - len(n.names))) for n in lines if not n.fault]
        sound = sum(not self._checks.judge(each).fault for each in padded)
        return changes > max(2 * zeros, len(lines) / 4) and sound > len(padded) / 2


def _holds_pairs(column: Column) -> bool:
    pairs = sum(count for text, count in column.words.items() if pair_in(text))
    marks = max((count for text, count in column.words.items() if not pair_in(text)), default=0)
    runs = len(list(itertools.groupby(filter(pair_in, column.texts))))
    if column.hint == headings.DATE and runs <= pairs / 2:  # these are dates, such as 3/10
        return False
    return pairs > (column.words.total() - marks + len(column.values)) / 2


def _is_row_sum(column: Column, others: Sequence[Column]) -> bool:
    rows = zip(column.numbers[:_ROWS_TRIED], *(each.numbers for each in others), strict=False)
    fits = [total == sum(filter(None, rest)) for total, *rest in rows if total]
    is_plain = len(fits) > 2 or column.hint == TOTAL
    return len(others) > 1 and is_plain and sum(fits) > 0.7 * len(fits)


def _absences(column: Column) -> set[str]:
    """Return the texts in a player's column that stand where that player has no score."""
    runs = itertools.groupby(column.texts) if column.words else ()
    repeated = {text for text, run in runs if len(list(run)) >= _LONG_ABSENCE}
    marks = (word for word in column.words if word.lower() in _ABSENT or word in repeated)
    plain = {word for word in marks if not (is_error(word) or any(map(str.isdigit, word)))}
    return plain | {text for text in set(column.texts) if is_blank(text)}


def _counts_down(hands: list[float | None]) -> bool:
    """Whether the newest hand is at the top."""
    known = [hand for hand in hands[:_ROWS_TRIED] if hand is not None]
    return sum(a - b == 1 for a, b in itertools.pairwise(known)) > len(known) / 2
