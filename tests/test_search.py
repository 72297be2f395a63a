import json

import pytest

import tricksim
from tests.helpers import PRESETS, cli, recorded, write

HAND = "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS"


@pytest.mark.parametrize(("rules", "hands"), [("spardame", 1400), ("spades", 200)])
def test_search_beats_heuristic(rules, hands):
    assert (
        tricksim.duel("search:samples=64", "heuristic", rules, hands=hands, seed=1).verdict == "a"
    )


@pytest.mark.parametrize(
    "rules",
    [
        *({"base": preset} for preset in PRESETS if preset != "spades-2p"),
        {"base": "spades-6p", "identical": "first", "next_lead": "rotate"},
        {"base": "cancellation-hearts", "identical": "last", "doubler": "TC", "team_size": 3},
    ],
    ids=str,
)
def test_play_outs_keep_to_the_engines_rules(rules):
    """With every card face up there is one possible deal, and the lanes must score it as the
    engine did when `heuristic` played it."""
    from tests.referee import Referee

    rules = tricksim.rules(
        rules, {"pass_cards": 0} if "pass_cards" in tricksim.rules(rules) else {"blind_nil": "none"}
    )
    for record in recorded(rules, "heuristic", hands=10):
        (hand,), players = record["hands"], rules["players"]
        leaders = leaders_of(record)
        plays = [
            [(leaders[n // players] + n) % players, card] for n, card in enumerate(hand["plays"])
        ]
        # Shown cards are a set, so a position can state a hand only once it holds no pair.
        for cut in range(1, len(plays)):
            held = [[card for who, card in plays[cut:] if who == seat] for seat in range(players)]
            past = [{card for who, card in plays[:cut] if who == seat} for seat in range(players)]
            if all(
                len(set(cards) - gone) == len(cards) for cards, gone in zip(held, past, strict=True)
            ):
                break
        seat, card = plays[cut]
        position = {
            "rules": record["rules"],
            "dealer": hand["dealer"],
            "seat": seat,
            "ask": "play",
            "bids": hand.get("bids"),
        }
        advice = tricksim.advise(
            position, hand=held[seat], plays=plays[:cut], face_up=held, samples=64
        )
        (points,) = (each["points"] for each in advice.data["choices"] if each["move"] == card)
        assert (
            points["low"] == points["high"] == hand["scores"][seat % Referee(record["rules"]).sides]
        )


def leaders_of(record):
    from pathlib import Path

    from simcore.records.replaying import replay_file

    (game,) = replay_file(Path(write("one.jsonl", json.dumps(record))))
    return game.course[0].leaders


def test_advice_lists_every_choice_best_first():
    advice = tricksim.advise(hand=HAND, samples=200, seed=1)
    assert len(advice.choices) == 286
    assert advice.choices["edge"][:20].is_monotonic_decreasing
    assert advice.data == tricksim.advise(hand=HAND, samples=200, seed=1).data


def test_advice_from_options_and_from_a_file():
    hand, plays = "3D 4D 4C 6C 8C 2H 4H 6H 3S 5S 7S QS", "2C AC 5C 7C KS"
    done = cli("advise", "--hand", hand, "--plays", plays, "--seed", 1, "--json")
    best, *others = json.loads(done.stdout)["choices"]
    assert best["move"] == "QS"
    assert best["points"]["high"] < min(other["points"]["low"] for other in others)
    position = write("position.json", json.dumps({"hand": hand.split(), "plays": plays.split()}))
    assert "Play QS" in cli("advise", position).stdout


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"hand": HAND.replace("9C", "KC")}, "KC appears 2 times"),
        ({"hand": HAND[3:]}, "must hold 13 cards"),
        ({"hand": HAND, "plays": "2C"}, "2C appears 2 times"),
        ({"hand": HAND.replace("2C", "3C"), "plays": "4C"}, "first card must be 2C"),
        ({"hand": HAND[3:], "plays": "2C 3C 4C 5D 5C 6C 7C"}, "after failing to follow|must hold"),
        (
            {"hand": HAND[3:], "plays": "2C 3C 4C 5D 6D 7C"},
            "not a legal card|after failing|must hold",
        ),
        ({"hand": HAND.replace("2C", "3C"), "plays": [[0, "2C"]], "seat": 2}, "seat 1's turn"),
        ({"hand": HAND[3:], "plays": "2C 2D 3D 5D"}, "no deal fits"),
        ({"hand": HAND, "passed": "9C 3C 4C"}, "9C was passed"),
        ({"hand": HAND, "ask": "bid"}, "in Hearts"),
        ({"hand": HAND, "rules": "spades", "ask": "play"}, "has no bid"),
        ({"hand": HAND, "totals": "100 0 0 0"}, "game is over"),
        ({"hnd": HAND}, "did you mean 'hand'"),
    ],
)
def test_an_impossible_position_is_refused(fields, reason):
    with pytest.raises(tricksim.InputError, match=reason):
        tricksim.advise(**fields)
