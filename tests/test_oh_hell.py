"""Oh Hell: worked examples of each rule, and whole games before its referee."""

import io
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, reject, settings
from hypothesis import strategies as st

import tricksim
from simcore.engine.family import family_named
from simcore.games.oh_hell.steps import score_of
from simcore.rules.ruleset import read_rules
from simcore.studies.strength.match import duel_arm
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
        ({"zero_bonus": 5}, [0, 5, 1, 11]),
        ({"missed": "bid", "missed_points": 10}, [-10, 10, -20, 11]),
    ],
)
def test_a_hand_is_scored(changes, scores):
    assert replayed(SMALL | changes)["hands"][0]["scores"] == scores


@pytest.mark.parametrize(
    ("changes", "bid", "tricks", "score"),
    [
        ({"made": "squared"}, 3, 3, 19),
        ({"made": "squared"}, 3, 2, 2),
        ({"zero_bonus": 0}, 0, 0, 0),
        ({"missed": "squared", "trick_points": 2}, 1, 4, -18),
        ({"missed": "triangular", "missed_points": 5}, 3, 1, -15),
        ({"missed": "bid"}, 0, 2, 0),
        ({"missed": "difference", "missed_points": 10}, 0, 2, -20),
    ],
)
def test_the_usual_scorings(changes, bid, tricks, score):
    assert score_of(read_rules({"base": "oh-hell"} | changes).book, bid, tricks) == score


def test_the_dealer_may_lead():
    hand = HAND | {"dealer": 0, "bids": [1, 0, 2, 1]}
    assert replayed(SMALL | {"opening_lead": "dealer"}, [hand])["totals"] == [0, 10, 1, 11]
    with pytest.raises(tricksim.IllegalRecordError, match="seat 1"):
        replayed(SMALL, [hand])
    book = read_rules({"base": "oh-hell", "opening_lead": "dealer"}).book
    assert book.opening_lead == tricksim.option("opening_lead", "dealer")


@pytest.mark.parametrize(
    ("identical", "scores"),
    [("first", [11, 10, 10, 0]), ("last", [0, 1, 10, 0]), ("cancel", [0, 10, 10, 11])],
)
def test_two_aces_in_one_trick(identical, scores):
    hand = {"dealer": 3, "turned": "KC", "bids": [1, 0, 0, 1], "plays": "AC AC 2C KC"}
    rules = {"base": "oh-hell", "decks": 2, "identical": identical, "sizes": [1]}
    assert replayed(rules, [hand])["totals"] == scores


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
        ({"players": 10, "sequence": "down"}, [5, 4, 3, 2, 1]),
        ({"players": 10, "decks": 2, "sequence": "same", "max_hands": 1}, [10]),
        ({"players": 2, "sizes": "25, 1, 1"}, [25, 1, 1]),
        ({"sizes": 3}, [3]),
        ({"sizes": [2, 1], "target": 999, "max_hands": 3}, [2, 1, 2]),
        ({"most_cards": 17, "sequence": "same", "max_hands": 1, "full_deal": "no_trumps"}, [13]),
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


def test_the_trumps_may_come_in_any_order():
    kachuful = {"trumps": "rotate", "trump_cycle": "spades, D, ♣, Hearts", "most_cards": 3}
    (record,) = recorded("oh-hell", games=1, set=kachuful)
    assert [hand["trumps"] for hand in record["hands"]] == ["S", "D", "C", "H", "S"]


def test_in_a_full_deal_the_dealer_shows_a_card_and_keeps_it():
    game = tricksim.Game("oh-hell", set={"sizes": [13], "full_deal": "dealers_card"}, seed=1)
    view = game.view()
    card = view.shown[view.dealer]
    assert (tricksim.suit_of(card), view.turned) == (view.trumps, tricksim.NO_CARD)
    assert card & tricksim.unseen(view)
    while not game.is_over:
        game.apply(game.legal[0])
    (hand,) = game.record()["hands"]
    assert hand["turned"] == tricksim.names(card) and hand["turned"] in hand["deal"][view.dealer]
    with pytest.raises(tricksim.IllegalRecordError, match="the dealer must hold it"):
        replayed(game.record()["rules"], [hand | {"turned": hand["deal"][view.dealer - 1][0]}])


