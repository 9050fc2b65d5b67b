"""The programs and the inputs that the benchmark runs."""

import gzip
import os
import subprocess
from functools import cache
from pathlib import Path

from measure import Command

HERE = Path(__file__).resolve().parent
WORK = HERE / "work"
RPENT = HERE.parent / "target/release/rpent"
DRIVER = HERE.parent / "target/release/rpent-bench"
VECTOR_BITS = int(os.environ.get("VECTOR_BITS", 256))
PEERS = WORK / f"peers-{VECTOR_BITS}"
GOLLY_RULES = "/usr/share/golly/Rules/"

ISOTROPIC_RULES = [
    "B2-a/S12",
    "B3/S2-i34q",
    "B2n3/S23-q",
    "B3-jknr4ity5ijk6i8/S23-a4city6c7c",
    "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "B2/S34H",
]
LIFELIB_RULES = {rule: rule.lower().replace("/", "") for rule in ISOTROPIC_RULES}


def command(*words: str | int | Path, threads: int = 1) -> Command:
    """One of rpent's subcommands."""
    return [RPENT, *words, "--threads", threads, "--max-vector-bits", VECTOR_BITS]


def rpent(file: Path, generations: int, *options: str | int, threads: int = 1) -> Command:
    return command("info", file, "-g", generations, "--json", *options, threads=threads)


def dense(file: Path, generations: int, rule: str = "B3/S23", threads: int = 1, engine: str = "auto") -> Command:
    return [DRIVER, "dense", file, rule, generations, threads, VECTOR_BITS, engine]


def ceiling() -> Command:
    return [DRIVER, "ceiling", VECTOR_BITS]


def lifelib(job: str, *arguments: str | Path | int) -> Command:
    return [PEERS / "lifelib", job, *arguments]


def lifelib_in_rule(rule: str, job: str, file: Path, generations: int) -> Command:
    return [PEERS / "lifelib-isotropic", f"general-{job}", file, generations, LIFELIB_RULES[rule]]


def gol_engines(engine: str, file: Path, generations: int = 1) -> Command:
    return [PEERS / "release/gol-engines-driver", engine, file, generations.bit_length() - 1]


def bgolly(algorithm: str, file: Path, generations: int, step: int) -> Command:
    return ["bgolly", "-a", algorithm, "-s", GOLLY_RULES, "-M", 8000, "-m", generations, "-i", step, file]


def soup(width: int, height: int | None = None) -> Path:
    """A 50% soup, as RLE without comments."""
    size = f"{width}x{height or width}"
    path = WORK / f"soup-{size}.rle"
    if not path.exists():
        text = subprocess.check_output([RPENT, "soup", "--seed", "1", "--size", size])
        path.write_bytes(text[text.index(b"x = ") :])
    return path


def in_rule(file: Path, rule: str) -> Path:
    """A copy of a Life file, in another rule."""
    path = file.with_stem(f"{file.stem}-{LIFELIB_RULES[rule]}")
    path.write_text(file.read_text().replace("B3/S23", rule, 1))
    return path


@cache
def golly_files() -> list[Path]:
    return [Path(line) for line in subprocess.check_output(["dpkg", "-L", "golly"], text=True).splitlines()]


def packaged(name: str) -> Path:
    return next(path for path in golly_files() if path.name.split(".")[0] == name and path.is_file())


def pattern(name: str) -> Path:
    """One of Golly's patterns."""
    return plain(packaged(name))


def plain(source: Path) -> Path:
    """A copy in a form that every peer reads: plain macrocell, or RLE as bgolly writes it."""
    name = source.name.split(".")[0]
    path = WORK / f"{name}.{'mc' if '.mc' in source.suffixes else 'rle'}"
    if not path.exists() and path.suffix == ".mc":
        data = source.read_bytes()
        path.write_bytes(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    elif not path.exists():
        subprocess.run(["bgolly", "-m", "0", "-o", path, source], check=True, capture_output=True)
    return path
