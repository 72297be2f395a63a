"""Each rule by example. The engine's functions run here as the plain Python that they are."""

import pytest

import tricksim
from simcore.engine.course import winning_sides
from simcore.rules.ruleset import from_table
from simcore.tricks.hand.bidding import place_bid
from simcore.tricks.hand.steps import finish_play
from simcore.tricks.notation.clues import blank_state
from simcore.tricks.notation.decisions import parse_bid
from tests.helpers import recorded, view_in
from tricksim import HEARTS, cards, names

QUEEN = cards("QS")


def new_game(base, totals=(), bags=(), **keys):
    game = blank_state(from_table({"base": base, **keys}).checked().book)
    game.table.totals[: len(totals)], game.table.bags[: len(bags)] = totals, bags
    return game


def spades_hand(game, *results):
    """`results` has a bid and the tricks taken for each seat; the rivals make 1 unless given."""
    game.clear_hand()
    seats = results if len(results) == 4 else (results[0], (1, 1), results[1], (0, 0))
    for seat, (bid, tricks) in enumerate(seats):
        place_bid(game.table, seat, parse_bid(bid))
        game.table.tricks[seat] = tricks
    finish_play(game)
    return game.scores[0]


@pytest.mark.parametrize(
    ("keys", "one", "other", "score"),
    [
        ({}, (4, 5), (3, 3), 71),
        ({}, (3, 2), (2, 2), -50),
        ({"set_penalty": "zero"}, (3, 2), (2, 2), 0),
        ({"set_penalty": "short"}, (3, 2), (2, 1), -20),
        ({}, (4, 4), ("nil", 0), 140),
        ({}, (4, 3), ("nil", 1), -139),
        ({"failed_nil_tricks": "contract"}, (4, 3), ("nil", 1), -60),
        ({"failed_nil_tricks": "ignored"}, (4, 3), ("nil", 1), -140),
        ({}, ("blind_nil", 0), ("blind_nil", 0), 400),
        ({}, ("blind_nil", 0), ("blind_nil", 1), 1),
        ({}, ("blind_nil", 1), ("blind_nil", 1), -398),
        ({"ten_for_200": True}, (5, 5), (5, 5), 200),
        ({"ten_for_200": True}, (5, 5), (5, 4), -200),
        ({"blind_six": 120}, ("blind_six", 3), (0, 4), 121),
        ({"blind_six": 120}, ("blind_six", 3), (0, 2), -120),
    ],
)
def test_a_hand_of_spades(keys, one, other, score):
    assert spades_hand(new_game("spades", **keys), one, other) == score


def test_bags_carry_over():
    game = new_game("spades")
    scores = [spades_hand(game, (bid - 1, took), (1, 0)) for bid, took in ((4, 7), (3, 6), (4, 9))]
    assert (scores, game.table.bags[0]) == ([43, 33, -55], 1)
    assert spades_hand(game, (1, 11), (1, 0)) == 20 + 9 - 100


def test_bags_are_not_read_off_a_negative_total():
    game = new_game("spades", totals=[-47, 0], bags=[3, 0])
    assert spades_hand(game, (1, 8), (1, 0)) == 26
    assert spades_hand(game, (1, 3), (1, 0)) == 21 - 100


def test_twenty_bags_at_once_cost_twice():
    game = new_game("spades", decks=2)
    assert (spades_hand(game, (1, 12), (1, 10)), game.table.bags[0]) == (20 + 20 - 200, 0)


@pytest.mark.parametrize(
    ("totals", "keys", "winners"),
    [([480, 490], {}, [1]), ([480, 480], {}, []), ([480, 480], {"tie": "share"}, [0, 1])],
)
def test_both_sides_pass_the_target(totals, keys, winners):
    game = new_game("spades", totals, **keys)
    spades_hand(game, *[(3, 3)] * 4)
    assert winning_sides(game.winners) == winners


def test_the_floor_ends_the_game():
    game = new_game("spades", [-160, -100], floor=-200)
    spades_hand(game, (3, 0), (1, 0))
    assert winning_sides(game.winners) == [1]


def hearts_hand(taken, tricks=(4, 3, 3, 3), totals=(), base="hearts", **keys):
    game = new_game(base, totals, **keys)
    game.clear_hand()
    game.table.taken[: len(taken)], game.table.tricks[:4] = taken, tricks
    finish_play(game)
    return game.scores[:4], game.table.totals[:4]


ALL, JACK = HEARTS | QUEEN, cards("JD")


