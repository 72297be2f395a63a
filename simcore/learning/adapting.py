"""The weights that come with tricksim, and adapting weights to other rules."""

import contextlib
import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from simcore.engine.family import lower
from simcore.errors import InputError
from simcore.files import read_cached, write_cached
from simcore.formats import engine_hash, hash_of
from simcore.keys import PYTHON, Values, python_functions
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import SUFFIX, from_bytes, has_met_house_rules, learner_of, rules_in
from simcore.rules.ordinary import is_ordinary
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, idle_keys

SHIPPED_NETWORKS = 3  # for each game; they were branched from one, late in its training

# A watcher is called with the hands played and the part of the training that is done.
Watcher: TypeAlias = Callable[[int, float], None]


def shipped(rules: RuleSet, number: int = 0) -> bytes:
    """Return one of the shipped networks for this game and this kind of table."""
    name = rules["game"] + learner_of(rules["game"]).network_suffix(rules.values)
    return _content(rules.family.folder / "weights" / f"{name}-{number + 1}{SUFFIX}")


@functools.cache
def _content(path: Path) -> bytes:
    return path.read_bytes()


def knows(weights: bytes, rules: RuleSet) -> bool:
    """Whether the weights' training covers these rules. It does if it used exactly these rules, or
    if it used --house-rules and these rules differ from its own only by ordinary values.

    Training for whole games includes single hands. Keys that have no effect do not count.
    """
    return _covers(weights, _known_rules(weights, rules), rules)


def _covers(weights: bytes, bases: list[Values], rules: RuleSet) -> bool:
    if has_met_house_rules(weights) and any(is_ordinary(rules.values, each) for each in bases):
        return True
    same = (known for known in bases if _identity(known) == _identity(rules.values))
    return any(_has_same_file(known, rules) for known in same)


def is_ready_for(weights: bytes, rules: RuleSet) -> bool:
    """Whether the weights know these rules well enough to play them without adapting.

    A hard key must have its value in one of the weights' own rule sets.
    """
    learner, bases = learner_of(rules["game"]), _known_rules(weights, rules)
    hard = learner.hard_keys.split()
    is_easy = any(all(base[key] == rules[key] for key in hard) for base in bases)
    return is_easy and not learner.has_hard_value(rules.values) and _covers(weights, bases, rules)


def _known_rules(weights: bytes, rules: RuleSet) -> list[Values]:
    """Return the weights' rule sets, with these rules' values for the keys that do not count."""
    ignored = [*idle_keys(rules), *(SINGLE_HANDS if rules.is_single_hand else ())]
    own = {key: rules[key] for key in ignored if key in rules.values}
    return [known | own for known in rules_in(weights)]


def _identity(rules: Values) -> bytes:
    """Return all that bears on play, except for the code of a rule file."""
    python = rules[PYTHON] if python_functions(rules) else {}
    return bytes(lower(rules)) + json.dumps(python.get("parameters")).encode()


def _has_same_file(known: Values, rules: RuleSet) -> bool:
    return not python_functions(known) or rules.named_file().has_hash(known[PYTHON]["hash"])


def adapted(
    weights: bytes, rules: RuleSet, hands: int, seed: int, threads: int, watch: Watcher
) -> bytes:
    """Return the weights after so many hands of self-play under these rules. They are cached."""
    code = rules.named_file().hash() if python_functions(rules.values) else ""
    facts = weights, _identity(rules.values), f"{engine_hash()} {code} {hands} {seed}".encode()
    name = hash_of(facts)[:32] + ".player"
    with contextlib.suppress(InputError):
        from_bytes(cached := read_cached(name))
        return cached
    recipe = continuing_recipe(rules.family, hands)
    training = Training(from_bytes(weights), [rules], hands, seed, recipe, threads)
    for _ in training.play_until(hands):
        watch(training.hands, training.hands / hands)
    content = training.learned().to_bytes()
    write_cached(name, content)
    return content
