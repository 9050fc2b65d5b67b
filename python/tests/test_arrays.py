import itertools

import numpy as np
import pytest

import rpent

RULES = {"B3/S23": ([3], [2, 3]), "B36/S125": ([3, 6], [1, 2, 5]), "B2/S": ([2], []), "B017/S01": ([0, 1, 7], [0, 1])}
DTYPES = [bool, np.uint8, np.int8, np.int16, np.uint32, np.int64, np.float16, np.float64, ">i4"]
SHAPES = [(1, 1), (1, 70), (2, 2), (5, 31), (3, 32, 32), (9, 7, 64), (2, 5, 6, 65), (17, 150, 3), (2, 700, 800)]


def numpy_step(boards, generations, rule="B3/S23", edges="dead"):
    birth, survival = RULES[rule]
    cells = np.asarray(boards).astype(int)
    height, width = cells.shape[-2:]
    for _ in range(generations):
        padded = np.pad(cells, [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2, "wrap" if edges == "wrap" else "constant")
        count = sum(padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
        cells = np.where(cells == 1, np.isin(count, survival), np.isin(count, birth)).astype(int)
    return cells


def layouts(boards):
    yield boards.copy()
    yield np.array(boards, order="F")
    yield np.repeat(boards, 2, axis=-1)[..., ::2]
    yield boards[..., ::-1, :].copy()[..., ::-1, :]


@pytest.mark.parametrize("shape", SHAPES)
def test_equals_a_numpy_stepper(shape):
    random = np.random.default_rng(sum(shape))
    for (rule, edges), dtype in zip(itertools.cycle(itertools.product(RULES, ["dead", "wrap"])), DTYPES):
        boards, generations = random.integers(0, 2, shape).astype(dtype), int(random.integers(0, 5))
        expected = numpy_step(boards, generations, rule, edges)
        for view in layouts(boards):
            result = rpent.step(view, generations, rule, edges)
            assert (result.dtype, result.shape) == (view.dtype, shape)
            assert np.array_equal(result, expected)
            assert np.array_equal(view, boards)
        for view in layouts(boards):
            assert rpent.step(view, generations, rule, edges, out=view) is view
            assert np.array_equal(view, expected)


def test_nested_lists_and_empty_boards():
    assert rpent.step([[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]).tolist() == [
        [0] * 3,
        [1, 0, 1],
        [0, 1, 1],
        [0, 1, 0],
    ]
    for shape in [(0, 0), (3, 0), (0, 4, 4)]:
        assert rpent.step(np.zeros(shape, int)).shape == shape
    assert rpent.populations(np.zeros((2, 0, 3)), 1).tolist() == [[0, 0], [0, 0]]


def test_a_vast_count_skips_cycles():
    glider = np.zeros((2, 5, 7), np.uint8)
    glider[:, :3, :3] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert np.array_equal(rpent.step(glider, 140 * 10**30 + 9, edges="wrap"), numpy_step(glider, 9, edges="wrap"))


def test_trajectory_and_populations():
    boards = np.random.default_rng(1).integers(0, 2, (11, 9, 12)).astype(bool)
    expected = np.stack([numpy_step(boards, generations) for generations in (0, 3, 6)])
    states = rpent.trajectory(boards, 6, every=3)
    assert states.dtype == bool and np.array_equal(states, expected)
    assert np.array_equal(rpent.populations(boards, 6, every=3), expected.sum(axis=(-1, -2)))


@pytest.mark.parametrize("dtype, value", [("u1", 2), ("i1", -1), ("i8", 256), ("f4", 0.5), ("f8", np.nan), ("O", None)])
def test_a_bad_cell_is_named(dtype, value):
    boards = np.zeros((3, 4, 40), dtype)
    boards[2, 1, 5] = value
    with pytest.raises(ValueError, match=r"cell \(2, 1, 5\)"):
        rpent.step(boards, out=boards)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([[0, 1], [0]],), r"ragged: item \[1\]"),
        (([[0, "1"]],), r"cell \(0, 1\)"),
        (([[0j]],), r"cell \(0, 0\)"),
        ((np.ma.array([[0, 1]], mask=[[0, 1]]),), r"cell \(0, 1\) is masked"),
        (([0, 1],), "shape"),
        (([[0]], -1), "negative"),
        (([[0]], 1, "345/2/400"), "2 to 256"),
        (([[0]], 1, "Life", "round"), "edges"),
        (([[0]], 1, "Life", "dead", np.zeros((2, 2))), "out"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        rpent.step(*arguments)


def test_a_universe_keeps_its_rule_and_edges():
    board = np.random.default_rng(3).integers(0, 2, (6, 9))
    expected = rpent.trajectory(board, 4, "B2/S", "wrap")
    for universe in [rpent.Universe(board, rule="B2/S", edges="wrap"), rpent.Universe(board, rule="B2/S:T9,6")]:
        assert np.array_equal(rpent.step(universe, 4), expected[-1])
        assert np.array_equal(rpent.trajectory(universe, 4), expected)
        assert np.array_equal(rpent.populations(universe, 4, every=2), expected[::2].sum(axis=(1, 2)))
        assert np.array_equal(rpent.step([universe, board], 4), [expected[-1], rpent.step(board, 4)])
        assert np.array_equal(rpent.step(universe, 4, "B3/S23"), rpent.step(board, 4, edges="wrap"))
        assert np.array_equal(rpent.step(universe, 4, edges="dead"), rpent.step(board, 4, "B2/S"))
        assert universe.generation == 0


def test_a_universe_on_the_plane_gets_no_edges():
    blinker = rpent.Universe("3o!")
    assert rpent.step(blinker, 2).tolist() == [[1, 1, 1]]
    assert rpent.populations(blinker, 2).tolist() == [3, 3, 3]
    with pytest.warns(UserWarning, match="have left"):
        assert rpent.step(blinker).tolist() == [[0, 1, 0]]


@pytest.mark.parametrize("shape", [(1500, 1500), (2, 1200, 1200), (2, 1_100_000)])
def test_arrays_that_are_converted_in_parts(shape):
    boards = np.random.default_rng(4).integers(0, 2, shape, dtype=np.uint8)
    floats = np.asfortranarray(boards, dtype=np.float32)
    assert np.array_equal(rpent.step(floats, 0), boards)
    floats[..., -1, -1] = 2
    with pytest.raises(ValueError, match=f"{shape[-2] - 1}, {shape[-1] - 1}"):
        rpent.step(floats)


def test_arrays_take_only_the_engines_that_run_batches():
    assert rpent.step([[1, 1, 1]], engine="dense").tolist() == [[0, 1, 0]]
    with pytest.raises(ValueError, match="'auto', 'dense' or 'gpu'"):
        rpent.step([[1, 1, 1]], engine="hashlife")


def test_each_board_may_have_its_own_rule():
    boards = np.random.default_rng(5).integers(0, 2, (4, 3, 9, 7), dtype=np.uint8)
    rules = ["B2-a/S12", "HighLife", "B0/S8"]
    for edges in ["dead", "wrap"]:
        expected = np.stack([rpent.trajectory(boards[:, i], 6, rules[i], edges) for i in range(3)], axis=2)
        assert np.array_equal(rpent.trajectory(boards, 6, rules, edges), expected)
        assert np.array_equal(rpent.step(boards, 6, np.array([rules] * 4), edges), expected[-1])
        assert np.array_equal(rpent.populations(boards, 6, rules, edges), expected.sum(axis=(-2, -1)))
    assert rpent.step(boards[:0, 0], 1, []).shape == (0, 9, 7)
    with pytest.raises(ValueError, match="shape"):
        rpent.step(boards, 1, rules[:2])
    with pytest.raises(ValueError, match="B9"):
        rpent.step(boards, 1, ["B9/S", *rules[1:]])


@pytest.mark.parametrize(("dtype", "order"), [(bool, "C"), (np.uint8, "F"), (np.float32, "C")])
def test_a_trajectory_goes_into_out_even_from_its_own_first_state(dtype, order):
    out = np.zeros((4, 5, 6, 7), dtype, order=order)
    out[0] = np.random.default_rng(6).integers(0, 2, (5, 6, 7))
    expected = rpent.trajectory(out[0], 6, every=2)
    assert rpent.trajectory(out[0], 6, every=2, out=out) is out and np.array_equal(out, expected)
    with pytest.raises(ValueError, match="shape"):
        rpent.trajectory(out[0], 6, out=out)


def test_a_lifespan_is_the_first_state_of_the_trajectory_that_comes_again():
    boards = np.random.default_rng(7).integers(0, 2, (50, 6, 6), dtype=np.uint8)
    found = rpent.lifespans(boards, edges="wrap", limit=30)
    for states, *pair in zip(rpent.trajectory(boards, 30, edges="wrap").swapaxes(0, 1), *found, strict=True):
        keys = [state.tobytes() for state in states]
        repeats = ([keys.index(key), i - keys.index(key)] for i, key in enumerate(keys) if key in keys[:i])
        assert pair == next(repeats, [-1, -1])
    assert found.period.min() == -1 and found.period.max() > 1
    assert rpent.lifespans(rpent.Universe("glider", rule="B3/S23:T7,5")) == (0, 140)


def test_a_channel_axis_brings_a_warning_and_soup_boards_have_one_shape():
    boards = np.array([rpent.soup(1, index, size=(5, 4), density=0.1, board=True) for index in range(20)])
    assert boards.shape == (20, 4, 5)
    with pytest.warns(UserWarning, match="channel"):
        rpent.step(boards[..., None])
