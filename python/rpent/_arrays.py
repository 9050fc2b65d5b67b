"""Boards as NumPy arrays, one at a time or in batches."""

import warnings
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine, _native, _windows
from ._cells import as_array, check, copy_in_parts, flat_bytes, natural
from ._windows import DEAD, LIFE, Default, Edges


def _batch(boards: NDArray[Any], rule: str, edges: Edges, engine: str, threads: int | None) -> _native.Batch:
    if boards.ndim < 2:
        raise ValueError(f"expected a board (H, W) or a batch (..., H, W), not shape {boards.shape}")
    # Boards without cells are a batch of no boards.
    height, width = (max(side, 1) for side in boards.shape[-2:])
    try:
        return _native.Batch(flat_bytes(boards, check_bytes=False), (height, width), rule, edges, engine, threads)
    except ValueError as error:
        fault = error
    check(boards)
    if boards.dtype == bool and boards.view(np.uint8).max(initial=0) > 1:
        return _batch(boards.view(np.uint8) != 0, rule, edges, engine, threads)
    raise fault


def _batch_of(
    array: ArrayLike, boards: NDArray[Any], rule: str, edges: Edges, engine: str, threads: int | None
) -> _native.Batch | _windows.Windows:
    """What advances `boards`, which is `array` as NumPy sees it."""
    _engine.check_for_batch(engine)
    if _windows.holds_universe(array, boards.ndim):
        return _windows.Windows(array, boards.ndim, rule, edges, engine, threads)
    for message in _engine.start(engine):
        warnings.warn(message, stacklevel=3)
    return _batch(boards, rule, edges, engine, threads)


def _as_dtype(cells: NDArray[np.uint8], dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind in "biu" and dtype.itemsize == 1:
        return cells.view(dtype)
    return copy_in_parts(cells, np.empty(cells.shape, dtype))


def step(
    array: ArrayLike,
    generations: SupportsIndex = 1,
    rule: str = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    out: NDArray[Any] | None = None,
    *,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
) -> NDArray[Any]:
    """Advances one board `(H, W)` or a batch `(..., H, W)`, and returns the same shape and dtype.

    Cells are 0 or 1; anything else raises a ValueError that names the cell. `out` receives the
    result, and may be `array` itself. It is not touched if the call fails or is interrupted.

    A `Universe` keeps its own rule and edges unless others are given, and is not changed.

    `engine` is "gpu" to force the GPU, in a package that was built with it, or "dense" to force the processor.
    Neither runs a `Universe` on the infinite plane.
    """
    boards = as_array(array)
    if out is not None and not (isinstance(out, np.ndarray) and out.shape == boards.shape and out.flags.writeable):
        raise ValueError(f"out must be a writable array of shape {boards.shape}")
    span = natural(generations, "generations")
    batch = _batch_of(array, boards, rule, edges, engine, threads)
    batch.advance(span)
    cells = np.empty(boards.shape, np.uint8)
    batch.record_cells(cells.reshape(-1), 1, 0)
    if out is None:
        return _as_dtype(cells, boards.dtype)
    out[...] = cells
    return out


def _states(generations: SupportsIndex, every: SupportsIndex) -> int:
    span, interval = natural(generations, "generations"), natural(every, "every")
    if interval == 0 or span % interval:
        raise ValueError("every must be positive, and must divide generations")
    return span // interval + 1


def trajectory(
    array: ArrayLike,
    generations: SupportsIndex,
    rule: str = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    *,
    every: SupportsIndex = 1,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
) -> NDArray[Any]:
    """Every state from the first to the last, along a new first axis: `(generations / every + 1, ..., H, W)`.

    The other arguments are those of `step`.
    """
    boards = as_array(array)
    states = _states(generations, every)
    batch = _batch_of(array, boards, rule, edges, engine, threads)
    cells = np.empty((states, *boards.shape), np.uint8)
    batch.record_cells(cells.reshape(-1), states, natural(every, "every"))
    return _as_dtype(cells, boards.dtype)


def populations(
    array: ArrayLike,
    generations: SupportsIndex,
    rule: str = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    *,
    every: SupportsIndex = 1,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
) -> NDArray[np.int64]:
    """The live cells of each board in each state of its `trajectory`: `(generations / every + 1, ...)`.

    The other arguments are those of `step`.
    """
    boards = as_array(array)
    states = _states(generations, every)
    batch = _batch_of(array, boards, rule, edges, engine, threads)
    counts = np.zeros((states, *boards.shape[:-2]), np.int64)
    # Boards without cells are not in the batch, and their counts stay 0.
    if boards.size or isinstance(batch, _windows.Windows):
        batch.record_populations(counts.reshape(-1).view(np.uint64), natural(every, "every"))
    return counts
