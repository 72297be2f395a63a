"""The situations that all games with bids and trumps share."""

from collections.abc import Callable, Iterator, Sequence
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
from simcore.engine.guides import Situation, or_not
from simcore.tricks.codes import BID, NO_BID
from simcore.tricks.guides.habits import Facts, TrickHabits
from simcore.tricks.hand.bidding import bid_bit, contract_tricks, is_nil, turn_of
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
    return Situation("bid", when, ways, lambda f: holds(f) and f.bids_above_count)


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
              or_not("lead the ace"),
              lambda f: only_if(f.needs_tricks, f.plain & ACES),
              why=("An ace is safest early, before anyone can trump it.",
                   "Kept back, the ace can catch a rival's king, and it gets you the lead later.")),
    Situation("lead", f"on lead with a single card of a suit and a {{trump}} {_NEEDS}",
              or_not("lead the single card"),
              lambda f: only_if(f.needs_tricks and f.hand & f.trumps,
                                f.plain & f.suits_of_length(1, 1)),
              why=("Once the suit is gone, you can trump it.",
                   "Your {trump}s win more tricks when you are not in a hurry to use them.")),
    Situation("lead", "on lead with a king whose ace is still out",
              or_not("lead a low card of that suit"), lambda f: f.under_kings,
              why=("That drives out the ace, and your king wins later.",
                   "A king wins more often when someone else opens its suit.")),
    Situation("lead", f"on lead with the highest {{trump}} left {_NEEDS}",
              or_not("lead it"),
              lambda f: only_if(f.needs_tricks and f.legal & f.trumps, f.top_cards & f.trumps),
              why=("It cannot lose, and it draws the rivals' {trump}s.",
                   "It will win whenever you want, so take the doubtful tricks first.")),
    Situation("lead", "on lead with three or more {trump}s",
              or_not("lead a {trump}"),
              lambda f: only_if(count(f.hand & f.trumps) >= 3, f.trumps),
              why=("Drawing the rivals' {trump}s protects your high cards.",
                   "Your {trump}s win more tricks by trumping than by being led.")),
    Situation("lead", f"on lead with a suit that a rival lacks {_NEEDS}",
              or_not("lead that suit"),
              lambda f: only_if(f.needs_tricks, f.plain & f.voids_of(partners=False)),
              why=("The rival must spend a {trump} or let you win.",
                   "The rival would trump it, or shed a loser for free.")),
    Situation("lead", f"on lead with the highest card of a suit {_HAS}",
              or_not("lead it"), lambda f: f.has_enough and f.top_cards,
              why=("It would win anyway, so get rid of it while you choose what follows.",
                   "That card would win a trick that you do not want.")),
    Situation("follow", "second to play, holding the king while the ace is out",
              ("play the king", "play low"),
              lambda f: only_if(f.turn == 1 and f.needs_tricks, f.winners & KINGS & f.out >> 1),
              why=("The king wins if the ace is not behind you.",
                   "The ace may be behind you, and the king can win later.")),
    Situation("follow", f"second to play, holding the highest card of the suit {_NEEDS}",
              or_not("play it"),
              lambda f: f.turn == 1 and f.needs_tricks and f.winners & f.top_cards,
              why=("A sure trick now may be trumped later.",
                   "The card will still win later, and may catch a higher one.")),
    Situation("follow", f"when you can beat a rival's card with others still to play {_NEEDS}",
              ("beat it", "duck"),
              lambda f: only_if(f.needs_tricks and not (f.is_last or f.is_ours), f.winners),
              why=("You either win the trick, or force out a higher card.",
                   "A later player would often beat you, and your high card would be wasted.")),
    Situation("follow", f"last to play, when you can beat a rival {_NEEDS}", _TAKE,
              lambda f: only_if(f.needs_tricks and f.is_last and not f.is_ours, f.winners),
              why=("Nobody plays after you, so the trick is certain.",
                   "You will get your tricks anyway, and may get too many.")),
    Situation("follow", f"when you can beat a rival's card {_HAS}", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours, f.winners),
              why=("It keeps a trick from the rivals.",
                   "A trick beyond your bid does you more harm than good.")),
    Situation("follow", f"taking a trick from the last seat {_NEEDS}",
              or_not("use your lowest card that wins"),
              lambda f: only_if(f.needs_tricks and f.is_last, first(f.winners)),
              lambda f: f.winners,
              why=("Your higher cards can win other tricks.",
                   "A high card that you keep may win a trick too many.")),
    Situation("follow", f"losing a trick {_NEEDS}", or_not("play your lowest card"),
              lambda f: only_if(f.needs_tricks, first(f.ducks)), lambda f: f.ducks,
              why=("Your higher cards may still win tricks.",
                   "A middle card that you keep may win a trick too many.")),
    Situation("follow", f"losing a trick {_HAS}",
              or_not("play your highest card that loses"),
              lambda f: only_if(f.has_enough, last(f.ducks)), lambda f: f.ducks,
              why=("You shed a card that could win later, and keep a low one to duck with.",
                   "The higher card may still stop a rival.")),
    Situation("discard", f"when you can trump a rival's card {_NEEDS}", _RUFF,
              lambda f: only_if(f.needs_tricks and not f.is_ours, f.winners),
              why=("A small {trump} is best spent on a trick that it wins.",
                   "You shed a loser, and the {trump} can win later.")),
    Situation("discard", f"when you can trump a rival's card {_HAS}", _RUFF,
              lambda f: only_if(f.has_enough and not f.is_ours, f.winners),
              why=("It keeps a trick from the rivals.",
                   "You avoid a trick beyond your bid, and shed a card that might win one.")),
    Situation("discard", f"trumping a trick {_NEEDS}",
              or_not("use your lowest {trump} that wins"),
              lambda f: only_if(f.needs_tricks, first(f.winners)), lambda f: f.winners,
              why=("Your higher {trump}s can win other tricks.",
                   "A high {trump} is less likely to be overtrumped, or to win a trick too many "
                   "later.")),
    Situation("discard", f"discarding with a {{trump}} in hand {_NEEDS}",
              or_not("discard from your shortest suit"),
              lambda f: f.needs_tricks and f.hand & f.trumps and f.shortest_suit(f.plain),
              lambda f: f.plain,
              why=("Once that suit is gone, you can trump it.",
                   "The short suit's cards are worth more than a chance to trump.")),
    Situation("discard", f"discarding {_HAS}", or_not("discard your highest card"),
              lambda f: only_if(f.has_enough, highest(f.plain)), lambda f: f.plain,
              why=("That card is the likeliest to win a trick that you do not want.",
                   "The high card may still stop a rival, or be safe behind low ones.")),
)
# fmt: on


