"""Finds the rules that a seated player never takes into account.

Every player keeps to the legal moves. A rule about scores, or about what may be seen, changes a
player's moves only if the player looks at it, or has learned it.
"""

from collections.abc import Sequence

from simcore.engine.lineup import DEFER
from simcore.keys import PYTHON, python_functions
from simcore.learning.adapting import knows
from simcore.players import sources
from simcore.players.networks import starting_weights
from simcore.players.specs import Strategy, fallback_of
from simcore.results.common import IgnoredRule
from simcore.rules.ruleset import RuleSet
from simcore.user_code import loading


def ignored_rules(seated: Sequence[Strategy], variants: Sequence[RuleSet]) -> list[IgnoredRule]:
    """List each varied key, and each rule file in Python, that one of these players ignores."""
    found: list[IgnoredRule] = []
    for key in _in_question(variants):
        ignoring = [each.name for each in seated if _ignores(each, key, variants)]
        if ignoring:
            found.append({"key": key, "players": list(dict.fromkeys(ignoring))})
    return found


def _in_question(variants: Sequence[RuleSet]) -> list[str]:
    first = variants[0]
    alike = [rules for rules in variants if rules["game"] == first["game"]]
    seen = (name for name, key in first.family.rule_keys.items() if key.read_as)
    keys = [name for name in seen if any(rules[name] != first[name] for rules in alike)]
    return keys + [PYTHON] * any(python_functions(rules.values) for rules in variants)


def _ignores(strategy: Strategy, key: str, variants: Sequence[RuleSet]) -> bool:
    """Whether the strategy is known to ignore the key. A program or a model never is."""
    if not strategy.origin or loading.is_held(strategy.origin) or strategy.policy:
        return False
    if sources.uses_network(strategy.origin):
        return not strategy.values["adapt"] and not all(
            knows(starting_weights(strategy, rules), rules) for rules in variants
        )
    if sources.chooser(loading.load(strategy.origin)):
        return False
    game = variants[0]["game"]
    unit = sources.unit(strategy.origin, game)
    if key == PYTHON:  # a user's file may well have been written for the rule
        return sources.is_built_in(strategy.origin)
    fields = set(variants[0].family.rule_keys[key].read_as.split())
    if unit.nonce or any(fields.intersection(each.__code__.co_names) for each in unit.functions):
        return False
    has_help = sources.left_out(strategy.origin, game) or unit.uses_constant(DEFER)
    return not has_help or _ignores(fallback_of(strategy), key, variants)
