"""What a learner sees in the rummy, and the moves from which it chooses.

The legal moves can number hundreds, but most differ only in their suits. So the learner gets one
way to lay each rank and one discard of it, as well as a discard of its dearest card.
"""

from typing import Annotated

from simcore.cards.sets import JOKERS, NO_CARD, Card, Cards, count, index_of, rank_of
from simcore.compiler.primitives import clear, inline, where
from simcore.compiler.structs import Array
from simcore.engine import encoding
from simcore.engine.encoding import (
    COARSE,
    SIGNED_COARSE,
    Trait,
    Writer,
    around,
    coarse,
    in_exact_units,
    in_units,
    note,
    note_traits,
    note_traits_for_move,
    signed_coarse,
)
from simcore.engine.state import Seat, seat_after
from simcore.games.rummy import moves, reading
from simcore.games.rummy.reading import copies, known_copies, unseen_copies
from simcore.games.rummy.state import (
    ACE,
    MOST_PLAYERS,
    SET_SIZE,
    TWO,
    WILD,
    RummyRules,
    RummyTable,
    cards_of_rank,
    same_rank,
)
from simcore.games.rummy.steps import RummySteps, has_laid_wild_card, points_of

LEARNER = encoding.Learner(
    encoding.FeatureSpace(encoding.COMMON_FEATURES),
    encoding.Recipe(rate=0.004, entropy=0.025, trace=0.75, points_weight=0.04, game_weight=1.0),
    weighty_keys="players going_out naturals",
)
_add = LEARNER.space.add
_DRAWING, _LAYING = range(2)  # the contexts

# What a move does. The three ways to lay a new set go by its number of wild cards.
_NEW_SET, _ADD, _TWOS, _ADD_WILD, _DISCARD, _DISCARD_WILD, _DRAW, _TAKE, _DEEDS = 0, *range(3, 11)

# The position
_TABLE = _add("table", MOST_PLAYERS - 1, 2, 2)
_STOCK = _add("stock", COARSE, 1, 1)
_PILE = _add("pile", COARSE, COARSE, 1)
_HAND_SIZE = _add("hand_size", MOST_PLAYERS, 24, 1)
_HIDDEN = _add("hidden", MOST_PLAYERS, COARSE, 4)
_LAID = _add("laid", MOST_PLAYERS, COARSE, 2)
_SET_COUNT = _add("set_count", MOST_PLAYERS, 13, 1)
_WILDS = _add("wilds", 7, 17, 1)
_WILDS_UNSEEN = _add("wilds_unseen", 13, 5, 1)
_HELD = _add("held", COARSE, 3, 1)
_LEAD = _add("lead", SIGNED_COARSE, 2, 1)
_RANK_HELD = _add("rank_held", 6, 2, 4)
# A rank, for the moves that concern it
_RANK = _add("rank", 6, 2, 8)
_RANK_RIVAL = _add("rank_rival", 3, 2, 9)
_RANK_IN_PILE = _add("rank_in_pile", 8, 2, 4)
_RANK_WORTH = _add("rank_worth", COARSE, 4, 1)
# A move
_DEED_HELD = _add("deed_held", _DEEDS, 6, 2)
_DEED_WORTH = _add("deed_worth", _DEEDS, COARSE, 8)
_DEED_SHORT = _add("deed_short", _DEEDS, 9, 2)
_DEED_PILE = _add("deed_pile", _DEEDS, COARSE, 4)
_DEED_STOCK = _add("deed_stock", _DEEDS, 5, 1)
_DEED_SET = _add("deed_set", _DEEDS, 9, 2)
_RISK = _add("risk", 9, COARSE, 3)
_PILE_GIFTS = _add("pile_gifts", 3, COARSE, 1)
# For the critic alone
_TRUE_WILDS = _add("true_wilds", MOST_PLAYERS, 7, 17)
_TRUE_HELD = _add("true_held", MOST_PLAYERS, COARSE, 1)
_TRUE_RANK = _add("true_rank", 4, 4, 4)
_COMING = _add("coming", 4, 5, 2)


