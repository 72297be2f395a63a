"""The rule keys of Hearts, how they bear on each other, and their form for the engine."""

from collections.abc import Iterator, Mapping
from typing import Any

from simcore.cards.notation import NAMES, parse_card, standard_name, suit_letter
from simcore.cards.sets import HEARTS, NO_CARD, each, index_of
from simcore.errors import InputError
from simcore.games.hearts.layout import HeartsRules, PointGroup
from simcore.keys import (
    MOST_POINTS,
    NONE,
    OFF,
    Choice,
    Cycle,
    IdleKeys,
    Key,
    Number,
    Switch,
    Values,
    keys_by_name,
)
from simcore.text import as_name
from simcore.tricks.deck import Deck, dealt_deck
from simcore.tricks.keys import at_most_a_hand, deal_conflicts, table_conflicts
from simcore.tricks.lower import number_or
from simcore.tricks.passing import pass_offsets
from simcore.tricks.rulebook import MAX_CYCLE, NEVER


def _plain_card(value: Any) -> str:
    name = standard_name(value)
    if name.endswith("J"):
        raise InputError(f"Hearts has no jokers, so {name} cannot be used")
    return name


class OptionalCard:
    def read(self, value: Any) -> str:
        return NONE if as_name(value) in OFF else _plain_card(value)

    def describe(self) -> str:
        return "a card, or none"


class Points:
    _value = Number(-1000, 1000)

    def read(self, value: Any) -> dict[str, int | str]:
        if not isinstance(value, Mapping):
            raise InputError("takes a value for each card or suit, such as points.JD = -10")
        points = {}
        for text, worth in value.items():
            name = suit_letter(str(text)) or _plain_card(text)
            if name in points:
                raise InputError(f"{name} is given twice; keep one")
            points[name] = self._value.read(worth)
        return points

    def describe(self) -> str:
        return f"{self._value.describe()} for each suit letter or card"


# fmt: off
KEYS = keys_by_name(
    Key("points", Points(), {"H": 1, "QS": 13},
        "What cards are worth. A card overrides its suit, entries merge into the base's, and 0 "
        "switches one off. Above zero makes a point card, below zero a bonus card."),
    Key("pass_cards", Number(0, 5), 3,
        "Cards passed before play. All choose before anyone looks at what they receive."),
    Key("pass_cycle", Cycle(Choice("left", "right", "across", NONE), MAX_CYCLE),
        ["left", "right", "across", NONE],
        "Where the cards go, repeated through the game. An odd table skips across."),
    Key("first_trick_points", Switch(), False,
        "Whether point cards may be played to the first trick."),
    Key("locked_leads", Choice("points", "hearts", NONE), "hearts",
        "What may not be led until broken: every point card, or hearts only. "
        "A heart in an earlier trick breaks them."),
    Key("queen_breaks", Switch(), False,
        "Any other point card in an earlier trick breaks them too."),
    Key("lead_hearts_instead_of_queen", Switch(), False,
        "A leader who holds only point cards may lead any of them."),
    Key("moon", Choice("add", "subtract", "choose", NONE), "add",
        "A side that takes every point card scores 0 for them, and their value is added to every "
        "other side or subtracted from its own. choose adds, unless that would bring a side to "
        "the target with the shooter not alone in the lead."),
    Key("sun", Switch(), False,
        "A moon with every trick is worth double."),
    Key("no_tricks_bonus", Number(0, 1000), 0,
        "Taken off the score of a side that took no trick, unless there was a moon."),
    Key("doubler", OptionalCard(), NONE,
        "A card that doubles the hand's score of the side that takes it, once at most."),
    Key("exact_reset", Number(-MOST_POINTS, MOST_POINTS, optional=True), NONE,
        "A total that lands exactly on the target falls back to this."),
)
# fmt: on


def deck_of(rules: Values) -> Deck:
    return dealt_deck(rules)


