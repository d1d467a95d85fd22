"""The joint agent: a plain object, which `Team` and the ROS nodes both drive."""

import math
from operator import add

from marl_arm.learning.learner import Learner
from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.learning.perception import Perception, State
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, ZERO, Lane, Ops, Vector, difference, moved


class JointAgent:
    """One joint's agent. Each tick it is called three times, in this order.

    1. `descend`: link frames go down the hierarchy.
    2. `ascend`: the tip comes back up, which completes the agent's state.
    3. `act`: actions are chosen from the top down, each agent hearing those above it.

    Attributes:
        parent, child: The neighbours' joint numbers, or None at an end of the hierarchy.
    """

    order: Order

    def __init__(self, arm: Arm, index: int, learner: Learner, step: float, xp: Ops = ONE) -> None:
        self.index = index
        self.parent = index - 1 if index > 0 else None
        self.child = index + 1 if index + 1 < len(arm.joints) else None
        self.learner = learner
        self._perception = Perception(arm, index)
        self._unit = arm.joints[index].unit if arm.levers[index] else 0.0
        self._full_step = step * arm.joints[index].unit
        self._xp = xp
        self._motion: Vector = ZERO
        self._q: Lane = 0.0
        self._resolved_tick = -1

    def descend(self, order: Order, frame: Vector) -> Vector:
        """Take the order and the parent's link frame, and return this link's frame."""
        self.order = order
        return self._perception.place(frame, order.q, self._xp)

    def ascend(self, below: Report | None) -> Report:
        """Take the child's report, if there is a child, and add this joint to it."""
        order = self.order
        below = below or Report(self._perception.tip(), ZERO, ZERO, (), ())
        tip, coming, caused, evidence, coupled = below
        motion, coupled = self._perception.motion(tip, coupled)
        if order.learn:
            caused, share = self._account(motion, caused)
            evidence = list(map(add, evidence, share)) if evidence else share
        self._motion, self._q, self._resolved_tick = motion, order.q[self.index], order.tick
        return Report(
            tip, moved(coming, motion, order.ahead[self.index]), caused, evidence, coupled
        )

    def open_decision(self, report: Report) -> Decision:
        """Turn the whole team's report into the start of the third pass. Only the root can."""
        return Decision(difference(self.order.error, report.coming), report.evidence)

    def act(self, above: Decision) -> tuple[Lane, Decision]:
        """Learn from the last tick and choose. Return the target, and word for the child."""
        order, index, xp = self.order, self.index, self._xp
        error, evidence = above
        if evidence:
            self.learner.learn(evidence, order.reward)
        frame, step = self._perception.frames[0], order.step * self._unit
        state = State(self._q, frame, self._motion, order.error, error, step, order.thrift)
        start = order.start[index]
        move = self.learner.choose(state, order.explore, xp)
        target = xp.clip(start + move, order.low[index], order.high[index])
        return target, Decision(moved(error, self._motion, start - target), evidence)

    def imitate(self, move: Lane) -> None:
        """In place of `act`: take a teacher's move as this agent's own."""
        frame, error = self._perception.frames[0], self.order.error
        state = State(self._q, frame, self._motion, error, error, self._full_step)
        self.learner.imitate(state, move, self._xp)

    def _account(self, motion: Vector, caused: Vector) -> tuple[Vector, Vector]:
        """Add this joint's measured move to the tip motion explained, and work out its share."""
        order = self.order
        move = order.q[self.index] - self._q
        # The lever turns during a move. Its mean over the tick explains the move to second order.
        mean = moved(motion, difference(self._motion, motion), 0.5)
        error = difference(order.last_error, caused)
        frame = self._perception.frames[0]
        state = State(self._q, frame, mean, order.last_error, error, self._full_step)
        share = self.learner.credit(state, move, self._xp)
        if self._resolved_tick != order.tick - 1:
            share = [part * math.nan for part in share]
        return moved(caused, mean, move), share
