"""What a pattern turned out to be."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Identity:
    """The answer of `Universe.identify`. Fields that do not apply to its `kind` are None.

    `str()` gives it in words. Objects in `census` and `emits` are counted by apgcode.
    """

    kind: Literal["still_life", "oscillator", "spaceship", "dies", "settles", "gun", "puffer", "sources", "unknown"]
    description: str = field(repr=False)
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    min_population: int | None = None
    max_population: int | None = None
    heat: float | None = None
    lifespan: int | None = None
    population: int | None = None
    census: dict[str, int] | None = None
    emits: dict[str, int] | None = None
    growth: float | None = None
    searched: int | None = None
    rake: bool | None = None
    """Whether a puffer makes nothing but spaceships."""
    sources: list[Identity] | None = None
    """The guns and puffers, where several go different ways."""
    sampled: bool | None = None
    """True if the populations and the heat of a giant come from only some of its phases."""
    growth_estimate: Literal["linear", "quadratic"] | None = None
    """How an unknown pattern seemed to grow. This alone is not proved."""

    def __str__(self) -> str:
        return self.description

    def __repr__(self) -> str:
        values = ((one.name, getattr(self, one.name)) for one in fields(self) if one.repr)
        return f"Identity({', '.join(f'{name}={value!r}' for name, value in values if value is not None)})"


def from_native(text: str, description: str) -> Identity:
    return _from_fields(json.loads(text), description)


def _from_fields(found: dict[str, Any], description: str) -> Identity:
    if "sources" in found:
        # Each has a paragraph, after the one that counts them.
        paragraphs = description.split("\n\n")[1:]
        found["sources"] = list(map(_from_fields, found["sources"], paragraphs))
    for name in found.keys() & {"period", "min_population", "max_population", "lifespan", "population", "searched"}:
        found[name] = int(found[name])
    if "displacement" in found:
        found["displacement"] = tuple(map(int, found["displacement"]))
    return Identity(description=description, **found)
