"""`tricksim.Game`, and through it what must hold in every game and preset."""

import json
import random
import re
import shlex
import sys
from collections import Counter

import pytest

import tricksim
from simcore.cards.symbols import with_codes
from tests.helpers import PRESETS, ROOT, TRICK_PRESETS, recorded, write
from tests.referee import referee_for


def play_out(game, spec):
    while not game.is_over:
        game.apply(game.move_of(spec))
    return game


def any_move(game, chance):
    picked = chance.sample(game.legal, game.count)
    return picked if game.ask == "pass" else picked[0]


@pytest.mark.parametrize("preset", PRESETS)
def test_what_holds_in_every_game(preset):
    chance, game = random.Random(1), tricksim.Game(preset, set={"max_hands": 3}, seed=1)
    rules, answers = tricksim.rules(preset), []
    while not game.is_over:
        view, before = game.view(), (str(game), game.record())
        assert view.seat == game.to_move < rules["players"]
        assert len(game.legal) >= game.count >= 1
        assert game.ask == "move" or not view.hand & view.played & ~view.rules.deck_twice
        assert game.winners == []
        wrong = next(card for card in ("2C", "3H", "AS", "7D", "LJ") if card not in game.legal)
        with pytest.raises(tricksim.InputError):
            game.apply([wrong] * game.count if game.ask == "pass" else wrong)
        game.copy().apply(any_move(game, chance))
        assert (str(game), game.record(), bytes(game.view())) == (*before, bytes(view))
        move = any_move(game, chance)
        answers += [] if game.ask == "draw" else [(move, game.to_move, game.legal)]
        game.apply(move)
    assert (game.to_move, game.ask, game.legal) == (None, None, [])
    record = game.record()
    assert (record["totals"], record["winners"]) == (game.totals, game.winners)
    referee_for(record["rules"]).judge(record)
    assert list(tricksim.replay(write("game.jsonl", json.dumps(record)))) == [record]

    start = chance.randrange(len(answers))
    again = tricksim.Game.from_record(record, moves=start)
    for move, seat, legal in answers[start:]:
        assert (again.to_move, again.legal) == (seat, legal)
        again.apply(move)
    assert again.record() == record == tricksim.Game.from_record(record).record()


@pytest.mark.parametrize("spec", ["low", "random", "heuristic"])
@pytest.mark.parametrize("preset", TRICK_PRESETS)
def test_a_stepped_game_is_the_first_of_a_run(preset, spec):
    (record,) = recorded(preset, spec, seed=7, games=1, set={"max_hands": 12})
    del record["players"]
    assert play_out(tricksim.Game(preset, set={"max_hands": 12}, seed=7), spec).record() == record


def test_a_strategys_memory_lasts_and_asking_changes_nothing():
    source = (
        "import tricksim as ts\ndef play(view):\n    view.memory[0] += 1\n"
        "    return ts.lowest(view.legal) if view.memory[0] % 3 else ts.random_card(view, view.legal)\n"
    )
    bot, game = write("bot.py", source), tricksim.Game(seed=1)
    while not game.is_over:
        assert game.move_of(bot) == game.copy().move_of(bot)
        game.apply(game.move_of(bot))
    assert game.record()["hands"] == recorded("spardame", bot, games=1)[0]["hands"]


def test_an_outside_bot_can_be_asked_in_the_middle_of_a_hand():
    source = "import json, sys\nfor line in sys.stdin:\n    q = json.loads(line)\n    print(json.dumps(q['legal'][len(q['plays']) % len(q['legal'])]), flush=True)\n"
    bot = "exec:" + shlex.join([sys.executable, write("bot.py", source)])
    (record,) = recorded("spades", hands=1)
    for moves in (30, 14):
        game = tricksim.Game.from_record(record, moves)
        assert game.move_of(bot) == game.legal[game.view().play_count % len(game.legal)]


def test_both_copies_of_a_card_can_be_passed():
    game = tricksim.Game("hearts", set={"decks": 2}, seed=1)
    pair, single = (next(c for c, n in Counter(game.legal).items() if n == size) for size in (2, 1))
    before = str(game)
    for wrong in ([single, single, pair], [pair] * 3, [pair, pair, single, game.legal[-1]]):
        with pytest.raises(tricksim.InputError):
            game.apply(wrong)
        assert str(game) == before
    game.apply([pair, single, pair])
    assert game.to_move == 1


def test_errors_name_the_cause():
    game = tricksim.Game("hearts", set={"pass_cards": 0}, seed=1)
    held = tricksim.names(game.view().hand).split()
    with pytest.raises(tricksim.InputError, match=f"plays {held[-1]}, but must lead 2C"):
        game.apply(held[-1])
    with pytest.raises(tricksim.StrategyError, match=r"answered 0, which is not legal\n  Position"):
        game.move_of(write("none.py", "def play(view):\n    return 0\n"))
    with pytest.raises(tricksim.InputError, match="the game is over"):
        play_out(game, "low").apply("2C")
    with pytest.raises(tricksim.InputError, match="moves must be from 0 to"):
        tricksim.Game.from_record(game.record(), moves=10**6)


def test_a_game_prints_its_table():
    game = tricksim.Game("spades", set={"blind_nil": "none"}, seed=1)
    for _ in range(5):
        game.apply(game.move_of("low"))
    assert re.search(
        rf"> seat {game.to_move} \(tricks 0, bid 2\)  (\w\w ?){{13}}\n", with_codes(str(game))
    )
    assert f"to play to trick 1: {' '.join(game.legal)}" in str(game)
    assert "On the table: " in str(game)


def test_only_the_games_folders_name_a_game():
    """Apart from the default preset, texts for people, and the suits."""
    branch = re.compile(r"""is_spades|["'](hearts|spades)["']|\bgames\.(hearts|spades)""")
    exempt = re.compile(r"simcore/games/|strategies/heuristic/(hearts|spades)|_new_strategy")
    # These name the suits, the default game, and the public field `is_spades`.
    suits = {"simcore/cards/notation.py", "reports/charts/starting_hands.py"}
    suits |= {"simcore/engine/state.py", "simcore/tricks/view.py", "tricksim/_view.py"}
    paths = (
        p.relative_to(ROOT).as_posix()
        for k in ("simcore", "reports", "strategies", "tricksim")
        for p in (ROOT / k).rglob("*.py")
    )
    naming = {
        path
        for path in paths
        if not exempt.search(path) and branch.search((ROOT / path).read_text())
    }
    assert naming <= suits | {"strategies/expert.py", "strategies/search.py"}  # in revisions
