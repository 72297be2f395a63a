"""What is there, and recorded games."""

import copy
import pathlib
import re
from collections.abc import Iterator
from importlib import resources
from typing import Any

from simcore.errors import InputError, TricksimError, brief
from simcore.files import check_writable, read_path, replace_file, writing
from simcore.games.catalog import DEFAULT_PRESET
from simcore.players import sources
from simcore.records.replaying import replay_file
from simcore.rules.ruleset import RulesSource
from tricksim._options import Path, Settings, with_settings


def rules(rules: RulesSource = DEFAULT_PRESET, set: Settings | None = None) -> dict[str, Any]:
    """Every key of a rule set, checked. The result can be given as `rules` again."""
    chosen = with_settings(rules, set).checked()
    return copy.deepcopy({"base": chosen.base} | chosen.values)


def strategies() -> list[dict[str, Any]]:
    """Each strategy that has a name: its name, what it does, and its parameters."""
    listed: list[dict[str, Any]] = []
    for name, origin in (
        sources.built_in()
        | {k: v for k, v in sources.installed().items() if k not in sources.built_in()}
    ).items():
        try:
            module = sources.load(origin)
            declared = sources.declared_parameters(module)
        except TricksimError as error:
            listed.append({"name": name, "about": str(error), "parameters": []})
            continue
        parameters = [
            {
                "name": key,
                **{
                    field: getattr(each, field)
                    for field in ("default", "low", "high", "about", "game")
                },
            }
            for key, each in declared.items()
        ]
        listed.append({"name": name, "about": sources.summary(module), "parameters": parameters})
        if sources.is_built_in(origin):
            styles = getattr(module, "STYLES", {}).items()
            listed += [
                {"name": style, "about": about, "parameters": []} for style, (about, _) in styles
            ]
    return listed


def new_strategy(name: str) -> pathlib.Path:
    """Write a short, working strategy file."""
    if not re.search(r"\w", pathlib.Path(name).name) or "\0" in name:
        raise InputError(f"--new takes a file's name, such as my_bot; not {brief(name)}")
    path = read_path(name if sources.is_file(name) else f"{name}.py", "--new")
    if path.exists():
        raise InputError(f"{path} exists; choose another name")
    check_writable(path, overwrite=False)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, (resources.files(__package__) / "_new_strategy.py").read_bytes())
    return path


def replay(file: Path) -> Iterator[dict[str, Any]]:
    """Check recorded games one by one, and give each with its scores, totals and winners."""
    return (game.record for game in replay_file(read_path(file, "the record")))
