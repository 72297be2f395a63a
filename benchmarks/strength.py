"""How strong the strategies are, on seeds that no tuning has seen.

python benchmarks/strength.py [heuristic search presets budget ismcts]
"""

import shlex
import sys
from pathlib import Path
from typing import Any

import tricksim
from reports.numbers import show
from simcore.games.catalog import lower
from simcore.rules.ruleset import preset_descriptions
from strategies.search import PARAMETERS

SEED = 2027
ISMCTS = "exec:" + shlex.join(
    [sys.executable, str(Path(__file__).parents[1] / "examples/openspiel_ismcts.py"), "1000"]
)


def _thinking(data: dict[str, Any], share: float) -> float:
    """Milliseconds a move, if all the time went to this share of the seats."""
    rules = data["rules"]
    moves = data["hands"] * rules["players"] * share * (lower(rules).hand_size + 1)
    return 1000 * data["timing"]["seconds"] * data["timing"]["threads"] / moves


def duel(a: str, b: str, rules: str, **options: Any) -> None:
    data = tricksim.duel(a, b, rules, seed=SEED, **options).data
    print(
        f"{a} against {b.replace(ISMCTS, 'ISMCTS')}, {rules} {options}: "
        f"{show(data['advantage'], signed=True)} points a hand, "
        f"{show(data['win_share'], 'rate')} of the wins, {_thinking(data, 0.5):.2f} ms a move",
        flush=True,
    )


def heuristic() -> None:
    alone = tricksim.run("spardame", ["heuristic", *["random"] * 3], games="100k", seed=SEED).data[
        "strategies"
    ][0]
    print(
        f"among three random: wins {show(alone['win_rate'], 'rate')}, "
        f"{show(alone['points_per_hand'])} points a hand"
    )
    for guard in ("heuristic", "cautious"):
        shooter = tricksim.run("spardame", ["shooter", guard], games="20k", seed=SEED).data[
            "strategies"
        ][0]
        print(
            f"each of two shooters against two {guard}: "
            f"moons in {show(shooter['moon_rate'], 'rate')} of hands"
        )
    spades = tricksim.run("spades", games="40k", seed=SEED).data
    figures = {
        name: show(spades["metrics"][name], "rate")
        for name in ("set_rate", "nil_rate", "nil_success")
    }
    print(
        f"spades: {show(spades['metrics']['tricks_bid_per_hand'])} tricks bid, "
        f"{figures}, {spades['capped']} capped"
    )
    for rules, switch in (
        ("omnibus", "sees_bonus"),
        ("spades", "sees_bags"),
        ("spades-jokers", "sees_jokers"),
    ):
        duel("heuristic", f"heuristic:{switch}=0", rules, games="30k")


def search() -> None:
    duel("search", "heuristic", "spardame", games=1000)
    duel("search", "heuristic", "spades", games=400)
    duel("search", "heuristic", "spades", games=300, set=["blind_nil=none"])


def presets() -> None:
    for name in preset_descriptions():
        duel("search", "heuristic", name, hands=200 if name.startswith("spades") else 1200)


def budget() -> None:
    for part in (0.1, 0.3, 1, 3, 10):
        spec = f"search:samples={int(PARAMETERS['samples'].default * part)}"
        duel(spec, "heuristic", "spardame", hands=1400 if part > 1 else 4200)
        duel(spec, "heuristic", "spades", hands=200 if part > 1 else 600, set=["blind_nil=none"])


def ismcts() -> None:
    duel("search", ISMCTS, "hearts", hands=2800, set=["pass_cards=0"])
    duel("search", "heuristic", "hearts", hands=2800, set=["pass_cards=0"])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (heuristic, search, presets, budget, ismcts)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
