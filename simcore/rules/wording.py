"""The values of rule keys as clauses in plain words, such as "a moon subtracts 26"."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from simcore.cards.notation import STANDARD, card_in_words
from simcore.games.catalog import KEYS, lower, with_every_key
from simcore.keys import NONE, PYTHON, Key, Values
from simcore.rules.ruleset import flat_values
from simcore.text import listed


def clauses(rules: Values, names: Iterable[str], parameter_words: Mapping[str, str]) -> list[str]:
    """`names` are as `flat_values` has them. One that these rules lack is passed over."""
    rules = with_every_key(rules)
    flat, keys, found = flat_values(rules), KEYS[rules["game"]], []
    for name in filter(flat.__contains__, names):
        head, _, part = name.partition(".")
        if head in keys:
            found.append(_clause(keys[head], {part: flat[name]} if part else flat[name], rules))
        elif name == PYTHON:
            found.append(f"the rules of {flat[name]} hold")
        else:
            words = parameter_words.get(name, f"the {name.replace('_', ' ')} is {{}}")
            found.append(words.replace("{}", f"{flat[name]:g}"))
    return found


def _clause(key: Key, value: Any, rules: Values) -> str:
    if callable(key.words):
        return key.words(value)
    items = value if isinstance(value, list) else [value]
    said = [card_in_words(item) if item in STANDARD.cards else str(item) for item in items]
    text = key.words
    if not isinstance(text, str):
        text = text.get(items[0] if items else NONE) or text[...]
    text = re.sub(r"\[(\w+)\|(\w+)\]", r"\1" if value == 1 else r"\2", text)
    return text.format(listed(said or [NONE]), book=lower(rules))
