"""Advice from a position whose earlier tricks are told in part, or not at all."""

import pytest

import tricksim
from simcore.cards.notation import cards_named
from simcore.cards.sets import CLUBS, DIAMONDS, count
from simcore.errors import InputError
from simcore.rules.ruleset import read_rules
from simcore.studies.judging.advice import recall_position
from simcore.tricks.view import points_in

LATE = {"hand": "A7.K4..9", "trick": "KS"}


def tables(rules="hearts", **given):
    return [way.table for way in recall_position(given, read_rules(rules).checked(), 1, 32 * 40)]


def advice(rules="hearts", **given):
    return tricksim.advise(rules=rules, seed=1, **{"samples": 256} | given).data


def test_every_way_fits_what_is_told_and_the_rest_varies():
    told = {"seat": 2, "unseen": "QS 2H", "gone": "AH 3C", "void": "3:CD", "points": "0 4 1 2"}
    found = tables(**LATE, **told, tricks="1 3 2 2")
    for table in found:
        assert (count(table.played), table.trick) == (32, cards_named("KS"))
        assert table.played & cards_named("QS 2H AH 3C AS KS") == cards_named("AH 3C")
        assert [points_in(table.rules, table.taken[seat]) for seat in range(4)] == [0, 4, 1, 2]
        assert (table.tricks[:4], table.voids[:4]) == ([1, 3, 2, 2], [0, 0, 0, CLUBS | DIAMONDS])
    assert len({table.played for table in found}) == len(found) == 40


def test_an_untold_card_is_as_likely_to_be_gone_as_any():
    """32 of the 46 cards that the seat cannot see are gone."""
    found = tables(**LATE)
    queens = sum(bool(table.played & cards_named("QS")) for table in found)
    assert queens == pytest.approx(40 * 32 / 46, abs=7)


def test_the_queen_decides_and_the_advice_asks_for_her():
    """The ace of spades takes a clean trick, unless the queen can still fall on it."""
    position = {"hand": "A2.2.2.2", "trick": "5S", "samples": 4000}
    assert advice(**position, unseen="QS")["choices"][0]["move"] == "2S"
    assert advice(**position, gone="QS")["choices"][0]["move"] == "AS"
    assert advice(**position)["worth_telling"] == {"card": "QS", "is_gone": True, "move": "AS"}


def test_telling_less_widens_the_intervals():
    def width(**told):
        points = advice(**LATE, samples=1024, **told)["choices"][0]["points"]
        return points["high"] - points["low"]

    assert width() > 2 * width(seat=0, points="0 13 2 3")


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ("spades-plain", {"bids": "3 nil 4 2", "tricks": "2 0 3 3"}),
        ("oh-hell", {"bids": "3 0 4 2", "turned": "2H", "hand_size": 8}),
        ("cancellation-hearts", {}),
        ("omnibus", {"points": "-10 13 2 0"}),
    ],
)
def test_every_trick_game_has_advice_from_memory(rules, told):
    choices = advice(rules, **LATE, seat=0, **told)["choices"]
    assert {each["move"] for each in choices} == {"AS", "7S"}


@pytest.mark.parametrize("hand", ["Ax.Kx..x", "♠ A x ♥ K x ♣ x", "♠Ax ♥Kx ♣x", "AS xS KH xH xC"])
def test_small_cards_and_symbols(hand):
    understood = advice(hand=hand, trick="4S")["understood"]
    assert understood.startswith("You hold 4C 4H KH 5S AS; trick 9 has 4S so far")


def test_the_advice_repeats_the_standing_from_the_seats_own_side():
    told = {"hand": "AT83.Q74.A93.K52", "bids": "- - 2 5", "seat": 0, "dealer": 1}
    found = advice("spades-plain", **told, totals="460 380", bags="3 8")["understood"]
    assert found.startswith(
        "You 460 with 3 bags, they 380 with 8; your partner bid 2, a rival bid 5"
    )


@pytest.mark.parametrize(
    ("told", "message"),
    [
        ({"gone": "AS"}, "AS appears 2 times"),
        ({"gone": "QS", "unseen": "QS"}, "QS appears 2 times"),
        ({"void": "1:S"}, "add --seat"),
        ({"seat": 0, "void": "0:S"}, "your hand has that suit"),
        ({"seat": 0, "void": "3:S"}, "seat 3 plays KS"),
        ({"seat": 0, "void": "spades"}, "as in 2:CD"),
        ({"seat": 0, "tricks": "1 1 1 1"}, "add up to 4, but your hand shows 8 tricks"),
        ({"seat": 0, "points": "13 13 13 0"}, "no cards give these points"),
        ({"seat": 0, "points": "0 0 0 0", "gone": "QS"}, "leave out some cards"),
        ({"seat": 0, "unseen": "QS", "void": "1:S 2:S 3:S", "trick": None}, "cannot hold"),
        ({"trick": "2S 3S 4S 5S"}, "at most 3 cards"),
        ({"plays": "2C", "gone": "QS"}, "leave it out"),
    ],
)
def test_what_cannot_be_is_refused(told, message):
    with pytest.raises(InputError, match=message):
        advice(**LATE | told)
