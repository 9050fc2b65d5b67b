//! Holds mixed rules and lifespans to the reference.

use super::*;
use crate::batch::{Batch, Boards, Lifespan};
use crate::reference::{CellSet, World};
use crate::testing::{Dice, RULES, VECTOR_BITS};

impl Batch {
    pub(super) fn bits(&self) -> &BitBatch {
        let Boards::Bits(bits) = &self.boards else { panic!("its rules have two states") };
        bits
    }
}

struct Case {
    width: usize,
    height: usize,
    worlds: Vec<World>,
    batch: Batch,
}

impl Case {
    /// Boards with random rules that count, and now and then one of another kind.
    fn new(dice: &mut Dice, boards: usize, width: usize, height: usize, bits: u32) -> Self {
        let edges = dice.pick(&[Edges::Dead, Edges::Wrap]);
        let mut worlds = Vec::new();
        let mut rules = Vec::new();
        for _ in 0..boards {
            let [birth, survival] = [0; 2].map(|_| String::from_iter(('0'..='8').filter(|_| dice.below(3) == 0)));
            let rule = if dice.below(3) == 0 { dice.pick(&RULES).into() } else { format!("B{birth}/S{survival}") };
            let live = dice.soup(0..width as i64, 0..height as i64);
            worlds.push(World::board(&rule, width, height, edges == Edges::Wrap, &live));
            rules.push(rule.parse().unwrap());
        }
        let batch = Batch::with_rules(&bytes(&worlds, width, height), width, height, &rules, edges).unwrap();
        Self { width, height, worlds, batch: batch.options(Options::new().max_vector_bits(bits)) }
    }
}

fn bytes(worlds: &[World], width: usize, height: usize) -> Vec<u8> {
    let cells = || (0..width * height).map(|i| ((i % width) as i64, (i / width) as i64));
    worlds.iter().flat_map(|world| cells().map(|cell| world.cells.contains(&cell).into())).collect()
}

#[test]
fn each_board_follows_its_own_rule() {
    let mut dice = Dice::new(1);
    for bits in VECTOR_BITS {
        for (boards, width, height) in [(2, 1, 1), (41, 7, 5), (9, 64, 3), (17, 130, 4)] {
            let Case { mut worlds, mut batch, .. } = Case::new(&mut dice, boards, width, height, bits);
            for generations in [1, 5] {
                batch.advance(generations).unwrap();
                worlds.iter_mut().for_each(|world| world.advance(generations));
                let mut cells = vec![0; boards * width * height];
                batch.copy_to(&mut cells).unwrap();
                assert_eq!(cells, bytes(&worlds, width, height), "{width}x{height} at {bits} bits");
                assert!(batch.populations().eq(worlds.iter().map(|world| world.cells.len() as u64)));
            }
        }
    }
}

#[test]
fn a_long_run_goes_board_by_board_under_the_same_rules() {
    let Case { width, height, mut worlds, mut batch } = Case::new(&mut Dice::new(2), 6, 3, 3, 256);
    batch.advance(SHORT_RUN + 1).unwrap();
    worlds.iter_mut().for_each(|world| world.advance(SHORT_RUN + 1));
    let mut cells = vec![0; 6 * 9];
    batch.copy_to(&mut cells).unwrap();
    assert_eq!(cells, bytes(&worlds, width, height));
}

#[test]
fn rules_must_be_as_many_as_the_boards_and_agree_on_the_grid() {
    let rules: [Rule; 3] = ["B3/S23", "B2/S", "B2/S:T1,1"].map(|rule| rule.parse().unwrap());
    for (cells, rules, cause) in
        [(2, &rules[..1], "1 rules"), (1, &rules[..2], "more rules"), (3, &rules[..], "one grid")]
    {
        let error = Batch::with_rules(&vec![0; cells], 1, 1, rules, Edges::Dead).err().unwrap();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_lifespan_is_the_first_state_that_comes_again_within_the_limit() {
    const LIMIT: u64 = 40;
    let mut dice = Dice::new(3);
    let first_repeat = |world: &mut World| {
        let mut states: Vec<CellSet> = Vec::new();
        (0..=LIMIT).find_map(|time| {
            let earlier = states.iter().position(|state| *state == world.cells);
            states.push(world.cells.clone());
            world.advance(1);
            earlier.map(|then| Lifespan { generations: then as u64, period: time - then as u64 })
        })
    };
    for bits in VECTOR_BITS {
        for (boards, width, height) in [(1, 4, 9), (60, 5, 4), (9, 66, 2)] {
            let Case { mut worlds, batch, .. } = Case::new(&mut dice, boards, width, height, bits);
            let expected: Vec<_> = worlds.iter_mut().map(first_repeat).collect();
            assert_eq!(batch.lifespans(LIMIT, &mut Control::new()).unwrap(), expected);
            let batch = batch.bits();
            for slot in 0..boards {
                assert_eq!(
                    batch.lifespan_alone(slot, LIMIT, &mut Control::new()).unwrap(),
                    expected[batch.board_in(slot)]
                );
            }
        }
    }
}
