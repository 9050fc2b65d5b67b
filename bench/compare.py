"""Runs rpent and its peers side by side, and prints the tables of docs/performance.md. Start it with ./run."""

import argparse
import base64
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from browser import browser
from collection import collection
from contenders import (
    DRIVER,
    HERE,
    ISOTROPIC_RULES,
    WORK,
    bgolly,
    ceiling,
    command,
    dense,
    gol_engines,
    in_rule,
    lifelib,
    lifelib_in_rule,
    packaged,
    pattern,
    plain,
    rpent,
    soup,
)
from measure import Command, Result, race, table, times
from patterns import algebra, gifs, viewport
from states import states

# Each pattern, its generations, and bgolly's best step, as powers of two.
HASHING = [
    ("metapixel-galaxy", 24, 18),
    ("hexadecimal", 17, 11),
    ("catacryst", 30, 30),
    ("metacatacryst", 31, 31),
    ("gotts-dots", 40, 34),
    ("unlimited-novelty", 17, 17),
    ("demonoid-c512-hashlife-friendly", 19, 19),
    ("linear-propagator-p237228340", 23, 20),
    ("jagged", 22, 19),
    ("Turing-Machine-3-state", 20, 20),
]
# Patterns that hash less well: large sparse spaceships, slow circuitry and the like.
OTHERS = [
    ("Cordership-gun-p784", 16),
    ("c4-diagonal", 12),
    ("c4-sideways-rake", 14),
    ("constructor-memory-tape", 20),
    ("Unit-Life-Deep-Cell", 16),
    ("demonoid-c512-hashlife-friendly", 12),
    ("ruler", 26),
    ("wedge-grow", 24),
    ("ark1", 16),
]
# Giant constructions, which Golly does not ship. They are in gol_engines' repository, and the user says where.
GIANTS = [
    ("10hd-demonoid-c12700", 17),
    ("gemini-gun-p74820116", 14),
    ("camelship-p3948264", 20),
    ("shieldbug", 9),
    ("phi", 26),
    ("stable-telegraph", 20),
]
# The two censuses run different soups, so their shares of blocks differ by chance.
SHARE_TOLERANCE = 0.005


def shown(result: Result, clock: str = "cpu") -> str:
    seconds = getattr(result, clock)
    return f"{seconds:.3g}" if result.finished else f"over {seconds:.2g}"


def with_memory(result: Result) -> str:
    return f"{shown(result)} / {result.megabytes:.0f}" if result.finished else shown(result)


def forced(file: Path, generations: int) -> dict[str, Command]:
    return {engine: rpent(file, generations, "--engine", engine) for engine in ("tiles", "hashlife")}


def against_forced(results: dict[str, Result]) -> str:
    return f"{results.get('auto', results['rpent']).cpu / min(results['tiles'].cpu, results['hashlife'].cpu):.2f}"


def chaos_rows() -> list[tuple[str, Path, int]]:
    return [
        ("1024² soup", soup(1024), 16384),
        ("4096² soup", soup(4096), 4096),
        ("lidka-predecessor", pattern("lidka-predecessor"), 30000),
        ("breeder", pattern("breeder"), 10000),
        ("line-puffer-unstable", pattern("line-puffer-unstable"), 8192),
    ]


def dense_boards(rounds: int) -> None:
    rows = []
    for side, generations in [(256, 1024), (2048, 1024), (16384, 128)]:
        file = soup(side)
        commands: dict[str, Command] = {
            "ceiling": ceiling(),
            "rpent": dense(file, generations),
            "forced": dense(file, generations, engine="dense"),
            "gol": gol_engines("simd", file, generations),
        }
        results = race(commands, rounds, "inner")
        rate = {name: side * side * generations / result.inner / 1e9 for name, result in results.items()}
        most = results["ceiling"].value("cells") / results["ceiling"].inner / 1e9
        rows.append(
            [
                f"{side}² × {generations}",
                f"{rate['rpent']:.0f}",
                f"{rate['rpent'] / most:.0%} of {most:.0f}",
                f"{rate['gol']:.0f}",
                times(rate["rpent"] / rate["gol"]),
                f"{8 * results['rpent'].value('bytes') / side**2:.2f}",
                f"{rate['forced'] / rate['rpent']:.2f}",
            ]
        )
    header = ["Torus", "rpent", "Of the ceiling", "gol_engines", "Ratio", "Bits a cell", "Auto ÷ forced"]
    table("Dense boards: 10^9 cell updates a second, stepping only", header, rows)


