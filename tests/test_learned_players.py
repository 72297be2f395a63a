"""`expert` and its levels, files of weights, and studies in which players adapt."""

import io
import json
import pickle
import threading
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import tricksim
from simcore.learning.adapting import SHIPPED_NETWORKS, knows, shipped
from simcore.players import networks
from simcore.rules.ruleset import preset
from simcore.stats import intervals
from simcore.stats.figures import Counts
from simcore.stats.tally import Tally, sums_by_group
from simcore.studies.comparing.across_levels import across_levels
from tests.helpers import PRESETS, ROOT, cli, cli_json, untimed, write

pytestmark = pytest.mark.usefixtures("without_charts")

HEARTS = shipped(preset("hearts"))


@pytest.fixture
def adaptations(monkeypatch):
    """Lists the rules and the length of each adaptation, and leaves the training out."""
    made = []

    def note(weights, rules, hands, *_):
        made.append((rules, hands))
        return weights

    monkeypatch.setattr(networks, "adapted", note)
    return made


@pytest.mark.parametrize("name", PRESETS)
def test_expert_knows_every_preset_and_beats_heuristic(name):
    rules = preset(name)
    assert all(knows(shipped(rules, number), rules) for number in range(SHIPPED_NETWORKS))
    assert tricksim.duel("expert", "heuristic", name, games=600, seed=1).verdict == "a"


def test_the_shipped_networks_differ_and_are_small():
    files = [path.read_bytes() for path in ROOT.glob("simcore/games/*/weights/*")]
    used = {shipped(preset(name), n) for name in PRESETS for n in range(SHIPPED_NETWORKS)}
    assert sorted(files) == sorted(used) and len(used) == 6 * SHIPPED_NETWORKS
    assert max(map(len, files)) <= 2_400_000


@pytest.mark.parametrize("player", ["expert", "expert:adapt=0", "casual"])
@pytest.mark.parametrize(
    ("base", "change", "figure", "direction"),
    [
        ("spades-plain", "nil=100,50", "nil_rate", -1),
        ("spades-plain", "nil_exchange=0,2", "nil_rate", 1),
        ("spades-plain", "set_penalty=bid,zero", "tricks_bid_per_hand", 1),
    ],
)
def test_it_follows_a_house_rule_without_training(
    player, base, change, figure, direction, adaptations
):
    data = tricksim.compare(base, player, vary=[change], hands=4000, trainings=1, seed=1).data
    difference = data["variants"][1]["difference"]["metrics"][figure]
    assert min(direction * difference["low"], direction * difference["high"]) > 0
    assert not adaptations and "ignored_rules" not in data


@pytest.mark.parametrize(
    ("player", "value", "expected"),
    [
        ("expert", -10, []),
        ("expert", -300, [100_000]),
        ("search:samples=32,policy=casual", -300, [100_000]),
        ("expert:adapt=0", -300, []),
        ("expert:adapt=100k", -10, [100_000]),
        ("casual:ADAPT=700", 0, [700]),
    ],
)
def test_it_adapts_only_to_an_unusual_value_or_when_told_to(player, value, expected, adaptations):
    tricksim.run("hearts", player, set={"points.JD": value}, hands=1)
    assert [hands for _, hands in adaptations] == expected


@pytest.mark.parametrize(
    ("rules", "adapts"),
    [
        ({"base": "spades-plain", "bidding": "team"}, True),
        ({"base": "spades-plain", "must_beat": True}, True),
        ({"base": "call-break", "nil": 50}, False),  # the preset has must_beat already
        ({"base": "oh-hell", "exact_bonus": 0}, True),
        ({"base": "oh-hell", "exact_bonus": 5}, False),
    ],
)
def test_it_adapts_to_a_hard_key_unless_a_preset_has_that_value(rules, adapts, adaptations):
    tricksim.run(rules, "expert", hands=1)
    assert bool(adaptations) == adapts


def test_a_player_that_adapts_to_one_variant_adapts_to_all(adaptations):
    tricksim.compare("hearts", "casual", vary=["points.JD=-10,-300"], hands=6)
    assert sorted(rules["points"]["JD"] for rules, _ in adaptations) == [-300] * 3 + [-10] * 3


def test_one_players_adapting_leaves_its_rival_as_it_is(adaptations):
    tricksim.duel("expert:adapt=700", "expert", "hearts", hands=28, explain=True)
    assert [hands for _, hands in adaptations] == [700]


