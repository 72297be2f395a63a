"""What a learner sees in Spades."""

from collections.abc import Callable, Mapping
from typing import Any

from simcore.cards.sets import SPADES, SUITS, Card, Cards, above, below, count, each
from simcore.compiler.primitives import extract_bits, inline, quotient, where
from simcore.engine.encoding import (
    COARSE,
    FeatureSpace,
    Learner,
    Recipe,
    Trait,
    Writer,
    around,
    coarse,
    in_units,
    note,
    note_grouped,
    note_traits_for_move,
)
from simcore.engine.keys import number_or
from simcore.engine.state import NEVER, NOBODY, USUAL_SEATS, seat_after
from simcore.games.spades.scoring import BIG_CONTRACT, TRICK_POINTS
from simcore.games.spades.state import BID_MIRROR, BID_SUICIDE, BID_WHIZ, SpadesRules, SpadesTable
from simcore.tricks.codes import BID, BLIND, BLIND_NIL, BLIND_SIX, NIL, NO_BID
from simcore.tricks.features import (
    DISCARDING,
    LEADING,
    STRETCHES,
    TRICK_FEATURES,
    TrickFeatures,
    is_high,
    stretch_of,
    suit_pattern,
    table_traits,
    top_pattern,
)
from simcore.tricks.hand.bidding import (
    contract_tricks,
    is_last_bidder,
    is_nil,
    is_unbid,
    may_bid,
    turn_of,
)
from simcore.tricks.view import TrickSeat

_CHEAP_BAG, _DEAR_BAG = 6, 14  # in points; an overtrick usually costs 9 in the end


def _cost_of_a_bag(rules: SpadesRules) -> float:
    return rules.bag_penalty / rules.bag_limit


def _cost_of_an_overtrick(rules: SpadesRules) -> float:
    return _cost_of_a_bag(rules) - rules.bag_points


def _has_hard_value(rules: Mapping[str, Any]) -> bool:
    limit = number_or(rules["bag_limit"], NEVER)
    are_bags_dear = rules["bag_penalty"] / limit - rules["bag_points"] >= _DEAR_BAG
    return bool(rules["bid_rule"] == "suicide" or (rules["team_size"] == 1 and are_bags_dear))


def _network_suffix(rules: Mapping[str, Any]) -> str:
    return "-2p" if rules["players"] == 2 else "-solo" if rules["team_size"] == 1 else ""


_RULE_GROUPS: list[Callable[[SpadesRules], bool]] = [
    lambda rules: rules.team_bidding,
    lambda rules: rules.bid_rule in (BID_MIRROR, BID_WHIZ),
    lambda rules: rules.bid_rule == BID_SUICIDE,
    lambda rules: rules.min_bid > 1 or rules.min_team_bid > rules.team_size,
    lambda rules: _cost_of_an_overtrick(rules) <= 1,
    lambda rules: _cost_of_an_overtrick(rules) <= _CHEAP_BAG,
    lambda rules: _cost_of_an_overtrick(rules) >= _DEAR_BAG,
    lambda rules: rules.overtrick_limit <= 2,
]

LEARNER = Learner(
    FeatureSpace(TRICK_FEATURES, _RULE_GROUPS),
    Recipe(rate=0.002, entropy=0.025, trace=0.8, points_weight=0.04, game_weight=2.5),
    weighty_keys="nil nil_exchange blind_exchange blind_six bidding bid_rule min_bid min_team_bid "
    "set_penalty ten_for_200 overtrick_limit bag_points bag_limit bag_penalty must_beat must_trump "
    "next_lead",
    hard_keys="players decks must_beat bidding uneven_bids overtrick_limit",
    has_hard_value=_has_hard_value,
    network_suffix=_network_suffix,
)
_add, _add_grouped = LEARNER.space.add, LEARNER.space.add_grouped

_BIDS = 18  # none yet, the three special bids, and 0 to 13
# Who is winning the trick.
_PARTNER, _RIVAL, _PARTNERS_NIL, _RIVALS_NIL, _NO_ONE = range(5)
# What the end of the hand would do to the game.
_GOES_ON, _WE_WIN, _WE_LOSE = range(3)

