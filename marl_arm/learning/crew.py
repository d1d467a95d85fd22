"""An observer and its agents in one loop, on one arm or on a batch."""

from collections.abc import Callable, Sequence

from marl_arm.learning.agent import JointAgent
from marl_arm.learning.learner import Learner
from marl_arm.learning.memory import Memory
from marl_arm.learning.observer import Observer
from marl_arm.learning.passes import Order, Report
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import BASE_FRAME
from marl_arm.robot.lanes import Vector
from marl_arm.robot.limits import Motion


def resolve(agents: Sequence[JointAgent], order: Order) -> Report:
    """Run the two passes that give each agent its state, and return the root's report."""
    frame, report = BASE_FRAME, None
    for agent in agents:
        frame = agent.descend(order, frame)
    for agent in agents[:0:-1]:
        report = agent.ascend(report)
    return agents[0].ascend(report)


class Crew:
    """The in-process twin of the ROS graph. Several crews can share what one team has learned."""

    def __init__(
        self,
        arm: Arm,
        learners: Sequence[Learner],
        memory: Memory,
        arms: int | None = None,
        lesson: Vector | None = None,
        motion: Motion | None = None,
    ) -> None:
        motion = motion or Motion(memory.settings.max_step, memory.settings.max_step)
        self.arms, self.lesson = arms, lesson
        self.observer = Observer(arm, memory, motion, arms, lesson)
        #: Takes the targets and the posture, and returns what may go to the arm.
        self.guard: Callable[[Vector, Vector], Vector] | None = None
        self._agents = [
            JointAgent(arm, index, learner, motion.step, self.observer.xp)
            for index, learner in enumerate(learners)
        ]

    def tick(self, q: Vector, goal: Vector | None, tip: Vector | None, explore: bool) -> Vector:
        """Run the three passes, and return the joints' targets."""
        agents, order = self._agents, self.observer.begin(q, goal, tip, explore)
        decision, targets = agents[0].open_decision(resolve(agents, order)), []
        for agent in agents:
            target, decision = agent.act(decision)
            targets.append(target)
        sent = self.guard(targets, q) if self.guard else targets
        self.observer.end(sent)
        if order.learn:
            for agent in agents:
                agent.learner.reflect()
        return sent
