import copy
import importlib.util
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

import tricksim
import tricksim as ts
from simcore.cards.sets import Holding
from tests.helpers import ROOT, TRICK_PRESETS, recorded

SHORT = {"max_hands": 3}


def any_legal(masks, chance):
    return (chance.random(masks.shape) * masks).argmax(axis=-1)


def named(observation, rules="spardame"):
    """The parts that are not zero. Cards go by name, after the seat where there is one."""

    def key(place, size):
        steps, card = divmod(int(place), 54)
        return place if size < 54 else ts.ACTIONS[card] if size == 54 else (steps, ts.ACTIONS[card])

    parts = {name: observation[span] for name, span in ts.observation_fields(rules).items()}
    return {
        name: {key(place, len(part)): round(float(part[place]), 3) for place in part.nonzero()[0]}
        for name, part in parts.items()
        if part.any()
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", ["hearts", "spades", "cancellation-hearts", "spades-2p"])
def test_pettingzoos_own_tests(rules):
    api_test(ts.env(rules, set=SHORT), num_cycles=200)
    seed_test(lambda: ts.env(rules), num_cycles=50)


@pytest.mark.parametrize(
    "rules",
    [
        *TRICK_PRESETS,
        ROOT / "examples/last_trick.py",
        {"base": "hearts", "pass_cycle": ["scatter", "mixer"]},
    ],
)
def test_an_environment_is_the_game_of_its_seed(rules):
    env, game = ts.env(rules, set=SHORT), ts.Game(rules, set=SHORT, seed=5)
    env.reset(seed=5)
    chance, picked, returns = np.random.default_rng(1), [], dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        seen, reward, is_over, _, _ = env.last()
        returns[agent] += reward
        assert is_over == game.is_over
        assert env.observation_space(agent).contains(seen)
        if is_over:
            env.step(None)
            continue
        offered = {ts.ACTIONS[action] for action in seen["action_mask"].nonzero()[0]}
        legal = {"decline" if move in ("look", "next") else move for move in game.legal}
        assert (agent, offered) == (f"player_{game.to_move}", legal - set(picked))
        if not picked:
            assert (seen["observation"] == game.observation()[0]).all()
        action = any_legal(seen["action_mask"], chance)
        env.step(action)
        picked.append(
            game.legal[-1 if game.ask == "draw" else 0]
            if ts.ACTIONS[action] == "decline"
            else ts.ACTIONS[action]
        )
        if len(picked) == game.count or game.view().rules.deck_twice:
            game.apply(picked if game.ask == "pass" else picked[0])
            picked = []
    scores = np.sum([hand["scores"] for hand in game.record()["hands"]], axis=0)
    edge = scores[0] - scores[1:].mean()
    assert returns["player_0"] == pytest.approx(
        -edge if ts.rules(rules)["game"] == "hearts" else edge
    )


def test_an_observation_worked_out():
    deal = ["AKQJT98765432...", ".AKQJT9876543.2.", ".2.AKQJT9876543.", "...AKQJT98765432"]
    plays = "3H 2H 2C 2S 3S 2D"
    hand = {"dealer": 0, "deal": deal, "bids": [9, "nil", 2, 1]}
    env = ts.Game.from_record(
        {
            "rules": {"base": "spades", "blind_nil": "none"},
            "hands": [hand | {"plays": plays + REST}],
        },
        10,
    )
    observation, mask = env.observation()
    diamonds = dict.fromkeys([f"{rank}D" for rank in "3456789TJQKA"], 1)
    assert [ts.ACTIONS[action] for action in mask.nonzero()[0]] == list(diamonds)
    assert named(observation, "spades") == {
        "hand": diamonds,
        "legal": diamonds,
        "trick": {(2, "3S"): 1, (3, "2D"): 1},
        "played": {(3, "3H"): 1, (0, "2H"): 1, (1, "2C"): 1, (2, "2S"): 1},
        "when": dict.fromkeys(["3H", "2H", "2C", "2S"], 0.077) | {"3S": 0.154, "2D": 0.154},
        "taken": {(2, card): 1 for card in ("3H", "2H", "2C", "2S")},
        "voids": {1 * 4 + 2: 1, 2 * 4 + 2: 1, 3 * 4 + 3: 1},
        "ask": {0: 1},
        "leader": {2: 1},
        "dealer": {2: 1},
        "own_side": {0: 1, 2: 1},
        "tricks": {2: 0.1},
        "has_bid": {0: 1, 1: 1, 2: 1, 3: 1},
        "bids": {0: 0.2, 1: 0.1, 2: 0.9},
        "nils": {3: 1},
        "contracts": {0: 1.1, 1: 0.1, 2: 1.1, 3: 0.1},
    }


REST = "".join(
    f" {d}D {c}C {s}S {h}H" if s else f" {d}D {c}C"
    for d, c, s, h in zip(
        "3456789TJQKA", "3456789TJQKA", [*"456789TJQKA", ""], [*"456789TJQKA", ""], strict=True
    )
)


def test_the_observation_keeps_its_version():
    """A change here needs a new OBSERVATION_VERSION, since models are stored against it."""
    starts = {name: span.start for name, span in ts.observation_fields().items()}
    assert (ts.OBSERVATION_VERSION, starts) == (1, STARTS)
    assert ts.ACTIONS[::13] == ("2C", "2D", "2H", "2S", "LJ", 11, 24)
    assert ts.ACTIONS[81:] == (27, "nil", "blind_nil", "blind_six", "decline")


STARTS = {'hand': 0, 'legal': 54, 'passed': 108, 'received': 162, 'discarded': 216, 'trick': 270, 'played': 486, 'when': 702, 'taken': 756, 'shown': 972, 'voids': 1188, 'ask': 1204, 'count': 1209, 'pass_to': 1210, 'pass_way': 1214, 'locked': 1216, 'leader': 1217, 'dealer': 1221, 'own_side': 1225, 'tricks': 1229, 'totals': 1233, 'hand_number': 1237, 'has_bid': 1238, 'bids': 1242, 'nils': 1246, 'blinds': 1250, 'estimates': 1254, 'contracts': 1258, 'bags': 1262, 'sets': 1266}  # fmt: skip


@pytest.mark.parametrize(
    "rules",
    [
        *TRICK_PRESETS,
        {"base": "hearts", "players": 5, "kitty": "first_trick", "pass_cycle": ["scatter"]},
    ],
)
def test_hidden_cards_change_no_observation(rules):
    env, chance = ts.env(rules, set=SHORT), random.Random(1)
    env.reset(seed=2)
    state, changes = env._runner.state(), 0
    while not state.winners:
        seat = chance.randrange(env.num_agents)
        before, kept = env.observe(f"player_{seat}"), bytes(state)
        for other in set(range(env.num_agents)) - {seat}:
            for name in ("hand", "twice", "legal", "passed", "received", "discarded", "scattered"):
                setattr(state.seats[other], name, chance.getrandbits(13))
        for holding in (*state.dealt, *state.given, *getattr(state, "mixed", ())):
            holding.cards = chance.getrandbits(13)
        state.stock, state.second_card, state.hands[:6] = 5, 1, [7] * 6
        state.kitty = Holding(chance.getrandbits(13))
        after = env.observe(f"player_{seat}")
        assert all((before[key] == after[key]).all() for key in before)
        state.seats[seat].hand ^= 1 << 12
        changes += (before["observation"] != env.observe(f"player_{seat}")["observation"]).any()
        memoryview(state).cast("B")[:] = kept
        env.step(chance.choice(env.last()[0]["action_mask"].nonzero()[0]))
    assert changes > 50


def test_an_illegal_action_changes_nothing():
    env = ts.env()
    with pytest.raises(ts.InputError, match=r"call reset\(\) first"):
        env.step(0)
    env.reset(seed=1)
    env.step(passed := env.last()[0]["action_mask"].argmax())
    before = env.last()[0]["observation"]
    for action in (passed, 60, -1, 86, 1.5, None, "QS"):
        with pytest.raises(ts.InputError, match=r"not legal|whole number"):
            env.step(action)
        assert (env.last()[0]["observation"] == before).all()

    games, twin = ts.vector_env(n=4), ts.vector_env(n=4)
    actions = games.reset(seed=1)[1]["action_mask"].argmax(axis=1)
    twin.reset(seed=1)
    with pytest.raises(
        ts.InputError, match=r"(?s)game 3: action 83 \(blind_nil\) is not legal.*Position"
    ):
        games.step([*actions[:3], 83])
    assert (games.step(actions)[0] == twin.step(actions)[0]).all()


@pytest.mark.parametrize("reward", ["points", "win"])
def test_the_vector_environment_resets_at_the_next_step_and_plays_a_runs_games(reward):
    def choose(observations, masks):
        return masks.argmax(axis=1)

    games = RecordEpisodeStatistics(
        ts.vector_env("spades-plain", 3, reward=reward, set=SHORT | {"min_team_bid": 3})
    )
    assert games.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    observations, info = games.reset(seed=10)
    was_over, returns = np.zeros(3, bool), [[], [], []]
    while min(map(len, returns)) < 4:
        assert games.observation_space.contains(observations)
        actions = np.where(was_over, 999, choose(observations, info["action_mask"]))
        observations, rewards, is_over, is_cut, info = games.step(actions)
        assert not (is_cut.any() or is_over[was_over].any() or rewards[was_over].any())
        for number in was_over.nonzero()[0]:
            assert {"hand_number", "played", "totals"}.isdisjoint(named(observations[number]))
        for number in is_over.nonzero()[0]:
            assert "hand" not in named(observations[number])
            assert info["action_mask"][number].sum() == 1
            returns[number].append(info["episode"]["r"][number])
        was_over = is_over
    lineup = [choose, *["heuristic"] * 3]
    records = recorded(
        "spades-plain", lineup, 12, games=4, seating="fixed", set=SHORT | {"min_team_bid": 3}
    )
    assert returns[2][:4] == [
        each["totals"][0] - each["totals"][1]
        if reward == "points"
        else (0 in each["winners"]) / len(each["winners"])
        for each in records
    ]


def test_a_failure_of_another_seat_is_named():
    games = ts.vector_env({"base": "hearts", "pass_cards": 0}, 8, lambda view: 0)
    with pytest.raises(ts.StrategyError, match="lambda answered 0, which is not legal"):
        games.reset(seed=1)
    with pytest.raises(ts.InputError, match="call reset"):
        games.step([0] * 8)


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="torch is not installed")
def test_the_torch_example_beats_random():
    command = [sys.executable, ROOT / "examples/torch_policy.py", "100"]
    assert "torch_policy is stronger than random" in subprocess.check_output(command, text=True)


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
