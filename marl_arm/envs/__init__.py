"""The reach task for other learners, in Gymnasium as `marl_arm/Reach-v0`, and in PettingZoo."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"marl_arm.envs needs the gym extra ({error}): run pip install '.[gym]' in the marl_arm "
        "checkout"
    ) from None

from marl_arm.envs.parallel import ParallelReach, parallel_env
from marl_arm.envs.single import ReachEnv
from marl_arm.envs.task import Shaping

__all__ = ["ParallelReach", "ReachEnv", "Shaping", "parallel_env"]

gymnasium.register("marl_arm/Reach-v0", "marl_arm.envs.single:ReachEnv")
