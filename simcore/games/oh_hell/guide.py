"""What `guide` measures in Oh Hell, beside the situations of every game with bids."""

from collections.abc import Sequence

from simcore.cards.sets import count, only_if
from simcore.engine.guides import CARD_LINES, Case, Guide, GuideCard, Situation
from simcore.games.oh_hell.steps import OhHellRules
from simcore.tricks.codes import BID, LEAD_DEALER
from simcore.tricks.guides import bid_card, bid_terms
from simcore.tricks.guides.bid_habits import BIDDING_SITUATIONS, BiddingHabits
from simcore.tricks.hand.bidding import bid_bit

_ONE_OR_NONE, _SOME_OR_NONE = ("bid one", "bid none"), ("bid none", "bid one or more")

# fmt: off
_SITUATIONS = (
    Situation("bid", "holding a single card that is a trump", _ONE_OR_NONE,
              lambda f: only_if(count(f.hand) == 1 and f.hand & f.trumps, bid_bit(1))),
    Situation("bid", "holding a single card that is no trump", _ONE_OR_NONE,
              lambda f: only_if(count(f.hand) == 1 and not f.hand & f.trumps, bid_bit(1))),
    Situation("bid", "holding four or more cards and no trump", _SOME_OR_NONE,
              lambda f: only_if(count(f.hand) >= 4 and not f.hand & f.trumps, bid_bit(0))),
    Situation("lead", "on lead when you need just one more trick",
              ("lead the highest card left in a suit", "lead a lower card"),
              lambda f: f.needed == 1 and f.top_cards),
    Situation("follow", "when you can win early and need just one more trick",
              ("take the trick", "duck"),
              lambda f: only_if(f.needed == 1 and count(f.hand) >= 4, f.winners)),
    Situation("follow", "when you can win but already have too many tricks",
              ("take the trick", "duck"), lambda f: only_if(f.needed < 0, f.winners)),
)
# fmt: on


class OhHellHabits(BiddingHabits):
    declared = (*BIDDING_SITUATIONS, *_SITUATIONS)


def _fit_card(book: OhHellRules, cases: Sequence[Case]) -> GuideCard:
    lead = bid_terms.deals if book.opening_lead == LEAD_DEALER else bid_terms.leads_first
    terms = (*bid_terms.TERMS, bid_terms.cards_in_hand, lead)
    return bid_card.card_of(book, bid_card.fit_count(cases, terms, CARD_LINES - 1))


GUIDE = Guide(OhHellHabits, {BID}, _fit_card)
