"""Running independent jobs on all cores, with progress."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from typing import Any, NamedTuple

Advance = Callable[[float], object]

_shared: list[Any] = []


class Job(NamedTuple):
    """`work(*arguments, advance)`, which calls `advance` with shares of itself that add to one."""

    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    #: Its cost, compared with other jobs'.
    weight: float = 1.0


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(jobs: Sequence[Job], workers: int, progress: Advance) -> list[Any]:
    """Return the jobs' results in order. `progress` is told of shares of the whole."""
    context, total = multiprocessing.get_context("spawn"), sum(job.weight for job in jobs)
    done, stop = context.Value("d", 0.0), context.Event()
    size, told = max(1, min(workers, len(jobs))), 0.0
    with ProcessPoolExecutor(size, context, _start_worker, (done, stop)) as pool:
        try:
            longest_first = sorted(range(len(jobs)), key=lambda index: -jobs[index].weight)
            futures = {index: pool.submit(_run, jobs[index]) for index in longest_first}
            while wait(futures.values(), timeout=0.2).not_done:
                progress((done.value - told) / total)
                told = done.value
            return [futures[index].result() for index in range(len(jobs))]
        finally:
            stop.set()


def _start_worker(done: Any, stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _shared[:] = done, stop, os.getppid()


def _run(job: Job) -> Any:
    done, stop, parent = _shared

    def advance(share: float) -> None:
        if os.getppid() != parent:
            os._exit(1)
        if stop.is_set():
            raise InterruptedError
        with done.get_lock():
            done.value += share * job.weight

    advance(0.0)
    return job.work(*job.arguments, advance)
