"""Times a batch of small boards: batch.py rpent|numpy GENERATIONS."""

import sys
import time

import numpy as np
from numpy.typing import NDArray

import rpent

Boards = NDArray[np.uint8]


def with_numpy(boards: Boards, generations: int) -> Boards:
    """All boards at once, with the 3×3 sum taken a row and then a column at a time."""
    padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
    inner = padded[:, 1:-1, 1:-1]
    for _ in range(generations):
        rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        total = rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:]
        inner[...] = ((total - inner) | inner) == 3
    return inner


def with_rpent(boards: Boards, generations: int) -> Boards:
    return rpent.step(boards, generations, threads=1)


def main() -> None:
    step = {"rpent": with_rpent, "numpy": with_numpy}[sys.argv[1]]
    boards = np.random.default_rng(1).integers(0, 2, (20000, 32, 32), dtype=np.uint8)
    # A first call mostly measures the system handing out fresh pages, so each side gets a second of calls.
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        result = step(boards, int(sys.argv[2]))
        times.append(time.perf_counter() - start)
    print("seconds", min(times))
    print("population", result.sum())


if __name__ == "__main__":
    main()
