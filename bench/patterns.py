"""The sections about working with patterns: algebra against lifelib, frames for a game, and the size of a GIF."""

import subprocess
from pathlib import Path

from PIL import Image, ImageSequence

from contenders import DRIVER, RPENT, VECTOR_BITS, WORK, lifelib, pattern, soup
from measure import Command, race, table, times

JOBS = {
    "union": "union with a moved copy",
    "union-small": "union with a glider, as a new pattern",
    "trials": "20,000 such unions, each with the same pattern",
    "additions": "1,000 gliders added in place",
    "shift": "move",
    "match": "match a block",
    "find": "find gliders, in all 16 forms",
}


def later(file: Path, generations: int) -> Path:
    path = WORK / f"{file.stem}-{generations}.mc"
    if not path.exists():
        subprocess.run([RPENT, "run", file, "-g", str(generations), "-o", path], check=True)
    return path


def milliseconds(seconds: float) -> str:
    """To three figures, without an exponent."""
    rounded = float(f"{1000 * seconds:.3g}")
    return f"{rounded:,g}"


def algebra(rounds: int) -> None:
    files = {
        "ash of a 2048² soup": later(soup(2048), 2000),
        "metapixel-galaxy": pattern("metapixel-galaxy"),
        "a gun's stream, 2^40 wide": later(Path("gosper-gun"), 1 << 42),
    }
    rows = []
    for job, work in JOBS.items():
        for name, file in files.items():
            commands: dict[str, Command] = {
                "rpent": [DRIVER, "algebra", job, file],
                "lifelib": lifelib("algebra", job, file),
            }
            ours, theirs = (result.inner for result in race(commands, rounds, "inner").values())
            rows.append([work, name, milliseconds(ours), milliseconds(theirs), times(theirs / ours)])
    table("Algebra, without reading: milliseconds", ["Work", "Pattern", "rpent", "lifelib", "Ratio"], rows)


def viewport(rounds: int) -> None:
    views = {"8 pixels a cell": (0, 8), "1": (0, 1), "2² cells a pixel": (1, 1), "4²": (2, 1), "32²": (5, 1)}
    rows = []
    for name, file, engine in [
        ("2048² soup, dense", soup(2048), "dense"),
        ("2048² soup, tiles", soup(2048), "tiles"),
        ("4096² soup, tiles", soup(4096), "tiles"),
        ("metapixel-galaxy, HashLife", pattern("metapixel-galaxy"), "hashlife"),
    ]:
        row = [name]
        for zoom, cell in views.values():
            result = race({name: [DRIVER, "viewport", file, engine, zoom, cell, VECTOR_BITS]}, rounds, "inner")[name]
            row.append(f"{1000 * result.inner:.2f} / {1000 * result.value('wide'):.2f}")
        rows.append(row)
    table("A 1920×1080 viewport: milliseconds, for pixels of 1 byte / 4 bytes", ["Cells", *views], rows)


def gifs(_rounds: int) -> None:
    rows = []
    ours = WORK / "ours.gif"
    theirs = WORK / "pillow.gif"
    for name in ["gosper-gun", "pulsar", "copperhead", "r-pentomino", "puffer-train"]:
        subprocess.run([RPENT, "render", name, "-o", ours], check=True)
        with Image.open(ours) as gif:
            first, *others = (frame.convert("RGB") for frame in ImageSequence.Iterator(gif))
        first.save(theirs, save_all=True, append_images=others, optimize=True, loop=0, duration=60)
        sizes = [file.stat().st_size for file in (ours, theirs)]
        rows.append([name, *(f"{size:,}" for size in sizes), f"{sizes[0] / sizes[1]:.2f}"])
    table(
        "A GIF against Pillow's encoding of its frames: bytes", ["Pattern", "rpent", "Pillow", "rpent ÷ Pillow"], rows
    )
