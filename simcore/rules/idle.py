"""Keys that can have no effect beside the others of a rule set."""

from collections.abc import Container, Iterator, Sequence

from simcore.engine.cards import HEARTS, HIGH_DEUCE
from simcore.notation import parse_card, suit_letter
from simcore.notices import notice
from simcore.rules.conflicts import offered_bids
from simcore.rules.kinds import NONE
from simcore.rules.lower import lower
from simcore.rules.ruleset import RuleSet

# Keys, whether they are idle, and why.
Cases = Iterator[tuple[str, object, str]]


def idle_keys(rules: RuleSet) -> dict[str, str]:
    """Each key that changes no game under these rules, and the reason."""
    of_game = _spades if rules["game"] == "spades" else _hearts
    cases = [*_common(rules), *of_game(rules)]
    return {key: why for keys, is_idle, why in cases if is_idle for key in keys.split()}


def notice_idle_keys(variants: Sequence[RuleSet], ignored: Container[str] = ()) -> None:
    """Of the keys that were changed. In a grid, one that matters in some variant is not idle."""
    idle = [idle_keys(rules) for rules in variants]
    for key in dict.fromkeys(key for rules in variants for key in rules.differences()):
        if key not in ignored and all(key in reasons for reasons in idle):
            notice(f"{key} has no effect, since {idle[0][key]}.")


def _common(rules: RuleSet) -> Cases:
    yield "identical", rules["decks"] == 1, "there is one deck"
    yield "next_dealer tie", rules["max_hands"] == 1, "a game is one hand"
    has_no_end = rules["target"] == rules.values.get("floor", NONE) == NONE
    yield "tie", has_no_end, "there is no target"


def _hearts(rules: RuleSet) -> Cases:
    book, locks = lower(rules), rules["locked_leads"]
    passes = set(rules["pass_cycle"]) - {NONE}
    yield "pass_cycle", not rules["pass_cards"], "pass_cards is 0"
    yield "pass_cards", not passes and rules["pass_cards"], "pass_cycle has no pass"
    yield "sun", rules["moon"] == NONE, "moon is none"
    yield "queen_breaks", not book.point_cards & ~HEARTS, "only hearts are point cards"
    yield "lead_hearts_instead_of_queen", locks == "points", "every point card is locked alike"
    yield "queen_breaks lead_hearts_instead_of_queen", locks == NONE, "no lead is locked"
    yield "moon sun first_trick_points", not book.point_cards, "no card is a point card"
    yield "exact_reset", rules["target"] == NONE, "there is no target"
    yield "doubler", book.doubler & ~book.deck, "that card is removed"
    for name in rules["points"]:
        is_removed = not suit_letter(name) and not parse_card(name) & book.deck
        yield f"points.{name}", is_removed, "that card is removed"


def _spades(rules: RuleSet) -> Cases:
    offered, bid_rule = offered_bids(rules.values), rules["bid_rule"]
    yield "min_bid min_team_bid", bid_rule in ("mirror", "whiz"), f"bid_rule is {bid_rule}"
    yield "nil blind_nil", rules["bidding"] == "team", "team bidding offers no nil"
    yield "blind_nil blind_six", bid_rule != "free", f"{bid_rule} offers no blind bid"
    yield "blind_nil blind_six", rules["deal"] != "all", "no blind bid is offered after a draw"
    yield "nil_exchange", "nil" not in offered, "no nil is offered"
    yield "blind_exchange", "blind_nil" not in offered, "no blind nil is offered"
    yield "nil_exchange blind_exchange", rules["team_size"] != 2, "only teams of two exchange"
    yield "blind_deficit", not offered - {"nil"}, "no blind bid is offered"
    yield "failed_nil_tricks", not offered - {"blind_six"}, "no nil is offered"
    yield "bag_penalty", rules["bag_limit"] == NONE, "there is no bag_limit"
    has_no_penalty = not rules["bag_penalty"] and rules["bag_limit"] != NONE
    yield "bag_limit", has_no_penalty, "bag_penalty is 0"
    yield "floor", rules["max_hands"] == 1, "a game is one hand"
    yield "high_deuce", rules["high_deuce"] and not lower(rules).deck & HIGH_DEUCE, "2S is removed"
