"""Execution: what each joint may be told, allowing for commands that are still under way.

Targets build on the last command, not on the measured position. So a servo that lags does not
slow the arm to a crawl, and one that sags does not drift. The gap between command and measurement
has two parts: motion that is still to come, and an *offset* that the servo will never close.
"""

from operator import sub

from marl_arm.learning.health import INTERVAL, Health
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Lane, Ops, Vector
from marl_arm.robot.limits import CommandLimits, Motion

#: A gap that has stood for this many ticks is an offset. It must exceed the servos' delay.
PATIENCE = 8
#: A move of more than this many times `max_step` in one tick was not commanded.
JUMP = 2.5


#: The per-joint fields of an `Order`: start, low, high and ahead.
Window = tuple[list[Lane], list[Lane], list[Lane], list[Lane]]


class Execution:
    """The commands sent to one arm, or to a batch, and how far the joints have followed them."""

    def __init__(self, arm: Arm, motion: Motion, xp: Ops) -> None:
        self._xp = xp
        self._limits = CommandLimits(arm, motion, xp)
        self._bounds = self._limits.joints
        self._jumps = [JUMP * lead for _, _, lead, _ in self._bounds]
        self._steps = [step for _, _, _, step in self._bounds]
        #: The share of the error that the agents aim to close in a tick, so that they can brake.
        self.gain = 1 / motion.ramp
        self._q: Vector = ()
        self._age = 0

    def observe(self, q: Vector) -> Lane:
        """Take a measurement. Return where the arm is new, or was moved by someone else."""
        xp, fresh = self._xp, not self._q
        if fresh:
            self._q = self._sent = self._sent_before = self._q_mark = self._sent_mark = q
            self.health = Health([lead for _, _, lead, _ in self._bounds], q, xp)
            self._jumped: Lane = False
            self._offset: Vector = [0.0 * position for position in q]
        jumped = fresh
        for position, before, jump in zip(q, self._q, self._jumps, strict=True):
            jumped = jumped | (abs(position - before) > jump)
        self._q = q
        if xp.any(jumped):
            self._sent = [xp.where(jumped, a, b) for a, b in zip(q, self._sent, strict=True)]
            self._offset = [xp.where(jumped, 0.0, offset) for offset in self._offset]
            self._sent_before = self._sent
            self._jumped = self._jumped | jumped
        return jumped

    def record(self, sent: Vector) -> None:
        """Take note of the targets that really went to the arm.

        No command waits on this, so here is also where the last measurement is judged.
        """
        self._age += 1
        if self._age % INTERVAL == 0:
            self.health.check(self._q, self._sent, self._jumped)
            self._jumped = False
        if self._age % PATIENCE == 0:
            self._absorb_standing_gaps()
        self._sent_before, self._sent = self._sent, sent

    @property
    def started(self) -> bool:
        """Whether a measurement has come."""
        return bool(self._q)

    def planned(self, arm: int) -> list[float]:
        """Return the posture in which one arm of the batch will come to rest."""
        return list(map(sub, self._xp.pick(self._sent, arm), self._xp.pick(self._offset, arm)))

    def locked(self, arm: int) -> list[int]:
        """List one arm's locked joints."""
        if not self.health.any_locked:
            return []
        return [j for j, locked in enumerate(self._xp.pick(self.health.locked, arm)) if locked]

    def toward(self, waypoint: Vector) -> Vector:
        """Return one tick's move along the straight line in joint space to a posture."""
        maximum, ticks, gaps = self._xp.maximum, 1.0, []
        for goal, sent, offset, step in zip(
            waypoint, self._sent, self._offset, self._steps, strict=True
        ):
            gaps.append(goal - sent + offset)
            ticks = maximum(ticks, abs(gaps[-1]) / step)
        return [gap / ticks for gap in gaps]

    def repeat(self, share: Lane) -> Vector:
        """Return a share of the last tick's move."""
        return [share * (a - b) for a, b in zip(self._sent, self._sent_before, strict=True)]

    def window(self, drift: Vector, active: Lane) -> Window:
        """Work out each joint's bounds, and its target if it only makes the move `drift`."""
        clip, gain, starts, aheads = self._xp.clip, self.gain, [], []
        lows, highs = self._limits.ranges(self._q, self._sent, self._sent_before)
        for q, sent, offset, move, low, high in zip(
            self._q, self._sent, self._offset, drift, lows, highs, strict=True
        ):
            starts.append(start := clip(sent + move, low, high))
            aheads.append(start - sent + gain * (sent - offset - q))
        window = starts, lows, highs, aheads
        if self.health.any_locked:
            self._leave_locked_joints(window, active)
        return window

    def _leave_locked_joints(self, window: Window, active: Lane) -> None:
        """Stop pushing a locked joint, but for a nudge now and then while the arm is `active`."""
        xp, health, offsets = self._xp, self.health, list(self._offset)
        for joint, locked in enumerate(health.locked):
            q, sent, (lower, upper, lead, step) = (
                self._q[joint],
                self._sent[joint],
                self._bounds[joint],
            )
            rest = xp.clip(
                q + active * health.nudge * lead, xp.minimum(lower, q), xp.maximum(upper, q)
            )
            rest = xp.clip(xp.clip(rest, sent - step, sent + step), q - lead, q + lead)
            for fixed, field in zip((rest, rest, rest, 0.0), window, strict=True):
                field[joint] = xp.where(locked, fixed, field[joint])
            offsets[joint] = xp.where(locked, rest - q, offsets[joint])
        self._offset = offsets

    def _absorb_standing_gaps(self) -> None:
        offsets = []
        for q, sent, offset, q_mark, sent_mark in zip(
            self._q, self._sent, self._offset, self._q_mark, self._sent_mark, strict=True
        ):
            stir = abs(q - q_mark) + abs(sent - sent_mark)
            offsets.append(self._xp.where(2 * stir < abs(sent - offset - q), sent - q, offset))
        self._offset, self._q_mark, self._sent_mark = offsets, self._q, self._sent
