"""Two strategies against each other: how they are seated, and how they stand."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from simcore.engine.state import USUAL_SEATS
from simcore.engine.statistics import FELT_SHARE
from simcore.players.specs import Strategy, decider
from simcore.results.judging import Verdict
from simcore.results.play import StrategyFigures
from simcore.results.strength import Confirmation, Duel, Standing
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import Arm, ArmCounts, Seats
from simcore.stats import intervals
from simcore.stats.figures import Figure, total
from simcore.stats.intervals import Estimate
from simcore.stats.metrics import POINTS, RATE, Metric, Quality
from simcore.stats.ratings import ELO_SCALE, finite_share
from simcore.studies import describing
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
MARGIN = 0.01  # two strategies are equal if their shares of the wins are this near a half


def duel_arm(
    rules: RuleSet,
    one: Strategy,
    other: Strategy,
    seed: int,
    single_hands: bool,
    alternate: bool = False,
) -> Arm:
    """Return an arm with every way to give the sides to the two strategies, except all to one.

    Entrant 2k is `one` and 2k + 1 is `other`, in the games where `one` has k + 1 sides.
    A table of more than six has too many ways, and gets a balanced choice of them.
    With `alternate` there are only the two ways in which the strategies have every other side.
    """
    sides = rules.sides
    in_turn = tuple(tuple((first + side) % 2 for side in range(sides)) for first in (0, 1))
    if sides > USUAL_SEATS:
        chosen = in_turn if alternate else _balanced_seatings(sides)
        return Arm(rules, (one, other), chosen, seed, single_hands)
    seatings = []
    for owners in in_turn if alternate else itertools.product((0, 1), repeat=sides):
        if 0 < owners.count(0) < sides:
            mix = 2 * (owners.count(0) - 1)
            seatings.append(tuple(mix + owner for owner in owners) * rules.book.team_size)
    return Arm(rules, (one, other) * (sides - 1), tuple(seatings), seed, single_hands)


def _balanced_seatings(seats: int) -> tuple[Seats, ...]:
    """Return 22 seatings in which any two seats have each pair of owners about equally often.

    They are the rows of Plackett and Burman's design for 11 factors, each with its mirror image.
    """
    squares = {number * number % 11 for number in range(11)}
    return tuple(
        tuple(int((seat + shift) % 11 in squares) ^ mirrored for seat in range(seats))
        for shift, mirrored in itertools.product(range(11), (0, 1))
    )


@dataclass(frozen=True)
class Match:
    """A against B. They are seated in the order of their names, so swapping them mirrors it."""

    a: Strategy
    b: Strategy

    @property
    def _a_place(self) -> int:
        return int(self.a.name > self.b.name)

    def arm(self, rules: RuleSet, seed: int, single_hands: bool, alternate: bool = False) -> Arm:
        pair = (self.b, self.a) if self._a_place else (self.a, self.b)
        return duel_arm(rules, *pair, seed, single_hands, alternate)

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
        family, jump = counts.arm.rules.family, describing.points_jump(counts)
        decisions = family.notation.kinds[kind].decisions if kind else family.notation.functions
        functions = (family.notation.functions[each] for each in decisions)
        are_same = all(
            decider(self.a, each, family.name) == decider(self.b, each, family.name)
            for each in functions
        )
        return intervals.mean(points, counts.tally, anytime, 0.0 if are_same else jump)

    def estimates(self, counts: ArmCounts, anytime: bool = False) -> Standing:
        figures = self.figures(counts)
        share = intervals.rate(figures["win_share"], counts.tally, anytime, share_jump(counts))
        edge = self.edge(figures["advantage"], counts, anytime)
        if edge == intervals.exactly(0.0) and self.a == self.b:  # it mirrors itself in each block
            share = intervals.exactly(0.5)
        return {"win_share": share, "advantage": edge, "elo": _as_elo(share, counts.count("games"))}

    def describe(self, counts: ArmCounts, margin: float = MARGIN, anytime: bool = False) -> Duel:
        found, entrants = self.estimates(counts, anytime), self.entrants(counts)
        strategies = [_with_breakdowns(counts, own) for own in entrants]
        alone = entrants if len(counts.arm.entrants) > 2 else ()
        return {
            "a": self.a.name,
            "b": self.b.name,
            "verdict": verdict(found, margin, counts.arm.single_hands),
            "margin": margin,
            "anytime": anytime,
            **found,
            **describing.describe_play(counts, strategies),
            "alone": [describing.describe_strategy(counts, own[0]) for own in alone],
        }

    def confirmation(self, counts: ArmCounts) -> Confirmation:
        return {**self.describe(counts), "seed": counts.arm.seed}


def share_jump(counts: ArmCounts) -> float:
    """Return how far A's share of the wins falls if a blunder costs one seat a block's game.

    A holds that seat in half the seatings, and B holds the new winner's in about half of those.
    """
    seatings = len(counts.arm.seatings)
    return (seatings + 2) / (4 * seatings) / max(counts.tally.blocks, 1)


def _with_breakdowns(counts: ArmCounts, entrants: list[int]) -> StrategyFigures:
    """Return a strategy's figures, with its breakdowns if the arm has counted them."""
    figures = describing.describe_strategy(counts, *entrants)
    own = replace(counts, owner=f"rivals.{entrants[0] % 2}.")
    if counts.arm.by_rival and own["position_hands.0"].value is not None:
        figures["breakdowns"] = describing.describe_breakdowns(own)
    return figures


def match_figures(counts: ArmCounts, a: list[int], b: list[int]) -> dict[str, Figure]:
    rules = counts.arm.rules
    wins = total(counts[f"entrants.{entrant}.wins"] for entrant in a)
    points = [describing.strategy_figures(counts, *own)["points_per_hand"] for own in (a, b)]
    share = wins / counts["games"] / int(rules.book.whole_win * rules.book.team_size)
    return {"win_share": share, "advantage": (points[0] - points[1]) * rules.book.sign}


def _as_elo(share: Estimate, games: int) -> Estimate:
    def elo(bound: float | None) -> float | None:
        if bound is None:
            return None
        kept = finite_share(bound, games)
        return ELO_SCALE * (math.log(kept) - math.log(1 - kept))

    return {"value": elo(share["value"]), "low": elo(share["low"]), "high": elo(share["high"])}


def verdict(found: Standing, margin: float, by_points: bool) -> Verdict:
    """Say which is stronger. Single hands are played for points, and games for the win."""
    judged, level = (found["advantage"], 0.0) if by_points else (found["win_share"], 0.5)
    if intervals.lies_above(judged, level) or intervals.lies_below(judged, level):
        return "a" if intervals.lies_above(judged, level) else "b"
    low, high = intervals.bounds_of(found["win_share"])
    return "equal" if 0.5 - margin <= low and high <= 0.5 + margin else "undecided"
