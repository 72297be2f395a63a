"""A position as one seat sees it, read from JSON or options, and refused if it cannot be."""

from collections import Counter
from functools import partial
from typing import Any

from simcore.cards.notation import as_holding, names_in, names_of, split_words
from simcore.cards.sets import CLUBS, Card, Cards, count, each, first
from simcore.errors import InputError, unknown
from simcore.fields import Fields, read_number, seat_reader
from simcore.formats import Json, check_format
from simcore.games import step
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import Events, Rulebook, Seat, State, Table, view_of
from simcore.notices import notice
from simcore.rules.faults import raise_kept
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.text import as_name, listed
from simcore.tricks.clues import Clues, Play, check_copies, without_hooks
from simcore.tricks.course import is_decided
from simcore.tricks.lineup import HaltError
from simcore.tricks.lower import pass_cycle
from simcore.tricks.narrowing import narrow_plays
from simcore.tricks.passing import pass_name, pass_ways, set_pass_way
from simcore.tricks.play import legal_cards, open_trick, opening_leader
from simcore.tricks.rulebook import IS_OVER, LEAD_ANY_CLUB, LEAD_LOWEST_CLUB, SCATTER
from simcore.tricks.state import PASS, PLAY, add_cards

# fmt: off
FIELDS = [
    "ask", "seat", "dealer", "totals", "bags", "hand_number", "hand", "pass", "passed", "received",
    "bids", "estimates", "plays", "face_up", "discarded", "legal", "count", "seed", "format",
    "kitty", "sets",
]
# fmt: on


def read_position(given: Json, rules: RuleSet) -> State:
    """A state that asks the position's question, and holds only the cards of the seat to move."""
    try:
        return _read_position(given, rules)
    except HaltError:
        raise_kept()
        raise


def _read_position(given: Json, rules: RuleSet) -> State:
    fields, book = Fields(given, "a position"), rules.book
    for name in fields.rest.keys() - set(FIELDS):
        raise unknown("field", name, FIELDS)
    check_format(fields.rest.get("format", 1), "position")
    clues = _read_clues(fields, rules)
    check_copies(book, clues.hand + [card for _, card in clues.plays])
    state: Any = State()
    state.linked = link(rules)
    state.table.rules = state.linked.book
    step.start_game(state)
    step.start_hand(state)
    totals = _read_table(clues, state.table)
    if clues.decision == PLAY:
        leader = _find_seats(clues, state)
    elif clues.plays:
        raise InputError(
            f"cards have been played, so it is too late to {DECISIONS[clues.decision].ask}"
        )
    _settle_direction(clues, state.table)
    rules.family.notation.set_up_position(clues, state)
    clues.need_seat_for("totals", totals)
    shown = _read_face_up(clues, state)
    if clues.decision == PLAY:
        _play_cards(clues, state, leader, shown)
    rules.family.notation.check_position(state)
    for seat, cards in enumerate(shown):
        state.table.shown[seat] = as_holding(cards).cards
    _notice_other_legal_moves(given, state)
    return state  # type: ignore[no-any-return]


def _read_clues(fields: Fields, rules: RuleSet) -> Clues:
    book = rules.book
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
    asked = fields.optional("ask", _read_ask)
    clues.decision = rules.family.notation.decision_due(clues, book) if asked is None else asked
    if clues.direction and not book.pass_cards:
        raise InputError("these rules have no pass; leave out its direction")
    if clues.direction not in (None, *cycle):
        names = listed([pass_name(way, book.players) for way in dict.fromkeys(cycle)], "or")
        raise InputError(f"under these rules the pass is {names}; check it, or set pass_cycle")
    if (passed or received) and PASS not in rules.family.notation.decisions_asked(book):
        raise InputError("these rules have no pass; leave out what was passed and received")
    return clues


def _notice_direction(book: Rulebook, way: int, reason: str) -> None:
    if len(set(pass_cycle(book))) > 1:
        notice(f"{reason}, the pass is taken to be {pass_name(way, book.players)}; --pass sets it.")


def _settle_direction(clues: Clues, table: Table) -> None:
    """A passed card that has been played tells where the pass went."""
    rules, seat = table.rules, clues.seat or 0
    if not (rules.pass_cards and (clues.passed or clues.received or clues.decision == PASS)):
        return
    played = zip(clues.seats_of_plays, clues.plays, strict=True)
    told = {
        (player - seat) % rules.players
        for player, (_, card) in played
        if card in clues.passed and not rules.deck_twice
    }
    ways = filter(None, pass_cycle(rules)) if clues.direction is None else [clues.direction]
    fitting = [way for way in ways if not 0 < way < SCATTER or told <= {way}]
    if told and not fitting:
        raise InputError("a passed card is played by a seat that did not get it; check the pass")
    if clues.direction is None and fitting:
        set_pass_way(table, fitting[0])
        reason = "By who played the passed cards" if told else "Since no direction is given"
        _notice_direction(rules, fitting[0], reason)


