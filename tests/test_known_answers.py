"""Figures that are known from elsewhere, and OpenSpiel as a second opinion."""

import itertools
import math
from collections import Counter

import pytest

import tricksim
from simcore.cards.streams import Stream, branch_off, derive, draw_below
from tests.helpers import covers, recorded


def test_random_spar_dame():
    """As a plain C program found over five million games."""
    metrics = tricksim.run("spardame", "random", games="300k", seed=1).data["metrics"]
    assert covers(metrics["hands_per_game"], 11.411, stretch=2)
    assert metrics["moon_rate"]["value"] == pytest.approx(0.0119, abs=0.00025)


def test_the_shapes_of_dealt_hands():
    hands = [
        cards for record in recorded("spades", hands=12_000) for cards in record["hands"][0]["deal"]
    ]
    lengths = [[sum(card[1] == suit for card in cards) for suit in "CDHS"] for cards in hands]
    shapes = Counter(tuple(sorted(each, reverse=True)) for each in lengths)
    found = [shapes[4, 4, 3, 2], shapes[5, 3, 3, 2], shapes[4, 3, 3, 3]]
    found += [sum(each[suit] == 0 for each in lengths) for suit in range(4)]
    exact = [0.215512, 0.155168, 0.105361, *[math.comb(39, 13) / math.comb(52, 13)] * 4]
    for count, chance in zip(found, exact, strict=True):
        assert abs(count - chance * len(hands)) < 4 * math.sqrt(chance * len(hands))


def test_random_bids_one_to_four():
    bids = tricksim.run("spades", "random", hands=20_000, seed=1).bid
    assert list(bids["bid"]) == [1, 2, 3, 4]
    assert (abs(bids["cases"] - 20_000) < 500).all()


def test_openspiel_agrees_on_legal_moves_and_scores():
    pyspiel = pytest.importorskip("pyspiel")
    from tests.helpers import view_in

    game = pyspiel.load_game("hearts(qs_breaks_hearts=false)")
    actions = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
    records = recorded("hearts", ["heuristic", "random"], hands=600)
    for number, (hand,) in enumerate(record["hands"] for record in records):
        state = game.new_initial_state()
        state.apply_action(["none", "left", "across", "right"].index(hand["pass"]))
        dealt = [hand["deal"][n % 4][n // 4] for n in range(52)]
        for card in dealt + [card for passed in hand.get("passes", ()) for card in passed]:
            state.apply_action(actions.index(card))
        plays = []
        for card in hand["plays"]:
            legal = {actions[action] for action in state.legal_actions()}
            assert card in legal
            if number < 40:  # the whole set of legal cards, which takes longer
                seat, twin = state.current_player(), state.clone()
                held = []
                for later in hand["plays"][len(plays) :]:
                    held += [later] * (twin.current_player() == seat)
                    twin.apply_action(actions.index(later))
                view, _ = view_in("hearts", hand=held, plays=plays, seat=seat, ask="play")
                assert set(tricksim.names(view.legal).split()) == legal
            plays.append([state.current_player(), card])
            state.apply_action(actions.index(card))
        assert [26 - points for points in state.returns()] == hand["scores"]


def test_draws_are_independent_within_and_across_decisions_and_hands():
    source, stream, rows = Stream(), Stream(), []
    for pair in range(20_000):
        rows.append([])
        for hand, decisions in ((2 * pair, 3), (2 * pair + 1, 1)):
            source.state = derive(1, hand)
            for _ in range(decisions):
                branch_off(source, stream)
                rows[-1] += [draw_below(stream, 10) for _ in range(3)]
    for triple in itertools.combinations(zip(*rows, strict=True), 3):
        seen = Counter(zip(*triple, strict=True))
        chi_square = sum(times * times for times in seen.values()) / 20 - len(rows)
        assert abs(chi_square - 999) < 4.5 * math.sqrt(2 * 999)
