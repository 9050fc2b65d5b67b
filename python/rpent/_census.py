"""Counting what random soups leave, on one machine or a Dask cluster."""

from __future__ import annotations

import json
import secrets
import sys
from typing import TYPE_CHECKING

from . import _native
from ._cells import natural

if TYPE_CHECKING:
    from distributed import Client, Future

_BAR_WIDTH = 40


class Census:
    """The objects left by numbered 16×16 soups. Make one with `census`, or from the text of `to_json`."""

    seed: int
    rule: str
    symmetry: str
    soups: int
    """The number of soups counted."""
    objects: dict[str, int]
    """The count of each apgcode, the commonest first."""
    samples: dict[str, int]
    """For each apgcode, the index of the first soup that left one."""
    longest_lived: list[tuple[int, int]]
    """The index and lifespan of the ten longest-lived soups."""
    unsettled: int
    """The number of soups that had not settled within their limit. Their objects are not counted."""
    unsettled_soups: list[int]
    """The indexes of the first ten of those."""

    def __init__(self, json_text: str) -> None:
        self._text = _native.merge_censuses(json_text, [])
        stored = json.loads(self._text)
        self.seed, self.rule, self.symmetry = int(stored["seed"]), stored["rule"], stored["symmetry"]
        self.soups, self.unsettled = stored["soups"], stored["unsettled"]
        self.objects = dict(sorted(stored["census"].items(), key=lambda item: -item[1]))
        self.samples = {code: int(index) for code, index in stored["samples"].items()}
        self.longest_lived = [(int(one["index"]), int(one["lifespan"])) for one in stored["longest"]]
        self.unsettled_soups = [int(index) for index in stored["unsettled_soups"]]

    def to_json(self) -> str:
        """The census as `rpent census --json` prints it."""
        return self._text

    def merge(self, *others: Census) -> Census:
        """The sum of censuses of different soups of one seed, rule and symmetry."""
        return Census(_native.merge_censuses(self._text, [other._text for other in others]))

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Census) else NotImplemented

    def __reduce__(self) -> tuple[type[Census], tuple[str]]:
        return Census, (self._text,)

    def __repr__(self) -> str:
        return f"<rpent.Census of {self.soups} soups of seed {self.seed}: {sum(self.objects.values())} objects>"


def _count_on_worker(soups: range, seed: int, rule: str, symmetry: str) -> str:
    # Dask runs as many tasks as a worker has threads.
    return _native.count_soups(soups.start, soups.stop, seed, rule, symmetry, 1)


def census(
    soups: int,
    seed: int | None = None,
    client: Client | None = None,
    *,
    start: int = 0,
    rule: str = "B3/S23",
    symmetry: str = "C1",
    threads: int | None = None,
    progress: bool = True,
) -> Census:
    """Runs `soups` random soups, numbered from `start`, to stability, and counts what they leave.

    It runs on local threads or, given a `dask.distributed` client, on that cluster, with a
    `progress` bar on standard error. The result is the same either way. Without a `seed` a fresh one is drawn.
    """
    seed = secrets.randbits(64) if seed is None else natural(seed, "seed", 64)
    every = range(natural(start, "start"), natural(start + natural(soups, "soups"), "start + soups", 63))
    if client is None:
        return Census(_native.count_soups(every.start, every.stop, seed, rule, symmetry, threads))

    # A bad rule or symmetry should fail here, and not once for each task.
    nothing = _native.count_soups(0, 0, seed, rule, symmetry, 1)
    # Tasks are short enough to lose with a worker, and few enough for the scheduler.
    size = max(min(len(every) // 64, 100_000), len(every) // 20_000, 100)
    ranges = [every[first : first + size] for first in range(0, len(every), size)]
    futures = client.map(_count_on_worker, ranges, seed=seed, rule=rule, symmetry=symmetry, pure=False)
    try:
        parts = _gather(futures, progress)
    except BaseException:
        # After Ctrl-C the traceback still holds the futures, and so would keep their tasks.
        client.cancel(futures)
        raise
    return Census(_native.merge_censuses(nothing, parts))


def _gather(futures: list[Future[str]], progress: bool) -> list[str]:
    """The results as they come. Progress goes to standard error, so that it stays out of a pipe."""
    import distributed

    parts: list[str] = []
    shown = None
    for _, part in distributed.as_completed(futures, with_results=True):
        parts.append(part)
        percent = 100 * len(parts) // len(futures)
        if progress and percent != shown:
            bar = "#" * (_BAR_WIDTH * percent // 100)
            print(f"\r[{bar:{_BAR_WIDTH}}] {percent}%", end="\n" if percent == 100 else "", file=sys.stderr, flush=True)
            shown = percent
    return parts
