"""The steps of a hand of Spades: a draw, blind bids, bids, exchanges, and then the tricks.

Each phase has a function that asks its next question, or else starts the next phase.
"""

from simcore.cards.sets import NO_CARD, Card, Cards, only_if
from simcore.cards.streams import draw_card
from simcore.compiler.primitives import clear, copy, inline, out_of_line, pack_numbers
from simcore.engine.counting import Chances
from simcore.engine.state import ALLOW_BID, NO_DECISION, ask, seat_after
from simcore.games.spades import scoring
from simcore.games.spades.scoring import count_chances
from simcore.games.spades.state import (
    SpadesEvents,
    SpadesLog,
    SpadesRules,
    SpadesState,
    SpadesTable,
)
from simcore.tricks import codes
from simcore.tricks.hand import bidding
from simcore.tricks.hand.dealing import ask_for_cards, deal_all, hand_over, pick_up, set_aside
from simcore.tricks.hand.play import is_legal_card
from simcore.tricks.hand.steps import TrickSteps, clear_cards, log_tricks
from simcore.tricks.lanes.hands import TOTAL_LIMIT, LaneTable, NumberBySeatAndLane, Standings
from simcore.tricks.view import TrickSeat, TrickTable


class SpadesSteps(SpadesState, TrickSteps):
    def clear_play(self) -> None:
        clear_cards(self)
        self.stock = NO_CARD

    def calls_for_redeal(self, seat: int) -> bool:
        calls = is_misdeal(self.table.rules, self.dealt[seat].cards)
        self.events.misdeals += calls
        return calls

    def open_phases(self) -> None:
        _offer_draw(self)

    def score_hand(self) -> None:
        scoring.score_hand(self)

    def note_chances(self, seat: int, chances: Chances) -> None:
        count_chances(self.table, seat, chances)

    def log_hand(self, log: SpadesLog) -> None:
        log_tricks(self, log)
        copy(log.bags, self.table.bags)
        copy(log.bag_penalties, self.bag_penalties)

    def deal_once(self) -> None:
        if self.table.rules.deal == codes.DEAL_ALL:
            deal_all(self)
        else:
            self.stock = self.table.rules.deck
            clear(self.dealt)

    @inline
    def apply_before_play(self, decision: int, move: int) -> bool:
        table, own = self.table, self.seats[self.to_move]
        if decision == codes.BID and bidding.take_bid(table, own, move):
            table.turn += 1
            _go_on_bidding(self)
        elif decision == codes.BLIND and take_blind_bid(table, own, move):
            table.turn += 1
            offer_blind_bid(self)
        elif decision == codes.PASS and set_aside(self, move):
            ask_for_exchange(self)
        elif decision == codes.DRAW and _keep(self, move):
            table.turn += 1
            _offer_draw(self)
        else:
            return False
        return True


def is_misdeal(rules: SpadesRules, hand: Cards) -> bool:
    lacks_spades = rules.needed_spades != 0 and hand & rules.needed_spades == 0
    return lacks_spades or (rules.needed_faces != 0 and hand & rules.needed_faces == 0)


@inline
def _offer_draw(state: SpadesState) -> None:
    table, stock = state.table, state.stock
    if not stock:
        table.turn = 0
        offer_blind_bid(state)
        return
    seat, top = (table.dealer + table.turn + 1) & 1, draw_card(state.shuffle, stock)
    state.second_card = draw_card(state.shuffle, stock ^ top)
    state.stock = stock ^ top ^ state.second_card
    state.seats[seat].legal = top | only_if(
        table.rules.deal == codes.DEAL_DRAW_TWO, state.second_card
    )
    ask(state, seat, codes.DRAW)


@inline
def _keep(state: SpadesState, card: Card) -> bool:
    own = state.seats[state.to_move]
    if card == NO_CARD and state.table.rules.deal == codes.DEAL_DRAW_ONE:
        card = state.second_card
    elif not is_legal_card(own, card):
        return False
    own.discarded |= (own.legal | state.second_card) ^ card
    own.hand = state.dealt[state.to_move].cards = own.hand | card
    own.legal = NO_CARD
    return True


@inline
def offer_blind_bid(state: SpadesState) -> None:
    table, rules = state.table, state.table.rules
    if bidding.is_unbid(table):
        for seat in range(rules.players):
            table.bids[seat] = 0
    while table.turn < rules.players and (rules.offers_blind_nil or rules.offers_blind_six):
        own = state.seats[bidding.seat_in_turn(table, table.turn)]
        set_blind_offers(table, own, state.events)
        if own.may_blind_nil or own.may_blind_six:
            ask(state, own.seat, codes.BLIND)
            return
        table.turn += 1
    pick_up(state)
    table.turn = 0
    _go_on_bidding(state)


