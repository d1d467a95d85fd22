"""How far each link is from the floor, the workspace's walls and the other links."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import coal
import numpy as np
import pinocchio

from marl_arm.robot.arm import Arm
from marl_arm.robot.coupling import Coupling
from marl_arm.robot.rigid_body import build_model
from marl_arm.safety.shapes import Shape, link_shapes

SAMPLES = 100
#: The distance to a flat wall has no sharp dips, so a path needs this many times fewer checks.
FLAT = 4.0


def walls(arm: Arm, floor: float | None, workspace: Sequence[float]) -> Iterator[Shape]:
    """Yield thick slabs: one under the floor, and one outside each face of the workspace."""
    faces = [("the floor", 2, -1, floor)] if floor is not None else []
    faces += [
        ("the workspace's edge", i % 3, -1 if i < 3 else 1, at) for i, at in enumerate(workspace)
    ]
    size = 20 * arm.reach
    for name, axis, side, at in faces:
        placement = np.eye(4)
        placement[:3, 3] = arm.shoulder
        placement[axis, 3] = at + side * size / 2
        yield Shape(name, 0, placement, coal.Box(size, size, size))


class Clearance:
    """The pairs of shapes that must keep apart, and their distances in any posture.

    Neighbouring links, and others that touch in every posture, are not checked against each
    other: joint limits are what keeps those apart.

    Attributes:
        margins: The distance that each pair should keep. A pair that is close by design gets less.
        levers: For each pair and joint, a bound on how fast their distance can change.
    """

    def __init__(
        self, arm: Arm, margin: float, floor: float | None, workspace: Sequence[float]
    ) -> None:
        self._arm, self._model, self._coupling = arm, build_model(arm), Coupling(arm)
        self._data = self._model.createData()
        links, outside = link_shapes(arm), list(walls(arm, floor, workspace))
        self._shapes = shapes = outside + sorted(links, key=lambda shape: shape.body)
        pairs = [
            (a, b)
            for a, b in combinations(range(len(shapes)), 2)
            if shapes[b].body != shapes[a].body
            and (a < len(outside) or shapes[a].body != arm.hinges[shapes[b].body - 1].parent + 1)
        ]
        self._use(pairs)
        postures = arm.random_postures(np.random.default_rng(0), SAMPLES)
        seen = np.array([self.distances(q, range(len(pairs))) for q in postures])
        flat = np.array([a < len(outside) for a, _ in pairs], bool)
        keep = np.where(flat, np.ptp(seen, axis=0) > 0.01 * margin, seen.max(axis=0) > 0.1 * margin)
        usual = np.clip(0.5 * np.percentile(seen, 75, axis=0), 0.1 * margin, margin)
        self._use([pair for pair, kept in zip(pairs, keep, strict=True) if kept])
        self.margins = np.where(flat, margin, usual)[keep]
        self._sparseness = np.where(flat, FLAT, 1.0)[keep]

    def describe(self, pair: int) -> str:
        """Name a pair."""
        first, second = (self._shapes[index].name for index in self._pairs[pair])
        return f"{second} and {first}"

    def distances(self, q: np.ndarray, pairs: Sequence[int]) -> np.ndarray:
        """Return the distances of some pairs, negative where they overlap."""
        geometry, placed = self._geometry, self._placed
        pinocchio.updateGeometryPlacements(
            self._model, self._data, geometry, placed, self._coupling.hinges(q)
        )
        return np.array(
            [pinocchio.computeDistance(geometry, placed, p).min_distance for p in pairs]
        )

    def gradients(self, q: np.ndarray, pairs: Sequence[int]) -> np.ndarray:
        """Return each distance's change per unit of each joint, right after `distances`."""
        twists = pinocchio.computeJointJacobians(self._model, self._data, self._coupling.hinges(q))
        results = [self._placed.distanceResults[pair] for pair in pairs]
        normals = np.array([result.normal for result in results])
        points = np.array([result.getNearestPoint2() for result in results])
        wrenches = np.hstack([normals, np.cross(points, normals)])
        return np.asarray(
            (wrenches @ twists.reshape(6, -1) * self._between[pairs]) @ self._coupling.matrix
        )

    def is_safe(self, q: np.ndarray, move: np.ndarray, pairs: np.ndarray, now: np.ndarray) -> bool:
        """Say whether, all along a straight move, some pairs keep most of their margin.

        A pair that is already closer than that must come no closer. Each check is as far ahead
        as the last one's distances prove to be free.
        """
        margins, sweep = self.margins[pairs], self.levers[pairs] @ np.abs(move) + 1e-12
        least, done = np.minimum(0.6 * margins, now - 1e-9), 0.0
        while len(pairs) and done < 1:
            free = np.maximum(now - 0.2 * margins, 0.1 * margins)
            done = min(1.0, done + float(np.min(free * self._sparseness[pairs] / sweep)))
            now = self.distances(q + done * move, pairs.tolist())
            if not np.all(now >= least):
                return False
            close = now - (1 - done) * sweep < least
            pairs, now, margins, sweep, least = (
                x[close] for x in (pairs, now, margins, sweep, least)
            )
        return True

    def is_free(self, q: np.ndarray) -> bool:
        """Say whether every pair keeps half of its margin in a posture."""
        self.distances(q, ())
        for place, pair in enumerate(self._suspects):
            distance = pinocchio.computeDistance(self._geometry, self._placed, pair).min_distance
            if distance < 0.5 * self.margins[pair]:
                self._suspects.insert(0, self._suspects.pop(place))
                return False
        return True

    def _use(self, pairs: list[tuple[int, int]]) -> None:
        self._pairs, self._geometry = pairs, pinocchio.GeometryModel()
        #: The pairs, with those that were last found too close in front.
        self._suspects = list(range(len(pairs)))
        for number, (name, body, placement, solid) in enumerate(self._shapes):
            placed = pinocchio.GeometryObject(
                f"{name} {number}", body, pinocchio.SE3(placement), solid
            )
            self._geometry.addGeometryObject(placed)
        for pair in pairs:
            self._geometry.addCollisionPair(pinocchio.CollisionPair(*pair))
        self._placed = pinocchio.GeometryData(self._geometry)
        levers = np.array([self._levers(shape) for shape in self._shapes])
        first, second = levers[np.reshape(pairs, (-1, 2)).astype(int).T]
        #: One for a hinge that moves only the second shape, and minus one for only the first.
        self._between = 1.0 * (second > 0) - (first > 0)
        self.levers = np.abs((first + second) * self._between) @ np.abs(self._coupling.matrix)

    def _levers(self, shape: Shape) -> np.ndarray:
        """Bound the motion of any point of a shape, per unit of each hinge above it."""
        shape.solid.computeLocalAABB()
        centre = shape.placement[:3] @ [*shape.solid.aabb_center, 1.0]
        radius, levers = (
            np.linalg.norm(centre) + shape.solid.aabb_radius,
            np.zeros(len(self._arm.hinges)),
        )
        number = shape.body - 1
        while number >= 0:
            hinge = self._arm.hinges[number]
            levers[number], number = 1.0 if hinge.prismatic else radius + 1e-9, hinge.parent
            radius += np.linalg.norm(hinge.placement[9:])
            if hinge.prismatic:
                ends = np.array(self._arm.working_range())[:, hinge.driver]
                radius += np.abs(hinge.multiplier * ends + hinge.offset).max()
        return levers
