"""The functions that make environments, which need the `rl` extra only when they are called."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from simcore import limits
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, unknown
from simcore.players.choosing import observation_in
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.rules.ruleset import RuleSet, RulesSource, notice_idle_keys
from simcore.runs.episodes import EpisodeRunner
from simcore.text import parse_count
from tricksim._options import Changes, Count, Specs, read_strategies, seat_others, with_settings
from tricksim._reports.output.progress import progress_bar

if TYPE_CHECKING:
    from tricksim._gymnasium import VectorEnvironment
    from tricksim._pettingzoo import TableEnvironment

_REWARDS = ("points", "win")


def env(
    rules: RulesSource = DEFAULT_PRESET,
    *,
    set: Changes | None = None,
    reward: str = "points",
    render_mode: str | None = None,
) -> "TableEnvironment":
    """A PettingZoo AEC environment with an agent at every seat."""
    with _needs_extra():
        from tricksim._pettingzoo import TableEnvironment
    chosen = _read_rules(rules, set)
    return TableEnvironment(_runner(chosen, 1, [None] * chosen["players"], reward), render_mode)


def vector_env(
    rules: RulesSource = DEFAULT_PRESET,
    n: Count = 256,
    others: Specs = "heuristic",
    *,
    set: Changes | None = None,
    reward: str = "points",
) -> "VectorEnvironment":
    """A Gymnasium vector environment of `n` games, each with the learner at seat 0.

    `others` take the seats from its left round.
    """
    with _needs_extra():
        from tricksim._gymnasium import VectorEnvironment
    chosen, size = _read_rules(rules, set), parse_count(n, "n", limits.ENVIRONMENT_GAMES)
    lineup = seat_others(read_strategies(others), chosen["players"], 0)
    with progress_bar() as show:
        adapter = Adapter(show=show)
        lineup = [each and adapter.equip(each, chosen) for each in lineup]
    return VectorEnvironment(_runner(chosen, size, lineup, reward), size)


def observation_fields(rules: RulesSource = DEFAULT_PRESET) -> dict[str, slice]:
    """Where each field lies in an observation. That depends on the game and its players."""
    chosen = with_settings(rules, None).checked()
    fields = observation_in(chosen.family).layout.fields
    return {name: field.span(chosen["players"]) for name, field in fields.items()}


def _read_rules(rules: RulesSource, settings: Changes | None) -> RuleSet:
    chosen = with_settings(rules, settings).checked()
    notice_idle_keys([chosen])
    return chosen


def _runner(rules: RuleSet, size: int, lineup: list[Strategy | None], reward: str) -> EpisodeRunner:
    if reward not in _REWARDS:
        raise unknown("reward", reward, _REWARDS)
    return EpisodeRunner(rules, size, lineup, reward == "win")


@contextlib.contextmanager
def _needs_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"the environments need the extra rl ({error}); "
            'install it with: pip install "gymnasium>=1.1" pettingzoo'
        ) from None
