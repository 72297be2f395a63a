"""Every command on every game that is found. A new game's folder is enough to be tested here."""

import functools
import io
import json
import pkgutil
import sys
from pathlib import Path

import pytest

import tricksim
from simcore.compiler import loader
from simcore.engine.family import GAMES, family_named
from simcore.rules.ruleset import preset
from tests.helpers import cli, cli_json, recorded, untimed, write
from tests.referee import referee_for

SHORT = {"max_hands": 3}
SET = "--set", "max_hands=3"

FIRST_LEGAL_BOT = """import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    count = asked.get("count", 1)
    print(json.dumps(asked["legal"][:count] if asked["ask"] == "pass" else asked["legal"][0]), flush=True)
"""


@pytest.fixture(params=GAMES)
def game(request, without_adapting):
    """The name of the game's main preset."""
    return preset(request.param).name


def family(game):
    return family_named(preset(game)["game"])


def succeeds(*words):
    done = cli(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def is_refused(*words):
    done = cli(*words)
    return done.returncode == 2 and "is not available for" in done.stderr.splitlines()[-1]


def first_legal(game):
    return game.legal[: game.count] if game.ask == "pass" else game.legal[0]


def stepped(game, choose):
    playing = tricksim.Game(game, set=SHORT, seed=5)
    while not playing.is_over:
        playing.apply(choose(playing))
    return playing.record()["hands"]


def short_run(game, **options):
    players = ["heuristic", "random"]
    return tricksim.run(game, players, set=SHORT, games=200, seed=5, force=True, **options)


@pytest.mark.slow
def test_a_specialised_engine_gives_the_same_games(game):
    specialised = short_run(game, specialise="always")
    assert specialised.data["timing"]["specialised_games"] == 200
    assert untimed(specialised) == untimed(short_run(game, specialise="never"))


def test_all_paths_give_the_same_games(game):
    run = functools.partial(short_run, game)
    usual = untimed(run(threads=2))
    assert untimed(run(threads=1, scalar=True)) == usual
    assert untimed(run(record="games.jsonl", hands_table="hands.parquet")) == usual
    records = list(tricksim.replay("games.jsonl"))
    assert records == [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    for record in records[:20]:
        referee_for(record["rules"]).judge(record)
    if family(game).observation:  # a table of decisions is played in batches
        assert untimed(run(decisions_table="decisions.parquet")) == usual


@pytest.mark.parametrize("spec", ["heuristic", "expert:adapt=0"])
def test_a_game_in_steps_is_the_game_of_a_run(game, spec):
    (record,) = recorded(game, spec, seed=5, games=1, set=SHORT)
    assert stepped(game, lambda playing: playing.move_of(spec)) == record["hands"]


def test_an_outside_bot_is_asked_what_a_program_is(game):
    bot = f"exec:'{sys.executable}' {write('bot.py', FIRST_LEGAL_BOT)}"
    (record,) = recorded(game, bot, seed=5, games=1, set=SHORT)
    assert stepped(game, first_legal) == record["hands"]


def test_a_rule_in_python_holds(game):
    source = f"RULES = {{'base': '{game}', 'max_hands': 2}}\n"
    rules = write(
        "house.py", source + "def score(table, side, points):\n    return points + side\n"
    )
    (plain,), (changed,) = (recorded(each, hands=1) for each in (game, rules))
    scores = plain["hands"][0]["scores"]
    assert changed["hands"][0]["scores"] == [score + side for side, score in enumerate(scores)]


def test_a_report_is_saved_and_resumed(game, request):
    succeeds("run", game, "-p", "heuristic", "--games", 40, "--seed", 1, "--out", "out")
    assert Path("out/report.html").exists() and Path("out/hand_scores.png").exists()
    request.getfixturevalue("without_charts")
    resumed = cli_json("resume", "out", "--games", 80)
    whole = cli_json("run", game, "-p", "heuristic", "--games", 80, "--seed", 1)
    assert resumed["metrics"] == whole["metrics"]


@pytest.mark.slow
def test_the_studies(game, without_charts):
    assert "base" in succeeds("rules", game)
    compared = cli_json(
        "compare", game, "--vary", "max_hands=2,3", "--games", 40, "--seed", 1, "-p", "heuristic"
    )
    assert compared["variants"][0]["run"]["hands"] < compared["variants"][1]["run"]["hands"]
    rules = "--rules", game, *SET, "--seed", 1
    duel = cli_json("duel", "heuristic", "random", *rules, "--games", 300, "--explain")
    assert duel["verdict"] == "a"
    parts = sum(part["value"] for part in duel["explanation"].values())
    assert parts == pytest.approx(duel["advantage"]["value"])
    ladder = cli_json("tournament", "random", "heuristic", "expert:adapt=0", *rules, "--games", 200)
    assert ladder["ratings"][-1]["name"] == "random"
    tuned = cli_json("tune", "heuristic", *rules, "--generations", 1, "--games", 20)
    assert tuned["parameters"]
    succeeds("train", game, *SET, "--hands", 300, "--seed", 1, "--out", "player")
    succeeds("run", game, *SET, "-p", "player/player.npz", "--games", 4)


def test_a_record_is_shown_and_judged(game):
    (record,) = recorded(game, "heuristic", hands=1)
    assert "Hand 1" in succeeds("replay", "games.jsonl")
    succeeds("replay", "games.jsonl", "--html", "table.html")
    review = "review", "games.jsonl", "--seat", 0, "--samples", 64, "--seed", 1
    assert cli_json("rate", "games.jsonl")["players"][0]["name"] == "heuristic"
    assert cli_json(*review)["decisions"]
    assert len(recorded(game, ["master:samples=32", "search:samples=32"], hands=2)) == 2
    playing = tricksim.Game.from_record(record, moves=9)
    asked = family(game).notation.question(playing.view(), playing._state.decision)
    advice = tricksim.advise(asked, rules=game, samples=64, seed=1)
    assert sorted(choice["move"] for choice in advice.data["choices"]) == sorted(playing.legal)


def test_a_guide_is_written(game):
    if family(game).guide:
        guide = tricksim.guide(game, seed=1)
        page, card = " ".join(str(guide).split()), guide.data["card"]
        assert card and all(line in page for line in card)
        assert all(0 <= habit["rate"]["value"] <= 1 for habit in guide.data["habits"])
        by_the_card, playing = write("card.py", guide.data["program"]), {"hands": 400, "seed": 1}
        duel = tricksim.duel(by_the_card, "random", game, python=True, **playing)
        assert duel.data["advantage"]["low"] > 0
    else:
        assert is_refused("guide", game)


def test_a_person_plays_at_the_terminal(game, monkeypatch):
    playing, typed = tricksim.Game(game, set={"max_hands": 1}, seed=2), []
    while not playing.is_over:
        move = playing.move_of("heuristic")
        if playing.to_move == 0:
            typed.append(" ".join(move) if isinstance(move, list) else str(move))
        playing.apply(move)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*typed, "no"])))
    record = tricksim.play(game, "heuristic", set={"max_hands": 1}, seed=2)
    assert record["hands"] == playing.record()["hands"]


