"""Gives learned strategies the network that they play by under a rule set."""

import functools
import json
import threading
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from simcore.cards.streams import derive_seed
from simcore.errors import InputError
from simcore.learning.adapting import (
    Watcher,
    adapted,
    is_trained_for,
    knows,
    nearest_shipped,
    unadapted,
)
from simcore.learning.weights import read_weights_file, rules_in
from simcore.machine import usable_cores
from simcore.notices import notice
from simcore.players import sources
from simcore.players.specs import Strategy, split_spec
from simcore.rules.linking import link
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet
from simcore.text import counted

STAGE_HANDS = 50_000
_MOST_SIDE_BY_SIDE = 16  # each takes about 100 MB

# A gain test takes the weights before and after a stage of self-play, the rules and a seed.
# It returns whether the later weights play clearly better.
GainTest: TypeAlias = Callable[[bytes, bytes, RuleSet, int], bool]


def learned_parts(strategies: Iterable[Strategy]) -> list[Strategy]:
    return [part for each in strategies for part in each.parts if sources.uses_network(part.origin)]


def starting_weights(learned: Strategy, rules: RuleSet) -> bytes:
    if not learned.weights:
        return nearest_shipped(rules) if learned.values["adapt"] else unadapted(rules)
    weights = read_weights_file(Path(learned.weights))
    if (game := rules_in(weights)[0]["game"]) != rules["game"]:
        raise InputError(f"{learned.name} has learned {game}, and cannot play {rules['game']}")
    return weights


def must_adapt(strategies: Iterable[Strategy], rules: RuleSet) -> bool:
    adapting = (part for part in learned_parts(strategies) if part.values["adapt"] > 0)
    return not all(is_trained_for(starting_weights(part, rules), rules) for part in adapting)


@dataclass(frozen=True)
class Terms:
    """How learned players are to adapt. Each number of a `training` is an independent adaptation.

    With `always`, they adapt even to rules that they know. With a `gain_test`, a player whose
    spec does not set `adapt` trains in stages, and stops after the first stage without a gain.
    """

    training: int = 0
    always: bool = False
    gain_test: GainTest | None = None


@dataclass(frozen=True)
class _Adaptation:
    weights: bytes
    rules: RuleSet
    most_hands: int
    seed: int
    gain_test: GainTest | None

    @classmethod
    def of(cls, learned: Strategy, rules: RuleSet, terms: Terms) -> "_Adaptation | None":
        """Return the self-play that a learned player needs before it plays these rules.

        Return None if the player is to use the network that it has.
        """
        hands = int(learned.values["adapt"])
        if learned.network or not hands:
            return None
        weights = starting_weights(learned, rules)
        if is_trained_for(weights, rules) and not terms.always:
            return None
        seed = derive_seed(int(learned.values["seed"]), f"adaptation {terms.training}")
        has_own_length = "adapt" in split_spec(learned.name)[1]
        return cls(weights, rules, hands, seed, None if has_own_length else terms.gain_test)

    @property
    def key(self) -> Hashable:
        rules = json.dumps(self.rules.values)
        return self.weights, rules, self.most_hands, self.seed, self.gain_test

    def run(self, threads: Callable[[], int], watch: Watcher) -> tuple[bytes, int]:
        """Return the new weights, and for how many hands they have adapted.

        `threads` says how many threads are free for the next stage.
        """
        if not self.gain_test:
            hands = self.most_hands
            return adapted(self.weights, self.rules, hands, self.seed, threads(), watch), hands
        weights, hands = self.weights, 0
        while hands < self.most_hands:
            before, seed = weights, derive_seed(self.seed, f"after {hands}")
            weights = adapted(before, self.rules, STAGE_HANDS, seed, threads(), watch)
            hands += STAGE_HANDS
            if not self.gain_test(before, weights, self.rules, seed):
                break
        return weights, hands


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
        lengths: dict[str, set[int]] = {}
        for each, (weights, hands) in zip(due.values(), self._run([*due.values()]), strict=True):
            self._adapted[each.key] = weights
            lengths.setdefault(_label(each.rules), set()).add(hands)
        for label, found in lengths.items():
            hands_text = " to ".join(f"{hands:,}" for hands in sorted({min(found), max(found)}))
            self._tell(f"Learned players play {label} after adapting to it for {hands_text} hands.")

    def _run(self, due: list[_Adaptation]) -> list[tuple[bytes, int]]:
        """Run the adaptations side by side, which is quicker than one at a time on all threads."""
        if not due:
            return []
        has_plain_python = any(link(each.rules).is_plain for each in due)
        workers = 1 if has_plain_python else min(self.threads, len(due), _MOST_SIDE_BY_SIDE)
        parts_done, is_stopped = [0.0] * len(due), threading.Event()
        labels = [_label(each.rules) for each in due]
        futures: list[Future[tuple[bytes, int]]] = []

        def threads() -> int:
            """The last adaptations take over the threads of those that have finished."""
            unfinished = len(due) - sum(future.done() for future in futures)
            return self.threads // min(unfinished, workers)

        def watch(place: int, _hands: int, done: float) -> None:
            if is_stopped.is_set():
                raise KeyboardInterrupt
            parts_done[place] = max(parts_done[place], done)
            self._tell(
                f"Adapting to {labels[place]} by self-play. The outcome is kept in the cache."
            )
            left = {label for label, part in zip(labels, parts_done, strict=True) if part < 1}
            finished = f"{len(set(labels) - left)} of {counted(len(set(labels)), 'variant')}"
            self.show(f"adapting: {finished}", sum(parts_done) / len(due))

        with ThreadPoolExecutor(workers) as pool:
            try:
                for place, each in enumerate(due):
                    futures.append(pool.submit(each.run, threads, functools.partial(watch, place)))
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
        weights = starting_weights(strategy, rules)
        if strategy.weights and not knows(weights, rules):
            name = split_spec(strategy.name)[0]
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
