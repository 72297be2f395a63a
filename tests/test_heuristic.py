"""Players' usual complaints about bots, each as a position or a duel."""

import pytest

import tricksim
from simcore.engine.family import family_in
from simcore.players.seating import python_decider
from simcore.players.specs import read_strategy
from simcore.tricks.codes import BID
from tests.helpers import choice
from tricksim._strategies.heuristic import odds
from tricksim._strategies.heuristic.spades import bidding

NO_PASS = {"pass": "none"}


def hearts(hand, plays, rules="spardame", **more):
    return choice(rules=rules, hand=hand, plays=plays, ask="play", **NO_PASS, **more)


def spades(hand, plays, bids, rules="spades", **more):
    """Seat 3 deals, so seat 0 leads."""
    return choice(rules=rules, hand=hand, plays=plays, bids=bids, dealer=3, **more)


def test_it_passes_to_make_a_void_and_keeps_its_spade_guards():
    passed = choice(hand="2C 3C 5C 7C 9C 9D JD 2H 4H 6H 3S 8S JS")
    assert {"9D", "JD"} <= set(passed)
    assert not any(card.endswith("S") for card in passed)


def test_it_passes_a_bare_queen_and_keeps_a_guarded_one():
    assert "QS" in choice(hand="2C 3C 5C 7C 9C 3D 9D JD 2H 4H 6H 3S QS")
    assert "QS" not in choice(hand="9C KC 9D JD AD 8H KH 2S 3S 5S 7S 9S QS")


def test_it_sheds_high_cards_while_that_is_safe():
    assert hearts("3C KC 2D 5D 9D 2H 4H 6H 8H 3S 5S 7S 9S", "2C 5C") == "KC"
    assert hearts("3D AD 4C 6C 8C 2H 4H 6H 3S 5S 7S 9S", "2C AC 5C 7C 9D 4D 5D") == "AD"


def test_it_drops_the_queen_under_the_king_and_never_wins_with_her():
    assert hearts("3D 4D 4C 6C 8C 2H 4H 6H 3S 5S 7S QS", "2C AC 5C 7C KS") == "QS"
    assert hearts("3D 4D 4C 6C 8C 2H 4H 6H 9H 5S 7S QS", "2C AC 5C 7C 2S") != "QS"


def test_it_hunts_the_queen_but_not_into_its_own_ace():
    assert hearts("5C 8C 9C 5D 8D 9D 2H 4H 6H 5S 8S 9S", "2C 3C 4C AC").endswith("S")
    assert not hearts("5C 8C 9C 5D 8D 9D 2H 4H 6H 5S 8S AS", "2C 3C 4C AC").endswith("S")


def test_it_does_not_lead_a_suit_that_only_it_holds():
    plays = "2C 3C 4C AC 7C 8C 9C 6C 2D 3D 4D AD KC TC JC 2H 5D 6D 7D KD 3H 4H AH 5H 8D QD 9D TD"
    assert hearts("5C QC JS KS TH JH", plays) not in ("5C", "QC")


def test_it_takes_the_bonus_card_when_it_can():
    hand, plays = "3D AD 4C 6C 8C 2H 4H 6H 3S 5S 7S 9S", "2C AC 5C 7C"
    assert hearts(hand, f"{plays} 9D JD", "omnibus") == "AD"
    assert hearts(hand.replace("AD", "JD"), f"{plays} 9D 4D 5D", "omnibus") == "JD"


def test_it_takes_a_heart_to_stop_a_moon():
    hand, early = "3H KH 4D 5D 6D 2S 3S 4S 5S", "2C AC 5C 7C KC 3C QS 4C"
    assert hearts(hand, f"{early} AH 2H 4H 5H QH 6H 7H 8H JH 9H TH") == "KH"
    shared = "2C AC 5C 7C 3C KC QS 4C 2H AH 4H 5H QH 6H 7H 8H JH 9H TH"
    assert hearts(hand, shared) == "3H"


def test_it_shoots_when_the_hand_allows():
    assert hearts("AD KD AH KH QH JH TH 9H AS KS QS KC", "2C 3C 4C AC")[0] in "AK"
    assert set(choice(hand="AC 3C AD KD 2D AH KH QH JH TH AS KS 4S")) == {"3C", "2D", "4S"}


def test_late_in_a_game_it_saves_the_queen_for_the_leader():
    hand, plays = "2H 4H 9H 3C 4C 6C 8C 3S 5S 7S 9S QS", "2C AC 5C 7C AD 4D 5D"
    assert hearts(hand, plays, seat=0, totals=[60, 50, 20, 70]) == "QS"
    assert hearts(hand, plays, seat=0, totals=[60, 95, 20, 70]) != "QS"
    assert hearts(hand, plays, seat=0, totals=[60, 20, 95, 70]) == "QS"


MIDDLING = "2C 5C KC 3D 9D AD 4H 7H QH 3S 8S TS KS"


def test_it_bids_from_expected_tricks():
    assert choice(rules="spades", hand="AC KC AD 2D AH 3H 4H AS KS QS JS 5S 4S") >= 7
    assert choice(rules="spades", hand=MIDDLING) in (3, 4)
    assert choice(rules="spades", hand="2C 3C 5C 8C 2D 4D 7D 3H 4H 6H 9H 2S 4S") == "nil"


