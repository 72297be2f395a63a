"""The table as one seat sees it, for a person at a terminal. It reads nothing but the view."""

import re
from collections.abc import Iterator
from typing import Any

import click

from simcore.cards.notation import RANKS
from simcore.engine.family import family_in
from simcore.engine.notation import PERSON
from simcore.formats import Json
from simcore.text import joined

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_COLOURS = {"S": "bright_blue", "H": "bright_red", "D": "yellow", "C": "green"}


_OTHERS = {
    2: "North",
    3: "West East",
    4: "West North East",
    5: "West Northwest Northeast East",
    6: "Southwest Northwest North Northeast Southeast",
    7: "Southwest West Northwest Northeast East Southeast",
    8: "Southwest West Northwest North Northeast East Southeast",
    9: "SSW Southwest West Northwest Northeast East Southeast SSE",
    10: "SSW Southwest West Northwest North Northeast East Southeast SSE",
}


def seat_names(players: int, own: int) -> list[str]:
    """The person sits south."""
    names = [PERSON, *_OTHERS[players].split()]
    return [names[seat - own] for seat in range(players)]


def with_symbols(text: str) -> str:
    """Return the text with each card in its suit's colour, and with spaces in names of moves."""

    def card(name: re.Match[str]) -> str:
        return click.style(name[1].replace("T", "10") + _SYMBOLS[name[2]], fg=_COLOURS[name[2]])

    return re.sub(rf"\b([{RANKS}])([SHDC])\b", card, text).replace("_", " ")


def table_lines(view: Any, asked: Json, players: list[str]) -> Iterator[str]:
    """`asked` is the question as outside bots get it."""
    rules, display, rows = view.rules, family_in(view).display, []
    for turn in range(1, rules.players + 1):
        seat = (view.seat + turn) % rules.players
        is_partner = rules.side_of[seat] == view.side and seat != view.seat
        facts = display.seat_facts(view, asked, seat)
        name = f"{players[seat]} (partner)" if is_partner else players[seat]
        rows.append([name, *map(with_symbols, facts.values())])
    columns = [column for column in zip(["", *facts], *rows, strict=True) if any(column[1:])]
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in columns]
    for cells in zip(*columns, strict=True):
        padded = (
            cell + " " * (width - len(click.unstyle(cell)))
            for cell, width in zip(cells, widths, strict=True)
        )
        yield "  " + "   ".join(padded).rstrip()
    yield from map(with_symbols, display.table_notes(view, asked, players))
    if view.hand:
        groups = (joined(cards) for cards in display.hand_groups(view) if cards)
        yield f"Your hand: {with_symbols('   '.join(groups))}"
