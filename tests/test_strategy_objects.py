"""Objects as strategies, fallbacks and `choose`."""

import types
from pathlib import Path

import numpy as np
import pytest

import tricksim as ts
from tests.helpers import cli, recorded, write

pytestmark = pytest.mark.usefixtures("without_charts")


def played(rules, players, **options):
    """All that the games came to, without the players' names."""
    data = ts.run(rules, players, **{"games": 40, "seed": 1} | options).data
    return data["metrics"], data["breakdowns"], [each["win_rate"] for each in data["strategies"]]


def play(view):
    return ts.lowest(view.legal)


class Low:
    def play(self, view):
        return ts.lowest(view.legal)

    def pass_cards(self, view):
        return ts.highest_cards(view.legal, view.count)


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def first_legal_in_a_game(game):
    """The same moves, made without observations. With two decks a twin follows its card."""
    legal = sorted(
        game.legal, key=lambda move: ts.ACTIONS.index(move) if move in ts.ACTIONS else 99
    )
    return legal[: game.count] if game.ask == "pass" else legal[0]


def test_a_function_an_object_and_a_module_play_as_a_file_does():
    write("bot.py", "import tricksim as ts\ndef play(view): return ts.lowest(view.legal)")
    module = types.ModuleType("notebook")
    module.play = play
    wanted = played("hearts", ["bot.py", "random"])
    for spec in (play, lambda view: ts.lowest(view.legal), module, Low().play):
        assert played("hearts", [spec, "random"]) == wanted
    assert played("hearts", [Low(), "random"]) == played("hearts", ["low", "random"]) != wanted


def test_objects_of_one_name_are_told_apart():
    def random(view):
        return ts.highest(view.legal)

    one, other = Low(), Low()
    assert ts.run(players=[one, other, one, random], games=4).players == [
        "Low",
        "Low_2",
        "Low",
        "random",
    ]
    assert ts.duel(random, "random", games=14).a == "random_2"
    result = ts.compare(players=one, vary="moon=add,none", skill=[other, "low"], games=14).data
    assert result["variants"][0]["skill"]["a"] == "Low_2"


def test_a_study_with_an_object_says_that_it_cannot_be_repeated():
    result = ts.run(players=[play, "random"], games=8, out="out")
    assert (result.command, result.data["objects"]) == ("", ["play"])
    for text in (str(result), str(ts.load("out")), Path("out/report.html").read_text()):
        assert "cannot be resumed, or repeated from the command line" in " ".join(text.split())
    done = cli("resume", "out", "--games", 16)
    assert (done.returncode, "was an object in a Python program" in done.stderr) == (2, True)
    with pytest.raises(ts.InputError, match="for a cluster, put it in a file"):
        ts.run(players=play, cluster="local:1")


