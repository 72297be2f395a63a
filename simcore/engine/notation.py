"""How a game writes its moves, questions and records, and how it shows them to people."""

import itertools
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from simcore.cards.notation import CardNames, names_in
from simcore.cards.sets import Card
from simcore.compiler.lanes import WIDTH
from simcore.engine.course import is_decided
from simcore.engine.state import IS_OVER, Rules, State, Table, has_reached_target
from simcore.errors import InputError
from simcore.fields import Fields
from simcore.formats import FORMAT, Json
from simcore.keys import Values
from simcore.results import judging
from simcore.results.common import Answer
from simcore.text import counted, joined

PERSON = "You"  # how the person at the table is named among the players
QuestionWriter: TypeAlias = Callable[[Any, int, int], bytes]  # takes a view, a decision and a seed

_COMPASS = {
    2: "North",
    3: "West East",
    4: "West North East",
    5: "West Northwest Northeast East",
    6: "Southwest Northwest North Northeast Southeast",
    7: "Southwest West Northwest Northeast East Southeast",
    8: "Southwest West Northwest North Northeast East Southeast",
    9: "SSW Southwest West Northwest Northeast East Southeast SSE",
    10: "SSW Southwest West Northwest North Northeast East Southeast SSE",
}


def compass_names(players: int, own: int) -> list[str]:
    """Name the seats as the person at one of them sees them, who sits south."""
    names = [PERSON, *_COMPASS[players].split()]
    return [names[seat - own] for seat in range(players)]


@dataclass(frozen=True)
class Decision:
    """One kind of question that a game asks. A function's view is that of the seat to move."""

    ask: str  # its name in JSON
    function: str  # the name of the strategy's function that answers it
    # For advice and reviews, such as "Play" and "played". The first is empty if a move has a verb.
    verbs: tuple[str, str]
    task: Callable[[Any], str]  # continues "The seat is to …"
    answers: Callable[[Any], Sequence[int | str]]  # the legal ones
    read: Callable[[Any, CardNames], int]  # reads one item of an answer
    name: Callable[[int, CardNames], Answer]
    refusal: Callable[[Any, int], str]  # continues "The seat …", for a move that is not legal
    excess: Callable[[Any], str] = lambda _: "makes more moves than are left"  # continues it too
    is_card: bool = False  # whether the move is just one of the seat's `legal` cards


@dataclass(frozen=True)
class DecisionKind:
    """A kind of decision by which a duel is explained."""

    words: str  # such as "in passing"
    decisions: Collection[int]


class Notation:
    """A game's decisions, and the questions that outside bots are asked."""

    decisions: Sequence[Decision]
    kinds: Mapping[str, DecisionKind]  # in the order in which `Table.kind_of` numbers them

    possible: Sequence[int]  # the decisions that come up under some rules of this game

    @cached_property
    def functions(self) -> dict[int, str]:
        """The name of a strategy's function for each possible decision."""
        return {decision: self.decisions[decision].function for decision in self.possible}

    def decisions_asked(self, book: Any) -> set[int]:
        """Return the decisions that can come up under these rules."""
        return set(self.possible)

    def question(self, view: Any, decision: int) -> Json:
        """Return an outside bot's question, but for its `rules` and `seed`. A game adds to this."""
        return {
            "format": FORMAT,
            "ask": self.decisions[decision].ask,
            "seat": view.seat,
            "dealer": view.dealer,
            "totals": view.totals[: view.rules.sides],
            "hand_number": view.hand_number,
            "hand": names_in(view.rules).listed(view.hand, view.twice),
            "legal": self.decisions[decision].answers(view),
        }

    def read_question(self, asked: Json, book: Any) -> State:
        """Return a state that asks this question. It holds only the cards of the seat to move."""
        raise NotImplementedError

    def question_writer(self, rules: Values, is_asked_every_turn: bool) -> QuestionWriter:
        """Return what writes one seat's questions as lines."""

        def line(view: Any, decision: int, seed: int) -> bytes:
            asked = self.question(view, decision) | {"rules": rules, "seed": seed}
            return f"{json.dumps(asked)}\n".encode()

        return line

    def read_answer(self, answer: Any, decision: int, names: CardNames) -> list[int]:
        """Return the engine's moves for one answer. The engine has still to judge them."""
        if isinstance(answer, list) and len(answer) == 1:
            (answer,) = answer
        return [self.decisions[decision].read(answer, names)]

    def is_whole_answer(self, moves: list[int], view: Any, decision: int) -> bool:
        """Whether the engine will ask an outside bot for just these moves, one after another."""
        return len(moves) == 1

    def list_answers(self, answers: Sequence[object]) -> str:
        return joined(answers)

    def cards_in_view(self, view: Any) -> dict[str, Sequence[object]]:
        """Return labelled lists of the cards that best tell a position in an error message."""
        return {"holding": names_in(view.rules).listed(view.hand, view.twice)}

    def rule_position(self, hook: int, view: Any, arguments: Sequence[int]) -> list[str]:
        """Say where a rule in Python failed, beyond the hand's number and the totals."""
        return []

    def describe_position(self, view: Any, decision: int) -> str:
        asked = self.decisions[decision]
        lists = self.cards_in_view(view)
        parts = [f"{label}: {joined(items)}" for label, items in lists.items() if items]
        parts.append(f"legal: {self.list_answers(asked.answers(view))}")
        start = f"hand {view.hand_number + 1}, seat {view.seat} to {asked.task(view)}"
        return "; ".join([start, *parts])


