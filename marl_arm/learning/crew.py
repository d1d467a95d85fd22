"""An observer and its agents in one loop, on one arm or on a batch."""

from collections.abc import Callable, Sequence

from marl_arm.errors import InputError
from marl_arm.learning.agent import JointAgent
from marl_arm.learning.learner import Learner
from marl_arm.learning.memory import Memory
from marl_arm.learning.observers import Observers
from marl_arm.learning.passes import Order, Report
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import BASE_FRAME
from marl_arm.robot.lanes import Lane, Ops, Vector
from marl_arm.robot.limits import Motion


def limb_agents(
    arm: Arm, learners: Sequence[Learner], step: float, xp: Ops
) -> list[list[JointAgent]]:
    """Make the agents of each limb, given a learner for each of the arm's joints."""
    return [
        [
            JointAgent(limb.arm, index, learner, step, xp)
            for index, learner in enumerate(learners[limb.joints])
        ]
        for limb in arm.limbs
    ]


def resolve(agents: Sequence[JointAgent], order: Order) -> Report:
    """Run the two passes that give each agent of a limb its state, and return the root's report.

    Agents come depth first, so a stack holds what is on its way to the next ones.
    """
    frames = [BASE_FRAME]
    reports: list[Report] = []
    for agent in agents:
        frames += agent.descend(order, frames.pop())[::-1]
    for agent in reversed(agents):
        reports.append(agent.ascend(reports))
    return reports[0]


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
        self.observer = Observers(arm, memory, motion, arms, lesson)
        #: Takes the targets and the posture, and returns what may go to the arm.
        self.guard: Callable[[Vector, Vector], Vector] | None = None
        self._learners = learners
        self._limbs = limb_agents(arm, learners, motion.step, self.observer.xp)

    def remodel(self, model: Arm) -> None:
        """Carry on with another geometry."""
        self.observer.remodel(model)
        for agent in self._limbs[0]:
            agent.remodel(model)

    def tick(self, q: Vector, goal: Vector | None, tip: Vector | None, explore: bool) -> Vector:
        """Run the three passes, and return the joints' targets."""
        targets: list[Lane] = []
        learned = False
        for agents, order in zip(
            self._limbs, self.observer.begin(q, goal, tip, explore), strict=True
        ):
            learned |= order.learn
            decisions = [agents[0].open_decision(resolve(agents, order))]
            for agent in agents:
                target, onward = agent.act(decisions.pop())
                targets.append(target)
                decisions += onward[::-1]
        if self.observer.xp.any((total := sum(targets)) != total):
            raise InputError(f"{type(self._learners[0]).__name__} chose a move that is NaN")
        sent = self.guard(targets, q) if self.guard else targets
        self.observer.end(sent)
        if learned:
            for learner in self._learners:
                learner.reflect()
        return sent
