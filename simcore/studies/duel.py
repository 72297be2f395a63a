"""Is A stronger than B, and by how much? A tournament asks that of every pair."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from simcore.cards.streams import derive_seed
from simcore.engine.counting import WHOLE_WIN
from simcore.engine.statistics import FELT_SHARE
from simcore.formats import FORMAT, Json
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy, decider
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import Arm, ArmCounts
from simcore.stats import intervals
from simcore.stats.figures import Figure, total
from simcore.stats.intervals import Estimate
from simcore.stats.metrics import POINTS, RATE, Metric, Quality
from simcore.stats.ratings import ELO_SCALE, Pairing, finite_share, fit_edges, fit_ratings
from simcore.studies import run
from simcore.studies.study import Progress, Request, Study
from simcore.studies.versions import costly_habits, is_check_settled, usual_margin
from simcore.text import listed

SKILL_METRICS = {
    "win_share": Metric(
        "Share of wins",
        RATE,
        total,
        "takes {} (more|less) of the wins",
        quality=Quality(
            "Better player's wins", "the part of skill", "takes {} of the wins", FELT_SHARE
        ),
    ),
    "advantage": Metric("Edge, points a hand", POINTS, total, "gains {} points a hand (more|less)"),
}
ADDING_UP = "exchange"  # names the method of explaining, since stored duels may have an earlier one
MARGIN = 0.01
MAX_GAMES = 1_000_000
_HABIT_HANDS = 200
_PART_OF_EDGE = 0.1  # how well each part must be known before an explained duel stops


def duel_arm(rules: RuleSet, one: Strategy, other: Strategy, seed: int, single_hands: bool) -> Arm:
    """Return an arm with every way to give the sides to the two strategies, except all to one.

    Entrant 2k is `one` and 2k + 1 is `other`, in the games where `one` has k + 1 sides.
    """
    seatings = []
    for owners in itertools.product((0, 1), repeat=rules.sides):
        if 0 < owners.count(0) < rules.sides:
            mix = 2 * (owners.count(0) - 1)
            seatings.append(tuple(mix + owner for owner in owners) * rules.book.team_size)
    return Arm(rules, (one, other) * (rules.sides - 1), tuple(seatings), seed, single_hands)


@dataclass(frozen=True)
class Match:
    """A against B. They are seated in the order of their names, so swapping them mirrors it."""

    a: Strategy
    b: Strategy

    @property
    def _a_place(self) -> int:
        return int(self.a.name > self.b.name)

    def arm(self, rules: RuleSet, seed: int, single_hands: bool) -> Arm:
        pair = (self.b, self.a) if self._a_place else (self.a, self.b)
        return duel_arm(rules, *pair, seed, single_hands)

    def with_exchanged(self, arm: Arm, kinds: Sequence[str]) -> Arm:
        """Return the same seatings, with A and B making these kinds of decision for each other."""

        def helped(own: Strategy, other: Strategy) -> Strategy:
            name = f"{own.name} with the {listed(kinds)} of {other.name}"
            return replace(own, name=name, stand_in=other, stand_in_kinds=tuple(kinds))

        first, second = arm.entrants[:2]
        pair = helped(first, second), helped(second, first)
        return replace(arm, entrants=pair * (len(arm.entrants) // 2))

    def entrants(self, counts: ArmCounts) -> tuple[list[int], list[int]]:
        """Return the entrants of A and of B. Each list starts with the mix in which it is alone."""
        first, second = (list(range(place, len(counts.arm.entrants), 2)) for place in (0, 1))
        return (second[::-1], first) if self._a_place else (first, second[::-1])

    def figures(self, counts: ArmCounts) -> dict[str, Figure]:
        return match_figures(counts, *self.entrants(counts))

    def edge(
        self, points: Figure, counts: ArmCounts, anytime: bool, kind: str | None = None
    ) -> Estimate:
        """Estimate A's edge, or the part of it that comes from one kind of decision."""
        family, jump = counts.arm.rules.family, run.points_jump(counts)
        decisions = family.notation.kinds[kind].decisions if kind else family.notation.functions
        functions = (family.notation.functions[each] for each in decisions)
        are_same = all(
            decider(self.a, each, family.name) == decider(self.b, each, family.name)
            for each in functions
        )
        return intervals.mean(points, counts.tally, anytime, 0.0 if are_same else jump)

    def estimates(self, counts: ArmCounts, anytime: bool = False) -> dict[str, Estimate]:
        figures = self.figures(counts)
        share = intervals.rate(figures["win_share"], counts.tally, anytime, share_jump(counts))
        edge = self.edge(figures["advantage"], counts, anytime)
        if edge == intervals.exactly(0.0) and self.a == self.b:  # it mirrors itself in each block
            share = intervals.exactly(0.5)
        return {"win_share": share, "advantage": edge, "elo": _as_elo(share, counts.count("games"))}

    def describe(self, counts: ArmCounts, margin: float, anytime: bool = False) -> Json:
        found = self.estimates(counts, anytime)
        names = self.a.name, self.b.name
        entrants = self.entrants(counts)
        return {
            "a": names[0],
            "b": names[1],
            "verdict": verdict(found, margin, counts.arm.single_hands),
            "margin": margin,
            "anytime": anytime,
            **found,
            "strategies": [
                {
                    "name": name,
                    **run.strategy_estimates(counts, *own),
                    **_breakdowns(counts, own[0] % 2),
                }
                for name, own in zip(names, entrants, strict=True)
            ],
            "alone": [
                {"name": name, **run.strategy_estimates(counts, own[0])}
                for name, own in zip(names, entrants, strict=True)
                if counts.arm.rules.sides > 2
            ],
        }