@dataclass(frozen=True, kw_only=True)
class RecordedHand:
    """A hand of a game record, as it has been read. What is None was left out."""

    dealer: Any = None  # it is worked out if it was left out
    scores: list[int] | None = None
    others: Json = field(default_factory=dict)  # the fields that are not ours
    is_assumed: bool = False  # whether another reading of the hand would fit the record as well
    is_guessed: bool = False  # whether cards that cannot change the score had to be made up


def check_deal_sizes(deal: Sequence[Sequence[Card]], size: int) -> None:
    for seat, cards in enumerate(deal):
        if len(cards) != size:
            raise InputError(f"seat {seat} is dealt {counted(len(cards), 'card')}, not {size}")


class Records:
    """How a game's hands are written to records and tables, and followed from records."""

    # The notices for hands that are assumed, and for those that are guessed. {} lists the hands.
    assumption = guess = ""
    left_open = ""  # continues "Too many hands …", if no reading of a record can be found in time

    def read_hand(self, fields: Fields, book: Any) -> RecordedHand:
        """Take the game's own fields of a recorded hand."""
        raise NotImplementedError

    def complete(self, hands: list[Any], book: Any) -> list[list[RecordedHand]]:
        """Return each way to fill in what each hand leaves out. The likeliest way comes first."""
        stated = [hand.dealer - n for n, hand in enumerate(hands) if hand.dealer is not None]
        first = stated[0] if stated else book.players - 1
        dealers = (
            first + n if hand.dealer is None else hand.dealer for n, hand in enumerate(hands)
        )
        return [[replace(hand, dealer=next(dealers) % book.players)] for hand in hands]

    def start_with(self, deal: list[list[Card]], stepper: Any) -> None:
        """Start a game's first hand with these cards. The rest of the deal is left to chance."""
        raise NotImplementedError

    def fits_cycle(self, hand: Any, place: int, book: Any) -> bool:
        """Whether a hand can stand at this place of the rules' cycle."""
        return True

    def cycle_start(self, hands: Sequence[RecordedHand], book: Rules) -> int:
        """A record may begin anywhere in the cycle, as single hands do. The longest fit counts."""

        def fits(start: int) -> list[bool]:
            places = (place % book.cycle_length for place in itertools.count(start))
            return [self.fits_cycle(*pair, book) for pair in zip(hands, places, strict=False)]

        return max(range(book.cycle_length), key=fits)

    def set_up_hand(self, hand: Any, state: Any) -> None:
        """Put what chance did in a recorded hand into the state, or refuse it.

        The hand is None if the engine is about to deal one itself.
        """
        raise NotImplementedError

    def follow_hand(self, hand: Any, stepper: Any) -> Iterator[list[int]]:
        """Make the moves of a hand that has been started, and yield each answer beforehand."""
        raise NotImplementedError

    def write_hand(self, logged: Json, book: Any) -> Json:
        """Return the fields of a logged hand that stand between its dealer and its scores."""
        raise NotImplementedError

    def table_columns(self, log: Any, book: Any) -> dict[str, Any]:
        """Return the game's columns of the table of hands, with a row for each hand and side."""
        return {}