def mean_bid(**position):
    import random

    deck, chance, bids = (
        [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"],
        random.Random(1),
        [],
    )
    for _ in range(60):
        bids.append(
            choice(
                rules={"base": "spades", "nil": 0},
                hand=chance.sample(deck, 13),
                dealer=3,
                **position,
            )
        )
    return sum(bid for bid in bids if bid != "nil") / 60


def test_it_heeds_earlier_bids_the_score_and_a_partners_nil():
    usual = mean_bid(bids="3 3 - -")
    assert mean_bid(bids="5 6 - -") < usual < mean_bid(bids="nil 3 - -")
    assert usual < mean_bid(bids="3 3 - -", totals=[150, 450])


def test_it_bids_nil_more_often_when_cards_are_exchanged():
    result = tricksim.compare(
        "spades", vary=["nil_exchange=0,2"], hands=2000, seed=1, players="heuristic"
    )
    assert result.data["variants"][1]["difference"]["metrics"]["nil_rate"]["low"] > 0.05


def test_it_covers_a_partners_nil():
    assert spades(MIDDLING, "8C 3C", "nil 3 3 4") == "KC"


def test_it_attacks_a_nil_but_not_at_the_cost_of_its_contract():
    assert spades(MIDDLING, "8C", "nil 2 3 1") == "5C"
    assert spades(MIDDLING, "8C", "nil 7 3 6") == "KC"


def test_playing_last_it_leaves_a_rivals_nil_with_the_trick():
    hand, plays = "AH 3H 2D 5D 9D 3C 5C 7C 3S 5S 7S 9S JS", "2H 4H 5H"
    assert spades(hand, plays, "3 4 nil 6") == "3H"
    assert spades(hand, plays, "3 4 2 6") == "AH"


@pytest.mark.parametrize(
    ("hand", "bid"),
    [
        ("AS KS QS JS 2C 3C 4C 2D 3D 4D 2H 3H 4H", 4),
        ("2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS", 13),
        ("2C 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS", 12),
    ],
)
def test_it_bids_its_sure_tricks_and_none_on_low_cards(hand, bid):
    assert choice(rules="spades", hand=hand) == bid


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("2H 4H 9H 3C 4C 6C 8C 3S 5S 7S 9S QS", "2C AC 5C 7C 4D AD 5D"),
        ("2H 4H 9H 3C 4C 6C 8C 3D 5D 7S 9S QS", "2C AC 5C 7C 4S AS 5S"),
    ],
)
def test_it_drops_the_queen_on_a_rival_but_not_on_its_partner(hand, plays):
    assert hearts(hand, plays) == "QS"
    assert hearts(hand, plays, {"base": "spardame", "team_size": 2}) != "QS"


def test_it_bids_blind_only_when_that_pays():
    behind = {"ask": "blind", "totals": [0, 200], "seat": 0}
    assert choice(rules="spades", **behind) == "blind_nil"
    assert choice(rules={"base": "spades", "blind_exchange": 0}, **behind) == "look"
    assert choice(rules="spades", ask="blind", totals=[200, 0], seat=0) == "look"


def with_contract_made(rival_bid, rules="spades", **more):
    """Seat 0 has taken its side's two tricks, and seat 3 one. Now seat 0 may take a bag."""
    plays = "AC 2C 3C 4C AH 2H 3H 5H 2D 6D 7D AD 8D"
    return spades("4D KD 5C 6C 4H 6H 2S 3S 4S 5S", plays, [1, rival_bid, 1, 1], rules, **more)


def test_it_avoids_bags_only_where_they_cost():
    assert with_contract_made(2, bags=[8, 0]) == "4D"
    assert with_contract_made(2, {"base": "spades", "bag_limit": "none"}) == "KD"


def test_it_takes_a_bag_to_set_the_leader():
    ahead, behind = (
        [with_contract_made(bid, totals=totals) for bid in range(2, 11)]
        for totals in ([300, 100], [100, 300])
    )
    assert behind.count("KD") > ahead.count("KD")


@pytest.mark.parametrize(
    ("rules", "blind", "measure"),
    [
        ("omnibus", "sees_bonus", "advantage"),
        ("spades", "sees_bags", "win_share"),
        ("spades-jokers", "sees_jokers", "win_share"),
    ],
)
def test_it_beats_a_copy_that_is_blind_to_a_rule(rules, blind, measure):
    result = tricksim.duel("heuristic", f"heuristic:{blind}=0", rules, games="30k", seed=1).data
    assert result[measure]["low"] > (0.5 if measure == "win_share" else 0)


def test_the_table_of_honours_gives_the_tricks_that_are_worked_out_without_it(monkeypatch):
    games = [tricksim.Game("spades-plain", seed=seed) for seed in range(200)]
    views = [game.view() for game in games]
    for view in views:
        view.params = python_decider(read_strategy("heuristic"), family_in(view), BID)[1]
    with monkeypatch.context() as patch:
        patch.setattr(bidding, "_honour_tricks", None)  # so that only the table can answer
        looked_up = [bidding.expected_tricks(view, view.hand, 0) for view in views]
    monkeypatch.setattr(bidding, "is_usual", lambda view: False)
    assert looked_up == [bidding.expected_tricks(view, view.hand, 0) for view in views]


def test_the_quick_height_of_a_card_is_exact():
    for lower in range(16):
        for higher in range(16 - lower):
            card = tricksim.first(tricksim.SPADES) << lower
            out = (card << higher + 1) - tricksim.first(tricksim.SPADES) - card
            expected = 100 * lower // max(lower + higher, 1)
            assert odds.height_in(tricksim.SPADES, card, out) == odds.height(card, out) == expected
