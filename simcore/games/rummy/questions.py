"""Reads an outside bot's question in the rummy as a state, and refuses one that cannot be."""

from collections import Counter
from typing import Any

from simcore.cards.notation import (
    RANKS,
    STANDARD,
    as_holding,
    check_copies,
    rank_letter,
    split_words,
)
from simcore.cards.sets import Card, index_of
from simcore.compiler.primitives import like
from simcore.engine.notation import check_game_goes_on
from simcore.engine.state import State
from simcore.errors import InputError, brief, unknown
from simcore.fields import Fields, read_number, seat_reader
from simcore.formats import Json, check_format
from simcore.games.rummy import moves
from simcore.games.rummy.notation import RummyNotation, read_moves
from simcore.games.rummy.state import MOST_MOVES, SET_SIZE, TWO, WILD, RummyRules, cards_of_rank
from simcore.games.rummy.steps import MOVE, RummySteps
from simcore.text import as_name

_FIELDS = (
    "format ask seat dealer totals hand_number hand legal has_drawn pile stock_size hand_sizes "
    "sets known moves seed"
)
Sets = dict[int, list[Card]]  # by rank


class RummyQuestions(RummyNotation):
    def read_question(self, asked: Json, book: RummyRules) -> State:
        """Only `hand`, `pile`, `hand_sizes` and `has_drawn` are needed."""
        fields, state, players = Fields(asked, "a question"), like(book, RummySteps)(), book.players
        for name in sorted(fields.rest.keys() - set(_FIELDS.split())):
            raise unknown("field", name, _FIELDS.split(), f"this game has {_FIELDS}")
        check_format(fields.rest.get("format", 1), "question")
        if as_name(fields.rest.get("ask", "move")) != "move":
            raise unknown("question", fields.rest["ask"], ["move"])
        state.table.rules = book
        seat = state.to_move = fields.optional("seat", seat_reader(players)) or 0
        state.decision, hand = MOVE, fields.required("hand", STANDARD.parse_all)
        own, held = state.seats[seat], as_holding(hand)
        own.seat, own.side, own.hand, own.twice = seat, seat, held.cards, held.twice
        _read_game(fields, state)
        _read_cards(fields, state, hand)
        return state


def _read_game(fields: Fields, state: RummySteps) -> None:
    table, players = state.table, state.table.rules.players
    dealer = fields.optional("dealer", seat_reader(players))
    table.dealer = (state.to_move - 1) % players if dealer is None else dealer
    table.hand_number = fields.optional("hand_number", read_number) or 0
    if not 0 <= table.hand_number < table.rules.max_hands:
        raise InputError(f"hand_number counts from 0 to {table.rules.max_hands - 1}")
    for seat, total in enumerate(fields.optional("totals", read_number, players) or ()):
        table.totals[seat] = total
    check_game_goes_on(table)
    table.has_drawn = fields.required("has_drawn", _read_switch)
    made = [
        move for text in fields.optional("moves", _read_list) or () for move in read_moves(text)
    ]
    if len(made) >= MOST_MOVES:
        raise InputError(f"a hand has fewer than {MOST_MOVES} moves")
    for place, move in enumerate(made):
        table.moves[place] = move
    table.move_count = len(made)
    table.turn = sum(moves.kind_of(move) == moves.DISCARD for move in made)


def _read_cards(fields: Fields, state: RummySteps, hand: list[Card]) -> None:
    table, book, seat = state.table, state.table.rules, state.to_move
    pile = fields.required("pile", STANDARD.parse_all)
    sizes = fields.required("hand_sizes", read_number, book.players)
    known = fields.optional("known", STANDARD.parse_all, book.players) or [[]] * book.players
    sets = fields.optional("sets", _read_sets, book.players) or [{}] * book.players
    laid = [card for own in sets for cards in own.values() for card in cards]
    theirs = [card for other, cards in enumerate(known) if other != seat for card in cards]
    check_copies(book, [*hand, *pile, *laid, *theirs])
    if sizes[seat] != len(hand) or Counter(known[seat]) - Counter(hand):
        raise InputError(f"the hand must have the {sizes[seat]} cards of hand_sizes, and the known")
    if any(size < max(len(cards), 1) for size, cards in zip(sizes, known, strict=True)):
        raise InputError("every seat holds a card, and all its known ones; check hand_sizes")
    table.stock_size = book.deck_size - sum(sizes) - len(pile) - len(laid)
    stated = fields.optional("stock_size", read_number)
    if (
        stated not in (None, table.stock_size)
        or not -table.has_drawn < table.stock_size < book.stock_size
    ):
        raise InputError(
            f"the cards leave {table.stock_size} for the stock, which cannot be; check the hand "
            "sizes, the pile and the sets that are laid"
        )
    if table.move_count > 2 * (book.stock_size - table.stock_size) + len(laid):
        raise InputError("there are more moves than the cards drawn and laid allow; check moves")
    if not (pile or table.has_drawn):
        raise InputError("the pile is never empty at the start of a turn")
    for card in pile:
        state.put_on_pile(card)
    table.shown = as_holding([*pile, *laid, *theirs, *known[seat]])
    for other, own in enumerate(sets):
        table.hand_sizes[other], table.known[other] = sizes[other], as_holding(known[other])
        for rank, cards in own.items():
            table.sets[other][rank] = as_holding(cards)
            table.set_ranks[other] |= cards_of_rank(rank)
            table.laid_points[other] += sum(book.card_points[index_of(card)] for card in cards)


def _read_sets(given: Any) -> Sets:
    found: Sets = {}
    for letter, names in Fields(given, "a seat's sets").rest.items():
        if not (written := rank_letter(letter)):
            raise unknown("rank", letter, RANKS)
        rank, cards = RANKS.index(written) + TWO, STANDARD.parse_all(names)
        natural = sum(bool(card & cards_of_rank(rank)) for card in cards)
        is_mixed = any(not card & (cards_of_rank(rank) | WILD) for card in cards)
        if len(cards) < SET_SIZE or not natural or is_mixed:
            raise InputError(f"{brief(names)} is not a set of the rank {written}")
        found[rank] = cards
    return found


def _read_list(given: Any) -> list[object]:
    return [given] if isinstance(given, str) else split_words(given)


def _read_switch(given: Any) -> bool:
    if given not in (True, False):
        raise InputError(f"expected true or false, not {brief(given)}")
    return bool(given)
