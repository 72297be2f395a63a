"""How do these strategies rank? Each pair duels on deals of its own."""

import itertools

from simcore.cards.streams import derive_seed
from simcore.formats import FORMAT, Json
from simcore.stats.ratings import Pairing, fit_ratings
from simcore.studies.duel import MARGIN, Match
from simcore.studies.study import Progress, Request, Study
from simcore.studies.summary import describe_play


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
            pairs.append(heading | match.describe(counts, MARGIN) | describe_play(counts))
            places = names.index(match.a.name), names.index(match.b.name)
            pairings.append(
                Pairing(*places, match.figures(counts)["win_share"], counts.count("games"))
            )
        ratings = zip(names, fit_ratings(len(names), pairings, progress.tally), strict=True)
        ladder = sorted(ratings, key=lambda rated: -(rated[1]["value"] or 0))
        return self.heading(progress) | {
            **{
                key: pairs[0][key] for key in ("base", "changes", "rules", "single_hands", "blocks")
            },
            **{key: sum(pair[key] for pair in pairs) for key in ("games", "hands", "capped")},
            "ratings": [{"name": name, "elo": elo} for name, elo in ladder],
            "pairs": pairs,
        }
