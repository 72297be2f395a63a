"""How strong the strategies are, on seeds that no tuning has seen.

python benchmarks/strength.py [PART…]

The parts are the functions in `PARTS`. All of them take about an hour and a half on two cores.
"""

import itertools
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import tricksim
from simcore.engine.family import lower
from simcore.learning.adapting import knows
from simcore.learning.weights import from_bytes
from simcore.rules.ruleset import RuleSet, preset, preset_descriptions
from tricksim._reports.wording.numbers import show
from tricksim._strategies.search import PARAMETERS

SEED = 2027
RELEASE = "3159765"
ROOT = Path(__file__).parents[1]
ISMCTS = "exec:" + shlex.join([sys.executable, str(ROOT / "examples/openspiel_ismcts.py"), "1000"])
EAGER = str(ROOT / "examples/eager_rummy.py")
# Where blind nil is offered, bidding it always decides a duel, and hides all other skill.
NO_BLIND_NIL = {"base": "spades", "blind_nil": "none"}
Rules = str | dict[str, Any]


def _moves(data: dict[str, Any]) -> float:
    """Return how many moves one side of a duel made. A whole turn of rummy counts as one."""
    rules = data["rules"]
    if rules["game"] == "rummy":
        return data["counts"]["turns"] / 2
    book = lower(rules)
    sizes = book.sizes[: book.size_count] if rules["game"] == "oh_hell" else [book.hand_size]
    return data["hands"] * rules["players"] / 2 * (sum(sizes) / len(sizes) + 1)


def _outcome(data: dict[str, Any]) -> str:
    edge, wins = show(data["advantage"], signed=True), show(data["win_share"], "rate")
    return f"{edge} points a hand, {wins} of the wins"


def duel(a: str, b: str, rules: Rules, **options: Any) -> None:
    started = time.process_time()
    data = tricksim.duel(a, b, rules, seed=SEED, **options).data
    thinking = 1000 * (time.process_time() - started) / _moves(data)
    print(
        f"{a} against {b.replace(ISMCTS, 'ISMCTS')}, {rules} {options}: "
        f"{_outcome(data)}, {thinking:.3f} ms a move",
        flush=True,
    )


def _table(rules: Rules, player: str, games: int, *figures: str) -> None:
    data = tricksim.run(rules, player, games=games, seed=SEED).data
    found = {
        name: show(data["metrics"][name], "number" if name.endswith(("hand", "game")) else "rate")
        for name in figures
    }
    print(f"a table of {player}, {rules}: {found}, {data['capped']} capped", flush=True)


def heuristic() -> None:
    lineup = ["heuristic", *["random"] * 3]
    alone = tricksim.run("spardame", lineup, games="100k", seed=SEED).data["strategies"][0]
    print(
        f"among three random: wins {show(alone['win_rate'], 'rate')}, "
        f"{show(alone['points_per_hand'])} points a hand"
    )
    for guard in ("heuristic", "cautious"):
        data = tricksim.run("spardame", ["shooter", guard], games="20k", seed=SEED).data
        moons = show(data["strategies"][0]["moon_rate"], "rate")
        print(f"each of two shooters against two {guard}: moons in {moons} of hands")
    _table("spades", "heuristic", 40_000, "tricks_bid_per_hand", "set_rate", "nil_success")
    for rules, switch in (
        ("omnibus", "sees_bonus"),
        ("spades", "sees_bags"),
        ("spades-jokers", "sees_jokers"),
    ):
        duel("heuristic", f"heuristic:{switch}=0", rules, games="30k")


def search() -> None:
    duel("search", "heuristic", "spardame", hands=2800)
    duel("search", "heuristic", NO_BLIND_NIL, games=200)


def budget() -> None:
    for part in (0.1, 0.3, 1, 3, 10):
        spec = f"search:samples={int(PARAMETERS['samples'].default * part)}"
        duel(spec, "heuristic", "spardame", hands=1400 if part > 1 else 4200)


