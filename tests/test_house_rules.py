"""The house-rule keys by example, in positions, scores, records and questions to outside bots."""

import json
import sys

import pytest

import tricksim
from simcore.engine.course import winning_sides
from simcore.tricks.hand.steps import finish_play
from simcore.tricks.notation.decisions import DECISIONS
from tests.helpers import choice, cli, recorded, view_in, write
from tests.test_worked_examples import new_game, spades_hand
from tricksim import HEARTS, cards

SPADES_HAND = "3H 9H KH 4D 8D QD 3S 7S AS 2C 5C 9C JC"
NO_HEARTS = SPADES_HAND.replace("H", "D", 3)


def legal(base, keys, **position):
    view, decision = view_in({"base": base, **keys}, **position)
    return " ".join(map(str, DECISIONS[decision].answers(view)))


@pytest.mark.parametrize(
    ("keys", "hand", "plays", "expected"),
    [
        ({"must_beat": True}, SPADES_HAND, "8H", "9H KH"),
        ({"must_beat": True}, SPADES_HAND, "AH", "3H 9H KH"),
        ({"must_beat": True}, SPADES_HAND, "8H 2S", "3H 9H KH"),
        ({"must_trump": True}, NO_HEARTS, "8H", "3S 7S AS"),
        ({"must_trump": True}, NO_HEARTS, "8H 8S", "AS"),
        ({"must_trump": True}, SPADES_HAND, "8H", "3H 9H KH"),
        ({"must_trump": True}, NO_HEARTS.replace("AS", "4S"), "8H 8S", "2C 5C 9C JC 3D 4D 8D 9D QD KD 3S 4S 7S"),
        ({"high_deuce": True, "diamond_deuce": True, "must_beat": True, "locked_leads": "none"}, SPADES_HAND.replace("4D", "2D"), "2S", "2D"),
        ({"high_deuce": True, "diamond_deuce": True}, SPADES_HAND.replace("4D", "2D"), "5D", "8D QD"),
    ],
)  # fmt: skip
def test_what_must_be_played_in_spades(keys, hand, plays, expected):
    assert legal("spades", keys, hand=hand, plays=plays, bids="3 3 3 3", dealer=3) == expected


@pytest.mark.parametrize(
    ("lead", "expected"), [("KS", "QS"), ("9S", "3S 5S QS"), ("9D", "QS"), ("9C", "4C 6C 8C")]
)
def test_the_queen_at_once(lead, expected):
    hand, keys = "4C 6C 8C 2H 4H 6H 7H 8H 9H 3S 5S QS", {"queen_at_once": True, "pass_cards": 0}
    assert legal("hearts", keys, hand=hand, plays=f"2C AC 5C 7C {lead}") == expected


def test_cards_that_may_not_be_passed():
    hand = "2C 3C 2H 3H 4H 5H 6H 7H 8H 9H TH JH QS"
    assert legal("hearts", {"no_pass": "QS 2C"}, hand=hand) == hand[3:-3]
    too_many = {"no_pass": hand[6:]}
    assert legal("hearts", too_many, hand=hand) == hand


@pytest.mark.parametrize(
    ("keys", "bids", "expected"),
    [
        ({}, "3 4 2 -", "1 2 3 5 6 7 8 9 10 11 12 13 nil"),
        ({}, "5 4 4 -", "1 2 3 4 5 6 7 8 9 10 11 12 13"),
        ({}, "5 4 3 -", "2 3 4 5 6 7 8 9 10 11 12 13 nil"),
        ({}, "5 4 - -", "1 2 3 4 5 6 7 8 9 10 11 12 13 nil"),
        ({"bid_rule": "mirror"}, "3 4 3 -", "3"),
    ],
)
def test_uneven_bids(keys, bids, expected):
    keys = {"uneven_bids": True, **keys}
    assert legal("spades", keys, hand=SPADES_HAND, bids=bids, dealer=3) == expected


