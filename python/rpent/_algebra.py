"""The methods of a `Universe` that move, turn and combine its cells."""

from __future__ import annotations

import abc
import operator
from typing import Literal, SupportsIndex, TypeVar

from . import _native
from ._cells import natural
from ._records import Bounds

_Self = TypeVar("_Self", bound="Algebra")


class Algebra:
    """Each method and operator gives a new universe, but for `|=` and the like, which change their left side."""

    @abc.abstractmethod
    def copy(self: _Self) -> _Self: ...

    @abc.abstractmethod
    def _snapshot(self) -> _native.Pattern: ...

    @abc.abstractmethod
    def _edit(self: _Self, *edit: object) -> _Self:
        """Changes this universe, and returns it. It is called by the method that the user called."""

    @property
    @abc.abstractmethod
    def bounds(self) -> Bounds | None: ...

    def shift(self: _Self, dx: SupportsIndex, dy: SupportsIndex) -> _Self:
        """The cells moved rightwards and downwards, by any distance."""
        return self.copy()._edit("shift", operator.index(dx), operator.index(dy))

    def at(self: _Self, x: SupportsIndex, y: SupportsIndex) -> _Self:
        """The cells moved so that the top-left corner of their `bounds` is at (x, y)."""
        bounds = self.bounds or Bounds(0, 0, 0, 0)
        return self.copy()._edit("shift", operator.index(x) - bounds.x, operator.index(y) - bounds.y)

    def centre(self: _Self) -> _Self:
        """The cells moved so that the middle of their `bounds` is at (0, 0)."""
        x, y, width, height = self.bounds or Bounds(0, 0, 0, 0)
        return self.copy()._edit("shift", -x - width // 2, -y - height // 2)

    def rotate(self: _Self, degrees: SupportsIndex = 90) -> _Self:
        """The cells turned clockwise, with the top-left corner of their box where it was. A board turns whole."""
        return self.copy()._edit("rotate", operator.index(degrees))

    def flip(self: _Self, axis: Literal["x", "y"]) -> _Self:
        """The cells mirrored within their box or board: "x" swaps left and right, and "y" top and bottom."""
        if axis not in ("x", "y"):
            raise ValueError(f"the axis is 'x' or 'y', not {axis!r}")
        return self.copy()._edit("orient", f"flip_{axis}")

    def transform(self: _Self, name: str) -> _Self:
        """The cells turned or mirrored about the cell (0, 0), as in lifelib.

        The names are identity, rcw, rot180, rccw, flip_x, flip_y, swap_xy and swap_xy_flip. As there, "rot90" is
        anticlockwise, unlike `rotate(90)`.
        """
        return self.copy()._edit("transform", str(name))

    def __call__(self: _Self, *arguments: str | SupportsIndex) -> _Self:
        """lifelib's shorthand for a `transform` and then a `shift`: `("rcw")`, `(8, -5)` or `("rcw", 8, -5)`."""
        result = self.copy()
        rest = list(arguments)
        if rest and isinstance(rest[0], str):
            result._edit("transform", rest.pop(0))
        distances = [operator.index(distance) for distance in rest if not isinstance(distance, str)]
        if len(rest) not in (0, 2) or len(distances) != len(rest):
            raise TypeError("call a universe as ('rcw'), (8, -5) or ('rcw', 8, -5)")
        return result._edit("shift", *distances) if distances else result

    def crop(self: _Self, x: SupportsIndex, y: SupportsIndex, width: SupportsIndex, height: SupportsIndex) -> _Self:
        """The cells in a rectangle. A board becomes the smaller board that lies in it."""
        region = (operator.index(x), operator.index(y), natural(width, "width"), natural(height, "height"))
        return self.copy()._edit("crop", region)

    def paste(self: _Self, other: Algebra, x: SupportsIndex, y: SupportsIndex) -> _Self:
        """Adds the live cells of `other` in place, with the top-left corner of their box at (x, y)."""
        if not isinstance(other, Algebra):
            raise TypeError("only a Universe can be pasted; wrap this in rpent.Universe(...)")
        return self._edit("union", other._snapshot().placed_at(operator.index(x), operator.index(y)))

    def empty(self) -> bool:
        """Whether no cell is alive. A universe itself is always true."""
        return self.bounds is None

    def nonempty(self) -> bool:
        """Whether any cell is alive."""
        return self.bounds is not None

    def __or__(self: _Self, other: Algebra) -> _Self:
        return self.copy()._edit("union", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __and__(self: _Self, other: Algebra) -> _Self:
        return self.copy()._edit("intersection", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __sub__(self: _Self, other: Algebra) -> _Self:
        return self.copy()._edit("difference", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __xor__(self: _Self, other: Algebra) -> _Self:
        return self.copy()._edit("xor", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __ior__(self: _Self, other: Algebra) -> _Self:
        return self._edit("union", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __iand__(self: _Self, other: Algebra) -> _Self:
        return self._edit("intersection", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __isub__(self: _Self, other: Algebra) -> _Self:
        return self._edit("difference", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    def __ixor__(self: _Self, other: Algebra) -> _Self:
        return self._edit("xor", other._snapshot()) if isinstance(other, Algebra) else NotImplemented

    __add__ = __or__
    __iadd__ = __ior__

    def __le__(self, other: Algebra) -> bool:
        """Whether `other` has every live cell of this one."""
        return (self - other).empty() if isinstance(other, Algebra) else NotImplemented
