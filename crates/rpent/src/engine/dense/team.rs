//! A run of a board that fits the threads' caches: each keeps a strip, and they trade only its borders.

use std::ops::Range;

use super::bands::{Bands, Shape, split};
use super::pass::{ONE_PIECE_WORK, PIECE_WORDS, SHARE_WORK};
use crate::engine::Work;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::memory;
use crate::workers::Workers;

/// The rows of a margin, and so the generations of a *leg* between trades. It is even, so that every leg
/// starts from a generation of the same parity.
const MARGIN: usize = 32;
/// A thinner strip would be mostly margins.
const LEAST_ROWS: usize = 4 * MARGIN;

/// The first and the last rows of a strip, which are its neighbours' margins.
type Borders = [Vec<u64>; 2];

pub struct Team<'a> {
    kernel: &'a Kernel,
    board: Shape,
    strips: Vec<Range<usize>>,
    pub generations: u64,
    odd: bool,
}

impl<'a> Team<'a> {
    /// A run of at most `generations`, each of which is this much `work`, if the board and the run suit one.
    pub fn plan(
        kernel: &'a Kernel,
        board: Shape,
        generations: u64,
        work: Work,
        odd: bool,
        threads: usize,
    ) -> Option<Self> {
        let shares = (work.saturating_mul(MARGIN as u64) / SHARE_WORK) as usize;
        let strips = threads.min(shares).min(board.height / LEAST_ROWS);
        let fits = strips > 1 && board.height / strips * board.words_per_row() <= PIECE_WORDS;
        let most_legs = (ONE_PIECE_WORK * strips as u64 / work).div_ceil(MARGIN as u64).max(1);
        let generations = generations.min(most_legs * MARGIN as u64);
        (fits && generations >= MARGIN as u64).then(|| Self {
            kernel,
            board,
            strips: split(board.height, strips),
            generations,
            odd,
        })
    }

    /// Advances the board. Everything is allocated first, so that a failure leaves it as it was.
    pub fn run(&self, words: &mut [u64], workspaces: &mut Vec<Bands>, workers: &mut Workers) -> Result<()> {
        let row_len = self.board.words_per_row();
        let new_borders = || -> Result<Vec<Borders>> {
            let border = || memory::zeroed(MARGIN * row_len);
            self.strips.iter().map(|_| Ok([border()?, border()?])).collect()
        };
        let mut borders = new_borders()?;
        let mut next_borders = new_borders()?;
        workspaces.resize_with(self.strips.len(), Bands::default);
        for (strip, bands) in workspaces.iter_mut().enumerate() {
            bands.reserve(self.workspace_shape(strip), 1, self.kernel)?;
        }
        let threads = &mut vec![(); self.strips.len()];

        workers.run(threads, workspaces.iter_mut().zip(&mut borders).enumerate(), |(), (strip, (bands, own))| {
            self.load(strip, bands, words);
            self.give_borders(strip, bands, own);
        });
        for done in (0..self.generations).step_by(MARGIN) {
            let leg = (self.generations - done).min(MARGIN as u64);
            let jobs = workspaces.iter_mut().zip(&mut next_borders).enumerate();
            workers.run(threads, jobs, |(), (strip, (bands, own))| {
                self.take_margins(strip, bands, &borders);
                bands.advance(self.kernel, leg, self.odd);
                self.give_borders(strip, bands, own);
            });
            std::mem::swap(&mut borders, &mut next_borders);
        }
        let mut rest = words;
        let parts = self.strips.iter().filter_map(|rows| rest.split_off_mut(..rows.len() * row_len));
        workers.run(threads, workspaces.iter_mut().zip(parts).enumerate(), |(), (strip, (bands, words))| {
            self.store(strip, bands, words);
        });
        Ok(())
    }

    /// The strips above and below one. There are none past a dead edge.
    fn neighbours(&self, strip: usize) -> [Option<usize>; 2] {
        let last = self.strips.len() - 1;
        let above = if strip > 0 { Some(strip - 1) } else { self.board.wrap_y.then_some(last) };
        let below = if strip < last { Some(strip + 1) } else { self.board.wrap_y.then_some(0) };
        [above, below]
    }

