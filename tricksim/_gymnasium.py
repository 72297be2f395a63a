"""Many games as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from simcore.errors import InputError
from simcore.games.observing import ACTION_COUNT, LAYOUT, OBSERVATION_VERSION
from simcore.runs.episodes import EpisodeRunner
from tricksim._options import read_seed


def observation_box(players: int) -> spaces.Box:
    low, high = np.zeros((2, LAYOUT.size(players)), np.float32)
    for field in LAYOUT.fields.values():
        low[field.span(players)], high[field.span(players)] = field.low, field.high
    return spaces.Box(low, high)


class VectorEnvironment(VectorEnv[Any, Any, Any]):
    """An episode is a whole game. The step after its end ignores its action, and starts anew."""

    def __init__(self, runner: EpisodeRunner, size: int) -> None:
        self._runner, self._is_seeded, self.num_envs = runner, False, size
        self.metadata = {
            "autoreset_mode": AutoresetMode.NEXT_STEP,
            "observation_version": OBSERVATION_VERSION,
        }
        self.single_observation_space = observation_box(runner.rules["players"])
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i gets the seed `seed + i`, or its own from a list."""
        if options:
            raise InputError(f"reset takes no options, not {', '.join(map(str, options))}")
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise InputError(f"give one seed, or one for each of the {self.num_envs} games")
            self._runner.seed([read_seed(each) for each in seed])
        elif seed is not None or not self._is_seeded:
            super().reset(seed=(first := read_seed(seed)))
            self._runner.seed(range(first, first + self.num_envs))
        self._is_seeded = True
        observations, masks = self._runner.reset()
        return observations, self._info(masks)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        observations, masks, rewards, is_over = self._runner.step(actions)
        return (
            observations,
            rewards[:, 0].copy(),
            is_over,
            np.zeros_like(is_over),
            self._info(masks),
        )

    def _info(self, masks: Any) -> dict[str, Any]:
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}

    def close_extras(self, **_: Any) -> None:
        self._runner.close()
