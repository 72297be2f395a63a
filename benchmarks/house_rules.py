"""How well a learned player knows house rules that it has not adapted to.

    python -m benchmarks.house_rules PRESET [--player player.npz] [--sets 20] [--seed 1]

Each rule set is the preset with one to four keys changed. The reference for it is the same player
after adapting to it. The two duel, and then each plays among copies of itself at two levels.
"""

import argparse
import logging
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tricksim
from simcore.cards.streams import derive_seed
from simcore.engine.routine import LEVELS
from simcore.rules.ordinary import draw_rules
from simcore.rules.ruleset import RuleSet, preset
from tricksim._reports.wording.numbers import show

FIGURES = ("hands_per_game", "moon_rate", "nil_rate", "set_rate", "made_rate")


@dataclass(frozen=True)
class Gap:
    """A figure, such as the rate of moons, as three tables of one level give it. `own` is the
    unadapted player under the drawn rules, `reference` is the adapted player under them, and
    `usual` is the unadapted player under the preset.
    """

    name: str
    own: Any
    reference: Any
    usual: Any
    threshold: float  # from which people would notice a difference

    @property
    def is_noticed(self) -> bool:
        return abs(self.own["value"] - self.reference["value"]) >= self.threshold

    @property
    def is_opposite(self) -> bool:
        """Whether the two players clearly differ from the preset in opposite directions."""
        return self._direction(self.own) * self._direction(self.reference) < 0

    def __str__(self) -> str:
        own, reference = self.own["value"], self.reference["value"]
        return f"{self.name}: {own:.3g} against {reference:.3g}" + ", opposite" * self.is_opposite

    def _direction(self, figure: Any) -> int:
        return (figure["low"] > self.usual["high"]) - (figure["high"] < self.usual["low"])


def metrics(rules: RuleSet, spec: str, given: argparse.Namespace) -> dict[str, Any]:
    found = tricksim.run(rules.values, spec, games=given.games, seed=given.seed).data["metrics"]
    return {name: found[name] for name in FIGURES if found.get(name, {}).get("value") is not None}


def gaps(rules: RuleSet, given: argparse.Namespace) -> Iterator[Gap]:
    for level in ("casual", "expert"):
        own, reference, usual = (
            metrics(each, f"{given.player}:adapt={hands},strength={LEVELS[level]}", given)
            for each, hands in ((rules, 0), (rules, given.adapt), (preset(rules.base), 0))
        )
        for name in (name for name in own if name in reference and name in usual):
            quality = rules.family.statistics.table_metrics[name].quality
            threshold = quality.threshold(own[name]["value"], reference[name]["value"])
            yield Gap(f"{level} {name}", own[name], reference[name], usual[name], threshold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    parser.add_argument("--player", default="expert")
    parser.add_argument("--sets", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--adapt", default="300k", help="hands that the reference adapts for")
    parser.add_argument("--games", type=int, default=3000, help="in each duel and run")
    given, shares, found = parser.parse_args(), [], []
    logging.disable(logging.WARNING)
    for number in range(given.sets):
        seed = derive_seed(given.seed, f"benchmark {number}")
        rules = draw_rules([preset(given.preset)], range(1, 5), seed)
        specs = (f"{given.player}:adapt={hands}" for hands in (0, given.adapt))
        share = tricksim.duel(*specs, rules.values, games=given.games, seed=given.seed).data[
            "win_share"
        ]
        shares.append(share["value"])
        changes = " ".join(f"{key}={value}" for key, value in rules.differences().items())
        print(f"{show(share, 'rate')} of the wins: {changes}", flush=True)
        for gap in gaps(rules, given):
            found.append(gap)
            if gap.is_noticed or gap.is_opposite:
                print(f"    {gap}")
    mean, noticed = statistics.mean(shares), sum(gap.is_noticed for gap in found)
    print(f"wins against the reference: {mean:.1%} on average, and at least {min(shares):.1%}")
    print(f"differences that people would notice: {noticed} of {len(found)}")
    print(f"clear findings with the opposite sign: {sum(gap.is_opposite for gap in found)}")


if __name__ == "__main__":
    main()
