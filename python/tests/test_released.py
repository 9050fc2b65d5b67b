"""Holds the package to release 52a2cdd, which wrote every file in `released`. Later releases may only add."""

import functools
import inspect
import json
import pickle
from pathlib import Path

import pytest

import rpent

FOLDER = Path(__file__).parent / "released"
SIGNATURES = json.loads((FOLDER / "signatures.json").read_text())


def stored(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_works(name):
    member = functools.reduce(getattr, name.split("."), rpent)
    if SIGNATURES[name] is None:
        assert isinstance(member, property)
        return
    parameters = inspect.signature(member).parameters.values()
    now = [[one.name, one.kind.name, None if one.default is one.empty else repr(one.default)] for one in parameters]
    then = SIGNATURES[name]
    # A parameter that had to be given may have gained a default.
    now = [[*one[:2], None] if [*one[:2], None] in then else one for one in now]
    positional = [one for one in then if one[1] != "KEYWORD_ONLY"]
    assert now[: len(positional)] == positional
    assert all(one in now for one in then)
    assert all(one in then or one[2] is not None for one in now), "a new parameter needs a default"


def test_pickled_universes_open_whole():
    pattern, board, grid = stored("pattern"), stored("board"), stored("grid")
    assert (pattern.rule, pattern.generation, pattern.bounds) == ("B36/S23", 4 * 10**30, (10**30, 10**30, 3, 3))
    assert "#N glider" in pattern.to_text("macrocell")
    assert (grid.generation, grid) == (4, rpent.Universe("glider", rule="Life:T7,5").advance(4))
    cells = [[0, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 0, 1], [0, 1, 0, 1, 0]]
    assert (board.generation, board) == (4, rpent.Universe(cells, rule="B36/S23", edges="wrap"))


def test_other_pickles_open_whole():
    census = stored("census")
    assert (census.seed, census.soups, census.objects["xs4_33"], sum(census.objects.values())) == (1, 20, 240, 745)
    assert census == rpent.census(20, seed=1)
    assert stored("identity") == rpent.Universe("glider").identify()
    assert stored("bounds") == rpent.Bounds(0, 0, 3, 3)
