"""The reach task as a PettingZoo environment: one agent for each joint, and one reward for all."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from pettingzoo import ParallelEnv

from marl_arm.envs.single import BOUND, ReachEnv
from marl_arm.errors import InputError, listing


class ParallelReach(ParallelEnv):
    """Agents are named after the joints. Each sees its own two features and the distance."""

    metadata = {"name": "marl_arm_reach_v0", "render_modes": []}  # noqa: RUF012
    render_mode = None

    def __init__(self, env: ReachEnv) -> None:
        self._env, self.state_space = env, env.observation_space
        self.possible_agents = list(env.arm.joint_names)
        self.agents: list[str] = []
        self._features = np.empty(0)
        self.observation_spaces = {
            a: Box(-BOUND, BOUND, (3,), np.float32) for a in self.possible_agents
        }
        self.action_spaces = {a: Box(-1, 1, (1,), np.float32) for a in self.possible_agents}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def state(self) -> np.ndarray:
        """Return all agents' features, as the Gymnasium environment gives them."""
        if not self._features.size:
            raise InputError("no episode has begun; call reset")
        return self._features

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Any]:
        """Draw a new start and a new goal."""
        self.agents = list(self.possible_agents)
        self._features, info = self._env.reset(seed=seed)
        return self._observations(), self._for_all(info)

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        """Move all joints at once."""
        if not self.agents:
            raise InputError("the episode is over, or has not begun; call reset")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"there is no action for {listing(missing)}")
        if wrong := [agent for agent in self.agents if np.size(actions[agent]) != 1]:
            raise InputError(f"the action of {listing(wrong)} must be one number")
        self._features, *shared = self._env.step(np.hstack([actions[a] for a in self.agents]))
        rewards, ended, truncated, infos = map(self._for_all, shared)
        observations = self._observations()
        self.agents = [] if shared[2] else self.agents
        return observations, rewards, ended, truncated, infos

    def _observations(self) -> dict[str, np.ndarray]:
        count = len(self.agents)
        return {a: self._features[[i, count + i, -1]] for i, a in enumerate(self.agents)}

    def _for_all(self, value: Any) -> dict[str, Any]:
        return {agent: copy(value) for agent in self.agents}


def parallel_env(*args: Any, **options: Any) -> ParallelReach:
    """Make the environment. It takes the arguments of `ReachEnv`."""
    return ParallelReach(ReachEnv(*args, **options))
