//! A long job stops when its control is cancelled, and leaves nothing half done.

use rpent::{
    CancelHandle, Census, Control, Edit, Engine, ErrorKind, Format, Options, Picture, Reader, Rect, Rule, Soup,
    Symmetry, Universe,
};

use crate::support::{after, dice, on_engine, parse};

/// Runs `work` under a control that is cancelled at its `polls`th poll, and says how that ended.
fn cancelled_at<T>(polls: u32, work: impl FnOnce(&mut Control) -> rpent::Result<T>) -> Option<ErrorKind> {
    let cancel = CancelHandle::new();
    let mut seen = 0;
    let mut control = Control::new().cancel_on(&cancel).on_progress(|_| {
        seen += 1;
        if seen == polls {
            cancel.cancel();
        }
    });
    work(&mut control).err().map(|error| error.kind())
}

#[test]
fn every_long_job_obeys_its_control() {
    let stopped = Some(ErrorKind::Cancelled);
    let soup = Soup::new(1).size(1500, 1500);
    let large = soup.pattern().unwrap();
    for format in ["rle", "cells", "lif", "life106", "mc", "apg", "json", "csv", "pbm", "pgm", "npy"] {
        let format = format.parse().unwrap();
        assert_eq!(cancelled_at(3, |control| large.write_with(format, Vec::new(), control)), stopped, "{format}");
        let mut bytes = Vec::new();
        if format != Format::Apgcode {
            large.write(format, &mut bytes).unwrap();
            assert_eq!(cancelled_at(4, |control| Reader::new().read_with(&bytes[..], control)), stopped, "{format}");
        }
    }
    let picture = Picture::new().size(4096, 4096).frames(1);
    assert_eq!(cancelled_at(5, |control| picture.write_png_with(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(2, |control| picture.write_svg_with(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(12, |control| picture.write_gif(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(5, |control| soup.pattern_with(&Rule::life(), control)), stopped);
    assert_eq!(cancelled_at(5, |control| large.identify_with(Some(0), Options::new(), control)), stopped);

    // The polls come from within the first soups, which therefore are not counted.
    for threads in [1, 3] {
        let mut census = Census::new(1, &"B2/S".parse().unwrap(), Symmetry::C1).unwrap();
        assert_eq!(
            cancelled_at(3, |control| census.count_with(0..9, Options::new().threads(threads), control)),
            stopped
        );
        assert_eq!(census.soups(), 0);
    }
}

#[test]
fn a_cancelled_check_of_an_apgcode_is_not_a_warning() {
    let outcomes = (1..12)
        .map(|polls| cancelled_at(polls, |control| Reader::new().read_with(&b"xp9999_9jv0173h/b2s"[..], control)));
    assert!(outcomes.into_iter().all(|outcome| outcome == Some(ErrorKind::Cancelled)));
}

#[test]
fn a_rectangle_is_replaced_whole_or_not_at_all() {
    let mut roll = dice(4);
    let start = Soup::new(1).size(60, 60).pattern_with(&"Life:T200,150".parse().unwrap(), &mut Control::new()).unwrap();
    let plane = start.clone().without_edges().unwrap();
    for (engine, start) in
        [(Engine::Dense, &start), (Engine::Tiles, &start), (Engine::Tiles, &plane), (Engine::HashLife, &plane)]
    {
        let mut whole = on_engine(engine, start);
        let mut one_by_one = on_engine(engine, start);
        for _ in 0..12 {
            let rect = Rect::new(roll(-100..0), roll(-75..0), roll(1..101) as u64, roll(1..76) as u64);
            let new: Vec<u8> = (0..rect.width * rect.height).map(|_| roll(0..2) as u8).collect();
            let before = whole.to_pattern().unwrap();
            let mut faulty = new.clone();
            *faulty.last_mut().unwrap() = 2;
            assert!(whole.copy_from(rect, &faulty, &mut Control::new()).is_err());
            assert!(cancelled_at(1, |control| whole.copy_from(rect, &new, control)).is_some());
            assert_eq!(whole.to_pattern().unwrap(), before);

            whole.copy_from(rect, &new, &mut Control::new()).unwrap();
            for (i, &cell) in (0..).zip(&new) {
                one_by_one.set(rect.x + i % rect.width as i64, rect.y + i / rect.width as i64, cell == 1).unwrap();
            }
            let generations = roll(0..40) as u64;
            [&mut whole, &mut one_by_one].into_iter().for_each(|universe| universe.advance(generations).unwrap());
            assert_eq!(whole.to_pattern().unwrap(), one_by_one.to_pattern().unwrap(), "{engine}");
        }
    }
}

#[test]
fn a_cancelled_run_resumes_to_the_same_cells() {
    let start = Soup::new(2).size(300, 300).pattern().unwrap();
    let expected = after(&start, "20000");
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        let mut universe = on_engine(engine, &start);
        let cancel = CancelHandle::new();
        let stop = |progress: &rpent::Progress| {
            if progress.done > 100u8.into() {
                cancel.cancel();
            }
        };
        let stopped = universe.advance_with(20_000u32, &mut Control::new().cancel_on(&cancel).on_progress(stop));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
        let saved = parse(&universe.to_pattern().unwrap().to_text(Format::Macrocell).unwrap());
        assert_eq!(after(&saved, &(20_000u32 - saved.generation()).to_string()), expected);
    }
}

#[test]
fn an_edit_that_is_stopped_changes_nothing() {
    let soup = Soup::new(1).size(4096, 2560).pattern().unwrap();
    let cancel = CancelHandle::new();
    cancel.cancel();
    let edit = Edit::Shift(1.into(), 1.into());
    let mut universe = Universe::from_pattern(&soup);
    assert_eq!(universe.edit(&edit, &mut Control::new().cancel_on(&cancel)).unwrap_err().kind(), ErrorKind::Cancelled);
    let mut pattern = universe.to_pattern().unwrap();
    let small = Options::new().max_memory(1 << 16);
    assert_eq!(pattern.edit(&edit, small, &mut Control::new()).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(pattern, soup);
}
