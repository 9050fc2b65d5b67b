"""What random soups have left."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, final

from . import _native


@final
class SoupIndex(int):
    """The index of one of a census's soups. `rpent.soup(index.seed, index)` makes it, given the census's settings."""

    seed: int | str


@dataclass(frozen=True, kw_only=True)
class Grower:
    """One kind of gun or puffer in a census."""

    kind: Literal["gun", "puffer"]
    period: int
    speed: str | None
    rake: bool
    """Whether it is a puffer that makes nothing but spaceships."""
    count: int
    sample: SoupIndex
    """The first soup that had one."""


def _seed(text: str) -> int | str:
    return int(text) if text.isdigit() else text


class Census:
    """What numbered soups have left. Make one with `census` or `Census.load`, or from the text of `to_json`."""

    seed: int | str
    """The first of its seeds."""
    seeds: list[int | str]
    """There are several only after a merge."""
    rule: str
    symmetry: str
    size: tuple[int, int]
    density: float
    soups: int
    """The number of soups counted."""
    objects: dict[str, int]
    """The count of each apgcode, the commonest first. The ash of a soup that grows is counted too."""
    samples: dict[str, SoupIndex]
    """For each apgcode, the index of the first soup that left one."""
    growing: list[Grower]
    """The kinds of gun and puffer, the commonest first."""
    longest_lived: list[tuple[SoupIndex, int]]
    """The index and lifespan of the ten longest-lived soups."""
    unsettled: int
    """The number of soups that were not proved to settle or to grow. Their objects are not counted."""
    unsettled_soups: list[SoupIndex]
    """The indexes of the first ten of those."""

    def __init__(self, json_text: str) -> None:
        self._text = _native.merge_censuses(json_text, [])
        stored = json.loads(self._text)
        self.seed = _seed(stored["seed"])
        self.seeds = [self.seed, *map(_seed, stored.get("other_seeds", ()))]
        self.rule = stored["rule"]
        self.symmetry = stored["symmetry"]
        self.size = tuple(stored.get("size", (16, 16)))
        self.density = float(stored.get("density", 0.5))
        self.soups = stored["soups"]
        self.objects = dict(sorted(stored["census"].items(), key=lambda item: -item[1]))
        self.samples = {code: self._index(soup) for code, soup in stored["samples"].items()}
        self.growing = [
            Grower(
                kind=one["kind"],
                period=int(one["period"]),
                speed=one["speed"],
                rake=one["rake"],
                count=one["count"],
                sample=self._index(one["sample"]),
            )
            for one in sorted(stored.get("growing", ()), key=lambda one: -one["count"])
        ]
        self.longest_lived = [(self._index(one["index"]), int(one["lifespan"])) for one in stored["longest"]]
        self.unsettled = stored["unsettled"]
        self.unsettled_soups = [self._index(soup) for soup in stored["unsettled_soups"]]

    def _index(self, stored: str) -> SoupIndex:
        seed, _, number = stored.rpartition(":")
        index = SoupIndex(number)
        index.seed = _seed(seed) if seed else self.seed
        return index

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Census:
        """Reads the file that `census` or `rpent census -o` keeps."""
        return Census(_native.load_census(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes such a file, whole or not at all. It never replaces one that has soups which this census lacks."""
        _native.save_census(self._text, path)

    @cached_property
    def speeds(self) -> dict[str, str]:
        """The speed of each kind of spaceship, by apgcode."""
        return _native.census_speeds(self._text)

    def to_json(self) -> str:
        """The census as `rpent census --json` prints it."""
        return self._text

    def to_text(self, *, rare_first: bool = False) -> str:
        """The tables that `rpent census` prints."""
        return _native.census_table(self._text, rare_first)

    def to_html(self, *, rare_first: bool = False) -> str:
        """The same as one web page, with a picture of each object."""
        return _native.census_page(self._text, rare_first)

    def merge(self, *others: Census) -> Census:
        """The sum of censuses of different soups. Their seeds may differ, but not their other settings."""
        if not all(isinstance(other, Census) for other in others):
            raise TypeError("merge takes censuses, as in a.merge(*others) or a.merge(Census.load(path))")
        return Census(_native.merge_censuses(self._text, [other._text for other in others]))

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Census) else NotImplemented

    def __reduce__(self) -> tuple[type[Census], tuple[str]]:
        return Census, (self._text,)

    def __repr__(self) -> str:
        seeds = f"seed {self.seed}" if len(self.seeds) == 1 else f"{len(self.seeds)} seeds"
        return f"<rpent.Census of {self.soups} soups of {seeds}: {sum(self.objects.values())} objects>"
