"""Perception: an agent resolves its state with its parent and its child."""

from typing import NamedTuple

from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import point_in
from marl_arm.robot.lanes import Lane, Ops, Vector, moved

Coupled = tuple[tuple[int, Vector], ...]


class State(NamedTuple):
    """An agent's state ⟨q, θ, d, g⟩, in the base frame."""

    #: q, the joint's position.
    q: Lane
    #: θ, the link's frame: three axes and an origin.
    frame: Vector
    #: The tip's motion per unit of this joint. Its length is d.
    motion: Vector
    #: g, goal minus tip.
    goal: Vector
    #: g, less the motion that other agents have announced.
    error: Vector
    #: The most that the joint may move, in its own unit.
    step: Lane
    #: One if joint travel should be spared, else zero.
    thrift: Lane = 0.0


class Perception:
    """One joint's part of the forward kinematics. It holds no other joint's geometry."""

    def __init__(self, arm: Arm, index: int) -> None:
        self._index = index
        self._hinges = arm.joints[index].hinges
        self._tip_offset = arm.tip_offset
        self.frames: list[Vector] = []

    def place(self, frame: Vector, q: Vector, xp: Ops) -> Vector:
        """Take the parent's link frame, and return this agent's for its child."""
        self.frames = frames = []
        for hinge in self._hinges:
            frame = hinge.frame(frame, q, xp)
            frames.append(frame)
        return frame

    def tip(self) -> Vector:
        """Return the tip. Only the last agent can."""
        return point_in(self.frames[-1], self._tip_offset)

    def motion(self, tip: Vector, coupled: Coupled) -> tuple[Vector, Coupled]:
        """Return the tip's motion per unit of this joint, and what belongs to joints above."""
        motion = self._hinges[0].tip_motion(self.frames[0], tip)
        if len(self._hinges) == 1 and not coupled:
            return motion, coupled
        mimics = zip(self._hinges[1:], self.frames[1:], strict=True)
        coupled += tuple((hinge.driver, hinge.tip_motion(frame, tip)) for hinge, frame in mimics)
        for driver, part in coupled:
            if driver == self._index:
                motion = moved(motion, part, 1.0)
        return motion, tuple(entry for entry in coupled if entry[0] != self._index)
