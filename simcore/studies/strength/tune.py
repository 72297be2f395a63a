"""Which parameter values play best? CMA-ES picks on some deals; fresh ones judge the pick."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, NotRequired, Self, TypeAlias

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.engine.routine import ORDINARY_LEVEL
from simcore.errors import InputError, unknown
from simcore.players.specs import FALLBACK, LEARNED, Strategy, join_spec, objects_among, split_spec
from simcore.results.strength import Generation, Measure, TuneResult
from simcore.runs.commands import command_line, flagged, rule_words
from simcore.stats import intervals
from simcore.studies.request import Request, Settings
from simcore.studies.strength.match import Match, duel_arm, match_figures
from simcore.studies.study import Progress, Study
from simcore.text import parse_count
from simcore.user_code import loading
from simcore.user_code.parameters import WHERE_LISTED, Parameter, declared_parameters

GENERATIONS = 20
GAMES = 2000
_FIRST_STEP = 0.15  # as a part of each parameter's range
_CONFIRMATION = 10  # times as many games as a candidate plays
_DECIMALS = 9

# The centre and then each candidate, with every parameter as a part of its range.
Points: TypeAlias = list[list[float]]


class _Note(Generation):
    next_points: NotRequired[Points]


class TuneSettings(Settings, frozen=True):
    """The study's strategies are the one to tune and its rival."""

    kind: ClassVar[str] = "tune"

    generations: int
    only: list[str]

    @classmethod
    def read(cls, generations: object, only: Sequence[str]) -> Self:
        texts = [only] if isinstance(only, str) else only
        names = [name.strip() for text in texts for name in text.split(",")]
        return cls(parse_count(generations, "--generations", 10_000), names)

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        own = ["--against", strategies[1].name, "--generations", str(self.generations)]
        return own + flagged("--only", self.only)

    def extended(self) -> Self:
        raise InputError("a tuning cannot be extended; tune again, starting from the spec it gave")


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


class Tune(Study[TuneSettings, TuneResult]):
    """Each generation is one experiment, in which every candidate meets the opponent on the same
    deals. Each note keeps a generation's scores and the candidates of the next generation, so a
    resumed study goes on with the very candidates that played.

    The search is separable CMA-ES. The full method samples along the eigenvectors of its
    covariance, and those differ from one processor to another.
    """

    has_stages = True

    def __init__(self, request: Request[TuneSettings]) -> None:
        from cmaes import SepCMA

        self._start, self._opponent = request.strategies
        self._tuned = parameters_to_tune(
            self._start, request.variants[0]["game"], request.settings.only
        )
        self._measure: Measure = "advantage" if request.single_hands else "win_share"
        start = [(self._start.values[n] - p.low) / (p.high - p.low) for n, p in self._tuned.items()]
        start += [0.5] * (len(start) == 1)  # the method needs two dimensions
        bounds = np.array([[0.0, 1.0]] * len(start))
        self._search: Any = SepCMA(
            np.array(start), _FIRST_STEP, bounds, seed=derive_seed(request.seed, "tune") % 2**32
        )
        self._generation = 0
        super().__init__(request, [], [])
        self._lay_out(self._sample())

    @property
    def _is_confirming(self) -> bool:
        return self._generation == self.settings.generations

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
        note: _Note = {
            "generation": self._generation + 1,
            "score": interval(centre, progress.tally),
            "candidates": [float(each.value or 0) for each in tried],
            "values": {name: self._best.values[name] for name in self._tuned},
        }
        progress.notes.append(note)
        self.restore([note])
        note["next_points"] = self._points
        progress.tally = self.experiment.empty_tally()
        return True

    def outcome_in(self, note: _Note) -> object:
        return note["candidates"]

    def restore(self, notes: list[_Note]) -> None:
        for note in notes:
            scored = zip(self._points[1:], note["candidates"], strict=True)
            self._search.tell([(np.array(point), -score) for point, score in scored])
            self._generation += 1
            sampled = self._sample()  # this moves the random stream on, whatever is stored
            self._lay_out(note.get("next_points", sampled))

    def result(self, progress: Progress) -> TuneResult:
        request, confirmation = self.request, None
        if self._is_confirming:
            confirmation = Match(self._best, self._opponent).confirmation(
                self.counts(progress.tally)
            )
        generations = [note.copy() for note in progress.notes]
        for note in generations:
            note.pop("next_points", None)
        return {
            **self.heading(progress),
            **request.variants[0].description(),
            "single_hands": request.single_hands,
            "strategy": self._start.name,
            "against": self._opponent.name,
            "spec": self._best.name,
            "parameters": [
                {"name": name, "start": self._start.values[name], "tuned": self._best.values[name]}
                for name in self._tuned
            ],
            "measure": self._measure,
            "generations": generations,
            "confirmation": confirmation,
            "next_command": self._next_command(),
        }

    def _next_command(self) -> str:
        """Return a tournament in which the values before and after both meet a further rival."""
        request, known = self.request, [self._best.name, self._start.name]
        rival = next(
            n for n in (ORDINARY_LEVEL, LEARNED, FALLBACK) if n not in (*known, self._opponent.name)
        )
        words = [*dict.fromkeys(known), rival, "--rules", *rule_words(request.variants[0])]
        words += ["--hands", "20k"] if request.single_hands else []
        return "" if objects_among(request.strategies) else command_line("tournament", *words)
