"""The report of a score sheet."""

from collections.abc import Iterator, Sequence

from simcore.engine.family import family_of
from simcore.results.scores import Problem, ScoresResult, SheetPlayer
from simcore.stats.intervals import ALPHA
from simcore.stats.metrics import RATE
from simcore.text import capitalised, counted, joined, listed

from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.names import statistics_of
from ..wording.numbers import magnitude, rounded, show
from ..wording.text_table import TextTable

_PROBLEMS_SHOWN, _PLAYERS_SHOWN, _GAMES_SHOWN = 20, 50, 200
_GAMES_IN_THE_TERMINAL = 20
_HANDS_TO_TELL_LEVELS = 20
_VERY_MANY_GAMES = 2000
_LAYOUTS = {
    "wide": "a column for each side",
    "long": "a row for each side and hand",
    "games": "a row for each game",
    "bids": "bids and tricks",
    "sideways": "a column for each hand",
}
_NUMBERS = {
    "hands": "each hand's scores",
    "totals": "running totals",
    "finals": "final scores",
    "bids": "bids and tricks, which are scored by the rules",
}
_ENDS = {
    "number": "where the numbers of the games or hands say",
    "sizes": "where the sizes of the hands start again",
    "date": "at a new date or tab",
    "gap": "at an empty row, a sum or a new header",
    "target": "where the rules end them",
    "restart": "where the totals start again",
    "players": "where the players change",
}
_NO_WINNER = {"unfinished": "none: unfinished", "uncertain": "none: not certain"}
_PERIODS = {
    "dates": "The intervals allow for a player's good and bad days.",
    "games": "The intervals allow for a player's good and bad games.",
    "hands": "The sheet has no separate games or dates, so the hands are taken to be independent.",
}


class ScoresReport(Report[ScoresResult]):
    is_about_bots = False

    def title(self) -> str:
        return f"Your score sheet: {names.rules_in_words(self.result)}"

    def played(self) -> str:
        result = self.result
        parts = [counted(result["games"], "game")]
        if result["unfinished"]:
            parts[0] += f" ({result['unfinished']:,} unfinished)"
        if result["hands"]:
            parts.append(counted(result["hands"], "hand"))
        if forfeits := result.get("forfeits"):
            parts.append(counted(forfeits, "forfeit"))
        return f"{listed(parts)}, from a sheet with {_LAYOUTS[result['layout']]}."

    def findings(self) -> Iterator[str]:
        result = self.result
        yield " ".join(_of_players(result))
        for leaning in ("high", "low"):
            own = [each["name"] for each in result.get("bidders", ()) if each["leaning"] == leaning]
            if own:
                yield f"{listed(own)} {'bids' if len(own) == 1 else 'bid'} clearly too {leaning}."
        if result["metrics"]:
            yield _of_levels(result)
        elif misfit := _misfit(result):
            yield misfit
        if problems := len(result["problems"]):
            verbs = "is listed below, and is" if problems == 1 else "are listed below, and are"
            entries = "1 entry that" if problems == 1 else f"{problems:,} entries that"
            yield f"{entries} cannot be right {verbs} left out of the players' edges."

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
        problems, levels = result["problems"], result["levels"]
        yield _players_table(result)
        yield _bids_table(result)
        yield _reading_table(result)
        yield _games_table(result)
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
        rows = [[_place_of(each), each["message"]] for each in problems[:_PROBLEMS_SHOWN]]
        title = f"Entries that cannot be right{_part_shown(problems, _PROBLEMS_SHOWN)}"
        yield TextTable(title, ["Where", "Problem"], rows, 2)

    def rows(self) -> TidyRows:
        result = self.result
        yield "players", [dict(each) for each in result["players"]]
        yield "metrics", [{"metric": name, **each} for name, each in result["metrics"].items()]
        for level in result["levels"]:
            for name, each in level["metrics"].items():
                fits = name not in level["misfits"]
                yield "levels", [{"level": level["name"], "metric": name, **each, "fits": fits}]
        for problem in result["problems"]:
            yield "problems", [{**problem, "rows": joined(problem.get("rows", [problem["row"]]))}]
        yield "bidders", [dict(each) for each in result.get("bidders", ())]
        for number, game in enumerate(result.get("sheet_games", ()), 1):
            shared = {
                name: each for name, each in game.items() if name not in ("totals", "winners")
            }
            for name, total in game["totals"].items():
                own = {"name": name, "total": total, "won": name in game["winners"]}
                yield "sheet_games", [{"game": number, **shared, **own}]

    def method(self) -> Iterator[str]:
        result = self.result
        yield (
            "The edges are fitted by least squares to the differences between the players of each "
            f"{result['edge_per']}, which allows for who met whom. A player is clearly ahead only "
            "after a correction for picking the best of several."
        )
        if periods := result.get("periods"):
            yield _PERIODS[periods]
        if result["levels"]:
            games = counted(result["levels"][0]["games"], "game")
            yield f"Each level played {games} under these rules, with seed {result['seed']}."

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
    if fitting and 0 < result["hands"] < _HANDS_TO_TELL_LEVELS:
        return "The sheet is too short to say which simulated level your games go like."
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