    /// The rows of its workspace that are a strip's own.
    fn inside(&self, strip: usize) -> Range<usize> {
        let top = self.neighbours(strip)[0].map_or(0, |_| MARGIN);
        top..top + self.strips[strip].len()
    }

    fn workspace_shape(&self, strip: usize) -> Shape {
        let height = self.inside(strip).end + self.neighbours(strip)[1].map_or(0, |_| MARGIN);
        Shape { height, wrap_y: false, ..self.board }
    }

    /// Takes a strip out of the whole board. Its margins are filled later.
    fn load(&self, strip: usize, bands: &mut Bands, board: &[u64]) {
        let inside = self.inside(strip);
        bands.arrange(self.workspace_shape(strip), 1, self.kernel, self.generations);
        bands.load(self.kernel, |_, y, line| {
            if inside.contains(&y) {
                let row = self.strips[strip].start + y - inside.start;
                line.copy_from_slice(&board[row * line.len()..][..line.len()]);
            }
        });
    }

    fn store(&self, strip: usize, bands: &mut Bands, words: &mut [u64]) {
        let inside = self.inside(strip);
        bands.store(self.kernel, |_, y, line| {
            if inside.contains(&y) {
                words[(y - inside.start) * line.len()..][..line.len()].copy_from_slice(line);
            }
        });
    }

    fn give_borders(&self, strip: usize, bands: &Bands, [first, last]: &mut Borders) {
        let inside = self.inside(strip);
        bands.read_raw_rows(inside.start, first);
        bands.read_raw_rows(inside.end - MARGIN, last);
    }

    fn take_margins(&self, strip: usize, bands: &mut Bands, borders: &[Borders]) {
        let [above, below] = self.neighbours(strip);
        if let Some([_, last]) = above.map(|above| &borders[above]) {
            bands.write_raw_rows(0, last);
        }
        if let Some([first, _]) = below.map(|below| &borders[below]) {
            bands.write_raw_rows(self.inside(strip).end, first);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::{CellSet, World};
    use crate::rule::Rule;
    use crate::testing::{Dice, RULES, VECTOR_BITS};

    fn packed(cells: &CellSet, board: Shape) -> Vec<u64> {
        let mut words = vec![0; board.words_per_row() * board.height];
        for &(x, y) in cells {
            words[y as usize * board.words_per_row() + x as usize / 64] |= 1 << (x % 64);
        }
        words
    }

    /// Only a board too large for the reference is planned for a team, so these teams are made by hand.
    #[test]
    fn a_team_of_any_size_agrees_with_the_reference() {
        let mut dice = Dice::new(12);
        // Teams of different shapes inherit each other's workspaces.
        let mut workspaces = Vec::new();
        for (rule, width) in RULES.into_iter().zip([257, 128, 64, 1, 65, 63, 130, 5, 70, 33]) {
            for wraps in [false, true] {
                let board = Shape::new(width, 3 * MARGIN + dice.below(9) as usize, wraps);
                let generations = 2 * MARGIN as u64 + dice.below(6);
                let cells = dice.soup(0..width as i64, 0..board.height as i64);
                let mut expected = World::board(rule, width, board.height, wraps, &cells);
                expected.advance(generations);
                for (bits, threads) in VECTOR_BITS.into_iter().flat_map(|bits| [(bits, 2), (bits, 3)]) {
                    let kernel = &Kernel::new(rule.parse::<Rule>().unwrap().on_a_board().unwrap(), bits);
                    let team = Team { kernel, board, strips: split(board.height, threads), generations, odd: false };
                    let mut words = packed(&cells, board);
                    team.run(&mut words, &mut workspaces, &mut Workers::new(threads)).unwrap();
                    assert!(words == packed(&expected.cells, board), "{rule}, wraps {wraps}, {bits} bits, {threads}");
                }
            }
        }
    }
}
