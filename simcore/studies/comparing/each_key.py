"""Which of several changed keys did it? Each change is played alone, and all but that change."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypedDict

from simcore.errors import InputError
from simcore.formats import Json
from simcore.keys import PYTHON
from simcore.rules.ruleset import RuleSet, flat_values

_MOST_PARTNERS = 3  # that are tried for a key which cannot be played alone


class KeyPlan(TypedDict):
    """One change, with the places of the variant that has it `alone` and the one `without` it."""

    key: str
    keys: list[str]
    alone: int
    without: int


def plan_each(baseline: RuleSet, target: RuleSet) -> tuple[list[RuleSet], list[KeyPlan]]:
    """Return the rule sets to play, and for each change the places of its two among them.

    The list starts with the baseline and the target.
    """
    if baseline["game"] != target["game"]:
        raise InputError("--each takes two rule sets of the same game")
    keys = _differing_keys(baseline, target)
    if not keys:
        raise InputError("--each needs two rule sets that differ, and these are the same")
    variants, plan = [baseline, target], []

    def place_of(changed: Collection[str], name: str) -> int:
        rules = replace(_with_keys(baseline, target, changed), name=name)
        if rules.values not in (each.values for each in variants):
            variants.append(rules)
        return [each.values for each in variants].index(rules.values)

    for group in _playable_groups(baseline.checked(), target.checked(), keys):
        key, others = "+".join(group), [each for each in keys if each not in group]
        places = place_of(group, f"{key} alone"), place_of(others, f"all but {key}")
        plan.append(KeyPlan(key=key, keys=group, alone=places[0], without=places[1]))
    return variants, plan


def _differing_keys(baseline: RuleSet, target: RuleSet) -> list[str]:
    """A file in Python goes with its parameters, unless both rule sets have that file."""
    old, new = flat_values(baseline.values), flat_values(target.values)
    keys = [key for key in dict.fromkeys([*new, *old]) if old.get(key) != new.get(key)]
    files = [each.values.get(PYTHON, {}) for each in (baseline, target)]
    if files[0].get("hash") == files[1].get("hash"):
        return [key for key in keys if key != PYTHON]
    of_files = {PYTHON, *(name for file in files for name in file.get("parameters", ()))}
    return [*(key for key in keys if key not in of_files), PYTHON]


def _with_keys(baseline: RuleSet, target: RuleSet, keys: Collection[str]) -> RuleSet:
    """Return the baseline with the target's values of these keys, as `flat_values` names them."""
    values = dict(baseline.values)
    for key in keys:
        head, _, entry = key.partition(".")
        if entry:
            values[head] = _with_entry(values[head], target[head], entry)
        elif key in target.values or key == PYTHON:
            values = _with_entry(values, target.values, key)
        else:
            parameters = _with_entry(
                values[PYTHON]["parameters"], target[PYTHON]["parameters"], key
            )
            values[PYTHON] = values[PYTHON] | {"parameters": parameters}
    file = (target if PYTHON in keys else baseline).file
    return replace(baseline, values=values, file=file, title="")


def _with_entry(table: Json, source: Json, name: str) -> Json:
    """Return the table with the source's entry of this name, or without it if that has none."""
    if name in source:
        return table | {name: source[name]}
    return {key: value for key, value in table.items() if key != name}


def _playable_groups(baseline: RuleSet, target: RuleSet, keys: Sequence[str]) -> list[list[str]]:
    """Join each key that cannot be played apart to as few others as make it playable."""

    def can_be_apart(group: Collection[str]) -> bool:
        try:
            for changed in (group, set(keys).difference(group)):
                _with_keys(baseline, target, changed).checked()
        except InputError:
            return False
        return True

    groups = [[key] for key in keys]
    while stuck := next((group for group in groups if not can_be_apart(group)), None):
        others = [group for group in groups if group is not stuck]
        tried = (
            each for n in range(_MOST_PARTNERS) for each in itertools.combinations(others, n + 1)
        )
        playable = (each for each in tried if can_be_apart([*stuck, *itertools.chain(*each)]))
        partners = next(playable, others)
        joined = sorted([*stuck, *itertools.chain(*partners)], key=keys.index)
        groups = [joined, *(group for group in others if group not in partners)]
    return sorted(groups, key=lambda group: keys.index(group[0]))
