//! The bottom of HashLife's recursion: the middle of four leaves, after up to 16 generations.
//!
//! It is the usual recursion once more, on the kernel's windows. Nine windows that overlap by half are taken
//! halfway, and four made of their middles are taken to the end. A window that is empty costs nothing, so
//! a glider pays for a few, and not for all thirteen.

use crate::engine::{Work, windows_work};
use crate::kernel::Kernel;
use crate::kernel::backend::vectorize;
use crate::kernel::memo::Memo;
use crate::kernel::window::{SIDE, Window};
use crate::quadtree::{Id, Leaf, Store};

const HALF: usize = SIDE / 2;
/// The cells round the middle of a window, and so the most generations in one stage.
const MARGIN: usize = SIDE / 4;
/// The work of making a window and using it.
const WINDOW_WORK: Work = 15;

/// Windows, of which only those with a live cell are kept.
struct Stage {
    /// The first is empty, and stands for all that are.
    windows: Vec<Window>,
    numbers: Vec<u32>,
}

impl Stage {
    fn new() -> Self {
        Self { windows: vec![Window::EMPTY], numbers: Vec::new() }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.windows.truncate(1);
        self.numbers.clear();
    }

    #[inline(always)]
    fn push(&mut self, window: Window) {
        let is_empty = window.has(&[0; SIDE]);
        let number = self.windows.len();
        // Pushing and then dropping takes no branch.
        self.windows.push(window);
        self.windows.truncate(number + usize::from(!is_empty));
        self.numbers.push(if is_empty { 0 } else { number as u32 });
    }

    /// Pushes the windows of four leaves that have their corners at these offsets in each direction.
    #[inline(always)]
    fn cut<const N: usize>(&mut self, [nw, ne, sw, se]: &[Leaf; 4], offsets: [usize; N]) {
        let mut columns = [[0; 2 * SIDE]; N];
        for (column, x) in columns.iter_mut().zip(offsets) {
            let row = |west: u32, east: u32| west.unbounded_shr(x as u32) | east.unbounded_shl((SIDE - x) as u32);
            for y in 0..SIDE {
                column[y] = row(nw.0[y], ne.0[y]);
                column[SIDE + y] = row(sw.0[y], se.0[y]);
            }
        }
        for y in offsets {
            for column in &columns {
                let mut window = Window::EMPTY;
                window.0.copy_from_slice(&column[y..y + SIDE]);
                self.push(window);
            }
        }
    }

    /// The square made of the middles of four windows, given by their numbers.
    #[inline(always)]
    fn middles(&self, quad: [u32; 4]) -> [u32; SIDE] {
        let [nw, ne, sw, se] = quad.map(|number| &self.windows[number as usize].0);
        let row = |west: u32, east: u32| west << MARGIN >> HALF | east >> MARGIN << HALF;
        let mut rows = [0; SIDE];
        for y in 0..HALF {
            rows[y] = row(nw[MARGIN + y], ne[MARGIN + y]);
            rows[HALF + y] = row(sw[MARGIN + y], se[MARGIN + y]);
        }
        rows
    }

    #[inline(always)]
    fn advance(&mut self, kernel: &Kernel, memo: &mut Memo<HALF>, generations: usize, odd: bool) -> Work {
        let windows = &mut self.windows[1..];
        let effort = memo.advance(kernel, windows, generations, odd);
        WINDOW_WORK * windows.len() as Work + windows_work(effort, kernel, generations)
    }
}

#[inline(always)]
fn leaves(store: &Store, node: Id) -> [Leaf; 4] {
    let [nw, ne, sw, se] = store.children(node);
    [store.leaf(nw), store.leaf(ne), store.leaf(sw), store.leaf(se)]
}

/// Steps the nodes just above the leaves, a batch at a time so that their windows fill the vectors.
pub struct BaseCase {
    pub kernel: Kernel,
    pub memo: Memo<HALF>,
    nines: Stage,
    fours: Stage,
    /// The results of the last batch.
    pub centres: Vec<Leaf>,
}

impl BaseCase {
    pub fn new(kernel: Kernel, memo_bytes: usize) -> Self {
        let memo = Memo::new(memo_bytes);
        Self { kernel, memo, nines: Stage::new(), fours: Stage::new(), centres: Vec::new() }
    }

    /// Finds the centre of each node after a power of two of generations, and gives the work.
    pub fn solve(&mut self, store: &Store, nodes: &[Id], generations: usize, odd: bool) -> Work {
        debug_assert!(generations <= MARGIN || generations == 2 * MARGIN);
        let Self { kernel, memo, nines, fours, centres } = self;
        nodes.iter().flat_map(|&node| store.children(node)).for_each(|leaf| store.prefetch_leaf(leaf));
        vectorize!(kernel.backend, _simd => {
            let mut work = 0;
            fours.clear();
            if generations <= MARGIN {
                for &node in nodes {
                    fours.cut(&leaves(store, node), [MARGIN, MARGIN + HALF]);
                }
            } else {
                nines.clear();
                for &node in nodes {
                    nines.cut(&leaves(store, node), [0, HALF, SIDE]);
                }
                work += nines.advance(kernel, memo, MARGIN, odd);
                for nine in nines.numbers.as_chunks::<9>().0 {
                    for first in [0, 1, 3, 4] {
                        let four = [nine[first], nine[first + 1], nine[first + 3], nine[first + 4]];
                        fours.push(Window(nines.middles(four)));
                    }
                }
            }
            work += fours.advance(kernel, memo, generations.min(MARGIN), odd);
            centres.clear();
            for &four in fours.numbers.as_chunks().0 {
                centres.push(Leaf(fours.middles(four)));
            }
            work
        })
    }
}
