"""Self-play: its gradient, what it learns, and that one seed gives one player."""

import signal
from pathlib import Path

import numpy as np
import pytest

import tricksim
from simcore.compiler.primitives import address_of
from simcore.compiler.structs import aligned
from simcore.engine.encoding import MOST_MOVES, Encoding, Scores, Weighing, list_decision
from simcore.learning import gradients
from simcore.learning.adapting import nearest_shipped, shipped
from simcore.learning.network import WIDE, weigh_moves
from simcore.learning.weights import from_bytes, untrained
from simcore.rules.ruleset import read_rules
from tests.helpers import cli, cli_json, start, untimed, wait_until, write

pytestmark = pytest.mark.slow


def position(rules, moves):
    game = tricksim.Game(rules, seed=1)
    for _ in range(moves):
        game.apply(game.move_of("heuristic" if rules == "mille" else "low"))
    return game._state


def encoded(rules, moves):
    state, encoding = position(rules, moves), Encoding()
    list_decision(state.table, state.seats[state.to_move], state.decision, encoding)
    return encoding


def matrix(weights):
    return np.frombuffer(weights, np.float32).reshape(-1, WIDE)


def float_scores(model, encoding):
    kept, scores = (gradients.Activations * MOST_MOVES)(), Scores()
    layers = matrix(model.weights)[gradients.FEATURE_ROWS :].reshape(len(model.columns), -1, WIDE)
    np.frombuffer(model.columns, np.float32)[:] = layers[:, :-1].transpose(0, 2, 1).ravel()
    gradients.forward(model, encoding, kept, 0, scores)
    return np.array(scores.of[: encoding.move_count]), kept


@pytest.mark.parametrize(("rules", "moves"), [("hearts", 0), ("hearts", 8), ("spades-plain", 4)])
def test_the_gradient_is_the_slope_of_the_scores(rules, moves):
    encoding, chance = encoded(rules, moves), np.random.default_rng(1)
    model, gradient, slopes = aligned(gradients.Model), aligned(gradients.Gradient), Scores()
    weights = matrix(model.weights)
    weights[:] = start_weights = untrained(tricksim.rules(rules)["game"], 1).actor
    slopes.of[: encoding.move_count] = factors = chance.normal(size=encoding.move_count)
    gradients.backward(model, encoding, float_scores(model, encoding)[1], 0, slopes, gradient)
    direction, sums = chance.normal(size=weights.shape) * 2e-5, []
    for sign in (1, -1):
        weights[:] = start_weights + sign * direction
        sums.append(float_scores(model, encoding)[0] @ factors)
    assert encoding.move_count > 2
    usual = np.linalg.norm(matrix(gradient.of) * direction)  # a ReLU that switches costs a little
    expected = (matrix(gradient.of) * direction).sum()
    assert (sums[0] - sums[1]) / 2 == pytest.approx(expected, abs=0.05 * usual)


@pytest.mark.parametrize(("game", "moves"), [("hearts", 0), ("hearts", 8), ("mille", 1)])
def test_whole_numbers_give_the_scores_that_floats_do(game, moves):
    learned, state = from_bytes(nearest_shipped(read_rules(game))), position(game, moves)
    model, weighing = aligned(gradients.Model), Weighing(decision=state.decision)
    matrix(model.weights)[:] = learned.actor
    state.seats[state.to_move].ratings_address = address_of(weighing)
    count = weigh_moves(learned.network, state.table, state.seats[state.to_move])
    expected = float_scores(model, encoded(game, moves))[0]
    assert weighing.scores.of[:count] == pytest.approx(list(expected), abs=0.02 * expected.std())


@pytest.mark.parametrize("rules", ["hearts", "spades-solo"])
def test_a_short_training_learns(rules):
    result = tricksim.train(rules, out="out", start="scratch", hands="15k", seed=1).data
    first, *_, last = result["curve"]
    assert (first["hands"], last["hands"] >= 15_000) == (0, True)
    assert last["advantage"]["low"] > first["advantage"]["high"]
    seated = tricksim.duel("out/player.npz", "heuristic", rules, games=200, seed=2).data
    assert seated["advantage"]["low"] > first["advantage"]["high"]
    assert Path("out/learning.png").exists()


def test_it_learns_to_beat_a_fixed_rival(without_charts):
    tricksim.train("hearts", out="out", start="scratch", against="high", hands="8k", seed=1)
    assert tricksim.load("out").data["confirmation"]["verdict"] == "a"


TRAIN = ("train", "spades", "--hands", 2000, "--seed", 1, "--out")


def test_one_seed_gives_one_player_on_any_threads_and_after_a_kill(without_charts):
    results = [cli_json(*TRAIN, "out", "--force", "--threads", 1)]
    players = [Path("out/player.npz").read_bytes()]
    for more in (("--threads", 7), ("--cluster", "local:1")):
        results.append(cli_json(*TRAIN, "out", "--force", *more))
        players.append(Path("out/player.npz").read_bytes())
    Path("out").rename("undisturbed")
    process = start(*TRAIN, "out", "--threads", 2)
    checkpoint = Path("out/checkpoint.json")
    wait_until(lambda: checkpoint.exists() and checkpoint.read_text().count("win_share") > 1)
    process.kill()
    process.communicate()
    assert (process.returncode, Path("out/player.npz").exists()) == (-signal.SIGKILL, False)
    results.append(cli_json("resume", "out"))
    players.append(Path("out/player.npz").read_bytes())
    assert [untimed(each) for each in results] == [untimed(results[0])] * 4
    assert len(set(players)) == 1
    assert from_bytes(players[0]).hands >= from_bytes(shipped("spades")[0]).hands + 2000


def test_a_failing_rival_is_named():
    bot = write(
        "bot.py",
        "def play(view):\n    return view.hand if view.totals[0] else view.legal & -view.legal\n",
    )
    done = cli("train", "hearts", "--against", bot, "--hands", 500, "--out", "out")
    assert (done.returncode, "bot.py" in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--from", "heuristic"), "--from takes a learned player or scratch"),
        (("hearts", "spades"), "rule sets of one game"),
        (("--hands", 0), "--hands"),
        (("--against", "exec:cat"), "--against takes a strategy in Python"),
    ],
)
def test_a_training_that_cannot_be_done_is_refused(words, message):
    done = cli("train", *words, "--out", "out")
    assert (done.returncode, message in done.stderr, Path("out").exists()) == (2, True, False)
