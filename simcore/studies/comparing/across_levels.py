"""Does an effect hold at every level of play?"""

from typing import Literal

from simcore.results.comparing import Effect, EffectAcrossLevels, Level, Scope
from simcore.stats.intervals import value_of


def across_levels(levels: list[Level]) -> list[EffectAcrossLevels]:
    """Return each effect that is clear at some level, with a verdict. The largest come first."""
    by_figure: dict[tuple[int, Scope, str], dict[str, Effect]] = {}
    for level in levels:
        for effect in level["comparison"]["effects"]:
            if effect["scope"] != "skill":  # its duel is the same at every level
                key = effect["variant"], effect["scope"], effect["metric"]
                by_figure.setdefault(key, {})[level["name"]] = effect
    ranked = sorted(
        by_figure.items(), key=lambda item: -max(e["size"] * e["clear"] for e in item[1].values())
    )
    return [
        {
            "variant": variant,
            "scope": scope,
            "metric": metric,
            "verdict": _verdict(list(effects.values()), len(levels)),
            "differences": {name: effect["difference"] for name, effect in effects.items()},
            "clear": [name for name, effect in effects.items() if effect["clear"]],
        }
        for (variant, scope, metric), effects in ranked
        if any(effect["clear"] for effect in effects.values())
    ]


def _verdict(effects: list[Effect], levels: int) -> Literal["holds", "reverses", "some"]:
    signs = [value_of(effect["difference"]) > 0 for effect in effects if effect["clear"]]
    if len(set(signs)) > 1:
        return "reverses"
    return "holds" if len(signs) == levels else "some"
