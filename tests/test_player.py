"""A strategy answers questions outside tricksim, and a game can be stored at any move."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tricksim
from simcore.errors import InputError
from simcore.tricks.notation import positions
from tests.helpers import cli, write

ROOT = Path(__file__).parents[1]
TABLES = [
    {"base": "spardame"},
    {"base": "cancellation-hearts"},
    {"base": "hearts", "pass_cycle": "scatter mixer", "face_up": 2},
    {"base": "spades"},
    {"base": "spades", "bidding": "team", "set_limit": 3, "blind_six": 120},
    {"base": "spades-2p"},
    {"base": "oh-hell"},
    {"base": "oh-hell", "bidding": "together", "players": 7, "trumps": "rotate"},
    {"base": "mille", "players": 3},
]
EXPERT = "expert:adapt=0"
HAND = ["4C", "KC", "3D", "9D", "JD", "2H", "8H", "QH", "AH", "5S", "7S", "QS", "AS"]
QUESTION = {"rules": {"base": "hearts"}, "seat": 1, "hand": HAND, "plays": [[0, "2C"]], "seed": 1}


@pytest.mark.slow
@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_a_question_tells_a_player_all_that_its_seat_knows(rules, monkeypatch):
    monkeypatch.delattr(positions, "_check_unseen_card")  # a whole question takes the quick way
    bot, game = tricksim.player(EXPERT), tricksim.Game(rules, set={"max_hands": 3}, seed=1)
    while not game.is_over:
        move = game.move_of(EXPERT)
        assert bot.move(game.question()) == move
        game.apply(move)


def test_the_seed_of_a_question_decides_its_chance():
    bot = tricksim.player("random")
    moves = [[bot.move(QUESTION | {"seed": seed}) for seed in range(20)] for _ in range(2)]
    assert (moves[0], set(moves[0])) == (moves[1], {"4C", "KC"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hand": HAND[1:]}, "must hold 13 cards"),
        ({"plays": [[0, "4C"]]}, "4C appears 2 times"),
        ({"dealer": 0, "plays": [[0, "2C"], [2, "3C"]]}, "turn to play"),
        ({"rules": {"base": "harts"}}, "did you mean 'hearts'"),
        ({"hnad": []}, "did you mean 'hand'"),
        ({"seed": "soon"}, "seed"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        tricksim.player("low").move(QUESTION | change)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stock_size": 3}, "for the stock"),
        ({"hand_sizes": [15, 14]}, "hand_sizes|stock"),
        ({"sets": [{"7": ["7C", "8C", "7D"]}, {}]}, "not a set"),
        ({"has_drawn": "maybe"}, "true or false"),
        ({"pile": ["2C"] * 3}, "2C appears"),
    ],
)
def test_an_impossible_question_in_the_rummy_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        tricksim.player("heuristic").move(tricksim.Game("mille", seed=1).question() | change)


def test_the_bot_goes_on_after_a_bad_line():
    lines = [json.dumps(QUESTION), "{not json", "", "[]", json.dumps(QUESTION | {"rules": None})]
    command = [sys.executable, "-m", "tricksim", "bot", "low", "--rules", "hearts"]
    done = subprocess.run(
        command, input="\n".join(lines), text=True, capture_output=True, check=True
    )
    first, broken, no_object, last = map(json.loads, done.stdout.splitlines())
    assert (first, last, list(broken), list(no_object)) == ("4C", "4C", ["error"], ["error"])


def test_a_rule_in_python_runs_only_if_it_is_named():
    text = "RULES = {'base': 'hearts'}\ndef allow_pass(view, cards):\n    return cards\n"
    question = tricksim.Game(file := write("house.py", text), seed=1).question()
    with pytest.raises(InputError, match="runs only if you name it"):
        tricksim.player("low").move(question)
    assert len(tricksim.player("low", rules=file).move(question)) == 3


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["hearts", "spades", "oh-hell", "mille"])
def test_the_bot_plays_the_games_of_the_strategy_itself(rules):
    records = []
    for player in ("expert", f'exec:"{sys.executable}" -m tricksim bot expert'):
        options = {"games": 2, "seed": 1, "threads": 1, "move_timeout": 120, "seating": "fixed"}
        tricksim.run(rules, [player, "expert"], record="games.jsonl", force=True, **options)
        records.append([game["hands"] for game in tricksim.replay("games.jsonl")])
    assert records[0] == records[1]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_example_in_javascript_is_the_one_in_the_docs_and_gets_a_card(monkeypatch):
    example = ROOT / "examples" / "ask_bot.js"
    page = (ROOT / "docs" / "in-your-app.md").read_text("utf-8")
    assert example.read_text("utf-8").split("\n", 2)[2] in page
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    assert subprocess.check_output(["node", example, "0.3"], text=True).strip() in ("4C", "KC")


def played_on(game, player="heuristic"):
    while not game.is_over:
        game.apply(game.move_of(player))
    return game.record()


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_a_game_that_is_stored_at_any_move_goes_on_as_it_would(rules):
    game = tricksim.Game(rules, set={"max_hands": 2}, seed=2**63 + 5)
    undisturbed = played_on(game.copy(), "random")
    for number in range(1000):
        if game.is_over:
            break
        game = tricksim.Game.load(game.save()) if number % 7 == 0 else game
        game.apply(game.move_of("random"))
    assert pickle.loads(pickle.dumps(game)).record() == undisturbed


def test_a_game_goes_on_in_another_process_with_its_strategys_memory():
    text = "import tricksim as ts\ndef play(view):\n    view.memory[0] += 1\n"
    bot = write(
        "bot.py",
        text + "    return ts.last(view.legal) if view.memory[0] % 3 else ts.first(view.legal)\n",
    )
    game = tricksim.Game("hearts", set={"max_hands": 1}, seed=1)
    for _ in range(13):
        game.apply(game.move_of(bot))
    write("game.json", game.save())
    program = (
        "import json, tricksim\n"
        "game = tricksim.Game.load(open('game.json', 'rb').read())\n"
        "while not game.is_over: game.apply(game.move_of('bot.py'))\n"
        "print(json.dumps(game.record()))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == played_on(
        game, bot
    )


def test_a_game_from_a_record_can_be_stored_too():
    game = tricksim.Game.from_record(played_on(tricksim.Game("spades", seed=1)), moves=70, seed=3)
    game.apply(game.move_of("low"))
    assert played_on(tricksim.Game.load(game.save())) == played_on(game)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade tricksim"),
        ({"seed": "2"}, "damaged"),
        ({"kind": "run"}, "not a saved"),
    ],
)
def test_a_saved_game_that_is_not_whole_is_refused(change, message):
    played_on(game := tricksim.Game("hearts", seed=1))
    with pytest.raises(InputError, match=message):
        tricksim.Game.load(json.dumps(json.loads(game.save()) | change))


@pytest.mark.parametrize("rules", ["hearts", "spades-6p", "oh-hell", "mille"])
def test_the_first_hand_can_be_given(rules):
    deal = played_on(tricksim.Game(rules, seed=1))["hands"][0]["deal"]
    game = tricksim.Game(rules, deal=deal, seed=2)
    first, second = played_on(tricksim.Game.load(game.save()))["hands"][:2]
    assert (first["deal"], second["deal"] == deal) == (deal, False)
    with pytest.raises(InputError, match="deal: seat 0 is dealt"):
        tricksim.Game(rules, deal=[deal[0][1:], *deal[1:]])


@pytest.mark.parametrize("rules", ["hearts", "spades"])
def test_a_move_may_be_a_card_of_the_view(rules):
    game = tricksim.Game(rules, seed=1)
    while game.ask != "play":
        game.apply(game.move_of("heuristic"))
    card, seat = tricksim.first(game.view().legal), game.to_move
    game.apply(card)
    assert game.question()["plays"] == [[seat, game.question()["plays"][0][1]]]
    assert game.view().trick == card


def test_a_key_is_suggested_by_its_meaning():
    assert "no_tricks_bonus" in cli("rules", "hearts", "--set", "zero_tricks=5").stderr


def test_the_rummy_has_a_template_for_a_strategy():
    done = cli("strategies", "--new", "mine", "--rules", "mille")
    assert "duel mine.py random --rules mille" in done.stdout
    duel = tricksim.duel("mine.py", "random", "mille", games=20, seed=1, python=True)
    assert duel.data["win_share"]["value"] > 0.8


def test_a_game_that_format_1_saved_opens():
    game = tricksim.Game.load((ROOT / "tests/format1/game.json").read_bytes())
    assert (game.totals, game.question()["plays"]) == ([70, 51], [[2, "AD"], [3, "6D"]])