class Display:
    """How people are shown a game. Reports turn the codes of any cards into symbols."""

    typing_help: str  # says how to type a move
    script: Path  # draws a recorded hand on the card table; `reports/templates` has the rest
    step_names: tuple[str, str]  # of the card table's small step and its large one

    def remark(self, fields: Json) -> str:
        """Say what is special about the deal of a record or a question, such as its trumps."""
        return ""

    def course(self, logged: Json, book: Any) -> Json:
        """Return what `hand_lines` and the script need to know of a hand, besides its record."""
        return {}

    def scoring(self, logged: Json, book: Any) -> Json:
        """Return what the script needs to explain a hand's scores. A game may add fields."""
        return {"outcomes": [self.outcome(logged, book, side) for side in range(book.sides)]}

    def outcome(self, logged: Json, book: Any, side: int) -> str:
        """Say what a side's score came from, in words that continue "Seats 0 and 2"."""
        raise NotImplementedError

    def hand_lines(self, hand: Json, course: Json) -> Iterator[str]:
        """Show a recorded hand. The first line continues "Hand 1: seat 0 deals"."""
        raise NotImplementedError

    def open_table(self, state: Any, asked: Json) -> Iterator[str]:
        """Show a game in progress with every hand face up. `asked` is the next question."""
        raise NotImplementedError

    def stage(self, view: Any, asked: Json) -> str:
        """Say how far the hand has come, such as "trick 3". It is empty before play begins."""
        raise NotImplementedError

    def seat_facts(self, view: Any, asked: Json, seat: int) -> dict[str, str]:
        """Return what a person at the table is told of one seat, by heading."""
        raise NotImplementedError

    def arranged(self, cards: list[str]) -> list[str]:
        """Return a question's `hand` in the order in which a person would hold it."""
        raise NotImplementedError

    def hand_text(self, cards: list[str]) -> str:
        raise NotImplementedError

    def taken(self, view: Any) -> dict[str, list[int]]:
        """Return what each seat has taken in this hand, such as its tricks, by a noun for it."""
        return {}

    def position_text(self, asked: Json, taken: Mapping[str, list[int]], players: list[str]) -> str:
        """Say in a few short sentences what the seat of a question holds and sees."""
        raise NotImplementedError

    def private_notes(self, view: Any, asked: Json, players: list[str]) -> Iterator[str]:
        """Say what a person should remember that no card on the table shows."""
        return iter(())

    def table_notes(self, view: Any, asked: Json, players: list[str]) -> Iterator[str]:
        """Return the `private_notes`, and the further notes that a person at a terminal needs."""
        return self.private_notes(view, asked, players)

    def task(self, view: Any, asked: Json, players: list[str]) -> str:
        """Say what the person is to do."""
        raise NotImplementedError

    def prompt(self, view: Any, asked: Json, players: list[str]) -> str:
        """Return the `task` as a prompt for the terminal, with the legal answers."""
        raise NotImplementedError

    def cards_seen(self, before: Any, ask: str, move: Answer, stepper: Any) -> Json:
        """Return the `card` that a move puts on the table, and any trick's `winner`."""
        return {}

    def as_meant(self, typed: str, view: Any, asked: Json) -> str:
        """Return the move that a person means by a habitual short form."""
        return typed

    def narrate(self, before: Any, ask: str, move: Answer, stepper: Any, players: list[str]) -> str:
        """Tell what the whole table sees come of a move. `before` is the mover's earlier view."""
        raise NotImplementedError


@dataclass(frozen=True)
class Entry:
    """A part of a position that a person can lay out in a form.

    `name` is its option in `advise`, with a seat after a colon if each seat has its own. `kind` is
    cards, sequence (cards in order), card, choice, number, or numbers (one for each of `labels`).
    """

    name: str
    label: str
    kind: str
    labels: Sequence[str] = ()  # of a choice's values, or of the numbers
    blank: str = "0"  # stands for a number that is left empty; without it, the part must be told


def seats_from_you(book: Rules) -> list[str]:
    return compass_names(book.players, 0)


def sides_from_you(book: Rules) -> list[str]:
    return [" and ".join(seats_from_you(book)[side :: book.sides]) for side in range(book.sides)]


def check_game_goes_on(table: Table) -> None:
    """Refuse a position whose totals would have ended the game."""
    rules = table.rules
    if has_reached_target(table) and is_decided(table) and not rules.has_hook[IS_OVER]:
        is_high = max(table.totals[: rules.sides]) >= rules.target
        limit = f"target of {rules.target}" if is_high else f"floor of {rules.floor}"
        raise InputError(f"a total has reached the {limit}, so the game is over")


class Positions:
    """How advice reads a position, and which moves it tries there."""

    standing_fields: Collection[str] = ("totals",)  # given any of these, advice is for the game

    def read(self, given: Json, book: Any) -> State:
        """Return a state that asks the position's question. It holds only that seat's cards."""
        raise NotImplementedError

    def recall(self, given: Json, book: Any, seed: int, ways: int) -> list[State]:
        """Return the position's state. If it leaves something untold, return so many that fit."""
        return [self.read(given, book)]

    def entries(self, book: Any) -> Iterator[Entry]:
        """Yield what a person at seat 0 can tell of a position, the most needed first."""
        raise NotImplementedError

    def understood(self, state: Any, given: Json) -> str:
        """Repeat a position in one line, from the side of the seat to move."""
        raise NotImplementedError

    def gone(self, state: Any) -> set[str]:
        """Return the names of the cards that have been played."""
        return set()

    def moves(self, state: Any) -> dict[int, int]:
        """Return each legal move, with the one that stands for it among equal moves."""
        raise NotImplementedError

    def batch_size(self, state: Any) -> int:
        """Return how many deals to draw from one Markov chain. It may be fewer for many moves."""
        return WIDTH

    def settled(self, state: Any, move: int) -> set[str]:
        """Return the chances, and perhaps "wins", that are certain once this move is made."""
        return set()

    def flattery(self, state: Any) -> float:
        """Return by how many points the sampled deals flatter a move that is not `expert`'s."""
        return 0.0

    def place(self, state: Any) -> tuple[int, ...]:
        """Return numbers that tell a seat's decisions of one kind in a hand apart.

        The first is how many cards have been played.
        """
        raise NotImplementedError

    def moves_made(self, state: Any) -> int | None:
        """Return how many moves the hand has had, in a game where a turn has several."""
        return None

    def occasion(self, decision: judging.Decision, rules: Values) -> str:
        """Say when in its hand a reviewed decision came, such as "trick 3"."""
        raise NotImplementedError
