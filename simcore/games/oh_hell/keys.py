"""The rule keys of Oh Hell, how they bear on each other, and their form for the engine."""

import math
from collections.abc import Iterator
from dataclasses import replace

from simcore.cards.sets import NO_CARD
from simcore.engine.keys import COMMON_KEYS
from simcore.engine.state import IS_OVER, NEVER
from simcore.errors import InputError
from simcore.games.oh_hell.steps import MOST_CARDS, ROTATION, OhHellRules
from simcore.keys import NONE, Choice, IdleKeys, Key, Number, Switch, Values, keys_by_name
from simcore.tricks.codes import LEAD_LEFT_OF_DEALER
from simcore.tricks.hand.dealing import Deck, dealt_deck
from simcore.tricks.keys import TrickKeys

# fmt: off
_KEYS = COMMON_KEYS | keys_by_name(
    replace(COMMON_KEYS["players"], kind=Number(3, 6)),
    replace(COMMON_KEYS["target"], default=NONE, meaning=(
        "Without one, the game ends after the last size. With one, the sizes repeat until a "
        "total reaches it.")),
    Key("most_cards", Number(1, MOST_CARDS), 10,
        "How many cards each player gets in the largest hand. The number is lowered until the "
        "deck is large enough, with one card to spare if a card is turned up.",
        "the largest hand has {book.hand_size} [card|cards]"),
    Key("sequence", Choice("down_up", "up_down", "down", "up", "same"), "down_up",
        "The order in which the hand sizes come. With same, every hand has the largest size, so "
        "the game needs a target or a lower max_hands.",
        {"down_up": "the hands shrink and then grow", "up_down": "the hands grow and then shrink",
         "down": "the hands shrink", "up": "the hands grow", "same": "all hands are of one size"}),
    Key("trumps", Choice("turned", "spades", "rotate", NONE), "turned",
        "How trumps are chosen. turned: a card is turned up after the deal, and its suit is "
        "trumps. rotate: the hands have spades, hearts, diamonds, clubs and no trumps in turn.",
        {"turned": "a turned card makes trumps", "spades": "spades are always trumps",
         "rotate": "the trumps rotate", NONE: "there are no trumps"}),
    Key("uneven_bids", Switch(), True,
        "The dealer, who bids last, may not make the bids add up to the number of tricks.",
        {True: "the dealer may not even the bids", False: "the dealer bids freely"}),
    Key("exact_bonus", Number(0, 1000), 10,
        "What taking exactly the number bid scores, on top of the tricks.",
        "an exact bid scores {} more", read_as="exact_bonus"),
    Key("trick_points", Number(0, 100), 1,
        "What a trick scores.",
        "a trick scores {}", read_as="trick_points"),
    Key("missed", Choice("tricks", "zero", "difference"), "tricks",
        "What a missed bid scores. tricks: just the points for the tricks. zero: nothing. "
        "difference: minus trick_points for each trick over or under the bid.",
        {"tricks": "a missed bid scores its tricks", "zero": "a missed bid scores nothing",
         "difference": "a missed bid costs its difference"},
        read_as="missed"),
)
# fmt: on


def _sizes(rules: Values) -> list[int]:
    fitting = (52 - (rules["trumps"] == "turned")) // rules["players"]
    up = list(range(1, min(rules["most_cards"], fitting) + 1))
    down = up[::-1]
    orders = {"down_up": down + up[1:], "up_down": up + down[1:], "down": down, "up": up}
    return orders.get(rules["sequence"], down[:1])


class OhHellKeys(TrickKeys[OhHellRules]):
    declared = _KEYS

    def deck_of(self, rules: Values) -> Deck:
        whole = dealt_deck({**rules, "decks": 1, "remove": []})
        return Deck(whole.cards, max(_sizes(rules)))

    def conflicts(self, rules: Values) -> Iterator[str]:
        is_endless = rules["target"] == NONE and rules["max_hands"] >= _KEYS["max_hands"].default
        if rules["sequence"] == "same" and is_endless:
            yield "sequence = same has no last hand; set a target, or max_hands such as 10"
        if not rules["exact_bonus"] and not rules["trick_points"]:
            yield "nothing scores with exact_bonus = 0 and trick_points = 0; raise one of them"

    def idle(self, rules: Values, book: OhHellRules) -> IdleKeys:
        is_cut_short = book.target == NEVER and rules["max_hands"] <= book.last_hand
        yield "tie", rules["max_hands"] == 1 or is_cut_short, "max_hands ends the game"
        yield "missed", not rules["trick_points"], "trick_points is 0"

    def lowered(self, rules: Values) -> dict[str, int]:
        largest = max(_sizes(rules))
        return {"most_cards": largest} if largest < rules["most_cards"] else {}

    def check_gifts(self, book: OhHellRules, most: int) -> None:
        if most > min(book.sizes[: book.size_count]):
            raise InputError(
                f"some hands have fewer than the {most} cards given; set sequence=same, and "
                "most_cards to the size that you mean"
            )
        super().check_gifts(book, most)

    def fill_own(self, rules: Values, deck: Deck, book: OhHellRules) -> None:
        sizes = _sizes(rules)
        for place, size in enumerate(sizes):
            book.sizes[place] = size
        book.size_count = len(sizes)
        book.cycle_length = math.lcm(
            len(sizes), len(ROTATION) if rules["trumps"] == "rotate" else 1
        )
        # The key's number has been copied to `trumps`, which elsewhere is a set of cards.
        book.trump_rule, book.trumps = book.trumps, NO_CARD
        has_last_hand = book.target == NEVER and rules["sequence"] != "same"
        book.last_hand = len(sizes) if has_last_hand else NEVER
        if not (book.play_on or book.has_hook[IS_OVER]):
            book.max_hands = min(book.max_hands, book.last_hand)
        book.opening_lead, book.plays_in_lanes = LEAD_LEFT_OF_DEALER, False
        big_hand = book.exact_bonus + book.trick_points * book.hand_size
        book.unit_points, book.lead_band_width = big_hand / 20, max(big_hand // 4, 1)
