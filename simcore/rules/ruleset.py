"""A complete rule set, built from a preset and changes to it."""

import functools
import os
import re
import tomllib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from simcore import limits
from simcore.engine.family import (
    GAMES,
    Family,
    families,
    family_named,
    family_of,
    lower,
    preset_files,
    with_every_key,
)
from simcore.engine.keys import sides_of
from simcore.engine.state import ALLOW_BID, ALLOW_PASS, DEFAULT_PRESET, HOOKS, Rules
from simcore.errors import InputError, brief, unknown
from simcore.files import read_path
from simcore.formats import check_format
from simcore.keys import NONE, PYTHON, Choice, Key, python_functions
from simcore.notices import notice
from simcore.results.common import RulesDescription
from simcore.rules.python_files import RuleFile, notice_near_misses, read_description
from simcore.rules.syntax import parse_toml, typed_value
from simcore.text import NOT_TEXT, as_name, decoded, listed
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters, read_values

RulesSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Settings: TypeAlias = Iterable[tuple[str, Any]]

SINGLE_HANDS = {"max_hands": 1, "target": NONE}  # what --hands sets
_MOST_KEYS_SUGGESTED = 3


class _KeyedError(InputError):
    """Remembers the key at fault, so that its line in a file can be named."""

    def __init__(self, key: str, message: object) -> None:
        super().__init__(key, str(message))  # pickling passes these to the constructor again
        self.key = key

    def __str__(self) -> str:
        return str(self.args[1])


@dataclass(frozen=True)
class RuleSet:
    """`values` has every key of the game. `name` is what the user called it, and `title` what
    a rule file calls itself.

    Where a file in Python has a part in it, `values` describe that under PYTHON. It can be played
    only with `file`, which is set if the user has named it.
    """

    name: str
    base: str
    values: dict[str, Any]
    file: RuleFile | None = None
    title: str = ""
    toml_path: Path | None = field(default=None, compare=False)  # if it was read from such a file

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    @property
    def family(self) -> Family:
        return family_of(self.values)

    @functools.cached_property
    def book(self) -> Rules:
        """For reading only; `linking` gives the one to play by. It must have been checked."""
        return lower(self.values)

    @property
    def is_single_hand(self) -> bool:
        return all(self[key] == value for key, value in SINGLE_HANDS.items())

    @property
    def sides(self) -> int:
        return sides_of(self.values)

    @property
    def files(self) -> list[Path]:
        """The user's files that the rules were read from."""
        python = loading.files_of(self.file.path) if self.file else []
        return [*python, *filter(None, [self.toml_path])]

    @property
    def asks(self) -> set[str]:
        """The questions that can come up, by their names in JSON."""
        notation = self.family.notation
        return {notation.decisions[each].ask for each in notation.decisions_asked(self.book)}

    def changed(self, settings: Settings) -> "RuleSet":
        """Return a copy with these keys changed. `checked` says whether it can be played."""
        values = dict(self.values)
        for key, value in settings:
            try:
                if self.file and as_name(key) in map(as_name, values[PYTHON]["parameters"]):
                    _apply_parameter(values, self.file, key, value)
                else:
                    _apply(values, key, value)
            except InputError as error:
                raise _KeyedError(key, error) from None
        return replace(self, values=values)

    def checked(self) -> "RuleSet":
        keys = self.family.keys
        for name in set(python_functions(self.values)) - {HOOKS[hook] for hook in keys.hooks}:
            raise InputError(f"{self.family.title} never calls {name}; take that function out")
        for conflict in keys.conflicts(self.values):
            raise InputError(conflict)
        return self

    def as_table(self) -> dict[str, Any]:
        """Return the base and every key, in the form that `from_table` reads."""
        return {"base": self.base} | self.values

    def description(self) -> RulesDescription:
        """Return the fields by which a result or a page names this rule set."""
        found = RulesDescription(base=self.base, changes=self.differences(), rules=self.values)
        if self.title:
            found["title"] = self.title
        declared = declared_parameters(self.file.module) if self.file else {}
        if words := {name: each.words for name, each in declared.items() if each.words}:
            found["parameter_words"] = words
        return found

    def for_single_hands(self) -> "RuleSet":
        return self.changed(SINGLE_HANDS.items()).checked()

    def named_file(self) -> RuleFile:
        if self.file is None:
            name = brief(self[PYTHON]["file"])
            raise InputError(
                f"these rules need the Python file {name}, which runs only if you name it; "
                "give it with --rules"
            )
        return self.file

    def as_typed(self) -> tuple[str, dict[str, str]]:
        """Return a name and the settings that give this rule set again."""
        if self.file:
            return self.file.typed, self.differences(_from_python(self.file))
        return self.base, self.differences()

    def differences(self, other: "RuleSet | None" = None) -> dict[str, str]:
        """Return the settings that turn the other rule set, or else the base, into this one."""
        theirs = flat_values((other or preset(self.base)).values)
        ours = flat_values(self.values)
        return {key: typed_value(value) for key, value in ours.items() if theirs.get(key) != value}


