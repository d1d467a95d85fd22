"""Robots for tests: made-up chains, and makers' files where a copy lies beside the repository."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import strategies as st

from marl_arm import Arm
from marl_arm.robot.urdf import Urdf

MAKERS = Path(__file__).resolve().parents[3] / "shared" / "robots"
MOVABLE = [
    "ur5", "panda", "so101", "iiwa14", "open_manipulator_x", "mycobot280", "fanuc_m900ib",
    "scara", "planar_iiwa", "baxter", "allegro", "rrbot",
]  # fmt: skip


def maker_file(name):
    """Return a maker's file, its tip and its base, or skip the test."""
    if not MAKERS.is_dir():
        pytest.skip("the makers' robots are absent")
    entries = json.loads((MAKERS / "index.json").read_text())
    [entry] = [entry for entry in entries if entry["file"].split(".")[0] == name]
    return MAKERS / entry["file"], entry["tip_link"], entry["base_link"]


def maker_arm(name):
    return Arm.from_urdf(*maker_file(name))


def joint(kind="revolute", xyz="0.3 0 0", rpy="0 0 0", axis="0 0 1", limits=(-2, 2), extra=""):
    limit = f'<limit lower="{limits[0]}" upper="{limits[1]}" effort="100" velocity="10"/>'
    return kind, f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>{limit}{extra}'


def chain(*joints, link=""):
    """Return the URDF of joints j1, j2, … between links l0, l1, …, ending in a fixed tool."""
    parts = ['<robot name="chain"><link name="l0"/>']
    for i, (kind, body) in enumerate([*joints, joint("fixed", "0.2 0.03 0.05")], start=1):
        parts.append(
            f'<link name="l{i}">{link}</link><joint name="j{i}" type="{kind}">'
            f'<parent link="l{i - 1}"/><child link="l{i}"/>{body}</joint>'
        )
    return "\n".join([*parts, "</robot>"])


def arm_of(text, **ends):
    return Arm(Urdf(ElementTree.fromstring(text)), **ends)


def spatial_arm():
    """Four joints with tight limits, where an approach often stalls."""
    return arm_of(
        chain(
            joint(xyz="0 0 0.1", limits=(-1.9, 1.9)),
            joint(xyz="0.04 0 0.05", axis="0 1 0", limits=(-1.7, 1.7)),
            joint(xyz="0 0 0.3", axis="0 1 0", limits=(-1.7, 1.7)),
            joint(axis="0 1 0", limits=(-1.6, 1.6)),
        )
    )


def _triples(bound):
    number = st.integers(-100, 100).map(lambda n: n * bound / 100)
    return st.tuples(number, number, number)


def _words(triples):
    return triples.map(lambda values: " ".join(map(str, values)))


def _joints(*kinds):
    axes = _words(_triples(1).filter(any))
    return st.builds(
        joint, st.sampled_from(kinds), _words(_triples(0.5)), _words(_triples(3)), axes
    )


any_chain = st.builds(
    lambda first, rest: chain(first, *rest, joint(axis="0 1 0")),
    _joints("revolute", "continuous", "prismatic"),
    st.lists(_joints("revolute", "continuous", "prismatic", "fixed"), max_size=5),
)


HAND = {"path": "hand.xacro", "tip": ["tip_1", "tip_2", "tip_3"]}


def tree(parents, joints):
    """Return the URDF in which link i hangs on link `parents[i - 1]`."""
    parts = ['<robot name="tree"><link name="l0"/>']
    for i, (parent, (kind, body)) in enumerate(zip(parents, joints, strict=True), start=1):
        parts.append(
            f'<link name="l{i}"/><joint name="j{i}" type="{kind}">'
            f'<parent link="l{parent}"/><child link="l{i}"/>{body}</joint>'
        )
    return "\n".join([*parts, "</robot>"])


def trunk():
    """A planar trunk of two joints that carries two branches of two."""
    turning, end = joint("continuous"), joint("fixed")
    text = tree(
        [0, 1, 2, 3, 4, 2, 6, 7],
        [joint("continuous", "0 0 0"), turning, *[turning, turning, end] * 2],
    )
    return arm_of(text, tip=["l5", "l8"])


def random_tree(seed):
    """Return a URDF, and its tips in no particular order."""
    rng = np.random.default_rng(seed)

    def made_up(kind):
        return joint(kind, *(" ".join(map(str, rng.uniform(-1, 1, 3))) for _ in range(3)))

    parents = [int(rng.integers(link + 1)) for link in range(7)]
    holders = (1 + rng.permutation(7)[:3]).tolist()
    kinds = [*rng.choice(["revolute", "prismatic"], 7), *["fixed"] * 3]
    return tree(parents + holders, list(map(made_up, kinds))), ["l8", "l9", "l10"]
