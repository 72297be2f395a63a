"""What a learner sees in every trick game.

Seats and sides are counted from the player's own, and cards by their place among those still in
play. So what is learned carries over from seat to seat, and to other decks.
"""

from typing import Any

from simcore.cards.sets import (
    ALL_CARDS,
    NO_CARD,
    SUITS,
    Card,
    Cards,
    above,
    below,
    count,
    each,
    first,
    highest,
    index_of,
    only_if,
    suit_of,
)
from simcore.compiler.primitives import (
    clear,
    count_bits,
    each_bit,
    extract_bits,
    inline,
    like,
    lowest_index,
    scratch,
    where,
)
from simcore.engine.encoding import (
    COMMON_FEATURES,
    FITTED,
    JOINT,
    Features,
    FeatureSpace,
    Trait,
    Writer,
    around,
    note,
    note_game,
    note_traits,
)
from simcore.engine.state import NOBODY, USUAL_SEATS, seat_after
from simcore.tricks.codes import BLIND, DEAL_DRAW_ONE, DRAW, PASS, PLAY
from simcore.tricks.hand import play
from simcore.tricks.hand.dealing import scattered_to
from simcore.tricks.view import TrickSeat, TrickState, TrickTable

# The contexts of a decision. The first five are about cards.
LEADING, FOLLOWING, DISCARDING, PASSING_CARDS, DRAWING, BIDDING = 0, 1, 2, JOINT, 4, FITTED
CARD_CONTEXTS = 5


TRICK_FEATURES = FeatureSpace(COMMON_FEATURES)
_add = TRICK_FEATURES.add
SUIT_KINDS = 5  # each game sorts the suits into so many kinds

# The position. Where there are eight suits, the first four are those before the first trick.
_TABLE = _add("table", USUAL_SEATS + 1, 4, 2)
_TRICKS_LEFT = _add("tricks_left", 18, 2, 1)
_PLACE = _add("place", USUAL_SEATS, 5, 1)
_WINNER = _add("winner", USUAL_SEATS + 1, 7, 2)
_LENGTHS = _add("lengths", 8, 8, 11)
_TOPS = _add("tops", 8, 64, 1)
_BOTTOMS = _add("bottoms", 8, 16, 1)
_LAST_PLAYED = _add("last_played", USUAL_SEATS - 1, 4, 18)
_KNOWN = _add("known", USUAL_SEATS - 1, 4, 6)
_TO_CHOOSE = _add("to_choose", 6, USUAL_SEATS, 1)
# A move's suit
_SUIT_LENGTHS = _add("suit_lengths", CARD_CONTEXTS, 6, 9)
_SUIT_TOPS = _add("suit_tops", CARD_CONTEXTS, 2, 32)
_SUIT_BOTTOMS = _add("suit_bottoms", CARD_CONTEXTS * SUIT_KINDS, 8, 1)
_SUIT_VOIDS = _add("suit_voids", 3, SUIT_KINDS, 8)
# A card
_RANK = _add("rank", CARD_CONTEXTS, 4, 16)
_AMONG_UNSEEN = _add("among_unseen", CARD_CONTEXTS * 2, 6, 7)
_AMONG_OWN = _add("among_own", CARD_CONTEXTS * 2, 4, 4)
_TAKES = _add("takes", 3 * 2, 4 * 3, 4)
_COPY = _add("copy", CARD_CONTEXTS, 8, 1)
_NEXT_CARD = _add("next_card", 1, 1, 1)
# A suit and a card, under each rule that changes how the cards are best played
_COMMON_PLAY_RULES, _PLAY_RULES = 3, 7  # the others are each game's own
_SUIT_UNDER_RULE = _add("suit_under_rule", _PLAY_RULES * CARD_CONTEXTS, SUIT_KINDS, 5)
_CARD_UNDER_RULE = _add("card_under_rule", _PLAY_RULES * CARD_CONTEXTS, 2 * 2, 4 * 4)
# The hidden hands, which only the critic sees
_HIDDEN_TOPS = _add("hidden_tops", USUAL_SEATS * 4, 32, 1)
_HIDDEN_LENGTHS = _add("hidden_lengths", USUAL_SEATS * 4, 7, 4)


def table_traits(team_size: int, most_players: int = USUAL_SEATS) -> dict[str, Trait]:
    """Return the traits that all trick games have. `team_size` is the game's usual one."""
    return {
        "players": Trait(lambda rules: rules.players, range(3, most_players + 1), usual=4),
        "team_size": Trait(lambda rules: rules.team_size, (2, 3), usual=team_size),
        "twins": Trait(lambda rules: bool(rules.deck_twice) * (1 + rules.identical), (1, 2, 3)),
        "must_beat": Trait(lambda rules: rules.must_beat),
        "lead_rotates": Trait(lambda rules: rules.lead_rotates),
    }