LEARNER.space.add_traits(
    {
        "players": Trait(lambda rules: rules.players, range(3, MOST_PLAYERS + 1), usual=2),
        "hand_size": Trait(lambda rules: rules.hand_size, (9, 12, 14, 17), usual=15),
        "going_out": Trait(lambda rules: in_exact_units(rules, rules.going_out), (0.5, 2, 4, 7)),
        "naturals": Trait(lambda rules: rules.naturals),
        "jokers": Trait(lambda rules: rules.jokers, usual=1),
    },
    move_kinds=2 * _DEEDS,
)


@inline
def _worth(rules: RummyRules, points: int) -> int:
    """Return a step for the points of a few cards, for which the learner's units are too large."""
    return coarse(in_units(rules, 5 * points))


@inline
def _held_points(rules: RummyRules, own: Seat, cards: Cards) -> int:
    return points_of(rules, own.hand & cards) + points_of(rules, own.twice & cards)


class RummyFeatures(encoding.Features):
    rival: int  # the next seat, which may take a discard
    fewest: int  # the cards of the rival that has the fewest
    short: int  # as `wilds_short` gives it
    is_natural: bool  # whether going out could still count double
    depth: Annotated[Array[int], ACE + 1]  # of a rank's highest card in the pile; 0 if it has none
    in_pile: Annotated[Array[int], ACE + 1]

    def slip_temperatures(self) -> tuple[float, float]:
        return 3.6, 17.3  # from `benchmarks/strength.py slips`

    def only_move(self, table: RummyTable, own: Seat, decision: int) -> int:
        return reading.only_move(table, own)

    @inline
    def encode(self, table: RummyTable, own: Seat, decision: int, writer: Writer) -> None:
        self.read_position(table, own)
        encoding.note_game(writer, table, own.side)
        self.note_position(writer, table, own)
        writer.end_position(_LAYING if table.has_drawn else _DRAWING)
        if table.has_drawn:
            self.note_laying(writer, table, own)
        else:
            self.note_drawing(writer, table, own)

    def read_position(self, table: RummyTable, own: Seat) -> None:
        players = table.rules.players
        self.rival, self.short = seat_after(own.seat, 1, players), reading.wilds_short(table, own)
        self.is_natural = table.rules.naturals and not has_laid_wild_card(table, own.seat)
        self.fewest = table.hand_sizes[self.rival]
        for steps in range(2, players):
            self.fewest = min(self.fewest, table.hand_sizes[seat_after(own.seat, steps, players)])
        clear(self.depth)
        clear(self.in_pile)
        for place in range(table.pile_size):
            rank = where(table.pile[place] & JOKERS, TWO, rank_of(table.pile[place]))
            self.depth[rank] = table.pile_size - place
            self.in_pile[rank] += 1

    @inline
    def note_position(self, writer: Writer, table: RummyTable, own: Seat) -> None:
        rules, held = table.rules, _held_points(table.rules, own, own.hand)
        note(writer, _TABLE, rules.players - 2, rules.naturals, rules.jokers)
        note_traits(writer, rules)
        note(writer, _STOCK, coarse(table.stock_size), 0, 0)
        note(writer, _PILE, coarse(table.pile_size), coarse(in_units(rules, table.pile_points)), 0)
        for steps in range(rules.players):
            seat = seat_after(own.seat, steps, rules.players)
            hidden = table.hand_sizes[seat] - known_copies(table, seat, rules.deck)
            is_natural = rules.naturals and not has_laid_wild_card(table, seat)
            note(writer, _HAND_SIZE, steps, table.hand_sizes[seat], 0)
            note(writer, _HIDDEN, steps, coarse(hidden), known_copies(table, seat, WILD))
            note(writer, _LAID, steps, coarse(in_units(rules, table.laid_points[seat])), is_natural)
            note(writer, _SET_COUNT, steps, count(table.set_ranks[seat]) // 4, 0)
        note(writer, _WILDS, copies(own, WILD), around(self.short - 4, 8), 0)
        note(writer, _WILDS_UNSEEN, unseen_copies(table, own, WILD), table.stock_size // 16, 0)
        note(writer, _HELD, coarse(in_units(rules, held)), copies(own, JOKERS), 0)
        lead = table.laid_points[own.seat] + held - table.laid_points[self.rival]
        note(writer, _LEAD, signed_coarse(in_units(rules, lead)), self.short <= 0, 0)
        for number in range(TWO + 1, ACE + 1):
            rank = cards_of_rank(number)
            if own.hand & rank:
                has_set = table.set_ranks[own.seat] & rank != 0
                note(
                    writer,
                    _RANK_HELD,
                    copies(own, rank),
                    has_set,
                    unseen_copies(table, own, rank) // 2,
                )

    @inline
    def note_rank(self, writer: Writer, table: RummyTable, own: Seat, number: int) -> int:
        """Note a rank's features. Return the chance, in eighths, that the rival has a pair."""
        rank, rival, depth = cards_of_rank(number), self.rival, self.depth[number]
        held, has_set = copies(own, rank), table.set_ranks[own.seat] & rank != 0
        risk = int(8 * reading.chance_of_pair(table, own, rival, rank) + 0.5)
        writer.start_suit()
        note(writer, _RANK, held, has_set, unseen_copies(table, own, rank))
        note(
            writer,
            _RANK_RIVAL,
            known_copies(table, rival, rank),
            table.set_ranks[rival] & rank != 0,
            risk,
        )
        is_own_discard = depth % table.rules.players == 0
        note(writer, _RANK_IN_PILE, coarse(depth), is_own_discard, self.in_pile[number])
        note(
            writer, _RANK_WORTH, _worth(table.rules, _held_points(table.rules, own, rank)), held, 0
        )
        return risk

    @inline
    def note_move(self, writer: Writer, table: RummyTable, own: Seat, move: int, deed: int) -> None:
        """Begin a move, and note what it does. The caller ends it."""
        rules, cards = table.rules, moves.cards_in(move)
        rank = same_rank(moves.card_in(move, 0)) if cards else NO_CARD
        held, laid = copies(own, rank), table.sets[own.seat][moves.rank_in(move)]
        writer.start_move(move)
        note_traits_for_move(writer, rules, 2 * deed + (self.short <= 0))
        note(writer, _DEED_HELD, deed, held, table.set_ranks[own.seat] & rank != 0)
        note(writer, _DEED_WORTH, deed, _worth(rules, points_of(rules, cards)), coarse(self.fewest))
        note(writer, _DEED_SHORT, deed, around(self.short - 2, 4), self.is_natural)
        note(writer, _DEED_PILE, deed, coarse(table.pile_size), held)
        if table.stock_size < 5 * rules.players:
            note(writer, _DEED_STOCK, deed, table.stock_size // rules.players, 0)
        if rules.naturals:
            size = count(laid.cards) + count(laid.twice) + held
            note(writer, _DEED_SET, deed, size, laid.cards & WILD != 0)

    @inline
    def note_discard(
        self, writer: Writer, table: RummyTable, own: Seat, card: Card, risk: int
    ) -> None:
        rules = table.rules
        at_stake = in_units(rules, table.pile_points + rules.card_points[index_of(card)])
        self.note_move(writer, table, own, moves.discard(card), _DISCARD)
        note(writer, _RISK, risk, coarse(at_stake), self.in_pile[rank_of(card)])
        writer.end_move()

    @inline
    def note_laying(self, writer: Writer, table: RummyTable, own: Seat) -> None:
        rules = table.rules
        self.note_wild_cards(writer, table, own)
        dearest = reading.extreme_card(rules, own.hand & ~WILD, 1)
        for number in range(TWO + 1, ACE + 1):
            held = own.hand & cards_of_rank(number)
            if not held:
                continue
            risk, cheapest = (
                self.note_rank(writer, table, own, number),
                reading.extreme_card(rules, held, -1),
            )
            self.note_discard(writer, table, own, cheapest, risk)
            if held & dearest and points_of(rules, dearest) > points_of(rules, cheapest):
                self.note_discard(writer, table, own, dearest, risk)
            move = reading.best_lay(table, own, number)
            if move:
                wilds = SET_SIZE - min(copies(own, held), SET_SIZE)
                deed = _ADD if moves.kind_of(move) == moves.ADD else _NEW_SET + wilds
                self.note_move(writer, table, own, move, deed)
                writer.end_move()

    @inline
    def note_wild_cards(self, writer: Writer, table: RummyTable, own: Seat) -> None:
        cheapest = reading.extreme_card(table.rules, own.hand & WILD, -1)
        for deed in (_DISCARD_WILD, _TWOS, _ADD_WILD):
            if deed == _DISCARD_WILD:
                move = moves.discard(cheapest) if cheapest else moves.NO_MOVE
            elif deed == _TWOS:
                move = reading.best_lay(table, own, TWO)
            else:
                move = reading.best_wild_add(table, own)
            if move:
                self.note_move(writer, table, own, move, deed)
                writer.end_move()

    @inline
    def note_drawing(self, writer: Writer, table: RummyTable, own: Seat) -> None:
        self.note_move(writer, table, own, moves.DRAW, _DRAW)
        writer.end_move()
        take = reading.best_take(table, own)
        if not take:
            return
        self.note_rank(writer, table, own, rank_of(table.top))
        self.note_move(writer, table, own, take, _TAKE)
        layable = loose = 0
        for number in range(TWO + 1, ACE + 1):
            rank = cards_of_rank(number)
            has_set = table.set_ranks[own.seat] & rank != 0
            fits = has_set or copies(own, rank) + self.in_pile[number] >= SET_SIZE
            layable += where(fits, self.in_pile[number], 0)
            loose += where(fits, 0, self.in_pile[number])
        note(writer, _PILE_GIFTS, 0, coarse(layable), 0)
        note(writer, _PILE_GIFTS, 1, coarse(loose), 0)
        note(writer, _PILE_GIFTS, 2, coarse(self.in_pile[TWO]), 0)
        writer.end_move()

    def note_hidden(self, writer: Writer, state: RummySteps) -> None:
        table, rules, own = state.table, state.table.rules, state.seats[state.to_move]
        for steps in range(1, rules.players):
            other = state.seats[seat_after(own.seat, steps, rules.players)]
            short, held = reading.wilds_short(table, other), state.held_points(other.seat)
            note(writer, _TRUE_WILDS, steps, copies(other, WILD), around(short - 4, 8))
            note(writer, _TRUE_HELD, steps, coarse(in_units(rules, held)), 0)
        rival = state.seats[seat_after(own.seat, 1, rules.players)]
        for number in range(TWO + 1, ACE + 1):
            rank = cards_of_rank(number)
            sets = 2 * (table.set_ranks[own.seat] & rank != 0) + (
                table.set_ranks[rival.seat] & rank != 0
            )
            note(writer, _TRUE_RANK, copies(own, rank), copies(rival, rank), sets)
        for ahead in range(min(table.stock_size, 4)):
            card = state.stock[rules.stock_size - table.stock_size + ahead]
            drawer = state.seats[(own.seat + ahead + table.has_drawn) % rules.players]
            fit = 4 if card & WILD else min(copies(drawer, same_rank(card)), 3)
            note(writer, _COMING, ahead, fit, table.set_ranks[drawer.seat] & card != 0)
