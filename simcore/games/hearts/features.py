"""What a learner sees in Hearts. "The queen" is any heavy card, and "the jack" any prize card."""

from simcore.cards.sets import (
    Card,
    Cards,
    above,
    below,
    count,
    each,
    first,
    index_of,
    narrow,
    only_if,
    suit_of,
)
from simcore.compiler.primitives import count_bits, inline, where
from simcore.engine.encoding import (
    SIGNED_COARSE,
    FeatureSpace,
    Learner,
    Recipe,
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
from simcore.games.hearts.state import (
    MOON_ADD,
    MOON_NONE,
    MOON_WIN,
    HeartsRules,
    HeartsState,
    HeartsTable,
)
from simcore.tricks.codes import MIXER, SCATTER
from simcore.tricks.features import (
    CARD_CONTEXTS,
    DISCARDING,
    FOLLOWING,
    PASSING_CARDS,
    TRICK_FEATURES,
    TrickFeatures,
    hidden_hand,
    is_high,
    note_hidden_hands,
    steps_to,
    table_traits,
)
from simcore.tricks.hand.dealing import pass_cycle
from simcore.tricks.view import TrickSeat, points_in, tricks_taken

LEARNER = Learner(
    FeatureSpace(TRICK_FEATURES),
    Recipe(rate=0.003, entropy=0.05, trace=0.6, points_weight=0.05, game_weight=2.0),
    weighty_keys="points moon moon_points no_tricks_bonus doubler queen_at_once "
    "must_beat next_lead",
    hard_keys="team_size decks must_beat next_lead",
    has_hard_value=lambda rules: rules["no_tricks_bonus"] > 10,
)
_add = LEARNER.space.add

# What a card is worth, and who has taken points so far.
_PLAIN, _HEART, _DEARER, _QUEEN, _JACK, _DOUBLER = range(6)
_NOBODY_HAS, _WE_HAVE, _WINNER_HAS, _ANOTHER_HAS, _SEVERAL_HAVE = range(5)

_RULES = _add("rules", 4, 2, 3)
_POINTS_TAKEN = _add("points_taken", USUAL_SEATS, 10, 2)
_POT = _add("pot", 17, 5, 1)
_TAKERS = _add("takers", 5, 10, 2)
_SPECIAL_PLACE = _add("special_place", 3, 2 * USUAL_SEATS + 3, 2)
_SPECIAL_OWN = _add("special_own", 3 * 2 * 2, 3, 7)
_SPECIAL_OUT = _add("special_out", 3 * 2, 3, 8)
_RECEIVED = _add("received", 4, 5, 2)
_CARD_WORTH = _add("card_worth", CARD_CONTEXTS * 6, 2, 5)
_CARD_POT = _add("card_pot", 2 * 3, 17, 1)
_BESIDE_SPECIAL = _add("beside_special", CARD_CONTEXTS, 4 * 2, 3 * 3)
_GIFT = _add("gift", 6, 4, 4)
_HIDDEN_SPECIAL = _add("hidden_special", 3 * USUAL_SEATS, 3, 6)
# Only under house rules
_SPECIAL_VALUE = _add("special_value", 3, 2, SIGNED_COARSE)
_CARD_VALUE = _add("card_value", CARD_CONTEXTS, 2, SIGNED_COARSE)
_CARD_NO_TRICK = _add("card_no_trick", CARD_CONTEXTS, 2, 5)
_TO_RESET = _add("to_reset", 2, 28, 1)  # in a hand, or between two
_CARD_RESET = _add("card_reset", 2, 7, 2)
_CARD_IN_TEAM = _add("card_in_team", CARD_CONTEXTS * 6, 2 * 2, 4)

# A kind of move for traits has the context, whether the card is strong, and one of each of these.
_COSTS = 3  # a plain card, a heart or a special card
_MOONS = 3  # ours is possible, only another side's is, or none is


def _moon_worth(rules: HeartsRules) -> float:
    return 26 if rules.moon == MOON_NONE else in_exact_units(rules, rules.moon_points)


def _pass_size(rules: HeartsRules) -> int:
    """Return how many cards are passed. A scatter counts as 6, and a mixer as 7."""
    ways = set(pass_cycle(rules))
    return 7 if MIXER in ways else 6 if SCATTER in ways else rules.pass_cards if any(ways) else 0


LEARNER.space.add_traits(
    table_traits(team_size=1)
    | {
        "moon": Trait(lambda rules: rules.moon, (1, 2, 3, 4)),
        "moon_worth": Trait(_moon_worth, (20, 32, 45, 65), usual=26),
        "moon_needs": Trait(lambda rules: bool(rules.moon_needs)),
        "sun": Trait(lambda rules: rules.sun),
        "queen_at_once": Trait(lambda rules: bool(rules.forced_discards)),
        "no_tricks_bonus": Trait(
            lambda rules: in_exact_units(rules, rules.no_tricks_bonus), (1, 7, 16)
        ),
        "doubler": Trait(lambda rules: bool(rules.doubler)),
        "best_card": Trait(lambda rules: -in_exact_units(rules, min(rules.values)), (1, 7, 15)),
        "worst_card": Trait(
            lambda rules: in_exact_units(rules, max(rules.values)), (5, 10, 16), usual=13
        ),
        "pass_size": Trait(_pass_size, range(1, 8), usual=3),
        "first_trick_points": Trait(lambda rules: not rules.barred),
        "kitty": Trait(lambda rules: bool(rules.kitty_size)),
    },
    move_kinds=(PASSING_CARDS + 1) * 2 * _COSTS * _MOONS,
)


class HeartsFeatures(TrickFeatures):
    takers: int
    pot: int  # in points
    winner_rank: int  # how the winner's side stands to this one in the game
    winner_brink: int
    to_reset: int  # the points that the seat lacks for an exact reset

    def slip_temperatures(self) -> tuple[float, float]:
        return 5.4, 15.0  # from `benchmarks/strength.py slips`

    @inline
    def note_position(
        self,
        writer: Writer,
        table: HeartsTable,
        own: TrickSeat,
    ) -> None:
        rules, in_play = table.rules, self.context <= DISCARDING
        locks = (rules.locked != 0) + (rules.locked & rules.heavy_cards != 0)
        moon = where(rules.moon == MOON_WIN, MOON_ADD, rules.moon)
        note(writer, _RULES, moon, rules.barred == 0, locks)
        self.takers = self.pot = 0
        self.to_reset = NEVER
        if in_play:
            _note_points(writer, table, own, self)
            for card in each(own.received):
                suit, height = index_of(card) >> 4, (index_of(card) & 15) // 3
                note(writer, _RECEIVED, suit, height, table.trick_number > 3)
        specials = _specials(rules) & rules.deck
        for _ in range(min(count(specials), 4)):
            card = first(narrow(specials, rules.heavy_cards))
            specials ^= card
            _note_special(writer, table, own, self, card)

    @inline
    def suit_kind(self, table: HeartsTable, own: TrickSeat, suit: Cards) -> int:
        rules, live = table.rules, (own.hand | self.out) & suit
        kind = where(live & rules.point_cards, 1, 0)
        kind = where(live & (rules.bonus_cards | rules.doubler), 2, kind)
        return where(live & rules.heavy_cards, 3 + (own.hand & suit & rules.heavy_cards != 0), kind)

    @inline
    def game_play_rules(self, table: HeartsTable) -> int:
        """Return a bit for partnerships, and one for rules without a moon. Where a moon wins the
        game or scores high, the third bit says that our side can still shoot it, and the fourth
        that only another side can.
        """
        rules = table.rules
        is_moon_dear = (rules.moon == MOON_WIN) | (in_units(rules, rules.moon_points) >= 45)
        is_moon_open = (rules.moon != MOON_NONE) & (self.takers != _SEVERAL_HAVE)
        moon = where(is_moon_dear & is_moon_open, 1 + (self.takers > _WE_HAVE), 0)
        return (rules.team_size > 1) + 2 * (rules.moon == MOON_NONE) + 4 * moon

    @inline
    def note_card(self, writer: Writer, table: HeartsTable, own: TrickSeat, card: Card) -> None:
        rules, context, worth = table.rules, self.context, _worth(table.rules, card)
        takes = card & self.taking != 0
        note(writer, _CARD_WORTH, 6 * context + worth, takes, self.takers)
        specials = _specials(rules) & suit_of(card) & (self.out | own.hand) & ~card
        if specials:
            special = first(specials)
            case = (special & rules.heavy_cards == 0) + 2 * (special & own.hand != 0)
            guards = min(count(own.hand & below(special)) // 2, 2)
            exposure = 3 * guards + (min(self.behind, 2) if context <= DISCARDING else 0)
            note(writer, _BESIDE_SPECIAL, context, 2 * case + (card > special), exposure)
        if context in (FOLLOWING, DISCARDING):
            pot = _pot_step(rules, self.pot + rules.values[index_of(card)])
            note(writer, _CARD_POT, 3 * takes + min(self.behind, 2), pot, 0)
            if worth and not takes:
                note(writer, _GIFT, worth, self.winner_rank, self.winner_brink)
        if rules.trait_count or rules.reset_count:
            _note_house_rules(writer, table, own, self, card)

    @inline
    def note_standing(self, writer: Writer, table: HeartsTable, side: int) -> None:
        if table.rules.reset_count:
            to_reset = _to_reset(table.rules, table.totals[side])
            note(writer, _TO_RESET, 1, in_units(table.rules, to_reset), 0)

    @inline
    def note_hidden(
        self,
        writer: Writer,
        state: HeartsState,
    ) -> None:
        note_hidden_hands(writer, state, self)
        rules = state.table.rules
        for steps in range(1, rules.players):
            hand = hidden_hand(
                state, seat_after(state.to_move, steps, rules.players), state.decision
            )
            specials = hand & _specials(rules)
            for _ in range(min(count(specials), 2)):
                card = first(specials)
                specials ^= card
                case = (_worth(rules, card) - _QUEEN) * USUAL_SEATS + steps
                higher, lower = count(hand & above(card)), count(hand & below(card))
                note(writer, _HIDDEN_SPECIAL, case, higher, lower)


@inline
def _worth(rules: HeartsRules, card: Card) -> int:
    is_dear = in_units(rules, rules.values[index_of(card)]) > 1
    worth = where(card & rules.point_cards, _HEART + is_dear, _PLAIN)
    worth = where(card & rules.heavy_cards, _QUEEN, where(card & rules.bonus_cards, _JACK, worth))
    is_marked = card & (rules.doubler | only_if(worth < _QUEEN, rules.moon_needs))
    return where(is_marked, _DOUBLER, worth)


@inline
def _specials(rules: HeartsRules) -> Cards:
    return rules.heavy_cards | rules.bonus_cards | rules.doubler | rules.moon_needs


@inline
def _pot_step(rules: HeartsRules, points: int) -> int:
    """Return a step from 0 to 16. A queen with a few hearts is told apart from other pots."""
    units = in_units(rules, points)
    steps = where(units >= 10, 8 + min(max(units - 12, 0), 5), min(units, 7))
    return where(units < 0, around(units >> 2, 3), 3 + steps)


@inline
def _note_points(writer: Writer, table: HeartsTable, own: TrickSeat, facts: HeartsFeatures) -> None:
    rules, sides, taken = table.rules, 0, 0
    for steps in range(rules.players):
        seat = seat_after(own.seat, steps, rules.players)
        kitty = only_if(steps == 0, own.discarded)
        points = points_in(rules, (table.taken[seat] | kitty) & rules.point_cards)
        sides, taken = sides | (points > 0) << rules.side_of[seat], taken + points
        note(writer, _POINTS_TAKEN, steps, coarse(in_units(rules, points)), table.tricks[seat] > 0)
        if rules.reset_count and steps == 0:
            facts.to_reset = _to_reset(rules, table.totals[own.side] + points)
            note(writer, _TO_RESET, 0, in_units(rules, facts.to_reset), 0)
    winner_side = rules.side_of[max(facts.winner, 0)]
    if count_bits(sides) != 1:
        facts.takers = _SEVERAL_HAVE if sides else _NOBODY_HAS
    elif sides >> own.side & 1:
        facts.takers = _WE_HAVE
    else:
        facts.takers = (
            _WINNER_HAS if facts.winner != NOBODY and sides >> winner_side & 1 else _ANOTHER_HAS
        )
    facts.pot = points_in(rules, table.trick) + points_in(rules, table.trick_twice)
    note(writer, _POT, _pot_step(rules, facts.pot), facts.takers, 0)
    hearts_left = count((facts.out | own.hand) & rules.point_cards & ~rules.heavy_cards)
    note(writer, _TAKERS, facts.takers, coarse(hearts_left), table.played & rules.heavy_cards != 0)
    theirs, lowest_total = table.totals[winner_side], table.totals[0]
    for side in range(1, rules.sides):
        lowest_total = min(lowest_total, table.totals[side])
    rank = 1 + (theirs < table.totals[own.side]) + (theirs == lowest_total)
    facts.winner_rank = where(winner_side == own.side, 0, rank)
    is_near = in_units(rules, rules.target - theirs) <= 16
    facts.winner_brink = 2 * is_near + (is_near and table.totals[own.side] == lowest_total)


@inline
def _note_special(
    writer: Writer, table: HeartsTable, own: TrickSeat, facts: HeartsFeatures, card: Card
) -> None:
    """Note where the card is, and while it is in play, the cards above and below it."""
    rules, kind, is_held = table.rules, _worth(table.rules, card) - _QUEEN, card & own.hand != 0
    place, in_play = 0 if is_held else 1 if card & table.trick else 2, facts.context <= DISCARDING
    if card & facts.out & own.passed:
        place = 3 + table.pass_offset
    elif not card & (facts.out | own.hand | table.trick):
        for seat in range(rules.players):
            place = where(
                card & table.taken[seat], 3 + USUAL_SEATS + steps_to(table, own, seat), place
            )
    note(writer, _SPECIAL_PLACE, kind, place, in_play)
    if card & (facts.out | own.hand):
        case, out = 2 * kind + is_held, facts.out
        higher, lower = count(own.hand & above(card)), count(own.hand & below(card))
        note(writer, _SPECIAL_OWN, 2 * case + in_play, higher, lower)
        note(writer, _SPECIAL_OUT, case, count(out & above(card)), count(out & below(card)))
        if rules.trait_count:
            value = signed_coarse(in_units(rules, rules.values[index_of(card)]))
            note(writer, _SPECIAL_VALUE, kind, is_held, value)


@inline
def _to_reset(rules: HeartsRules, total: int) -> int:
    """Return the points from a total up to the next that resets, or NEVER."""
    gap = NEVER
    for index in range(rules.reset_count):
        gap = min(
            gap, where(rules.resets[index].total >= total, rules.resets[index].total - total, NEVER)
        )
    return gap


@inline
def _note_house_rules(
    writer: Writer, table: HeartsTable, own: TrickSeat, facts: HeartsFeatures, card: Card
) -> None:
    rules, context, worth = table.rules, facts.context, _worth(table.rules, card)
    is_strong = card & facts.taking != 0 if context == FOLLOWING else is_high(facts.out, card)
    cost = (worth > _PLAIN) + (worth >= _QUEEN)
    moon = (facts.takers > _WE_HAVE) + (facts.takers == _SEVERAL_HAVE)
    note_traits_for_move(writer, rules, ((2 * context + is_strong) * _COSTS + cost) * _MOONS + moon)
    value = rules.values[index_of(card)]
    if worth > _HEART:
        note(writer, _CARD_VALUE, context, is_strong, signed_coarse(in_units(rules, value)))
    if rules.team_size > 1:
        taker = facts.receiver(table, own) if context == PASSING_CARDS else facts.winner
        is_ours = taker != NOBODY and rules.side_of[taker] == own.side
        note(writer, _CARD_IN_TEAM, 6 * context + worth, 2 * is_ours + is_strong, facts.behind)
    if rules.no_tricks_bonus and tricks_taken(table, own.side) == 0:
        note(writer, _CARD_NO_TRICK, context, is_strong, table.trick_number // 3)
    if context <= FOLLOWING and in_units(rules, facts.to_reset) <= 26:
        beyond = around(in_units(rules, facts.pot + value - facts.to_reset), 3)
        note(writer, _CARD_RESET, is_strong, beyond, facts.to_reset == 0)
