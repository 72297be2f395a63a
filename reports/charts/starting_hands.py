"""Charts of what a hand is worth as it is dealt."""

from collections.abc import Mapping
from functools import partial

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
from simcore.cards.notation import RANKS, names_in, suit_word
from simcore.cards.sets import above, suit_of
from simcore.formats import Json
from simcore.games.catalog import family_of, lower, with_every_key
from simcore.games.layouts import Rulebook
from simcore.stats.metrics import RATE, Breakdown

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
        figures, book = family_of(run["rules"]).figures, lower(with_every_key(run["rules"]))
        outcome = figures.STARTING_HAND_OUTCOME
        yield "card_worth", partial(_cards, found["card"], outcome, book)
        yield "suit_length", partial(_lengths, found, outcome, figures.STARTING_HAND_BREAKDOWNS)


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


def _cards(rows: list[Json], outcome: str, book: Rulebook) -> Figure:
    figure, (axes,) = canvas(f"{outcome.capitalize()} a hand, by a card that was dealt")
    names = names_in(book)
    tops = names.listed(book.deck & above(names.parse("AS")))
    points = [
        (
            suit_word(suit_of(names.parse(card := row["card"]))),
            len(RANKS) + tops.index(card) if card in tops else RANKS.index(card[0]),
            row[outcome],
        )
        for row in rows
    ]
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
    figure, (left, *others) = canvas(title, columns=1 + len(breakdowns))
    _by_suit(
        figure, left, [(row["suit"], row["length"], row[outcome]) for row in common("suit_length")]
    )
    left.set(xlabel="Cards in the suit", ylabel=f"The holder's {outcome}")
    whole_ticks(left.xaxis)
    for axes, (name, breakdown) in zip(others, breakdowns.items(), strict=True):
        rows, ((key, (_, unit)),) = common(name), breakdown.columns.items()
        places = range(len(rows))
        points_with_intervals(axes, places, [row[key] for row in rows], COLOURS[6], linestyle="-")
        axes.set_xticks(places, [str(breakdown.row_name(row)) for row in rows], size=7)
        axes.set(**dict(zip(("xlabel", "ylabel"), breakdown.axes or (), strict=False)))
        if unit == RATE:
            axes.set_ylim(0, 1.03)
            as_percent(axes.yaxis)
    return figure