class TrickFeatures(Features):
    """The fields are worked out once for a decision, and each game adds its own.

    A game overrides the methods from `note_position` on. They note its features after the common
    ones, for the position, for each suit that may be played, and for each card.
    """

    context: int
    out: Cards  # the unseen cards
    held_places: int  # the places of its own cards among those and the unseen, a bit for each
    best: Card  # in the trick so far
    taking: Cards  # the cards that would beat it
    winner: int  # the seat that played it, or NOBODY
    behind: int  # how many are still to play to the trick
    play_rules: int  # a bit for each house rule that changes how the cards are best played

    @inline
    def encode(self, table: TrickTable, own: TrickSeat, decision: int, writer: Writer) -> None:
        """A pass is chosen a card at a time. Of cards that nothing tells apart, one is listed."""
        # A struct of this function's own can stay in registers.
        facts = scratch(like(table, TrickFeatures))
        _gather_facts(table, own, decision, facts)
        _note_position(writer, table, own, facts)
        facts.note_position(writer, table, own)
        writer.end_position(facts.context)
        if facts.context == BIDDING:
            facts.note_bids(writer, table, own, decision)
            return
        facts.play_rules = _play_rules(table, facts) if table.rules.trait_count else 0
        cards = play.distinct_cards(table, own.legal, facts.out | facts.best)
        while cards and not writer.is_full():
            suit = suit_of(first(cards))
            _note_cards(writer, table, own, facts, cards & suit, suit)
            cards &= ~suit
        if decision == DRAW and table.rules.deal == DEAL_DRAW_ONE:  # it may take the next card
            writer.start_suit()
            note(writer, _NEXT_CARD, 0, 0, 0)
            writer.start_move(NO_CARD)
            writer.end_move()

    def only_move(self, table: TrickTable, own: TrickSeat, decision: int) -> int:
        return play.only_card(table, own) if decision == PLAY else NO_CARD

    def note_hidden(self, writer: Writer, state: Any) -> None:
        note_hidden_hands(writer, state, self)

    def forget_pass(self, state: TrickState) -> None:
        if state.decision == PLAY:
            state.seats[state.to_move].passed = state.seats[state.to_move].received = NO_CARD

    def forget_order(self, state: TrickState) -> None:
        if state.decision == PLAY and state.table.leading:
            clear(state.table.latest_cards)

    def note_position(self, writer: Writer, table: Any, own: TrickSeat) -> None:
        raise NotImplementedError

    def note_bids(self, writer: Writer, table: Any, own: TrickSeat, decision: int) -> None:
        """List each legal bid as a move."""

    def suit_kind(self, table: Any, own: TrickSeat, suit: Cards) -> int:
        """Sort a suit into one of SUIT_KINDS kinds. Kind 0 is a suit like any other."""
        raise NotImplementedError

    def game_play_rules(self, table: Any) -> int:
        """Return up to four bits, for the game's own rules that change the play of the cards."""
        raise NotImplementedError

    def note_suit(self, writer: Writer, table: Any, own: TrickSeat, suit: Cards) -> None:
        """Note what all the cards of a suit share."""

    def note_card(self, writer: Writer, table: Any, own: TrickSeat, card: Card) -> None:
        raise NotImplementedError

    def receiver(self, table: Any, own: TrickSeat) -> int:
        """Return the seat that has the cards which this one passed."""
        return seat_after(own.seat, table.pass_offset, table.rules.players)

    def suit_place(self, table: Any, place: int) -> int:
        """Swap a suit's place in SUITS for the place at which the network knows it, or back."""
        return place


@inline
def _play_rules(table: TrickTable, facts: TrickFeatures) -> int:
    rules = table.rules
    common = rules.must_beat + 2 * rules.lead_rotates + 4 * (rules.deck_twice != 0)
    return common | facts.game_play_rules(table) << _COMMON_PLAY_RULES


@inline
def _note_cards(
    writer: Writer,
    table: TrickTable,
    own: TrickSeat,
    facts: TrickFeatures,
    cards: Cards,
    suit: Cards,
) -> None:
    voids, kind = voids_behind(table, own, facts, suit), facts.suit_kind(table, own, suit)
    writer.start_suit()
    _note_suit(writer, own, facts, suit, kind, voids)
    facts.note_suit(writer, table, own, suit)
    for card in each(cards):
        writer.start_move(card)
        _note_card(writer, table, own, facts, card, kind, voids)
        facts.note_card(writer, table, own, card)
        writer.end_move()


