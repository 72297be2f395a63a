"""Which parameter values play best? CMA-ES picks on some deals; fresh ones judge the pick."""

from dataclasses import replace
from typing import Any

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.errors import InputError, unknown
from simcore.formats import Json
from simcore.players.specs import Strategy, join_spec, split_spec
from simcore.scripts import loading
from simcore.scripts.parameters import WHERE_LISTED, Parameter, declared_parameters
from simcore.stats import intervals
from simcore.studies.duel import MARGIN, Match, duel_arm, match_figures
from simcore.studies.study import Progress, Request, Study
from simcore.studies.summary import describe_play

GENERATIONS = 20
GAMES = 2000
_FIRST_STEP = 0.15  # as a part of each parameter's range
_CONFIRMATION = 10  # times as many games as a candidate plays


def parameters_to_tune(strategy: Strategy, game: str, only: list[str]) -> dict[str, Parameter]:
    declared = declared_parameters(loading.load(strategy.origin)) if strategy.origin else {}
    for name in only:
        if name not in declared:
            raise unknown("parameter", name, declared, WHERE_LISTED)
    chosen = {
        name: parameter
        for name, parameter in declared.items()
        if (name in only if only else parameter.tunable and parameter.game in (None, game))
        and parameter.low < parameter.high
    }
    if not chosen:
        raise InputError(f"{strategy.name} has nothing to tune in {game}; declare its PARAMETERS")
    return chosen


class Tune(Study):
    """Each generation is one experiment, in which every candidate meets the opponent on the same
    deals. The notes keep the candidates' scores, from which the search can be retraced."""

    has_stages = True

    def __init__(self, request: Request) -> None:
        from cmaes import CMA

        self._start, self._opponent = request.strategies
        self._tuned = parameters_to_tune(
            self._start, request.variants[0]["game"], request.settings["only"]
        )
        self._measure = "advantage" if request.single_hands else "win_share"
        start = [(self._start.values[n] - p.low) / (p.high - p.low) for n, p in self._tuned.items()]
        start += [0.5] * (len(start) == 1)  # the method needs two dimensions
        bounds = np.array([[0.0, 1.0]] * len(start))
        self._search: Any = CMA(
            np.array(start), _FIRST_STEP, bounds, seed=derive_seed(request.seed, "tune") % 2**32
        )
        self._generation = 0
        super().__init__(request, [], [])
        self._lay_out()

    @property
    def _is_confirming(self) -> bool:
        return bool(self._generation == self.request.settings["generations"])

    @property
    def last_block(self) -> int:
        return super().last_block * (_CONFIRMATION if self._is_confirming else 1)

    @property
    def stage(self) -> str:
        return "confirming" if self._is_confirming else f"generation {self._generation + 1}"

    def _candidate(self, point: Any) -> Strategy:
        values: dict[str, float] = {}
        for (name, parameter), part in zip(self._tuned.items(), point.clip(0, 1), strict=False):
            value = parameter.low + part * (parameter.high - parameter.low)
            rounded = round(value) if parameter.is_whole else float(f"{value:.3g}")
            values[name] = min(max(rounded, parameter.low), parameter.high)
        head, settings = split_spec(self._start.name)
        name = join_spec(head, settings | values)
        return replace(self._start, name=name, values={**self._start.values, **values})

    def _lay_out(self) -> None:
        request, rules = self.request, self.request.variants[0]
        seed = derive_seed(request.seed, self.stage) >> 16
        self._best = self._candidate(self._search.mean)
        if self._is_confirming:
            arms = [Match(self._best, self._opponent).arm(rules, seed, request.single_hands)]
        else:
            self._points = [self._search.ask() for _ in range(self._search.population_size)]
            candidates = [self._best, *map(self._candidate, self._points)]
            arms = [
                duel_arm(rules, c, self._opponent, seed, request.single_hands) for c in candidates
            ]
        self.experiment = self._experiment_of(arms, [])

    def advance(self, progress: Progress) -> bool:
        if self._is_confirming:
            return False
        entrants = range(len(self.experiment.arms[0].entrants))
        centre, *tried = (
            match_figures(self.counts(progress.tally, arm), [*entrants[::2]], [*entrants[1::2]])[
                self._measure
            ]
            for arm in range(len(self.experiment.arms))
        )
        interval = intervals.mean if self.request.single_hands else intervals.rate
        note = {
            "generation": self._generation + 1,
            "score": interval(centre, progress.tally),
            "candidates": [float(figure.value or 0) for figure in tried],
            "values": {name: self._best.values[name] for name in self._tuned},
        }
        progress.notes.append(note)
        self.restore([note])
        progress.tally = self.experiment.empty_tally()
        return True

    def restore(self, notes: list[Json]) -> None:
        for note in notes:
            scored = zip(self._points, note["candidates"], strict=True)
            self._search.tell([(point, -score) for point, score in scored])
            self._generation += 1
            self._lay_out()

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
            "generations": progress.notes,
            "confirmation": confirmation,
        }
