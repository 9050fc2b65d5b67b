"""Races rpent on two threads against itself on one."""

from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from contenders import command, dense, rpent, soup
from measure import Command, race, shown, table, times
from workloads import TORI, chaos_rows, hashing_rows

HEADER = ["Work", "One", "Two", "Ratio"]
# The rows of the tori and of chaos that take long enough for a ratio to hold from one run to the next.
LONG_TORUS = 16384
LONG_CHAOS = "4096² soup"


def row(name: str, on_threads: Callable[[int], Command], rounds: int, clock: str = "wall") -> list[str]:
    one, two = race({"one": on_threads(1), "two": on_threads(2)}, rounds, clock).values()
    return [name, shown(one, clock), shown(two, clock), times(getattr(one, clock) / getattr(two, clock))]


def on_a_torus(side: int, generations: int, rounds: int) -> list[str]:
    name = f"{side}² torus, stepping only"
    return row(name, lambda count: dense(soup(side), generations, threads=count), rounds, "inner")


def on_the_plane(name: str, file: Path, generations: int, rounds: int) -> list[str]:
    return row(name, lambda count: rpent(file, generations, threads=count), rounds)


def threads(rounds: int) -> None:
    def search(count: int) -> Command:
        return command("census", "--soups", 20000, "--seed", 1, threads=count)

    rows = [on_a_torus(side, generations, rounds) for side, generations in TORI if side == LONG_TORUS]
    rows += [on_the_plane(name, file, far, rounds) for name, file, far in chaos_rows() if name == LONG_CHAOS]
    rows.append(row("census of 20,000 soups", search, rounds))
    table("Two threads: wall-clock seconds", HEADER, rows)


def short_threads(rounds: int) -> None:
    rows = [on_a_torus(side, generations, rounds) for side, generations in TORI if side != LONG_TORUS]
    rows += [on_the_plane(name, file, far, rounds) for name, file, far in chaos_rows() if name != LONG_CHAOS]
    table("Two threads on short runs: wall-clock seconds", HEADER, rows)


def hashlife_threads(rounds: int) -> None:
    rows = []
    ratios = []
    for file, exponent, _ in hashing_rows():
        commands = {str(count): rpent(file, 1 << exponent, "--engine", "hashlife", threads=count) for count in (1, 2)}
        one, two = race(commands, rounds, "wall").values()
        ratios.append(one.wall / two.wall)
        rows.append([f"{file.stem} × 2^{exponent}", shown(one, "wall"), shown(two, "wall"), times(ratios[-1])])
    rows.append(["geometric mean", "", "", times(geometric_mean(ratios))])
    table("HashLife on two threads: wall-clock seconds", HEADER, rows)
