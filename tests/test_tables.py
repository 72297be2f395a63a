"""The Parquet tables of hands and decisions."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import tricksim
import tricksim as ts
from tests.helpers import cli, recorded, write

pytestmark = pytest.mark.usefixtures("without_charts")


KEY = ["variant", "block", "seating", "hand", "side"]


def test_the_table_of_a_search_for_a_wish_names_each_game_once():
    lengths = [1, 2, 3, 4, 5, 6]
    rules = {"base": "hearts", "target": "none"}
    wish = {"want": {"hands_per_game": 5}, "hands_table": "t", "record": "r", "games": 48}
    wish["seed"] = 1
    result = tricksim.compare(rules, "low", vary={"max_hands": lengths}, **wish).data
    table = pd.read_parquet("t")
    assert not table.duplicated(KEY).any()
    assert table.groupby("variant").hand.max().tolist() == lengths
    games = [each["run"]["games"] for each in result["variants"]]
    games[result["confirmation"]["variant"]] += result["confirmation"]["games"]
    assert table.groupby("variant").block.nunique().tolist() == games
    assert len(Path("r").read_text().splitlines()) == sum(games) < 6 * 48


def test_the_table_of_a_tuning_names_each_game_once():
    tricksim.tune("heuristic", only="shed", generations=2, hands=14, hands_table="t")
    assert not pd.read_parquet("t").duplicated(KEY).any()


@pytest.mark.slow
def test_a_large_block_of_decisions_takes_little_memory():
    """It reads VmHWM, since `getrusage` would count the memory of the process that started it."""
    program = (
        "import tricksim\n"
        "tricksim.duel('random', 'low', 'cancellation-hearts', games=1, explain=True, seed=1,"
        " decisions_table='d.parquet')\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 900_000  # in kB
    games = pd.read_parquet("d.parquet", columns=KEY[:3]).drop_duplicates()
    assert games.to_numpy().tolist() == [[v, 0, n] for v in range(4) for n in range(62)]


def first_legal(observations, masks):
    return masks.argmax(axis=1)


@pytest.mark.parametrize("players", [["heuristic", "random"], [first_legal, "random"]])
@pytest.mark.parametrize("rules", ["spardame", "spades"])
def test_the_table_of_decisions_matches_the_record(rules, players):
    import pyarrow.parquet

    records = recorded(rules, players, games=6, decisions_table="d.parquet", set={"max_hands": 4})
    assert records == recorded(rules, players, games=6, set={"max_hands": 4})
    assert pyarrow.parquet.read_schema("d.parquet").metadata[b"observation_version"] == b"1"
    games = pd.read_parquet("d.parquet").groupby(["block", "seating"])
    for (_, rows), record in zip(games, records, strict=True):
        game, picked = ts.Game.from_record(record, 0), []
        for row in rows.itertuples():
            assert (row.seat, row.ask, row.mask[row.action]) == (game.to_move, game.ask, 1)
            if not picked:
                observation, mask = game.observation()
                assert (row.observation == observation).all() and (row.mask == mask).all()
            side = row.seat % len(record["totals"])
            scores = record["hands"][row.hand - 1]["scores"]
            edge = scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)
            assert row.outcome == pytest.approx(edge if rules == "spades" else -edge)
            assert (row.score, row.won) == (scores[side], side in record["winners"])
            picked.append("look" if ts.ACTIONS[row.action] == "decline" else ts.ACTIONS[row.action])
            if len(picked) == game.count:
                game.apply(picked if game.ask == "pass" else picked[0])
                picked = []
        assert json.dumps(game.record()["hands"]) == json.dumps(record["hands"])


def test_the_table_of_decisions_overwrites_nothing():
    write("d.parquet", "mine")
    assert cli("run", "--games", 1, "--decisions-table", "d.parquet").returncode == 2
    assert Path("d.parquet").read_text() == "mine"
    assert "name the same file" in cli("run", "--decisions-table", "t", "--hands-table", "t").stderr


@pytest.mark.parametrize("rules", ["hearts", "spades-6p", "spades-jjdd", "oh-hell", "mille"])
def test_the_table_of_hands_has_each_deal_and_bid_of_the_record(rules):
    (record,) = recorded(rules, "heuristic", games=1, hands_table="hands.parquet")
    rows, sides = pd.read_parquet("hands.parquet"), len(record["totals"])
    assert len(rows) == sides * len(record["hands"])
    for row in rows.itertuples():
        hand = record["hands"][row.hand - 1]
        deals, bids = (hand.get(name, [])[row.side :: sides] for name in ("deal", "bids"))
        assert (row.deal, row.hand_size) == (" + ".join(map(" ".join, deals)), len(deals[0]))
        if rules != "mille":
            assert row.trumps == hand.get("turned", ["", "S" if bids else "none"])[1]
            assert row.bids == " + ".join(map(str, bids))
            assert row.bid == sum(bid for bid in bids if isinstance(bid, int))


def test_trick_games_share_one_table_of_hands():
    tricksim.compare(["hearts", "spades", "oh-hell"], "low", hands=2, hands_table="hands.parquet")
    assert set(pd.read_parquet("hands.parquet")["variant"]) == {0, 1, 2}
