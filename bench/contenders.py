"""The programs and the inputs that the benchmark runs."""

import gzip
import subprocess
from functools import cache
from pathlib import Path

from measure import Command

HERE = Path(__file__).resolve().parent
WORK = HERE / "work"
RPENT = HERE.parent / "target/release/rpent"
DRIVER = HERE.parent / "target/release/rpent-bench"


def rpent(file: Path, generations: int, *options: str | int, threads: int = 1) -> Command:
    return [RPENT, "info", file, "-g", generations, "--json", "--threads", threads, *options]


def dense(
    file: Path, generations: int, rule: str = "B3/S23", threads: int = 1, bits: int = 512, engine: str = "auto"
) -> Command:
    return [DRIVER, "dense", file, rule, generations, threads, bits, engine]


def lifelib(job: str, *arguments: Path | int, build: str = "native") -> Command:
    return [WORK / f"lifelib-{build}", job, *arguments]


def gol_engines(engine: str, file: Path, generations: int = 1, build: str = "native") -> Command:
    return [WORK / f"gol_engines-{build}/release/gol-engines-driver", engine, file, generations.bit_length() - 1]


def bgolly(algorithm: str, file: Path, generations: int, step: int) -> Command:
    return ["bgolly", "-a", algorithm, "-M", 8000, "-m", generations, "-i", step, file]


def soup(width: int, height: int | None = None) -> Path:
    """A 50% soup, as RLE without comments."""
    size = f"{width}x{height or width}"
    path = WORK / f"soup-{size}.rle"
    if not path.exists():
        text = subprocess.check_output([RPENT, "soup", "--seed", "1", "--size", size])
        path.write_bytes(text[text.index(b"x = ") :])
    return path


@cache
def golly_files() -> list[Path]:
    return [Path(line) for line in subprocess.check_output(["dpkg", "-L", "golly"], text=True).splitlines()]


def packaged(name: str) -> Path:
    return next(path for path in golly_files() if path.name.split(".")[0] == name and path.is_file())


def pattern(name: str) -> Path:
    """One of Golly's patterns, in a form that every peer reads: plain macrocell, or RLE as bgolly writes it."""
    source = packaged(name)
    path = WORK / f"{name}.{'mc' if '.mc' in source.suffixes else 'rle'}"
    if not path.exists() and path.suffix == ".mc":
        data = source.read_bytes()
        path.write_bytes(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    elif not path.exists():
        subprocess.run(["bgolly", "-m", "0", "-o", path, source], check=True, capture_output=True)
    return path