def _read_face_up(clues: Clues, state: State) -> list[list[Card]]:
    rules, own = state.table.rules, state.to_move if clues.seat is None else clues.seat
    shown: list[list[Card]] = clues.fields.optional(
        "face_up", names_in(rules).parse_all, rules.players
    ) or [[] for _ in range(rules.players)]
    if any(shown) and not rules.face_up:
        raise InputError("these rules deal no card face up; leave face_up out, or set that rule")
    if sum(map(len, shown)) > rules.players * rules.face_up:
        raise InputError(f"face_up has more than the {rules.face_up} cards a seat of these rules")
    unplayed = [set(cards) - set(clues.played_by(seat)) for seat, cards in enumerate(shown)]
    for card in unplayed.pop(own) - {*clues.hand, *clues.passed}:
        raise InputError(f"face_up shows {names_of(card, state.table)}, which this seat lacks")
    others = [card for cards in unplayed for card in cards]
    check_copies(rules, [*clues.hand, *others, *(card for _, card in clues.plays)])
    return shown


def _notice_other_legal_moves(given: Json, state: State) -> None:
    """A question to an outside bot lists the legal moves, and here the rules decide them."""
    stated, view = Fields(given, "a position").optional("legal", split_words), view_of(state)
    decision, names = DECISIONS[state.decision], names_in(view.rules)
    legal = decision.answers(view)
    if stated and {decision.read(move, names) for move in stated} != {
        decision.read(move, names) for move in legal
    }:
        notice(f'"legal" has no effect, since the rules allow {" ".join(map(str, legal))}.')


def _read_plays(book: Rulebook, value: Any) -> list[Play]:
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


def _read_direction(book: Rulebook, value: Any) -> int:
    if as_name(value) not in pass_ways(book.players):
        raise unknown("direction", value, pass_ways(book.players))
    return pass_ways(book.players)[as_name(value)]


def _read_table(clues: Clues, table: Table) -> list[int]:
    """Returns the totals."""
    rules = table.rules
    totals: list[int] = clues.fields.optional("totals", read_number, rules.sides) or [0]
    for side, total in enumerate(totals):
        table.totals[side] = total
    if is_decided(table) and not rules.has_hook[IS_OVER]:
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


def _find_seats(clues: Clues, state: State) -> int:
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


def course_of(start: State, plays: list[Card]) -> list[tuple[int, Table]]:
    """Return the seat to move and the table before each card, and last those after all the cards.

    The seats count from the first leader.
    """
    state, course = State.from_buffer_copy(start), []
    open_trick(state, 0, 0)
    for card in plays:
        course.append((state.to_move, without_hooks(state.table)))
        _play_unseen_card(state, card)
    return [*course, (state.to_move, state.table)]


def could_play(table: Table, card: Card, others: Cards) -> bool:
    """Whether a seat that also holds the other cards may play this one, by the rule keys."""
    own = Seat(hand=card | others, legal=legal_cards(table, card | others))
    narrow_plays(table, own, Events())
    return card & own.legal != 0


def _play_unseen_card(state: State, card: Card) -> None:
    """The seat's other cards are not known, so it is given this one just in time."""
    state.seats[state.to_move].hand = state.seats[state.to_move].legal = card
    step.apply(state, card)


def _play_cards(clues: Clues, state: State, leader: int, shown: list[list[Card]]) -> None:
    table, rules, own = state.table, state.table.rules, state.seats[clues.seat or 0]
    played = clues.played_by(own.seat)
    clues.give_hand(own, rules.hand_size - len(played))
    add_cards(own, as_holding(played).cards, as_holding(played).twice)
    _check_opening(rules, clues.plays, own.hand, leader == own.seat)
    open_trick(state, 0, leader)
    step.act_after_card(state, leader)
    # The cards that each seat is known to hold, since it shows them or plays them later.
    held = [Counter(clues.played_by(seat)) | Counter(cards) for seat, cards in enumerate(shown)]
    for named, card in clues.plays:
        seat, name = state.to_move, names_of(card, table)
        if named not in (None, seat):
            raise InputError(f"{name} is played by seat {named}, but it was seat {seat}'s turn")

        if seat != own.seat:
            held[seat][card] -= 1
            _check_unseen_card(table, seat, card, sum(+held[seat]))
            _play_unseen_card(state, card)
        elif not step.apply(state, card):
            raise InputError(f"with this hand, {name} was not a legal card to play")


def _check_unseen_card(table: Table, seat: int, card: Card, held: Cards) -> None:
    public = without_hooks(table)
    if not could_play(public, card, held):
        for other in each(held):
            if not could_play(public, card, other):
                name, known = names_of(card, table), names_of(other, table)
                deed = f"seat {seat} cannot play {name} while it holds {known}"
                if other & table.suit_led:
                    deed = f"seat {seat} shows or plays {known} after failing to follow that suit"
                raise InputError(f"{deed}; check the order of the plays")


def _check_opening(rules: Rulebook, plays: list[Play], own: Cards, led_first: bool) -> None:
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
