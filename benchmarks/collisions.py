"""Guarded runs on real arms, checked again on their real meshes and between the ticks.

    python -m benchmarks.collisions [--ticks N] [ARM ...]

The check shares nothing with the guard: Pinocchio reads the URDF itself and tests the triangles of
each mesh, at four postures in each tick of the arm's measured path.
"""

from itertools import combinations, pairwise

import click
import coal
import numpy as np
import pinocchio

from benchmarks.guarded_run import RATE, REAL_ARMS, GuardedRun, real_arm
from marl_arm import Arm
from marl_arm.experiments.statistics import table
from marl_arm.learning.plan import Status
from marl_arm.safety.rules import Rules

SUBSTEPS = 4
EXPLORING = 0.25


class MeshCheck:
    """Every pair of shapes on links that are not neighbours, and each against the floor."""

    def __init__(self, arm: Arm) -> None:
        file, packages = str(arm.source), [str(folder) for folder in arm.source.parents]
        self._model = model = pinocchio.buildModelFromUrdf(file)
        self._shapes = shapes = pinocchio.buildGeomFromUrdf(
            model, file, pinocchio.GeometryType.COLLISION, package_dirs=packages
        )
        self._places = [model.idx_qs[model.getJointId(name)] for name in arm.joint_names]
        count = len(arm.joints)
        bodies = [min(shape.parentJoint, count) for shape in shapes.geometryObjects]
        under = pinocchio.SE3(np.eye(3), np.array([0, 0, -5.0]))
        floor = shapes.addGeometryObject(
            pinocchio.GeometryObject("floor", 0, under, coal.Box(10, 10, 10))
        )
        pairs = [(a, b) for a, b in combinations(range(floor), 2) if abs(bodies[a] - bodies[b]) > 1]
        for pair in pairs + [(shape, floor) for shape in range(floor) if bodies[shape] > 0]:
            shapes.addCollisionPair(pinocchio.CollisionPair(*pair))
        self._data, self._placed = model.createData(), pinocchio.GeometryData(shapes)

    def collides(self, q: np.ndarray) -> bool:
        """Say whether anything touches in a posture."""
        full = pinocchio.neutral(self._model)
        full[self._places] = q
        return pinocchio.computeCollisions(
            self._model, self._data, self._shapes, self._placed, full, True
        )


def measure(name: str, ticks: int, seed: int) -> list[object]:
    """Explore, then visit goals that the mesh check finds free, and check the whole run."""
    arm = real_arm(name)
    run, check, ends = GuardedRun(arm, Rules(), seed), MeshCheck(arm), []
    for _ in range(round(EXPLORING * ticks)):
        run.tick(None)
    while len(run.postures) < ticks:
        if not check.collides(posture := arm.random_postures(run.rng, 1)[0]):
            status, error = run.visit(arm.tip(posture))
            ends.append(status if status is not Status.REACHED or error <= 0.01 else None)
    path, commands = np.array(run.postures), np.array(run.commands)
    hits = sum(
        check.collides(a + (b - a) * step / SUBSTEPS)
        for a, b in pairwise(path)
        if np.abs(b - a).max() > 1e-7
        for step in range(SUBSTEPS)
    )
    top = np.minimum(0.5, [0.2 * joint.velocity for joint in arm.joints])
    broken = np.sum((commands < arm.lower + 0.0499) | (commands > arm.upper - 0.0499))
    broken += np.sum(np.abs(np.diff(commands, axis=0)) * RATE > top)
    broken += np.sum(np.abs(np.diff(commands, 2, axis=0)) * RATE**2 > 2)
    reached, blocked = ends.count(Status.REACHED), ends.count(Status.BLOCKED)
    return [
        name,
        f"{len(path):,}",
        hits,
        broken,
        len(ends),
        f"{reached / len(ends):.1%}",
        blocked,
        len(ends) - reached - blocked,
    ]


@click.command(help=__doc__)
@click.argument("arms", nargs=-1, type=click.Choice(list(REAL_ARMS)))
@click.option("--ticks", default=100_000, show_default=True)
@click.option("--seed", default=300, show_default=True)
def main(arms: tuple[str, ...], ticks: int, seed: int) -> None:
    """Print a Markdown table."""
    header = [
        "Arm",
        "Ticks",
        "Collisions",
        "Limits broken",
        "Goals",
        "Reached",
        "Blocked",
        "Neither",
    ]
    click.echo(table(header, [measure(name, ticks, seed) for name in arms or REAL_ARMS]))


if __name__ == "__main__":
    main()
