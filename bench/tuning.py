"""Sections for whoever tunes the engines. They measure rpent against itself and against the processor."""

from collections.abc import Callable
from pathlib import Path

from contenders import DRIVER, WORK, ceiling, command, dense, packaged, rpent, soup
from measure import Command, race, shown, table, times
from workloads import TORI, chaos_rows, giant_rows, hashing_rows, other_rows

FORCED = ["tiles", "hashlife"]


def on_each_engine(file: Path, generations: int) -> dict[str, Command]:
    return {engine: rpent(file, generations, "--engine", engine) for engine in ["auto", *FORCED]}


def against_ceiling(rounds: int) -> None:
    """The ceiling is the rate at which the core issues logic instructions, at 17 for each vector of cells.

    With AVX-512's gates of three inputs it is 7.5 for each. It is measured again for each row.
    """
    rows = []
    for side, generations in TORI:
        engines = {engine: dense(soup(side), generations, engine=engine) for engine in ("auto", "dense")}
        most, auto, forced = race({"ceiling": ceiling(), **engines}, rounds, "inner").values()
        rate = side * side * generations / auto.inner / 1e9
        top = most.value("cells") / most.inner / 1e9
        share = f"{rate / top:.0%} of {top:.0f}"
        rows.append([f"{side}² × {generations}", f"{rate:.0f}", share, f"{auto.inner / forced.inner:.2f}"])
    header = ["Torus", "rpent", "Of the ceiling", "Auto ÷ forced"]
    table("Dense boards: 10^9 cell updates a second, stepping only", header, rows)


def engine_choice(rounds: int) -> None:
    jumps = [*hashing_rows(), *other_rows(), *giant_rows()]
    rows = []
    for name, file, generations in [*chaos_rows(), *((file.stem, file, 1 << power) for file, power, _ in jumps)]:
        results = race(on_each_engine(file, generations), rounds, also_rans=FORCED)
        ratio = results["auto"].cpu / min(results[engine].cpu for engine in FORCED)
        rows.append([f"{name} × {generations}", *map(shown, results.values()), f"{ratio:.2f}"])
    table("The automatic engine: CPU seconds", ["Pattern", "auto", *FORCED, "Auto ÷ the best forced"], rows)


def switching(rounds: int) -> None:
    results = race(on_each_engine(soup(1024), 1 << 30), rounds, limit=5)
    table("A 1024² soup to generation 2^30: CPU seconds", list(results), [[shown(one) for one in results.values()]])


def scaling(rounds: int) -> None:
    small = soup(2560)
    large = soup(8095)
    work: dict[str, Callable[[Path], Command]] = {
        "read": lambda file: rpent(file, 0),
        "read and write": lambda file: command("run", file, "-g", 0, "-o", WORK / "copy.rle"),
        "torus × 1024": lambda file: rpent(file, 1024, "--edges", "wrap"),
        "plane × 1024": lambda file: rpent(file, 1024),
    }
    rows = []
    for name, on_file in work.items():
        before, after = (
            min((race({name: on_file(file)}, 1)[name] for _ in range(rounds)), key=lambda r: r.cpu)
            for file in (small, large)
        )
        rows.append([name, times(after.cpu / before.cpu), times(after.megabytes / before.megabytes)])
    table("Ten times the area, from a 2560² soup to 8095²: whole process", ["Work", "Time", "Memory"], rows)


def picture(rounds: int) -> None:
    file = packaged("metapixel-galaxy")
    png = WORK / "galaxy.png"
    commands: dict[str, Command] = {
        "render": command("render", file, "--size", "1920x1080", "-o", png),
        "info": rpent(file, 0),
        "encode": [DRIVER, "png", png],
    }
    render, info, encode = race(commands, rounds).values()
    row = [shown(render), shown(info), shown(encode, "inner"), f"{render.cpu / (info.cpu + encode.inner):.2f}"]
    header = ["render", "info", "PNG encoding", "render ÷ (info + encoding)"]
    table("A 1920×1080 PNG of metapixel-galaxy: CPU seconds", header, [row])
