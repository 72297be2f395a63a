"""Weighs the ways to read a score sheet, and takes one only if no other could well be meant.

A reading's surprise is minus the natural logarithm of how likely it makes the sheet, up to a
constant. The weights below are rough, so a reading is ruled out only by a wide margin.
"""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.errors import InputError, brief
from simcore.machine import shell_line
from simcore.score_sheets import endings, sums
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.games import Hand, Scorer, SheetGame
from simcore.score_sheets.lines import GAMES, Line, Lines, in_teams
from simcore.score_sheets.tables import AT_DATE, AT_GAME
from simcore.score_sheets.wide import WideTable
from simcore.text import counted, listed

HANDS, TOTALS, FINALS = "hands", "totals", "finals"  # what the numbers of a line are
_OPTIONS = {HANDS: "--per-hand", TOTALS: "--totals", FINALS: "--layout games"}
_IN_WORDS = {HANDS: "the hands' scores", TOTALS: "running totals", FINALS: "final scores"}

_SCORES_FOR_A_MIDDLE = 8
_MOST_FLAWED = 0.4  # with a larger part of its hands flawed, a sheet is scored by other rules
_RULED_OUT = 7.0  # about a thousand times less likely than another reading
_LINES_FOR_NUMBERS, _ROWS_FOR_PLAYERS, _MOST_COLUMNS_TRIED = 300, 60, 12
# The surprise of each of these things:
_SLIP, _OTHER_SCORING = 3.0, 4.0  # a hand that is written down wrongly; a table's own scoring
_LOSS_FOR_ALL = 2.5  # a hand in which every side scores below zero
_UNFINISHED_GAME, _GAME_OF_ONE_HAND = 2.0, 5.0
_UNMARKED_BREAK = 5.0  # an unfinished game that the next one follows without any sign
_OTHER_TARGET, _UNCHECKED_END = 5.0, 0.7  # a table that ends its games in its own way, and each end
_OWN_DATE = 2.0  # a hand that has a date or a game's number to itself
_AGAINST_A_HEADING, _SUM_BY_CHANCE = 3.0, 6.0
_OTHER_TABLE_SIZE, _TABLES_OF_SEVERAL_SIZES = 1.0, 3.0
_NAMED_COLUMN_UNUSED = 12.0


@dataclass
class Reading:
    """One way to read the lines. `scale` is 10 where the sheet writes 41 points as 4.1."""

    numbers: str
    scale: int
    parting: endings.Parting
    sorted_lines: sums.Sorted
    fits_rules: bool
    surprise_of_hands: float

    @property
    def games(self) -> list[SheetGame]:
        return self.parting.games


