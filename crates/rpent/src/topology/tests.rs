use super::*;
use crate::geometry::AROUND;
use crate::reference::Grid;
use crate::testing::GRIDS;

fn grid(text: &str) -> Topology {
    Topology::parse(text).unwrap()
}

/// Every cell of a grid, or some of them along an infinite side.
fn cells(topology: &Topology) -> Vec<(i64, i64)> {
    let part = topology.crop(Rect::new(-40, -40, 80, 80));
    part.rows().flat_map(|y| part.columns().map(move |x| (x, y))).collect()
}

fn neighbours(topology: &Topology, (x, y): (i64, i64)) -> [Option<(i64, i64)>; 9] {
    AROUND.map(|(dx, dy)| topology.resolve(x + dx, y + dy))
}

#[test]
fn a_grid_is_centred_as_in_golly() {
    assert_eq!(grid("T5,4").corner(), (-2, -2));
    assert!(grid("T5,4").contains(2, 1) && !grid("T5,4").contains(2, 2));
    assert!(grid("T0,4").contains(1 << 40, 0));
    assert_eq!(grid("T0,4").size(), None);
    assert!(grid("T0,0").is_infinite());
}

#[test]
fn every_cell_has_the_neighbours_that_the_reference_gives_it() {
    for text in GRIDS {
        let topology = grid(text);
        let reference = Grid::parse(text);
        for (x, y) in cells(&topology) {
            let expected = AROUND.map(|(dx, dy)| reference.seen_at((x + dx, y + dy)));
            assert_eq!(neighbours(&topology, (x, y)), expected, "({x}, {y}) on {text}");
        }
    }
}

/// The tiles rely on this to know what a change at an edge wakes.
#[test]
fn being_neighbours_is_mutual() {
    for topology in GRIDS.map(grid) {
        for cell in cells(&topology) {
            for other in neighbours(&topology, cell).into_iter().flatten() {
                assert!(neighbours(&topology, other).contains(&Some(cell)), "{cell:?} and {other:?} on {topology}");
            }
        }
    }
}

#[test]
fn a_grid_is_printed_in_one_way() {
    for text in GRIDS {
        assert_eq!(grid(text).to_string(), format!(":{text}"));
    }
    for (text, printed) in [("t30", ":T30,30"), ("K30,20", ":K30,20*"), ("T9+11,7", ":T9+2,7"), ("K7*+1,5", ":K7*,5")] {
        assert_eq!(grid(text).to_string(), printed);
    }
}

#[test]
fn a_grid_that_cannot_exist_is_refused() {
    for text in ["T9+1,7+1", "T0+1,7", "K5*,5*", "K6+1,6*", "S4,5", "C0,5", "P5*,5", "X5,5", "T2000000001", "T"] {
        assert!(Topology::parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_rectangle_is_cropped_to_the_grid() {
    let tube = grid("T10,0");
    assert_eq!(tube.crop(Rect::new(3, -100, 7, 50)), Rect::new(3, -100, 2, 50));
    assert!(tube.holds(Rect::new(-5, 0, 10, 1)) && !tube.holds(Rect::new(-5, 0, 11, 1)));
    assert!(tube.meets(Rect::new(4, 0, 9, 1)) && !tube.meets(Rect::new(5, 0, 9, 1)));
}
