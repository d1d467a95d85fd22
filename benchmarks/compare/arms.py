"""The arms that every controller is tried on."""

from functools import cache
from importlib.metadata import distribution

from marl_arm.robot.arguments import load_arm
from marl_arm.robot.arm import Arm

PAPER, SNAKE = "Paper's arm", "20 links"
#: The file in example-robot-data, the tip and the base.
MAKERS = {
    "UR5": ("ur_description/urdf/ur5_robot.urdf", "tool0", "base_link"),
    "Panda": ("panda_description/urdf/panda.urdf", "panda_hand_tcp", "panda_link0"),
    "SO-101": ("so_arm_description/urdf/so101.urdf", "gripper_frame_link", "base_link"),
}
REACHING = (PAPER, *MAKERS)


@cache
def snake(links: int) -> Arm:
    """Return a planar snake of equal links."""
    return load_arm("snake.xacro", None, None, f"links:={links}")


@cache
def arm_named(name: str) -> Arm:
    """Return `PAPER`, `SNAKE` or one of `MAKERS`."""
    if name in MAKERS:
        file, tip, base = MAKERS[name]
        path = f"cmeel.prefix/share/example-robot-data/robots/{file}"
        return Arm.from_urdf(str(distribution("example-robot-data").locate_file(path)), tip, base)
    return {PAPER: Arm.paper, SNAKE: lambda: snake(20)}[name]()
