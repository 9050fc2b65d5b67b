"""Holds periods and apgcodes to lifelib's, which compiles itself on first use."""

import itertools

import lifelib

import rpent


def objects():
    """What soups of each symmetry leave, then large and high-period groups of known objects."""
    for symmetry in ["C1", "C2", "C4", "D2", "D4", "D8"]:
        yield from map(rpent.Universe, rpent.census(20_000, seed=3, symmetry=symmetry).objects)
    names = ["pulsar", "figure-eight", "galaxy", "pentadecathlon", "queen-bee-shuttle", "eater"]
    for (first, second), gap in itertools.product(itertools.combinations(names, 2), [45, 150, 220]):
        pair, other = rpent.Universe(first), rpent.Universe(second).advance(gap).to_numpy()
        pair[gap // 2 : gap // 2 + other.shape[0], gap : gap + other.shape[1]] = other
        yield pair
    yield from map(rpent.Universe, ["loafer", "copperhead", "hwss"])


def test_periods_and_apgcodes():
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    periods = []
    for universe in objects():
        ours = universe.advance(7).identify()
        theirs = tree.pattern(universe.to_text().split("S23\n")[1])
        assert (ours.period, ours.apgcode) == (theirs.period, theirs.apgcode)
        assert (ours.displacement or (0, 0)) == theirs.displacement
        periods.append(ours.period)
    assert len(periods) > 300 and max(periods) >= 120


def test_find_match_and_transform():
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)

    def convert(universe):
        pattern = tree.pattern("")
        pattern[universe.coords()] = [1] * universe.population
        return pattern

    def cells(pattern):
        return sorted(map(tuple, pattern.coords().tolist()))

    turns = ["identity", "rcw", "rot180", "rccw", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"]
    ash = rpent.soup(1, size=(300, 300)).advance(600)
    theirs = convert(ash)
    for name in [*turns, "rot90", "rot270", "flip", "transpose"]:
        assert cells(ash(name, 3, -8)) == cells(theirs(name, 3, -8))
    for name, period in [("block", 1), ("loaf", 1), ("blinker", 2), ("toad", 2), ("glider", 4)]:
        needle = convert(rpent.Universe(name))
        for margin, halo in [(1, "3o$3o$3o!"), (2, "5o$5o$5o$5o$5o!")]:
            corners = set()
            for phase, turn in itertools.product(range(period), turns):
                form = needle[phase](turn)
                form = form(-form.bounding_box[0], -form.bounding_box[1])
                corners.update((*corner, form.digest()) for corner in cells(theirs.match(form, halo=halo)))
            found = sorted((one.x, one.y) for one in ash.find(name, margin=margin))
            assert found and found == sorted(corner[:2] for corner in corners)
        ours = ash.match(rpent.Universe(name).shift(5, 2), halo="b3o$5o$5o$5o$b3o!")
        assert cells(ours) == cells(theirs.match(needle(5, 2), halo="b3o$5o$5o$5o$b3o!"))


def test_catagolues_soups():
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    # Where lifelib puts the top-left corner of each symmetry's frame.
    corners = {
        (8, 8): "C1 D2_x",
        (0, -15): "C2_1 C2_2 C4_1 D2_+1 D4_+1 D4_+2 D4_x1 D8_1",
        (0, -16): "C2_4 C4_4 D2_+2 D4_+4 D4_x4 D8_4",
    }
    for (corner, symmetries), index in itertools.product(corners.items(), range(200)):
        for symmetry in symmetries.split():
            ours = rpent.soup("k_abc", index, symmetry=symmetry).coords() + corner
            theirs = tree.hashsoup("b3s23", symmetry, f"k_abc{index}").coords()
            assert sorted(ours.tolist()) == sorted(theirs.tolist()), (symmetry, index)
