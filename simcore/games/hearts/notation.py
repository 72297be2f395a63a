"""Hearts in records, positions and the questions that outside bots are asked."""

from simcore.cards.notation import STANDARD, as_holding, names_of, split_words
from simcore.cards.sets import NO_CARD, count, each, first, only_if
from simcore.errors import IllegalRecordError, InputError
from simcore.fields import Fields
from simcore.formats import Json
from simcore.games.hearts.layout import HeartsRules, HeartsState, HeartsTable, HeartsView
from simcore.games.hearts.phases import apply_before_play, ask_next, pass_size
from simcore.tricks.clues import Clues, check_copies
from simcore.tricks.lower import pass_cycle
from simcore.tricks.passing import note_scattered, pass_name, scattered_to
from simcore.tricks.rulebook import MIXER, SCATTER
from simcore.tricks.state import PASS, PLAY, add_cards


def decisions_asked(book: HeartsRules) -> set[int]:
    return {PLAY, PASS} if book.pass_cards else {PLAY}


def describe_view(view: HeartsView) -> Json:
    asked: Json = {}
    if view.pass_way == SCATTER:
        asked["passed"] = _scattered(view.scattered, view.rules)
    if view.rules.kitty_size:
        asked["kitty"] = STANDARD.listed(view.discarded)
    return asked


def _scattered(scattered: int, book: HeartsRules) -> list[str]:
    cards = (scattered_to(scattered, steps) for steps in range(1, book.players))
    return [STANDARD.of[card] for card in cards if card]


def write_hand(logged: Json, book: HeartsRules) -> Json:
    way, players = logged["pass_way"], book.players
    hand: Json = {"pass": pass_name(way, players)}
    if way == SCATTER:
        hand["passes"] = [_scattered(each, book) for each in logged["scattered"][:players]]
    if way == MIXER:
        hand["received"] = [STANDARD.listed(*each) for each in logged["mixed"][:players]]
    if book.kitty_size:
        hand["kitty"] = STANDARD.listed(*logged["kitty"])
    return hand


def read_hand(fields: Fields, book: HeartsRules) -> Json:
    hand = {}
    if MIXER in pass_cycle(book):
        hand["received"] = fields.optional("received", STANDARD.parse_all, book.players)
    if book.kitty_size:
        hand["kitty"] = fields.optional("kitty", STANDARD.parse_all)
    return hand


def set_up_hand(hand: Json, state: HeartsState) -> None:
    received = hand.get("received") or []
    state.is_mix_given = bool(received)
    for seat, cards in enumerate(received):
        state.mixed[seat] = as_holding(cards)


def recorded_move(_hand: Json, _state: HeartsState) -> int:
    raise AssertionError("Hearts asks for cards only")


def check_hand(hand: Json, state: HeartsState) -> None:
    table, received, kitty = state.table, hand.get("received"), hand.get("kitty")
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


def decision_due(clues: Clues, book: HeartsRules) -> int:
    is_scattering = clues.direction == SCATTER and len(clues.passed) < book.players - 1
    has_passed = clues.plays or clues.received or (clues.passed and not is_scattering)
    return PASS if book.pass_cards and clues.direction != 0 and not has_passed else PLAY


def set_up_position(clues: Clues, state: HeartsState) -> None:
    table = state.table
    for name in ("bids", "bags", "sets", "estimates", "discarded"):
        if any(item not in (0, "0") for item in clues.fields.optional(name, split_words) or ()):
            raise InputError(f"Hearts has no {name}; leave them out, or name other rules")
    if clues.decision not in (PLAY, PASS):
        raise InputError("nobody bids or draws in Hearts")
    _check_pass(clues, table)
    _read_kitty(clues, state)
    if clues.decision == PASS:
        _ask_for_pass(clues, state)
    elif table.pass_way == SCATTER:
        for steps, card in enumerate(clues.passed, 1):
            note_scattered(state.seats[clues.seat or 0], steps, card)


def _ask_for_pass(clues: Clues, state: HeartsState) -> None:
    """The cards of a scatter so far are given again."""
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
    ask_next(state)
    for card in given:
        if not apply_before_play(state, card):
            raise InputError(f"{STANDARD.of[card]} may not be passed under these rules")


def _read_kitty(clues: Clues, state: HeartsState) -> None:
    rules, cards = state.table.rules, clues.fields.optional("kitty", STANDARD.parse_all) or []
    fewest = 1 if rules.deck_twice else rules.kitty_size  # a pair may be named once
    if cards and not (fewest <= len(cards) <= rules.kitty_size):
        raise InputError(f"these rules have a kitty of {rules.kitty_size}, not {len(cards)}")
    check_copies(rules, [*clues.hand, *cards, *(card for _, card in clues.plays)])
    state.kitty = as_holding(cards)


def check_position(state: HeartsState) -> None:
    if state.kitty.cards and state.table.kitty_winner != state.to_move:
        raise InputError("only its winner sees the kitty, and this seat has not won it")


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
