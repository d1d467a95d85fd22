"""Noticing a joint that has locked or slowed.

A joint is *strained* while its target is as far ahead of it as is allowed. If it stays strained
and does not move, it is locked. If it moves far less than the arm's joints can, it is slow.
"""

from collections.abc import Sequence

from marl_arm.robot.lanes import Lane, Ops, Vector

#: The ticks from one check to the next.
INTERVAL = 4
#: How many checks in a row must find a joint strained. Both outlast a servo's delay.
CHECKS_TO_LOCK, CHECKS_TO_SLOW = 3, 4
#: Shares of `max_step`: the gap of a strained joint, and the most that a locked one stirs.
STRAINED, STILL = 0.8, 0.12
#: A joint is slow below this share of the best speed seen, and well again above twice that.
SLOW = 0.25
#: A locked joint is nudged, for a few checks in each cycle, to find out whether it is free again.
NUDGE, NUDGE_CHECKS, CYCLE = 0.3, 2, 16


class Health:
    """Watches each joint of one arm, or of a batch. `leads` is each joint's `max_step`."""

    def __init__(self, leads: Sequence[float], q: Vector, xp: Ops) -> None:
        self._leads, self._xp, self._q = leads, xp, q
        self._checks = 0
        self._best: Lane = 0.0
        #: Per joint: the checks in a row that found it strained, signed by the direction.
        self._strain = [0.0 * position for position in q]
        #: Per joint: where it has stood under strain, and for how many checks.
        self._anchors = list(q)
        self._stood = list(self._strain)
        self.locked: list[Lane] = [strain > 0 for strain in self._strain]
        self.slow = list(self.locked)
        self.any_locked = False

    def check(self, q: Vector, sent: Vector, jumped: Lane) -> None:
        """Look at the arm again. `jumped` says where someone else has moved it since."""
        xp = self._xp
        self._checks += 1
        speeds = [abs(a - b) / lead for a, b, lead in zip(q, self._q, self._leads, strict=True)]
        for speed in speeds:
            self._best = xp.maximum(self._best, xp.where(jumped, 0.0, speed))
        for joint, (speed, lead) in enumerate(zip(speeds, self._leads, strict=True)):
            gap, strain = (sent[joint] - q[joint]) / lead, self._strain[joint]
            push = 1.0 * (gap > STRAINED) - 1.0 * (gap < -STRAINED)
            self._strain[joint] = strain = strain * (strain * push > 0) + push
            anchored = self.locked[joint] | (abs(strain) > 1)
            self._anchors[joint] = xp.where(anchored, self._anchors[joint], q[joint])
            still = abs(q[joint] - self._anchors[joint]) < STILL * lead
            self._stood[joint] = (self._stood[joint] + 1) * (still & anchored)
            locked = still & (self.locked[joint] | (self._stood[joint] >= CHECKS_TO_LOCK - 1))
            slow = (speed < SLOW * self._best) & (abs(strain) >= CHECKS_TO_SLOW)
            self._anchors[joint] = xp.where(still, self._anchors[joint], q[joint])
            self.locked[joint] = locked
            self.slow[joint] = slow | (self.slow[joint] & (speed < 2 * SLOW * self._best))
        self._q = q
        self.any_locked = any(map(xp.any, self.locked))

    @property
    def nudge(self) -> float:
        """How far to push a locked joint now, as a share of `max_step`."""
        cycle, check = divmod(self._checks, CYCLE)
        return 0.0 if check < CYCLE - NUDGE_CHECKS else NUDGE if cycle % 2 else -NUDGE

    def findings(self, arm: int) -> dict[int, str]:
        """Say `locked` or `slow` for each of one arm's joints that is either."""
        flags = zip(self._xp.pick(self.locked, arm), self._xp.pick(self.slow, arm), strict=True)
        return {
            j: "locked" if locked else "slow"
            for j, (locked, slow) in enumerate(flags)
            if locked or slow
        }
