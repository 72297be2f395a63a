"""From a checked rule set to the masks and integers that the engine reads."""

from collections.abc import Mapping

from simcore.cards.notation import as_holding
from simcore.compiler.structs import fields
from simcore.keys import NONE, Choice, Key, Values
from simcore.tricks.deck import Deck
from simcore.tricks.rulebook import NEVER, TrickRules


def lower_common(rules: Values, keys: Mapping[str, Key], deck: Deck, book: TrickRules) -> None:
    _copy_keys(rules, keys, book)
    book.sides = book.players // book.team_size
    for seat in range(book.players):
        book.side_of[seat] = seat % book.sides
    held = as_holding(deck.cards)
    book.deck, book.deck_twice, book.hand_size = held.cards, held.twice, deck.hand_size
    book.fits_lanes = not (book.deck_twice or book.face_up)
    book.lead_rotates = rules["next_lead"] == "rotate"
    book.last_trick_deals = rules["next_dealer"] == "last_trick"
    book.play_on = rules["tie"] == "play_on"
    book.target, book.floor = number_or(rules["target"], NEVER), -NEVER
    book.pass_cycle_length = 1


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
    """Each hand's pass, in seats to the left."""
    return [book.pass_cycle[place] for place in range(book.pass_cycle_length)]
