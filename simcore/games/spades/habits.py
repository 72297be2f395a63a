"""The situations of Spades that `guide` measures, beside those of every game with bids."""

from typing import Any

from simcore.cards.sets import (
    ACES,
    JACKS,
    KINGS,
    QUEENS,
    SPADES,
    TENS,
    count,
    highest,
    last,
    lowest,
    only_if,
)
from simcore.engine.guides import Situation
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
        if nils:  # the usual situations are about hands with no nil at stake
            self.needs_tricks = self.has_enough = False

    @property
    def rivals_need_tricks(self) -> bool:
        table = self.table
        rivals = (side for side in range(table.rules.sides) if side != self.own.side)
        return any(contract_tricks(table, side) < table.contracts[side] for side in rivals)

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
              ("lead that suit", "lead another suit"),
              lambda f: only_if(f.needs_tricks, f.plain & f.voids_of(partners=True))),
    Situation("lead", "on lead when your partner has bid nil",
              ("lead the highest card left in a suit", "lead a lower card"),
              lambda f: f.partner_is_nil and f.top_cards),
    Situation("lead", "on lead when a rival has bid nil",
              ("lead your lowest card", "lead a higher one"),
              lambda f: only_if(f.rival_is_nil and not f.partner_is_nil, lowest(f.legal))),
    Situation("follow", "when you can beat your partner's card with a rival still to play",
              ("beat it", "play low"),
              lambda f: only_if(f.needs_tricks and f.is_ours and not f.is_last, f.winners)),
    Situation("follow", "when you can win once your contract is made and the rivals' is not", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours and f.rivals_need_tricks,
                                f.winners)),
    Situation("follow", "when you can win once every contract is made", _TAKE,
              lambda f: only_if(f.has_enough and not (f.is_ours or f.rivals_need_tricks),
                                f.winners)),
    Situation("follow", "when you can win an overtrick within three bags of the penalty", _TAKE,
              lambda f: only_if(f.has_enough and not f.is_ours and f.fears_bags, f.winners)),
    Situation("follow", "ducking on your own nil",
              ("play your highest card that loses", "play a lower one"),
              lambda f: only_if(f.is_nil, last(f.ducks)), lambda f: f.ducks),
    Situation("follow", "when you can beat the card of a partner who bid nil", ("beat it", "duck"),
              lambda f: only_if(f.nil_is_winning and f.is_ours, f.winners)),
    Situation("follow", "when you can beat the card of a rival who bid nil", ("beat it", "duck"),
              lambda f: only_if(f.nil_is_winning and not (f.is_ours or f.is_nil), f.winners)),
    Situation("discard", "when you can trump your partner's card with a rival still to play",
              ("trump it", "discard"),
              lambda f: only_if(f.needs_tricks and f.is_ours and not f.is_last, f.winners)),
    Situation("discard", "discarding on your own nil",
              ("discard your highest card", "discard a lower one"),
              lambda f: only_if(f.is_nil, highest(f.ducks)), lambda f: f.ducks),
)
# fmt: on


class SpadesHabits(BiddingHabits):
    declared, facts = (*BIDDING_SITUATIONS, *_SITUATIONS), SpadesFacts
