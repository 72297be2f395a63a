"""The report of a rating."""

from collections.abc import Iterator

from simcore.engine.family import family_of
from simcore.engine.routine import LEVELS, PLAYS_LIKE
from simcore.formats import Json
from simcore.results.common import figure_of
from simcore.results.judging import CostlyFork, OtherMove, RatedPlayer, RatingResult, ScaleStep
from simcore.stats.intervals import (
    FEW_BLOCKS,
    bounds_of,
    lies_above,
    lies_below,
    negated,
    value_of,
)
from simcore.text import counted, listed

from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.claims import ranked
from ..wording.numbers import magnitude, rounded, show
from ..wording.text_table import TextTable
from .duel import check_sentence
from .habits import (
    bidding_sentence,
    bidding_table,
    costly_habit_sentence,
    costly_habits_table,
    habit_row,
)
from .moves import decision_row, move_text, occasion, position_text, reason_for

_PLAYERS_TOLD, _KINDS_TOLD, _CHANGES_SHOWN = 6, 2, 5


class RatingReport(Report[RatingResult]):
    is_about_bots = False

    def played(self) -> str:
        hands = self.result["hands"]
        if self.result["single_hands"]:
            return self._timed(f"{counted(hands, 'single hand')} among expert players")
        return self._timed(counted(hands, "recorded hand"))

    def findings(self) -> Iterator[str]:
        result = self.result
        if "difference" in result:
            yield _of_versions(result)
            yield from check_sentence(result, "The difference")
        players = _ranked(result)
        for player in players[:_PLAYERS_TOLD]:
            yield " ".join(_of_player(player, result))
        if "difference" not in result:
            yield from check_sentence(
                result, "The edge" if len(players) == 1 else "The lowest edge"
            )
        if min(player["hands"] for player in players) < FEW_BLOCKS:
            yield f"With fewer than {FEW_BLOCKS} hands, a rating is only a rough guide."

    def tables(self) -> Iterator[TextTable]:
        result = self.result
        players = _ranked(result)
        yield from _changes(result)
        header = ["Player", "Nearest level", "Hands", "Edge, points a hand", "Strength"]
        rows = [
            [
                p["name"],
                p["level"],
                f"{p['hands']:,}",
                show(p["edge"], signed=True),
                show(p["strength"]),
            ]
            for p in players
        ]
        if result["single_hands"]:
            header.append("ms a move")
            for row, player in zip(rows, players, strict=True):
                row.append(_milliseconds(player["ms_per_move"]))
        note = "The strength is the place on a scale on which novice is 0, casual 0.5 and expert 1."
        yield TextTable("Players", header, rows, 2, note=note)
        kinds = list(dict.fromkeys(kind for each in players for kind in each["by_kind"]))
        rows = [
            [p["name"], *(show(figure_of(p["by_kind"], kind), signed=True) for kind in kinds)]
            for p in players
        ]
        yield TextTable(
            "The edge by kind of decision", ["Player", *map(str.capitalize, kinds)], rows
        )
        for each in players:
            title = f"The costliest decisions of {each['name']}"
            is_detail = len(players) > 1
            yield costly_habits_table(each["name"], each["habits"], result, is_detail)
            yield bidding_table(each["name"], each.get("bidding", ()), is_detail)
            yield _forks(
                title, each["costliest"], result, ("Move", "Expert's move", "best"), is_detail
            )
        steps = reversed(result["scale"])
        rows = [[step["level"], show(step["edge"], signed=True)] for step in steps if step["level"]]
        yield TextTable(
            "The levels under these rules", ["Level", "Edge, points a hand"], rows, 1, True
        )

    def rows(self) -> TidyRows:
        result = self.result
        for player in result["players"]:
            name: Json = {"name": player["name"]}
            lists = "by_kind", "costliest", "habits", "bidding"
            yield "players", [{key: each for key, each in player.items() if key not in lists}]
            yield "habits", [name | habit_row(each) for each in player["habits"]]
            yield "bidding", [name | dict(each) for each in player.get("bidding", ())]
            yield "by_kind", [name | {"kind": k, "edge": v} for k, v in player["by_kind"].items()]
            yield "costliest", [name | decision_row(each) for each in player["costliest"]]
        yield "changed", list(map(decision_row, result.get("changed", ())))
        yield "scale", [dict(step) for step in result["scale"]]

    def method(self) -> Iterator[str]:
        result = self.result
        yield (
            "A player's edge is its score against the others' mean, less what expert would have "
            "got in the same seat. Each move that differs from expert's is played out by expert on "
            "sampled deals that fit what the player could know, and the edge is the sum of what "
            "those moves gain or lose. The intervals come from the variance between hands, and are "
            "widened for a small bias of the sampled deals and for rare blunders that did not come "
            "up."
        )
        if "difference" in result:
            yield (
                "The two versions played the same deals, and their difference comes from the real "
                "scores. Its interval holds at every point at which the comparison might have "
                "stopped."
            )

    def charts(self) -> Charts:
        from ..charts import players

        return players.of_rating(_ranked(self.result), self.result["scale"])


