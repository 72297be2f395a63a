"""A position as one seat sees it, read from JSON or options, and refused if it cannot be."""

import itertools
import math
import random
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from simcore.cards.notation import (
    as_holding,
    card_words,
    check_copies,
    names_in,
    names_of,
    split_words,
)
from simcore.cards.sets import CLUBS, NO_CARD, Card, Cards, below, count, each, first, last
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import like
from simcore.engine.counting import SeatCounters
from simcore.engine.notation import Entry, Positions, check_game_goes_on, sides_from_you
from simcore.engine.state import State, add_cards, copy_of, view_of
from simcore.engine.statistics import Statistics
from simcore.engine.stepping import apply_while_legal
from simcore.errors import InputError, unknown
from simcore.fields import Fields, read_number, seat_reader
from simcore.formats import Json, check_format
from simcore.keys import Values
from simcore.notices import notice, silenced
from simcore.results import judging
from simcore.text import as_name, listed
from simcore.tricks.codes import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB, PASS, PLAY, SCATTER
from simcore.tricks.hand.dealing import pass_cycle, pass_name, pass_ways, set_pass_way
from simcore.tricks.hand.play import distinct_cards, open_trick, opening_leader
from simcore.tricks.hand.steps import TrickSteps, act_after_card
from simcore.tricks.kit import unseen
from simcore.tricks.notation import memory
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
from simcore.tricks.notation.memory import History, Memory, with_small_cards
from simcore.tricks.notation.understood import in_one_line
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
_MOST_TRIES = 300  # to draw one way for the earlier tricks to have gone


class _NotQuickError(Exception):
    """The compiled step cannot follow a position's cards."""


