"""Charts of what a hand is worth as it is dealt."""

import itertools
from collections.abc import Mapping
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simcore.cards.notation import RANKS, SUIT_WORDS
from simcore.formats import Json
from simcore.results.play import Play, StartingHands
from simcore.stats.intervals import Estimate
from simcore.stats.metrics import RATE, Breakdown

from ..report import Charts
from ..wording.names import statistics_of
from . import style

_SUIT_LOOKS = {
    "clubs": (style.COLOURS[2], "^"),
    "diamonds": (style.COLOURS[4], "D"),
    "hearts": (style.COLOURS[1], "s"),
    "spades": (style.COLOURS[6], "o"),
}
_FEWEST_CASES = 30


def of_run(run: Play, found: StartingHands) -> Charts:
    if found:
        statistics = statistics_of(run)
        outcome = statistics.starting_hand_outcome
        yield "card_worth", partial(_cards, found["card"], outcome)
        yield "suit_length", partial(_lengths, found, outcome, statistics.starting_hand_breakdowns)


def _by_suit(figure: Figure, axes: Axes, points: list[tuple[str, int, Estimate]]) -> None:
    handles = []
    for suit, (colour, marker) in _SUIT_LOOKS.items():
        own = sorted((point for point in points if point[0] == suit), key=lambda point: point[1])
        places, estimates = [point[1] for point in own], [point[2] for point in own]
        line: Json = {"marker": marker, "linestyle": "-", "linewidth": 1}
        handles.append(style.points_with_intervals(axes, places, estimates, colour, **line))
    style.legend(figure, handles, list(_SUIT_LOOKS))


def _cards(rows: list[Json], outcome: str) -> Figure:
    figure, (axes,) = style.canvas(f"{outcome.capitalize()} a hand, by a card that was dealt")
    # The rows rise within each suit and end with the spades, so a high deuce is not their first.
    spades = list(itertools.dropwhile(lambda card: card[1] != "S", (row["card"] for row in rows)))
    tops = [card for card in spades[1:] if card[0] not in RANKS[1:]]
    points = []
    for row in rows:
        card = row["card"]
        place = len(RANKS) + tops.index(card) if card in tops else RANKS.index(card[0])
        points.append((SUIT_WORDS["S" if card in tops else card[1]], place, row[outcome]))
    _by_suit(figure, axes, points)
    axes.set_xticks(
        range(len(RANKS) + len(tops)), [*(rank.replace("T", "10") for rank in RANKS), *tops]
    )
    axes.set(xlabel="Rank", ylabel=f"The holder's {outcome}")
    return figure


def _lengths(found: StartingHands, outcome: str, breakdowns: Mapping[str, Breakdown]) -> Figure:
    def common(name: str) -> list[Json]:
        return [row for row in found[name] if row["cases"] >= _FEWEST_CASES]

    title = "What the shape of a dealt hand is worth"
    breakdowns = {name: each for name, each in breakdowns.items() if common(name)}
    figure, (left, *others) = style.canvas(title, columns=1 + len(breakdowns))
    _by_suit(
        figure, left, [(row["suit"], row["length"], row[outcome]) for row in common("suit_length")]
    )
    left.set(xlabel="Cards in the suit", ylabel=f"The holder's {outcome}")
    style.whole_ticks(left.xaxis)
    for axes, (name, breakdown) in zip(others, breakdowns.items(), strict=True):
        rows, ((key, (_, unit)),) = common(name), breakdown.columns.items()
        places = range(len(rows))
        style.points_with_intervals(
            axes, places, [row[key] for row in rows], style.COLOURS[6], linestyle="-"
        )
        axes.set_xticks(places, [str(breakdown.row_name(row)) for row in rows], size=7)
        axes.set(**dict(zip(("xlabel", "ylabel"), breakdown.axes or (), strict=False)))
        if unit == RATE:
            axes.set_ylim(0, 1.03)
            style.as_percent(axes.yaxis)
    return figure
