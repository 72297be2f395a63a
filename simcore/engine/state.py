"""The part of a game's rules and state that every game has, and what a game must add to it."""

import pkgutil
from typing import Annotated, Any, TypeVar

from simcore.cards.sets import Card, Cards, Holding
from simcore.cards.streams import Stream, branch_off, derive
from simcore.compiler.primitives import inline, like, multiply_add, scratch, where
from simcore.compiler.structs import AnyStruct, Array, Struct, Structs
from simcore.engine.view_text import view_text
from simcore.errors import unknown

USUAL_SEATS = 6  # the largest table of most games. The capacity of a game's `Layouts` is its own.
MAX_HANDS = 1000
MEMORY_SIZE = 48
MOST_TRAITS = 26
NEVER = 2**40  # stands for a limit that is switched off: no total or count gets this far
NOBODY = -1
_blank = Struct.__new__
NO_DECISION = -1  # nobody is to move, as when a hand is over
DEFAULT_GAME, DEFAULT_PRESET = "hearts", "spardame"

# The functions that a rule file in Python may have. The engine calls them as hooks.
_SEAT_HOOKS = ("allow_cards", "allow_pass", "allow_bid", "redeal")
HOOKS = (*_SEAT_HOOKS, "score", "is_over", "has_lost", "carry_bags")
ALLOW_CARDS, ALLOW_PASS, ALLOW_BID, REDEAL = range(len(_SEAT_HOOKS))
END_HOOKS = SCORE, IS_OVER, HAS_LOST, CARRY_BAGS = range(len(_SEAT_HOOKS), len(HOOKS))
EARLIER_HANDS = 4  # a rule in Python can look so many hands back


def each_seat(most_seats: int) -> int:
    """Stand for the length of an array that has an item for each seat of the largest table."""
    return most_seats


BySeat = Annotated[Array[int], each_seat]
BySide = BySeat
HoldingBySeat = Annotated[Array[Holding], each_seat]


class Rules(Struct):
    """A rule set as the engine and the strategies read it, which is called its rulebook."""

    _is_setting = True

    players: int
    sides: int
    team_size: int
    side_of: BySeat
    deck: Cards
    deck_twice: Cards
    high_deuces: int  # how many deuces rank above the ace of spades, which moves their bits
    sign: int  # 1 where the highest total wins, and -1 where the lowest does
    target: int
    floor: int
    play_on: bool
    max_hands: int
    cycle_length: int  # after so many hands, what changes from hand to hand starts again
    unit_points: float  # a learner counts scores in such units, 26 of which make a big hand
    per_unit: int  # 2**20 divided by that
    trait_count: int
    trait_rows: Annotated[Array[int], MOST_TRAITS]  # see `encoding.Trait`
    groups: int  # a bit for each of the learner's `rule_groups` that these rules belong to
    close_margin: int  # a game that is won by no more than this ends close
    lead_band_width: int  # in points, for the statistics of the lead at halfway
    has_hook: Annotated[Array[bool], len(HOOKS)]
    redeals: bool  # whether some deals are thrown in
    has_python: bool  # whether it has any hook
    asks_at_the_end: bool  # whether it has one that is called when a hand is over
    hooks_address: int  # it is set only in a rulebook that is linked to its Python

    @property
    def whole_win(self) -> int:
        """Wins are counted in so many parts, which any number of sides can share evenly."""
        return 60 if self.sides <= 6 else 2520


Book = TypeVar("Book", bound=Rules)  # the rulebook of one game


class Seat(Struct):
    """What only one player knows."""

    _writable = ("stream", "memory")
    _card_fields = "hand legal twice"

    hand: Cards
    legal: Cards  # the cards to choose from, if the decision is about cards
    stream: Stream
    seat: int
    side: int
    twice: Cards
    count: int  # how many cards are to be picked; 0 for a decision of one move
    params_address: int
    ratings_address: int  # of the moves that its strategy is asked to rate
    memory: Annotated[Array[int], MEMORY_SIZE]


class Outcome(Struct):
    """How an earlier hand of the game went."""

    scores: BySide


class Table(Struct):
    """What every player knows."""

    dealer: int
    hand_number: int
    totals: BySide
    # These are kept only under rules in Python. The last hand comes first.
    earlier_hands: int
    earlier: Annotated[Structs[Outcome], EARLIER_HANDS]
    rules: Rules

    def note_outcome(self, outcome: Any) -> None:
        """Fill in the game's own fields of the outcome of a hand that is over."""

    def next_dealer(self) -> int:
        return seat_after(self.dealer, 1, self.rules.players)

    def has_reached_limit(self) -> bool:
        """Whether the game may end after the hand that has just been scored."""
        return has_reached_target(self)

    def standing(self, side: int) -> float:
        """Return a side's total, signed so that more is better, less any debts that it has."""
        return float(self.rules.sign * self.totals[side])

    def kind_of(self, own: Any, decision: int) -> int:
        """Return the place of this decision among the kinds that explain a duel."""
        return decision

    def picks_cards(self, decision: int) -> bool:
        """Whether the move is a set of `count` cards. A learner picks those one at a time."""
        return False

    def pick_card(self, picker: Any, card: Card) -> None:
        """Change a copy of a seat to how it is once this card of the set has been picked."""


class Events(Struct):
    """How often each rule has fired in this hand. A field here is a counter of the same name."""

    python: Annotated[Array[int], len(HOOKS)]  # how often each hook changed something
    # Under a score function: the highest score less the lowest, by the keys and by the function.
    score_ranges: Annotated[Array[int], 2]


class HandLog(Struct):
    """All that a game record tells of one hand."""

    game: int
    hand_number: int
    dealer: int
    winners: int
    scores: BySide
    totals: BySide


