"""The decisions of trick games as people and outside bots write them, and the bots' questions."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from simcore.cards.notation import SUIT_LETTERS, CardNames, names_in, names_of, suit_word
from simcore.cards.sets import CLUBS, NO_CARD, Card, Cards, count, first
from simcore.engine.family import family_in
from simcore.engine.notation import Decision, DecisionKind, Notation, QuestionWriter
from simcore.engine.state import ALLOW_BID, ALLOW_CARDS, ALLOW_PASS, END_HOOKS, State
from simcore.errors import InputError, unknown
from simcore.formats import Json
from simcore.keys import NONE, Values
from simcore.notices import notice
from simcore.text import as_name, joined, whole_number
from simcore.tricks import codes
from simcore.tricks.hand.bidding import may_bid
from simcore.tricks.hand.dealing import pass_name
from simcore.tricks.hand.play import cards_that_win, legal_cards
from simcore.tricks.view import TrickSeat, TrickView

BIDS = {"nil": codes.NIL, "blind_nil": codes.BLIND_NIL, "blind_six": codes.BLIND_SIX}
LOOK = "look"  # the answer that declines a blind bid
NEXT = "next"  # the answer that declines a drawn card


def card_name(card: Card, names: CardNames) -> str:
    if card not in names.of:
        raise InputError(f"{card} is not a card")
    return names.of[card]


def _why_not_card(view: TrickView, card: Card) -> str:
    if not card & view.hand:
        is_gone = card & (view.played | view.trick)
        return "that card was already played" if is_gone else "does not hold it"
    if card & legal_cards(view, view.hand):
        return _house_rule_against(view, card)
    if view.hand & view.suit_led and not card & view.suit_led:
        return f"must follow suit with {suit_word(view.suit_led)} (a revoke)"
    if view.play_count == 0 and view.hand & CLUBS:
        if view.rules.opening_lead == codes.LEAD_LOWEST_CLUB:
            return f"must lead {names_of(first(view.hand & CLUBS))} (opening_lead)"
        if view.rules.opening_lead == codes.LEAD_ANY_CLUB and not card & CLUBS:
            return "must lead a club (opening_lead)"
    if card & view.barred:
        return "point cards are barred from the first trick (first_trick_points)"
    return "that card is locked and may not be led until broken (locked_leads)"


def _house_rule_against(view: TrickView, card: Card) -> str:
    rules, usual = view.rules, legal_cards(view, view.hand)
    winning = NO_CARD if view.leading else usual & cards_that_win(view)
    if winning and not card & winning:
        if rules.must_beat and winning & view.suit_led:
            return "must beat the trick's best card (must_beat)"
        if rules.must_trump and not winning & view.suit_led:
            return "must play a trump that takes the trick (must_trump)"
    if view.legal & rules.forced_discards & ~winning and not view.leading:
        return f"must play {names_of(view.legal)} at once (queen_at_once)"
    return f"the rules in Python allow only {names_of(view.legal, view)} (allow_cards)"


def _why_not_pass(view: TrickView, cards: Cards) -> str:
    if lacking := cards & ~view.hand:
        return f"does not hold {names_of(lacking, view)}"
    if barred := cards & ~view.legal:
        rule = "no_pass" if barred & view.rules.no_pass else "allow_pass"
        return f"{names_of(barred, view)} may not be passed ({rule})"
    return f"must pass {view.count}"


def bid_name(bid: int) -> int | str:
    return next((name for name, code in BIDS.items() if code == bid), bid)


def parse_bid(value: object) -> int:
    number = whole_number(value)
    if number is not None and 0 <= number < 100:
        return number
    name = as_name(value).replace("double_nil", "blind_nil")
    if name not in BIDS:
        raise unknown("bid", value, [*BIDS, "a number"])
    return BIDS[name]


def zero_as_nil(own: TrickSeat, bid: int) -> int:
    """People write 0 for nil. Return NIL for a 0 where nil is legal and a plain zero is not."""
    return codes.NIL if bid == 0 and own.may_nil and not may_bid(own, 0) else bid


def notice_zero_as_nil(bidder: str) -> None:
    notice(f"The 0 of {bidder} is read as nil, since a plain zero is not a legal bid there.")


def legal_bids(view: TrickSeat) -> list[int | str]:
    numbers = [bid for bid in range(view.min_bid, view.max_bid + 1) if may_bid(view, bid)]
    return [*numbers, bid_name(codes.NIL)] if view.may_nil else [*numbers]


def _blind_bids(view: TrickView) -> list[int | str]:
    offers = {codes.BLIND_NIL: view.may_blind_nil, codes.BLIND_SIX: view.may_blind_six}
    return [LOOK, *(bid_name(bid) for bid in offers if offers[bid])]


def _draws(view: TrickView) -> list[str]:
    return names_in(view.rules).listed(view.legal) + (
        [NEXT] if view.rules.deal == codes.DEAL_DRAW_ONE else []
    )


def _refused_bid(offers: Callable[[TrickView], list[int | str]], view: TrickView, bid: int) -> str:
    if bid in (codes.BLIND_NIL, codes.BLIND_SIX):
        return f"bids {bid_name(bid)}, but that blind bid is not offered to it"
    return f"bids {bid_name(bid)}, but may bid only {', '.join(map(str, offers(view)))}"


def _draw_name(card: Card, names: CardNames) -> str:
    return card_name(card, names) if card else NEXT


def pass_moves(cards: list[Card]) -> list[Cards]:
    """Return a pass as moves: the first copies of its cards, and then the second ones."""
    copies = Counter(cards)
    layers = range(max(copies.values(), default=1))
    return [sum(card for card in copies if copies[card] > layer) for layer in layers]


def _plays_since(view: TrickView, start: int) -> list[tuple[int, str]]:
    players, leaders, cards = view.rules.players, view.leaders, view.plays
    names = names_in(view.rules).of
    numbers = range(start, view.play_count)
    return [((leaders[n // players] + n) % players, names[cards[n]]) for n in numbers]


def _names_as_json(names: list[str]) -> str:
    return '["' + '","'.join(names) + '"]' if names else "[]"


# fmt: off
DECISIONS = (
    Decision(
        "play", "play", ("Play", "played"),
        task=lambda view: f"play to trick {view.trick_number + 1}",
        answers=lambda view: names_in(view.rules).listed(view.legal),
        read=lambda answer, names: names.parse(answer),
        name=card_name,
        refusal=lambda view, card: f"plays {names_of(card, view)}, but {_why_not_card(view, card)}",
        is_card=True),
    Decision(
        "pass", "pass_cards", ("Pass", "passed"),
        task=lambda view: f"pass {view.count}",
        answers=lambda view: names_in(view.rules).listed(view.legal, view.twice & view.legal),
        read=lambda answer, names: names.parse(answer),
        name=lambda cards, names: names.listed(cards),
        refusal=lambda view, cards: (
            f"passes {names_of(cards, view) or 'nothing'}, but {_why_not_pass(view, cards)}"),
        excess=lambda view: f"passes more than {view.count} cards"),
    Decision(
        "bid", "bid", ("Bid", "bid"),
        task=lambda view: "bid",
        answers=legal_bids,
        read=lambda answer, names: parse_bid(answer),
        name=lambda bid, names: bid_name(bid),
        refusal=partial(_refused_bid, legal_bids)),
    Decision(
        "blind", "blind", ("Choose", "chose"),
        task=lambda view: "bid blind",
        answers=_blind_bids,
        read=lambda answer, names: codes.NO_BID if as_name(answer) == LOOK else parse_bid(answer),
        name=lambda bid, names: LOOK if bid == codes.NO_BID else bid_name(bid),
        refusal=partial(_refused_bid, _blind_bids)),
    Decision(
        "draw", "draw", ("Take", "took"),
        task=lambda view: "draw",
        answers=_draws,
        read=lambda answer, names: NO_CARD if as_name(answer) == NEXT else names.parse(answer),
        name=_draw_name,
        refusal=lambda view, card: (
            f"takes {_draw_name(card, names_in(view.rules))}, "
            f"but may take only {' or '.join(_draws(view))}")),
)
# fmt: on
KINDS = {
    "draw": DecisionKind("in the draw", {codes.DRAW}),
    "pass": DecisionKind("in passing", {codes.PASS}),
    "bid": DecisionKind("in bidding", {codes.BID, codes.BLIND}),
    "lead": DecisionKind("in leading", {codes.PLAY}),
    "follow": DecisionKind("in following suit", {codes.PLAY}),
    "discard": DecisionKind("when void in the suit led", {codes.PLAY}),
}


def trumps_name(trumps: Cards) -> str:
    """Return the letter of the trump suit, or none."""
    return next((letter for letter, suit in SUIT_LETTERS.items() if suit & trumps), NONE)


def bids_in_view(view: TrickView) -> list[int | str | None]:
    bids = (view.bids[seat] for seat in range(view.rules.players))
    return [None if bid == codes.NO_BID else bid_name(bid) for bid in bids]


class TrickNotation(Notation):
    decisions, kinds = DECISIONS, KINDS

    def own_fields(self, view: Any) -> Json:
        """Return the game's own fields of a question. They may not change from trick to trick."""
        raise NotImplementedError

    def question(self, view: TrickView, decision: int) -> Json:
        rules, names = view.rules, names_in(view.rules)
        asked = super().question(view, decision) | {
            "pass": pass_name(view.pass_way, rules.players),
            "passed": names.listed(view.passed),
            "received": names.listed(view.received),
            "bids": [],
            "plays": _plays_since(view, 0),
            "count": view.count if decision == codes.PASS else 1,
        }
        if rules.face_up:
            asked["face_up"] = [names.listed(view.shown[seat]) for seat in range(rules.players)]
        return asked | self.own_fields(view)

    def read_question(self, asked: Json, book: Any) -> State:
        return family_in(book).positions.read(asked, book)

    def question_writer(self, rules: Values, is_asked_every_turn: bool) -> QuestionWriter:
        """For a seat that is asked at every turn, what stays the same is written only once."""
        if not is_asked_every_turn:
            return super().question_writer(rules, is_asked_every_turn)
        rules_text, setting, discarded = json.dumps(rules), "", NO_CARD
        plays: list[str] = []

        def line(view: TrickView, decision: int, seed: int) -> bytes:
            nonlocal setting, discarded
            if decision != codes.PLAY or view.trick_number == 0 or view.discarded != discarded:
                asked = self.question(view, decision).items()
                lasting = {
                    key: each for key, each in asked if key not in ("hand", "plays", "legal")
                }
                setting, discarded = json.dumps(lasting)[:-1], view.discarded
                plays.clear()
            plays.extend([f'[{seat},"{card}"]' for seat, card in _plays_since(view, len(plays))])
            hand = _names_as_json(names_in(view.rules).listed(view.hand, view.twice))
            answers: Any = DECISIONS[decision].answers(view)
            legal = _names_as_json(answers) if decision == codes.PLAY else json.dumps(answers)
            news = f'"hand": {hand}, "plays": [{",".join(plays)}], "legal": {legal}'
            return f'{setting}, "rules": {rules_text}, {news}, "seed": {seed}}}\n'.encode()

        return line

    def read_answer(self, answer: Any, decision: int, names: CardNames) -> list[int]:
        if decision == codes.PASS:
            return pass_moves(names.parse_all(answer))
        return super().read_answer(answer, decision, names)

    def is_whole_answer(self, moves: list[int], view: TrickView, decision: int) -> bool:
        if decision != codes.PASS:
            return True
        seconds = sum(moves[1:])
        is_right_size = count(moves[0]) + count(seconds) == view.count
        return is_right_size and len(moves) <= 2 and not seconds & ~view.twice

    def cards_in_view(self, view: TrickView) -> dict[str, Sequence[object]]:
        on_table = [card for _, card in _plays_since(view, view.play_count - view.position)]
        bids = bids_in_view(view)[view.seat + 1 :] + bids_in_view(view)[: view.seat + 1]
        shown = ["-" if bid is None else bid for bid in bids] * any(b is not None for b in bids)
        return super().cards_in_view(view) | {"on the table": on_table, "bids from the left": shown}

    def rule_position(self, hook: int, view: Any, arguments: Sequence[int]) -> list[str]:
        if hook in END_HOOKS:
            return [f"tricks {joined(view.tricks[: view.rules.players])}"]
        offered = view.legal if hook in (ALLOW_CARDS, ALLOW_PASS) else NO_CARD
        lists = {"holding": view.hand, "on the table": view.trick, "offered": offered}
        trick = f", trick {view.trick_number + 1}" if hook == ALLOW_CARDS else ""
        return [
            f"seat {view.seat}{trick}",
            *(f"{label}: {names_of(cards, view)}" for label, cards in lists.items() if cards),
            *(f"bid: {bid_name(bid)}" for bid in arguments if hook == ALLOW_BID),
        ]
