"""Hearts as people and programs write it: in records, in questions to bots, and in positions."""

from collections.abc import Iterator
from typing import cast

from simcore.cards.notation import STANDARD, as_holding, check_copies, names_of
from simcore.cards.sets import NO_CARD, count, each, first, only_if
from simcore.engine.notation import Entry, seats_from_you
from simcore.engine.state import NOBODY, add_cards
from simcore.errors import IllegalRecordError, InputError
from simcore.fields import Fields
from simcore.formats import Json
from simcore.games.hearts.state import HeartsRules, HeartsState, HeartsTable
from simcore.games.hearts.steps import HeartsSteps, ask_for_pass, pass_size
from simcore.tricks.codes import MIXER, PASS, PLAY, SCATTER
from simcore.tricks.hand.dealing import (
    note_scattered,
    pass_cycle,
    pass_name,
    pass_ways,
    scattered_to,
)
from simcore.tricks.hand.play import cards_that_win
from simcore.tricks.notation.clues import Clues
from simcore.tricks.notation.decisions import TrickNotation
from simcore.tricks.notation.positions import TrickPositions
from simcore.tricks.notation.records import TrickHand, TrickRecords
from simcore.tricks.view import TrickRules, TrickView, tricks_taken

_FLATTERY = 0.055  # measured with `benchmarks/ratings.py`


class HeartsNotation(TrickNotation):
    possible = (PLAY, PASS)

    def decisions_asked(self, book: HeartsRules) -> set[int]:
        return {PLAY, PASS} if book.pass_cards else {PLAY}

    def own_fields(self, view: TrickView) -> Json:
        asked: Json = {}
        if view.pass_way == SCATTER:
            asked["passed"] = _scattered(view.scattered, view.rules)
        if cast(HeartsRules, view.rules).kitty_size:
            asked["kitty"] = STANDARD.listed(view.discarded)
        return asked


class HeartsRecords(TrickRecords):
    def set_up_hand(self, hand: TrickHand | None, state: HeartsState) -> None:
        super().set_up_hand(hand, state)
        received = hand.own.get("received") or [] if hand else []
        state.is_mix_given = bool(received)
        for seat, cards in enumerate(received):
            state.mixed[seat] = as_holding(cards)

    def write_own(self, logged: Json, book: HeartsRules) -> Json:
        way, players = logged["pass_way"], book.players
        hand: Json = {"pass": pass_name(way, players)}
        if way == SCATTER:
            hand["passes"] = [_scattered(each, book) for each in logged["scattered"][:players]]
        if way == MIXER:
            hand["received"] = [STANDARD.listed(*each) for each in logged["mixed"][:players]]
        if book.kitty_size:
            hand["kitty"] = STANDARD.listed(*logged["kitty"])
        return hand

    def read_own(self, fields: Fields, book: HeartsRules) -> Json:
        hand = {}
        if MIXER in pass_cycle(book):
            hand["received"] = fields.optional("received", STANDARD.parse_all, book.players)
        if book.kitty_size:
            hand["kitty"] = fields.optional("kitty", STANDARD.parse_all)
        return hand

    def check_own(self, own: Json, state: HeartsState) -> None:
        table, received, kitty = state.table, own.get("received"), own.get("kitty")
        if table.pass_way == MIXER and not received:
            raise IllegalRecordError('"received" is missing; a mixer needs what each seat got back')
        for seat, cards in enumerate(received or ()):
            is_whole = table.pass_way != MIXER or len(cards) == table.rules.pass_cards
            if not is_whole or as_holding(cards).cards != state.seats[seat].received:
                raise IllegalRecordError("received does not share out the cards that were passed")
        if kitty is not None and sorted(kitty) != sorted(
            [*each(state.kitty.cards), *each(state.kitty.twice)]
        ):
            left = " ".join(STANDARD.listed(state.kitty.cards, state.kitty.twice))
            raise IllegalRecordError(f"the kitty must be {left}, which the deal leaves over")

    def is_score_settled(self, hand: TrickHand, state: HeartsState) -> bool:
        table, rules, unplayed = state.table, state.table.rules, NO_CARD
        for seat in range(rules.players):
            unplayed |= state.seats[seat].hand
        if hand.is_guessed and not hand.own.get("kitty"):
            unplayed |= state.kitty.cards
        scoring = rules.point_cards | rules.bonus_cards | rules.doubler | rules.moon_needs
        undecided = unplayed | table.held.cards
        undecided |= only_if(table.kitty_winner == NOBODY, state.kitty.cards)
        if table.trick and (rules.deck_twice or unplayed & cards_that_win(table)):
            undecided |= table.trick
        trickless = sum(tricks_taken(table, side) == 0 for side in range(rules.sides))
        counts_tricks = (rules.no_tricks_bonus and trickless) or (
            rules.sun and trickless >= rules.sides - 1
        )
        return not (undecided & scoring or counts_tricks)


def _scattered(scattered: int, book: TrickRules) -> list[str]:
    cards = (scattered_to(scattered, steps) for steps in range(1, book.players))
    return [STANDARD.of[card] for card in cards if card]


