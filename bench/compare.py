"""Runs rpent and its peers side by side, and prints the tables of docs/performance.md. Start it with ./run."""

import argparse
import base64
import json
import random
import subprocess
import sys
from statistics import geometric_mean

from browser import browser
from collection import collection
from contenders import (
    HERE,
    ISOTROPIC_RULES,
    WORK,
    bgolly,
    command,
    dense,
    gol_engines,
    in_rule,
    lifelib,
    lifelib_in_rule,
    rpent,
    soup,
)
from measure import Command, race, shown, table, times, with_memory
from patterns import algebra, gifs, viewport
from states import states
from threads import hashlife_threads, short_threads, threads
from tuning import against_ceiling, engine_choice, picture, scaling, switching
from workloads import TORI, Jump, chaos_rows, giant_rows, hashing_rows, other_rows

# The two censuses run different soups, so their shares of blocks differ by chance.
SHARE_TOLERANCE = 0.005


def dense_boards(rounds: int) -> None:
    rows = []
    for side, generations in TORI:
        file = soup(side)
        commands = {"rpent": dense(file, generations), "gol_engines": gol_engines("simd", file, generations)}
        ours, theirs = race(commands, rounds, "inner").values()
        rates = [f"{side * side * generations / result.inner / 1e9:.0f}" for result in (ours, theirs)]
        bits = 8 * ours.value("bytes") / side**2
        rows.append([f"{side}² × {generations}", *rates, times(theirs.inner / ours.inner), f"{bits:.2f}"])
    header = ["Torus", "rpent", "gol_engines", "Ratio", "rpent's bits a cell"]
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
            "lifelib": lifelib("tiles", file, generations),
            "quicklife": bgolly("QuickLife", file, generations, generations),
        }
        results = race(commands, rounds)
        ours = results["rpent"]
        ratios.append(results["lifelib"].cpu / ours.cpu)
        rows.append(
            [
                f"{name} × {generations}" + (", no hashing" if engine == "tiles" else ""),
                with_memory(ours),
                with_memory(results["lifelib"]),
                times(ratios[-1]),
                times(results["quicklife"].cpu / ours.cpu),
            ]
        )
    rows.append(["geometric mean", "", "", times(geometric_mean(ratios)), ""])
    header = ["Pattern", "rpent", "lifelib tiles", "Ratio", "To QuickLife"]
    table("Chaos: whole process, CPU seconds / peak MB", header, rows)


def against_every_peer(title: str, work: list[Jump], rounds: int, chaotic: bool) -> None:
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
        commands = {"rpent": rpent(file, generations), **peers}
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
            ]
        )
    rows.append(["geometric mean", "", "", "", times(geometric_mean(ratios))])
    header = ["Pattern", "rpent", "bgolly", "Best peer", "Ratio"]
    table(f"{title}: whole process, CPU seconds / peak MB", header, rows)


def hashing(rounds: int) -> None:
    against_every_peer("Hashing", hashing_rows(), rounds, chaotic=False)


def others(rounds: int) -> None:
    against_every_peer("Other patterns", other_rows(), rounds, chaotic=True)


def giants(rounds: int) -> None:
    if work := giant_rows():
        against_every_peer("Giants", work, rounds, chaotic=False)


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


def census(rounds: int) -> None:
    soups = 20000
    search = command("census", "--soups", soups, "--seed", 1, "--json")
    ours, theirs = race({"rpent": search, "lifelib": lifelib("census", soups)}, rounds).values()
    # The finds that it tells on standard error come first.
    counts = json.loads(ours.output[ours.output.index("{") :])["census"]
    if (
        abs(counts["xs4_33"] / sum(counts.values()) - theirs.value("blocks") / theirs.value("objects"))
        > SHARE_TOLERANCE
    ):
        raise SystemExit("the censuses disagree on the share of blocks")
    row = [f"{soups / ours.cpu:,.0f}", f"{soups / theirs.cpu:,.0f}", times(theirs.cpu / ours.cpu)]
    table("Census: soups a second on one core", ["rpent", "lifelib", "Ratio"], [row])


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
    stepping = [dense_boards, rules, isotropic, states, chaos, hashing, others, giants, collection]
    usual = [*stepping, threads, hashlife_threads, files, census, algebra, viewport, gifs, batches, mixed_batches]
    tuning = [against_ceiling, engine_choice, switching, short_threads, scaling, picture]
    sections = {section.__name__: section for section in [*usual, *tuning, browser, gpu]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(sections)}")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each contender, of which the best counts")
    arguments = parser.parse_args()
    # The rest run only if they are named: they are for tuning, or need a browser or a GPU.
    for section in [sections[name] for name in arguments.sections] or usual:
        section(arguments.rounds)


if __name__ == "__main__":
    main()
