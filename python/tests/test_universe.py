import copy
import errno
import io
import json
import multiprocessing
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import rpent

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
EXPLOSIVE = "x = 5, y = 4, rule = B2/S\nbo2bo$2o$3bo$o2b2o!"


def ctrl_c_after(seconds):
    threading.Timer(seconds, signal.raise_signal, [signal.SIGINT]).start()


def exit_code_in_a_fork(work, *arguments):
    child = multiprocessing.get_context("fork").Process(target=work, args=arguments, daemon=True)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode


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
    ctrl_c_after(0.2)
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_a_universe_made_from_another_keeps_its_rule_edges_and_generation():
    sources = [
        rpent.Universe("glider", rule="B36/S23"),
        rpent.Universe("glider", rule="B36/S23:K9*,8"),
        rpent.Universe(GLIDER, rule="B36/S23", edges="wrap"),
        rpent.Universe(GLIDER, rule="B36/S23:K3*,3"),
    ]
    for source in sources:
        twin = rpent.Universe(source.advance(3))
        assert (twin, twin.generation, twin.rule) == (source, 3, source.rule)
        changed = rpent.Universe(source, rule="Seeds")
        assert changed.rule == source.rule.replace("B36/S23", "B2/S")
        assert rpent.Universe(changed, rule="B36/S23") == source
        assert pickle.loads(pickle.dumps(changed)) == changed


def test_a_pickle_keeps_the_board_that_a_pattern_once_was():
    blinker = [[0, 0, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]]
    twin = pickle.loads(pickle.dumps(rpent.Universe(blinker, edges="infinite")))
    assert json.loads(twin.advance(2).to_text("json")) == blinker
    assert "#C mine" in pickle.loads(pickle.dumps(rpent.Universe("# mine\n0,1\n1,1"))).to_text()


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_an_assignment_that_runs_out_of_memory_changes_nothing(engine):
    universe = rpent.Universe("glider", engine=engine, max_memory=1 << 18).advance(4)
    with pytest.raises(MemoryError):
        universe[0:2000, 0:2000] = np.random.default_rng(1).integers(0, 2, (2000, 2000))
    assert universe == rpent.Universe("glider").advance(4)
    assert universe.advance(400) == rpent.Universe("glider").advance(404)


def test_a_forked_child_can_go_on_with_its_parents_universe():
    universe = rpent.Universe(rpent.soup(1, size=(3000, 3000)), threads=2).advance(100)
    assert exit_code_in_a_fork(universe.advance, 100) == 0


def test_threads_take_turns():
    shared = rpent.soup(1, size=(500, 500))
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: shared.advance(100).population, range(20)))
    assert shared == rpent.soup(1, size=(500, 500)).advance(2000)


def test_numpy_and_os_conventions(tmp_path):
    glider = rpent.Universe("glider")
    with pytest.raises(ValueError, match="copy"):
        np.asarray(glider, copy=False)
    assert glider.to_numpy(np.array([0, 0, 3, 3])).tolist() == GLIDER
    by_name = glider.render(live="teal", dead="#fff", region=np.array([0, 0, 3, 3]), size=[30, 30])
    assert by_name == glider.render(live=(0, 128, 128), dead=np.full(3, 255), region=(0, 0, 3, 3), size=(30, 30))
    with pytest.raises(ValueError, match="colour"):
        glider.render(live="tael")
    missing = tmp_path / "nowhere" / "glider.png"
    for attempt in [rpent.Universe, glider.save, glider.render]:
        with pytest.raises(FileNotFoundError) as raised:
            attempt(missing)
        assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(missing))
    with pytest.raises(IsADirectoryError) as raised:
        rpent.Universe(tmp_path)
    assert raised.value.errno == errno.EISDIR


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", ">i4", "int64", "float16", ">f4", "float64"])
def test_numpy_and_pillow_agree_on_files(dtype, tmp_path):
    board = np.random.default_rng(2).integers(0, 2, (7, 70))
    for array in [board.astype(dtype), np.asfortranarray(board.astype(dtype))]:
        np.save(tmp_path / "theirs.npy", array)
        np.savez_compressed(tmp_path / "theirs.npz", array)
        for source in [tmp_path / "theirs.npy", tmp_path / "theirs.npz", str(array), repr(array), str(array.tolist())]:
            assert rpent.Universe(source) == rpent.Universe(board)
    for extension, read in [("npy", np.load), ("pgm", Image.open), ("pbm", lambda path: ~np.array(Image.open(path)))]:
        rpent.Universe(board).save(tmp_path / f"ours.{extension}")
        assert np.array_equal(np.array(read(tmp_path / f"ours.{extension}")) > 0, board)
    Image.fromarray(board == 0).save(tmp_path / "theirs.pbm")
    assert rpent.Universe(tmp_path / "theirs.pbm") == rpent.Universe(board)


@pytest.fixture(scope="module")
def large():
    return rpent.soup(1, size=(6000, 6000))


@pytest.mark.parametrize(
    "work",
    [
        lambda universe: universe.save("large.rle.gz"),
        lambda universe: universe.identify(10**6),
        lambda universe: universe.render("large.png", size=(8192, 8192)),
        lambda universe: universe.render("large.gif", size=(8192, 8192), frames=50),
        lambda universe: universe.to_text("apgcode"),
    ],
)
def test_ctrl_c_stops_work_on_a_large_universe_and_leaves_no_file(work, large, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ctrl_c_after(0.05)
    with pytest.raises(KeyboardInterrupt):
        work(large)
    assert not list(tmp_path.iterdir())


def test_waiting_for_another_thread_keeps_to_the_timeout_and_does_not_outlast_a_fork():
    busy = rpent.Universe(EXPLOSIVE)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(busy.advance, 10**30, timeout=3)
        time.sleep(0.5)
        with pytest.raises(TimeoutError, match="another thread"):
            busy.advance(1, timeout=0.05)
        assert exit_code_in_a_fork(pytest.raises, RuntimeError, busy.advance) == 0
        assert isinstance(running.exception(), TimeoutError)


def test_grid_lines_can_be_left_out():
    def colours(**settings):
        return len(Image.open(io.BytesIO(rpent.Universe("glider").render(cell=20, **settings))).getcolors())

    assert (colours(), colours(grid_lines=False)) == (3, 2)
