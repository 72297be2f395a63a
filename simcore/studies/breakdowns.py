"""Results split by position, pass, bid, the lead at halfway, and the starting hand."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from simcore.engine.cards import SUITS, TWOS, each, index_of
from simcore.engine.counters import LEAD_BANDS, LOWEST_BID, WHOLE_WIN
from simcore.engine.tally import lead_band_width
from simcore.notation import NAMES, SUIT_WORDS, bid_name, card_names, parse_card, pass_name
from simcore.rules.lower import lower, pass_cycle
from simcore.studies.figures import Counts
from simcore.studies.intervals import mean, rate

Rows = list[dict[str, Any]]


def _cases(
    counts: Counts,
    name: str,
    labels: Mapping[int, Mapping[str, object]],
    hits: str | None = None,
    average: str | None = None,
    seats: int = 1,
) -> Rows:
    """A row for each case that came up, with the rate of its hits and the mean of its total."""
    rows = []
    for index, label in labels.items():
        seen, row = counts[f"{name}.{index}.seen"], dict(label)
        row["cases"] = counts.count(f"{name}.{index}.seen")
        if hits:
            row[hits] = rate(counts[f"{name}.{index}.hits"] / seen, counts.tally)
        if average:
            row[average] = mean(counts[f"{name}.{index}.total"] / seen / seats, counts.tally)
        rows += [row] if row["cases"] else []
    return rows


def _labels(key: str, indexes: Iterable[int], name: Callable[[int], object]) -> dict[int, Any]:
    return {index: {key: name(index)} for index in indexes}


def of_play(counts: Counts) -> dict[str, Rows]:
    book = lower(counts.arm.rules)
    players, width = book.players, lead_band_width(book)
    leads = {
        band: {"lead_from": band * width + 1, "lead_to": (band + 1) * width}
        for band in range(LEAD_BANDS)
    }
    found = {
        "position": [_position(counts, position) for position in range(players)],
        "halfway_lead": _cases(
            counts,
            "leads",
            leads | {LEAD_BANDS - 1: {**leads[LEAD_BANDS - 1], "lead_to": None}},
            "win_rate",
        ),
    }
    if book.is_spades:
        indexes = range(book.hand_size + 1 - LOWEST_BID)
        bids = _labels("bid", indexes, lambda index: bid_name(index + LOWEST_BID))
        return found | {"bid": _cases(counts, "bids", bids, "made", "tricks")}
    passes = _labels(
        "pass", pass_cycle(counts.arm.rules), lambda offset: pass_name(offset, players)
    )
    return found | {
        "pass": _cases(counts, "passes", passes, "moon_rate", "points_per_hand", players)
    }


def _position(counts: Counts, position: int) -> dict[str, Any]:
    """Points go by each hand's dealer, wins by the game's first dealer."""
    wins = counts[f"position_wins.{position}"] / counts["games"] / WHOLE_WIN
    return {
        "position": position,
        "points_per_hand": mean(
            counts[f"position_points.{position}"] / counts["hands"], counts.tally
        ),
        "win_rate": rate(wins, counts.tally),
    }


def of_starting_hands(counts: Counts) -> dict[str, Rows]:
    book = lower(counts.arm.rules)
    outcome = "tricks" if book.is_spades else "points"
    held = {index_of(parse_card(name, book.deck)): {"card": name} for name in card_names(book.deck)}
    lengths = {
        place * 17 + length: {"suit": SUIT_WORDS[NAMES[suit & TWOS][1]], "length": length}
        for place, suit in enumerate(SUITS)
        for length in range(17)
    }
    found = {
        "card": _cases(counts, "cards", held, average=outcome),
        "suit_length": _cases(counts, "lengths", lengths, average=outcome),
    }
    if book.is_spades:
        names = ["none", *(NAMES[card] for card in each(SUITS[2]))]
        tops = _labels("highest_spade", range(17), names.__getitem__)
        return found | {"nil_by_highest_spade": _cases(counts, "nil_tops", tops, "made")}
    guards = _labels("guards", range(13), int)
    return found | {"queen_guards": _cases(counts, "guards", guards, average=outcome)}
