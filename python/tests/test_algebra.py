"""The algebra, searches and checks, against sets of coordinates."""

import operator
import pickle

import numpy as np
import pytest

import rpent
from rpent import Universe


def cells(universe):
    return set(map(tuple, universe.coords().tolist()))


@pytest.mark.parametrize("name", ["or", "and", "sub", "xor"])
def test_an_operator_is_that_of_sets(name):
    random = np.random.default_rng(0)
    a, b = (Universe.from_coords(random.integers(-40, 40, (2000, 2))) for _ in range(2))
    before = cells(a)
    expected = getattr(operator, f"__{name}__")(before, cells(b))
    assert cells(getattr(operator, f"__{name}__")(a, b)) == expected and cells(a) == before
    in_place = getattr(operator, f"__i{name}__")
    assert in_place(a, b) is a and cells(a) == expected
    assert cells(in_place(a, a)) == (expected if name in ("or", "and") else set())
    assert a <= a | b and (a | b) >= b


def test_a_union_holds_its_parts_and_neither_part_holds_it():
    a = Universe.from_coords([(0, 0), (1, 0)])
    b = Universe.from_coords([(1, 0), (2, 0)])
    union = a | b
    assert a <= union and union >= b
    assert not union <= a and not b >= union


def test_an_array_on_the_other_side_is_still_numpys_business():
    board = np.eye(3, dtype=np.uint8)
    assert (Universe(board) - board == 0).all() and (Universe(board) | board == board).all()
    assert bool(Universe()) and Universe().empty()


def test_a_board_turns_and_is_cut_as_its_array_is_and_pickles_whole():
    array = np.random.default_rng(1).integers(0, 2, (5, 7))
    board = Universe(array, rule="HighLife:T7,5")
    board.name, board.comments = "mine", "one\n\nthree"
    for edited, expected in [
        (board.rotate(), np.rot90(array, -1)),
        (board.rotate(-90), np.rot90(array)),
        (board.flip("x"), array[:, ::-1]),
        (board.flip("y"), array[::-1]),
        (board.crop(1, 2, 4, 9), array[2:, 1:5]),
    ]:
        again = pickle.loads(pickle.dumps(edited))
        assert again == edited == Universe(expected, rule="HighLife", edges="wrap")
        assert (again.name, again.comments) == ("mine", ["one", "", "three"])
        assert np.array_equal(Universe(edited), expected)
    with pytest.warns(UserWarning, match="dropped") as caught:
        board.shift(6, 0)
    assert caught[0].filename == __file__


def test_the_rule_and_the_labels_can_be_set():
    for universe in [Universe(np.eye(4), edges="wrap"), Universe("glider", rule="B3/S23:T8,8").advance(3)]:
        universe.rule = "Seeds"
        universe.author = "someone\x1b"
        again = pickle.loads(pickle.dumps(universe))
        assert again == universe and again.rule.startswith("B2/S") and np.shape(again) in [(4, 4), (8, 8)]
        assert Universe(again.to_text()).author == "someone\ufffd"
        with pytest.raises(ValueError, match="grid"):
            universe.rule = "B3/S23:T1,1"
        assert again == universe


def test_searching_a_vast_pattern():
    gun = Universe("gosper-gun").advance(30 * 10**15)
    assert gun.count("glider") == 10**15 and len(gun.find("glider", limit=3)) == 3
    with pytest.raises(ValueError, match="too many"):
        gun.find("glider")
    (found,) = gun.rotate(180).shift(-(10**40), 0).find("gosper-gun")
    assert (found.orientation, found.width, found.height) == ("rot180", 36, 9)


def test_matches_and_components_put_the_pattern_together_again():
    ash = Universe("acorn").advance(5206)
    whole = Universe()
    for part in ash.components():
        whole |= part
    assert whole == ash and ash.diff(whole).same
    gliders = Universe()
    for found in ash.find("glider"):
        gliders.paste(Universe("glider").advance(found.phase).transform(found.orientation), found.x, found.y)
    assert gliders.population == 65 and "glider" not in [one.name for one in (ash - gliders).objects()]
    assert ash.diff(gliders).only_a == ash - gliders
    assert ash.diff(gliders) and not ash.diff(whole)
    assert len(set(ash.objects())) == len(ash.objects())


def test_check_names_markers_in_an_array():
    before = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    assert rpent.check(before, rpent.step(before, 2), 2)
    verdict = rpent.check(before, np.array([[0, -1, 0], [2, 0, 1], [-1, 1, 1], [0, 2, 0]]))
    assert not verdict and verdict.mistakes == ["markers_left_in"] and verdict.wrong[0].found == -1
    assert "underpopulation" in str(verdict)
    assert rpent.check("block", b"2o$2o!")
    with pytest.raises(ValueError, match=r"cell \(0, 1\) is 0.5"):
        rpent.check(before, [[0, 0.5]])


def test_bad_arguments_are_named():
    glider = Universe("glider")
    for call, cause in [
        (lambda: glider.rotate(-45), "90.*-45|-45.*90"),
        (lambda: glider.flip("z"), "axis"),
        (lambda: glider.transform("left"), "rcw"),
        (lambda: glider.find(Universe()), "no live cells"),
        (lambda: Universe.from_coords([(0.5, 1)]), "integers"),
        (lambda: Universe.from_coords([1, 2, 3]), "pairs"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
