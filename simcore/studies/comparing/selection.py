"""Which variant comes nearest to what is wanted? Ever longer rounds drop the hopeless ones."""

import math
from dataclasses import replace
from typing import TypedDict

from simcore.cards.streams import derive_seed
from simcore.results.common import Estimates
from simcore.results.comparing import CompareResult, ConfirmedFit, Effect, RankedFit, Variant
from simcore.runs.experiment import Experiment
from simcore.studies.comparing.compare import Compare
from simcore.studies.comparing.flaws import is_broken
from simcore.studies.comparing.settings import CompareSettings
from simcore.studies.comparing.wants import Judge, figures_of, meets
from simcore.studies.request import Request
from simcore.studies.study import Progress, Study

GAMES = 8000
_ROUNDS = (8, 3, 1)  # each plays that part of the games


class _Round(TypedDict):
    """The outcome of a round. The lists of numbers count the variants of the whole search."""

    playing: list[int]
    left: list[int]  # those that could still win when the round began
    broken: list[int]
    variants: list[Variant]
    effects: list[Effect]


class Selection(Study[CompareSettings, CompareResult]):
    """Each round compares the first variant with those that are left.

    After the last round, the best variant plays alone on fresh deals.
    """

    has_stages = True

    def __init__(self, request: Request[CompareSettings]) -> None:
        super().__init__(request, [], [])
        self._rounds: list[_Round] = []
        self._left = list(range(len(request.variants)))
        self._lay_out()

    @property
    def _is_confirming(self) -> bool:
        return len(self._rounds) == len(_ROUNDS)

    @property
    def stage(self) -> str:
        return "confirming" if self._is_confirming else f"{len(self._left)} variants left"

    @property
    def last_block(self) -> int:
        part = 1 if self._is_confirming else _ROUNDS[len(self._rounds)]
        return math.ceil(super().last_block / part)

    def _lay_out(self) -> None:
        request = self.request
        if self._is_confirming:
            self._playing = [self._ranking(self._rounds)[0]["variant"]]
            request = replace(request, seed=derive_seed(request.seed, "confirming") >> 16)
        else:
            self._playing = sorted({0, *self._left})
        variants = tuple(request.variants[number] for number in self._playing)
        self._comparison = Compare(replace(request, variants=variants), len(_ROUNDS))
        self.experiment = self._numbered(self._comparison.experiment)

    def _numbered(self, experiment: Experiment) -> Experiment:
        """Number the games as the tables and the record show them.

        A round repeats the games of the round before it, and those are written only once. The
        pick's fresh games are numbered on from the last round's.
        """
        playing, count = self._playing, len(self.request.variants)
        arms = tuple(
            replace(arm, variant=playing[place % len(playing)] + count * (place // len(playing)))
            for place, arm in enumerate(experiment.arms)
        )
        experiment = replace(experiment, arms=arms)
        played = self._rounds[-1]["variants"][0]["run"]["blocks"] if self._rounds else 0
        if self._is_confirming:
            return replace(experiment, first_block_number=played)
        return replace(experiment, unlogged_blocks=played)

    def _outcome(self, progress: Progress) -> _Round:
        """Return the outcome of the round that is being played."""
        self._comparison.experiment = self.experiment
        found, playing = self._comparison.result(progress), self._playing
        variants = zip(playing, found["variants"], strict=True)
        return {
            "playing": playing,
            "left": self._left,
            "broken": [number for number, variant in variants if is_broken(variant["run"])],
            "variants": found["variants"],
            "effects": [{**each, "variant": playing[each["variant"]]} for each in found["effects"]],
        }

    def advance(self, progress: Progress) -> bool:
        if self._is_confirming:
            return False
        progress.notes.append(self._outcome(progress))
        self.restore(progress.notes[-1:])
        progress.tally = self.experiment.empty_tally()
        return True

    def outcome_in(self, note: _Round) -> object:
        return [
            (each["run"]["distributions"], "skill" in each and each["skill"]["advantage"]["value"])
            for each in note["variants"]
        ]

    def restore(self, notes: list[_Round]) -> None:
        for note in notes:
            self._rounds.append(note)
            figures = self._figures(self._rounds)
            left = [n for n in self._left if n not in note["broken"]] or self._left
            self._left = self._judge(self._rounds).hopeful({n: figures[n] for n in left})
            self._lay_out()

    def _figures(self, rounds: list[_Round]) -> list[Estimates]:
        return [figures_of(variant, self.settings.wants) for variant in _latest(rounds)]

    def _judge(self, rounds: list[_Round]) -> Judge:
        return Judge.of(self.settings.wants, self._figures(rounds[:1]))

    def _ranking(self, rounds: list[_Round]) -> list[RankedFit]:
        judge, variants = self._judge(rounds), _latest(rounds)
        entries: list[RankedFit] = [
            {
                "variant": number,
                "label": variants[number]["label"],
                "games": variants[number]["run"]["games"],
                "dropped": number not in rounds[-1]["left"],
                "broken": is_broken(variants[number]["run"]),
                "meets": meets(figures, self.settings.wants),
                "figures": figures,
            }
            for number, figures in enumerate(self._figures(rounds))
        ]
        return sorted(
            entries, key=lambda e: (e["broken"], e["dropped"], judge.shortfall(e["figures"]))
        )

    def _confirmation(self, progress: Progress) -> ConfirmedFit | None:
        if not (self._is_confirming and progress.tally.blocks):
            return None
        (variant,) = self._outcome(progress)["variants"]
        figures, run = figures_of(variant, self.settings.wants), variant["run"]
        return {
            "variant": self._playing[0],
            "seed": run["seed"],
            "games": run["games"],
            "meets": meets(figures, self.settings.wants),
            "figures": figures,
            "broken": is_broken(run),
        }

    def result(self, progress: Progress) -> CompareResult:
        """Return the result, in which each variant has the figures of its last round."""
        rounds = self._rounds or [self._outcome(progress)]
        last = {number: each for each in rounds for number in each["playing"]}
        effects = [e for each in rounds for e in each["effects"] if last[e["variant"]] is each]
        return {
            **self.heading(progress),
            "grid": self.settings.grid,
            "effects": sorted(effects, key=lambda each: (not each["clear"], -each["size"])),
            "variants": [
                {**each, "run": {**each["run"], "complete": progress.complete}}
                for each in _latest(rounds)
            ],
            "wants": self.settings.wants,
            "ranking": self._ranking(rounds),
            "confirmation": self._confirmation(progress),
        }


def _latest(rounds: list[_Round]) -> list[Variant]:
    """Return each variant as it last played."""
    pairs = (zip(each["playing"], each["variants"], strict=True) for each in rounds)
    return list({number: variant for played in pairs for number, variant in played}.values())
