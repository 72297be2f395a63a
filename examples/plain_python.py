"""Weighs each legal card with a small class. numba cannot compile that, so it runs as Python."""

from dataclasses import dataclass

import tricksim as ts


@dataclass
class Option:
    card: int
    wins: bool

    def appeal(self, wants_tricks):
        rank = ts.rank_of(self.card)
        if wants_tricks:
            return (self.wins, -rank)
        return (not self.wins, -rank if self.wins else rank)


def play(view):
    winners = ts.winners(view)
    options = [Option(card, bool(card & winners)) for card in ts.each(view.legal)]
    return max(options, key=lambda option: option.appeal(view.rules.is_spades)).card
