"""Works out where the games of a score sheet end, and which of them were played to their end."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from simcore.score_sheets.columns import new_sequences
from simcore.score_sheets.games import Scorer, SheetGame
from simcore.score_sheets.lines import NUMBERED, Line, change_between, falls_back, stretches
from simcore.score_sheets.tables import AT_DATE, AT_GAME, AT_GAP, AT_HAND, AT_SIZES

# The values of --ends, with the marks at which each lets a game end.
TARGET, NEVER = "target", "never"
ENDS = {"number": NUMBERED, "sizes": AT_SIZES, "date": AT_DATE, "gap": AT_GAP, TARGET: 0, NEVER: 0}
PLAYERS, RESTART = "players", "restart"  # a game also ends where those change, or the totals fall

_MANY_GAMES = 3  # so many may show a pattern of their own
_SURE_PATTERN = 5  # and so many may overrule the target
_MOSTLY = 0.75
_LONG_PART, _LONG_GAME = 4, 6  # hands
_STEEP_FALL = 2.5  # times the usual change of the totals


@dataclass
class Parting:
    games: list[SheetGame]
    has_own_ends: bool = False  # whether the games end elsewhere than the rules say
    question: str = ""  # what must be settled, if the games may also end in other places
    ends: list[str] = field(default_factory=list)  # the kinds of sign that ended a game


def _firm_marks(lines: Sequence[Line], wanted: str | None) -> int:
    """Return the `AT_` flags that always start a new game. Numbering overrules dates."""
    if wanted:
        return ENDS[wanted]
    counts, present = Counter(line.mark for line in lines[1:]), 0
    for mark in (AT_GAME, AT_HAND, AT_SIZES, AT_DATE):
        count = sum(n for each, n in counts.items() if each & mark)
        if 0 < count < max(0.6 * len(lines), 2):  # or else it numbers or dates the single hands
            present |= mark
    return present & NUMBERED or present


def _at_marks(lines: Sequence[Line], marks: int) -> list[list[Line]]:
    """Part the lines at these marks. Unless the games are numbered, new players part them too."""
    parts = list(stretches(lines, marks))
    if marks & NUMBERED:
        return parts
    tables = (itertools.groupby(part, lambda line: frozenset(line.names)) for part in parts)
    return [list(own) for table in tables for _, own in table]


def _own_pattern(games: Sequence[SheetGame]) -> list[bool] | None:
    """Return whether each game reaches the usual number of hands or the usual target score.

    The result is None unless most of the games share such a length or target.
    """
    lengths = [len(game.hands) for game in games]
    usual = statistics.mode(lengths)
    tops = [[max(totals.values()) for totals in game.totals] for game in games]
    target = max(max(own[:-1], default=0) for own in tops)
    by_length = [length == usual > 1 for length in lengths]
    if _is_usual(by_length, 2 if usual > _LONG_GAME else _MANY_GAMES):
        return [length >= usual for length in lengths]
    by_target = [own[-1] > target > 0 for own in tops]
    return by_target if _is_usual(by_target, _MANY_GAMES) else None


def _is_usual(by_game: list[bool], fewest: int) -> bool:
    """Whether something holds for nearly all games. The last one may still be going on."""
    counted = by_game if by_game[-1] else by_game[:-1]
    return len(counted) >= fewest and sum(counted) >= 0.8 * len(counted)


def _with_sizes_from_tricks(lines: Sequence[Line], scorer: Scorer) -> Sequence[Line]:
    """Where no column has the sizes of the hands, mark where the tricks show a new sequence."""
    if not scorer.checks.usual.has_sizes or any(line.size or not line.cards for line in lines):
        return lines
    starts = new_sequences([line.cards for line in lines])
    games = itertools.pairwise([0, *starts])
    # A miscounted hand would look like a new start, and then leave a broken sequence.
    if all(
        stop > start + 1 and lines[start].cards == lines[stop - 1].cards for start, stop in games
    ):
        lines = list(lines)
        for start in starts:
            lines[start] = replace(lines[start], mark=lines[start].mark | AT_SIZES)
    return lines


def _has_whole_sequence(game: SheetGame) -> bool:
    """Whether the sizes of a game's hands go down and up again, or up and down again."""
    sizes = [hand.line.cards for hand in game.hands]
    return len({*sizes}) > 1 and sizes[0] == sizes[-1] > 0


