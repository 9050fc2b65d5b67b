"""One pattern or board that can be edited and advanced."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine, _identity, _native
from ._cells import FARTHEST_COORDINATE, as_array, as_coords, flat_bytes, natural, seed_as_text, warn_all
from ._census import SoupIndex
from ._defaults import NO_INDEX
from ._finding import Finding, Source
from ._lookup import Folders, Lookup, lookup
from ._records import Bounds as Bounds  # Pickles look for it here.
from ._turns import Turns

_PICKLE_VERSION = 1
_Index = SupportsIndex | slice
_Colour = str | tuple[int, int, int]


def _integers(values: Iterable[SupportsIndex] | None) -> tuple[int, ...] | None:
    """Any sequence of integers, such as a list or an array, as a tuple."""
    return None if values is None else tuple(map(operator.index, values))


def _derived_settings(source: Universe, rule: str | None, edges: str | None) -> dict[str, str | None]:
    """The rule and edges of a universe that is made from another. A rule without a grid keeps the other's."""
    # A pattern has its edges in its rule, but only its settings tell a board's.
    old = source._settings if source._native.is_board() else {"rule": source.rule, "edges": None}
    if rule is None:
        rule = old["rule"]
    elif ":" in rule:
        return {"rule": rule, "edges": edges}
    else:
        rule += "".join((old["rule"] or "").partition(":")[1:])
    return {"rule": rule, "edges": edges or old["edges"]}


