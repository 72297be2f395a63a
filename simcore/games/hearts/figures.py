"""The figures of Hearts, each declared once."""

from collections.abc import Iterator

from simcore.formats import Json
from simcore.keys import NONE
from simcore.stats.figures import Counts
from simcore.stats.metrics import (
    NUMBER,
    POINTS,
    RATE,
    Breakdown,
    CrossTable,
    Metric,
    Rows,
    case_rows,
    drama,
    per,
)
from simcore.tricks.breakdowns import POINTS_COLUMN
from simcore.tricks.figures import side_hands
from simcore.tricks.lower import pass_cycle
from simcore.tricks.passing import pass_name

STARTING_HAND_OUTCOME = "points"
REPORTED_COUNTS: dict[str, str] = {}
CROSS_TABLES: dict[str, CrossTable] = {}


def flaws(run: Json) -> Iterator[str]:
    return iter(())


def _passes(counts: Counts) -> Rows:
    players = counts.rules.players
    names = {way: {"pass": pass_name(way, players)} for way in pass_cycle(counts.rules)}
    seats = 1 if counts.owner else players  # in one case
    return case_rows(counts, "passes", names, "moon_rate", "points_per_hand", seats)


def _guards(counts: Counts) -> Rows:
    return case_rows(counts, "guards", {n: {"guards": n} for n in range(13)}, average="points")


# fmt: off
TABLE_METRICS = {
    "moon_rate": Metric(
        "Hands with a moon", RATE, per("moons", "hands"),
        "moons come {} (more|less) often", lambda rules: rules["moon"] != NONE,
        drama("Hands with a moon", "moons", "someone shoots the moon in {} of hands")),
    "sun_rate": Metric(
        "Hands with a sun", RATE, per("suns", "hands"),
        "suns come {} (more|less) often", lambda rules: rules["sun"],
        drama("Hands with a sun", "suns", "someone takes every trick in {} of hands")),
    "resets_per_game": Metric(
        "Exact resets a game", NUMBER, per("resets", "games"),
        "a game has {} (more|fewer) exact resets",
        lambda rules: rules["exact_reset"] != NONE or rules["resets"],
        drama("Resets a game", "resets", "a game has {} resets", 0.1)),
    "spoiled_moon_rate": Metric(
        "Hands with every point card taken, but no moon", RATE, per("spoiled_moons", "hands"),
        "a moon lacks a needed card {} (more|less) often", lambda rules: rules["moon_needs"]),
    "forced_queens_per_hand": Metric(
        "Queens forced out a hand", NUMBER, per("forced_queens", "hands"),
        "a hand has {} (more|fewer) queens forced out", lambda rules: rules["queen_at_once"]),
    "limited_passes_per_hand": Metric(
        "Passes with barred cards, a hand", NUMBER, per("limited_passes", "hands"),
        "a hand has {} (more|fewer) limited passes", lambda rules: rules["no_pass"]),
    "kitty_points_per_hand": Metric(
        "Points in the kitty", POINTS, per("kitty_points", "hands"),
        "the kitty holds {} points (more|less)", lambda rules: rules["kitty"] != NONE),
    "no_tricks_bonus_rate": Metric(
        "Sides that get the no-tricks bonus", RATE,
        lambda c: c["no_tricks_bonuses"] / side_hands(c),
        "the no-tricks bonus is won {} (more|less) often",
        lambda rules: rules["no_tricks_bonus"]),
    "doublings_per_hand": Metric(
        "Doubled scores a hand", NUMBER, per("doublings", "hands"),
        "a hand has {} (more|fewer) doubled scores",
        lambda rules: rules["doubler"] != NONE),
}

STRATEGY_METRICS = {
    "moon_rate": Metric(
        "Shoots the moon", RATE, lambda own: own("moons") / own("hands"),
        "shoots the moon {} (more|less) often", lambda rules: rules["moon"] != NONE),
}

BREAKDOWNS = {
    "pass": Breakdown(
        "By pass direction", "Pass", _passes, lambda row: row["pass"],
        POINTS_COLUMN | {"moon_rate": ("Moons", RATE)}, ("Points a hand", "Hands with a moon")),
}

STARTING_HAND_BREAKDOWNS = {
    "queen_guards": Breakdown(
        "Dealt the queen of spades", "Other spades", _guards, lambda row: row["guards"],
        {"points": ("Points", POINTS)}, ("Other spades beside the queen", "The holder's points")),
}
# fmt: on