def _misfit(result: ScoresResult) -> str:
    """Say why the sheet is not set beside the simulated levels, if the rules do not fit it."""
    reading = result.get("reading")
    if not reading or result["levels"]:
        return ""
    if not reading["fits_scoring"]:
        best = "lowest" if family_of(result["rules"]).keys.lowest_wins else "highest"
        return (
            "These rules do not give the sheet's scores, so its hands are not checked and no level "
            f"is compared. The standings hold if the {best} total wins; if not, set --rules."
        )
    why = "has such a table" if reading["fits_ends"] else "ends as the sheet's games do"
    return f"No game under these rules {why}, so no level is compared."


def _players_table(result: ScoresResult) -> TextTable:
    players = result["players"]
    header = ["Player", "Games", "Wins", f"Edge, points a {result['edge_per']}", "Clearly ahead"]
    note = "The edge is how much better a player does than the others, and decides the places."
    if any(each["wins"] % 1 for each in players):
        note += " A shared win counts in part."
    if result.get("forfeits"):
        note += " A forfeit counts as a win, but not as a game or for the edge."
    rows = list(map(_player_row, players[:_PLAYERS_SHOWN]))
    return TextTable(f"Players{_part_shown(players, _PLAYERS_SHOWN)}", header, rows, note=note)


def _player_row(player: SheetPlayer) -> list[str]:
    name = f"{place}. {player['name']}" if (place := player.get("place")) else player["name"]
    wins = f"{round(player['wins'], 2):,g}"
    if forfeits := player.get("forfeits_won"):
        wins += f" ({forfeits:,} by forfeit)"
    is_clear = "yes" if player["clear"] else "no"
    return [name, f"{player['games']:,}", wins, show(player["edge"], signed=True), is_clear]


def _bids_table(result: ScoresResult) -> TextTable:
    bidders = result.get("bidders", [])
    has_tricks = any(each["over_tricks"]["value"] is not None for each in bidders)
    header = ["Player", "Bids", "Made", "Tricks over the bid", "Clearly off"]
    rows = [
        [
            *(each["name"], f"{each['bids']:,}", show(each["made"], RATE)),
            show(each["over_tricks"], signed=True),
            f"too {each['leaning']}" if each["leaning"] else "no",
        ]
        for each in bidders[:_PLAYERS_SHOWN]
    ]
    shown = slice(None if has_tricks else 3)
    title = f"Bids{_part_shown(bidders, _PLAYERS_SHOWN)}"
    return TextTable(title, header[shown], [row[shown] for row in rows])


def _reading_table(result: ScoresResult) -> TextTable:
    rows = [["Left out", f"the column {name}"] for name in result["unused_columns"]]
    if reading := result.get("reading"):
        players, numbers = reading["players"], _NUMBERS[reading["numbers"]]
        more = f" and {len(players) - _PLAYERS_SHOWN:,} more" * (len(players) > _PLAYERS_SHOWN)
        if reading["scale"] > 1:
            numbers += "; 4.1 counts as 41 points, as in the edges"
        rows = [
            ["Tabs", ", ".join(reading["tabs"]), "--tab"],
            ["Layout", _LAYOUTS[reading["layout"]], "--layout"],
            ["Players", ", ".join(players[:_PLAYERS_SHOWN]) + more, "--players"],
            ["Numbers", numbers, "--per-hand, --totals"],
            ["Games end", "; ".join(_ENDS[each] for each in reading["ends"]), "--ends"],
            *(["Left out", f"{n['what']}: {n['why']}", ""] for n in reading["left_out"]),
        ]
        rows = [row for row in rows if row[1]]
    header = ["Part", "Reading", "To change it"][: 3 if reading else 2]
    return TextTable("How the sheet was read", header, rows, len(header))


def _games_table(result: ScoresResult) -> TextTable:
    games, rows = result.get("sheet_games", []), []
    for number, game in enumerate(games[:_GAMES_SHOWN], 1):
        own = dict.fromkeys(map(str, (game["first_row"], game["last_row"])))
        place = f"{game['tab']} {' to '.join(own)}".strip()
        totals = (f"{name} {'?' if n is None else f'{n:,}'}" for name, n in game["totals"].items())
        winners = _NO_WINNER.get(game["outcome"]) or listed(game["winners"])
        by_forfeit = ", by forfeit" * (game["outcome"] == "forfeit")
        rows.append([str(number), place, "; ".join(totals), winners + by_forfeit])
    return TextTable(
        f"The games{_part_shown(games, _GAMES_SHOWN)}",
        ["Game", "Rows", "Totals", "Winner"],
        rows,
        text_columns=4,
        is_detail=len(games) > _GAMES_IN_THE_TERMINAL,
    )


def _place_of(problem: Problem) -> str:
    rows = [str(row) for row in problem.get("rows", [problem["row"]])]
    tab = f" of {problem['tab']}" if "tab" in problem else ""
    parts = [f"game {problem['game']}"] if "game" in problem else []
    parts += [f"hand {problem['hand']}"] if "hand" in problem else []
    return capitalised(", ".join([*parts, f"row{'s' * (len(rows) > 1)} {listed(rows)}{tab}"]))