@pytest.mark.parametrize(
    ("taken", "keys", "scores"),
    [
        ([HEARTS, QUEEN], {}, [13, 13, 0, 0]),
        ([ALL], {}, [0, 26, 26, 26]),
        ([ALL], {"moon": "subtract"}, [-26, 0, 0, 0]),
        ([ALL], {"moon": "none"}, [26, 0, 0, 0]),
        ([ALL], {"moon": "choose", "totals": [60, 80, 40, 40]}, [0, 26, 26, 26]),
        ([ALL], {"moon": "choose", "totals": [66, 80, 40, 40]}, [-26, 0, 0, 0]),
        ([ALL], {"moon": "choose", "totals": [70, 73, 0, 0]}, [0, 26, 26, 26]),
        ([ALL], {"sun": True, "tricks": (13, 0, 0, 0)}, [0, 52, 52, 52]),
        ([ALL], {"sun": True, "tricks": (12, 1, 0, 0), "no_tricks_bonus": 5}, [0, 26, 26, 26]),
        ([ALL | JACK], {"base": "omnibus"}, [-10, 26, 26, 26]),
        ([ALL, JACK], {"base": "omnibus"}, [0, 16, 26, 26]),
        (
            [QUEEN | cards("2H 3H 4H"), HEARTS ^ cards("2H 3H 4H") | JACK],
            {"base": "omnibus"},
            [16, 0, 0, 0],
        ),
        ([ALL ^ cards("2H")], {"remove": "2H 2C 2D 2S"}, [0, 25, 25, 25]),
        ([HEARTS, QUEEN], {"no_tricks_bonus": 5, "tricks": (7, 6, 0, 0)}, [13, 13, -5, -5]),
        ([HEARTS | JACK | cards("TC"), QUEEN], {"base": "omnibus", "doubler": "TC"}, [6, 13, 0, 0]),
        ([HEARTS, 0, QUEEN], {"team_size": 2}, [0, 26, 0, 0]),
        ([cards("AH 2H JD"), ALL ^ cards("AH 2H")], {"base": "spardame-norsk"}, [-70, 210, 0, 0]),
    ],
)
def test_a_hand_of_hearts(taken, keys, scores):
    assert hearts_hand(taken, **keys)[0] == scores


def test_an_exact_reset_changes_the_total_and_not_the_score():
    assert hearts_hand([HEARTS, QUEEN], totals=[87, 86], exact_reset=50) == (
        [13, 13, 0, 0],
        [50, 99, 0, 0],
    )


def legal(rules, hand, plays):
    return names(view_in(rules, hand=hand, plays=plays, ask="play")[0].legal)


ELEVEN_HEARTS = "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH"
WON_FIRST_TRICK = "2C 3C 4C AC"


def test_points_are_barred_from_the_first_trick_unless_there_is_nothing_else():
    assert legal("spardame", f"2D {ELEVEN_HEARTS} QS", "2C") == "2D"
    assert legal("spardame", f"{ELEVEN_HEARTS} KH QS", "2C") == f"{ELEVEN_HEARTS} KH QS"


@pytest.mark.parametrize(
    ("rules", "hand", "allowed"),
    [
        ("spardame", "2H 3H 4H 5H 6H 7H 8H 9H TH JH 2S QS", "2S"),
        ("hearts", "2H 3H 4H 5H 6H 7H 8H 9H TH JH 2S QS", "2S QS"),
        ("spardame", f"{ELEVEN_HEARTS} QS", f"{ELEVEN_HEARTS} QS"),
        ("hearts", f"{ELEVEN_HEARTS} QS", "QS"),
        (
            {"base": "hearts", "lead_hearts_instead_of_queen": True},
            f"{ELEVEN_HEARTS} QS",
            f"{ELEVEN_HEARTS} QS",
        ),
        ("hearts", f"{ELEVEN_HEARTS} KH", f"{ELEVEN_HEARTS} KH"),
    ],
)
def test_locked_leads(rules, hand, allowed):
    assert legal(rules, hand, WON_FIRST_TRICK) == allowed


def test_the_two_of_clubs_leads_after_it_is_passed():
    hands = [hand for record in recorded("spardame", "high", games=3) for hand in record["hands"]]
    assert any("2C" in passed for hand in hands for passed in hand.get("passes", ()))
    assert {hand["plays"][0] for hand in hands} == {"2C"}


def test_the_lowest_club_leads_when_the_two_is_removed():
    records = recorded({"base": "hearts", "players": 5}, games=3)
    assert {hand["plays"][0] for record in records for hand in record["hands"]} == {"3C"}


def test_a_game_that_nobody_can_finish_is_capped_and_shared():
    result = tricksim.run("hearts", "random", set={"points.H": 0, "points.QS": 0}, games=40, seed=1)
    assert (result.capped, result.hands, result.data["counts"]["ties"]) == (40, 8000, 40)
