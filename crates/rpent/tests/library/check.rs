//! Each classic mistake, written as a student would write it, is named.

use rpent::{Control, Edges, ErrorKind, Mistake, Options, Pattern, Reader, Verdict};

use crate::support::{dice, parse};

type Board = Vec<Vec<i64>>;

const STEPS: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

fn places(board: &Board) -> Vec<(i64, i64)> {
    (0..board.len() as i64).flat_map(|r| (0..board[0].len() as i64).map(move |c| (r, c))).collect()
}

fn get(board: &Board, r: i64, c: i64) -> i64 {
    board.get(r as usize).and_then(|row| row.get(c as usize)).copied().unwrap_or(0)
}

fn count(r: i64, c: i64, is_alive: impl Fn(i64, i64) -> bool) -> usize {
    STEPS.iter().filter(|(dr, dc)| is_alive(r + dr, c + dc)).count()
}

fn lives(cell: i64, neighbours: usize) -> bool {
    neighbours == 3 || (cell == 1 && neighbours == 2)
}

fn with_copy(board: &Board, neighbours: impl Fn(i64, i64) -> usize) -> Board {
    let mut next = board.clone();
    for (r, c) in places(board) {
        next[r as usize][c as usize] = lives(get(board, r, c), neighbours(r, c)).into();
    }
    next
}

fn right(board: &Board) -> Board {
    with_copy(board, |r, c| count(r, c, |r, c| get(board, r, c) == 1))
}

fn counts_itself(board: &Board) -> Board {
    with_copy(board, |r, c| count(r, c, |r, c| get(board, r, c) == 1) + get(board, r, c) as usize)
}

fn wraps(board: &Board) -> Board {
    let [m, n] = [board.len(), board[0].len()].map(|side| side as i64);
    with_copy(board, |r, c| count(r, c, |r, c| get(board, (r + m) % m, (c + n) % n) == 1))
}

/// `try: board[r][c]` and `except IndexError`.
fn catches_index_errors(board: &Board) -> Board {
    let index = |i: i64, len: usize| if i < 0 { i + len as i64 } else { i };
    with_copy(board, |r, c| count(r, c, |r, c| get(board, index(r, board.len()), index(c, board[0].len())) == 1))
}

fn overwriting(board: &Board, order: Vec<(i64, i64)>, is_alive: fn(i64) -> bool, write: fn(i64, bool) -> i64) -> Board {
    let mut board = board.clone();
    for (r, c) in order {
        let neighbours = count(r, c, |r, c| is_alive(get(&board, r, c)));
        board[r as usize][c as usize] = write(get(&board, r, c), lives(get(&board, r, c), neighbours));
    }
    board
}

fn in_place(board: &Board) -> Board {
    overwriting(board, places(board), |cell| cell == 1, |_, lives| lives.into())
}

fn in_place_by_columns(board: &Board) -> Board {
    let mut order = places(board);
    order.sort_by_key(|&(r, c)| (c, r));
    overwriting(board, order, |cell| cell == 1, |_, lives| lives.into())
}

fn marker(cell: i64, lives: bool) -> i64 {
    match (cell, lives) {
        (1, false) => -1,
        (0, true) => 2,
        _ => cell,
    }
}

fn leaves_markers(board: &Board) -> Board {
    overwriting(board, places(board), |cell| cell.abs() == 1, marker)
}

fn forgets_to_shift(board: &Board) -> Board {
    overwriting(board, places(board), |cell| cell & 1 == 1, |cell, lives| cell | i64::from(lives) << 1)
}

fn forgets_abs(board: &Board) -> Board {
    let marked = overwriting(board, places(board), |cell| cell == 1, marker);
    marked.iter().map(|row| row.iter().map(|&cell| (cell > 0).into()).collect()).collect()
}

/// `if 0 < r < m and 0 < c < n`
fn starts_from_one(board: &Board) -> Board {
    with_copy(board, |r, c| count(r, c, |r, c| r > 0 && c > 0 && get(board, r, c) == 1))
}

/// `if 0 <= r < m - 1 and 0 <= c < n - 1`
fn stops_short(board: &Board) -> Board {
    let [m, n] = [board.len(), board[0].len()].map(|side| side as i64);
    with_copy(board, |r, c| count(r, c, |r, c| r < m - 1 && c < n - 1 && get(board, r, c) == 1))
}

