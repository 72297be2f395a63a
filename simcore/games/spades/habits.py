"""The situations of Spades that `guide` measures, beside those of every game with bids."""

from typing import Any

from simcore.cards.sets import (
    ACES,
    JACKS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    TENS,
    Cards,
    count,
    highest,
    last,
    lowest,
    only_if,
)
from simcore.engine.guides import Situation, or_not
from simcore.games.spades.features import has_live_nil
from simcore.tricks.codes import NIL
from simcore.tricks.guides.bid_habits import (
    BIDDING_SITUATIONS,
    BiddingFacts,
    BiddingHabits,
    bidding_higher,
)
from simcore.tricks.hand.bidding import bid_bit, contract_tricks

_NEAR_THE_LIMIT = 3  # bags
_LOW_SPADES = SPADES & (TENS & SPADES) - 1


class SpadesFacts(BiddingFacts):
    def __init__(self, table: Any, own: Any, decision: int, habits: Any) -> None:
        super().__init__(table, own, decision, habits)
        rules = table.rules
        nils = [seat for seat in range(self.players) if has_live_nil(table, seat)]
        sides = {rules.side_of[seat] for seat in nils if seat != own.seat}
        self.is_nil, self.nil_is_winning = own.seat in nils, self.winner in nils
        self.partner_is_nil, self.rival_is_nil = own.side in sides, bool(sides - {own.side})
        bags = table.bags[own.side] + max(-self.needed, 0) * (self.played != 0)
        self.fears_bags = rules.bag_limit - bags <= _NEAR_THE_LIMIT
        self.has_no_nil, self._nils = not nils, nils
        if nils:  # the usual situations are about hands with no nil at stake
            self.needs_tricks = self.has_enough = False

    @property
    def rivals_need_tricks(self) -> bool:
        table = self.table
        rivals = (side for side in range(table.rules.sides) if side != self.own.side)
        return any(contract_tricks(table, side) < table.contracts[side] for side in rivals)

    @property
    def may_set_rivals(self) -> bool:
        """Whether a rival side needs over half of the tricks that are left, and can get them."""
        table, left = self.table, self.table.hand_size - self.table.trick_number
        rivals = (side for side in range(table.rules.sides) if side != self.own.side)
        return any(
            left / 2 < table.contracts[n] - contract_tricks(table, n) <= left for n in rivals
        )

    @property
    def spare_tricks(self) -> int:
        return int(self.table.hand_size - sum(self.table.contracts[: self.table.rules.sides]))

    @property
    def voids_of_nil_rivals(self) -> Cards:
        rivals = (seat for seat in self._nils if self.table.rules.side_of[seat] != self.own.side)
        return next((self.table.voids[seat] for seat in rivals), NO_CARD)

    @property
    def plays_before_partner(self) -> bool:
        return bool(self.turn + self.table.rules.sides < self.players)

    def nil_if(self, spades: range, high_spades: int, honours: range) -> int:
        """Return the nil, if the hand has so many spades, spades above the 9, and other honours."""
        held, others = self.hand & SPADES, self.hand & ~SPADES & (ACES | KINGS | QUEENS | JACKS)
        fits = count(held) in spades and count(held & ~_LOW_SPADES) == high_spades
        return only_if(fits and count(others) in honours, bid_bit(NIL))


_NIL, _TAKE = ("bid nil", "bid a number"), ("take the trick", "duck")

