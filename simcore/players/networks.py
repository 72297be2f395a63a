"""Gives learned strategies the network that they play by under a rule set."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from simcore.cards.streams import derive_seed
from simcore.errors import InputError
from simcore.learning.adapting import adapted, is_trained_for, nearest_shipped, unadapted
from simcore.learning.weights import read_weights_file, rules_in
from simcore.machine import usable_cores
from simcore.notices import notice
from simcore.players import sources
from simcore.players.specs import Strategy, split_spec
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet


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


@dataclass
class Adapter:
    """`show` takes a description of the work, and the part done if that is known."""

    threads: int = field(default_factory=usable_cores)
    show: Callable[[str, float | None], None] = lambda *_: None
    _told: set[str] = field(default_factory=set)

    def equip(
        self, strategy: Strategy, rules: RuleSet, training: int = 0, always: bool = False
    ) -> Strategy:
        """The strategy with its network. `always` adapts even under rules that it knows.

        Each number of a `training` is an independent adaptation.
        """
        return strategy.with_each_part(lambda part: self._equip(part, rules, training, always))

    def _equip(self, strategy: Strategy, rules: RuleSet, training: int, always: bool) -> Strategy:
        if strategy.network or not sources.uses_network(strategy.origin):
            return strategy
        weights, hands = starting_weights(strategy, rules), int(strategy.values["adapt"])
        is_new = not is_trained_for(weights, rules)
        if hands and (is_new or always):
            seed = derive_seed(int(strategy.values["seed"]), f"adaptation {training}")
            watch = functools.partial(self._watch, rules)
            weights = adapted(weights, rules, hands, seed, self.threads, watch)
            self._tell(
                f"Learned players play {_label(rules)} after adapting to it for {hands:,} hands."
            )
        elif is_new and strategy.weights:
            name = split_spec(strategy.name)[0]
            self._tell(
                f"{name} was not trained for {_label(rules)}; {name}:adapt=200k would adapt it."
            )
        return replace(strategy, network=weights)

    def _watch(self, rules: RuleSet, hands: int, done: float) -> None:
        self._tell(f"Adapting to {_label(rules)} by self-play. The outcome is kept in the cache.")
        self.show(f"adapting: {hands:,} hands", done)

    def _tell(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            notice(text)


def _label(rules: RuleSet) -> str:
    ignored = SINGLE_HANDS if rules.is_single_hand else ()
    changes = [f"{key}={value}" for key, value in rules.differences().items() if key not in ignored]
    return f"{rules.base} with {', '.join(changes)}" if changes else rules.base
