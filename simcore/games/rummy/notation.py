"""The rummy's moves as texts, why one is refused, and the question that an outside bot is asked."""

from collections.abc import Sequence
from typing import Any

from simcore.cards.notation import RANKS, STANDARD, CardNames, rank_letter, rank_word, split_words
from simcore.cards.sets import Card, Holding, rank_of
from simcore.engine.notation import Decision, DecisionKind, Notation
from simcore.errors import InputError, brief, unknown
from simcore.formats import Json
from simcore.games.rummy import moves
from simcore.games.rummy.state import ACE, SET_SIZE, TWO, WILD, RummyView
from simcore.games.rummy.steps import MOVE
from simcore.text import as_name, joined

VERBS = {
    "draw": moves.DRAW,
    "take": moves.TAKE,
    "lay": moves.LAY,
    "add": moves.ADD,
    "discard": moves.DISCARD,
}
_VERB_OF = {kind: verb for verb, kind in VERBS.items()}
_FORMS = {
    moves.DRAW: "write draw alone",
    moves.TAKE: "name the pair from the hand, as in take 7C 7D",
    moves.LAY: "a set has three cards or more, as in lay 9C 9D 2H",
    moves.ADD: "write add 9S, or for a wild card the set's rank too, as in add 2H 9",
    moves.DISCARD: "name one card, as in discard 4C",
}
_MOVES_LISTED = 12


def letter_of(rank: int) -> str:
    return RANKS[rank - TWO]


def ranks_in_words(rank: int) -> str:
    word = rank_word(letter_of(rank))
    return word + ("es" if word == "six" else "s")


def _card_names(move: int) -> list[str]:
    cards = filter(None, (moves.card_in(move, place) for place in range(SET_SIZE)))
    return [STANDARD.of.get(card, "?") for card in cards]


def move_text(move: int) -> str:
    """Return a move as records write it, such as "add 2H 9"."""
    if not moves.is_move(move):
        raise InputError(f"{move} is not a move")
    kind, card, rank = moves.kind_of(move), moves.card_in(move, 0), moves.rank_in(move)
    names_rank = kind == moves.ADD and (card & WILD or rank_of(card) != rank)
    return joined([_VERB_OF[kind], *_card_names(move), *([letter_of(rank)] if names_rank else [])])


def read_moves(text: object) -> list[int]:
    """Return the engine's moves for a text. A larger set, or several added cards, make several."""
    if not isinstance(text, str) or not (words := split_words(text)):
        raise InputError(f'a move is a text such as "draw" or "discard 4C", not {brief(text)}')
    if (kind := VERBS.get(as_name(words[0]))) is None:
        raise unknown("move", words[0], VERBS)
    letter = rank_letter(str(words[-1])) if kind == moves.ADD and len(words) > 2 else None
    cards = STANDARD.parse_all(words[1 : -1 if letter else None])
    if kind == moves.DRAW and not cards:
        return [moves.DRAW]
    if kind == moves.TAKE and len(cards) == 2:
        return [moves.take(*cards)]
    if kind == moves.DISCARD and len(cards) == 1:
        return [moves.discard(*cards)]
    if kind == moves.LAY and len(cards) >= SET_SIZE:
        return _lay_all(sorted(cards, key=lambda card: card & WILD != 0))
    if kind == moves.ADD and letter:
        return [moves.add(card, RANKS.index(letter) + TWO) for card in cards]
    if kind == moves.ADD and cards and not any(card & WILD for card in cards):
        return [moves.add(card, rank_of(card)) for card in cards]
    raise InputError(f"{brief(text)} is not a move; {_FORMS[kind]}")


def _lay_all(cards: list[Card]) -> list[int]:
    new_set = moves.lay(*cards[:SET_SIZE])
    return [new_set, *(moves.add(card, moves.rank_in(new_set)) for card in cards[SET_SIZE:])]


