"""Rules with more than two states or a longer range."""

import copy
import pickle

import numpy as np
import pytest

import rpent

TURN = "@RULE Turn\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n@COLORS\n2 1 2 3\n"


def plain_step(boards, states, birth, survival, reach=1):
    """On a torus, with the centre counted."""
    shifts = [(y, x) for y in range(-reach, reach + 1) for x in range(-reach, reach + 1)]
    sums = sum(np.roll(boards == 1, shift, axis=(-2, -1)).astype(int) for shift in shifts)
    lives = ((boards == 0) & np.isin(sums, birth)) | ((boards == 1) & np.isin(sums, survival))
    return np.where(lives, 1, np.where(boards == 0, 0, (boards.astype(int) + 1) % states))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
@pytest.mark.parametrize(
    ("rule", "definition"), [("Star Wars", (4, [2], [4, 5, 6])), ("Bosco", (2, range(34, 46), range(34, 59), 5))]
)
def test_arrays_of_states(rule, definition, dtype):
    boards = np.random.default_rng(1).integers(definition[0], size=(5, 20, 37)).astype(dtype)
    expected = plain_step(plain_step(boards, *definition), *definition)
    after = rpent.step(boards, 2, rule=rule, edges="wrap")
    assert after.dtype == dtype
    assert np.array_equal(after, expected)
    assert np.array_equal(rpent.Universe(boards[0], rule=rule, edges="wrap").advance(2).to_numpy(), expected[0])


def test_a_cell_must_be_a_state_and_a_result_has_room_for_them():
    for dtype in (np.uint8, np.int8, np.int32, float):
        with pytest.raises(ValueError, match=r"cell \(0, 1\) is 3.*from 0 to 2"):
            rpent.step(np.array([[1, 3]], dtype), rule="/2/3")
    with pytest.raises(ValueError, match="is -1"):
        rpent.step(np.array([[1, -1]], np.int8), rule="/2/256")
    alive = np.array([[True, False]])
    assert rpent.step(alive, rule="/2/3").tolist() == [[2, 0]]
    with pytest.raises(ValueError, match="cannot hold"):
        rpent.step(alive, rule="/2/3", out=alive)


def test_a_rule_for_each_board():
    boards = np.ones((3, 1, 2), np.uint8)
    assert rpent.step(boards, rule=["Life", "/2/3", "WireWorld"]).ravel().tolist() == [0, 0, 2, 2, 2, 2]


def test_cells_are_read_and_written_as_states():
    wire = rpent.Universe(rule="WireWorld")
    wire[0:1, 0:4] = [[2, 1, 3, 3]]
    wire.advance(1)
    assert wire.to_numpy().tolist() == [[3, 2, 1, 3]]
    assert (wire.population, wire.states, wire.state_counts()) == (4, 4, {1: 1, 2: 1, 3: 2})
    assert (wire | rpent.Universe("x = 5, y = 1, rule = WireWorld\n4.B!")).to_numpy().tolist() == [[3, 2, 1, 3, 2]]
    assert not wire.diff([[3, 1, 2, 3]]).same


@pytest.mark.parametrize("source", ["x = 1, y = 1, rule = Turn\nA!", [[1]]])
def test_a_pickle_or_a_file_holds_its_rule(tmp_path, source):
    (tmp_path / "Turn.rule").write_text(TURN)
    universe = rpent.Universe(source, rule="Turn", rules=tmp_path)
    assert rpent.step([[1]], rule="Turn", rules=tmp_path).tolist() == [[2]]
    stored = pickle.dumps(universe)
    (tmp_path / "Turn.rule").unlink()
    for other in (pickle.loads(stored), copy.copy(universe), rpent.Universe(universe.to_text("rle"))):
        assert other.advance(1).to_numpy().tolist() == [[2]]
        assert other.colors[2] == (1, 2, 3)
    with pytest.raises(ValueError, match=r"Turn\.rule"):
        rpent.Universe(source, rule="Turn", rules=tmp_path)


def test_markings_are_kept_on_request_and_through_a_pickle():
    text = "x = 4, y = 1, rule = LifeHistory\nACED!"
    with pytest.warns(UserWarning, match="markings"):
        assert rpent.Universe(text).population == 3
    kept = pickle.loads(pickle.dumps(rpent.Universe(text, keep_states=True)))
    assert (kept.rule, kept.to_numpy().tolist()) == ("LifeHistory", [[1, 3, 5, 4]])


def test_a_census_says_what_it_takes():
    with pytest.raises(ValueError, match="two-state"):
        rpent.census(1, seed=1, rule="Star Wars")


def test_a_folder_that_is_given_comes_before_a_universes_own_rule(tmp_path):
    (tmp_path / "Turn.rule").write_text(TURN)
    universe = rpent.Universe([[1]], rule="Turn", rules=tmp_path)
    (tmp_path / "Turn.rule").write_text(TURN.replace("1,0,0,2", "1,0,0,0"))
    assert rpent.step(universe).tolist() == [[2]]
    assert rpent.step(universe, rule="Turn", rules=tmp_path).tolist() == [[0]]
    assert rpent.Universe(universe, rule="Turn", rules=tmp_path).advance(1).population == 0
    assert universe.copy().advance(1).population == pickle.loads(pickle.dumps(universe)).advance(1).population == 1


def test_a_state_that_one_boards_rule_lacks_is_named_by_its_board():
    boards = np.zeros((3, 4, 4), np.uint8)
    boards[:, 1, 2] = 2
    with pytest.raises(ValueError, match="board 2, row 1, column 2"):
        rpent.step(boards, rule=["/2/3", "/2/3", "B3/S23"])
