"""Random streams, each derived from counters so that any game can be played again alone.

A stream is Marsaglia's multiply-with-carry generator: 32 bits of output and 32 of carry. It is
seeded by a strong hash and lasts for one hand at most. Its multiplier has 16 bits, so that vector
lanes can repeat it without wide multiplications.
"""

import hashlib
from typing import Any

from simcore.cards.sets import Card, Cards, count
from simcore.compiler.primitives import (
    drop_plane,
    multiply_add,
    multiply_carry,
    nth_counted_bit,
    scale_down,
    shift_down,
)
from simcore.compiler.structs import Struct, struct

# For each, m * 2**48 - 1 is a safe prime, which gives a period near 2**63. Among such numbers
# they do well in the spectral test: three draws in a row are even down to 16 bits each.
_MULTIPLIER, _BRANCH_MULTIPLIER = 62019, 60129
# The constants of SplitMix64 (Steele, Lea and Flood, with Stafford's mixer).
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_MIXERS = (0xBF58476D1CE4E5B9 - 2**64, 0x94D049BB133111EB - 2**64)


@struct
class Stream(Struct):
    state: int


def derive(key: int, counter: int) -> int:
    """A new key that is unrelated to this one and to those of other counters."""
    bits = multiply_add(counter + 1, _GOLDEN, key)
    bits = multiply_add(bits ^ shift_down(bits, 30), _MIXERS[0], 0)
    bits = multiply_add(bits ^ shift_down(bits, 27), _MIXERS[1], 0)
    return bits ^ shift_down(bits, 31)


def branch_off(source: Stream, stream: Stream) -> None:
    """Start a stream for one decision, so that what it draws has no bearing on the next."""
    source.state = multiply_carry(source.state, _BRANCH_MULTIPLIER)
    rewind(source, stream)


def rewind(source: Stream, stream: Stream) -> None:
    """Back to where it branched off. Unmixed, its second draw would echo the next branch."""
    stream.state = source.state ^ drop_plane(source.state)


def draw_below(stream: Stream, limit: int) -> int:
    """A number from 0 to limit - 1. The bias is below limit / 2**32."""
    stream.state = multiply_carry(stream.state, _MULTIPLIER)
    return scale_down(stream.state, limit)


def _counts_by_plane(cards: Cards) -> tuple[int, int, int]:
    """Return how many of the cards are in the lowest one, two and three planes."""
    return count(cards & 2**16 - 1), count(cards & 2**32 - 1), count(cards & 2**48 - 1)


def draw_card(stream: Stream, cards: Cards) -> Card:
    one, two, three = _counts_by_plane(cards)
    return nth_counted_bit(cards, draw_below(stream, count(cards)), one, two, three)


def draw_cards(stream: Stream, cards: Cards, wanted: int) -> Cards:
    rest, size = cards, count(cards)
    one, two, three = _counts_by_plane(cards)
    for drawn in range(wanted):
        n = draw_below(stream, size - drawn)
        rest ^= nth_counted_bit(rest, n, one, two, three)
        one, two, three = one - (n < one), two - (n < two), three - (n < three)
    return cards ^ rest


def derive_seed(seed: int, purpose: str) -> int:
    """One way only, so that a strategy's stream cannot be traced back to the deals."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8], "big") >> 1


def random_below(view: Any, limit: int) -> int:
    """A number from 0 to limit - 1, from the seat's own stream."""
    return draw_below(view.stream, limit)


def random_card(view: Any, cards: Cards) -> Card:
    """One of the cards, each as likely."""
    return draw_card(view.stream, cards)


def random_cards(view: Any, cards: Cards, wanted: int) -> Cards:
    """So many of the cards, each set as likely."""
    return draw_cards(view.stream, cards, wanted)
