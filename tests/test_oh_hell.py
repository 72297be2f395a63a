"""Oh Hell: worked examples of each rule, and whole games before its referee."""

import json
from collections import Counter

import pytest

import tricksim
from tests.helpers import choice, cli, recorded, view_in, write
from tests.referee import FoulError
from tests.referee_oh_hell import Referee

# Seat 0 leads the ace of clubs, which seat 2 trumps. Seat 2 then leads a diamond to seat 3's ace.
HAND = {
    "dealer": 3,
    "deal": [["AC", "2S"], ["3C", "4D"], ["2H", "5D"], ["4C", "AD"]],
    "turned": "9H",
    "bids": [1, 0, 2, 1],
    "plays": "AC 3C 2H 4C 5D AD 2S 4D",
}
SMALL = {"base": "oh-hell", "most_cards": 2}


def replayed(rules=SMALL, hands=(HAND,)):
    (record,) = tricksim.replay(write("game.json", json.dumps({"rules": rules, "hands": hands})))
    return record


@pytest.mark.parametrize(
    ("changes", "scores"),
    [
        ({}, [0, 10, 1, 11]),
        ({"missed": "zero"}, [0, 10, 0, 11]),
        ({"missed": "difference", "trick_points": 3}, [-3, 10, -3, 13]),
        ({"exact_bonus": 5, "trick_points": 2}, [0, 5, 2, 7]),
    ],
)
def test_a_hand_is_scored(changes, scores):
    assert replayed(SMALL | changes)["hands"][0]["scores"] == scores


def test_the_deal_and_the_dealer_follow_from_the_plays():
    bare = {key: HAND[key] for key in ("turned", "bids", "plays")}
    assert replayed(hands=[bare]) == replayed()


@pytest.mark.parametrize(
    ("changes", "sizes"),
    [
        ({}, [10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
        ({"most_cards": 3, "sequence": "up_down"}, [1, 2, 3, 2, 1]),
        ({"players": 6, "sequence": "down"}, [8, 7, 6, 5, 4, 3, 2, 1]),
        ({"most_cards": 3, "sequence": "up"}, [1, 2, 3]),
        ({"most_cards": 17, "sequence": "same", "max_hands": 2}, [12, 12]),
        ({"most_cards": 17, "sequence": "same", "max_hands": 2, "trumps": "none"}, [13, 13]),
        ({"most_cards": 2, "sequence": "up", "target": 999, "max_hands": 5}, [1, 2, 1, 2, 1]),
    ],
)
def test_the_sizes_follow_the_sequence(changes, sizes):
    (record,) = recorded("oh-hell", games=1, set=changes)
    assert [len(hand["deal"][0]) for hand in record["hands"]] == sizes


def test_single_hands_move_through_the_sizes_and_the_trumps():
    records = recorded("oh-hell", hands=7, set={"most_cards": 2, "trumps": "rotate"})
    hands = [record["hands"][0] for record in records]
    assert [len(hand["deal"][0]) for hand in hands] == [2, 1, 2, 2, 1, 2, 2]
    assert [hand["trumps"] for hand in hands] == ["S", "H", "D", "C", "none", "S", "H"]
    assert list(tricksim.replay("games.jsonl")) == records


@pytest.mark.parametrize(("uneven", "legal"), [(True, [0, 2, 3]), (False, [0, 1, 2, 3])])
def test_the_dealer_may_not_even_the_bids(uneven, legal):
    rules = {"base": "oh-hell", "uneven_bids": uneven}
    view, _ = view_in(rules, hand="AS KS 2C", turned="9H", bids="1 0 1 -")
    assert [bid for bid in range(5) if tricksim.may_bid(view, bid)] == legal
    assert (view.hand_size, view.trumps, view.turned) == (3, tricksim.HEARTS, tricksim.cards("9H"))
    assert not tricksim.unseen(view) & view.turned


@pytest.mark.parametrize("players", ["random", "heuristic", ["low", "high", "casual:adapt=0"]])
@pytest.mark.parametrize(
    "changes",
    [
        {"players": 3, "most_cards": 17, "sequence": "down"},
        {"players": 6, "trumps": "rotate", "missed": "difference", "sequence": "up_down"},
        {"players": 6, "trumps": "spades", "uneven_bids": False, "target": 150, "max_hands": 25},
        {"players": 3, "trumps": "none", "most_cards": 2, "tie": "play_on", "missed": "zero"},
        {"players": 3, "most_cards": 1},
    ],
)
def test_the_referee_agrees(changes, players):
    result = tricksim.run("oh-hell", players, set=changes, games=30, seed=3, record="games.jsonl")
    events = Counter()
    for record in tricksim.replay("games.jsonl"):
        Referee(record["rules"], events).judge(record)
    assert events["bids_made"] > 0
    assert {name: result.data["counts"][name] for name in events} == events


def test_the_referee_can_object():
    (record,) = recorded("oh-hell", games=1)
    record["hands"][3]["scores"][0] += 1
    with pytest.raises(FoulError):
        Referee(record["rules"]).judge(record)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bids": [1, 0, 0, 1]}, "seat 3 bids 1, but may bid only 0, 2"),
        ({"bids": [3, 0, 0, 1]}, "seat 0 bids 3, but may bid only 0, 1, 2"),
        ({"plays": "AC 4D 2H 4C 5D AD 2S 3C"}, "trick 1, seat 1 plays 4D, but must follow suit"),
        ({"turned": "AC"}, "AC is dealt twice"),
        ({"turned": None}, '"turned" is missing'),
        ({"trumps": "S"}, "not the suit of the turned card"),
        ({"deal": None, "plays": ""}, "a hand has 1 to 2 cards"),
    ],
)
def test_a_wrong_record_is_refused(change, message):
    with pytest.raises(tricksim.TricksimError, match=message):
        replayed(hands=[HAND | change])