def _finished(games: list[SheetGame], scorer: Scorer, is_told: bool, question: str = "") -> Parting:
    """Note which games are complete.

    The rules say so, unless few of the games end as they say. The sheet's own ends then count, for
    all but a game that is short beside the others. `is_told` if the user has said where they are.
    """
    usual = [game.ends_by_the_rules or _has_whole_sequence(game) for game in games]
    own = None
    # A table that scores in its own way may also stop anywhere in a sequence of sizes.
    known = usual if scorer.is_checked else [game.ends_by_the_rules for game in games]
    if sum(known) < len(games) / 3:
        own, median = _own_pattern(games), statistics.median(len(game.hands) for game in games)
        if not own and (is_told or len(games) >= _MANY_GAMES):
            own = [len(game.hands) >= median / 2 for game in games]
    for place, game in enumerate(games):
        # A table may overlook the end for a hand or two. A tally that goes far past it is no game.
        is_late = game.ends_at == game.may_end_at and game.ends_at > len(game.hands) * 2 / 3
        game.is_over = usual[place] or (own[place] if own else is_late)
    return Parting(games, own is not None, question, _signs_of_ends(games))


def _signs_of_ends(games: Sequence[SheetGame]) -> list[str]:
    found = Counter[str]()
    for last, game in itertools.pairwise(games):
        first = game.hands[0].line
        signs = [name for name, marks in ENDS.items() if first.mark & marks]
        is_new_table = {*first.names} != {*last.hands[-1].line.names}
        found[signs[0] if signs else PLAYERS if is_new_table and not last.ends_at else TARGET] += 1
    return [name for name, _ in found.most_common()]


def of_finals(lines: Sequence[Line], scorer: Scorer) -> Parting:
    games = list(map(scorer.from_finals, lines))
    played = [game for game in games if not (game.is_forfeit or game.doubts)]
    has_own_ends = sum(game.ends_by_the_rules for game in played) < len(played) / 3
    for game in games:
        game.is_over = game.ends_by_the_rules or has_own_ends or bool(game.doubts)
    return Parting(games, has_own_ends)


def of_scores(lines: Sequence[Line], scorer: Scorer, wanted: str | None) -> Parting:
    """Part lines that hold the hands' scores. `wanted` is the value of --ends."""
    lines = _with_sizes_from_tricks(lines, scorer)
    marks, question = _firm_marks(lines, wanted), ""
    parts = _at_marks(lines, marks)
    if (wanted and wanted != TARGET) or marks & AT_GAME:
        for part, following in itertools.pairwise(parts):
            # A word may stand in place of the number of a game's first hand.
            if part[-1].label and scorer.from_scores(part, 0, False).ends_at == len(part) - 1 > 0:
                following.insert(0, part.pop())
        games = [scorer.from_scores(part, 0, stops=False) for part in parts]
        return _finished(games, scorer, is_told=wanted not in (None, NEVER))
    if not (wanted or marks & NUMBERED) and any(n.mark & AT_GAP for p in parts for n in p[1:]):
        parts, question = _at_gaps(parts, scorer)
    by_rules = [list(_by_the_rules(part, scorer)) for part in parts]
    parted = [own for own in by_rules if len(own) > 1]
    is_exact = sum(own[-1].ends_by_the_rules for own in parted) >= len(parted) / 2
    if wanted or is_exact or len(parts) == 1:
        return _finished([game for own in by_rules for game in own], scorer, False, question)
    # Most parts end in the middle of a game. So each may be one game that was played for longer.
    whole, is_numbered = [scorer.from_scores(part, 0, False) for part in parts], marks & NUMBERED
    has_pattern = _own_pattern(whole) is not None
    if not (has_pattern or is_numbered or sum(n.ends_at > 0 for n in whole) < len(parts) / 3):
        return _finished([game for own in by_rules for game in own], scorer, False, question)
    holds_several = any(own[1].ends_by_the_rules for own in parted)
    is_doubtful = holds_several if is_numbered else has_pattern
    if is_doubtful and not (has_pattern and len(parts) >= _SURE_PATTERN):
        sign = "number" if is_numbered else "date" if marks else "gap"
        question = (
            "its games go on past the end that the rules give them; add --ends target if the "
            f"rules end them, or --ends {sign} if they were played for longer"
        )
    return _finished(whole, scorer, False, question)


def _by_the_rules(lines: Sequence[Line], scorer: Scorer) -> Iterator[SheetGame]:
    start = 0
    while start < len(lines):
        yield (game := scorer.from_scores(lines, start, stops=True))
        start += len(game.hands)


