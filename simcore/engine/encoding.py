"""A decision as a learner's network gets it: lists of the features that hold.

A feature is a small table, such as "my length in a suit, by the number unseen". Each of its cells
is a row of the network's first layer, and an encoding lists the rows to add up.
"""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeAlias

import numpy as np

from simcore.compiler.primitives import (
    address_of,
    each_bit,
    inline,
    like,
    local,
    lowest_index,
    record_at,
    scratch,
)
from simcore.compiler.rows import Int16
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.state import (
    MOST_TRAITS,
    NEVER,
    USUAL_SEATS,
    Rules,
    State,
    Table,
    seat_after,
)

# A decision is in one of these contexts, each of which has its own upper layers. A game names them
# as it likes, but three are special to the learner.
CONTEXTS = 7
JOINT = 3  # several moves in a row are judged together, as the cards of a pass are
FITTED = 5  # a move's score is fitted to its advantage, as a bid's is
STANDING = 6  # the moves are the sides, and their scores give their chances to win

FEATURE_ROWS = 32_000  # the most that a game's features may have

MOST_MOVES = 30
_MOST_ROWS = 1536 + (MOST_MOVES + 1) * MOST_TRAITS

# The first row of a feature, and the sizes of its three dimensions.
Feature: TypeAlias = tuple[int, int, int, int]
# A feature, followed by the first row of its extra weights for the groups of house rules.
GroupedFeature: TypeAlias = tuple[int, int, int, int, int]


@dataclass(frozen=True)
class Trait:
    """A number that tells how a rule set differs from the game's usual rules.

    `bounds` cut its values into steps, each beginning with its bound. The default suits a switch.
    The step of the `usual` value is not noted, so the usual rules cost no time.
    """

    read: Callable[[Any], float]  # from a rulebook
    bounds: Sequence[float] = (1,)
    usual: float = 0

    def step_of(self, value: float) -> int:
        return bisect.bisect_right(self.bounds, value)


class FeatureSpace:
    """Hands out rows. Weights are stored under the names, so features can be added later.

    Each of the `rule_groups` tells whether a rulebook belongs to a group of house rules that call
    for a different way to play, such as those that make overtricks costly.
    """

    def __init__(
        self, start: "FeatureSpace | None" = None, rule_groups: Sequence[Callable[[Any], bool]] = ()
    ) -> None:
        self.features: dict[str, Feature] = dict(start.features) if start else {}
        self._rule_groups = rule_groups
        self._traits: list[tuple[Trait, Feature]] = []

    @property
    def size(self) -> int:
        return sum(a * b * c for _, a, b, c in self.features.values())

    def add(self, name: str, a: int, b: int = 1, c: int = 1) -> Feature:
        assert name not in self.features
        self.features[name] = self.size, a, b, c
        assert self.size <= FEATURE_ROWS
        return self.features[name]

    def add_grouped(self, name: str, a: int, b: int = 1, c: int = 1) -> GroupedFeature:
        """Add a feature that has a further row of weights for each cell in each group of rules."""
        feature = self.add(name, a, b, c)
        return *feature, self.add(f"{name}_by_group", len(self._rule_groups) * a, b, c)[0]

    def add_traits(self, traits: Mapping[str, Trait], move_kinds: int) -> None:
        """Add a feature for each trait. Each range of the trait's values gets one row of weights
        for the position, and one for each of the game's `move_kinds` kinds of move.
        """
        for name, trait in traits.items():
            feature = self.add(f"trait_{name}", len(trait.bounds) + 1, 1 + move_kinds)
            self._traits.append((trait, feature))
        assert len(self._traits) <= MOST_TRAITS

    def mark_rules(self, book: Rules) -> None:
        """Give a rulebook its groups, and the first row of each trait that is not the usual one."""
        book.groups = sum(has(book) << place for place, has in enumerate(self._rule_groups))
        for trait, (first, _, size, _) in self._traits:
            if (step := trait.step_of(trait.read(book))) != trait.step_of(trait.usual):
                book.trait_rows[book.trait_count] = first + step * size
                book.trait_count += 1


