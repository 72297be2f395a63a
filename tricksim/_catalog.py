"""What is there, and recorded games."""

import copy
import pathlib
import re
from collections.abc import Iterator
from importlib import resources
from typing import Any

from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, TricksimError, brief
from simcore.files import check_writable, read_path, write_named_file
from simcore.players import sources
from simcore.records.replaying import Replayed, replay_file
from simcore.rules.ruleset import RulesSource
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters
from tricksim._options import Changes, Path, named_rules, with_settings


def rules(rules: RulesSource = DEFAULT_PRESET, set: Changes | None = None) -> dict[str, Any]:
    """Every key of a rule set, checked. Without Python, it can be given as `rules` again."""
    chosen = with_settings(rules, set).checked()
    titled = {"title": chosen.title} if chosen.title else {}
    return copy.deepcopy(titled | chosen.as_table())


def strategies() -> list[dict[str, Any]]:
    """Each strategy that has a name: its name, what it does, and its parameters."""
    listed: list[dict[str, Any]] = []
    for name, origin in (
        sources.built_in()
        | {k: v for k, v in sources.installed().items() if k not in sources.built_in()}
    ).items():
        try:
            module = loading.load(origin)
            declared = declared_parameters(module)
        except TricksimError as error:
            listed.append({"name": name, "about": str(error), "parameters": []})
            continue
        shown = "default", "low", "high", "about", "game"
        parameters = [
            {"name": key} | {field: getattr(each, field) for field in shown}
            for key, each in declared.items()
        ]
        listed.append({"name": name, "about": sources.summary(module), "parameters": parameters})
        if sources.is_built_in(origin):
            styles = getattr(module, "STYLES", {}).items()
            listed += [
                {"name": style, "about": about, "parameters": []} for style, (about, _) in styles
            ]
    return listed


def new_file(name: str, template: str, game: str = "") -> pathlib.Path:
    """Write a short, working strategy or rule file. A game may have a template of its own."""
    if not re.search(r"\w", pathlib.Path(name).name) or "\0" in name:
        raise InputError(f"--new takes a file's name, such as mine; not {brief(name)}")
    path = read_path(name if loading.is_file(name) else f"{name}.py", "--new")
    if path.exists():
        raise InputError(f"{path} exists; choose another name")
    check_writable(path, overwrite=False)
    own = resources.files(__package__) / f"_new_{template}_for_{game}.py"
    source = own if own.is_file() else resources.files(__package__) / f"_new_{template}.py"
    write_named_file(path, source.read_bytes())
    return path


def replay(file: Path, rules: RulesSource | None = None) -> Iterator[dict[str, Any]]:
    """Check recorded games one by one, and give each with its scores, totals and winners.

    `rules` names the file in Python that they were played by, or rules for games that state none.
    """
    games = replay_file(read_path(file, "the record"), named_rules(rules))
    return map(_with_notice, games)


def _with_notice(game: Replayed) -> dict[str, Any]:
    game.notice_guesses()
    return game.record
