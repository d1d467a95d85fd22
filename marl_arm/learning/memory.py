"""What the observer keeps from one run to the next."""

import numpy as np

from marl_arm.learning.body import Body
from marl_arm.learning.ledger import EXPERIENCE, MAX_ORIGINS, Entry, Knowledge, Ledger, fingerprint
from marl_arm.learning.policy import Policy
from marl_arm.learning.road_map import RoadMaps
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.settings import TeamSettings
from marl_arm.robot.arm import Arm


class Memory:
    """The road map, the body, and the ledger of what earlier runs and other arms have learned."""

    def __init__(self, arm: Arm, settings: TeamSettings) -> None:
        self.settings = settings
        self.road_maps = RoadMaps(arm)
        self.body = Body(arm, generator(settings.seed, Stream.BODY))
        self.ledger = Ledger()
        #: The ticks that were explored or demonstrated here, and are not yet in the ledger.
        self.fresh_ticks, self._origin = 0, ""
        self.lesson: list[float] | None = None
        self.rng = generator(settings.seed, Stream.PRACTICE, 0)

    @property
    def experience(self) -> int:
        """Every tick of every arm, explored or demonstrated."""
        entered = sum(entry.sums.get(EXPERIENCE, 0) for entry in self.ledger.values())
        return self.fresh_ticks + int(entered)

    def restore(self, policy: Policy) -> None:
        """Carry on from a policy. Further exploring does not retrace what it has seen."""
        self.body.restore(policy.body)
        self.remodel()
        self.road_maps.restore(policy.road_map)
        self.ledger.merge(policy.ledger)
        self.lesson = policy.lesson
        self.rng = generator(self.settings.seed, Stream.PRACTICE, self.experience)

    def remodel(self) -> None:
        """Bring the road map into line with the learned geometry, if there is one."""
        if self.body.model is not None and self.body.error is not None:
            self.road_maps[0].remodel(self.body.model)

    def enter_experience(self, origin: str) -> None:
        """Move the fresh ticks into an origin's entry."""
        if self.fresh_ticks:
            ticks = self.fresh_ticks + self.ledger.get(origin, Entry(0, {})).version
            self.ledger[origin], self.fresh_ticks = Entry(ticks, {EXPERIENCE: np.array(ticks)}), 0

    def policy(self, fresh_sums: Knowledge | None = None) -> Policy:
        """Return all that is known, with the sums of the fresh ticks."""
        ledger = Ledger(self.ledger)
        if self.fresh_ticks:
            sums = (fresh_sums or {}) | {EXPERIENCE: np.array(self.fresh_ticks)}
            self._origin = self._origin or fingerprint(sums)
            ledger[self._origin] = Entry(self.fresh_ticks, sums)
        if len(ledger) > MAX_ORIGINS:
            ledger = Ledger({fingerprint(total := ledger.total()): Entry(1, total)})
        return Policy(
            self.settings, ledger, self.road_maps.arrays(), self.lesson, self.body.arrays()
        )
