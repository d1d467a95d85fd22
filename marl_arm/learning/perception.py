"""Perception: an agent resolves its state with its parent and its children.

Vectors about tips hold three lanes for each tip below the agent, one tip after another.
"""

from dataclasses import dataclass
from operator import add

from marl_arm.learning.passes import Coupled, Report
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import point_in
from marl_arm.robot.lanes import ZERO, Lane, Ops, Vector, moved


@dataclass(slots=True)
class State:
    """An agent's state ⟨q, θ, d, g⟩, in the base frame."""

    #: q, the joint's position.
    q: Lane
    #: θ, the link's frame: three axes and an origin.
    frame: Vector
    #: The tips' motion per unit of this joint. Its length is d.
    motion: Vector
    #: g, goals minus tips.
    goal: Vector
    #: g, less the motion that other agents have announced.
    error: Vector
    #: The most that the joint may move, in its own unit.
    step: Lane
    #: One if joint travel should be spared, else zero.
    thrift: Lane = 0.0


def _within(inner: range, outer: range) -> slice:
    """Locate some tips' lanes in a vector about more tips."""
    return slice(3 * (inner.start - outer.start), 3 * (inner.stop - outer.start))


class Perception:
    """One joint's part of the forward kinematics. It holds no other joint's geometry.

    Attributes:
        children: The joints that hang on this one.
        own: Its tips' lanes, in a vector about all the tips.
        parts: Each child's lanes, in a vector about this joint's tips.
    """

    def __init__(self, arm: Arm, index: int) -> None:
        self._index, self._hinges = index, arm.joints[index].hinges
        places = {hinge.number: place for place, hinge in enumerate(self._hinges)}
        tips = self._hinges[0].tips
        self.children = arm.children[index]
        below = [arm.joints[child].hinges[0] for child in self.children]
        self.own = _within(tips, range(0))
        self.parts = [_within(hinge.tips, tips) for hinge in below]
        self._mounts = [places[hinge.parent] for hinge in below]
        self._chain = [(hinge, places.get(hinge.parent, -1)) for hinge in self._hinges]
        #: What carries each run of its tips, in order: the next child, or a hinge and a point.
        runs: list[tuple[int, int, Vector | None]] = [
            (h.tips.start, n, None) for n, h in enumerate(below)
        ]
        runs += [
            (t, places[arm.tips[t].hinge], arm.tips[t].offset)
            for t in tips
            if arm.tips[t].hinge in places
        ]
        self._runs = [run[1:] for run in sorted(runs)]
        self._mimics = [
            (hinge, _within(hinge.tips, tips), hinge.tips, arm.joints[hinge.driver].hinges[0].tips)
            for hinge in self._hinges[1:]
        ]
        self.frames: list[Vector] = []

    def place(self, frame: Vector, q: Vector, xp: Ops) -> list[Vector]:
        """Take the parent's link frame, and return the frame that each child hangs on."""
        frames = self.frames = [self._hinges[0].frame(frame, q, xp)]
        if not self._mimics:
            return frames * len(self._mounts)
        for hinge, above in self._chain[1:]:
            frames.append(hinge.frame(frames[above], q, xp))
        return [frames[mount] for mount in self._mounts]

    def join(self, reports: list[Report]) -> Report:
        """Pop the children's reports, and join them and this agent's own tips into one."""
        joined = None
        for place, point in self._runs:
            part = (
                reports.pop()
                if point is None
                else Report(point_in(self.frames[place], point), ZERO, ZERO, (), ())
            )
            joined = part if joined is None else _side_by_side(joined, part)
        assert joined is not None
        return joined

    def motion(self, tips: Vector, coupled: Coupled) -> tuple[Vector, Coupled]:
        """Return the tips' motion per unit of this joint, and what belongs to joints above."""
        motion = self._hinges[0].tip_motion(self.frames[0], tips)
        if not self._mimics and not coupled:
            return motion, coupled
        for (hinge, part, moves, drivers), frame in zip(self._mimics, self.frames[1:], strict=True):
            padded: list[Lane] = [0.0] * (3 * len(drivers))
            padded[_within(moves, drivers)] = hinge.tip_motion(frame, tips[part])
            coupled += ((hinge.driver, padded),)
        for driver, more in coupled:
            if driver == self._index:
                motion = moved(motion, more, 1.0)
        return motion, tuple(entry for entry in coupled if entry[0] != self._index)


def _side_by_side(a: Report, b: Report) -> Report:
    evidence = list(map(add, a.evidence, b.evidence)) if a.evidence and b.evidence else ()
    return Report(
        (*a.tip, *b.tip),
        (*a.coming, *b.coming),
        (*a.caused, *b.caused),
        evidence or a.evidence or b.evidence,
        a.coupled + b.coupled,
    )
