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
        children: The numbers of the joints that hang on this one. It serves the tips below it.
    """

    order: Order

    def __init__(self, arm: Arm, index: int, learner: Learner, step: float, xp: Ops = ONE) -> None:
        self.index = index
        self.learner = learner
        self._next_model: Arm | None = None
        self._take(arm)
        self.children, self._own = self._perception.children, self._perception.own
        self._full_step = step * arm.joints[index].unit
        self._xp = xp
        self._motion: Vector = ZERO * len(arm.joints[index].hinges[0].tips)
        self._q: Lane = 0.0

    def remodel(self, model: Arm) -> None:
        """Take this joint's axis and place from a learned geometry, from the next tick on."""
        self._next_model = model

    def descend(self, order: Order, frame: Vector) -> list[Vector]:
        """Take the order and the parent's link frame, and return each child's."""
        self.order = order
        if self._next_model is not None:
            self._take(self._next_model)
        return self._perception.place(frame, order.q, self._xp)

    def ascend(self, below: list[Report]) -> Report:
        """Pop the children's reports off a stack, the first child's first, and add this joint."""
        order = self.order
        report = self._perception.join(below)
        motion, report.coupled = self._perception.motion(report.tip, report.coupled)
        if order.learn:
            report.caused, share = self._account(motion, report.caused)
            report.evidence = list(map(add, report.evidence, share)) if report.evidence else share
        self._motion, self._q, self._resolved_tick = motion, order.q[self.index], order.tick
        report.coming = moved(report.coming, motion, order.ahead[self.index])
        return report

    def open_decision(self, report: Report) -> Decision:
        """Turn the whole team's report into the start of the third pass. Only the root can."""
        return Decision(difference(self.order.error, report.coming), report.evidence)

    def act(self, above: Decision) -> tuple[Lane, list[Decision]]:
        """Learn from the last tick and choose. Return the target, and word for each child."""
        order, index, xp = self.order, self.index, self._xp
        error, evidence = above.error, above.evidence
        if evidence:
            self.learner.learn(evidence, order.reward)
        frame, step = self._perception.frames[0], order.step * self._unit
        state = State(
            self._q, frame, self._motion, order.error[self._own], error, step, order.thrift
        )
        start = order.start[index]
        move = xp.clip(self.learner.choose(state, order.explore, xp), -step, step)
        target = xp.clip(start + move, order.low[index], order.high[index])
        error = moved(error, self._motion, start - target)
        onward = []
        for part in self._perception.parts:
            onward.append(Decision(error[part], evidence))
        return target, onward

    def imitate(self, move: Lane) -> None:
        """In place of `act`: take a teacher's move as this agent's own."""
        frame, error = self._perception.frames[0], self.order.error[self._own]
        state = State(self._q, frame, self._motion, error, error, self._full_step)
        self.learner.imitate(state, move, self._xp)

    def _take(self, model: Arm) -> None:
        self._perception = Perception(model, self.index)
        self._unit = model.joints[self.index].unit if model.levers[self.index] else 0.0
        self._resolved_tick = -1
        self._next_model = None
        self.learner.remodel(model)

    def _account(self, motion: Vector, caused: Vector) -> tuple[Vector, Vector]:
        """Add this joint's measured move to the tip motion explained, and work out its share."""
        order = self.order
        move = order.q[self.index] - self._q
        # The lever turns during a move. Its mean over the tick explains the move to second order.
        mean = moved(motion, difference(self._motion, motion), 0.5)
        goal = order.last_error[self._own]
        frame = self._perception.frames[0]
        state = State(self._q, frame, mean, goal, difference(goal, caused), self._full_step)
        share = self.learner.credit(state, move, self._xp)
        if self._resolved_tick != order.tick - 1:
            share = [part * math.nan for part in share]
        return moved(caused, mean, move), share