class TrickPositions(Positions):
    """Reads a trick game's position for advice, and turns it into a state.

    Each game overrides `size_of_hand` and the methods below it, for its own parts of a position.
    """

    own_fields: tuple[str, ...] = ()

    def __init__(self, notation: TrickNotation, statistics: Statistics[Any]) -> None:
        self._notation, self._chances = notation, list(statistics.chances)

    def read(self, given: Json, book: TrickRules) -> State:
        """A position that fails the quick way is read again, card by card, to say what is wrong."""
        try:
            return self._read(given, book, is_quick=True)
        except _NotQuickError:
            return self._read(given, book, is_quick=False)

    def recall(self, given: Json, book: TrickRules, seed: int, ways: int) -> list[State]:
        fields = Fields(given, "a position")
        if hand := with_small_cards(fields, book):
            fields.rest["hand"] = hand
        held = len(fields.peek("hand", names_in(book).parse_all) or ())
        told = [name for name in memory.FIELDS if fields.rest.get(name) not in (None, [], ())]
        size = held if fields.rest.get("plays") else self.size_of_hand(fields, book, held)
        if not (0 < held < size and (told or self._may_be_late(fields, size - held))):
            if extra := [name for name in told if name != "trick"]:
                raise InputError(
                    f"--{extra[0]} is for earlier tricks that --plays does not tell; leave it out"
                )
            plays = [fields.peek(name, _words_of_plays) or [] for name in ("plays", "trick")]
            rest = {name: own for name, own in fields.rest.items() if name not in memory.FIELDS}
            return [self.read(rest | {"plays": plays[0] + plays[1]}, book)]
        if fields.rest.get("seat") is None and (by_seat := {"void", "tricks", "points"} & {*told}):
            raise InputError(f"--{min(by_seat)} goes by seat, and yours is not known; add --seat")
        known, chance = Memory.read(fields, book, size), random.Random(seed)
        with silenced():
            found = [self._draw(fields.rest, known, chance) for _ in range(ways)]
        self._read(fields.rest, book, False, found[0][0])  # for its notices
        # A lead may be legal in one way and not in another, as hearts may or may not be broken.
        legal = statistics.mode(state.seats[state.to_move].legal for _, state in found)
        return [state for _, state in found if state.seats[state.to_move].legal == legal]

    def _may_be_late(self, fields: Fields, missing: int) -> bool:
        """Whether cards have been played from a short hand, if nothing is told of any trick.

        A hand that lacks just one card is more likely mistyped.
        """
        given, asked = fields.rest, fields.peek("ask", _read_ask)
        is_passing = (given.get("pass") or given.get("passed")) and not given.get("received")
        lacks_bids = "bids" in self.own_fields and not given.get("bids")
        return (
            asked == PLAY if asked is not None else not (missing == 1 or is_passing or lacks_bids)
        )

    def _draw(self, given: Json, known: Memory, chance: random.Random) -> tuple[History, State]:
        errors: list[InputError] = []
        while len(errors) < _MOST_TRIES:
            try:
                history = known.draw(chance)
                return history, self._read(given, known.book, False, history)
            except InputError as error:
                errors.append(error)
        raise InputError(statistics.mode(map(str, errors)))

    def _read(
        self, given: Json, book: TrickRules, is_quick: bool, history: History | None = None
    ) -> State:
        fields = Fields(given, "a position")
        self._check_fields(fields)
        clues = _read_clues(fields, book)
        if history:
            clues.plays, clues.untold, clues.seat = history.plays, history.untold, clues.seat or 0
        asked = fields.optional("ask", _read_ask)
        clues.decision = self.decision_due(clues, book) if asked is None else asked
        if (clues.passed or clues.received) and PASS not in self._notation.decisions_asked(book):
            raise InputError("these rules have no pass; leave out what was passed and received")
        check_copies(book, clues.hand + [card for _, card in clues.plays])
        state = blank_state(book)
        self.read_hand_shape(clues, state.table)
        totals = _read_table(clues, state.table)
        is_quick = is_quick and _names_every_seat(clues, book)
        if clues.decision == PLAY:
            leader = _named_seats(clues) if is_quick or history else _find_seats(clues, state)
        elif clues.plays:
            ask = DECISIONS[clues.decision].ask
            raise InputError(f"cards have been played, so it is too late to {ask}")
        _settle_direction(clues, state.table)
        self.set_up(clues, state)
        clues.need_seat_for("totals", totals)
        _read_face_up(clues, state, self.dealers_card(clues, state))
        if history:
            _play_from_memory(clues, state, history)
        elif clues.decision == PLAY:
            (_play_quickly if is_quick else _play_cards)(clues, state, leader)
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
        if state.decision != PLAY or state.table.untold_plays:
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

    def entries(self, book: TrickRules) -> Iterator[Entry]:
        yield Entry("hand", "Your hand", "cards")
        yield Entry("trick", "On the table, in order", "sequence")
        yield Entry("gone", "Gone in earlier tricks", "cards")
        yield Entry("unseen", "Still held by the others", "cards")
        yield from self.own_entries(book)
        yield Entry("totals", "Totals before this hand", "numbers", sides_from_you(book))

    def understood(self, state: TrickSteps, given: Json) -> str:
        return in_one_line(view_of(state), state.decision, Fields(given, "a position").rest)

    def gone(self, state: TrickSteps) -> set[str]:
        table = state.table
        return set(names_in(table.rules).listed(table.played & ~table.rules.deck_twice))

    def size_of_hand(self, fields: Fields, book: Any, held: int) -> int:
        """Return how many cards were dealt to a seat that holds so many now."""
        return int(book.hand_size)

    def own_entries(self, book: Any) -> Iterator[Entry]:
        raise NotImplementedError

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
    played = list(zip(clues.seats_of_plays, clues.plays, strict=True))[clues.untold :]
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
    if (
        stated
        and stated != legal
        and {decision.read(move, names) for move in stated}
        != {decision.read(move, names) for move in legal}
    ):
        notice(f'"legal" has no effect, since the rules allow {" ".join(map(str, legal))}.')


def _words_of_plays(value: Any) -> list[object]:
    return card_words(value) if isinstance(value, str) else split_words(value)


