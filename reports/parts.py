"""The parts of a result of any kind."""

from simcore.engine.family import family_of
from simcore.engine.statistics import Statistics
from simcore.formats import Json

_WITHOUT_GAMES_OF_THEIR_OWN = ("tune", "train", "advice", "review", "rating", "scores", "guide")


def runs_of(result: Json) -> list[Json]:
    """Return the parts of a result that each have their own rules and games."""
    if result["kind"] == "compare":
        return [variant["run"] for variant in result["variants"]]
    if result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN:
        return [result["confirmation"]] if result.get("confirmation") else []
    return [result]


def all_runs_of(result: Json) -> list[Json]:
    """Return those parts at every level of play, if the result has several."""
    levels = result.get("levels", ()) if result["kind"] == "compare" else ()
    tables = [level["comparison"] for level in levels] or [result]
    return [run for table in tables for run in runs_of(table)]


def has_games(result: Json) -> bool:
    return result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN or bool(runs_of(result)[0]["games"])


def statistics_of(run: Json) -> Statistics:
    return family_of(run["rules"]).statistics
