"""TOML, read forgivingly: words need no quotes, and a word processor's quotes will do."""

import json
import re
import tomllib
from typing import Any

from simcore import limits
from simcore.errors import InputError, brief
from simcore.text import plain_punctuation

_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_TOKEN = re.compile(rf"""{_STRING}|#.*|(?P<word>[^\s=,.\[\]{{}}#"']+)""")
_PLAIN_VALUE = re.compile(r"""(?P<key>[^=#\[{]+=)(?P<value>[^=#"'\[\]{}]+)(?P<comment>#.*)?""")


def check_nesting(text: str) -> None:
    """Refuse brackets nested so deeply that a parser's recursion could overflow."""
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", re.sub(rf"{_STRING}|#.*", "", text)):
        depth = max(depth + (1 if bracket in "[{" else -1), 0)
        if depth > limits.NESTING:
            raise InputError(f"brackets are nested more than {limits.NESTING} deep")


def _quote_words(line: str) -> str:
    plain = _PLAIN_VALUE.fullmatch(line)
    if plain and plain["value"].strip():
        line = plain["key"] + json.dumps(plain["value"].strip(), ensure_ascii=False)
    return _TOKEN.sub(lambda token: f"'{token[0]}'" if token["word"] else token[0], line)


def parse_toml(text: str) -> dict[str, Any]:
    check_nesting(text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        lines = plain_punctuation(text).split("\n")
    try:
        return tomllib.loads("\n".join(map(_quote_words, lines)))
    except RecursionError:
        raise InputError(f"brackets are nested more than {limits.NESTING} deep") from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
        repeated = re.search("overwrite|twice|Duplicate|mutate", str(error))
        cause = "repeats a key; keep one" if repeated else 'is not of the form key = "value"'
        raise InputError(f"line {number}: {brief(lines[number - 1].strip())} {cause}") from None


def parse_value(text: str) -> Any:
    """A value from the command line: TOML for a list or table or quoted text, else as typed."""
    text = text.strip()
    if not text.startswith(("[", "{", '"', "'")):
        return text
    try:
        (value,) = parse_toml(f"value = {text}").values()
    except ValueError:
        raise InputError(f"cannot read {brief(text)}; check its brackets and quotes") from None
    return value


def parse_setting(text: str) -> tuple[str, Any]:
    """`--set KEY=VALUE`."""
    key, value = split_assignment(text, "--set", "moon=subtract")
    return key, parse_value(value)


def parse_variation(text: str) -> tuple[str, list[Any]]:
    """`--vary KEY=V1,V2`. Commas inside brackets or quotes belong to one value."""
    key, listed = split_assignment(text, "--vary", "moon=add,subtract")
    values, depth = [""], 0
    for token in re.findall(rf"(?s){_STRING}|.", listed):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    return key, [parse_value(value) for value in values]


def split_assignment(text: str, option: str, example: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key.strip() or not value.strip():
        raise InputError(f"{option} takes a key and a value, such as {example}; not {brief(text)}")
    return key.strip(), value


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        entries = ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    return json.dumps(value)


def typed_value(value: Any) -> str:
    """A value as one would type it after `--set KEY=`."""
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    return value if isinstance(value, str) else toml_value(value)
