"""The report of a score sheet."""

from collections.abc import Iterator, Sequence

from simcore.results.scores import ScoresResult, SheetPlayer
from simcore.stats.intervals import ALPHA
from simcore.stats.metrics import RATE
from simcore.text import counted, listed

from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.names import statistics_of
from ..wording.numbers import magnitude, rounded, show
from ..wording.text_table import TextTable

_PROBLEMS_SHOWN, _PLAYERS_SHOWN = 20, 50
_VERY_MANY_GAMES = 2000
_LAYOUTS = {
    "wide": "a column for each side",
    "long": "a row for each side and hand",
    "games": "a row for each game",
    "bids": "bids and tricks",
}


class ScoresReport(Report[ScoresResult]):
    is_about_bots = False

    def title(self) -> str:
        return f"Your score sheet: {names.rules_in_words(self.result)}"

    def played(self) -> str:
        result = self.result
        unfinished = f" ({result['unfinished']:,} unfinished)" if result["unfinished"] else ""
        hands = numbers = ""
        if result["hands"]:
            hands = f" and {counted(result['hands'], 'hand')}"
            numbers = ", and running totals" if result["totals"] else ", and the hands' scores"
        unused = result["unused_columns"]
        passed_over = f" Columns that were not used: {', '.join(unused)}." if unused else ""
        return (
            f"{counted(result['games'], 'game')}{unfinished}{hands}, from a sheet with "
            f"{_LAYOUTS[result['layout']]}{numbers}.{passed_over}"
        )

    def findings(self) -> Iterator[str]:
        result = self.result
        yield " ".join(_of_players(result))
        if result["metrics"]:
            yield _of_levels(result)
        if problems := len(result["problems"]):
            rows = (
                "row cannot be right, and is" if problems == 1 else "rows cannot be right, and are"
            )
            yield f"{problems:,} {rows} left out of the players' edges."

    def flaws(self) -> Iterator[str]:
        result = self.result
        if len(result["problems"]) > max(result["hands"], result["games"]) / 3:
            yield "So many rows are flawed that the games may have been played by other rules."
        if result["unfinished"] > max(result["games"] / 2, 1):
            yield "Most games stop short of their end under these rules; the target may be another."
        if result["groups"] > 1 and result["luck"] is not None:
            yield "Some groups of players never met, so edges can be compared only within a group."

    def tables(self) -> Iterator[TextTable]:
        result = self.result
        players, problems, levels = result["players"], result["problems"], result["levels"]
        rows = list(map(_player_row, players[:_PLAYERS_SHOWN]))
        edge = f"Edge, points a {result['edge_per']}"
        note = "The edge is how much better a player does than the others."
        note += " A shared win counts in part."
        title = f"Players{_part_shown(players, _PLAYERS_SHOWN)}"
        yield TextTable(title, ["Player", "Games", "Wins", edge, "Clearly ahead"], rows, note=note)
        columns = [result["metrics"], *(level["metrics"] for level in levels)]
        metrics = {name: statistics_of(result).table_metrics[name] for name in result["metrics"]}
        rows = [
            [metric.label, *(show(each[name], metric.unit) for each in columns)]
            for name, metric in metrics.items()
        ]
        marked = frozenset(
            (list(metrics).index(name), place)
            for place, level in enumerate(levels, 2)
            for name in level["misfits"]
        )
        header = ["Figure", "Your sheet", *(each["name"].capitalize() for each in levels)]
        note = (
            "A marked figure differs from the sheet's by more than luck explains." if marked else ""
        )
        yield TextTable(
            "Your table beside the simulated levels", header, rows, marked=marked, note=note
        )
        rows = [[str(each["row"]), each["message"]] for each in problems[:_PROBLEMS_SHOWN]]
        title = f"Rows that cannot be right{_part_shown(problems, _PROBLEMS_SHOWN)}"
        yield TextTable(title, ["Row", "Problem"], rows, 2)

    def rows(self) -> TidyRows:
        result = self.result
        yield "players", [dict(each) for each in result["players"]]
        yield "metrics", [{"metric": name, **each} for name, each in result["metrics"].items()]
        for level in result["levels"]:
            for name, each in level["metrics"].items():
                fits = name not in level["misfits"]
                yield "levels", [{"level": level["name"], "metric": name, **each, "fits": fits}]
        yield "problems", [dict(each) for each in result["problems"]]

    def method(self) -> Iterator[str]:
        result = self.result
        yield (
            "The edges are fitted by least squares to the differences between the players of each "
            f"{result['edge_per']}, which allows for who met whom. A player is clearly ahead only "
            "after a correction for picking the best of several. Each level played "
            f"{counted(result['levels'][0]['games'], 'game')} under these rules, with seed "
            f"{result['seed']}."
        )

    def charts(self) -> Charts:
        from ..charts import players

        return players.of_score_sheet(self.result)


def _of_players(result: ScoresResult) -> Iterator[str]:
    if result["leader"] is None:
        yield "The sheet shows no difference between the players, or has too few scores to tell."
        return
    leader = next(each for each in result["players"] if each["name"] == result["leader"])
    name, lead = leader["name"], f"{magnitude(leader['edge'])} points a {result['edge_per']}"
    if result["is_leader_best"]:
        yield f"{name} is clearly the best, by {lead}."
    elif leader["clear"]:
        yield f"{name} is clearly above the table, by {lead}, but not clearly above every player."
    else:
        yield f"Nobody is clearly the best. {name} is ahead by {lead}, which may be luck."
    luck, needed = result["luck"] or 0.0, result["games_needed"]
    share = "fewer than 1 in 1,000" if luck < 0.001 else f"{rounded(luck, RATE)} of"
    yield f"Equal players would differ this much in {share} such sheets."
    if luck < ALPHA and not leader["clear"]:
        last = result["players"][-1]
        yield f"{last['name']} is furthest behind, by {magnitude(last['edge'])}."
    if needed:
        more = (
            "thousands more games"
            if needed > _VERY_MANY_GAMES
            else f"about {counted(needed, 'more game')}"
        )
        yield f"If the lead of {name} is real, {more} would settle it."


def _of_levels(result: ScoresResult) -> str:
    fitting = [each["name"] for each in result["levels"] if each["fits"]]
    if len(fitting) == len(result["levels"]):
        return "Your games fit the simulated tables of every level, so no level stands out."
    if fitting:
        levels = f"the level{'s' if len(fitting) > 1 else ''} {listed(fitting)}"
        return (
            f"Your games go like the simulated games of {levels}, so findings there should apply "
            "to your table. That does not show that you play as well."
        )
    nearest = min(result["levels"], key=lambda each: len(each["misfits"]))
    metrics = statistics_of(result).table_metrics
    labels = listed([metrics[name].label.lower() for name in nearest["misfits"]])
    return (
        f"Your games fit no simulated level. They come nearest to {nearest['name']}, but differ "
        f"in these figures: {labels}."
    )


def _part_shown(items: Sequence[object], most: int) -> str:
    return f" (the first {most} of {len(items):,})" if len(items) > most else ""


def _player_row(player: SheetPlayer) -> list[str]:
    counts = f"{player['games']:,}", f"{round(player['wins'], 2):,g}"
    is_clear = "yes" if player["clear"] else "no"
    return [player["name"], *counts, show(player["edge"], signed=True), is_clear]
