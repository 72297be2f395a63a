"""What is to be played: arms of rules and seatings, all advancing block by block."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcore.compiler import target
from simcore.engine import batches, kernel
from simcore.engine.counting import BINS
from simcore.engine.state import Rules
from simcore.engine.statistics import Statistics
from simcore.errors import InputError
from simcore.players import sources
from simcore.players.compiling import CompiledStrategies, Needs, PlayerOptions
from simcore.players.networks import Adapter, Terms
from simcore.players.specs import Strategy
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.stats.figures import Counts
from simcore.stats.tally import Bins, Integers, Tally, sums_by_group
from simcore.user_code import loading

Seats = tuple[int, ...]  # the entrant at each seat
SEATINGS = ("rotate", "all", "fixed")
SPECIALISING = AUTO, ALWAYS, NEVER = "auto", "always", "never"
BATCH_SIZE = 256  # the games that are played at once for a `choose`
_MOST_SEATINGS = 720  # those of six different strategies


@dataclass(frozen=True)
class Arm:
    """One rule set and line-up. A block is one sequence of deals, played in each seating.

    Counts are kept by entrant. Several entrants may be one strategy.
    """

    rules: RuleSet
    entrants: tuple[Strategy, ...]
    seatings: tuple[Seats, ...]
    seed: int
    single_hands: bool = False
    starting_hands: bool = False
    by_rival: bool = False  # whether breakdowns are also kept for the even and the odd entrants
    first_game: tuple[int, int] = (0, 0)  # the block and seating whose streams it starts from
    gifts: tuple[tuple[str, ...], ...] = ()  # by seat, the cards that it is always dealt
    trainings: int = 0  # how many networks share the blocks; see `networks.usable_trainings`
    adapting: frozenset[str] = frozenset()  # the names of the learned players that adapt
    seed_offset: int = 0  # gives those players other seeds, where a variant repeats another
    trained: tuple[tuple[Strategy, ...], ...] = ()  # the entrants of each, with their networks
    stored_columns: tuple[str, ...] | None = None  # those that a resumed study began with
    variant: int | None = None  # its number in tables, if that is not its place among the arms

    @property
    def strategies(self) -> list[Strategy]:
        return list({entrant.name: entrant for entrant in self.entrants}.values())

    @functools.cached_property
    def strategy_names(self) -> list[str]:
        return [strategy.name for strategy in self.strategies]

    @property
    def terms_of_trainings(self) -> list[Terms]:
        numbers = range(max(self.trainings, 1))
        return [Terms(number, self.seed_offset, self.adapting) for number in numbers]

    @property
    def statistics(self) -> Statistics[Rules]:
        return self.rules.family.statistics

    @property
    def functions_asked(self) -> list[str]:
        notation = self.rules.family.notation
        return [notation.functions[n] for n in sorted(notation.decisions_asked(self.rules.book))]

    @property
    def functions_in_lanes(self) -> list[str]:
        """Those that the lanes would ask for. There are none if the rules do not fit the lanes."""
        family = self.rules.family
        decisions = family.lanes.decisions_in_lanes(self.rules.book) if family.lanes else ()
        return [family.notation.functions[decision] for decision in sorted(decisions)]

    @functools.cached_property
    def counter_names(self) -> list[str]:
        statistics = self.statistics
        names = statistics.counter_names(self.rules.book, len(self.entrants), self.starting_hands)
        names += statistics.rival_counter_names(self.rules.book) if self.by_rival else []
        return names + statistics.seat_counter_names(self.rules.book) if self.gifts else names

    @functools.cached_property
    def columns(self) -> dict[str, int]:
        """The place of each counter in a block's row."""
        return {name: place for place, name in enumerate(self.stored_columns or self.counter_names)}


@dataclass(frozen=True)
class ArmCounts(Counts[Rules]):
    arm: Arm


