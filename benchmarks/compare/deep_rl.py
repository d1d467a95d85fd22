"""PPO and SAC from Stable-Baselines3, trained on the batched task."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from benchmarks.compare.vec_env import ReachVecEnv
from marl_arm.envs.task import ReachTask, Senses, Shaping
from marl_arm.experiments.protocol import Controller
from marl_arm.learning.seeds import Stream, generator
from marl_arm.robot.arm import Arm


@dataclass(frozen=True)
class PpoSettings:
    """PPO with two hidden layers. The learning rate falls linearly to zero over `ticks`."""

    shaping: Shaping
    ticks: int
    arms: int = 32
    width: int = 32
    rate: float = 4e-3
    gamma: float = 0.5
    rollout: int = 8
    batch: int = 64
    epochs: int = 8
    log_std: float = -2.0
    entropy: float = 0.0
    clip: float = 0.2

    def build(self, env: ReachVecEnv, seed: int) -> BaseAlgorithm:
        return PPO(
            "MlpPolicy",
            env,
            learning_rate=lambda left: self.rate * max(left, 0.0),
            n_steps=self.rollout,
            batch_size=self.batch,
            n_epochs=self.epochs,
            gamma=self.gamma,
            gae_lambda=0.0,
            clip_range=self.clip,
            ent_coef=self.entropy,
            policy_kwargs={
                "net_arch": [self.width] * 2,
                "activation_fn": torch.nn.SiLU,
                "log_std_init": self.log_std,
            },
            seed=seed,
            device="cpu",
        )


@dataclass(frozen=True)
class SacSettings:
    """SAC with two hidden layers, and `updates` gradient steps for each tick of the batch."""

    shaping: Shaping
    ticks: int
    arms: int = 1
    width: int = 64
    rate: float = 1e-3
    gamma: float = 0.5
    batch: int = 128
    updates: int = 1
    entropy: str | float = "auto"

    def build(self, env: ReachVecEnv, seed: int) -> BaseAlgorithm:
        return SAC(
            "MlpPolicy",
            env,
            learning_rate=self.rate,
            buffer_size=self.ticks + self.arms,
            batch_size=self.batch,
            gamma=self.gamma,
            gradient_steps=self.updates,
            ent_coef=self.entropy,
            policy_kwargs={"net_arch": [self.width] * 2},
            seed=seed,
            device="cpu",
        )


class DeepPeer:
    """One network that moves all of an arm's joints."""

    def __init__(self, arm: Arm, settings: PpoSettings | SacSettings, seed: int) -> None:
        torch.set_num_threads(1)
        task = ReachTask(arm, settings.shaping, settings.arms, generator(seed, Stream.PRACTICE))
        self.senses: Senses = task.senses
        self.model = settings.build(ReachVecEnv(task), seed)
        self.model.set_logger(Logger(None, []))
        self._ticks = settings.ticks

    def train(self, watch: Callable[[int], bool]) -> None:
        """Train for as long as `watch`, which is told the experience after each update, agrees."""
        self.model.learn(self._ticks, _Watcher(watch))

    def start(self, goals: np.ndarray) -> Controller:
        """Return the policy, without its exploring noise, for a batch of goals."""

        def control(q: np.ndarray, tips: np.ndarray) -> np.ndarray:
            view = self.senses.look(q, goals)
            return q + view.moves(self.model.predict(view.features, deterministic=True)[0])

        return control


class _Watcher(BaseCallback):
    """Looks in between an update and the next rollout, so that no unused tick is charged."""

    def __init__(self, watch: Callable[[int], bool]) -> None:
        super().__init__()
        self._watch, self._going = watch, True

    def _on_rollout_start(self) -> None:
        self._going = self._watch(self.model.num_timesteps)

    def _on_step(self) -> bool:
        return self._going

    def _on_training_end(self) -> None:
        if self._going:
            self._watch(self.model.num_timesteps)
