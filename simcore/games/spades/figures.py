"""The figures of Spades, each declared once."""

from collections.abc import Iterator

from simcore.cards.notation import names_in
from simcore.cards.sets import SPADES, each
from simcore.formats import Json
from simcore.games.spades.decisions import bid_name
from simcore.games.spades.keys import offered_bids
from simcore.games.spades.layout import BLIND_NIL, BLIND_SIX, LOWEST_BID, NIL, TRICKS_PER_BID
from simcore.keys import NONE, Values
from simcore.stats.figures import Counts, Figure
from simcore.stats.metrics import (
    NUMBER,
    RATE,
    Breakdown,
    CrossTable,
    Metric,
    Rows,
    case_rows,
    drama,
    per,
)
from simcore.tricks.figures import is_whole_game

STARTING_HAND_OUTCOME = "tricks"

_SURE = 0.75  # a bid that is made so often gains half its value on average
_USUAL_NIL = 0.3  # of all bids
_FIXES = {
    "blind_nil": "An exchange of just one card makes it a real gamble: set blind_exchange to 1.",
    "blind_six": "Try a higher blind contract.",
    "nil": "Try a smaller exchange.",
}


def _bid_counter(bid: int, part: str) -> str:
    return f"bids.{bid - LOWEST_BID}.{part}"


def _hands_bid(counts: Counts) -> Figure:
    return counts["hands"] - counts["unbid_hands"]


def _bid_metrics(key: str, bid: int, name: str) -> dict[str, Metric]:
    seen, made = _bid_counter(bid, "seen"), _bid_counter(bid, "hits")

    def is_offered(rules: Values) -> bool:
        return key in offered_bids(rules)

    return {
        f"{key}_rate": Metric(
            f"{name.capitalize()} bid, of all bids", RATE,
            lambda c: c[seen] / _hands_bid(c) / int(c.rules.players),
            f"{name} is bid {{}} (more|less) often", is_offered,
            drama(f"Bids that are {name}", f"{name} bids", f"{{}} of bids are {name}")),
        f"{key}_success": Metric(
            f"{name.capitalize()} made", RATE, per(made, seen),
            f"{name} is made {{}} (more|less) often", is_offered),
    }  # fmt: skip


def flaws(run: Json) -> Iterator[str]:
    """A blind bid is meant as a gamble. A nil is chosen for the hand, and may well be sure."""
    rules = run["rules"]
    for key, fix in _FIXES.items():
        made, bid = (run["metrics"][f"{key}_{part}"] for part in ("success", "rate"))
        is_usual = key != "nil" or (rules["bid_rule"] == "free" and (bid["low"] or 0) > _USUAL_NIL)
        if is_usual and (made["low"] or 0) > _SURE:
            exchanges = key != "blind_nil" or rules["blind_exchange"] > 1
            yield (
                f"{key.replace('_', ' ')} nearly always pays, since it is made {made['value']:.0%} "
                f"of the time. {fix if exchanges else 'Try a lower bonus.'}"
            )


def _bids(counts: Counts) -> Rows:
    bids = range(LOWEST_BID, counts.rules.hand_size + 1)
    names = {bid - LOWEST_BID: {"bid": bid_name(bid)} for bid in bids}
    return case_rows(counts, "bids", names, "made", "tricks")


def _nils(counts: Counts) -> Rows:
    tops = enumerate(["none", *(names_in(counts.rules).of[card] for card in each(SPADES))])
    return case_rows(counts, "nil_tops", {n: {"highest_spade": top} for n, top in tops}, "made")


