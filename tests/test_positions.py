"""Positions as people type them: what is understood, and what is refused."""

import json

import pytest

import tricksim
from simcore.tricks.codes import NIL
from tests.helpers import cli, recorded, view_in, write

pytestmark = pytest.mark.usefixtures("without_charts")


HAND = "AT83.Q74.A93.K52"


LAST_TO_BID = {"hand": HAND, "seat": 0, "dealer": 0}


def test_a_zero_is_nil_only_where_a_plain_zero_is_not_legal(caplog):
    view, _ = view_in("spades-plain", bids="- 3 0 2", **LAST_TO_BID)
    assert view.bids[2] == NIL
    assert caplog.messages == [
        "The 0 of seat 2 is read as nil, since a plain zero is not a legal bid there."
    ]
    view, _ = view_in({"base": "spades", "min_bid": 0}, bids="- 3 0 2", **LAST_TO_BID)
    assert (view.bids[2], len(caplog.messages)) == (0, 1)


def test_a_zero_in_a_record_is_nil_too(caplog):
    record = next(
        each
        for each in recorded("spades-plain", "heuristic", hands=20)
        if "nil" in each["hands"][0]["bids"]
    )
    typed = json.dumps(record["hands"]).replace('"nil"', "0")
    write("typed.json", json.dumps(record | {"hands": json.loads(typed)}))
    assert list(tricksim.replay("typed.json")) == [record]
    assert "in hand 1 is read as nil" in caplog.text


@pytest.mark.parametrize(
    ("rules", "position", "message"),
    [
        ("spades-plain", {"bids": "- 3 blind_nil 2"}, "unless its side is 100 behind"),
        ("spades-plain", {"bids": "- 3 3 2", "totals": "510 300"}, "the game is over"),
        ({"base": "spades", "floor": -200}, {"bids": "- 3 3 2", "totals": "-200 9"}, "floor"),
        ("spades-plain", {"bids": "- 3 3 2", "face_up": [[], ["2C"], [], []]}, "no card face up"),
        ("spades-face-up", {"bids": "- 3 3 2", "face_up": [[], ["AS"], [], []]}, "AS appears 2"),
        ("spades-face-up", {"bids": "- 3 3 2", "face_up": [["KS"], [], [], []]}, "this seat lacks"),
        ("call-bridge", {"bids": "- 3 1 2"}, "seat 2 cannot bid 1"),
        ("call-break", {"bids": "- 3 0 2"}, "seat 2 cannot bid 0"),
        ("spades-jjdd", {"bids": "- 1 3 2", "hand": "AT83.Q74.A93.K53"}, "seat 3 cannot bid 2"),
        ({"base": "spades", "bid_rule": "suicide"}, {"bids": "- 3 3 2"}, "it may bid nil"),
        ("spades", {"bids": "- 3 3 2", "estimates": "0 2 0 0"}, "estimates need bidding = team"),
        ({"base": "spades", "blind_six": 120}, {"bids": "- blind_six 3 2"}, "partner bid blind"),
        ("black-maria", {"pass": "left"}, "the pass is right"),
    ],
)
def test_a_position_that_breaks_the_rules_is_refused(rules, position, message):
    with pytest.raises(tricksim.InputError, match=message):
        view_in(rules, **LAST_TO_BID | position)


def test_what_the_rules_allow_goes_through():
    assert view_in("spades-plain", bids="- 3 blind_nil 2", totals="0 100", **LAST_TO_BID)
    assert view_in("spades-plain", bids="- 3 3 2", totals="510 510", **LAST_TO_BID)


def test_the_other_seats_plays_are_held_to_the_rules():
    """Seat 1 leads a heart before hearts are broken, and later shows that it had a diamond."""
    position = {"hand": "AT83.Q7.A9.K5", "plays": "2C AC 3C 4C 2H 3H 4H 5H 6D 7D 8D 3D"}
    with pytest.raises(tricksim.InputError, match="cannot play 2H while it holds"):
        view_in("hearts", **position)


def test_the_hand_number_tells_the_pass(caplog):
    hand = "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS"
    offsets = [view_in(hand=hand, hand_number=n)[0].pass_offset for n in range(5)]
    assert offsets == [1, 3, 2, 0, 1]
    assert tricksim.advise(hand=hand, hand_number=3, samples=32).ask == "play"
    assert "With hand_number 3, the pass is taken to be none; --pass sets it." in caplog.messages
    view_in(hand=hand)
    assert "no direction is given, the pass is taken to be left" in caplog.messages[-1]


def test_a_passed_card_tells_where_the_pass_went(caplog):
    position = {"hand": "AT83.Q74.A93.K53", "plays": "2C AC", "passed": "AC KS KH"}
    assert view_in(**position)[0].pass_offset == 3
    with pytest.raises(tricksim.InputError, match="did not get it"):
        view_in(**position | {"pass": "left"})


