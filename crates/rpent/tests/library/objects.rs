//! Splitting a pattern into its objects.

use std::collections::BTreeMap;

use rpent::{Edges, Identity, Pattern, Rect, Soup};

use crate::support::{Cells, after, cells};

/// Every cell of every object, brought back onto the grid. None may come twice.
fn cells_of_objects(pattern: &Pattern) -> Cells {
    let mut all = Cells::new();
    for object in pattern.objects().unwrap().list {
        let rect = object.bounds.to_rect().unwrap();
        for (x, y) in object.cells.iter().map(|(x, y)| (rect.x + x, rect.y + y)) {
            let wrap = |grid: Rect| (x % grid.width as i64, y % grid.height as i64);
            assert!(all.insert(pattern.grid().map_or((x, y), wrap)));
        }
    }
    all
}

#[test]
fn objects_share_out_the_cells_of_any_pattern() {
    for (seed, generations) in [(1, "0"), (2, "30"), (3, "300"), (4, "3000")] {
        for side in [5, 48] {
            let soup = Soup::new(seed).size(side, side);
            for pattern in [soup.pattern(), soup.board(), soup.board().unwrap().with_edges(Edges::Wrap)] {
                let pattern = after(&pattern.unwrap(), generations);
                assert_eq!(cells_of_objects(&pattern), cells(&pattern));
            }
        }
    }
}

#[test]
fn the_objects_of_ash_are_its_census() {
    let mut compared = 0;
    for index in 0..40 {
        let soup = Soup::new(6).index(index).pattern().unwrap();
        let Identity::Settles { lifespan, census, .. } = soup.identify().unwrap() else { continue };
        compared += 1;
        let mut counts = BTreeMap::new();
        for object in after(&soup, &(lifespan + 200).to_string()).objects().unwrap().list {
            *counts.entry(object.apgcode.unwrap()).or_insert(0) += 1;
        }
        assert_eq!(counts, census, "soup {index}");
    }
    // A soup may also die, or be one object.
    assert!(compared >= 36, "{compared}");
}

#[test]
fn an_object_in_several_parts_is_named_in_every_phase_beside_chaos() {
    let chaos = Soup::new(1).size(40, 40).pattern().unwrap().shift(200, 0).unwrap();
    for (name, period) in [("pentadecathlon", 15), ("queen-bee-shuttle", 30), ("pulsar", 3), ("copperhead", 10)] {
        for phase in 0..period {
            let object = after(&Pattern::builtin(name).unwrap(), &phase.to_string()).placed_at(0, -100).unwrap();
            let first = &object.union(&chaos).unwrap().objects().unwrap().list[0];
            assert_eq!((first.period, Some(&first.bounds)), (Some(period), object.bounds().as_ref()), "{name} {phase}");
        }
    }
}
