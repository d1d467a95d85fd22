"""Fitting each joint's axis and place, and the sensor's lag, to encoder readings and measured tips.

The searches are generators that pause after a few milliseconds of work, so that they can run
between the ticks of a control loop, and repeat exactly for a seed.
"""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from marl_arm.learning.trail import MAX_LAG, straddle
from marl_arm.robot.screws import Screws

#: A round of fitting uses at most this many samples, and this many of SciPy's evaluations.
SAMPLES, EVALUATIONS = 200, 4
MOST_ROUNDS = 20
RANDOM_STARTS = 6
#: A pull toward the last estimate, which settles what the data leave open.
DAMPING = 3e-3


class Fit(NamedTuple):
    """A geometry, the ticks by which the sensor is late, and the median miss of the two."""

    screws: Screws
    lag: float
    error: float


Search = Generator[None, None, Fit]


class Samples(NamedTuple):
    """Measured tips, and the size in metres that errors are judged by."""

    #: For each tip, the posture of its tick and those before: shape (tips, MAX_LAG + 1, joints).
    paths: np.ndarray
    tips: np.ndarray
    size: float

    def part(self, rows: slice) -> "Samples":
        """Keep some of them."""
        return Samples(self.paths[rows], self.tips[rows], self.size)

    def postures(self, lag: float) -> np.ndarray:
        """Return the postures that the tips belong to, if the sensor is that late."""
        index, share = straddle(lag, MAX_LAG + 1)
        later, earlier = self.paths[:, index], self.paths[:, index + 1]
        return np.asarray(later + share * (earlier - later))

    def misses(self, screws: Screws, lag: float) -> np.ndarray:
        """Return each predicted tip minus the measured one."""
        return np.asarray(screws.predict(self.postures(lag)) - self.tips)

    def fit_of(self, screws: Screws, lag: float) -> Fit:
        """Score a geometry and a lag."""
        return Fit(screws, lag, float(np.median(np.linalg.norm(self.misses(screws, lag), axis=1))))

    def rescore(self, fit: Fit) -> Fit:
        """Score what was fitted to other samples."""
        return self.fit_of(fit.screws, fit.lag)


def best(fits: Iterable[Fit]) -> Fit:
    """Return the first of those with the least error."""
    return min(fits, key=lambda fit: fit.error)


def refine(start: Fit, samples: Samples, rounds: int = MOST_ROUNDS) -> Search:
    """Improve a fit until it gains no more."""
    every, fit = 1 + (len(samples.tips) - 1) // SAMPLES, samples.rescore(start)
    for number in range(rounds):
        part = samples.part(slice(number % every, None, every))
        before, fit = fit, samples.fit_of(*_round(fit, part))
        yield
        if number > 0 and fit.error > 0.97 * before.error:
            break
    return fit


def adjust(known: Fit, samples: Samples) -> Search:
    """Refine from the simple change that fits best: none, a moved sensor, or a reversed joint.

    A few samples fit many geometries, so the start decides how well the result holds elsewhere.
    """
    starts = [known.screws, _with_sensor_moved(known, samples), *_reversals(known.screws)]
    return (yield from refine(best(samples.fit_of(s, known.lag) for s in starts), samples))


def search(
    known: Fit | None, like: Screws, samples: Samples, enough: float, rng: np.random.Generator
) -> Search:
    """Try the known geometry, then each joint reversed, then random ones, until one fits."""
    fits: list[Fit] = []
    if known is not None:
        fits.append((yield from adjust(known, samples)))
        if fits[0].error <= enough:
            return fits[0]
        trials = []
        for screws in [known.screws, *_reversals(known.screws)]:
            trials.append((yield from refine(known._replace(screws=screws), samples, 2)))
        fits.append((yield from refine(best(trials), samples)))
    for _ in range(RANDOM_STARTS):
        if fits and fits[-1].error <= enough:
            break
        vector = rng.normal(0, 1, len(like.vector()))
        screws = like.with_vector(vector)
        centre, spread = np.median(samples.tips, axis=0), 0.3 * samples.size
        screws = screws._replace(
            points=centre + spread * screws.points, tip=centre + spread * screws.tip
        )
        fits.append((yield from refine(Fit(screws, known.lag if known else 0.0, np.inf), samples)))
    return best(fits)


def _reversals(screws: Screws) -> Iterator[Screws]:
    for signs in 1 - 2 * np.eye(len(screws.axes)):
        yield screws._replace(axes=screws.axes * signs[:, None])


def _weights(misses: np.ndarray, size: float) -> np.ndarray:
    """Return Cauchy weights, which silence outliers."""
    errors = np.linalg.norm(misses, axis=1)
    return np.asarray(1 / np.hypot(1, errors / (2 * np.median(errors) + 1e-9 * size)) ** 2)


def _with_sensor_moved(known: Fit, samples: Samples) -> Screws:
    """Turn and shift the whole geometry onto the measured tips (Kabsch's method, reweighted)."""
    screws = known.screws
    for _ in range(4):
        misses = samples.misses(screws, known.lag)
        tips, weights = misses + samples.tips, _weights(misses, samples.size)
        ours, theirs = (np.average(points, 0, weights) for points in (tips, samples.tips))
        left, _, right = np.linalg.svd((tips - ours).T * weights @ (samples.tips - theirs))
        turn = left * [1, 1, np.linalg.det(left @ right)] @ right
        points, tip = ((place - ours) @ turn + theirs for place in (screws.points, screws.tip))
        screws = screws._replace(axes=screws.axes @ turn, points=points, tip=tip)
    return screws


def _round(start: Fit, samples: Samples) -> tuple[Screws, float]:
    """Take a few damped least-squares steps in the geometry's numbers and, last, the lag."""
    from scipy.optimize import least_squares

    shape, size = start.screws, samples.size
    first = np.append(shape.vector(), start.lag)
    weights = _weights(samples.misses(shape, start.lag), size)[:, None] / size
    units = np.append(np.tile(np.repeat([1.0, size], 3), len(shape.axes)), [size, size, size, 1.0])

    def residuals(vector: np.ndarray) -> np.ndarray:
        misses = samples.misses(shape.with_vector(vector[:-1]), vector[-1]) * weights
        return np.append(misses, DAMPING * (vector - first) / units)

    def jacobian(vector: np.ndarray) -> np.ndarray:
        screws, lag = shape.with_vector(vector[:-1]), vector[-1]
        by_lag = (samples.misses(screws, lag + 0.05) - samples.misses(screws, lag - 0.05)) / 0.1
        rows = np.dstack([screws.derivative(samples.postures(lag)), by_lag]) * weights[..., None]
        return np.vstack([rows.reshape(-1, len(vector)), np.diag(DAMPING / units)])

    found = least_squares(
        residuals, first, jacobian, method="lm", x_scale=units, max_nfev=EVALUATIONS
    ).x
    return shape.with_vector(found[:-1]), float(np.clip(found[-1], -1, MAX_LAG))
