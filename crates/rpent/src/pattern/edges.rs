//! Moving cells between a board, a bounded grid and the plane.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Frame, Pattern};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::limits;
use crate::options::Options;
use crate::topology::{Edges, Topology};

impl Pattern {
    /// The same cells within edges. A board or a finite grid keeps its size. Any other pattern gets
    /// a grid, centred as Golly centres it, that holds its file's frame and every live cell.
    pub fn with_edges(mut self, edges: Edges) -> Result<Self> {
        let topology = self.setting.board.as_mut().unwrap_or(&mut self.setting.rule.topology);
        if topology.size().is_some() {
            topology.surface = edges.into();
            return Ok(self);
        }
        let declared = self.setting.frame.take().map(|frame| frame.bounds);
        let frame = declared.into_iter().chain(self.bounds()).reduce(|a, b| a.union(&b)).unwrap_or_default();
        let side = |side: &BigUint| side.to_u64().filter(|side| (1..=limits::GRID_SIDE).contains(side));
        let (Some(width), Some(height)) = (side(&frame.width), side(&frame.height)) else {
            return Err(Error::invalid(format!(
                "a {}×{} pattern cannot have edges: a grid's side is from 1 to {}",
                frame.width,
                frame.height,
                limits::GRID_SIDE
            )));
        };
        self.setting.rule = self.setting.rule.on_grid(Topology::grid(edges.into(), width, height))?;
        let (left, top) = self.setting.rule.topology.corner();
        self.warnings.extend(self.warning_of_flipped_triangles(&frame.x + &frame.y));
        self.translated(&(left - frame.x), &(top - frame.y))
    }

    /// The same cells on the infinite plane. A board stops being one, which it cannot under B0.
    pub fn without_edges(mut self) -> Result<Self> {
        if let Some(board) = self.board_rect() {
            self.refuse_b0_board()?;
            self.setting.frame = Some(Frame { bounds: board.into(), of_board: true });
        }
        let (left, top) = self.setting.topology().corner();
        self.warnings.extend(self.warning_of_flipped_triangles((left + top).into()));
        self.setting.board = None;
        self.setting.rule.topology = Topology::INFINITE;
        Ok(self)
    }

    /// A board as a pattern that evolves the same, with its edges in its rule.
    pub(crate) fn off_the_board(&self) -> Result<Self> {
        let mut pattern = self.clone();
        let Some(board) = pattern.setting.board.take() else { return Ok(pattern) };
        self.refuse_b0_board()?;
        let (width, height) = board.sides();
        if width.max(height) > limits::GRID_SIDE {
            return Err(Error::too_large(format!("a grid's side is at most {}", limits::GRID_SIDE)));
        }
        if width.min(height) > 0 {
            pattern.setting.rule = pattern.setting.rule.on_grid(Topology::grid(board.surface, width, height))?;
            if pattern.rule().topology.sides() != (width, height) {
                return Err(Error::unsupported(format!(
                    "a {width}×{height} board is too small to be a grid under {}; keep it as JSON or CSV",
                    self.rule()
                )));
            }
        }
        let (left, top) = pattern.setting.rule.topology.corner();
        pattern.translated(&left.into(), &top.into())
    }

    fn refuse_b0_board(&self) -> Result<()> {
        if self.rule().has_b0() {
            return Err(Error::unsupported(format!(
                "under {} empty space comes alive, so a board cannot become a pattern; keep it as JSON or CSV, with edges",
                self.rule()
            )));
        }
        Ok(())
    }

    fn translated(self, dx: &BigInt, dy: &BigInt) -> Result<Self> {
        // A snapshot has no limit of its own.
        let own = self.cells.live.store.limit;
        let limit = if own == usize::MAX { Options::new().max_memory } else { own };
        Ok(Self { cells: self.cells.translated(dx, dy, limit, &mut Control::new())?, ..self })
    }
}
