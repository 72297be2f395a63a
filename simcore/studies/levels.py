"""Does a rule's effect hold among weak, middling and strong players alike?"""

from simcore.formats import Json

LEVELS = {"novice": 2.0, "casual": 1.0, "expert": 0.0}  # with each one's `slips`

HOLDS, REVERSES, SOME = "holds", "reverses", "some"


def across_levels(levels: list[Json]) -> list[Json]:
    """Each effect that is clear at some level, with a verdict. The largest come first."""
    by_figure: dict[tuple[int, str, str], dict[str, Json]] = {}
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
            **dict(zip(("variant", "scope", "metric"), key, strict=True)),
            "verdict": _verdict(list(effects.values()), len(levels)),
            "differences": {name: effect["difference"] for name, effect in effects.items()},
            "clear": [name for name, effect in effects.items() if effect["clear"]],
        }
        for key, effects in ranked
        if any(effect["clear"] for effect in effects.values())
    ]


def _verdict(effects: list[Json], levels: int) -> str:
    signs = [effect["difference"]["value"] > 0 for effect in effects if effect["clear"]]
    return REVERSES if len(set(signs)) > 1 else HOLDS if len(signs) == levels else SOME
