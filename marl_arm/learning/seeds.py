"""Independent random streams from one seed, so that each process can make its own."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    """Who draws. Trials have a stream to themselves, so no training seed ever meets them."""

    AGENT = 0
    PRACTICE = 1
    START = 3
    TRIALS = 4
    GRID = 5
    TEACHER = 6
    BODY = 7
    MISMATCH = 8
    CAMERA = 9


def generator(seed: int, stream: Stream, *index: int) -> np.random.Generator:
    """Return the generator of one stream, or of one numbered part of it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *index)))
