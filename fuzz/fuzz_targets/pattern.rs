//! Whatever is read must step, and come back the same from a file. `crates/rpent/tests/cases` and
//! `pastes` make a good first corpus.
#![no_main]

use rpent::{Control, ErrorKind, Format, Options, Pattern, Reader, Universe};

/// Larger patterns only make each run slower.
const MOST_CELLS: u64 = 10_000;

fn read(reader: &Reader, bytes: &[u8]) -> Pattern {
    reader.read(bytes).unwrap_or_else(|error| panic!("{error} in {}", String::from_utf8_lossy(bytes)))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().max_memory(1 << 20).threads(1);
    if let Ok(answer) = Reader::new().options(options).allow_markers().read(bytes) {
        let verdict = read(&Reader::new(), b"[[0,1],[1,1]]").check(&answer, 1u8, options, &mut Control::new());
        _ = verdict.map(|verdict| verdict.to_string());
    }
    let Ok(pattern) = Reader::new().options(options).read(bytes) else { return };
    let sides = pattern.grid().filter(|_| pattern.is_board()).map(|board| (board.width, board.height));
    let (width, height) = sides.unwrap_or((1, 1));
    if pattern.population() > MOST_CELLS.into() || width.max(1) * height.max(1) > MOST_CELLS {
        return;
    }
    let rule = pattern.rule();
    let formats: &[Format] = match sides {
        Some(_) if width == 0 || height == 0 => &[Format::Npy],
        Some(_) if rule.states() > 2 => &[Format::Json, Format::Csv, Format::Npy],
        Some(_) => &[Format::Json, Format::Csv, Format::Pbm, Format::Pgm, Format::Npy],
        None if rule.states() > 2 || rule.rule_file().is_some() => &[Format::Macrocell, Format::Rle],
        None => &[Format::Macrocell, Format::Rle, Format::Life105],
    };
    // No board's file has a rule.
    let reader = if pattern.is_board() { Reader::new().rule(rule) } else { Reader::new() };
    for &format in formats {
        let mut written = Vec::new();
        if let Err(error) = pattern.write(format, &mut written) {
            assert_eq!(error.kind(), ErrorKind::TooLarge, "{format}");
            continue;
        }
        let mut back = read(&reader, &written);
        if format == Format::Life105 {
            // It has no generation, and under B0 the cells mean nothing without one.
            back = back.with_generation(pattern.generation().clone()).unwrap();
        }
        assert_eq!((&back, back.generation()), (&pattern, pattern.generation()), "{format}");
    }
    let mut checkpoint = Vec::new();
    pattern.write_checkpoint(&mut checkpoint, &mut Control::new()).unwrap();
    assert_eq!(read(&reader, &checkpoint), pattern);
    _ = Universe::with_options(&pattern, options).unwrap().advance(3);
});
