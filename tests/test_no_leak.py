"""Two deals that differ only in hidden cards give a seat the same view, and the same choice."""

import ctypes
import random

import pytest

from simcore.engine.cards import each
from simcore.engine.deal import deal
from simcore.engine.game import start_game, start_hand
from simcore.engine.state import DECISIONS, Game
from simcore.native.primitives import FAILED, Callback
from simcore.players.callbacks import copy_view
from simcore.players.seating import Bench, PlayerOptions, Seating
from simcore.players.specs import read_strategy
from simcore.rules.lower import lower
from simcore.rules.ruleset import read_rules
from simcore.runs.worker import engine
from tests.helpers import BUILT_IN

WATCHED = 0


class Table:
    """A strategy at the watched seat. The others answer from a script, once there is one."""

    def __init__(self, spec, rules):
        self.rules = read_rules(rules).checked()
        strategies = [read_strategy(spec), read_strategy("random")]
        self.seating = Seating(Bench(strategies, PlayerOptions()))
        self.players = [self.seating.player(strategy, 0, self.rules) for strategy in strategies]
        self.game = Game()  # used again, as in a run, so that what is left over would show
        self.game.stop = ctypes.pointer(ctypes.c_bool())
        self.game.table.rules = lower(self.rules)

    def play(self, arrange, script=None):
        """The watched seat's views and choices, and the others' answers, until one is illegal."""
        seen, answers, callbacks, game = [], [], [], self.game

        def spy(seat, decision):
            def answer(table, own):
                view = bytes(copy_view(table, own))
                if seat != WATCHED and script is not None:
                    return next(script, FAILED)
                choice = Callback(self.players[seat != WATCHED].functions[decision])(table, own)
                if seat == WATCHED:
                    seen.append((DECISIONS[decision], view, choice))
                else:
                    answers.append(choice)
                return choice

            callbacks.append(Callback(answer))
            return ctypes.cast(callbacks[-1], ctypes.c_void_p).value

        for seat in range(self.rules["players"]):
            game.players[seat] = self.players[seat != WATCHED]
            game.players[seat].functions[:] = [
                spy(seat, decision) for decision in range(len(DECISIONS))
            ]
            game.seats[seat].hand = game.seats[seat].twice = game.seats[seat].count = 0
        start_game(game)
        game.table.totals[1] = 90 if self.rules["game"] == "hearts" else 300 * (game.deal_key % 2)
        start_hand(game, 0)
        deal(game)
        arrange(game)
        engine()["play_given_hand"](ctypes.addressof(game), None)
        return seen, answers


@pytest.mark.parametrize("spec", BUILT_IN)
@pytest.mark.parametrize(
    ("rules", "decisions"),
    [
        ("spardame", {"pass_cards", "play"}),
        ({"base": "spades-face-up", "nil_exchange": 2, "blind_nil": 20}, {"blind", "bid", "play"}),
    ],
)
def test_swapping_two_hidden_cards(spec, rules, decisions):
    table, chance, compared = Table(spec, rules), random.Random(1), []

    def swap(game):
        hidden = [list(each(game.dealt[seat].cards & ~game.face_up[seat])) for seat in (1, 3)]
        pair = chance.choice(hidden[0][1:]) | chance.choice(hidden[1][1:])
        for seat in (1, 3):
            game.dealt[seat].cards ^= pair

    for key in range(12):
        table.game.deal_key = key
        seen, answers = table.play(lambda game: None)
        seen_too, _ = table.play(swap, iter(answers))
        assert len(seen_too) < len(seen)  # the swap came to light
        assert seen_too == seen[: len(seen_too)]
        compared += [decision for decision, _, _ in seen_too]
    assert set(compared) >= decisions
    assert compared.count("play") > 12


@pytest.mark.parametrize("spec", BUILT_IN)
def test_a_draw_shows_nothing_of_the_rivals_choices(spec):
    """The same stock, of which the rival keeps other cards."""
    table = Table(spec, "spades-2p")
    usual, _ = table.play(lambda game: None)
    rival = Table("high", "spades-2p")
    table.players[1] = rival.players[0]
    other, _ = table.play(lambda game: None)
    assert [decision for decision, _, _ in usual[:13]] == ["draw"] * 13
    assert usual[:13] == other[:13]
    assert usual != other


def test_a_blind_bid_is_made_without_a_card():
    from simcore.engine.view import View

    seen, _ = Table("random", "spades-face-up").play(lambda game: None)
    view = View.from_buffer_copy(seen[0][1])
    assert (seen[0][0], view.hand, list(view.shown)) == ("blind", 0, [0] * 6)
