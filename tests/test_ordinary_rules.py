"""Drawing ordinary house rules, and learned players that read them."""

import ctypes
from dataclasses import replace
from pathlib import Path

import pytest

import tricksim
from simcore.compiler.structs import aligned
from simcore.engine.encoding import Encoding, Features
from simcore.engine.family import GAMES, family_named
from simcore.games.spades.features import _is_risky_for_nil
from simcore.keys import Choice, Switch
from simcore.learning import gradients
from simcore.learning.adapting import knows, shipped
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import from_bytes
from simcore.rules.ordinary import draw_rules, is_ordinary
from simcore.rules.ruleset import preset, read_rules
from tests.helpers import cli, view_in, write

MAIN_PRESETS = ["spardame", "spades-plain", "oh-hell", "queen-of-spades"]


@pytest.mark.parametrize("game", GAMES)
def test_every_key_has_ordinary_values_that_it_can_read(game):
    family = family_named(game)
    for key in family.keys.declared.values():
        assert key.ordinary is not None or isinstance(key.kind, Choice | Switch), key.name
        values = [repr(key.kind.read(value)) for value in key.ordinary_values]
        assert len(set(values)) == len(values) != 1, key.name
    named = f"{family.learner.weighty_keys} {family.learner.hard_keys}".split()
    assert set(named) <= family.keys.declared.keys()


@pytest.mark.parametrize("name", MAIN_PRESETS)
def test_drawn_rules_are_playable_ordinary_and_cover_the_keys(name):
    base = preset(name)
    drawn = [draw_rules([base], [4], seed).checked() for seed in range(400)]
    changed = [{key for key in base.values if rules[key] != base[key]} for rules in drawn]
    assert {len(keys) for keys in changed} == {4}
    assert all(is_ordinary(rules.values, base.values) for rules in drawn)
    assert draw_rules([base], [4], 7).values == drawn[7].values
    # The keys that may be missing have an effect only beside a certain other change.
    rare = {"identical", "remove", "kitty", "diamond_deuce", "trump_cycle", "full_deal", "deal"}
    rare.add("lead_hearts_instead_of_queen")
    assert base.family.keys.declared.keys() - set().union(*changed) <= rare


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("spades", ("nil", 60), True),
        ("spades", ("nil", 1000), False),
        ("spades", ("target", 12_345), True),
        ("spades-2p", ("deal", "draw_one"), False),
        ("hearts", ("points.JD", -8), True),
        ("hearts", ("points.JD", -200), False),
        ("hearts", ("points.7C", 7), False),
        ("spardame-norsk", ("points.JD", -50), True),
        ("hearts", ("doubler", "2H"), False),
        ("mille", ("points.QS", 75), True),
    ],
)
def test_a_value_is_ordinary_between_those_that_are_drawn(name, change, expected):
    assert is_ordinary(preset(name).changed([change]).values, preset(name).values) == expected


def rows_of_the_first_decisions(rules, moves):
    game, model, rows = tricksim.Game(rules, seed=1), aligned(gradients.Model), []
    for _ in range(moves):
        state, scored = game._state, aligned(gradients.Scored)
        own = state.seats[state.to_move]
        gradients.score_decision(model, state.table, own, state.decision, scored)
        end = scored.encoding.ends[scored.encoding.move_count - 1]
        rows.append(scored.encoding.rows[:end])
        game.apply(game.move_of("heuristic" if "queen" in rules["base"] else "low"))
        if game.is_over:
            break
    return rows


def features_in(rules, moves):
    rows = {row for listed in rows_of_the_first_decisions(rules, moves) for row in listed}
    features = read_rules(rules).family.learner.space.features.items()
    return {name for name, (n, a, b, c) in features if rows & set(range(n, n + a * b * c))}