class State(Struct):
    """A game between two decisions, hidden cards included.

    A state always shows the next question: `to_move`, `decision`, and in that seat what is legal.
    It owns no address, so a copy of its bytes is an independent game.
    """

    to_move: int
    decision: int
    table: Table
    seats: Annotated[Structs[Seat], each_seat]
    deal_key: int
    choice_key: int
    cycle_start: int  # the place of the first hand in the rules' cycle
    shuffle: Stream
    choices: Stream
    has_gifts: bool
    gifts: HoldingBySeat  # cards that a seat is always dealt
    dealt: HoldingBySeat
    scores: BySide
    contenders: int  # a bit for each side that may still win, if scoring has ended the game
    is_capped: bool  # whether the game ended only because it had its most hands
    winners: int  # a bit for each side; 0 while the game goes on
    events: Events

    def clear_game(self) -> None:
        """Reset what the game carries from hand to hand, besides the totals."""

    def clear_hand(self) -> None:
        """Wipe every trace of the last hand, which in duplicate play may have been this deal."""
        raise NotImplementedError

    def deal(self) -> None:
        """Fill `dealt`, and whatever else chance decides before the first move."""
        raise NotImplementedError

    def is_misdeal(self) -> bool:
        """Whether the cards in `dealt` would have been dealt again."""
        return False

    def open_hand(self) -> None:
        """Give the players their cards, and ask the first question."""
        raise NotImplementedError

    def apply(self, move: int) -> bool:
        """Make the move, and ask the next question or score the hand.

        An illegal move changes nothing, and gives False.
        """
        raise NotImplementedError

    def play_hand(self, lineup: Any) -> None:
        """Play the rest of the hand. A game may put a faster loop of its own here."""
        lineup.play_hand(self)

    def log_hand(self, log: Any) -> None:
        """Fill in the game's own fields of the log of a hand that is over."""
        raise NotImplementedError

    def note_chances(self, seat: int, chances: Any) -> None:
        """Count how a scored hand went for a seat, for each chance that the game declares."""


class View(Struct):
    """All that one seat knows. Compiled code reads it in place, and plain Python gets a copy."""

    _parts = (Table, Seat)

    def __new__(cls, *_: Any, **given: Any) -> Any:
        """A view that a user makes by hand belongs to the game of its rules."""
        if hasattr(cls, "_fields_"):
            return super().__new__(cls)
        usual = pkgutil.resolve_name(f"simcore.games.{DEFAULT_GAME}:LAYOUTS")
        layouts = getattr(given.get("rules"), "_layouts", usual)
        return super().__new__(layouts[View])

    def __init__(self, *parts: Struct, **given: Any) -> None:
        for name in given:  # ctypes would keep any keyword as an attribute of its own
            if name != "params" and not hasattr(type(self), name):
                known = [each for each in dir(type(self)) if not each.startswith("_")]
                raise unknown("field of a view", name, known, "the docs list them")
        super().__init__(*parts, **given)

    def __repr__(self) -> str:
        return view_text(self, [like(self, part) for part in self._parts])


def copy_view(layout: type[View], table: Table, seat: Seat) -> Any:
    view: Any = _blank(layout)  # with no keywords to check, this is quicker than the constructor
    view._part0, view._part1 = table, seat
    return view


def view_of(state: State) -> Any:
    """Return a copy of what the seat to move knows."""
    return copy_view(like(state, View), state.table, state.seats[state.to_move])


def copy_of(original: AnyStruct) -> AnyStruct:
    """Return an independent copy of a struct. This is for plain Python."""
    return type(original).from_buffer_copy(original)


def seat_after(seat: int, steps: int, players: int) -> int:
    """Return the seat this many places to the left, for at most one round."""
    ahead = seat + steps
    return ahead & 3 if players == 4 else where(ahead >= players, ahead - players, ahead)


class _Standings(Struct):
    by_side: Annotated[Array[float], each_seat]


def standing_edge(table: Table, side: int) -> float:
    """Return the edge that a side has in the game so far, by `Table.standing`."""
    standings = scratch(like(table, _Standings)).by_side
    for each in range(table.rules.sides):
        standings[each] = table.rules.sign * table.standing(each)
    return edge(table.rules, standings, side)


def reaches_limit(total: int, target: int, floor: int) -> bool:
    return (total >= target) | (total <= floor)


def has_reached_target(table: Table) -> bool:
    """Whether a total has reached the target, or has fallen to the floor."""
    rules, reached = table.rules, False
    for side in range(rules.sides):
        reached |= reaches_limit(table.totals[side], rules.target, rules.floor)
    return reached


def edge(rules: Rules, scores: Any, side: int) -> float:
    """Return a side's score against the mean of the other sides', signed so that more is better."""
    lead = 0.0
    for other in range(rules.sides):
        lead += scores[side] - scores[other]
    return rules.sign * lead / (rules.sides - 1)


@inline
def ask(state: State, seat: int, decision: int) -> None:
    """Make this the next decision, with a random stream of its own."""
    state.to_move, state.decision = seat, decision
    branch_off(state.choices, state.seats[seat].stream)


def choice_stream(choice_key: int, hand_number: int, in_play: bool) -> int:
    """Return the start of a hand's random stream for decisions.

    A hand has two such streams, so that its card play does not depend on what came before.
    """
    return derive(choice_key, multiply_add(hand_number, 2, 1 if in_play else 0))


def add_cards(seat: Seat, cards: Cards, twice: Cards) -> None:
    seat.twice |= twice | seat.hand & cards
    seat.hand |= cards


def remove_cards(seat: Seat, cards: Cards) -> None:
    """Take one copy of each from the hand."""
    seat.hand ^= cards & ~seat.twice
    seat.twice &= ~cards
