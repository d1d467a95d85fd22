"""The peers' settings. All were chosen on seeds 0 to 3, which the benchmark does not use."""

from benchmarks.compare.arms import PAPER, SNAKE
from benchmarks.compare.broyden import BroydenSettings
from benchmarks.compare.deep_rl import PpoSettings, SacSettings
from benchmarks.compare.pink_peer import PinkSettings
from marl_arm.envs.task import Shaping

#: These three are what `python -m benchmarks.compare.tune` prints.
PINK = {
    PAPER: PinkSettings(lm_damping=0.1, gain=1.0),
    "UR5": PinkSettings(lm_damping=0.01, gain=1.0),
    "Panda": PinkSettings(lm_damping=0.1, gain=1.0),
    "SO-101": PinkSettings(lm_damping=0.1, gain=1.0),
}
PINK_LEAST_TRAVEL = {
    PAPER: PinkSettings(lm_damping=10.0, gain=0.5),
    "UR5": PinkSettings(lm_damping=10.0, gain=1.0),
    "Panda": PinkSettings(lm_damping=10.0, gain=1.0),
    "SO-101": PinkSettings(lm_damping=10.0, gain=1.0),
}
BROYDEN = {
    PAPER: BroydenSettings(damping=1.0, dither=0.3, patience=6),
    "UR5": BroydenSettings(damping=0.1, dither=0.0, patience=6),
    "Panda": BroydenSettings(damping=1.0, dither=0.1, patience=6),
    "SO-101": BroydenSettings(damping=0.01, dither=0.1, patience=6),
}
#: As quick as `PINK`, with much less travel and a few more misses.
PINK_BETWEEN = PinkSettings(lm_damping=1.0, gain=1.0)

#: Chosen for the least experience to 95% at 1%.
DEEP: dict[str, dict[str, PpoSettings | SacSettings]] = {
    PAPER: {
        "PPO": PpoSettings(
            Shaping(gate=None, span=1.0, episode_ticks=100), ticks=50_000, log_std=-0.3
        ),
        "SAC": SacSettings(
            Shaping(gate=None, span=1.0, linear=0.0, effort=0.0, episode_ticks=50),
            ticks=6000,
            arms=8,
            rate=3e-3,
            gamma=0.0,
            updates=8,
            entropy=0.01,
        ),
    },
    SNAKE: {
        "PPO": PpoSettings(
            Shaping(gate=None, span=0.2, episode_ticks=50),
            ticks=100_000,
            width=64,
            rate=3e-3,
            gamma=0.0,
            batch=128,
            epochs=4,
            log_std=0.0,
        ),
    },
}
