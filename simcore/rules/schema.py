"""Every rule key, declared once: its values, its default and its meaning."""

from dataclasses import dataclass
from typing import Any

from simcore.engine.rulebook import MAX_HANDS
from simcore.rules.kinds import (
    NONE,
    Choice,
    Cycle,
    Kind,
    Number,
    OptionalCard,
    Points,
    Removals,
    Switch,
)

HEARTS, SPADES = "hearts", "spades"
_MOST = 100_000


@dataclass(frozen=True)
class Key:
    name: str
    kind: Kind
    default: Any
    meaning: str


def _keys(*keys: Key) -> dict[str, Key]:
    return {key.name: key for key in keys}


# fmt: off
COMMON_KEYS = _keys(
    Key("game", Choice(HEARTS, SPADES), HEARTS,
        "The family of games. Spar Dame belongs to hearts."),
    Key("players", Number(2, 6), 4,
        "Seats at the table. Hearts needs three or more."),
    Key("team_size", Number(1, 3), 1,
        "Players to a side. It must divide the players and leave two sides or more. "
        "Partners sit across from each other."),
    Key("decks", Number(1, 2), 1,
        "Two decks need four players or more."),
    Key("identical", Choice("cancel", "first", "last"), "cancel",
        "Two copies of a card in one trick: neither can win, or the first or the last one played "
        "ranks higher. If cancelling leaves no card that can win, the trick goes to the next "
        "trick's winner and the same player leads again; after the last trick, to that player."),
    Key("remove", Removals(), "auto",
        "Cards taken out so that the deal is even. auto takes one copy each of 2D, 2C, 3D and 3C, "
        "as far as needed."),
    Key("face_up", Number(0, 13), 0,
        "So many of each player's cards are dealt face up. One that is passed stays face up."),
    Key("opening_lead", Choice("lowest_club", "any_club", "left_of_dealer", "dealer"),
        "lowest_club",
        "Who leads first. lowest_club: whoever holds the lowest club after passing leads it (of "
        "two holders, the first from the dealer's left). any_club: that player leads any club."),
    Key("next_lead", Choice("winner", "rotate"), "winner",
        "Who leads the next trick: its winner, or the player left of the last leader."),
    Key("next_dealer", Choice("left", "last_trick"), "left",
        "Who deals next: the player to the left, or whoever took the last trick. "
        "The first dealer is drawn at random."),
    Key("target", Number(1, _MOST, optional=True), 100,
        "The game ends after a hand in which a side's total reaches this. "
        "Lowest wins in Hearts, highest in Spades."),
    Key("tie", Choice("share", "play_on"), "share",
        "Sides level for the win share it, or all play another hand and the end is tested again."),
    Key("max_hands", Number(1, MAX_HANDS), 200,
        "The game ends here in any case, and level sides share the win. "
        "Where there is a target, such a game counts as capped."),
)

HEARTS_KEYS = _keys(
    Key("points", Points(), {"H": 1, "QS": 13},
        "What cards are worth. A card overrides its suit, entries merge into the base's, and 0 "
        "switches one off. Above zero makes a point card, below zero a bonus card."),
    Key("pass_cards", Number(0, 5), 3,
        "Cards passed before play. All choose before anyone looks at what they receive."),
    Key("pass_cycle", Cycle(Choice("left", "right", "across", NONE)),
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
    Key("exact_reset", Number(-_MOST, _MOST, optional=True), NONE,
        "A total that lands exactly on the target falls back to this."),
)

SPADES_KEYS = _keys(
    Key("min_bid", Number(0, 27), 1,
        "The lowest number that a player may bid. 0 allows a plain zero that is no nil."),
    Key("min_team_bid", Number(0, 27), 0,
        "A side's last bidder who is not blind must bring its contract to at least this, "
        "and may bid nil only if it is there already."),
    Key("bidding", Choice("single", "team"), "single",
        "team: the earlier partners announce estimates, and the side's last bidder names its one "
        "contract. Neither kind of nil is offered."),
    Key("bid_rule", Choice("free", "mirror", "whiz", "suicide"), "free",
        "mirror: bid the number of spades held. whiz: that number, or nil. With no spades both "
        "mean nil, and both ignore the minimums. suicide: exactly one of two partners bids nil. "
        "None of the three offers a blind bid."),
    Key("nil", Number(0, 1000, optional=True), 100,
        "Won by a nil bidder who takes no trick, lost otherwise. Each nil is scored by itself."),
    Key("blind_nil", Number(0, 1000, optional=True), 200,
        "The same for a nil bid before anyone sees a card."),
    Key("blind_exchange", Number(0, 13), 3,
        "After the bidding a blind-nil bidder gives this many cards to the partner, who looks and "
        "gives as many back. Only in teams of two, and not when both bid blind nil."),
    Key("nil_exchange", Number(0, 13), 0,
        "The same after an ordinary nil, when the partner bid a number."),
    Key("blind_six", Number(0, 1000, optional=True), NONE,
        "Offered to a side's first bidder: a contract of six for the whole side, unseen, worth "
        "this much (commonly 120), won or lost. The partners do not bid."),
    Key("blind_deficit", Number(0, _MOST), 0,
        "Above 0, a side may bid blind only when it trails the leader by at least this."),
    Key("failed_nil_tricks", Choice("bags", "contract", "ignored"), "bags",
        "A nil bidder's tricks are always bags, count like the partner's, or count for nothing."),
    Key("set_penalty", Choice("bid", "short", "zero"), "bid",
        "A made contract scores 10 a trick. A failed one costs 10 for each trick bid, "
        "10 for each trick short, or nothing."),
    Key("ten_for_200", Switch(), False,
        "A contract of ten or more scores 200 or -200 instead."),
    Key("bag_points", Number(-100, 100), 1,
        "Each trick over the contract is a bag and scores this."),
    Key("bag_limit", Number(1, 1000, optional=True), 10,
        "Each time a side's bags reach this it loses the penalty; the rest carry over."),
    Key("bag_penalty", Number(0, 1000), 100,
        "What reaching the bag limit costs."),
    Key("floor", Number(-_MOST, 0, optional=True), NONE,
        "The game also ends when a total falls to this (commonly -200); highest wins."),
    Key("locked_leads", Choice("spades", NONE), "spades",
        "Spades may not be led until one was played in an earlier trick."),
    Key("jokers", Switch(), False,
        "Adds BJ and LJ, two spades above all others."),
    Key("high_deuce", Switch(), False,
        "2S ranks above AS, below the jokers."),
    Key("deal", Choice("all", "draw_two", "draw_one"), "all",
        "Two players take turns to draw until each holds 13 cards. draw_two: see two, keep one. "
        "draw_one: see one; keep it, or take the next instead. The other card is seen and "
        "discarded face down. No blind bid is offered."),
)
# fmt: on

KEYS = {HEARTS: COMMON_KEYS | HEARTS_KEYS, SPADES: COMMON_KEYS | SPADES_KEYS}