_RULES = _add("rules", 2, 4, 4)
_BID = _add_grouped("bid", USUAL_SEATS, _BIDS, 2)
_BID_LEFT = _add_grouped("bid_left", USUAL_SEATS, 11, 1)
_NEEDED = _add_grouped("needed", 3, 12, 9)
_UNCLAIMED = _add_grouped("unclaimed", 11, 5, 1)
_BAGS = _add_grouped("bags", 3, 12, 4)
_ENDINGS = _add("endings", 27, 2, 1)
_BIDDING_PLACE = _add("bidding_place", USUAL_SEATS, 15, 1)
_STRENGTH = _add_grouped("strength", 36, 1, 1)
_CARD_NEEDED = _add_grouped("card_needed", 3 * 2, 7, 5)
_CARD_NILS = _add("card_nils", 3 * 2 * 2, 2 * 3 * 3, 3)
_CARD_WINNER = _add("card_winner", 2 * 2 * 2, 5, 4 * 3)
_CARD_BAGS = _add_grouped("card_bags", 3 * 2, 5, 6)
_CARD_GIVEN = _add("card_given", 2 * 2, 16, 1)
_SUIT_NIL = _add("suit_nil", 3 * 2, 3, 3)
_MOVE_BID = _add_grouped("move_bid", _BIDS, 4, 1)
_MOVE_CONTRACT = _add_grouped("move_contract", 16, 2, 1)
_MOVE_TOTAL = _add_grouped("move_total", 15, USUAL_SEATS, 1)
_MOVE_STRETCH = _add_grouped("move_stretch", 33, 2, 1)
_MOVE_ENDING = _add("move_ending", 27, 2, 2)
_MOVE_MARGIN = _add("move_margin", 17, 2, 2)
_NIL_TOPS = _add("nil_tops", 2, 8, 16)
_NIL_RISKS = _add("nil_risks", 4, 7, 4)
_STANDING_BAGS = _add_grouped("standing_bags", 2, 12, 4)
_HOUSE_RULES = _add("house_rules", 4, 2, 2)
_UNBID = _add("unbid", 1, 1, 1)
_SETS_LEFT = _add("sets_left", 2, 3, 4)  # in a hand or between two, for three sides
# Only under house rules
_TO_FLOOR = _add("to_floor", 2, 2, COARSE)  # in a hand or between two, for two sides
_BIG_CONTRACT = _add("big_contract", 3, 1, 1)
_MOVE_BIG = _add("move_big", 5, STRETCHES, 2)
_MOVE_EXCHANGE = _add("move_exchange", 4, STRETCHES, 1)
_CARD_OVERTRICKS = _add("card_overtricks", 3 * 2, 6, 4)
_BAG_DEBT = _add("bag_debt", 2, 2, 20)  # in a hand or between two, for two sides
_TEAM_STRETCH = _add("team_stretch", 33, 1, 1)
_TEAM_TOTAL = _add("team_total", 15, USUAL_SEATS, 1)
_TEAM_PART = _add("team_part", USUAL_SEATS, 9, 2)

# The kinds of move for traits come in groups. These are the first kind of each group.
_AIMS, _RISK_STEPS = 5, 5
_PLAYING = 0  # by the context, whether the card takes, and the seat's aim
_GIVING = _PLAYING + 3 * 2 * _AIMS  # by whether the seat has bid nil, and whether the card is high
_SPECIAL_BID = _GIVING + 2 * 2  # to look at the cards, blind six or blind nil
_NIL_BID = _SPECIAL_BID + 3  # by the hand's risky cards
_NUMBER_BID = _NIL_BID + _RISK_STEPS  # by its stretch


def _if_blind_nil(read: Callable[[SpadesRules], int], usual: int, *bounds: int) -> Trait:
    return Trait(lambda rules: read(rules) if rules.offers_blind_nil else usual, bounds, usual)


