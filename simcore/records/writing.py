"""The engine's log of hands as records, and as rows of a table."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from simcore.engine.bidding import BLIND_SIX_TRICKS
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL
from simcore.formats import FORMAT
from simcore.notation import NAMES, bid_name, card_names, pass_name
from simcore.rules.deck import hand_size
from simcore.rules.schema import SPADES
from simcore.runs.experiment import Arm
from simcore.runs.tally import Integers


def winning_sides(bits: int) -> list[int]:
    return [side for side in range(bits.bit_length()) if bits >> side & 1]


def record_lines(arm: Arm, log: Any) -> Iterator[tuple[int, str]]:
    """Each game's number and its line. The log holds whole games."""
    rules, players, sides = arm.rules, arm.rules["players"], arm.rules.sides
    plays = players * hand_size(rules.values)
    hands = []
    columns = {name: log[name].tolist() for name in log.dtype.names}
    for values in zip(*columns.values(), strict=True):
        logged = dict(zip(columns, values, strict=True))
        hand: dict[str, Any] = {"dealer": logged["dealer"]}
        hand["deal"] = [card_names(*held) for held in logged["dealt"][:players]]
        if rules["face_up"]:
            hand["face_up"] = [card_names(cards) for cards in logged["face_up"][:players]]
        if any(cards for cards, _ in logged["given"]):
            hand["passes"] = [card_names(*given) for given in logged["given"][:players]]
        if rules["game"] == SPADES:
            hand["bids"] = [bid_name(bid) for bid in logged["bids"][:players]]
            if rules["bidding"] == "team":
                hand["estimates"] = logged["estimates"][:players]
        else:
            hand["pass"] = pass_name(logged["pass_offset"], players)
        hand["plays"] = [NAMES[card] for card in logged["plays"][:plays]]
        hand["scores"] = logged["scores"][:sides]
        hands.append(hand)
        if logged["winners"]:
            seats = arm.seatings[logged["game"] % len(arm.seatings)]
            record = {
                "format": FORMAT,
                "rules": {"base": rules.base} | rules.values,
                "players": [arm.entrants[entrant].name for entrant in seats],
                "hands": hands,
                "totals": logged["totals"][:sides],
                "winners": winning_sides(logged["winners"]),
            }
            yield logged["game"], json.dumps(record, separators=(",", ":")) + "\n"
            hands = []


def hand_rows(number: int, arm: Arm, log: Any) -> dict[str, Integers]:
    """One row for each hand and side."""
    players, sides = arm.rules["players"], arm.rules.sides
    block, seating = np.divmod(log["game"], len(arm.seatings))
    names = np.array(
        [
            [
                " + ".join(dict.fromkeys(arm.entrants[n].name for n in seats[side::sides]))
                for side in range(sides)
            ]
            for seats in arm.seatings
        ],
        dtype=object,
    )
    directions = {offset: pass_name(offset, players) for offset in set(log["pass_offset"].tolist())}

    def by_side(by_seat: Integers) -> Integers:
        return np.asarray(by_seat[:, :players].reshape(len(log), -1, sides).sum(axis=1).ravel())

    bids = log["bids"]
    contract = np.where(bids == BLIND_SIX, BLIND_SIX_TRICKS, bids.clip(0))
    return {
        "variant": np.full(len(log) * sides, number),
        "block": block.repeat(sides),
        "seating": seating.repeat(sides),
        "hand": (log["hand_number"] + 1).repeat(sides),
        "side": np.tile(np.arange(sides), len(log)),
        "strategy": names[seating].ravel(),
        "dealer": log["dealer"].repeat(sides),
        "pass": np.array([directions[n] for n in log["pass_offset"].tolist()], object).repeat(
            sides
        ),
        "contract": by_side(contract),
        "nils": by_side((bids == NIL) | (bids == BLIND_NIL)),
        "tricks": by_side(log["tricks"]),
        "score": log["scores"][:, :sides].flatten(),
        "total": log["totals"][:, :sides].flatten(),
        "last_hand": (log["winners"] != 0).repeat(sides),
        "won": (log["winners"][:, None] >> np.arange(sides) & 1).astype(bool).ravel(),
    }