@pytest.mark.parametrize(
    ("base", "change", "features"),
    [
        ("hearts", {"moon_points": 52}, "trait_moon_worth"),
        ("hearts", {"no_tricks_bonus": 10}, "trait_no_tricks_bonus card_no_trick"),
        ("hearts", {"resets": {10: 0}}, "to_reset card_reset"),
        ("hearts", {"team_size": 2}, "card_in_team suit_under_rule card_under_rule"),
        ("spades", {"must_beat": True}, "suit_under_rule card_under_rule"),
        ("spades", {"bag_points": -10}, "suit_under_rule card_under_rule"),
        ("spades", {"nil": 50}, "trait_nil"),
        ("spades", {"ten_for_200": True}, "trait_ten_for_200 move_big"),
        ("spades", {"overtrick_limit": 2}, "trait_overtrick_limit card_overtricks"),
        ("spades", {"floor": -200}, "to_floor"),
        ("oh-hell", {"missed": "squared"}, "trait_missed card_gain"),
        ("oh-hell", {"most_cards": 13, "full_deal": "dealers_card"}, "known"),
        ("queen-of-spades", {"going_out": 100}, "trait_going_out"),
    ],
)
def test_the_network_sees_a_house_rule_and_only_then(base, change, features):
    wanted = set(features.split())
    assert wanted <= features_in({"base": base} | change, 12)
    assert not wanted & features_in({"base": base}, 12)


def test_scaling_every_score_changes_no_trait():
    doubled = {"points": {"H": 2, "QS": 26}, "moon_points": 52, "target": 200}
    assert read_rules({"base": "hearts"} | doubled).book.trait_count == 0


def test_the_rows_of_a_decision_fit_under_many_house_rules():
    rules = {"base": "spades", "decks": 2, "jokers": True, "nil": 50, "nil_exchange": 3}
    rules |= {"blind_nil": 100, "blind_exchange": 1, "blind_six": 120, "blind_tricks": 7}
    rules |= {"ten_for_200": True, "bag_points": -1, "bag_limit": 5, "overtrick_limit": 2}
    rules |= {"set_penalty": "zero", "failed_nil_tricks": "ignored", "min_bid": 0}
    rules |= {"must_beat": True, "must_trump": True, "locked_leads": "none", "face_up": 13}
    longest = max(map(len, rows_of_the_first_decisions(rules, 12)))
    assert 500 < longest < Encoding.rows.size // ctypes.sizeof(ctypes.c_int16)


def training(threads):
    rules = preset("oh-hell")
    start = replace(from_bytes(shipped(rules)), house_rules=False)
    recipe = continuing_recipe(rules.family, 3000)
    return Training(start, [rules], 3000, 1, recipe, threads, house_rules=8)


def test_drawn_rules_give_one_player_on_any_threads_and_after_a_break():
    whole, first, second = training(1), training(2), training(2)
    books = {bytes(whole.trainer.rule_sets) for _ in whole.play_until(3000)}
    assert len(books) > 3
    list(first.play_until(1500))
    assert second.restore(first.state())
    list(second.play_until(3000))
    assert second.learned().to_bytes() == whole.learned().to_bytes()
    assert from_bytes(whole.learned().to_bytes()).house_rules


def test_a_notice_comes_only_under_rules_that_it_has_not_met():
    weights = shipped(preset("hearts"))
    Path("player.npz").write_bytes(weights)
    for points, is_known in ((-10, True), (-300, False)):
        done = cli("run", "-p", "player.npz", "--set", f"points.JD={points}", "--hands", 1)
        assert ("was not trained for" not in done.stderr) == is_known
    rule = write("rule.py", "def score(table, side, points): return points + 1\n")
    assert not knows(weights, read_rules(rule))
    presets_alone = replace(from_bytes(weights), house_rules=False).to_bytes()
    assert knows(presets_alone, preset("omnibus"))
    assert not knows(presets_alone, read_rules({"base": "omnibus", "moon": "none"}))


def test_the_order_of_earlier_cards_is_forgotten_only_between_tricks():
    game = tricksim.Game({"base": "hearts", "pass_cards": 0}, seed=1)
    features = family_named("hearts").layouts[Features]()
    for played in range(1, 7):
        game.apply(game.move_of("low"))
        features.forget_order(game._state)
        remembered = [card for suits in game._state.table.latest_cards for card in suits if card]
        assert len(remembered) == played % 4


@pytest.mark.parametrize(
    ("hand", "risky"),
    [
        ("432.5432.432.432", ""),
        ("K32.A5432.J2.T53", "KS JD"),  # the ace of hearts has four lower cards to guard it
        ("5432.Q.98765.432", "5S QH"),  # a fourth spade is apt to be the last trump
    ],
)
def test_the_cards_that_put_a_nil_at_risk(hand, risky):
    view, _ = view_in(rules="spades-plain", hand=hand, bids="- - - -", seat=0, dealer=3, ask="bid")
    out = view.rules.deck & ~view.hand
    found = [card for card in tricksim.each(view.hand) if _is_risky_for_nil(view.hand, out, card)]
    assert sum(found) == tricksim.cards(risky)
