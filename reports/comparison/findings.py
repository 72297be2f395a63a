"""What a comparison says about an evening at the table, in plain sentences."""

import re
from collections.abc import Iterator

from simcore.results.comparing import CompareResult, Effect
from simcore.stats.intervals import Estimate, value_of
from simcore.stats.metrics import Metric
from simcore.studies.comparing.compare import find_metric
from simcore.text import capitalised, listed

from ..wording import names
from ..wording.names import MOST_CLAUSES, VariantName
from ..wording.numbers import magnitude, rounded
from . import qualities
from . import wants as want_findings
from .qualities import FELT, ONE_SIDED, SAME, SLIGHT, UNSURE, Change, Column

_MOST_TOLD_APART = 3  # with more variants beside the first, findings go by quality
_MOST_BY_LEVEL = 3


def findings(result: CompareResult) -> Iterator[str]:
    named, changes = names.variant_names(result), qualities.changes(result)
    if "ranking" in result:
        yield from want_findings.findings(result, named)
        yield from _of_unchanged(result, named)
        return
    if len(named) - 1 > _MOST_TOLD_APART:
        sentences = list(_of_many(result, changes, named))
    else:
        by_variant = [[each for each in changes if each.variant == n] for n in range(1, len(named))]
        by_variant.sort(key=lambda own: -sum(each.size for each in _with(own, FELT)))
        sentences = [" ".join(_of_one(result, own, named)) for own in by_variant if own]
    if "levels" in result:
        opening = f"Among {names.table_of(result['variants'][0]['run'])}, "
        sentences = [opening + each[0].lower() + each[1:] for each in sentences]
    by_level = list(_of_levels(result, named)) if "levels" in result else []
    yield from sentences[:1]
    if "skill" in result["variants"][0]:
        yield _of_skill(result, changes, named)
    yield from (*by_level[:1], *sentences[1:], *by_level[1:], *_what_differs(result, named))


def headline_count(result: CompareResult) -> int:
    """Count the first finding, and those on skill and on the levels if they were asked for."""
    if "ranking" in result:
        return 1
    return 1 + ("skill" in result["variants"][0]) + ("levels" in result)


def _with(changes: list[Change], *verdicts: str) -> list[Change]:
    """Return the changes with these verdicts, but for skill, which has a finding of its own."""
    return [each for each in changes if each.verdict in verdicts and each.column.scope != "skill"]


def _topics(changes: list[Change], last: str = "and") -> str:
    return listed(list(dict.fromkeys(each.column.quality.topic for each in changes)), last)


def _instead(change: Change) -> str:
    after, before = change.values
    return f"{change.column.clause(f'about {after}')} instead of {before}"


def _of_one(
    result: CompareResult, changes: list[Change], named: list[VariantName]
) -> Iterator[str]:
    number = changes[0].variant
    variant = result["variants"][number]
    when, felt = capitalised(named[number].when), _with(changes, FELT)
    slight, unsure = _with(changes, SLIGHT), _with(changes, UNSURE)
    if felt:
        (after, before), first = felt[0].values, felt[0].column
        yield f"{when}, {first.clause(f'about {after}')}, against {before} {named[0].when}."
        for other in sorted(felt[1:], key=lambda each: -each.size)[:MOST_CLAUSES]:
            yield f"{capitalised(_instead(other))}."
    elif qualities.is_unchanged(result, number):
        yield _of_same_games(result, [number], named)
        return
    elif unsure and not slight:
        yield f"{when}, no change is clear yet from how the game goes {named[0].when}."
    else:
        yield f"{when}, the game feels much as it does {named[0].when}."
    if slight and felt:
        yield f"There is a clear change in {_topics(slight)} too, but too small to notice."
    elif slight:
        largest = max(slight, key=lambda each: each.size)
        yield f"The clear changes are too small to notice: at most, {_instead(largest)}."
    elif not felt and (same := _with(changes, SAME)):
        yield f"Nobody would notice a difference in {_topics(same, 'or')}."
    if unsure and not felt:
        for remedy in dict.fromkeys(each.remedy for each in unsure):
            topics = _topics([each for each in unsure if each.remedy == remedy])
            yield f"It would take {remedy} to tell about {topics}."
    new = [each for each in _with(changes, ONE_SIDED) if each.column.applies(variant)]
    if new:
        yield f"With this rule, {listed([each.column.about(each.after) for each in new[:2]])}."


