"""Combinations of rules that cannot be played."""

from collections.abc import Iterator, Mapping
from typing import Any

from simcore.engine.bidding import BLIND_SIX_TRICKS
from simcore.errors import InputError
from simcore.rules.deck import deck_of, hand_size
from simcore.rules.kinds import NONE
from simcore.rules.schema import HEARTS

Values = Mapping[str, Any]


def check_playable(rules: Values) -> None:
    of_game = _hearts if rules["game"] == HEARTS else _spades
    for conflicts in (_table, _cards, of_game):
        for conflict in conflicts(rules):
            raise InputError(conflict)


def _table(rules: Values) -> Iterator[str]:
    players, team_size = rules["players"], rules["team_size"]
    if rules["game"] == HEARTS and players < 3:
        yield f"game = hearts needs players from 3 to 6, not {players}"
    if players % team_size or players == team_size:
        draw = " and deal=draw_two" if players == 2 and rules["deal"] == "all" else ""
        yield (
            f"players = {players} cannot make two or more sides of team_size = {team_size}; "
            f"set team_size=1{draw}"
        )
    if rules["decks"] == 2 and players < 4:
        yield f"decks = 2 needs four or more players, not players = {players}; set decks=1"


def _cards(rules: Values) -> Iterator[str]:
    size, players = len(deck_of(rules)), rules["players"]
    if size % players or size == 0:
        yield (
            f"remove leaves {size} cards, which cannot be dealt evenly to players = {players}; "
            "set remove=auto"
        )
    yield from _at_most_a_hand(rules, "face_up")


def _at_most_a_hand(rules: Values, key: str) -> Iterator[str]:
    size = hand_size(rules)
    if rules[key] > size:
        yield (
            f"{key} = {rules[key]} is more than the {size} cards that each of players = "
            f"{rules['players']} holds; lower {key}, or remove fewer cards"
        )


def _hearts(rules: Values) -> Iterator[str]:
    yield from _at_most_a_hand(rules, "pass_cards")
    if rules["pass_cards"] and rules["players"] % 2 and set(rules["pass_cycle"]) == {"across"}:
        yield f"pass_cycle has only across, which players = {rules['players']} lacks; add left"
    reset, target = rules["exact_reset"], rules["target"]
    if NONE not in (reset, target) and reset >= target:
        yield f"exact_reset = {reset} must be below target = {target}"


def _spades(rules: Values) -> Iterator[str]:
    yield from _drawing(rules)
    yield from _bid_rule(rules)
    if rules["bid_rule"] in ("free", "suicide"):
        yield from _at_most_a_hand(rules, "min_bid")
        yield from _at_most_a_hand(rules, "min_team_bid")
    offered = offered_bids(rules)
    for bid, exchange in (("nil", "nil_exchange"), ("blind_nil", "blind_exchange")):
        if rules["team_size"] == 2 and bid in offered:
            yield from _at_most_a_hand(rules, exchange)
    if "blind_six" in offered and hand_size(rules) < BLIND_SIX_TRICKS:
        yield f"blind_six needs six tricks, and remove leaves {hand_size(rules)}; remove fewer"


def offered_bids(rules: Values) -> set[str]:
    """Which of nil, blind_nil and blind_six can be bid."""
    offered = {bid for bid in ("nil", "blind_nil", "blind_six") if rules[bid] != NONE}
    if rules["bidding"] == "team":
        offered -= {"nil", "blind_nil"}
    if rules["bid_rule"] != "free" or rules["deal"] != "all":
        offered -= {"blind_nil", "blind_six"}
    return offered


def _drawing(rules: Values) -> Iterator[str]:
    deal, players = rules["deal"], rules["players"]
    if deal == "all":
        if players == 2:
            yield "players = 2 needs deal=draw_two or deal=draw_one"
        return
    if players != 2:
        yield f"deal = {deal} is for two players, not players = {players}; set deal=all"
    for key, fix in (("jokers", "false"), ("face_up", "0"), ("remove", "auto")):
        if rules[key] and rules[key] != "auto":
            yield f"deal = {deal} cannot be played with {key}; set {key}={fix}"


def _bid_rule(rules: Values) -> Iterator[str]:
    rule = rules["bid_rule"]
    if rule != "free" and rules["nil"] == NONE:
        yield f"bid_rule = {rule} needs a value for nil; set nil=100"
    if rule != "free" and rules["bidding"] != "single":
        yield f"bid_rule = {rule} cannot be played with bidding = team; set bidding=single"
    if rule == "suicide" and rules["team_size"] != 2:
        yield f"bid_rule = suicide needs team_size = 2, not {rules['team_size']}"
    if rule == "suicide" and rules["min_team_bid"]:
        yield "bid_rule = suicide cannot be played with a min_team_bid; set min_team_bid=0"
