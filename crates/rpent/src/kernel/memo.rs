//! Remembers what became of windows, where looking one up is much cheaper than stepping it.

use bytemuck::Zeroable;

use super::Kernel;
use super::backend::vectorize;
use super::window::{Run, Window};
use crate::hash::hash_words;
use crate::memory;

/// A rule that costs less than this is stepped as fast as it is looked up.
const LEAST_COST: u64 = 3;
/// Memos may take one part in this of an engine's memory.
const MEMORY_TO_MEMOS: usize = 16;
/// The table starts small, since most runs are short. It grows this many times once it has missed as
/// often as the larger table has entries.
const FIRST_ENTRIES: usize = 64;
const GROWTH: usize = 4;
/// These hold a small ship at every place in a window, and take 8 MB.
const MOST_ENTRIES: usize = 1 << 15;

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    before: Window,
    after: Window,
}

/// A window that was not found: which of the caller's it is, and where it is to be kept.
struct Miss {
    window: usize,
    slot: usize,
    tag: u32,
}

/// A table in which a window has one slot, and replaces what was there. A match is of all the cells.
#[derive(Default)]
pub struct Memo {
    /// For each slot, some of its window's hash and all of its run. Most misses read nothing else.
    tags: Vec<u32>,
    entries: Vec<Entry>,
    most_entries: usize,
    misses_since_growth: usize,
    misses: Vec<Miss>,
    unknown: Vec<Window>,
}

impl Memo {
    /// What an engine with this memory limit should set aside for its memos.
    pub fn bytes_within(kernel: &Kernel, limit: usize) -> usize {
        if kernel.cost < LEAST_COST { 0 } else { limit / MEMORY_TO_MEMOS }
    }

    /// A memo that takes at most this many bytes.
    pub fn new(bytes: usize) -> Self {
        let fit = bytes / (size_of::<Entry>() + size_of::<u32>());
        Self { most_entries: fit.min(MOST_ENTRIES), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.tags)
    }

    /// Advances `windows`, and says how many had to be stepped.
    #[inline]
    pub fn advance(&mut self, kernel: &Kernel, windows: &mut [Window], run: Run) -> usize {
        if self.most_entries > self.entries.len() {
            self.grow_if_due();
        }
        if self.entries.is_empty() {
            self.misses_since_growth += windows.len();
            kernel.stepper.advance_windows(windows, run);
            return windows.len();
        }
        vectorize!(kernel.backend, _simd => {
            self.look_up(windows, run);
            if !self.unknown.is_empty() {
                kernel.stepper.advance_windows(&mut self.unknown, run);
                self.remember(windows);
            }
        });
        self.misses_since_growth += self.misses.len();
        self.misses.len()
    }

    /// A larger table starts empty. Without the memory for one, the run is slower but the same.
    fn grow_if_due(&mut self) {
        let len = FIRST_ENTRIES.max(GROWTH * self.entries.len()).min(1 << self.most_entries.ilog2());
        if len <= self.entries.len() || self.misses_since_growth < len {
            return;
        }
        self.misses_since_growth = 0;
        self.entries = Vec::new();
        if let (Ok(tags), Ok(entries)) = (memory::zeroed(len), memory::zeroed(len)) {
            self.tags = tags;
            self.entries = entries;
        }
    }

    /// Advances the windows that are known, and lists the others.
    #[inline(always)]
    fn look_up(&mut self, windows: &mut [Window], run: Run) {
        self.misses.clear();
        self.unknown.clear();
        // It is never 0, as an empty slot's is, since the margin is not.
        let run_tag = (run.margin << 5 | run.generations << 1 | usize::from(run.odd)) as u16;
        for (i, window) in windows.iter_mut().enumerate() {
            let hash = hash_words(bytemuck::cast_slice(std::slice::from_ref(window))) ^ u64::from(run_tag);
            let slot = hash as usize & (self.tags.len() - 1);
            let tag = (hash >> 48) as u32 | u32::from(run_tag) << 16;
            if self.tags[slot] == tag && self.entries[slot].before.same(window) {
                *window = self.entries[slot].after;
            } else {
                self.misses.push(Miss { window: i, slot, tag });
                self.unknown.push(*window);
            }
        }
    }

    #[inline(always)]
    fn remember(&mut self, windows: &mut [Window]) {
        for (&Miss { window, slot, tag }, &after) in self.misses.iter().zip(&self.unknown) {
            self.tags[slot] = tag;
            self.entries[slot] = Entry { before: windows[window], after };
            windows[window] = after;
        }
    }
}
