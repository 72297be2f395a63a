"""The ratings of `rate`, in sentences and tables."""

from collections.abc import Iterator

from reports import guides, names
from reports.advice import move_text, occasion, reason_for
from reports.findings import of_threshold
from reports.numbers import magnitude, rounded, show
from reports.sheet import Sheet
from reports.tables import Tables, flat_decision
from simcore.engine.family import family_of
from simcore.engine.routine import LEVELS, PLAYS_LIKE
from simcore.formats import Json
from simcore.stats.intervals import FEW_BLOCKS, lies_above, lies_below
from simcore.text import capitalised, counted, listed

_PLAYERS_TOLD, _KINDS_TOLD, _CHANGES_SHOWN = 6, 2, 5


def ranked(result: Json) -> list[Json]:
    """Return the players, the best first. Two versions stay in the order in which they came."""
    players: list[Json] = result["players"]
    return players if "difference" in result else sorted(players, key=lambda p: -p["edge"]["value"])


def findings(result: Json) -> Iterator[str]:
    if "difference" in result:
        yield _of_versions(result)
        yield from of_threshold(result, "The difference")
    players = ranked(result)
    for player in players[:_PLAYERS_TOLD]:
        yield " ".join(_of_player(player, result))
    if "difference" not in result:
        yield from of_threshold(result, "The edge" if len(players) == 1 else "The lowest edge")
    if min(player["hands"] for player in players) < FEW_BLOCKS:
        yield f"With fewer than {FEW_BLOCKS} hands, a rating is only a rough guide."


def _of_versions(result: Json) -> str:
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


def _of_player(player: Json, result: Json) -> Iterator[str]:
    name, edge = names.player(player["name"]), player["edge"]
    if not any(part["value"] for part in player["by_kind"].values()):
        yield f"No move of {name} loses anything against that of expert."
        return
    gain = f"gains {magnitude(edge)} points a hand on"
    gain = gain if edge["value"] > 0 else f"loses {magnitude(edge)} points a hand to"
    yield f"{_subject(name)} {gain} expert."
    yield _level(player, result["scale"])
    losses = {kind: part for kind, part in player["by_kind"].items() if lies_below(part, 0)}
    if losses:
        kinds, worst = family_of(result["rules"]).notation.kinds, sorted(losses.items(), key=_value)
        parts = [f"{kinds[kind].words} ({magnitude(part)})" for kind, part in worst[:_KINDS_TOLD]]
        yield f"The loss is largest {listed(parts)}."
    yield from guides.costly_habit_sentence(name, player["habits"])


def _subject(name: str) -> str:
    """`play` records the person as "you", and a seat with no name goes by its number."""
    return "Your play" if name == "you" else name.replace("seat ", "Seat ")


def _value(part: tuple[str, Json]) -> float:
    return float(part[1]["value"])


def _level(player: Json, scale: list[Json]) -> str:
    edge, level, weakest = player["edge"], player["level"], scale[0]
    if lies_above(edge, 0):
        return "That is above every built-in level."
    if lies_below(edge, weakest["edge"]["low"]):
        return (
            f"That is below the weakest level, {level}, which loses {magnitude(weakest['edge'])}."
        )
    low, high = player["strength"]["low"], player["strength"]["high"]
    others = [
        name for name, strength in LEVELS.items() if low <= strength <= high and name != level
    ]
    doubt = f", but {listed(others, 'or')} would also fit" if others else ""
    return f"The nearest level is {level} ({PLAYS_LIKE[level]}){doubt}."


def sheets(result: Json) -> Iterator[Sheet]:
    players = ranked(result)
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
        + [_milliseconds(p["ms_per_move"]) for _ in range("ms_per_move" in p)]
        for p in players
    ]
    note = "The strength is the place on a scale on which novice is 0, casual 0.5 and expert 1."
    yield Sheet("Players", header + ["ms a move"] * result["single_hands"], rows, 2, note=note)
    kinds = list(dict.fromkeys(kind for each in players for kind in each["by_kind"]))
    rows = [
        [p["name"], *(show(p["by_kind"].get(kind, {"value": None}), signed=True) for kind in kinds)]
        for p in players
    ]
    yield Sheet("The edge by kind of decision", ["Player", *map(str.capitalize, kinds)], rows)
    for each in players:
        title = f"The costliest decisions of {each['name']}"
        is_detail = len(players) > 1
        yield guides.costly_habits_sheet(each["name"], each["habits"], is_detail)
        yield _forks(title, each["costliest"], result, ("Move", "Expert's move", "best"), is_detail)
    levels = (step for step in reversed(result["scale"]) if step["level"])
    rows = [[step["level"], show(step["edge"], signed=True)] for step in levels]
    yield Sheet("The levels under these rules", ["Level", "Edge, points a hand"], rows, 1, True)


def _milliseconds(time: float | None) -> str:
    return "" if time is None else f"{time:,.{2 if time < 1 else 1}f}"


def _changes(result: Json) -> Iterator[Sheet]:
    """Yield the changes that cost the weaker version most."""
    changed = result.get("changed", [])
    if result.get("verdict") == "a":
        title, changed = "Where the first gains most on the second", changed[::-1]
    else:
        title = "Where the first loses most to the second"
    moves = "The first's move", "The second's move", "other"
    yield _forks(title, changed[:_CHANGES_SHOWN], result, moves, is_detail=False)


def _forks(
    title: str, forks: list[Json], result: Json, moves: tuple[str, str, str], is_detail: bool
) -> Sheet:
    """`moves` has the headings of the two moves, and the name of the second move's field."""
    *headings, other = moves
    rows = [
        [
            occasion(f, result),
            f"{capitalised(f['cards'])}. {reason_for(f, result, other)}".strip(),
            move_text(f["move"]),
            move_text(f[other]),
            show(f["cost"]),
        ]
        for f in forks
    ]
    return Sheet(title, ["When", "Position", *headings, "Cost in points"], rows, 4, is_detail)


def tables(result: Json) -> Tables:
    for player in result["players"]:
        name = {"name": player["name"]}
        lists = "by_kind", "costliest", "habits"
        yield "players", [{key: each for key, each in player.items() if key not in lists}]
        yield "habits", [name | guides.flat_habit(each) for each in player["habits"]]
        yield "by_kind", [name | {"kind": k, "edge": v} for k, v in player["by_kind"].items()]
        yield "costliest", [name | flat_decision(each) for each in player["costliest"]]
    yield "changed", list(map(flat_decision, result.get("changed", ())))
    yield "scale", result["scale"]


def method(result: Json) -> Iterator[str]:
    yield (
        "A player's edge is its score against the others' mean, less what expert would have got in "
        "the same seat. Each move that differs from expert's is played out by expert on sampled "
        "deals that fit what the player could know, and the edge is the sum of what those moves "
        "gain or lose. The intervals come from the variance between hands, and are widened for a "
        "small bias of the sampled deals and for rare blunders that did not come up."
    )
    if "difference" in result:
        yield (
            "The two versions played the same deals, and their difference comes from the real "
            "scores. Its interval holds at every point at which the comparison might have stopped."
        )
