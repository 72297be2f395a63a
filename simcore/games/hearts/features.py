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
    FeatureSpace,
    Learner,
    Recipe,
    Writer,
    around,
    coarse,
    in_units,
    note,
)
from simcore.engine.state import NOBODY, USUAL_SEATS, seat_after
from simcore.games.hearts.state import MOON_ADD, MOON_WIN, HeartsRules, HeartsState, HeartsTable
from simcore.tricks.features import (
    CARD_CONTEXTS,
    DISCARDING,
    FOLLOWING,
    TRICK_FEATURES,
    TrickFeatures,
    hidden_hand,
    note_hidden_hands,
    steps_to,
)
from simcore.tricks.view import TrickSeat, points_in

LEARNER = Learner(
    FeatureSpace(TRICK_FEATURES),
    Recipe(rate=0.003, entropy=0.05, trace=0.6, points_weight=0.05, game_weight=2.0),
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


class HeartsFeatures(TrickFeatures):
    takers: int
    pot: int  # in points
    winner_rank: int  # how the winner's side stands to this one in the game
    winner_brink: int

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
