"""The results of every trick game, split by position, the lead at halfway and the starting hand."""

from simcore.cards.notation import names_in, suit_word
from simcore.cards.sets import SUITS, index_of
from simcore.formats import Json
from simcore.stats.figures import Counts, Figure
from simcore.stats.intervals import mean, rate
from simcore.stats.metrics import POINTS, RATE, Breakdown, Rows, case_rows
from simcore.tricks.counters import LEAD_BANDS, SUIT_LENGTHS, WHOLE_WIN

POINTS_COLUMN = {"points_per_hand": ("Points a hand", POINTS)}
_WINS_COLUMN = {"win_rate": ("Win rate", RATE)}


def _positions(counts: Counts) -> Rows:
    """Points go by each hand's dealer, wins by the game's first dealer."""

    def share(kind: str, of: str, position: int) -> Figure:
        cases = counts[f"position_{of}.{position}" if counts.owner else of]
        return counts[f"position_{kind}.{position}"] / cases

    return [
        {
            "position": position,
            "points_per_hand": mean(share("points", "hands", position), counts.tally),
            "win_rate": rate(share("wins", "games", position) / WHOLE_WIN, counts.tally),
        }
        for position in range(counts.rules.players)
    ]


def _leads(counts: Counts) -> Rows:
    width = counts.rules.lead_band_width
    bands = {
        band: {"lead_from": band * width + 1, "lead_to": (band + 1) * width}
        for band in range(LEAD_BANDS)
    }
    bands[LEAD_BANDS - 1]["lead_to"] = None
    return case_rows(counts, "leads", bands, "win_rate")


def _position_name(row: Json) -> str:
    return f"{row['position']} left of dealer" if row["position"] else "dealer"


def _lead_name(row: Json) -> str:
    return (
        f"{row['lead_from']}+"
        if row["lead_to"] is None
        else "{lead_from}-{lead_to}".format_map(row)
    )


# fmt: off
BREAKDOWNS = {
    "position": Breakdown(
        "By position", "Seat", _positions, _position_name, POINTS_COLUMN | _WINS_COLUMN,
        ("Points a hand", "Win rate, by seat at the first deal")),
    "halfway_lead": Breakdown(
        "By the lead at halfway", "Lead in points", _leads, _lead_name, _WINS_COLUMN),
}
# fmt: on


def worth_of_dealt_cards(counts: Counts, outcome: str) -> dict[str, Rows]:
    names = names_in(counts.rules)
    held = {index_of(names.parse(name)): {"card": name} for name in names.listed(counts.rules.deck)}
    lengths = {
        place * SUIT_LENGTHS + length: {"suit": suit_word(suit), "length": length}
        for place, suit in enumerate(SUITS)
        for length in range(SUIT_LENGTHS)
    }
    return {
        "card": case_rows(counts, "cards", held, average=outcome),
        "suit_length": case_rows(counts, "lengths", lengths, average=outcome),
    }
