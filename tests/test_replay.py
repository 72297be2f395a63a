import gzip
import json
import re
from pathlib import Path

import pytest

import tricksim
from tests.helpers import cli, recorded, write

SUITS = [[rank + suit for rank in "23456789TJQKA"] for suit in "CDHS"]


def one_suit_each():
    """Seat 0 leads all its clubs, and shoots the moon."""
    plays = [card for trick in zip(*SUITS, strict=True) for card in trick]
    hand = {"dealer": 3, "deal": SUITS, "plays": plays}
    return {"rules": {"base": "hearts", "pass_cards": 0}, "hands": [hand]}


def test_the_least_record_is_filled_in():
    done = cli("replay", write("game.jsonl", json.dumps(one_suit_each())), "--json")
    game = json.loads(done.stdout)
    assert (game["hands"][0]["scores"], game["totals"], game["winners"]) == (
        [0, 26, 26, 26],
        [0, 26, 26, 26],
        [],
    )
    assert "trick 13  0:A♣  1:A♦  2:A♥  3:A♠  seat 0 takes it" in cli("replay", "game.jsonl").stdout


def tampered(change, rules="spardame"):
    record = recorded(rules, "heuristic", games=1)[0]
    change(record, record["hands"][0])
    return "\n" + json.dumps(record)


def mixed(plays):
    """One suit each, but for the top clubs and what was given for them."""
    record = one_suit_each()
    deal = [
        [*SUITS[0][:11], "KD", "AD"],
        [*SUITS[1][:11], "KH", "AC"],
        [*SUITS[2][:11], "KC", "AH"],
        SUITS[3],
    ]
    record["hands"][0] |= {"deal": deal, "plays": plays.split()}
    return "\n" + json.dumps(record)


ILLEGAL = {
    "revoke": (
        lambda: mixed("2C 2D"),
        "line 2, hand 1, trick 1, seat 1 plays 2D, but must follow suit",
    ),
    "opening": (lambda: mixed("3C"), "seat 0 plays 3C, but must lead 2C"),
    "barred": (lambda: mixed("2C AC KC QS"), "seat 3 plays QS, but point cards are barred"),
    "locked": (lambda: mixed("2C AC KC 2S KH"), "trick 2, seat 1 plays KH, but .* locked"),
    "card twice": (
        lambda: mixed("2C AC KC 2S AC"),
        "trick 2, seat 1 plays AC, but that card was already",
    ),
    "short": (lambda: mixed("2C AC"), "the score is not settled yet"),
    "dealt twice": (
        lambda: tampered(lambda _, h: h["deal"][0].__setitem__(0, h["deal"][1][0])),
        "is dealt twice",
    ),
    "pass not held": (
        lambda: tampered(lambda _, h: h["passes"][0].__setitem__(0, h["deal"][1][0])),
        "seat 0 passes .* does not hold",
    ),
    "pass too few": (
        lambda: tampered(lambda _, h: h["passes"][2].pop()),
        "seat 2 passes .* must pass 3",
    ),
    "direction": (
        lambda: tampered(lambda r, _: r["hands"][1].update({"pass": "left"})),
        "hand 2, the pass is 'left'",
    ),
    "dealer": (
        lambda: tampered(lambda r, h: r["hands"][1].update(dealer=h["dealer"])),
        "next_dealer",
    ),
    "score": (
        lambda: tampered(lambda _, h: h.update(scores=[1, 1, 1, 23])),
        "hand 1, the scores are given as",
    ),
    "totals": (
        lambda: tampered(lambda r, _: r.update(totals=[0, 0, 0, 0])),
        "the totals are given as",
    ),
    "winners": (
        lambda: tampered(lambda r, _: r.update(winners=[0, 1, 2, 3])),
        "the winners are given as",
    ),
    "after the end": (lambda: tampered(lambda r, h: r["hands"].append(h)), "already over"),
    "bid": (
        lambda: tampered(lambda _, h: h["bids"].__setitem__(1, 14), "spades"),
        "seat 1 bids 14, but may bid only",
    ),
    "blind bid": (
        lambda: tampered(lambda _, h: h["bids"].__setitem__(1, "blind_six"), "spades"),
        "not offered",
    ),
}


@pytest.mark.parametrize("kind", ILLEGAL)
def test_an_illegal_record_is_refused_with_its_place(kind):
    text, message = ILLEGAL[kind]
    done = cli("replay", write("illegal.jsonl", text()), "--check")
    assert done.returncode == 1
    assert re.search(message, done.stderr), done.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: ("\r\n" + text + "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
        lambda text: json.dumps(json.loads(text), indent=2).encode(),
        lambda text: json.dumps(json.loads(text)).replace("], ", "],\n  ").encode(),
        lambda text: (
            text.replace('"QS"', '"Q♠"').replace('"TH"', '"10h"').replace('"2C"', '"C2"').encode()
        ),
        lambda text: (
            text.replace('"hands"', '"Hands"').replace("pass_cards", "Pass-Cards").encode()
        ),
    ],
)
def test_any_way_of_saving_a_record(save):
    text = json.dumps(one_suit_each() | {"players": ["Åse", "Bjørn", "c", "d"]}, ensure_ascii=False)
    Path("saved.jsonl").write_bytes(save(text))
    assert list(tricksim.replay("saved.jsonl")) == list(tricksim.replay(write("clean.jsonl", text)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no game"),
        ('\n{"rules": ', "line 2: not JSON"),
        ('{"hands": []}', '"rules" is missing'),
        ('{"format": 2}', "newer than this tricksim"),
        ('{"rules": {"base": "../secret.toml"}, "hands": []}', "unknown preset"),
        (
            json.dumps(one_suit_each()).replace('"5D"', '"5X"'),
            "line 1: hand 1: deal: '5X' is not a card",
        ),
        ("[" * 100_000 + "1", "nested too deeply"),
        ("x" * 6_000_000, "at most"),
    ],
    ids=range(8),
)
def test_an_unreadable_record_is_bad_input(text, message):
    with pytest.raises(tricksim.InputError, match=message):
        list(tricksim.replay(write("bad.jsonl", text)))
