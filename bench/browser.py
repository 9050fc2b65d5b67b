"""The section about the browser. It needs Chromium, Node.js and Rust's WebAssembly target."""

import gzip
import subprocess
from pathlib import Path

from contenders import DRIVER, HERE, VECTOR_BITS, pattern, soup
from measure import Command, race, table, times

WEB = HERE.parent / "web"
SITE = HERE.parent / "target/site"
WASM_VECTOR_BITS = 128


def stepping_row(name: str, file: Path, generations: int, rounds: int) -> list[str]:
    commands: dict[str, Command] = {
        "native": [DRIVER, "advance", file, generations, VECTOR_BITS],
        "sliced": [DRIVER, "studio", file, generations, 0, VECTOR_BITS],
        "narrow": [DRIVER, "advance", file, generations, WASM_VECTOR_BITS],
        "wasm": ["node", WEB / "bench/step.js", file, generations],
    }
    native, sliced, narrow, wasm = race(commands, rounds, "inner").values()
    seconds = [native.inner, sliced.inner, narrow.inner, wasm.inner, wasm.value("first")]
    return [name, *(f"{1000 * each:.0f}" for each in seconds), times(wasm.inner / native.inner)]


def frames_row(name: str, file: Path, generations: int) -> list[str]:
    # A frame is largest just where a spot is one pixel, so the scales go in tenths of a doubling.
    zooms = [str(tenths / 10) for tenths in range(20)]
    results = race({zoom: [DRIVER, "studio", file, generations, zoom, VECTOR_BITS] for zoom in zooms}, 1).values()
    milliseconds = [1000 * result.value("frame") for result in results]
    kilobytes = [result.value("bytes") / 1000 for result in results]
    return [
        name,
        f"{min(milliseconds):.1f} to {max(milliseconds):.1f}",
        f"{min(kilobytes):.0f} to {max(kilobytes):.0f}",
    ]


def browser(rounds: int) -> None:
    subprocess.run([HERE.parent / "scripts/build-site", SITE], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["npm", "ci", "--silent"], cwd=WEB, check=True)
    works = [("1024² soup × 1000", soup(1024), 1000), ("metapixel-galaxy × 2^20", pattern("metapixel-galaxy"), 1 << 20)]
    header = ["Work", "Native", "In slices", "Native at 128 bits", "WebAssembly", "Its first run", "Ratio to native"]
    table("Stepping on one thread: milliseconds", header, [stepping_row(*work, rounds) for work in works])

    rows = [frames_row(*work) for work in works]
    table("A 1920×1080 frame with its status, natively, at 20 scales", ["After", "Milliseconds", "kB"], rows)

    sizes = {file: len(gzip.compress(file.read_bytes())) for file in SITE.rglob("*") if file.is_file()}
    engine = sum(size for file, size in sizes.items() if file.suffix == ".wasm")
    row = [f"{size / 1000:.0f}" for size in (engine, sum(sizes.values()) - engine, sum(sizes.values()))]
    table("The static site, with each file gzipped: kB", ["Engine", "Page", "Total"], [row])