def _at_gaps(firm: list[list[Line]], scorer: Scorer) -> tuple[list[list[Line]], str]:
    """Part the lines further at empty rows, if those mark the ends of games and are not stray.

    Also return a question, if one of them may be either.
    """
    pieces = [list(stretches(part, AT_GAP)) for part in firm]
    every = [piece for own in pieces for piece in own]
    alone = [scorer.from_scores(piece, 0, stops=False) for piece in every]
    joined, in_whole_games, question = [], 0, ""
    for part, own in zip(firm, pieces, strict=True):
        cuts, place = [0, *itertools.accumulate(map(len, own))], 0
        places = {cut: number for number, cut in enumerate(cuts)}
        while place < len(own):
            game = scorer.from_scores(part, cuts[place], stops=True)
            end = places.get(cuts[place] + len(game.hands)) if game.ends_by_the_rules else None
            in_whole_games += len(game.hands) if end else 0
            if (
                end
                and end > place + 1
                and scorer.from_scores(own[end - 1], 0, False).ends_by_the_rules
            ):
                question = question or (
                    f"row {own[end - 1][0].place.rows[0]} may start a game or go on with the one "
                    "above; add --ends gap if it starts one, or else take out the row before it"
                )
            joined.append(part[cuts[place] : cuts[end or place + 1]])
            place = end or place + 1
    in_whole_games += 0 if alone[-1].ends_at else len(every[-1])
    if in_whole_games < _MOSTLY * sum(map(len, firm)):
        whole = sum(game.ends_by_the_rules for game in alone)
        overruns = sum(game.runs_past_its_end for game in alone)
        are_long = len(every) >= _MANY_GAMES and statistics.median(map(len, every)) >= _LONG_PART
        if (are_long and _own_pattern(alone)) or (are_long and not whole and not overruns):
            return every, ""
        if whole < max(overruns, 1):
            return firm, ""
    return joined, question


def of_totals(lines: Sequence[Line], scorer: Scorer, wanted: str | None) -> Parting:
    """Part lines that hold running totals. A game ends only where the totals start again."""
    marks = _firm_marks(lines, wanted)
    parts = _at_marks(lines, marks if wanted or marks & NUMBERED else 0)
    if wanted in (None, TARGET) and not marks & NUMBERED:
        restarts = _Restarts(lines, scorer)
        parts = [game for part in parts for game in restarts.games_in(part)]
    is_told = wanted not in (None, TARGET, NEVER)
    found = _finished(list(map(scorer.from_totals, parts)), scorer, is_told)
    found.ends = [RESTART if sign == TARGET else sign for sign in found.ends]
    return found


class _Restarts:
    """Tells where running totals start again, in a sheet that does not number its games."""

    def __init__(self, lines: Sequence[Line], scorer: Scorer) -> None:
        self._scorer = scorer
        pairs = list(itertools.pairwise(lines))
        self._usual_change = statistics.median([change_between(*pair) for pair in pairs] or [0])
        self._marks = 0  # those at which the totals mostly fall back
        for mark in (AT_GAP, AT_DATE, AT_SIZES):
            falls = [falls_back(last, line) for last, line in pairs if line.mark & mark]
            self._marks |= mark * (sum(falls) > len(falls) / 2)

    def games_in(self, lines: list[Line]) -> Iterator[list[Line]]:
        start, totals = 0, dict[str, int]()
        for place, line in enumerate(lines):
            if place and self._restarts(totals, place - start, lines[place - 1], line):
                yield lines[start:place]
                start, totals = place, {}
            totals |= {n: x for n, x in zip(line.names, line.numbers, strict=True) if x is not None}
        yield lines[start:]

    def _restarts(self, totals: dict[str, int], hands: int, last: Line, line: Line) -> bool:
        scorer, has_fallen = self._scorer, falls_back(last, line)
        is_over = len(totals) > 1 and scorer.checks.is_over(totals.values(), hands)
        is_marked = bool(line.mark & self._marks)
        if not (has_fallen or is_over or is_marked):
            return False
        is_strict = scorer.is_checked and not (line.fault or last.fault)
        can_start = not is_strict or scorer.scores_between({}, line)[1]
        can_follow = not is_strict or scorer.scores_between(totals, line)[1]
        if can_start != can_follow:
            return can_start or (is_over and has_fallen)
        is_steep = hands > 1 and change_between(last, line) > _STEEP_FALL * self._usual_change
        is_steep &= not (is_strict and scorer.checks.usual.is_strict)
        return has_fallen and (is_over or is_marked or is_steep)
