"""What a learner sees in every trick game.

Seats and sides are counted from the player's own, and cards by their place among those still in
play. So what is learned carries over from seat to seat, and to other decks.
"""

from typing import Annotated

from simcore.cards.sets import (
    ALL_CARDS,
    NO_CARD,
    SUITS,
    Card,
    Cards,
    above,
    below,
    count,
    highest,
    index_of,
    only_if,
    suit_of,
)
from simcore.compiler.primitives import count_bits, inline, local, where
from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.encoding import (
    BIDDING,
    CARD_CONTEXTS,
    COARSE,
    DISCARDING,
    DRAWING,
    FOLLOWING,
    LEADING,
    PASSING_CARDS,
    SIGNED_COARSE,
    FeatureSpace,
    Writer,
    around,
    bottom_pattern,
    coarse,
    in_units,
    note,
    signed_coarse,
    top_pattern,
)
from simcore.tricks.kit import unseen_by
from simcore.tricks.passing import scattered_to
from simcore.tricks.play import cards_that_win, trick_winner, winning_card
from simcore.tricks.rulebook import MAX_SEATS, NEVER
from simcore.tricks.seats import seat_after
from simcore.tricks.state import BLIND, DRAW, NOBODY, PASS, PLAY, TrickState
from simcore.tricks.view import TrickSeat, TrickTable

SPACE = FeatureSpace()
_add = SPACE.add
SUIT_KINDS = 5  # each game sorts the suits into so many kinds

# The position. Where there are eight suits, the first four are those before the first trick.
_TABLE = _add("table", MAX_SEATS + 1, 4, 2)
_TRICKS_LEFT = _add("tricks_left", 18, 2, 1)
_PLACE = _add("place", MAX_SEATS, 5, 1)
_WINNER = _add("winner", MAX_SEATS + 1, 7, 2)
_LENGTHS = _add("lengths", 8, 8, 11)
_TOPS = _add("tops", 8, 64, 1)
_BOTTOMS = _add("bottoms", 8, 16, 1)
_LAST_PLAYED = _add("last_played", MAX_SEATS - 1, 4, 18)
_KNOWN = _add("known", MAX_SEATS - 1, 4, 6)
_TO_CHOOSE = _add("to_choose", 6, MAX_SEATS, 1)
# The game, if it is more than one hand
_TO_TARGET = _add("to_target", MAX_SEATS, COARSE, 1)
_BEHIND = _add("behind", MAX_SEATS - 1, SIGNED_COARSE, 1)
_HANDS_LEFT = _add("hands_left", 10, 1, 1)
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
# A side's standing, from which its chance to win follows
_TO_GO = _add("to_go", 2, 112, 1)
_TO_GO_ROUGHLY = _add("to_go_roughly", 2, COARSE, 1)
_GAP = _add("gap", 3, 97, 1)
_GAP_ROUGHLY = _add("gap_roughly", 2, SIGNED_COARSE, COARSE)
_DEALS_NEXT = _add("deals_next", MAX_SEATS, 4, 1)
_HANDS_TO_GO = _add("hands_to_go", 17, 1, 1)
# The hidden hands, which only the critic sees
_HIDDEN_TOPS = _add("hidden_tops", MAX_SEATS * 4, 32, 1)
_HIDDEN_LENGTHS = _add("hidden_lengths", MAX_SEATS * 4, 7, 4)


class TrickFacts(Struct):
    """What is worked out once for a decision. Each game adds its own."""

    context: int
    out: Cards  # the unseen cards
    best: Card  # in the trick so far
    taking: Cards  # the cards that would beat it
    winner: int  # the seat that played it, or NOBODY
    behind: int  # how many are still to play to the trick


@inline
def gather_facts(table: TrickTable, own: TrickSeat, decision: int, facts: TrickFacts) -> None:
    rules = table.rules
    facts.out, facts.best, facts.taking, facts.winner = (
        unseen_by(table, own),
        NO_CARD,
        NO_CARD,
        NOBODY,
    )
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
        facts.best, facts.taking = winning_card(table), cards_that_win(table)
        facts.winner = trick_winner(table, table.position, rules.players, rules.deck_twice != 0)


@inline
def steps_to(table: TrickTable, own: TrickSeat, seat: int) -> int:
    """How many places to the left a seat is."""
    return seat - own.seat + where(seat < own.seat, table.rules.players, 0)


