"""What a learner sees in Oh Hell, and what `search` assumes of the other players."""

from simcore.cards.sets import (
    ACES,
    KINGS,
    QUEENS,
    SPADES,
    Card,
    Cards,
    above,
    below,
    count,
    index_of,
)
from simcore.compiler.primitives import inline, quotient, where
from simcore.engine import encoding
from simcore.engine.encoding import (
    COARSE,
    SIGNED_COARSE,
    Trait,
    Writer,
    around,
    coarse,
    in_exact_units,
    in_units,
    note,
    note_traits_for_move,
    signed_coarse,
)
from simcore.engine.state import NEVER, NOBODY, USUAL_SEATS, seat_after
from simcore.games.oh_hell.keys import MOST_PLAYERS
from simcore.games.oh_hell.steps import BIDS_TOGETHER, OhHellRules, OhHellTable, score_of
from simcore.tricks.codes import LEAD_DEALER, NO_BID
from simcore.tricks.features import (
    BIDDING,
    LEADING,
    STRETCHES,
    TRICK_FEATURES,
    TrickFeatures,
    stretch_of,
    table_traits,
)
from simcore.tricks.hand.bidding import may_bid, sure_trumps, turn_of
from simcore.tricks.hidden.inference import BiddingInference
from simcore.tricks.hidden.searching import TrickSampler
from simcore.tricks.view import TrickSeat, TrickView

LEARNER = encoding.Learner(
    encoding.FeatureSpace(TRICK_FEATURES),
    encoding.Recipe(rate=0.002, entropy=0.025, trace=0.8, points_weight=0.08, game_weight=1.5),
    weighty_keys="players missed missed_points made exact_bonus trick_points zero_bonus",
    has_hard_value=lambda rules: (
        rules["exact_bonus"] <= 1 or rules["players"] == 2 or rules["trumps"] == "none"
    ),
)
_add = LEARNER.space.add
_SIZES = 18  # larger hands count as the largest of these
_SPADES_PLACE = index_of(SPADES) >> 4

_SHAPE = _add("shape", _SIZES, 2, 2)
_NEEDS = _add("needs", USUAL_SEATS, 8, 5)
_UNCLAIMED = _add("unclaimed", 9, 5, 1)
_BID = _add("bid", USUAL_SEATS, 8, 4)
_STRENGTH = _add("strength", 40, 4, 1)
_CARD_NEEDED = _add("card_needed", 3 * 2 * 2, 6, 5)
_CARD_WINNER = _add("card_winner", 2 * 2, 4 * 4, 4)
_MOVE_BID = _add("move_bid", 10, _SIZES, 1)
_MOVE_TOTAL = _add("move_total", 13, USUAL_SEATS, 4)
_MOVE_STRETCH = _add("move_stretch", 25, 4, 2)
# What a move is worth under the scoring
_MOVE_GAIN = _add("move_gain", SIGNED_COARSE, STRETCHES, 1)
_MOVE_MISS = _add("move_miss", 2, COARSE, STRETCHES)
_CARD_GAIN = _add("card_gain", 2 * 2, 3, SIGNED_COARSE)

# A trait has weights for each kind of move. A card's kind says whether the card is led, whether it
# takes the trick, and how the seat stands with its bid.
_NEEDS_OF_A_SEAT = 3  # it has too many tricks, it has its bid, or it needs more
_BIDDING_KINDS = 2 * 2 * _NEEDS_OF_A_SEAT  # the first kind that is a bid


def _bonus_in_tricks(rules: OhHellRules) -> float:
    return rules.exact_bonus / rules.trick_points if rules.trick_points else NEVER


LEARNER.space.add_traits(
    table_traits(team_size=1, most_players=MOST_PLAYERS)
    | {
        "missed": Trait(lambda rules: rules.missed, range(1, 6)),
        "miss_cost": Trait(
            lambda rules: in_exact_units(rules, rules.missed_points), (0.1, 0.7, 1.5, 3)
        ),
        "made": Trait(lambda rules: rules.made),
        "bonus": Trait(_bonus_in_tricks, (0.5, 3, 7, 15, 100), usual=10),
        "zero_bonus": Trait(lambda rules: rules.zero_bonus - rules.exact_bonus, (0, 1)),
        "bidding": Trait(lambda rules: rules.bidding),
    },
    move_kinds=_BIDDING_KINDS + 2 * STRETCHES,
)


def strength(hand: Cards, trumps: Cards) -> int:
    """Return a rough count of honours and trumps, in quarters of a trick."""
    honours = 3 * count(hand & ACES) + 2 * count(hand & KINGS) + count(hand & QUEENS & trumps)
    return honours + 2 * count(hand & trumps)


def strength_at_table(table: OhHellTable, own: TrickSeat) -> int:
    """Return the hand's `strength`, scaled from four players to this table's number of players."""
    return quotient(4 * strength(own.hand, table.trumps), table.rules.players)


@inline
def _needed(table: OhHellTable, seat: int) -> int:
    """Return the tricks that a seat still needs, plus one. It is 0 for a seat that has too many."""
    return max(table.bids[seat] - table.tricks[seat] + 1, 0)


