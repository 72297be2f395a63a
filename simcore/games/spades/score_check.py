"""Which scores a hand of Spades can give, for checking a score sheet."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from simcore.compiler.primitives import like
from simcore.engine.score_checks import Bid, Contracts, Numbers, ScoreCheck, Verdict, impossible
from simcore.engine.state import NEVER
from simcore.games.spades.scoring import TRICK_POINTS, is_set, score_side
from simcore.games.spades.state import SpadesRules, SpadesTable
from simcore.tricks.codes import BLIND_NIL, BLIND_SIX, NIL


class SpadesScoreCheck(ScoreCheck[SpadesRules]):
    """A sheet seldom shows nils or the bags in hand, so a score passes if any of those fits it."""

    is_strict = has_bids = may_use_tenths = True
    evidence_of_passing, spare_tricks = 3.0, 1
    special_bids: Mapping[str, int] = {
        **dict.fromkeys(("nil", "n"), NIL),
        **dict.fromkeys(("blind nil", "bn", "blind"), BLIND_NIL),
        **dict.fromkeys(("blind six", "b6"), BLIND_SIX),
    }

    @property
    def tricks_in_every_hand(self) -> int:
        return self.book.hand_size

    def is_made(self, bid: Bid) -> bool | None:
        if not bid.tricks:
            return super().is_made(bid)
        table = self._table_of([bid]) or self._table_of([Bid((bid.contract,), bid.tricks)])
        assert table
        return not is_set(table, 0) if table.contracts[0] else not any(bid.tricks)

    def scores_of(self, bids: Sequence[Bid], hand: int, carried: dict[int, int]) -> Numbers | None:
        if not (table := self._table_of(bids)):
            return None
        table.hand_number, book, scores = hand, self.book, []
        for side, bid in enumerate(bids):
            table.bags[side] = carried.get(side, 0)
            score, bags, penalties = score_side(table, side, True)
            carried[side] = table.bags[side] + bags - penalties * book.bag_limit
            scores.append(score + book.boston * (sum(bid.tricks) == book.hand_size))
        return tuple(scores)

    def _table_of(self, bids: Sequence[Bid]) -> SpadesTable | None:
        """Return a game state with these bids and tricks, or None if a nil's outcome is unknown."""
        book, table = self.book, like(self.book, SpadesTable)()
        table.rules = book
        for side, bid in enumerate(bids):
            is_by_player = len(bid.bids) == book.team_size
            zero = NIL if is_by_player and book.offers_nil and book.min_bid else 0
            own = [each or zero for each in bid.bids] if not book.team_bidding else [bid.contract]
            has_nil = NIL in own or BLIND_NIL in own
            if has_nil and not len(own) == len(bid.tricks) == book.team_size:
                return None
            table.contracts[side] = book.blind_tricks if BLIND_SIX in own else bid.contract
            members = (
                zip(own, bid.tricks, strict=True) if has_nil else [(min(own), sum(bid.tricks))]
            )
            for member, (each, tricks) in enumerate(members):
                table.bids[side + member * book.sides] = each
                table.tricks[side + member * book.sides] = tricks
        return table

    @property
    def has_unseen_endings(self) -> bool:
        book = self.book
        return super().has_unseen_endings or book.boston_wins or book.set_limit != NEVER

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        size = self.book.hand_size
        if not contracts:
            sums = {0}
            for score in scores:
                sums = {earlier + more for earlier in sums for more in self._tricks.get(score, ())}
            return Verdict() if size in sums else impossible(scores)
        counts = dict.fromkeys(("sets", "bags", "contracts", "tricks_bid"), 0)
        for score, (bid, tricks) in zip(scores, contracts, strict=True):
            if (bid, tricks, score) not in self._outcomes:
                return Verdict(f"a bid of {bid} with {tricks} tricks cannot score {score}")
            added = *self._outcomes[bid, tricks, score], bid > 0, bid
            counts = {name: counts[name] + more for name, more in zip(counts, added, strict=True)}
        return Verdict(counts=counts)

    @functools.cached_property
    def _tricks(self) -> dict[int, set[int]]:
        """The numbers of tricks with which a side can get each score."""
        found = defaultdict(set)
        for _, tricks, score in self._outcomes:
            found[score].add(tricks)
        for tricks in range(self.book.hand_size + 1) if self.book.first_hand_bids_itself else ():
            found[TRICK_POINTS * tricks].add(tricks)
        return found

    @functools.cached_property
    def _outcomes(self) -> dict[tuple[int, int, int], tuple[bool, int]]:
        """Whether a side is set and its bags, for each possible contract, tricks and score."""
        book, table = self.book, like(self.book, SpadesTable)()
        table.rules, table.hand_number = book, 1
        found: dict[tuple[int, int, int], tuple[bool, int]] = {}
        for contract, bids, tricks in self._hands_of_a_side():
            table.contracts[0] = contract
            for member in range(book.team_size):
                table.bids[member * book.sides] = bids[member]
                table.tricks[member * book.sides] = tricks[member]
            boston = book.boston * (sum(tricks) == book.hand_size)
            for table.bags[0] in (0, book.bag_limit % NEVER - 1)[: 1 + (book.bag_limit != NEVER)]:
                score, bags, _ = score_side(table, 0, True)
                found.setdefault((contract, sum(tricks), score + boston), (is_set(table, 0), bags))
        return found

    def _hands_of_a_side(self) -> Iterator[tuple[int, Numbers, Numbers]]:
        """Yield a contract, and the members' bids and tricks. Those without a nil come first.

        The first member stands for all who bid a number, and the last for all whose nil fails.
        """
        book, size = self.book, self.book.hand_size
        nils = [NIL] * book.offers_nil + [BLIND_NIL] * book.offers_blind_nil
        kinds = list(itertools.combinations_with_replacement([0, *nils], book.team_size))
        for bids in kinds + [(BLIND_SIX, *kinds[0][1:])] * book.offers_blind_six:
            contracts = range(size * book.team_size + 1 if bids[0] == 0 else 1)
            shares = [range(size + 1), *[range(1 + (bid < 0)) for bid in bids[1:]]]
            shares[-1] = range(size + 1) if bids[-1] in nils else shares[-1]
            for tricks in (each for each in itertools.product(*shares) if sum(each) <= size):
                for contract in [book.blind_tricks] if bids[0] == BLIND_SIX else contracts:
                    yield contract, bids, tricks