LEARNER.space.add_traits(
    table_traits(team_size=2)
    | {
        "nil": Trait(lambda rules: rules.offers_nil * rules.nil, (1, 40, 60, 85, 125, 175), 100),
        "blind_nil": _if_blind_nil(lambda rules: rules.blind_nil, 200, 75, 125, 175, 250),
        "blind_exchange": _if_blind_nil(lambda rules: rules.blind_exchange, 3, 1, 2, 3, 4),
        "nil_exchange": Trait(lambda rules: rules.offers_nil * rules.nil_exchange, (1, 2, 3)),
        "blind_six": Trait(lambda rules: rules.offers_blind_six * rules.blind_six, (1, 110, 170)),
        "blind_tricks": Trait(lambda rules: rules.offers_blind_six * rules.blind_tricks, (7,)),
        "failed_nil_tricks": Trait(lambda rules: rules.failed_nil_tricks, (1, 2)),
        "set_penalty": Trait(lambda rules: rules.set_penalty, (1, 2)),
        "ten_for_200": Trait(lambda rules: rules.ten_for_200),
        "bag_points": Trait(lambda rules: rules.bag_points, (-7, -2, 0, 1, 2), usual=1),
        "bag_cost": Trait(_cost_of_a_bag, (1, 7, 14, 25), usual=10),
        "overtrick_cost": Trait(_cost_of_an_overtrick, (2, 7, 13, 18, 25), usual=9),
        "overtrick_limit": Trait(lambda rules: rules.overtrick_limit, (1, 2, 3, 5), usual=NEVER),
        "bid_rule": Trait(lambda rules: rules.bid_rule, (1, 2, 3)),
        "team_bidding": Trait(lambda rules: rules.team_bidding),
        "min_bid": Trait(lambda rules: rules.min_bid, (1, 2, 3), usual=1),
        "min_team_bid": Trait(lambda rules: rules.min_team_bid, (3, 5)),
        "must_trump": Trait(lambda rules: rules.must_trump),
        "free_leads": Trait(lambda rules: not rules.locked),
        "trumps": Trait(lambda rules: count(rules.deck & SPADES), (14, 16), usual=13),
    },
    move_kinds=_NUMBER_BID + STRETCHES,
)


