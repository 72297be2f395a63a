"""The rule keys of Spades, how they bear on each other, and their form for the engine."""

from collections.abc import Iterator
from typing import Any

from simcore.cards.notation import BY_HIGH_DEUCES, names_in
from simcore.cards.sets import NO_CARD, SPADES, Cards, only_if
from simcore.engine.keys import number_or
from simcore.engine.state import HOOKS, MAX_HANDS, NEVER
from simcore.games.spades.scoring import TRICK_POINTS
from simcore.games.spades.state import SpadesRules
from simcore.keys import (
    MOST_POINTS,
    NONE,
    Choice,
    IdleKeys,
    Key,
    Number,
    NumberOr,
    Switch,
    Values,
    keys_by_name,
    python_functions,
)
from simcore.tricks.dealing import REMOVED_FIRST, Deck, dealt_deck
from simcore.tricks.keys import (
    TABLE_KEYS,
    TrickKeys,
    at_most_a_hand,
    deal_conflicts,
    table_conflicts,
)

_DRAWN_HAND = 13

# fmt: off
_OWN_KEYS = keys_by_name(
    Key("min_bid", Number(0, 27), 1,
        "The lowest number that a player may bid. 0 allows a plain zero that is no nil.",
        "the lowest bid is {}"),
    Key("min_team_bid", Number(0, 27), 0,
        "A side's last bidder who is not blind must bring its contract to at least this, "
        "and may bid nil only if it is there already.",
        {0: "a side may bid as little as it likes", ...: "a side must bid at least {}"}),
    Key("bidding", Choice("single", "team"), "single",
        "team: the earlier partners announce estimates, and the side's last bidder names its one "
        "contract. Neither kind of nil is offered.",
        {"single": "each player bids", "team": "each side makes one bid"}),
    Key("bid_rule", Choice("free", "mirror", "whiz", "suicide"), "free",
        "mirror: bid the number of spades held. whiz: that number, or nil. With no spades both "
        "mean nil, and both ignore the minimums. suicide: exactly one of two partners bids nil. "
        "None of the three offers a blind bid.",
        {"free": "bids are free", "mirror": "players bid their number of spades",
         "whiz": "players bid their number of spades or nil",
         "suicide": "one partner must bid nil"}),
    Key("uneven_bids", Switch(), False,
        "The last player to bid a number or nil may not make all the contracts add up to the "
        "number of tricks.",
        {True: "the bids may not add up to the tricks",
         False: "the bids may add up to the tricks"}),
    Key("first_hand_bids_itself", Switch(), False,
        "Nobody bids in a game's first hand. Each side scores 10 a trick, with no bags.",
        {True: "the first hand bids itself", False: "the first hand is bid as usual"}),
    Key("nil", Number(0, 1000, optional=True), 100,
        "Won by a nil bidder who takes no trick, lost otherwise. Each nil is scored by itself.",
        {NONE: "there is no nil", ...: "nil is worth {}"},
        read_as="nil"),
    Key("blind_nil", Number(0, 1000, optional=True), 200,
        "The same for a nil bid before anyone sees a card.",
        {NONE: "there is no blind nil", ...: "blind nil is worth {}"},
        read_as="blind_nil"),
    Key("blind_exchange", Number(0, 13), 3,
        "After the bidding a blind-nil bidder gives this many cards to the partner, who looks and "
        "gives as many back. Only in teams of two, and not when both bid blind nil.",
        {0: "blind nil exchanges no card", ...: "blind nil exchanges {} [card|cards]"}),
    Key("nil_exchange", Number(0, 13), 0,
        "The same after an ordinary nil, when the partner bid a number.",
        {0: "nil exchanges no card", ...: "nil exchanges {} [card|cards]"}),
    Key("blind_six", Number(0, 1000, optional=True), NONE,
        "Offered to a side's first bidder: a contract of blind_tricks for the whole side, "
        "unseen, worth this much (commonly 120), won or lost. The partners do not bid.",
        {NONE: "there is no blind contract", ...: "a blind {book.blind_tricks} is worth {}"},
        read_as="blind_six"),
    Key("blind_tricks", Number(1, 27), 6,
        "The contract of blind_six: 7 makes it blind seven.",
        "a blind contract is for {} [trick|tricks]"),
    Key("blind_deficit", Number(0, MOST_POINTS), 0,
        "Above 0, a side may bid blind only when it trails the leader by at least this.",
        {0: "anyone may bid blind", ...: "only a side {} behind may bid blind"}),
    Key("failed_nil_tricks", Choice("bags", "contract", "ignored"), "bags",
        "A nil bidder's tricks are always bags, count like the partner's, or count for nothing.",
        {"bags": "a failed nil's tricks are bags",
         "contract": "a failed nil's tricks help the partner",
         "ignored": "a failed nil's tricks count for nothing"},
        read_as="failed_nil_tricks"),
    Key("set_penalty", Choice("bid", "short", "zero"), "bid",
        "A made contract scores 10 a trick. A failed one costs 10 for each trick bid, "
        "10 for each trick short, or nothing.",
        {"bid": "a set costs the whole bid", "short": "a set costs only the tricks short",
         "zero": "a set costs nothing"},
        read_as="set_penalty"),
    Key("ten_for_200", Switch(), False,
        "A contract of ten or more scores 200 or -200 instead.",
        {True: "a contract of ten is worth 200", False: "a contract of ten scores as usual"},
        read_as="ten_for_200"),
    Key("overtrick_limit", Number(0, 27, optional=True), NONE,
        "A contract of one or more with more overtricks than this is set, loses 10 a trick bid, "
        "and adds no bags.",
        {NONE: "overtricks never set a contract",
         ...: "a contract allows only {} [overtrick|overtricks]"},
        read_as="overtrick_limit"),
    Key("boston", NumberOr(Number(1, 10_000), (NONE, "win")), NONE,
        "A side that takes every trick wins the game at once, or scores this on top.",
        {NONE: "taking every trick earns nothing more",
         "win": "taking every trick wins the game", ...: "taking every trick earns {} more"},
        read_as="boston boston_wins has_boston"),
    Key("bag_points", Number(-100, 100), 1,
        "Each trick over the contract is a bag and scores this.",
        "a bag is worth {}",
        read_as="bag_points"),
    Key("bag_limit", Number(1, 1000, optional=True), 10,
        "Each time a side's bags reach this it loses the penalty; the rest carry over.",
        {NONE: "there is no bag penalty", ...: "the penalty comes at {} [bag|bags]"},
        read_as="bag_limit"),
    Key("bag_penalty", Number(0, 1000), 100,
        "What reaching the bag limit costs.",
        "the bag penalty is {}",
        read_as="bag_penalty"),
    Key("floor", Number(-MOST_POINTS, 0, optional=True), NONE,
        "The game also ends when a total falls to this (commonly -200); highest wins.",
        {NONE: "no low total ends the game", ...: "falling to {} ends the game"},
        read_as="floor"),
    Key("set_limit", Number(1, MAX_HANDS, optional=True), NONE,
        "The game ends when a side has been set so often. The highest of the other sides wins, or "
        "of all if all have.",
        {NONE: "sets never end the game", ...: "a side loses after {} [set|sets]"},
        read_as="set_limit"),
    Key("misdeal", Choice(NONE, "no_spades", "no_faces", "either"), NONE,
        "The same dealer deals again, before any bid, while a hand has no spade, or no jack, "
        "queen, king or ace.",
        {NONE: "every deal is played", "no_spades": "a hand without spades is a misdeal",
         "no_faces": "a hand without high cards is a misdeal",
         "either": "a hand without spades or high cards is a misdeal"}),
    Key("must_trump", Switch(), False,
        "A player who cannot follow suit, and holds a trump that would take the trick as it "
        "stands, must play such a trump.",
        {True: "a trick must be trumped if it can be", False: "nobody has to trump"}),
    Key("locked_leads", Choice("spades", NONE), "spades",
        "Spades may not be led until one was played in an earlier trick.",
        {"spades": "no spade is led until broken", NONE: "any card may be led"}),
    Key("jokers", Switch(), False,
        "Adds BJ and LJ, two spades above all others.",
        {True: "there are two jokers", False: "there are no jokers"}),
    Key("high_deuce", Switch(), False,
        "2S ranks above AS, below the jokers.",
        {True: "the two of spades beats the ace", False: "the two of spades is low"}),
    Key("diamond_deuce", Switch(), False,
        "2D is a spade in every respect, above 2S and below the jokers. Needs high_deuce.",
        {True: "the two of diamonds is a trump", False: "the two of diamonds is a diamond"}),
    Key("deal", Choice("all", "draw_two", "draw_one"), "all",
        "Two players take turns to draw until each holds 13 cards. draw_two: see two, keep one. "
        "draw_one: see one; keep it, or take the next instead. The other card is seen and "
        "discarded face down. No blind bid is offered.",
        {"all": "the cards are dealt", "draw_two": "players draw two cards and keep one",
         "draw_one": "players keep a drawn card or take the next"}),
)
# fmt: on


