"""Many games as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from simcore.engine.observing import OBSERVATION_VERSION
from simcore.errors import InputError, brief
from simcore.runs.episodes import EpisodeRunner
from tricksim._options import read_seed


def observation_box(runner: EpisodeRunner) -> spaces.Box:
    layout, players = runner.observation.layout, runner.rules["players"]
    low, high = np.zeros((2, layout.size(players)), np.float32)
    for field in layout.fields.values():
        low[field.span(players)], high[field.span(players)] = field.low, field.high
    return spaces.Box(low, high)


class VectorEnvironment(VectorEnv[Any, Any, Any]):
    """An episode is a whole game. The step after its end ignores its action, and starts anew."""

    def __init__(self, runner: EpisodeRunner, size: int) -> None:
        self._runner, self.num_envs = runner, size
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.metadata["observation_version"] = OBSERVATION_VERSION
        self.single_observation_space = observation_box(runner)
        self.single_action_space = spaces.Discrete(len(runner.observation.actions))
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i gets the seed `seed + i`, or its own from a list.

        With `options={"reset_mask": mask}`, only the games that the mask marks start anew.
        """
        if others := (options or {}).keys() - {"reset_mask"}:
            raise InputError(f"reset has only the option reset_mask, not {brief(min(others))}")
        is_chosen = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if is_chosen.shape != (self.num_envs,) or is_chosen.dtype != bool:
            raise InputError(
                f"reset_mask needs True or False for each of the {self.num_envs} games"
            )
        observations, masks = self._runner.reset(self._seeds(seed), is_chosen)
        return observations, self._info(masks)

    def _seeds(self, seed: Any) -> list[int | None]:
        """A game whose seed is None goes on with its next deals."""
        if isinstance(seed, list | tuple | range) or np.ndim(seed):
            if len(seed) != self.num_envs:
                raise InputError(f"give one seed, or one for each of the {self.num_envs} games")
            return [None if each is None else read_seed(each) for each in seed]
        if seed is None:
            return [None] * self.num_envs
        super().reset(seed=(first := read_seed(seed)))
        return list(range(first, first + self.num_envs))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        observations, masks, rewards, is_over = self._runner.step(actions)
        is_truncated = np.zeros_like(is_over)
        return observations, rewards[:, 0].copy(), is_over, is_truncated, self._info(masks)

    def _info(self, masks: Any) -> dict[str, Any]:
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}

    def close_extras(self, **_: Any) -> None:
        self._runner.close()
