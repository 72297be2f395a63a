"""A position as one seat sees it, read from JSON or options, and refused if it cannot be."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from simcore.cards.notation import as_holding, check_copies, names_in, names_of, split_words
from simcore.cards.sets import CLUBS, NO_CARD, Card, Cards, below, count, each, first, last
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import like
from simcore.engine.counting import SeatCounters
from simcore.engine.course import is_decided
from simcore.engine.notation import Positions
from simcore.engine.state import IS_OVER, State, add_cards, copy_of, has_reached_target, view_of
from simcore.engine.statistics import Statistics
from simcore.errors import InputError, unknown
from simcore.fields import Fields, read_number, seat_reader
from simcore.formats import Json, check_format
from simcore.keys import Values
from simcore.notices import notice
from simcore.results import judging
from simcore.text import as_name, listed
from simcore.tricks.codes import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB, PASS, PLAY, SCATTER
from simcore.tricks.hand.dealing import pass_cycle, pass_name, pass_ways, set_pass_way
from simcore.tricks.hand.play import distinct_cards, open_trick, opening_leader
from simcore.tricks.hand.steps import TrickSteps, act_after_card
from simcore.tricks.kit import unseen
from simcore.tricks.notation.clues import (
    Clues,
    Play,
    blank_state,
    could_play,
    course_of,
    play_unseen_card,
    without_hooks,
)
from simcore.tricks.notation.decisions import DECISIONS, TrickNotation
from simcore.tricks.view import TrickRules, TrickTable

# fmt: off
_FIELDS = [
    "ask", "seat", "dealer", "totals", "hand_number", "hand", "pass", "passed", "received", "plays",
    "face_up", "legal", "count", "seed", "format",
]
# fmt: on
# Every game takes these as long as they are empty, since a program may always send them.
_OPTIONAL_FIELDS = ("bids", "bags", "sets", "estimates", "discarded", "kitty")
_MOST_ENDINGS = 2000


class TrickPositions(Positions):
    """A game overrides the methods from `read_hand_shape` on."""

    own_fields: tuple[str, ...] = ()

    def __init__(self, notation: TrickNotation, statistics: Statistics[Any]) -> None:
        self._notation, self._chances = notation, list(statistics.chances)

    def read(self, given: Json, book: TrickRules) -> State:
        fields = Fields(given, "a position")
        self._check_fields(fields)
        clues = _read_clues(fields, book)
        asked = fields.optional("ask", _read_ask)
        clues.decision = self.decision_due(clues, book) if asked is None else asked
        if (clues.passed or clues.received) and PASS not in self._notation.decisions_asked(book):
            raise InputError("these rules have no pass; leave out what was passed and received")
        check_copies(book, clues.hand + [card for _, card in clues.plays])
        state = blank_state(book)
        self.read_hand_shape(clues, state.table)
        totals = _read_table(clues, state.table)
        if clues.decision == PLAY:
            leader = _find_seats(clues, state)
        elif clues.plays:
            ask = DECISIONS[clues.decision].ask
            raise InputError(f"cards have been played, so it is too late to {ask}")
        _settle_direction(clues, state.table)
        self.set_up(clues, state)
        clues.need_seat_for("totals", totals)
        _read_face_up(clues, state, self.dealers_card(clues, state))
        if clues.decision == PLAY:
            _play_cards(clues, state, leader)
        self.check(state)
        for seat, cards in enumerate(clues.shown):
            state.table.shown[seat] = as_holding(cards).cards
        _notice_other_legal_moves(given, state)
        return state  # type: ignore[no-any-return]

    def _check_fields(self, fields: Fields) -> None:
        known = [*_FIELDS, *self.own_fields]
        for name in sorted(fields.rest.keys() - set(known)):
            if name not in _OPTIONAL_FIELDS:
                raise unknown("field", name, known, f"this game has {', '.join(known)}")
            if any(item not in (0, "0") for item in fields.optional(name, split_words) or ()):
                raise InputError(f"this game has no {name}; leave that out, or name other rules")
        check_format(fields.rest.get("format", 1), "position")

    def moves(self, state: TrickSteps) -> dict[int, int]:
        view, decision = view_of(state), DECISIONS[state.decision]
        if state.decision == PASS:
            moves = [sum(cards) for cards in itertools.combinations(each(view.legal), view.count)]
        else:
            moves = [decision.read(item, names_in(view.rules)) for item in decision.answers(view)]
        if state.decision != PLAY:
            return {move: move for move in moves}
        distinct = distinct_cards(state.table, view.legal, unseen(view) | view.trick)
        return {card: last(distinct & (card | below(card))) for card in moves}

    def batch_size(self, state: TrickSteps) -> int:
        """Nothing is known of the others at a pass, which has many moves."""
        return WIDTH // 4 if state.decision == PASS else WIDTH

    def settled(self, state: TrickSteps, move: int) -> set[str]:
        if state.decision != PLAY:
            return set()
        seat, table, after = state.to_move, state.table, copy_of(state)
        after.apply(move)
        settled = self.settled_chances(after, seat)
        if table.trick_number + 1 < table.hand_size or table.rules.kitty:
            return settled
        # In the last trick, every way for the unseen cards to lie can be tried.
        hidden, outcomes = unseen(view_of(state)), []
        pool = [*each(hidden), *each(hidden & table.rules.deck_twice)]
        for cards in _some_orders(pool, table.rules.players - 1 - table.position):
            ending, counted = copy_of(after), like(state, SeatCounters)()
            for card in cards:
                if card & ending.table.voids[ending.to_move]:
                    break
                play_unseen_card(ending, card)
            else:
                ending.note_chances(seat, counted.chances)
                hits = (counted.chances[n].hits for n in range(len(self._chances)))
                outcomes.append((*hits, ending.winners))
        columns = zip([*self._chances, "wins"], zip(*outcomes, strict=True), strict=False)
        return settled | {name for name, found in columns if len(set(found)) == 1}

    def place(self, state: TrickSteps) -> tuple[int, ...]:
        return state.table.play_count, state.table.pass_offset

    def occasion(self, decision: judging.Decision, rules: Values) -> str:
        if decision["ask"] == "play":
            return f"trick {decision['cards_played'] // rules['players'] + 1}"
        return str(decision["ask"]).replace("blind", "blind bid")

    def read_hand_shape(self, clues: Clues, table: Any) -> None:
        """Set the hand's size and trumps, in a game where they change."""

    def decision_due(self, clues: Clues, book: Any) -> int:
        """Return what a position asks, if it does not say."""
        raise NotImplementedError

    def set_up(self, clues: Clues, state: Any) -> None:
        """Ask the position's question, or else go as far as the first trick."""
        raise NotImplementedError

    def dealers_card(self, clues: Clues, state: Any) -> Card:
        """Return the card that the rules have made the dealer show, if there is one."""
        return NO_CARD

    def check(self, state: Any) -> None:
        """Refuse what the seat cannot know, once the position's cards have been played."""

    def settled_chances(self, state: Any, seat: int) -> set[str]:
        """Return the chances that the rest of the hand cannot change."""
        raise NotImplementedError