class Universe(Finding):
    """A pattern on the infinite plane or a bounded grid, or a board.

    `source` is a path, a built-in name, the text or bytes of a file in any format, an array of the rule's
    states, or another universe, whose rule, edges and generation are kept, but not its engine or limits.
    An array is a board with dead edges unless `edges` says otherwise. With no source the universe is
    empty. `max_memory` is in bytes. The engine "gpu" needs a package that was built with it.

    `rules` is a folder of Golly's rule files, or several. They are also looked for in the pattern itself, its folder,
    `RPENT_RULES` and Golly's folder. A History or Super rule runs as its live cells, unless it is to `keep_states`.

    x grows rightwards and y downwards. Indexing is in NumPy's order, `universe[y, x]`, but by
    coordinates: a negative index is a place, and does not count from the end.

    `a | b`, `a & b`, `a - b` and `a ^ b` combine the cells of two universes where they are, and keep the rest of `a`.
    Cells that these or any move put outside a board or a grid are dropped, with a warning.

    Universes are equal if they have the same cells in the same places and evolve alike. Threads may
    share one, and then take turns.
    """

    def __init__(
        self,
        source: Source | None = None,
        *,
        rule: str | None = None,
        edges: Literal["dead", "wrap", "infinite"] | None = None,
        engine: Literal["auto", "dense", "tiles", "hashlife", "gpu"] = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
        rules: Folders = None,
        keep_states: bool = False,
    ) -> None:
        given = {"rule": rule, "edges": edges, "engine": engine, "threads": threads, "max_memory": max_memory}
        self._start(source, {**given, **lookup(rules, keep_states)})

    @classmethod
    def _with_settings(cls, source: Source | None, settings: dict[str, Any]) -> Universe:
        universe = object.__new__(cls)
        universe._start(source, {"edges": None, "max_memory": None, **settings})
        return universe

    def _start(self, source: Source | None, settings: dict[str, Any]) -> None:
        warn_all(_engine.start(settings["engine"]), depth=2)
        self._turns = Turns()
        self._settings = settings
        if source is None:
            source = b"x = 0, y = 0\n!"
        if isinstance(source, str | bytes | os.PathLike | _native.Pattern):
            self._native = _native.Universe(source, settings, None)
        elif isinstance(source, Universe):
            with source._turns.take():
                settings.update(_derived_settings(source, settings["rule"], settings["edges"]))
                self._native = _native.Universe(source._native, settings, None)
        else:
            board = as_array(source)
            if board.ndim != 2:
                raise ValueError(f"expected a board (H, W), not shape {board.shape}")
            cells = flat_bytes(board, lambda: _native.most_states([settings["rule"] or "Life"], settings))
            self._native = _native.Universe((cells, *board.shape), settings, None)
        warn_all(self._native.warnings, depth=2)

    def _lookup_for_own_rule(self) -> Lookup:
        """The settings under which its rule's name means its rule, on any machine."""
        with self._turns.take():
            needed = {"rule_file": self._native.rule_file(), "keep_states": self._native.states() > 2}
        return {name: value for name, value in needed.items() if value}

    @classmethod
    def from_coords(cls, coords: ArrayLike | Iterable[tuple[int, int]], *, rule: str | None = None) -> Universe:
        """A universe with a live cell at each (x, y), on the infinite plane unless `rule` names a grid."""
        cells: Any = _native.Pattern.from_coords(as_coords(coords))
        return cls(cells, rule=rule)

    @classmethod
    def _of(cls, source: Any, rule: str | None = None) -> Universe:
        return source if isinstance(source, Universe) else Universe(source, rule=rule)

    def _cells_of(self, source: Source | None) -> _native.Pattern:
        if isinstance(source, Universe):
            return source._snapshot()
        # An array names no rule of its own.
        has_states = self.states > 2 and not isinstance(source, str | bytes | os.PathLike | None)
        settings = {**self._settings, **self._lookup_for_own_rule(), "engine": "auto", "edges": None}
        settings["rule"] = self.rule.partition(":")[0] if has_states else None
        return self._with_settings(source, settings)._snapshot()

    def _snapshot(self) -> _native.Pattern:
        with self._turns.take():
            return self._native.snapshot()

    def _edit(self, *edit: object) -> Universe:
        with self._turns.take():
            warnings = self._native.edit(edit)
            if self._native.is_board() and (edges := self._native.edges()):
                # The settings may have named a grid of the board's old shape.
                self._settings = {**self._settings, "rule": self._native.rule(), "edges": edges}
        warn_all(warnings, depth=2)
        return self

    @property
    def rule(self) -> str:
        """The rule, in Golly's canonical form. It can be set; one that names no grid keeps the present edges."""
        with self._turns.take():
            return self._native.rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        with self._turns.take():
            settings = _derived_settings(self, rule, None)
            self._native.set_rule(rule, self._settings)
            self._settings = {**self._settings, **settings}

    @property
    def states(self) -> int:
        """How many states its rule has. Any but 0 counts as alive."""
        with self._turns.take():
            return self._native.states()

    @property
    def colors(self) -> list[tuple[int, int, int]] | None:
        """The red, green and blue of each state, unless its rule has two and gives them no colours."""
        with self._turns.take():
            return self._native.colors()

    def state_counts(self) -> dict[int, int]:
        """Each live state that some cell has, and how many do."""
        with self._turns.take():
            return {state: count for state, count in enumerate(self._native.state_counts()) if count}

    @property
    def name(self) -> str | None:
        """The name that its file gave. Like `author` and `comments` it can be set, and is saved with the cells."""
        with self._turns.take():
            return self._native.labels[0]

    @name.setter
    def name(self, name: str | None) -> None:
        with self._turns.take():
            self._native.set_labels((name, self.author, self.comments))

    @property
    def author(self) -> str | None:
        """The author that its file gave."""
        with self._turns.take():
            return self._native.labels[1]

    @author.setter
    def author(self, author: str | None) -> None:
        with self._turns.take():
            self._native.set_labels((self.name, author, self.comments))

    @property
    def comments(self) -> list[str]:
        """A copy of its lines of comment. To change them, assign a list or a text."""
        with self._turns.take():
            return self._native.labels[2]

    @comments.setter
    def comments(self, comments: str | Iterable[str]) -> None:
        lines = comments.splitlines() if isinstance(comments, str) else list(comments)
        with self._turns.take():
            self._native.set_labels((self.name, self.author, lines))

    @property
    def generation(self) -> int:
        """The generation reached."""
        with self._turns.take():
            return self._native.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        with self._turns.take():
            return self._native.population()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every live cell, if there is one."""
        with self._turns.take():
            bounds = self._native.bounds()
        return bounds and Bounds(*bounds)

    @property
    def bounding_box(self) -> Bounds | None:
        """lifelib's name for `bounds`."""
        return self.bounds

    def clear(self) -> None:
        """Kills every cell. The rule, the edges and the generation stay."""
        with self._turns.take():
            self._native.clear()

    def coords(self) -> NDArray[np.int64]:
        """The (x, y) of each live cell in reading order, with shape `(population, 2)`."""
        return self._snapshot().coords().reshape(-1, 2)

    def advance(self, generations: SupportsIndex = 1, *, timeout: float | None = None) -> Universe:
        """Advances in place by any number of generations, and returns this universe.

        After a KeyboardInterrupt, TimeoutError or MemoryError it is still valid, at its `generation`. So it is after
        the RuntimeError of a GPU that has failed.
        """
        with self._turns.take(timeout) as time_left:
            self._native.advance(natural(generations, "generations"), time_left)
        return self

    def _extent(self) -> Bounds:
        return Bounds(*(self._native.grid() or self.bounds or (0, 0, 0, 0)))

    def to_numpy(self, region: tuple[int, int, int, int] | None = None) -> NDArray[np.uint8]:
        """The states of `(x, y, width, height)`: by default the whole board or grid, or else the `bounds`."""
        with self._turns.take():
            x, y, width, height = map(operator.index, self._extent() if region is None else region)
            cells = np.empty((height, width), np.uint8)
            self._native.copy_to(x, y, width, height, cells.reshape(-1))
        return cells

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a universe packs its cells into bits, so an array of them is always a copy")
        return np.asarray(self.to_numpy(), dtype=dtype)

    def _region(self, key: tuple[_Index, _Index]) -> Bounds:
        if not (isinstance(key, tuple) and len(key) == 2):
            raise TypeError("index a universe as [y, x] or [top:bottom, left:right]")

        def span(index: _Index, axis: int) -> tuple[int, int]:
            if not isinstance(index, slice):
                return operator.index(index), 1
            if index.step not in (None, 1):
                raise ValueError("a slice of a universe has no step")
            extent = self._extent() if None in (index.start, index.stop) else (0, 0, 0, 0)
            start = extent[axis] if index.start is None else operator.index(index.start)
            stop = extent[axis] + extent[axis + 2] if index.stop is None else operator.index(index.stop)
            return start, max(stop - start, 0)

        y, height = span(key[0], 1)
        x, width = span(key[1], 0)
        return Bounds(x, y, width, height)

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: tuple[_Index, _Index]) -> NDArray[np.uint8]: ...
    def __getitem__(self, key: tuple[_Index, _Index]) -> int | NDArray[np.uint8]:
        with self._turns.take():
            cells = self.to_numpy(self._region(key))
        cells = cells[tuple(slice(None) if isinstance(i, slice) else 0 for i in key)]
        return cells if cells.ndim else int(cells)

    def __setitem__(self, key: tuple[_Index, _Index], cells: ArrayLike) -> None:
        """Sets all of these cells or, if it raises, none."""
        with self._turns.take():
            x, y, width, height = self._region(key)
            shape = [side for side, index in zip((height, width), key, strict=True) if isinstance(index, slice)]
            if max(abs(x), abs(y)) >= FARTHEST_COORDINATE:
                raise ValueError("only cells within 2**61 of the origin can be set")
            states = flat_bytes(np.broadcast_to(as_array(cells), shape), self._native.states)
            self._native.copy_from(x, y, width, height, states)

    def to_text(self, format: str = "rle") -> str:
        """The cells as rle, plaintext, life105, life106, macrocell, apgcode, json, csv or pbm."""
        with self._turns.take():
            text, lost = self._native.to_text(format)
        warn_all(lost)
        return text

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes a file, whole or not at all. The format is by default that of the extension; `.gz` compresses."""
        with self._turns.take():
            warn_all(self._native.save(path, format))

    def identify(self, limit: int | None = None) -> _identity.Identity:
        """Says what the pattern is or what becomes of it, looking `limit` generations ahead.

        By default it looks 100,000 ahead, or fewer if they would take more than some seconds.
        """
        with self._turns.take():
            return _identity.from_native(*self._native.identify(limit and natural(limit, "limit", 64)))

    def render(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        format: Literal["png", "svg", "gif"] | None = None,
        size: tuple[int, int] | None = None,
        cell: int | None = None,
        region: tuple[int, int, int, int] | None = None,
        live: _Colour | None = None,
        dead: _Colour | None = None,
        frames: int | None = None,
        step: int = 1,
        delay: float | None = None,
        whole: bool = False,
        trails: bool = False,
        counter: bool = False,
        grid_lines: bool = True,
    ) -> bytes:
        """Draws a picture, saves it if there is a `path`, and returns its bytes.

        The format is by default that of the extension, or PNG. `size` and `cell` are in pixels,
        `region` is `(x, y, width, height)`, and colours are CSS names or `(red, green, blue)`. A GIF
        has `frames` that are `step` generations and `delay` seconds apart, and may have `trails`.
        Spaceships that have escaped are left out of the frame, unless it is to hold the `whole`.
        A `counter` shows the generation. Large cells have `grid_lines` between them.
        """
        kind = format or (Path(path).suffix[1:].lower() if path else "png")
        layout = {
            "size": _integers(size),
            "cell": cell,
            "region": _integers(region),
            "whole": whole,
            "counter": counter,
            "grid_lines": grid_lines,
        }
        colours = {
            name: one if isinstance(one, str) else _integers(one) for name, one in [("live", live), ("dead", dead)]
        }
        film = {"frames": frames, "step": step, "delay": delay, "trails": trails}
        if trails and kind != "gif":
            raise ValueError("trails are for a GIF")
        with self._turns.take():
            return self._native.render(kind, {**layout, **colours, **film}, path)

    def _repr_png_(self) -> bytes:
        return self.render()

    def __repr__(self) -> str:
        return f"<rpent.Universe {self.rule}, generation {self.generation}, population {self.population}>"

    def copy(self) -> Universe:
        """An independent universe in the same state."""
        twin = object.__new__(type(self))
        twin._turns = Turns()
        with self._turns.take():
            twin._settings = self._settings
            twin._native = self._native.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> Universe:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Universe):
            return NotImplemented
        # Always in the same order, so that two threads cannot each wait for the other.
        first, second = sorted([self, other], key=id)
        with first._turns.take(), second._turns.take():
            return self._native.equals(other._native)

    def __getstate__(self) -> tuple[int, bytes, dict[str, Any], int]:
        # A macrocell file holds the rule and the grid; a board's file holds neither, and may hold no comments.
        with self._turns.take():
            is_board = self._native.is_board()
            settings = self._settings if is_board else {**self._settings, "rule": None, "edges": None}
            # Nor does a board's hold a rule file, and no file says that states were kept.
            settings = {**settings, **self._lookup_for_own_rule()}
            if not is_board:
                settings.pop("rule_file", None)
            if is_board and any(self._native.labels):
                settings = {**settings, "labels": self._native.labels}
            # A pickle must open on a machine without a GPU.
            if settings["engine"] == "gpu":
                settings = {**settings, "engine": "auto"}
            return _PICKLE_VERSION, self._native.checkpoint(), settings, self.generation

    def __setstate__(self, state: tuple[int, bytes, dict[str, Any], int]) -> None:
        if state[0] > _PICKLE_VERSION:
            raise ValueError("this universe was pickled by a newer rpent")
        self._turns = Turns()
        _, text, settings, generation = state
        self._settings = {name: value for name, value in settings.items() if name != "labels"}
        self._native = _native.Universe(text, self._settings, generation)
        if "labels" in settings:
            self._native.set_labels(settings["labels"])


def patterns() -> dict[str, str]:
    """The name of each built-in pattern, and what it is."""
    return dict(_native.builtins())


def soup(
    seed: int | str,
    index: int = NO_INDEX,
    *,
    size: tuple[int, int] = (16, 16),
    density: float = 0.5,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    board: bool = False,
) -> Universe:
    """A random pattern of `(width, height)`, the same on every machine. By default it is soup `index` of a `census`.

    A `seed` that is a text gives Catagolue's soups. Without an `index` it may be a soup's whole name, as "k_abc12"
    and "7:12" are.

    As a `board` it has dead edges, and its array has that size even if its outer rows are empty.
    """
    if isinstance(index, SoupIndex) and seed_as_text(index.seed) != seed_as_text(seed):
        warn_all([f"soup {index} of that census has the seed {index.seed!r}; soup(index.seed, index) makes it"])
    width, height = size
    given_index = None if index is NO_INDEX else natural(index, "index", 64)
    text = _native.soup(seed_as_text(seed), given_index, (width, height), density, symmetry, board)
    return Universe(text, rule=rule)
