"""The rule keys of Oh Hell, how they bear on each other, and their form for the engine."""

import math
from collections.abc import Iterator
from dataclasses import replace

from simcore.cards.notation import SUIT_LETTERS, SUIT_WORDS, suit_letter
from simcore.cards.sets import NO_CARD, Cards
from simcore.engine.keys import COMMON_KEYS, number_or
from simcore.engine.state import IS_OVER, NEVER
from simcore.errors import InputError, unknown
from simcore.games.oh_hell import steps
from simcore.games.oh_hell.steps import LONGEST_CYCLE, MOST_CARDS, OhHellRules, score_of
from simcore.keys import (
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
from simcore.text import as_name, counted, listed
from simcore.tricks.hand.dealing import Deck, dealt_deck
from simcore.tricks.keys import OPENING_LEADS, TABLE_KEYS, TrickKeys, table_conflicts

MOST_PLAYERS = 10
TRUMPS: dict[str, Cards] = {SUIT_WORDS[letter]: suit for letter, suit in SUIT_LETTERS.items()}
TRUMPS[NONE] = NO_CARD
_USUAL_CYCLE = ["spades", "hearts", "diamonds", "clubs", NONE]


class Trumps:
    """Reads a rule's value for trumps: a suit's name, letter or symbol, or a word for no trumps."""

    def read(self, value: object) -> str:
        if as_name(value) in (*OFF, "nt", "no_trumps"):
            return NONE
        if (letter := suit_letter(str(value))) is None:
            raise unknown("suit", value, _USUAL_CYCLE)
        return SUIT_WORDS[letter]

    def describe(self) -> str:
        return ", ".join(_USUAL_CYCLE)


def _sizes_in_words(sizes: list[int] | str) -> str:
    if sizes == NONE:
        return "the hands follow the usual sequence"
    return f"the hand sizes are {listed(list(map(str, sizes)))}"


# fmt: off
_KEYS = COMMON_KEYS | keys_by_name(
    replace(COMMON_KEYS["players"], kind=Number(2, MOST_PLAYERS),
            ordinary=range(2, MOST_PLAYERS + 1)),
    TABLE_KEYS["decks"],
    TABLE_KEYS["identical"],
    replace(COMMON_KEYS["target"], default=NONE, ordinary=(NONE, 50, 100, 200, ...), meaning=(
        "Without one, the game ends after the last size. With one, the sizes repeat until a "
        "total reaches it.")),
    Key("most_cards", Number(1, MOST_CARDS), 10,
        "How many cards each player gets in the largest hand. The number is lowered until the "
        "deck is large enough, with one card to spare if a card is turned up.",
        "the largest hand has {book.hand_size} [card|cards]",
        ordinary=(3, 5, 7, 8, 10, 13, 17, ...)),
    Key("sequence", Choice("down_up", "up_down", "down", "up", "same"), "down_up",
        "The order in which the hand sizes come. With same, every hand has the largest size, so "
        "the game needs a target or a lower max_hands.",
        {"down_up": "the hands shrink and then grow", "up_down": "the hands grow and then shrink",
         "down": "the hands shrink", "up": "the hands grow", "same": "all hands are of one size"}),
    Key("sizes", Cycle(Number(1, MOST_CARDS), LONGEST_CYCLE, optional=True), NONE,
        "The size of each hand in turn, in place of most_cards and sequence.",
        _sizes_in_words,
        ordinary=(NONE, "1 1 1 1", "7 6 5 4 3 2 1 1 1 1", "13 13 13 13", ...)),
    Key("trumps", Choice("turned", "spades", "rotate", NONE), "turned",
        "How trumps are chosen. turned: a card is turned up after the deal, and its suit is "
        "trumps. rotate: they follow trump_cycle.",
        {"turned": "a turned card makes trumps", "spades": "spades are always trumps",
         "rotate": "the trumps rotate", NONE: "there are no trumps"}),
    Key("trump_cycle", Cycle(Trumps(), LONGEST_CYCLE), _USUAL_CYCLE,
        "The trumps of each hand in turn, under trumps = rotate.",
        lambda suits: "the trumps go " + ", ".join(suits).replace(NONE, "no trumps"),
        ordinary=(_USUAL_CYCLE, "hearts clubs diamonds spades", ...)),
    Key("full_deal", Choice("lower", "no_trumps", "dealers_card"), "lower",
        "What happens where the largest hand would leave no card to turn. lower: it gets a card "
        "less. no_trumps: it is played without trumps. dealers_card: the dealer's last card is "
        "shown, names the trumps, and stays in the dealer's hand.",
        {"lower": "a card is always left to turn", "no_trumps": "a full deal has no trumps",
         "dealers_card": "the dealer's card makes trumps in a full deal"}),
    Key("bidding", Choice("in_turn", "together"), "in_turn",
        "in_turn: the players bid one by one from the dealer's left. together: the bids are "
        "hidden until all have bid, so the dealer bids freely.",
        {"in_turn": "the players bid in turn", "together": "all bid at once"}),
    Key("uneven_bids", Switch(), True,
        "The dealer, who bids last, may not make the bids add up to the number of tricks.",
        {True: "the dealer may not even the bids", False: "the dealer bids freely"}),
    Key("uneven_from", Number(1, MOST_CARDS), 1,
        "uneven_bids holds only in hands of at least this size.",
        "the dealer's bid is restricted from {} [card|cards] up",
        ordinary=(1, 2, 4, 5, ...)),
    replace(TABLE_KEYS["opening_lead"], kind=OPENING_LEADS.only("left_of_dealer", "dealer"),
            default="left_of_dealer", meaning="Who leads to the first trick."),
    Key("exact_bonus", Number(0, 1000), 10,
        "What taking exactly the number bid scores, on top of the tricks.",
        "an exact bid scores {} more", read_as="exact_bonus",
        ordinary=(0, 1, 5, 10, 20, 50)),
    Key("trick_points", Number(0, 100), 1,
        "What a trick scores.",
        "a trick scores {}", read_as="trick_points",
        ordinary=(0, 1, 2, 3, 5, 10)),
    Key("made", Choice("tricks", "squared"), "tricks",
        "A made bid scores exact_bonus, and trick_points times the bid or its square.",
        {"tricks": "a made bid scores its tricks", "squared": "a made bid scores its square"},
        read_as="made"),
    Key("zero_bonus", Number(0, 1000, optional=True), NONE,
        "What a made bid of zero scores, in place of exact_bonus.",
        {NONE: "a bid of zero scores like any other", ...: "a made bid of zero scores {}"},
        read_as="zero_bonus",
        ordinary=(NONE, 0, 5, 10, 20)),
    Key("missed", Choice("tricks", "zero", "difference", "squared", "triangular", "bid"), "tricks",
        "What a missed bid scores. tricks: just the points for the tricks. zero: nothing. The "
        "others cost missed_points times a number. difference: the tricks over or under the bid. "
        "squared: the square of that difference. triangular: 1 + 2 + … up to it. bid: the bid.",
        {"tricks": "a missed bid scores its tricks", "zero": "a missed bid scores nothing",
         "difference": "a missed bid costs its difference",
         "squared": "a missed bid costs the square of its difference",
         "triangular": "each further trick off a bid costs more",
         "bid": "a missed bid costs the bid"},
        read_as="missed"),
    Key("missed_points", NumberOr(Number(0, 1000), ("auto",)), "auto",
        "The unit of what a missed bid costs. auto is trick_points.",
        {"auto": "a miss is counted in trick points", ...: "a miss is counted in units of {}"},
        read_as="missed_points",
        ordinary=("auto", 1, 2, 5, 10)),
)
# fmt: on


def _largest_size(rules: Values) -> int:
    """Return the largest hand that the deck allows."""
    keeps_a_card = rules["trumps"] == "turned" and rules["full_deal"] == "lower"
    return int((52 * rules["decks"] - keeps_a_card) // rules["players"])


def _sizes(rules: Values) -> list[int]:
    if rules["sizes"] != NONE:
        return list(rules["sizes"])
    up = list(range(1, min(rules["most_cards"], _largest_size(rules)) + 1))
    down = up[::-1]
    orders = {"down_up": down + up[1:], "up_down": up + down[1:], "down": down, "up": up}
    return orders.get(rules["sequence"], down[:1])


def _has_no_last_size(rules: Values) -> bool:
    return bool(rules["sizes"] == NONE and rules["sequence"] == "same")


def _missed_points(rules: Values) -> int:
    """Return the unit of what a miss costs, or 0 if a miss costs nothing."""
    if rules["missed"] in ("tricks", "zero"):
        return 0
    return int(rules["trick_points" if rules["missed_points"] == "auto" else "missed_points"])


def _big_hand(book: OhHellRules) -> int:
    """Return what is at stake in the largest hand, for a bid of twice a player's share."""
    bid = min(math.ceil(2 * book.hand_size / book.players), book.hand_size)
    plain = book.exact_bonus + book.trick_points * book.hand_size
    missed = score_of(book, bid, max(bid - 2, 0))
    return max(plain, book.zero_bonus, score_of(book, bid, bid), -missed)


class OhHellKeys(TrickKeys[OhHellRules]):
    declared = _KEYS

    def deck_of(self, rules: Values) -> Deck:
        return Deck(dealt_deck({**rules, "remove": []}).cards, max(_sizes(rules)))

    def conflicts(self, rules: Values) -> Iterator[str]:
        yield from table_conflicts(rules)
        is_endless = rules["target"] == NONE and rules["max_hands"] >= _KEYS["max_hands"].default
        if _has_no_last_size(rules) and is_endless:
            yield "sequence = same has no last hand; set a target, or max_hands such as 10"
        largest, fitting = max(_sizes(rules)), _largest_size(rules)
        if largest * rules["players"] == 52 * rules["decks"] and largest > fitting:
            yield (
                f"a hand of {largest} in sizes leaves no card to turn; "
                "set full_deal=no_trumps or full_deal=dealers_card"
            )
        elif largest > fitting:
            more = ", or set decks=2" if rules["decks"] == 1 and rules["players"] >= 4 else ""
            yield (
                f"sizes has a hand of {largest}, but players = {rules['players']} can get at most "
                f"{counted(fitting, 'card')} each; lower it{more}"
            )
        points = rules["exact_bonus"], rules["trick_points"], number_or(rules["zero_bonus"], 0)
        if not (any(points) or _missed_points(rules)):
            yield "nothing scores with exact_bonus = 0 and trick_points = 0; raise one of them"

    def idle(self, rules: Values, book: OhHellRules) -> IdleKeys:
        is_cut_short = book.target == NEVER and rules["max_hands"] <= book.last_hand
        yield "tie", rules["max_hands"] == 1 or is_cut_short, "max_hands ends the game"
        yield "identical", not book.deck_twice, "there is one deck"
        for key in ("most_cards", "sequence"):
            yield key, rules["sizes"] != NONE, "sizes lists the hands"
        yield "trump_cycle", rules["trumps"] != "rotate", "trumps is not rotate"
        yield "full_deal", rules["trumps"] != "turned", "no card is turned"
        freely = _sizes({**rules, "full_deal": "no_trumps"})
        yield "full_deal", not steps.is_full_deal(book, max(freely)), "no hand takes the whole deck"
        for key in ("uneven_bids", "uneven_from"):
            yield key, rules["bidding"] == "together", "the bids are made together"
        yield "uneven_from", not rules["uneven_bids"], "uneven_bids is off"
        yield "uneven_bids", book.uneven_from > book.hand_size, "no hand is as large as uneven_from"
        yield "made", not rules["trick_points"], "trick_points is 0"
        has_no_unit = not rules["trick_points"] and rules["missed_points"] in ("auto", 0)
        yield "missed", has_no_unit, "trick_points is 0"
        costs_nothing = rules["missed"] in ("tricks", "zero")
        yield (
            "missed_points",
            costs_nothing,
            f"a miss costs nothing under missed = {rules['missed']}",
        )

    def lowered(self, rules: Values) -> dict[str, int]:
        largest = max(_sizes(rules))
        is_lowered = rules["sizes"] == NONE and largest < rules["most_cards"]
        return {"most_cards": largest} if is_lowered else {}

    def check_gifts(self, book: OhHellRules, most: int) -> None:
        if most > min(book.sizes[: book.size_count]):
            raise InputError(
                f"some hands have fewer than the {most} cards given; set sequence=same, and "
                "most_cards to the size that you mean"
            )
        super().check_gifts(book, most)

    def fill_own(self, rules: Values, deck: Deck, book: OhHellRules) -> None:
        sizes = _sizes(rules)
        fixed = ["spades" if rules["trumps"] == "spades" else NONE]
        suits = rules["trump_cycle"] if rules["trumps"] == "rotate" else fixed
        for place, size in enumerate(sizes):
            book.sizes[place] = size
        for place, suit in enumerate(suits):
            book.trump_cycle[place] = TRUMPS[suit]
        book.size_count, book.trump_count = len(sizes), len(suits)
        book.cycle_length = math.lcm(len(sizes), len(suits))
        # The key's number has been copied to `trumps`, which elsewhere is a set of cards.
        book.trump_rule, book.trumps = book.trumps, NO_CARD
        has_last_hand = book.target == NEVER and not _has_no_last_size(rules)
        book.last_hand = len(sizes) if has_last_hand else NEVER
        if not (book.play_on or book.has_hook[IS_OVER]):
            book.max_hands = min(book.max_hands, book.last_hand)
        book.uneven_bids &= book.bidding == steps.BIDS_IN_TURN
        book.zero_bonus = number_or(rules["zero_bonus"], book.exact_bonus)
        book.missed_points, book.plays_in_lanes = _missed_points(rules), False
        big_hand = _big_hand(book)
        book.unit_points, book.lead_band_width = big_hand / 20, max(big_hand // 4, 1)
