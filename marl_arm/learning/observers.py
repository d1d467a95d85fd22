"""The observer of a whole arm: one `Observer` for each limb, seen from outside as one."""

from marl_arm.learning.memory import Memory
from marl_arm.learning.observer import Observer
from marl_arm.learning.passes import Order
from marl_arm.learning.plan import Status
from marl_arm.learning.sensing import Sensing
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector
from marl_arm.robot.limits import Motion

#: The whole arm has the first of these that any limb has.
_PRECEDENCE = (Status.EXPLORING, Status.REACHING, Status.BLOCKED, Status.WAITING, Status.REACHED)


class Observers:
    """Limbs share no joint, so each has its own reward, road map and plan.

    One finger's detour thus leaves the others on their goals.
    """

    def __init__(
        self,
        arm: Arm,
        memory: Memory,
        motion: Motion,
        arms: int | None = None,
        lesson: Vector | None = None,
    ) -> None:
        self._memory, self._arms = memory, arms or 1
        self._limbs = [
            (
                Observer(limb.arm, memory, road_map, motion, arms, lesson and lesson[limb.lanes]),
                limb,
            )
            for limb, road_map in zip(arm.limbs, memory.road_maps, strict=True)
        ]
        self.xp = self._limbs[0][0].xp
        self._explore = False
        self.sensing = Sensing(arm, memory.body, self.xp)

    def begin(
        self, q: Vector, goal: Vector | None, tip: Vector | None, explore: bool
    ) -> list[Order]:
        """Open a tick, and return each limb's order. Without `tip`, it comes from `sensing`."""
        body = self._memory.body
        if explore and body.model is None:
            body.explore_blindly()
        if body.fault:
            goal, explore = None, False
        elif body.doubted and not body.usable:
            goal = None
        self._explore, tip = explore, tip or self.sensing.tips(q)
        return [
            observer.begin(q[joints], goal and goal[lanes], tip and tip[lanes], explore)
            for observer, (_, joints, lanes) in self._limbs
        ]

    def end(self, sent: Vector) -> None:
        """Close the tick with the targets that really went to the arm."""
        for observer, limb in self._limbs:
            observer.end(sent[limb.joints])
        if self._explore:
            self._memory.fresh_ticks += self._arms
            if self._limbs[0][0].learns_one_goal:
                self._memory.lesson = [x for o, _ in self._limbs for x in self.xp.pick(o.goal, 0)]

    def anticipate(self, goal: Vector) -> None:
        """Between two ticks of one arm, prepare for a goal. That saves time and changes no move."""
        for observer, limb in self._limbs:
            observer.anticipate(goal[limb.lanes])

    def remodel(self, model: Arm) -> None:
        """Carry on with a learned geometry, which only an arm of one limb can have."""
        self._limbs[0][0].remodel(model)
        self.sensing = Sensing(model, self._memory.body, self.xp)

    def restart(self) -> None:
        """Make the next posture a fresh start."""
        for observer, _ in self._limbs:
            observer.restart()

    @property
    def tip(self) -> Vector:
        """The tips, as of the last tick."""
        return [lane for observer, _ in self._limbs for lane in observer.tip]

    @property
    def error(self) -> Vector:
        """Goals minus tips, as of the last tick."""
        return [lane for observer, _ in self._limbs for lane in observer.error]

    def status(self, arm: int = 0) -> Status:
        """Say how one arm of the batch stands."""
        if self._memory.body.fault:
            return Status.FAULT
        return min(
            (observer.plans[arm].status for observer, _ in self._limbs), key=_PRECEDENCE.index
        )

    def impaired(self, arm: int = 0) -> dict[str, str]:
        """Name the joints that were found `locked` or `slow`."""
        return {
            k: word for observer, _ in self._limbs for k, word in observer.impaired(arm).items()
        }
