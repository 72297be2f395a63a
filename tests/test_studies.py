import json

import numpy as np
import pytest

import tricksim
from benchmarks import calibration
from simcore.stats.intervals import holm
from simcore.stats.tally import exact_products, exact_sum
from simcore.text import parse_count
from tests.helpers import cli_json, covers, recorded, untimed


def estimates(data, path=""):
    if isinstance(data, dict) and data.keys() == {"value", "low", "high"}:
        yield path, data
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from estimates(item, f"{path}.{key}")


@pytest.mark.parametrize(
    "words",
    [
        ["run", "spades", "-p", "heuristic", "-p", "random", "--games", "3k"],
        [
            "compare",
            "--vary",
            "moon=add,none",
            "--skill",
            "low,high",
            "--precision",
            "2%",
            "-p",
            "low",
            "-p",
            "high",
        ],
        ["duel", "heuristic", "cautious"],
        ["tournament", "low", "high", "random", "--hands", "3k"],
        ["tune", "heuristic", "--only", "alarm,shed", "--generations", "2", "--games", "100"],
    ],
    ids=lambda words: words[0],
)
def test_one_seed_gives_one_result_on_any_number_of_threads(words):
    one, two, seven = (untimed(cli_json(*words, "--seed", 5, "--threads", n)) for n in (1, 2, 7))
    assert one == two == seven


def test_a_longer_run_begins_with_the_shorter():
    assert recorded("spardame", ["low", "random"], games=60, threads=3)[:20] == recorded(
        "spardame", ["low", "random"], games=20
    )


def deals(records):
    return [json.dumps(record["hands"][0]["deal"]) for record in records]


def test_deals_depend_on_the_seed_alone():
    usual = deals(recorded("spardame", games=50))
    assert (
        deals(recorded({"base": "hearts", "moon": "none", "face_up": 2}, "low", games=50)) == usual
    )
    assert not set(usual) & set(deals(recorded("spardame", games=50, seed=2)))


@pytest.mark.parametrize(("seating", "per_block"), [("rotate", 4), ("all", 12), ("fixed", 1)])
def test_a_block_plays_one_deal_in_each_seating(seating, per_block):
    records = recorded(
        "spardame", ["low", "low", "high", "random"], seating=seating, games=per_block + 1
    )
    assert len(records) == 2 * per_block
    assert len(set(deals(records[:per_block]))) == 1
    assert len({tuple(record["players"]) for record in records}) == per_block


@pytest.mark.parametrize(
    "text", ["1000000", "1e6", "1_000_000", "1,000,000", "1M", "1000k", "0.001b", 1e6]
)
def test_ways_to_write_a_million(text):
    assert parse_count(text, "--games", 10**12) == 10**6


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "1.000", "1,5k", "many", "1e99", "nan"])
def test_counts_that_are_refused(text):
    with pytest.raises(tricksim.InputError):
        parse_count(text, "--games", 10**12)


def test_sums_stay_exact_beyond_64_bits():
    rows = np.array([[2**58 + 1, -7], [3 - 2**57, 2**40]])
    exact = rows.astype(object).T @ rows.astype(object)
    assert (exact_products(rows, rows) == exact).all()
    assert exact_sum(np.array([2**62]), np.array([2**62]))[0] == 2**63


def test_a_ratio_interval_is_that_of_the_delta_method():
    from scipy import stats

    records = recorded("spardame", ["low", "high"], games=1200)
    moons = (
        np.array([sum(sum(h["scores"]) == 78 for h in r["hands"]) for r in records])
        .reshape(-1, 2)
        .sum(1)
    )
    points = np.array(
        [
            sum(t for t, p in zip(r["totals"], r["players"], strict=True) if p == "low")
            for r in records
        ]
    )
    points, hands = (
        points.reshape(-1, 2).sum(1),
        2 * np.array([len(r["hands"]) for r in records]).reshape(-1, 2).sum(1),
    )
    ratio = points.sum() / hands.sum()
    reach = (
        stats.t.ppf(0.975, 599)
        * np.std(points - ratio * hands, ddof=1)
        / hands.mean()
        / np.sqrt(600)
    )
    result = tricksim.run("spardame", ["low", "high"], games=1200, seed=1).data
    assert result["strategies"][0]["points_per_hand"] == pytest.approx(
        {"value": ratio, "low": ratio - reach, "high": ratio + reach}
    )
    assert result["counts"]["moons"] == moons.sum()


@pytest.mark.slow
def test_intervals_cover_and_duels_of_equals_seldom_name_a_winner():
    """The benchmark in small; the bounds allow for 50 seeds."""
    for name, share in calibration.coverage(seeds=50, truth_games=100_000).items():
        assert share >= 0.86, name
    assert calibration.false_winners(seeds=20, max_games=2000) <= 0.05


def test_holm():
    assert holm([0.03, 0.01, 0.04, 0.02]) == [False, True, False, False]
    assert holm([0.04, 0.01, 0.02]) == [True, True, True]


def test_precision_sets_the_length():
    loose, tight = (
        tricksim.run(players=["low", "random"], precision=p, seed=1) for p in (0.01, 0.003)
    )
    assert (
        (loose.strategies["win_rate_high"] - loose.strategies["win_rate"])
        .between(0.003, 0.01)
        .all()
    )
    assert covers(loose.data["strategies"][0]["win_rate"], tight.strategies["win_rate"][0], 2)
    assert (tight.strategies["win_rate_high"] - tight.strategies["win_rate"] <= 0.003).all()
    assert tight.games > 5 * loose.games


@pytest.mark.parametrize("games", [1, 4, 200])
@pytest.mark.parametrize(
    "study",
    [
        lambda games: tricksim.run("spades", ["heuristic", "high"], games=games, seed=1),
        lambda games: tricksim.duel("heuristic", "high", "spades", games=games, seed=1),
        lambda games: tricksim.tournament(
            ["heuristic", "high", "random"], "spades", games=games, seed=1
        ),
        lambda games: tricksim.compare(
            "spades", ["heuristic", "high"], vary=["nil=100,50"], games=games, seed=1
        ),
    ],
)
def test_one_block_or_a_strategy_that_never_wins(study, games):
    result = study(games)
    assert "nan" not in str(result).lower()
    for path, estimate in estimates(json.loads(result.to_json())):
        if games == 1:
            assert estimate["low"] is None
        elif estimate["low"] is not None and path.endswith(("_rate", "_share", "_success", "made")):
            assert estimate["low"] < estimate["high"], path
            assert (
                (-1 if "difference" in path else 0)
                <= estimate["low"]
                <= estimate["value"]
                <= estimate["high"]
                <= 1
            )


@pytest.mark.parametrize(
    "study",
    [
        lambda: tricksim.run(threads=10**6),
        lambda: tricksim.run(games=10**13),
        lambda: tricksim.run(games=5, hands=5),
        lambda: tricksim.run(players=["low"] * 3),
        lambda: tricksim.run(gmes=5),
        tricksim.compare,
        lambda: tricksim.compare(
            vary={"target": range(1, 100), "max_hands": range(1, 100)}, players="heuristic"
        ),
        lambda: tricksim.tournament(["low", "low"]),
        lambda: tricksim.tune("low"),
    ],
)
def test_what_cannot_be_played_is_refused(study):
    with pytest.raises(tricksim.InputError):
        study()
