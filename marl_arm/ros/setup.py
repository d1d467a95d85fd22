"""What the parameters stand for: the arm, the policy, the guard's rules, and each `auto`."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from marl_arm.errors import InputError
from marl_arm.learning.learner import Learner
from marl_arm.learning.learners import learner_named, value_shapes
from marl_arm.learning.policy import Policy, arm_identity, settings_for
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.settings import TeamSettings
from marl_arm.learning.team import Team
from marl_arm.robot.arguments import load_arm
from marl_arm.robot.arm import Arm
from marl_arm.robot.groups import joint_groups
from marl_arm.robot.limits import Motion
from marl_arm.robot.mismatch import RealBody
from marl_arm.ros.joint_map import DriverJoint, check_order, driver_joints
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.setup_checks import check_for_driver, check_setup
from marl_arm.ros.unknown_arm import unknown_arm
from marl_arm.safety.rules import SIMULATION, Rules

if TYPE_CHECKING:
    from marl_arm.safety.clearance import Clearance

EXPLORE_SECONDS = 15.0
#: With a driver and no policy, the team first learns for this long on the kinematic arm.
TRAINING_TICKS = 6000
#: On a real arm, the share of reach by which the measured tip may differ from the URDF's.
MAX_CORRECTION = 0.15
MAX_JOINTS = 100


@dataclass(frozen=True)
class Setup:
    """Everything that a node needs in order to start. Each process works it out alike."""

    parameters: Parameters
    simulated: bool
    arm: Arm
    policy: Policy | None
    team: TeamSettings
    driver_joints: list[DriverJoint]
    #: The simulator's own arm, which the team may not know.
    plant_arm: Arm | None = None

    @classmethod
    def load(cls, parameters: Parameters, simulated: bool = True) -> "Setup":
        """Read the files that the parameters name, and refuse what cannot run."""
        if simulated:
            # One file can serve both uses, and the simulation must never reach the real arm.
            parameters = replace(parameters, output="trajectory", joint_map=(), command_order=())
        else:
            check_for_driver(parameters)
            if not parameters.robot and parameters.model == "urdf":
                raise InputError("name the robot's file")
        real = None
        if simulated or parameters.model == "urdf":
            real = load_arm(
                parameters.robot, parameters.tip, parameters.base, parameters.xacro_args
            )
        arm = real if real and parameters.model == "urdf" else unknown_arm(parameters, real)
        if len(arm.joints) > MAX_JOINTS:
            raise InputError(f"the arm has {len(arm.joints)} joints; the nodes take {MAX_JOINTS}")
        policy = (
            Policy.load(parameters.policy, arm, parameters.learner) if parameters.policy else None
        )
        team = settings_for(policy, parameters.learner, parameters.seed, parameters.max_step)
        joints = driver_joints(arm, parameters.joint_map)
        check_order(joints, parameters.command_order)
        setup = cls(parameters, simulated, arm, policy, team, joints, real if simulated else None)
        check_setup(setup)
        return setup

    @property
    def max_correction(self) -> float:
        """How far a measured or a learned tip may be from the URDF's, in metres."""
        share = self.parameters.max_correction or (math.inf if self.simulated else MAX_CORRECTION)
        return share * self.arm.reach if self.arm.known else math.inf

    @cached_property
    def knowledge(self) -> Policy | None:
        """What the team starts with. A real arm never starts from nothing unless a file says so."""
        if self.policy or self.simulated or not self.arm.known:
            return self.policy
        return Team(self.arm, **vars(self.team)).learn(TRAINING_TICKS).policy()

    @cached_property
    def groups(self) -> list[list[int]]:
        """Each agent's joints."""
        return joint_groups(self.arm, self.parameters.groups)

    @cached_property
    def design(self) -> int:
        """A checksum of what the observer and the agents must agree on, from host to host."""
        geometry = np.round(arm_identity(self.arm)["tips"], 4) + 0.0
        return zlib.crc32(repr((self.team.learner, self.groups, geometry.tolist())).encode())

    @cached_property
    def owners(self) -> dict[int, int]:
        """The number of each joint's agent."""
        return {joint: agent for agent, group in enumerate(self.groups) for joint in group}

    @property
    def tip_topics(self) -> list[str]:
        """What comes before the names of each tip's topics, in the order of `arm.tips`."""
        return (
            [f"tip_{place + 1}/" for place in self.arm.tip_order]
            if len(self.arm.tips) > 1
            else [""]
        )

    @property
    def given_goal(self) -> list[float] | None:
        """The `goal` parameter, laid out as the agents see goals."""
        goal = self.parameters.goal
        return (
            list(self.arm.flatten("goal", np.reshape(goal, self.arm.tip_shape)).tolist())
            if goal
            else None
        )

    @cached_property
    def rules(self) -> Rules:
        """The guard's rules: those that the parameters set, and the rest by the kind of arm."""
        given = {entry.name: getattr(self.parameters, entry.name) for entry in fields(Rules)}
        if given["collisions"] is None and (given["workspace"] or given["floor"] is not None):
            given["collisions"] = True
        rules = replace(
            SIMULATION if self.simulated else Rules(),
            **{k: v for k, v in given.items() if v is not None},
        )
        if not self.arm.known:
            if given["collisions"]:
                raise InputError("collisions, floor and workspace cannot be kept with model none")
            rules = replace(rules, collisions=False)
        if rules.workspace and not rules.collisions:
            raise InputError("a workspace is not kept while collisions is false")
        return rules

    @cached_property
    def clearance(self) -> "Clearance | None":
        """The collision model, if collisions are checked."""
        return self.rules.clearance_of(self.arm)

    @cached_property
    def commanded_arm(self) -> Arm:
        """The arm with the guard's margin taken off its limits."""
        return self.arm.narrowed(self.rules.limit_margin)

    @cached_property
    def motion(self) -> Motion:
        """How briskly the arm moves. The ideal simulated arm has no velocity limits."""
        if self.simulated and self.parameters.dynamics == "ideal" and self.rules == SIMULATION:
            return Motion(self.team.max_step, self.team.max_step)
        return self.rules.motion(self.real_arm, self.team.max_step, self.parameters.rate)

    @property
    def real_arm(self) -> Arm:
        """The simulator's arm, or else the team's."""
        return self.plant_arm or self.arm

    @property
    def has_camera(self) -> bool:
        """Whether the simulator publishes `measured_tip`."""
        return self.simulated and bool(self.parameters.mismatch or not self.arm.known)

    def real_body(self, kinds: Sequence[str] | None = None) -> RealBody:
        """Return the simulated arm as its camera sees it."""
        kinds = self.parameters.mismatch if kinds is None else kinds
        return RealBody.of(self.real_arm, kinds, generator(self.team.seed, Stream.MISMATCH))

    @property
    def value_shapes(self) -> dict[str, tuple[int, ...]]:
        """The names and shapes of the learner's sums."""
        return value_shapes(self.team.learner, self.arm)

    @property
    def start(self) -> np.ndarray:
        """The simulated arm's first posture. Arms of a fleet start apart, as in `Team.learn`."""
        return self._free_postures(1, Stream.START)[0] if self.parameters.fleet else self.arm.home

    @property
    def base_frame(self) -> str:
        """The frame of all that is published."""
        return self.parameters.frame_prefix + self.arm.base_link

    @property
    def period(self) -> float:
        """The seconds in a tick."""
        return 1 / self.parameters.rate

    @property
    def horizon(self) -> float:
        """A trajectory point's `time_from_start`, in ticks."""
        return self.parameters.horizon or (1.0 if self.simulated else 1.5)

    @property
    def state_topic(self) -> str:
        """Where the joints' state comes from."""
        return "joint_states" if self.simulated else self.parameters.state_topic or "/joint_states"

    @property
    def command_topic(self) -> str:
        """Where commands go."""
        return "joint_trajectory" if self.simulated else self.parameters.command_topic

    @property
    def diagnostics_topic(self) -> str:
        """Where reasons go. A simulation keeps them in its namespace."""
        return "diagnostics" if self.simulated else "/diagnostics"

    @property
    def explore_ticks(self) -> int:
        """How long the team explores at the start."""
        if self.parameters.explore is not None:
            return round(self.parameters.explore * self.parameters.rate)
        if self.policy or not self.simulated:
            return 0
        if self._learner.learns_one_goal:
            return self._learner.training_ticks
        return round(EXPLORE_SECONDS * (1 + self.has_camera) * self.parameters.rate)

    @property
    def lesson(self) -> list[float] | None:
        """The goal to explore toward, for a learner that learns only one."""
        saved = self.policy.lesson if self.policy else None
        return self._learner.lesson(self.arm, saved or self.given_goal)

    @property
    def first_goal(self) -> list[float] | None:
        """Where a simulated arm goes before anyone sends a goal."""
        return self.tour(1)[0] if self.simulated and self.parameters.goal != [] else None

    def tour(self, count: int) -> list[list[float]]:
        """Return reachable goals that the seed picks, with the `goal` parameter first if set."""
        tip = self.real_body().tip if self.has_camera else self.arm.tips_flat
        tips = tip(self._free_postures(count, Stream.TRIALS))
        goals: list[list[float]] = (
            self.lesson + 0.2 * (tips - self.lesson) if self.lesson else tips
        ).tolist()
        return [self.given_goal or self.lesson or goals[0], *goals[1:]]

    def _free_postures(self, count: int, stream: Stream) -> np.ndarray:
        rng, clearance = generator(self.team.seed, stream, 1), self.clearance
        postures = self.commanded_arm.random_postures(rng, count * (30 if clearance else 1))
        if clearance:
            postures = postures[
                np.argsort([not clearance.is_free(q) for q in postures], kind="stable")
            ]
        return postures[:count]

    @property
    def _learner(self) -> type[Learner]:
        return learner_named(self.team.learner)
