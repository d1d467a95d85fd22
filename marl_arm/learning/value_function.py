"""The one value function that all joints of the default learner refine."""

from collections.abc import Mapping

import numpy as np

from marl_arm.learning.fuzzy import Partition
from marl_arm.robot.lanes import Lane, Ops, Table, Vector

ALIGNMENT = Partition(-1.0, 1.0, 3)
ACTION = Partition(-1.0, 1.0, 5)

_FORWARD = ACTION.count // 2
#: One value per forward action, alignment set and closeness set (far, close).
_SHAPE = (_FORWARD, ALIGNMENT.count, 2)
SIZE = _FORWARD * ALIGNMENT.count * 2
_RIDGE = 1e-3 * np.eye(SIZE)


def _patches() -> np.ndarray:
    """Map the weights to a bilinear patch for each moving action and each two alignment sets."""
    forward = np.eye(SIZE).reshape(*_SHAPE, SIZE)
    table = np.concatenate([forward[::-1, ::-1], forward])
    table[:, :, 1] -= table[:, :, 0]
    patches = np.stack([table[:, :-1], table[:, 1:] - table[:, :-1]], axis=3)
    return patches.transpose(0, 2, 3, 1, 4).reshape(-1, ALIGNMENT.count - 1, SIZE)


_PATCHES = _patches()


class FittedValues:
    """Q(alignment, closeness, action) over fuzzy sets, fitted by ridge least squares.

    Two facts hold for any joint and are built in: standing still earns nothing, and turning the
    axis round changes nothing, so Q(−a, c, −u) = Q(a, c, u). The fit keeps only sums, so
    samples from several arms add up in any order.
    """

    def __init__(self) -> None:
        self.gram = np.zeros((SIZE, SIZE))
        self.moment = np.zeros(SIZE)
        self._own_ticks = 0
        self.restore({})

    @staticmethod
    def features(
        alignment: Lane, closeness: Lane, action: Lane, scale: Lane, xp: Ops
    ) -> list[Lane]:
        """Return scale · φ, where Q = weights · φ."""
        half, full = ACTION.memberships(abs(action), xp, _FORWARD + 1)
        against, across, along = ALIGNMENT.memberships(
            xp.where(action < 0, -alignment, alignment), xp
        )
        close = scale * closeness
        far = scale - close
        row: list[Lane] = []
        for move in half, full:
            a, b, c = move * against, move * across, move * along
            row += a * far, a * close, b * far, b * close, c * far, c * close
        return row

    def add(self, rows: np.ndarray, rewards: np.ndarray) -> None:
        """Fit again with more samples: `rows` of shape (SIZE, samples), each worth its reward."""
        self.gram += rows @ rows.T
        self.moment += rows @ rewards
        self._own_ticks += len(rewards)
        self._fit()

    def values(self, alignment: Lane, closeness: Lane, xp: Ops) -> Vector:
        """Return the value of each action."""
        cell, x = ALIGNMENT.locate(alignment, xp)
        a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3 = xp.column(
            self._cells, cell
        )
        return (
            a0 + a1 * x + (a2 + a3 * x) * closeness,
            b0 + b1 * x + (b2 + b3 * x) * closeness,
            0.0 * x,
            c0 + c1 * x + (c2 + c3 * x) * closeness,
            d0 + d1 * x + (d2 + d3 * x) * closeness,
        )

    def arrays(self) -> dict[str, np.ndarray]:
        """Return copies of the sums of its own samples."""
        return {
            "gram": self.gram.copy(),
            "moment": self.moment.copy(),
            "ticks": np.array(float(self._own_ticks)),
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take the sums of everyone else's samples."""
        gram, moment, ticks = (arrays.get(name, 0.0) for name in ("gram", "moment", "ticks"))
        self._others = _RIDGE + gram, moment, float(ticks)
        self._fit()

    def _fit(self) -> None:
        gram, moment, ticks = self._others
        weights = np.linalg.solve(self.gram + gram, self.moment + moment)
        self.ticks = self._own_ticks + ticks
        self._cells = Table(_PATCHES @ weights)
