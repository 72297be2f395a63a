"""heuristic, except that it now and then plays any legal card."""

from tricksim import DEFER, Parameter, View, random_below, random_card

PARAMETERS = {"stream": Parameter(0, 0, 100, "how many random numbers it first throws away")}


def play(view: View) -> int:
    for _ in range(view.params.stream):
        random_below(view, 2)
    return random_card(view, view.legal) if random_below(view, 20) == 0 else DEFER
