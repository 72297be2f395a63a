"""A result as files, and reading those again."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from simcore.errors import InputError
from simcore.formats import FORMAT, read_document
from simcore.results import RESULT_TYPES, AnyResult
from simcore.results.play import StartingHands
from simcore.rules.ruleset import from_table
from simcore.studies.saving.folder import CHECKPOINT, RESULT, STARTING_HANDS


def result_files(result: AnyResult, starting_hands: StartingHands | None) -> dict[str, bytes]:
    files = {RESULT: json.dumps(result, allow_nan=False).encode()}
    if starting_hands:
        files[STARTING_HANDS] = json.dumps({"format": FORMAT, **starting_hands}).encode()
    return files


def read_result(place: Path) -> tuple[AnyResult, StartingHands | None]:
    """Read the result in a folder or a file, and check it against the type of its kind."""
    path = place if place.is_file() else place / RESULT
    if not path.exists():
        is_unfinished = (place / CHECKPOINT).exists()
        fix = "finish it with `tricksim resume`" if is_unfinished else "save one with --out"
        raise InputError(f"{place} holds no {RESULT}; {fix}")
    result: Any = read_document(path, "result")
    extra, starting_hands = path.with_name(STARTING_HANDS), None
    if path.name == RESULT and extra.exists():
        starting_hands = read_document(extra, "result")
        del starting_hands["format"]
    try:
        if str(result.get("kind")) not in RESULT_TYPES:
            raise InputError("its kind is none that tricksim writes")
        msgspec.convert(result, RESULT_TYPES[result["kind"]])
        msgspec.convert(starting_hands or {}, StartingHands)
        for rules in _rule_sets_in(result):
            if from_table(rules)["game"] != rules.get("game"):
                raise InputError("its rules name no game")
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"the result in {place} is damaged ({error}); restore it") from None
    return result, starting_hands


def _rule_sets_in(part: object) -> Iterator[dict[str, Any]]:
    if isinstance(part, dict) and "rules" in part and "changes" in part:
        yield part["rules"]
    if isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _rule_sets_in(each)
