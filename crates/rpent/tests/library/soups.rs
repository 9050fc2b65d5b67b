//! Soups from numbered seeds, and Catagolue's.

use rpent::{Census, Control, Edges, Rule, Seed, Soup, Symmetry};

use crate::support::{cells, named_soup};

/// Users keep seeds. The expected cells come from the published generators, written out in Python.
#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let rows = Soup::new(1).index(2).size(16, 2).board().unwrap().to_text(rpent::Format::Json).unwrap();
    assert_eq!(rows.trim(), "[[1,0,1,0,1,1,1,0,1,1,1,0,1,0,1,0],[1,0,1,0,1,0,0,1,1,1,0,1,1,1,0,1]]");
}

#[test]
fn soups_have_their_density_and_symmetry() {
    for (density, expected) in [(0.0, 0..1), (0.3, 29_500..30_500), (1.0, 100_000..100_001)] {
        assert!(expected.contains(&cells(&Soup::new(1).size(1000, 100).density(density).pattern().unwrap()).len()));
    }
    type Move = fn((i64, i64)) -> (i64, i64);
    let moves: [Move; 4] = [|(x, y)| (70 - x, 70 - y), |(x, y)| (70 - y, x), |(x, y)| (70 - x, y), |(x, y)| (y, x)];
    for (name, holds) in
        [("C1", "0000"), ("C2", "1000"), ("C4", "1100"), ("D2", "0010"), ("D4", "1010"), ("D8", "1111")]
    {
        let live = cells(&Soup::new(1).size(71, 71).symmetry(name.parse().unwrap()).pattern().unwrap());
        assert_eq!(
            moves.map(|moved| if live.iter().all(|&cell| live.contains(&moved(cell))) { "1" } else { "0" }).concat(),
            holds
        );
    }
}

#[test]
fn a_soup_fills_its_grid() {
    let soup = Soup::new(1);
    let on_a_torus = soup.pattern_with(&"B3/S23:T16,16".parse().unwrap(), &mut Control::new()).unwrap();
    assert_eq!(on_a_torus, soup.pattern().unwrap().with_edges(Edges::Wrap).unwrap());
    assert_eq!((on_a_torus.population(), on_a_torus.warnings()), (113u8.into(), &[][..]));
}

/// The cells are lifelib's. The Python tests compare every symmetry with it.
#[test]
fn a_name_is_a_seed_and_an_index() {
    let first_row: Vec<i64> = cells(&named_soup("k_a0").pattern().unwrap())
        .into_iter()
        .filter(|cell| cell.1 == 0)
        .map(|cell| cell.0)
        .collect();
    assert_eq!(first_row, [0, 3, 7, 9, 10, 12, 15]);
    for soup in [named_soup("k_a"), named_soup("k_a").index(0)] {
        assert_eq!(soup.pattern().unwrap(), named_soup("k_a0").pattern().unwrap());
    }
    assert_eq!(named_soup("k_a1").index(2).pattern().unwrap(), named_soup("k_a").index(12).pattern().unwrap());
}

#[test]
fn what_is_no_seed_or_no_catagolue_soup_is_refused() {
    for text in [
        "",
        "-1",
        "1.5",
        "1e30",
        "18446744073709551616",
        "k abc",
        "k_é",
        "-k",
        "k:1",
        "C1/k_abc1",
        "12e4567",
        "1e",
        "1.25e1",
        &"k".repeat(65),
    ] {
        assert!(text.parse::<Seed>().unwrap_err().message().contains("is not a seed"), "{text}");
    }
    assert!(named_soup("k").symmetry(Symmetry::C4).pattern().unwrap_err().message().ends_with("C4_1, C4_4"));
    assert!(named_soup("k").size(8, 8).pattern().is_err() && named_soup("k").density(0.4).pattern().is_err());
    assert!(Soup::new(1).size(8, 9).symmetry(Symmetry::D2X).pattern().is_err());
    assert!(Census::of(Soup::new(1).size(2049, 2049).symmetry(Symmetry::D8_4), &Rule::life()).is_err());
}

#[test]
fn a_wide_soup_is_copied_round_its_centre() {
    let live = cells(&Soup::new(1).size(70, 5).symmetry(Symmetry::D4Plus2).pattern().unwrap());
    assert!(live.len() > 500);
    assert!(live.iter().all(|&(x, y)| live.contains(&(139 - x, y)) && live.contains(&(x, 8 - y))));
}
