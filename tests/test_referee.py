"""The compiled engine against the independent referee."""

import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import tricksim
from simcore.engine.family import family_named
from tests.helpers import BUILT_IN, LEARNED, ROOT, TRICK_PRESETS, recorded, untimed
from tests.referee import FoulError, Referee, referee_for

GAMBLER = str(ROOT / "tests" / "gambler.py")


def judge(records, rules=None):
    events = Counter()
    for record in records:
        referee_for(rules or record["rules"], events).judge(record)
    return events


def play_and_judge(rules, players, games, seed=1):
    result = tricksim.run(
        rules, players, games=games, seed=seed, seating="fixed", record="games.jsonl", force=True
    )
    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    events = judge(records)
    assert len(records) == result.games
    assert {name: result.data["counts"].get(name, 0) for name in events} == events
    assert list(tricksim.replay("games.jsonl")) == records
    return result, records


@pytest.mark.parametrize("preset", ["spardame", "hearts", "spades"])
def test_many_games_and_their_statistics(preset):
    result, records = play_and_judge(preset, ["heuristic", "random"], 100)
    hands = [hand for record in records for hand in record["hands"]]
    sides = len(records[0]["totals"])
    own = range(0, sides, 2)
    found = result.data["strategies"][0]
    wins = sum((side in r["winners"]) / len(r["winners"]) for r in records for side in own)
    assert found["win_rate"]["value"] == pytest.approx(wins / len(own) / 100)
    points = sum(hand["scores"][side] for hand in hands for side in own)
    assert found["points_per_hand"]["value"] == pytest.approx(points / len(own) / len(hands))
    lengths = result.data["distributions"]["game_length"]
    assert dict(zip(lengths["values"], lengths["counts"], strict=True)) == Counter(
        len(r["hands"]) for r in records
    )
    scores = result.data["distributions"]["hand_scores"][0]
    seen = Counter(hand["scores"][seat % sides] for hand in hands for seat in (0, 2))
    assert dict(zip(scores["values"], scores["counts"], strict=True)) == seen


@pytest.mark.parametrize("preset", TRICK_PRESETS)
def test_every_strategy_plays_every_preset(preset):
    players = tricksim.rules(preset)["players"]
    lineup = [*BUILT_IN, GAMBLER, *LEARNED] * 2
    for start in range(0, 8, players):
        play_and_judge({"base": preset, "max_hands": 3}, lineup[start : start + players], 2)


def choices(**options):
    return {key: st.sampled_from(values) for key, values in options.items()}


BOTH = choices(
    decks=[1, 1, 2], identical=["cancel", "first", "last"], face_up=[0, 0, 2, 7],
    opening_lead=["lowest_club", "any_club", "left_of_dealer", "dealer"], next_lead=["winner", "rotate"],
    next_dealer=["left", "last_trick"], target=[26, 50, 150, "none"], tie=["share", "play_on"],
    must_beat=[False, True],
)  # fmt: skip
HEARTS = choices(
    points=[{"JD": -10}, {"2C": 3, "C": 1}, {"H": 0}, {"H": 0, "QS": 0}, {"S": 2, "2H": -1, "D": 1}],
    pass_cards=[0, 1, 2, 5], pass_cycle=[["right"], ["across", "left"], ["none", "left", "left"], ["scatter"], ["mixer", "scatter", "left"]],
    first_trick_points=[True], locked_leads=["points", "none"], queen_breaks=[True], sun=[True],
    lead_hearts_instead_of_queen=[True], moon=["subtract", "choose", "none", "win"], no_tricks_bonus=[5],
    doubler=["TC", "QS"], exact_reset=["none", 0, 13], resets=[{}, {"13": 1, "1": 0, "4": -4}],
    queen_at_once=[False, True], no_pass=[[], ["QS"], [rank + suit for rank in "23456789TJQKA" for suit in "CHS"]],
    kitty=["none", "first_trick", "first_points"], moon_points=[0, 50], moon_needs=[["JD"], ["2C", "QS"]],
)  # fmt: skip
SPADES = choices(
    min_bid=[0, 2], min_team_bid=[4], bidding=["single", "team"], nil=[50, 0, "none"], blind_nil=[100, "none"],
    bid_rule=["free", "free", "mirror", "whiz", "suicide"], blind_exchange=[0, 1], nil_exchange=[2],
    blind_six=[120], blind_deficit=[30], failed_nil_tricks=["contract", "ignored"], ten_for_200=[True],
    set_penalty=["short", "zero"], bag_points=[0, -10], bag_limit=[1, 3, "none"], bag_penalty=[0, 50],
    floor=[-150], locked_leads=["none"], jokers=[True], high_deuce=[True], diamond_deuce=[False, True],
    must_trump=[False, True], first_hand_bids_itself=[True], uneven_bids=[True], overtrick_limit=[0, 2],
    blind_tricks=[3, 7], boston=["win", 200], set_limit=[1, 3], misdeal=["none", "no_spades", "no_faces", "either"],
)  # fmt: skip