def _of_same_games(result: CompareResult, numbers: list[int], named: list[VariantName]) -> str:
    first, *others = (result["variants"][n]["run"] for n in (0, *numbers))
    if len(numbers) > MOST_CLAUSES:
        whens = f"under {len(numbers)} of the variants"
    else:
        whens = listed([named[number].when for number in numbers])
    if all(run["rules"] == first["rules"] for run in others):
        return f"The rules are the same {whens} as {named[0].when}, and so were the games."
    return (
        f"These players never met or used the rule: {names.table_of(first)} played the very same "
        f"games {whens} as {named[0].when}. It may still matter to other players."
    )


def _of_unchanged(result: CompareResult, named: list[VariantName]) -> Iterator[str]:
    if numbers := [n for n in range(1, len(named)) if qualities.is_unchanged(result, n)]:
        yield _of_same_games(result, numbers, named)


def _of_many(
    result: CompareResult, changes: list[Change], named: list[VariantName]
) -> Iterator[str]:
    if all(qualities.is_unchanged(result, number) for number in range(1, len(named))):
        yield from _of_unchanged(result, named)
        return
    felt = list(dict.fromkeys(each.column for each in _with(changes, FELT)))
    felt.sort(key=qualities.columns(result).index)
    for column in felt[:MOST_CLAUSES]:
        yield f"{capitalised(_span(result, column, named))}."
    quiet = [each for each in _with(changes, SLIGHT, SAME, UNSURE) if each.column not in felt]
    unsure = {each.column for each in quiet if each.verdict == UNSURE}
    if known := [each for each in quiet if each.column not in unsure]:
        yield f"No variant changes {_topics(known, 'or')} enough to notice."
    if unsure:
        topics = _topics([each for each in quiet if each.column in unsure], "or")
        yield f"No large change is clear in {topics}."
    yield from _of_unchanged(result, named)


def _span(result: CompareResult, column: Column, named: list[VariantName]) -> str:
    """Set the variant with the most of a figure beside the one with the least."""
    variants = enumerate(result["variants"])
    values = {n: column.estimate(variant) for n, variant in variants if column.applies(variant)}
    even = {n: column.even_share(result["variants"][n]) for n in values}
    low, *_, high = sorted(values, key=lambda number: value_of(values[number]) - even[number])
    shares = even[high], even[low]
    most, least = Change(column, high, values[low], values[high], FELT, even_shares=shares).values
    return (
        f"{column.clause(f'about {most}')} {named[high].when}, but only {least} {named[low].when}"
    )


def _of_skill(result: CompareResult, changes: list[Change], named: list[VariantName]) -> str:
    own = [each for each in changes if each.column.scope == "skill"]
    skill, largest = result["variants"][0]["skill"], max(own, key=lambda each: each.size)
    rival, column = f"Against {names.player(skill['b'])}", largest.column
    if largest.verdict not in (FELT, SLIGHT):
        share = rounded(value_of(largest.before), column.metric.unit)
        return (
            f"No variant clearly changes the part of skill. {rival}, "
            f"{column.clause(f'about {share}')} {named[0].when}."
        )
    after, before = largest.values
    is_more = abs(value_of(largest.after) - 0.5) > abs(value_of(largest.before) - 0.5)
    amount = f"{'more' if is_more else 'less'} {named[largest.variant].when}"
    verdict = amount if largest.verdict == FELT else f"a little {amount}, but too little to notice"
    return (
        f"Skill counts for {verdict}. {rival}, {column.clause(f'about {after}')} there, "
        f"and {before} {named[0].when}."
    )


