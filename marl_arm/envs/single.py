"""The reach task as a Gymnasium environment: one agent moves all the joints."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box

from marl_arm.checks import vectors
from marl_arm.envs.task import ReachTask, Shaping
from marl_arm.errors import InputError
from marl_arm.files import FilePath, shipped
from marl_arm.learning.plan import TOLERANCE
from marl_arm.robot.arm import PAPER_ARM, Arm

#: No feature comes near this: they are lengths over reach.
BOUND = 1e3


class ReachEnv(Env):
    """An episode is a trial of the reach protocol. It is truncated, and never terminates."""

    def __init__(
        self,
        robot: Arm | FilePath | None = None,
        tip: str | Sequence[str] | None = None,
        base: str | None = None,
        shaping: Shaping | None = None,
        render_mode: None = None,
        xacro_args: Mapping[str, object] | None = None,
    ) -> None:
        if not isinstance(shaping, Shaping | None):
            raise InputError(f"shaping must be a Shaping, not {shaping!r}")
        self.arm = (
            robot
            if isinstance(robot, Arm)
            else Arm.from_urdf(robot or shipped(PAPER_ARM), tip, base, xacro_args)
        )
        self._task = ReachTask(self.arm, shaping or Shaping(), 1, self.np_random)
        self.observation_space = Box(-BOUND, BOUND, (self._task.senses.size,), np.float32)
        self.action_space = Box(-1, 1, (len(self.arm.joints),), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Draw a new start and a new goal."""
        super().reset(seed=seed)
        self._task.rng = self.np_random
        return self._task.reset()[0], self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Move each joint by its share of a full step."""
        if (actions := vectors("the action", action, len(self.arm.joints))).ndim > 1:
            raise InputError(f"the action must be one row, but has shape {actions.shape}")
        features, rewards, over = self._task.step(actions[None])
        return features[0], float(rewards[0]), False, over, self._info()

    def _info(self) -> dict[str, Any]:
        task = self._task
        distance = float(task.view.distances[0])
        state = {"q": task.q[0].copy(), "goal": task.goals[0].copy()}
        return state | {"distance": distance, "is_success": distance <= TOLERANCE}
