"""Self-play: its gradient, what it learns, and that one seed gives one player."""

import signal
from pathlib import Path

import numpy as np
import pytest

import tricksim
from simcore.cards.streams import Stream, derive
from simcore.compiler.primitives import address_of
from simcore.compiler.structs import aligned
from simcore.engine.encoding import CONTEXTS, FEATURE_ROWS, Scores, Weighing
from simcore.learning import gradients, self_play
from simcore.learning.adapting import shipped
from simcore.learning.network import NARROW, WIDE, weigh_moves
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import from_bytes, round_layers, round_rows, untrained
from simcore.rules.ruleset import read_rules
from tests.helpers import cli, cli_json, start, untimed, wait_until, write

pytestmark = pytest.mark.slow


def position(rules, moves):
    game = tricksim.Game(rules, seed=1)
    for _ in range(moves):
        game.apply(game.move_of("heuristic" if rules == "mille" else "low"))
    return game._state


def matrix(weights, kind=np.float32):
    return np.frombuffer(weights, kind).reshape(-1, WIDE)


def scored_by(weights, state):
    model, scored = aligned(gradients.Model), aligned(gradients.Scored)
    matrix(model.weights)[:] = weights
    round_rows(weights, model.network)
    round_layers(weights, model.network)
    gradients.score_decision(model, state.table, state.seats[state.to_move], state.decision, scored)
    return model, scored


def float_scores(weights, encoding):
    """The network written out in floats, without any of the sums that the moves share."""
    rows, start, suit, scores = list(encoding.rows), encoding.position_end, [], []
    layers = weights[FEATURE_ROWS:].reshape(CONTEXTS, -1, WIDE)[encoding.context]
    for move in range(encoding.move_count):
        middle, end = encoding.suit_ends[move], encoding.ends[move]
        suit, start = rows[start:middle] or suit, end
        wide = weights[rows[: encoding.position_end] + suit + rows[middle:end]].sum(axis=0).clip(0)
        narrow = (layers[:NARROW] @ wide + layers[NARROW, :NARROW]).clip(0)
        scores.append(narrow @ layers[NARROW, NARROW:])
    return np.array(scores)


@pytest.mark.parametrize(("rules", "moves"), [("hearts", 0), ("hearts", 8), ("spades-plain", 4)])
def test_the_gradient_is_the_slope_of_the_scores(rules, moves):
    # Weights that rounding leaves as they are, so that the same units are active in floats.
    weights = np.rint(untrained(tricksim.rules(rules)["game"], 1).actor * 1024) / 1024
    model, scored = scored_by(weights, position(rules, moves))
    gradient, slopes, chance = aligned(gradients.Gradient), Scores(), np.random.default_rng(1)
    count, gradient.scale = scored.encoding.move_count, 2**18
    slopes.of[:count] = factors = chance.normal(size=count)
    gradients.backward(model, scored, slopes, gradient)
    gradients.settle(gradient)
    direction = chance.normal(size=weights.shape) * 1e-6
    up, down = (float_scores(weights + sign * direction, scored.encoding) for sign in (1, -1))
    found = matrix(gradient.rows, np.int32) / gradient.scale
    usual = np.linalg.norm(found * direction)  # a ReLU at exactly zero costs a little
    assert count > 2
    assert (up - down) @ factors / 2 == pytest.approx((found * direction).sum(), abs=0.05 * usual)
    assert not found[~np.array(gradient.is_touched)].any()


@pytest.mark.parametrize(("game", "moves"), [("hearts", 0), ("hearts", 8), ("mille", 1)])
def test_play_and_training_give_the_scores_that_floats_do(game, moves):
    learned, state = from_bytes(shipped(read_rules(game))), position(game, moves)
    weighing, (_, scored) = Weighing(decision=state.decision), scored_by(learned.actor, state)
    state.seats[state.to_move].ratings_address = address_of(weighing)
    count = weigh_moves(learned.network, state.table, state.seats[state.to_move])
    expected = float_scores(learned.actor.astype(float), scored.encoding)
    assert weighing.scores.of[:count] == pytest.approx(list(expected), abs=0.02 * expected.std())
    assert scored.weighing.scores.of[:count] == weighing.scores.of[:count]


@pytest.mark.parametrize("size", [0.1, 0.5, 3.0])
def test_sampling_keeps_the_expected_gradient(size):
    stream = Stream(derive(1, 1))
    weights = np.array([self_play._sampling_weight(size, 1.0, stream) for _ in range(20_000)])
    assert weights.mean() == pytest.approx(1, abs=0.06)
    assert (weights > 0).mean() == pytest.approx(min(size, 1), abs=0.01)


@pytest.mark.parametrize(("factor", "least", "most"), [(1, 0, 2**5), (30_000, 2**13, 2**40)])
def test_the_gradient_has_room_for_scores_in_any_unit(factor, least, most):
    rule = f"def score(table, side, points): return {factor} * points\n"
    rules = read_rules(
        write("big.py", 'RULES = {"base": "hearts", "target": "none", "max_hands": 8}\n' + rule)
    )
    recipe = continuing_recipe(rules.family, 4000)
    training = Training(
        from_bytes(shipped(read_rules("hearts"))), [rules], 4000, 1, recipe, threads=1
    )
    list(training.play_until(4000))
    usual_size = matrix(training.trainer.actor.squares).max() ** 0.5
    assert least < usual_size < most
    assert usual_size * training.trainer.settings.slope_scale < 2**31 / 50


def test_the_network_that_trains_keeps_up_with_its_weights():
    rules, start = read_rules("hearts"), from_bytes(shipped(read_rules("hearts")))
    training = Training(start, [rules], 500, 1, continuing_recipe(rules.family, 500), threads=2)
    for _ in training.play_until(500):
        pass
    learned = training.learned()
    assert bytes(training.trainer.actor.network.rows) == bytes(learned.network.rows)
    assert bytes(learned.network.rows) != bytes(start.network.rows)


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
    assert from_bytes(players[0]).hands >= from_bytes(shipped(read_rules("spades"))).hands + 2000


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
        (("--house-rules", "all"), "--house-rules"),
        (("--house-rules", "4", "--against", "low"), "--house-rules needs self-play"),
        (("--against", "exec:cat"), "--against takes a strategy in Python"),
    ],
)
def test_a_training_that_cannot_be_done_is_refused(words, message):
    done = cli("train", *words, "--out", "out")
    assert (done.returncode, message in done.stderr, Path("out").exists()) == (2, True, False)
