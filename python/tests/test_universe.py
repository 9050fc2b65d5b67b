import copy
import io
import pickle
import signal
import threading

import numpy as np
import pytest
from PIL import Image

import rpent

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
EXPLOSIVE = "x = 5, y = 4, rule = B2/S\nbo2bo$2o$3bo$o2b2o!"


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "glider.mc.gz"
    glider = rpent.Universe("glider")
    glider.save(path)
    for source in [path, str(path), path.read_bytes(), "bo$2bo$3o!"]:
        assert rpent.Universe(source) == glider
    assert rpent.Universe(GLIDER, edges="infinite") == glider != rpent.Universe(GLIDER)
    assert rpent.Universe().bounds is None
    with pytest.raises(FileNotFoundError, match="did you mean 'glider'"):
        rpent.Universe("glidr")
    with pytest.raises(ValueError, match="line 2, column 3"):
        rpent.Universe("x = 1, y = 1\nbo?!")
    with pytest.warns(UserWarning, match="outside the grid"):
        rpent.Universe("glider", rule="Life:T2,2")


def test_any_python_int():
    glider = rpent.Universe("glider").advance(4 * 10**30)
    far = 10**30
    assert (glider.generation, glider.population, glider.bounds) == (4 * far, 5, (far, far, 3, 3))
    assert glider[far : far + 3, far : far + 3].tolist() == glider.to_numpy().tolist() == GLIDER


def test_cells_by_index():
    universe = rpent.Universe()
    universe[-5:-2, 10:13] = GLIDER
    universe[7, -1] = True
    assert (universe[-5, 11], universe[-5, 10], universe.bounds) == (1, 0, (-1, -5, 14, 13))
    assert universe[-3, 9:14].tolist() == [0, 1, 1, 1, 0]
    assert np.asarray(universe).sum() == universe[:, :].sum() == 6
    board = rpent.Universe(GLIDER)
    with pytest.raises(ValueError, match="outside the grid"):
        board[0:4, 0:3] = 1
    assert board.to_numpy().tolist() == GLIDER


@pytest.mark.parametrize(
    "source, settings", [("acorn", {}), ("acorn", {"edges": "wrap"}), (GLIDER, {"rule": "B0/S2", "edges": "wrap"})]
)
def test_copies_and_pickles_go_on_alike(source, settings):
    universe = rpent.Universe(source, **settings).advance(7)
    twins = [universe.copy(), copy.copy(universe), copy.deepcopy(universe), pickle.loads(pickle.dumps(universe))]
    universe.advance(20)
    for twin in twins:
        assert twin.generation == 7
        assert twin.advance(20) == universe


def test_identify():
    found = rpent.Universe("r-pentomino").identify()
    assert (found.kind, found.lifespan, found.census["xq4_153"]) == ("settles", 1103, 6)
    found = rpent.Universe("glider").identify()
    assert (found.displacement, found.apgcode, found.name) == ((1, 1), "xq4_153", "glider")
    assert "c/4 diagonal" in str(found)


def test_pictures(tmp_path):
    glider = rpent.Universe("glider")
    png = glider.render(region=(0, 0, 3, 3), cell=1, live=(255, 255, 255), dead=(0, 0, 0))
    assert (np.array(Image.open(io.BytesIO(png)).convert("L")) // 255).tolist() == GLIDER
    glider.render(tmp_path / "glider.gif")
    assert Image.open(tmp_path / "glider.gif").n_frames == 4
    assert glider._repr_png_().startswith(b"\x89PNG")


def test_limits_are_ordinary_exceptions():
    with pytest.raises(TimeoutError):
        rpent.Universe(EXPLOSIVE).advance(10**30, timeout=0.05)
    with pytest.raises(MemoryError):
        rpent.Universe(EXPLOSIVE, max_memory=1 << 20).advance(10**30)


@pytest.mark.parametrize(
    "endless",
    [
        lambda: rpent.Universe(EXPLOSIVE).advance(10**30),
        lambda: rpent.step(np.random.default_rng(1).integers(0, 2, (99, 99)), 10**30, "B2/S", "wrap"),
        lambda: rpent.census(10**12, seed=1),
    ],
)
def test_long_calls_release_the_gil_and_honour_ctrl_c(endless):
    # The timer's thread can only send the signal if it gets the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
