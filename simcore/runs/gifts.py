"""Reads the cards that `--give` deals to a seat every time."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from simcore.cards.notation import check_copies, names_in
from simcore.cards.sets import Card
from simcore.errors import InputError, brief
from simcore.fields import seat_reader
from simcore.rules.ruleset import RuleSet

Gifts: TypeAlias = Mapping[int, Any] | Sequence[str] | str


def read_gifts(given: Gifts, variants: Sequence[RuleSet]) -> tuple[tuple[str, ...], ...]:
    """Return the names of each seat's cards. They must fit every variant."""
    if len({rules["players"] for rules in variants}) > 1:
        raise InputError("--give needs the same number of players in every variant")
    try:
        (gifts,) = {_by_seat(_pairs(given), rules) for rules in variants}
    except InputError as error:
        raise InputError(f"--give: {error}") from None
    return gifts


def _pairs(given: Gifts) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    parts = [str(text).partition(":") for text in ([given] if isinstance(given, str) else given)]
    for text, colon, _ in parts:
        if not colon:
            raise InputError(f'name the seat first, as in "0:AKQ4.643.A64.AK5"; not {brief(text)}')
    return [(seat, cards) for seat, _, cards in parts]


def _by_seat(pairs: list[tuple[Any, Any]], rules: RuleSet) -> tuple[tuple[str, ...], ...]:
    book, names = rules.book, names_in(rules.book)
    hands: list[list[Card]] = [[] for _ in range(book.players)]
    for seat, cards in pairs:
        hands[seat_reader(book.players)(seat)] += names.parse_all(cards)
    check_copies(book, [card for hand in hands for card in hand])
    rules.family.keys.check_gifts(book, max(map(len, hands)))
    return tuple(tuple(names.of[card] for card in hand) for hand in hands)