def ismcts() -> None:
    duel("search", ISMCTS, "hearts", hands=2800, set=["pass_cards=0"])


def expert() -> None:
    for rules in ("hearts", "spardame"):
        duel("expert", "heuristic", rules, hands="100k")
        duel("expert", "search", rules, hands=5600)
    for rival in ("cautious", "shooter"):
        duel("expert", rival, "spardame", hands="50k")
    for rival in ("heuristic", "cautious", "bold"):
        duel("expert", rival, NO_BLIND_NIL, games="8k")
    duel("expert", "search", NO_BLIND_NIL, games=600)


def master() -> None:
    for rules in ("hearts", "spardame"):
        duel("master", "expert", rules, hands=2100)
    duel("master", "expert", NO_BLIND_NIL, games=600)
    duel("master", "heuristic", "spardame", hands=700)


def oh_hell() -> None:
    lineup = ["expert", *["heuristic"] * 3]
    alone = tricksim.run("oh-hell", lineup, games="20k", seed=SEED).data["strategies"][0]
    print(f"expert among three heuristic, oh-hell: wins {show(alone['win_rate'], 'rate')}")
    for rival in ("heuristic", "random"):
        duel("expert", rival, "oh-hell", games="6k")
    duel("expert", "search", "oh-hell", games=300)
    duel("master", "expert", "oh-hell", games=300)


def rummy() -> None:
    for rules in ("queen-of-spades", "mille"):
        for player, rival in itertools.combinations(("expert", "heuristic", EAGER, "random"), 2):
            if player != EAGER:
                duel(player, rival, rules, games="6k")
    duel("expert", "heuristic", {"base": "queen-of-spades", "players": 4}, games="6k")


def presets() -> None:
    for name in preset_descriptions():
        duel("expert", "heuristic", name, games="2k")


def release() -> None:
    """Under each preset, `expert` meets the network that the latest release had for it."""
    with tempfile.TemporaryDirectory() as folder:
        players = {}
        for name in _git("ls-tree", "-r", "--name-only", RELEASE).decode().split():
            if name.startswith("simcore/") and name.endswith(".npz"):
                path = Path(folder, Path(name).name)
                path.write_bytes(_git("show", f"{RELEASE}:{name}"))
                players[str(path)] = path.read_bytes()
        for name in preset_descriptions():
            rival = next(path for path, each in players.items() if _has_learned(each, preset(name)))
            duel("expert", rival, name, games="12k")


def _git(*words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=ROOT, check=True, capture_output=True).stdout


def _has_learned(weights: bytes, rules: RuleSet) -> bool:
    return from_bytes(weights).game == rules["game"] and knows(weights, rules)


def slips() -> None:
    for rules in ("spardame", NO_BLIND_NIL, "oh-hell", "queen-of-spades"):
        for player in ("expert:slips=1", "expert:slips=2", "random"):
            duel(player, "heuristic", rules, games="6k")


def adapting() -> None:
    unusual = {"base": "spardame", "points": {"7C": 10}}
    for rules in (unusual, str(ROOT / "examples/last_trick.py")):
        for player in ("expert", "expert:adapt=300k"):
            duel(player, "expert:adapt=0", rules, games="2k")


def _train(rules: Rules, **options: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        data = tricksim.train(rules, out=folder, seed=SEED, **options).data
    print(
        f"train {rules} {options}, {time.process_time() - started:.0f} s of processor time: "
        f"{_outcome(data['confirmation'])} against {data['against']}",
        flush=True,
    )


def scratch() -> None:
    _train("hearts", start="scratch", hands="300k")


def holes() -> None:
    """About five minutes each on one core."""
    _train("spardame", against="expert", hands="4M", threads=1)
    _train(NO_BLIND_NIL, against="expert", hands="4.5M", threads=1)


PARTS = (
    heuristic,
    search,
    budget,
    ismcts,
    expert,
    master,
    oh_hell,
    rummy,
    presets,
    release,
    slips,
    adapting,
    scratch,
    holes,
)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