def _some_orders(cards: list[Card], size: int) -> Iterable[tuple[Card, ...]]:
    """Return every order of so many of the cards, or none if there are too many orders to try."""
    is_few = math.perm(len(cards), size) <= _MOST_ENDINGS
    return itertools.permutations(cards, size) if is_few else ()


def _read_clues(fields: Fields, book: TrickRules) -> Clues:
    hand, passed, received = (
        fields.optional(name, names_in(book).parse_all) or []
        for name in ("hand", "passed", "received")
    )
    seat, dealer = (fields.optional(name, seat_reader(book.players)) for name in ("seat", "dealer"))
    clues = Clues(
        fields=fields,
        hand=hand,
        plays=fields.optional("plays", partial(_read_plays, book)) or [],
        passed=passed,
        received=as_holding(received).cards,
        seat=seat,
        dealer=dealer,
        direction=fields.optional("pass", partial(_read_direction, book)),
        hand_number=fields.optional("hand_number", read_number),
        decision=PLAY,
        is_seat_known=seat is not None,
    )
    cycle = pass_cycle(book)
    if clues.direction is None and book.pass_cards:
        if clues.hand_number is not None:
            clues.direction = cycle[clues.hand_number % len(cycle)]
            _notice_direction(book, clues.direction, f"With hand_number {clues.hand_number}")
        elif cycle[0] >= SCATTER:
            clues.direction = cycle[0]
            _notice_direction(book, clues.direction, "As in the first hand")

    if clues.direction and not book.pass_cards:
        raise InputError("these rules have no pass; leave out its direction")
    if clues.direction not in (None, *cycle):
        names = listed([pass_name(way, book.players) for way in dict.fromkeys(cycle)], "or")
        raise InputError(f"under these rules the pass is {names}; check it, or set pass_cycle")

    return clues


