"""The steps of a hand of the rummy: the deal, the moves of a turn, and the score."""

from simcore.cards.sets import (
    NO_CARD,
    QUEENS,
    SPADES,
    Card,
    Holding,
    each,
    index_of,
    take_out,
)
from simcore.cards.streams import draw_below
from simcore.compiler.primitives import clear, copy, inline, scratch
from simcore.compiler.structs import Struct, struct
from simcore.engine.counting import Chances, note_case
from simcore.engine.course import ask_for_scores, name_winners, reset_streams
from simcore.engine.state import (
    NO_DECISION,
    SCORE,
    BySeat,
    State,
    add_cards,
    ask,
    remove_cards,
    seat_after,
)
from simcore.games.rummy import moves
from simcore.games.rummy.state import (
    ACE,
    TWO,
    WILD,
    CardRow,
    RummyEvents,
    RummyLog,
    RummyRules,
    RummyTable,
    cards_of_rank,
)

MOVE = 0  # the game's one decision
QUEEN_OF_SPADES = QUEENS & SPADES


def points_of(rules: RummyRules, cards: int) -> int:
    """Return what one copy of each of these cards is worth."""
    points = 0
    for card in each(cards):
        points += rules.card_points[index_of(card)]
    return points


@inline
def _put(holding: Holding, card: Card) -> None:
    holding.twice |= holding.cards & card
    holding.cards |= card


@struct
class _Deck(Struct):
    cards: CardRow


