"""How strong is a player? This rates a strategy, two versions of one, or the players of records."""

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, Self

from simcore import limits
from simcore.notices import notice
from simcore.players.compiling import PlayerOptions
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.records.following import Record
from simcore.results.judging import GameName, RatingResult
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import optional
from simcore.stats.intervals import lies_below
from simcore.studies.judging.forks import seat_hands_in
from simcore.studies.judging.levels import StrengthScale, place_on_scale
from simcore.studies.judging.regret import Regrets
from simcore.studies.judging.versions import HANDS_AT_ONCE, MOST_HANDS, Comparison, LonePlayer
from simcore.studies.request import Settings, heading_of
from simcore.studies.runner import Session, caught_signals
from simcore.text import parse_count, parse_points

HANDS = 200


class RatingSettings(Settings, frozen=True):
    """A second strategy is the version to compare the first with."""

    kind: ClassVar[str] = "rating"

    hands: int | None = None
    fail_below: float | None = None
    margin: float | None = None
    player: str | None = None  # the one name to rate in the records

    @classmethod
    def read(
        cls,
        *,
        hands: object,
        fail_below: float | str | None,
        margin: float | str | None,
        player: str | None,
        has_rival: bool,
    ) -> Self:
        if margin is not None and not has_rival:
            notice("--margin has no effect without --against.")
        return cls(
            hands=None if hands is None else parse_count(hands, "--hands", limits.GAMES),
            fail_below=parse_points(fail_below, "--fail-below"),
            margin=parse_points(margin, "--margin", least=0) if has_rival else None,
            player=player or None,
        )

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        return [
            *optional("--hands", self.hands),
            *optional("--fail-below", self.fail_below),
            *optional("--against", strategies[1].name if len(strategies) > 1 else None),
            *optional("--margin", self.margin),
            *optional("--player", self.player),
        ]


class Rating:
    """Rates players under one rule set, against `expert` or another learned player."""

    def __init__(
        self,
        rules: RuleSet,
        settings: RatingSettings,
        seed: int,
        session: Session,
        expert: Strategy | None = None,
    ) -> None:
        self._rules, self._settings, self._seed, self._session = rules, settings, seed, session
        self._started = time.perf_counter()
        self._expert = session.adapter.equip(expert or read_strategy(LEARNED), rules)
        self._regrets = Regrets(rules, self._expert, seed, session.adapter.threads)

    def of_records(self, games: Iterator[tuple[GameName, Record]], command: str) -> RatingResult:
        length, rated = self._settings.hands, 0
        hands = itertools.islice(seat_hands_in(games, self._settings.player), length)
        with caught_signals() as interrupted:
            while group := list(itertools.islice(hands, HANDS_AT_ONCE)):
                self._regrets.add([seat for hand in group for seat in hand])
                rated += len(group)
                self._session.adapter.show(f"rating: {rated:,} hands", length and rated / length)
                if interrupted.is_set():
                    break
        return self._result(command, rated, not interrupted.is_set())

    def of_strategies(
        self, strategies: Sequence[Strategy], options: PlayerOptions, command: str
    ) -> RatingResult:
        """Rate a strategy, or two versions of one. The rules must be those of single hands."""
        settings, comparison = self._settings, None
        length = settings.hands or (HANDS if len(strategies) == 1 else MOST_HANDS)
        if len(strategies) > 1:
            first, second = strategies
            comparison = Comparison(
                self._rules, length, settings.margin, settings.fail_below, are_same=first == second
            )
            if first.name == second.name:
                strategies = [first, replace(second, name=f"{second.name} (2)")]
        with contextlib.ExitStack() as stack:
            players = []
            for strategy in strategies:
                own = self._session.adapter.equip(strategy, self._rules)
                player = LonePlayer(own, self._expert, self._rules, self._seed, options)
                players.append(stack.enter_context(contextlib.closing(player)))
            played, is_complete = self._play(players, length, comparison)
        return self._result(command, played, is_complete, players, comparison)

    def _play(
        self, players: Sequence[LonePlayer], length: int, comparison: Comparison | None
    ) -> tuple[int, bool]:
        """Return how many hands were played, and whether that was the end."""
        played, unrated = 0, []
        with caught_signals() as interrupted:
            while played < length and not (comparison and comparison.has_enough()):
                if played and interrupted.is_set():
                    break
                outcomes = [player.play(played) for player in players]
                if comparison:
                    comparison.add(*outcomes)
                # A comparison may take thousands of hands, and regret is slow to measure.
                unrated += [hand for hand, _ in outcomes if not comparison or played < HANDS]
                played += 1
                if played % HANDS_AT_ONCE == 0:
                    self._regrets.add(unrated)
                    unrated = []
                done = None if comparison else played / length
                self._session.adapter.show(f"rating: {played:,} hands", done)
            self._regrets.add(unrated)
        return played, not interrupted.is_set()

    def _result(
        self,
        command: str,
        hands: int,
        is_complete: bool,
        played_alone: Sequence[LonePlayer] = (),
        comparison: Comparison | None = None,
    ) -> RatingResult:
        single = self._rules.for_single_hands()
        scale = self._session.simulate(StrengthScale(single, self._expert, self._seed))
        players = [place_on_scale(each, scale) for each in self._regrets.players()]
        for entry, player in zip(players, played_alone, strict=False):
            entry["ms_per_move"] = player.ms_per_move
        versions = comparison.describe(self._regrets) if comparison else {}
        seconds = time.perf_counter() - self._started
        result: RatingResult = {
            **heading_of("rating", self._seed, command, {"seconds": seconds}, is_complete),
            **self._rules.description(),
            "hands": hands,
            "single_hands": bool(played_alone),
            "players": players,
            "scale": scale,
            **versions,
        }
        if (least := self._settings.fail_below) is not None:
            judged = [result["difference"]] if comparison else [each["edge"] for each in players]
            result["fail_below"] = least
            result["failed"] = any(lies_below(each, least) for each in judged)
        return result
