"""Names the rule that a refused move breaks. Each text continues "…, but"."""

from simcore.engine.cards import CLUBS, TWOS, Card, first
from simcore.engine.rulebook import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB
from simcore.engine.state import BID
from simcore.engine.view import BLIND_NIL, BLIND_SIX, View
from simcore.notation import NAMES, SUIT_WORDS
from simcore.players.protocol import legal_answers


def why_not_card(view: View, card: Card) -> str:
    if not card & view.hand:
        is_gone = card & (view.played | view.trick)
        return "that card was already played" if is_gone else "does not hold it"
    if view.hand & view.suit_led and not card & view.suit_led:
        return f"must follow suit with {SUIT_WORDS[NAMES[view.suit_led & TWOS][1]]} (a revoke)"
    if view.play_count == 0 and view.hand & CLUBS:
        if view.rules.opening_lead == LEAD_LOWEST_CLUB:
            return f"must lead {NAMES[first(view.hand & CLUBS)]} (opening_lead)"
        if view.rules.opening_lead == LEAD_ANY_CLUB and not card & CLUBS:
            return "must lead a club (opening_lead)"
    if card & view.barred:
        return "point cards are barred from the first trick (first_trick_points)"
    return "that card is locked and may not be led until broken (locked_leads)"


def why_not_bid(view: View, bid: int) -> str:
    if bid in (BLIND_NIL, BLIND_SIX):
        return "that blind bid is not offered to it"
    return f"may bid only {', '.join(map(str, legal_answers(view, BID)))}"
