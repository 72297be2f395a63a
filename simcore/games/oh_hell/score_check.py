"""Which scores a hand of Oh Hell can give, for checking a score sheet."""

import functools
from collections.abc import Sequence

from simcore.cards.sets import count
from simcore.engine.score_checks import Bid, Contracts, Numbers, ScoreCheck, Verdict, impossible
from simcore.games.oh_hell.steps import OhHellRules, score_of


class OhHellScoreCheck(ScoreCheck[OhHellRules]):
    """It does not know the size of a hand, since a sheet may lack some hands."""

    has_bids = has_sizes = True

    @functools.cached_property
    def usual_hands(self) -> int:
        return self.book.last_hand

    def keys_for(self, sizes: Sequence[int]) -> dict[str, object]:
        return {} if list(sizes) == self.book.sizes[: self.book.size_count] else {"sizes": sizes}

    def is_made(self, bid: Bid) -> bool | None:
        return bid.contract == sum(bid.tricks) if bid.tricks else super().is_made(bid)

    def scores_of(self, bids: Sequence[Bid], hand: int, carried: dict[int, int]) -> Numbers:
        return tuple(score_of(self.book, bid.contract, sum(bid.tricks)) for bid in bids)

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        if not contracts:
            return Verdict() if self._scores.issuperset(scores) else impossible(scores)
        for score, (bid, tricks) in zip(scores, contracts, strict=True):
            if score != score_of(self.book, bid, tricks):
                return Verdict(f"a bid of {bid} with {tricks} tricks cannot score {score}")
        tricks_bid, size = (sum(column) for column in zip(*contracts, strict=True))
        made = sum(bid == tricks for bid, tricks in contracts)
        counts = {"bids_made": made, "tricks_bid": tricks_bid, "overbid_hands": tricks_bid > size}
        return Verdict(counts=counts)

    @functools.cached_property
    def _scores(self) -> set[int]:
        numbers = range(
            (count(self.book.deck) + count(self.book.deck_twice)) // self.book.players + 1
        )
        return {score_of(self.book, bid, tricks) for bid in numbers for tricks in numbers}
