"""An arm whose servos are late, slow, saggy and noisy."""

import numpy as np


class Servos:
    def __init__(self, arm, q, delay=0, follow=1.0, sag=0.0, noise=0.0):
        self.arm, self.q = arm, np.array(q)
        self.follow, self.sag, self.noise = follow, sag, noise * arm.reach
        self.queue = [self.q] * delay
        self.rng = np.random.default_rng(0)

    def tip(self):
        tip = self.arm.tip(self.q)
        return tip + self.noise * self.rng.standard_normal(tip.shape)

    def run(self, team, goal, ticks, explore=False):
        """Return every target that the team gave."""
        targets = []
        for _ in range(ticks):
            targets.append(team.step(self.q, goal, self.tip(), explore))
            self.queue.append(targets[-1])
            self.q = self.q + self.follow * (self.queue.pop(0) - self.sag * np.cos(self.q) - self.q)
        return np.array(targets)

    def error(self, goal):
        return np.linalg.norm(self.arm.tip(self.q) - goal, axis=-1) / self.arm.reach