@pytest.mark.parametrize(
    ("spec", "message"),
    [(Low, "is a class"), (lambda a, b, c: 0, "must take"), (3, "a strategy is a name")],
)
def test_what_is_no_strategy_is_refused(spec, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run(players=[spec])


def test_an_objects_failure_names_its_line_and_its_game():
    with pytest.raises(
        ts.StrategyError,
        match=r'(?s)ZeroDivisionError.*test_strategy_objects.py, line.*only_game="0.0"',
    ):
        ts.run(players=lambda view: 1 // 0, games=1)


DEFERS = """
import tricksim as ts
FALLBACK = "random"
def play(view):
    ts.random_below(view, 5)
    return ts.DEFER
def bid(view):
    return ts.DEFER
"""


@pytest.mark.parametrize("python", [False, True])
@pytest.mark.parametrize("rules", ["spardame", "spades"])
def test_a_strategy_that_always_defers_is_its_fallback(rules, python):
    write("bot.py", DEFERS)
    done = cli("run", rules, "-p", "bot.py", "--games", 1, *["--python"] * python)
    assert "plain Python" not in done.stderr
    assert played(rules, ["bot.py", "low"], python=python) == played(rules, ["random", "low"])


def test_one_idea_on_top_of_expert():
    write(
        "bot.py",
        "import tricksim as ts\nFALLBACK = 'expert'\n"
        "def play(view): return ts.highest(view.legal) if view.trick_number == 5 else ts.DEFER",
    )
    game, differences = ts.Game(seed=1), 0
    for _ in range(150):
        own, experts = game.move_of("bot.py"), game.move_of("expert")
        is_own = game.ask == "play" and game.view().trick_number == 5
        assert own == (ts.names(ts.highest(game.view().legal)) if is_own else experts)
        differences += own != experts
        game.apply(own)
    assert differences


def test_the_fallback_is_heuristic_unless_one_is_named():
    assert played("spades", [lambda view: ts.DEFER, "low"]) == played(
        "spades", ["heuristic", "low"]
    )


def test_a_fallback_file_is_found_beside_its_strategy_and_checked_on_resume():
    write("bots/top.py", "FALLBACK = 'base.py'")
    write("bots/base.py", "FALLBACK = 'high'")
    assert played("hearts", ["bots/top.py", "low"], out="out") == played("hearts", ["high", "low"])
    assert ts.resume("out", games=60).games == 60
    write("bots/base.py", "FALLBACK = 'low'")
    with pytest.raises(ts.InputError, match="has changed since it played"):
        ts.resume("out", games=80)
    write("bots/base.py", "FALLBACK = 'top.py'")
    with pytest.raises(ts.InputError, match="go round in a circle"):
        ts.run(players="bots/top.py")
    write("bots/base.py", "FALLBACK = 'exprt'")
    with pytest.raises(ts.InputError, match=r"FALLBACK of .*did you mean 'expert'"):
        ts.run(players="bots/top.py")


def test_a_released_file_may_use_the_new_names_for_itself():
    write(
        "bot.py",
        "import tricksim as ts\nFALLBACK = 7\ndef choose(a, b): return ts.lowest(a or b)\n"
        "def play(view): return choose(view.legal, FALLBACK)",
    )
    assert played("hearts", ["bot.py", "random"], python=True) == played("hearts", [play, "random"])


@pytest.mark.parametrize("rules", ["spardame", "spades", "spades-2p", "spades-jjdd"])
def test_choose_plays_the_moves_that_its_actions_stand_for(rules):
    sizes = []

    def choose(observations, masks):
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    records = recorded(rules, choose, games=50, set={"max_hands": 3})
    assert max(sizes) >= 10
    game = ts.Game(rules, seed=1, set={"max_hands": 3})
    while not game.is_over:
        assert game.move_of(first_legal) == first_legal_in_a_game(game)
        game.apply(first_legal_in_a_game(game))
    assert records[0]["hands"] == game.record()["hands"]
    assert len([*ts.replay("games.jsonl")]) == 50


@pytest.mark.parametrize("rules", ["hearts", "spades", "cancellation-hearts"])
def test_a_choose_that_defers_gives_its_fallbacks_results(rules):
    bot = types.SimpleNamespace(FALLBACK="random", choose=lambda _, masks: [ts.DEFER] * len(masks))
    assert played(rules, [bot, "low"], games=600) == played(rules, ["random", "low"], games=600)


def test_two_chooses_each_get_their_own_tables():
    def last_legal(observations, masks):
        return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)

    one_by_one = [
        types.SimpleNamespace(FALLBACK=each, play=lambda view: ts.DEFER)
        for each in (first_legal, last_legal)
    ]
    assert played("hearts", [first_legal, last_legal], games=None, hands=24) == played(
        "hearts", one_by_one, games=None, hands=24
    )


def test_plain_python_beside_a_choose_gets_one_game_at_a_time():
    seen = []

    def watcher(view):
        seen.append(view.trick_number)
        return ts.lowest(view.legal)

    ts.run(players=[watcher, *[first_legal] * 3], hands=40, seed=1)
    assert seen == list(range(13)) * 40


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda o, m: m.argmin(axis=1), r"chose action \d+ .*mask does not allow\n  Position"),
        (lambda o, m: np.full(len(m), 999), "there is none such"),
        (lambda o, m: np.full(len(m), 0.5), "must return a whole number for each"),
        (lambda o, m: [], "must return a whole number for each"),
        (lambda o, m: 1 // 0, "raised ZeroDivisionError"),
    ],
)
def test_a_wrong_answer_of_choose_is_named(choose, message):
    with pytest.raises(ts.StrategyError, match=message):
        ts.run(players=choose, games=20)
