"""The situations that all games with bids and trumps share."""

from collections.abc import Callable, Sequence
from typing import Any

from simcore.cards.sets import (
    ACES,
    KINGS,
    SPADES,
    Cards,
    below,
    count,
    first,
    highest,
    last,
    only_if,
)
from simcore.engine.guides import Situation
from simcore.tricks.codes import NO_BID
from simcore.tricks.guides.habits import Facts, TrickHabits
from simcore.tricks.hand.bidding import bid_bit, contract_tricks, is_nil
from simcore.tricks.view import TrickRules


class BiddingFacts(Facts):
    def __init__(self, table: Any, own: Any, decision: int, habits: Any) -> None:
        super().__init__(table, own, decision, habits)
        self.needed = table.contracts[own.side] - contract_tricks(table, own.side)
        plays_for_tricks = not is_nil(table.bids[own.seat])
        self.needs_tricks = plays_for_tricks and self.needed > 0
        self.has_enough = plays_for_tricks and self.needed <= 0
        self.is_ours = self.winner >= 0 and table.rules.side_of[self.winner] == own.side
        self.plain = self.legal & ~self.trumps

    @property
    def bids_above_count(self) -> int:
        """The bids above a plain count: the aces, the kings, and the trumps beyond three."""
        tricks = count(self.hand & (ACES | KINGS)) + max(count(self.hand & self.trumps) - 3, 0)
        return -bid_bit(tricks + 1)

    @property
    def is_last_to_bid(self) -> bool:
        return list(self.table.bids[: self.players]).count(NO_BID) == 1

    @property
    def unbid_share(self) -> float:
        """The part of the hand's tricks that nobody has bid for yet."""
        return float(1 - sum(self.table.contracts[: self.players]) / self.table.hand_size)

    @property
    def under_kings(self) -> Cards:
        """The plain cards below a king of this hand whose ace is still out."""
        kings = self.hand & KINGS & ~self.trumps & self.out >> 1
        return below(first(kings)) | below(last(kings)) if kings else 0


def bidding_higher(when: str, holds: Callable[[Any], bool]) -> Situation:
    """Return a situation in which one may bid more than a plain count of one's hand, or not."""
    plain = "your aces, kings and {trump}s beyond three"
    ways = f"bid higher than {plain}", f"bid no higher than {plain}"
    return Situation(
        "bid", when, ways, lambda f: holds(f) and f.bids_above_count, is_on_the_card=True
    )


_TAKE, _RUFF = ("take the trick", "duck"), ("trump the trick", "discard")
_NEEDS, _HAS = "while you need tricks", "once you have the tricks that you bid"

# fmt: off
BIDDING_SITUATIONS = (
    bidding_higher("with any hand", lambda f: True),
    bidding_higher("bidding last when over a third of the tricks are unbid",
                   lambda f: f.is_last_to_bid and f.unbid_share > 1 / 3),
    bidding_higher("bidding last when at most a sixth of the tricks are unbid",
                   lambda f: f.is_last_to_bid and f.unbid_share <= 1 / 6),
    Situation("lead", f"on lead with an ace outside {{trump}}s {_NEEDS}",
              ("lead the ace", "lead another card"),
              lambda f: only_if(f.needs_tricks, f.plain & ACES)),
    Situation("lead", f"on lead with a single card of a suit and a {{trump}} {_NEEDS}",
              ("lead the single card", "lead another card"),
              lambda f: only_if(f.needs_tricks and f.hand & f.trumps,
                                f.plain & f.suits_of_length(1, 1))),
    Situation("lead", "on lead with a king whose ace is still out",
              ("lead a low card of that suit", "lead another card"), lambda f: f.under_kings),
    Situation("lead", f"on lead with the highest {{trump}} left {_NEEDS}",
              ("lead it", "lead another card"),
              lambda f: only_if(f.needs_tricks and f.legal & f.trumps, f.top_cards & f.trumps)),
    Situation("lead", "on lead with three or more {trump}s",
              ("lead a {trump}", "lead another suit"),
              lambda f: only_if(count(f.hand & f.trumps) >= 3, f.trumps)),
    Situation("lead", f"on lead with a suit that a rival lacks {_NEEDS}",
              ("lead that suit", "lead another suit"),
              lambda f: only_if(f.needs_tricks, f.plain & f.voids_of(partners=False))),
    Situation("lead", f"on lead with the highest card of a suit {_HAS}",
              ("lead it", "lead a lower card"), lambda f: f.has_enough and f.top_cards),
    Situation("follow", "second to play, holding the king while the ace is out",
              ("play the king", "play low"),
              lambda f: only_if(f.turn == 1 and f.needs_tricks, f.winners & KINGS & f.out >> 1)),
    Situation("follow", f"second to play, holding the highest card of the suit {_NEEDS}",
              ("play it", "play lower"),
              lambda f: f.turn == 1 and f.needs_tricks and f.winners & f.top_cards),
    Situation("follow", f"when you can beat a rival's card with others still to play {_NEEDS}",
              ("beat it", "duck"),
              lambda f: only_if(f.needs_tricks and not (f.is_last or f.is_ours), f.winners)),
    Situation("follow", f"last to play, when you can beat a rival {_NEEDS}", _TAKE,
              lambda f: only_if(f.needs_tricks and f.is_last and not f.is_ours, f.winners)),
    Situation("follow", f"when you can beat a rival's card {_HAS}", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours, f.winners)),
    Situation("follow", f"taking a trick from the last seat {_NEEDS}",
              ("use your lowest card that wins", "use a higher card"),
              lambda f: only_if(f.needs_tricks and f.is_last, first(f.winners)),
              lambda f: f.winners),
    Situation("follow", f"losing a trick {_NEEDS}", ("play your lowest card", "play a higher one"),
              lambda f: only_if(f.needs_tricks, first(f.ducks)), lambda f: f.ducks),
    Situation("follow", f"losing a trick {_HAS}",
              ("play your highest card that loses", "play a lower one"),
              lambda f: only_if(f.has_enough, last(f.ducks)), lambda f: f.ducks),
    Situation("discard", f"when you can trump a rival's card {_NEEDS}", _RUFF,
              lambda f: only_if(f.needs_tricks and not f.is_ours, f.winners)),
    Situation("discard", f"when you can trump a rival's card {_HAS}", _RUFF,
              lambda f: only_if(f.has_enough and not f.is_ours, f.winners)),
    Situation("discard", f"trumping a trick {_NEEDS}",
              ("use your lowest {trump} that wins", "use a higher {trump}"),
              lambda f: only_if(f.needs_tricks, first(f.winners)), lambda f: f.winners),
    Situation("discard", f"discarding with a {{trump}} in hand {_NEEDS}",
              ("discard from your shortest suit", "discard from another suit"),
              lambda f: f.needs_tricks and f.hand & f.trumps and f.shortest_suit(f.plain),
              lambda f: f.plain),
    Situation("discard", f"discarding {_HAS}", ("discard your highest card", "discard a lower one"),
              lambda f: only_if(f.has_enough, highest(f.plain)), lambda f: f.plain),
)
# fmt: on


class BiddingHabits(TrickHabits):
    facts: type[Facts] = BiddingFacts

    def words_for(self, books: Sequence[Any]) -> dict[str, str]:
        return {"trump": trump_word(books[0])}


def trump_word(book: TrickRules) -> str:
    return "spade" if book.trumps == SPADES else "trump"