def rules(rounds: int) -> None:
    counting = ["B3/S23", "B36/S23", "B3678/S34678", "B1357/S1357", "B2/S34H", "B13/S012V"]
    names = {rule: rule for rule in [*counting, "B3/S2-i34q", "B2-a/S12"]}
    names["a random MAP"] = "MAP" + base64.b64encode(random.Random(1).randbytes(64)).decode().rstrip("=")
    seconds = dict.fromkeys(names, float("inf"))
    for _ in range(rounds):
        for name, rule in names.items():
            result = race({name: dense(soup(2048), 1024, rule, engine="dense")}, 1)[name]
            seconds[name] = min(seconds[name], result.inner)
    rows = [[name, f"{2048**2 * 1024 / s / 1e9:.0f}", f"{seconds['B3/S23'] / s:.0%}"] for name, s in seconds.items()]
    table("Other rules on the 2048² torus", ["Rule", "10^9 cells a second", "Of Life's speed"], rows)


def isotropic(rounds: int) -> None:
    rows = []
    generations = 2048
    for rule in ISOTROPIC_RULES:
        file = in_rule(soup(1024), rule)
        engines = {job: lifelib_in_rule(rule, job, file, generations) for job in ("tiles", "hashlife")}
        commands = {
            "rpent": rpent(file, generations),
            "quicklife": bgolly("QuickLife", file, generations, generations),
            **engines,
        }
        results = race(commands, rounds, also_rans=["hashlife"])
        ours = results["rpent"]
        quicklife = results["quicklife"]
        theirs = min((results[job] for job in engines), key=lambda result: (not result.finished, result.cpu))
        against = [cell for peer in (quicklife, theirs) for cell in (shown(peer), times(peer.cpu / ours.cpu))]
        rows.append([rule, shown(ours), *against])
    header = ["Rule", "rpent", "QuickLife", "Ratio", "lifelib", "Ratio"]
    table(f"1024² soups in other rules × {generations}: whole process, CPU seconds", header, rows)


def chaos(rounds: int) -> None:
    rows = []
    ratios = []
    for name, file, generations in chaos_rows():
        # The breeder's row is about stepping without hashing, which the automatic engine would not do.
        engine = "tiles" if name == "breeder" else "auto"
        commands = {
            "rpent": rpent(file, generations, "--engine", engine),
            "auto": rpent(file, generations),
            "lifelib": lifelib("tiles", file, generations),
            "quicklife": bgolly("QuickLife", file, generations, generations),
            **forced(file, generations),
        }
        results = race(commands, rounds, also_rans=["hashlife"])
        ours = results["rpent"]
        ratios.append(results["lifelib"].cpu / ours.cpu)
        rows.append(
            [
                f"{name} × {generations}" + (", no hashing" if engine == "tiles" else ""),
                with_memory(ours),
                with_memory(results["lifelib"]),
                times(ratios[-1]),
                times(results["quicklife"].cpu / ours.cpu),
                against_forced(results),
            ]
        )
    rows.append(["geometric mean", "", "", times(geometric_mean(ratios)), "", ""])
    header = ["Pattern", "rpent", "lifelib tiles", "Ratio", "To QuickLife", "Auto ÷ forced"]
    table("Chaos: whole process, CPU seconds / peak MB", header, rows)


