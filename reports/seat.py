"""The table as one seat sees it, for a person at a terminal. It reads nothing but the view."""

from collections.abc import Iterable, Iterator

import click

from reports.numbers import counted
from simcore.cards.notation import RANKS, SUIT_LETTERS, names_in
from simcore.formats import Json
from simcore.games.kit import points
from simcore.games.layouts import View
from simcore.tricks.kit import unseen

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_COLOURS = {"S": "bright_blue", "H": "bright_red", "D": "yellow", "C": "green"}
_ASKS = {
    "blind": "Bid blind, or look",
    "bid": "Your bid",
    "draw": "Take a card",
    "play": "Your card",
}


_OTHERS = {
    2: "North",
    3: "West East",
    4: "West North East",
    5: "West Northwest Northeast East",
    6: "Southwest Northwest North Northeast Southeast",
}


def seat_names(players: int, own: int) -> list[str]:
    """The person sits south."""
    names = ["You", *_OTHERS[players].split()]
    return [names[seat - own] for seat in range(players)]


def card_text(name: object) -> str:
    """Any other move is left as it is."""
    text = str(name)
    if len(text) != 2 or text[1] not in _SYMBOLS or text[0] not in RANKS:
        return text.replace("_", " ")
    return click.style(text[0].replace("T", "10") + _SYMBOLS[text[1]], fg=_COLOURS[text[1]])


def cards_text(names: Iterable[object]) -> str:
    return " ".join(map(card_text, names))


def hand_text(view: View) -> str:
    names = names_in(view.rules)
    suits = (SUIT_LETTERS[letter] for letter in _SYMBOLS)
    held = (names.listed(view.hand & suit, view.twice & suit)[::-1] for suit in suits)
    return "   ".join(cards_text(cards) for cards in held if cards)


def table_lines(view: View, asked: Json, players: list[str]) -> Iterator[str]:
    """`asked` is the question as outside bots get it."""
    rules, names = view.rules, names_in(view.rules)
    on_table = dict(asked["plays"][view.play_count - view.position :])
    header, rows = ["", "Card", "Bid", "Tricks", "Points taken", "Total", "Bags", "Shows"], []
    for turn in range(1, rules.players + 1):
        seat = (view.seat + turn) % rules.players
        side, bid = rules.side_of[seat], asked["bids"][seat] if asked["bids"] else None
        taken = points(view, view.taken[seat]) + points(view, view.taken_twice[seat])
        estimate = asked.get("estimates", {seat: 0})[seat]
        shown = view.shown[seat] & unseen(view)
        rows.append([
            players[seat] + " (partner)" * (side == view.side and seat != view.seat),
            card_text(on_table.get(seat, "")),
            "" if bid is None else f"({estimate})" if estimate else card_text(bid),
            str(view.tricks[seat]) if asked["ask"] == "play" else "",
            str(taken) if rules.point_cards and asked["ask"] == "play" else "",
            str(view.totals[side]),
            str(asked["bags"][side]) if "bags" in asked else "",
            cards_text(names.listed(shown)),
        ])  # fmt: skip
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in columns]
    for cells in zip(*columns, strict=True):
        padded = (
            cell + " " * (width - len(click.unstyle(cell)))
            for cell, width in zip(cells, widths, strict=True)
        )
        yield "  " + "   ".join(padded).rstrip()
    if view.trick_number == 0 and asked["received"]:
        yield f"You got {cards_text(asked['received'])}."
    if asked.get("kitty"):
        yield f"You have won the kitty: {cards_text(asked['kitty'])}."
    if view.hand:
        yield f"Your hand: {hand_text(view)}"


def prompt(view: View, asked: Json, players: list[str]) -> str:
    legal = asked["legal"]
    if asked["ask"] == "pass":
        steps = view.pass_offset or (0 if view.pass_way else view.rules.sides)
        target = (
            f"to {players[(view.seat + steps) % view.rules.players]}" if steps else "into the mixer"
        )
        barred = names_in(view.rules).listed(view.hand & ~view.legal)
        but = f", but not {cards_text(barred)}" if barred else ""
        return f"Pass {counted(asked['count'], 'card')} {target}{but}"
    if asked["ask"] == "play" and view.legal == view.hand and len(legal) > 1:
        return "Your lead" if view.leading else _ASKS["play"]
    return f"{_ASKS[asked['ask']]} ({cards_text(legal)}{'; Enter plays it' * (len(legal) == 1)})"