def test_the_environments_and_choose_play_alike(game):
    if not family(game).observation:
        with pytest.raises(tricksim.InputError, match="is not available for"):
            tricksim.env(game)
        return
    env = tricksim.env(game, set=SHORT)
    env.reset(seed=5)
    for _ in env.agent_iter():
        observed, _, is_over, _, _ = env.last()
        env.step(None if is_over else int(observed["action_mask"].argmax()))
    (record,) = recorded(game, lambda _, masks: masks.argmax(axis=1), seed=5, games=1, set=SHORT)
    assert env._runner.state().table.totals[: len(record["totals"])] == record["totals"]


def test_a_run_compiles_no_other_game(game, monkeypatch):
    recipes, prepare = set(), loader.prepare

    def note(batches, announcement):
        recipes.update(unit.recipe for batch in batches for unit in batch)
        prepare(batches, announcement)

    monkeypatch.setattr(loader, "prepare", note)
    tricksim.run(game, ["heuristic", "expert:adapt=0"], games=2, set=SHORT)
    assert {recipe[-1] for recipe in recipes} == {family(game).name}
    reached = {each.__module__ for recipe in recipes for each in _unit_of(recipe).functions}
    others = [name for name in GAMES if name != family(game).name]
    assert not [module for module in reached if set(module.split(".")) & set(others)]


def _unit_of(recipe):
    return pkgutil.resolve_name(recipe[0])(*recipe[1:])
