"""The team: one agent per joint, with the observer that rewards them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marl_arm.checks import vectors, whole_number
from marl_arm.errors import InputError
from marl_arm.files import FilePath, write_new_text
from marl_arm.learning.crew import Crew
from marl_arm.learning.demonstration import Demonstration, replay, stretches
from marl_arm.learning.learners import make_learners
from marl_arm.learning.ledger import add_up
from marl_arm.learning.memory import Memory
from marl_arm.learning.plan import Status
from marl_arm.learning.policy import Policy, settings_for
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.settings import TeamSettings
from marl_arm.learning.trail import Trail
from marl_arm.robot.arm import Arm
from marl_arm.robot.groups import Grouping, joint_groups
from marl_arm.robot.lanes import Vector, from_lanes, to_lanes
from marl_arm.robot.limits import Motion

MAX_TICKS = 100_000_000
MAX_ARMS = 100_000


class Team:
    """Learns to bring an arm's tip to a goal. Only exploring and teaching change what it knows.

    Args:
        arm: The arm.
        seed: The same seed and the same calls give the same moves.
        learner: The name of the agents' learner.
        max_step: The most that a target differs from the measured position, in radians. A
            prismatic joint gets 0.2 m for each radian.
        groups: The joints that each agent owns: at most this many neighbours, "all", or lists
            of their names.
    """

    def __init__(
        self,
        arm: Arm,
        seed: int = 0,
        learner: str = "default",
        max_step: float = 0.1,
        groups: Grouping = 1,
    ) -> None:
        self.arm = _checked(arm)
        self.settings = TeamSettings(learner, seed, max_step)
        self._learners = make_learners(arm, self.settings, joint_groups(arm, groups))
        self._memory = Memory(arm, self.settings)
        self._driving: Crew | None = None
        self._trail = Trail()
        self._training: tuple[Crew, Vector] | None = None

    @property
    def experience(self) -> int:
        """The ticks that were explored, over all arms, or demonstrated."""
        return self._memory.experience

    @property
    def lesson(self) -> list[float] | None:
        """The goal that a learner of one goal has been exploring toward."""
        return self._memory.lesson

    @property
    def model(self) -> Arm | None:
        """The geometry that the team acts on: the arm's own, or one learned from measured tips."""
        return self._memory.body.model

    @property
    def notice(self) -> str:
        """Why the status is `fault`, what is wrong with the model, or how it was last changed."""
        body = self._memory.body
        return body.fault or body.concern or body.notice

    @property
    def status(self) -> str | list[str]:
        """How the last `step` stood, as on the `status` topic; for a batch, one word per arm."""
        if self._driving is None:
            return Status.WAITING.value
        words = [self._driving.observer.status(arm).value for arm in range(self._driving.arms or 1)]
        return words if self._driving.arms else words[0]

    @property
    def impaired(self) -> dict[str, str] | list[dict[str, str]]:
        """The joints that `step` has found `locked` or `slow`, by name; for a batch, per arm."""
        if self._driving is None:
            return {}
        observer, arms = self._driving.observer, self._driving.arms
        return [observer.impaired(arm) for arm in range(arms)] if arms else observer.impaired()

    def crew(self, arms: int | None = None, lesson: Vector | None = None) -> Crew:
        """Return an observer and agents of their own, which share this team's knowledge."""
        return Crew(self.model or self.arm, self._learners, self._memory, arms, lesson)

    def guarded_crew(
        self, arm: Arm, motion: Motion, is_free: Callable[[np.ndarray], bool] | None
    ) -> Crew:
        """Return a crew for the same arm under a guard's narrower limits and gentler motion."""
        if is_free:
            self._memory.road_maps.keep_to(is_free)
        return Crew(arm, self._learners, self._memory, motion=motion)

    def learn(
        self,
        ticks: int,
        arms: int = 1,
        progress: Callable[[int], object] | None = None,
        goal: ArrayLike | None = None,
    ) -> "Team":
        """Explore on the built-in kinematic arm, carrying on from the last call.

        Args:
            ticks: How long each arm explores.
            arms: How many arms explore at once. Each adds `ticks` to the experience.
            progress: Called with 1 after each tick.
            goal: The one goal to practise on. The paper's learner learns no other; by default it
                takes the paper's. The default learner does best with goals of its own choosing.
        """
        (self.model or self.arm).require_geometry("learning on the built-in arm")
        ticks = whole_number("ticks", ticks, 0, MAX_TICKS)
        arms = whole_number("arms", arms, 1, MAX_ARMS)
        batch, lesson = arms if arms > 1 else None, _points(self.arm, "goal", goal, None)
        lesson = type(self._learners[0]).lesson(self.arm, lesson or self.lesson) or lesson
        last = self._training[0] if self._training else None
        if self._training is None or not last or (last.arms, last.lesson) != (batch, lesson):
            self._training = self.crew(batch, lesson), self._starts(arms)
        crew, q = self._training
        for _ in range(ticks):
            q = crew.tick(q, None, None, True)
            self._training = crew, q
            if progress:
                progress(1)
        return self

    def teach(self, demonstrations: Iterable[Demonstration]) -> "Team":
        """Learn from demonstrations, before exploring or between calls of `learn`.

        Each is cut into ticks of one full step, and those count as experience. The agents learn
        what each move *did*, so a teacher who wanders or fails teaches nothing false.
        """
        self.arm.require_geometry("teaching")
        given: list[Any] = (
            [*demonstrations] if isinstance(demonstrations, Iterable) else [demonstrations]
        )
        if not all(isinstance(one, Demonstration) for one in given):
            raise InputError("teach takes Demonstrations, such as load_demonstrations(path, arm)")
        step = min(self.settings.max_step, self._learners[0].largest_move)
        shown = [part for one in given for part in stretches(self.arm, one, step)]
        if not shown:
            raise InputError("the demonstrations hold no motion of even one step")
        if self._training:
            self._training[0].observer.restart()
        self.reset()
        replay(self.arm, self._learners, shown, self.settings.max_step)
        for part in shown:
            self._memory.fresh_ticks += len(part.q)
            if not self._learners[0].learns_one_goal:
                for limb, road_map in zip(self.arm.limbs, self._memory.road_maps, strict=True):
                    road_map.remember(part.of(limb).next_q, part.of(limb).next_tips)
        return self

    def step(
        self,
        q: ArrayLike,
        goal: ArrayLike | None,
        tip: ArrayLike | None = None,
        explore: bool = False,
    ) -> np.ndarray:
        """Return joint targets for one tick of the caller's own arm.

        Call it once per tick. The team remembers its earlier targets, and allows for those that
        the arm has yet to reach. A posture far from the last one starts afresh, as `reset` does.

        Args:
            q: The measured posture, of shape (joints,), or (arms, joints) for a batch.
            goal: Where the tip should go, in the base frame, with the shape that `arm.tip` gives.
                With None the arm holds or, if it is exploring, does as in `learn`.
            tip: The tip as a sensor sees it, or NaN if it missed it. It corrects the model, and
                may be up to four ticks old.
            explore: Try actions out, and learn from them at the next call.
        """
        postures = vectors("q", q, len(self.arm.joints))
        if postures.ndim > 2 or not 0 < len(postures) <= MAX_ARMS:
            raise InputError(
                f"q must be 1 to {MAX_ARMS:,} postures, but has shape {postures.shape}"
            )
        arms = len(postures) if postures.ndim == 2 else None
        goals, tips = (
            _points(self.arm, "goal", goal, arms),
            _points(self.arm, "tip", tip, arms, gaps=True),
        )
        if self._driving is None or self._driving.arms != arms:
            self._driving, self._trail = self.crew(arms), Trail()
        lanes, observer = to_lanes(postures), self._driving.observer
        self._trail.add(lanes)
        if tips is not None:
            observer.sensing.add(tips, self._trail)
        targets = self._driving.tick(lanes, goals, None, bool(explore))
        if self._memory.body.work():
            self._memory.remodel()
            self._remodel()
        return from_lanes(targets)

    def reset(self) -> None:
        """Forget earlier calls of `step`, but nothing learned. Use it when the arm was moved."""
        self._driving = None
        self._memory.body.clear_fault()

    def export_urdf(self, path: FilePath) -> None:
        """Write the learned geometry as a new URDF, with its remaining error in a comment."""
        if not (text := self._memory.body.urdf()):
            raise InputError(
                "no geometry has been learned; that takes exploring with a measured tip"
            )
        write_new_text(path, text)

    def _remodel(self) -> None:
        """Act on the geometry that the body has learned."""
        if self.model is not None and self.model is not self.arm:
            self._training = None
            if self._driving is not None:
                self._driving.remodel(self.model)

    def save(self, path: FilePath) -> None:
        """Write a policy file, atomically."""
        self.policy().save(path, self.arm)

    def policy(self) -> Policy:
        """Return a copy of all that the team knows."""
        return self._memory.policy(add_up(learner.knowledge() for learner in self._learners))

    @classmethod
    def load(
        cls,
        path: FilePath,
        arm: Arm,
        seed: int | None = None,
        learner: str | None = None,
        max_step: float | None = None,
        groups: Grouping = 1,
    ) -> "Team":
        """Read a policy file that belongs to `arm`. Settings default to the saved ones."""
        policy = Policy.load(path, _checked(arm), learner)
        team = cls(arm, **vars(settings_for(policy, learner, seed, max_step)), groups=groups)
        team._memory.restore(policy)
        sums = policy.ledger.total()
        for joint_learner in team._learners:
            joint_learner.restore(sums)
        return team

    def _starts(self, arms: int) -> Vector:
        """Put the first arm at home, where the simulator starts, and any others at random."""
        if arms == 1:
            return to_lanes(self.arm.home)
        rng = generator(self.settings.seed, Stream.START, self.experience)
        starts = np.vstack([self.arm.home, self.arm.random_postures(rng, arms - 1)])
        return to_lanes(starts)


def _checked(arm: Arm) -> Arm:
    if not isinstance(arm, Arm):
        raise InputError(f"arm must be an Arm, such as Arm.from_urdf(path), not {arm!r}")
    return arm


def _points(
    arm: Arm, name: str, value: ArrayLike | None, arms: int | None, gaps: bool = False
) -> Vector | None:
    """Check a point, or one for each arm of a batch."""
    if value is None:
        return None
    points = arm.flatten(name, value, gaps)
    if points.shape[:-1] not in ((), (arms,)):
        batch = f" or {(arms, *arm.tip_shape)}" if arms else ""
        raise InputError(f"{name} must have shape {arm.tip_shape}{batch}, not {np.shape(value)}")
    return to_lanes(np.broadcast_to(points, (arms, points.shape[-1])) if arms else points)
