"""Runs contenders in turn, and keeps each one's best time."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | int | Path]

TIMED_OUT = 124
POPULATION = re.compile(r'^population (\d+)|"population":"(\d+)"|^[\d,]+: ([\d,]+)$', re.MULTILINE)


@dataclass(frozen=True)
class Result:
    """One run of a whole process."""

    cpu: float
    wall: float
    megabytes: float
    output: str
    finished: bool

    def value(self, name: str) -> float:
        """The number on a driver's `name value` line."""
        found = re.search(rf"^{name} (\S+)$", self.output, re.MULTILINE)
        if found is None:
            raise SystemExit(f"no '{name}' in: {self.output[:200]}")
        return float(found[1])

    @property
    def inner(self) -> float:
        """The time that a driver took for its own stepping."""
        return self.value("seconds") if self.finished else self.wall

    @property
    def population(self) -> int | None:
        found = POPULATION.findall(self.output)
        return int("".join(found[-1]).replace(",", "")) if found and self.finished else None


def run(command: Command, limit: float) -> Result:
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as memory:
        # A child of this process would count this one's memory as its own, so GNU time goes between.
        words = ["/usr/bin/time", "-q", "-f", "%M", "-o", memory.name, *map(str, command)]
        start = time.perf_counter()
        process = subprocess.Popen(["timeout", str(limit), *words], stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode == TIMED_OUT:
            return Result(limit, limit, 0, "", finished=False)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output.read()[-500:]}")
        return Result(usage.ru_utime + usage.ru_stime, wall, int(memory.read()) / 1024, output.read(), finished=True)


def race(
    commands: Mapping[str, Command], rounds: int, clock: str = "cpu", limit: float = 120, also_rans: Container[str] = ()
) -> dict[str, Result]:
    """Interleaves the commands, and fails if their populations disagree.

    A command is stopped after `limit` seconds. One of `also_rans`, which matter only if they are fast, is stopped
    sooner: once it has taken both a second and three times the best so far. Whatever is that slow runs only once.
    """
    best: dict[str, Result] = {}

    def seconds(result: Result) -> float:
        return float(getattr(result, clock))

    for _ in range(rounds):
        for name, command in commands.items():
            slow = max(1, 3 * min(map(seconds, best.values()), default=limit))
            if name in best and (seconds(best[name]) > slow or not best[name].finished):
                continue
            result = run(command, min(slow, limit) if name in also_rans else limit)
            best[name] = min(result, best.get(name, result), key=seconds)
    populations = {name: result.population for name, result in best.items() if result.population is not None}
    if len(set(populations.values())) > 1:
        raise SystemExit(f"populations disagree: {populations}")
    return best


def shown(result: Result, clock: str = "cpu") -> str:
    seconds = getattr(result, clock)
    return f"{seconds:.3g}" if result.finished else f"over {seconds:.2g}"


def with_memory(result: Result) -> str:
    return f"{shown(result)} / {result.megabytes:.0f}" if result.finished else shown(result)


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.0f}×"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
