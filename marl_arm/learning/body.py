"""Learning an arm's own geometry from its measured tip, and noticing when that changes.

Distances that have no unit here are shares of the arm's size.
"""

import math
from collections import deque
from collections.abc import Generator
from functools import partial
from statistics import median
from xml.etree import ElementTree

import numpy as np

from marl_arm.learning.body_fit import Fit, Samples, adjust, refine, search
from marl_arm.learning.frozen_tip import FrozenTip
from marl_arm.learning.lag import find_lag, jitter
from marl_arm.learning.ledger import Knowledge
from marl_arm.learning.trail import MAX_LAG, Trail
from marl_arm.robot.arm import MAX_UNKNOWN_JOINTS, Arm
from marl_arm.robot.lanes import Vector
from marl_arm.robot.screws import Screws
from marl_arm.robot.urdf import Urdf

MOST_SAMPLES = 800
#: A sample is kept once some joint has moved this many radians since the last one.
SPACING = 0.05
#: The samples needed for a first fit, and for a fit after a surprise.
FIRST, AFTER_SURPRISE = 60, 35
HELD_BACK = 12
#: An arm with no model explores for this many ticks at most without a measured tip.
BLIND_TICKS = 100
#: The model is doubted when the tip is this far off, or this many times its usual error.
SURPRISE, TIMES_USUAL = 0.006, 5.0
#: No two postures put the tip this far apart, so the sensor's units or frame must be different.
LOST = 2.0
#: A fit within the first is taken at once. One beyond the second is not taken, and one beyond the
#: third means that the tip has nothing to do with the joints.
GOOD, POOR, HOPELESS = 0.003, 0.03, 0.12
CORRECTED = "the arm or its sensor differs from the model, which has been corrected"

Work = Generator[None, None, None]


