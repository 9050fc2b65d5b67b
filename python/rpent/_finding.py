"""The methods of a `Universe` that say what is in it, and where."""

from __future__ import annotations

import abc
import os
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._algebra import Algebra
from ._cells import as_coords, natural, warn_all
from ._records import Component, Difference, Match

if TYPE_CHECKING:
    from ._universe import Universe

Source: TypeAlias = str | bytes | os.PathLike[str] | ArrayLike
_MOST_MATCHES = 10_000_000


class Finding(Algebra):
    """Each pattern that these take is a universe, or whatever one is made from."""

    @classmethod
    @abc.abstractmethod
    def _of(cls, source: Any, rule: str | None = None) -> Universe:
        """`source` as a universe."""

    @property
    @abc.abstractmethod
    def rule(self) -> str: ...

    @abc.abstractmethod
    def _cells_of(self, source: Source | None) -> _native.Pattern:
        """Those of another pattern, whose rule is looked for as this one's was."""

    def _on_the_plane(self, source: Source | None) -> Universe:
        """Only the cells, where they are."""
        return self._of(None)._edit("union", self._cells_of(source))

    def find(self, needle: Source, *, margin: int = 1, limit: int | None = None) -> list[Match]:
        """Every copy of `needle` in any orientation and phase, or any `limit` of them, in reading order.

        The cells within `margin` of a copy's live cells must be dead, so by default nothing touches it.
        """
        bounded = limit and natural(limit, "limit", 63)
        (count, matches), warnings = self._snapshot().find(
            self._cells_of(needle), natural(margin, "margin", 32), bounded, _MOST_MATCHES
        )
        warn_all(warnings)
        if limit is None and count > _MOST_MATCHES:
            raise ValueError(f"{count} matches are too many to list; give a limit, or use count()")
        return [Match(*bounds, phase, orientation) for bounds, phase, orientation in matches]

    def count(self, needle: Source, *, margin: int = 1) -> int:
        """How many copies `find` would give. This is quick however many there are."""
        (count, _), warnings = self._snapshot().find(self._cells_of(needle), natural(margin, "margin", 32), 0, 0)
        warn_all(warnings)
        return count

    def match(self, live: Source, dead: Source | None = None, halo: Source | None = None) -> Universe:
        """As in lifelib: a live cell at each (x, y) that shifts `live` onto live cells, and `dead` onto dead ones.

        A `halo` such as "3o$3o$3o!" says which cells round each live one must be dead. Nothing is turned or advanced.
        """
        cells = self._on_the_plane(live)
        around = self._on_the_plane(dead)
        if halo is not None:
            offsets = self._on_the_plane(halo)
            for dx, dy in (offsets if isinstance(halo, Finding) else offsets.centre()).coords():
                around |= cells.shift(dx, dy)
        return self._of(self._snapshot().places_of(cells._snapshot(), (around - cells)._snapshot()))

    def objects(self) -> list[Component]:
        """The still lifes, oscillators and spaceships that are there now, and any clusters that are none of those."""
        objects, warnings = self._snapshot().objects()
        warn_all(warnings)
        return [Component(*bounds, *rest) for bounds, *rest in objects]  # type: ignore[arg-type]

    def components(self) -> list[Universe]:
        """Each of the `objects` as a universe, at its place on the infinite plane."""
        rule = self.rule.partition(":")[0]
        parts = ((_native.Pattern.from_coords(as_coords(one.cells)), one) for one in self.objects())
        return [self._of(cells.placed_at(one.x, one.y), rule) for cells, one in parts]

    def diff(self, other: Source) -> Difference:
        """Where the cells of this universe, A, differ from those of another, B."""
        same, description, only_a, only_b = self._snapshot().diff(self._cells_of(other))
        return Difference(same, description, self._of(only_a), self._of(only_b))