def level_changes(result: CompareResult) -> list[dict[str, Change]]:
    """Return the changes by level, for each variant and quality that changes clearly at one."""
    found: dict[tuple[int, Column], dict[str, Change]] = {}
    for level in result["levels"]:
        for change in _with(qualities.changes(level["comparison"]), FELT, SLIGHT, SAME, UNSURE):
            found.setdefault((change.variant, change.column), {})[level["name"]] = change
    return [each for each in found.values() if _with(list(each.values()), FELT, SLIGHT)]


def level_verdict(result: CompareResult, by_level: dict[str, Change]) -> str:
    """Put the result's verdict on a change across the levels into words."""
    first, *_ = by_level.values()
    figure = first.variant, first.column.scope, first.column.name
    (across,) = (
        each
        for each in result["across_levels"]
        if (each["variant"], each["scope"], each["metric"]) == figure
    )
    if across["verdict"] == "reverses":
        return "goes opposite ways"
    if not any(each.verdict == FELT for each in by_level.values()):
        return "is too small to notice"
    if across["verdict"] == "holds":
        return "holds at every level"
    return f"is clear only among {listed(across['clear'])} players"


def _of_levels(result: CompareResult, named: list[VariantName]) -> Iterator[str]:
    felt = [each for each in level_changes(result) if _with(list(each.values()), FELT)]
    order = qualities.columns(result)
    if not felt:
        levels = listed([level["name"] for level in result["levels"]], "or")
        yield f"No change that people would notice is clear among {levels} players."

    def rank(by_level: dict[str, Change]) -> tuple[bool, float]:
        """The length comes first, and then what the strongest players feel most."""
        *_, strongest = by_level.values()
        return strongest.column != order[0], -strongest.size

    for by_level in sorted(felt, key=rank)[:_MOST_BY_LEVEL]:
        (name, first), *others = by_level.items()
        rest = (f"{' instead of '.join(each.values)} among {n} players" for n, each in others)
        sizes = listed([f"{_instead(first)} among {name} players", *rest])
        yield (
            f"{capitalised(named[first.variant].when)}, the change in {first.column.quality.topic} "
            f"{level_verdict(result, by_level)}: {sizes}."
        )


def _what_differs(result: CompareResult, named: list[VariantName]) -> Iterator[str]:
    """Say how the rules differ, where the variants go by names that do not tell it."""
    runs = [each["run"] for each in result["variants"]]
    for run, name in zip(runs[1 : 1 + _MOST_TOLD_APART], named[1:], strict=False):
        keys = names.differing_keys([runs[0], run])
        if (
            name.start
            and not name.clauses
            and 0 < len(keys) <= MOST_CLAUSES
            and (said := names.said(run, keys))
        ):
            yield f"What differs {name.when} is that {listed(said)}."


def change_in_words(metric: Metric, difference: Estimate) -> str:
    text = re.sub(r"\((\w+)\|(\w+)\)", r"\1" if value_of(difference) > 0 else r"\2", metric.change)
    return text.format(magnitude(difference, metric.unit))


def effect_sentence(effect: Effect) -> str:
    """Such as "games run 1.3 ± 0.02 hands longer"."""
    metric, difference = find_metric(effect["scope"], effect["metric"]), effect["difference"]
    if not difference["value"]:
        return f"{effect_label(effect)}: no change"
    text = change_in_words(metric, difference)
    where = "in its duel, " if effect["scope"] == "skill" else ""
    return f"{where}{effect['strategy']} {text}" if effect["strategy"] else text


def effect_label(effect: Effect) -> str:
    label = find_metric(effect["scope"], effect["metric"]).label
    if effect["scope"] == "table":
        return label
    where = " in its duel" if effect["scope"] == "skill" else ""
    return f"{effect['strategy']}{where}: {label.lower()}"


def in_words(effect: Effect) -> Effect:
    """Return the effect with its strategy named as in the rest of a report."""
    return effect | {"strategy": effect["strategy"] and names.player(effect["strategy"])}
