"""Races rpent against bgolly over every pattern of Golly's collection that both can run."""

import json
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from contenders import GOLLY_RULES, bgolly, golly_files, rpent
from measure import race, table, times

# Each pattern is run as far as bgolly gets in this many seconds, on the best of its algorithms.
SCOUTING_SECONDS = 0.4
ALGORITHMS = ["QuickLife", "HashLife", "Generations", "JvN", "RuleLoader", "Larger than Life"]
# A pattern that bgolly takes this far is periodic, and a race would time little but starting up.
ENDLESS = 1 << 60
# Shorter times are mostly that too, and count as this.
LEAST_SECONDS = 0.02
WORST_SHOWN = 10
# The exit status for a file that is a script, or has a rule that rpent does not run.
REFUSED = 1


@dataclass(frozen=True)
class Course:
    """How far a pattern is run, and on which of bgolly's algorithms."""

    file: Path
    start: int
    generations: int
    algorithm: str

    @property
    def folder(self) -> str:
        return self.file.parts[self.file.parts.index("Patterns") + 1]


def attempt(command: Sequence[object]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")


def reach(file: Path, algorithm: str, start: int) -> int:
    """The largest power of two of generations that bgolly advances in the time, or 0."""
    output = attempt(["timeout", SCOUTING_SECONDS, "bgolly", "-a", algorithm, "-s", GOLLY_RULES, "-2", file]).stdout
    reached = re.findall(r"^([\d,]+): [\d,]+$", output, re.MULTILINE)
    generations = int(reached[-1].replace(",", "")) - start if reached else 0
    return 1 << generations.bit_length() >> 1


def scout(file: Path) -> Course | None:
    """The course for a file, if both programs run it."""
    report = attempt(rpent(file, 0, "--keep-states"))
    if report.returncode == REFUSED:
        return None
    report.check_returncode()
    start = int(json.loads(report.stdout)["generation"])
    generations, algorithm = max((reach(file, algorithm, start), algorithm) for algorithm in ALGORITHMS)
    return Course(file, start, generations, algorithm) if generations else None


def ratio_on(course: Course, rounds: int) -> float:
    end = course.start + course.generations
    commands = {
        "rpent": rpent(course.file, course.generations, "--keep-states"),
        "bgolly": bgolly(course.algorithm, course.file, end, course.generations),
    }
    results = race(commands, rounds).values()
    if not all(result.finished for result in results):
        raise SystemExit(f"the race on {course.file} did not finish")
    ours, theirs = (max(result.cpu, LEAST_SECONDS) for result in results)
    return theirs / ours


def summary(name: str, ratios: list[float]) -> list[str]:
    behind = sum(ratio < 1 for ratio in ratios)
    return [name, str(len(ratios)), times(geometric_mean(ratios)), str(behind), times(min(ratios))]


def collection(rounds: int) -> None:
    files = [path for path in golly_files() if "Patterns" in path.parts and path.is_file()]
    # bgolly takes the bytes of a zip archive for cells.
    courses = [course for course in map(scout, (file for file in files if file.suffix != ".zip")) if course]
    ratios = {course: ratio_on(course, rounds) for course in courses if course.generations < ENDLESS}

    rows = [
        summary(folder, [ratio for course, ratio in ratios.items() if course.folder == folder])
        for folder in sorted({course.folder for course in ratios})
    ]
    title = (
        f"Golly's collection against bgolly: of {len(files)} files, both run {len(courses)},"
        f" and {len(courses) - len(ratios)} of those are too easy to time"
    )
    header = ["Folder", "Patterns", "Geometric mean", "Behind on", "Worst"]
    table(title, header, [*rows, summary("all", list(ratios.values()))])

    losses = sum(ratio < 1 for ratio in ratios.values())
    worst = sorted(ratios, key=ratios.__getitem__)[: max(WORST_SHOWN, losses)]
    rows = [
        [f"{course.file.name} × 2^{course.generations.bit_length() - 1}", course.algorithm, times(ratios[course])]
        for course in worst
    ]
    table("Where rpent is least ahead in that collection", ["Pattern", "bgolly's algorithm", "Ratio"], rows)
