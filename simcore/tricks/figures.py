"""The figures of every trick game, each declared once."""

from simcore.keys import Values, python_functions
from simcore.stats.figures import Counts, Figure, total
from simcore.stats.metrics import NUMBER, POINTS, RATE, Metric, Quality, per
from simcore.tricks.counters import LEAD_BANDS, WHOLE_WIN
from simcore.tricks.rulebook import HOOKS

FELT_SHARE = 0.03  # of games: one more in thirty or so
_CHANGED_BY_HOOK = (
    "Plays limited",
    "Passes limited",
    "Bids limited",
    "Misdeals",
    "Scores changed",
    "Endings changed",
)


def seat_hands(counts: Counts) -> Figure:
    return counts["hands"] * int(counts.rules.players)


def side_hands(counts: Counts) -> Figure:
    return counts["hands"] * int(counts.rules.sides)


def _spread(counts: Counts) -> Figure:
    average = counts["points"] / seat_hands(counts)
    return (counts["squared_points"] / seat_hands(counts) - average * average).sqrt()


def _advantage(counts: Counts, column: str) -> Figure:
    edge = counts[column] / counts["hands"] - counts["points"] / seat_hands(counts)
    return edge * int(counts.rules.sign)


def _comebacks(counts: Counts) -> Figure:
    led, held = (
        total(counts[f"leads.{n}.{p}"] for n in range(LEAD_BANDS)) for p in ("seen", "hits")
    )
    return (led - held) / led


def is_whole_game(rules: Values) -> bool:
    return bool(rules["max_hands"] > 1)


def _of_hook(hook: int, name: str) -> Metric:
    return Metric(
        f"{_CHANGED_BY_HOOK[hook]} by the rule in Python, a hand",
        NUMBER,
        per(f"python.{hook}", "hands"),
        f"{name}() makes {{}} (more|fewer) changes a hand",
        lambda rules: name in python_functions(rules),
    )


# fmt: off
FELT_METRICS = {
    "hands_per_game": Metric(
        "Hands a game", NUMBER, per("hands", "games"),
        "games run {} hands (longer|shorter)", is_whole_game,
        Quality("Hands a game", "the length of a game", "games last {} hands", 0.3, 0.05)),
    "comeback_rate": Metric(
        "Halfway leader loses", RATE, _comebacks,
        "the halfway leader loses {} (more|less) often", is_whole_game,
        Quality("Halfway leader loses", "comebacks", "the halfway leader loses {} of games",
                FELT_SHARE)),
    "close_rate": Metric(
        "Close finishes", RATE, per("close_finishes", "games"),
        "games end close {} (more|less) often", is_whole_game,
        Quality("Close finishes", "close finishes", "{} of games end close", FELT_SHARE)),
    "first_dealer_win_rate": Metric(
        "First dealer wins", RATE, lambda c: c["position_wins.0"] / c["games"] / WHOLE_WIN,
        "the first dealer wins {} (more|less) often",
        quality=Quality("First dealer wins", "fairness between seats",
                        "the first dealer wins {} of games", FELT_SHARE)),
}

TABLE_METRICS = {
    "held_over_per_hand": Metric(
        "Tricks held over a hand", NUMBER, per("held_over", "hands"),
        "a hand has {} (more|fewer) tricks held over",
        matters=lambda rules: rules["decks"] == 2 and rules["identical"] == "cancel"),
    "forced_beats_per_hand": Metric(
        "Plays that must beat, a hand", NUMBER, per("forced_beats", "hands"),
        "a hand has {} (more|fewer) plays that must beat", lambda rules: rules["must_beat"]),
    **{f"python_{name}_per_hand": _of_hook(hook, name) for hook, name in enumerate(HOOKS)},
    "hand_score_spread": Metric(
        "Spread of hand scores", POINTS, _spread,
        "hand scores spread {} points (wider|less)"),
    "winning_margin": Metric(
        "Winning margin", POINTS, per("margin", "games"),
        "the winner's margin is {} points (larger|smaller)"),
    "tie_rate": Metric(
        "Shared wins", RATE, per("ties", "games"),
        "wins are shared {} (more|less) often"),
    "capped_rate": Metric(
        "Games cut off at the most hands", RATE, per("capped", "games"),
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
        "wins {} (more|less) often",
        quality=Quality("Best player wins", "the best player's wins", "wins {} of its games",
                        FELT_SHARE)),
    "points_per_hand": Metric(
        "Points a hand", POINTS, lambda own: own("points") / own("hands"),
        "scores {} points a hand (more|less)"),
    "final_score": Metric(
        "Final score", POINTS, lambda own: own("final_score") / own("games"),
        "ends {} points (higher|lower)", matters=is_whole_game),
}
# fmt: on
