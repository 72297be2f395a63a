"""Adds up the lines of one game of a score sheet, and notes the hands that cannot be right."""

import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from simcore.engine.score_checks import Numbers, Verdict
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.lines import Line
from simcore.text import counted


class Hand(NamedTuple):
    """`scores` go by the line's names. They count for the players' edges unless it has a fault."""

    line: Line
    scores: Numbers
    fault: str
    breaks_rules: bool  # whether the fault is that the rules cannot give these scores
    counts: Mapping[str, int]  # what it adds to the counters of a run


@dataclass
class SheetGame:
    """A game of a sheet. In a sheet of final scores it has one `Hand`, which holds those."""

    hands: list[Hand] = field(default_factory=list)
    totals: list[dict[str, int]] = field(default_factory=list)  # after each hand, by name
    # How far a total may lie below and above the one that is known, where a cell cannot be read.
    doubts: dict[str, tuple[int, int]] = field(default_factory=dict)
    may_end_at: int = 0  # the first number of hands after which the rules may end it, or 0
    ends_at: int = 0  # and the first after which they surely do
    is_over: bool = False
    is_forfeit: bool = False

    @property
    def ends_by_the_rules(self) -> bool:
        return 0 < self.may_end_at <= len(self.hands) <= (self.ends_at or len(self.hands))

    @property
    def runs_past_its_end(self) -> bool:
        return 0 < self.ends_at < len(self.hands)

    @property
    def is_whole(self) -> bool:
        """Whether every total is known, and every player sat through all the hands."""
        size = len(self.totals[-1])
        return not self.doubts and all(len(hand.line.names) == size for hand in self.hands)

    def winners(self, sign: int) -> list[str]:
        """Return the winners, or nobody if the game is unfinished or its outcome is not certain."""
        if not self.is_over:
            return []
        sign = 1 if self.is_forfeit else sign
        ranges = {
            name: sorted(sign * (total + each) for each in self.doubts.get(name, (0, 0)))
            for name, total in self.totals[-1].items()
        }
        best = max(low for low, _ in ranges.values())
        leaders = [name for name, (_, high) in ranges.items() if high >= best]
        is_certain = len(leaders) == 1 or not self.doubts.keys() & leaders
        # Where the lowest total wins, a player gains by missing a hand.
        has_missed = sign < 0 and any(n not in h.line.names for n in leaders for h in self.hands)
        return leaders if is_certain and not has_missed else []


