"""Charts of what a hand is worth as it is dealt."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.charts.style import (
    COLOURS,
    Listing,
    as_percent,
    canvas,
    legend,
    points_with_intervals,
    whole_ticks,
)
from simcore.formats import Json
from simcore.notation import RANKS, SUIT_WORDS

_SUIT_LOOKS = {
    "clubs": (COLOURS[2], "^"),
    "diamonds": (COLOURS[4], "D"),
    "hearts": (COLOURS[1], "s"),
    "spades": (COLOURS[6], "o"),
}
_FEWEST_CASES = 30


def of_run(run: Json) -> Listing:
    found = run.get("starting_hands")
    if found:
        outcome = "tricks" if run["rules"]["game"] == "spades" else "points"
        yield "card_worth", partial(_cards, found["card"], outcome, run["rules"].get("high_deuce"))
        yield "suit_length", partial(_lengths, found, outcome)


def _by_suit(figure: Figure, axes: Axes, points: list[tuple[str, int, Json]]) -> None:
    handles = []
    for suit, (colour, marker) in _SUIT_LOOKS.items():
        own = sorted((point for point in points if point[0] == suit), key=lambda point: point[1])
        places, estimates = [point[1] for point in own], [point[2] for point in own]
        handles.append(
            points_with_intervals(
                axes, places, estimates, colour, marker=marker, linestyle="-", linewidth=1
            )
        )
    legend(figure, handles, list(_SUIT_LOOKS))


def _cards(rows: list[Json], outcome: str, high_deuce: Any) -> Figure:
    figure, (axes,) = canvas(f"{outcome.capitalize()} a hand, by a card that was dealt")
    tops = ["2S"] * bool(high_deuce) + [row["card"] for row in rows if row["card"].endswith("J")]
    points = [
        ("spades", len(RANKS) + tops.index(card), row[outcome])
        if (card := row["card"]) in tops
        else (SUIT_WORDS[card[1]], RANKS.index(card[0]), row[outcome])
        for row in rows
    ]
    _by_suit(figure, axes, points)
    axes.set_xticks(
        range(len(RANKS) + len(tops)), [*(rank.replace("T", "10") for rank in RANKS), *tops]
    )
    axes.set(xlabel="Rank", ylabel=f"The holder's {outcome}")
    return figure


def _lengths(found: Json, outcome: str) -> Figure:
    def common(name: str) -> list[Json]:
        return [row for row in found[name] if row["cases"] >= _FEWEST_CASES]

    figure, (left, right) = canvas("What the shape of a dealt hand is worth", columns=2)
    _by_suit(
        figure, left, [(row["suit"], row["length"], row[outcome]) for row in common("suit_length")]
    )
    left.set(xlabel="Cards in the suit", ylabel=f"The holder's {outcome}")
    whole_ticks(left.xaxis)
    if outcome == "points":
        rows = common("queen_guards")
        points_with_intervals(
            right,
            [r["guards"] for r in rows],
            [r[outcome] for r in rows],
            COLOURS[6],
            linestyle="-",
        )
        right.set(xlabel="Other spades beside the queen", ylabel="The holder's points")
        whole_ticks(right.xaxis)
    else:
        rows = common("nil_by_highest_spade")
        labels = [row["highest_spade"].replace("none", "-").removesuffix("S") for row in rows]
        points_with_intervals(right, range(len(rows)), [row["made"] for row in rows], COLOURS[6])
        right.set_xticks(range(len(rows)), labels, size=8)
        right.set(xlabel="The nil bidder's highest spade", ylabel="Nils made", ylim=(0, 1.03))
        as_percent(right.yaxis)
    return figure