class SpadesFeatures(TrickFeatures):
    needed: int  # by this side; below zero it has bags
    rivals_spare: int  # the tricks that the weakest other side can still afford to lose
    nils: int  # whose nils are alive, and whether they are still to play to the trick
    winner_kind: int
    room: int  # for more bags before the penalty
    strength: int  # of the hand, in quarters of a trick

    def slip_temperatures(self) -> tuple[float, float]:
        return 4.45, 7.7  # from `benchmarks/strength.py slips`

    @inline
    def receiver(self, table: SpadesTable, own: TrickSeat) -> int:
        return seat_after(own.seat, table.rules.sides, table.rules.players)

    @inline
    def note_standing(self, writer: Writer, table: SpadesTable, side: int) -> None:
        rules = table.rules
        nearness = coarse(in_units(rules, rules.target - table.totals[side])) // 3
        note_grouped(writer, rules, _STANDING_BAGS, 0, _room_for_bags(table, side), nearness)
        rivals_room = _room_for_bags(table, seat_after(side, 1, rules.sides))
        note_grouped(writer, rules, _STANDING_BAGS, 1, rivals_room, nearness)
        _note_sets(writer, table, side, 1)
        _note_floor(writer, table, side, 1)
        _note_bag_debts(writer, table, side, 1)

    @inline
    def note_position(
        self,
        writer: Writer,
        table: SpadesTable,
        own: TrickSeat,
    ) -> None:
        rules, in_play = table.rules, self.context <= DISCARDING
        blind_exchange = rules.blind_exchange * rules.offers_blind_nil
        note(writer, _RULES, rules.offers_blind_nil, blind_exchange, rules.nil_exchange)
        for steps in range(rules.players):
            seat = seat_after(own.seat, steps, rules.players)
            bid = table.bids[seat] + table.estimates[seat]
            note_grouped(writer, rules, _BID, steps, bid - NO_BID, in_play)
            if rules.team_bidding and bid != NO_BID:
                part = max(bid - estimates_in_bid(table, seat), 0)
                note(writer, _TEAM_PART, steps, max(part - table.tricks[seat], 0), in_play)
            if in_play:
                tricks = table.tricks[seat]
                left = 9 + (tricks > 0) if is_nil(bid) else around(bid - tricks, 4)
                note_grouped(writer, rules, _BID_LEFT, steps, left, 0)
        if in_play:
            _note_contracts(writer, table, own, self)
            _gather_nils(table, own, self)
        else:
            self.strength = strength(rules, own.hand, own.twice)
            note_grouped(writer, rules, _STRENGTH, self.strength, 0, 0)
            note(writer, _BIDDING_PLACE, _still_to_bid(table), around(_excess(table), 7), 0)
        forcing, is_limited = rules.must_beat + 2 * rules.must_trump, rules.overtrick_limit != NEVER
        if forcing or is_limited or rules.high_deuces == 2:
            note(writer, _HOUSE_RULES, forcing, is_limited, rules.high_deuces == 2)
        _note_sets(writer, table, own.side, 0)
        _note_floor(writer, table, own.side, 0)
        if rules.max_hands > 1:
            _note_bag_debts(writer, table, own.side, 0)
            for steps in range(min(rules.sides, 3)):
                side = seat_after(own.side, steps, rules.sides)
                over = contract_tricks(table, side) - table.contracts[side]
                note_grouped(
                    writer, rules, _BAGS, steps, _room_for_bags(table, side), max(over, 0) * in_play
                )
            if in_play:
                endings, _ = _endings(table, own.side, _hoped_total(table, own.side))
                note(writer, _ENDINGS, endings, self.needed > 0, 0)

    @inline
    def suit_kind(self, table: SpadesTable, own: TrickSeat, suit: Cards) -> int:
        return where(suit == SPADES, 1 + (count(own.hand & SPADES) > count(self.out & SPADES)), 0)

    @inline
    def game_play_rules(self, table: SpadesTable) -> int:
        """Return a bit for `must_trump`, and one for play without partners. Where overtricks cost
        more than usual, the third bit is set until the contract is made, and the fourth after that.
        """
        rules = table.rules
        are_bags_dear = rules.bag_penalty >= (_DEAR_BAG + rules.bag_points) * rules.bag_limit
        are_dear = (are_bags_dear | (rules.overtrick_limit <= 1)) & (self.context <= DISCARDING)
        overtricks = where(are_dear, 1 + (self.needed <= 0), 0)
        return rules.must_trump + 2 * (rules.team_size == 1) + 4 * overtricks

    @inline
    def note_suit(self, writer: Writer, table: SpadesTable, own: TrickSeat, suit: Cards) -> None:
        """Note whether the seats whose nils are alive can follow this suit."""
        if self.context <= DISCARDING and self.nils % 9:
            rules, partner, rival = table.rules, 0, 0
            for steps in range(1, rules.players):
                seat = seat_after(own.seat, steps, rules.players)
                case = where(has_live_nil(table, seat), 1 + (table.voids[seat] & suit != 0), 0)
                is_ours = rules.side_of[seat] == own.side
                partner, rival = max(partner, case * is_ours), max(rival, case * (not is_ours))
            note(writer, _SUIT_NIL, 2 * self.context + (suit == SPADES), partner, rival)

    @inline
    def note_card(self, writer: Writer, table: SpadesTable, own: TrickSeat, card: Card) -> None:
        context, is_trump = self.context, card & SPADES != 0
        higher, lower = count(self.out & above(card)), count(self.out & below(card))
        if context > DISCARDING:
            note(writer, _CARD_GIVEN, 2 * is_nil(table.bids[own.seat]) + is_trump, lower, 0)
            kind = 2 * is_nil(table.bids[own.seat]) + (is_trump | is_high(self.out, card))
            note_traits_for_move(writer, table.rules, _GIVING + kind)
            return
        takes = card & self.taking != 0 if context != LEADING else higher == 0
        case = 2 * context + takes
        note_grouped(
            writer, table.rules, _CARD_NEEDED, case, around(self.needed - 1, 3), self.rivals_spare
        )
        if self.nils:
            note(writer, _CARD_NILS, 2 * case + is_trump, self.nils, (lower > 1) + (higher < 2))
        if context != LEADING:
            threat = 3 * min(self.behind, 3) + min(count(self.out & above(self.best)), 2)
            note(writer, _CARD_WINNER, 2 * (case - 2) + is_trump, self.winner_kind, threat)
        if self.needed <= 0:
            note_grouped(
                writer, table.rules, _CARD_BAGS, case, self.rivals_spare, max(self.room + 1, 0)
            )
        if table.rules.overtrick_limit != NEVER:
            allowed = max(table.rules.overtrick_limit + self.needed + 1, 0)
            note(
                writer, _CARD_OVERTRICKS, case, allowed, (table.hand_size - table.trick_number) // 3
            )
        if table.rules.trait_count:
            note_traits_for_move(writer, table.rules, _PLAYING + _AIMS * case + _aim(self))

    @inline
    def note_bids(self, writer: Writer, table: SpadesTable, own: TrickSeat, decision: int) -> None:
        for bid in range(NO_BID, max(own.max_bid, NIL) + 1 if decision == BID else 0):
            if decision == BLIND:
                may_six = bid == BLIND_SIX and own.may_blind_six
                is_legal = bid == NO_BID or (own.may_blind_nil if bid == BLIND_NIL else may_six)
            else:
                is_legal = may_bid(own, bid)
            if is_legal:
                writer.start_move(bid)
                _note_bid(writer, table, own, self, bid)
                writer.end_move()


