"""What a game can tell of a hand from its line on a score sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias

from simcore.engine.state import HAS_LOST, IS_OVER, SCORE, Book
from simcore.text import listed

Numbers: TypeAlias = tuple[int, ...]  # by side
Contracts: TypeAlias = tuple[tuple[int, int], ...]  # by side, the tricks bid and those taken


class Bid(NamedTuple):
    """What a side bid and took, either as a whole or partner by partner.

    A special bid, such as a nil, is below zero. A sheet that lacks the tricks may still say whether
    the side was set.
    """

    bids: tuple[int, ...]
    tricks: tuple[int, ...] = ()
    is_set: bool | None = None

    @classmethod
    def of_team(cls, members: Sequence["Bid | None"]) -> "Bid | None":
        known = [each for each in members if each and each.tricks]
        if len(known) < len(members):
            return None
        return cls(sum((n.bids for n in known), ()), sum((n.tricks for n in known), ()))

    @property
    def contract(self) -> int:
        return sum(bid for bid in self.bids if bid > 0)


@dataclass(frozen=True)
class Verdict:
    """Why the rules cannot produce a hand, or else what the hand adds to the game's counters."""

    fault: str = ""
    counts: Mapping[str, int] = field(default_factory=dict)


class ScoreCheck(Generic[Book]):
    """Checks the hands of a score sheet under one rulebook. A game overrides `_judge`."""

    is_strict = False  # whether the scores of a hand depend on each other, so that few are possible
    # The natural logarithm of how many times likelier a hand is to pass than other numbers are.
    evidence_of_passing = 2.0
    blank_is_zero = False  # whether the check is strict enough to take an empty cell for a 0
    may_use_tenths = False  # whether people may write 41 points as 4.1
    has_sizes = False  # whether the hands of a game differ in size
    has_bids = False
    special_bids: Mapping[str, int] = {}  # by the words that people write for them
    spare_tricks = 0  # a side that bids well takes up to so many tricks more than it bids

    def __init__(self, book: Book, largest_score: int) -> None:
        self.book, self.largest_score, self.most_hands = book, largest_score, book.max_hands
        self.has_scores_in_python = bool(book.has_hook[SCORE])
        self._verdicts: dict[object, Verdict] = {}
        self._bids: dict[tuple[str, str, str], Bid | None] = {}

    def judge(self, scores: Numbers, bids: Sequence[Bid | None] = ()) -> Verdict:
        """A rule in Python may give any score, so under one every hand passes."""
        if (key := (scores, tuple(bids))) not in self._verdicts:
            known = tuple((bid.contract, sum(bid.tricks)) for bid in bids if bid and bid.tricks)
            contracts = known if len(known) == len(scores) else ()
            is_free = self.has_scores_in_python
            self._verdicts[key] = Verdict() if is_free else self._judge(scores, contracts)
        return self._verdicts[key]

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        is_too_large = max(map(abs, scores)) > 2 * self.largest_score
        return impossible(scores) if is_too_large else Verdict()

    @property
    def usual_hands(self) -> int:
        """After so many hands a game ends, unless it goes on for a tie."""
        return self.most_hands

    @property
    def tricks_in_every_hand(self) -> int:
        """It is 0 if the hands differ in size, or have no tricks to write down."""
        return 0

    def keys_for(self, sizes: Sequence[int]) -> dict[str, object]:
        """Return the rule keys that give a game hands of these sizes."""
        return {}

    def read_bid(self, bid: str, tricks: str = "", is_set: str = "") -> Bid | None:
        """Read cells such as 4, "3+2" or "4/nil". Return None if the bid cannot be read."""
        if (key := (bid, tricks, is_set)) not in self._bids:
            bids, taken = self._parts(bid, self.special_bids), self._parts(tricks, {})
            flag = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
            self._bids[key] = Bid(bids, taken, flag.get(is_set.lower())) if bids else None
        return self._bids[key]

    @staticmethod
    def _parts(text: str, words: Mapping[str, int]) -> tuple[int, ...]:
        parts = [part.strip() for part in re.split(r"[+/&]", text.lower().replace("_", " "))]
        numbers = (re.fullmatch(r"([0-9]{1,2})(\.0+)?", part) for part in parts)
        found = [
            int(n[1]) if n else words.get(part) for part, n in zip(parts, numbers, strict=True)
        ]
        return () if None in found else tuple(n for n in found if n is not None)

    def is_made(self, bid: Bid) -> bool | None:
        """Whether a side made its bid, or None if the sheet does not tell."""
        return None if bid.is_set is None else not bid.is_set

    def scores_of(self, bids: Sequence[Bid], hand: int, carried: dict[int, int]) -> Numbers | None:
        """Score a game's hand of this number, from 0, or return None if the bids tell too little.

        `carried` has what each side takes from hand to hand, such as its bags, and is updated.
        """
        raise NotImplementedError

    @property
    def resets(self) -> Mapping[int, int]:
        """The totals that fall back when a side reaches them exactly, and what they fall to."""
        return {}

    @property
    def has_unseen_endings(self) -> bool:
        """Whether a game can end for a reason that its totals do not show."""
        return bool(self.book.has_hook[IS_OVER] or self.book.has_hook[HAS_LOST])


def impossible(scores: Numbers) -> Verdict:
    return Verdict(f"no hand gives the scores {listed([str(score) for score in scores])}")
