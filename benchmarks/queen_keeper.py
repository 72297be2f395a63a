"""heuristic, except that it keeps the queen of spades when it could discard her."""

from tricksim import DEFER, QUEENS, SPADES, View, highest


def play(view: View) -> int:
    others = view.legal & ~(QUEENS & SPADES)
    is_void = not view.leading and not view.legal & view.suit_led
    return highest(others) if is_void and others and others != view.legal else DEFER