@struct
class Encoding(Struct):
    """The rows of the position come first, and then those of each move in turn.

    A move's rows begin with those of its suit, unless the move before it has the same.
    """

    rows: Annotated[Array[Int16], _MOST_ROWS]
    suit_ends: Annotated[Array[Int16], 32]
    ends: Annotated[Array[Int16], 32]
    context: int
    position_end: int
    move_count: int


class Writer(Protocol):
    """A writer receives a decision's features: first the position's, and then each move's.

    A writer is a local struct, which the compiler keeps in registers.
    """

    def add_row(self, row: int) -> None: ...

    def end_position(self, context: int) -> None: ...

    def start_suit(self) -> None:
        """The rows from here to the next move are shared by all moves up to the next suit."""

    def start_move(self, move: int) -> None: ...

    def end_move(self) -> None: ...

    def is_full(self) -> bool:
        """Whether there is no room for another move."""


@struct
class RowLister(Struct):
    """A writer that lists the rows in an `Encoding`."""

    address: int  # of the encoding
    row_count: int

    @inline
    def encoding(self) -> Encoding:
        return record_at(self.address, Encoding)

    @inline
    def add_row(self, row: int) -> None:
        self.encoding().rows[self.row_count] = row
        self.row_count += 1

    @inline
    def end_position(self, context: int) -> None:
        encoding = self.encoding()
        encoding.context, encoding.position_end, encoding.move_count = context, self.row_count, 0

    @inline
    def start_suit(self) -> None:
        """The encoding shows a new suit by the rows that come before a move."""

    @inline
    def start_move(self, move: int) -> None:
        encoding = self.encoding()
        encoding.suit_ends[encoding.move_count] = self.row_count

    @inline
    def end_move(self) -> None:
        encoding = self.encoding()
        encoding.ends[encoding.move_count] = self.row_count
        encoding.move_count += 1

    @inline
    def is_full(self) -> bool:
        return self.encoding().move_count >= MOST_MOVES


@inline
def note(writer: Writer, feature: Feature, a: int, b: int, c: int) -> None:
    """Note one cell of a feature. A number that is too large counts as the largest.

    None of the numbers may be negative.
    """
    first, a_size, b_size, c_size = feature
    writer.add_row(first + _cell(a_size, b_size, c_size, a, b, c))


@inline
def note_grouped(
    writer: Writer, rules: Rules, feature: GroupedFeature, a: int, b: int, c: int
) -> None:
    """Note one cell of a feature, and the same cell for each group that the rules belong to."""
    first, a_size, b_size, c_size, first_by_group = feature
    cell = _cell(a_size, b_size, c_size, a, b, c)
    writer.add_row(first + cell)
    for group in each_bit(rules.groups):
        writer.add_row(first_by_group + lowest_index(group) * a_size * b_size * c_size + cell)


@inline
def _cell(a_size: int, b_size: int, c_size: int, a: int, b: int, c: int) -> int:
    return (min(a, a_size - 1) * b_size + min(b, b_size - 1)) * c_size + min(c, c_size - 1)


@inline
def note_traits(writer: Writer, rules: Rules) -> None:
    for index in range(rules.trait_count):
        writer.add_row(rules.trait_rows[index])


@inline
def note_traits_for_move(writer: Writer, rules: Rules, kind: int) -> None:
    """A rule mostly makes some kinds of move better or worse, such as a nil or a duck."""
    for index in range(rules.trait_count):
        writer.add_row(rules.trait_rows[index] + 1 + kind)


# 0, 1, 2, 3, then two steps to each doubling.
_STEPS = np.searchsorted([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64], np.arange(65), "right")
COARSE, SIGNED_COARSE = 13, 25


@inline
def coarse(number: int) -> int:
    """Return one of COARSE steps, which widen as the number grows. A negative one counts as 0."""
    return int(_STEPS[min(max(number, 0), 64)])


@inline
def signed_coarse(number: int) -> int:
    return COARSE - 1 + coarse(number) - coarse(-number)


@inline
def in_units(rules: Rules, points: int) -> int:
    """Return points in the learner's units. The points may be NEVER."""
    return min(max(points, -(2**24)), 2**24) * rules.per_unit >> 20


