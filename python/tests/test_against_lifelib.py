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