@st.composite
def rule_sets(draw):
    game = draw(st.sampled_from(["hearts", "spades"]))
    tables = [(3, 1), (4, 1), (4, 2), (5, 1), (6, 1), (6, 2), (6, 3)] + [(2, 1)] * (
        game == "spades"
    )
    players, team_size = draw(st.sampled_from(tables))
    rules = {"game": game, "players": players, "team_size": team_size, "max_hands": 4}
    rules |= draw(
        st.fixed_dictionaries({}, optional=BOTH | (HEARTS if game == "hearts" else SPADES))
    )
    if rules.get("diamond_deuce"):
        rules["high_deuce"] = True
    if players == 2:
        rules.pop("misdeal", None)
        rules["deal"] = draw(st.sampled_from(["draw_one", "draw_two"]))
    elif rules.get("kitty", "none") == "none" and draw(st.booleans()):
        size = (52 + 2 * rules.get("jokers", False)) * rules.get("decks", 1)
        rules["remove"] = ["2C", "QS", "3C", "5H", "2S", "AD"][: size % players or players]
    try:
        return tricksim.rules(rules)
    except tricksim.InputError:
        assume(False)


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(
    rule_sets(),
    st.lists(st.sampled_from([*BUILT_IN, LEARNED[0], *[GAMBLER] * 4]), min_size=6, max_size=6),
)
def test_any_rule_set(rules, lineup):
    play_and_judge(rules, lineup[: rules["players"]], 2)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(rule_sets())
def test_any_rule_set_is_learned_and_searched(rules):
    lineup = ["search:samples=32,policy=expert:adapt=200", *["expert:adapt=200"] * 5]
    play_and_judge(rules | {"max_hands": 2}, lineup[: rules["players"]], 1)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(rule_sets(), st.lists(st.sampled_from(BUILT_IN[:4]), min_size=6, max_size=6))
def test_lanes_and_scalar_code_agree_on_any_rule_set(rules, lineup):
    lanes, scalar = (
        tricksim.run(rules, lineup[: rules["players"]], games=300, seed=2, scalar=scalar)
        for scalar in (False, True)
    )
    assert untimed(lanes) == untimed(scalar)
    has_lanes = rules["decks"] == 1 and not rules["face_up"] and rules["players"] > 2
    has_lanes &= not any(rules.get(key) for key in ("must_beat", "must_trump", "queen_at_once"))
    has_lanes &= rules.get("misdeal", "none") == "none"
    if rules["game"] == "hearts":
        has_lanes &= not (rules["pass_cards"] and {"scatter", "mixer"} & set(rules["pass_cycle"]))
        has_lanes &= not (rules["kitty"] != "none" and rules["players"] != 4)
        has_lanes &= not set(rules["no_pass"]) - set(Referee(rules).removed())
    assert (lanes.data["timing"]["path"] == "lanes") == has_lanes
    assert scalar.data["timing"]["path"] == "scalar"