@pytest.mark.parametrize(
    "rules",
    [
        {"base": "spades", "blind_six": 120, "max_hands": 2},
        {"base": "spades-2p", "first_hand_bids_itself": True, "max_hands": 2},
        {"base": "spades-face-up", "bid_rule": "whiz", "uneven_bids": True, "max_hands": 2},
        {"base": "spades", "bidding": "team", "min_team_bid": 4, "max_hands": 2},
        {"base": "call-break", "max_hands": 2},
        {"base": "spardame", "face_up": 3, "queen_at_once": True, "max_hands": 4},
    ],
    ids=str,
)
def test_every_question_of_a_game_is_a_position(rules):
    game, moves = tricksim.Game(rules, seed=1), 0
    question = game._stepper.family.notation.question
    while not game.is_over:
        asked = question(game.view(), game._state.decision)
        view, decision = view_in(rules, **json.loads(json.dumps(asked)))
        assert question(view, decision) == asked
        moves += 1
        game.apply(game.legal[: game.count] if game.ask == "pass" else game.legal[-1 + moves % 2])


def typed_game(*kept):
    """A game of Hearts as one would write it down, and its full record."""
    (record,) = recorded("hearts", "heuristic", games=1, seed=5)
    names = ("plays", "passes", *kept)
    hands = [{key: hand[key] for key in names if key in hand} for hand in record["hands"]]
    assert "2C" not in record["hands"][3]["deal"][0]
    return {"rules": "hearts", "hands": hands}, record


def test_an_assumed_leader_is_pointed_out():
    typed, _ = typed_game()
    done = cli("replay", write("typed.json", json.dumps(typed)), "--check")
    assert done.returncode == 0
    assert "hand 4" in done.stderr
    assert '"leader" sets it' in done.stderr
    assert "is right" not in done.stdout


@pytest.mark.parametrize("told", ["scores", "totals"])
def test_scores_settle_the_leader(told):
    typed, record = typed_game(told)
    typed |= {"totals": record["totals"]} if told == "totals" else {}
    (game,) = tricksim.replay(write("typed.json", json.dumps(typed)))
    assert [hand["deal"] for hand in game["hands"]] == [hand["deal"] for hand in record["hands"]]
    assert "is right" in cli("replay", "typed.json", "--check").stdout


def test_in_spades_the_leader_tells_the_dealer():
    (record,) = recorded("spades-plain", games=1, set={"max_hands": 3}, seed=2)
    hands = [{key: hand[key] for key in ("bids", "plays")} for hand in record["hands"]]
    hands[1]["leader"] = (record["hands"][1]["dealer"] + 1) % 4
    (game,) = tricksim.replay(write("typed.json", json.dumps(record | {"hands": hands})))
    assert game["hands"] == record["hands"]


def stopped_at_the_last_points(hand):
    last = max(n for n, card in enumerate(hand["plays"]) if card[1] == "H" or card == "QS")
    return hand | {"plays": hand["plays"][: last // 4 * 4 + 4]}


@pytest.mark.parametrize("has_deal", [True, False])
def test_a_hand_may_stop_when_its_last_point_has_fallen(has_deal, caplog):
    stopped = 0
    for record in recorded("hearts", "heuristic", games=6):
        hands = [stopped_at_the_last_points(hand) for hand in record["hands"]]
        stopped += sum(len(hand["plays"]) < 48 for hand in hands)
        for hand in hands * (not has_deal):
            del hand["deal"]
        (game,) = tricksim.replay(write("short.json", json.dumps(record | {"hands": hands})))
        assert game["totals"] == record["totals"]
        assert [hand["plays"] for hand in game["hands"]] == [hand["plays"] for hand in hands]
        assert list(tricksim.replay(write("again.json", json.dumps(game)))) == [game]
        assert cli("replay", "short.json").returncode == 0
    assert stopped
    assert ("is a guess" in caplog.text) != has_deal


def test_a_hand_may_not_stop_while_a_trick_can_change_its_score():
    """A side without a trick may yet take one, and so lose its bonus."""
    refused = accepted = 0
    for record in recorded({"base": "hearts", "no_tricks_bonus": 5}, "heuristic", hands=200):
        (whole,) = record["hands"]
        short = stopped_at_the_last_points(whole)
        del short["scores"]
        typed = {"rules": record["rules"], "hands": [short]}
        try:
            (game,) = tricksim.replay(write("short.json", json.dumps(typed)))
        except tricksim.IllegalRecordError:
            refused += 1
        else:
            accepted += len(short["plays"]) < 52
            assert game["totals"] == record["totals"]
    assert refused and accepted
