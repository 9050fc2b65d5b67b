//! Whatever is read as a rule file must step alike on each engine, and come back the same from its own text. Golly's
//! smaller rule files make a good first corpus.
#![no_main]

use rpent::{Engine, Options, Pattern, Rule, Universe};

const SIDE: usize = 8;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rule) = Rule::from_rule_file(text) else { return };
    let again = Rule::from_rule_file(rule.rule_file().unwrap()).unwrap();
    assert_eq!((&again, again.colors()), (&rule, rule.colors()));

    let states: Vec<u8> =
        text.bytes().rev().cycle().take(SIDE * SIDE).map(|byte| (u16::from(byte) % rule.states()) as u8).collect();
    let start = Pattern::from_states(states.chunks(SIDE), &rule).unwrap().without_edges().unwrap();
    let [by_tiles, by_hashing] = [Engine::Tiles, Engine::HashLife].map(|engine| {
        let options = Options::new().engine(engine).threads(1).max_memory(1 << 22);
        let mut universe = Universe::with_options(&start, options).unwrap();
        universe.advance(4).unwrap();
        universe.to_pattern().unwrap()
    });
    assert_eq!(by_tiles, by_hashing);
});
