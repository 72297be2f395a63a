"""The rule keys of Hearts, how they bear on each other, and their form for the engine."""

from collections.abc import Iterator, Mapping
from typing import Any

from simcore.cards.notation import (
    STANDARD,
    SUIT_WORDS,
    card_in_words,
    split_words,
    standard_name,
    suit_letter,
)
from simcore.cards.sets import HEARTS, NO_CARD, QUEENS, SPADES, each, index_of, only_if
from simcore.engine.keys import number_or
from simcore.engine.state import NEVER
from simcore.errors import InputError
from simcore.games.hearts.state import MOST_RESETS, HeartsRules, Reset
from simcore.keys import (
    MOST_POINTS,
    NONE,
    OFF,
    Choice,
    Cycle,
    IdleKeys,
    Key,
    Number,
    NumberOr,
    Switch,
    Values,
    keys_by_name,
)
from simcore.text import as_name, listed
from simcore.tricks.codes import MAX_CYCLE
from simcore.tricks.hand.dealing import REMOVED_FIRST, Deck, dealt_deck, pass_ways
from simcore.tricks.keys import (
    TABLE_KEYS,
    TrickKeys,
    at_most_a_hand,
    deal_conflicts,
    table_conflicts,
)
from simcore.tricks.lanes.hands import TOTAL_LIMIT
from simcore.tricks.view import PointGroup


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


class CardList:
    def read(self, value: Any) -> list[str]:
        names = [] if as_name(value) in OFF else [*map(_plain_card, split_words(value))]
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"{name} is given twice; keep one")
        return names

    def describe(self) -> str:
        return "a list of cards"


class Resets:
    _total = Number(-MOST_POINTS, MOST_POINTS)

    def read(self, value: Any) -> dict[str, int | str]:
        if as_name(value) in OFF:
            return {}
        if not isinstance(value, Mapping):
            raise InputError("takes a table of totals and what they fall to, such as {50 = 0}")
        resets = {str(self._total.read(total)): self._total.read(to) for total, to in value.items()}
        if len(resets) < len(value):
            raise InputError("a total is given twice; keep one")
        return resets

    def describe(self) -> str:
        return f"a table of up to {MOST_RESETS} totals, such as {{50 = 0, 100 = 50}}"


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


def _worth(points: Mapping[str, int]) -> str:
    def subject(name: str) -> str:
        return f"each {SUIT_WORDS[name][:-1]}" if name in SUIT_WORDS else card_in_words(name)

    return listed([f"{subject(name)} is worth {value}" for name, value in points.items()])


def _passes(cycle: list[str]) -> str:
    ways = {NONE: "nowhere", "scatter": "to everyone", "mixer": "into a mixer"}
    steps = [ways.get(step, step) for step in cycle]
    return f"the pass {'always ' * (len(cycle) == 1)}goes {listed(steps)}"


def _falls(resets: Mapping[str, int]) -> str:
    falls = [f"exactly {total} resets to {falls_to}" for total, falls_to in resets.items()]
    return listed(falls or ["no total resets"])


