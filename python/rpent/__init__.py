"""An exact and fast engine for Conway's Game of Life, and for every rule that Golly runs.

>>> import rpent
>>> rpent.step([[0, 0, 0], [1, 1, 1], [0, 0, 0]]).tolist()
[[0, 1, 0], [0, 1, 0], [0, 1, 0]]
>>> rpent.Universe("acorn").advance(5206).population
633
"""

from ._arrays import Lifespans, lifespans, populations, step, trajectory
from ._census import Census, Grower, SoupIndex
from ._check import Verdict, WrongCell, check
from ._identity import Identity
from ._native import VERSION as _VERSION
from ._records import Bounds, Component, Difference, Match
from ._soup_search import census
from ._universe import Universe, patterns, soup

__version__: str = _VERSION

__all__ = [
    "Bounds",
    "Census",
    "Component",
    "Difference",
    "Grower",
    "Identity",
    "Lifespans",
    "Match",
    "SoupIndex",
    "Universe",
    "Verdict",
    "WrongCell",
    "census",
    "check",
    "lifespans",
    "patterns",
    "populations",
    "soup",
    "step",
    "trajectory",
]
