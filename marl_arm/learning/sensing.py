"""From measured tips to the tips that the team acts on, and to a better model."""

from marl_arm.learning.body import Body
from marl_arm.learning.tip_correction import TipCorrection
from marl_arm.learning.trail import Trail
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Ops, Vector


class Sensing:
    """Corrects one model's tips. On a single arm it also feeds the body, which may replace it."""

    def __init__(self, model: Arm, body: Body, xp: Ops) -> None:
        self._model, self._body, self._xp = model, body, xp
        self._corrections = [TipCorrection(model.reach, xp) for _ in model.tips]
        self._heard = False

    def add(self, measured: Vector, trail: Trail, age: float = 0.0) -> None:
        """Take tips that are said to be `age` ticks old. One that was not measured is NaN."""
        self._heard = True
        modelled = self._model.tip_lanes(trail.at(age + self._body.lag), self._xp)
        for first, correction in zip(range(0, len(modelled), 3), self._corrections, strict=True):
            correction.add(measured[first : first + 3], modelled[first : first + 3])
        if self._xp is ONE:
            self._body.observe(measured, modelled, trail, age)

    def tips(self, q: Vector) -> Vector | None:
        """Return the best guess of the tips, or None if that is the model's own."""
        if not self._heard:
            return None
        offsets = (lane for correction in self._corrections for lane in correction.offset)
        return [a + b for a, b in zip(self._model.tip_lanes(q, self._xp), offsets, strict=True)]