def flat_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters become keys of their own, as do the entries of a table such as `points`."""
    tables = [name for name, key in family_of(values).rule_keys.items() if key.merges]
    entries = {f"{key}.{name}": item for key in tables for name, item in values[key].items()}
    if python := values.get(PYTHON):
        entries |= {PYTHON: python["file"], **python["parameters"]}
    return {key: value for key, value in values.items() if key not in tables} | entries


def _apply_parameter(values: dict[str, Any], file: RuleFile, name: str, value: Any) -> None:
    given = values[PYTHON]["parameters"] | {name: value}
    read = read_values(declared_parameters(file.module), given)
    values[PYTHON] = values[PYTHON] | {"parameters": read}


def _keys_by_meaning(name: str, keys: Mapping[str, Key]) -> list[str]:
    """Return the rule keys whose names and descriptions best match the words in `name`."""

    def words(text: str) -> set[str]:
        found = (word.removesuffix("s") for word in re.findall("[a-z]+", text.lower()))
        return {"no" if word in ("zero", "none", "without") else word for word in found}

    wanted = words(name)
    scores = {
        key.name: 2 * len(wanted & words(key.name)) + len(wanted & words(key.meaning))
        for key in keys.values()
        if wanted <= words(f"{key.name} {key.meaning}")
    }
    best = [key for key, score in scores.items() if score == max(scores.values())]
    return best if wanted and len(best) <= _MOST_KEYS_SUGGESTED else []


def _apply(values: dict[str, Any], written: str, value: Any) -> None:
    head, _, part = str(written).partition(".")
    name, game = as_name(head), values["game"]
    keys = family_named(game).rule_keys
    if name not in keys:
        other = next((family.name for family in families() if name in family.rule_keys), None)
        if other:
            raise InputError(f"{name} is a key of {other}, but game is {game}; leave it out")
        known = [*keys, *values.get(PYTHON, {}).get("parameters", ())]
        where = f"`tricksim rules {game}` lists them."
        if meant := _keys_by_meaning(name, keys):
            where = f"by its meaning it may be {listed(meant, 'or')}, and {where}"
        error = unknown("rule key", head, known, where)
        raise InputError(f"{error} For a rule of your own in Python: `tricksim rules --new NAME`")
    try:
        read = keys[name].kind.read({part: value} if part else value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if name == "game" and read != game:
        raise InputError(f"game cannot change from {game} to {read}; start from the base '{read}'")
    values[name] = values[name] | read if part or keys[name].merges else read


@functools.cache
def _preset_texts() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in preset_files()}


def preset_descriptions() -> dict[str, str]:
    return {name: text.splitlines()[0].lstrip("# ") for name, text in _preset_texts().items()}


@functools.cache
def preset_title(name: str) -> str:
    return str(tomllib.loads(_preset_texts()[name])["title"])


@functools.cache
def preset(written: str) -> RuleSet:
    spellings = {name.replace("-", ""): name for name in _preset_texts()}
    name = spellings.get(as_name(written).replace("_", "")) or _main_preset(as_name(written))
    if name is None:
        raise unknown("preset", written, _preset_texts(), "`tricksim rules` lists them")
    table = tomllib.loads(_preset_texts()[name])
    del table["title"]
    values = preset(table.pop("base")).values if "base" in table else with_every_key(table)
    return RuleSet(name, name, values).changed(table.items())


def _main_preset(game: str) -> str | None:
    """A game's name stands for the preset on which its other presets are based."""
    tables = ((name, tomllib.loads(text)) for name, text in _preset_texts().items())
    return next((name for name, table in tables if table.get("game") == game), None)


def from_table(table: Mapping[str, Any], name: str | None = None) -> RuleSet:
    """Return the rule set of a rule file's keys, or of a record's."""
    settings: dict[str, Any] = {}
    for written, value in table.items():
        head, dot, part = str(written).partition(".")
        key = as_name(head) + dot + part
        if key in settings and not isinstance(value, Mapping):
            raise _KeyedError(key, f"{key} is given twice; keep one")
        settings[key] = {**settings[key], **value} if isinstance(settings.get(key), dict) else value
    check_format(settings.pop("format", 1), "rule file")
    title = _read_title(settings.pop("title", ""))
    key = "base" if "base" in settings else "game"
    if key not in settings:
        stray = next(iter(set(settings).difference(*(each.rule_keys for each in families()))), None)
        hint = f" in place of {brief(stray)}" if stray else ""
        raise InputError(f'no preset to start from; add base = "{DEFAULT_PRESET}" or another{hint}')
    try:
        start = settings.pop("base") if key == "base" else Choice(*GAMES).read(settings["game"])
        base = preset(str(start))
    except InputError as error:
        raise _KeyedError(key, f"{key}: {error}") from None
    if PYTHON in settings:
        try:
            base = replace(
                base, values=base.values | {PYTHON: read_description(settings.pop(PYTHON))}
            )
        except InputError as error:
            raise _KeyedError(PYTHON, f"{PYTHON} {error}") from None
    return replace(base, name=name or base.name, title=title).changed(settings.items())


