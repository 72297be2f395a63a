"""From a checked rule set to the masks and integers that the engine reads."""

import math
from collections.abc import Mapping

from simcore.cards.notation import as_holding
from simcore.compiler.structs import fields
from simcore.keys import NONE, Choice, Key, Values, python_functions
from simcore.tricks.deck import Deck
from simcore.tricks.rulebook import (
    ALLOW_CARDS,
    ALLOW_PASS,
    HOOKS,
    IS_OVER,
    NEVER,
    REDEAL,
    SCATTER,
    SCORE,
    TrickRules,
)

_CLOSE_UNITS = 5


def lower_common(rules: Values, keys: Mapping[str, Key], deck: Deck, book: TrickRules) -> None:
    _copy_keys(rules, keys, book)
    book.sides = book.players // book.team_size
    for seat in range(book.players):
        book.side_of[seat] = seat % book.sides
    held = as_holding(deck.cards)
    book.deck, book.deck_twice, book.hand_size = held.cards, held.twice, deck.hand_size
    book.plays_in_lanes, book.fits_lanes = True, not (book.deck_twice or book.face_up)
    for hook, name in enumerate(HOOKS):
        book.has_hook[hook] = name in python_functions(rules)
    book.lead_rotates = rules["next_lead"] == "rotate"
    book.last_trick_deals = rules["next_dealer"] == "last_trick"
    book.play_on = rules["tie"] == "play_on"
    book.target, book.floor = number_or(rules["target"], NEVER), -NEVER
    book.pass_cycle_length = 1


def finish_lowering(book: TrickRules) -> None:
    """What follows from the rest, once the game has filled in its part."""
    book.close_margin = round(_CLOSE_UNITS * book.unit_points)
    has_hook = book.has_hook
    book.redeals |= has_hook[REDEAL]
    book.narrows_passes = bool(book.no_pass) or has_hook[ALLOW_PASS]
    book.acts_after_cards |= book.must_beat or book.must_trump or has_hook[ALLOW_CARDS]
    book.acts_after_cards |= bool(book.forced_discards)
    book.unlike_cards |= book.forced_discards
    if has_hook[ALLOW_CARDS] or has_hook[SCORE] or has_hook[IS_OVER]:
        book.unlike_cards = book.deck
        book.plays_in_lanes = False  # the lanes keep too little of a table to show it to Python
    if book.narrows_passes or book.acts_after_cards or max(pass_cycle(book)) >= SCATTER:
        book.plays_in_lanes = False
    book.fits_lanes &= book.plays_in_lanes and not (
        book.redeals or any(has_hook[hook] for hook in range(len(HOOKS)))
    )
    book.per_unit = math.ceil(2**20 / book.unit_points)


def _copy_keys(rules: Values, keys: Mapping[str, Key], book: TrickRules) -> None:
    """Numbers, switches and choices that the engine knows by the same name."""
    for name in keys.keys() & fields(type(book)).keys():
        if isinstance(kind := keys[name].kind, Choice):
            setattr(book, name, kind.options.index(rules[name]))
        elif isinstance(rules[name], int):
            setattr(book, name, rules[name])


def number_or(value: int | str, when_off: int) -> int:
    return when_off if value == NONE else int(value)


def pass_cycle(book: TrickRules) -> list[int]:
    """Each hand's way to pass."""
    return [book.pass_cycle[place] for place in range(book.pass_cycle_length)]
