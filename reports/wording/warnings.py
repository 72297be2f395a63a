"""What the reader of a result should be warned of, such as rules that are broken."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from simcore.engine.keys import sides_of
from simcore.engine.statistics import BREAKDOWNS
from simcore.keys import PYTHON
from simcore.results.common import Heading, IgnoredRule
from simcore.results.play import Play
from simcore.stats.intervals import FEW_BLOCKS, half_width
from simcore.stats.metrics import RATE
from simcore.studies.comparing import flaws
from simcore.text import capitalised, counted, listed

from . import names
from .names import statistics_of
from .numbers import rounded_pair, what_narrows

_WIDE = 0.05
_MOST_FLAWS = 3


def caveats(result: Heading) -> Iterator[str]:
    if not result["complete"]:
        yield "Unfinished: the study was interrupted, and these figures cover what was played."
    if objects := result.get("objects"):
        yield (
            f"{listed(objects)} played from within a Python program, so this study cannot be "
            "resumed, or repeated from the command line."
        )

    yield from map(_ignored, result.get("ignored_rules", ()))


def _ignored(entry: IgnoredRule) -> str:
    players = [names.player(spec) for spec in entry["players"]]
    rule = "the rule in Python" if entry["key"] == PYTHON else entry["key"]
    return (
        f"{listed(players)} {'does' if len(players) == 1 else 'do'} not take {rule} into account, "
        "so these figures leave out how people would adjust their play. The players expert, "
        "casual and novice learn the rule, and in trick games search and master plan by it."
    )


def capped_games(runs: Iterable[Play]) -> Iterator[str]:
    if capped := sum(run["capped"] for run in runs):
        yield (
            f"{counted(capped, 'game')} reached the most hands allowed, and went to the leader "
            "(capped)."
        )


def wide_intervals(parts: Sequence[Play]) -> Iterator[str]:
    rates = [entry["win_rate"] for part in parts for entry in part["strategies"]]
    is_tiny = any(part["blocks"] < FEW_BLOCKS for part in parts)
    widest = max(map(half_width, rates), default=0)
    if is_tiny or widest > _WIDE:
        of_games = max(part.get("margin_of_games") or widest for part in parts)
        remedy = what_narrows(widest, of_games, 0 if is_tiny else _WIDE)
        yield f"The intervals are too wide to conclude much; it would take {remedy}."


def broken_rules(runs: Mapping[str, Play]) -> Iterator[str]:
    """Yield the flaws of each run's rules. Variants go by their names, as in "when …"."""
    found = [
        f"The rules look broken{' ' if place else ''}{place}. {capitalised(flaw)}"
        for place, run in runs.items()
        if flaws.is_broken(run)
        for flaw in (
            *statistics_of(run).flaws(run),
            *_wasted_lead(run),
            *_lucky_seat(run),
        )
    ]
    yield from found[:_MOST_FLAWS]
    if more := len(found[_MOST_FLAWS:]):
        yield f"The variants have {counted(more, 'more flaw')}; run one alone to see its own."


def _wasted_lead(run: Play) -> Iterator[str]:
    if found := flaws.wasted_lead(run):
        small, large = found
        less, more = rounded_pair(large["win_rate"]["value"], small["win_rate"]["value"], RATE)
        name = BREAKDOWNS["halfway_lead"].row_name
        yield (
            f"a bigger lead wins less often: a lead of {name(large)} points at halfway wins {less} "
            f"of games, and one of {name(small)} wins {more}."
        )


def _lucky_seat(run: Play) -> Iterator[str]:
    if best := flaws.lucky_seat(run):
        share, fair = rounded_pair(best["win_rate"]["value"], 1 / sides_of(run["rules"]), RATE)
        seat = f"the player {best['position']} left of " if best["position"] else ""
        yield (
            f"one seat has a large edge: {seat}the first dealer wins {share} of games, where "
            f"{fair} would be even."
        )