def _high_deuces(rules: Values) -> int:
    return int(rules["high_deuce"] * (1 + rules["diamond_deuce"]))


class SpadesKeys(TrickKeys):
    declared, hooks = TABLE_KEYS | _OWN_KEYS, range(len(HOOKS))

    def deck_of(self, rules: Values) -> Deck:
        odd_cards = ("2H", *REMOVED_FIRST[1:]) if rules["diamond_deuce"] else REMOVED_FIRST
        deck = dealt_deck(rules, odd_cards, BY_HIGH_DEUCES[_high_deuces(rules)], rules["jokers"])
        return deck if rules["deal"] == "all" else Deck(deck.cards, _DRAWN_HAND)

    def conflicts(self, rules: Values) -> Iterator[str]:
        yield from table_conflicts(rules, " and deal=draw_two" if rules["deal"] == "all" else "")
        if rules["diamond_deuce"] and not rules["high_deuce"]:
            yield "diamond_deuce ranks 2D above a high 2S; set high_deuce=true"
        deck = self.deck_of(rules)
        yield from deal_conflicts(rules, deck)
        for needed in _needed_cards(rules):
            if needed and sum(card & needed != 0 for card in deck.cards) < rules["players"]:
                yield f"misdeal = {rules['misdeal']} never ends with so few cards; remove fewer"
        yield from _drawing(rules)
        yield from _bid_rule(rules)
        if rules["bid_rule"] in ("free", "suicide"):
            yield from at_most_a_hand(rules, deck, "min_bid")
            yield from at_most_a_hand(rules, deck, "min_team_bid")
        offered = offered_bids(rules)
        for bid, exchange in (("nil", "nil_exchange"), ("blind_nil", "blind_exchange")):
            if rules["team_size"] == 2 and bid in offered:
                yield from at_most_a_hand(rules, deck, exchange)
        if "blind_six" in offered:
            yield from at_most_a_hand(rules, deck, "blind_tricks")

    def idle(self, rules: Values, book: Any) -> IdleKeys:
        yield from super().idle(rules, book)
        offered, bid_rule = offered_bids(rules), rules["bid_rule"]
        yield "min_bid min_team_bid", bid_rule in ("mirror", "whiz"), f"bid_rule is {bid_rule}"
        yield "nil blind_nil", rules["bidding"] == "team", "team bidding offers no nil"
        yield "blind_nil blind_six", bid_rule != "free", f"{bid_rule} offers no blind bid"
        yield "blind_nil blind_six", rules["deal"] != "all", "no blind bid is offered after a draw"
        yield "nil_exchange", "nil" not in offered, "no nil is offered"
        yield "blind_exchange", "blind_nil" not in offered, "no blind nil is offered"
        yield "nil_exchange blind_exchange", rules["team_size"] != 2, "only teams of two exchange"
        yield "blind_deficit", not offered - {"nil"}, "no blind bid is offered"
        yield "failed_nil_tricks", not offered - {"blind_six"}, "no nil is offered"
        yield "bag_penalty", rules["bag_limit"] == NONE, "there is no bag_limit"
        has_no_penalty = not rules["bag_penalty"] and rules["bag_limit"] != NONE
        yield "bag_limit", has_no_penalty, "bag_penalty is 0"
        yield "floor", rules["max_hands"] == 1, "a game is one hand"
        for key, name in (("high_deuce", "2S"), ("diamond_deuce", "2D")):
            is_last = key == "diamond_deuce" or not rules["diamond_deuce"]
            is_removed = not book.deck & names_in(book).parse(name)
            yield key, rules[key] and is_last and is_removed, f"{name} is removed"
        yield "blind_tricks", "blind_six" not in offered, "no blind_six is offered"
        yield "uneven_bids", bid_rule == "mirror", "mirror leaves no other bid"

    def fill_own(self, rules: Values, deck: Deck, book: SpadesRules) -> None:
        book.is_spades = True
        book.fits_lanes &= rules["deal"] == "all"
        book.high_deuces = _high_deuces(rules)
        book.needed_spades, book.needed_faces = _needed_cards(rules)
        book.redeals = rules["misdeal"] != NONE
        book.overtrick_limit = number_or(rules["overtrick_limit"], NEVER)
        book.set_limit = number_or(rules["set_limit"], NEVER)
        book.has_boston, book.boston_wins = rules["boston"] != NONE, rules["boston"] == "win"
        book.scores_extras = book.has_boston or book.first_hand_bids_itself or book.asks_at_the_end
        book.scores_extras |= min(book.overtrick_limit, book.set_limit) != NEVER
        book.floor = number_or(rules["floor"], -NEVER)
        book.unit_points = TRICK_POINTS
        book.lead_band_width = max(number_or(rules["target"], 500) // 10, 1)
        book.trumps = book.breakers = SPADES
        book.locked = SPADES if rules["locked_leads"] != NONE else NO_CARD
        book.bag_limit = number_or(rules["bag_limit"], NEVER)
        book.team_bidding = rules["bidding"] == "team"
        for bid in offered_bids(rules):
            setattr(book, f"offers_{bid}", True)


def _needed_cards(rules: Values) -> tuple[Cards, Cards]:
    """Return the spades and the faces, each only if a hand without one is a misdeal."""
    named = BY_HIGH_DEUCES[_high_deuces(rules)].cards.items()
    faces = sum(card for name, card in named if name[0] in "JQKA")
    return (
        only_if(rules["misdeal"] in ("no_spades", "either"), SPADES),
        only_if(rules["misdeal"] in ("no_faces", "either"), faces),
    )


def offered_bids(rules: Values) -> set[str]:
    """Return which of nil, blind_nil and blind_six can be bid."""
    offered = {bid for bid in ("nil", "blind_nil", "blind_six") if rules[bid] != NONE}
    if rules["bidding"] == "team":
        offered -= {"nil", "blind_nil"}
    if rules["bid_rule"] != "free" or rules["deal"] != "all":
        offered -= {"blind_nil", "blind_six"}
    return offered


def _drawing(rules: Values) -> Iterator[str]:
    deal, players = rules["deal"], rules["players"]
    if deal == "all":
        if players == 2:
            yield "players = 2 needs deal=draw_two or deal=draw_one"
        return
    if players != 2:
        yield f"deal = {deal} is for two players, not players = {players}; set deal=all"
    if "redeal" in python_functions(rules):
        yield f"deal = {deal} has no deal for redeal to judge; take that function out"
    for key, fix in (("jokers", "false"), ("face_up", "0"), ("remove", "auto"), ("misdeal", NONE)):
        if rules[key] and rules[key] != fix:
            yield f"deal = {deal} cannot be played with {key}; set {key}={fix}"


def _bid_rule(rules: Values) -> Iterator[str]:
    rule = rules["bid_rule"]
    if rule != "free" and rules["nil"] == NONE:
        yield f"bid_rule = {rule} needs a value for nil; set nil=100"
    if rule != "free" and rules["bidding"] != "single":
        yield f"bid_rule = {rule} cannot be played with bidding = team; set bidding=single"
    if rule == "suicide" and rules["team_size"] != 2:
        yield f"bid_rule = suicide needs team_size = 2, not {rules['team_size']}"
    if rule == "suicide" and rules["min_team_bid"]:
        yield "bid_rule = suicide cannot be played with a min_team_bid; set min_team_bid=0"
