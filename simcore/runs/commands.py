"""Command lines that repeat what was played."""

import shlex
from collections.abc import Iterable

from simcore.rules.ruleset import RuleSet


def setting_words(rules: RuleSet) -> list[str]:
    return flagged("--set", (f"{key}={value}" for key, value in rules.differences().items()))


def flagged(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def command_line(*words: object) -> str:
    return shlex.join(["tricksim", *map(str, words)])
