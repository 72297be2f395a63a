"""Advice, reviews, ratings and search in the rummy."""

import itertools
import math
from collections import Counter

import pytest

import tricksim
from simcore.cards.notation import STANDARD, as_holding
from simcore.compiler.primitives import like
from simcore.engine.state import Seat, copy_of
from simcore.games.rummy import inference
from simcore.games.rummy.reading import unseen_copies
from simcore.games.rummy.state import same_rank
from simcore.players.asking import AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import read_rules
from simcore.studies.judging.advice import recall_position
from simcore.studies.judging.play_outs import Rater
from tests.helpers import cli
from tests.test_sampling import distance, sampled_deals

QUEEN = "queen-of-spades"
SEAT_0_BEGINS = 3  # a seed
POSITION = {"hand": "Q9.87.93.KJTT76544", "pile": "KD 7S 9H", "hand_sizes": "15 15", "ask": "draw"}


def ending(players):
    """Return a position in which seven cards are unseen, and each rival hides two."""
    unseen, hand = ["9C", "9C", "9D", "QS", "2H", "4D", "KH"], ["5C", "5D"]
    rest = Counter(dict.fromkeys(STANDARD.cards, 2)) - Counter([*unseen, *hand])
    fields = {"hand": hand, "pile": [*(rest - Counter(["4C"])).elements(), "4C"], "ask": "draw"}
    rules = read_rules({"base": QUEEN, "players": players}).checked()
    return rules, recall_position(fields | {"hand_sizes": [2] * players}, rules)[0]


@pytest.mark.parametrize("players", [2, 3])
def test_the_sampled_deals_agree_with_a_count_of_every_deal(players):
    rules, state = ending(players)
    table, own, weights = state.table, state.seats[0], Counter()
    expert = AskedStrategy(read_strategy("expert"), rules)
    cards = [c for c in STANDARD.cards.values() for _ in range(unseen_copies(table, own, c))]
    for order in itertools.permutations(cards, 2 * (players - 1)):
        hands, odds = [own.hand], 0.0
        for seat in range(1, players):
            held, clues = as_holding(order[2 * seat - 2 : 2 * seat]), like(state, inference.Clues)()
            rival = like(state, Seat)(hand=held.cards, twice=held.twice, seat=seat)
            inference.read_clues(table, 0, seat, clues)
            hands.append(held.cards)
            odds += inference.log_odds(table, expert._players[0], clues, rival)
        weights[tuple(hands)] += math.exp(odds)
    sampled = sampled_deals(Rater(rules, read_strategy("expert"), None, Adapter()), state)
    assert distance(sampled, weights) < 0.02 + len(weights) ** 0.5 / 150
    assert distance(sampled, dict.fromkeys(weights, 1)) > 0.3


def test_the_pile_tells_who_discarded_and_who_passed_up_each_rank():
    rules = read_rules({"base": QUEEN, "players": 3, "hand_size": 3}).checked()
    fields = {"hand": "5C 5D 6C", "pile": "AC 4C 7S 9H KD", "hand_sizes": "3 3 3", "ask": "draw"}
    (state,) = recall_position(fields, rules)
    table, clues = state.table, like(state, inference.Clues)()
    ace, four, seven, nine, king = map(same_rank, STANDARD.parse_all(fields["pile"]))
    inference.read_clues(table, 0, 2, clues)
    assert (clues.turns, clues.discarded[:], clues.passed_up[:]) == (2, [king, four], [nine, ace])
    inference.read_clues(table, 0, 1, clues)
    assert (clues.turns, clues.discarded[:], clues.passed_up[:]) == (1, [nine, 0], [seven, 0])


def test_advice_goes_out_and_repeats_the_position():
    words = ["--hand", "9S", "--pile", "KD", "--hand-sizes", "1 12", "--ask", "discard"]
    words += ["--laid", "0:9C 9D 2H 4C 4D 4S 6C 6C 6D 6H 8C 8D 8H 8S 8S", "--laid", "1:KS LJ KH"]
    done = cli("advise", "--rules", QUEEN, *words, "--from-pile", "1:QS", "--samples", 64)
    text = " ".join(done.stdout.split())
    assert "Add 9♠, for a score of 95 this hand" in text
    assert "have laid fours, sixes, eights and nines for 90" in text
    assert "seat 1 holds 12 cards (Q♠ from the pile) and has laid kings for 70" in text


def test_advice_and_search_see_no_hidden_card():
    game = tricksim.Game(QUEEN, seed=3)
    for _ in range(7):
        game.apply(game.move_of("expert"))
    state, rules = game._state, game._stepper.rules
    other = copy_of(state)
    other.stock[:], other.seats[1 - state.to_move].hand = state.stock[:][::-1], 0
    rater = Rater(rules, read_strategy("expert"), None, Adapter())
    moves = list(rater.positions.moves(state))[:3]
    assert (rater.try_out([state], moves, [1]) == rater.try_out([other], moves, [1])).all()


def finished(*moves):
    """Return the record of a hand in which seat 0 has four queens, and begins with these moves."""
    deal = ["QS QH QD QC 5C", "3C 4D 6H 8S TC"]
    game = tricksim.Game(QUEEN, set={"hand_size": 5, "max_hands": 1}, deal=deal, seed=SEAT_0_BEGINS)
    for move in moves:
        game.apply(move)
    while not game.is_over:
        game.apply(game.move_of("expert"))
    return game.record()


def test_a_review_finds_the_queen_that_was_thrown_away():
    record = finished("draw", "lay QH QD QC", "discard QS")
    worst = tricksim.review(record, seat=0, samples=128, seed=1).data["decisions"][0]
    assert (worst["move"], worst["moves_made"]) == ("discard QS", 2)
    assert worst["cost"]["low"] > 50


def test_a_review_judges_each_card_of_a_large_set():
    record = finished("draw", "lay QC QS QH QD")
    record["hands"][0]["moves"][1:3] = ["lay QC QS QH QD"]
    judged = tricksim.review(record, seat=0, samples=64, seed=1).data["decisions"]
    assert {1, 2} <= {each["moves_made"] for each in judged}


def test_a_rating_tells_a_weak_player_from_expert():
    weak, best = (tricksim.rate(n, QUEEN, hands=10, seed=1).data for n in ("random", "expert"))
    assert weak["players"][0]["edge"]["high"] < -50
    assert best["players"][0]["edge"]["value"] == 0


def test_a_set_is_one_move_in_any_order():
    cards = STANDARD.parse_all("9D 2H 9C")
    assert len({tricksim.rummy.lay(*order) for order in itertools.permutations(cards)}) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ask": None}, "--ask draw before you have drawn"),
        ({"pile": None}, "needs the pile with its top card last"),
        ({"laid": "9C 9D 9S"}, "write the seat and then its cards"),
        ({"laid": "1:KS KH"}, "is not a set of the rank K"),
        ({"hand_sizes": "4 15"}, "the hand must have the 4 cards"),
        ({"totals": "1300 20"}, "reached the target of 1200"),
        ({"moves": ["draw", "discard 4C"] * 170}, "more moves than"),
        ({"trick": "KS"}, "trick"),
    ],
)
def test_what_is_refused(change, message):
    with pytest.raises(tricksim.InputError, match=message):
        tricksim.advise(POSITION | change, rules=QUEEN)
