use std::time::Duration;

use rpent::Soup;
use serde_json::json;

use crate::{Page, after, dice, load};

#[test]
fn any_generation_is_the_same_however_it_is_reached_or_sliced() {
    let mut roll = dice(2);
    for rule in ["Life", "B3/S23:T70,50", "/2/3:K40*,40", "B0123478/S01234678", "B017/S01"] {
        let start = Soup::new(4).size(30, 30).pattern_with(&rule.parse().unwrap(), &mut Default::default()).unwrap();
        let mut page = Page::on(start.clone());
        page.clock.tick = Duration::from_millis(9);
        let mut generation = 0;
        for _ in 0..40 {
            match roll(3) {
                0 => {
                    generation = roll(400) as u64;
                    page.go_to(generation);
                }
                1 => {
                    generation += 1;
                    page.obey("forward");
                }
                _ => {
                    generation = generation.saturating_sub(1);
                    page.obey("back");
                }
            }
            assert_eq!(page.studio.status().generation, generation.to_string());
            assert_eq!(page.pattern(), after(&start, generation), "{rule} {generation}");
        }
    }
}

#[test]
fn a_long_jump_ends_even_if_every_slice_is_broken_off() {
    let start = Soup::new(1).size(150, 150).pattern().unwrap();
    let mut page = Page::on(start.clone());
    page.clock.tick = Duration::from_millis(30);
    page.go_to(1u64 << 50);
    assert_eq!(page.pattern(), after(&start, 1 << 50));
}

#[test]
fn play_keeps_its_rate_and_waits_for_each_frame_to_be_taken() {
    let mut page = Page::open("glider");
    page.obey(json!({"do": "speed", "speed": 2}));
    page.obey("play");
    for takes_frames in [true, false] {
        for _ in 0..200 {
            if takes_frames {
                page.studio.frame().unwrap();
            }
            page.studio.work(&page.clock);
            page.clock.time.update(|time| time + Duration::from_millis(10));
        }
        // Five a second for two seconds, and then only the one that follows the last frame.
        assert_eq!(page.studio.status().generation, if takes_frames { "10" } else { "11" });
    }
}

#[test]
fn going_back_past_edits_finds_what_was_there_then() {
    let mut page = Page::open("r-pentomino");
    let start = page.pattern();
    page.go_to(10);
    page.draw((3, 3));
    let first_edit = page.pattern();
    page.go_to(20);
    page.draw((4, 4));
    let second_edit = page.pattern();

    page.go_to(15);
    assert_eq!(page.pattern(), after(&first_edit, 5));
    assert!(page.notices().contains("before your edit at generation 20"));
    page.go_to(25);
    assert_eq!(page.pattern(), after(&first_edit, 15), "a run never replays an edit");
    page.obey("undo");
    assert_eq!(page.pattern(), second_edit);
    page.go_to(3);
    assert_eq!(page.pattern(), after(&start, 3));

    let mut late = Page::on(load("glider").with_generation(50u8).unwrap());
    assert!(late.attempt("back".into()).unwrap_err().contains("no further than generation 50"));
}

#[test]
fn following_ends_at_a_zoom_that_it_would_undo() {
    let mut page = Page::open("glider");
    page.obey(json!({"do": "follow", "on": true}));
    for (by, goes_on) in [(-3.0, true), (4.0, true), (3.0, false)] {
        page.obey(json!({"do": "zoom", "by": by, "at": {"x": 400, "y": 300}}));
        assert_eq!(page.studio.status().is_following, goes_on);
    }
}

#[test]
fn undo_and_redo_keep_the_end_of_the_timeline() {
    let mut page = Page::open("glider");
    [100, 10].into_iter().for_each(|generation| page.go_to(generation));
    ["undo", "redo"].into_iter().for_each(|command| page.obey(command));
    assert_eq!(page.studio.status().end, "100");
}
