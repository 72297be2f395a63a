"""A position as one seat sees it, read from JSON or options, and refused if it cannot be."""

from functools import partial
from typing import Any

from simcore.cards.notation import as_holding, names_in, names_of, split_words
from simcore.cards.sets import CLUBS, Card, Cards, count, first
from simcore.errors import InputError, unknown
from simcore.fields import Fields, read_number, seat_reader
from simcore.formats import Json, check_format
from simcore.games import step
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import Rulebook, State, Table
from simcore.rules.faults import raise_kept
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.text import as_name
from simcore.tricks.clues import Clues, Play, check_copies
from simcore.tricks.lineup import HaltError
from simcore.tricks.passing import pass_ways, set_pass_way
from simcore.tricks.play import open_trick, opening_leader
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
    rules.family.notation.set_up_position(clues, state)
    clues.need_seat_for("totals", totals)
    if clues.decision == PLAY:
        _play_cards(clues, state, leader)
    rules.family.notation.check_position(state)
    for seat, cards in enumerate(
        fields.optional("face_up", names_in(book).parse_all, book.players) or ()
    ):
        state.table.shown[seat] = as_holding(cards).cards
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
    if clues.direction is None and book.pass_cycle[0] >= SCATTER:
        clues.direction = book.pass_cycle[0]
    asked = fields.optional("ask", _read_ask)
    clues.decision = rules.family.notation.decision_due(clues, book) if asked is None else asked
    if clues.direction and not book.pass_cards:
        raise InputError("these rules have no pass; leave out its direction")
    if (passed or received) and PASS not in rules.family.notation.decisions_asked(book):
        raise InputError("these rules have no pass; leave out what was passed and received")
    return clues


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
    if not (rules.play_on or rules.has_hook[IS_OVER]) and max(totals) >= rules.target:
        raise InputError(f"a total has reached the target of {rules.target}, so the game is over")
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
    steps_to_move = seats_of_plays(state, [card for _, card in clues.plays])[-1]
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
    clues.seat = seat
    return leader


def seats_of_plays(start: State, plays: list[Card]) -> list[int]:
    """Who played each card, and last who is to play, counted from the first leader."""
    state, seats = State.from_buffer_copy(start), []
    open_trick(state, 0, 0)
    for card in plays:
        seats.append(state.to_move)
        _play_unseen_card(state, card)
    return [*seats, state.to_move]


def _play_unseen_card(state: State, card: Card) -> None:
    """The seat's other cards are not known, so it is given this one just in time."""
    state.seats[state.to_move].hand = state.seats[state.to_move].legal = card
    step.apply(state, card)


def _play_cards(clues: Clues, state: State, leader: int) -> None:
    table, rules, own = state.table, state.table.rules, state.seats[clues.seat or 0]
    *earlier, ours = seats_of_plays(state, [card for _, card in clues.plays])
    played = [card for seat, (_, card) in zip(earlier, clues.plays, strict=True) if seat == ours]
    clues.give_hand(own, rules.hand_size - len(played))
    add_cards(own, as_holding(played).cards, as_holding(played).twice)
    _check_opening(rules, clues.plays, own.hand, leader == own.seat)
    open_trick(state, 0, leader)
    step.act_after_card(state, leader)
    for named, card in clues.plays:
        seat, name = state.to_move, names_of(card, table)
        if named not in (None, seat):
            raise InputError(f"{name} is played by seat {named}, but it was seat {seat}'s turn")
        if card & table.voids[seat]:
            raise InputError(f"seat {seat} plays {name} after failing to follow that suit")
        if seat != own.seat:
            _play_unseen_card(state, card)
        elif not step.apply(state, card):
            raise InputError(f"with this hand, {name} was not a legal card to play")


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
