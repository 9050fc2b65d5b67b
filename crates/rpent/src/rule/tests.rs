use super::*;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn each_notation_knows_its_neighbours() {
    let map = |len: usize| format!("MAP{}", "A".repeat(len));
    for (text, neighbours) in [
        ("B3/S23", Neighbourhood::MOORE),
        ("B2/S1V", Neighbourhood::VON_NEUMANN),
        ("B2/S34H", Neighbourhood::HEXAGONAL),
        ("W110", Neighbourhood::ROW_ABOVE),
        (&map(86), Neighbourhood::MOORE),
        (&map(22), Neighbourhood::HEXAGONAL),
        (&map(6), Neighbourhood::VON_NEUMANN),
    ] {
        assert_eq!(rule(text).neighbours().unwrap(), neighbours, "{text}");
    }
}

#[test]
fn against_its_background_no_rule_fills_empty_space() {
    for (text, alternates) in [("B3/S23", false), ("B017/S01", true), ("B0123478/S01234678", false)] {
        let transition = rule(text).against_background().unwrap();
        assert!(!transition.next(Neighbourhood::EMPTY, false) && !transition.next(Neighbourhood::EMPTY, true));
        assert_eq!(transition.alternates(), alternates, "{text}");
        assert_eq!(rule(text).on_a_board().unwrap().fills_empty_space(), text.starts_with("B0"));
    }
}

#[test]
fn the_negative_of_life_runs_as_life() {
    assert_eq!(rule("B0123478/S01234678").against_background().unwrap(), Rule::life().against_background().unwrap());
}

#[test]
fn symmetries_follow_the_neighbourhood() {
    let counts = ["B3/S23", "B2-a/S12", "B2/S34H", "W90", "W110"]
        .map(|text| rule(text).on_a_board().unwrap().symmetries().len());
    assert_eq!(counts, [8, 8, 4, 2, 1]);
}
