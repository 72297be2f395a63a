"""How well a learned player follows house rules by default.

    python -m benchmarks.house_rules PRESET [--player player.npz] [--sets 20] [--seed 2]

Each rule set is the preset with one to four keys changed. The reference for it is the same player
after a long adaptation to it. The two duel, and then each fills a table at every level.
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
from simcore.players.networks import adapting_players
from simcore.players.specs import read_strategy
from simcore.rules.ordinary import draw_rules
from simcore.rules.ruleset import RuleSet, preset
from tricksim._reports.wording.numbers import show

FIGURES = ("hands_per_game", "moon_rate", "nil_rate", "set_rate", "made_rate")


@dataclass(frozen=True)
class Gap:
    """One figure, such as the rate of moons, measured three times among players of one level.

    `own` is from the player under the drawn rules, `reference` from its adapted copy under the same
    rules, and `usual` from the player under the preset.
    """

    level: str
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
        text = f"{self.level} {self.name}: {own:.3g} against {reference:.3g}"
        return text + ", opposite" * self.is_opposite

    def _direction(self, figure: Any) -> int:
        return (figure["low"] > self.usual["high"]) - (figure["high"] < self.usual["low"])


def metrics(rules: RuleSet, spec: str, given: argparse.Namespace) -> dict[str, Any]:
    found = tricksim.run(rules.values, spec, games=given.games, seed=given.seed).data["metrics"]
    return {name: found[name] for name in FIGURES if found.get(name, {}).get("value") is not None}


def gaps(rules: RuleSet, usual: dict[str, Any], given: argparse.Namespace) -> Iterator[Gap]:
    """Yield a `Gap` for each level and figure under these rules. `usual` maps each level to its
    figures under the unchanged preset.
    """
    for level, spec in levels(given).items():
        own = metrics(rules, spec, given)
        reference = metrics(rules, f"{spec},adapt={given.adapt}", given)
        for name in (name for name in own if name in reference and name in usual[level]):
            quality = rules.family.statistics.table_metrics[name].quality
            threshold = quality.threshold(own[name]["value"], reference[name]["value"])
            yield Gap(level, name, own[name], reference[name], usual[level][name], threshold)


def levels(given: argparse.Namespace) -> dict[str, str]:
    return {level: f"{given.player}:strength={strength}" for level, strength in LEVELS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    parser.add_argument("--player", default="expert")
    parser.add_argument("--sets", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--adapt", default="300k", help="hands that the reference adapts for")
    parser.add_argument(
        "--games", type=int, default=2500, help="in a run; a duel has twice as many"
    )
    given, shares, found = parser.parse_args(), [], []
    logging.disable(logging.WARNING)
    base = preset(given.preset)
    usual = {level: metrics(base, spec, given) for level, spec in levels(given).items()}
    for number in range(given.sets):
        seed = derive_seed(given.seed, f"benchmark {number}")
        rules = draw_rules([base], range(1, 5), seed)
        specs = given.player, f"{given.player}:adapt={given.adapt}"
        duel = tricksim.duel(*specs, rules.values, games=2 * given.games, seed=given.seed)
        share = duel.data["win_share"]
        shares.append(share["value"])
        changes = " ".join(f"{key}={value}" for key, value in rules.differences().items())
        note = " (it adapts briefly)" * bool(adapting_players([read_strategy(given.player)], rules))
        print(f"{show(share, 'rate')} of the wins: {changes}{note}", flush=True)
        for gap in gaps(rules, usual, given):
            found.append(gap)
            if gap.is_noticed or gap.is_opposite:
                print(f"    {gap}")
    mean = statistics.mean(shares)
    print(f"wins against the reference: {mean:.1%} on average, and at least {min(shares):.1%}")
    for level in LEVELS:
        own = [gap for gap in found if gap.level == level]
        noticed, opposite = sum(gap.is_noticed for gap in own), sum(gap.is_opposite for gap in own)
        print(f"{level}: people would notice {noticed} of {len(own)} gaps; {opposite} opposite")


if __name__ == "__main__":
    main()
