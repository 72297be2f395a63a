"""Keys that can have no effect beside the others of a rule set."""

from collections.abc import Container, Sequence

from simcore.games.catalog import DECISIONS
from simcore.notices import notice
from simcore.rules.ruleset import RuleSet
from simcore.tricks.keys import common_idle_keys
from simcore.tricks.rulebook import ALLOW_BID, ALLOW_PASS, HOOKS
from simcore.tricks.state import BID, PASS


def idle_keys(rules: RuleSet) -> dict[str, str]:
    """Each key that changes no game under these rules, and the reason."""
    cases = [
        *common_idle_keys(rules.values, rules.book),
        *rules.family.own_keys.idle_keys(rules.values, rules.book),
    ]
    return {key: why for keys, is_idle, why in cases if is_idle for key in keys.split()}


def notice_idle_keys(variants: Sequence[RuleSet], ignored: Container[str] = ()) -> None:
    """Of the keys that were changed. In a grid, one that matters in some variant is not idle."""
    idle = [idle_keys(rules) for rules in variants]
    for key in dict.fromkeys(key for rules in variants for key in rules.differences()):
        if key not in ignored and all(key in reasons for reasons in idle):
            notice(f"{key} has no effect, since {idle[0][key]}.")
    for hook, decision in ((ALLOW_PASS, PASS), (ALLOW_BID, BID)):
        with_hook = [rules for rules in variants if rules.book.has_hook[hook]]
        asked = (rules.family.notation.decisions_asked(rules.book) for rules in with_hook)
        if with_hook and decision not in set().union(*asked):
            notice(f"{HOOKS[hook]} has no effect, since there is no {DECISIONS[decision].ask}.")