_BY_STRENGTH = "with a weak hand", "with an average hand", "with a strong hand"
_BY_SEAT = "as the first to bid", "from a middle seat", "as the last to bid"
_WEAK_BELOW, _STRONG_ABOVE = 0.75, 1.2


class BiddingHabits(TrickHabits):
    facts: type[Facts] = BiddingFacts
    bid_groups = ("with any hand", *_BY_STRENGTH, *_BY_SEAT)

    def bidding_errors(self, state: Any, move: int, usual: int) -> Iterator[tuple[str, int]]:
        """A hand's strength is the usual bid, against an even share of the tricks."""
        if state.decision != BID:
            return
        table, players = state.table, state.table.rules.players
        share, turn = max(usual, 0) * players / table.hand_size, turn_of(table, state.to_move)
        strength = _BY_STRENGTH[(share >= _WEAK_BELOW) + (share > _STRONG_ABOVE)]
        for group in (self.bid_groups[0], strength, _BY_SEAT[(turn > 0) + (turn == players - 1)]):
            yield group, max(move, 0) - max(usual, 0)

    def words_for(self, books: Sequence[Any]) -> dict[str, str]:
        return {"trump": trump_word(books[0])}


def trump_word(book: TrickRules) -> str:
    return "spade" if book.trumps == SPADES else "trump"
