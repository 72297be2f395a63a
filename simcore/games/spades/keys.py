"""The rule keys of Spades, how they bear on each other, and their form for the engine."""

from collections.abc import Iterator
from dataclasses import replace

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
from simcore.tricks.hand.dealing import REMOVED_FIRST, Deck, dealt_deck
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
    replace(TABLE_KEYS["target"], ordinary=(200, 250, 300, 500, 750, NONE, ...)),
    Key("min_bid", Number(0, 27), 1,
        "The lowest number that a player may bid. With 0, a player may bid zero without it being "
        "a nil.",
        "the lowest bid is {}",
        ordinary=(0, 1, 2, 3)),
    Key("min_team_bid", Number(0, 27), 0,
        "The lowest contract of a side. Its last bidder who is not blind must bring the contract "
        "up to this, and may bid nil only if it is there already.",
        {0: "a side may bid as little as it likes", ...: "a side must bid at least {}"},
        ordinary=(0, 4, 5, 6)),
    Key("bidding", Choice("single", "team"), "single",
        "single: each player bids, and a side's bids are added. team: the earlier partners only "
        "announce estimates, and the side's last bidder names the contract. Team bidding has no "
        "nil and no blind nil.",
        {"single": "each player bids", "team": "each side makes one bid"}),
    Key("bid_rule", Choice("free", "mirror", "whiz", "suicide"), "free",
        "free: players bid as they like. mirror: each must bid the number of spades that they "
        "hold. whiz: each bids that number, or nil. Under both, a hand without spades bids nil, "
        "and the minimum bids do not apply. suicide: exactly one of two partners must bid nil. "
        "Only free has blind bids.",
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
        "What a bid of nil is worth. The side wins these points if the bidder takes no trick, and "
        "otherwise loses them. Each nil is scored by itself.",
        {NONE: "there is no nil", ...: "nil is worth {}"},
        read_as="nil",
        ordinary=(NONE, 25, 50, 75, 100, 150, 200)),
    Key("blind_nil", Number(0, 1000, optional=True), 200,
        "What a blind nil is worth, won or lost. It is a nil that is bid before anyone has seen a "
        "card.",
        {NONE: "there is no blind nil", ...: "blind nil is worth {}"},
        read_as="blind_nil",
        ordinary=(NONE, 50, 100, 150, 200, 300)),
    Key("blind_exchange", Number(0, 13), 3,
        "After the bidding, a player who bid blind nil gives this many cards to the partner, who "
        "looks at them and gives as many back. This holds only in teams of two, and not when both "
        "bid blind nil.",
        {0: "blind nil exchanges no card", ...: "blind nil exchanges {} [card|cards]"},
        ordinary=(0, 1, 2, 3, 4)),
    Key("nil_exchange", Number(0, 13), 0,
        "How many cards are exchanged in that way after an ordinary nil, if the partner bid a "
        "number.",
        {0: "nil exchanges no card", ...: "nil exchanges {} [card|cards]"},
        ordinary=(0, 1, 2, 3)),
    Key("blind_six", Number(0, 1000, optional=True), NONE,
        "What a blind six is worth, won or lost (commonly 120). A side's first bidder may bid it "
        "before seeing the cards. It is a contract of blind_tricks for the whole side, so the "
        "partners do not bid.",
        {NONE: "there is no blind contract", ...: "a blind {book.blind_tricks} is worth {}"},
        read_as="blind_six",
        ordinary=(NONE, 100, 120, 140, 200)),
    Key("blind_tricks", Number(1, 27), 6,
        "How many tricks the bid blind_six must take. With 7 it is a blind seven.",
        "a blind contract is for {} [trick|tricks]",
        ordinary=(6, 7)),
    Key("blind_deficit", Number(0, MOST_POINTS), 0,
        "Above 0, a side may bid blind only when it trails the leader by at least this.",
        {0: "anyone may bid blind", ...: "only a side {} behind may bid blind"},
        ordinary=(0, 50, 100, 200, ...)),
    Key("failed_nil_tricks", Choice("bags", "contract", "ignored"), "bags",
        "What the tricks of a failed nil count as. bags: each is a bag. contract: they count "
        "toward the partner's bid. ignored: they count for nothing.",
        {"bags": "a failed nil's tricks are bags",
         "contract": "a failed nil's tricks help the partner",
         "ignored": "a failed nil's tricks count for nothing"},
        read_as="failed_nil_tricks"),
    Key("set_penalty", Choice("bid", "short", "zero"), "bid",
        "What a failed contract costs, where a made one scores 10 a trick. bid: 10 for each trick "
        "that was bid. short: 10 for each trick that is missing. zero: nothing.",
        {"bid": "a set costs the whole bid", "short": "a set costs only the tricks short",
         "zero": "a set costs nothing"},
        read_as="set_penalty"),
    Key("ten_for_200", Switch(), False,
        "Whether a contract of ten tricks or more scores 200 when it is made, and -200 when it "
        "fails.",
        {True: "a contract of ten is worth 200", False: "a contract of ten scores as usual"},
        read_as="ten_for_200"),
    Key("overtrick_limit", Number(0, 27, optional=True), NONE,
        "A side that takes more overtricks than this is set. It loses 10 for each trick that it "
        "bid, and gets no bags. This does not hold for a contract of zero.",
        {NONE: "overtricks never set a contract",
         ...: "a contract allows only {} [overtrick|overtricks]"},
        read_as="overtrick_limit",
        ordinary=(NONE, 0, 1, 2, 3)),
    Key("boston", NumberOr(Number(1, 10_000), (NONE, "win")), NONE,
        "What a side gets for taking every trick, which is called a Boston. It wins the game at "
        "once, or scores this many points extra.",
        {NONE: "taking every trick earns nothing more",
         "win": "taking every trick wins the game", ...: "taking every trick earns {} more"},
        read_as="boston boston_wins has_boston",
        ordinary=(NONE, "win", 100, 200, ...)),
    Key("bag_points", Number(-100, 100), 1,
        "Each trick over the contract is a bag and scores this.",
        "a bag is worth {}",
        read_as="bag_points",
        ordinary=(-10, -5, -1, 0, 1, 2)),
    Key("bag_limit", Number(1, 1000, optional=True), 10,
        "Each time a side has collected this many bags, it loses bag_penalty. Any further bags "
        "carry over.",
        {NONE: "there is no bag penalty", ...: "the penalty comes at {} [bag|bags]"},
        read_as="bag_limit",
        ordinary=(NONE, 5, 7, 10, 15, 20)),
    Key("bag_penalty", Number(0, 1000), 100,
        "What reaching the bag limit costs.",
        "the bag penalty is {}",
        read_as="bag_penalty",
        ordinary=(0, 50, 100, 150, 200)),
    Key("floor", Number(-MOST_POINTS, 0, optional=True), NONE,
        "The game also ends when a total falls to this (commonly -200). The highest total then "
        "wins.",
        {NONE: "no low total ends the game", ...: "falling to {} ends the game"},
        read_as="floor",
        ordinary=(NONE, -100, -200, -500, ...)),
    Key("set_limit", Number(1, MAX_HANDS, optional=True), NONE,
        "The game ends when a side has been set this many times. The highest total among the "
        "other sides wins. If all sides reach the limit at once, the highest total of all wins.",
        {NONE: "sets never end the game", ...: "a side loses after {} [set|sets]"},
        read_as="set_limit",
        ordinary=(NONE, 2, 3, 4, ...)),
    Key("misdeal", Choice(NONE, "no_spades", "no_faces", "either"), NONE,
        "Which hands call for a new deal: one without a spade, or one without a jack, queen, king "
        "or ace. The same dealer deals again, before any bid.",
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
        "Whether the deck has the big and the little joker (BJ and LJ), which are the two highest "
        "spades.",
        {True: "there are two jokers", False: "there are no jokers"}),
    Key("high_deuce", Switch(), False,
        "Whether the two of spades ranks above the ace, and below any jokers.",
        {True: "the two of spades beats the ace", False: "the two of spades is low"}),
    Key("diamond_deuce", Switch(), False,
        "Whether the two of diamonds counts as a spade in every respect. It ranks above the two "
        "of spades and below the jokers, so it needs high_deuce.",
        {True: "the two of diamonds is a trump", False: "the two of diamonds is a diamond"}),
    Key("deal", Choice("all", "draw_two", "draw_one"), "all",
        "all: the cards are dealt as usual. The other values are for two players, who take turns "
        "to draw until each holds 13 cards. draw_two: a player sees two cards and keeps one. "
        "draw_one: a player sees one card, and keeps it or takes the next instead. The player "
        "discards the other card face down, after seeing it. A drawn hand has no blind bid.",
        {"all": "the cards are dealt", "draw_two": "players draw two cards and keep one",
         "draw_one": "players keep a drawn card or take the next"},
        ordinary=()),
)
# fmt: on


def _high_deuces(rules: Values) -> int:
    return int(rules["high_deuce"] * (1 + rules["diamond_deuce"]))


class SpadesKeys(TrickKeys[SpadesRules]):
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

    def idle(self, rules: Values, book: SpadesRules) -> IdleKeys:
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
