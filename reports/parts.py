"""The parts of a result of any kind."""

from simcore.formats import Json

_WITHOUT_GAMES_OF_THEIR_OWN = ("tune", "train", "advice", "review")


def runs_of(result: Json) -> list[Json]:
    """The parts of a result that each have their own rules and games."""
    if result["kind"] == "compare":
        return [variant["run"] for variant in result["variants"]]
    if result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN:
        return [result["confirmation"]] if result.get("confirmation") else []
    return [result]


def all_runs_of(result: Json) -> list[Json]:
    """The same, at every level if there are several."""
    tables = [level["comparison"] for level in result.get("levels", ())] or [result]
    return [run for table in tables for run in runs_of(table)]


def has_games(result: Json) -> bool:
    return result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN or bool(runs_of(result)[0]["games"])