class HeartsPositions(TrickPositions):
    own_fields = ("kitty",)

    def own_entries(self, book: TrickRules) -> Iterator[Entry]:
        yield Entry("pass", "This hand's pass", "choice", list(pass_ways(book.players)))
        yield Entry("ask", "You are about to", "choice", ("pass", "play"))
        yield Entry("points", "Points taken in this hand", "numbers", seats_from_you(book))

    def decision_due(self, clues: Clues, book: HeartsRules) -> int:
        is_scattering = clues.direction == SCATTER and len(clues.passed) < book.players - 1
        has_passed = clues.plays or clues.received or (clues.passed and not is_scattering)
        return PASS if book.pass_cards and clues.direction != 0 and not has_passed else PLAY

    def set_up(self, clues: Clues, state: HeartsSteps) -> None:
        table = state.table
        if clues.decision not in (PLAY, PASS):
            raise InputError("nobody bids or draws in Hearts")
        _check_pass(clues, table)
        _read_kitty(clues, state)
        if clues.decision == PASS:
            _resume_pass(clues, state)
        elif table.pass_way == SCATTER:
            for steps, card in enumerate(clues.passed, 1):
                note_scattered(state.seats[clues.seat or 0], steps, card)

    def check(self, state: HeartsSteps) -> None:
        if state.kitty.cards and state.table.kitty_winner != state.to_move:
            raise InputError("only its winner sees the kitty, and this seat has not won it")

    def flattery(self, state: HeartsSteps) -> float:
        """The sampled deals ignore what a pass tells of the hands, while `expert` plays by it."""
        is_after_pass = state.decision == PLAY and state.table.pass_way
        return _FLATTERY * state.table.rules.unit_points if is_after_pass else 0.0

    def settled_chances(self, state: HeartsSteps, seat: int) -> set[str]:
        table, rules, taken = state.table, state.table.rules, state.table.taken[seat]
        if table.kitty_winner == seat:
            taken |= state.seats[seat].discarded
        gone = table.played_twice if rules.deck_twice else table.played
        gone &= ~table.held.cards
        needed = rules.point_cards | rules.moon_needs
        takers = {rules.side_of[n] for n in range(rules.players) if table.taken[n] & needed}
        has_moon = len(takers) == 1 and not needed & ~gone
        is_settled = {
            "takes_queen": taken & rules.heavy_cards or not rules.heavy_cards & ~gone,
            "no_points": taken & rules.point_cards or not rules.point_cards & ~gone,
            "moon": has_moon or takers - {rules.side_of[seat]},
            "rival_moon": has_moon or len(takers) > 1 or rules.side_of[seat] in takers,
        }
        return {name for name, holds in is_settled.items() if holds}


def _resume_pass(clues: Clues, state: HeartsSteps) -> None:
    """Ask the seat for its pass. The cards of a scatter so far are given again first."""
    table = state.table
    if not table.pass_way:
        raise InputError("no cards are passed here")
    given = clues.passed if table.pass_way == SCATTER else []
    table.turn = clues.seat or 0
    own = state.seats[table.turn]
    clues.give_hand(own, table.rules.hand_size - len(given))
    for card in given:
        add_cards(own, card, NO_CARD)
    own.passed &= ~as_holding(given).cards
    ask_for_pass(state)
    for card in given:
        if not state.apply_before_play(PASS, card):
            raise InputError(f"{STANDARD.of[card]} may not be passed under these rules")


def _read_kitty(clues: Clues, state: HeartsSteps) -> None:
    rules, cards = state.table.rules, clues.fields.optional("kitty", STANDARD.parse_all) or []
    fewest = 1 if rules.deck_twice else rules.kitty_size  # a pair may be named once
    if cards and not (fewest <= len(cards) <= rules.kitty_size):
        raise InputError(f"these rules have a kitty of {rules.kitty_size}, not {len(cards)}")
    check_copies(rules, [*clues.hand, *cards, *(card for _, card in clues.plays)])
    state.kitty = as_holding(cards)


def _check_pass(clues: Clues, table: HeartsTable) -> None:
    size, is_scattering = pass_size(table), table.pass_way == SCATTER and clues.decision == PASS
    if table.pass_way == SCATTER and len(clues.passed) > size - is_scattering:
        raise InputError(f"{len(clues.passed)} cards cannot have been passed so far in a scatter")
    if table.rules.deck_twice:
        return
    hand, passed = as_holding(clues.hand).cards, as_holding(clues.passed).cards
    played = as_holding(card for _, card in clues.plays).cards
    if (kept := passed & hand) and table.pass_way != MIXER:
        raise InputError(f"{names_of(first(kept))} was passed, but is still in the hand")
    if lost := clues.received & ~hand & ~played:
        raise InputError(f"{names_of(first(lost))} was received, but is neither held nor played")
    for name, cards in (
        ("passed", only_if(not is_scattering, passed)),
        ("received", clues.received),
    ):
        if cards and (count(cards) != size or not table.pass_way):
            raise InputError(f"{count(cards)} cards cannot have been {name} with this pass")