def conflicts(rules: Values) -> Iterator[str]:
    if rules["players"] < 3:
        yield f"game = hearts needs players from 3 to 6, not {rules['players']}"
    yield from table_conflicts(rules)
    deck = dealt_deck(rules)
    yield from deal_conflicts(rules, deck)
    yield from at_most_a_hand(rules, deck, "pass_cards")
    if rules["pass_cards"] and rules["players"] % 2 and set(rules["pass_cycle"]) == {"across"}:
        yield f"pass_cycle has only across, which players = {rules['players']} lacks; add left"
    reset, target = rules["exact_reset"], rules["target"]
    if NONE not in (reset, target) and reset >= target:
        yield f"exact_reset = {reset} must be below target = {target}"


def idle_keys(rules: Values, book: HeartsRules) -> IdleKeys:
    locks = rules["locked_leads"]
    passes = set(rules["pass_cycle"]) - {NONE}
    yield "pass_cycle", not rules["pass_cards"], "pass_cards is 0"
    yield "pass_cards", not passes and rules["pass_cards"], "pass_cycle has no pass"
    yield "sun", rules["moon"] == NONE, "moon is none"
    yield "queen_breaks", not book.point_cards & ~HEARTS, "only hearts are point cards"
    yield "lead_hearts_instead_of_queen", locks == "points", "every point card is locked alike"
    yield "queen_breaks lead_hearts_instead_of_queen", locks == NONE, "no lead is locked"
    yield "moon sun first_trick_points", not book.point_cards, "no card is a point card"
    yield "exact_reset", rules["target"] == NONE, "there is no target"
    yield "doubler", book.doubler & ~book.deck, "that card is removed"
    for name in rules["points"]:
        is_removed = not suit_letter(name) and not parse_card(name) & book.deck
        yield f"points.{name}", is_removed, "that card is removed"


def lower(rules: Values, deck: Deck, book: HeartsRules) -> None:
    _lower_points(rules, deck, book)
    points, offsets = book.point_cards, pass_offsets(book.players)
    book.unit_points = (book.moon_value if book.point_cards else 26) / 26
    book.lead_band_width = max(number_or(rules["target"], 100) // 25, 1)
    book.exact_reset = number_or(rules["exact_reset"], book.target)
    book.barred = NO_CARD if rules["first_trick_points"] else points
    book.locked = {"points": points, "hearts": HEARTS, NONE: NO_CARD}[rules["locked_leads"]]
    book.breakers = HEARTS | (points if rules["queen_breaks"] else NO_CARD)
    book.free_leads = points if rules["lead_hearts_instead_of_queen"] else NO_CARD
    book.doubler = NO_CARD if rules["doubler"] == NONE else parse_card(rules["doubler"])
    if book.pass_cards:
        cycle = [offsets[name] for name in rules["pass_cycle"] if name in offsets]
        book.pass_cycle_length = len(cycle)
        for place, offset in enumerate(cycle):
            book.pass_cycle[place] = offset


def _lower_points(rules: Values, deck: Deck, book: HeartsRules) -> None:
    groups: dict[int, int] = {}
    for card in each(book.deck):
        name = NAMES[card]
        value = book.values[index_of(card)] = rules["points"].get(
            name, rules["points"].get(name[1], 0)
        )
        if value:
            groups[value] = groups.get(value, NO_CARD) | card
    book.point_group_count = len(groups)
    for place, (value, cards) in enumerate(groups.items()):
        book.point_groups[place] = PointGroup(cards, value)
    points = book.point_cards = sum(cards for value, cards in groups.items() if value > 0)
    book.bonus_cards = sum(groups.values()) - points
    book.moon_value = (
        sum(book.values[index_of(card)] for card in deck.cards if card & points) or NEVER
    )
    in_one_deck = sum(book.values[index_of(card)] for card in each(points))
    book.heavy_cards = sum(cards for value, cards in groups.items() if 7 * value >= in_one_deck > 0)
