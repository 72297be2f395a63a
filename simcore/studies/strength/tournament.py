"""How do these strategies rank? Every pair plays a duel, on deals of its own."""

import itertools
from typing import ClassVar, Literal

from simcore import limits
from simcore.cards.streams import derive_seed
from simcore.errors import InputError
from simcore.formats import FORMAT
from simcore.results.strength import Pair, Rating, TournamentResult
from simcore.stats.intervals import value_of
from simcore.stats.ratings import Pairing, fit_edges, fit_ratings
from simcore.studies.request import Request, Settings
from simcore.studies.strength.match import Match, share_jump
from simcore.studies.study import Progress, Study


class TournamentSettings(Settings, frozen=True):
    kind: ClassVar[str] = "tournament"


def check_field(names: list[str]) -> None:
    if not 2 <= len(names) <= limits.TOURNAMENT_STRATEGIES:
        raise InputError(f"a tournament takes 2 to {limits.TOURNAMENT_STRATEGIES} strategies")
    for name in filter(lambda name: names.count(name) > 1, names):
        raise InputError(f"{name} is entered twice; name each strategy once")


class Tournament(Study[TournamentSettings, TournamentResult]):
    def __init__(self, request: Request[TournamentSettings]) -> None:
        self._matches = [Match(*pair) for pair in itertools.combinations(request.strategies, 2)]
        arms = []
        for match in self._matches:
            seed = derive_seed(request.seed, str(sorted([match.a.name, match.b.name]))) >> 16
            arms.append(match.arm(request.variants[0], seed, request.single_hands))
        super().__init__(request, arms, [])

    def result(self, progress: Progress) -> TournamentResult:
        names = [strategy.name for strategy in self.request.strategies]
        pairs: list[Pair] = []
        pairings = []
        for number, match in enumerate(self._matches):
            counts = self.counts(progress.tally, number)
            pairs.append({"format": FORMAT, "kind": "duel", **match.confirmation(counts)})
            places = names.index(match.a.name), names.index(match.b.name)
            share, edge = match.figures(counts)["win_share"], pairs[-1]["advantage"]
            pairings.append(Pairing(*places, share, pairs[-1]["games"], edge, share_jump(counts)))
        elos = fit_ratings(len(names), pairings, progress.tally)
        ratings = [
            Rating(name=name, elo=elo, edge=edge)
            for name, elo, edge in zip(names, elos, fit_edges(len(names), pairings), strict=True)
        ]
        measure: Literal["edge", "elo"] = "edge" if self.request.single_hands else "elo"
        return {
            **self.heading(progress),
            **self.request.variants[0].description(),
            "single_hands": self.request.single_hands,
            "blocks": progress.tally.blocks,
            "games": sum(pair["games"] for pair in pairs),
            "hands": sum(pair["hands"] for pair in pairs),
            "capped": sum(pair["capped"] for pair in pairs),
            "ranked_by": measure,
            "ratings": sorted(ratings, key=lambda each: -value_of(each[measure])),
            "pairs": pairs,
        }