fn forgets_diagonals(board: &Board) -> Board {
    with_copy(board, |row, column| count(row, column, |r, c| (r == row || c == column) && get(board, r, c) == 1))
}

fn shares_one_row(board: &Board) -> Board {
    vec![right(board).pop().unwrap(); board.len()]
}

fn dies_at_three(board: &Board) -> Board {
    let neighbours = |r, c| count(r, c, |r, c| get(board, r, c) == 1);
    with_copy(board, |r, c| if get(board, r, c) == 1 && neighbours(r, c) == 3 { 0 } else { neighbours(r, c) })
}

fn checked(before: &Pattern, answer: &str, generations: u64) -> Verdict {
    let answer = Reader::new().allow_markers().read(answer.as_bytes()).unwrap();
    before.check(&answer, generations, Options::new(), &mut Control::new()).unwrap()
}

#[test]
fn each_classic_mistake_is_named_on_random_boards() {
    type Step = fn(&Board) -> Board;
    let students: [(Step, Mistake, u64); 9] = [
        (in_place, Mistake::UpdatedInPlace, 3),
        (in_place_by_columns, Mistake::UpdatedInPlace, 3),
        (forgets_abs, Mistake::UpdatedInPlace, 3),
        (counts_itself, Mistake::CountedItself, 3),
        (wraps, Mistake::WrappedEdges, 3),
        (catches_index_errors, Mistake::NegativeIndex, 3),
        (leaves_markers, Mistake::MarkersLeftIn, 1),
        (forgets_to_shift, Mistake::MarkersLeftIn, 1),
        (Board::clone, Mistake::Unchanged, 3),
    ];
    let mut roll = dice(1);
    for (student, mistake, most_generations) in students {
        let mut named_alone = 0;
        for _ in 0..100 {
            let width = roll(1..14);
            let board: Board = (0..roll(1..14)).map(|_| (0..width).map(|_| roll(0..5) / 3).collect()).collect();
            let generations = roll(1..most_generations as i64 + 1) as u64;
            let run = |step: Step| (0..generations).fold(board.clone(), |board, _| step(&board));
            let expected = run(right);
            let answer = run(student);
            let before = parse(&format!("{board:?}"));
            assert!(checked(&before, &format!("{expected:?}"), generations).is_right());

            let verdict = checked(&before, &format!("{answer:?}"), generations);
            let is_wrong = |&(r, c): &(i64, i64)| get(&answer, r, c) != get(&expected, r, c);
            let wrong =
                places(&board).into_iter().filter(is_wrong).map(|(r, c)| (r.into(), c.into(), get(&answer, r, c)));
            assert!(verdict.wrong_cells().into_iter().map(|cell| (cell.y, cell.x, cell.found)).eq(wrong));
            assert_eq!(verdict.wrong_count(), verdict.wrong_cells().len().into());
            assert_eq!(verdict.is_right(), answer == expected);
            let is_ambiguous = mistake == Mistake::NegativeIndex && answer == run(wraps);
            assert!(answer == expected || is_ambiguous || verdict.mistakes().contains(&mistake), "{verdict}");
            named_alone += usize::from(verdict.mistakes() == [mistake]);
        }
        assert!(named_alone > 50, "{mistake:?}: {named_alone}");
    }
}

#[test]
fn the_rarer_mistakes_are_named_on_boards_large_enough_to_show_them() {
    type Step = fn(&Board) -> Board;
    let students: [(Step, Mistake); 5] = [
        (starts_from_one, Mistake::OffByOne),
        (stops_short, Mistake::OffByOne),
        (forgets_diagonals, Mistake::FourNeighbours),
        (shares_one_row, Mistake::SharedRows),
        (dies_at_three, Mistake::WrongRule),
    ];
    let mut roll = dice(2);
    for (student, mistake) in students {
        for _ in 0..20 {
            let board: Board = (0..12).map(|_| (0..30).map(|_| roll(0..5) / 3).collect()).collect();
            let verdict = checked(&parse(&format!("{board:?}")), &format!("{:?}", student(&board)), 1);
            assert_eq!(verdict.mistakes(), [mistake], "{verdict}");
        }
    }
}