class Body:
    """The model that a team acts on: the URDF's until measurements show better.

    Attributes:
        model: The arm as it is now believed to be, or None while nothing is known.
        error: The learned model's median distance from the measured tips, in metres.
        lag: The ticks by which measured tips were found to be older than they are said to be.
        doubted: Whether the measurements disagree with the model, so that they teach nothing.
        notice: The last thing that was noticed, for the user.
        fault: Why the measured tip cannot be used, if it cannot.
    """

    def __init__(self, arm: Arm, rng: np.random.Generator) -> None:
        self._arm, self._rng = arm, rng
        self._adapts = arm.is_simple and len(arm.joints) <= MAX_UNKNOWN_JOINTS
        self._spacing = (SPACING * arm.units).tolist()
        self.model: Arm | None = arm if arm.known else None
        self.error: float | None = None
        self.doubted, self.notice, self.fault = not arm.known, "", ""
        self.lag = 0.0
        #: Each holds the posture of a measurement's tick and those before it, and the tip.
        self._samples: list[tuple[list[Vector], Vector]] = []
        self._last: tuple[Vector, Vector] = (), ()
        self._misses: deque[float] = deque(maxlen=9)
        #: Samples from this one on came after the surprise, and this many are enough to fit again.
        self._onset, self._due = 0, math.inf if arm.known and self._adapts else FIRST
        self._work: Work | None = None
        self._trust_sensor()

    @property
    def usable(self) -> bool:
        """Whether there is a model that is good enough to reach with."""
        if self.model is None or not self.doubted or len(self._misses) < 5:
            return self.model is not None
        return median(self._misses) <= LOST * self.model.reach

    @property
    def concern(self) -> str:
        """What is wrong with the model, if anything."""
        if self.model is None:
            return "the arm's geometry is not known yet; it must explore first"
        if not self.usable:
            return (
                "the measured tip is far from the model's, so the arm holds; check its units and "
                "frame, or explore to fit the model again"
            )
        doubt = "the measured tip disagrees with the model, which is fitted again as the arm moves"
        return doubt if self.doubted else ""

    def explore_blindly(self) -> None:
        """Count a tick of exploring with no model."""
        self._blind += 1
        if self._blind > BLIND_TICKS and not self.fault:
            self.fault = "no measured tip has come, and without one an unknown arm learns nothing"

    def observe(self, tips: Vector, modelled: Vector, trail: Trail, age: float) -> None:
        """Take measured tips that are said to be `age` ticks old, and the model's for then."""
        q, seen = trail.at(age), []
        for first, frozen in zip(range(0, len(tips), 3), self._frozen, strict=True):
            tip, witness = tips[first : first + 3], modelled[first : first + 3] if self.model else q
            seen.append(math.isfinite(sum(tip)))
            if not self.fault and seen[-1] and frozen.shown_by(tip, witness):
                self.fault = "the measured tip is frozen or very late: it stays put as joints move"
        if self.fault or not any(seen):
            return
        (q_before, tips_before), self._last, self._blind = self._last, (q, tips), 0
        if tips == tips_before and q != q_before:
            return  # a slow sensor's last word, passed again
        if self._adapts and self.model is not None:
            self._judge(math.dist(tips, modelled), self.model.reach)
        kept = self._samples[-1][0][0] if self._samples else [math.inf] * len(q)
        if any(abs(a - b) > step for a, b, step in zip(q, kept, self._spacing, strict=True)):
            self._samples.append(([trail.at(age + lag) for lag in range(MAX_LAG + 1)], tips))
            if len(self._samples) > MOST_SAMPLES and not self.doubted:
                del self._samples[: MOST_SAMPLES // 2 : 2]
                self._due = self._due if self.error is None else MOST_SAMPLES

    def work(self) -> bool:
        """Fit for a few milliseconds, if there is cause. Say whether the model has changed."""
        if self._work is None and len(self._samples) >= self._due and not self.fault:
            self._due, self._work = math.inf, self._fit() if self._adapts else self._retime()
        before = self.model
        if self._work is not None and next(self._work, True):
            self._work = None
        return self.model is not before

    def clear_fault(self) -> None:
        """Try the sensor again, without what it said while it was at fault."""
        if self.fault:
            del self._samples[self._onset if self.doubted else -HELD_BACK :]
            self._trust_sensor()
            sound = self._adapts and self.model is self._arm and not self.doubted
            self.fault, self._work = "", None
            self._due = math.inf if sound else len(self._samples) + FIRST

    def urdf(self) -> str:
        """Return the learned model as a URDF that states its error, or nothing if there is none."""
        if self.error is None or self.model is None:
            return ""
        ElementTree.indent(robot := self.model.urdf.element)
        lower, upper = self._arm.working_range()
        covered = np.ptp(self._since(0).postures(self.lag), axis=0) / np.maximum(
            upper - lower, 1e-9
        )
        return (
            f'<?xml version="1.0"?>\n<!-- Learned by marl_arm. Its tip is {self.error:.3g} m from '
            f"the measured one (the median over the {len(self._samples)} postures that it was "
            f"fitted to, sensor noise included). These span {np.median(covered):.0%} of a typical "
            "joint's range; away from them the error can be far larger. -->\n"
            f"{ElementTree.tostring(robot, 'unicode')}\n"
        )

    def arrays(self) -> Knowledge:
        """Return the learned model and its samples, for a policy file."""
        if self.error is None:
            return {}
        samples = self._since(0)
        rows = np.hstack([samples.postures(self.lag), samples.tips])
        parts = {"urdf": self.urdf(), "error": self.error, "samples": rows}
        return {f"body/{name}": np.array(value) for name, value in parts.items()}

    def restore(self, arrays: Knowledge) -> None:
        """Take back what `arrays` returned. Raise ValueError if it is not that."""
        if "body/urdf" in arrays:
            samples = arrays["body/samples"].reshape(-1, len(self._arm.joints) + 3)
            self._samples = [([row[:-3]] * (MAX_LAG + 1), row[-3:]) for row in samples.tolist()]
            self._due = 2 * len(samples)
            screws = Screws.of(model_of(str(arrays["body/urdf"])))
            if len(screws.axes) != len(self._arm.joints) or not np.isfinite(samples).all():
                raise ValueError("the learned geometry does not suit the joints")
            self._adopt(Fit(screws, 0.0, float(arrays["body/error"])))
            self.notice = "acting on a geometry that was learned in a tip sensor's frame"

    def _trust_sensor(self) -> None:
        reach = self.model.reach if self.model else None
        self._frozen = [FrozenTip(reach) for _ in self._arm.tips]
        self._blind = 0
        self._misses.clear()

    def _judge(self, miss: float, reach: float) -> None:
        self._misses.append(miss)
        usual = max(SURPRISE * reach, TIMES_USUAL * (self.error or 0.0))
        if not self.doubted and len(self._misses) > 4 and median(self._misses) > usual:
            self.doubted, self._work = True, None
            self._onset, self._due = len(self._samples), len(self._samples) + AFTER_SURPRISE

    def _since(self, first: int) -> Samples:
        paths, tips = map(np.array, zip(*self._samples[first:], strict=True))
        if self.model:
            return Samples(paths, tips, self.model.reach)
        spread = 2 * np.percentile(np.linalg.norm(tips - np.median(tips, axis=0), axis=1), 80)
        return Samples(paths, tips, max(spread, 1e-6))

    def _retime(self) -> Work:
        """Of an arm whose geometry cannot be fitted, find the sensor's lag alone."""
        samples, self._samples = self._since(0), []
        lag = yield from find_lag(self.lag, partial(jitter, self._arm, samples))
        if abs(lag - self.lag) > 0.1:
            self._take_lag(lag)
        self._due = FIRST

    def _fit(self) -> Work:
        everything, recent = self._since(0), self._since(self._onset if self.doubted else 0)
        enough = max(GOOD * everything.size, 2 * (self.error or 0.0))
        known = recent.fit_of(Screws.of(self.model), self.lag) if self.model else None
        if known is not None and self.doubted:
            screws = known.screws
            lag = yield from find_lag(self.lag, lambda lag: recent.fit_of(screws, lag).error)
            if recent.fit_of(screws, lag).error <= enough:
                return self._take_lag(lag)
        if known is not None and (self._onset or not self.doubted):
            # A young model may only have met postures that are new to it.
            fit = yield from adjust(known, everything)
            if not self.doubted or max(fit.error, recent.rescore(fit).error) <= enough:
                self.notice = CORRECTED if self.error is None else self.notice
                return self._take(fit)
        # A few samples fit many geometries. So the last ones are kept back, to test the result.
        fitted = recent.part(slice(-HELD_BACK))
        fit = yield from search(known, Screws.of(self._arm), fitted, enough, self._rng)
        unseen = self._since(self._onset + len(fitted.tips)).rescore(fit).error
        bar = 3 * enough if len(recent.tips) < 2 * FIRST else POOR * recent.size
        if max(fit.error, unseen) <= bar:
            fit = yield from refine(fit, self._since(self._onset))
            del self._samples[: self._onset]
            self.notice = CORRECTED if known else "the arm's geometry has been learned"
            return self._take(fit)
        if fit.error > HOPELESS * recent.size and len(recent.tips) >= FIRST:
            self.fault = (
                "the measured tip does not depend on the joints; check the marker, the units, and "
                "that the joints are named in order from the base"
            )
        self._due = len(self._samples) + HELD_BACK
        return None

    def _take_lag(self, lag: float) -> None:
        """Keep the geometry, since the sensor was only late, or wrong for a moment."""
        if lag != self.lag:
            self.notice = f"the measured tip comes {lag:.1f} ticks late, which is now allowed for"
        self.lag, self.doubted, self._onset = lag, False, 0
        self._due = math.inf if self.error is None else 2 * len(self._samples)
        self._trust_sensor()

    def _take(self, fit: Fit) -> None:
        self._adopt(fit)
        self._onset, self._due = 0, max(2 * len(self._samples), FIRST)

    def _adopt(self, fit: Fit) -> None:
        arm, screws = self._arm, fit.screws.tightened(fit.error)
        urdf = Urdf(screws.urdf(arm.name, arm.base_link, arm.joints))
        self.model = Arm(urdf, "tip" if arm.tip_shape == (3,) else ["tip"])
        self.lag, self.error, self.doubted = fit.lag, fit.error, False
        self._trust_sensor()


def model_of(urdf: str) -> Arm:
    """Read what `Body.urdf` wrote."""
    try:
        return Arm(Urdf(ElementTree.fromstring(urdf)), "tip")
    except ElementTree.ParseError as error:
        raise ValueError(f"the learned geometry is not XML: {error}") from None
