"""A position of the rummy for advice and reviews: as people type it, and the moves that it has."""

import functools
from collections.abc import Hashable, Iterator
from typing import Any

from simcore.cards.notation import STANDARD
from simcore.cards.sets import Card, index_of, rank_of
from simcore.engine.notation import Entry, Positions, seats_from_you
from simcore.engine.state import NO_DECISION, State, copy_of, seat_after, view_of
from simcore.errors import InputError, brief, unknown
from simcore.fields import Fields, seat_reader
from simcore.formats import Json
from simcore.games.rummy import moves
from simcore.games.rummy.notation import letter_of, ranks_in_words
from simcore.games.rummy.questions import RummyQuestions
from simcore.games.rummy.reading import best_wild_add
from simcore.games.rummy.state import ACE, SET_SIZE, TWO, WILD, RummyRules, RummyView
from simcore.games.rummy.steps import RummySteps
from simcore.keys import Values
from simcore.results import judging
from simcore.text import as_name, capitalised, counted, joined, listed

_HAS_DRAWN = {"draw": False, "take": False, "discard": True, "lay": True}  # by what is asked
_NEEDED = {
    "hand": 'the cards that you hold, as in --hand "9C 9D 2H QS"',
    "pile": 'the pile with its top card last, as in --pile "4C 7S", or --pile ""',
    "hand_sizes": 'how many cards each seat holds, as in --hand-sizes "15 12"',
    "has_drawn": "--ask draw before you have drawn, or --ask discard after it",
}


class RummyPositions(Positions):
    def __init__(self, questions: RummyQuestions) -> None:
        self._questions = questions

    def read(self, given: Json, book: RummyRules) -> State:
        """Turn the options of `advise` into the fields of a question, and read that."""
        fields = Fields(given, "a position")
        has_drawn = fields.optional("ask", _read_ask)
        if has_drawn is not None and fields.rest.setdefault("has_drawn", has_drawn) != has_drawn:
            raise InputError("ask and has_drawn disagree; keep one")
        for name, words in _NEEDED.items():
            if fields.rest.get(name) is None:
                raise InputError(f"a position of the rummy needs {words}")
        by_seat = functools.partial(_read_by_seat, players=book.players)
        if laid := fields.optional("laid", by_seat):
            if fields.rest.get("sets"):
                raise InputError("laid and sets say the same; keep one")
            fields.rest["sets"] = list(map(_as_sets, laid))
        if taken := fields.optional("from_pile", by_seat):
            if fields.rest.get("known"):
                raise InputError("from_pile and known say the same; keep one")
            fields.rest["known"] = [[STANDARD.of[n] for own in each for n in own] for each in taken]
        return self._questions.read_question(fields.rest, book)

    def entries(self, book: RummyRules) -> Iterator[Entry]:
        seats = seats_from_you(book)
        yield Entry("hand", "Your hand", "cards")
        yield Entry("pile", "The pile, top card last", "sequence", blank="")
        for seat, name in enumerate(seats):
            yield Entry(
                f"laid:{seat}", f"Laid by {name.lower() if seat == 0 else name}", "sequence"
            )
        yield Entry("ask", "You are about to", "choice", ("draw", "discard"), blank="")
        yield Entry("hand_sizes", "Cards in hand", "numbers", seats)
        yield Entry("totals", "Totals before this hand", "numbers", seats)

    def understood(self, state: RummySteps, given: Json) -> str:
        has_totals = bool(Fields(given, "a position").rest.get("totals"))
        return capitalised("; ".join(_in_words(view_of(state), has_totals))) + "."

    def moves(self, state: RummySteps) -> dict[int, int]:
        view, listed = view_of(state), moves.MoveList()
        moves.list_moves(view, view, listed)
        legal, stand_ins = listed.moves[: listed.size], dict[Hashable, int]()
        for move in filter(None, [best_wild_add(view, view), *legal]):  # a policy's choice is first
            stand_ins.setdefault(_effect(view.rules, move), move)
        return {move: stand_ins[_effect(view.rules, move)] for move in legal}

    def settled(self, state: RummySteps, move: int) -> set[str]:
        if move == moves.DRAW:
            return set()
        after = copy_of(state)
        after.apply(move)
        if after.decision == NO_DECISION:
            return {"goes_out", "queen", "rival_takes"}
        return {"rival_takes"} if moves.kind_of(move) == moves.TAKE else set()

    def place(self, state: RummySteps) -> tuple[int, ...]:
        return state.table.turn, state.table.move_count

    def moves_made(self, state: RummySteps) -> int:
        return state.table.move_count

    def occasion(self, decision: judging.Decision, rules: Values) -> str:
        return f"turn {decision['cards_played'] + 1}"


