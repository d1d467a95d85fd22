"""pink: differential inverse kinematics on an exact model, as one quadratic program a tick."""

from dataclasses import dataclass

import numpy as np
import pink
import pinocchio
from pink.limits import ConfigurationLimit, VelocityLimit

from marl_arm.experiments.protocol import MAX_STEP, Controller
from marl_arm.robot.arm import Arm
from marl_arm.robot.rigid_body import build_model

#: A trial has converged when no joint moves more than this in a tick, in radians.
STILL = 1e-6


@dataclass(frozen=True)
class PinkSettings:
    """The frame task's damping and gain."""

    lm_damping: float
    gain: float


class PinkPeer:
    """One position-only frame task, within the joint limits and the protocol's step."""

    def __init__(self, arm: Arm, settings: PinkSettings, stop_early: bool = True) -> None:
        model = build_model(arm)
        tip = pinocchio.SE3(np.eye(3), np.array(arm.tips[0].offset))
        model.addFrame(pinocchio.Frame("goal", model.njoints - 1, 0, tip, pinocchio.OP_FRAME))
        model.lowerPositionLimit, model.upperPositionLimit = arm.lower, arm.upper
        self._limits = [ConfigurationLimit(model), VelocityLimit(model, MAX_STEP * arm.units)]
        self._configuration = pink.Configuration(model, model.createData(), arm.home)
        self._task = pink.FrameTask("goal", 1.0, 0.0, settings.lm_damping, settings.gain)
        self._arm, self._stop_early = arm, stop_early

    def step(self, q: np.ndarray, goal: np.ndarray) -> np.ndarray:
        """Return one arm's next posture."""
        self._configuration.update(q)
        # pink's error is a twist, so any other target orientation would bend the tip's path.
        target = self._configuration.get_transform_frame_to_world("goal")
        target.translation = goal
        self._task.set_target(target)
        move = pink.solve_ik(self._configuration, [self._task], 1.0, "daqp", limits=self._limits)
        return np.asarray(q + move)

    def start(self, goals: np.ndarray) -> Controller:
        """Return a controller that solves for each trial in turn."""
        going = np.ones(len(goals), bool)

        def control(q: np.ndarray, tips: np.ndarray) -> np.ndarray:
            targets = q.copy()
            for trial in np.flatnonzero(going):
                targets[trial] = self.step(q[trial], goals[trial])
            if self._stop_early:
                going[:] = np.abs(targets - q).max(axis=1) > STILL
            return targets

        return control
