"""The batched task as a Stable-Baselines3 environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from stable_baselines3.common.vec_env import VecEnv

from marl_arm.envs.task import ReachTask


class ReachVecEnv(VecEnv):
    """All arms step in one NumPy call. Episodes end only by running out of time."""

    render_mode = None

    def __init__(self, task: ReachTask) -> None:
        self._task = task
        features = Box(-np.inf, np.inf, (task.senses.size,), np.float32)
        super().__init__(task.arms, features, Box(-1, 1, (len(task.arm.joints),), np.float32))

    def reset(self) -> np.ndarray:
        return self._task.reset()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        features, rewards, over = self._task.step(self._actions)
        infos = [
            {"terminal_observation": last, "TimeLimit.truncated": True} if over else {}
            for last in features
        ]
        return self.reset() if over else features, rewards, np.full(self.num_envs, over), infos

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        raise NotImplementedError("the arms of a batch are not separate environments")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
