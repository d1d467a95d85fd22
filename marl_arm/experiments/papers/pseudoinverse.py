"""The first paper's point of comparison. No learner uses it."""

import numpy as np

from marl_arm.robot.arm import Arm


def pseudoinverse_solution(arm: Arm, start: np.ndarray, goal: np.ndarray, held: int) -> np.ndarray:
    """Iterate Δθ = J⁺ Δp in full steps, with the first `held` joints still."""
    q = start.copy()
    for _ in range(50):
        *joints, tip = arm.skeleton(q.tolist())
        jacobian = np.cross([0, 0, 1], tip - np.array(joints[held:])).T
        q[held:] += np.linalg.pinv(jacobian) @ (goal - tip)
    return q
