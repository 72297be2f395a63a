"""The table as one seat sees it, for a person at a terminal. It reads nothing but the view."""

import re
from collections.abc import Iterator
from typing import Any

import click

from simcore.cards.symbols import SHOWN_CARDS, with_symbols
from simcore.engine.family import family_in
from simcore.formats import Json

from ..output.terminal import showable

_COLOURS = {"♠": "bright_blue", "♥": "bright_red", "♦": "yellow", "♣": "green"}


def in_colour(text: str) -> str:
    """Return the text with each card in its suit's colour, and with spaces in names of moves."""

    def coloured(cards: re.Match[str]) -> str:
        (colour,) = (_COLOURS[each] for each in cards[0] if each in _COLOURS)
        return click.style(showable(cards[0]), fg=colour)

    return SHOWN_CARDS.sub(coloured, with_symbols(text)).replace("_", " ")


def table_lines(view: Any, asked: Json, players: list[str]) -> Iterator[str]:
    """`asked` is the question as outside bots get it."""
    rules, display, rows = view.rules, family_in(view).display, []
    for turn in range(1, rules.players + 1):
        seat = (view.seat + turn) % rules.players
        is_partner = rules.side_of[seat] == view.side and seat != view.seat
        facts = display.seat_facts(view, asked, seat)
        name = f"{players[seat]} (partner)" if is_partner else players[seat]
        rows.append([name, *map(in_colour, facts.values())])
    columns = [column for column in zip(["", *facts], *rows, strict=True) if any(column[1:])]
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in columns]
    for cells in zip(*columns, strict=True):
        padded = (
            cell + " " * (width - len(click.unstyle(cell)))
            for cell, width in zip(cells, widths, strict=True)
        )
        yield "  " + "   ".join(padded).rstrip()
    yield from map(in_colour, display.table_notes(view, asked, players))
    if view.hand:
        yield f"Your hand: {in_colour(display.hand_text(asked['hand']))}"