@inline
def _gather_facts(table: TrickTable, own: TrickSeat, decision: int, facts: TrickFeatures) -> None:
    rules = table.rules
    facts.out = play.unseen_by(table, own)
    facts.best = NO_CARD
    facts.taking = NO_CARD
    facts.winner = NOBODY
    facts.behind = rules.players - 1 - table.position
    if decision != PLAY:
        facts.context = (
            PASSING_CARDS if decision == PASS else DRAWING if decision == DRAW else BIDDING
        )
        facts.out &= ~only_if(decision == DRAW, own.legal)
    elif table.leading:
        facts.context, facts.taking = LEADING, ALL_CARDS
    else:
        facts.context = FOLLOWING if own.legal & table.suit_led else DISCARDING
        facts.best, facts.taking = play.winning_card(table), play.cards_that_win(table)
        facts.winner = play.trick_winner(
            table, table.position, rules.players, rules.deck_twice != 0
        )
    facts.held_places = extract_bits(own.hand, own.hand | facts.out)


@inline
def steps_to(table: TrickTable, own: TrickSeat, seat: int) -> int:
    """Return how many places to the left a seat is."""
    return seat - own.seat + where(seat < own.seat, table.rules.players, 0)


@inline
def _note_position(writer: Writer, table: TrickTable, own: TrickSeat, facts: TrickFeatures) -> None:
    rules, out, in_play = table.rules, facts.out, facts.context <= DISCARDING
    note(writer, _TABLE, rules.players, rules.team_size, rules.deck_twice != 0)
    note_traits(writer, rules)
    for place in range(4):
        suit, slot = SUITS[facts.suit_place(table, place)], place + 4 * in_play
        held = own.hand & suit
        pattern, size = suit_pattern(facts.held_places, own.hand | out, suit)
        note(writer, _LENGTHS, slot, count(held) + count(own.twice & suit), count(out & suit))
        note(writer, _TOPS, slot, top_pattern(pattern, size, 5), 0)
        note(writer, _BOTTOMS, slot, pattern % 16, 0)
    if in_play:
        _note_trick(writer, table, own, facts)
        _note_last_cards(writer, table, own, facts)
    else:
        note(writer, _TO_CHOOSE, own.count, table.pass_offset, 0)
    if rules.face_up or own.passed or table.shown[table.dealer]:
        for steps in range(1, rules.players):
            seat = seat_after(own.seat, steps, rules.players)
            passed = only_if(seat == facts.receiver(table, own), own.passed)
            given = scattered_to(own.scattered, steps) if own.scattered else passed
            known = (table.shown[seat] | given & own.passed) & out
            for _ in range(min(count(known), 4)):
                card = highest(known)
                note(writer, _KNOWN, steps - 1, index_of(card) >> 4, count(out & above(card)))
                known ^= card
    if rules.max_hands > 1:
        note_game(writer, table, own.side)


@inline
def _note_trick(writer: Writer, table: TrickTable, own: TrickSeat, facts: TrickFeatures) -> None:
    note(writer, _TRICKS_LEFT, table.hand_size - table.trick_number - 1, table.locked != 0, 0)
    note(writer, _PLACE, facts.behind, facts.suit_place(table, index_of(table.suit_led) >> 4), 0)
    if facts.winner != NOBODY:
        is_ruffed = facts.best & table.suit_led == 0
        higher = count(facts.out & above(facts.best))
        note(writer, _WINNER, steps_to(table, own, facts.winner), higher, is_ruffed)


@inline
def _note_last_cards(
    writer: Writer, table: TrickTable, own: TrickSeat, facts: TrickFeatures
) -> None:
    """Where each seat's latest card of a suit lies among the unseen tells what else it holds."""
    for steps in range(1, table.rules.players):
        seat = seat_after(own.seat, steps, table.rules.players)
        for place in range(4):
            suit_number = facts.suit_place(table, place)
            suit, card = SUITS[suit_number], table.latest_cards[seat][suit_number]
            unseen = facts.out & suit
            lower = count(unseen & card - 1)
            height = where(card == NO_CARD, 16, 4 * min(count(unseen) - lower, 3) + min(lower, 3))
            note(
                writer, _LAST_PLAYED, steps - 1, place, where(table.voids[seat] & suit, 17, height)
            )


@inline
def voids_behind(table: TrickTable, own: TrickSeat, facts: TrickFeatures, suit: Cards) -> int:
    """Return a bit for each of the next three seats that is still to play and lacks the suit."""
    bits = 0
    for steps in range(1, min(facts.behind, 3) + 1):
        seat = seat_after(own.seat, steps, table.rules.players)
        bits |= where(table.voids[seat] & suit, 1 << steps - 1, 0)
    return bits