# fmt: off
_OWN_KEYS = keys_by_name(
    Key("points", Points(), {"H": 1, "QS": 13},
        "What each card or suit is worth. A card's value overrides its suit's. Your entries are "
        "added to those of the preset, and 0 switches one off. A card above zero is called a "
        "point card, and one below zero a bonus card.",
        _worth,
        merges=True,
        read_as="point_cards bonus_cards heavy_cards point_groups",
        ordinary=(*({"JD": -value} for value in (0, 5, 10, 13, 20)), {"TD": -10}, {"TD": 0},
                  *({"QS": value} for value in (0, 5, 10, 13, 20, 26)), {"AH": 1}, {"AH": 5},
                  {"KS": 0, "AS": 0}, {"KS": 10, "AS": 7}, {"H": 1}, {"H": 2},
                  {"AH": 5, "KH": 4, "QH": 3, "JH": 2}, {"KH": 1, "QH": 1, "JH": 1})),
    Key("pass_cards", Number(0, 5), 3,
        "How many cards each player passes before play. All choose their cards before anyone "
        "looks at what they receive.",
        {0: "no cards are passed", ...: "players pass {} [card|cards]"},
        ordinary=range(6)),
    Key("pass_cycle", Cycle(Choice("left", "right", "across", "scatter", "mixer", NONE), MAX_CYCLE),
        ["left", "right", "across", NONE],
        "Where the passed cards go in each hand. The list repeats through the game, and a table "
        "with an odd number of players skips across. scatter: each player gives one card to every "
        "other player, from the left round, unless pass_cards is 0. mixer: the passed cards are "
        "shuffled together and dealt back.",
        _passes,
        ordinary=("left", "right", "left right", "left right across", "left right across none",
                  "left right across scatter", "scatter", "left right mixer none", ...)),
    Key("no_pass", CardList(), [],
        "These cards may not be passed, unless the player holds too few others.",
        {NONE: "any card may be passed", ...: "{} may not be passed"},
        ordinary=(NONE, "QS", "AS KS QS", "2C", ...)),
    Key("kitty", Choice(NONE, "first_trick", "first_points"), NONE,
        "The cards that are left over from the deal lie face down as a kitty, instead of being "
        "removed. first_trick: whoever takes the first trick gets them. first_points: whoever "
        "takes the first point card gets them, or the winner of the last trick if no point card "
        "falls. Only that player sees them. They score and count for a moon, but they do not "
        "break hearts.",
        {NONE: "there is no kitty", "first_trick": "a kitty goes with the first trick",
         "first_points": "a kitty goes with the first points"},
        read_as="kitty kitty_size"),
    Key("queen_at_once", Switch(), False,
        "A player must get rid of the queen of spades at the first chance: whenever she is legal "
        "and would not be taking the trick.",
        {True: "the queen must fall at the first chance", False: "the queen may be held back"}),
    Key("first_trick_points", Switch(), False,
        "Whether point cards may be played to the first trick.",
        {True: "points may fall on the first trick", False: "no points fall on the first trick"}),
    Key("locked_leads", Choice("points", "hearts", NONE), "hearts",
        "Which cards may not be led until hearts are broken: every point card, or only the "
        "hearts. Hearts are broken once a heart has been played to an earlier trick.",
        {"points": "no point card is led until broken", "hearts": "no heart is led until broken",
         NONE: "any card may be led"}),
    Key("queen_breaks", Switch(), False,
        "Whether any other point card, such as the queen of spades, also breaks hearts.",
        {True: "the queen breaks hearts", False: "only a heart breaks hearts"}),
    Key("lead_hearts_instead_of_queen", Switch(), False,
        "Whether a leader who holds nothing but point cards may lead any of them, even if hearts "
        "are not broken.",
        {True: "nobody is forced to lead the queen",
         False: "a player can be forced to lead the queen"}),
    Key("moon", Choice("add", "subtract", "choose", NONE, "win"), "add",
        "What happens when a side takes every point card, which is called shooting the moon. add: "
        "the shooter scores 0 and every other side scores the moon's value. subtract: the value "
        "is taken off the shooter's own score. choose: it is added, unless that would end the "
        "game without the shooter alone in the lead. win: it is added, and the shooter wins the "
        "game at once. none: the cards score as usual.",
        {"add": "a moon adds {book.moon_points}",
         "subtract": "a moon subtracts {book.moon_points}",
         "choose": "the shooter chooses to add or subtract", NONE: "there is no moon",
         "win": "a moon wins the game"},
        read_as="moon"),
    Key("moon_points", NumberOr(Number(0, MOST_POINTS), ("auto",)), "auto",
        "What a moon adds or subtracts. auto is the point cards' total.",
        "a moon is worth {book.moon_points}",
        read_as="moon_points",
        ordinary=("auto", 13, 26, 36, 52, 78)),
    Key("moon_needs", CardList(), [],
        "Further cards that a side must take for a moon. With two decks it needs both copies.",
        {NONE: "a moon needs only the point cards", ...: "a moon also needs {}"},
        read_as="moon_needs",
        ordinary=(NONE, "JD")),
    Key("sun", Switch(), False,
        "Whether a moon counts double if the shooter also takes every trick.",
        {True: "taking every trick doubles a moon",
         False: "taking every trick earns nothing more"},
        read_as="sun"),
    Key("no_tricks_bonus", Number(0, 1000), 0,
        "These points are taken off the score of a side that took no trick, unless someone shot "
        "the moon.",
        {0: "taking no trick earns nothing", ...: "taking no trick earns {} off"},
        read_as="no_tricks_bonus",
        ordinary=(0, 5, 10, 15, 26)),
    Key("doubler", OptionalCard(), NONE,
        "A card that doubles the hand's score of the side that takes it, once at most.",
        {NONE: "no card doubles a score", ...: "{} doubles a score"},
        read_as="doubler",
        ordinary=(NONE, "TC")),
    Key("exact_reset", Number(-MOST_POINTS, MOST_POINTS, optional=True), NONE,
        "A total that lands exactly on the target falls back to this.",
        {NONE: "hitting the target exactly ends the game",
         ...: "hitting the target exactly resets to {}"},
        read_as="resets",
        ordinary=(NONE, 0, 50, ...)),
    Key("resets", Resets(), {},
        "A table of totals and what they fall to, such as {50 = 0}. If a hand brings a total "
        "exactly to one of them, it falls once. This key cannot go with exact_reset.",
        _falls,
        read_as="resets",
        ordinary=(NONE, {50: 0}, {100: 50}, {50: 0, 100: 50}, {104: 0}, ...)),
)
# fmt: on