class Reader:
    """`ends` is the value of --ends, and `teams` are those that --players names."""

    def __init__(self, checks: Checks, ends: str | None, teams: Sequence[Sequence[str]]) -> None:
        self._checks, self._ends, self._teams = checks, ends, teams

    def players_among(self, table: WideTable, numbers: str | None) -> list[str]:
        """Return those who play, among the names that head a column of numbers."""
        evidence = table.evidence
        likely = [name for name in evidence if evidence[name] < 0]

        def surprise(names: Sequence[str]) -> float:
            ranked = (
                self._ranked(table.read(names, _ROWS_FOR_PLAYERS), numbers) if names[1:] else []
            )
            if not ranked:
                return math.inf
            sizes = [len(game.totals[-1]) for game in ranked[0].games]
            own = min(each.surprise_of_hands for each in ranked)
            own += _OTHER_TABLE_SIZE * (statistics.mode(sizes) != self._checks.rules.sides)
            own += _TABLES_OF_SEVERAL_SIZES * (len(set(sizes)) > 1)
            left = (
                min(-evidence[name], _NAMED_COLUMN_UNUSED) for name in likely if name not in names
            )
            return own + sum(left) + sum(max(evidence[name], 0) for name in names)

        surprises = {tuple(likely): (first := surprise(likely))}
        margins = {n: min(-e, _NAMED_COLUMN_UNUSED) if e < 0 else e for n, e in evidence.items()}
        doubtful = sorted(evidence, key=lambda name: abs(evidence[name]))[:_MOST_COLUMNS_TRIED]
        for changed in (c for size in (1, 2) for c in itertools.combinations(doubtful, size)):
            if (
                sum(map(margins.__getitem__, changed))
                < min(first, *surprises.values()) + _RULED_OUT
            ):
                names = tuple(name for name in evidence if (name in likely) != (name in changed))
                surprises[names] = surprise(names)
        best, *others = sorted(surprises, key=surprises.__getitem__)
        if surprises[best] == math.inf or max(map(evidence.__getitem__, best)) > 3 * _RULED_OUT:
            raise InputError(
                "it needs the scores of two players or more; head them with their names"
            )
        if others and surprises[others[0]] < surprises[best] + _RULED_OUT:
            unsure = [brief(name) for name in evidence if (name in best) != (name in others[0])]
            options = (shell_line(["--players", ",".join(each)]) for each in (best, others[0]))
            what = "a player, or something else" if len(unsure) == 1 else "players, or not"
            raise InputError(f"{listed(unsure)} may be {what}; add {' or '.join(options)}")
        return list(best)

    def read(self, found: Lines, numbers: str | None) -> Reading:
        """Return the one reading that fits. `numbers` says what they are, if the user has told."""
        ranked = self._ranked(replace(found, lines=found.lines[:_LINES_FOR_NUMBERS]), numbers)
        if not ranked:
            raise InputError("it has no row with a score for each side")
        best, *others = ranked
        if rivals := [each for each in others if _outcome(each) != _outcome(best)]:
            ways = listed([self._described(each) for each in (best, *rivals)], "or")
            raise InputError(f"its numbers may be {ways}; add the option that is right")
        if len(found.lines) > _LINES_FOR_NUMBERS:
            best = self._reading(found, best.numbers, best.scale) or best
        if best.parting.question:
            raise InputError(best.parting.question)
        return best

    def _ranked(self, found: Lines, numbers: str | None) -> list[Reading]:
        """Return the readings that are not ruled out, with the likeliest first."""
        readings = self._readings(found, numbers)
        counts = (sum(len(hand.scores) for hand in _readable_hands(each)) for each in readings)
        count = min(counts, default=0)
        surprises = [self._surprise(each, found, count) for each in readings]
        ranked = sorted(zip(surprises, readings, strict=True), key=lambda pair: pair[0])
        return [each for own, each in ranked if own < ranked[0][0] + _RULED_OUT]

    def _described(self, reading: Reading) -> str:
        games = counted(len(reading.games), "game")
        last = reading.games[-1].totals[-1].items()
        totals = ", ".join(f"{name} {total / reading.scale:g}" for name, total in last)
        ending = "ending" if len(reading.games) == 1 else "the last ending"
        option = _OPTIONS[reading.numbers]
        return f"{_IN_WORDS[reading.numbers]} ({option}: {games}, {ending} {totals})"

    def _readings(self, found: Lines, numbers: str | None) -> list[Reading]:
        """Return a reading for each thing that the numbers may be, at the scale that suits them."""
        if not found.has_scores:
            kinds = [HANDS]
        elif numbers or found.layout == GAMES:
            kinds = (numbers or FINALS).split()
        else:
            kinds = [HANDS, TOTALS, FINALS]
        cells = [number for line in found.lines for number in line.numbers if number]
        has_tenths = sum(isinstance(number, float) for number in cells) > len(cells) / 10
        check = self._checks.usual
        is_small = max(map(abs, cells[:4]), default=0) < check.largest_score / 10
        scales = [10] if has_tenths else [1, 10] if check.may_use_tenths and is_small else [1]
        by_scale = []
        for scale in scales if found.has_scores else [1]:
            readings = (self._reading(found, kind, scale) for kind in kinds)
            by_scale.append(
                [each for each in readings if each and (len(kinds) == 1 or self._may_be(each))]
            )
        # Ten times any scores may reach a target, so final scores say nothing about the scale.
        return min(by_scale, key=lambda own: min((n.surprise_of_hands for n in own[:2]), default=0))

    def _may_be(self, reading: Reading) -> bool:
        """Final scores are considered only if most lines look like them, or have their own date."""
        lines = reading.sorted_lines.hands
        if reading.numbers != FINALS or _own_dates(lines):
            return True
        if any(line.mark & AT_GAME for line in lines):  # several lines share a game's number
            return False
        checks, totals = self._checks, [tuple(game.totals[-1].values()) for game in reading.games]
        is_final = [game.ends_by_the_rules for game in reading.games]
        if not checks.has_target:
            is_final = [
                max(map(abs, own)) > 2 * checks.usual.largest_score
                or (checks.usual.is_strict and bool(checks.judge(own).fault))
                for own in totals
            ]
        return self._checks.rules["max_hands"] > 1 and sum(is_final) > len(lines) / 2

    def _reading(self, found: Lines, numbers: str, scale: int) -> Reading | None:
        checks, lines = self._checks, _in_points(found.lines, scale)
        if (team_size := checks.rules.book.team_size) > 1 or self._teams:
            lines = (
                in_teams(lines, team_size, self._teams)
                if found.has_scores or self._teams
                else lines
            )
        if not found.has_scores:
            own = sums.among_bids(lines)
        elif numbers == TOTALS:
            own = sums.among_totals(lines, checks)
        else:
            own = sums.among_scores(lines, checks, numbers == FINALS)
        if not any(len(line.names) > 1 for line in own.hands):
            return None
        if numbers == FINALS:
            parting = endings.of_finals(own.hands, Scorer(checks, True, True))
            return Reading(
                numbers, scale, parting, own, True, self._surprise_of_finals(parting.games)
            )
        part = endings.of_totals if numbers == TOTALS else endings.of_scores
        parting = part(own.hands, Scorer(checks, True, found.has_scores), self._ends)
        hands = [hand for game in parting.games for hand in game.hands]
        flawed, each_hand = sum(h.breaks_rules for h in hands), checks.usual.evidence_of_passing
        as_ruled = each_hand * sum(bool(hand.fault) for hand in hands) + _SLIP * flawed
        surprise = min(as_ruled, _OTHER_SCORING + each_hand * len(hands))
        fits_rules = flawed <= _MOST_FLAWED * (len(hands) + 2)
        if not fits_rules:
            parting = part(own.hands, Scorer(checks, False, found.has_scores), self._ends)
        if numbers == TOTALS:
            sums.leave_out_grand_total(parting.games, own)
        return Reading(numbers, scale, parting, own, fits_rules, surprise)

    def _surprise_of_finals(self, games: Sequence[SheetGame]) -> float:
        checks, check, found = self._checks, self._checks.usual, []
        for game in games:
            totals = tuple(game.totals[-1].values())
            least = sum(totals) if check.is_strict else min(totals)
            is_final = game.ends_at if checks.has_target else least > check.largest_score
            is_hand = check.is_strict and not checks.judge(totals).fault
            unchecked = _OWN_DATE if checks.has_target else check.evidence_of_passing
            own = 0.0 if is_final else unchecked + check.evidence_of_passing * is_hand
            found.append(own + 2 * _SLIP * (len(totals) < 2))
        return float(sum(found)) + _OTHER_TARGET * (checks.has_target and all(found))

    def _surprise(self, reading: Reading, found: Lines, count: int) -> float:
        """`count` is how many numbers every reading explains."""
        own, games = reading.sorted_lines, reading.games
        surprise = reading.surprise_of_hands + max(count - 2, 0) * math.log(_spread(reading))
        surprise += _AGAINST_A_HEADING * (found.is_named_total and reading.numbers == HANDS)
        surprise += _AGAINST_A_HEADING * len(own.problems)
        surprise += _LOSS_FOR_ALL * sum(max(h.scores) < 0 for h in _readable_hands(reading))
        surprise -= _SUM_BY_CHANCE * sum(reason == sums.SUM for _, reason in own.left_out)
        if reading.numbers == FINALS:
            return surprise
        return surprise + self._surprise_of_ends(games) + _OWN_DATE * _own_dates(own.hands)

    def _surprise_of_ends(self, games: Sequence[SheetGame]) -> float:
        odd = _UNFINISHED_GAME * sum(not game.ends_by_the_rules for game in games)
        for last, game in itertools.pairwise(games):
            is_unmarked = (
                not game.hands[0].line.mark and last.totals[-1].keys() == game.totals[0].keys()
            )
            odd += _UNMARKED_BREAK * (is_unmarked and not last.ends_at)
        surprise = min(odd, _OTHER_TARGET + _UNMARKED_BREAK + _UNCHECKED_END * len(games))
        marked = any(hand.line.mark & AT_DATE for game in games for hand in game.hands[1:])
        single = sum(game.ends_at == 1 < self._checks.usual.most_hands for game in games)
        return surprise + _UNFINISHED_GAME * marked + _GAME_OF_ONE_HAND * single