@inline
def _note_suit(
    writer: Writer, own: TrickSeat, facts: TrickFeatures, suit: Cards, kind: int, voids: int
) -> None:
    held, context = own.hand & suit, facts.context
    length = count(held) + count(own.twice & suit)
    pattern, size = suit_pattern(facts.held_places, own.hand | facts.out, suit)
    note(writer, _SUIT_LENGTHS, context, max(length - 1, 0), count(facts.out & suit))
    note(writer, _SUIT_TOPS, context, kind > 0, top_pattern(pattern, size, 4))
    note(writer, _SUIT_BOTTOMS, context * SUIT_KINDS + kind, pattern % 8, 0)
    if context <= DISCARDING:
        note(writer, _SUIT_VOIDS, context, kind, voids)
    for rule in each_bit(facts.play_rules):
        case = CARD_CONTEXTS * lowest_index(rule) + context
        note(writer, _SUIT_UNDER_RULE, case, kind, max(length - 1, 0))


@inline
def _note_card(
    writer: Writer,
    table: TrickTable,
    own: TrickSeat,
    facts: TrickFeatures,
    card: Card,
    kind: int,
    voids: int,
) -> None:
    context, out, kinds = facts.context, facts.out, 2 * facts.context + (kind > 0)
    higher, lower = count(out & above(card)), count(out & below(card))
    note(writer, _RANK, context, facts.suit_place(table, index_of(card) >> 4), index_of(card) & 15)
    note(writer, _AMONG_UNSEEN, kinds, higher, lower)
    note(writer, _AMONG_OWN, kinds, count(own.hand & above(card)), count(own.hand & below(card)))
    if context <= DISCARDING:
        danger = 3 * min(facts.behind, 3) + min(count_bits(voids), 2)
        note(writer, _TAKES, 2 * context + (card & facts.taking != 0), danger, higher)
    if table.rules.deck_twice:
        twin = (card & out != 0) + 2 * (card & own.twice != 0) + 4 * (card & table.trick != 0)
        note(writer, _COPY, context, twin, 0)
    for rule in each_bit(facts.play_rules):
        case, takes = CARD_CONTEXTS * lowest_index(rule) + context, card & facts.taking != 0
        height = 4 * min(higher + 1 >> 1, 3) + min(lower + 1 >> 1, 3)
        note(writer, _CARD_UNDER_RULE, case, 2 * (kind > 0) + takes, height)


@inline
def hidden_hand(state: TrickState, seat: int, decision: int) -> Cards:
    """Return a seat's cards for the critic. Cards that are set aside for a pass count as held."""
    if decision == BLIND:
        return state.dealt[seat].cards
    return state.seats[seat].hand | only_if(
        decision == PASS and state.table.pass_way, state.given[seat].cards
    )


@inline
def note_hidden_hands(writer: Writer, state: TrickState, facts: TrickFeatures) -> None:
    table, decision, players = state.table, state.decision, state.table.rules.players
    live = table.trick
    for seat in range(players):
        live |= hidden_hand(state, seat, decision)
    for steps in range(0 if decision == BLIND else 1, players):
        hand = hidden_hand(state, seat_after(state.to_move, steps, players), decision)
        held_places = extract_bits(hand, live)
        for place in range(4):
            suit, slot = SUITS[facts.suit_place(table, place)], 4 * steps + place
            pattern, size = suit_pattern(held_places, live, suit)
            note(writer, _HIDDEN_TOPS, slot, top_pattern(pattern, size, 4), 0)
            note(writer, _HIDDEN_LENGTHS, slot, count(hand & suit), pattern % 4)


@inline
def suit_pattern(held_places: int, live: Cards, suit: Cards) -> tuple[int, int]:
    """Return which of a suit's live cards are held, from the lowest bit up, and how many are live.

    `held_places` says the same of all suits together.
    """
    size = count(live & suit)
    return held_places >> count(live & first(suit) - 1) & (1 << size) - 1, size


@inline
def top_pattern(pattern: int, size: int, top: int) -> int:
    """Return a pattern's highest `top` bits at most, after a 1 that shows how many there are."""
    return (pattern | 1 << size) >> max(size - top, 0)


@inline
def is_high(out: Cards, card: Card) -> bool:
    """Whether a card is in the top third of its suit, among the unseen cards."""
    return 2 * count(out & above(card)) <= count(out & below(card))


STRETCHES = 7


@inline
def stretch_of(quarters: int) -> int:
    """Return one of STRETCHES steps for a bid that is so many quarters above the hand's worth."""
    return around(quarters + 1 >> 2, STRETCHES // 2)
