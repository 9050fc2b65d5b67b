"""The section about soups under rules with more states or a longer range."""

from dataclasses import dataclass
from pathlib import Path

from contenders import PEERS, WORK, bgolly, rpent, soup
from measure import Command, race, table, times

SIDE = 1024
TORUS = f":T{SIDE},{SIDE}"


@dataclass(frozen=True)
class Soup:
    """A soup of state 1, and how the peers run it."""

    name: str
    rule: str
    generations: int
    algorithm: str = "Larger than Life"
    # Where bgolly is faster under another spelling.
    golly_rule: str = ""
    lifelib_rule: str = ""


SOUPS = [
    Soup("Brian's Brain, plane", "/2/3", 128, algorithm="Generations", lifelib_rule="g3b2s"),
    Soup("Star Wars, torus", "345/2/4" + TORUS, 256, golly_rule="R1,C4,M0,S3..5,B2..2,NM" + TORUS),
    Soup("Bosco, plane", "R5,C0,M1,S34..58,B34..45,NM", 512, lifelib_rule="r5b34t45s34t58"),
    Soup("Range 10 square, torus", "R10,C0,M1,S123..212,B123..170,NM" + TORUS, 512),
    Soup("Range 10 circle, torus", "R10,C0,M1,S98..168,B98..135,NC" + TORUS, 32),
]
LIFELIB_RULES = [work.lifelib_rule for work in SOUPS if work.lifelib_rule]


def soup_under(rule: str, name: str) -> Path:
    path = WORK / f"{name}.rle"
    path.write_text(soup(SIDE).read_text().replace("B3/S23", rule, 1))
    return path


def states(rounds: int) -> None:
    rows = []
    for work in SOUPS:
        file = soup_under(work.rule, "states")
        for_golly = soup_under(work.golly_rule or work.rule, "states-for-golly")
        commands: dict[str, Command] = {
            "rpent": rpent(file, work.generations),
            "bgolly": bgolly(work.algorithm, for_golly, work.generations, work.generations),
        }
        if work.lifelib_rule:
            kind = "aging" if work.algorithm == "Generations" else "general"
            for engine in ("hashlife", "tiles"):
                commands[engine] = [
                    PEERS / "lifelib-states",
                    f"{kind}-{engine}",
                    file,
                    work.generations,
                    work.lifelib_rule,
                ]
        results = race(commands, rounds)
        ours = results["rpent"].cpu
        peers = [results.get(peer) for peer in ("bgolly", "hashlife", "tiles")]
        against = [f"{peer.cpu:.3g} ({times(peer.cpu / ours)})" if peer else "" for peer in peers]
        rows.append([f"{work.name} × {work.generations}", f"{ours:.3g}", *against])
    header = ["Soup", "rpent", "bgolly", "lifelib's HashLife", "lifelib's tiles"]
    table(f"{SIDE}² soups with more states or a longer range: whole process, CPU seconds", header, rows)
