"""Checks an answer, and says what is wrong with it."""

import json
import os
from dataclasses import dataclass, field
from typing import Literal, SupportsIndex

import numpy as np

from . import _native
from ._cells import as_array, natural, warn_all
from ._finding import Source
from ._universe import Universe


@dataclass(frozen=True)
class WrongCell:
    """A cell that should be `expected`, and the `reason` why."""

    x: int
    y: int
    expected: int
    found: int
    reason: str | None


@dataclass(frozen=True)
class Verdict:
    """The answer of `check`. It is true if the answer was right, and `str()` gives it in words.

    `mistakes` names the classic ones that would each give exactly this answer. `wrong` has up to 10,000 of the `count`
    wrong cells.
    """

    right: bool
    mistakes: list[str]
    count: int
    wrong: list[WrongCell] = field(repr=False)
    description: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.right

    def __str__(self) -> str:
        return self.description.rstrip()


def _answer(after: Source) -> tuple[_native.Pattern, list[str]]:
    if isinstance(after, Universe):
        return after._snapshot(), []
    if isinstance(after, bytes):
        return Universe(after)._snapshot(), []
    if isinstance(after, str | os.PathLike):
        return _native.Pattern.load_answer(after)
    board = as_array(after)
    is_whole_numbers = board.dtype.kind in "iuf" and np.isfinite(board).all() and (board % 1 == 0).all()
    if board.ndim != 2 or not is_whole_numbers or np.isin(board, (0, 1)).all():
        return Universe(board)._snapshot(), []
    return _native.Pattern.load_answer(json.dumps(board.tolist()))


def check(
    before: Source,
    after: Source,
    generations: SupportsIndex = 1,
    *,
    rule: str | None = None,
    edges: Literal["dead", "wrap", "infinite"] | None = None,
) -> Verdict:
    """Checks that `after` is `before` so many generations later. Each is whatever a `Universe` is made from.

    As an array, a text or a file, `after` may hold markers such as -1 and 2.
    """
    if after is None:
        raise TypeError("the answer is None; a step that works in place returns nothing, so pass the board itself")
    answer, warnings = _answer(after)
    warn_all(warnings)
    start = Universe(before, rule=rule, edges=edges)._snapshot()
    text, description = start.check(answer, natural(generations, "generations"))
    found = json.loads(text)
    wrong = [WrongCell(**{**cell, "x": int(cell["x"]), "y": int(cell["y"])}) for cell in found["wrong"]]
    return Verdict(found["right"], found["mistakes"], int(found["count"]), wrong, description)
