"""Is A stronger than B, and by how much?"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

from simcore import limits
from simcore.cards.streams import derive_seed
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.results.common import Heading
from simcore.results.strength import DuelResult, Look
from simcore.runs.commands import optional
from simcore.runs.experiment import ArmCounts
from simcore.stats import intervals
from simcore.stats.figures import Figure
from simcore.studies.describing import score_deviation
from simcore.studies.judging.versions import costly_habits, is_check_settled, usual_margin
from simcore.studies.request import Request, Settings
from simcore.studies.strength.match import MARGIN, Match, verdict
from simcore.studies.study import Progress, Study
from simcore.text import parse_count, parse_fraction, parse_points

MAX_GAMES = 1_000_000
_HABIT_HANDS = 200
_PART_OF_EDGE = 0.1  # how well each part must be known before an explained duel stops


class DuelSettings(Settings, frozen=True):
    kind: ClassVar[str] = "duel"

    margin: float
    max_games: int
    explain: bool
    fail_below: float | None = None

    @classmethod
    def read(
        cls, margin: float | str, max_games: object, explain: bool, fail_below: float | str | None
    ) -> Self:
        return cls(
            margin=parse_fraction(margin, "--margin"),
            max_games=parse_count(max_games, "--max-games", limits.GAMES),
            explain=bool(explain),
            fail_below=parse_points(fail_below, "--fail-below"),
        )

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        return [
            *optional("--margin", self.margin, MARGIN),
            *optional("--explain", self.explain),
            *optional("--fail-below", self.fail_below),
        ]


class Duel(Study[DuelSettings, DuelResult]):
    """To explain a duel, further arms play the same deals with the two exchanging decisions.

    They exchange the first kind of decision, then the first two kinds, and so on. With every kind
    exchanged, the edge is reversed. So half of what each step takes from the edge is that kind's
    part, and the parts add up to the edge.
    """

    def __init__(self, request: Request[DuelSettings]) -> None:
        self._match = Match(*request.strategies)
        self._anytime = request.games is None
        arm = self._match.arm(request.variants[0], request.seed, request.single_hands)
        asked = arm.rules.family.notation.decisions_asked(arm.rules.book)
        kinds = arm.rules.family.notation.kinds.items() if request.settings.explain else ()
        self._kinds = [name for name, kind in kinds if asked.intersection(kind.decisions)]
        steps = range(1, len(self._kinds) + 1)
        arms = [self._match.with_exchanged(arm, self._kinds[:step]) for step in steps]
        pairs = [(later, earlier) for later in steps for earlier in range(later)]
        super().__init__(request, [replace(arm, by_rival=True), *arms], pairs)

    @property
    def last_block(self) -> int:
        return math.ceil((self.request.games or self.settings.max_games) / self.games_per_block)

    @property
    def looks(self) -> bool:
        return True

    def look(self, progress: Progress) -> bool:
        counts = self.counts(progress.tally)
        found = self._match.estimates(counts, anytime=True)
        progress.notes.append(Look(games=counts.count("games"), **found))
        judged = verdict(found, self.settings.margin, self.request.single_hands)
        margin = usual_margin(counts.arm.rules, score_deviation(counts))
        wanted = max(_PART_OF_EDGE * abs(found["advantage"]["value"] or 0), margin)
        parts = (self._match.edge(p, counts, True, kind) for kind, p in self._parts(counts).items())
        is_explained = all(intervals.half_width(part) <= wanted for part in parts)
        if (least := self.settings.fail_below) is None:
            is_settled = judged != "undecided"
        else:
            tolerated = margin if judged == "equal" else 0.0
            is_settled = is_check_settled(found["advantage"], least, tolerated)
        return self._anytime and is_settled and is_explained

    def _parts(self, counts: ArmCounts) -> dict[str, Figure]:
        """Return the part of A's edge that comes from each kind of decision."""
        arms = (self.counts(counts.tally, number) for number in range(len(self.experiment.arms)))
        edges = [self._match.figures(each)["advantage"] for each in arms]
        steps = [(before - after) / 2 for before, after in itertools.pairwise(edges)]
        # Players who draw random numbers reverse the edge only up to a little luck. The kinds that
        # make any difference share that luck equally.
        parts = dict(zip(self._kinds, steps, strict=True))
        sharing = [kind for kind, step in parts.items() if step.value] or self._kinds
        luck = (edges[0] + edges[-1]) / 2
        return parts | {kind: parts[kind] + luck / len(sharing) for kind in sharing}

    def _explain(self, counts: ArmCounts, result: DuelResult) -> None:
        parts, tally = self._parts(counts), counts.tally
        found = {k: self._match.edge(part, counts, self._anytime, k) for k, part in parts.items()}
        sizes = (intervals.sample_size(part, tally) for part in parts.values())
        clear = intervals.holm(list(map(intervals.p_value, found.values(), sizes)))
        result["explanation"], result["explained_by"] = found, "exchange"
        result["clear_kinds"] = list(itertools.compress(found, clear))

    def heading(self, progress: Progress) -> Heading:
        if not self._anytime:
            return super().heading(progress)
        limit = optional("--max-games", self.settings.max_games, MAX_GAMES)
        return self.request.heading(progress.complete, progress.timing, limit)

    def result(self, progress: Progress) -> DuelResult:
        counts = self.counts(progress.tally)
        duel = self._match.describe(counts, self.settings.margin, self._anytime)
        result: DuelResult = {**self.heading(progress), **duel, "looks": progress.notes}
        if self._kinds:
            self._explain(counts, result)
        if (least := self.settings.fail_below) is not None:
            result["fail_below"] = least
            result["failed"] = intervals.lies_below(duel["advantage"], least)
        return result

    def add_habits(self, result: DuelResult, adapter: Adapter) -> None:
        request, rules = self.request, self.request.variants[0]
        if self._kinds and rules.family.guide:
            weaker = self._match.a if intervals.value_of(result["advantage"]) < 0 else self._match.b
            hands, seed = min(result["hands"], _HABIT_HANDS), derive_seed(request.seed, "habits")
            result["weaker"] = weaker.name
            found = costly_habits(weaker, rules, hands, seed, request.options, adapter)
            result["habits"], result["bidding"] = found