def share_jump(counts: ArmCounts) -> float:
    """Return how far A's share of the wins falls if a blunder costs one seat a block's game.

    A holds that seat in half the seatings, and B holds the new winner's in about half of those.
    """
    seatings = len(counts.arm.seatings)
    return (seatings + 2) / (4 * seatings) / max(counts.tally.blocks, 1)


def _breakdowns(counts: ArmCounts, rival: int) -> Json:
    """A duel that was stored before these were counted has none."""
    own = replace(counts, owner=f"rivals.{rival}.")
    if not counts.arm.by_rival or own["position_hands.0"].value is None:
        return {}
    return {"breakdowns": run.describe_breakdowns(own)}


def match_figures(counts: ArmCounts, a: list[int], b: list[int]) -> dict[str, Figure]:
    rules = counts.arm.rules
    wins = total(counts[f"entrants.{entrant}.wins"] for entrant in a)
    points = [run.strategy_figures(counts, *own)["points_per_hand"] for own in (a, b)]
    share = wins / counts["games"] / int(WHOLE_WIN * rules.book.team_size)
    return {"win_share": share, "advantage": (points[0] - points[1]) * rules.book.sign}


def _as_elo(share: Estimate, games: int) -> Estimate:
    def elo(bound: float | None) -> float | None:
        if bound is None:
            return None
        kept = finite_share(bound, games)
        return ELO_SCALE * (math.log(kept) - math.log(1 - kept))

    return {"value": elo(share["value"]), "low": elo(share["low"]), "high": elo(share["high"])}


def verdict(found: dict[str, Estimate], margin: float, by_points: bool) -> str:
    """Single hands are played for points, and games for the win."""
    judged, level = (found["advantage"], 0.0) if by_points else (found["win_share"], 0.5)
    low, high = found["win_share"]["low"], found["win_share"]["high"]
    if judged["low"] is None or judged["high"] is None or low is None or high is None:
        return "undecided"
    if judged["low"] > level or judged["high"] < level:
        return "a" if judged["low"] > level else "b"
    return "equal" if 0.5 - margin <= low and high <= 0.5 + margin else "undecided"


