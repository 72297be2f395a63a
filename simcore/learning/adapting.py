"""The weights that come with tricksim, and adapting weights to other rules."""

import contextlib
import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from simcore.engine.family import family_named, lower
from simcore.errors import InputError
from simcore.files import read_cached, write_cached
from simcore.formats import engine_hash, hash_of
from simcore.keys import PYTHON, Values, python_functions
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import SUFFIX, from_bytes, has_met_house_rules, rules_in
from simcore.rules.ordinary import is_ordinary
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, idle_keys, preset

# A difference in one of these counts for more than all others, in finding the nearest rules.
_TABLE_KEYS = ("players", "team_size", "decks")

# It takes the hands played and the part done.
Watcher: TypeAlias = Callable[[int, float], None]


@functools.cache
def shipped(game: str) -> list[bytes]:
    """Return a game's shipped weights. Those for its main presets have the shortest names."""
    paths = sorted((family_named(game).folder / "weights").glob(f"*{SUFFIX}"), key=_by_length)
    return [path.read_bytes() for path in paths]


def _by_length(path: Path) -> tuple[int, str]:
    return len(path.name), path.name


def is_trained_for(weights: bytes, rules: RuleSet) -> bool:
    """Training for whole games includes single hands. Keys that have no effect do not count."""
    same = (
        known
        for known in _known_rules(weights, rules)
        if _identity(known) == _identity(rules.values)
    )
    return any(_has_same_file(known, rules) for known in same)


def knows(weights: bytes, rules: RuleSet) -> bool:
    """Whether the weights' training covers these rules. It does if it used exactly these rules, or
    if it used --house-rules and these rules differ from its own only by ordinary values.
    """
    bases = _known_rules(weights, rules) if has_met_house_rules(weights) else []
    return is_trained_for(weights, rules) or any(is_ordinary(rules.values, each) for each in bases)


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


def nearest_shipped(rules: RuleSet) -> bytes:
    def distance(weights: bytes) -> int:
        if is_trained_for(weights, rules):
            return -1
        differences = (
            [key for key in known if known[key] != rules.values.get(key)]
            for known in rules_in(weights)
        )
        return min(sum(100 if key in _TABLE_KEYS else 1 for key in keys) for keys in differences)

    return min(shipped(rules["game"]), key=distance)


def unadapted(rules: RuleSet) -> bytes:
    """Return the weights of the rules' preset, unless the rules seat another table."""
    base = preset(rules.base)
    return nearest_shipped(
        base if all(base.values.get(key) == rules.values.get(key) for key in _TABLE_KEYS) else rules
    )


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