# For each key: the rules to start from, and a value that must change the games.
HEARTS_CASES = {
    "players": 5, "team_size": 2, "decks": 2, "remove": ["2C", "2D", "2H", "2S"], "face_up": 3,
    "opening_lead": "any_club", "next_lead": "rotate", "next_dealer": "last_trick", "target": 50,
    "tie": "play_on", "max_hands": 3, "points": {"JD": -10}, "pass_cards": 2, "pass_cycle": ["right"],
    "first_trick_points": True, "locked_leads": "none", "queen_breaks": True, "moon": "subtract",
    "no_tricks_bonus": 5, "doubler": "TC", "exact_reset": 50, "resets": {"13": 0}, "moon_points": 50,
}  # fmt: skip
SPADES_CASES = {
    "min_bid": 0, "bidding": "team", "nil": 50, "blind_nil": 100, "blind_exchange": 2, "nil_exchange": 1,
    "blind_six": 120, "failed_nil_tricks": "contract", "set_penalty": "short", "ten_for_200": True,
    "bag_points": 0, "bag_limit": 5, "bag_penalty": 50, "floor": -200, "locked_leads": "none",
    "jokers": True, "high_deuce": True, "first_hand_bids_itself": True, "overtrick_limit": 1, "set_limit": 2,
}  # fmt: skip
FEW_TRICKS = {
    "base": "spades",
    "remove": [rank + suit for rank in "23456789" for suit in "CDHS"],
    "max_hands": 8,
}
CASES = [
    *(({"base": "hearts"}, key, value) for key, value in HEARTS_CASES.items()),
    *(({"base": "spades", "max_hands": 8}, key, value) for key, value in SPADES_CASES.items()),
    ({"base": "cancellation-hearts"}, "identical", "last"),
    ({"base": "hearts", "players": 6, "team_size": 3}, "sun", True),
    ({"base": "hearts", "points": {"S": 1, "D": 1}}, "lead_hearts_instead_of_queen", True),
    ({"base": "hearts"}, "pass_cycle", ["scatter"]),
    ({"base": "hearts"}, "pass_cycle", ["mixer"]),
    ({"base": "hearts"}, "moon", "win"),
    ({"base": "hearts"}, "moon_needs", ["2C", "JD"]),
    ({"base": "hearts", "players": 5}, "kitty", "first_trick"),
    ({"base": "hearts", "players": 5, "kitty": "first_trick"}, "kitty", "first_points"),
    ({"base": "spades-jjd", "remove": ["2C", "2H"], "max_hands": 8}, "diamond_deuce", True),
    ({"base": "spades", "blind_six": 120, "max_hands": 8}, "blind_tricks", 7),
    *((FEW_TRICKS, "boston", value) for value in ("win", 200)),
    # These narrow the choice, so the case is games without them, judged with them.
    *(({"base": "hearts", key: True}, key, False) for key in ("must_beat", "queen_at_once")),
    *(
        ({"base": "spades", key: True, "max_hands": 8}, key, False)
        for key in ("must_trump", "uneven_bids")
    ),
    *(
        ({"base": "spades-6p", "decks": 1, "misdeal": value, "max_hands": 8}, "misdeal", "none")
        for value in ("no_spades", "no_faces", "either")
    ),
    ({"base": "hearts", "no_pass": ["QS"]}, "no_pass", []),
    ({"base": "spades", "min_team_bid": 4, "max_hands": 8}, "min_team_bid", 0),
    ({"base": "spades", "blind_deficit": 100, "max_hands": 8}, "blind_deficit", 0),
    *(
        ({"base": "spades", "bid_rule": rule, "max_hands": 8}, "bid_rule", "free")
        for rule in ("mirror", "whiz", "suicide")
    ),
]


@pytest.mark.parametrize(("start", "key", "value"), CASES)
def test_a_key_is_not_ignored(start, key, value):
    rare = key in ("sun", "tie", "lead_hearts_instead_of_queen")
    rules = start | {key: (start.get(key, {}) | value) if key == "points" else value}
    first = recorded(rules, GAMBLER, games=4)
    judge(first)

    def records():  # most keys show in the first games
        yield from first
        yield from recorded(rules, GAMBLER, games=400 if rare else 60)

    judged, without_key = [], tricksim.rules(start)
    with pytest.raises((FoulError, IndexError, KeyError, ValueError)):
        for record in records():
            judged.append(record)
            judge([record], without_key)
    judge(judged[-1:])  # the game in which the key made a difference
    judge(recorded(start, GAMBLER, games=2))


def test_the_two_draws_differ():
    one, two = (
        recorded({"base": "spades-2p", "deal": deal}, "high", hands=20)
        for deal in ("draw_one", "draw_two")
    )
    aces = [
        sum(card[0] == "A" for r in games for cards in r["hands"][0]["deal"] for card in cards)
        for games in (one, two)
    ]
    assert aces[0] < 55 < aces[1]  # of 80: `high` keeps any one card, but the better of two


def test_every_key_has_a_case():
    assert {key for _, key, _ in CASES} | {"game", "deal"} == {
        key for game in ("hearts", "spades") for key in family_named(game).rule_keys
    }


def test_single_hands_cycle_through_the_passes():
    records = recorded("spardame", hands=8)
    assert [r["hands"][0]["pass"] for r in records] == ["left", "right", "across", "none"] * 2
    for number, record in enumerate(records):
        Referee(record["rules"]).judge(record, first_pass=number)
    assert list(tricksim.replay("games.jsonl")) == records
