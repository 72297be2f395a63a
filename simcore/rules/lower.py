"""From a checked rule set to the masks and integers that the engine reads."""

from simcore.engine.cards import HEARTS, NO_CARD, SPADES, Card, each, index_of
from simcore.engine.rulebook import NEVER, PointGroup, Rulebook
from simcore.native.structs import fields
from simcore.notation import NAMES, as_holding, parse_card, pass_offsets
from simcore.rules import schema
from simcore.rules.conflicts import offered_bids
from simcore.rules.deck import deck_of, hand_size
from simcore.rules.kinds import NONE, Choice
from simcore.rules.ruleset import RuleSet


def lower(rules: RuleSet) -> Rulebook:
    book, deck = Rulebook(), deck_of(rules.values)
    _copy_keys(rules, book)
    book.is_spades = rules["game"] == schema.SPADES
    book.sides = rules.sides
    for seat in range(book.players):
        book.side_of[seat] = seat % book.sides
    held = as_holding(deck)
    book.deck, book.deck_twice, book.hand_size = held.cards, held.twice, hand_size(rules.values)
    book.lead_rotates = rules["next_lead"] == "rotate"
    book.last_trick_deals = rules["next_dealer"] == "last_trick"
    book.play_on = rules["tie"] == "play_on"
    book.target = _number(rules, "target", NEVER)
    book.floor = _number(rules, "floor", -NEVER)
    book.bag_limit = _number(rules, "bag_limit", NEVER)
    book.exact_reset = _number(rules, "exact_reset", book.target)
    cycle = pass_cycle(rules)
    book.pass_cycle_length = len(cycle)
    for place, offset in enumerate(cycle):
        book.pass_cycle[place] = offset
    if book.is_spades:
        _lower_spades(rules, book)
    else:
        _lower_hearts(rules, book, deck)
    return book


def pass_cycle(rules: RuleSet) -> list[int]:
    """Each hand's pass, in seats to the left."""
    offsets = pass_offsets(rules["players"])
    if not rules.values.get("pass_cards"):
        return [0]
    return [offsets[name] for name in rules["pass_cycle"] if name in offsets]


def _copy_keys(rules: RuleSet, book: Rulebook) -> None:
    """Numbers, switches and choices that the engine knows by the same name."""
    for name, key in schema.KEYS[rules["game"]].items():
        if name in fields(Rulebook):
            if isinstance(key.kind, Choice):
                setattr(book, name, key.kind.options.index(rules[name]))
            elif isinstance(rules[name], int):
                setattr(book, name, rules[name])


def _number(rules: RuleSet, key: str, when_off: int) -> int:
    value = rules.values.get(key, NONE)
    return when_off if value == NONE else int(value)


def _lower_spades(rules: RuleSet, book: Rulebook) -> None:
    book.trumps = book.breakers = SPADES
    book.locked = SPADES if rules["locked_leads"] != NONE else NO_CARD
    book.team_bidding = rules["bidding"] == "team"
    for bid in offered_bids(rules.values):
        setattr(book, f"offers_{bid}", True)


def _lower_hearts(rules: RuleSet, book: Rulebook, deck: list[Card]) -> None:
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
    book.moon_value = sum(book.values[index_of(card)] for card in deck if card & points) or NEVER
    in_one_deck = sum(book.values[index_of(card)] for card in each(points))
    book.heavy_cards = sum(cards for value, cards in groups.items() if 7 * value >= in_one_deck > 0)
    book.barred = NO_CARD if rules["first_trick_points"] else points
    book.locked = {"points": points, "hearts": HEARTS, NONE: NO_CARD}[rules["locked_leads"]]
    book.breakers = HEARTS | (points if rules["queen_breaks"] else NO_CARD)
    book.free_leads = points if rules["lead_hearts_instead_of_queen"] else NO_CARD
    book.doubler = NO_CARD if rules["doubler"] == NONE else parse_card(rules["doubler"])