def test_bids_made_together_leave_no_trace_until_all_have_bid():
    views = []
    for bid in (0, 3):
        game = tricksim.Game("oh-hell", set={"bidding": "together", "sizes": [9]}, seed=1)
        for _ in range(3):
            game.apply(bid)
        views.append((repr(game.view()), game.observation()[0].tolist(), game.legal))
        assert game.move_of("search:samples=32") == game.copy().move_of("search:samples=32")
        views[-1] += (game.move_of("search:samples=32"),)
        game.apply(0)
        assert sorted(game.view().bids[:4]) == sorted([bid, bid, bid, 0])
    assert views[0] == views[1] and views[0][2] == list(range(10))


def test_a_person_hears_bids_made_together_only_after_their_own(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\nquit\n"))
    table = {"bidding": "together", "players": 9}
    tricksim.play("oh-hell", "heuristic", set=table, seed=1)
    before, after = capsys.readouterr().out.split("Your bid")[:2]
    assert " bids " not in before and "Bid" not in before
    assert re.search(r"The bids: .*You 0", after)


@pytest.mark.parametrize(
    ("changes", "legal"),
    [
        ({}, [0, 2, 3]),
        ({"uneven_bids": False}, [0, 1, 2, 3]),
        ({"uneven_from": 3}, [0, 2, 3]),
        ({"uneven_from": 4}, [0, 1, 2, 3]),
    ],
)
def test_the_dealer_may_not_even_the_bids(changes, legal):
    rules = {"base": "oh-hell"} | changes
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


RULE_SETS = st.fixed_dictionaries(
    {"base": st.just("oh-hell"), "players": st.integers(2, 10), "max_hands": st.just(5)},
    optional={
        "decks": st.just(2),
        "identical": st.sampled_from(["first", "last"]),
        "most_cards": st.sampled_from([1, 3, 13, 26]),
        "sequence": st.sampled_from(["up_down", "down", "up", "same"]),
        "sizes": st.lists(st.sampled_from([1, 2, 5, 13]), min_size=1, max_size=3),
        "trumps": st.sampled_from(["turned", "spades", "rotate", "none"]),
        "trump_cycle": st.lists(st.sampled_from(["clubs", "hearts", "none"]), min_size=1),
        "full_deal": st.sampled_from(["no_trumps", "dealers_card"]),
        "bidding": st.just("together"),
        "uneven_bids": st.just(False),
        "uneven_from": st.integers(1, 6),
        "opening_lead": st.just("dealer"),
        "made": st.just("squared"),
        "zero_bonus": st.integers(0, 20),
        "trick_points": st.integers(0, 3),
        "missed": st.sampled_from(["zero", "difference", "squared", "triangular", "bid"]),
        "missed_points": st.integers(0, 10),
        "target": st.just(30),
        "tie": st.just("play_on"),
    },
)
FULL_DEAL = {"base": "oh-hell", "sizes": [13, 2], "full_deal": "dealers_card"}


def playable(table):
    try:
        return tricksim.rules(table)
    except tricksim.InputError:
        return reject()


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(table=RULE_SETS)
@example(table=FULL_DEAL | {"players": 8, "decks": 2})
@example(table=FULL_DEAL | {"full_deal": "no_trumps"})
def test_the_referee_agrees_on_any_rule_set(table):
    rules, events = playable(table), Counter()
    result = tricksim.run(rules, "random", games=3, seed=1, record="games.jsonl", force=True)
    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    for record in records:
        Referee(record["rules"], events).judge(record)
    assert {name: result.data["counts"].get(name, 0) for name in events} == events
    bare = [{name: each for name, each in h.items() if name != "deal"} for h in record["hands"]]
    assert replayed(record["rules"], bare)["hands"] == record["hands"]


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(table=RULE_SETS, moves=st.integers(0, 30))
@example(table=FULL_DEAL | {"players": 8, "decks": 2, "bidding": "together"}, moves=3)
@example(table=FULL_DEAL, moves=3)
@example(table=FULL_DEAL, moves=13)
def test_any_rule_set_is_searched_and_advised_on(table, moves, without_adapting):
    rules = playable(table)
    for player in ("heuristic", "casual", "master:samples=32"):
        (record,) = recorded(rules, player, hands=1)
        Referee(record["rules"]).judge(record)
    moves %= len(record["hands"][0]["plays"])
    game = tricksim.Game.from_record(record, moves=moves)
    asked = family_named("oh_hell").notation.question(game.view(), game._state.decision)
    view, _ = view_in(record["rules"], **asked)
    assert (view.shown[:], view.trumps, view.bids[:]) == (
        game.view().shown[:],
        game.view().trumps,
        game.view().bids[:],
    )
    advice = tricksim.advise(asked, rules=record["rules"], samples=32, seed=1)
    assert sorted(choice["move"] for choice in advice.data["choices"]) == sorted(game.legal)


@pytest.mark.parametrize("players", [7, 8, 9, 10])
def test_a_large_table_shares_every_win_in_full(players):
    table = {"players": players, "sizes": [1], "uneven_bids": False, "trick_points": 0}
    result = tricksim.run("oh-hell", "heuristic", set=table, games=300, seed=1)
    assert result.data["counts"]["ties"] > 100
    assert result.data["strategies"][0]["win_rate"]["value"] == pytest.approx(1 / players)


@pytest.mark.parametrize("players", [7, 10])
def test_a_duel_at_a_large_table_is_balanced(players):
    rules = read_rules({"base": "oh-hell", "players": players})
    owners = 2 * np.array(duel_arm(rules, "a", "b", 1, False).seatings) - 1
    assert not owners.sum(axis=0).any()
    assert (owners.T @ owners == 24 * np.eye(players) - 2).all()
    assert tricksim.duel("heuristic", "random", rules.values, games=220, seed=1).verdict == "a"


def test_a_guide_is_written_for_a_large_table(without_adapting):
    table = FULL_DEAL | {"players": 8, "decks": 2, "bidding": "together", "opening_lead": "dealer"}
    page = str(tricksim.guide(table, seed=1))
    assert "bidding last" not in page and "dealer's left" not in page and "trump" in page


def test_only_oh_hell_has_room_for_ten_seats():
    seats = {name: len(tricksim.Game(name).view().totals) for name in ("hearts", "oh-hell")}
    assert seats == {"hearts": 6, "oh-hell": 10}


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


def test_a_rule_file_adds_the_keys_that_a_record_leaves_out():
    second = {"turned": "9H", "bids": [0, 2, 1, 0], "plays": "AC 3C 4C 5C AD 2D 3D 4D"}
    game = {"rules": {"base": "oh-hell", "made": "tricks"}, "hands": [HAND, second]}
    write("game.json", json.dumps(game))
    (record,) = tricksim.replay("game.json", rules={"base": "oh-hell", "sizes": [2, 2]})
    assert record["totals"] == [10, 22, 1, 21]
    with pytest.raises(tricksim.IllegalRecordError, match="must have 1 card"):
        list(tricksim.replay("game.json", {"base": "oh-hell", "sizes": [2, 2], "made": "squared"}))


def test_a_hand_out_of_sequence_is_refused():
    with pytest.raises(tricksim.IllegalRecordError, match="hand 2, this hand must have 1 card"):
        replayed(SMALL | {"sequence": "down"}, [HAND, HAND | {"dealer": 0}])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run oh-hell --set sequence=same", "set a target, or max_hands"),
        ("run oh-hell --set players=11", "2 to 10"),
        ("run oh-hell --set players=3 --set decks=2", "needs four or more players"),
        ("run oh-hell --set players=7 --set sizes=8,1", "at most 7 cards each; lower it, or set"),
        ("run oh-hell --set sizes=13", "leaves no card to turn; set full_deal"),
        ("run oh-hell --set sizes=3,0", "1 to 26"),
        ("run oh-hell --set trump_cycle=spades,harts", "hearts"),
        ("run oh-hell --set opening_lead=any_club", "left_of_dealer"),
        (
            "run oh-hell --set players=10 --seating all -p low -p high -p random -p bold -p cautious",
            "more than 720 ways",
        ),
        (
            "advise --rules oh-hell --set bidding=together --hand AS --turned 2S --bids 1,-,-,-",
            "none is known yet",
        ),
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


@pytest.mark.parametrize(
    ("hand", "turned", "sure"), [("AH 2C", "9H", 0), ("AH 2C", "AH", 1), ("AH AH KH", "9H", 2)]
)
def test_with_two_decks_a_twin_may_beat_a_trump(hand, turned, sure):
    view, _ = view_in({"base": "oh-hell", "decks": 2}, hand=hand, turned=turned)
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
