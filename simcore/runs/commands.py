"""Command lines that repeat what was played."""

from collections.abc import Iterable

from simcore.machine import shell_line
from simcore.rules.ruleset import RuleSet


def rule_words(rules: RuleSet) -> list[str]:
    name, settings = rules.as_typed()
    return [name, *flagged("--set", (f"{key}={value}" for key, value in settings.items()))]


def gift_words(gifts: Iterable[Iterable[str]]) -> list[str]:
    return flagged(
        "--give", (f"{seat}:{' '.join(cards)}" for seat, cards in enumerate(gifts) if cards)
    )


def flagged(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def command_line(*words: object) -> str:
    return shell_line(["tricksim", *map(str, words)])
