"""Which rule is behind each finding of a comparison with `--each`."""

from collections.abc import Iterator
from typing import Literal

from simcore.formats import Json
from simcore.results.comparing import CompareResult, KeyEffects
from simcore.stats.intervals import Estimate, half_width, value_of
from simcore.text import capitalised, listed

from ..report import TidyRows
from ..wording import names
from ..wording.numbers import NOT_PLAYED, magnitude, show
from ..wording.text_table import TextTable
from . import qualities
from .findings import change_in_words
from .qualities import FELT, SLIGHT, Change

_FINDINGS_EXPLAINED, _CHANGES_IN_A_LINE = 3, 2
_PARTS: tuple[Literal["alone", "left_out"], ...] = ("alone", "left_out")
_LEAST_PART = 0.2  # of a change, for a rule to be named as a cause


def _rule(entry: KeyEffects, result: CompareResult) -> str:
    """Return a change in the rules' own words, with its key."""
    said = names.said(result["variants"][1]["run"], entry["keys"])
    return f"{listed(said)} ({entry['key']})" if said else f"{entry['key']} is dropped"


def _explained(result: CompareResult) -> list[Change]:
    """Return the findings that people would feel, or else the clear ones."""
    changes = [each for each in qualities.changes(result) if each.column.scope != "strategy"]
    felt, slight = ([c for c in changes if c.verdict == verdict] for verdict in (FELT, SLIGHT))
    return (felt or slight)[:_FINDINGS_EXPLAINED]


def rule_lines(result: CompareResult) -> list[str]:
    """Return one line for each changed rule, those that change most first."""
    lines = [_line(entry, result) for entry in result.get("each", ())]
    return [text for _, text in sorted(lines, key=lambda line: -line[0])]


def _line(entry: KeyEffects, result: CompareResult) -> tuple[float, str]:
    """Return what a rule changes, and how many times as large that is as what people notice."""
    rule, felt, is_known = capitalised(_rule(entry, result)), [], True
    if _is_unused(entry):
        return -1.0, f"{rule}: these players never met or used it, so no game went differently."
    for change in qualities.changes(result):
        name, quality = change.column.name, change.column.quality
        parts = [part for part in _PARTS[::-1] if name in entry[part]]
        if change.column.scope != "table" or not parts:
            continue
        noticed = quality.threshold(value_of(change.before), value_of(change.after))
        sizes = {part: abs(value_of(entry[part][name])) / noticed for part in parts}
        if part := next((n for n in parts if name in entry["clear"][n] and sizes[n] >= 1), None):
            text = change_in_words(change.column.metric, entry[part][name])
            felt.append((sizes[part], text if part == parts[0] else f"by itself, {text}"))
        elif not any(name in entry["clear"][part] for part in parts):
            is_known &= all(sizes[n] + half_width(entry[n][name]) / noticed < 1 for n in parts)
    if felt:
        felt.sort(reverse=True)
        return felt[0][0], f"{rule}: {listed([text for _, text in felt[:_CHANGES_IN_A_LINE]])}."
    if is_known:
        return 0.0, f"{rule}: changes nothing that you would notice."
    return 0.5, f"{rule}: changes nothing that you would notice, as far as these games can tell."


def findings(result: CompareResult) -> Iterator[str]:
    for change in _explained(result) if len(result.get("each", ())) > 1 else ():
        yield " ".join(_causes(change, result))


def _is_unused(entry: KeyEffects) -> bool:
    return not any(each["value"] for part in _PARTS for each in entry[part].values())


def _causes(change: Change, result: CompareResult) -> Iterator[str]:
    name, unit, topic = change.column.name, change.column.metric.unit, change.column.quality.topic
    whole = abs(change.amount)

    def size(entry: KeyEffects) -> float:
        clear = (part for part in _PARTS if name in entry["clear"][part])
        return max((abs(value_of(entry[part][name])) for part in clear), default=0.0)

    causes = sorted((e for e in result["each"] if size(e) >= _LEAST_PART * whole), key=size)[::-1]
    if not causes:
        yield f"No single rule is clearly behind the change in {topic}."
        return
    count = "one rule" if len(causes) == 1 else f"{len(causes)} rules"
    yield f"The change in {topic} comes from {count}: {listed([_rule(e, result) for e in causes])}."
    for entry in (each for each in causes if name in each["clear"]["together"]):
        alone, with_others = entry["alone"][name], entry["left_out"][name]
        if abs(value_of(alone) - value_of(with_others)) >= _LEAST_PART * whole:
            yield (
                f"The rules work together here: {entry['key']} {_effect(alone, unit)} by itself, "
                f"but {_effect(with_others, unit)} beside the other changes."
            )
            break


def _effect(difference: Estimate, unit: str) -> str:
    return f"{'takes off' if value_of(difference) < 0 else 'adds'} {magnitude(difference, unit)}"


def tables(result: CompareResult) -> Iterator[TextTable]:
    for change in _explained(result) if "each" in result else ():
        name, rows, marked = change.column.name, [], set()
        for row, entry in enumerate(result["each"]):
            rows.append([capitalised(_rule(entry, result))])
            for place, part in enumerate(_PARTS, 1):
                found = entry[part].get(name)
                rows[-1].append(
                    show(found, change.column.metric.unit, True) if found else NOT_PLAYED
                )
                marked |= {(row, place)} if name in entry["clear"][part] else set()
        title = f"What each rule changes: {change.column.quality.heading.lower()}"
        header = ["Rule", "By itself", "Beside the other changes"]
        yield TextTable(
            title, header, rows, marked=frozenset(marked), note="A marked change is clear."
        )


def rows(result: CompareResult) -> TidyRows:
    for entry in result.get("each", ()):
        for name in (name for name in entry["alone"] if name in entry["left_out"]):
            effects: Json = {part: entry[part][name] for part in _PARTS}
            yield "each", [{"key": entry["key"], "metric": name, **effects}]
