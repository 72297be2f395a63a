"""One game as a PettingZoo environment, with an agent at every seat."""

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from simcore.engine.observing import OBSERVATION_VERSION
from simcore.errors import InputError, brief, unknown
from simcore.runs.episodes import EpisodeRunner
from tricksim._gymnasium import observation_box
from tricksim._options import read_seed
from tricksim._reports.games.records import table_text

_RENDER_MODES = ["ansi", "human"]


class TableEnvironment(AECEnv):  # type: ignore[misc]
    """An episode is a whole game."""

    def __init__(self, runner: EpisodeRunner, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown("render_mode", render_mode, _RENDER_MODES)
        self._runner, self.render_mode = runner, render_mode
        self.metadata = {
            "name": f"tricksim_v{OBSERVATION_VERSION}",
            "observation_version": OBSERVATION_VERSION,
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        players, actions = runner.rules["players"], len(runner.observation.actions)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(runner), action_mask=spaces.MultiBinary(actions)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """PettingZoo requires that any `options` are accepted."""
        self._runner.reset([None if seed is None else read_seed(seed)], [True])
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._go_on()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in self.possible_agents:
            raise unknown("agent", agent, self.possible_agents)
        observations, masks = self._runner.observe(self.possible_agents.index(agent))
        return {"observation": observations[0], "action_mask": masks[0]}

    def step(self, action: Any) -> None:
        if self._runner.state().winners:
            if action is not None or not self.agents:
                raise InputError(
                    f"the game is over; step each agent with None, not {brief(action)}, then reset"
                )
            self._was_dead_step(action)
            return
        _, _, rewards, is_over = self._runner.step([action])
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, rewards[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(is_over[0]))
        self._accumulate_rewards()
        self._go_on()

    def _go_on(self) -> None:
        self.agent_selection = self.possible_agents[self._runner.state().to_move]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table, with every hand shown."""
        text = table_text(self._runner.state(), self._runner.rules)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        self._runner.close()
