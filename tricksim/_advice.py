"""Advice on one position."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from simcore.errors import InputError
from simcore.fields import Fields
from simcore.files import read_path
from simcore.formats import FORMAT, VERSION
from simcore.games.catalog import DECISIONS, DEFAULT_PRESET
from simcore.keys import PYTHON
from simcore.records.positions import read_position
from simcore.records.reading import read_object, read_rules_field
from simcore.rules.idle import notice_idle_keys
from simcore.rules.ruleset import RulesSource, read_rules, with_named
from simcore.studies.advice import SAMPLES, rate_choices
from simcore.text import parse_count
from tricksim._options import Count, Path, Settings, read_seed, read_settings
from tricksim._result import Result

_MOST_SAMPLES = 10**7


def advise(
    position: Path | Mapping[str, Any] | None = None,
    *,
    rules: RulesSource | None = None,
    set: Settings | None = None,
    samples: Count = SAMPLES,
    seed: int | str | None = None,
    **fields: Any,
) -> Result:
    """Rate every choice in a position: a file or table as outside bots get, or its fields."""
    if position is None and not fields:
        raise InputError(
            'advise needs a position: a file, or --hand "2C QS ..." and what was played'
        )
    is_file = not (position is None or isinstance(position, Mapping))
    stated = read_object(read_path(position, "the position")) if is_file else dict(position or {})  # type: ignore[arg-type]
    given = Fields(stated, "a position")
    own_rules = given.optional("rules", lambda value: read_rules_field(value) if value else None)
    named = None if rules is None else read_rules(rules)
    if named and own_rules and named.file and PYTHON in own_rules.values:
        named = with_named(own_rules, named)
    chosen = (
        (named or own_rules or read_rules(DEFAULT_PRESET)).changed(read_settings(set)).checked()
    )
    notice_idle_keys([chosen])
    used_seed = read_seed(given.rest.get("seed") if seed is None else seed)
    found = read_position(given.rest | fields, chosen)
    choices = rate_choices(
        found, chosen, parse_count(samples, "--samples", _MOST_SAMPLES), used_seed
    )
    heading = {"format": FORMAT, "kind": "advice", "version": VERSION, "seed": used_seed}
    asked = {"base": chosen.base, "changes": chosen.differences(), "rules": chosen.values}
    asked |= {"ask": DECISIONS[found.decision].ask, "seat": found.to_move}
    return Result(heading | asked | {"choices": [asdict(choice) for choice in choices]})