@inline
def note_position(
    writer: Writer, table: TrickTable, own: TrickSeat, facts: TrickFacts, receiver: int
) -> None:
    """`receiver` is the seat that has the cards which this one passed."""
    rules, out, in_play = table.rules, facts.out, facts.context <= DISCARDING
    note(writer, _TABLE, rules.players, rules.team_size, rules.deck_twice != 0)
    for suit in range(4):
        held, slot = own.hand & SUITS[suit], suit + 4 * in_play
        live = held | out & SUITS[suit]
        length = count(held) + count(own.twice & SUITS[suit])
        note(writer, _LENGTHS, slot, length, count(out & SUITS[suit]))
        note(writer, _TOPS, slot, top_pattern(held, live, 5), 0)
        note(writer, _BOTTOMS, slot, bottom_pattern(held, live, 4), 0)
    if in_play:
        _note_trick(writer, table, own, facts)
        _note_last_cards(writer, table, own, out)
    else:
        note(writer, _TO_CHOOSE, own.count, table.pass_offset, 0)
    if rules.face_up or own.passed:
        for steps in range(1, rules.players):
            seat = seat_after(own.seat, steps, rules.players)
            given = (
                scattered_to(own.scattered, steps)
                if own.scattered
                else only_if(seat == receiver, own.passed)
            )
            known = (table.shown[seat] | given & own.passed) & out
            for _ in range(min(count(known), 4)):
                card = highest(known)
                note(writer, _KNOWN, steps - 1, index_of(card) >> 4, count(out & above(card)))
                known ^= card
    if rules.max_hands > 1:
        _note_game(writer, table, own.side)


@inline
def _note_trick(writer: Writer, table: TrickTable, own: TrickSeat, facts: TrickFacts) -> None:
    note(writer, _TRICKS_LEFT, table.rules.hand_size - table.trick_number - 1, table.locked != 0, 0)
    note(writer, _PLACE, facts.behind, index_of(table.suit_led) >> 4, 0)
    if facts.winner != NOBODY:
        is_ruffed = facts.best & table.suit_led == 0
        higher = count(facts.out & above(facts.best))
        note(writer, _WINNER, steps_to(table, own, facts.winner), higher, is_ruffed)


@struct
class _LastCards(Struct):
    by_seat: Annotated[Array[Cards], MAX_SEATS]


@inline
def _note_last_cards(writer: Writer, table: TrickTable, own: TrickSeat, out: Cards) -> None:
    """Where each seat's latest card of a suit lies among the unseen tells what else it holds."""
    players, latest, index = table.rules.players, local(_LastCards).by_seat, 0
    for number in range(table.trick_number + 1):
        seat = table.leaders[number]
        for _ in range(min(players, table.play_count - index)):
            card = table.plays[index]
            latest[seat] = latest[seat] & ~suit_of(card) | card
            seat, index = seat_after(seat, 1, players), index + 1
    for steps in range(1, players):
        seat = seat_after(own.seat, steps, players)
        for suit in range(4):
            card, unseen = latest[seat] & SUITS[suit], out & SUITS[suit]
            lower = count(unseen & card - 1)
            place = where(card == NO_CARD, 16, 4 * min(count(unseen) - lower, 3) + min(lower, 3))
            note(
                writer,
                _LAST_PLAYED,
                steps - 1,
                suit,
                where(table.voids[seat] & SUITS[suit], 17, place),
            )


@inline
def _note_game(writer: Writer, table: TrickTable, side: int) -> None:
    rules = table.rules
    for steps in range(rules.sides):
        total = table.totals[seat_after(side, steps, rules.sides)]
        note(writer, _TO_TARGET, steps, coarse(in_units(rules, rules.target - total)), 0)
        if steps:
            note(
                writer,
                _BEHIND,
                steps - 1,
                signed_coarse(in_units(rules, total - table.totals[side])),
                0,
            )
    if rules.max_hands - table.hand_number <= 10:
        note(writer, _HANDS_LEFT, rules.max_hands - table.hand_number - 1, 0, 0)


@inline
def voids_behind(table: TrickTable, own: TrickSeat, facts: TrickFacts, suit: Cards) -> int:
    """A bit for each of the next three seats that is still to play, and lacks the suit."""
    bits = 0
    for steps in range(1, min(facts.behind, 3) + 1):
        seat = seat_after(own.seat, steps, table.rules.players)
        bits |= where(table.voids[seat] & suit, 1 << steps - 1, 0)
    return bits


@inline
def note_suit(
    writer: Writer, own: TrickSeat, facts: TrickFacts, suit: Cards, kind: int, voids: int
) -> None:
    held, context = own.hand & suit, facts.context
    live, length = held | facts.out & suit, count(held) + count(own.twice & suit)
    note(writer, _SUIT_LENGTHS, context, max(length - 1, 0), count(facts.out & suit))
    note(writer, _SUIT_TOPS, context, kind > 0, top_pattern(held, live, 4))
    note(writer, _SUIT_BOTTOMS, context * SUIT_KINDS + kind, bottom_pattern(held, live, 3), 0)
    if context <= DISCARDING:
        note(writer, _SUIT_VOIDS, context, kind, voids)


