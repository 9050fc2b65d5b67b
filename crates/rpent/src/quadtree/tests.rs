use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::*;
use crate::error::ErrorKind;
use crate::geometry::{Bounds, Patch, Rect};
use crate::reference::CellSet;
use crate::testing::Dice;
use crate::topology::Topology;

fn tree_of(cells: &CellSet) -> Tree {
    let mut builder = Builder::new(usize::MAX);
    cells.iter().for_each(|&(x, y)| builder.add_word(x, y, 1).unwrap());
    builder.finish().unwrap()
}

fn cells_in(tree: &Tree, rect: Rect) -> CellSet {
    let mut cells = BTreeSet::new();
    tree.scan(rect, &mut |patch| {
        cells.extend(patch.cells_in(rect));
        Ok(())
    })
    .unwrap();
    cells
}

/// Two clumps: one across the centre, and one that may be far off.
fn scattered(dice: &mut Dice) -> CellSet {
    let far = 1 << dice.below(50);
    let x = dice.within(-far..far);
    let y = dice.within(-far..far);
    &dice.soup(-35..20, -3..40) | &dice.soup(x..x + 40, y..y + 9)
}

/// A square of side 2^`level` in which every leaf has its top-left cell alive.
fn lattice(level: u32) -> Tree {
    let mut store = Store::new(usize::MAX);
    let mut leaf = Leaf::EMPTY;
    leaf.0[0] = 1;
    let leaf = store.add_leaf(&leaf).unwrap();
    let root = (LEAF_LEVEL..level).fold(leaf, |child, _| store.join([child; 4]).unwrap());
    Tree { store: store.into(), root, level }
}

#[test]
fn a_tree_holds_the_cells_that_it_was_built_from() {
    let mut dice = Dice::new(20);
    for _ in 0..30 {
        let cells = scattered(&mut dice);
        let tree = tree_of(&cells);
        assert_eq!(cells_in(&tree, Rect::ALL), cells);
        assert_eq!(tree.population(), cells.len().into());
        let bounds = cells.iter().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union);
        assert_eq!(tree.bounds(), bounds.map(Bounds::from));
        for &(x, y) in &cells {
            assert_eq!([tree.get(x, y), tree.get(x + 1, y)], [true, cells.contains(&(x + 1, y))]);
        }
    }
}

#[test]
fn the_south_east_quarter_starts_at_0_1() {
    for (cell, quarter) in [((-1, 0), 0), ((0, 0), 1), ((-1, 1), 2), ((0, 1), 3)] {
        let tree = tree_of(&[cell].into());
        assert_eq!(tree.store.children(tree.root).iter().position(|&id| id != Id::EMPTY), Some(quarter));
    }
}

#[test]
fn equal_cells_make_equal_trees_however_they_came_about() {
    let mut dice = Dice::new(21);
    for _ in 0..10 {
        let cells = scattered(&mut dice);
        let built = tree_of(&cells);
        let mut edited = Tree::empty(usize::MAX);
        edited.set(1 << 55, 0, true).unwrap();
        cells.iter().rev().for_each(|&(x, y)| edited.set(x, y, true).unwrap());
        assert_ne!(edited.fingerprint(), built.fingerprint());
        assert!(!edited.compact(usize::MAX).unwrap().same_cells(&built));

        edited.toggle(&[Patch { x: 1 << 55, y: 0, rows: &[1] }]).unwrap();
        assert!(edited.level > built.level);
        assert_eq!(edited.fingerprint(), built.fingerprint());
        assert!(edited.compact(usize::MAX).unwrap().same_cells(&built));
    }
}

#[test]
fn moving_and_clipping_agree_with_sets_of_cells() {
    let mut dice = Dice::new(22);
    let control = &mut crate::control::Control::new();
    for grid in ["P1,1", "P64,64", "T33,7", "P0,5", "T70,0", "P2000000000,65"] {
        let cells = scattered(&mut dice);
        let dx = dice.within(-40..40);
        let dy = dice.within(-40..40);
        let mut expected: CellSet = cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect();
        let tree = tree_of(&cells).translated(&dx.into(), &dy.into(), usize::MAX, control).unwrap();
        assert_eq!(cells_in(&tree, Rect::ALL), expected);

        let topology = Topology::parse(grid).unwrap();
        let tree = tree.cropped(&topology.within(&tree.bounds().unwrap()), usize::MAX, control).unwrap();
        expected.retain(|&(x, y)| topology.contains(x, y));
        assert_eq!(cells_in(&tree, Rect::ALL), expected, "{grid}");
    }
}

