"""These need a package that was built with the feature `gpu`, and a GPU or lavapipe. `pytest -m gpu` runs them."""

import copy
import os
import pickle

import numpy as np
import pytest

import rpent

pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings("ignore:there is no real GPU")]

BOARDS = np.random.default_rng(0).random((2, 3, 6, 35)) < 0.4


def life_on_a_torus(boards, generations):
    states = [boards]
    for _ in range(generations):
        cells = states[-1]
        total = sum(np.roll(cells, (y, x), (-2, -1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1))
        states.append((total == 3) | (cells & (total == 4)))
    return np.array(states)


def test_arrays_are_stepped_as_numpy_steps_them():
    expected = life_on_a_torus(BOARDS, 6)
    assert np.array_equal(rpent.step(BOARDS, 6, edges="wrap", engine="gpu"), expected[-1])
    assert np.array_equal(rpent.trajectory(BOARDS, 6, edges="wrap", every=2, engine="gpu"), expected[::2])
    assert np.array_equal(rpent.populations(BOARDS, 6, edges="wrap", engine="gpu"), expected.sum((-2, -1)))
    assert rpent.populations(BOARDS[:0], 6, engine="gpu").shape == (7, 0, 3)


def test_a_universe_runs_there_and_its_pickle_needs_no_gpu():
    universe = rpent.Universe(BOARDS[0, 0], edges="wrap", engine="gpu").advance(6)
    assert np.array_equal(universe.to_numpy(), life_on_a_torus(BOARDS[0, 0], 6)[-1])
    stored = pickle.dumps(universe)
    assert b"gpu" not in stored
    assert pickle.loads(stored) == universe


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_keeps_its_engine(duplicate):
    twin = duplicate(rpent.Universe(np.ones((64, 64)), engine="gpu", max_memory=1000))
    with pytest.raises(MemoryError, match="GPU engine keeps"):
        twin.advance(1)


def test_what_it_cannot_run_is_refused():
    with pytest.raises(ValueError, match="finite boards"):
        rpent.Universe("glider", engine="gpu")
    with pytest.raises(ValueError, match="finite boards"):
        rpent.step(rpent.Universe("glider"), engine="gpu")
    with pytest.raises(ValueError, match="finite boards"):
        rpent.step(BOARDS, rule="B3/S23:K35*,6", engine="gpu")


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_process_gets_an_error_and_keeps_the_cells():
    universe = rpent.Universe(BOARDS[0, 0], edges="wrap", engine="gpu").advance(1)
    child = os.fork()
    if child == 0:
        status = 1
        try:
            with pytest.raises(RuntimeError, match="forked"):
                universe.advance(1)
            status = int(not np.array_equal(universe.to_numpy(), life_on_a_torus(BOARDS[0, 0], 1)[-1]))
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
