"""Hearts in records, positions and the questions that outside bots are asked."""

from simcore.cards.notation import NAMES, as_holding, split_words
from simcore.cards.sets import count, first
from simcore.errors import InputError
from simcore.fields import Fields
from simcore.formats import Json
from simcore.games.hearts.layout import HeartsRules, HeartsState, HeartsTable, HeartsView
from simcore.games.hearts.phases import ask_next
from simcore.tricks.clues import Clues
from simcore.tricks.passing import pass_name
from simcore.tricks.state import PASS, PLAY


def decisions_asked(book: HeartsRules) -> set[int]:
    return {PLAY, PASS} if book.pass_cards else {PLAY}


def describe_view(_view: HeartsView) -> Json:
    return {}


def write_hand(logged: Json, book: HeartsRules) -> Json:
    return {"pass": pass_name(logged["pass_offset"], book.players)}


def read_hand(_fields: Fields, _book: HeartsRules) -> Json:
    return {}


def recorded_move(_hand: Json, _state: HeartsState) -> int:
    raise AssertionError("Hearts asks for cards only")


def check_hand(_hand: Json, _state: HeartsState) -> None:
    return


def decision_due(clues: Clues, book: HeartsRules) -> int:
    has_passed = clues.plays or clues.passed or clues.received
    return PASS if book.pass_cards and clues.direction != 0 and not has_passed else PLAY


def set_up_position(clues: Clues, state: HeartsState) -> None:
    table, rules = state.table, state.table.rules
    for name in ("bids", "bags", "estimates", "discarded"):
        if any(item not in (0, "0") for item in clues.fields.optional(name, split_words) or ()):
            raise InputError(f"Hearts has no {name}; leave them out, or name other rules")
    if clues.decision not in (PLAY, PASS):
        raise InputError("nobody bids or draws in Hearts")
    _check_pass(clues, table)
    if clues.decision == PASS:
        if not table.pass_offset:
            raise InputError("no cards are passed here")
        table.turn = clues.seat or 0
        clues.give_hand(state.seats[table.turn], rules.hand_size)
        ask_next(state)


def _check_pass(clues: Clues, table: HeartsTable) -> None:
    if table.rules.deck_twice:
        return
    hand = as_holding(clues.hand).cards
    played = as_holding(card for _, card in clues.plays).cards
    if kept := clues.passed & hand:
        raise InputError(f"{NAMES[first(kept)]} was passed, but is still in the hand")
    if lost := clues.received & ~hand & ~played:
        raise InputError(f"{NAMES[first(lost)]} was received, but is neither held nor played")
    for name, cards in (("passed", clues.passed), ("received", clues.received)):
        if cards and (count(cards) != table.rules.pass_cards or not table.pass_offset):
            raise InputError(f"{count(cards)} cards cannot have been {name} with this pass")
