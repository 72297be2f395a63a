"""A position as one seat sees it, read from JSON or options, and refused if it cannot be."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

from simcore.engine import bidding, passing
from simcore.engine.cards import Card, count, first
from simcore.engine.game import start_game, start_hand
from simcore.engine.rulebook import (
    DEAL_ALL,
    DEAL_DRAW_TWO,
    LEAD_DEALER,
    LEAD_LEFT_OF_DEALER,
    Rulebook,
)
from simcore.engine.seats import seat_after
from simcore.engine.state import BID, BLIND, DRAW, PASS, PLAY, Game
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, NO_BID
from simcore.errors import InputError, unknown
from simcore.formats import Json, check_format
from simcore.notation import (
    NAMES,
    as_holding,
    bid_name,
    parse_bid,
    parse_card,
    parse_cards,
    pass_offsets,
    split_words,
)
from simcore.players.protocol import ASKS, NEXT
from simcore.records.position_plays import Play, follow_plays
from simcore.records.reading import Fields, read_number, seat_reader
from simcore.rules.lower import lower
from simcore.rules.ruleset import RuleSet
from simcore.text import as_name

FIELDS = [
    "ask",
    "seat",
    "dealer",
    "totals",
    "bags",
    "hand_number",
    "hand",
    "pass",
    "passed",
    "received",
    "bids",
    "estimates",
    "plays",
    "face_up",
    "discarded",
    "legal",
    "count",
    "seed",
    "format",
]


@dataclass(frozen=True)
class Position:
    game: Game  # with the one seat's cards alone
    seat: int
    decision: int


def read_position(given: Json, rules: RuleSet) -> Position:
    fields, book = Fields(given, "a position"), lower(rules)
    for name in fields.rest.keys() - set(FIELDS):
        raise unknown("field", name, FIELDS)
    check_format(fields.rest.get("format", 1), "position")
    cards, seats = partial(parse_cards, deck=book.deck), seat_reader(book.players)
    hand = fields.optional("hand", cards) or []
    plays = fields.optional("plays", partial(_read_plays, book)) or []
    bids = fields.optional("bids", _read_bid, book.players) or [NO_BID] * book.players
    seat, dealer = fields.optional("seat", seats), fields.optional("dealer", seats)
    passed, received, discarded = (
        fields.optional(n, cards) or [] for n in ("passed", "received", "discarded")
    )
    offered = [word for word in fields.optional("legal", split_words) or () if word != NEXT]

    game: Any = Game()
    table = game.table
    table.rules = book
    start_game(game)
    start_hand(game, 0)
    _read_scores(fields, table)
    direction = fields.optional("pass", partial(_read_direction, book))
    decision = fields.optional("ask", _read_ask)
    if decision is None:
        is_due_to_pass = book.pass_cards and direction != 0 and not (plays or passed or received)
        decision = (
            PASS
            if is_due_to_pass
            else BID
            if book.is_spades and NO_BID in bids and not plays
            else PLAY
        )
    table.pass_offset = table.pass_offset if direction is None else direction
    table.dealer = _likely_dealer(book, seat, bids) if dealer is None else dealer
    drawn = cards(offered) if decision == DRAW else []
    _check_fields_apply(game, bids, passed + received, direction)
    if seat is None and not _is_seat_implied(book, decision, plays, bids, dealer):
        by_seat = {"totals": table.totals[: book.sides], "bags": table.bags[: book.sides]}
        for name, values in (by_seat | {"bids": bids}).items():
            if len(set(values)) > 1:
                raise InputError(f"{name} go by seat, and yours is not known; add --seat")
    _check_copies(book, hand + [card for _, card in plays] + discarded + drawn)
    if book.is_spades:
        seat = _take_bids(
            game, bids, fields.optional("estimates", read_number, book.players), seat, decision
        )
    if decision == PLAY:
        seat = follow_plays(
            game, plays, hand, seat, has_dealer=dealer is not None or book.is_spades
        )
    elif plays:
        raise InputError(f"cards have been played, so it is too late to {ASKS[decision]}")
    seat = seat or 0
    own = game.seats[seat]
    held = as_holding(hand)
    own.hand, own.twice, own.discarded = held.cards, held.twice, as_holding(discarded).cards
    own.passed, own.received = as_holding(passed).cards, as_holding(received).cards
    for number, shown in enumerate(fields.optional("face_up", cards, book.players) or ()):
        table.shown[number] = as_holding(shown).cards
    _check_exchange(game, own, [card for who, card in plays if who in (seat, None)])
    expected = _prepare_question(game, own, decision, drawn)
    if len(hand) != expected and decision != DRAW:
        raise InputError(
            f"seat {seat} must hold {expected} cards here, but the hand has {len(hand)}"
        )
    return Position(game, seat, decision)


def _check_fields_apply(
    game: Any, bids: list[int], moved: list[Card], direction: int | None
) -> None:
    rules = game.table.rules
    if not rules.is_spades and (set(bids) != {NO_BID} or any(game.table.bags)):
        raise InputError("Hearts has no bids or bags; leave them out, or add --rules spades")
    if direction and not rules.pass_cards:
        raise InputError("these rules have no pass; leave out its direction")
    if moved and not (rules.pass_cards or rules.nil_exchange or rules.blind_exchange):
        raise InputError("these rules have no pass; leave out what was passed and received")


def _is_seat_implied(
    book: Rulebook, decision: int, plays: list[Play], bids: list[int], dealer: int | None
) -> bool:
    if decision == BID:
        return dealer is not None or any(bid >= NIL for bid in bids)
    follows_dealer = dealer is not None and book.opening_lead in (LEAD_LEFT_OF_DEALER, LEAD_DEALER)
    return decision == PLAY and (follows_dealer or bool(plays and plays[0][0] is not None))


def _read_plays(book: Rulebook, value: Any) -> list[Play]:
    plays: list[Play] = []
    for item in split_words(value):
        if isinstance(item, list | tuple) and len(item) == 2:
            plays.append((seat_reader(book.players)(item[0]), parse_card(item[1], book.deck)))
        else:
            plays.append((None, parse_card(item, book.deck)))
    return plays


def _read_bid(value: Any) -> int:
    return NO_BID if value in (None, "-", "?") else parse_bid(value)


def _read_ask(value: Any) -> int:
    for decision, name in ASKS.items():
        if name == as_name(value):
            return decision
    raise unknown("question", value, ASKS.values())


def _read_direction(book: Rulebook, value: Any) -> int:
    if as_name(value) not in pass_offsets(book.players):
        raise unknown("direction", value, pass_offsets(book.players))
    return pass_offsets(book.players)[as_name(value)]


def _read_scores(fields: Fields, table: Any) -> None:
    rules = table.rules
    table.totals[: rules.sides] = (
        fields.optional("totals", read_number, rules.sides) or [0] * rules.sides
    )
    table.bags[: rules.sides] = (
        fields.optional("bags", read_number, rules.sides) or [0] * rules.sides
    )
    table.hand_number = min(
        max(fields.optional("hand_number", read_number) or 0, 0), rules.max_hands - 1
    )
    if not all(0 <= bags < rules.bag_limit for bags in table.bags):
        raise InputError("bags must be 0 or more, and below bag_limit")
    if not rules.play_on and max(table.totals[: rules.sides]) >= rules.target:
        raise InputError(f"a total has reached the target of {rules.target}, so the game is over")


def _likely_dealer(book: Rulebook, seat: int | None, bids: list[int]) -> int:
    """Bidding starts left of the dealer; with no bid to go by, this seat is taken to be first."""
    spoken = [bid >= NIL for bid in bids]
    starts = [n for n in range(book.players) if spoken[n] and not spoken[n - 1]]
    first_seat = starts[0] if starts else 0 if all(spoken) else seat or 0
    return (first_seat - 1) % book.players


def _check_copies(book: Rulebook, cards: list[Card]) -> None:
    for card, copies in Counter(cards).items():
        if not card & book.deck:
            raise InputError(f"{NAMES[card]} is not in the deck under these rules")
        if copies > 1 + bool(card & book.deck_twice):
            raise InputError(f"{NAMES[card]} appears {copies} times among the hand and the plays")


def _take_bids(
    game: Any, bids: list[int], estimates: list[int] | None, seat: int | None, decision: int
) -> int | None:
    """Returns the seat, which for a bid follows from who has bid."""
    table, rules = game.table, game.table.rules
    order = [seat_after(table.dealer, turn + 1, rules.players) for turn in range(rules.players)]
    for bidder in order:
        if bids[bidder] in (BLIND_NIL, BLIND_SIX):
            if not (
                rules.offers_blind_nil if bids[bidder] == BLIND_NIL else rules.offers_blind_six
            ):
                raise InputError(f"these rules offer no {bid_name(bids[bidder])}")
            bidding.place_bid(table, bidder, bids[bidder])
    for bidder in (n for n in order if table.bids[n] == NO_BID):
        bid = bids[bidder]
        if bid == NO_BID:
            if decision in (PLAY, PASS):
                raise InputError(
                    f"seat {bidder} has no bid; give every seat's, such as --bids 3,nil,4,2"
                )
            if any(bids[later] >= NIL and table.bids[later] == NO_BID for later in order):
                raise InputError(
                    f"seat {bidder} bids before others that have bid; check the dealer"
                )
            if decision == BID and seat not in (None, bidder):
                raise InputError(f"it is seat {bidder}'s turn to bid, not seat {seat}'s")
            return bidder if seat is None else seat
        if bid > rules.hand_size or (bid == NIL and not rules.offers_nil):
            raise InputError(f"seat {bidder} cannot bid {bid_name(bid)} under these rules")
        bidding.place_bid(
            table,
            bidder,
            bid or min(max(estimates[bidder], 0), rules.hand_size) if estimates else bid,
        )
    if decision in (BID, BLIND, DRAW):
        raise InputError(f"every seat has bid, so it is too late to {ASKS[decision]}")
    return seat


def _check_exchange(game: Any, own: Any, played: list[Card]) -> None:
    rules = game.table.rules
    if rules.deck_twice or rules.is_spades:
        return
    if kept := own.passed & own.hand:
        raise InputError(f"{NAMES[first(kept)]} was passed, but is still in the hand")
    if lost := own.received & ~own.hand & ~sum(played):
        raise InputError(f"{NAMES[first(lost)]} was received, but is neither held nor played")
    for name, cards in (("passed", own.passed), ("received", own.received)):
        if cards and (count(cards) != rules.pass_cards or not game.table.pass_offset):
            raise InputError(f"{count(cards)} cards cannot have been {name} with this pass")


def _prepare_question(game: Any, own: Any, decision: int, drawn: list[Card]) -> int:
    """Sets what is legal, and returns how many cards the seat must hold."""
    table, rules = game.table, game.table.rules
    if decision == PLAY:
        return int(rules.hand_size - table.trick_number)
    if not rules.is_spades and decision != PASS:
        raise InputError(f"nobody is asked to {ASKS[decision]} in Hearts")
    if decision == BID:
        bidding.set_legal_bids(table, own)
    elif decision == BLIND:
        bidding.set_blind_offers(table, own)
        if not (own.may_blind_nil or own.may_blind_six):
            raise InputError(f"no blind bid is offered to seat {own.seat} here")
        return 0
    elif decision == DRAW:
        wanted = 2 if rules.deal == DEAL_DRAW_TWO else 1
        if rules.deal == DEAL_ALL or len(drawn) != wanted or count(own.hand) >= rules.hand_size:
            raise InputError(
                f'a draw needs a two-player deal, room in the hand, and {wanted} cards in "legal"'
            )
        if count(own.discarded) > count(own.hand):
            raise InputError("more cards are discarded than kept")
        own.legal = sum(drawn)
    else:
        return _prepare_pass(table, own)
    return int(rules.hand_size)


def _prepare_pass(table: Any, own: Any) -> int:
    rules = table.rules
    size, extra = rules.pass_cards * (table.pass_offset != 0), 0
    if rules.is_spades:
        extra = passing.exchange_size(table, seat_after(own.seat, rules.sides, rules.players))
        size = extra or passing.exchange_size(table, own.seat)
    if not size:
        raise InputError(f"seat {own.seat} passes no cards here")
    own.legal, own.count = own.hand, min(size, count(own.hand))
    return int(rules.hand_size + extra)