def in_exact_units(rules: Rules, points: int) -> float:
    """Return points divided by `rules.unit_points`, which `in_units` also rounds down."""
    return points / rules.unit_points


@inline
def around(number: int, reach: int) -> int:
    """Return a number that is cut to the range -reach to reach, and then counted from 0."""
    return min(max(number, -reach), reach) + reach


@struct
class Scores(Struct):
    """A number for each move, such as the log of its odds up to a constant."""

    of: Annotated[Array[float], MOST_MOVES]


def exponential(x: float) -> float:
    """Return exp(x) for x <= 0, the same to the last bit on every computer."""
    part = max(x, -40.0) / 64
    power = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part / 24)))
    for _ in range(6):
        power *= power
    return power


def logarithm(x: float) -> float:
    """Return log(x) for 0 < x <= 1.4, the same to the last bit on every computer."""
    doublings = 0
    while x < 0.7:
        x, doublings = 2 * x, doublings + 1
    ratio = (x - 1) / (x + 1)
    square = ratio * ratio
    return 2 * ratio * (1 + square * (1 / 3 + square / 5)) - doublings * 0.6931471805599453


@struct
class Weighing(Struct):
    """A learned strategy's `weigh(view)` lists the moves of a decision here, and returns how many.

    For a pass they are single cards. For WINNING they are the sides, before the next deal.
    """

    decision: int
    count: int
    moves: Annotated[Array[int], MOST_MOVES]
    scores: Scores


WINNING = -2


@dataclass(frozen=True)
class Recipe:
    """How a game is best learned. `learning.self_play.Settings` explains these starting values."""

    rate: float
    entropy: float
    trace: float
    points_weight: float
    game_weight: float
    critic_rate: float = 0.001
    last_entropy: float = 0.005
    decay: float = 0.002
    activity_cost: float = 0.00003
    odd_bids: float = 0.12
    bid_sharpness: float = 15.0
    single_hand_weight: float = 0.08
    hands_a_shard: int = 8


COMMON_FEATURES = FeatureSpace()
_add = COMMON_FEATURES.add

# The game, if it is more than one hand
_TO_TARGET = _add("to_target", USUAL_SEATS, COARSE, 1)
_BEHIND = _add("behind", USUAL_SEATS - 1, SIGNED_COARSE, 1)
_HANDS_LEFT = _add("hands_left", 10, 1, 1)
# A side's standing, from which its chance to win follows
_TO_GO = _add("to_go", 2, 112, 1)
_TO_GO_ROUGHLY = _add("to_go_roughly", 2, COARSE, 1)
_GAP = _add("gap", 3, 97, 1)
_GAP_ROUGHLY = _add("gap_roughly", 2, SIGNED_COARSE, COARSE)
_DEALS_NEXT = _add("deals_next", USUAL_SEATS, 4, 1)
_HANDS_TO_GO = _add("hands_to_go", 17, 1, 1)


@inline
def note_game(writer: Writer, table: Table, side: int) -> None:
    """Note how the game stands, as one side sees it during a hand."""
    rules = table.rules
    for steps in range(rules.sides):
        total = table.totals[seat_after(side, steps, rules.sides)]
        note(writer, _TO_TARGET, steps, coarse(in_units(rules, rules.target - total)), 0)
        if steps:
            behind = in_units(rules, total - table.totals[side])
            note(writer, _BEHIND, steps - 1, signed_coarse(behind), 0)
    if rules.max_hands - table.hand_number <= 10:
        note(writer, _HANDS_LEFT, rules.max_hands - table.hand_number - 1, 0, 0)