def _own_dates(lines: Sequence[Line]) -> int:
    """Return how many lines have a date or a game's number to themselves, if most of them do."""
    own = sum(bool(line.mark & (AT_DATE | AT_GAME)) for line in lines[1:])
    return own + 1 if own >= max(0.6 * (len(lines) - 1), 1) else 0


def _readable_hands(reading: Reading) -> Iterator[Hand]:
    hands = (hand for game in reading.games for hand in game.hands)
    return (
        hand for hand in hands if None not in hand.scores and (hand.breaks_rules or not hand.fault)
    )


def _spread(reading: Reading) -> float:
    """Return the mean distance of a score from that player's middle one.

    Running totals that are taken for scores lie much further apart, and so do their differences.
    """
    by_name = defaultdict[str, list[int]](list)
    for hand in _readable_hands(reading):
        for name, score in zip(hand.line.names, hand.scores, strict=True):
            by_name[name].append(score)
    scores = [score for own in by_name.values() for score in own] or [0]
    middles = {
        name: statistics.median(own if len(own) >= _SCORES_FOR_A_MIDDLE else scores)
        for name, own in by_name.items()
    }
    distance = sum(abs(score - middles[name]) for name, own in by_name.items() for score in own)
    return max(distance / len(scores), statistics.fmean(map(abs, scores)) / 5, 1.0)


def _outcome(reading: Reading) -> list[Any]:
    return [(game.is_over, [hand.scores for hand in game.hands]) for game in reading.games]


def _in_points(lines: list[Line], scale: int) -> list[Line]:
    """Return the lines with whole numbers of points. A fraction that is left over is a fault."""

    def converted(line: Line) -> Iterator[int | None]:
        for number in line.numbers:
            is_whole = number is not None and (scale > 1 or isinstance(number, int))
            yield round(number * scale) if is_whole else None

    found = []
    for line in lines:
        odd = [n for n in line.numbers if isinstance(n, float)] if scale == 1 else []
        if scale == 1 and not odd:
            found.append(line)
            continue
        fault = (
            f"{line.names[line.numbers.index(odd[0])]} has {odd[0]}, which is no whole number"
            if odd
            else ""
        )
        found.append(replace(line, numbers=tuple(converted(line)), fault=line.fault or fault))
    return found