def test_the_nearest_bid_honours_a_gap():
    rules = {"base": "spades", "uneven_bids": True}
    view, _ = view_in(rules, hand=SPADES_HAND, bids="3 4 2 -", dealer=3)
    assert [tricksim.nearest_bid(view, n) for n in range(7)] == [1, 1, 2, 3, 3, 5, 6]
    assert [n for n in range(-1, 7) if not tricksim.may_bid(view, n)] == [0, 4]


@pytest.mark.parametrize(
    ("keys", "one", "other", "score", "bags"),
    [
        ({"overtrick_limit": 1}, (3, 4), (2, 2), 51, 1),
        ({"overtrick_limit": 1}, (3, 4), (2, 3), -50, 0),
        ({"overtrick_limit": 0, "set_penalty": "zero"}, (3, 4), ("nil", 0), 70, 0),
        ({"blind_six": 140, "blind_tricks": 7}, ("blind_six", 3), (0, 3), -140, 0),
        ({"blind_six": 140, "blind_tricks": 7}, ("blind_six", 4), (0, 4), 141, 1),
        ({"boston": 200}, (5, 7), (5, 6), 303, 3),
        ({"boston": 200}, (5, 6), (5, 6), 102, 2),
        ({"first_hand_bids_itself": True}, (0, 5), (0, 3), 80, 0),
    ],
)
def test_a_hand_of_spades(keys, one, other, score, bags):
    game = new_game("spades", **keys)
    assert (spades_hand(game, one, other), game.table.bags[0]) == (score, bags)


def test_a_boston_wins_from_behind():
    game = new_game("spades", totals=[0, 450], boston="win")
    spades_hand(game, (5, 7), (1, 0), (5, 6), (1, 0))
    assert (game.table.totals[:2], winning_sides(game.winners)) == ([103, 430], [0])


@pytest.mark.parametrize(("rivals", "winners"), [(1, [1]), (9, [0])])
def test_the_set_limit(rivals, winners):
    game = new_game("spades", totals=[400, 100], set_limit=2)
    spades_hand(game, (5, 1), (rivals, 5), (1, 1), (1, 1))
    assert not game.winners
    spades_hand(game, (5, 1), (rivals, 5), (1, 1), (1, 1))
    assert winning_sides(game.winners) == winners


def hearts_hand(game, *taken):
    game.clear_hand()
    for seat, held in enumerate(taken):
        game.table.taken[seat], game.table.tricks[seat] = held, held != 0
    finish_play(game)
    return game.scores[:4]


MOON = HEARTS | cards("QS")


@pytest.mark.parametrize(
    ("keys", "second", "scores"),
    [
        ({"moon_points": 50}, 0, [0, 50, 50, 50]),
        ({"moon_points": 50, "moon": "subtract"}, 0, [-50, 0, 0, 0]),
        ({"moon_needs": "JD"}, cards("2C"), [0, 26, 26, 26]),
        ({"moon_needs": "JD"}, cards("JD"), [26, 0, 0, 0]),
    ],
)
def test_a_moon(keys, second, scores):
    assert hearts_hand(new_game("hearts", **keys), MOON, second) == scores


def test_a_moon_wins_from_behind():
    game = new_game("hearts", totals=[90, 10, 10, 10], moon="win")
    assert (hearts_hand(game, MOON), winning_sides(game.winners)) == ([0, 26, 26, 26], [0])


def test_a_total_resets_once_and_only_when_it_moves():
    game = new_game("hearts", totals=[87, 37, 50, 0], resets={50: 0, 100: 50})
    hearts_hand(game, cards("QS"), HEARTS)
    assert (game.table.totals[:4], game.winners) == ([50, 0, 50, 0], 0)


def test_resets_are_typed_as_people_would():
    for setting in ("resets={50 = 0, 100 = 50}", "resets={50=0,100=50}"):
        assert tricksim.rules("hearts", [setting])["resets"] == {"50": 0, "100": 50}
    assert tricksim.rules("hearts", ["resets.50=0", "resets.100=50"])["resets"] == {
        "50": 0,
        "100": 50,
    }
    assert tricksim.rules({"base": "hearts", "resets": {50: 0}}, ["resets=none"])["resets"] == {}
    printed = cli("rules", "hearts", "--set", "resets.-10=-20", "--set", "no_pass=q♠,ks").stdout
    again = tricksim.rules(write("house.toml", printed))
    assert (again["resets"], again["no_pass"]) == ({"-10": -20}, ["QS", "KS"])


