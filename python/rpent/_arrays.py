"""Boards as NumPy arrays, one at a time or in batches."""

import warnings
from typing import Any, Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine, _native, _windows
from ._cells import as_array, check, copy_in_parts, flat_bytes, holds, natural
from ._defaults import DEAD, LIFE, Default, Edges
from ._lookup import Folders, Lookup, lookup

_USUAL_LIMIT = 100_000


class Lifespans(NamedTuple):
    """For each board, the generations until the first state that recurs and the length of its cycle; or -1 for both."""

    lifespan: NDArray[np.int64]
    period: NDArray[np.int64]


def _rules(rule: str | ArrayLike, shape: tuple[int, ...]) -> str | list[str]:
    """One rule, or a list with one for each board of a batch of this shape."""
    if isinstance(rule, str):
        return rule
    rules = np.asarray(rule, dtype=object)
    try:
        each: list[str] = np.broadcast_to(rules, shape).reshape(-1).tolist()
    except ValueError:
        hint = "" if shape else "; to run one board under each, repeat it with np.broadcast_to"
        raise ValueError(f"rules of shape {rules.shape} do not fit a batch of shape {shape}{hint}") from None
    if not all(issubclass(kind, str) for kind in set(map(type, each))):
        raise TypeError("a rule is a string such as 'B3/S23'")
    return each


def _check_out(out: NDArray[Any] | None, shape: tuple[int, ...]) -> None:
    if out is not None and not (isinstance(out, np.ndarray) and out.shape == shape and out.flags.writeable):
        raise ValueError(f"out must be a writable array of shape {shape}")


def _check_room(out: NDArray[Any] | None, states: int) -> None:
    if out is not None and not holds(out.dtype, states):
        raise ValueError(f"out has the dtype {out.dtype}, which cannot hold the rule's {states} states")


def _batch(
    boards: NDArray[Any], rule: str | list[str], found_by: Lookup, edges: Edges, engine: str, threads: int | None
) -> _native.Batch:
    if boards.ndim < 2:
        raise ValueError(f"expected a board (H, W) or a batch (..., H, W), not shape {boards.shape}")
    # Boards without cells are a batch of no boards.
    height, width = (max(side, 1) for side in boards.shape[-2:])
    rule = rule if boards.size or isinstance(rule, str) else []

    def states() -> int:
        return _native.most_states([rule] if isinstance(rule, str) else list(set(rule)), found_by)

    try:
        cells = flat_bytes(boards, states, check_bytes=False)
        batch = _native.Batch(cells, (height, width), (rule, found_by), edges, engine, threads)
    except ValueError as error:
        fault = error
    else:
        # Bytes that are negative, or are true and not 1, may have passed for states.
        if holds(boards.dtype, batch.states) or not _has_odd_bytes(boards):
            return batch
        fault = ValueError("a cell is not one of the rule's states")
    check(boards, states())
    if boards.dtype == bool and _has_odd_bytes(boards):
        return _batch(boards.view(np.uint8) != 0, rule, found_by, edges, engine, threads)
    raise fault


def _has_odd_bytes(boards: NDArray[Any]) -> bool:
    highest = 1 if boards.dtype == bool else np.iinfo(np.int8).max
    return bool(boards.view(np.uint8).max(initial=0) > highest)


def _batch_of(
    array: ArrayLike,
    boards: NDArray[Any],
    rule: str | ArrayLike,
    found_by: Lookup,
    edges: Edges,
    engine: str,
    threads: int | None,
) -> _native.Batch | _windows.Windows:
    """What advances `boards`, which is `array` as NumPy sees it."""
    _engine.check_for_batch(engine)
    rules = _rules(rule, boards.shape[:-2])
    if _windows.holds_universe(array, boards.ndim):
        return _windows.Windows(array, boards.ndim, rules, found_by, edges, engine, threads)
    messages = _engine.start(engine)
    if boards.ndim > 2 and boards.shape[-1] == 1:
        messages.append(
            f"shape {boards.shape} is taken as boards that are one cell wide; if its last axis is a channel, "
            "pass array[..., 0]"
        )
    for message in messages:
        warnings.warn(message, stacklevel=3)
    return _batch(boards, rules, found_by, edges, engine, threads)


