"""Checks what users pass as cells and counts."""

import operator
import warnings
from collections.abc import Callable, Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

_CELLS_PER_CALL = 1 << 20
FARTHEST_COORDINATE = 1 << 61


def warn_all(messages: list[str], depth: int = 1) -> None:
    """`depth` is the calls between the user's line and this one."""
    for message in messages:
        warnings.warn(message, stacklevel=2 + depth)


def natural(value: SupportsIndex, name: str, bits: int | None = None) -> int:
    number = operator.index(value)
    if number < 0 or (bits is not None and number >> bits):
        raise ValueError(f"{name} must not be negative" + (f", and must be below 2**{bits}" if bits else ""))
    return number


def seed_as_text(seed: int | str) -> str:
    return seed if isinstance(seed, str) else str(natural(seed, "seed", 64))


def as_array(cells: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(cells):
        raise ValueError(f"cell {_first(np.ma.getmaskarray(np.asanyarray(cells)))} is masked; a cell is 0 or 1")
    try:
        array = np.asarray(cells)
    except ValueError as error:
        raise ValueError(_ragged(cells, ()) or str(error)) from None
    # One string in a list makes NumPy turn every cell into one, which would hide the culprit.
    return np.asarray(cells, dtype=object) if array.dtype.kind in "US" else array


def as_coords(coords: Any) -> NDArray[np.int64]:
    """Pairs of integers, as x and y by turns."""
    array = np.asarray(coords if isinstance(coords, np.ndarray) else list(coords))
    if array.size == 0:
        return np.empty(0, np.int64)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"expected pairs (x, y), not shape {array.shape}")
    if array.dtype.kind not in "iu" or array.max() >= FARTHEST_COORDINATE:
        raise ValueError("coordinates are integers within 2**61 of 0; shift() moves cells further")
    return np.ascontiguousarray(array, np.int64).reshape(-1)


def _ragged(rows: Any, path: tuple[int, ...]) -> str | None:
    """Names the first row whose shape is not that of the first."""
    shapes = []
    for i, row in enumerate(rows):
        try:
            shapes.append(np.shape(row))
        except ValueError:
            return _ragged(row, (*path, i))
        if shapes[i] != shapes[0]:
            return f"the rows are ragged: item {[*path, i]} has shape {shapes[i]}, but the first has {shapes[0]}"
    return None


def _first(wrong: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(int(i) for i in np.unravel_index(wrong.argmax(), wrong.shape))


def _faults(array: NDArray[Any], states: int) -> NDArray[np.bool_]:
    if array.dtype.kind not in "biuf":
        is_wrong = np.vectorize(lambda cell: not _is_cell(cell, states), otypes=[bool])
        return np.asarray(is_wrong(array) | (array.dtype.kind != "O"))
    return np.asarray((array != 0) & (array != 1) if states == 2 else np.isin(array, range(states), invert=True))


def check(array: NDArray[Any], states: int = 2) -> None:
    """Raises a ValueError that names the first cell that is not one of so many states."""
    wrong = _faults(array, states)
    if wrong.any():
        at = _first(wrong)
        allowed = "0 or 1" if states == 2 else f"a state from 0 to {states - 1}"
        raise ValueError(f"{f'cell {at}' if at else 'the value'} is {array.item(at)!r}; a cell is {allowed}")


def _is_cell(value: object, states: int) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_) and value in range(states)


def holds(dtype: np.dtype[Any], states: int) -> bool:
    """Whether a type has room for so many states."""
    if dtype.kind == "b":
        return states == 2
    return dtype.kind != "i" or states - 1 <= np.iinfo(dtype).max


def _parts(array: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    """Indexes that cut a large array into parts. Ctrl-C is heard between two calls to NumPy, but not within one."""
    if array.size <= _CELLS_PER_CALL:
        yield (...,)
    elif (step := _CELLS_PER_CALL * len(array) // array.size) > 0:
        yield from ((slice(first, first + step),) for first in range(0, len(array), step))
    else:
        yield from ((i, *part) for i in range(len(array)) for part in _parts(array[i]))


def copy_in_parts(source: NDArray[Any], out: NDArray[Any]) -> NDArray[Any]:
    for part in _parts(source):
        out[part] = source[part]
    return out


def _has_faults(array: NDArray[Any], states: int) -> bool:
    return any(_faults(array[part], states).any() for part in _parts(array))


def flat_bytes(array: NDArray[Any], states: Callable[[], int], check_bytes: bool = True) -> NDArray[np.uint8]:
    """The cells in reading order. Bytes may be left for the native code to check, which is faster.

    To count the rule's `states` may take reading its file, so that is done only if a cell is neither 0 nor 1.
    """
    if array.dtype.kind in "biu" and array.itemsize == 1 and not check_bytes:
        array = array.view(np.uint8)
    elif _has_faults(array, 2) and _has_faults(array, count := states()):
        check(array, count)
    if array.dtype == np.uint8 and array.flags.c_contiguous:
        return array.reshape(-1)
    return copy_in_parts(array, np.empty(array.shape, np.uint8)).reshape(-1)
