"""Advice on a position, reviews of recorded games, and hands that are given."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import tricksim
from benchmarks import reviews
from simcore.cards.symbols import with_codes
from simcore.tricks.hand.play import distinct_cards
from tests.helpers import cli, cli_json, recorded, untimed, write
from tricksim._reports.kinds.moves import move_text

HAND = "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS"


SPADES = {"base": "spades", "blind_nil": "none"}


def advice(rules="spardame", samples=1000, **position):
    return tricksim.advise(rules=rules, samples=samples, seed=1, **position)


def best(**position):
    return advice(**position).data["choices"][0]


def test_from_behind_it_bids_what_can_win():
    position = {
        "hand": "2C 5C KC 3D 9D AD 4H 7H QH 3S 8S TS AS",
        "bids": "- 2 3 2",
        "seat": 0,
        "dealer": 0,
    }
    assert best(rules=SPADES, totals="440 470", **position)["move"] == 5
    assert best(rules=SPADES, **position)["move"] < 5


def test_from_far_ahead_it_shows_the_best_chance_and_not_the_most_points():
    position = {
        "hand": "2C 3C 5C 7C 2D 4D 6D 8D AD 4H 6H 2S JS",
        "bids": "- 2 3 2",
        "seat": 0,
        "dealer": 0,
    }
    given = advice(SPADES, totals="470 100", **position)
    first, *others = given.data["choices"]
    (nil,) = (each for each in others if each["move"] == "nil")
    assert nil["points"]["low"] > first["points"]["high"]
    assert 0.5 < nil["chances"]["nil_made"]["low"] < 1
    assert "nil_made" not in first["chances"]
    assert len(others) == 13
    assert "the best chance to win the game, 99" in str(given)


def test_with_the_contract_sure_it_takes_no_ninth_bag(without_adapting):
    """The side has made its bid. The jack takes this trick, and the ace the last in any case."""
    plays = (
        "AC 2C 3C 4C KC 5C 6C 7C QC 8C 9C TC AH 2H 3H 4H KH 5H 6H 7H QH 8H 9H TH "
        "JC 2S 3S 4S AS 5S 6S 7S KS 8S 9S TS QS JH JS 3D 4D 7D TD 8D 9D 5D 6D"
    )
    position = {"hand": "JD 2D", "plays": plays, "bids": "4 2 2 2", "dealer": 3, "seat": 0}
    position |= {"rules": SPADES | {"face_up": 1}, "face_up": [[], ["AD"], [], []]}
    assert best(**position)["move"] == "JD"
    for totals in ("8 0", "108 200", "208 200", "308 150"):
        assert best(bags="8 0", totals=totals, **position)["move"] == "2D"
    assert best(bags="8 0", **position)["move"] == "2D"


def test_it_takes_the_queen_to_keep_a_rival_from_ending_the_game():
    position = {
        "hand": "AS 3S 4D 5D 6D 7D 8D 3H 4H 5H 6H 9C",
        "plays": "2C 3C 4C AC 5S KS QS",
        "seat": 0,
    }
    assert best(**position)["move"] == "3S"
    first = best(totals="40 20 90 50", **position)
    assert (first["move"], first["chances"]["takes_queen"]["value"]) == ("AS", 1)


def test_it_says_when_it_tries_for_the_moon_and_otherwise_keeps_the_queens_guards():
    assert "a try for the moon" in str(advice(hand="AKQ2.AKQJT.AK3.4"))
    usual = advice(hand=HAND)
    assert not {"2S", "5S"} & set(usual.data["choices"][0]["move"])
    assert "try for the moon" not in str(usual)


def test_it_says_when_it_rests_on_how_the_others_play():
    """`high` takes every trick that it can, so a nil is safe beside it and nowhere else."""
    given = advice(SPADES, hand="Q92.KJ73.Q84.J96", others="high", player="heuristic")
    assert given.data["choices"][0]["move"] != given.data["depends_on_others"]["move"]
    assert "This rests on the others playing like high" in str(given)
    assert f"heuristic would bid {given.move}" in str(given)


def test_one_seed_gives_one_advice_on_any_cores(monkeypatch):
    usual = advice(hand=HAND, samples=300).data
    monkeypatch.setattr(
        "simcore.players.networks.Adapter.threads",
        property(lambda _: 7, lambda *_: None),
        raising=False,
    )
    assert advice(hand=HAND, samples=300).data == usual


def test_warm_advice_does_not_load_the_compiler():
    program = f"import sys, tricksim; tricksim.advise(hand={HAND!r}, samples=1); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_advice_lists_every_choice_best_first():
    advice = tricksim.advise(hand=HAND, samples=200, seed=1)
    assert len(advice.choices) == 286
    assert advice.choices["edge"][:20].is_monotonic_decreasing


def test_advice_from_options_and_from_a_file():
    hand, plays = "3D 4D 4C 6C 8C 2H 4H 6H 3S 5S 7S QS", "2C AC 5C 7C KS"
    done = cli("advise", "--hand", hand, "--plays", plays, "--seed", 1, "--json")
    best, *others = json.loads(done.stdout)["choices"]
    assert best["move"] == "QS"
    assert best["points"]["high"] < min(other["points"]["low"] for other in others)
    position = write("position.json", json.dumps({"hand": hand.split(), "plays": plays.split()}))
    assert "Play Q♠" in cli("advise", position).stdout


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


@pytest.mark.slow
def test_review_finds_a_planted_blunder():
    """The benchmark in small."""
    places = reviews.places_of_blunders("spardame", 3)
    assert (max(places) <= 1, places.count(0) > 1) == (True, True)


def test_review_judges_only_what_the_seat_could_know():
    """Two hands that differ only in which of two rivals held two cards of the last trick."""
    for record in recorded("spades-plain", "heuristic", hands=40):
        (hand,) = record["hands"]
        twin = json.loads(json.dumps(record))
        (other,) = twin["hands"]
        pair = [card for card in hand["plays"][-4:] if card in hand["deal"][1] + hand["deal"][3]]
        swap = dict(zip(pair, pair[::-1], strict=True))
        other["deal"] = [[swap.get(card, card) for card in cards] for cards in hand["deal"]]
        other["plays"] = [swap.get(card, card) for card in hand["plays"]]
        del other["scores"], twin["totals"], twin["winners"]
        if pair[0][1] == pair[1][1]:
            break
    ours, theirs = (tricksim.review(each, seat=0, samples=64, seed=1) for each in (record, twin))
    assert other["deal"] != hand["deal"]
    assert len(ours.decisions) > 5
    assert ours.data == theirs.data


def test_review_from_the_command_line(without_adapting):
    tricksim.run(
        "spades-plain", "random", games=2, set={"max_hands": 2}, seed=1, record="games.jsonl"
    )
    words = ("review", "games.jsonl", "--seat", 1, "--hand", 2, "--samples", 128, "--seed", 1)
    decisions, done = cli_json(*words)["decisions"], cli(*words, "--html", "page.html")
    assert {(each["hand"], each["seat"]) for each in decisions} == {(2, 1)}
    assert [each["cost"]["value"] for each in decisions] == sorted(
        (each["cost"]["value"] for each in decisions), reverse=True
    )
    assert (
        f"where {move_text(next(d for d in decisions if d['cost']['low'] > 0)['best'])} was better"
        in done.stdout
    )
    assert "--game chooses another" in done.stderr
    assert "--force" in cli(*words, "--html", "page.html").stderr
    assert "fewer than 3 games" in cli(*words, "--game", 3).stderr


@pytest.mark.parametrize(
    ("rules", "left_out"),
    [
        ({"base": "spardame"}, ["deal", "pass"]),
        (
            {
                "base": "hearts",
                "players": 5,
                "pass_cycle": "scatter,mixer,right",
                "kitty": "first_trick",
            },
            ["deal"],
        ),
        ({"base": "spades", "blind_deficit": 1, "nil_exchange": 2}, ["deal"]),
        ({"base": "spades-jjdd"}, ["deal"]),
    ],
)
def test_a_record_with_every_card_needs_no_deal(rules, left_out):
    for record in recorded(rules, "bold", games=5, set={"max_hands": 3}):
        short = json.loads(json.dumps(record))
        for number, hand in enumerate(short["hands"]):
            for name in [*left_out, *["dealer"] * bool(number)]:
                del hand[name]
        assert list(tricksim.replay(write("short.json", json.dumps(short)))) == [record]


def test_last_nights_hand_as_one_would_type_it():
    (record,) = recorded("hearts", hands=1, set={"pass_cards": 0})
    typed = {"rules": "hearts", "hands": [{"plays": " ".join(record["hands"][0]["plays"])}]}
    (game,) = tricksim.replay(write("night.json", json.dumps(typed)))
    assert (game["hands"][0]["pass"], "2C" in game["hands"][0]["deal"][0]) == ("none", True)
    assert sorted(game["totals"]) == sorted(record["totals"])
    typed["hands"][0]["plays"] = typed["hands"][0]["plays"][:29]
    assert (
        "score is not settled yet" in cli("replay", write("night.json", json.dumps(typed))).stderr
    )


def test_a_hand_by_suit():
    assert tricksim.cards("AQ52.ak83.J4.K92") == tricksim.cards(HAND)
    assert tricksim.cards("A10.-..2") == tricksim.cards("AS TS 2C")
    with pytest.raises(tricksim.InputError, match=r"spades\.hearts\.diamonds\.clubs"):
        tricksim.cards("AQ52.AK83.J4")


def test_text_replay_shows_the_hands_after_the_pass():
    (record,) = recorded("spardame", hands=1)
    (hand,) = record["hands"]
    (line,) = (
        each
        for each in with_codes(cli("replay", "games.jsonl").stdout).splitlines()
        if "seat 1 after" in each
    )
    assert set(line.split()[5:]) == set(hand["deal"][1]) - set(hand["passes"][1]) | set(
        hand["passes"][0]
    )


def test_given_cards_are_always_dealt_and_the_rest_fall_at_random():
    words = (
        "run",
        "spades-plain",
        "--give",
        "2:AKQJ.A32..",
        "--give",
        "0:2S",
        "--hands",
        2000,
        "--seed",
        1,
    )
    data = cli_json(*words, "--record", "games.jsonl")
    hands = [json.loads(line)["hands"][0] for line in Path("games.jsonl").read_text().splitlines()]
    assert all(
        {"AS", "JS", "2H"} <= set(hand["deal"][2]) and "2S" in hand["deal"][0] for hand in hands
    )
    share = sum("AC" in hand["deal"][2] for hand in hands) / 2000
    assert share == pytest.approx(6 / 44, abs=0.025)
    seat = data["seats"][2]
    assert seat["points_per_hand"]["value"] == pytest.approx(
        sum(hand["scores"][0] for hand in hands) / 2000
    )
    assert seat["tricks"]["low"] > 5
    assert (
        seat["chances"]["set"]
        == data["seats"][0]["chances"]["set"]
        == data["seats"][1]["chances"]["rival_set"]
    )
    assert untimed(cli_json(*words)) == untimed(data)
    assert "Dealt ♠ A K Q J ♥ A 3 2, seat 2 takes" in " ".join(cli(*words).stdout.split())


def test_a_study_with_given_cards_is_extended(without_charts):
    options = {"vary": ["moon=add,none"], "give": {0: "AKQ2.AKQJT.AK3.4"}, "seed": 1}
    tricksim.compare(hands=50, out="out", **options, players="heuristic")
    longer = tricksim.resume("out", hands=90)
    assert untimed(longer) == untimed(tricksim.compare(hands=90, **options, players="heuristic"))
    assert longer.data["variants"][0]["run"]["seats"][0]["chances"]["moon"]["value"] > 0.5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--give", "0:QS", "--games", 9), "add --hands"),
        (("--give", "QS", "--hands", 9), "name the seat first"),
        (("--give", "4:QS", "--hands", 9), "seats count from 0 to 3"),
        (("--give", "0:QS", "--give", "1:QS", "--hands", 9), "QS appears 2 times"),
        (("--give", f"0:{HAND} 3C", "--hands", 9), "1 to 13 cards, not 14"),
        (("spades-2p", "--give", "0:QS", "--hands", 9), "draw their cards"),
        (
            ("spades", "--set", "misdeal=no_spades", "--give", "0:AKQJT98765432...", "--hands", 9),
            "misdeal",
        ),
    ],
)
def test_cards_that_cannot_be_given(words, message):
    done = cli("run", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("rules", "held", "others", "distinct"),
    [
        ("hearts", "2C 3C 6C 8C AC 2D", "7C", "2C 8C 2D"),
        ("hearts", "TS JS QS KS AS 2H", "", "TS QS KS 2H"),
        ("spot-hearts", "2H 3H 4D 5D", "", "2H 3H 4D"),
        ("spades-plain", "KS 2H 3H", "", "KS 2H"),
        ("spades-jokers", "AS LJ BJ 3H 4H", "", "AS 3H"),
        ("cancellation-hearts", "2D 3D 4D 5D", "3D", "2D 3D 4D"),
    ],
)
def test_cards_that_nothing_tells_apart_count_as_one(rules, held, others, distinct):
    table = tricksim.Game(rules, seed=1)._state.table
    found = distinct_cards(table, tricksim.cards(held), tricksim.cards(others) if others else 0)
    assert found == tricksim.cards(distinct)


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