@inline
def _note_standing(writer: Writer, table: Table, side: int, hands_left: int) -> None:
    """Note how one side stands before a deal, with at most so many hands left."""
    rules, own = table.rules, table.rules.sign * table.totals[side]
    best, second, worst, highest_total = -NEVER, -NEVER, NEVER, table.totals[side]
    for steps in range(1, rules.sides):
        total = table.totals[seat_after(side, steps, rules.sides)]
        second = max(second, min(best, rules.sign * total))
        best, worst = max(best, rules.sign * total), min(worst, rules.sign * total)
        highest_total = max(highest_total, total)
    to_end = in_units(rules, rules.target - highest_total)
    to_go = in_units(rules, rules.target - table.totals[side])
    gap = in_units(rules, own - best)
    note(writer, _TO_GO, 0, max(to_go, 0), 0)
    note(writer, _TO_GO, 1, max(to_end, 0), 0)
    note(writer, _TO_GO_ROUGHLY, 0, coarse(to_go), 0)
    note(writer, _TO_GO_ROUGHLY, 1, coarse(to_end), 0)
    note(writer, _GAP, 0, around(gap, 48), 0)
    note(writer, _GAP_ROUGHLY, 0, signed_coarse(gap), coarse(min(to_end, 7 * hands_left)))
    if rules.sides > 2:
        note(writer, _GAP, 1, around(in_units(rules, own - second), 48), 0)
        note(writer, _GAP, 2, around(in_units(rules, own - worst), 48), 0)
        note(writer, _GAP_ROUGHLY, 1, signed_coarse(in_units(rules, own - second)), coarse(to_end))
    dealer = rules.side_of[table.dealer]
    steps_to_dealer = seat_after(dealer, rules.sides - side, rules.sides)
    note(writer, _DEALS_NEXT, steps_to_dealer, coarse(to_end) // 4, 0)
    note(writer, _HANDS_TO_GO, hands_left - 1, 0, 0)


class Features(Struct):
    """What a game tells a learner. A subclass may keep what it works out in fields of its own."""

    def encode(self, table: Any, own: Any, decision: int, writer: Writer) -> None:
        """Encode a decision and its moves, from the table and the seat's own cards alone."""
        raise NotImplementedError

    def only_move(self, table: Any, own: Any, decision: int) -> int:
        """Return the move to make if there is no real choice, and otherwise 0."""
        return 0

    def note_hidden(self, writer: Writer, state: Any) -> None:
        """Note the hidden cards. Only the critic sees them, and only in training."""
        raise NotImplementedError

    def note_standing(self, writer: Writer, table: Any, side: int) -> None:
        """Note what bears on a side's chance to win, besides the totals."""

    def forget_pass(self, state: Any) -> None:
        """Hide from the seat to move which cards it passed and received. A user who asks for advice
        may leave those out.
        """

    def forget_order(self, state: Any) -> None:
        """Hide who played which card to the earlier tricks, which a user may not remember."""

    def slip_temperatures(self) -> tuple[float, float]:
        """Return the softmax temperatures at which the network plays with 1 and with 2 slips."""
        raise NotImplementedError


def list_hidden(state: State, encoding: Encoding) -> None:
    """List the rows of the hidden cards, as a position without moves."""
    writer = local(RowLister)
    writer.address = address_of(encoding)
    scratch(like(state, Features)).note_hidden(writer, state)
    writer.end_position(0)


@inline
def encode_standing(table: Table, writer: Writer) -> None:
    """Encode the game between two hands. A softmax over the sides gives their chances to win."""
    note_traits(writer, table.rules)
    writer.end_position(STANDING)
    for side in range(table.rules.sides):
        writer.start_move(side)
        _note_standing(writer, table, side, table.rules.max_hands - table.hand_number)
        scratch(like(table, Features)).note_standing(writer, table, side)
        writer.end_move()


@dataclass(frozen=True)
class Learner:
    """A game's features, and the recipe by which it is learned."""

    space: FeatureSpace
    recipe: Recipe
    weighty_keys: str  # those that change play most, which drawn rule sets change most often
    # A learned player adapts by default if a key in `hard_keys` is changed, or if `has_hard_value`
    # is true of the rules. `benchmarks/house_rules.py` shows that it plays such rules poorly.
    hard_keys: str = ""
    has_hard_value: Callable[[Mapping[str, Any]], bool] = lambda _: False
    # Tables that are very unlike the rest have shipped networks of their own. This returns the
    # ending of those files' names, such as "-2p", and nothing for any other table.
    network_suffix: Callable[[Mapping[str, Any]], str] = lambda _: ""