#[test]
fn an_answer_of_only_0_and_1_is_told_how_it_could_have_markers() {
    let verdict = checked(&parse("[[1,0],[0,0]]"), "[[1,0],[0,0]]", 1);
    assert_eq!(verdict.mistakes(), [Mistake::Unchanged, Mistake::MarkersLeftIn]);
    assert!(verdict.to_string().contains("the marker would be 1 itself"), "{verdict}");
}

#[test]
fn a_slip_is_shown_with_its_rule_and_blamed_on_no_mistake() {
    let before = parse("[[0,1,0,0],[0,0,1,0],[1,1,1,0],[0,0,0,0]]");
    let verdict = checked(&before, "0 0 0 0\n1 0 1 0\n0 1 1 0\n0 0 0 0\n", 1);
    assert_eq!(verdict.mistakes(), []);
    let line = "row 3, column 1 should be 1, not 0: dead with 3 live neighbours, is born (rule 4: reproduction)";
    assert!(verdict.to_string().contains(line), "{verdict}");

    assert_eq!(checked(&before, "0,-1,0,0\n2,0,1,0\n-1,1,1,0\n0,2,0,0\n", 1).mistakes(), [Mistake::MarkersLeftIn]);
    assert_eq!(checked(&before, "0,2,0,0\n2,0,1,0\n-1,1,1,0\n0,2,0,0\n", 1).mistakes(), []);
    assert!(checked(&before, "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]", 1).to_string().contains("4 rows of 3 cells"));
    let centred = parse(&before.to_text(rpent::Format::Rle).unwrap());
    assert_eq!(checked(&centred, "0,-1,0,0\n2,0,1,0\n-1,1,1,0\n0,2,0,0\n", 1).mistakes(), [Mistake::MarkersLeftIn]);
    assert!("[[2]]".parse::<Pattern>().is_err());
}

#[test]
fn markers_are_read_from_a_table_however_it_is_printed() {
    let before = parse("[[0,0,0],[1,1,1],[0,0,0]]");
    let answers = [
        "0 2 0\n-1 1 -1\n0 2 0\n",
        " 0  2  0\r\n-1  1 -1\r\n 0  2  0\r\n",
        "0\t2\t0\n-1\t1\t-1\n0\t2\t0\n",
        "My output:\n3 3\n0 2 0\n-1 1 -1\n0 2 0\nThanks\n",
        "020\n313\n020\n",
        "3\n3\n020\n313\n020\n",
        "0 10 0\n1 11 1\n0 10 0\n",
        "[[0,10,0],[1,11,1],[0,10,0]]",
    ];
    for answer in answers {
        assert_eq!(checked(&before, answer, 1).mistakes(), [Mistake::MarkersLeftIn], "{answer}");
    }
    for answer in ["3 3\n.O.\n.O.\n.O.\n", "3\n3\n010\n010\n010\n", "3 3\n0 1 0\n0 1 0\n0 1 0\n", "-1-\n-1-\n-1-\n"] {
        assert!(checked(&before, answer, 1).is_right(), "{answer}");
    }
    // A mark on a cell that stays dead, and two marks for a birth.
    for answer in ["3 2 0\n3 1 3\n0 2 0\n", "0 2 0\n0 1 0\n0 3 0\n"] {
        assert_eq!(checked(&before, answer, 1).mistakes(), [], "{answer}");
    }
}

#[test]
fn an_answer_is_laid_on_the_grid_that_the_question_was_given() {
    for edges in [Edges::Dead, Edges::Wrap] {
        let before = parse(".....\n.....\n.OOO.\n.....\n.....\n").with_edges(edges).unwrap();
        for answer in
            [".....\n..O..\n..O..\n..O..\n.....\n", "x = 5, y = 5\n$2bo$2bo$2bo!", "O\nO\nO\n", "...\n..O\n..O\n..O\n"]
        {
            assert!(checked(&before, answer, 1).is_right(), "{answer}");
        }
        for answer in [".....\n.O...\n.O...\n.O...\n.....\n", "x = 5, y = 5\n$bo$bo$bo!", "..\n.O\n.O\n.O\n"] {
            assert!(checked(&before, answer, 1).to_string().contains("moved by (-1, 0)"), "{answer}");
        }
    }
}

