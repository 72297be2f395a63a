"""Which parameter values play best? CMA-ES picks on some deals; fresh ones judge the pick."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.errors import InputError, unknown
from simcore.formats import Json
from simcore.players.specs import Strategy, join_spec, split_spec
from simcore.stats import intervals
from simcore.stats.tally import Tally
from simcore.studies.duel import MARGIN, Match, duel_arm, match_figures
from simcore.studies.run import describe_play
from simcore.studies.study import Progress, Request, Study
from simcore.user_code import loading
from simcore.user_code.parameters import WHERE_LISTED, Parameter, declared_parameters

GENERATIONS = 20
GAMES = 2000
_FIRST_STEP = 0.15  # as a part of each parameter's range
_CONFIRMATION = 10  # times as many games as a candidate plays


_DECIMALS = 9
_NEXT_POINTS = "next_points"
_NOT_RETRACED = (
    "this tuning was saved without its candidates, and this processor draws other ones; its "
    "result stands. Resume it where it began, or tune again from the spec that it gave"
)

# The centre and then each candidate, with every parameter as a part of its range.
Points: TypeAlias = list[list[float]]


def parameters_to_tune(strategy: Strategy, game: str, only: list[str]) -> dict[str, Parameter]:
    declared = declared_parameters(loading.load(strategy.origin)) if strategy.origin else {}
    for name in only:
        if name not in declared:
            raise unknown("parameter", name, declared, WHERE_LISTED)
    usual = [name for name, each in declared.items() if each.tunable and each.game in (None, game)]
    wanted = (name for name in declared if name in (only or usual))
    chosen = {name: declared[name] for name in wanted if declared[name].low < declared[name].high}
    if not chosen:
        raise InputError(f"{strategy.name} has nothing to tune in {game}; declare its PARAMETERS")
    return chosen


class Tune(Study):
    """Each generation is one experiment, in which every candidate meets the opponent on the same
    deals. Each note keeps a generation's scores and the candidates of the next generation, so a
    resumed study goes on with the very candidates that played.

    The search is separable CMA-ES. The full method samples along the eigenvectors of its
    covariance, and those differ from one processor to another. Checkpoint formats 1 and 2 used it.
    """

    has_stages = True

    def __init__(self, request: Request) -> None:
        from cmaes import CMA, SepCMA

        self._start, self._opponent = request.strategies
        self._tuned = parameters_to_tune(
            self._start, request.variants[0]["game"], request.settings["only"]
        )
        self._measure = "advantage" if request.single_hands else "win_share"
        start = [(self._start.values[n] - p.low) / (p.high - p.low) for n, p in self._tuned.items()]
        start += [0.5] * (len(start) == 1)  # the method needs two dimensions
        bounds = np.array([[0.0, 1.0]] * len(start))
        self._search: Any = (SepCMA if request.settings.get("separable") else CMA)(
            np.array(start), _FIRST_STEP, bounds, seed=derive_seed(request.seed, "tune") % 2**32
        )
        self._generation = 0
        super().__init__(request, [], [])
        self._lay_out(self._sample())

    @property
    def _is_confirming(self) -> bool:
        return bool(self._generation == self.request.settings["generations"])

    @property
    def last_block(self) -> int:
        return super().last_block * (_CONFIRMATION if self._is_confirming else 1)

    @property
    def stage(self) -> str:
        return "confirming" if self._is_confirming else f"generation {self._generation + 1}"

    def _sample(self) -> Points:
        """Return the search's centre and a generation of points around it.

        Rounding removes the last digits, in which processors may differ.
        """
        points = [self._search.ask() for _ in range(self._search.population_size)]
        rounded: Points = np.round([self._search.mean, *points], _DECIMALS).tolist()
        return rounded

    def _candidate(self, point: list[float]) -> Strategy:
        values: dict[str, float] = {}
        for (name, parameter), part in zip(self._tuned.items(), point, strict=False):
            value = parameter.low + part * (parameter.high - parameter.low)
            rounded = round(value) if parameter.is_whole else float(f"{value:.3g}")
            values[name] = min(max(rounded, parameter.low), parameter.high)
        head, settings = split_spec(self._start.name)
        name = join_spec(head, settings | values)
        return replace(self._start, name=name, values={**self._start.values, **values})

    def _lay_out(self, points: Points) -> None:
        request, rules = self.request, self.request.variants[0]
        seed = derive_seed(request.seed, self.stage) >> 16
        self._points, self._best = points, self._candidate(points[0])
        if self._is_confirming:
            arms = [Match(self._best, self._opponent).arm(rules, seed, request.single_hands)]
        else:
            candidates, single_hands = map(self._candidate, points), request.single_hands
            arms = [
                duel_arm(rules, each, self._opponent, seed, single_hands) for each in candidates
            ]
        first = self._generation * len(points)
        numbered = [replace(arm, variant=first + place) for place, arm in enumerate(arms)]
        self.experiment = self._experiment_of(numbered, [])

    def advance(self, progress: Progress) -> bool:
        if self._is_confirming:
            return False
        entrants = range(len(self.experiment.arms[0].entrants))
        arms = (self.counts(progress.tally, arm) for arm in range(len(self.experiment.arms)))
        rivals = [*entrants[::2]], [*entrants[1::2]]
        centre, *tried = (match_figures(counts, *rivals)[self._measure] for counts in arms)
        interval = intervals.mean if self.request.single_hands else intervals.rate
        note: Json = {"generation": self._generation + 1, "score": interval(centre, progress.tally)}
        note |= {"candidates": [float(each.value or 0) for each in tried], "values": self._centre()}
        progress.notes.append(note)
        self.restore([note])
        note[_NEXT_POINTS] = self._points
        progress.tally = self.experiment.empty_tally()
        return True

    def outcome_in(self, note: Json) -> object:
        return note["candidates"]

    def _centre(self) -> Json:
        return {name: self._best.values[name] for name in self._tuned}

    def restore(self, notes: list[Json]) -> None:
        for note in notes:
            if note["values"] != self._centre():
                raise InputError(_NOT_RETRACED)
            scored = zip(self._points[1:], note["candidates"], strict=True)
            self._search.tell([(np.array(point), -score) for point, score in scored])
            self._generation += 1
            sampled = self._sample()  # this moves the random stream on, whatever is stored
            self._lay_out(note.get(_NEXT_POINTS, sampled))

    def check_restored(self, progress: Progress, play: Callable[[int], Tally]) -> None:
        """Where the candidates were not stored, the games that they played must repeat."""
        if not progress.notes or _NEXT_POINTS in progress.notes[-1]:
            return
        if progress.tally.to_json()["sums"] != play(progress.tally.blocks).to_json()["sums"]:
            raise InputError(_NOT_RETRACED)
        progress.notes[-1][_NEXT_POINTS] = self._points

    def result(self, progress: Progress) -> Json:
        request, rules = self.request, self.request.variants[0]
        flag = "--hands" if request.single_hands else "--games"
        confirmation = None
        if self._is_confirming:
            counts = self.counts(progress.tally)
            confirmation = Match(self._best, self._opponent).describe(counts, MARGIN)
            confirmation |= {"seed": counts.arm.seed} | describe_play(counts)
        return request.heading(progress.complete, progress.timing, flag, request.games) | {
            "base": rules.base,
            "changes": rules.differences(),
            "rules": rules.values,
            "single_hands": request.single_hands,
            "strategy": self._start.name,
            "against": self._opponent.name,
            "spec": self._best.name,
            "parameters": [
                {"name": name, "start": self._start.values[name], "tuned": self._best.values[name]}
                for name in self._tuned
            ],
            "measure": self._measure,
            "generations": [
                {key: value for key, value in note.items() if key != _NEXT_POINTS}
                for note in progress.notes
            ],
            "confirmation": confirmation,
        }
