"""Running a census, on one machine or a Dask cluster."""

from __future__ import annotations

import itertools
import os
import secrets
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _native
from ._cells import natural, seed_as_text
from ._census import Census
from ._defaults import LIFE, NO_SYMMETRY, given

if TYPE_CHECKING:
    from distributed import Client, Future

_INDEX_BITS = 63
_BAR_WIDTH = 40
# Tasks start short, so that there is soon something to save, and grow by one part in this of all before them.
_TASK_GROWTH = 64
_FEWEST_TASK_SOUPS = 100
# Such a task takes a few seconds, which is all that is lost with a worker or with this process.
_MOST_TASK_SOUPS = 20_000
# The tasks that wait on the cluster: this many, or more where there are many threads to keep busy.
_FEWEST_TASKS = 64
_TASKS_PER_THREAD = 4


def census(
    soups: int | None = None,
    seed: int | str | None = None,
    client: Client | None = None,
    *,
    start: int = 0,
    rule: str = LIFE,
    symmetry: str = NO_SYMMETRY,
    threads: int | None = None,
    progress: bool = True,
    size: tuple[int, int] | None = None,
    density: float | None = None,
    path: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
) -> Census:
    """Runs `soups` random soups, numbered from `start`, to stability, and counts what they leave.

    A `seed` is a number, or a text for Catagolue's soups. Without one, a fresh one is drawn. Soups are 16×16 and half
    alive, unless a `size` or a `density` is given.

    With a `path`, the census is saved there every few seconds, and the same call goes on from that file. Settings
    that are left out are the file's.

    Without `soups` it runs until Ctrl-C or the `timeout` in seconds, and then returns. With `soups`, those raise.

    It runs on local `threads` within `max_memory` bytes or, given a `dask.distributed` client, on that cluster. The
    result is the same either way.
    With `progress`, rare finds are told on standard error, as is how far a cluster has come.
    """
    if soups is None and path is None and timeout is None:
        raise TypeError("census needs a number of soups, a path or a timeout")
    first = natural(start, "start", _INDEX_BITS)
    end = 2**_INDEX_BITS if soups is None else natural(first + natural(soups, "soups"), "start + soups", _INDEX_BITS)
    given_seed = None if seed is None else seed_as_text(seed)
    search = _native.SoupSearch(given_seed, given(rule), given(symmetry), size, density, path, secrets.randbits(64))
    display = _Display(progress)
    try:
        if client is None:
            search.run((first, end), threads, max_memory, timeout, display.tell)
        else:
            _run_on_cluster(search, search.missing(first, end), client, timeout, display, soups is None)
    except (KeyboardInterrupt, TimeoutError):
        if soups is not None:
            raise
    finally:
        # A traceback may keep the search alive.
        search.unlock()
    return Census(search.to_json())


class _Display:
    """Writes to standard error, so that it stays out of a pipe. The last line is a status, which is written over."""

    def __init__(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._status = ""

    def _write(self, text: str) -> None:
        if self._is_shown:
            print(text, end="", file=sys.stderr, flush=True)

    def tell(self, line: str) -> None:
        self._write(f"\r{line:{len(self._status)}}\n{self._status}" if self._status else f"{line}\n")

    def show(self, status: str) -> None:
        if status != self._status:
            self._status = status
            self._write(f"\r{status}")

    def close(self) -> None:
        if self._status:
            self._write("\n")


def _tasks(gaps: list[tuple[int, int]]) -> Iterator[range]:
    handed_out = 0
    for start, end in gaps:
        while start < end:
            most = min(max(handed_out // _TASK_GROWTH, _FEWEST_TASK_SOUPS), _MOST_TASK_SOUPS)
            soups = range(start, min(start + most, end))
            yield soups
            handed_out += len(soups)
            start = soups.stop


def _count_on_worker(soups: range, seed: str, rule: str, symmetry: str, size: tuple[int, int], density: float) -> str:
    search = _native.SoupSearch(seed, rule, symmetry, size, density, None, 0)
    # Dask runs as many tasks as a worker has threads.
    search.run((soups.start, soups.stop), 1, None, None, _Display(is_shown=False).tell)
    return search.to_json()


def _run_on_cluster(
    search: _native.SoupSearch,
    gaps: list[tuple[int, int]],
    client: Client,
    timeout: float | None,
    display: _Display,
    is_endless: bool,
) -> None:
    import distributed

    so_far = Census(search.to_json())
    settings = (search.seed(), so_far.rule, so_far.symmetry, so_far.size, so_far.density)
    tasks = _tasks(gaps)
    waiting: dict[Future[str], range] = {}
    finished = distributed.as_completed(timeout=timeout, loop=client.loop)

    def submit(count: int) -> None:
        for soups in itertools.islice(tasks, count):
            future = client.submit(_count_on_worker, soups, *settings, pure=False)
            waiting[future] = soups
            finished.add(future)

    total = sum(end - start for start, end in gaps)
    done = 0
    try:
        submit(max(_FEWEST_TASKS, _TASKS_PER_THREAD * sum(client.nthreads().values())))
        for future in finished:
            for line in search.add(future.result()):
                display.tell(line)
            future.release()
            done += len(waiting.pop(future))
            bar = f"[{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {100 * done // total}%"
            display.show(f"{so_far.soups + done} soups" if is_endless else bar)
            submit(1)
    finally:
        search.save()
        display.close()
        # After Ctrl-C the traceback still holds the futures, and so would keep their tasks.
        client.cancel(list(waiting))
