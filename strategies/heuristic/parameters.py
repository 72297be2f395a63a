"""The heuristic's weights, as `tricksim tune` left them, and its named styles."""

from functools import partial

from tricksim import Parameter

_hearts = partial(Parameter, game="hearts")
_spades = partial(Parameter, game="spades")

PARAMETERS = {
    "moon_daring": _hearts(9, -1, 60, "tenths of a lost trick that still let it go for the moon"),
    "moon_daring_pass": _hearts(15, -1, 80, "the same when passing"),
    "moon_commitment": _hearts(35, 0, 40, "more once it has taken the queen"),
    "moon_heart_weight": _hearts(21, 10, 50, "tenths that a lost trick in hearts counts for"),
    "moon_honours": _hearts(36, 10, 80, "percent of honours in a hand that may start a moon"),
    "moon_duck": _hearts(2, 0, 8, "the last trick, from 0, on which a shooter leads a loser"),
    "alarm": _hearts(48, 10, 150, "percent of the point cards with one side that signals a moon"),
    "alarm_queen": _hearts(8, -30, 60, "what the queen adds to that"),
    "queen_fear": _hearts(116, 0, 120, "the danger of a discard while the queen is out"),
    "lead_stake": _hearts(4, 0, 80, "the cost of keeping the lead"),
    "lead_hearts": _hearts(12, 0, 100, "the cost of winning a trick of hearts"),
    "lead_length": _hearts(6, -4, 10, "the wish to lead from short suits"),
    "lead_keep_exit": _hearts(7, -20, 20, "the wish to keep the lowest cards"),
    "lead_keep_guards": _hearts(
        55, 15, 70, "the cost of leading a guard of the queen, king or ace"
    ),
    "lead_hunt": _hearts(38, 8, 40, "the wish to hunt the queen"),
    "lead_hunt_passed": _hearts(11, -10, 50, "the same after passing her"),
    "shed": _hearts(35, 0, 80, "the worth of shedding a high card"),
    "shed_unguarded": _hearts(11, 0, 80, "more where no low card guards it"),
    "shed_catcher": _hearts(48, 0, 100, "more for a card that could catch the queen"),
    "shed_lead_cost": _hearts(0, -15, 40, "the cost of the lead that this wins"),
    "shed_late": _hearts(3, -2, 6, "more for each trick played"),
    "shed_with_queen": _hearts(-5, -20, 30, "more while holding the queen"),
    "hope": _hearts(25, 0, 120, "a card below this height may still be beaten"),
    "drop_unguarded": _hearts(150, 0, 300, "discard from suits without low cards"),
    "drop_short": _hearts(282, 0, 300, "discard toward a void"),
    "drop_hearts": _hearts(169, -50, 200, "discard points"),
    "drop_catcher": _hearts(282, 0, 1000, "discard what could catch the queen"),
    "drop_keep_guards": _hearts(174, 0, 400, "keep the cards under the queen"),
    "drop_keep_own_guards": _hearts(247, 0, 400, "the same under its own queen"),
    "pass_unguarded": _hearts(14, 0, 25, "pass from suits without low cards"),
    "pass_void": _hearts(39, 25, 120, "pass to make a void"),
    "pass_length": _hearts(10, -10, 35, "keep long suits"),
    "pass_hearts": _hearts(3, -60, 80, "pass hearts"),
    "pass_queen": _hearts(567, 100, 700, "pass the queen"),
    "pass_catcher": _hearts(549, 100, 700, "pass what could catch her"),
    "pass_per_guard": _hearts(134, 20, 180, "less for each guard"),
    "finesse": _spades(0.753, 0.3, 1.0, "a side card's chance to get past each higher one"),
    "trump_finesse": _spades(0.727, 0.3, 1.0, "the same for a trump"),
    "side_cards": _spades(0.657, 0.6, 1.4, "the weight of side cards"),
    "unguarded": _spades(0.281, 0.0, 1.0, "what is left of an honour that lacks a guard"),
    "long_trumps": _spades(0.145, 0.0, 1.2, "tricks for each trump beyond the others' length"),
    "each_trump": _spades(0.111, -0.1, 0.4, "tricks for each trump"),
    "ruffs": _spades(0.247, 0.0, 1.0, "tricks for each likely ruff"),
    "ruff_length": _spades(
        1.59, 0.0, 3.0, "how much shorter than the others a suit must be to ruff"
    ),
    "boldness": _spades(0.6, -1.5, 2.5, "tricks added to every bid"),
    "heed_bids": _spades(0.199, 0.0, 0.4, "how far earlier bids move its own"),
    "beside_nil": _spades(0.355, 0.2, 1.5, "tricks added beside a partner's nil"),
    "per_card_received": _spades(0.583, 0.0, 1.5, "and for each card that the nil will give"),
    "against_nil": _spades(0.871, -1.0, 1.0, "tricks added against a nil"),
    "bid_urgency": _spades(0.3, 0.0, 1.0, "tricks added when far behind"),
    "bid_bags": _spades(0.476, 0.0, 1.0, "tricks added near the bag limit"),
    "nil_base": _spades(0.337, 0.02, 0.6, "the odds against the safest nil"),
    "nil_trump": _spades(2.71, 1.0, 12.0, "the risk of a high trump"),
    "nil_trump_length": _spades(0.0172, 0.0, 0.3, "the risk of many trumps"),
    "nil_side": _spades(2.51, 0.2, 5.0, "the risk of a high side card"),
    "nil_safe": _spades(0.391, 0.0, 0.7, "the height up to which a bare card is safe"),
    "nil_per_guard": _spades(0.15, 0.05, 0.4, "and higher for each card under it"),
    "nil_partner": _spades(0.142, 0.0, 0.2, "how far a partner's bid lowers the risk"),
    "nil_margin": _spades(1.0, -3.0, 6.0, "tricks' worth that a nil must gain"),
    "nil_urgency": _spades(12.8, 0.0, 100.0, "points added to that gain when far behind"),
    "blind_chance": _spades(
        0.3, 0.0, 0.5, "the chance of a blind nil without an exchange", tunable=False
    ),
    "blind_per_card": _spades(
        0.45, 0.0, 1.0, "what each card exchanged leaves of the risk", tunable=False
    ),
    "blind_trailing": _spades(
        100.0,
        -1000.0,
        1000.0,
        "how far it must trail to bid blind, as at most clubs",
        tunable=False,
    ),
    "blind_margin": _spades(
        30.0, -100.0, 300.0, "points that a blind bid must gain", tunable=False
    ),
    "blind_urgency": _spades(80.0, 0.0, 300.0, "fewer when far behind", tunable=False),
    "drawn_rival": _spades(
        1.3, 0.0, 3.0, "tricks lost to a rival who also drew its hand", tunable=False
    ),
    "nil_alone": _spades(
        2.0, 1.0, 5.0, "how much riskier a nil is without a partner", tunable=False
    ),
    "risk_unguarded": _spades(151, 0, 300, "a nil discards from suits without low cards"),
    "risk_short": _spades(197, 0, 300, "and toward a void"),
    "risk_trump": _spades(292, 0, 500, "and its trumps"),
    "attack_slack": _spades(
        30, 0, 100, "percent of the tricks left that it may need while attacking a nil"
    ),
    "attack_lead": _spades(92, 10, 110, "the highest lead against a nil"),
    "attack_under": _spades(61, 0, 110, "the highest card under which it ducks ahead of a nil"),
    "cover_length": _spades(4, -20, 30, "cover a nil from long suits"),
    "cover_trumps": _spades(-49, -60, 60, "cover it by leading trumps"),
    "cover_void": _spades(177, 0, 200, "lead the suits that it lacks"),
    "cover_enough": _spades(78, 30, 110, "the height at which it is already covered"),
    "set_slack": _spades(7, -10, 50, "tenths of spare tricks with which rivals are worth setting"),
    "set_leader": _spades(23, 10, 30, "more when they lead"),
    "set_early": _spades(-1, -3, 5, "more for each trick left"),
    "cash_safety": _spades(37, 0, 90, "the chance of no ruff at which it cashes a winner"),
    "lead_trumps": _spades(64, -30, 120, "lead trumps when holding more than the others"),
    "lead_trump_cost": _spades(-69, -150, 200, "the cost of leading a trump"),
    "lead_master_trump": _spades(97, -100, 300, "the wish to lead the best trump"),
    "lead_short": _spades(124, -100, 250, "lead toward a ruff"),
    "lead_safe": _spades(166, -150, 200, "lead what rivals must follow"),
    "lead_from_king": _spades(10, -20, 200, "the cost of leading from the second-best card"),
    "lead_to_ruff": _spades(220, 0, 300, "lead what the partner can ruff"),
    "trust_partner": _spades(
        8, 0, 40, "tenths of higher cards out with which it leaves the partner a trick"
    ),
    "second_hand_high": _spades(20, 0, 40, "the same for playing high ahead of the partner"),
    "third_hand_high": _spades(
        55, 0, 110, "the height from which it plays high behind the partner"
    ),
    "keep_length": _spades(-3, -20, 40, "discard toward a void"),
    "keep_guard": _spades(67, 0, 150, "keep an honour's last guard"),
    # Switches, for measuring what heeding a rule is worth.
    "aims": _hearts(1, 0, 1, "late in a game, saves points for the leader", tunable=False),
    "daring_for_the_game": _hearts(
        20, 0, 100, "more weak spots for a moon that wins the game", tunable=False
    ),
    "alarm_for_the_game": _hearts(20, 0, 100, "and how much sooner it stops one", tunable=False),
    "overtrick_fear": _spades(
        0.5, 0.0, 2.0, "tricks more that it bids where one overtrick sets", tunable=False
    ),
    "sees_bonus": _hearts(1, 0, 1, "plays for bonus cards", tunable=False),
    "sees_bags": _spades(1, 0, 1, "avoids bags where they cost", tunable=False),
    "sees_jokers": _spades(1, 0, 1, "counts jokers and the high deuce in its bids", tunable=False),
}

# fmt: off
STYLES = {
    "cautious": (
        "heuristic that never shoots or stops a moon, bids low, and shuns nils.",
        {"moon_daring": -1, "moon_daring_pass": -1, "moon_commitment": 0, "alarm": 150,
         "alarm_queen": 0, "boldness": -0.3, "nil_margin": 5, "blind_trailing": 1000},
    ),
    "shooter": (
        "heuristic that goes for the moon on any fair hand.",
        {"moon_daring": 45, "moon_daring_pass": 60, "moon_commitment": 20, "moon_honours": 30},
    ),
    "bold": (
        "heuristic that bids high, bids nil on thin hands, and bids blind whenever it pays.",
        {"boldness": 1.3, "nil_margin": -2, "blind_trailing": -1000},
    ),
}
# fmt: on