@inline
def has_live_nil(table: SpadesTable, seat: int) -> bool:
    return is_nil(table.bids[seat]) & (table.tricks[seat] == 0)


@inline
def _room_for_bags(table: SpadesTable, side: int) -> int:
    return min(table.rules.bag_limit - table.bags[side], 12) - 1


@inline
def _note_sets(writer: Writer, table: SpadesTable, side: int, case: int) -> None:
    rules = table.rules
    for steps in range(min(rules.sides, 3) if rules.set_limit != NEVER else 0):
        left = rules.set_limit - table.sets[seat_after(side, steps, rules.sides)]
        note(writer, _SETS_LEFT, case, steps, max(left - 1, 0))


@inline
def _note_floor(writer: Writer, table: SpadesTable, side: int, case: int) -> None:
    rules = table.rules
    for steps in range(2 if rules.floor != -NEVER else 0):
        room = table.totals[seat_after(side, steps, rules.sides)] - rules.floor
        note(writer, _TO_FLOOR, case, steps, coarse(in_units(rules, room)))


@inline
def _note_bag_debts(writer: Writer, table: SpadesTable, side: int, case: int) -> None:
    """Under an unusual bag penalty, note how much of it each side's bags have used up."""
    rules = table.rules
    is_usual = (rules.bag_penalty == 100) & (rules.bag_limit == 10)
    for steps in range(0 if is_usual else 2):
        bags = table.bags[seat_after(side, steps, rules.sides)]
        debt = bags * rules.bag_penalty // rules.bag_limit
        note(writer, _BAG_DEBT, case, steps, debt // TRICK_POINTS)


@inline
def estimates_in_bid(table: SpadesTable, seat: int) -> int:
    """Return the partners' estimates if this seat names the bid for its whole side, or else 0."""
    rules, tricks = table.rules, 0
    if rules.team_bidding and turn_of(table, seat) >= rules.players - rules.sides:
        for member in range(rules.team_size):
            tricks += table.estimates[rules.side_of[seat] + member * rules.sides]
    return tricks


@inline
def _aim(facts: SpadesFeatures) -> int:
    """Return the seat's main goal as a number from 0 to 4. The goals are to make its own nil, to
    cover its partner's nil, to set a rival's nil, and to take tricks for the contract. 4 means that
    the contract needs no more tricks.
    """
    for_others = where(facts.nils >= 3, 1, where(facts.nils, 2, 3 + (facts.needed <= 0)))
    return where(facts.nils >= 9, 0, for_others)


@inline
def _note_contracts(
    writer: Writer, table: SpadesTable, own: TrickSeat, facts: SpadesFeatures
) -> None:
    rules, left = table.rules, table.rules.hand_size - table.trick_number
    if is_unbid(table):
        note(writer, _UNBID, 0, 0, 0)
    unclaimed, facts.rivals_spare = left, 9
    for steps in range(rules.sides):
        side = seat_after(own.side, steps, rules.sides)
        needed = table.contracts[side] - contract_tricks(table, side)
        if is_unbid(table):  # every trick counts, as when each side needs its share of the rest
            needed = 1 + quotient(left - 1, rules.sides)
        note_grouped(writer, rules, _NEEDED, steps, max(needed + 3, 0), max(left - needed + 1, 0))
        if rules.ten_for_200 and table.contracts[side] >= BIG_CONTRACT:
            note(writer, _BIG_CONTRACT, steps, 0, 0)
        is_open = (needed > 0) & (needed <= left)
        unclaimed -= where(is_open, needed, 0)
        if steps:
            facts.rivals_spare = min(facts.rivals_spare, where(is_open, left - needed, 9))
        else:
            facts.needed = needed
    note_grouped(writer, rules, _UNCLAIMED, around(unclaimed, 5), left // 3, 0)
    facts.room = (
        _room_for_bags(table, own.side) + min(facts.needed, 0) if rules.max_hands > 1 else 11
    )


@inline
def _gather_nils(table: SpadesTable, own: TrickSeat, facts: SpadesFeatures) -> None:
    rules, partner, rival = table.rules, 0, 0
    for steps in range(1, rules.players):
        seat = seat_after(own.seat, steps, rules.players)
        if has_live_nil(table, seat):
            if rules.side_of[seat] == own.side:
                partner = 1 + (steps <= facts.behind)
            else:
                rival = 1 + (steps <= facts.behind)
    facts.nils = 9 * has_live_nil(table, own.seat) + 3 * partner + rival
    facts.winner_kind = _NO_ONE
    if facts.winner != NOBODY:
        is_rival = rules.side_of[facts.winner] != own.side
        facts.winner_kind = is_rival + 2 * has_live_nil(table, facts.winner)


@inline
def strength(rules: SpadesRules, hand: Cards, twice: Cards) -> int:
    """Return a rough count of honours and trumps, in quarters of a trick."""
    trumps, quarters = count(hand & SPADES) + count(twice & SPADES), 0
    held_places = extract_bits(hand, rules.deck)
    for suit in SUITS:
        pattern, size = suit_pattern(held_places, rules.deck, suit)
        tops = top_pattern(pattern, size, 3)
        quarters += (
            4 * (tops >> 2 & 1) + 3 * (tops >> 1 & 1) + (tops & 1) * (2 if suit == SPADES else 1)
        )
    return quarters + trumps + 2 * max(trumps - count(rules.deck & SPADES) // rules.players, 0)


@inline
def _still_to_bid(table: SpadesTable) -> int:
    waiting = 0
    for seat in range(table.rules.players):
        waiting += table.bids[seat] == NO_BID
    return waiting


@inline
def _excess(table: SpadesTable) -> int:
    """Return by how much the bids so far exceed those seats' share of the tricks."""
    rules, tricks = table.rules, 0
    for seat in range(rules.players):
        tricks += max(table.bids[seat], 0) + table.estimates[seat]
    return tricks - quotient(
        rules.hand_size * (rules.players - _still_to_bid(table)), rules.players
    )


@inline
def _hoped_total(table: SpadesTable, side: int) -> int:
    """Return a side's total if it makes every bid that it still can.

    A seat that has yet to bid is taken to bid 3.
    """
    rules, total = table.rules, table.totals[side] + TRICK_POINTS * table.contracts[side]
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        bid = table.bids[seat]
        value = where(bid == NIL, rules.nil, where(bid == BLIND_NIL, rules.blind_nil, 0))
        total += where(table.tricks[seat] == 0, value, -value) + where(
            bid == NO_BID, 3 * TRICK_POINTS, 0
        )
    return total


@inline
def _ending(rules: SpadesRules, ours: int, theirs: int, is_last_hand: bool) -> int:
    ends = is_last_hand | (max(ours, theirs) >= rules.target) | (min(ours, theirs) <= rules.floor)
    return where(ends, where(ours > theirs, _WE_WIN, _WE_LOSE), _GOES_ON)


@inline
def _endings(table: SpadesTable, side: int, ours: int) -> tuple[int, int]:
    """Return how the game would stand if both sides make it, if they are set, and if we are.

    The second number is our lead in the first case. Among several rivals, the best placed stands
    for all.
    """
    rules, theirs, their_loss = table.rules, -NEVER, 0
    for steps in range(1, rules.sides):
        rival = seat_after(side, steps, rules.sides)
        hoped = _hoped_total(table, rival)
        their_loss = where(
            hoped > theirs, 2 * TRICK_POINTS * max(table.contracts[rival], 3), their_loss
        )
        theirs = max(theirs, hoped)
    is_last, if_set = table.hand_number + 1 == rules.max_hands, 2 * table.totals[side] - ours
    cases = 9 * _ending(rules, ours, theirs, is_last) + 3 * _ending(
        rules, ours, theirs - their_loss, is_last
    )
    return cases + _ending(rules, if_set, theirs, is_last), ours - theirs


@inline
def _note_bid(
    writer: Writer, table: SpadesTable, own: TrickSeat, facts: SpadesFeatures, bid: int
) -> None:
    rules, is_last, tricks = table.rules, is_last_bidder(table, own.seat), max(bid, 0)
    has_nil_partner = rules.team_size > 1 and is_nil(table.bids[facts.receiver(table, own)])
    note_grouped(writer, rules, _MOVE_BID, bid - NO_BID, is_last + 2 * has_nil_partner, 0)
    own_part = bid - estimates_in_bid(table, own.seat)
    stretch = stretch_of(4 * own_part - facts.strength)
    if bid >= 0:
        if rules.team_bidding:
            _note_team_bid(writer, table, 4 * own_part - facts.strength, own_part)
        note_traits_for_move(writer, rules, _NUMBER_BID + stretch)
        note_grouped(writer, rules, _MOVE_CONTRACT, table.contracts[own.side] + bid, is_last, 0)
        note_grouped(
            writer,
            rules,
            _MOVE_TOTAL,
            around(_excess(table) + bid - 3, 7),
            _still_to_bid(table) - 1,
            0,
        )
        note_grouped(
            writer, rules, _MOVE_STRETCH, around(4 * bid - facts.strength, 16), has_nil_partner, 0
        )
        if rules.ten_for_200:
            contract = around(table.contracts[own.side] + bid - 9, 2)
            note(writer, _MOVE_BIG, contract, stretch, is_last)
        if rules.nil_exchange and has_nil_partner:
            note(writer, _MOVE_EXCHANGE, rules.nil_exchange, stretch, 0)
    elif bid == NIL:
        _note_nil(writer, rules, own, facts)
    else:
        note_traits_for_move(writer, rules, _SPECIAL_BID + bid - NO_BID)
    if rules.max_hands > 1 and bid != NO_BID:
        value = (
            rules.nil if bid == NIL else rules.blind_nil if bid == BLIND_NIL else rules.blind_six
        )
        gain = (TRICK_POINTS * tricks if bid >= 0 else value) - 3 * TRICK_POINTS
        endings, lead = _endings(table, own.side, _hoped_total(table, own.side) + gain)
        note(writer, _MOVE_ENDING, endings, bid < 0, _still_to_bid(table) == 1)
        if endings >= 9:
            margin = around(in_units(rules, 2 * lead), 8)
            note(writer, _MOVE_MARGIN, margin, bid < 0, _still_to_bid(table) == 1)


@inline
def _note_team_bid(writer: Writer, table: SpadesTable, stretch: int, own_part: int) -> None:
    """Note a bid as the seat's own part of it, since a side's bid includes the estimates."""
    excess, waiting = _excess(table) + own_part - 3, _still_to_bid(table)
    for seat in range(table.rules.players):
        excess -= where(table.bids[seat] == NO_BID, 0, estimates_in_bid(table, seat))
    note(writer, _TEAM_STRETCH, around(stretch, 16), 0, 0)
    note(writer, _TEAM_TOTAL, around(excess, 7), waiting - 1, 0)


@inline
def _note_nil(writer: Writer, rules: SpadesRules, own: TrickSeat, facts: SpadesFeatures) -> None:
    held_places, risks, risky_spades = extract_bits(own.hand, rules.deck), 0, 0
    for suit in SUITS:
        pattern, size = suit_pattern(held_places, rules.deck, suit)
        ends = top_pattern(pattern, size, 4) if suit == SPADES else pattern
        note(writer, _NIL_TOPS, suit == SPADES, count(own.hand & suit), ends % 16)
    for card in each(own.hand):
        is_risky = _is_risky_for_nil(own.hand, facts.out, card)
        risks, risky_spades = risks + is_risky, risky_spades + (is_risky & (card & SPADES != 0))
    exchange = rules.nil_exchange * (rules.team_size > 1)
    note(writer, _NIL_RISKS, exchange, risks, risky_spades)
    note_traits_for_move(writer, rules, _NIL_BID + min(max(risks - exchange, 0), _RISK_STEPS - 1))


@inline
def _is_risky_for_nil(hand: Cards, out: Cards, card: Card) -> bool:
    """Whether a card is too high for the hand's lower cards of its suit to guard it."""
    guards, beaten = count(hand & below(card)), count(out & below(card))
    if card & SPADES:
        return guards >= 3 or beaten > 6 + guards
    return beaten > 4 + 2 * guards
