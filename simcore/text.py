"""Reading text as people save and type it."""

import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import BinaryIO

from simcore.errors import InputError, brief

_SAMPLE_BYTES = 2**20
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2212\u2013\u2014", "-")
    | dict.fromkeys("\u00a0\u202f\u2009", " ")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
)
NOT_TEXT = (
    "it is not text in one encoding, or it is UTF-16 without a byte-order mark; save it as UTF-8"
)
_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,_ ][0-9]{3})+")


def decoded(stream: BinaryIO, sample_bytes: int = _SAMPLE_BYTES) -> io.TextIOWrapper:
    """Return the stream as text with any line ends, in the encoding of its first part.

    It raises UnicodeError for what is no text, and reading does where the rest is in another
    encoding.
    """
    from ftfy import guess_bytes

    buffered = io.BufferedReader(stream, sample_bytes)  # type: ignore[type-var]
    sample = buffered.peek()
    if len(sample) == sample_bytes:  # it must not end within a character
        ends = range(sample_bytes, 0, -4)
        sample = sample[: next((end for end in ends if sample[end - 1] < 0x80), 0)]
    text, encoding = guess_bytes(sample)
    if "\0" in text:
        raise UnicodeError
    return io.TextIOWrapper(buffered, encoding)


def plain_punctuation(text: str) -> str:
    """Undo what a word processor does to quotes, minus signs and spaces."""
    return text.translate(_TYPOGRAPHY)


def printable(text: str) -> str:
    """With control characters spelled out, so that a name cannot steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def as_name(text: object) -> str:
    """A key or a word in its one spelling: lower case, with underscores."""
    return re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", str(text)).strip().lower())


def whole_number(value: object) -> int | None:
    """The number that an integer or its text stands for, or None."""
    if isinstance(value, bool):
        return None
    if hasattr(value, "__index__"):
        return int(value.__index__())
    text = plain_punctuation(value).strip() if isinstance(value, str) else ""
    if len(text) < 40 and (re.fullmatch(r"[+-]?[0-9]+", text) or _GROUPED.fullmatch(text)):
        return int(re.sub(r"[,_ ]", "", text))
    return None


def reads_as_list(value: object) -> bool:
    """Whether this is more likely several numbers than one: 50,100, but not 1,500 or 50,000."""
    is_numbers = re.fullmatch(r"[+-]?[0-9]+(, ?[+-]?[0-9]+)+", str(value).strip())
    return bool(is_numbers) and not re.fullmatch(r"[+-]?[0-9],[0-9]{3}|.*,000", str(value).strip())


def parse_count(value: object, what: str, most: int, least: int = 1) -> int:
    """A count written as 1000000, 1e6, 1_000_000, 1,000,000 or 1M."""
    number: int | Decimal | None = whole_number(value)
    text = str(value).strip().lower() if number is None else ""
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,9})?(?:e\+?[0-9]{1,2})?) ?([kmbg]?)", text)
    # 1.000 is one in England and a thousand in Norway.
    if match and not re.fullmatch(r"[0-9]+\.000", text):
        number = Decimal(match[1]) * _MULTIPLIERS[match[2]]
    if number is None or number != int(number):
        raise InputError(
            f"{what} must be a whole number such as 5000, 5k or 1M, not {brief(value)}"
        )
    if not least <= number <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {brief(value)}")
    return int(number)


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def joined(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def parse_fraction(value: float | str, what: str) -> float:
    """Read a part of one below a half, which may be written as a percentage."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not 0 < number < 0.5:
        raise InputError(
            f"{what} must lie between 0 and 0.5, such as 0.01 or 1%; not {brief(value)}"
        )
    return number


def parse_points(value: float | str | None, what: str, least: float = -math.inf) -> float | None:
    """Read a number of points a hand, if one is given. It must lie above `least`."""
    if value is None:
        return None
    try:
        number = float(plain_punctuation(str(value)))
    except ValueError:
        number = math.nan
    if not least < number < math.inf:
        above = f" above {least:g}" if math.isfinite(least) else ""
        raise InputError(f"{what} takes points a hand{above}, such as 0.5; not {brief(value)}")
    return number
