"""Default arguments that can be told from the same value given on purpose."""

from typing import Literal, final


class Default(str):
    """A text that was not given."""


@final
class _NoIndex(int):
    """A zero that was not given."""


LIFE = Default("B3/S23")
DEAD = Default("dead")
NO_SYMMETRY = Default("C1")
NO_INDEX = _NoIndex()

Edges = Literal["dead", "wrap"] | Default


def given(text: str) -> str | None:
    return None if isinstance(text, Default) else text