class RummySteps(State):
    table: RummyTable
    events: RummyEvents
    stock: CardRow  # as it was after the deal, from the top down
    takes: BySeat
    first_taker: int  # the seat that first took a pile, if `events` has a take

    def clear_hand(self) -> None:
        table = self.table
        reset_streams(self)
        table.has_drawn = False
        table.turn = table.pile_size = table.pile_points = table.move_count = 0
        clear(table.laid_points)
        clear(table.set_ranks)
        clear(table.known)
        clear(table.shown)
        clear(table.sets)
        clear(table.pile)
        clear(table.moves)
        clear(self.takes)

    def deal(self) -> None:
        rules, deck, size = self.table.rules, scratch(_Deck).cards, 0
        for _ in range(2):
            for card in each(rules.deck):  # the shuffle of Fisher and Yates, from the inside out
                deck[size], place = card, draw_below(self.shuffle, size + 1)
                deck[size], deck[place] = deck[place], card
                size += 1
        for place in range(rules.stock_size):
            self.stock[place] = deck[place]
        clear(self.dealt)
        for seat in range(rules.players):
            start = rules.stock_size + seat * rules.hand_size
            for place in range(start, start + rules.hand_size):
                _put(self.dealt[seat], deck[place])

    def open_hand(self) -> None:
        table, rules = self.table, self.table.rules
        for seat in range(rules.players):
            own = self.seats[seat]
            own.hand, own.twice = self.dealt[seat].cards, self.dealt[seat].twice
            table.hand_sizes[seat] = rules.hand_size
        table.stock_size = rules.stock_size - 1
        _put(table.shown, self.stock[0])
        self.put_on_pile(self.stock[0])
        ask(self, seat_after(table.dealer, 1, rules.players), MOVE)

    def apply(self, move: int) -> bool:
        table, seat, kind = self.table, self.to_move, moves.kind_of(move)
        if moves.fault_in(table, self.seats[seat], move) != moves.LEGAL:
            return False
        table.moves[table.move_count] = move
        table.move_count += 1
        self.events.turns += kind <= moves.TAKE
        table.has_drawn = kind != moves.DISCARD
        if kind == moves.DRAW:
            self.draw()
        elif kind == moves.DISCARD:
            self.give_up(moves.card_in(move, 0))
            self.put_on_pile(moves.card_in(move, 0))
            table.turn += 1
        else:
            self.lay_cards(move)
        if kind == moves.TAKE:
            self.take_pile(moves.rank_in(move))
        if table.hand_sizes[seat] == 0 or (kind == moves.DISCARD and table.stock_size == 0):
            self.end_hand()
        else:
            ask(self, seat_after(seat, int(kind == moves.DISCARD), table.rules.players), MOVE)
        return True

    def draw(self) -> None:
        table = self.table
        card = self.stock[table.rules.stock_size - table.stock_size]
        add_cards(self.seats[self.to_move], card, NO_CARD)
        table.stock_size -= 1
        table.hand_sizes[self.to_move] += 1

    def give_up(self, card: Card) -> None:
        """Take a card from the mover's hand. Of two equal cards, it may be the known one."""
        table, seat = self.table, self.to_move
        remove_cards(self.seats[seat], card)
        table.hand_sizes[seat] -= 1
        if table.known[seat].cards & card:
            take_out(table.known[seat], card)
        else:
            _put(table.shown, card)

    def put_on_pile(self, card: Card) -> None:
        table = self.table
        table.pile[table.pile_size] = card
        table.pile_size += 1
        table.pile_points += table.rules.card_points[index_of(card)]

    def put_in_set(self, card: Card, rank: int) -> None:
        table, seat = self.table, self.to_move
        _put(table.sets[seat][rank], card)
        table.set_ranks[seat] |= cards_of_rank(rank)
        table.laid_points[seat] += table.rules.card_points[index_of(card)]

    def lay_cards(self, move: int) -> None:
        for place in range(3):
            card = moves.card_in(move, place)
            if card:
                self.give_up(card)
                self.put_in_set(card, moves.rank_in(move))

    def take_pile(self, rank: int) -> None:
        table, seat = self.table, self.to_move
        if not self.events.takes:
            self.first_taker = seat
        self.takes[seat] += 1
        self.events.takes += 1
        self.events.cards_taken += table.pile_size
        self.put_in_set(table.top, rank)
        for place in range(table.pile_size - 1):
            add_cards(self.seats[seat], table.pile[place], NO_CARD)
            _put(table.known[seat], table.pile[place])
        table.hand_sizes[seat] += table.pile_size - 1
        table.pile_size = table.pile_points = 0

    def held_points(self, seat: int) -> int:
        rules, own = self.table.rules, self.seats[seat]
        return points_of(rules, own.hand) + points_of(rules, own.twice)

    def end_hand(self) -> None:
        table, rules, events = self.table, self.table.rules, self.events
        events.stock_outs = table.hand_sizes[self.to_move] != 0
        for seat in range(rules.players):
            has_gone_out = table.hand_sizes[seat] == 0
            laid = table.laid_points[seat]
            if rules.naturals:
                laid = self.with_naturals(seat, has_gone_out)
            self.scores[seat] = laid - self.held_points(seat) + has_gone_out * rules.going_out
            events.queen_hands |= self.seats[seat].hand & QUEEN_OF_SPADES != 0
        if rules.has_hook[SCORE]:
            ask_for_scores(self)
        for seat in range(rules.players):
            table.totals[seat] += self.scores[seat]
        self.decision = NO_DECISION
        name_winners(self)

    def with_naturals(self, seat: int, has_gone_out: bool) -> int:
        """Return what a seat's laid cards score, with the doubling for sets without wild cards."""
        table, points = self.table, self.table.laid_points[seat]
        for rank in range(TWO, ACE + 1):
            laid, whole = table.sets[seat][rank], cards_of_rank(rank)
            if laid.cards == whole and laid.twice == whole:
                points += 2 * points_of(table.rules, whole)
                self.events.natural_sets += 1
        is_natural_out = has_gone_out and not has_laid_wild_card(table, seat)
        self.events.natural_outs += is_natural_out
        return 2 * points if is_natural_out else points

    def note_chances(self, seat: int, chances: Chances) -> None:
        """A play-out counts takes from its start, so its first take is of the present pile."""
        note_case(chances[0], self.table.hand_sizes[seat] == 0, 0)
        note_case(chances[1], self.seats[seat].hand & QUEEN_OF_SPADES != 0, 0)
        note_case(chances[2], self.events.takes != 0 and self.first_taker != seat, 0)

    def log_hand(self, log: RummyLog) -> None:
        table = self.table
        for seat in range(table.rules.players):
            own = self.seats[seat]
            log.held[seat].cards, log.held[seat].twice = own.hand, own.twice
            log.held_points[seat] = self.held_points(seat)
        log.turns, log.move_count = self.events.turns, table.move_count
        copy(log.dealt, self.dealt)
        copy(log.laid_points, table.laid_points)
        copy(log.takes, self.takes)
        copy(log.stock, self.stock)
        copy(log.moves, table.moves)


def has_laid_wild_card(table: RummyTable, seat: int) -> bool:
    """Whether a seat has laid a wild card. A two in the set of twos does not count as one."""
    laid = NO_CARD
    for rank in range(TWO + 1, ACE + 1):
        laid |= table.sets[seat][rank].cards
    return laid & WILD != 0
