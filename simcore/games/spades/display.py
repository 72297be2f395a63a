"""The words and figures with which the page of `replay --html` explains a score in Spades."""

from simcore.engine.state import NEVER
from simcore.formats import Json
from simcore.games.spades.state import SpadesRules
from simcore.text import counted
from simcore.tricks.codes import BLIND_SIX
from simcore.tricks.hand.bidding import is_nil
from simcore.tricks.notation.decisions import bid_name
from simcore.tricks.notation.display import TrickDisplay


class SpadesDisplay(TrickDisplay):
    def scoring(self, logged: Json, book: SpadesRules) -> Json:
        """Add each seat's bid in words. Under a bag limit, also add each side's bags.

        The bags are those that the side carries on to the next hand.
        """
        found = super().scoring(logged, book)
        found["bids"] = [_bid_in_words(logged, book, seat) for seat in range(book.players)]
        return found | ({} if book.bag_limit == NEVER else {"bags": logged["bags"][: book.sides]})

    def outcome(self, logged: Json, book: SpadesRules, side: int) -> str:
        seats = range(side, book.players, book.sides)
        tricks = counted(sum(logged["tricks"][seat] for seat in seats), "trick")
        contract = logged["contracts"][side]
        parts = [f"bid {contract} and took {tricks}" if contract else f"took {tricks}"]
        for seat in (seat for seat in seats if is_nil(logged["bids"][seat])):
            verb = "missed" if logged["tricks"][seat] else "made"
            parts.append(f"seat {seat} {verb} its {_bid_text(logged['bids'][seat])}")
        if penalties := logged["bag_penalties"][side]:
            bags = counted(penalties * book.bag_limit, "bag")
            parts.append(f"{bags} cost {counted(penalties * book.bag_penalty, 'point')}")
        return "; ".join(parts)


def _bid_text(bid: int) -> str:
    return str(bid_name(bid)).replace("_", " ")


def _bid_in_words(logged: Json, book: SpadesRules, seat: int) -> str:
    """Return the text that stands beside a seat, such as "bid 3" or "estimate 2"."""
    bid, side = logged["bids"][seat], book.side_of[seat]
    bids_of_side = logged["bids"][side : book.players : book.sides]
    if book.first_hand_bids_itself and logged["hand_number"] == 0:
        return ""
    if BLIND_SIX in bids_of_side:
        return f"blind bid of {logged['contracts'][side]}"
    if not book.team_bidding:
        return f"bid {_bid_text(bid)}"
    return f"bid {bid} for the team" if bid else f"estimate {logged['estimates'][seat]}"