class HeartsKeys(TrickKeys[HeartsRules]):
    declared = TABLE_KEYS | _OWN_KEYS
    lowest_wins = True

    def deck_of(self, rules: Values) -> Deck:
        return dealt_deck(rules, REMOVED_FIRST if rules["kitty"] == NONE else ())

    def conflicts(self, rules: Values) -> Iterator[str]:
        if rules["players"] < 3:
            yield f"game = hearts needs players from 3 to 6, not {rules['players']}"
        yield from table_conflicts(rules)
        if rules["kitty"] != NONE and rules["remove"] != "auto":
            yield "kitty takes the odd cards that remove = auto leaves; set remove=auto"
        deck = self.deck_of(rules)
        yield from deal_conflicts(rules, deck)
        yield from at_most_a_hand(rules, deck, "pass_cards")
        if rules["pass_cards"] and rules["players"] % 2 and set(rules["pass_cycle"]) == {"across"}:
            yield f"pass_cycle has only across, which players = {rules['players']} lacks; add left"
        reset, target = rules["exact_reset"], rules["target"]
        if NONE not in (reset, target) and reset >= target:
            yield f"exact_reset = {reset} must be below target = {target}"
        if (
            rules["pass_cards"]
            and "scatter" in rules["pass_cycle"]
            and deck.hand_size < rules["players"] - 1
        ):
            yield f"scatter needs a card for each other player, and remove leaves {deck.hand_size}"
        yield from _reset_conflicts(rules)

    def idle(self, rules: Values, book: HeartsRules) -> IdleKeys:
        yield from super().idle(rules, book)
        locks = rules["locked_leads"]
        passes = set(rules["pass_cycle"]) - {NONE}
        yield "pass_cycle no_pass", not rules["pass_cards"], "pass_cards is 0"
        yield "pass_cards no_pass", not passes and rules["pass_cards"], "pass_cycle has no pass"
        only_scatters = passes == {"scatter"} and rules["pass_cards"]
        yield "pass_cards", only_scatters, "a scatter has its own size"
        yield "sun moon_points moon_needs", rules["moon"] == NONE, "moon is none"
        yield "kitty", not book.kitty_size, "the deal leaves no odd cards"
        yield "queen_at_once", not book.deck & QUEENS & SPADES, "QS is removed"
        yield "no_pass", rules["no_pass"] and not book.no_pass, "those cards are removed"
        needs_more = book.moon_needs & ~book.point_cards
        adds_none = rules["moon_needs"] and not needs_more
        yield "moon_needs", adds_none, "it adds no card to the point cards"
        yield "queen_breaks", not book.point_cards & ~HEARTS, "only hearts are point cards"
        yield "lead_hearts_instead_of_queen", locks == "points", "every point card is locked alike"
        yield "queen_breaks lead_hearts_instead_of_queen", locks == NONE, "no lead is locked"
        about_points = "moon sun moon_points moon_needs first_trick_points"
        yield about_points, not book.point_cards, "no card is a point card"
        yield "exact_reset", rules["target"] == NONE, "there is no target"
        yield "doubler", book.doubler & ~book.deck, "that card is removed"
        for name in rules["points"]:
            is_removed = not suit_letter(name) and not STANDARD.parse(name) & book.deck
            yield f"points.{name}", is_removed, "that card is removed"

    def fill_own(self, rules: Values, deck: Deck, book: HeartsRules) -> None:
        _lower_points(rules, deck, book)
        points, ways = book.point_cards, pass_ways(book.players)
        book.unit_points = (book.moon_value if book.point_cards else 26) / 26
        book.lead_band_width = max(number_or(rules["target"], 100) // 25, 1)
        _lower_resets(rules, book)
        book.barred = NO_CARD if rules["first_trick_points"] else points
        book.locked = {"points": points, "hearts": HEARTS, NONE: NO_CARD}[rules["locked_leads"]]
        book.breakers = HEARTS | (points if rules["queen_breaks"] else NO_CARD)
        book.free_leads = points if rules["lead_hearts_instead_of_queen"] else NO_CARD
        book.doubler = NO_CARD if rules["doubler"] == NONE else STANDARD.parse(rules["doubler"])
        book.moon_points = (
            book.moon_value if rules["moon_points"] == "auto" else rules["moon_points"]
        )
        book.moon_needs, book.no_pass = (
            sum(STANDARD.parse_all(rules[key])) & book.deck for key in ("moon_needs", "no_pass")
        )
        book.unlike_cards = book.doubler | book.moon_needs
        book.forced_discards = only_if(rules["queen_at_once"], QUEENS & SPADES)
        book.kitty_size = len(deck.cards) % book.players
        book.acts_after_cards, book.passes_in_lanes = book.kitty_size > 0, True
        has_extras = book.no_tricks_bonus or book.doubler or book.reset_count
        are_small = sum(abs(book.values[index_of(card)]) for card in deck.cards) <= TOTAL_LIMIT
        book.scores_in_lanes = are_small and not (has_extras or book.last_trick_deals)
        if book.pass_cards:
            cycle = [ways[name] for name in rules["pass_cycle"] if name in ways]
            book.cycle_length = len(cycle)
            for place, way in enumerate(cycle):
                book.pass_cycle[place] = way


def _reset_conflicts(rules: Values) -> Iterator[str]:
    if rules["resets"] and rules["exact_reset"] != NONE:
        yield "resets cannot be played with exact_reset; put the target in resets instead"
    if len(rules["resets"]) > MOST_RESETS:
        yield f"resets has at most {MOST_RESETS} totals; keep fewer"
    for total, falls_to in rules["resets"].items():
        if falls_to >= int(total):
            yield f"resets: a total of {total} must fall to less, not to {falls_to}"


def _lower_resets(rules: Values, book: HeartsRules) -> None:
    is_exact = NONE not in (rules["exact_reset"], rules["target"])
    resets = {rules["target"]: rules["exact_reset"]} if is_exact else rules["resets"]
    book.reset_count = len(resets)
    for place, (total, falls_to) in enumerate(resets.items()):
        book.resets[place] = Reset(int(total), falls_to)


def _lower_points(rules: Values, deck: Deck, book: HeartsRules) -> None:
    groups: dict[int, int] = {}
    for card in each(book.deck):
        name = STANDARD.of[card]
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