def _bid_and_tricks(value: int) -> tuple[object, int]:
    return bid_name(value // TRICKS_PER_BID + LOWEST_BID), value % TRICKS_PER_BID


# A result's `counts` besides the events, and the counter behind each.
REPORTED_COUNTS = {
    **{name: name for name in ("contracts", "sets", "floors")},
    "ten_for_200": "big_contracts",
    **{
        f"{name}_{word}": _bid_counter(bid, part)
        for name, bid in (("nils", NIL), ("blind_nils", BLIND_NIL), ("blind_sixes", BLIND_SIX))
        for word, part in (("bid", "seen"), ("made", "hits"))
    },
}

# fmt: off
TABLE_METRICS = {
    "tricks_bid_per_hand": Metric(
        "Tricks bid a hand, in all", NUMBER, lambda c: c["tricks_bid"] / _hands_bid(c),
        "the table bids {} (more|fewer) tricks a hand"),
    "set_rate": Metric(
        "Contracts set", RATE, per("sets", "contracts"),
        "contracts are set {} (more|less) often",
        quality=drama("Contracts set", "sets", "{} of contracts are set")),
    **_bid_metrics("nil", NIL, "nil"),
    **_bid_metrics("blind_nil", BLIND_NIL, "blind nil"),
    **_bid_metrics("blind_six", BLIND_SIX, "blind six"),
    "ten_for_200_rate": Metric(
        "Contracts played for 200", RATE, per("big_contracts", "contracts"),
        "contracts are played for 200 {} (more|less) often",
        lambda rules: rules["ten_for_200"]),
    "bags_per_hand": Metric(
        "Bags a hand, in all", NUMBER, per("bags", "hands"),
        "a hand has {} (more|fewer) bags"),
    "bag_penalties_per_game": Metric(
        "Bag penalties a game", NUMBER, per("bag_penalties", "games"),
        "a game has {} (more|fewer) bag penalties",
        lambda rules: rules["bag_limit"] != NONE and is_whole_game(rules),
        drama("Bag penalties a game", "bag penalties", "a game has {} bag penalties", 0.1)),
    "floor_rate": Metric(
        "Games with a side on the floor", RATE, per("floors", "games"),
        "games end on the floor {} (more|less) often",
        lambda rules: rules["floor"] != NONE),
    "forced_trumps_per_hand": Metric(
        "Plays that must trump, a hand", NUMBER, per("forced_trumps", "hands"),
        "a hand has {} (more|fewer) forced trumps", lambda rules: rules["must_trump"]),
    "limited_bid_rate": Metric(
        "Hands whose last bid is limited", RATE, lambda c: c["limited_bids"] / _hands_bid(c),
        "the last bid is limited {} (more|less) often", lambda rules: rules["uneven_bids"]),
    "overtrick_set_rate": Metric(
        "Contracts set by overtricks", RATE, per("overtrick_sets", "contracts"),
        "overtricks set a contract {} (more|less) often",
        lambda rules: rules["overtrick_limit"] != NONE),
    "boston_rate": Metric(
        "Hands with a Boston", RATE, per("bostons", "hands"),
        "Bostons come {} (more|less) often", lambda rules: rules["boston"] != NONE,
        drama("Hands with a Boston", "Bostons", "a side takes every trick in {} of hands")),
    "set_limit_rate": Metric(
        "Games ended by the set limit", RATE, per("set_limit_endings", "games"),
        "the set limit ends a game {} (more|less) often",
        lambda rules: rules["set_limit"] != NONE),
    "misdeals_per_hand": Metric(
        "Misdeals a hand", NUMBER, per("misdeals", "hands"),
        "a hand has {} (more|fewer) misdeals", lambda rules: rules["misdeal"] != NONE),
}

STRATEGY_METRICS = {
    "set_rate": Metric(
        "Is set", RATE, lambda own: own("sets") / own("contracts"),
        "is set {} (more|less) often"),
    "nil_success": Metric(
        "Makes its nils", RATE, lambda own: own("nils_made") / own("nils"),
        "makes its nils {} (more|less) often", offered_bids),
}

BREAKDOWNS = {
    "bid": Breakdown(
        "By bid", "Bid", _bids, lambda row: str(row["bid"]).replace("_", " "),
        {"made": ("Made", RATE), "tricks": ("Tricks taken", NUMBER)}),
}

STARTING_HAND_BREAKDOWNS = {
    "nil_by_highest_spade": Breakdown(
        "Nil by highest spade", "Spade", _nils, lambda row: row["highest_spade"],
        {"made": ("Made", RATE)}, ("The nil bidder's highest spade", "Nils made")),
}

CROSS_TABLES = {
    "bid_tricks": CrossTable(
        "Tricks taken for each bid, in percent", _bid_and_tricks,
        ("bids", "bid", "Bid"), ("tricks", "tricks", "Tricks taken")),
}
# fmt: on
