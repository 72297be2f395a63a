"""Checkpoints of format 1, which kept histogram bins by their place in the engine's memory."""

from simcore.formats import Json

_HISTOGRAMS = [
    *(f"{name}.{strategy}" for name in ("hand_scores", "final_scores") for strategy in range(6)),
    *("game_length", "winning_margin", "bid_tricks"),
]
_WORDS = 4097  # of one histogram: its shift, then its bins
_ZERO = 2049  # the place of the bin of zero among those


def from_format_1(state: Json) -> Json:
    """The state of a checkpoint in format 2."""
    progress, tally = state["progress"], state["progress"]["tally"]
    bins = [
        [[_HISTOGRAMS[place // _WORDS], place % _WORDS - _ZERO, count] for place, count in arm]
        for arm in tally["bins"]
    ]
    return state | {
        "progress": progress | {"tally": tally | {"bins": bins}},
        "witness": state["witness"] and state["witness"] | {"format": 1},
    }


def tally_in_format_1(tally: Json) -> Json:
    """As it was hashed for the `witness`."""
    bins = [
        sorted(
            [_HISTOGRAMS.index(name) * _WORDS + _ZERO + place, count]
            for name, place, count in arm
            if name in _HISTOGRAMS
        )
        for arm in tally["bins"]
    ]
    return tally | {"bins": bins}
