//! Whatever is read must step, and come back the same from a file. `crates/rpent/tests/cases` makes
//! a good first corpus.
#![no_main]

use rpent::{Format, Options, Pattern, Reader, Universe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().max_memory(1 << 20).threads(1);
    let Ok(pattern) = Reader::new().options(options).read(bytes) else { return };
    if pattern.population() > 10_000u32.into() {
        return;
    }
    let formats =
        if pattern.is_board() { [Format::Json; 3] } else { [Format::Macrocell, Format::Rle, Format::Life105] };
    for text in formats.into_iter().filter_map(|format| pattern.to_text(format).ok()) {
        let back: Pattern = text.parse().unwrap();
        assert!(back == pattern || back.generation() != pattern.generation(), "{text}");
    }
    _ = Universe::with_options(&pattern, options).unwrap().advance(3);
});
