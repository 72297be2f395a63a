"""What the columns of a score sheet hold, going by their headings."""

import re
from dataclasses import dataclass

from simcore.score_sheets.cells import Column

GAME, HAND, DATE, PLAYER, OTHER = "game", "hand", "date", "player", "other"
SCORE, TOTAL, BID, TOOK = "score", "total", "bid", "took"

# Each has its English words, and then its Norwegian ones.
_OF_A_ROW = {
    GAME: "game match spill parti",
    HAND: "hand round deal row runde giv hånd",
    DATE: "date day datetime timestamp time played evening session week dato kveld uke",
    PLAYER: "player team side spiller navn lag",
    OTHER: "dealer pass direction winner note notes comment comments year season table seat index "
    "vinner giver kommentar år",
}
_OF_A_PLAYER = {
    TOTAL: "total totals sum running cumulative final totalt",
    SCORE: "score scores points pts poeng",
    BID: "bid bids call melding",
    TOOK: "took tricks taken won made got books stikk",
    OTHER: "bag bags nil",
}
_FILLERS = ("id", "no", "nr", "num", "number", "name", "per", "of", "this")
_ROW_ROLES, _PLAYER_ROLES = (
    {word: role for role, words in table.items() for word in words.split()}
    for table in (_OF_A_ROW, _OF_A_PLAYER)
)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Labelled:
    """A column with its role. "Ann total" has the role TOTAL and the owner "Ann".

    A heading with no word that is known, such as "Ann", is all owner and has the role SCORE.
    """

    column: Column
    role: str
    owner: str = ""
    is_bare: bool = False  # whether the heading is just the owner


def label(column: Column) -> Labelled:
    heading = column.heading
    words = [word for word in words_in(heading) if word not in _FILLERS]
    if not words and (words_in(heading) or heading in ("", "#")):
        return Labelled(
            column, PLAYER if "name" in words_in(heading) else HAND if heading else OTHER
        )
    if words and all(word in _ROW_ROLES for word in words):
        roles = [_ROW_ROLES[word] for word in words]
        return Labelled(column, next(r for r in (OTHER, DATE, HAND, GAME, PLAYER) if r in roles))
    found = {_PLAYER_ROLES[word] for word in words if word in _PLAYER_ROLES}
    if not found:
        return Labelled(column, SCORE, heading, is_bare=True)
    role = next(each for each in (OTHER, BID, TOOK, TOTAL, SCORE) if each in found)
    if all(word in _PLAYER_ROLES or word in _ROW_ROLES for word in words):
        return Labelled(column, role)
    owner = _WORD.sub(lambda word: word[0] * (word[0].lower() not in _PLAYER_ROLES), heading)
    return Labelled(column, role, owner.strip(" _-.:()[]").removesuffix("'s"))


def words_in(heading: str) -> list[str]:
    """Return the words of a heading, in lower case. "GameID" has two."""
    return _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", heading).lower())


def is_sum_label(text: str) -> bool:
    """Whether a cell marks its row as the sum of the rows above."""
    return any(_PLAYER_ROLES.get(word) == TOTAL for word in words_in(text)[:2]) and len(text) < 20