def _notice_direction(book: TrickRules, way: int, reason: str) -> None:
    if len(set(pass_cycle(book))) > 1:
        notice(f"{reason}, the pass is taken to be {pass_name(way, book.players)}; --pass sets it.")


def _settle_direction(clues: Clues, table: TrickTable) -> None:
    """A passed card that has been played tells where the pass went."""
    rules, seat = table.rules, clues.seat or 0
    if not (rules.pass_cards and (clues.passed or clues.received or clues.decision == PASS)):
        return
    played = zip(clues.seats_of_plays, clues.plays, strict=True)
    receivers = {player for player, (_, card) in played if card in clues.passed}
    told = {(player - seat) % rules.players for player in receivers if not rules.deck_twice}
    ways = filter(None, pass_cycle(rules)) if clues.direction is None else [clues.direction]
    fitting = [way for way in ways if not 0 < way < SCATTER or told <= {way}]
    if told and not fitting:
        raise InputError("a passed card is played by a seat that did not get it; check the pass")
    if clues.direction is None and fitting:
        set_pass_way(table, fitting[0])
        reason = "By who played the passed cards" if told else "Since no direction is given"
        _notice_direction(rules, fitting[0], reason)


def _read_face_up(clues: Clues, state: TrickSteps, dealers_card: Card) -> None:
    rules, own = state.table.rules, state.to_move if clues.seat is None else clues.seat
    shown: list[list[Card]] = clues.fields.optional(
        "face_up", names_in(rules).parse_all, rules.players
    ) or [[] for _ in range(rules.players)]
    if any(shown) and not rules.face_up:
        raise InputError("these rules deal no card face up; leave face_up out, or set that rule")
    if sum(map(len, shown)) > rules.players * rules.face_up:
        raise InputError(f"face_up has more than the {rules.face_up} cards a seat of these rules")
    shown[state.table.dealer] += each(dealers_card)
    unplayed = [set(cards) - set(clues.played_by(seat)) for seat, cards in enumerate(shown)]
    for card in unplayed.pop(own) - {*clues.hand, *clues.passed}:
        raise InputError(f"face_up shows {names_of(card, state.table)}, which this seat lacks")
    others = [card for cards in unplayed for card in cards]
    check_copies(rules, [*clues.hand, *others, *(card for _, card in clues.plays)])
    clues.shown = shown


def _notice_other_legal_moves(given: Json, state: TrickSteps) -> None:
    """A question to an outside bot lists the legal moves, and here the rules decide them."""
    stated, view = Fields(given, "a position").optional("legal", split_words), view_of(state)
    decision, names = DECISIONS[state.decision], names_in(view.rules)
    legal = decision.answers(view)
    if stated and {decision.read(move, names) for move in stated} != {
        decision.read(move, names) for move in legal
    }:
        notice(f'"legal" has no effect, since the rules allow {" ".join(map(str, legal))}.')


def _read_plays(book: TrickRules, value: Any) -> list[Play]:
    plays: list[Play] = []
    for item in split_words(value):
        if isinstance(item, list | tuple) and len(item) == 2:
            plays.append((seat_reader(book.players)(item[0]), names_in(book).parse(item[1])))
        else:
            plays.append((None, names_in(book).parse(item)))
    if len(plays) >= book.players * book.hand_size:
        raise InputError("every card has been played")
    return plays


def _read_ask(value: Any) -> int:
    asks = [decision.ask for decision in DECISIONS]
    if as_name(value) not in asks:
        raise unknown("question", value, asks)
    return asks.index(as_name(value))


def _read_direction(book: TrickRules, value: Any) -> int:
    if as_name(value) not in pass_ways(book.players):
        raise unknown("direction", value, pass_ways(book.players))
    return pass_ways(book.players)[as_name(value)]


