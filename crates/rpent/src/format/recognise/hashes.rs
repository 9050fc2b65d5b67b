//! Tells comments from rows in a block. `#` starts a comment, but is also a mark for a live cell.

use crate::format::input::Piece;
use crate::format::line;
use crate::format::marks::Alphabet;

/// Says of each line of a table whether it is a comment.
pub fn in_table(lines: &[Piece], warnings: &mut Vec<String>) -> Vec<bool> {
    let is_comment: Vec<bool> = lines.iter().map(|piece| line::is_table_comment(piece.text.trim())).collect();
    let hides_a_row = |piece: &&Piece| {
        let text = piece.text.trim();
        text.starts_with('#') && line::table_width(text[1..].trim()).is_some_and(|width| width > 1)
    };
    warnings.extend(lines.iter().find(hides_a_row).map(taken_as_comment));
    is_comment
}

fn taken_as_comment(piece: &Piece) -> String {
    format!("line {} starts with '#' and was taken as a comment, but it could be a row of cells", piece.line)
}

/// What the rows that do not start with `#` show.
struct SureRows {
    alphabet: Alphabet,
    /// Their width, if there are several and they all have the same.
    width: Option<usize>,
    /// They use `#` as a mark, or leave room for that.
    hash_is_live: bool,
}

/// A line that starts with `#`, and how sure that verdict is.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Comment,
    DoubtfulComment,
    DoubtfulRow,
    Row,
}

/// Says of each line of a picture whether it is a comment.
pub fn in_picture(lines: &[Piece], warnings: &mut Vec<String>) -> Vec<bool> {
    let texts: Vec<&str> = lines.iter().map(|piece| piece.text.trim()).collect();
    let sure = SureRows::of(&texts);
    let mut verdicts = Vec::with_capacity(texts.len());
    // Whether a line is part of a banner depends only on the lines beside it that also start with `#`.
    for run in lines.chunk_by(|a, b| starts_with_hash(a) && starts_with_hash(b) && b.blanks_above == 0) {
        let run = &texts[verdicts.len()..][..run.len()];
        let first_comment = run.iter().position(|text| line::is_comment(text));
        let last_comment = run.iter().rposition(|text| line::is_comment(text));
        verdicts.extend((0..run.len()).map(|i| sure.verdict(run, i, first_comment.zip(last_comment))));
    }
    let first_with = |wanted: Verdict| verdicts.iter().position(|&verdict| verdict == wanted).map(|i| &lines[i]);
    warnings.extend(first_with(Verdict::DoubtfulComment).map(taken_as_comment));
    warnings.extend(first_with(Verdict::DoubtfulRow).map(|piece| {
        format!("line {} starts with '#' and was read as a row of cells, but it could be a comment", piece.line)
    }));
    verdicts.iter().map(|verdict| matches!(verdict, Verdict::Comment | Verdict::DoubtfulComment)).collect()
}

fn starts_with_hash(piece: &Piece) -> bool {
    piece.text.trim_start().starts_with('#')
}

impl SureRows {
    fn of(texts: &[&str]) -> Self {
        let rows = || texts.iter().copied().filter(|text| !text.starts_with(['#', '!']));
        let alphabet = Alphabet::of(rows());
        let hash_is_live = alphabet.has('#') || !alphabet.has_live_mark();
        // Where `#` is a mark, a row that starts with it and has a dead cell is sure too.
        let is_row = |text: &&str| !line::is_comment(text) && text.contains(|mark| alphabet.is_dead(mark));
        let mut widths = texts.iter().copied().filter(|text| hash_is_live && is_row(text)).chain(rows()).map(width_of);
        let width = widths.next().filter(|&first| widths.all(|width| width == first));
        Self { width: width.filter(|_| alphabet.has_dead_mark()), alphabet, hash_is_live }
    }

    /// `run` is lines that start with `#`, and `comments` are its first and last that are plainly comments.
    fn verdict(&self, run: &[&str], index: usize, comments: Option<(usize, usize)>) -> Verdict {
        let text = run[index];
        if !text.starts_with('#') {
            return if line::is_comment(text) { Verdict::Comment } else { Verdict::Row };
        }
        if line::is_comment(text) {
            return if self.starts_as_row(text) { Verdict::DoubtfulComment } else { Verdict::Comment };
        }
        let is_known = |mark: char| mark == '#' || mark.is_whitespace() || self.alphabet.has(mark);
        let has_dead_cell =
            line::is_drawn_in_dots(text) || text.contains(|mark| self.alphabet.is_dead(mark) && is_known(mark));
        let is_foreign = self.alphabet.len() > 1 && !text.chars().all(is_known);
        if is_foreign && (!has_dead_cell || text.contains(|mark: char| mark.is_ascii_digit() && !is_known(mark))) {
            return Verdict::Comment;
        }
        if !self.hash_is_live {
            // A tag such as `#` or `#O` is a comment anywhere, but a longer line needs one beside it.
            return match (has_dead_cell, comments.is_some() || text.len() <= "#O".len()) {
                (false, true) => Verdict::Comment,
                (false, false) => Verdict::DoubtfulComment,
                (true, _) if self.width.is_some_and(|width| width != width_of(text)) => Verdict::DoubtfulComment,
                (true, _) => Verdict::Row,
            };
        }
        let Some((first, last)) = comments else { return Verdict::Row };
        let fits = self.width.map(|width| width == width_of(text));
        if (first..last).contains(&index) {
            return match fits {
                Some(true) if has_dead_cell => Verdict::Row,
                Some(false) if !has_dead_cell => Verdict::Comment,
                _ if text == "#" => Verdict::Comment,
                _ if has_dead_cell || self.alphabet.len() == 0 => Verdict::DoubtfulRow,
                _ => Verdict::DoubtfulComment,
            };
        }
        let is_all_hashes = text.chars().all(|mark| mark == '#' || mark.is_whitespace());
        let touches_comment = index + 1 == first || index == last + 1;
        let closes_a_box = first > 0 && run.get(last + 1) == Some(&run[first - 1]);
        match fits {
            _ if !is_all_hashes && (has_dead_cell || !touches_comment) => Verdict::Row,
            _ if touches_comment && is_all_hashes && (closes_a_box || text == "#") => Verdict::DoubtfulComment,
            Some(false) => Verdict::DoubtfulComment,
            Some(true) if index > last => Verdict::Row,
            _ if touches_comment => Verdict::DoubtfulRow,
            _ => Verdict::Row,
        }
    }

    /// Whether a comment such as `#..# # top row` or `#.Q.` starts as a row would.
    fn starts_as_row(&self, comment: &str) -> bool {
        let is_mark = |mark: char| mark == '#' || mark == '.' || self.alphabet.has(mark);
        let start = &comment[..comment.find(|mark| !is_mark(mark) && mark != ' ').unwrap_or(comment.len())];
        let first_word = comment.split_whitespace().next().unwrap_or(comment);
        let is_as_wide =
            self.hash_is_live && self.width.is_some_and(|width| width > 2 && width_of(first_word) == width);
        start.contains(|mark| self.alphabet.is_dead(mark)) || (is_as_wide && line::is_mostly_marks(first_word))
    }
}

fn width_of(text: &str) -> usize {
    text.chars().count()
}