def _legal_texts(view: RummyView) -> list[str]:
    listed = moves.MoveList()
    moves.list_moves(view, view, listed)
    return list(map(move_text, listed.moves[: listed.size]))


def _refusal(view: RummyView, move: int) -> str:
    fault, top = moves.fault_in(view, view, move), STANDARD.text(view.top)
    if fault == moves.NOT_A_MOVE:
        return "makes no move of this game"
    held, names = holding_names(Holding(view.hand, view.twice)), _card_names(move)
    lacking = next((name for name in names if names.count(name) > held.count(name)), "")
    often = {2: " twice", 3: " three times"}.get(names.count(lacking), "")
    ranks = ranks_in_words(moves.rank_in(move))
    return {
        moves.HAS_DRAWN: "has drawn already, and must now lay, add or discard",
        moves.HAS_NOT_DRAWN: "must first draw or take the pile",
        moves.NOT_HELD: f"does not hold {lacking}{often}",
        moves.WILD_TOP: f"cannot take the pile, since its top card {top} is wild",
        moves.NOT_TOPS_RANK: f"needs two cards of the rank of {top} to take the pile, neither wild",
        moves.MIXED_RANKS: f"may put only {ranks} and wild cards in a set of {ranks}",
        moves.ONLY_WILD: "needs a card that is not wild in a set, unless all its cards are twos",
        moves.SECOND_SET: f"has a set of {ranks} already, and may only add to it",
        moves.NO_SUCH_SET: f"has no set of {ranks} to add to",
        moves.JOKER_ON_TWOS: "may add only twos to a set of twos",
    }[fault]


def holding_names(holding: Holding) -> list[str]:
    return STANDARD.listed(holding.cards, holding.twice)


def sets_of(table: Any, seat: int) -> dict[str, list[str]]:
    """Return a seat's laid sets by their ranks' letters, each with its wild cards last."""
    laid = {letter_of(rank): holding_names(table.sets[seat][rank]) for rank in range(TWO, ACE + 1)}
    return {
        rank: sorted(own, key=lambda name: name[0] != rank) for rank, own in laid.items() if own
    }


class RummyNotation(Notation):
    possible = (MOVE,)
    decisions = (
        Decision(
            ask="move",
            function="move",
            verbs=("", "chose"),
            task=lambda view: "lay or discard" if view.has_drawn else "draw or take the pile",
            answers=_legal_texts,
            read=lambda text, _: read_moves(text)[0],
            name=lambda move, _: move_text(move),
            refusal=_refusal,
            excess=lambda _: "has gone out before the last of these cards",
        ),
    )
    kinds = {  # noqa: RUF012
        "take": DecisionKind("in drawing or taking the pile", (MOVE,)),
        "lay": DecisionKind("in laying and discarding", (MOVE,)),
    }

    def question(self, view: RummyView, decision: int) -> Json:
        seats = range(view.rules.players)
        return super().question(view, decision) | {
            "has_drawn": view.has_drawn,
            "pile": [STANDARD.of[card] for card in view.pile[: view.pile_size]],
            "stock_size": view.stock_size,
            "hand_sizes": view.hand_sizes[: view.rules.players],
            "sets": [sets_of(view, seat) for seat in seats],
            "known": [holding_names(view.known[seat]) for seat in seats],
            "moves": list(map(move_text, view.moves[: view.move_count])),
        }

    def read_answer(self, answer: Any, decision: int, names: CardNames) -> list[int]:
        return read_moves(answer[0] if isinstance(answer, list) and len(answer) == 1 else answer)

    def list_answers(self, answers: Sequence[object]) -> str:
        more = len(answers) - _MOVES_LISTED
        first = ", ".join(map(str, answers[:_MOVES_LISTED]))
        return f"{first} and {more} more" if more > 0 else first

    def cards_in_view(self, view: RummyView) -> dict[str, Sequence[object]]:
        return super().cards_in_view(view) | {"top of the pile": STANDARD.listed(view.top)}
