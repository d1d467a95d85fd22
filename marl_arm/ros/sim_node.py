"""The simulated arm, as a node that looks like a driver."""

import time
from array import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from marl_arm.errors import listing
from marl_arm.robot.plant import IdealPlant, Plant
from marl_arm.ros.node import COMMANDS, RELIABLE, GraphNode
from marl_arm.ros.sim_camera import SimCamera

#: After a pause of the process, no more than this many seconds are simulated at once.
LONGEST_CATCH_UP = 1.0
#: In lock-step, the state is repeated this often while no command comes.
REPEAT = 0.05


class SimNode(GraphNode):
    """Takes `joint_trajectory` and publishes `joint_states`, in real time or in lock-step."""

    def __init__(self, name: str = "arm_sim", **options: Any) -> None:
        super().__init__(name, **options)
        parameters = self.setup.parameters
        self.arm = self.setup.real_arm
        self._camera = SimCamera(self) if self.setup.has_camera else None
        self._plant = self._make_plant()
        self._plant.place(self.setup.start)
        self._lockstep = parameters.lockstep
        self._commanded = False
        self._advanced = time.monotonic()
        own_time = self.get_parameter("use_sim_time").value
        self._nanoseconds = 10**9 if own_time else time.time_ns()
        self._clocks = self.create_publisher(Clock, "/clock", RELIABLE) if own_time else None
        # Joints off the arm, such as fingers, rest. Without them RViz could not draw their links.
        resting = self.arm.urdf.resting_joints(self.arm.joint_names)
        self._resting, self._zeros = list(resting.values()), [0.0] * len(resting)
        self._state = JointState(name=[*self.arm.joint_names, *resting])
        self._states = self.create_publisher(JointState, "joint_states", RELIABLE)
        self.create_subscription(JointTrajectory, "joint_trajectory", self._on_command, COMMANDS)
        self.create_subscription(JointState, "impair", self._on_impair, RELIABLE)
        if self._lockstep:
            self.every(REPEAT, self._repeat)
        else:
            self.every(self.setup.period, self._run)

    def _make_plant(self) -> Plant:
        if self.setup.parameters.dynamics == "ideal":
            return IdealPlant(self.arm)
        from marl_arm.robot.dynamics import PdPlant  # Pinocchio takes 50 MB

        return PdPlant(self.arm, self.setup.parameters.bandwidth)

    def _on_command(self, message: JointTrajectory) -> None:
        point = message.points[-1] if message.points else None
        targets = dict(zip(message.joint_names, point.positions, strict=False)) if point else {}
        target = np.array([targets.get(name, np.nan) for name in self.arm.joint_names])
        if point is None or not np.isfinite(target).all():
            self.complain("ignoring a command that lacks a finite position for some joint")
            return
        if not self._lockstep:
            self._catch_up()
        self._plant.command(
            target, point.time_from_start.sec + 1e-9 * point.time_from_start.nanosec
        )
        if self._lockstep:
            self._commanded = True
            self._advance(self.setup.period)
            self._publish()

    def _on_impair(self, message: JointState) -> None:
        names = self.arm.joint_names
        if len(message.velocity) != len(message.name) or not {*message.name} <= {*names}:
            self.complain(f"impair needs a velocity for each name, out of {listing(names)}")
            return
        for name, speed in zip(message.name, message.velocity, strict=True):
            self._plant.impairment[names.index(name)] = speed if speed >= 0 else np.inf

    def _repeat(self) -> None:
        if not self._commanded:
            self._publish()
        self._commanded = False

    def _run(self) -> None:
        self._catch_up()
        if self._clocks is None:
            self._nanoseconds = time.time_ns()
        self._publish()

    def _catch_up(self) -> None:
        before, self._advanced = self._advanced, time.monotonic()
        self._advance(min(self._advanced - before, LONGEST_CATCH_UP))

    def _advance(self, seconds: float) -> None:
        self._plant.advance(seconds)
        self._nanoseconds += round(seconds * 1e9)

    def _publish(self) -> None:
        plant, state = self._plant, self._state
        sec, nanosec = divmod(self._nanoseconds, 10**9)
        state.header.stamp = Time(sec=sec, nanosec=nanosec)
        state.position = array("d", plant.q.tolist() + self._resting)
        state.velocity = array("d", plant.velocity.tolist() + self._zeros)
        state.effort = array("d", plant.effort.tolist() + self._zeros)
        if self._clocks is not None:
            self._clocks.publish(Clock(clock=state.header.stamp))
        if self._camera is not None:
            self._camera.watch(state.header.stamp, plant.q)
        self._states.publish(state)
