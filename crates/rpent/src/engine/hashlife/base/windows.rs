//! The windows of the base case: cut from leaves or made of the middles of others, and stepped together.

use std::hint::select_unpredictable;

use crate::engine::Work;
use crate::kernel::Kernel;
use crate::kernel::memo::Memo;
use crate::kernel::window::{SIDE, Window};
use crate::memory::Zeroable;
use crate::quadtree::{Leaf, Quad, Store};

pub const HALF: usize = SIDE / 2;
/// The cells round the middle of a window, and so the most generations in one stage.
pub const MARGIN: usize = SIDE / 4;
/// The nodes that go through the stages together. Their windows can be numbered in a byte.
pub const GROUP: usize = 24;
const _: () = assert!(9 * GROUP <= u8::MAX as usize);
/// The work of making a window and using it.
const WINDOW_WORK: Work = 15;

/// The cells of four leaves, as the west column of two and the east one.
#[derive(Clone, Copy, Zeroable)]
pub struct Block([[Leaf; 2]; 2]);

impl Block {
    #[inline(always)]
    pub fn load(&mut self, store: &Store, leaves: Quad) {
        for (quarter, id) in leaves.into_iter().enumerate() {
            store.stored_leaf(id).copy_to(&mut self.0[quarter % 2][quarter / 2]);
        }
    }

    /// The window that starts at (`x`, `y`). Neither is more than a leaf's side.
    #[inline(always)]
    pub fn window(&self, x: usize, y: usize) -> Window {
        let [west, east] = bytemuck::cast_ref::<_, [[u32; 2 * SIDE]; 2]>(&self.0);
        let mut window = Window::EMPTY;
        for ((row, west), east) in window.0.iter_mut().zip(&west[y..y + SIDE]).zip(&east[y..y + SIDE]) {
            *row = west.unbounded_shr(x as u32) | east.unbounded_shl((SIDE - x) as u32);
        }
        window
    }
}

/// What is inside the margin of a window.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
pub struct Middle([u16; HALF]);

impl Middle {
    /// The rows of the square that four make.
    #[inline(always)]
    pub fn join([nw, ne, sw, se]: [Self; 4]) -> [u32; SIDE] {
        let mut rows = [0; SIDE];
        for y in 0..HALF {
            rows[y] = u32::from(nw.0[y]) | u32::from(ne.0[y]) << HALF;
            rows[HALF + y] = u32::from(sw.0[y]) | u32::from(se.0[y]) << HALF;
        }
        rows
    }
}

/// Windows to step, of which only those with a live cell are kept.
pub struct Windows {
    /// The first is empty, and stands for all that are.
    list: Box<[Window; 1 << u8::BITS]>,
    used: u8,
}

impl Windows {
    pub fn new() -> Self {
        Self { list: bytemuck::zeroed_box(), used: 1 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.used = 1;
    }

    /// Gives the window's number. Which are empty is too random to branch on, so those are written and written over.
    #[inline(always)]
    pub fn push(&mut self, window: Window) -> u8 {
        let number = self.used;
        let is_empty = window.has(&[0; SIDE]);
        self.used += u8::from(!is_empty);
        self.list[usize::from(number)] = window;
        select_unpredictable(is_empty, 0, number)
    }

    #[inline(always)]
    pub fn advance(&mut self, kernel: &Kernel, memo: &mut Memo<HALF>, generations: usize, odd: bool) -> Work {
        let windows = &mut self.list[1..self.used.into()];
        WINDOW_WORK * windows.len() as Work + memo.advance(kernel, windows, generations, odd)
    }

    #[inline(always)]
    pub fn middle(&self, number: u8) -> Middle {
        let mut middle = Middle::zeroed();
        for (row, whole) in middle.0.iter_mut().zip(&self.list[usize::from(number)].0[MARGIN..]) {
            *row = (whole >> MARGIN) as u16;
        }
        middle
    }
}