def _read_table(clues: Clues, table: TrickTable) -> list[int]:
    """Read the totals, the hand's number, the pass and the dealer. Returns the totals."""
    rules = table.rules
    totals: list[int] = clues.fields.optional("totals", read_number, rules.sides) or [0]
    for side, total in enumerate(totals):
        table.totals[side] = total
    if has_reached_target(table) and is_decided(table) and not rules.has_hook[IS_OVER]:
        is_high = max(totals) >= rules.target
        limit = f"target of {rules.target}" if is_high else f"floor of {rules.floor}"
        raise InputError(f"a total has reached the {limit}, so the game is over")
    table.hand_number = clues.hand_number or 0
    if not 0 <= table.hand_number < rules.max_hands:
        raise InputError(f"hand_number counts from 0 to {rules.max_hands - 1} under these rules")
    if clues.direction is not None:
        set_pass_way(table, clues.direction)
    table.dealer = ((clues.seat or 0) - 1) % rules.players if clues.dealer is None else clues.dealer
    return totals


def _find_seats(clues: Clues, state: TrickSteps) -> int:
    """Work out the seat to play, and if need be the dealer. Returns who led first."""
    table, players = state.table, state.table.rules.players
    # With no cards in the hands, the opening leader goes by the dealer alone.
    steps_to_lead = (opening_leader(table, state.hands) - table.dealer) % players
    *steps, steps_to_move = (n for n, _ in course_of(state, [card for _, card in clues.plays]))
    leader = clues.plays[0][0] if clues.plays else None
    leads_by_club = table.rules.opening_lead in (LEAD_LOWEST_CLUB, LEAD_ANY_CLUB)
    if leader is None and clues.dealer is not None and not leads_by_club:
        leader = (clues.dealer + steps_to_lead) % players
    clues.is_seat_known |= leader is not None
    if leader is None:
        leader = ((clues.seat or 0) - steps_to_move) % players
    seat = (leader + steps_to_move) % players
    if clues.seat not in (None, seat):
        raise InputError(f"it is seat {seat}'s turn to play, not seat {clues.seat}'s")
    if clues.dealer is None and not leads_by_club:
        clues.dealer = table.dealer = (leader - steps_to_lead) % players
    clues.seat, clues.seats_of_plays = seat, [(leader + n) % players for n in steps]
    return leader


def _play_cards(clues: Clues, state: TrickSteps, leader: int) -> None:
    table, rules, own = state.table, state.table.rules, state.seats[clues.seat or 0]
    played = clues.played_by(own.seat)
    clues.give_hand(own, table.hand_size - len(played))
    add_cards(own, as_holding(played).cards, as_holding(played).twice)
    _check_opening(rules, clues.plays, own.hand, leader == own.seat)
    open_trick(state, 0, leader)
    act_after_card(state, leader)
    # The cards that each seat is known to hold, since it shows them or plays them later.
    held = [
        Counter(clues.played_by(seat)) | Counter(cards) for seat, cards in enumerate(clues.shown)
    ]
    for named, card in clues.plays:
        seat, name = state.to_move, names_of(card, table)
        if named not in (None, seat):
            raise InputError(f"{name} is played by seat {named}, but it was seat {seat}'s turn")

        if seat != own.seat:
            held[seat][card] -= 1
            _check_unseen_card(table, seat, card, sum(+held[seat]))
            play_unseen_card(state, card)
        elif not state.apply(card):
            raise InputError(f"with this hand, {name} was not a legal card to play")


def _check_unseen_card(table: TrickTable, seat: int, card: Card, held: Cards) -> None:
    public = without_hooks(table)
    if not could_play(public, card, held):
        for other in each(held):
            if not could_play(public, card, other):
                name, known = names_of(card, table), names_of(other, table)
                deed = f"seat {seat} cannot play {name} while it holds {known}"
                if other & table.suit_led:
                    deed = f"seat {seat} shows or plays {known} after failing to follow that suit"
                raise InputError(f"{deed}; check the order of the plays")


def _check_opening(rules: TrickRules, plays: list[Play], own: Cards, led_first: bool) -> None:
    lowest = first(rules.deck & CLUBS)
    is_all_dealt = count(rules.deck) + count(rules.deck_twice) == rules.players * rules.hand_size
    if rules.opening_lead == LEAD_LOWEST_CLUB and is_all_dealt and lowest:
        if plays and plays[0][1] != lowest:
            raise InputError(
                f"the first card must be {names_of(lowest)}; give every card played so far"
            )
        if led_first and not own & lowest:
            raise InputError(
                f"the holder of {names_of(lowest)} leads; give the cards played so far"
            )
