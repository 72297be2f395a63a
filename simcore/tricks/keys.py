"""The rule keys of every trick game, and the combinations of them that cannot be played."""

from collections.abc import Iterator

from simcore.keys import (
    MOST_POINTS,
    NONE,
    Choice,
    IdleKeys,
    Key,
    Number,
    Removals,
    Switch,
    Values,
    keys_by_name,
)
from simcore.tricks.deck import Deck
from simcore.tricks.rulebook import MAX_HANDS, NEVER, TrickRules

# fmt: off
COMMON_KEYS = keys_by_name(
    Key("players", Number(2, 6), 4,
        "Seats at the table.",
        "{} people play"),
    Key("team_size", Number(1, 3), 1,
        "Players to a side. It must divide the players and leave two sides or more. "
        "Partners sit across from each other.",
        {1: "everyone plays alone", ...: "they play in teams of {}"}),
    Key("decks", Number(1, 2), 1,
        "Two decks need four players or more.",
        {1: "there is one deck", 2: "there are two decks"}),
    Key("identical", Choice("cancel", "first", "last"), "cancel",
        "Two copies of a card in one trick: neither can win, or the first or the last one played "
        "ranks higher. If cancelling leaves no card that can win, the trick goes to the next "
        "trick's winner and the same player leads again; after the last trick, to that player.",
        {"cancel": "identical cards cancel", ...: "the {} of two identical cards ranks higher"}),
    Key("remove", Removals(), "auto",
        "Cards taken out so that the deal is even. auto takes one copy each of 2D, 2C, 3D and 3C, "
        "as far as needed; under diamond_deuce, 2H in place of 2D.",
        {"auto": "the lowest odd cards are left out", NONE: "no card is left out",
         ...: "the deck lacks {}"}),
    Key("face_up", Number(0, 13), 0,
        "So many of each player's cards are dealt face up. One that is passed stays face up.",
        {0: "no card is dealt face up", ...: "each player has {} [card|cards] face up"},
        read_as="shown"),
    Key("opening_lead", Choice("lowest_club", "any_club", "left_of_dealer", "dealer"),
        "lowest_club",
        "Who leads first. lowest_club: whoever holds the lowest club after passing leads it (of "
        "two holders, the first from the dealer's left). any_club: that player leads any club.",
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
    Key("target", Number(1, MOST_POINTS, optional=True), 100,
        "The game ends after a hand in which a side's total reaches this. The best total wins.",
        {NONE: "no total ends the game", ...: "the game goes to {}"}),
    Key("tie", Choice("share", "play_on"), "share",
        "Sides level for the win share it, or all play another hand and the end is tested again.",
        {"share": "a tie is a shared win", "play_on": "a tie is played out"}),
    Key("max_hands", Number(1, MAX_HANDS), 200,
        "The game ends here in any case, and level sides share the win. "
        "Where there is a target, such a game counts as capped.",
        "a game has at most {} [hand|hands]"),
)
# fmt: on


def table_conflicts(rules: Values, fix_for_two: str = "") -> Iterator[str]:
    players, team_size = rules["players"], rules["team_size"]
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


def common_idle_keys(rules: Values, book: TrickRules) -> IdleKeys:
    yield "identical", rules["decks"] == 1, "there is one deck"
    yield "next_dealer tie", book.max_hands == 1, "a game is one hand"
    yield "tie", book.target == -book.floor == NEVER, "there is no target"