@inline
def note_card(
    writer: Writer,
    table: TrickTable,
    own: TrickSeat,
    facts: TrickFacts,
    card: Card,
    kind: int,
    voids: int,
) -> None:
    context, out, kinds = facts.context, facts.out, 2 * facts.context + (kind > 0)
    higher = count(out & above(card))
    note(writer, _RANK, context, index_of(card) >> 4, index_of(card) & 15)
    note(writer, _AMONG_UNSEEN, kinds, higher, count(out & below(card)))
    note(writer, _AMONG_OWN, kinds, count(own.hand & above(card)), count(own.hand & below(card)))
    if context <= DISCARDING:
        danger = 3 * min(facts.behind, 3) + min(count_bits(voids), 2)
        note(writer, _TAKES, 2 * context + (card & facts.taking != 0), danger, higher)
    if table.rules.deck_twice:
        twin = (card & out != 0) + 2 * (card & own.twice != 0) + 4 * (card & table.trick != 0)
        note(writer, _COPY, context, twin, 0)


@inline
def note_next_card(writer: Writer) -> None:
    """The move that declines a drawn card."""
    note(writer, _NEXT_CARD, 0, 0, 0)


@inline
def note_standing(writer: Writer, table: TrickTable, side: int, hands_left: int) -> None:
    """Before a deal, with so many hands left at most."""
    rules, own = table.rules, table.rules.sign * table.totals[side]
    best, second, worst, highest_total = -NEVER, -NEVER, NEVER, table.totals[side]
    for steps in range(1, rules.sides):
        total = table.totals[seat_after(side, steps, rules.sides)]
        second = max(second, min(best, rules.sign * total))
        best, worst = max(best, rules.sign * total), min(worst, rules.sign * total)
        highest_total = max(highest_total, total)
    to_end, to_go = (
        in_units(rules, rules.target - highest_total),
        in_units(rules, rules.target - table.totals[side]),
    )
    gap = in_units(rules, own - best)
    note(writer, _TO_GO, 0, max(to_go, 0), 0)
    note(writer, _TO_GO, 1, max(to_end, 0), 0)
    note(writer, _TO_GO_ROUGHLY, 0, coarse(to_go), 0)
    note(writer, _TO_GO_ROUGHLY, 1, coarse(to_end), 0)
    note(writer, _GAP, 0, around(gap, 48), 0)
    note(writer, _GAP_ROUGHLY, 0, signed_coarse(gap), coarse(min(to_end, 7 * hands_left)))
    if rules.sides > 2:
        note(writer, _GAP, 1, around(in_units(rules, own - second), 48), 0)
        note(writer, _GAP, 2, around(in_units(rules, own - worst), 48), 0)
        note(writer, _GAP_ROUGHLY, 1, signed_coarse(in_units(rules, own - second)), coarse(to_end))
    dealer = rules.side_of[table.dealer]
    note(
        writer,
        _DEALS_NEXT,
        seat_after(dealer, rules.sides - side, rules.sides),
        coarse(to_end) // 4,
        0,
    )
    note(writer, _HANDS_TO_GO, hands_left - 1, 0, 0)


@inline
def hidden_hand(state: TrickState, seat: int, decision: int) -> Cards:
    """For the critic. Cards that are set aside for a pass still count as held."""
    if decision == BLIND:
        return state.dealt[seat].cards
    return state.seats[seat].hand | only_if(
        decision == PASS and state.table.pass_way, state.given[seat].cards
    )


@inline
def note_hidden(writer: Writer, state: TrickState) -> None:
    table, decision, players = state.table, state.decision, state.table.rules.players
    live = NO_CARD
    for seat in range(players):
        live |= hidden_hand(state, seat, decision)
    for steps in range(0 if decision == BLIND else 1, players):
        hand = hidden_hand(state, seat_after(state.to_move, steps, players), decision)
        for suit in range(4):
            held, in_suit = hand & SUITS[suit], (live | table.trick) & SUITS[suit]
            note(writer, _HIDDEN_TOPS, 4 * steps + suit, top_pattern(held, in_suit, 4), 0)
            note(
                writer,
                _HIDDEN_LENGTHS,
                4 * steps + suit,
                count(held),
                bottom_pattern(held, in_suit, 2),
            )