def test_each_shipped_network_plays_a_third_of_a_comparison():
    options = {"vary": ["moon=add,none"], "games": 6, "seed": 1, "force": True}

    def games(player):
        result = tricksim.compare("hearts", player, record="games.jsonl", **options)
        played = [game["hands"] for game in tricksim.replay("games.jsonl")]
        return result.data["variants"][0]["run"]["trainings"], played

    trainings, together = games("expert")
    assert trainings == SHIPPED_NETWORKS
    for number in range(SHIPPED_NETWORKS):
        Path("one.npz").write_bytes(shipped(preset("hearts"), number))
        trainings, alone = games("one.npz")
        same = [place // 2 % 3 for place, game in enumerate(alone) if game == together[place]]
        assert (trainings, same) == (0, [number] * 4)


def test_more_trainings_than_shipped_networks_need_adapting(caplog, adaptations):
    options = {"vary": ["moon=add,none"], "hands": 10, "trainings": 5}
    for player, expected in (("casual:adapt=100", 5), ("casual", 3)):
        assert "--trainings is cut to 3" not in caplog.text
        data = tricksim.compare(players=player, **options).data
        assert data["variants"][0]["run"]["trainings"] == expected
    assert "--trainings is cut to 3" in caplog.text


@pytest.mark.parametrize("rules", ["spardame", "spades-plain"])
def test_the_levels_are_in_order(rules):
    ranks = ["expert", "casual", "novice", "random"]
    ratings = tricksim.tournament(ranks, rules, hands=3000, seed=1).data["ratings"]
    assert [each["name"] for each in ratings] == ranks


def test_it_adapts_to_a_new_rule_once_and_says_so():
    words = ("duel", "expert:adapt=20k", "expert:adapt=0", "--seed", 1)
    words += ("--rules", "spades-plain", "--hands", "10k", "--json")
    words += ("--set", "bidding=team", "--set", "overtrick_limit=0")
    first, second = cli(*words), cli(*words)
    assert json.loads(first.stdout)["verdict"] == "a"
    assert untimed(json.loads(first.stdout)) == untimed(json.loads(second.stdout))
    assert "after adapting to it for 20,000 hands" in second.stderr
    assert "Adapting to" not in second.stderr


@pytest.mark.slow
def test_adapted_players_give_one_result_on_any_threads_and_on_a_cluster(monkeypatch):
    monkeypatch.setattr("simcore.learning.adapting.read_cached", lambda name: b"")
    words = ("compare", "--vary", "moon=add,none", "-p", "casual:adapt=300", "--games", 60)
    results = [
        untimed(cli_json(*words, "--seed", 1, *more))
        for more in (("--threads", 1), ("--threads", 7), ("--cluster", "local:1"))
    ]
    assert results == [results[0]] * 3


def test_an_adapting_study_is_extended():
    options = {"vary": ["moon=add,none"], "players": "expert:adapt=300", "seed": 1}
    tricksim.compare(games=31, out="out", **options)
    assert untimed(tricksim.resume("out", games=70)) == untimed(
        tricksim.compare(games=70, **options)
    )


def test_an_interval_includes_the_spread_between_trainings():
    """Three trainings whose blocks give 10, 12 and 17 each time: t(2) × 3.606 / √3 = 8.96."""
    rows = np.array([[1, value] for value in (10, 12, 17) * 400])
    reaches = []
    for groups in (3, 0):
        tally = Tally.of_rows([rows], [], [Counter()], [sums_by_group(rows, 0, groups)])
        counts = Counts(tally, 0, {"games": 0, "points": 1}, (), None)
        estimate = intervals.mean(counts["points"] / counts["games"], tally)
        reaches.append(estimate["high"] - estimate["value"])
    assert reaches == pytest.approx([8.96, 0.167], abs=0.01)


def test_identical_variants_differ_only_where_they_adapt_apart():
    variants = [{"base": "hearts", "moon": "none"}] * 2
    data = tricksim.compare(variants, "expert", games=30, seed=1).data
    assert data["variants"][1]["difference"]["metrics"]["moon_rate"] == intervals.exactly(0.0)
    data = tricksim.compare(variants, "expert:adapt=300", games=300, seed=1).data
    difference = data["variants"][1]["difference"]["metrics"]["hand_score_spread"]
    assert difference["low"] < 0 < difference["high"]
    assert not any(effect["clear"] for effect in data["effects"])


def test_levels_say_whether_a_finding_holds():
    words = ("compare", "--vary", "target=50,100", "--levels")
    done = cli(*words, "--games", 900, "--seed", 1, "--out", "out")
    data = tricksim.load("out").data
    assert [level["name"] for level in data["levels"]] == ["novice", "casual", "expert"]
    (length,) = (each for each in data["across_levels"] if each["metric"] == "hands_per_game")
    assert length["verdict"] == "holds"
    assert data["variants"] == data["levels"][1]["comparison"]["variants"]
    assert str(tricksim.load("out")).count("Among casual players") == 1
    for level in data["levels"]:
        alone = tricksim.compare(vary=["target=50,100"], players=level["name"], games=900, seed=1)
        for own, other in zip(level["comparison"]["variants"], alone.data["variants"], strict=True):
            assert own["run"] == other["run"]
    assert "novice" in done.stdout


@pytest.mark.parametrize(
    ("signs", "verdict"), [((1, 1, 1), "holds"), ((0, 1, 1), "some"), ((-1, 0, 1), "reverses")]
)
def test_the_verdict_across_levels(signs, verdict):
    def level(sign):
        effect = {"variant": 1, "scope": "table", "metric": "moon_rate", "size": 1.0}
        return {"effects": [effect | {"clear": sign != 0, "difference": {"value": sign}}]}

    levels = [
        {"name": name, "comparison": level(sign)} for name, sign in zip("abc", signs, strict=True)
    ]
    assert [each["verdict"] for each in across_levels(levels)] == [verdict]


def changed_weights(about=None, **arrays):
    with np.load(io.BytesIO(HEARTS)) as stored:
        parts = dict(stored) | arrays
    text = json.dumps(json.loads(parts["about"].tobytes()) | (about or {}))
    file = io.BytesIO()
    np.savez(file, **parts | {"about": np.frombuffer(text.encode(), np.uint8)})
    return file.getvalue()


class Trap:
    def __reduce__(self):
        return open, ("ran", "w")


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return file.getvalue()


BAD_WEIGHTS = {
    "empty": (lambda: b"", "damaged"),
    "cut short": (lambda: HEARTS[:100_000], "damaged"),
    "a pickle": (lambda: pickle.dumps(Trap()), "damaged"),
    "a pickle inside": (lambda: changed_weights(actor_rows=np.array([Trap()])), "damaged"),
    "not a number": (lambda: changed_weights(actor_scales=np.array([np.nan])), "damaged"),
    "too few rows": (lambda: changed_weights(actor_rows=np.zeros((1, 64), np.int8)), "damaged"),
    "too large": (lambda: bytes(21_000_000), "at most 20,000,000 bytes"),
    "too large unpacked": (lambda: zipped("about.npy", bytes(21_000_000)), "at most 20,000,000"),
    "another program's": (lambda: zipped("weights.npy", b""), "not a tricksim player"),
    "newer": (lambda: changed_weights({"format": 99}), "newer than this tricksim"),
    "a newer feature": (lambda: changed_weights({"features": {"x": [1]}}), "newer than this"),
    "another game's": (
        lambda: shipped(preset("spades")),
        "has learned spades, and cannot play hearts",
    ),
}


@pytest.mark.parametrize("case", BAD_WEIGHTS)
def test_bad_weights_are_refused_and_run_nothing(case):
    make, message = BAD_WEIGHTS[case]
    Path("player.npz").write_bytes(make())
    done = cli("run", "-p", "player.npz", "--games", 1)
    assert (done.returncode, message in done.stderr, Path("ran").exists()) == (2, True, False)


def test_a_file_of_weights_plays_as_they_do_and_may_not_change_under_a_study():
    Path("player.npz").write_bytes(changed_weights())
    ours = tricksim.run(players="player.npz", games=20, seed=1, out="out").data
    assert ours["metrics"] == tricksim.run(players="expert", games=20, seed=1).data["metrics"]
    Path("player.npz").write_bytes(shipped(preset("hearts"), 1))
    with pytest.raises(tricksim.InputError, match=r"player\.npz has changed"):
        tricksim.resume("out", games=40)


def test_any_compiled_strategy_is_a_policy_for_search():
    source = "import tricksim as ts\ndef play(view):\n    return {}\n"
    write("mine.py", source.format("ts.lowest(view.legal)"))
    ours, low = (
        tricksim.run(
            "hearts", f"search:samples=32,policy={policy}", set=["pass_cards=0"], hands=8, seed=1
        )
        for policy in ("mine.py", "low")
    )
    assert ours.data["metrics"] == low.data["metrics"]
    write("wrong.py", source.format("ts.lowest(view.hand)"))
    done = cli("run", "-p", "search:samples=32,policy=wrong.py", "--hands", 8)
    assert (done.returncode, "seat wrong.py itself" in done.stderr) == (1, True), done.stderr
    done = cli("run", "-p", "search:policy=mine.py", "--python", "--hands", 1)
    assert (done.returncode, "must be compiled" in done.stderr) == (2, True)


def test_adaptations_run_side_by_side_with_the_same_result(monkeypatch):
    adapted, both_have_started = networks.adapted, threading.Barrier(2, timeout=30)
    monkeypatch.setattr("simcore.learning.adapting.read_cached", lambda name: b"")
    options = {"players": "expert:adapt=300", "set": {"moon": "none"}, "trainings": 2, "games": 20}
    in_turn = tricksim.run(**options, seed=1, threads=1)

    def together(*arguments):
        both_have_started.wait()
        return adapted(*arguments)

    monkeypatch.setattr(networks, "adapted", together)
    assert untimed(tricksim.run(**options, seed=1, threads=2)) == untimed(in_turn)


def test_a_player_whose_rules_were_edited_by_hand_is_read_like_a_rule_file():
    import numpy as np

    with np.load(Path(__file__).with_name("format2") / "player.npz") as stored:
        arrays = dict(stored)
    about = json.loads(arrays["about"].tobytes())
    for rules, status in (({"base": "hearts", "MOON": "Subtract"}, 0), ({"moon": "add"}, 2)):
        text = json.dumps(about | {"rules": [rules]})
        np.savez("edited.npz", **arrays | {"about": np.frombuffer(text.encode(), np.uint8)})
        assert cli("run", "-p", "edited.npz", "--hands", 1).returncode == status
