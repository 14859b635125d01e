"""Runs a function over many items in other processes."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from sitemaplint.model.errors import SitemaplintError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_JOBS = 61  # Windows allows no more


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pause_garbage_collection() -> None:
    """Findings are many and hold no cycles, so the usual rate of collection only wastes time."""
    gc.freeze()
    gc.set_threshold(1_000_000)


def _start_worker() -> None:
    from threading import Thread

    # The parent decides what a signal means. One sent to its whole group must not reach us
    # either: a worker that dies halfway through sending an outcome hangs the pool.
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handler
    Thread(target=_end_with_parent, daemon=True).start()
    pause_garbage_collection()
    # Once glibc has freed a block this large, it keeps smaller ones for the next file, where it
    # would ask the kernel for fresh pages. That saves a tenth of a large run's time.
    bytes(31 * 2**20)


def _end_with_parent() -> None:
    """Ends the worker with its parent. Otherwise it holds stdout open and hangs a CI job."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int, batch_size: int = 1
) -> Iterator[Outcome]:
    """The outcomes, in the order of the items, which are drawn only as workers need them."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import current_process

    if current_process().daemon:  # a worker of the caller's own pool may start no processes
        yield from map(work, items)
        return
    jobs, items = min(jobs, _MOST_JOBS), iter(items)
    executor = ProcessPoolExecutor(jobs, initializer=_start_worker)
    running: deque[Iterator[Outcome]] = deque()
    try:
        while batch := list(islice(items, batch_size)):
            running.append(executor.map(work, batch, chunksize=batch_size))
            if len(running) > 3 * jobs:  # or unread outcomes would pile up in memory
                yield from running.popleft()
        while running:
            yield from running.popleft()
    except BrokenProcessPool:
        raise SitemaplintError(
            "a worker process died, perhaps for lack of memory; try --jobs 1"
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)