def test_a_hand_out_of_sequence_is_refused():
    with pytest.raises(tricksim.IllegalRecordError, match="hand 2, this hand must have 1 card"):
        replayed(SMALL | {"sequence": "down"}, [HAND, HAND | {"dealer": 0}])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run oh-hell --set sequence=same", "set a target, or max_hands"),
        ("run oh-hell --set players=2", "3 to 6"),
        ("run oh-hell --set nil=50", "nil is a key of spades"),
        ("run oh-hell --set exact_bonus=0 --set trick_points=0", "nothing scores"),
        ("run oh-hell --hands 9 --give 0:AS,KS", "set sequence=same"),
        ("advise --rules oh-hell --hand AS", '"turned" is missing'),
        ("advise --rules oh-hell --hand AS --turned AS", "nobody can hold it"),
        ("advise --rules oh-hell --hand AS --turned 2S --hand-number 1", "has 9 cards"),
        ("advise --rules oh-hell --set trumps=rotate --hand AS", '"trumps" is missing'),
        ("advise --rules oh-hell --set trumps=none --hand AS --turned 2S", "no card is turned"),
        ("advise --rules oh-hell --set most_cards=1 --hand AS,KS --turned 2S", "no hand has 2"),
    ],
)
def test_bad_input_is_refused(words, message):
    done = cli(*words.split())
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize(("hand", "bid"), [("AH KH", 2), ("2C 3D", 0)])
def test_plain_hands_are_bid_plainly(hand, bid):
    position = {"hand": hand, "turned": "9H"}
    assert choice(rules="oh-hell", **position) == bid
    advice = tricksim.advise(position, rules="oh-hell", samples=256, seed=1)
    assert advice.data["choices"][0]["move"] == bid


@pytest.mark.parametrize(("bids", "card"), [("1 0 1 0", "9C"), ("1 0 0 2", "AC")])
def test_heuristic_steers_for_its_bid(bids, card):
    position = {"hand": "2C 9C AC KD", "turned": "9H", "plays": "TC 3C 4C", "bids": bids}
    assert choice(rules="oh-hell", seat=3, **position) == card


def test_the_observation_has_the_shape_of_the_hand():
    game = tricksim.Game("oh-hell", seed=1)
    observed, fields = game.observation()[0], tricksim.observation_fields("oh-hell")
    assert observed[fields["hand_size"]] == [1.0]
    turned = tricksim.ACTIONS[observed[fields["turned"]].argmax()]
    assert turned == tricksim.names(game.view().turned)
    trumps = [tricksim.ACTIONS[n] for n in observed[fields["trumps"]].nonzero()[0]]
    assert trumps == [rank + turned[1] for rank in "23456789TJQKA"]


def test_a_report_states_the_largest_hand_that_was_played():
    lowered = cli("run", "oh-hell", "--set", "most_cards=13", "--games", 2)
    assert lowered.stdout.startswith("Oh Hell, where the largest hand has 12 cards")
    assert "most_cards = 13 is played as 12" in lowered.stderr
    title = str(tricksim.run("oh-hell", set={"players": 6}, games=2)).splitlines()[0]
    assert title == "Oh Hell, where 6 people play and the largest hand has 8 cards"


@pytest.mark.parametrize(
    ("hand", "turned", "sure"),
    [
        ("AH KH 2C", "9H", 2),
        ("KH 3C 2C", "AH", 1),
        ("KH QH JH", "9H", 2),  # the ace can beat only one of them
        ("KH AC AD", "9H", 0),
        ("AH QH JH", "2H", 2),
    ],
)
def test_the_tricks_that_trumps_must_take(hand, turned, sure):
    view, _ = view_in("oh-hell", hand=hand, turned=turned, bids="- - - -", seat=0, dealer=3)
    assert tricksim.sure_tricks(view) == sure


def test_a_dealer_whose_sure_number_is_barred_goes_over():
    assert choice("heuristic", "oh-hell", hand="AH 3C 4D", turned="9H", bids="1 1 0 -") == 2


@pytest.mark.parametrize("spec", ["heuristic", "novice", "casual", "expert:slips=2"])
def test_no_bot_bids_below_its_sure_tricks(spec, without_adapting):
    barred = 0
    for seed in range(60):
        game = tricksim.Game("oh-hell", set={"most_cards": 4}, seed=seed)
        while not game.is_over:
            view, move = game.view(), game.move_of(spec)
            if game.ask == "bid" and (sure := tricksim.sure_tricks(view)):
                assert move >= min(sure, max(game.legal))
                barred += sure not in game.legal
            game.apply(move)
    assert barred > 3
