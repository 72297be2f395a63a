import tricksim as ts

PARAMETERS = {
    "risk": ts.Parameter(0.5, 0.0, 1.0),
    "lead": ts.Parameter(0.5, 0.0, 1.0),
    "spare": ts.Parameter(0.5, 0.0, 1.0),
}
FALLBACK = "low"
SCALE = 100


def play(view):
    chance = view.params.lead if view.leading else view.params.risk
    if ts.random_below(view, SCALE) < SCALE * chance:
        return ts.random_card(view, view.legal)
    return ts.lowest(view.legal)
