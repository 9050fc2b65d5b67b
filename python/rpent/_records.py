"""The plain values that a `Universe` answers with."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ._universe import Universe


class Bounds(NamedTuple):
    """A rectangle, by its top-left cell and its size."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Match:
    """One copy that `Universe.find` found. It is the needle, advanced by `phase` and turned to this `orientation`."""

    x: int
    y: int
    width: int
    height: int
    phase: int
    orientation: str


@dataclass(frozen=True)
class Component:
    """One of `Universe.objects`. A cluster that was not seen to repeat has no apgcode and no period.

    `cells` are (x, y) from the top-left corner of its box.
    """

    x: int
    y: int
    width: int
    height: int
    cells: list[tuple[int, int]] = field(repr=False, hash=False)
    apgcode: str | None
    name: str | None
    period: int | None
    displacement: tuple[int, int]


@dataclass(frozen=True)
class Difference:
    """The answer of `Universe.diff`: the cells that only each side has.

    It is true if they differ, and `str()` gives it in words.
    """

    same: bool
    description: str = field(repr=False)
    only_a: Universe
    only_b: Universe

    def __bool__(self) -> bool:
        return not self.same

    def __str__(self) -> str:
        return self.description.rstrip()
