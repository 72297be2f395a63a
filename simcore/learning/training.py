"""Drives self-play batch by batch on several threads, with settings that fade as it goes."""

import ctypes
import functools
import io
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED
from simcore.compiler.structs import aligned
from simcore.engine.course import raise_kept
from simcore.engine.encoding import FEATURE_ROWS, Recipe
from simcore.engine.family import Family
from simcore.engine.lineup import HaltError, Player
from simcore.formats import hash_of
from simcore.learning import self_play
from simcore.learning.network import BID_SHARPNESS, WIDE, Network
from simcore.learning.self_play import LONGEST_GAME, MOST_RULE_SETS, SHARDS, Settings, Trainer
from simcore.learning.weights import Learned, Matrix, learner_of, round_layers, round_rows
from simcore.rules.linking import link
from simcore.rules.ordinary import draw_rules
from simcore.rules.ruleset import RuleSet

_WARM_UP_BATCHES = 20  # Adam's averages start at zero
_USUAL_SLOPE_BITS = 22  # the other bits are for the batches whose gradient is larger than usual
_SINGLE_HANDS_IN = 10  # one drawn rule set in so many is played as single hands


def continuing_recipe(family: Family, hands: int) -> Recipe:
    """Return the recipe for weights that play well already, which must not be shaken too hard."""
    recipe, part = learner_of(family.name).recipe, min(0.3 + 0.7 * hands / 10**7, 1)
    softened = "rate", "critic_rate", "entropy", "odd_bids"
    return replace(recipe, **{name: part * getattr(recipe, name) for name in softened})


