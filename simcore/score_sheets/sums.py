"""Finds the lines of a score sheet that are no hands: sums, other summaries, and doubles."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from simcore.score_sheets import headings
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.games import SheetGame
from simcore.score_sheets.lines import Line, falls_back
from simcore.score_sheets.tables import AT_GAP

SUM = "it is the sum of rows above it"
_SUMMARY = "it is a summary, and no hand"
_LONG_SUM = 4  # a hand is almost never the sum of so many hands before it
_LINES_TRIED = 100


@dataclass
class Sorted:
    """The lines that are hands, and the others with the reasons."""

    hands: list[Line] = field(default_factory=list)
    left_out: list[tuple[Line, str]] = field(default_factory=list)
    problems: list[tuple[Line, str]] = field(default_factory=list)
    _mark: int = 0  # of the lines that have been left out since the last hand

    def keep(self, line: Line) -> None:
        self.hands.append(replace(line, mark=line.mark | self._mark) if self._mark else line)
        self._mark = 0

    def leave_out(self, line: Line, reason: str, is_problem: bool = False) -> None:
        (self.problems if is_problem else self.left_out).append((line, reason))
        self._mark |= line.mark | AT_GAP * (not is_problem or bool(line.label))

    def is_summary(self, line: Line) -> bool:
        """Return whether the label, such as "Wins", makes the line a summary and not a hand."""
        return bool(line.label and (headings.summary_in(line.label) or self._mark))

    def is_double(self, line: Line) -> bool:
        """Whether a line repeats the hand before it, with that hand's number."""
        if line.hand is None or not self.hands or line.mark & ~AT_GAP:
            return False
        return (line.hand, line.numbers) == (self.hands[-1].hand, self.hands[-1].numbers)


def _fingerprints(lines: list[Line]) -> list[int]:
    """Return a number for each line, so that the sum of some lines has the sum of their numbers.

    Each name has a large random weight. That makes the search for sums quick, whoever played.
    """
    chance = random.Random(0)
    weights = defaultdict[str, int](lambda: chance.getrandbits(60))
    return [
        sum([weights[name] * n for name, n in zip(line.names, line.numbers, strict=True) if n])
        for line in lines
    ]


def _has_hand_numbers(lines: list[Line]) -> bool:
    return sum(line.hand is not None for line in lines) > len(lines) / 3


def among_scores(lines: list[Line], checks: Checks, are_finals: bool) -> Sorted:
    """Sort lines that hold the scores of hands, or of whole games.

    A hand may equal the sum of the last few by chance, so a sum needs one more sign.
    """
    found, prints = Sorted(), _fingerprints(lines)
    is_numbered = _has_hand_numbers(lines)
    is_impossible = _test_of_hands(lines, checks, are_finals)
    total = 0
    # Each running total has the number of hands that reached it, and whether a mark follows them.
    reached = {0: (0, True)}
    for place, (line, own) in enumerate(zip(lines, prints, strict=True)):
        is_unnumbered = is_numbered and line.hand is None
        is_called_sum = headings.summary_in(line.label) == headings.TOTAL
        if own and not line.fault and (start := reached.get(total - own)):
            count, is_marked = len(found.hands) - start[0], start[1]
            is_last = place + 1 == len(lines) or bool(lines[place + 1].mark)
            # Some sheets write the totals under every hand.
            alternates = place + 2 < len(lines) and prints[place + 2] == own + prints[place + 1]
            is_plain = count >= _LONG_SUM or alternates or (is_last and count > 1 + are_finals)
            is_large = count > 1 and not are_finals and is_impossible(line)
            if (
                is_called_sum
                or is_unnumbered
                or is_large
                or (is_marked and is_plain and line.hand is None)
            ):
                found.leave_out(line, SUM)
                reached[total] = len(found.hands), True
                continue
        if is_called_sum:
            found.leave_out(line, "it is called a sum, but the rows above add up otherwise", True)
        elif found.is_summary(line):
            found.leave_out(line, _SUMMARY)
        elif is_unnumbered and not are_finals and _is_too_large(line, checks):
            found.leave_out(line, "it looks like a sum, but the rows above add up otherwise", True)
        elif found.is_double(line):
            found.leave_out(line, "it repeats the row above", True)
        else:
            if line.mark:
                reached[total] = reached.get(total, (len(found.hands),))[0], True
            found.keep(line)
            total += own
            reached.setdefault(total, (len(found.hands), False))
    return found


def _is_too_large(line: Line, checks: Checks) -> bool:
    known = [number for number in line.numbers if number] or [0]
    return checks.reaches_limit(known) or max(map(abs, known)) > 2 * checks.usual.largest_score


def _test_of_hands(lines: list[Line], checks: Checks, are_finals: bool) -> Callable[[Line], bool]:
    """Return a test of whether a line cannot be a hand. It asks the rules if they mostly fit."""

    def breaks_rules(line: Line) -> bool:
        return bool(checks.judge(tuple(n or 0 for n in line.numbers), line.bids).fault)

    tried = [] if are_finals else lines[:_LINES_TRIED]
    fits = sum(map(breaks_rules, tried)) <= len(tried) * 0.55
    return lambda line: _is_too_large(line, checks) or (fits and breaks_rules(line))


def among_totals(lines: list[Line], checks: Checks) -> Sorted:
    """Sort lines that hold running totals. A game may start with zeros, or repeat its end."""
    found = Sorted()
    is_numbered = _has_hand_numbers(lines)
    for place, line in enumerate(lines):
        last = found.hands[-1] if found.hands else None
        is_repeated = last is not None and (last.names, last.numbers) == (line.names, line.numbers)
        if is_repeated and not _is_hand_without_points(
            lines[place : place + 3], is_numbered, checks
        ):
            found.leave_out(line, "it repeats the totals above it")
        elif found.is_summary(line):
            found.leave_out(line, _SUMMARY)
        elif found.is_double(line):
            found.leave_out(line, "it repeats the row above", True)
        elif not (line.hand or line.fault or line.bids or any(line.numbers)):
            found.leave_out(line, "it holds the totals before the first hand")
        else:
            found.keep(line)
    return found


def _is_hand_without_points(lines: list[Line], is_numbered: bool, checks: Checks) -> bool:
    """Whether the first of these lines is a hand, although its totals are those of the last."""
    line, *after = lines
    if line.hand or line.size or line.bids:
        return True
    if is_numbered or line.label or checks.usual.is_strict or len(after) < 2:
        return False
    return not (after[0].mark or after[0].names != line.names or falls_back(line, after[0]))


def leave_out_grand_total(games: list[SheetGame], found: Sorted) -> None:
    """Take a last line out of games of running totals, if it is the sum of all their results."""
    last = games[-1].hands[-1].line
    results = [game.totals[-1] for game in games[:-1]] + games[-1].totals[-2:-1]
    sums = tuple(sum(each.get(name, 0) for each in results) for name in last.names)
    if len(results) > 1 and last.numbers == sums and last.hand is None:
        found.left_out.append((last, SUM))
        del games[-1].hands[-1], games[-1].totals[-1]
        games[:] = [game for game in games if game.hands]


def among_bids(lines: list[Line]) -> Sorted:
    """Sort lines that hold only bids and tricks."""
    found = Sorted()
    for line in lines:
        if found.is_summary(line):
            found.leave_out(line, _SUMMARY)
        else:
            found.keep(line)
    return found