#[test]
fn dead_edges_are_a_mistake_on_a_torus_and_on_the_plane() {
    let before = parse("[[1,1,1,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]");
    for before in [before.clone().with_edges(Edges::Wrap), before.without_edges()] {
        let verdict = checked(&before.unwrap(), "[[0,1,0,0],[0,1,0,0],[0,0,0,0],[0,0,0,0]]", 1);
        assert_eq!(verdict.mistakes(), [Mistake::DeadEdges]);
    }
}

#[test]
fn an_answer_without_a_position_is_judged_by_its_shape_unless_it_has_the_questions_frame() {
    let blinker = parse("[[1,1,1]]").without_edges().unwrap();
    for answer in ["[[0,1,0],[0,1,0],[0,1,0]]", "[[1],[1],[1]]", ".....\n..O..\n..O..\n..O..\n"] {
        assert!(checked(&blinker, answer, 1).is_right(), "{answer}");
    }
    let framed = parse("[[0,0,0],[1,1,1],[0,0,0]]").without_edges().unwrap();
    for answer in ["[[1,0,0],[1,0,0],[1,0,0]]", "o$o$o!"] {
        assert!(checked(&framed, answer, 1).to_string().contains("moved by (-1, 0)"), "{answer}");
    }
}

#[test]
fn a_board_is_the_same_as_its_own_pattern_file_and_not_as_a_larger_board() {
    let diff = |a: &Pattern, b: &Pattern| a.diff(b, Options::new(), &mut Control::new()).unwrap();
    let board = parse("[[0,1,0],[0,0,1]]");
    assert!(diff(&board, &parse(&board.to_text(rpent::Format::Rle).unwrap())).is_same());
    assert!(!diff(&board, &parse("[[0,1,0],[0,0,1],[0,0,0]]")).is_same());
    let b0 = parse("x = 1, y = 1, rule = B0/S\no!");
    assert!(!diff(&b0, &b0.clone().with_generation(1u8).unwrap()).is_same());
}

#[test]
fn a_cell_is_explained_by_the_neighbours_that_its_edges_give_it() {
    let board = parse("[[0,0,0,1],[0,0,0,1],[0,0,0,0],[1,0,0,0]]");
    let walled = board.explain_cell(0, 0).unwrap();
    assert_eq!(walled.neighbours, [(1, 0), (0, 1), (1, 1)]);
    assert_eq!((walled.live_neighbours, walled.will_live, walled.conway_rule), (0, false, None));
    let wrapped = board.clone().with_edges(Edges::Wrap).unwrap().explain_cell(0, 0).unwrap();
    assert_eq!(wrapped.neighbours, [(3, 3), (0, 3), (1, 3), (3, 0), (1, 0), (3, 1), (0, 1), (1, 1)]);
    assert_eq!((wrapped.live_neighbours, wrapped.will_live, wrapped.conway_rule), (3, true, Some(4)));
    assert!(board.explain_cell(4, 0).is_err() && parse("o!").explain_cell(i64::MAX, 0).is_err());
}

#[test]
fn explanations_count_the_rules_own_neighbours() {
    let explain = |text: &str, name: &str| parse(text).with_rule(&name.parse().unwrap()).unwrap().explain();
    let von_neumann = explain("[[1,1],[1,0]]", "B2/SV").unwrap();
    assert!(von_neumann.contains("row 1, column 1: dead with 2 live neighbours, is born"), "{von_neumann}");
    assert!(explain("[[1,1],[1,0]]", "B2/SH").unwrap().contains("row 0, column 1: live with 1 live neighbour,"));
    assert_eq!(explain("o!", "B0/S").unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(explain("[[1,0,0]]", "B0/S").unwrap().contains("row 0, column 2: dead with 0 live neighbours, is born"));
    let seam = explain("#CXRLE Pos=0,9\n3o!", "B3/S23:T0,20").unwrap();
    assert!(seam.contains("x 1, y -10: dead with 3 live neighbours, is born"), "{seam}");
}