def _ranked(result: RatingResult) -> list[RatedPlayer]:
    """Return the players, the best first. Two versions stay in the order in which they came."""
    players = result["players"]
    return players if "difference" in result else ranked(players, lambda each: each["edge"]).rows


def _of_versions(result: RatingResult) -> str:
    first, second = (names.player(each["name"]) for each in result["players"])
    gain, changed, hands = result["difference"], result["changed_hands"], result["hands"]
    if not changed:
        same = f"{first} and {second} made the same moves in all of {counted(hands, 'hand')}."
        if not gain["high"]:
            return same
        return (
            f"{same} A rarer difference could be worth up to {rounded(gain['high'])} points a hand."
        )
    verdict = {
        "a": f"{first} is stronger than {second}, by {magnitude(gain)} points a hand.",
        "b": f"{first} is weaker than {second}, by {magnitude(gain)} points a hand.",
        "equal": f"{first} and {second} are level to within {result['margin']:g} points a hand.",
        "undecided": f"It is undecided whether {first} or {second} is stronger: the first gains "
        f"{show(gain, signed=True)} points a hand.",
    }[result["verdict"]]
    return f"{verdict} They played differently in {changed:,} of {counted(hands, 'hand')}."


def _of_player(player: RatedPlayer, result: RatingResult) -> Iterator[str]:
    name, edge = names.player(player["name"]), player["edge"]
    if not any(part["value"] for part in player["by_kind"].values()):
        yield f"No move of {name} loses anything against that of expert."
        return
    gain = f"gains {magnitude(edge)} points a hand on"
    gain = gain if value_of(edge) > 0 else f"loses {magnitude(edge)} points a hand to"
    yield f"{_subject(name)} {gain} expert."
    yield _level(player, result["scale"])
    yield from _of_losses(player, result)
    if family_of(result["rules"]).guide and value_of(edge) < 0:
        yield costly_habit_sentence(name, player["habits"])
    if bidding := player.get("bidding"):
        yield bidding_sentence("the player" if name == "you" else name, bidding)


def _of_losses(player: RatedPlayer, result: RatingResult) -> Iterator[str]:
    kinds, by_kind = family_of(result["rules"]).notation.kinds, player["by_kind"]
    losses = ranked(by_kind, lambda kind: negated(by_kind[kind]))
    told = {kind: f"{kinds[kind].words}, at {magnitude(by_kind[kind])}" for kind in losses.clear}
    if largest := losses.largest:
        yield f"The loss is largest {told.pop(largest)}."
    if told:
        also = "also " if largest else ""
        yield f"There is {also}a clear loss {', and '.join(list(told.values())[:_KINDS_TOLD])}."
    elif not largest and lies_below(player["edge"], 0):
        yield "It is not clear at which kind of decision."


def _subject(name: str) -> str:
    """`play` records the person as "you", and a seat with no name goes by its number."""
    return "Your play" if name == "you" else name.replace("seat ", "Seat ")


def _level(player: RatedPlayer, scale: list[ScaleStep]) -> str:
    edge, level, weakest = player["edge"], player["level"], scale[0]
    if lies_above(edge, 0):
        return "That is above every built-in level."
    if lies_below(edge, bounds_of(weakest["edge"])[0]):
        return (
            f"That is below the weakest level, {level}, which loses {magnitude(weakest['edge'])}."
        )
    low, high = bounds_of(player["strength"])
    others = [
        name for name, strength in LEVELS.items() if low <= strength <= high and name != level
    ]
    doubt = f", but {listed(others, 'or')} would also fit" if others else ""
    return f"The nearest level is {level} ({PLAYS_LIKE[level]}){doubt}."


def _milliseconds(time: float | None) -> str:
    return "" if time is None else f"{time:,.{2 if time < 1 else 1}f}"


def _changes(result: RatingResult) -> Iterator[TextTable]:
    """Yield the changes that cost the weaker version most."""
    changed = result.get("changed", [])
    if result.get("verdict") == "a":
        title, changed = "Where the first gains most on the second", changed[::-1]
    else:
        title = "Where the first loses most to the second"
    headings = "The first's move", "The second's move"
    yield _forks(title, changed[:_CHANGES_SHOWN], result, (*headings, "other"), is_detail=False)


def _forks(
    title: str,
    forks: list[CostlyFork],
    result: RatingResult,
    moves: tuple[str, str, OtherMove],
    is_detail: bool,
) -> TextTable:
    """`moves` has the headings of the two moves, and the name of the second move's field."""
    headings, other = moves[:2], moves[2]
    rows = [
        [
            occasion(f, result),
            f"{position_text(f, result)} {reason_for(f, result, other)}",
            move_text(f["move"]),
            move_text(f[other]),
            show(f["cost"]),
        ]
        for f in forks
    ]
    return TextTable(title, ["When", "Position", *headings, "Cost in points"], rows, 4, is_detail)
