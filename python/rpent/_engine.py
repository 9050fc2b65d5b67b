"""The choice of engine."""

from . import _native


def check_for_batch(engine: str) -> None:
    if engine not in ("auto", "dense", "gpu"):
        raise ValueError(f"the engine for arrays is 'auto', 'dense' or 'gpu'; not {engine!r}")


def start(engine: str) -> list[str]:
    """Raises if the engine cannot be had, and gives any warnings about it."""
    return _native.start_gpu() if engine == "gpu" else []