def test_a_scatter_is_asked_a_card_at_a_time_from_the_left_round():
    game, given = (
        tricksim.Game("hearts", set={"pass_cycle": "scatter", "pass_cards": 1}, seed=1),
        [],
    )
    for steps in (1, 2, 3):
        assert (game.to_move, game.count, game.view().pass_offset) == (0, 1, steps)
        given.append(game.legal[-2])
        game.apply(given[-1:])
    hands = {}
    while len(hands) < 4:
        if game.ask == "play":
            hands.setdefault(game.to_move, game.view())
        game.apply(game.move_of("low"))
    for seat, card in enumerate(given, 1):
        assert (
            hands[seat].received & cards(card) == tricksim.passed_to(hands[0], seat) == cards(card)
        )


def test_a_mixer_deals_back_at_random_and_its_record_says_how():
    records = recorded({"base": "hearts", "pass_cycle": "mixer"}, "low", hands=400)
    hands = [record["hands"][0] for record in records]
    own = sum(len(set(hand["passes"][0]) & set(hand["received"][0])) for hand in hands)
    assert 250 < own < 350  # a quarter of 1,200
    del hands[0]["received"]
    hands[1]["received"][0][0] = hands[1]["received"][1][0]
    for record, message in zip(
        records, ['"received" is missing', "does not share out"], strict=False
    ):
        with pytest.raises(tricksim.IllegalRecordError, match=message):
            tricksim.Game.from_record(record)


@pytest.mark.parametrize(
    ("kitty", "plays", "seen"),
    [
        ("first_trick", "2C 3C AC", True),
        ("first_points", "2C 3C AC", False),
        ("first_points", "2C 3C AC KC 4C 2H", True),
    ],
)
def test_who_gets_the_kitty(kitty, plays, seen):
    rules = {"base": "hearts", "players": 3, "kitty": kitty, "pass_cards": 0}
    hand = "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD 2S 3S" + " KC" * ("KC" not in plays)
    if seen:
        view, _ = view_in(rules, hand=hand, plays=plays, kitty="QS")
        assert (view.discarded, tricksim.unseen(view) & cards("QS")) == (cards("QS"), 0)
    else:
        with pytest.raises(tricksim.InputError, match="has not won it"):
            view_in(rules, hand=hand, plays=plays, kitty="QS")


def test_the_deuce_of_diamonds_takes_the_deuce_of_spades():
    records = recorded("spades-jjdd", "random", hands=200)
    tricks = [r["hands"][0]["plays"][n : n + 4] for r in records for n in range(0, 52, 4)]
    led = [trick for trick in tricks if trick[0] == "2D"]
    assert any(card.endswith("S") for trick in led for card in trick)
    view, _ = view_in("spades-jjdd", hand="2D 2S AS 3S LJ BJ 3C 4C 5C 6C 7C 8C 9C")
    assert tricksim.names(view.hand & tricksim.SPADES, view) == "3S AS 2S 2D LJ BJ"
    assert tricksim.cards("2D", view) == tricksim.last(view.hand & ~tricksim.JOKERS)


def test_a_misdeal_is_counted_and_refused_in_a_record():
    rules = {"base": "spades", "misdeal": "no_spades"}
    rate = tricksim.run(rules, "random", hands="40k", seed=1).data["metrics"]["misdeals_per_hand"]
    assert rate["low"] < 0.0511 / (1 - 0.0511) < rate["high"]  # some seat has no spade in 5.11%
    records = recorded("spades", hands=60)
    void = next(
        r for r in records if any("S" not in "".join(hand) for hand in r["hands"][0]["deal"])
    )
    void["rules"]["misdeal"] = "no_spades"
    with pytest.raises(tricksim.IllegalRecordError, match="misdeal"):
        tricksim.Game.from_record(void)