def _is_bytes(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biu" and dtype.itemsize == 1


def _as_dtype(cells: NDArray[np.uint8], dtype: np.dtype[Any], states: int) -> NDArray[Any]:
    if not holds(dtype, states):
        return cells
    if _is_bytes(dtype):
        return cells.view(dtype)
    return copy_in_parts(cells, np.empty(cells.shape, dtype))


def step(
    array: ArrayLike,
    generations: SupportsIndex = 1,
    rule: str | ArrayLike = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    out: NDArray[Any] | None = None,
    *,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
    rules: Folders = None,
    keep_states: bool = False,
) -> NDArray[Any]:
    """Advances one board `(H, W)` or a batch `(..., H, W)`, and returns the same shape and dtype.

    Cells are the rule's states, which are 0 and 1 under Life; anything else raises a ValueError that names the cell. If
    the dtype cannot hold them all, the result is uint8. `out` receives the result, and may be `array` itself. It is not
    touched if the call fails or is interrupted.

    `rules` and `keep_states` are as for a `Universe`.

    `rule` may be a list or an array with a rule for each board, which is broadcast to the shape `(...)`.

    A `Universe` keeps its own rule and edges unless others are given, and is not changed.

    `engine` is "gpu" to force the GPU, in a package that was built with it, or "dense" to force the processor.
    Neither runs a `Universe` on the infinite plane.
    """
    boards = as_array(array)
    _check_out(out, boards.shape)
    span = natural(generations, "generations")
    batch = _batch_of(array, boards, rule, lookup(rules, keep_states), edges, engine, threads)
    _check_room(out, batch.states)
    batch.advance(span)
    cells = np.empty(boards.shape, np.uint8)
    batch.record_cells(cells.reshape(-1), 1, 0)
    if out is None:
        return _as_dtype(cells, boards.dtype, batch.states)
    out[...] = cells
    return out


def _states(generations: SupportsIndex, every: SupportsIndex) -> int:
    span = natural(generations, "generations")
    interval = natural(every, "every")
    if interval == 0 or span % interval:
        raise ValueError("every must be positive, and must divide generations")
    return span // interval + 1


def trajectory(
    array: ArrayLike,
    generations: SupportsIndex,
    rule: str | ArrayLike = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    *,
    every: SupportsIndex = 1,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
    out: NDArray[Any] | None = None,
    rules: Folders = None,
    keep_states: bool = False,
) -> NDArray[Any]:
    """Every state from the first to the last, along a new first axis: `(generations / every + 1, ..., H, W)`.

    `out` receives them one after another, so it may be a memory map larger than memory. If the call is interrupted, it
    holds the states reached.

    The other arguments are those of `step`.
    """
    boards = as_array(array)
    states = _states(generations, every)
    _check_out(out, (states, *boards.shape))
    interval = natural(every, "every")
    batch = _batch_of(array, boards, rule, lookup(rules, keep_states), edges, engine, threads)
    _check_room(out, batch.states)
    if out is None:
        cells = np.empty((states, *boards.shape), np.uint8)
        batch.record_cells(cells.reshape(-1), states, interval)
        return _as_dtype(cells, boards.dtype, batch.states)
    if _is_bytes(out.dtype) and out.flags.c_contiguous:
        batch.record_cells(np.asarray(out).view(np.uint8).reshape(-1), states, interval)
        return out
    state = np.empty(boards.shape, np.uint8)
    for number in range(states):
        batch.advance(interval if number else 0)
        batch.record_cells(state.reshape(-1), 1, 0)
        copy_in_parts(state, out[number])
    return out


def populations(
    array: ArrayLike,
    generations: SupportsIndex,
    rule: str | ArrayLike = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    *,
    every: SupportsIndex = 1,
    engine: Literal["auto", "dense", "gpu"] = "auto",
    threads: int | None = None,
    rules: Folders = None,
    keep_states: bool = False,
) -> NDArray[np.int64]:
    """The live cells of each board in each state of its `trajectory`: `(generations / every + 1, ...)`.

    A cell is live in any state but 0, so a dying one under Generations is counted.

    The other arguments are those of `step`.
    """
    boards = as_array(array)
    states = _states(generations, every)
    batch = _batch_of(array, boards, rule, lookup(rules, keep_states), edges, engine, threads)
    counts = np.zeros((states, *boards.shape[:-2]), np.int64)
    # Boards without cells are not in the batch, and their counts stay 0.
    if boards.size or isinstance(batch, _windows.Windows):
        batch.record_populations(counts.reshape(-1).view(np.uint64), natural(every, "every"))
    return counts


def lifespans(
    array: ArrayLike,
    rule: str | ArrayLike = LIFE,
    edges: Literal["dead", "wrap"] | Default = DEAD,
    *,
    limit: SupportsIndex = _USUAL_LIMIT,
    threads: int | None = None,
    rules: Folders = None,
    keep_states: bool = False,
) -> Lifespans:
    """Each board's first repeat and period, as two arrays of shape `(...)`. Each is proved by comparing cells.

    A board that dies or stands still has period 1. One in which no state has come back within `limit` generations has
    -1 for both. The other arguments are those of `step`.
    """
    boards = as_array(array)
    most = natural(limit, "limit", 64)
    batch = _batch_of(array, boards, rule, lookup(rules, keep_states), edges, "auto", threads)
    # Boards without cells are not in the batch, and stand still from the start.
    pairs = np.full((*boards.shape[:-2], 2), -1 if boards.size else [0, 1], np.int64)
    batch.record_lifespans(pairs.reshape(-1), most)
    return Lifespans(pairs[..., 0].copy(), pairs[..., 1].copy())
