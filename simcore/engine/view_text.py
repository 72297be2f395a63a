"""A view as text, for the author of a strategy who prints it."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any

from simcore.cards.notation import names_in
from simcore.compiler.structs import Struct, declared, members


def view_text(view: Any, parts: Iterable[type[Struct]]) -> str:
    """Return a line for each field of the parts, with cards by their names.

    The rules and other nested structs are left out, and so are the zeros that end a long array.
    """
    lines = (f"    {name}={value!r},\n" for part in parts for name, value in _values(view, part))
    return f"View(\n{''.join(lines)})"


def _values(view: Any, part: type[Struct]) -> Iterator[tuple[str, object]]:
    cards = " ".join(vars(base).get("_card_fields", "") for base in part.__mro__).split()
    properties = (name for name, each in members(part).items() if isinstance(each, property))
    for name in (*declared(part), *properties):
        value, shown = getattr(view, name), names_in(view.rules).text if name in cards else None
        if isinstance(value, int) and not name.endswith("_address"):
            yield name, shown(value & view.rules.deck) if shown else value
        elif isinstance(value, ctypes.Array) and isinstance(value[0], int):
            used = max((place + 1 for place, item in enumerate(value[:]) if item), default=0)
            is_by_seat = len(value) == len(view.totals)
            items = value[: view.rules.players if is_by_seat else used]
            yield name, [shown(item & view.rules.deck) for item in items] if shown else items
