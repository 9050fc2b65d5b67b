//! Rules with more than two states or a longer range.

mod bgolly;
mod engines;
mod families;
mod files;
mod plain;
mod tables;
mod uses;

use std::ops::Range;

use rpent::{Pattern, Rect, Rule, Universe};

use crate::support::Roll;
use plain::States;

/// State 1 is the commonest, since most rules look for it.
fn soup(roll: Roll, states: u16, columns: Range<i64>, rows: Range<i64>) -> States {
    let mut cells = States::new();
    for cell in columns.flat_map(|x| rows.clone().map(move |y| (x, y))) {
        match roll(0..5) {
            0 => cells.insert(cell, 1),
            1 | 2 => cells.insert(cell, roll(1..states.into()) as u8),
            _ => None,
        };
    }
    cells
}

fn pattern(rule: &Rule, cells: &States) -> Pattern {
    let mut universe = Universe::new(rule);
    cells.iter().for_each(|(&(x, y), &state)| universe.set_state(x, y, state).unwrap());
    universe.to_pattern().unwrap()
}

fn states_in(universe: &Universe) -> States {
    let rect: Rect = universe.bounds().unwrap_or_default().to_rect().unwrap();
    let mut states = vec![0; (rect.width * rect.height) as usize];
    universe.copy_states_to(rect, &mut states).unwrap();
    let cell = |place: u64| (rect.x + (place % rect.width) as i64, rect.y + (place / rect.width) as i64);
    (0..).zip(states).filter(|&(_, state)| state != 0).map(|(place, state)| (cell(place), state)).collect()
}

fn states_of(pattern: &Pattern) -> States {
    states_in(&Universe::from_pattern(pattern))
}