@dataclass(frozen=True)
class Experiment:
    """`pairs` are the arms whose figures will be compared, as (later, earlier)."""

    arms: tuple[Arm, ...]
    pairs: tuple[tuple[int, int], ...] = ()
    options: PlayerOptions = PlayerOptions()  # noqa: RUF009 (frozen)
    scalar: bool = False
    specialise: str = AUTO
    planned_blocks: int = 0  # where it will end, if that is known
    records: bool = False
    hand_rows: bool = False
    decision_rows: bool = False
    unlogged_blocks: int = 0  # the games of the first so many are in no record or table
    first_block_number: int = 0  # in tables

    @property
    def strategies(self) -> list[Strategy]:
        return list({each.name: each for arm in self.arms for each in arm.entrants}.values())

    @functools.cached_property
    def has_choosers(self) -> bool:
        return any(map(_is_chooser, self.strategies))

    def batch_size(self, compiled: CompiledStrategies) -> int:
        """A program or plain Python may keep track of one game, and so gets one at a time."""
        parts = [part for each in self.strategies for part in each.parts if not _is_chooser(part)]
        codes = [(each.origin, arm.rules["game"]) for each in parts for arm in self.arms]
        are_compiled = all(compiled.addresses.get(code) is not None for code in codes)
        return BATCH_SIZE if self.has_choosers and are_compiled else 1

    @property
    def keeps_logs(self) -> bool:
        return self.records or self.hand_rows or self.decision_rows

    def may_use_lanes(self, arm: Arm) -> bool:
        """Whether the arm plays in lanes, provided that its strategies' lane forms compile."""
        wanted = set(arm.functions_in_lanes)
        if not wanted or arm.gifts or self.scalar or self.keeps_logs:
            return False
        return target.has_wide_vectors() and all(
            each.origin
            and not (each.stand_in or loading.is_held(each.origin))
            and wanted <= sources.lane_unit(each.origin, arm.rules["game"]).entries.keys()
            for each in arm.entrants
        )

    @functools.cached_property
    def is_all_in_lanes(self) -> bool:
        """A user's lane form is held to its scalar form, and so needs the scalar engine too."""
        are_ours = all(sources.is_built_in(each.origin) for each in self.strategies)
        return are_ours and all(map(self.may_use_lanes, self.arms))

    def compile(self) -> tuple[CompiledStrategies, bool]:
        """Compile its strategies and rules, and also return whether any runs as plain Python.

        Plain Python holds the interpreter's lock, and may keep state in its module.
        """
        engine = batches.unit if self.has_choosers or self.decision_rows else kernel.unit
        games = sorted({arm.rules["game"] for arm in self.arms})
        needs = Needs(
            games,
            [] if self.is_all_in_lanes else list(map(engine, games)),
            {arm.rules["game"] for arm in self.arms if self.may_use_lanes(arm)},
            self.is_all_in_lanes
            and all(a.functions_asked == a.functions_in_lanes for a in self.arms),
        )
        compiled = CompiledStrategies(self.strategies, self.options, needs)
        plain_rules = [link(arm.rules).is_plain for arm in self.arms]
        return compiled, compiled.has_plain_python or any(plain_rules)

    def empty_tally(self) -> Tally:
        rows = [np.zeros((0, len(arm.columns)), np.int64) for arm in self.arms]
        return self.tally(rows, 0, [Counter() for _ in rows])

    def tally(self, rows: Sequence[Integers], first_block: int, bins: list[Bins]) -> Tally:
        groups = [
            sums_by_group(matrix, first_block, arm.trainings if arm.trainings > 1 else 0)
            for arm, matrix in zip(self.arms, rows, strict=True)
        ]
        return Tally.of_rows(rows, self.pairs, bins, groups)

    def equipped(self, adapter: Adapter) -> "Experiment":
        """Return a copy whose learned players have their networks. They adapt here if they must."""

        def equip(arm: Arm) -> Arm:
            trained = tuple(
                tuple(adapter.equip(each, arm.rules, terms) for each in arm.entrants)
                for terms in arm.terms_of_trainings
            )
            return replace(arm, trained=trained)

        adapter.adapt(
            (strategy, arm.rules, terms)
            for arm in self.arms
            for terms, strategy in itertools.product(arm.terms_of_trainings, arm.strategies)
        )
        return replace(self, arms=tuple(map(equip, self.arms)))

    def counts(self, tally: Tally, number: int) -> ArmCounts:
        arm = self.arms[number]
        return ArmCounts(tally, number, arm.columns, set(arm.counter_names), arm.rules.book, arm)


def _is_chooser(strategy: Strategy) -> bool:
    return bool(strategy.origin and sources.chooser(loading.load(strategy.origin)))


def lineup_arm(
    rules: RuleSet,
    lineup: Sequence[Strategy],
    seating: str,
    seed: int,
    single_hands: bool,
) -> Arm:
    players = rules["players"]
    if players % len(lineup):
        sizes = " or ".join(str(size) for size in range(1, players + 1) if players % size == 0)
        raise InputError(
            f"{len(lineup)} strategies cannot fill {players} seats evenly; give {sizes}"
        )
    entrants = {strategy.name: strategy for strategy in lineup}
    seats = tuple(list(entrants).index(lineup[seat % len(lineup)].name) for seat in range(players))
    if seating == "all":
        orders = list(itertools.islice(_every_order(seats), _MOST_SEATINGS + 1))
    else:
        shifts = range(players if seating == "rotate" else 1)
        orders = list(dict.fromkeys(seats[-shift:] + seats[:-shift] for shift in shifts))
    if len(orders) > _MOST_SEATINGS:
        raise InputError(
            f"these strategies can sit in more than {_MOST_SEATINGS} ways; use --seating rotate"
        )
    return Arm(rules, tuple(entrants.values()), tuple(orders), seed, single_hands)


def _every_order(seats: Seats) -> Iterator[Seats]:
    """Yield each different order of these entrants once."""
    if not seats:
        yield ()
    for place, entrant in enumerate(seats):
        if entrant not in seats[:place]:
            rest = seats[:place] + seats[place + 1 :]
            yield from ((entrant, *order) for order in _every_order(rest))


def histogram_shifts(rules: RuleSet) -> dict[str, int]:
    """Return the narrowest bins that hold all but freak results. Other histograms have width 1."""
    book = rules.book
    hand = rules.family.statistics.largest_score(book)
    total = min(hand * book.max_hands, 2 * book.target + hand)
    reaches = {"hand_scores": hand, "final_scores": total, "winning_margin": total}
    return {name: _shift_for(reach) for name, reach in reaches.items()}


def _shift_for(reach: int) -> int:
    return max(math.ceil(math.log2((reach + 1) / (BINS // 2))), 0)