@pytest.mark.parametrize(
    ("base", "key", "value"),
    [("spades", "must_beat", True), ("spades", "must_trump", True), ("hearts", "queen_at_once", True),
     ("hearts", "no_pass", ["QS", "AS", "KS", "AH"])],
)  # fmt: skip
def test_a_refusal_names_the_key(base, key, value):
    (record,) = recorded(base, games=1, set={"max_hands": 20})
    record["rules"][key] = value
    with pytest.raises(tricksim.IllegalRecordError, match=rf"\({key}\)"):
        tricksim.Game.from_record(record)


@pytest.mark.parametrize(
    ("base", "keys", "message"),
    [
        ("spades", {"diamond_deuce": True}, "set high_deuce=true"),
        ("hearts", {"resets": {50: 0}, "exact_reset": 0}, "cannot be played with exact_reset"),
        ("hearts", {"resets": {50: 60}}, "must fall to less"),
        ("black-maria", {"kitty": "first_trick"}, "set remove=auto"),
        ("spades-2p", {"misdeal": "either"}, "set misdeal=none"),
        ("spades", {"blind_six": 100, "blind_tricks": 14}, "more than the 13 cards"),
        ("spades", {"boston": "wins"}, "did you mean 'win'"),
        ("spades", {"misdeal": "no_spades", "remove": [rank + "S" for rank in "23456789TJQK"]}, "never end"),
    ],
)  # fmt: skip
def test_keys_that_cannot_be_played(base, keys, message):
    with pytest.raises(tricksim.InputError, match=message):
        tricksim.rules(base, keys)


SAVER = """import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    print(line, end="", file=open("asked.jsonl", "a"))
    print(json.dumps(asked["legal"][-asked["count"]:] if asked["ask"] == "pass" else asked["legal"][0]), flush=True)
"""


@pytest.mark.parametrize(
    ("rules", "field"),
    [
        ({"base": "hearts", "players": 5, "kitty": "first_points", "pass_cycle": "scatter,mixer", "no_pass": "QS", "queen_at_once": True}, "kitty"),
        ({"base": "spades-jjdd", "first_hand_bids_itself": True, "uneven_bids": True, "must_beat": True, "set_limit": 3, "overtrick_limit": 0}, "sets"),
    ],
)  # fmt: skip
def test_advice_answers_what_an_outside_bot_is_asked(rules, field, without_adapting):
    bot = f"exec:{sys.executable} {write('bot.py', SAVER)}"
    tricksim.run(rules, bot, set={"max_hands": 3}, games=1, seed=1, threads=1)
    with open("asked.jsonl") as file:
        questions = list(map(json.loads, file))
    telling = [asked for asked in questions if any(asked[field])]
    assert telling
    for asked in [*questions[:4], *questions[::9], telling[0]]:
        moves = [each["move"] for each in tricksim.advise(asked, samples=32).data["choices"]]
        offered = {card for move in moves for card in (move if asked["ask"] == "pass" else [move])}
        assert offered == set(asked["legal"])


@pytest.mark.parametrize(
    ("rules", "blind"),
    [
        ({"base": "hearts", "moon": "win"}, "daring_for_the_game=0,alarm_for_the_game=0"),
        ({"base": "spades-plain", "overtrick_limit": 1}, "overtrick_fear=0"),
    ],
)
def test_heuristic_gains_by_heeding_a_rule(rules, blind):
    assert (
        tricksim.duel("heuristic", f"heuristic:{blind}", rules, games="20k", seed=1).verdict == "a"
    )


def test_heuristic_keeps_its_spades_with_a_queen_that_must_stay():
    hand = "2C 3C 5C 7C 9C 3D 9D JD 2H 4H AS KS QS"
    assert not {"AS", "KS"} & set(choice(rules={"base": "hearts", "no_pass": "QS"}, hand=hand))


def test_heuristic_takes_tricks_in_a_hand_that_bids_itself():
    rules = {"base": "spades", "first_hand_bids_itself": True}
    assert choice(rules=rules, hand=SPADES_HAND, plays="2H 4H TH", hand_number=0) == "KH"
