"""The race to 95% at 1%: how much experience and CPU time each learner needs from zero."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from benchmarks.compare.deep_rl import DeepPeer, PpoSettings, SacSettings
from marl_arm import Arm, Team
from marl_arm.experiments.protocol import Score, Trials, evaluate, run_trials

TARGET = 0.95
#: Each checkpoint has this many times the experience of the last, or one update more.
GROWTH = 1.1
#: A checkpoint runs the first `SCREEN` trials, and all of them if that share succeeds.
SCREEN, PROMISING = 100, 0.85
#: Peers are first scored here, and our team gives up here.
PEER_START, TEAM_BUDGET = 100, 3000


@dataclass
class Run:
    """One learner's training from one seed. The crossing is infinite if there was none."""

    ticks: float = math.inf
    seconds: float = math.inf
    #: The experience and the success at 1% at each checkpoint, up to the crossing.
    curve: list[tuple[int, float]] = field(default_factory=list)
    #: The experience and the score when training ended.
    final: tuple[int, Score] | None = None


class Referee:
    """Scores a learner at checkpoints, and stops its CPU clock meanwhile."""

    def __init__(self, trials: int, first: int) -> None:
        self.run = Run()
        self._trials, self._due = trials, float(first)
        self._zero = time.process_time()

    def watch(self, experience: int, score: Callable[[int], Score]) -> None:
        """Take a checkpoint if one is due. `score` runs a given number of trials."""
        if experience < self._due or self.run.ticks < math.inf:
            return
        seconds = time.process_time() - self._zero
        success = score(min(SCREEN, self._trials)).success(0.01)
        if success >= PROMISING:
            success = score(self._trials).success(0.01)
        self.run.curve.append((experience, success))
        if success >= TARGET:
            self.run.ticks, self.run.seconds = experience, seconds
        self._due = GROWTH * experience
        self._zero = time.process_time() - seconds


def race_team(arm: Arm, seed: int, trials: int) -> Run:
    """Train our team."""
    referee = Referee(trials, 1)
    team = Team(arm, seed)
    while team.experience < TEAM_BUDGET:
        referee.watch(team.learn(1).experience, lambda count: evaluate(team, count, seed))
    referee.run.final = team.experience, evaluate(team, trials, seed)
    return referee.run


def race_peer(arm: Arm, settings: PpoSettings | SacSettings, seed: int, trials: int) -> Run:
    """Train a deep-RL peer to the end of its budget."""
    # The first training in a process loads parts of PyTorch, which is no cost of learning.
    DeepPeer(arm, replace(settings, ticks=2 * PEER_START), seed).train(lambda _: True)
    referee = Referee(trials, PEER_START)
    peer = DeepPeer(arm, settings, seed)

    def score(count: int) -> Score:
        return run_trials(arm, Trials.draw(arm, count, seed), peer.start)

    def watch(experience: int) -> bool:
        referee.watch(experience, score)
        return True

    peer.train(watch)
    referee.run.final = peer.model.num_timesteps, score(trials)
    return referee.run