def _effect(rules: RummyRules, move: int) -> Hashable:
    """Return a key that is equal for moves which advice counts as one choice.

    Suits matter only through the cards' points. Without `naturals`, it also makes no difference
    which set a wild card is added to.
    """
    cards = [card for place in range(SET_SIZE) if (card := moves.card_in(move, place))]
    kinds = sorted((rank_of(card), rules.card_points[index_of(card)]) for card in cards)
    is_any_set = moves.kind_of(move) == moves.ADD and cards[0] & WILD and not rules.naturals
    return moves.kind_of(move), 0 if is_any_set else moves.rank_in(move), *kinds


def _read_ask(given: Any) -> bool | None:
    """Return whether the seat has drawn. A bot's question asks "move", which does not tell."""
    if as_name(given) not in ("move", *_HAS_DRAWN):
        raise unknown("decision", given, ["draw", "discard"])
    return _HAS_DRAWN.get(as_name(given))


def _read_by_seat(given: Any, players: int) -> list[list[list[Card]]]:
    """Read texts such as "1:9C 9D 2H". Each seat gets the cards of each of its texts."""
    found: list[list[list[Card]]] = [[] for _ in range(players)]
    for text in given if isinstance(given, list | tuple) else [given]:
        seat, colon, cards = str(text).partition(":")
        if not colon:
            raise InputError(
                f'write the seat and then its cards, as in "1:9C 9D 2H", not {brief(text)}'
            )
        found[seat_reader(players)(seat.strip())].append(STANDARD.parse_all(cards))
    return found


def _as_sets(rows: list[list[Card]]) -> dict[str, list[str]]:
    """A wild card belongs to the rank before it. A row of wild cards alone is the set of twos."""
    sets: dict[str, list[str]] = {}
    for row in rows:
        rank = next((rank_of(card) for card in row if not card & WILD), TWO)
        for card in row:
            rank = rank if card & WILD else rank_of(card)
            sets.setdefault(letter_of(rank), []).append(STANDARD.of[card])
    return sets


def _in_words(view: RummyView, has_totals: bool) -> Iterator[str]:
    players = view.rules.players
    for seat in (seat_after(view.seat, steps, players) for steps in range(players)):
        is_own, known = seat == view.seat, view.known[seat]
        held = counted(view.hand_sizes[seat], "card")
        if is_own:
            held = joined(STANDARD.listed(view.hand, view.twice))
        elif known.cards:
            held += f" ({joined(STANDARD.listed(known.cards, known.twice))} from the pile)"
        ranks = [ranks_in_words(n) for n in range(TWO, ACE + 1) if view.sets[seat][n].cards]
        laid = f"{listed(ranks)} for {view.laid_points[seat]}" if ranks else "nothing"
        who, holds, has = ("you", "hold", "have") if is_own else (f"seat {seat}", "holds", "has")
        total = f", at {view.totals[seat]}," if has_totals else ""
        yield f"{who}{total} {holds} {held} and {has} laid {laid}"
    pile = f"{counted(view.pile_size, 'card')} with {STANDARD.text(view.top)} on top"
    yield f"the pile has {pile}" if view.pile_size else "the pile is empty"
    yield f"the stock has {view.stock_size}"
    yield "you have drawn" if view.has_drawn else "you have not drawn yet"