class Scorer:
    """Makes games from lines. Without `is_checked`, any scores are taken as they stand."""

    def __init__(self, checks: Checks, is_checked: bool, has_scores: bool) -> None:
        self.checks, self.is_checked, self._has_scores = checks, is_checked, has_scores
        self._usual, self._resets = checks.usual, checks.usual.resets if is_checked else {}

    def from_scores(self, lines: Sequence[Line], start: int, stops: bool) -> SheetGame:
        """Add up the hands' scores from `start` on. With `stops`, stop at the game's end."""
        game, totals, carried = SheetGame(), dict[str, int](), dict[int, int]()
        for place in range(start, len(lines)):
            line = lines[place]
            numbers, fault = self._numbers_in(line, {})
            if not self._has_scores:
                numbers, fault = self._scored(line, place - start, carried, fault)
            hand = self._judged(line, numbers, fault)
            game.hands.append(hand)
            if hand.fault:
                numbers = self._with_doubts(game, line, numbers)
            totals = totals.copy()
            for name, score in zip(line.names, numbers, strict=True):
                total = totals.get(name, 0) + score
                totals[name] = self._resets.get(total, total) if score else total
            self._add_totals(game, totals)
            if stops and game.may_end_at == game.ends_at > 0:
                break
        return game

    def from_totals(self, lines: Sequence[Line]) -> SheetGame:
        game, totals, unknown = SheetGame(), dict[str, int](), set[str]()
        for line in lines:
            numbers, fault = self._numbers_in(line, totals)
            if not fault and unknown.intersection(line.names):
                fault = "a total of the hand before is unknown"
            scores = numbers if fault else self.scores_between(totals, line)[0]
            game.hands.append(self._judged(line, scores, fault))
            totals = totals.copy()
            for name, number in zip(line.names, numbers, strict=True):
                totals[name] = totals.get(name, 0) if number is None else number
                low, high = game.doubts.pop(name, (0, 0))
                if number is None:
                    most = self._usual.largest_score
                    game.doubts[name] = low - most, high + most
            unknown = set(game.doubts)
            self._add_totals(game, totals)
        return game

    def from_finals(self, line: Line) -> SheetGame:
        present = tuple(name for name in line.names if name not in line.blanks)
        line = line.seated(present or line.names[:1])
        fault = line.fault or ("a final score is missing" if len(line.names) < 2 else "")
        totals = {name: n or 0 for name, n in zip(line.names, line.numbers, strict=True)}
        game = SheetGame([Hand(line, tuple(totals.values()), fault, False, {})], [totals])
        unknown = (name for name, n in zip(line.names, line.numbers, strict=True) if n is None)
        game.doubts = dict.fromkeys(line.names if len(totals) < 2 else unknown, (-(10**9), 10**9))
        game.is_forfeit = not fault and sorted(totals.values()) == [0, 1]
        is_over = not self.checks.has_target or self.checks.is_over(totals.values(), 1)
        game.may_end_at = game.ends_at = int((is_over and not fault) or game.is_forfeit)
        return game

    def scores_between(self, totals: Mapping[str, int], line: Line) -> tuple[Numbers, bool]:
        """Return the scores that lead from some totals to a line's, and if they are possible."""
        before, after = (
            [totals.get(name, 0) for name in line.names],
            self._numbers_in(line, totals)[0],
        )
        after = tuple(old if n is None else n for old, n in zip(before, after, strict=True))
        reached = [[n, *(key for key, to in self._resets.items() if to == n)] for n in after]
        ways = [tuple(map(operator.sub, each, before)) for each in itertools.product(*reached)]
        sound = [scores for scores in ways if not self._verdict(scores, line).fault]
        return (sound or ways)[0], bool(sound)

    def _verdict(self, scores: Numbers, line: Line) -> Verdict:
        return self.checks.judge(scores, line.bids) if self.is_checked else Verdict()

    def _numbers_in(self, line: Line, if_blank: Mapping[str, int]) -> tuple[Numbers, str]:
        """Return a line's numbers, with None for those that are unknown, and what is wrong."""
        if line.blanks and self._usual.blank_is_zero:
            pairs = zip(line.names, line.numbers, strict=True)
            return tuple(
                if_blank.get(n, 0) if n in line.blanks else x for n, x in pairs
            ), line.fault
        if line.blanks and not line.fault:
            return line.numbers, f"{line.blanks[0]} has no score"
        is_alone = len(line.names) < 2
        return line.numbers, line.fault or ("it has only one score" if is_alone else "")

    def _scored(
        self, line: Line, hand: int, carried: dict[int, int], fault: str
    ) -> tuple[Numbers, str]:
        """Score a hand from its bids and tricks."""
        check, bids = self.checks.of(len(line.names)), [bid for bid in line.bids if bid]
        is_known = len(bids) == len(line.names) and all(bid.tricks for bid in bids)
        scores = check.scores_of(bids, hand, carried) if check and is_known else None
        unknown: Numbers = (None,) * len(line.names)  # type: ignore[assignment]
        return scores or unknown, fault or (
            "" if scores else "its bids and tricks do not give a score"
        )

    def _judged(self, line: Line, scores: Numbers, fault: str) -> Hand:
        if fault := fault or (line.bids and self._miscount(line)) or "":
            return Hand(line, scores, fault, len(line.names) < 2, {})
        verdict = self._verdict(scores, line)
        return Hand(line, scores, verdict.fault, bool(verdict.fault), verdict.counts)

    def _miscount(self, line: Line) -> str:
        """Describe the fault if the tricks taken do not add up to the hand's size."""
        check = self.checks.of(len(line.names)) if self.is_checked else None
        size = line.size or (check and check.tricks_in_every_hand)
        if size and all(bid and bid.tricks for bid in line.bids):
            taken = sum(sum(bid.tricks) for bid in line.bids if bid)
            if taken != size:
                return (
                    f"the tricks add up to {taken}, but the hand has {counted(int(size), 'card')}"
                )
        return ""

    def _with_doubts(self, game: SheetGame, line: Line, scores: Numbers) -> Numbers:
        """Return what a flawed hand adds to the totals, and note what is left in doubt.

        A score counts as it did at the table, unless it cannot be read or is far too large. The
        other scores of the hand may then tell what it was.
        """
        most = self._usual.largest_score
        unknown = [
            n for n, x in enumerate(scores) if x is None or (self.is_checked and abs(x) > 2 * most)
        ]
        known = list(scores)
        for place in unknown:
            fitting = list(self._fitting(scores, place)) if len(unknown) == 1 else []
            known[place] = fitting[0] if len(fitting) == 1 else 0
            if len(fitting) != 1:
                low, high = game.doubts.get(line.names[place], (0, 0))
                lowest, highest = (fitting[0], fitting[-1]) if fitting else (-most, most)
                game.doubts[line.names[place]] = low + lowest, high + highest
        return tuple(known)

    def _fitting(self, scores: Numbers, place: int) -> Iterator[int]:
        most = self._usual.largest_score
        for score in range(-most, most + 1) if self.is_checked and self._usual.is_strict else ():
            if not self.checks.judge((*scores[:place], score, *scores[place + 1 :])).fault:
                yield score

    def _add_totals(self, game: SheetGame, totals: dict[str, int]) -> None:
        game.totals.append(totals)
        if game.ends_at:
            return
        hands, cases = len(game.totals), [list(totals.values())]
        if game.doubts:
            cases = [
                [total + game.doubts.get(name, (0, 0))[end] for name, total in totals.items()]
                for end in (0, 1)
            ]
        endings = [self.checks.is_over(each, hands) for each in cases]
        game.may_end_at = game.may_end_at or hands * any(endings)
        game.ends_at = hands * all(endings)