#[test]
fn a_vast_tree_is_measured_by_its_distinct_nodes() {
    let tree = lattice(105);
    assert_eq!(tree.population(), BigUint::from(1u8) << 200);
    assert_eq!(*tree.bounds().unwrap().width(), (BigUint::from(1u8) << 105) - 31u8);
    assert_eq!(tree.leaf_count().distinct, 101);
    assert_eq!(cells_in(&tree, Rect::new(0, 0, 33, 2)), [(0, 1), (32, 1)].into());

    let mut pixels = [0.0; 4];
    tree.density(&0.into(), &1.into(), 50, 2, &mut pixels);
    assert_eq!(pixels, [1.0 / 1024.0; 4]);
}

#[test]
fn a_collection_keeps_the_roots_and_their_futures_and_drops_the_rest() {
    let cells = scattered(&mut Dice::new(23));
    let mut tree = tree_of(&cells);
    let [future, garbage] = [5, 6].map(|row| tree.store.add_leaf(&Leaf([row; LEAF_SIDE])).unwrap());
    tree.store.node(tree.root).future.set(future);
    // With garbage to spare, futures need not be dropped for room.
    (7..2000).for_each(|row| _ = tree.store.add_leaf(&Leaf([row; LEAF_SIDE])).unwrap());
    (1..2000).fold(garbage, |child, _| tree.store.join([child; 4]).unwrap());

    let survivors = tree.store.collect(&[tree.root], &mut || Ok(())).unwrap();
    tree.root = survivors.renamed(tree.root).unwrap();
    assert_eq!(survivors.renamed(garbage), None);
    assert_eq!(tree.store.leaf(tree.store.future(tree.root)).0, [5; LEAF_SIDE]);
    assert_eq!(cells_in(&tree, Rect::ALL), cells);
    // What is left is found again, and not made twice.
    assert_eq!(tree.store.join(tree.store.children(tree.root)).unwrap(), tree.root);
}

#[test]
fn a_store_keeps_to_its_limit_and_a_failed_edit_changes_nothing() {
    const LIMIT: usize = 20_000;
    let mut tree = Tree::empty(LIMIT);
    tree.set(3, 4, true).unwrap();
    let rows: Vec<u64> = (1..10_000).collect();
    assert_eq!(tree.toggle(&[Patch { x: 0, y: 0, rows: &rows }]).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert!(tree.store.bytes() <= LIMIT);
    assert_eq!(cells_in(&tree, Rect::ALL), [(3, 4)].into());
}

#[test]
fn leaves_get_room_that_the_nodes_took_and_no_longer_use() {
    const LIMIT: usize = 16 << 20;
    let leaf_of = |number: u32| Leaf([number; LEAF_SIDE]);
    let mut store = Store::new(LIMIT);
    let first = store.add_leaf(&leaf_of(1)).unwrap();
    let kept = store.join([first; 4]).unwrap();
    let mut last = kept;
    while let Ok(next) = store.join([last, Id::EMPTY, Id::EMPTY, Id::EMPTY]) {
        last = next;
    }
    store.collect(&[kept], &mut || Ok(())).unwrap();

    let leaves: Vec<Id> = (1..).map_while(|number| store.add_leaf(&leaf_of(number)).ok()).collect();
    assert!(leaves.len() * size_of::<Leaf>() > LIMIT / 2, "{} leaves", leaves.len());
    assert!(store.bytes() <= LIMIT);
    assert!((1..).zip(leaves).all(|(number, id)| store.leaf(id).0 == leaf_of(number).0));
    assert_eq!(store.children(kept), [first; 4]);
}