class Training:
    """Self-play from some weights. The outcome depends on the arguments alone, not the threads.

    With `house_rules`, the games are played under ever new rule sets. Each is one of the given
    ones, with up to so many keys changed.
    """

    def __init__(
        self,
        start: Learned,
        rule_sets: Sequence[RuleSet],
        hands: int,
        seed: int,
        recipe: Recipe,
        threads: int,
        rival: Player | None = None,
        house_rules: int = 0,
    ) -> None:
        self.hands = self.batches = 0
        self.wanted, self._start, self._rule_sets = hands, start, rule_sets
        self._house_rules, self._linked = house_rules, dict(enumerate(map(link, rule_sets)))
        threads = (
            1 if any(each.is_plain for each in self._linked.values()) else min(threads, SHARDS)
        )
        self._seed, self._recipe = seed, recipe
        self._entries = callables(self_play.unit(start.game), "self-play")
        trainer: Any = aligned(rule_sets[0].family.layouts[Trainer])
        self.trainer = trainer
        trainer.worker_count, self._workers = threads, trainer.workers[:threads]
        for worker in self._workers:
            worker.trainer_address = ctypes.addressof(trainer)
        trainer.has_rival, trainer.rival = rival is not None, rival or Player()
        trainer.rule_set_count = MOST_RULE_SETS if house_rules else len(rule_sets)
        trainer.rule_sets[: len(rule_sets)] = [each.book for each in self._linked.values()]
        self._drawn = 0  # the number of the next rule set to draw
        self._matrices: dict[str, Any] = {}
        for part, name in itertools.product(("actor", "critic"), ("weights", "means", "squares")):
            numbers = np.frombuffer(getattr(getattr(trainer, part), name), np.float32)
            self._matrices[f"{part}_{name}"] = numbers.reshape(-1, WIDE)
        self._matrices["actor_weights"][:] = start.actor
        self._matrices["critic_weights"][:] = start.critic

    def play_until(self, hands: int) -> Iterator[None]:
        """Yields after each batch."""
        self._round(round_rows)  # from here on, the update rounds each row that it changes
        threads = len(self._workers)
        with ThreadPoolExecutor(threads) as pool:
            while self.hands < min(hands, self.wanted):
                self.trainer.settings = self._settings()
                self._round(round_layers)
                if self._house_rules:
                    self._draw_rule_sets()
                # A thread takes the next shard when it is free, but always updates the same rows.
                played = self._in_threads(pool, "play_shard", [iter(range(SHARDS))] * threads)
                self._in_threads(pool, "update_share", [[share] for share in range(threads)])
                self.hands += played
                self.batches += 1
                yield

    def _draw_rule_sets(self) -> None:
        """Replace the oldest drawn rule set. The rule sets in use depend only on the seed and the
        batch's number, so a resumed training has the same ones.
        """
        for number in range(max(self._drawn, self.batches), self.batches + MOST_RULE_SETS):
            seed, place = derive_seed(self._seed, f"rules {number}"), number % MOST_RULE_SETS
            rules = draw_rules(self._whole_games, range(self._house_rules + 1), seed)
            is_single = number % _SINGLE_HANDS_IN == 0
            self._linked[place] = link(rules.for_single_hands() if is_single else rules)
            self.trainer.rule_sets[place] = self._linked[place].book
        self._drawn = self.batches + MOST_RULE_SETS

    @property
    def _whole_games(self) -> Sequence[RuleSet]:
        return [rules for rules in self._rule_sets if not rules.is_single_hand] or self._rule_sets

    def _round(self, round_part: Callable[[Matrix, Network], None]) -> None:
        round_part(self._matrices["actor_weights"], self.trainer.actor.network)
        round_part(self._matrices["critic_weights"], self.trainer.critic.network)

    def _in_threads(
        self, pool: ThreadPoolExecutor, entry: str, parts: Sequence[Iterable[int]]
    ) -> int:
        """Have each worker call the entry for its parts. Returns the sum of the answers."""

        def work(number: int) -> list[int]:
            worker, answers = self._workers[number], []
            for part in parts[number]:
                worker.part = part
                answers.append(self._entries[entry](ctypes.addressof(worker), None))
                if answers[-1] == FAILED:  # the worker's state shows what went wrong
                    break
            raise_kept()
            return answers

        helpers = [pool.submit(work, number) for number in range(1, len(parts))]
        answers = work(0) + [each for helper in helpers for each in helper.result()]
        if FAILED in answers:
            raise HaltError
        return sum(answers)

    def _settings(self) -> Settings:
        recipe, left = self._recipe, 1 - self.hands / self.wanted
        pace = (0.02 + 0.98 * left) * min((self.batches + 1) / _WARM_UP_BATCHES, 1)
        return Settings(
            key=derive_seed(self._seed, f"batch {self.batches}"),
            hands_a_shard=LONGEST_GAME if self._house_rules else recipe.hands_a_shard,
            keeps_rules=self._house_rules > 0,
            slope_scale=self._slope_scale(),
            rate=recipe.rate * pace,
            critic_rate=recipe.critic_rate * pace,
            decay=recipe.decay,
            entropy=recipe.last_entropy + (recipe.entropy - recipe.last_entropy) * left,
            activity_cost=recipe.activity_cost,
            trace=recipe.trace,
            bid_sharpness=BID_SHARPNESS + (recipe.bid_sharpness - BID_SHARPNESS) * left,
            odd_bids=recipe.odd_bids * (0.1 + 0.9 * left),
            points_weight=recipe.points_weight,
            game_weight=recipe.game_weight,
            single_hand_weight=recipe.single_hand_weight,
        )

    def _slope_scale(self) -> float:
        """Return a power of two at which the gradient fits 32 bits, for scores of any size."""
        squares = (self._matrices[f"{part}_squares"][FEATURE_ROWS:] for part in ("actor", "critic"))
        _, bits = math.frexp(math.sqrt(max(float(each.max()) for each in squares)))
        return math.ldexp(1, _USUAL_SLOPE_BITS - max(bits, 4))

    def state(self) -> bytes:
        """Return all that `restore` needs to go on as if the training had never stopped."""
        arrays: dict[str, Any] = {"counts": np.array([self.hands, self.batches]), **self._matrices}
        arrays["identity"] = np.array(self._identity)
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @functools.cached_property
    def _identity(self) -> str:
        """A hash of the training's arguments, which tells its state from another training's."""
        settings = (
            self._seed,
            self.wanted,
            [rules.values for rules in self._rule_sets],
            self._house_rules,
        )
        return hash_of([json.dumps(settings).encode(), self._start.actor.tobytes()])

    def restore(self, state: bytes) -> bool:
        """Go on from a saved state. Returns False if it is damaged, or of another training."""
        try:
            with np.load(io.BytesIO(state)) as arrays:
                if arrays["identity"] != self._identity:
                    return False
                stored = {name: arrays[name] for name in ("counts", *self._matrices)}
        except Exception:  # zipfile and numpy each have their own ways to refuse
            return False
        self.hands, self.batches = stored["counts"].tolist()
        for name, matrix in self._matrices.items():
            matrix[:] = stored[name]
        return True

    def learned(self) -> Learned:
        """A row that no decision has ever used is left at zero."""
        parts = []
        for part in ("actor", "critic"):
            weights = self._matrices[f"{part}_weights"].copy()
            if not self._start.hands:
                weights[:FEATURE_ROWS][
                    ~self._matrices[f"{part}_squares"][:FEATURE_ROWS].any(axis=1)
                ] = 0
            parts.append(weights)
        rules = {json.dumps(rules.values): rules.values for rules in self._whole_games}
        hands, (actor, critic) = self._start.hands + self.hands, parts
        return Learned(
            self._start.game, tuple(rules.values()), hands, actor, critic, self._house_rules > 0
        )