class Duel(Study):
    """To explain a duel, further arms play the same deals with the two exchanging decisions.

    They exchange the first kind of decision, then the first two kinds, and so on. With every kind
    exchanged, the edge is reversed. So half of what each step takes from the edge is that kind's
    part, and the parts add up to the edge.
    """

    def __init__(self, request: Request) -> None:
        self._match = Match(*request.strategies)
        self._anytime = request.games is None
        arm = self._match.arm(request.variants[0], request.seed, request.single_hands)
        asked = arm.rules.family.notation.decisions_asked(arm.rules.book)
        explains = request.settings.get("explain")
        kinds = arm.rules.family.notation.kinds.items() if explains else ()
        self._kinds = [name for name, kind in kinds if asked.intersection(kind.decisions)]
        steps = range(1, len(self._kinds) + 1)
        arms = [self._match.with_exchanged(arm, self._kinds[:step]) for step in steps]
        pairs = [(later, earlier) for later in steps for earlier in range(later)]
        super().__init__(request, [replace(arm, by_rival=True), *arms], pairs)

    @property
    def seconds(self) -> None:
        return None

    @property
    def looks(self) -> bool:
        return True

    def look(self, progress: Progress) -> bool:
        counts = self.counts(progress.tally)
        found = self._match.estimates(counts, anytime=True)
        progress.notes.append({"games": counts.count("games"), **found})
        judged = verdict(found, self.request.settings["margin"], self.request.single_hands)
        margin = usual_margin(counts.arm.rules, run.score_deviation(counts))
        wanted = max(_PART_OF_EDGE * abs(found["advantage"]["value"] or 0), margin)
        parts = (self._match.edge(p, counts, True, kind) for kind, p in self._parts(counts).items())
        is_explained = all(intervals.half_width(part) <= wanted for part in parts)
        if (least := self.request.settings.get("fail_below")) is None:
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

    def _explanation(self, counts: ArmCounts) -> Json:
        parts, tally = self._parts(counts), counts.tally
        found = {k: self._match.edge(part, counts, self._anytime, k) for k, part in parts.items()}
        sizes = (intervals.sample_size(part, tally) for part in parts.values())
        clear = intervals.holm(list(map(intervals.p_value, found.values(), sizes)))
        clear_kinds = list(itertools.compress(found, clear))
        return {"explanation": found, "explained_by": ADDING_UP, "clear_kinds": clear_kinds}

    def result(self, progress: Progress) -> Json:
        counts, settings = self.counts(progress.tally), self.request.settings
        heading = self.heading(progress)
        if self._anytime:
            limit = ("--max-games", settings["max_games"]) * (settings["max_games"] != MAX_GAMES)
            heading = self.request.heading(progress.complete, progress.timing, *limit)
        duel = self._match.describe(counts, settings["margin"], self._anytime)
        duel |= self._explanation(counts) if self._kinds else {}
        if (least := settings.get("fail_below")) is not None:
            duel |= {"fail_below": least, "failed": intervals.lies_below(duel["advantage"], least)}
        return heading | duel | {"looks": progress.notes} | run.describe_play(counts)

    def add_habits(self, result: Json, adapter: Adapter) -> None:
        request, rules = self.request, self.request.variants[0]
        if self._kinds and rules.family.guide:
            weaker = self._match.a if result["advantage"]["value"] < 0 else self._match.b
            hands, seed = min(result["hands"], _HABIT_HANDS), derive_seed(request.seed, "habits")
            habits = costly_habits(weaker, rules, hands, seed, request.options, adapter)
            result |= {"weaker": weaker.name, "habits": habits}


class Tournament(Study):
    def __init__(self, request: Request) -> None:
        self._matches = [Match(*pair) for pair in itertools.combinations(request.strategies, 2)]
        arms = []
        for match in self._matches:
            seed = derive_seed(request.seed, str(sorted([match.a.name, match.b.name]))) >> 16
            arms.append(match.arm(request.variants[0], seed, request.single_hands))
        super().__init__(request, arms, [])

    def result(self, progress: Progress) -> Json:
        names = [strategy.name for strategy in self.request.strategies]
        pairs: list[Json] = []
        pairings = []
        for number, match in enumerate(self._matches):
            counts = self.counts(progress.tally, number)
            heading = {"format": FORMAT, "kind": "duel", "seed": counts.arm.seed}
            pairs.append(heading | match.describe(counts, MARGIN) | run.describe_play(counts))
            places = names.index(match.a.name), names.index(match.b.name)
            share, edge = match.figures(counts)["win_share"], pairs[-1]["advantage"]
            pairings.append(
                Pairing(*places, share, counts.count("games"), edge, share_jump(counts))
            )
        elos = fit_ratings(len(names), pairings, progress.tally)
        ratings: list[Json] = [
            {"name": name, "elo": elo, "edge": edge}
            for name, elo, edge in zip(names, elos, fit_edges(len(names), pairings), strict=True)
        ]
        measure = "edge" if self.request.single_hands else "elo"
        return self.heading(progress) | {
            **{
                key: pairs[0][key] for key in ("base", "changes", "rules", "single_hands", "blocks")
            },
            **{key: sum(pair[key] for pair in pairs) for key in ("games", "hands", "capped")},
            "ranked_by": measure,
            "ratings": sorted(ratings, key=lambda each: -(each[measure]["value"] or 0)),
            "pairs": pairs,
        }