def against_every_peer(title: str, work: list[tuple[Path, int, int]], rounds: int, chaotic: bool) -> None:
    rows = []
    ratios = []
    for file, exponent, step in work:
        generations = 1 << exponent
        peers = {
            "bgolly": bgolly("HashLife", file, generations, 1 << step),
            "lifelib": lifelib("hashlife", file, generations),
            "lifelib stream": lifelib("streamlife", file, generations),
            "gol_engines small": gol_engines("small", file, generations),
            "gol_engines sync": gol_engines("sync", file, generations),
            "gol_engines stream": gol_engines("stream", file, generations),
        }
        if chaotic and file.suffix == ".rle":
            peers["lifelib tiles"] = lifelib("tiles", file, generations)
        commands = {"rpent": rpent(file, generations), **peers, **forced(file, generations)}
        results = race(commands, rounds, also_rans=commands.keys() - {"rpent", "bgolly"})
        ours = results["rpent"]
        best = min(peers, key=lambda peer: results[peer].cpu)
        ratios.append(results[best].cpu / ours.cpu)
        rows.append(
            [
                f"{file.stem} × 2^{exponent}",
                with_memory(ours),
                with_memory(results["bgolly"]),
                f"{shown(results[best])} ({best})",
                times(ratios[-1]),
                against_forced(results),
            ]
        )
    rows.append(["geometric mean", "", "", "", times(geometric_mean(ratios)), ""])
    header = ["Pattern", "rpent", "bgolly", "Best peer", "Ratio", "Auto ÷ forced"]
    table(f"{title}: whole process, CPU seconds / peak MB", header, rows)


def hashing(rounds: int) -> None:
    work = [(pattern(name), power, step) for name, power, step in HASHING]
    against_every_peer("Hashing", work, rounds, chaotic=False)


def others(rounds: int) -> None:
    work = [(pattern(name), power, power) for name, power in OTHERS]
    against_every_peer("Other patterns", work, rounds, chaotic=True)


def giants(rounds: int) -> None:
    folder = os.environ.get("GIANTS")
    if folder is None:
        print(f"\nThe giants are left out. Set GIANTS to a folder that holds {GIANTS[0][0]}.mc.gz and the others.")
        return
    work = [(plain(Path(folder) / f"{name}.mc.gz"), power, power) for name, power in GIANTS]
    against_every_peer("Giants", work, rounds, chaotic=False)


def switching(rounds: int) -> None:
    results = race({"auto": rpent(soup(1024), 1 << 30), **forced(soup(1024), 1 << 30)}, rounds, limit=5)
    table("A 1024² soup to generation 2^30: CPU seconds", list(results), [[shown(one) for one in results.values()]])


def threads(rounds: int) -> None:
    rows = []

    def row(name: str, on_threads: Callable[[int], Command], clock: str = "wall") -> None:
        one, two = race({"one": on_threads(1), "two": on_threads(2)}, rounds, clock).values()
        rows.append([name, shown(one, clock), shown(two, clock), times(getattr(one, clock) / getattr(two, clock))])

    def on_the_plane(name: str, file: Path, generations: int) -> None:
        row(name, lambda count: rpent(file, generations, threads=count))

    def on_a_torus(side: int, generations: int) -> None:
        row(f"{side}² torus, stepping only", lambda count: dense(soup(side), generations, threads=count), "inner")

    for side, generations in [(256, 1024), (2048, 1024), (16384, 128)]:
        on_a_torus(side, generations)
    for name, file, generations in chaos_rows():
        on_the_plane(name, file, generations)
    row("census of 20,000 soups", lambda count: command("census", "--soups", 20000, "--seed", 1, threads=count))
    table("Two threads: wall-clock seconds", ["Work", "One", "Two", "Ratio"], rows)


def hashlife_threads(rounds: int) -> None:
    rows = []
    ratios = []
    for name, exponent, _ in HASHING:
        commands = {
            str(count): rpent(pattern(name), 1 << exponent, "--engine", "hashlife", threads=count) for count in (1, 2)
        }
        one, two = race(commands, rounds, "wall").values()
        ratios.append(one.wall / two.wall)
        rows.append([f"{name} × 2^{exponent}", shown(one, "wall"), shown(two, "wall"), times(ratios[-1])])
    rows.append(["geometric mean", "", "", times(geometric_mean(ratios))])
    table("HashLife on two threads: wall-clock seconds", ["Pattern", "One", "Two", "Ratio"], rows)


