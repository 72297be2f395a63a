"""Charts of what a hand is worth as it is dealt."""

from collections.abc import Mapping
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.charts import style
from reports.parts import statistics_of
from simcore.cards.notation import RANKS, names_in, suit_word
from simcore.cards.sets import above, suit_of
from simcore.engine.family import lower, with_every_key
from simcore.engine.state import Rules
from simcore.formats import Json
from simcore.stats.metrics import RATE, Breakdown

_SUIT_LOOKS = {
    "clubs": (style.COLOURS[2], "^"),
    "diamonds": (style.COLOURS[4], "D"),
    "hearts": (style.COLOURS[1], "s"),
    "spades": (style.COLOURS[6], "o"),
}
_FEWEST_CASES = 30


def of_run(run: Json) -> style.Listing:
    found = run.get("starting_hands")
    if found:
        statistics, book = statistics_of(run), lower(with_every_key(run["rules"]))
        outcome = statistics.starting_hand_outcome
        yield "card_worth", partial(_cards, found["card"], outcome, book)
        yield "suit_length", partial(_lengths, found, outcome, statistics.starting_hand_breakdowns)


def _by_suit(figure: Figure, axes: Axes, points: list[tuple[str, int, Json]]) -> None:
    handles = []
    for suit, (colour, marker) in _SUIT_LOOKS.items():
        own = sorted((point for point in points if point[0] == suit), key=lambda point: point[1])
        places, estimates = [point[1] for point in own], [point[2] for point in own]
        line: Json = {"marker": marker, "linestyle": "-", "linewidth": 1}
        handles.append(style.points_with_intervals(axes, places, estimates, colour, **line))
    style.legend(figure, handles, list(_SUIT_LOOKS))


def _cards(rows: list[Json], outcome: str, book: Rules) -> Figure:
    figure, (axes,) = style.canvas(f"{outcome.capitalize()} a hand, by a card that was dealt")
    names = names_in(book)
    tops = names.listed(book.deck & above(names.parse("AS")))
    points = []
    for row in rows:
        card = row["card"]
        place = len(RANKS) + tops.index(card) if card in tops else RANKS.index(card[0])
        points.append((suit_word(suit_of(names.parse(card))), place, row[outcome]))
    _by_suit(figure, axes, points)
    axes.set_xticks(
        range(len(RANKS) + len(tops)), [*(rank.replace("T", "10") for rank in RANKS), *tops]
    )
    axes.set(xlabel="Rank", ylabel=f"The holder's {outcome}")
    return figure


def _lengths(found: Json, outcome: str, breakdowns: Mapping[str, Breakdown]) -> Figure:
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
