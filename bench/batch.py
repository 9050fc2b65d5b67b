"""Times a batch of small boards: batch.py rpent|numpy life|few|many|tables GENERATIONS."""

import base64
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import rpent

Boards = NDArray[np.uint8]
Stepper = Callable[[Boards, int], Boards]

BOARDS = 20000
FEW_RULES = 50


def with_numpy(boards: Boards, generations: int) -> Boards:
    """All boards at once, with the 3×3 sum taken a row and then a column at a time."""
    padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
    inner = padded[:, 1:-1, 1:-1]
    for _ in range(generations):
        rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        total = rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:]
        inner[...] = ((total - inner) | inner) == 3
    return inner


def with_numpy_masks(masks: NDArray[np.uint32], boards: Boards, generations: int) -> Boards:
    """Bit 9 * alive + neighbours of a board's mask is the next state. Shifting is quicker than indexing a table."""
    padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
    inner = padded[:, 1:-1, 1:-1]
    for _ in range(generations):
        rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        total = rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:]
        inner[...] = (masks[:, None, None] >> (total + 8 * inner)).astype(np.uint8) & 1
    return inner


def with_numpy_tables(tables: Boards, boards: Boards, generations: int) -> Boards:
    """The nine cells, in reading order from the highest bit, index a board's table."""
    padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
    inner = padded[:, 1:-1, 1:-1]
    for _ in range(generations):
        rows = (4 * padded[:, :, :-2] + 2 * padded[:, :, 1:-1] + padded[:, :, 2:]).astype(np.uint16)
        squares = (64 * rows[:, :-2] + 8 * rows[:, 1:-1] + rows[:, 2:]).reshape(len(boards), -1)
        inner[...] = np.take_along_axis(tables, squares, axis=1).reshape(boards.shape)
    return inner


def with_rpent(rule: str | list[str], boards: Boards, generations: int) -> Boards:
    return rpent.step(boards, generations, rule, threads=1)


def steppers(rules: str) -> dict[str, Stepper]:
    """NumPy is handed its rules ready as numbers, while rpent's time includes reading them from text."""
    random = np.random.default_rng(2)
    if rules == "life":
        return {"rpent": partial(with_rpent, "B3/S23"), "numpy": with_numpy}
    if rules == "tables":
        tables = random.integers(0, 2, (BOARDS, 512), dtype=np.uint8)
        names = ["MAP" + base64.b64encode(np.packbits(table).tobytes()).decode().rstrip("=") for table in tables]
        return {"rpent": partial(with_rpent, names), "numpy": partial(with_numpy_tables, tables)}
    masks = random.integers(0, 1 << 18, BOARDS, dtype=np.uint32)
    masks = random.choice(masks[:FEW_RULES], BOARDS) if rules == "few" else masks

    def counts(bits: int) -> str:
        return "".join(str(count) for count in range(9) if bits >> count & 1)

    names = [f"B{counts(mask)}/S{counts(mask >> 9)}" for mask in masks.tolist()]
    return {"rpent": partial(with_rpent, names), "numpy": partial(with_numpy_masks, masks)}


def main() -> None:
    step = steppers(sys.argv[2])[sys.argv[1]]
    boards = np.random.default_rng(1).integers(0, 2, (BOARDS, 32, 32), dtype=np.uint8)
    # A first call mostly measures the system handing out fresh pages, so each side gets a second of calls.
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        result = step(boards, int(sys.argv[3]))
        times.append(time.perf_counter() - start)
    print("seconds", min(times))
    print("population", result.sum())


if __name__ == "__main__":
    main()