def _read_plays(book: TrickRules, value: Any) -> list[Play]:
    plays: list[Play] = []
    seats, read_seat, parse = range(book.players), seat_reader(book.players), names_in(book).parse
    for item in split_words(value):
        if isinstance(item, list | tuple) and len(item) == 2:
            seat = item[0] if type(item[0]) is int and item[0] in seats else read_seat(item[0])
            plays.append((seat, parse(item[1])))
        else:
            plays.append((None, parse(item)))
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
    check_game_goes_on(table)
    table.hand_number = clues.hand_number or 0
    if not 0 <= table.hand_number < rules.max_hands:
        raise InputError(f"hand_number counts from 0 to {rules.max_hands - 1} under these rules")
    if clues.direction is not None:
        set_pass_way(table, clues.direction)
    table.dealer = ((clues.seat or 0) - 1) % rules.players if clues.dealer is None else clues.dealer
    return totals


def _names_every_seat(clues: Clues, book: TrickRules) -> bool:
    """Whether nothing about the seats has to be worked out, as in a question to an outside bot."""
    seats = [seat for seat, _ in clues.plays]
    return bool(seats) and None not in (clues.seat, clues.dealer, *seats) and not book.has_python


def _named_seats(clues: Clues) -> int:
    """Take each card's seat as it is given. Return who led first."""
    clues.seats_of_plays = [seat or 0 for seat, _ in clues.plays]
    return clues.seats_of_plays[0]


def _play_quickly(clues: Clues, state: TrickSteps, leader: int) -> None:
    """Give each seat the cards that it is known to have held, and let the engine play them."""
    table, own = state.table, state.seats[clues.seat or 0]
    played: list[list[Card]] = [[] for _ in clues.shown]
    for seat, (_, card) in zip(clues.seats_of_plays, clues.plays, strict=True):
        played[seat].append(card)
    if len(clues.hand) != table.hand_size - len(played[own.seat]):
        raise _NotQuickError
    clues.give_hand(own, None)
    for seat, cards in enumerate(played):
        shown = clues.hand if seat == own.seat else set(clues.shown[seat]).difference(cards)
        held = as_holding([*cards, *shown])
        state.seats[seat].hand, state.seats[seat].twice = held.cards, held.twice
    _check_opening(table.rules, clues.plays, own.hand, leader == own.seat)
    open_trick(state, 0, leader)
    act_after_card(state, leader)
    movers = apply_while_legal(state, [card for _, card in clues.plays])
    if [*movers, state.to_move] != [*clues.seats_of_plays, own.seat]:
        raise _NotQuickError
    for other in (state.seats[seat] for seat in range(len(played)) if seat != own.seat):
        other.hand = other.twice = other.legal = NO_CARD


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
    _play_told_cards(clues, state)


def _play_from_memory(clues: Clues, state: TrickSteps, history: History) -> None:
    """Lay the earlier tricks out as they ended, and then play the cards on the table."""
    table, players, leader = state.table, state.table.rules.players, clues.seats_of_plays[0]
    clues.give_hand(state.seats[clues.seat or 0], None)
    earlier = [card for _, card in clues.plays[: history.untold]]
    for place, card in enumerate(earlier):
        table.plays[place], table.leaders[place // players] = card, leader
    table.play_count = table.untold_plays = len(earlier)
    table.played, table.played_twice = (played := as_holding(earlier)).cards, played.twice
    for seat, cards in enumerate(history.taken):
        table.taken[seat], table.taken_twice[seat] = (taken := as_holding(cards)).cards, taken.twice
        table.tricks[seat], table.voids[seat] = len(cards) // players, history.voids[seat]
    table.last_winner = leader
    open_trick(state, len(earlier) // players, leader)
    act_after_card(state, leader)
    clues.plays = clues.plays[len(earlier) :]
    del clues.seats_of_plays[: len(earlier)]
    for seat, (_, card) in zip(clues.seats_of_plays, clues.plays, strict=True):
        if card & history.voids[seat]:
            raise InputError(f"seat {seat} plays {names_of(card, table)}, but --void has that suit")
    _play_told_cards(clues, state)


def _play_told_cards(clues: Clues, state: TrickSteps) -> None:
    table, own = state.table, state.seats[clues.seat or 0]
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