def files(rounds: int) -> None:
    big = soup(8192)
    copy = WORK / "copy.rle"
    reads = race(
        {"rpent": rpent(big, 0), "gol_engines": gol_engines("read", big), "bgolly": bgolly("QuickLife", big, 0, 1)},
        rounds,
    )
    # bgolly cannot time its writing alone, so both are timed as reading and writing, less reading.
    writes = race(
        {"rpent": command("run", big, "-g", 0, "-o", copy), "bgolly": ["bgolly", "-m", 0, "-o", copy, big]}, rounds
    )
    ours, theirs = (writes[name].cpu - reads[name].cpu for name in ("rpent", "bgolly"))
    read = [shown(reads["rpent"]), f"{shown(reads['gol_engines'])} (gol_engines)"]
    rows = [
        ["read", *read, times(reads["gol_engines"].cpu / reads["rpent"].cpu)],
        ["write", f"{ours:.3g}", f"{theirs:.3g} (bgolly)", times(theirs / ours)],
    ]
    table(f"A {big.stat().st_size / 1e6:.0f} MB RLE file: CPU seconds", ["", "rpent", "Peer", "Ratio"], rows)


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


def census(rounds: int) -> None:
    soups = 20000
    search = command("census", "--soups", soups, "--seed", 1, "--json")
    ours, theirs = race({"rpent": search, "lifelib": lifelib("census", soups)}, rounds).values()
    counts = json.loads(ours.output)["census"]
    if (
        abs(counts["xs4_33"] / sum(counts.values()) - theirs.value("blocks") / theirs.value("objects"))
        > SHARE_TOLERANCE
    ):
        raise SystemExit("the censuses disagree on the share of blocks")
    row = [f"{soups / ours.cpu:,.0f}", f"{soups / theirs.cpu:,.0f}", times(theirs.cpu / ours.cpu)]
    table("Census: soups a second on one core", ["rpent", "lifelib", "Ratio"], [row])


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


def against_numpy(rules: str, generations: int, rounds: int) -> list[str]:
    commands: dict[str, Command] = {
        name: [sys.executable, HERE / "batch.py", name, rules, generations] for name in ("rpent", "numpy")
    }
    ours, theirs = race(commands, rounds, "inner").values()
    return [str(generations), shown(ours, "inner"), shown(theirs, "inner"), times(theirs.inner / ours.inner)]


def batches(rounds: int) -> None:
    rows = [against_numpy("life", generations, rounds) for generations in (1, 100)]
    table("20,000 NumPy boards of 32×32, one thread: seconds", ["Generations", "rpent", "NumPy", "Ratio"], rows)


def mixed_batches(rounds: int) -> None:
    kinds = {"few": "50 B/S rules", "many": "a random B/S rule each", "tables": "a random MAP rule each"}
    rows = [
        [name, *against_numpy(rules, generations, rounds)]
        for rules, name in kinds.items()
        for generations in (1, 10, 100)
    ]
    table(
        "20,000 NumPy boards of 32×32 with a rule for each: seconds",
        ["Rules", "Generations", "rpent", "NumPy", "Ratio"],
        rows,
    )


def gpu(rounds: int) -> None:
    build = ["cargo", "run", "--quiet", "--release", "--locked", "-p", "rpent-bench", "--features", "gpu"]
    subprocess.run([*build, "--bin", "gpu", str(rounds)], cwd=HERE, check=True)


def main() -> None:
    stepping = [dense_boards, rules, isotropic, states, chaos, hashing, others, giants, collection, switching]
    every = [*stepping, threads, hashlife_threads, files, scaling, census, picture, algebra, viewport, gifs]
    every += [batches, mixed_batches]
    sections = {section.__name__: section for section in [*every, browser, gpu]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(sections)}")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each contender, of which the best counts")
    arguments = parser.parse_args()
    # The browser's section and the GPU's run only if they are named, since they need more than the rest.
    for section in [sections[name] for name in arguments.sections] or every:
        section(arguments.rounds)


if __name__ == "__main__":
    main()