@inline
def _go_on_bidding(state: SpadesState) -> None:
    if bidding.ask_for_bid(state):
        return
    has_nil = False
    for seat in range(state.table.rules.players):
        has_nil |= bidding.is_nil(state.table.bids[seat])
    if has_nil:
        ask_for_exchange(state)


class SpadesStandings(Standings):
    bids: NumberBySeatAndLane
    contracts: NumberBySeatAndLane
    bags: NumberBySeatAndLane

    def note_bids(self, lane: int, table: SpadesTable) -> None:
        for seat in range(table.rules.players):
            self.bids[seat][lane] = table.bids[seat]
            self.contracts[seat][lane] = table.contracts[seat]
            self.bags[seat][lane] = min(table.bags[seat], TOTAL_LIMIT)

    def recall_bids(self, lane: int, table: SpadesTable) -> None:
        for seat in range(table.rules.players):
            table.bids[seat] = self.bids[seat][lane]
            table.contracts[seat] = self.contracts[seat][lane]

    def show_bids(self, table: LaneTable) -> None:
        for seat in range(table.rules.players):
            table.bids[seat] = pack_numbers(self.bids[seat])
            table.contracts[seat] = pack_numbers(self.contracts[seat])
            table.bags[seat] = pack_numbers(self.bags[seat])


@inline
def set_blind_offers(table: SpadesTable, own: TrickSeat, events: SpadesEvents) -> None:
    rules, best = table.rules, table.totals[0]
    for side in range(1, rules.sides):
        best = max(best, table.totals[side])
    may = (
        table.bids[own.seat] == codes.NO_BID
        and best - table.totals[own.side] >= rules.blind_deficit
    )
    own.may_blind_nil = may and rules.offers_blind_nil
    own.may_blind_six = (
        may and rules.offers_blind_six and bidding.turn_of(table, own.seat) < rules.sides
    )
    if rules.has_hook[ALLOW_BID]:
        _narrow_blind_bids(table, own, events)


@out_of_line
def _narrow_blind_bids(table: SpadesTable, own: TrickSeat, events: SpadesEvents) -> None:
    """Ask the rule in Python. A seat may always look at its cards, so it may bar every offer."""
    offered = own.may_blind_nil * bidding.bid_bit(
        codes.BLIND_NIL
    ) | own.may_blind_six * bidding.bid_bit(codes.BLIND_SIX)
    allowed = bidding.ask_bid_hook(table, own, offered) if offered else 0
    events.python[ALLOW_BID] += allowed != offered
    own.may_blind_nil = allowed & bidding.bid_bit(codes.BLIND_NIL) != 0
    own.may_blind_six = allowed & bidding.bid_bit(codes.BLIND_SIX) != 0


@inline
def take_blind_bid(table: SpadesTable, own: TrickSeat, bid: int) -> bool:
    """Place the bid if it is legal, and return whether it was. NO_BID declines the offer."""
    if (bid == codes.BLIND_SIX and own.may_blind_six) or (
        bid == codes.BLIND_NIL and own.may_blind_nil
    ):
        bidding.place_bid(table, own.seat, bid)
    elif bid != codes.NO_BID:
        return False
    own.may_blind_nil = own.may_blind_six = False
    return True


def exchange_size(table: TrickTable, seat: int) -> int:
    """Return how many cards this seat's bid makes it give to its partner, and get back."""
    rules = table.rules
    if rules.team_size != 2:
        return 0
    partner_bid = table.bids[seat_after(seat, rules.sides, rules.players)]
    if table.bids[seat] == codes.BLIND_NIL and partner_bid != codes.BLIND_NIL:
        return rules.blind_exchange
    return rules.nil_exchange if table.bids[seat] == codes.NIL and partner_bid >= 0 else 0


def ask_for_exchange(state: SpadesState) -> None:
    """Each seat has two turns: in the first it gives, and in the second its partner gives back."""
    table, rules = state.table, state.table.rules
    while table.turn < 2 * rules.players:
        giver = bidding.seat_in_turn(table, table.turn >> 1)
        size = exchange_size(table, giver)
        if size:
            receiver = seat_after(giver, rules.sides, rules.players)
            if table.turn & 1:
                giver, receiver = receiver, giver
            if ask_for_cards(state, giver, size):
                return
            hand_over(state.given[giver], state.seats[receiver])
            face_up = table.shown[giver] & state.given[giver].cards
            table.shown[giver] ^= face_up
            table.shown[receiver] |= face_up
        table.turn += 1 if size else 2
    state.decision = NO_DECISION
