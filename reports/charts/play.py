"""Charts of what happened at the table."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from reports.charts.style import (
    GREY,
    Listing,
    as_percent,
    canvas,
    centred,
    colours_of,
    heat_map,
    histograms,
    legend,
    points_with_intervals,
    rows_with_intervals,
)
from reports.numbers import show
from reports.sheets import lead_name, position_name
from simcore.formats import Json
from simcore.studies.metrics import RATE

_RAREST_BID = 0.001


def of_run(run: Json) -> Listing:
    yield "win_rates", partial(_win_rates, run)
    yield from of_scores(run)
    if not run["single_hands"]:
        yield "game_length", partial(_game_length, run)
    if run["breakdowns"]["halfway_lead"]:
        yield "halfway_lead", partial(_halfway_lead, run["breakdowns"]["halfway_lead"])
    yield "position", partial(_position, run["breakdowns"]["position"])
    if len(run["breakdowns"].get("pass", ())) > 1:
        yield "pass", partial(_pass, run["breakdowns"]["pass"])
    if "bid" in run["breakdowns"]:
        yield "bid_tricks", partial(_bid_tricks, run)


def of_scores(run: Json) -> Listing:
    yield "hand_scores", partial(_scores, run, "hand_scores", "Score of a hand", "hands")
    if not run["single_hands"]:
        yield "final_scores", partial(_scores, run, "final_scores", "Final score", "games")


def _win_rates(run: Json) -> Figure:
    names, rates = ([entry[key] for entry in run["strategies"]] for key in ("name", "win_rate"))
    figure, (axes,) = canvas("Win rate, with its 95% interval", 1.3 + 0.45 * len(names))
    colours = [colours_of(run)[name] for name in names]
    axes.barh(range(len(names)), [rate["value"] for rate in rates], 0.6, color=colours, alpha=0.35)
    rows_with_intervals(
        axes, names, rates, colours, run["rules"]["team_size"] / run["rules"]["players"]
    )
    axes.secondary_yaxis("right").set_yticks(
        range(len(names)), [show(rate, RATE) for rate in rates]
    )
    axes.set_xlim(left=0)
    axes.set_xlabel(f"{'Hands' if run['single_hands'] else 'Games'} won (dashed: an even share)")
    as_percent(axes.xaxis)
    return figure


def _scores(run: Json, name: str, title: str, unit: str) -> Figure:
    figure, (axes,) = canvas(title, 3.0)
    found = run["distributions"][name]
    names = [each["name"] for each in found]
    legend(figure, histograms(axes, found, [colours_of(run)[name] for name in names]), names)
    better = "higher" if run["rules"]["game"] == "spades" else "lower"
    axes.set(xlabel=f"Points ({better} is better)", ylabel=f"Share of {unit}")
    return figure


def _game_length(run: Json) -> Figure:
    figure, (axes,) = canvas("Length of a game", 2.8)
    histograms(axes, [run["distributions"]["game_length"]], [GREY])
    axes.set(xlabel="Hands", ylabel="Share of games")
    return figure


def _halfway_lead(rows: list[Json]) -> Figure:
    figure, (axes,) = canvas("The halfway leader's chance to win", 3.0)
    labels = [lead_name(row) for row in rows]
    points_with_intervals(axes, labels, [row["win_rate"] for row in rows], "#444444", linestyle="-")
    axes.set(
        xlabel="Lead over the next side at halfway, in points", ylabel="Games won", ylim=(0, 1.03)
    )
    axes.tick_params(axis="x", labelsize=9 if max(map(len, labels)) < 9 else 6)
    as_percent(axes.yaxis)
    return figure


def _two_panels(
    title: str, labels: list[str], rows: list[Json], rate: str, rate_label: str
) -> Figure:
    figure, (left, right) = canvas(title, 1.3 + 0.35 * len(rows), columns=2, sharey=True)
    for axes, key, label in ((left, "points_per_hand", "Points a hand"), (right, rate, rate_label)):
        rows_with_intervals(axes, labels, [row[key] for row in rows], ["#444444"] * len(rows), None)
        axes.set_xlabel(label)
    as_percent(right.xaxis)
    for axes in (left, right):
        axes.locator_params(axis="x", nbins=3)
    return figure


def _position(rows: list[Json]) -> Figure:
    labels = [position_name(row["position"]) for row in rows]
    return _two_panels(
        "By position", labels, rows, "win_rate", "Win rate, by seat at the first deal"
    )


def _pass(rows: list[Json]) -> Figure:
    labels = [row["pass"] for row in rows]
    return _two_panels("By pass direction", labels, rows, "moon_rate", "Hands with a moon")


def _bid_tricks(run: Json) -> Figure:
    found, rows = run["distributions"]["bid_tricks"], run["breakdowns"]["bid"]
    bids = [row["bid"] for row in rows if row["cases"] >= _RAREST_BID * sum(found["counts"])]
    shares = np.zeros((len(bids), max(found["tricks"]) + 1))
    for bid, tricks, count in zip(found["bids"], found["tricks"], found["counts"], strict=True):
        if bid in bids:
            shares[bids.index(bid), tricks] = count
    shares /= shares.sum(axis=1, keepdims=True)
    figure, (axes,) = canvas("Tricks taken for each bid, in percent", 1.6 + 0.27 * len(bids))
    texts = [[f"{100 * share:.0f}" * int(share >= 0.005) for share in row] for row in shares]
    as_percent(
        heat_map(figure, axes, shares, texts, "Share of such bids", cmap="Blues", vmin=0).ax.yaxis
    )
    axes.set_xticks(centred(shares.shape[1]), map(str, range(shares.shape[1])), size=8)
    axes.set_yticks(centred(len(bids)), [str(bid).replace("_", " ") for bid in bids])
    axes.set(xlabel="Tricks taken", ylabel="Bid")
    return figure
