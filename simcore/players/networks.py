"""Gives learned strategies the network that they play by under a rule set."""

import functools
import json
import threading
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from simcore.cards.streams import derive_seed
from simcore.errors import InputError
from simcore.learning.adapting import (
    SHIPPED_NETWORKS,
    Watcher,
    adapted,
    is_ready_for,
    knows,
    shipped,
)
from simcore.learning.weights import read_weights_file, rules_in
from simcore.machine import usable_cores
from simcore.notices import notice
from simcore.players import sources
from simcore.players.specs import Strategy, head_of
from simcore.rules.linking import link
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet
from simcore.text import counted

_MOST_SIDE_BY_SIDE = 16  # each takes about 100 MB


def learned_parts(strategies: Iterable[Strategy]) -> list[Strategy]:
    return [part for each in strategies for part in each.parts if sources.uses_network(part.origin)]


def starting_weights(learned: Strategy, rules: RuleSet, training: int = 0) -> bytes:
    if not learned.weights:
        return shipped(rules, training % SHIPPED_NETWORKS)
    weights = read_weights_file(Path(learned.weights))
    if (game := rules_in(weights)[0]["game"]) != rules["game"]:
        raise InputError(f"{learned.name} has learned {game}, and cannot play {rules['game']}")
    return weights


def adapting_players(strategies: Iterable[Strategy], rules: RuleSet) -> frozenset[str]:
    """Return the names of the learned players among these that adapt before they play the rules."""
    parts = learned_parts(strategies)
    return frozenset(part.name for part in parts if not part.network and _must_adapt(part, rules))


def _must_adapt(learned: Strategy, rules: RuleSet) -> bool:
    weights = starting_weights(learned, rules)  # refuses those of another game
    may_adapt = learned.values["adapt"] > 0
    return learned.adapts_always or (may_adapt and not is_ready_for(weights, rules))


def usable_trainings(strategies: Iterable[Strategy], adapts: bool, wanted: int) -> int:
    """Return how many separately trained networks can share these strategies' games.

    The number is 0 if nobody adapts and each learned player keeps to one network.
    """
    if adapts:
        return wanted
    has_shipped = any(not (part.weights or part.network) for part in learned_parts(strategies))
    return min(wanted, SHIPPED_NETWORKS) if has_shipped and wanted > 1 else 0


@dataclass(frozen=True)
class Terms:
    """Which networks learned players get.

    Each `training` has a shipped network of its own, as far as there are enough, and adapts with a
    seed of its own. `seed_offset` is added to the number of that seed. The players that
    `adapting` names adapt even to rules that they could play at once.
    """

    training: int = 0
    seed_offset: int = 0
    adapting: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Adaptation:
    weights: bytes
    rules: RuleSet
    hands: int
    seed: int

    @classmethod
    def of(cls, learned: Strategy, rules: RuleSet, terms: Terms) -> "_Adaptation | None":
        """Return the self-play that a learned player needs before it plays these rules.

        Return None if the player is to use the network that it has.
        """
        if learned.network or not (learned.name in terms.adapting or _must_adapt(learned, rules)):
            return None
        weights = starting_weights(learned, rules, terms.training)
        number = terms.training + terms.seed_offset
        seed = derive_seed(int(learned.values["seed"]), f"adaptation {number}")
        return cls(weights, rules, int(learned.values["adapt"]), seed)

    @property
    def key(self) -> Hashable:
        return self.weights, json.dumps(self.rules.values), self.hands, self.seed

    def run(self, threads: int, watch: Watcher) -> bytes:
        return adapted(self.weights, self.rules, self.hands, self.seed, threads, watch)


@dataclass
class Adapter:
    """`show` takes a description of the work, and the part done if that is known."""

    threads: int = field(default_factory=usable_cores)
    show: Callable[[str, float | None], None] = lambda *_: None
    _told: set[str] = field(default_factory=set)
    _adapted: dict[Hashable, bytes] = field(default_factory=dict)

    def equip(self, strategy: Strategy, rules: RuleSet, terms: Terms | None = None) -> Strategy:
        """Return the strategy with its network, which adapts first if it must."""
        terms = terms or Terms()
        self.adapt([(strategy, rules, terms)])
        return strategy.with_each_part(lambda part: self._with_network(part, rules, terms))

    def adapt(self, wanted: Iterable[tuple[Strategy, RuleSet, Terms]]) -> None:
        """Make the adaptations that these strategies need, so that `equip` finds them ready."""
        needed = (
            _Adaptation.of(part, rules, terms)
            for strategy, rules, terms in wanted
            for part in learned_parts([strategy])
        )
        due = {each.key: each for each in needed if each and each.key not in self._adapted}
        for each, weights in zip(due.values(), self._run([*due.values()]), strict=True):
            self._adapted[each.key] = weights
            self._tell(
                f"Learned players play {_label(each.rules)} after adapting to it for "
                f"{each.hands:,} hands."
            )

    def _run(self, due: list[_Adaptation]) -> list[bytes]:
        """Run the adaptations side by side, which is quicker than one at a time on all threads."""
        if not due:
            return []
        has_plain_python = any(link(each.rules).is_plain for each in due)
        workers = 1 if has_plain_python else min(self.threads, len(due), _MOST_SIDE_BY_SIDE)
        parts_done, is_stopped = [0.0] * len(due), threading.Event()
        labels = [_label(each.rules) for each in due]

        def watch(place: int, _hands: int, done: float) -> None:
            if is_stopped.is_set():
                raise KeyboardInterrupt
            parts_done[place] = done
            self._tell(
                f"Adapting to {labels[place]} by self-play. The outcome is kept in the cache."
            )
            left = {label for label, part in zip(labels, parts_done, strict=True) if part < 1}
            finished = f"{len(set(labels) - left)} of {counted(len(set(labels)), 'variant')}"
            self.show(f"adapting: {finished}", sum(parts_done) / len(due))

        with ThreadPoolExecutor(workers) as pool:
            try:
                futures = [
                    pool.submit(each.run, self.threads // workers, functools.partial(watch, place))
                    for place, each in enumerate(due)
                ]
                for future in futures:
                    # On Windows, only a wait with a timeout lets Ctrl-C through.
                    while wait([future], timeout=0.1).not_done:
                        pass
                    future.result()
            finally:
                is_stopped.set()
                pool.shutdown(cancel_futures=True)
        return [future.result() for future in futures]

    def _with_network(self, strategy: Strategy, rules: RuleSet, terms: Terms) -> Strategy:
        if strategy.network or not sources.uses_network(strategy.origin):
            return strategy
        if adaptation := _Adaptation.of(strategy, rules, terms):
            return replace(strategy, network=self._adapted[adaptation.key])
        weights = starting_weights(strategy, rules, terms.training)
        if strategy.weights and not knows(weights, rules):
            name = head_of(strategy.name)
            self._tell(
                f"{name} was not trained for {_label(rules)}; {name}:adapt=200k would adapt it."
            )
        return replace(strategy, network=weights)

    def _tell(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            notice(text)


def _label(rules: RuleSet) -> str:
    ignored = SINGLE_HANDS if rules.is_single_hand else ()
    changes = [f"{key}={value}" for key, value in rules.differences().items() if key not in ignored]
    return f"{rules.base} with {', '.join(changes)}" if changes else rules.base
