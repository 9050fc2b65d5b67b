use serde_json::json;

use crate::{Cells, Page, dice, load};

#[test]
fn a_selection_turns_about_its_middle_and_nothing_else_moves() {
    let mut roll = dice(5);
    for _ in 0..40 {
        let mut page = Page::on(rpent::Soup::new(roll(99) as u64).size(20, 20).pattern().unwrap());
        let left = roll(10);
        let top = roll(10);
        let width = 1 + roll(9);
        let height = 1 + roll(9);
        page.select((left + width - 1, top), (left, top + height - 1));
        let turn = ["clockwise", "anticlockwise", "flipX", "flipY"][roll(4) as usize];
        let overhang = (width - height) / 2;
        let moved = |(x, y): (i64, i64)| match (x - left, y - top) {
            (across, down) if !(0..width).contains(&across) || !(0..height).contains(&down) => (x, y),
            (across, down) => match turn {
                "clockwise" => (left + overhang + height - 1 - down, top - overhang + across),
                "anticlockwise" => (left + overhang + down, top - overhang + width - 1 - across),
                "flipX" => (left + width - 1 - across, y),
                _ => (x, top + height - 1 - down),
            },
        };
        let expected: Cells = page.cells().into_iter().map(moved).collect();
        page.obey(json!({"do": "turn", "turn": turn}));
        assert_eq!(page.cells(), expected, "{turn}");
    }
    let mut page = Page::open("2o1099511627776bo$o!");
    let start = page.pattern();
    (0..4).for_each(|_| page.obey(json!({"do": "turn", "turn": "clockwise"})));
    assert_eq!(page.pattern(), start);
}

#[test]
fn everything_is_undone_and_redone_in_order() {
    let mut roll = dice(6);
    for source in ["acorn", "[[0,1,0,0,1],[0,1,1,0,0],[1,1,0,1,0],[0,0,0,1,1]]", "x = 3, y = 2, rule = /2/3\nABA$2BA!"]
    {
        let mut page = Page::open(source);
        let state = |page: &Page| (page.pattern(), page.pattern().generation().clone(), page.pattern().is_board());
        let mut states = vec![state(&page)];
        for round in 0..60 {
            page.obey(json!({"do": "zoom", "by": 9, "at": {"x": 400, "y": 300}}));
            page.select((roll(3), roll(3)), (roll(5), roll(4)));
            match round % 12 {
                0 => page.obey(json!({"do": "fill", "density": 0.6, "seed": round})),
                1 | 6 => page.draw((roll(3), roll(3))),
                2 => page.go_to(page.pattern().generation() + 2u8),
                3 => page.obey(json!({"do": "turn", "turn": "clockwise"})),
                4 => _ = page.ask(json!({"ask": "cut"}), b"").unwrap(),
                5 => ["pasteCopy", "place"].into_iter().for_each(|command| page.obey(command)),
                7 => page.obey(json!({"do": "rule", "rule": (["Star Wars", "HighLife", "Life"][roll(3) as usize])})),
                8 => page.obey("delete"),
                9 => page.obey(json!({"do": "grid", "grid": (["T12,12", "", "S14"][roll(3) as usize])})),
                10 => page.obey("clear"),
                _ => _ = page.ask(json!({"ask": "open", "keepsStates": false}), source.as_bytes()).unwrap(),
            }
            states.push(state(&page));
        }
        for expected in states.iter().rev().skip(1) {
            page.obey("undo");
            assert_eq!(state(&page), *expected);
        }
        assert!(page.attempt("undo".into()).is_err());
        for expected in &states[1..] {
            page.obey("redo");
            assert_eq!(state(&page), *expected);
        }
    }
}

#[test]
fn a_board_stays_a_board_and_says_what_fell_off_it() {
    let mut page = Page::open("[[1,1,0,0],[0,0,0,0],[0,0,0,1]]");
    page.select((0, 0), (1, 0));
    page.obey("lift");
    page.obey(json!({"do": "nudge", "right": 3, "down": 1}));
    page.obey("place");
    assert_eq!(page.pattern(), load("[[0,0,0,0],[0,0,0,1],[0,0,0,1]]"));
    assert!(page.notices().contains("were dropped: 1"));
    page.draw((9, 9));
    assert_eq!(page.studio.status().undo, Some("move"));
}

#[test]
fn a_lifted_selection_is_dropped_when_its_cells_move_on() {
    let mut page = Page::open("glider");
    page.obey("selectAll");
    page.obey("lift");
    page.obey("forward");
    assert!(page.attempt("place".into()).is_err());
}

#[test]
fn a_paste_in_another_rule_floats_with_a_warning_and_can_be_opened() {
    let brain = "x = 2, y = 2, rule = /2/3\n2A$2B!";
    let mut page = Page::open("block");
    page.ask(json!({"ask": "paste"}), brain.as_bytes()).unwrap();
    assert!(page.notices().contains("here it would run under B3/S23"));
    page.obey("openPaste");
    assert_eq!(page.pattern(), load(brain));

    page.obey(json!({"do": "rule", "rule": "Life"}));
    assert!(page.notices().contains("every live cell is now in state 1"));
    assert_eq!(page.pattern(), load("block"));
}

#[test]
fn cells_that_miss_a_new_grid_are_brought_to_its_middle() {
    let mut page = Page::on(load("blinker").shift(1000, 1000).unwrap());
    page.obey(json!({"do": "grid", "grid": "T9,9"}));
    assert_eq!(page.cells(), Cells::from([(-1, 0), (0, 0), (1, 0)]));
    page.obey(json!({"do": "rule", "rule": "Seeds"}));
    assert_eq!(page.studio.status().rule, "B2/S:T9,9");
}

#[test]
fn the_markings_of_a_history_rule_do_not_come_alive() {
    let mut page = Page::open("x = 3, y = 3, rule = LifeHistory\n.A$BAB$.C!");
    let blinker = Cells::from([(1, 0), (1, 1), (1, 2)]);
    page.ask(json!({"ask": "copy"}), b"").unwrap();
    page.obey(json!({"do": "rule", "rule": "LifeSuper"}));
    assert_eq!(page.cells().len(), 5);
    for rule in ["Star Wars", "Life"] {
        page.obey(json!({"do": "rule", "rule": rule}));
        assert_eq!(page.cells(), blinker);
    }
    ["clear", "pasteCopy", "place"].into_iter().for_each(|command| page.obey(command));
    assert_eq!(page.cells(), blinker);
}

#[test]
fn a_rule_with_fewer_states_keeps_the_labels() {
    let mut page = Page::open("#N mine\n#O me\n#C hello\nx = 2, y = 2, rule = /2/3\n2A$2B!");
    page.obey(json!({"do": "rule", "rule": "Life"}));
    let pattern = page.pattern();
    assert_eq!(
        (pattern.name(), pattern.author(), pattern.comments()),
        (Some("mine"), Some("me"), &["hello".into()][..])
    );
}

#[test]
fn a_copy_under_b0_goes_on_as_the_original_does() {
    for (rule, has_generation) in [("B017/S01", true), ("B3/S23", false)] {
        let mut page = Page::open(&format!("x = 3, y = 1, rule = {rule}\n3o!"));
        page.go_to(1);
        let text = page.studio.copy(&page.clock).unwrap();
        assert_eq!(crate::after(&load(&text), 1).population(), crate::after(&page.pattern(), 1).population());
        assert_eq!(text.contains("Gen="), has_generation, "{text}");
    }
}
