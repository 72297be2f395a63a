"""What the headings of a score sheet hint at. They decide little, as any word may be a name."""

import functools
import re
import unicodedata

GAME, HAND, SIZE, DATE, PLAYER, OTHER = "game", "hand", "size", "date", "player", "other"
SCORE, TOTAL, BID, TOOK, SET = "score", "total", "bid", "took", "set"

# Each has its English words, and then its Norwegian ones. Of two roles, the earlier one holds.
_OF_A_PLAYER = {
    OTHER: "bag bags nil",
    BID: "bid bids call melding meldt",
    TOOK: "took tricks taken won made got books stikk",
    SET: "set missed",
    TOTAL: "total totals subtotal sum running cumulative final totalt",
    SCORE: "score scores points pts result poeng",
}
_OF_A_ROW = {
    OTHER: "dealer pass direction winner loser note notes comment comments year season table seat "
    "position index trump trumps duration minutes players rounds hands games status flag check "
    "vinner giver kommentar år trumf",
    DATE: "date day datetime timestamp time played evening session week month dato kveld uke",
    SIZE: "cards size dealt kort",
    HAND: "hand round deal row runde giv hånd",
    GAME: "game match spill parti",
    PLAYER: "player team side spiller navn lag",
}
_SUMMARIES = "wins won average avg mean place rank best seire snitt plass"
_FILLERS = ("id", "no", "nr", "num", "number", "name", "per", "of", "this", "start")
_WORD = re.compile(r"[^\W_]+")
_AROUND_NAMES = " _-:()[]"


def words_in(heading: str) -> list[str]:
    """Return the words of a heading, in lower case. "GameID" has two."""
    plain = unicodedata.normalize("NFKC", heading)
    return _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", plain).lower())


def _role_in(words: list[str], table: dict[str, str]) -> str:
    return next((role for role, own in table.items() if set(own.split()) & set(words)), "")


@functools.lru_cache(4096)
def role_of(heading: str) -> str:
    """Return what a heading calls its column, or nothing if it has a word that may be a name."""
    every_word = words_in(heading)
    words = [word for word in every_word if word not in _FILLERS]
    if len(words) > 1 and words[-1].isdigit() and _role_in(words, _OF_A_ROW) in (GAME, HAND):
        return HAND  # a heading such as "Game 2" stands over the numbers of that game's hands
    if not words:
        is_number = heading == "#" or (every_word and "per" not in every_word)
        return PLAYER if "name" in every_word else HAND if is_number else ""
    if not all(_role_in([word], _OF_A_PLAYER) or _role_in([word], _OF_A_ROW) for word in words):
        return ""
    return _role_in(words, _OF_A_PLAYER) or _role_in(words, _OF_A_ROW)


def owner_and_role(heading: str) -> tuple[str, str]:
    """Split a heading such as "Ann's bid" or "Score (Ann)" into a name and what the column holds.

    The role is empty if the heading has no such word.
    """
    words = list(_WORD.finditer(heading))
    is_known = [bool(_role_in([word[0].lower()], _OF_A_PLAYER)) for word in words]
    if len(words) < 2 or not (is_known[0] or is_known[-1]):
        return heading, ""
    if is_known[-1]:
        start = max((n + 1 for n, known in enumerate(is_known) if not known), default=1)
        owner, rest = heading[: words[start].start()].removesuffix("."), words[start:]
    else:
        end = is_known.index(False)
        owner, rest = heading[words[end].start() :], words[:end]
    role = _role_in([word[0].lower() for word in rest], _OF_A_PLAYER)
    return owner.strip(_AROUND_NAMES).removesuffix("'s").removesuffix("'S"), role


@functools.lru_cache(4096)
def summary_in(label: str) -> str:
    """Return TOTAL if a row's label calls it a sum, OTHER for another summary, or else nothing."""
    words = words_in(label)
    if len(words) > 3:
        return ""
    return _role_in(words, {TOTAL: _OF_A_PLAYER[TOTAL], OTHER: _SUMMARIES})
