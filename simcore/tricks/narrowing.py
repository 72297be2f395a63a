"""House rules that narrow a choice of cards. Each gives way where it would leave too few."""

from simcore.cards.sets import Cards, count, is_one_card
from simcore.compiler.primitives import inline
from simcore.tricks.hooks import ask_seat_hook
from simcore.tricks.play import cards_that_win
from simcore.tricks.rulebook import ALLOW_CARDS, ALLOW_PASS
from simcore.tricks.state import TrickEvents
from simcore.tricks.view import TrickSeat, TrickTable


@inline
def _keep(own: TrickSeat, wanted: Cards) -> bool:
    """Whether that has changed what is legal."""
    kept = own.legal & wanted
    changes = (kept != 0) & (kept != own.legal)
    own.legal = kept if changes else own.legal
    return changes


@inline
def narrow_plays(table: TrickTable, own: TrickSeat, events: TrickEvents) -> None:
    """`own.legal` has what the usual rules allow."""
    rules = table.rules
    if not table.leading and rules.must_beat | rules.must_trump | (rules.forced_discards != 0):
        winning = cards_that_win(table)
        if rules.must_beat:
            events.forced_beats += _keep(own, winning & table.suit_led)
        if rules.must_trump:
            events.forced_trumps += _keep(own, winning & rules.trumps & ~table.suit_led)
        if rules.forced_discards:
            events.forced_queens += _keep(own, rules.forced_discards & ~winning)
    if rules.has_hook[ALLOW_CARDS] and own.legal and not is_one_card(own.legal):
        allowed = ask_seat_hook(table, own, ALLOW_CARDS, own.legal)
        events.python[ALLOW_CARDS] += _keep(own, allowed)


def narrow_pass(table: TrickTable, own: TrickSeat, events: TrickEvents) -> None:
    """`own.legal` has the whole hand, and `own.count` the size of the whole pass."""
    if table.rules.no_pass:
        events.limited_passes += _keep_enough(own, ~table.rules.no_pass)
    if table.rules.has_hook[ALLOW_PASS]:
        allowed = ask_seat_hook(table, own, ALLOW_PASS, own.legal)
        events.python[ALLOW_PASS] += _keep_enough(own, allowed)


@inline
def _keep_enough(own: TrickSeat, wanted: Cards) -> bool:
    kept = own.legal & wanted
    return count(kept) + count(kept & own.twice) >= own.count and _keep(own, wanted)
