"""How well the rummy's sampler guesses the rivals' hands, and the weights with which it does so.

python -m benchmarks.rummy_hands [fit]

A real hand should be likelier than the same hand with one card swapped for one of the stock. So
`fit` is a logistic regression on such pairs. The check uses other seeds than the fit.
"""

import itertools
import random
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import tricksim
from simcore.cards.sets import NO_CARD, each
from simcore.compiler.primitives import like
from simcore.engine.lineup import Player
from simcore.engine.state import add_cards, copy_of, remove_cards
from simcore.games.rummy import inference
from simcore.games.rummy.reading import known_copies, unseen_copies
from simcore.games.rummy.state import ACE, TWO, WILD, cards_of_rank
from simcore.players.asking import AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import read_rules
from simcore.stats import intervals
from simcore.studies.judging.play_outs import Rater
from tricksim._reports.wording.numbers import show

PLAYERS = {"expert": 200, "casual": 50, "heuristic": 50}  # with the hands of each in the fit
RULES = ("queen-of-spades", "mille", {"base": "queen-of-spades", "players": 3})
GROUPS = [WILD, *map(cards_of_rank, range(TWO + 1, ACE + 1))]


def games_at_turns(rules: Any, player: str, seed: int) -> Iterator[tricksim.Game]:
    """Let `player` play one hand at every seat, and yield the same `Game` before each draw."""
    game = tricksim.Game(rules, set={"max_hands": 1}, seed=seed)
    while not game.is_over:
        if not game.view().has_drawn:
            yield game
        game.apply(game.move_of(player))


def swap_differences(state: Any, policy: Player, chance: random.Random) -> Iterator[np.ndarray]:
    """Yield how the traits of the next seat's real hand differ from those after one swap."""
    table, seat = state.table, (state.to_move + 1) % state.table.rules.players
    rival, known, clues = state.seats[seat], table.known[seat], like(state, inference.Clues)()
    inference.read_clues(table, state.to_move, seat, clues)
    held = Counter([*each(rival.hand), *each(rival.twice)])
    hidden = list((held - Counter([*each(known.cards), *each(known.twice)])).elements())
    stock = state.stock[table.rules.stock_size - table.stock_size : table.rules.stock_size]

    def traits_of(hand: Any) -> np.ndarray:
        inference.count_traits(table, policy, clues, hand, traits := inference.Traits())
        return np.array(traits.of[:])

    real = traits_of(rival)
    for card in hidden:
        remove_cards(swapped := copy_of(rival), card)
        add_cards(swapped, chance.choice(stock), NO_CARD)
        yield real - traits_of(swapped)


def fit() -> None:
    chance, rows = random.Random(1), []
    for rules, (player, hands) in itertools.product(RULES, PLAYERS.items()):
        expert = AskedStrategy(read_strategy("expert"), read_rules(rules).checked())
        for game in (at for seed in range(hands) for at in games_at_turns(rules, player, seed)):
            rows += swap_differences(game._state, expert._players[0], chance)
    pairs = np.array(rows)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        gaps = pairs @ weights
        return weights @ weights - log_expit(gaps).sum(), 2 * weights - expit(-gaps) @ pairs

    print(minimize(loss, np.zeros(inference.TRAITS), jac=True).x.round(2).tolist())


def errors(rater: Rater, state: Any, seed: int) -> tuple[float, float]:
    """Return the Brier scores of which ranks the next seat holds: as sampled, and by the cards."""
    table, own = state.table, state.seats[state.to_move]
    seat = (state.to_move + 1) % table.rules.players
    hands = np.concatenate([rater.sampled_hands(state, 8 * seed + n) for n in range(8)])[:, seat]
    hidden = table.hand_sizes[seat] - known_copies(table, seat, table.rules.deck)
    pool, sampled, plain = unseen_copies(table, own, table.rules.deck), 0.0, 0.0
    for group in GROUPS:
        holds, unseen = bool(state.seats[seat].hand & group), unseen_copies(table, own, group)
        lacks = np.prod([max(pool - unseen - n, 0) / (pool - n) for n in range(hidden)])
        sampled += (np.mean(hands & group != 0) - holds) ** 2
        plain += (1 - lacks * (not known_copies(table, seat, group)) - holds) ** 2
    return sampled, plain


def check() -> None:
    for player in PLAYERS:
        rules = read_rules(RULES[0]).checked().for_single_hands()
        rater, by_hand = Rater(rules, read_strategy("expert"), None, Adapter()), []
        for seed in range(1000, 1100):
            turns = enumerate(games_at_turns(RULES[0], player, seed), 1000 * seed)
            by_hand.append(np.sum([errors(rater, game._state, n) for n, game in turns], axis=0))
        sampled, plain = (np.array(by_hand) * 1000).astype(int).T
        saved = intervals.ratio_of_batches(plain - sampled, plain)
        print(f"{player}: {show(saved, 'rate')} less error than by the cards alone")


if __name__ == "__main__":
    fit() if sys.argv[1:] == ["fit"] else check()