class OhHellFeatures(TrickFeatures):
    def slip_temperatures(self) -> tuple[float, float]:
        return 6.2, 17.8  # from `benchmarks/strength.py slips`

    @inline
    def suit_place(self, table: OhHellTable, place: int) -> int:
        """The network knows the trumps at the place of the spades."""
        trumps = where(table.trumps, index_of(table.trumps) >> 4, _SPADES_PLACE)
        return where(place == trumps, _SPADES_PLACE, where(place == _SPADES_PLACE, trumps, place))

    @inline
    def suit_kind(self, table: OhHellTable, own: TrickSeat, suit: Cards) -> int:
        return where(suit == table.trumps, 1, 0)

    @inline
    def game_play_rules(self, table: OhHellTable) -> int:
        """Return a bit for an `exact_bonus` that is worth less than three tricks, one for two
        players, and one for more than six players.
        """
        rules = table.rules
        is_bonus_small = rules.exact_bonus < 3 * rules.trick_points
        return is_bonus_small + 2 * (rules.players == 2) + 4 * (rules.players > USUAL_SEATS)

    @inline
    def note_position(self, writer: Writer, table: OhHellTable, own: TrickSeat) -> None:
        rules, left = table.rules, table.hand_size - table.trick_number
        note(writer, _SHAPE, table.hand_size, table.trumps != 0, table.bars_even_bids())
        note(writer, _STRENGTH, strength(own.hand, table.trumps), left // 3, 0)
        unclaimed = left
        for steps in range(rules.players):
            seat = seat_after(own.seat, steps, rules.players)
            if self.context == BIDDING:
                note(writer, _BID, steps, max(table.bids[seat] + 1, 0), left // 3)
            else:
                note(writer, _NEEDS, steps, _needed(table, seat), left - 1)
            unclaimed -= max(_needed(table, seat) - 1, 0)
        note(writer, _UNCLAIMED, around(unclaimed, 4), left // 2, 0)

    @inline
    def note_card(self, writer: Writer, table: OhHellTable, own: TrickSeat, card: Card) -> None:
        is_top = count(self.out & above(card)) <= count(self.out & below(card)) // 4
        takes = is_top if self.context == LEADING else card & self.taking != 0
        case, needed = 2 * takes + (card & table.trumps != 0), _needed(table, own.seat)
        spare = max(table.hand_size - table.trick_number - needed + 1, 0)
        note(writer, _CARD_NEEDED, 4 * self.context + case, needed, spare)
        if self.winner != NOBODY:
            needs = 4 * min(needed, 3) + min(_needed(table, self.winner), 3)
            note(writer, _CARD_WINNER, case, needs, self.behind)
        rules, bid, tricks = table.rules, table.bids[own.seat], table.tricks[own.seat]
        if rules.trait_count:
            kind, state = 2 * (self.context == LEADING) + takes, min(needed, 2)
            note_traits_for_move(writer, rules, _NEEDS_OF_A_SEAT * kind + state)
            gain = score_of(rules, bid, tricks + 1) - score_of(rules, bid, tricks)
            note(writer, _CARD_GAIN, kind, state, signed_coarse(in_units(rules, 2 * gain)))

    @inline
    def note_bids(self, writer: Writer, table: OhHellTable, own: TrickSeat, decision: int) -> None:
        players, size, turn = table.rules.players, table.hand_size, turn_of(table, own.seat)
        waiting, excess = -1, -size
        for seat in range(players):
            waiting += table.bids[seat] == NO_BID
            excess += max(table.bids[seat], 0)
        excess += quotient(size * waiting, players)  # the others are taken to bid their share
        leads = turn == where(table.rules.opening_lead == LEAD_DEALER, players - 1, 0)
        # A bid below the sure tricks cannot be made, so it is weighed only if no other is legal.
        sure, highest = sure_trumps(table, own), size
        while not may_bid(own, highest):
            highest -= 1
        for bid in range(min(sure, highest), size + 1):
            if may_bid(own, bid):
                writer.start_move(bid)
                note(writer, _MOVE_BID, bid, size, 0)
                note(writer, _MOVE_TOTAL, around(excess + bid, 6), players - 1 - waiting, size // 3)
                stretch = around(4 * bid - strength(own.hand, table.trumps), 12)
                note(writer, _MOVE_STRETCH, stretch, size // 3, leads)
                _note_stakes(writer, table, own, bid)
                writer.end_move()


@inline
def _note_stakes(writer: Writer, table: OhHellTable, own: TrickSeat, bid: int) -> None:
    """Give the network the features for a bid's score: what the made bid scores beyond a made bid
    of zero, and what one trick too few or too many would cost.
    """
    rules, made = table.rules, score_of(table.rules, bid, bid)
    stretch = stretch_of(4 * bid - strength_at_table(table, own))
    note_traits_for_move(writer, rules, _BIDDING_KINDS + 2 * stretch + (bid == 0))
    note(writer, _MOVE_GAIN, signed_coarse(in_units(rules, made - rules.zero_bonus)), stretch, 0)
    for is_over in range(2):
        missed = score_of(rules, bid, max(bid - 1 + 2 * is_over, 0))
        note(writer, _MOVE_MISS, is_over, coarse(in_units(rules, made - missed)), stretch)


class OhHellInference(BiddingInference):
    def bids_heard(self, table: OhHellTable, seat: int) -> int:
        return 0 if table.rules.bidding == BIDS_TOGETHER else turn_of(table, seat)

    def cost_before_play(
        self, view: TrickView, seat: int, dealt: Cards, hidden: Cards, bid_shown: bool
    ) -> float:
        error = strength(dealt, view.trumps) / 4 - view.bids[seat]
        return float(0.6 * view.params.trust_bids * error * error) if bid_shown else 0.0


class OhHellSampler(TrickSampler):
    def hand_scale(self, rules: OhHellRules) -> float:
        return 7 * rules.unit_points
