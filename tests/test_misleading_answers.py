"""Answers that contradicted each other, or left out what the reader needs to judge them."""

import copy
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

import tricksim
from reports.outline import outline
from simcore.cards.streams import derive_seed
from simcore.engine.family import GAMES
from tests.helpers import ROOT, cli, recorded, write


@pytest.mark.parametrize("games", list(itertools.pairwise([*GAMES, GAMES[0]])), ids=str)
def test_any_two_games_are_compared(games):
    done = cli("compare", *games, "--games", 40, "--out", "out", "-p", "heuristic")
    assert (done.returncode, "Hands a game" in done.stdout) == (0, True), done.stderr
    assert cli("report", "out").returncode == 0
    assert "Scorecard" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize("rules", ["spades-plain", "spardame"])
def test_the_parts_of_a_duel_add_up_and_turn_round_with_the_names(rules):
    one, other = (
        tricksim.duel(*pair, rules, explain=True, hands=280, seed=1).data
        for pair in itertools.permutations(["random", "heuristic"])
    )
    parts = {kind: part["value"] for kind, part in one["explanation"].items()}
    assert parts == {kind: -part["value"] for kind, part in other["explanation"].items()}
    assert sum(parts.values()) == pytest.approx(one["advantage"]["value"])


@pytest.mark.parametrize(
    ("rules", "vary", "players", "ignored"),
    [
        ("spades-plain", {"face_up": [0, 13]}, "heuristic", {"face_up": ["heuristic"]}),
        ("spades-plain", {"face_up": [0, 13]}, "search:samples=32", {}),
        ("hearts", {"doubler": ["none", "TC"]}, "expert:adapt=0", {"doubler": ["expert:adapt=0"]}),
        ("hearts", {"moon": ["add", "none"]}, ["heuristic", "low"], {"moon": ["low"]}),
        ("hearts", {"first_trick_points": [True, False]}, "low", {}),
        (ROOT / "examples/last_trick.py", {"penalty": [0, 5]}, "low", {"python": ["low"]}),
    ],
)
def test_a_rule_that_the_players_ignore_gets_a_warning(rules, vary, players, ignored):
    result = tricksim.compare(rules, players, vary=vary, hands=4)
    assert {e["key"]: e["players"] for e in result.data.get("ignored_rules", ())} == ignored
    assert ("search and master plan by it" in " ".join(str(result).split())) == bool(ignored)


def test_the_luck_of_training_calls_for_more_trainings(monkeypatch):
    """The weights for Spot Hearts stand in for one unlucky adaptation of the two."""
    unlucky = (ROOT / "simcore/games/hearts/weights/hearts-points.npz").read_bytes()
    monkeypatch.setattr(
        "simcore.players.networks.adapted",
        lambda weights, rules, hands, seed, *_: (
            unlucky if seed == derive_seed(0, "adaptation 0") else weights
        ),
    )
    vary = {"target": [60, 61]}
    result = tricksim.compare(players=["expert", "low"], vary=vary, games=1600, trainings=2, seed=1)
    assert "it would take more trainings" in " ".join(outline(result.data).warnings)
    assert "more games to tell" not in " ".join(str(result).split())
    result = tricksim.compare(players=["heuristic", "low"], vary=vary, games=20, seed=1)
    assert "it would take more games." in " ".join(outline(result.data).warnings)


def is_exactly(estimate, value):
    return estimate == {"value": value, "low": value, "high": value}


def test_a_settled_fact_has_no_margin():
    """Seat 0 has made its bid of three, and with ten tricks left seat 1 cannot take eleven."""
    position = {"hand": "AT83.Q74.A93.", "plays": "AC 2C 3C 4C KC 5C 6C 7C QC 8C 9C TC"}
    advice = tricksim.advise(rules="spades-solo", bids="3 11 1 1", dealer=3, samples=64, **position)
    for choice in advice.data["choices"]:
        assert is_exactly(choice["chances"]["set"], 0)
        assert is_exactly(choice["chances"]["rival_set"], 1)


@pytest.mark.parametrize("rules", ["hearts", "spades-plain"])
def test_the_forced_last_card_has_no_margin(rules):
    (record,) = recorded(rules, "heuristic", hands=1)
    *plays, last = (hand := record["hands"][0])["plays"]
    known = {"bids": hand.get("bids"), "dealer": hand["dealer"] if "bids" in hand else None}
    (choice,) = tricksim.advise(rules=rules, hand=last, plays=plays, **known).data["choices"]
    estimates = [choice["win_chance"], *choice["chances"].values()]
    assert all(is_exactly(each, each["value"]) for each in estimates)


def test_a_chance_that_is_merely_rare_keeps_its_margin():
    position = {"hand": "AKQJT9876...AK32", "bids": "- 1 1 1", "dealer": 0}
    choices = tricksim.advise(rules="spades-plain", samples=64, **position).data["choices"]
    never = next(each for each in choices if each["move"] == 5)["chances"]["set"]
    assert never["value"] == 0 < never["high"]


def test_a_rule_file_with_both_kinds_of_view_compiles(caplog):
    write(
        "both.py",
        "import tricksim as ts\ndef allow_pass(view, cards): return cards & ~ts.SPADES\n"
        "def score(table, side, points): return points + (table.last_winner == side)\n",
    )
    counts = tricksim.run("both.py", "low", hands=40, seed=1).data["counts"]
    assert counts["python_score"] == 40
    assert counts["python_allow_pass"] > 0
    assert "plain Python" not in caplog.text


def test_only_the_marked_function_of_a_name_is_inlined():
    from simcore.compiler.numba_internals import symbol_prefix
    from simcore.games.hearts import scoring
    from simcore.learning import self_play

    assert symbol_prefix(scoring._score) == "_ZN7simcore5games6hearts7scoring6_scoreB"
    assert symbol_prefix(self_play._score) != symbol_prefix(scoring._score)


def first_legal(info):
    return info["action_mask"].argmax(axis=1)


def test_seeds_may_be_an_array():
    games = tricksim.vector_env(n=4)
    assert (games.reset(seed=np.arange(4))[0] == games.reset(seed=0)[0]).all()


def test_a_mask_resets_only_its_games():
    games = tricksim.vector_env(n=3)
    start, info = games.reset(seed=1)
    moved, *_ = games.step(first_legal(info))
    mixed, _ = games.reset(seed=1, options={"reset_mask": np.array([False, True, False])})
    assert (mixed == np.stack([moved[0], start[1], moved[2]])).all()
    assert (moved[1] != start[1]).any()


def lowest_card(view):
    return tricksim.lowest(view.legal)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_pickled_environment_goes_on_with_the_same_games(duplicate):
    games = tricksim.vector_env(ROOT / "examples/last_trick.py", 2, ["random", lowest_card, "low"])
    _, info = games.reset(seed=1)
    twin = duplicate(games)
    for _ in range(40):
        (ours, *_, info), (theirs, *_) = (each.step(first_legal(info)) for each in (games, twin))
        assert (ours == theirs).all()
    table = tricksim.env()
    table.reset(seed=1)
    assert duplicate(table).render() == table.render()


def test_games_in_a_loop_give_each_notice_once(caplog, without_adapting):
    for seed in range(3):
        tricksim.Game(set={"target": 77, "identical": "last"}, seed=seed).move_of("expert")
    assert len(caplog.messages) == len(set(caplog.messages)) > 0
