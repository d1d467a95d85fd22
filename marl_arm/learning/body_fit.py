"""Fitting each joint's axis and place to encoder readings and measured tips.

The searches are generators that pause after a few milliseconds of work, so that they can run
between the ticks of a control loop, and repeat exactly for a seed.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from marl_arm.robot.screws import Screws

#: A round of fitting uses at most this many samples, and this many of SciPy's evaluations.
SAMPLES, EVALUATIONS = 200, 4
MOST_ROUNDS = 20
RANDOM_STARTS = 6
#: A pull toward the last estimate, which settles what the data leave open.
DAMPING = 3e-3


class Fit(NamedTuple):
    """A geometry, and its median distance from the measured tips."""

    screws: Screws
    error: float


Search = Generator[None, None, Fit]


class Samples(NamedTuple):
    """Postures with their measured tips, and the size in metres that errors are judged by."""

    q: np.ndarray
    tips: np.ndarray
    size: float

    def errors(self, screws: Screws) -> np.ndarray:
        """Return each sample's distance from a geometry."""
        return np.asarray(np.linalg.norm(screws.predict(self.q) - self.tips, axis=1))

    def fit_of(self, screws: Screws) -> Fit:
        """Score a geometry."""
        return Fit(screws, float(np.median(self.errors(screws))))


def refine(start: Screws, samples: Samples, rounds: int = MOST_ROUNDS) -> Search:
    """Improve a geometry until it gains no more."""
    every = 1 + (len(samples.q) - 1) // SAMPLES
    fit = samples.fit_of(start)
    for number in range(rounds):
        part = slice(number % every, None, every)
        screws = _round(fit.screws, samples._replace(q=samples.q[part], tips=samples.tips[part]))
        before, fit = fit, samples.fit_of(screws)
        yield
        if number > 0 and fit.error > 0.97 * before.error:
            break
    return fit


def search(
    known: Screws | None, like: Screws, samples: Samples, enough: float, rng: np.random.Generator
) -> Search:
    """Try the known geometry, then each joint reversed, then random ones, until one fits."""
    fits: list[Fit] = []
    if known is not None:
        nearest = min(map(samples.fit_of, [known, *_reversals(known)]), key=lambda fit: fit.error)
        fits.append((yield from refine(nearest.screws, samples)))
        if fits[0].error <= enough:
            return fits[0]
        trials = []
        for screws in [known, *_reversals(known)]:
            trials.append((yield from refine(screws, samples, 2)))
        fits.append((yield from refine(min(trials, key=lambda fit: fit.error).screws, samples)))
    for _ in range(RANDOM_STARTS):
        if fits and fits[-1].error <= enough:
            break
        vector = rng.normal(0, 1, len(like.vector()))
        screws = like.with_vector(vector)
        centre, spread = np.median(samples.tips, axis=0), 0.3 * samples.size
        screws = screws._replace(
            points=centre + spread * screws.points, tip=centre + spread * screws.tip
        )
        fits.append((yield from refine(screws, samples)))
    return min(fits, key=lambda fit: fit.error)


def _reversals(screws: Screws) -> Iterator[Screws]:
    for signs in 1 - 2 * np.eye(len(screws.axes)):
        yield screws._replace(axes=screws.axes * signs[:, None])


def _round(start: Screws, samples: Samples) -> Screws:
    """Take a few damped least-squares steps, with Cauchy weights that silence outliers."""
    from scipy.optimize import least_squares

    errors, first = samples.errors(start), start.vector()
    weights = (
        1 / np.hypot(1, errors / (2 * np.median(errors) + 1e-9 * samples.size)) ** 2 / samples.size
    )
    units = np.append(
        np.tile(np.repeat([1.0, samples.size], 3), len(start.axes)), [samples.size] * 3
    )

    def residuals(vector: np.ndarray) -> np.ndarray:
        misses = (start.with_vector(vector).predict(samples.q) - samples.tips) * weights[:, None]
        return np.append(misses, DAMPING * (vector - first) / units)

    def jacobian(vector: np.ndarray) -> np.ndarray:
        rows = start.with_vector(vector).derivative(samples.q) * weights[:, None, None]
        return np.vstack([rows.reshape(-1, len(vector)), np.diag(DAMPING / units)])

    result = least_squares(
        residuals, first, jacobian, method="lm", x_scale=units, max_nfev=EVALUATIONS
    )
    return start.with_vector(result.x)
