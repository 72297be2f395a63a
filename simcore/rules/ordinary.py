"""Ordinary house rules: drawing rule sets from them, and telling whether a rule set is one."""

import contextlib
import random
from collections.abc import Sequence

from simcore.engine.family import family_of
from simcore.errors import InputError
from simcore.keys import PYTHON, Values
from simcore.rules.ruleset import RuleSet, idle_keys

_WEIGHTY = 3  # how many times as often such a key is drawn


def draw_rules(bases: Sequence[RuleSet], changes: Sequence[int], seed: int) -> RuleSet:
    """Draw a base and a number of keys, and give so many keys another of their ordinary values.

    Each change can be played with those before it, and has an effect when it is made.
    """
    chance = random.Random(seed)
    (rules,), (wanted,) = chance.choices(bases), chance.choices(changes)
    family = rules.family
    weighty = family.needs(family.learner, "drawing rules").weighty_keys.split()
    keys = [key for key in family.keys.declared.values() if key.ordinary_values]
    while wanted and keys:
        (key,) = chance.choices(keys, [_WEIGHTY if each.name in weighty else 1 for each in keys])
        keys.remove(key)
        for value in sorted(key.ordinary_values, key=lambda _: chance.random()):
            with contextlib.suppress(InputError):
                changed = rules.changed([(key.name, value)]).checked()
                if _has_effect(key.name, rules, changed):
                    rules, wanted = changed, wanted - 1
                    break
    return rules


def _has_effect(key: str, before: RuleSet, after: RuleSet) -> bool:
    is_same = before[key] == after[key] or bytes(before.book) == bytes(after.book)
    return not is_same and key not in idle_keys(after)


def is_ordinary(rules: Values, base: Values) -> bool:
    """Whether these rules differ from the base only by ordinary values of its keys."""
    keys = family_of(rules).keys.declared.values()
    return rules.get(PYTHON) == base.get(PYTHON) and all(
        key.is_ordinary(rules[key.name], base[key.name]) for key in keys
    )
