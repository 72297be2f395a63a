"""The pick of `compare --want`, and what it costs, in plain sentences."""

from collections.abc import Iterator

from simcore.results.common import Estimates
from simcore.results.comparing import CompareResult, RankedFit, Want
from simcore.stats.intervals import bounds_of, exactly, value_of
from simcore.studies.comparing.wants import LEAST, MOST, SKILL
from simcore.text import counted, listed

from ..wording import names
from ..wording.names import VariantName
from ..wording.numbers import show
from .qualities import Column


def column_of(result: CompareResult, want: Want) -> Column:
    if want["figure"] == SKILL:
        return Column("skill", result["variants"][0]["skill"]["a"], "win_share")
    return Column("table", None, want["figure"])


def heading(result: CompareResult, want: Want) -> str:
    metric = column_of(result, want).metric
    return metric.quality.heading if metric.quality else metric.label


def wish(result: CompareResult) -> str:
    def one(want: Want) -> str:
        if pace := want.get("minutes_a_hand"):
            return _wish_for_minutes(want, pace)
        unit = column_of(result, want).metric.unit
        extreme = {MOST: "as high as can be", LEAST: "as low as can be"}.get(str(want["goal"]))
        column = column_of(result, want)
        if extreme:
            topic = column.quality.topic if column.metric.quality else heading(result, want).lower()
            return f"{topic} {extreme}"
        goal = "about " + show(exactly(float(want["goal"])), unit)
        if column.metric.quality:
            return column.clause(goal)
        return f"{goal} for {heading(result, want).lower()}"

    return listed([one(want) for want in result["wants"]])


def _wish_for_minutes(want: Want, pace: float) -> str:
    length = {MOST: "as long a game as can be", LEAST: "as short a game as can be"}
    goal = (
        length.get(str(want["goal"])) or f"a game of about {float(want['goal']) * pace:g} minutes"
    )
    return f"{goal}, at {pace:g} minutes a hand"


def _figures(result: CompareResult, figures: Estimates) -> str:
    def one(want: Want) -> str:
        column = column_of(result, want)
        amount = show(figures[want["figure"]], column.metric.unit)
        if pace := want.get("minutes_a_hand"):
            minutes = pace * value_of(figures[want["figure"]])
            return f"{column.clause(amount)}, or about {minutes:,.0f} minutes"
        if not column.metric.quality:
            return f"the figure for {column.metric.label.lower()} is {amount}"
        if column.scope != "skill":
            return column.clause(amount)
        return (
            f"{column.clause(amount)} against {names.player(result['variants'][0]['skill']['b'])}"
        )

    return listed([one(want) for want in result["wants"]])


def _merit(want: Want, entry: RankedFit) -> tuple[float, float]:
    """Return the least and the most merit that the figure's interval allows."""
    low, high = bounds_of(entry["figures"][want["figure"]])
    if "tolerance" in want:
        goal = float(want["goal"])
        return min(low - goal, goal - high), min(high - goal, goal - low, 0)
    return (low, high) if want["goal"] == MOST else (-high, -low)


def _is_clearly_better(want: Want, one: RankedFit, other: RankedFit) -> bool:
    return _merit(want, one)[0] > _merit(want, other)[1]


def findings(result: CompareResult, named: list[VariantName]) -> Iterator[str]:
    ranking, wants = result["ranking"], result["wants"]
    broken = [each for each in ranking if each.get("broken")]
    pick, *rivals = [each for each in ranking if each not in broken] or ranking
    verdict = "The best fit" if pick["meets"] else "No variant meets the goal. The nearest"
    if pick in broken:
        verdict = f"Every variant looks broken, as the warnings say. {verdict}"
    elif not pick["meets"] and any(each["meets"] for each in broken):
        verdict = "Only rules that look broken meet the goal. The nearest of the others"
    if confirmed := result["confirmation"]:
        doubt = (
            " That misses the goal after all." if pick["meets"] and not confirmed["meets"] else ""
        )
        if confirmed.get("broken") and pick not in broken:
            doubt += " In those games these rules look broken too; run them alone to see why."
        fresh = counted(confirmed["games"], "fresh game")
        proof = f"In {fresh}, {_figures(result, confirmed['figures'])}.{doubt}"
    else:
        proof = f"It is not confirmed yet. So far, {_figures(result, pick['figures'])}."
    yield f"{verdict}: {named[pick['variant']].phrase}. The goal: {wish(result)}. {proof}"
    for runner_up in rivals[:1]:
        is_ahead = any(_is_clearly_better(want, pick, runner_up) for want in wants)
        yield (
            f"The next best{'' if is_ahead else ', and not clearly worse'}: "
            f"{named[runner_up['variant']].phrase}. There {_figures(result, runner_up['figures'])}."
        )
    if broken and pick not in broken:
        verb = "was passed over, since its" if len(broken) == 1 else "were passed over, since their"
        yield f"{counted(len(broken), 'variant')} {verb} rules look broken."
    for want in (each for each in wants if "tolerance" not in each):
        best = max([pick, *rivals], key=lambda each: _merit(want, each)[0])
        if best is not pick:
            extreme = "highest" if want["goal"] == MOST else "lowest"
            gain = "" if _is_clearly_better(want, best, pick) else " That gain is not clear."
            yield (
                f"The trade-off: the figure for {heading(result, want).lower()} is {extreme} "
                f"{named[best['variant']].when}. There {_figures(result, best['figures'])}.{gain}"
            )
