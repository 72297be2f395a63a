"""Drives self-play batch by batch on several threads, with settings that fade as it goes."""

import ctypes
import functools
import io
import itertools
import json
from collections.abc import Iterator, Sequence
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
from simcore.learning.network import BID_SHARPNESS, WIDE
from simcore.learning.self_play import SHARDS, Settings, Trainer
from simcore.learning.weights import Learned, learner_of
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet

_WARM_UP_BATCHES = 20  # Adam's averages start at zero


def continuing_recipe(family: Family, hands: int) -> Recipe:
    """Return the recipe for weights that play well already, which must not be shaken too hard."""
    recipe, part = learner_of(family.name).recipe, min(0.3 + 0.7 * hands / 10**7, 1)
    softened = "rate", "critic_rate", "entropy", "odd_bids"
    return replace(recipe, **{name: part * getattr(recipe, name) for name in softened})


class Training:
    """Self-play from some weights. The outcome depends on the arguments alone, not the threads."""

    def __init__(
        self,
        start: Learned,
        rule_sets: Sequence[RuleSet],
        hands: int,
        seed: int,
        recipe: Recipe,
        threads: int,
        rival: Player | None = None,
    ) -> None:
        self.hands = self.batches = 0
        self.wanted, self._start, self._rule_sets = hands, start, rule_sets
        self._linked = [link(rules) for rules in rule_sets]
        threads = 1 if any(each.is_plain for each in self._linked) else min(threads, SHARDS)
        self._seed, self._recipe, self._threads = seed, recipe, threads
        self._entries = callables(self_play.unit(start.game), "self-play")
        trainer: Any = aligned(rule_sets[0].family.layouts[Trainer])
        self.trainer = trainer
        self._shards = [ctypes.addressof(shard) for shard in trainer.shards]
        for number, shard in enumerate(trainer.shards):
            shard.number, shard.trainer_address = number, ctypes.addressof(trainer)
        trainer.has_rival, trainer.rival = rival is not None, rival or Player()
        trainer.rule_set_count = len(rule_sets)
        trainer.rule_sets[: len(rule_sets)] = [each.book for each in self._linked]
        self._matrices: dict[str, Any] = {}
        for part, name in itertools.product(("actor", "critic"), ("weights", "means", "squares")):
            numbers = np.frombuffer(getattr(getattr(trainer, part), name), np.float32)
            self._matrices[f"{part}_{name}"] = numbers.reshape(-1, WIDE)
        self._matrices["actor_weights"][:] = start.actor
        self._matrices["critic_weights"][:] = start.critic

    def play_until(self, hands: int) -> Iterator[None]:
        """Yields after each batch."""
        with ThreadPoolExecutor(self._threads) as pool:
            while self.hands < min(hands, self.wanted):
                self.trainer.settings = self._settings()
                self._entries["refresh"](ctypes.addressof(self.trainer), None)
                self._on_every_shard(pool, "play_shard")
                self._on_every_shard(pool, "update_share")
                self.hands += sum(shard.hands for shard in self.trainer.shards)
                self.batches += 1
                yield

    def _on_every_shard(self, pool: ThreadPoolExecutor, entry: str) -> None:
        waiting = iter(self._shards)

        def work() -> bool:
            has_failed = FAILED in [self._entries[entry](address, None) for address in waiting]
            raise_kept()
            return has_failed

        helpers = [pool.submit(work) for _ in range(self._threads - 1)]
        if any([work(), *(helper.result() for helper in helpers)]):
            raise HaltError

    def _settings(self) -> Settings:
        recipe, left = self._recipe, 1 - self.hands / self.wanted
        pace = (0.02 + 0.98 * left) * min((self.batches + 1) / _WARM_UP_BATCHES, 1)
        return Settings(
            key=derive_seed(self._seed, f"batch {self.batches}"),
            hands_a_shard=recipe.hands_a_shard,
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

    def state(self) -> bytes:
        """Return all that `restore` needs to go on as if the training had never stopped."""
        arrays: dict[str, Any] = {"counts": np.array([self.hands, self.batches]), **self._matrices}
        arrays["identity"] = np.array(self._identity)
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @functools.cached_property
    def _identity(self) -> str:
        """A hash of the training's arguments, which tells its state from another training's."""
        settings = self._seed, self.wanted, [rules.values for rules in self._rule_sets]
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
        whole = [rules for rules in self._rule_sets if not rules.is_single_hand] or self._rule_sets
        rules = {json.dumps(rules.values): rules.values for rules in whole}
        return Learned(
            self._start.game, tuple(rules.values()), self._start.hands + self.hands, *parts
        )
