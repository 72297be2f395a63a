"""The heuristic's decisions in Spades, and its weights as `tricksim tune` left them."""

from functools import partial

from tricksim import Parameter
from tricksim._strategies.heuristic.spades import bidding
from tricksim._strategies.heuristic.spades.bidding import bid, blind, draw, pass_cards
from tricksim._strategies.heuristic.spades.playing import play

REVISION = 2

__all__ = ["LANES", "PARAMETERS", "bid", "blind", "draw", "pass_cards", "play"]

LANES = {"play": play}

_weight = partial(Parameter, game="spades")
PARAMETERS = {
    "finesse": _weight(
        bidding.FINESSE, 0.3, 1.0, "a side card's chance to get past each higher one"
    ),
    "trump_finesse": _weight(bidding.TRUMP_FINESSE, 0.3, 1.0, "the same for a trump"),
    "side_cards": _weight(bidding.SIDE_CARDS, 0.6, 1.4, "the weight of side cards"),
    "unguarded": _weight(
        bidding.UNGUARDED, 0.0, 1.0, "what is left of an honour that lacks a guard"
    ),
    "long_trumps": _weight(0.145, 0.0, 1.2, "tricks for each trump beyond the others' length"),
    "each_trump": _weight(0.111, -0.1, 0.4, "tricks for each trump"),
    "ruffs": _weight(0.247, 0.0, 1.0, "tricks for each likely ruff"),
    "ruff_length": _weight(
        1.59, 0.0, 3.0, "how much shorter than the others a suit must be to ruff"
    ),
    "boldness": _weight(0.6, -1.5, 2.5, "tricks added to every bid"),
    "heed_bids": _weight(0.199, 0.0, 0.4, "how far earlier bids move its own"),
    "beside_nil": _weight(0.355, 0.2, 1.5, "tricks added beside a partner's nil"),
    "per_card_received": _weight(0.583, 0.0, 1.5, "and for each card that the nil will give"),
    "against_nil": _weight(0.871, -1.0, 1.0, "tricks added against a nil"),
    "bid_urgency": _weight(0.3, 0.0, 1.0, "tricks added when far behind"),
    "bid_bags": _weight(0.476, 0.0, 1.0, "tricks added near the bag limit"),
    "nil_base": _weight(0.337, 0.02, 0.6, "the odds against the safest nil"),
    "nil_trump": _weight(2.71, 1.0, 12.0, "the risk of a high trump"),
    "nil_trump_length": _weight(0.0172, 0.0, 0.3, "the risk of many trumps"),
    "nil_side": _weight(2.51, 0.2, 5.0, "the risk of a high side card"),
    "nil_safe": _weight(0.391, 0.0, 0.7, "the height up to which a bare card is safe"),
    "nil_per_guard": _weight(0.15, 0.05, 0.4, "and higher for each card under it"),
    "nil_partner": _weight(0.142, 0.0, 0.2, "how far a partner's bid lowers the risk"),
    "nil_margin": _weight(1.0, -3.0, 6.0, "tricks' worth that a nil must gain"),
    "nil_urgency": _weight(12.8, 0.0, 100.0, "points added to that gain when far behind"),
    "blind_chance": _weight(
        0.3, 0.0, 0.5, "the chance of a blind nil without an exchange", tunable=False
    ),
    "blind_per_card": _weight(
        0.45, 0.0, 1.0, "what each card exchanged leaves of the risk", tunable=False
    ),
    "blind_trailing": _weight(
        100.0,
        -1000.0,
        1000.0,
        "how far it must trail to bid blind, as at most clubs",
        tunable=False,
    ),
    "blind_margin": _weight(
        30.0, -100.0, 300.0, "points that a blind bid must gain", tunable=False
    ),
    "blind_urgency": _weight(80.0, 0.0, 300.0, "fewer when far behind", tunable=False),
    "drawn_rival": _weight(
        1.3, 0.0, 3.0, "tricks lost to a rival who also drew its hand", tunable=False
    ),
    "nil_alone": _weight(
        2.0, 1.0, 5.0, "how much riskier a nil is without a partner", tunable=False
    ),
    "risk_unguarded": _weight(151, 0, 300, "a nil discards from suits without low cards"),
    "risk_short": _weight(197, 0, 300, "and toward a void"),
    "risk_trump": _weight(292, 0, 500, "and its trumps"),
    "attack_slack": _weight(
        30, 0, 100, "percent of the tricks left that it may need while attacking a nil"
    ),
    "attack_lead": _weight(92, 10, 110, "the highest lead against a nil"),
    "attack_under": _weight(61, 0, 110, "the highest card under which it ducks ahead of a nil"),
    "cover_length": _weight(4, -20, 30, "cover a nil from long suits"),
    "cover_trumps": _weight(-49, -60, 60, "cover it by leading trumps"),
    "cover_void": _weight(177, 0, 200, "lead the suits that it lacks"),
    "cover_enough": _weight(78, 30, 110, "the height at which it is already covered"),
    "set_slack": _weight(7, -10, 50, "tenths of spare tricks with which rivals are worth setting"),
    "set_leader": _weight(23, 10, 30, "more when they lead"),
    "set_early": _weight(-1, -3, 5, "more for each trick left"),
    "cash_safety": _weight(37, 0, 90, "the chance of no ruff at which it cashes a winner"),
    "lead_trumps": _weight(64, -30, 120, "lead trumps when holding more than the others"),
    "lead_trump_cost": _weight(-69, -150, 200, "the cost of leading a trump"),
    "lead_master_trump": _weight(97, -100, 300, "the wish to lead the best trump"),
    "lead_short": _weight(124, -100, 250, "lead toward a ruff"),
    "lead_safe": _weight(166, -150, 200, "lead what rivals must follow"),
    "lead_from_king": _weight(10, -20, 200, "the cost of leading from the second-best card"),
    "lead_to_ruff": _weight(220, 0, 300, "lead what the partner can ruff"),
    "trust_partner": _weight(
        8, 0, 40, "tenths of higher cards out with which it leaves the partner a trick"
    ),
    "second_hand_high": _weight(20, 0, 40, "the same for playing high ahead of the partner"),
    "third_hand_high": _weight(
        55, 0, 110, "the height from which it plays high behind the partner"
    ),
    "keep_length": _weight(-3, -20, 40, "discard toward a void"),
    "keep_guard": _weight(67, 0, 150, "keep an honour's last guard"),
    "overtrick_fear": _weight(
        0.5, 0.0, 2.0, "tricks more that it bids where one overtrick sets", tunable=False
    ),
    "sees_bags": _weight(1, 0, 1, "avoids bags where they cost", tunable=False),
    "sees_jokers": _weight(1, 0, 1, "counts jokers and the high deuce in its bids", tunable=False),
}
