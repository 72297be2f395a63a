"""Which variant comes nearest to what is wanted? Ever longer rounds drop the hopeless ones."""

import math
from dataclasses import replace

from simcore.cards.streams import derive_seed
from simcore.errors import InputError
from simcore.formats import Json
from simcore.runs.experiment import Experiment
from simcore.studies.compare import Compare
from simcore.studies.flaws import is_broken
from simcore.studies.study import Progress, Request, Study
from simcore.studies.wants import Judge, figures_of, meets

GAMES = 8000
_ROUNDS = (8, 3, 1)  # each plays that part of the games


class Selection(Study):
    """A round is a comparison of the first variant with those that are left, and the notes keep
    its result. After the last, the pick plays alone on fresh deals."""

    has_stages = True

    def __init__(self, request: Request) -> None:
        super().__init__(request, [], [])
        self._wants: list[Json] = request.settings["wants"]
        self._rounds: list[Json] = []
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

    def _outcome(self, progress: Progress) -> Json:
        """Of the comparison that is being played, with the variants numbered as in the whole."""
        self._comparison.experiment = self.experiment
        found = self._comparison.result(progress)
        effects = [each | {"variant": self._playing[each["variant"]]} for each in found["effects"]]
        variants = zip(self._playing, found["variants"], strict=True)
        broken = [number for number, variant in variants if is_broken(variant["run"])]
        played = {"playing": self._playing, "left": self._left, "broken": broken}
        return played | {"variants": found["variants"], "effects": effects}

    def advance(self, progress: Progress) -> bool:
        if self._is_confirming:
            return False
        progress.notes.append(self._outcome(progress))
        self.restore(progress.notes[-1:])
        progress.tally = self.experiment.empty_tally()
        return True

    def outcome_in(self, note: Json) -> object:
        return [
            (each["run"]["distributions"], each.get("skill", {}).get("advantage", {}).get("value"))
            for each in note["variants"]
        ]

    def restore(self, notes: list[Json]) -> None:
        for note in notes:
            self._rounds.append(note)
            figures = self._figures(self._rounds)
            if "broken" not in note and any(is_broken(each["run"]) for each in note["variants"]):
                raise InputError("this search kept variants whose rules look broken; run it again")
            left = [n for n in self._left if n not in note.get("broken", ())] or self._left
            self._left = self._judge(self._rounds).hopeful({n: figures[n] for n in left})
            self._lay_out()

    def _figures(self, rounds: list[Json]) -> list[Json]:
        return [figures_of(variant, self._wants) for variant in _latest(rounds)]

    def _judge(self, rounds: list[Json]) -> Judge:
        return Judge.of(self._wants, self._figures(rounds[:1]))

    def _ranking(self, rounds: list[Json]) -> list[Json]:
        judge, variants = self._judge(rounds), _latest(rounds)
        entries = [
            {
                "variant": number,
                "label": variants[number]["label"],
                "games": variants[number]["run"]["games"],
                "dropped": number not in rounds[-1]["left"],
                "broken": is_broken(variants[number]["run"]),
                "meets": meets(figures, self._wants),
                "figures": figures,
            }
            for number, figures in enumerate(self._figures(rounds))
        ]
        return sorted(
            entries, key=lambda e: (e["broken"], e["dropped"], judge.shortfall(e["figures"]))
        )

    def result(self, progress: Progress) -> Json:
        """A variant has the figures and the effects of the last round that it played."""
        request, rounds = self.request, self._rounds or [self._outcome(progress)]
        last = {number: each for each in rounds for number in each["playing"]}
        effects = [e for each in rounds for e in each["effects"] if last[e["variant"]] is each]
        confirmation = None
        if self._is_confirming and progress.tally.blocks:
            (variant,) = self._outcome(progress)["variants"]
            figures, run = figures_of(variant, self._wants), variant["run"]
            confirmation = {"variant": self._playing[0], "seed": run["seed"], "games": run["games"]}
            confirmation |= {"meets": meets(figures, self._wants), "figures": figures}
            confirmation["broken"] = is_broken(run)
        flag = "--hands" if request.single_hands else "--games"
        variants = [
            each | {"run": each["run"] | {"complete": progress.complete}}
            for each in _latest(rounds)
        ]
        return request.heading(progress.complete, progress.timing, flag, request.games) | {
            "grid": request.settings["grid"],
            "effects": sorted(effects, key=lambda each: (not each["clear"], -each["size"])),
            "variants": variants,
            "wants": self._wants,
            "ranking": self._ranking(rounds),
            "confirmation": confirmation,
        }


def _latest(rounds: list[Json]) -> list[Json]:
    """Each variant as it last played."""
    pairs = (zip(each["playing"], each["variants"], strict=True) for each in rounds)
    return list({number: variant for played in pairs for number, variant in played}.values())