# fmt: off
_SITUATIONS = (
    bidding_higher("within three bags of the penalty", lambda f: f.fears_bags),
    bidding_higher("after your partner has bid nil", lambda f: f.partner_is_nil),
    Situation("bid", "with up to three spades, all below the 10, and up to two aces or faces", _NIL,
              lambda f: f.nil_if(range(4), 0, range(3))),
    Situation("bid", "with up to three spades, all below the 10, and three aces or faces", _NIL,
              lambda f: f.nil_if(range(4), 0, range(3, 4))),
    Situation("bid", "with up to three spades, one of them above the 9, and up to two other "
              "aces or faces", _NIL,
              lambda f: f.nil_if(range(4), 1, range(3))),
    Situation("bid", "with four spades, all below the 10, and up to two aces or faces", _NIL,
              lambda f: f.nil_if(range(4, 5), 0, range(3))),
    Situation("lead", "on lead with a suit that your partner lacks",
              or_not("lead that suit"),
              lambda f: only_if(f.needs_tricks, f.plain & f.voids_of(partners=True)),
              why=("Your partner can trump it, or shed a loser.",
                   "It would make your partner spend a spade that could win by itself.")),
    Situation("lead", "on lead when your partner has bid nil",
              or_not("lead the highest card left in a suit"),
              lambda f: f.partner_is_nil and f.top_cards,
              why=("Your partner can shed a dangerous card under it.",
                   "You will need that card to cover your partner later.")),
    Situation("lead", "on lead when a rival has bid nil",
              or_not("lead your lowest card"),
              lambda f: only_if(f.rival_is_nil and not f.partner_is_nil, lowest(f.legal)),
              why=("The nil bidder may have to beat a low card.",
                   "Your own contract needs the trick more, and the low card can trap the nil "
                   "later.")),
    Situation("follow", "when you can beat your partner's card with a rival still to play",
              ("beat it", "play low"),
              lambda f: only_if(f.needs_tricks and f.is_ours and not f.is_last, f.winners),
              why=("Your partner's card would often not hold.",
                   "Two high cards on one trick waste a winner.")),
    Situation("follow", "when you can win once your contract is made and the rivals' is not", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours and f.rivals_need_tricks,
                                f.winners),
              why=("Setting the rivals is worth much more than a bag costs.",
                   "The rivals usually make their bid anyway, so leave them the bags.")),
    Situation("follow", "when you can win once every contract is made", _TAKE,
              lambda f: only_if(f.has_enough and not (f.is_ours or f.rivals_need_tricks),
                                f.winners),
              why=("An overtrick scores, and costs little here.",
                   "Every further trick is a bag, so let the rivals have it.")),
    Situation("follow", "when you can win an overtrick within three bags of the penalty", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours and f.fears_bags, f.winners),
              why=("The trick is worth the risk of the penalty.",
                   "The next bags bring the penalty.")),
    Situation("follow", "ducking on your own nil",
              or_not("play your highest card that loses"),
              lambda f: only_if(f.is_nil, last(f.ducks)), lambda f: f.ducks,
              why=("You shed a dangerous card, and keep a low one for the next round.",
                   "The higher card is safe enough, and you learn more first.")),
    Situation("follow", "when you can beat the card of a partner who bid nil", ("beat it", "duck"),
              lambda f: only_if(f.nil_is_winning and f.is_ours, f.winners),
              why=("Otherwise your partner may win the trick, and lose the nil.",
                   "A later player will usually beat it, and you keep your cover.")),
    Situation("follow", "when you can beat the card of a rival who bid nil", ("beat it", "duck"),
              lambda f: only_if(f.nil_is_winning and not (f.is_ours or f.is_nil), f.winners),
              why=("The nil's partner would cover it anyway, so take your trick.",
                   "If the nil bidder wins the trick, the nil is lost.")),
    Situation("discard", "when you can trump your partner's card with a rival still to play",
              ("trump it", "discard"),
              lambda f: only_if(f.needs_tricks and f.is_ours and not f.is_last, f.winners),
              why=("Your partner's card would often not hold.",
                   "Your partner may win the trick without your spade.")),
    Situation("discard", "discarding on your own nil",
              or_not("discard your highest card"),
              lambda f: only_if(f.is_nil, highest(f.ducks)), lambda f: f.ducks,
              why=("That card is the likeliest to win a trick.",
                   "A high card with low ones beneath it is safer than a bare middle card.")),
    Situation("lead", "on lead with a sure winner, when the rivals need most of the tricks left",
              or_not("lead the winner"),
              lambda f: f.has_no_nil and f.may_set_rivals and f.top_cards & ~f.voids_of(False),
              why=("Every trick that you take brings the rivals closer to being set.",
                   "The winner keeps, and your other cards need to be set up first.")),
    Situation("lead", "on lead with a sure winner once every contract is made",
              or_not("lead the winner"),
              lambda f: f.has_enough and not f.rivals_need_tricks and f.top_cards,
              why=("It would win anyway, and afterwards you can lose the lead for good.",
                   "Every further trick is a bag, and you may yet discard that card.")),
    Situation("lead", "on lead with a suit that a rival who bid nil lacks",
              or_not("lead that suit"),
              lambda f: f.rival_is_nil and f.plain & f.voids_of_nil_rivals,
              why=("It is the safest way to your own tricks.",
                   "The nil bidder would shed a dangerous card on it.")),
    Situation("lead", "on lead with a suit that a partner who bid nil lacks",
              or_not("lead that suit"),
              lambda f: f.partner_is_nil and f.plain & f.voids_of(partners=True),
              why=("Your partner can shed a dangerous card on it.",
                   "The other suits need to be cleared while you can still cover them.")),
    Situation("follow", "when you can beat a rival, and the rivals need most of the tricks left",
              _TAKE,
              lambda f: f.has_no_nil and f.may_set_rivals and not f.is_ours and f.winners,
              why=("Setting the rivals is worth much more than a bag costs.",
                   "A later player would often beat you, and your high card would be wasted.")),
    Situation("follow", "when you have your tricks, and three or more were left unbid", _TAKE,
              lambda f: f.has_enough and f.spare_tricks >= 3 and not f.is_ours and f.winners,
              why=("You shed a high card that would win later anyway.",
                   "The rivals will not be set, so the spare tricks are only bags.")),
    Situation("follow", "last to play, when your partner is winning and your side needs tricks",
              or_not("play your lowest card"),
              lambda f: only_if(f.needs_tricks and f.is_ours and f.is_last, lowest(f.legal)),
              why=("The trick is yours already, and your higher cards may win others.",
                   "You shed a card that might bring a bag later.")),
    Situation("follow", "playing before a partner who has bid nil",
              or_not("play your highest card"),
              lambda f: only_if(f.partner_is_nil and f.plays_before_partner, last(f.legal)),
              why=("The higher your card, the more your partner can shed under it.",
                   "You will need your high cards to cover your partner later.")),
    Situation("discard", "when you can trump a rival, and the rivals need most of the tricks left",
              ("trump the trick", "discard"),
              lambda f: f.has_no_nil and f.may_set_rivals and not f.is_ours and f.winners,
              why=("Setting the rivals is worth much more than a bag costs.",
                   "You shed a loser, and the spade can win later.")),
    Situation("discard", "when you can trump once every contract is made",
              ("trump the trick", "discard"),
              lambda f: f.has_enough and not f.rivals_need_tricks and f.winners,
              why=("That spade would win a trick anyway.",
                   "The trick is only a bag, and you can shed a card that might bring another.")),
    Situation("lead", "on lead against a nil, with the highest card left in a suit",
              or_not("lead it"), lambda f: f.rival_is_nil and f.top_cards,
              why=("Your own contract comes first.",
                   "The nil bidder would shed a dangerous card under it.")),
    Situation("lead", "on lead with three or more spades, when no nil is at stake",
              or_not("lead your highest card outside spades"),
              lambda f: only_if(f.has_no_nil and count(f.hand & SPADES) >= 3, highest(f.plain)),
              why=("It is safest early, before anyone can trump it.",
                   "Your spades will get you the lead again, and that card can catch a high one.")),
    Situation("lead", "on lead with six or more cards, when no rival has bid nil",
              or_not("lead your lowest card"),
              lambda f: only_if(count(f.hand) >= 6 and not f.rival_is_nil, lowest(f.legal)),
              why=("It keeps your higher cards for winning tricks.",
                   "A middle card draws a high one, and the low card helps you avoid bags later.")),
    Situation("follow", "second to play without the suit's top card, while you need tricks",
              or_not("play your highest card"),
              lambda f: only_if(f.turn == 1 and f.needs_tricks and not f.top_cards, last(f.legal)),
              why=("It forces a high card from the next rival.",
                   "The next rival would often beat it, and your partner still plays last.")),
    Situation("follow", "third to play, when all your cards beat the trick",
              or_not("play your lowest card"),
              lambda f: only_if(f.turn == 2 and not f.ducks, lowest(f.legal)),
              why=("It may be enough, and you keep the higher card.",
                   "The last player would otherwise win the trick cheaply.")),
    Situation("discard", "when you cannot follow suit, and a rival has bid nil",
              or_not("play your lowest card"),
              lambda f: only_if(f.rival_is_nil, lowest(f.legal)),
              why=("Your own contract needs the higher cards.",
                   "Your low cards are the ones that can make the nil bidder win a trick.")),
)
# fmt: on


class SpadesHabits(BiddingHabits):
    declared, facts = (*BIDDING_SITUATIONS, *_SITUATIONS), SpadesFacts
