"""Two deals that differ only in hidden cards give a seat the same view, and the same choice."""

import random

import pytest

import tricksim
from tests.helpers import BUILT_IN, LEARNED

WATCHED = 0


def watch(game, spec, script=None):
    """The watched seat's views and moves in one hand, and the others' moves, until one is illegal."""
    seen, moves = [], []
    while not game.record()["hands"]:
        if game.to_move == WATCHED:
            move = game.move_of(spec)
            seen.append((game.ask, bytes(game.view()), move))
        else:
            move = game.move_of("random") if script is None else next(script)
            moves.append(move)
        try:
            game.apply(move)
        except tricksim.InputError:
            break
    return seen, moves


def with_two_hidden_cards_swapped(game, chance):
    twin = game.copy()
    state = twin._state
    hidden = [
        list(tricksim.each(state.dealt[seat].cards & ~state.face_up[seat])) for seat in (1, 3)
    ]
    pair = chance.choice(hidden[0][1:]) | chance.choice(hidden[1][1:])
    for seat in (1, 3):
        state.dealt[seat].cards ^= pair
        state.seats[seat].hand ^= pair if state.seats[seat].hand else 0
    return twin


@pytest.mark.parametrize("spec", BUILT_IN + LEARNED)
@pytest.mark.parametrize(
    ("rules", "decisions"),
    [
        ("spardame", {"pass", "play"}),
        (
            {"base": "spades-face-up", "nil_exchange": 2, "blind_nil": 50, "blind_exchange": 0},
            {"blind", "bid", "play"},
        ),
    ],
)
def test_swapping_two_hidden_cards(spec, rules, decisions):
    chance, compared = random.Random(1), []
    for seed in range(24):
        game = tricksim.Game(rules, seed=seed)
        swapped = with_two_hidden_cards_swapped(game, chance)
        seen, moves = watch(game, spec)
        seen_too, _ = watch(swapped, spec, iter(moves))
        assert not swapped.record()["hands"]  # the swap came to light
        assert seen_too == seen[: len(seen_too)]
        compared += [decision for decision, _, _ in seen_too]
    assert set(compared) >= decisions
    assert compared.count("play") > 12


@pytest.mark.parametrize("spec", BUILT_IN + LEARNED)
def test_a_draw_shows_nothing_of_the_rivals_choices(spec):
    """The same stock, of which the rival keeps other cards."""
    seen = {"low": [], "high": []}
    for rival, views in seen.items():
        game = tricksim.Game("spades-2p", seed=1)
        while game.ask == "draw":
            move = game.move_of(spec if game.to_move == WATCHED else rival)
            views.append((bytes(game.view()), move) if game.to_move == WATCHED else None)
            game.apply(move)
        views.append(str(game))
    assert (len(seen["low"]), seen["low"][:-1]) == (27, seen["high"][:-1])
    assert seen["low"][-1] != seen["high"][-1]


@pytest.mark.parametrize("rules", ["spardame", "spades-face-up", "spades-6p"])
def test_no_view_shows_a_trace_of_the_hand_before(rules):
    game, per_game = (
        tricksim.Game(rules, seed=1),
        {"dealer", "hand_number", "totals", "bags", "pass_way", "pass_offset"},
    )
    fresh = game.view()
    while not game.record()["hands"]:
        game.apply(game.move_of("random"))
    view, own = game.view(), {"hand", "legal", "stream", "seat", "side"}
    for name in {name for name in dir(tricksim.View) if name[0] != "_"} - per_game - own:
        now, then = getattr(view, name), getattr(fresh, name)
        assert now == then if isinstance(now, int) else bytes(now) == bytes(then), name


def test_a_blind_bid_is_made_without_a_card():
    game = tricksim.Game("spades-face-up", seed=1)
    assert (game.ask, game.view().hand, list(game.view().shown)) == ("blind", 0, [0] * 6)


@pytest.mark.parametrize("spec", ["heuristic", *LEARNED])
def test_only_its_winner_sees_the_kitty(spec):
    game = tricksim.Game(
        "hearts", set={"players": 5, "kitty": "first_trick", "pass_cards": 0}, seed=1
    )
    kitty, other = game._state.kitty.cards, game.copy()
    other._state.kitty.cards = tricksim.first(kitty)
    viewers = set()
    while game.view().play_count < 49:
        view = game.view()
        if view.discarded:
            viewers.add(view.seat)
            assert (view.discarded, view.tricks[view.seat] > 0) == (kitty, True)
        else:
            assert (bytes(view), game.move_of(spec)) == (bytes(other.view()), other.move_of(spec))
        move = game.move_of("low")
        game.apply(move)
        other.apply(move)
    assert len(viewers) == 1
