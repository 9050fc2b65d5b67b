"""The patterns that several sections run, and how far."""

import os
from pathlib import Path

from contenders import pattern, plain, soup

# A file, its generations, and bgolly's step, as powers of two.
Jump = tuple[Path, int, int]

# A side and its generations.
TORI = [(256, 1024), (2048, 1024), (16384, 128)]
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


def chaos_rows() -> list[tuple[str, Path, int]]:
    return [
        ("1024² soup", soup(1024), 16384),
        ("4096² soup", soup(4096), 4096),
        ("lidka-predecessor", pattern("lidka-predecessor"), 30000),
        ("breeder", pattern("breeder"), 10000),
        ("line-puffer-unstable", pattern("line-puffer-unstable"), 8192),
    ]


def hashing_rows() -> list[Jump]:
    return [(pattern(name), power, step) for name, power, step in HASHING]


def other_rows() -> list[Jump]:
    return [(pattern(name), power, power) for name, power in OTHERS]


def giant_rows() -> list[Jump]:
    folder = os.environ.get("GIANTS")
    if folder is None:
        print(f"\nThe giants are left out. Set GIANTS to a folder that holds {GIANTS[0][0]}.mc.gz and the others.")
        return []
    return [(plain(Path(folder) / f"{name}.mc.gz"), power, power) for name, power in GIANTS]
