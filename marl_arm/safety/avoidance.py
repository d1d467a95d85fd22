"""Bending a move so that it slides along what is in its way, and proving that it can stop."""

import numpy as np

from marl_arm.safety.clearance import Clearance

ROUNDS = 12


class Avoidance:
    """Keeps a stream of commands clear. `ramp` is the ticks that braking from full speed takes."""

    def __init__(self, clearance: Clearance, steps: np.ndarray, ramp: float) -> None:
        self._clearance, self._steps, self._ramp = clearance, steps, ramp
        #: A lower bound on each pair's distance at `_q`, so that far pairs cost nothing.
        self._distances = np.full(len(clearance.margins), -np.inf)
        self._q = np.zeros(len(steps))
        #: The pair that last bent or stopped a move, or an empty text.
        self.obstacle = ""

    def bend(
        self, q: np.ndarray, move: np.ndarray, low: np.ndarray, high: np.ndarray
    ) -> np.ndarray | None:
        """Return a move from `q` within the bounds, after which the arm can still brake in time.

        Return None if there is none. The arm must then brake along its last move, which is safe.
        """
        clearance, horizon = self._clearance, self._ramp + 1
        if not move.any():
            return move
        self._distances -= clearance.levers @ np.abs(q - self._q)
        self._q = q
        sweep = clearance.levers @ np.maximum(np.abs(low), np.abs(high)) * horizon
        pairs = np.flatnonzero(self._distances - sweep < clearance.margins)
        self.obstacle = ""
        if not len(pairs):
            return move
        self._distances[pairs] = now = clearance.distances(q, pairs.tolist())
        gradients = clearance.gradients(q, pairs.tolist())
        # A pair may close a share of its spare distance. One that has none must open as it slides.
        spare = now - clearance.margins[pairs]
        least = np.minimum(-spare / horizon, 0.1 * np.abs(gradients) @ np.abs(move))
        for _ in range(ROUNDS):
            shortfall = least - gradients @ move
            if shortfall[worst := shortfall.argmax()] < 1e-7:
                break
            self.obstacle, push = (
                clearance.describe(pairs[worst]),
                gradients[worst] * self._steps**2,
            )
            move = (move + push * shortfall[worst] / (push @ gradients[worst] + 1e-18)).clip(
                low, high
            )
        ticks_to_stop = np.max(np.abs(move) / self._steps) * self._ramp
        if clearance.is_safe(q, move * (1 + ticks_to_stop / 2), pairs, now):
            return move
        self.obstacle = self.obstacle or clearance.describe(pairs[spare.argmin()])
        return None
