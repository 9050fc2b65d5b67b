"""Universes that are passed where arrays are expected. They keep their rules and edges."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._defaults import DEAD, LIFE, Edges
from ._lookup import Lookup
from ._universe import Universe


def _boards(array: Any, dimensions: int) -> Iterator[Any]:
    """The boards in nested lists of them."""
    if dimensions <= 2:
        yield array
    else:
        for item in array:
            yield from _boards(item, dimensions - 1)


def holds_universe(array: object, dimensions: int) -> bool:
    if dimensions > 2 and isinstance(array, Sequence):
        return any(holds_universe(item, dimensions - 1) for item in array)
    return isinstance(array, Universe)


class Windows:
    """Copies of universes, each seen through the rectangle that it first covered. It stands in for a batch."""

    def __init__(
        self,
        array: object,
        dimensions: int,
        rule: str | list[str],
        found_by: Lookup,
        edges: Edges,
        engine: str,
        threads: int | None,
    ):
        boards = list(_boards(array, dimensions))
        rules = [rule] * len(boards) if isinstance(rule, str) else rule
        settings = {"engine": engine, "threads": threads, **found_by}
        self._universes = [_copy(board, own, edges, settings) for board, own in zip(boards, rules, strict=True)]
        self.states = max(universe.states for universe in self._universes)
        self._regions = [universe._extent() for universe in self._universes]

    def advance(self, generations: int) -> None:
        for universe in self._universes:
            universe.advance(generations)

    def _states(self, states: int, every: int) -> Iterator[int]:
        for state in range(states):
            self.advance(every if state else 0)
            yield state

    def record_cells(self, out: NDArray[np.uint8], states: int, every: int) -> None:
        has_left = False
        frames = out.reshape(states, len(self._universes), out.size // (states * len(self._universes)))
        for state in self._states(states, every):
            for frame, universe, region in zip(frames[state], self._universes, self._regions, strict=True):
                frame[:] = universe.to_numpy(region).reshape(-1)
                has_left = has_left or np.count_nonzero(frame) != universe.population
        if has_left:
            warnings.warn("live cells have left the array's rectangle; Universe.advance keeps them all", stacklevel=3)

    def record_populations(self, out: NDArray[np.uint64], every: int) -> None:
        rows = out.reshape(-1, len(self._universes))
        for state in self._states(len(rows), every):
            rows[state] = [universe.population for universe in self._universes]

    def record_lifespans(self, out: NDArray[np.int64], limit: int) -> None:
        for pair, universe in zip(out.reshape(-1, 2), self._universes, strict=True):
            if universe._native.grid() is None:
                raise ValueError("a universe without edges need not repeat; use its identify(), or give edges")
            found = universe.identify(limit)
            if found.lifespan is not None:
                pair[:] = found.lifespan, found.period or 1


def _copy(board: Any, rule: str, edges: Edges, settings: dict[str, Any]) -> Universe:
    if not isinstance(board, Universe):
        own_edges = None if ":" in rule else edges  # A grid in the rule overrides `edges`.
        return Universe._with_settings(board, {**settings, "rule": rule, "edges": own_edges})
    if edges is DEAD:
        return Universe._with_settings(board, {**settings, "rule": None if rule is LIFE else rule})
    # Edges given on purpose go round the cells that the array shows.
    own_rule = board.rule.partition(":")[0] if rule is LIFE else rule
    own_lookup = board._lookup_for_own_rule()
    if rule is not LIFE and "rules" in settings:
        own_lookup.pop("rule_file", None)
    return _copy(board.to_numpy(), own_rule, edges, {**settings, **own_lookup})
