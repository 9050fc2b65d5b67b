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
    for run in lines.chunk_by(are_in_one_run) {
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

/// Whether two lines are next to each other, and have a `#` at the same indent.
fn are_in_one_run(above: &Piece, below: &Piece) -> bool {
    let hash_column =
        |piece: &Piece| piece.text.find(|c: char| !c.is_whitespace()).filter(|&at| piece.text[at..].starts_with('#'));
    below.blanks_above == 0 && hash_column(above).is_some() && hash_column(above) == hash_column(below)
}

impl SureRows {
    fn of(texts: &[&str]) -> Self {
        let rows = || texts.iter().copied().filter(|text| !text.starts_with(['#', '!']));
        let alphabet = Alphabet::of(rows());
        let hash_is_live = alphabet.has('#') || !alphabet.has_live_mark();
        // Where `#` is a mark, a row that starts with it and has a dead cell is sure too.
        let is_sure = |text: &&str| match text.starts_with(['#', '!']) {
            true => hash_is_live && !line::is_comment(text) && text.contains(|mark| alphabet.is_dead(mark)),
            false => true,
        };
        let widths: Vec<usize> = texts.iter().copied().filter(is_sure).map(width_of).collect();
        let is_rectangle = alphabet.has_dead_mark() && widths.len() > 1 && widths.iter().all(|&it| it == widths[0]);
        Self { width: is_rectangle.then(|| widths[0]), alphabet, hash_is_live }
    }

    /// `run` is lines that start with `#`, and `comments` are its first and last that are plainly comments.
    fn verdict(&self, run: &[&str], index: usize, comments: Option<(usize, usize)>) -> Verdict {
        let text = run[index];
        match (text.starts_with('#'), line::is_comment(text)) {
            (true, true) if self.starts_as_row(text) => return Verdict::DoubtfulComment,
            (_, true) => return Verdict::Comment,
            (false, false) => return Verdict::Row,
            (true, false) => {}
        }
        // `#-----` or `#0` above a picture that has neither mark.
        let is_foreign = |mark: char| mark != '#' && !mark.is_whitespace() && !self.alphabet.has(mark);
        let has_foreign_digit = text.contains(|mark: char| mark.is_ascii_digit() && is_foreign(mark));
        if self.alphabet.len() > 1 && (has_foreign_digit || (text.contains(is_foreign) && !self.has_dead_cell(text))) {
            return Verdict::Comment;
        }
        match comments {
            _ if !self.hash_is_live => self.beside_another_mark(text, comments.is_some()),
            None => Verdict::Row,
            Some((first, last)) if (first..last).contains(&index) => self.between_comments(text),
            Some((first, last)) => {
                let touches_comment = index + 1 == first || index == last + 1;
                let is_boxed = first > 0 && run.get(last + 1) == Some(&run[first - 1]);
                self.beside_comments(text, touches_comment, is_boxed, index > last)
            }
        }
    }

    fn has_dead_cell(&self, text: &str) -> bool {
        line::is_drawn_in_dots(text) || text.contains(|mark| self.alphabet.has(mark) && self.alphabet.is_dead(mark))
    }

    /// Whether a line is as wide as the rows, if they have one width.
    fn fits(&self, text: &str) -> Option<bool> {
        self.width.map(|width| width == width_of(text))
    }

    /// The picture's live mark is not `#`.
    fn beside_another_mark(&self, text: &str, has_comment_beside: bool) -> Verdict {
        let is_tag = text.len() <= "#O".len();
        match self.has_dead_cell(text) {
            // `#O.` above `.O.`
            true if self.fits(text) != Some(false) => Verdict::Row,
            // `#`, `#O`, or `#####` above `# Title`
            false if is_tag || has_comment_beside => Verdict::Comment,
            _ => Verdict::DoubtfulComment,
        }
    }

    /// The line has a comment above it and another below.
    fn between_comments(&self, text: &str) -> Verdict {
        match (self.has_dead_cell(text), self.fits(text)) {
            // `#.#` between `# row 1` and `# row 2`
            (true, Some(true)) => Verdict::Row,
            (true, _) => Verdict::DoubtfulRow,
            // `#` between two paragraphs, or a rule of another width than the rows.
            (false, fits) if text == "#" || fits == Some(false) => Verdict::Comment,
            // `###` between comments is all that could be cells.
            _ if self.alphabet.len() == 0 => Verdict::DoubtfulRow,
            _ => Verdict::DoubtfulComment,
        }
    }

    /// The line is above or below all of the comments in its run. A box has the same line on both sides of them.
    fn beside_comments(&self, text: &str, touches_comment: bool, is_boxed: bool, is_below: bool) -> Verdict {
        let is_wider = self.width.is_some_and(|width| width_of(text) > width);
        match (touches_comment, self.fits(text)) {
            _ if self.has_dead_cell(text) => Verdict::Row,
            (true, _) if is_boxed || text == "#" => Verdict::DoubtfulComment,
            (true, Some(false)) => Verdict::DoubtfulComment,
            // `###` below `# Glider`, and above `#..`
            (true, Some(true)) if is_below => Verdict::Row,
            (true, _) => Verdict::DoubtfulRow,
            // The second line of a banner.
            (false, _) if is_wider => Verdict::DoubtfulComment,
            (false, Some(false)) => Verdict::DoubtfulRow,
            (false, _) => Verdict::Row,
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