def _read_title(title: object) -> str:
    if not isinstance(title, str | int) or len(str(title)) > limits.TITLE_CHARACTERS:
        wanted = f"a text of at most {limits.TITLE_CHARACTERS} characters"
        raise _KeyedError("title", f"title must be {wanted}, not {brief(title)}")
    return " ".join(str(title).split())


def _from_python(file: RuleFile) -> RuleSet:
    try:
        rules, python = from_table(file.keys(), Path(file.path).stem), file.describe()
        for name in python["parameters"]:
            if as_name(name) in (*rules.family.rule_keys, PYTHON):
                raise InputError(f"the parameter {name} has the name of a rule key; rename it")
    except InputError as error:
        raise InputError(f"{file.typed}: {error}") from None
    return replace(rules, values=rules.values | {PYTHON: python}, file=file)


def with_named(stored: RuleSet | None, named: RuleSet) -> RuleSet:
    """Return the rules of a record, given that the user has named some too."""
    if stored is None:
        return named
    if PYTHON not in stored.values:
        return stored
    return replace(stored, file=named.file)


def _from_file(path: Path) -> RuleSet:
    try:
        with path.open("rb") as file:
            text = decoded(file).read(limits.RULE_FILE_CHARACTERS + 1).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"cannot read the rule file {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"cannot read the rule file {path}: {NOT_TEXT}") from None
    try:
        if len(text) > limits.RULE_FILE_CHARACTERS:
            raise InputError(f"a rule file has at most {limits.RULE_FILE_CHARACTERS:,} characters")
        return replace(from_table(parse_toml(text), path.stem), toml_path=path)
    except _KeyedError as error:
        raise InputError(f"{path}: {_line_of(error.key, text)}{error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _line_of(key: str, text: str) -> str:
    for number, line in enumerate(text.split("\n"), 1):
        if as_name(re.split(r"[=.\]]", re.sub(r"[\[\"']", "", line))[0]) == key.partition(".")[0]:
            return f"line {number}: "
    return ""


def read_rules(source: RulesSource) -> RuleSet:
    """Read a preset's name, a file's path, or a table like a file's. This checks no conflicts."""
    if isinstance(source, Mapping):
        return from_table(source)
    text = os.fspath(source)
    if loading.is_file(text):
        loading.forget_files()
        file = RuleFile(os.path.abspath(read_path(text, "a rule file")), text)
        notice_near_misses(file)
        return _from_python(file)
    looks_like_path = not isinstance(source, str) or re.search(r"[./\\]", text)
    if looks_like_path or (text not in preset_descriptions() and os.path.isfile(text)):
        return _from_file(read_path(text, "a rule file"))
    return preset(text)


def idle_keys(rules: RuleSet) -> dict[str, str]:
    """Return each key that changes no game under these rules, with the reason."""
    cases = rules.family.keys.idle(rules.values, rules.book)
    return {key: why for keys, is_idle, why in cases if is_idle for key in keys.split()}


def notice_idle_keys(variants: Sequence[RuleSet], ignored: Container[str] = ()) -> None:
    """Tell of the changed keys that are idle. A key that matters in some variant is not."""
    idle = [idle_keys(rules) for rules in variants]
    for key in dict.fromkeys(key for rules in variants for key in rules.differences()):
        if key not in ignored and all(key in reasons for reasons in idle):
            notice(f"{key} has no effect, since {idle[0][key]}.")
    lowered = (
        f"{key} = {rules[key]} is played as {value}, since the deck has no more cards."
        for rules in variants
        for key, value in rules.family.keys.lowered(rules.values).items()
        if key in rules.differences()
    )
    for text in dict.fromkeys(lowered):
        notice(text)
    for hook, ask in ((ALLOW_PASS, "pass"), (ALLOW_BID, "bid")):
        with_hook = [rules for rules in variants if rules.book.has_hook[hook]]
        if with_hook and not any(ask in rules.asks for rules in with_hook):
            notice(f"{HOOKS[hook]} has no effect, since there is no {ask}.")
