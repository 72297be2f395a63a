"""Each figure of a result, declared once: its formula, its name for people, and when it matters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from simcore.engine.counters import LEAD_BANDS, LOWEST_BID, WHOLE_WIN
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL
from simcore.rules.conflicts import offered_bids
from simcore.rules.kinds import NONE
from simcore.rules.schema import HEARTS, SPADES
from simcore.studies.figures import Counts, Figure, total

Values = Mapping[str, Any]

RATE, POINTS, NUMBER = "rate", "points", "number"


@dataclass(frozen=True)
class Metric:
    """`change` says what a difference means: {} is its size, and (up|down) picks a word."""

    label: str
    unit: str
    formula: Callable[..., Figure]
    change: str
    game: str | None = None
    matters: Callable[[Values], object] = lambda rules: True


def _seat_hands(counts: Counts) -> Figure:
    return counts["hands"] * int(counts.arm.rules["players"])


def _side_hands(counts: Counts) -> Figure:
    return counts["hands"] * counts.arm.rules.sides


def _spread(counts: Counts) -> Figure:
    average = counts["points"] / _seat_hands(counts)
    return (counts["squared_points"] / _seat_hands(counts) - average * average).sqrt()


def advantage_sign(rules: Values) -> int:
    return 1 if rules["game"] == SPADES else -1


def _advantage(counts: Counts, column: str) -> Figure:
    edge = counts[column] / counts["hands"] - counts["points"] / _seat_hands(counts)
    return edge * advantage_sign(counts.arm.rules.values)


def _comebacks(counts: Counts) -> Figure:
    led, held = (
        total(counts[f"leads.{n}.{p}"] for n in range(LEAD_BANDS)) for p in ("seen", "hits")
    )
    return (led - held) / led


def bid_column(bid: int, part: str) -> str:
    return f"bids.{bid - LOWEST_BID}.{part}"


def _per(numerator: str, denominator: str) -> Callable[[Counts], Figure]:
    return lambda counts: counts[numerator] / counts[denominator]


def _bid_metrics(key: str, bid: int, name: str) -> dict[str, Metric]:
    seen, made = bid_column(bid, "seen"), bid_column(bid, "hits")

    def is_offered(rules: Values) -> bool:
        return key in offered_bids(rules)

    return {
        f"{key}_rate": Metric(
            f"{name.capitalize()} bid, of all bids", RATE, lambda c: c[seen] / _seat_hands(c),
            f"{name} is bid {{}} (more|less) often", SPADES, is_offered),
        f"{key}_success": Metric(
            f"{name.capitalize()} made", RATE, _per(made, seen),
            f"{name} is made {{}} (more|less) often", SPADES, is_offered),
    }  # fmt: skip


def _is_game(rules: Values) -> bool:
    return bool(rules["max_hands"] > 1)


# fmt: off
TABLE_METRICS = {
    "hands_per_game": Metric(
        "Hands a game", NUMBER, _per("hands", "games"),
        "games run {} hands (longer|shorter)", matters=_is_game),
    "moon_rate": Metric(
        "Hands with a moon", RATE, _per("moons", "hands"),
        "moons come {} (more|less) often", HEARTS, lambda rules: rules["moon"] != NONE),
    "sun_rate": Metric(
        "Hands with a sun", RATE, _per("suns", "hands"),
        "suns come {} (more|less) often", HEARTS, lambda rules: rules["sun"]),
    "resets_per_game": Metric(
        "Exact resets a game", NUMBER, _per("resets", "games"),
        "a game has {} (more|fewer) exact resets", HEARTS,
        lambda rules: rules["exact_reset"] != NONE),
    "no_tricks_bonus_rate": Metric(
        "Sides that get the no-tricks bonus", RATE,
        lambda c: c["no_tricks_bonuses"] / _side_hands(c),
        "the no-tricks bonus is won {} (more|less) often", HEARTS,
        lambda rules: rules["no_tricks_bonus"]),
    "doublings_per_hand": Metric(
        "Doubled scores a hand", NUMBER, _per("doublings", "hands"),
        "a hand has {} (more|fewer) doubled scores", HEARTS,
        lambda rules: rules["doubler"] != NONE),
    "tricks_bid_per_hand": Metric(
        "Tricks bid a hand, in all", NUMBER, _per("tricks_bid", "hands"),
        "the table bids {} (more|fewer) tricks a hand", SPADES),
    "set_rate": Metric(
        "Contracts set", RATE, _per("sets", "contracts"),
        "contracts are set {} (more|less) often", SPADES),
    **_bid_metrics("nil", NIL, "nil"),
    **_bid_metrics("blind_nil", BLIND_NIL, "blind nil"),
    **_bid_metrics("blind_six", BLIND_SIX, "blind six"),
    "ten_for_200_rate": Metric(
        "Contracts played for 200", RATE, _per("big_contracts", "contracts"),
        "contracts are played for 200 {} (more|less) often", SPADES,
        lambda rules: rules["ten_for_200"]),
    "bags_per_hand": Metric(
        "Bags a hand, in all", NUMBER, _per("bags", "hands"),
        "a hand has {} (more|fewer) bags", SPADES),
    "bag_penalties_per_game": Metric(
        "Bag penalties a game", NUMBER, _per("bag_penalties", "games"),
        "a game has {} (more|fewer) bag penalties", SPADES,
        lambda rules: rules["bag_limit"] != NONE and _is_game(rules)),
    "floor_rate": Metric(
        "Games with a side on the floor", RATE, _per("floors", "games"),
        "games end on the floor {} (more|less) often", SPADES,
        lambda rules: rules["floor"] != NONE),
    "held_over_per_hand": Metric(
        "Tricks held over a hand", NUMBER, _per("held_over", "hands"),
        "a hand has {} (more|fewer) tricks held over",
        matters=lambda rules: rules["decks"] == 2 and rules["identical"] == "cancel"),
    "hand_score_spread": Metric(
        "Spread of hand scores", POINTS, _spread,
        "hand scores spread {} points (wider|less)"),
    "winning_margin": Metric(
        "Winning margin", POINTS, _per("margin", "games"),
        "the winner's margin is {} points (larger|smaller)"),
    "tie_rate": Metric(
        "Shared wins", RATE, _per("ties", "games"),
        "wins are shared {} (more|less) often"),
    "comeback_rate": Metric(
        "Halfway leader loses", RATE, _comebacks,
        "the halfway leader loses {} (more|less) often", matters=_is_game),
    "capped_rate": Metric(
        "Games cut off at max_hands", RATE, _per("capped", "games"),
        "games are cut off {} (more|less) often", matters=lambda rules: False),
    "dealer_advantage": Metric(
        "Dealer's edge, points a hand", POINTS, lambda c: _advantage(c, "position_points.0"),
        "dealing is worth {} points a hand (more|less)"),
    "leader_advantage": Metric(
        "First leader's edge, points a hand", POINTS, lambda c: _advantage(c, "leader_points"),
        "leading first is worth {} points a hand (more|less)"),
}

# Their formulas take a function that gives one of the strategy's counters by name.
STRATEGY_METRICS = {
    "win_rate": Metric(
        "Win rate", RATE, lambda own: own("wins") / own("games") / WHOLE_WIN,
        "wins {} (more|less) often"),
    "points_per_hand": Metric(
        "Points a hand", POINTS, lambda own: own("points") / own("hands"),
        "scores {} points a hand (more|less)"),
    "final_score": Metric(
        "Final score", POINTS, lambda own: own("final_score") / own("games"),
        "ends {} points (higher|lower)", matters=_is_game),
    "moon_rate": Metric(
        "Shoots the moon", RATE, lambda own: own("moons") / own("hands"),
        "shoots the moon {} (more|less) often", HEARTS, lambda rules: rules["moon"] != NONE),
    "set_rate": Metric(
        "Is set", RATE, lambda own: own("sets") / own("contracts"),
        "is set {} (more|less) often", SPADES),
    "nil_success": Metric(
        "Makes its nils", RATE, lambda own: own("nils_made") / own("nils"),
        "makes its nils {} (more|less) often", SPADES, offered_bids),
}
# fmt: on

SKILL_METRICS = {
    "win_share": Metric("Share of wins", RATE, total, "takes {} (more|less) of the wins"),
    "advantage": Metric("Edge, points a hand", POINTS, total, "gains {} points a hand (more|less)"),
}


def of_game(metrics: Mapping[str, Metric], rules: Values) -> dict[str, Metric]:
    return {
        name: metric for name, metric in metrics.items() if metric.game in (None, rules["game"])
    }


def table_figures(counts: Counts) -> dict[str, Figure]:
    metrics = of_game(TABLE_METRICS, counts.arm.rules.values)
    return {name: metric.formula(counts) for name, metric in metrics.items()}


def strategy_figures(counts: Counts, *entrants: int) -> dict[str, Figure]:
    """Of these entrants taken together."""

    def own(counter: str) -> Figure:
        return total(counts[f"entrants.{entrant}.{counter}"] for entrant in entrants)

    metrics = of_game(STRATEGY_METRICS, counts.arm.rules.values)
    return {name: metric.formula(own) for name, metric in metrics.items()}
