"""What `guide` measures in Oh Hell, beside the situations of every game with bids."""

from collections.abc import Sequence

from simcore.cards.sets import count, lowest, only_if
from simcore.engine.guides import Case, Guide, GuideCard, Situation, or_not
from simcore.games.oh_hell.steps import OhHellRules
from simcore.tricks.codes import BID, LEAD_DEALER
from simcore.tricks.guides import bid_card, bid_terms
from simcore.tricks.guides.bid_habits import BIDDING_SITUATIONS, BiddingHabits
from simcore.tricks.hand.bidding import bid_bit

_MOST_CORRECTIONS = 5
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
              or_not("lead the highest card left in a suit"),
              lambda f: f.needed == 1 and f.top_cards,
              why=("Take the sure trick first, and then duck the rest.",
                   "That card will win later, so first lose the cards that may win by chance.")),
    Situation("follow", "when you can win early and need just one more trick",
              ("take the trick", "duck"),
              lambda f: only_if(f.needed == 1 and count(f.hand) >= 4, f.winners),
              why=("A trick in hand is safer than one that you hope for.",
                   "Your other cards would often win a second trick.")),
    Situation("follow", "when you can win but already have too many tricks",
              ("take the trick", "duck"), lambda f: only_if(f.needed < 0, f.winners),
              why=("Your bid is lost, and every trick that you take may spoil a rival's.",
                   "A rival who gets the trick may go over too.")),
    Situation("lead", "on lead with a trump, once you have the tricks that you bid",
              or_not("lead a trump"),
              lambda f: only_if(f.needed == 0, f.trumps),
              why=("Lead it while the others still have higher trumps to beat it with.",
                   "A led trump wins too often, and you may yet play it under a higher one.")),
    Situation("lead", "on lead once you have the tricks that you bid",
              or_not("lead your lowest card"),
              lambda f: only_if(f.needed == 0, lowest(f.plain)), lambda f: f.plain,
              why=("It is the surest way to lose the lead.",
                   "A middle card can still lose now, and you need the low one to duck later.")),
    Situation("discard", "when you can play a trump under a higher one, and want no more tricks",
              or_not("play that trump"),
              lambda f: only_if(f.needed == 0, f.ducks & f.trumps),
              why=("It is a rare chance to shed a trump without winning.",
                   "A high card in another suit is more dangerous.")),
    Situation("lead", "on lead when you need two or more tricks, and the hand is not overbid",
              or_not("lead a trump"),
              lambda f: only_if(f.needed >= 2 and f.unbid_share >= 0, f.trumps),
              why=("Drawing the others' trumps protects your high cards.",
                   "Your trumps let you choose later which tricks to win.")),
    Situation("lead", "on lead with six or more cards, and the highest card left in a suit",
              or_not("lead it"), lambda f: count(f.hand) >= 6 and f.top_cards,
              why=("It is safest early, before anyone can trump it.",
                   "Play your doubtful cards first, and keep the sure trick until you need it.")),
    Situation("follow", "when you can win, and hold three or more trumps",
              ("take the trick", "duck"),
              lambda f: only_if(count(f.hand & f.trumps) >= 3, f.winners),
              why=("You need this trick besides those of your trumps.",
                   "Your trumps will win tricks anyway, and may win too many.")),
    Situation("follow", "following suit while you need tricks, when the hand is not overbid",
              or_not("play your lowest card"),
              lambda f: only_if(f.needed > 0 and f.unbid_share >= 0, lowest(f.legal)),
              why=("Your higher cards may still win tricks.",
                   "Tricks are easy to get here, and you will need the low card to avoid one.")),
    Situation("discard", "when trumps are led and you have none",
              or_not("discard your lowest card"),
              lambda f: only_if(f.suit_led & f.trumps, lowest(f.legal)),
              why=("Your higher cards may still win tricks.",
                   "A middle card may win by chance, while a low one is sure to lose.")),
    Situation("discard", "when you can discard your last card of a suit, and want no more tricks",
              ("discard it", "keep it"),
              lambda f: only_if(f.needed <= 0, f.plain & f.suits_of_length(1, 1)),
              why=("You cannot then be made to win in that suit, and you get to discard on it.",
                   "A high card in another suit is more dangerous.")),
)
# fmt: on


class OhHellHabits(BiddingHabits):
    declared = (*BIDDING_SITUATIONS, *_SITUATIONS)


def _fit_card(book: OhHellRules, cases: Sequence[Case]) -> GuideCard:
    lead = bid_terms.deals if book.opening_lead == LEAD_DEALER else bid_terms.leads_first
    corrections = (*bid_terms.CORRECTIONS, lead)
    return bid_card.card_of(book, bid_card.fit_count(cases, corrections, _MOST_CORRECTIONS))


GUIDE = Guide(OhHellHabits, {BID}, _fit_card)
