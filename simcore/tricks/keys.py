"""The rule keys that trick games may share, and the part of the rulebook that they all fill in."""

from collections.abc import Collection, Iterator

from simcore.cards.notation import as_holding
from simcore.engine.keys import COMMON_KEYS, Keys
from simcore.engine.state import (
    ALLOW_BID,
    ALLOW_CARDS,
    ALLOW_PASS,
    CARRY_BAGS,
    HOOKS,
    NEVER,
    REDEAL,
)
from simcore.errors import InputError
from simcore.keys import (
    NONE,
    Choice,
    IdleKeys,
    Key,
    Number,
    Removals,
    Switch,
    Values,
    keys_by_name,
    python_functions,
)
from simcore.tricks.codes import DEAL_ALL, SCATTER
from simcore.tricks.hand.dealing import Deck, pass_cycle
from simcore.tricks.view import TrickBook

OPENING_LEADS = Choice("lowest_club", "any_club", "left_of_dealer", "dealer")
# fmt: off
TABLE_KEYS = keys_by_name(
    COMMON_KEYS["players"],
    Key("team_size", Number(1, 3), 1,
        "How many players form a side, which has one score. The number must divide the players "
        "into two sides or more. Partners sit across from each other.",
        {1: "everyone plays alone", ...: "they play in teams of {}"},
        ordinary=(1, 2, 3)),
    Key("decks", Number(1, 2), 1,
        "How many decks are shuffled together. Two decks need four players or more.",
        {1: "there is one deck", 2: "there are two decks"},
        ordinary=(1, 2)),
    Key("identical", Choice("cancel", "first", "last"), "cancel",
        "What happens when both copies of a card are in one trick. They cancel so that neither "
        "can win, or the first or the last one played ranks higher. If cancelling leaves no card "
        "that can win, the trick goes to the winner of the next trick, and the same player leads "
        "again. In the last trick it goes to the player who led.",
        {"cancel": "identical cards cancel", ...: "the {} of two identical cards ranks higher"}),
    Key("remove", Removals(), "auto",
        "The cards that are taken out of the deck so that all players get as many. auto takes one "
        "copy each of 2D, 2C, 3D and 3C, as far as needed. Under diamond_deuce it takes 2H in "
        "place of 2D.",
        {"auto": "the lowest odd cards are left out", NONE: "no card is left out",
         ...: "the deck lacks {}"},
        ordinary=("auto", "2C", "2D", "2C 2D", "2C 2H")),
    Key("face_up", Number(0, 13), 0,
        "How many of each player's cards are dealt face up. A face-up card that is passed stays "
        "face up.",
        {0: "no card is dealt face up", ...: "each player has {} [card|cards] face up"},
        read_as="shown",
        ordinary=(0, 1, 2, 4)),
    Key("opening_lead", OPENING_LEADS, "lowest_club",
        "Who leads to the first trick. lowest_club: whoever holds the lowest club after passing "
        "leads that card. any_club: the same player leads any club. If two players hold it, the "
        "first from the dealer's left leads.",
        {"lowest_club": "the lowest club is led first",
         "any_club": "the holder of the lowest club leads any club",
         "left_of_dealer": "the player left of the dealer leads first",
         "dealer": "the dealer leads first"}),
    Key("must_beat", Switch(), False,
        "A player who can follow suit with a card that would take the trick as it stands must "
        "play such a card.",
        {True: "a trick must be beaten if it can be", False: "nobody has to beat a trick"}),
    Key("next_lead", Choice("winner", "rotate"), "winner",
        "Who leads the next trick: its winner, or the player left of the last leader.",
        {"winner": "a trick's winner leads to the next",
         "rotate": "the lead goes round the table"}),
    Key("next_dealer", Choice("left", "last_trick"), "left",
        "Who deals next: the player to the left, or whoever took the last trick. "
        "The first dealer is drawn at random.",
        {"left": "the deal passes to the left",
         "last_trick": "whoever takes the last trick deals"}),
    *(COMMON_KEYS[name] for name in ("target", "tie", "max_hands")),
)
# fmt: on


def table_conflicts(rules: Values, fix_for_two: str = "") -> Iterator[str]:
    players, team_size = rules["players"], rules.get("team_size", 1)
    if players % team_size or players == team_size:
        yield (
            f"players = {players} cannot make two or more sides of team_size = {team_size}; "
            f"set team_size=1{fix_for_two if players == 2 else ''}"
        )
    if rules["decks"] == 2 and players < 4:
        yield f"decks = 2 needs four or more players, not players = {players}; set decks=1"


def deal_conflicts(rules: Values, deck: Deck) -> Iterator[str]:
    size, players = len(deck.cards), rules["players"]
    if (size % players and rules["remove"] != "auto") or size == 0:
        yield (
            f"remove leaves {size} cards, which cannot be dealt evenly to players = {players}; "
            "set remove=auto"
        )
    yield from at_most_a_hand(rules, deck, "face_up")


def at_most_a_hand(rules: Values, deck: Deck, key: str) -> Iterator[str]:
    if rules[key] > deck.hand_size:
        yield (
            f"{key} = {rules[key]} is more than the {deck.hand_size} cards that each of players = "
            f"{rules['players']} holds; lower {key}, or remove fewer cards"
        )


class TrickKeys(Keys[TrickBook]):
    hooks: Collection[int] = set(range(len(HOOKS))) - {CARRY_BAGS}

    def deck_of(self, rules: Values) -> Deck:
        raise NotImplementedError

    def fill_own(self, rules: Values, deck: Deck, book: TrickBook) -> None:
        """Fill in what is particular to the game."""
        raise NotImplementedError

    def idle(self, rules: Values, book: TrickBook) -> IdleKeys:
        yield from super().idle(rules, book)
        yield "identical", not book.deck_twice, "there is one deck"
        yield "next_dealer", book.max_hands == 1, "a game is one hand"

    def check_gifts(self, book: TrickBook, most: int) -> None:
        if book.deal != DEAL_ALL:
            raise InputError("the players draw their cards under these rules, so none can be given")
        if not 0 < most <= book.hand_size:
            raise InputError(f"a seat is dealt 1 to {book.hand_size} cards, not {most}")

    def fill(self, rules: Values, book: TrickBook) -> None:
        deck, has_hook = self.deck_of(rules), book.has_hook
        held = as_holding(deck.cards)
        book.deck, book.deck_twice, book.hand_size = held.cards, held.twice, deck.hand_size
        book.plays_in_lanes, book.fits_lanes = True, not (book.deck_twice or book.face_up)
        book.lead_rotates = rules.get("next_lead") == "rotate"
        book.last_trick_deals = rules.get("next_dealer") == "last_trick"
        book.bag_limit = NEVER
        self.fill_own(rules, deck, book)
        book.redeals |= has_hook[REDEAL]
        book.narrows_passes = bool(book.no_pass) or has_hook[ALLOW_PASS]
        book.narrows_bids = book.uneven_bids or has_hook[ALLOW_BID]
        book.acts_after_cards |= book.must_beat or book.must_trump or has_hook[ALLOW_CARDS]
        book.acts_after_cards |= bool(book.forced_discards)
        book.unlike_cards |= book.forced_discards
        if has_hook[ALLOW_CARDS] or book.asks_at_the_end:
            book.unlike_cards = book.deck
            book.plays_in_lanes = False  # the lanes keep too little of a table to show it to Python
        if book.narrows_passes or book.acts_after_cards or max(pass_cycle(book)) >= SCATTER:
            book.plays_in_lanes = False
        book.fits_lanes &= book.plays_in_lanes and not (book.redeals or python_functions(rules))
