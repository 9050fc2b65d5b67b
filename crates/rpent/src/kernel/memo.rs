//! Remembers what became of windows, where looking one up is much cheaper than stepping it.

use super::backend::vectorize;
use super::payoff::{LookUps, Payoff};
use super::window::{Run, SIDE, Window};
use super::{Kernel, Work};
use crate::error::Result;
use crate::hash::hash_words;
use crate::memory;

/// A rule that costs less than this is stepped as fast as it is looked up.
const LEAST_COST: u64 = 3;
/// Memos may take one part in this of an engine's memory.
const MEMORY_TO_MEMOS: usize = 16;
/// A memo starts once this many windows have been stepped, with as many entries.
const FIRST_ENTRIES: usize = 256;
/// It grows this many times whenever it is full, up to about 4 MB.
const GROWTH: usize = 4;
const FREE_ENTRIES: usize = 1 << 14;
/// From there to about 60 MB, it grows only if that would pay.
const MOST_ENTRIES: usize = 1 << 18;
const SLOTS_PER_ENTRY: usize = 4;
/// A slot has the number of an entry, and above that some bits of its hash, so that most misses read no entry.
const ENTRY_MASK: u32 = MOST_ENTRIES as u32 - 1;
/// The places in the table that finds a window's twin within one call.
const TWIN_SLOTS: usize = 1024;
const ROWS_PER_CACHE_LINE: usize = 16;

pub fn is_worthwhile(kernel: &Kernel) -> bool {
    kernel.cost >= LEAST_COST
}

/// What an engine with this memory limit should set aside for its memos.
pub fn bytes_within(kernel: &Kernel, limit: usize) -> usize {
    if is_worthwhile(kernel) { limit / MEMORY_TO_MEMOS } else { 0 }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Entry<const ROWS: usize> {
    before: [u32; SIDE],
    after: [u32; ROWS],
}

/// The latest windows that were stepped, each with the `ROWS` rows that are left between its margins.
///
/// They are in a ring, so those of one step lie together, and are read together when the pattern repeats.
/// A hash only suggests an entry: a match is of all the cells.
#[derive(Default)]
pub struct Memo<const ROWS: usize> {
    entries: Vec<Entry<ROWS>>,
    /// The run of each entry.
    runs: Vec<u8>,
    slots: Vec<u32>,
    /// The entries in the ring, and the most that there may ever be.
    capacity: usize,
    most_entries: usize,
    /// The entry to write next.
    next: usize,
    payoff: Payoff,
    /// The windows that were stepped before there was a ring.
    stepped_first: usize,
    /// For the present call: each window's hash, and the number and the cells of each that was not found.
    hashes: Vec<u64>,
    misses: Vec<usize>,
    unknown: Vec<Window>,
    /// Squares that overlap share windows, so one call often has a new window twice. These are the numbers of
    /// each later one and of its twin among the unknown, and a guess at the latter for each hash.
    twins: Vec<(usize, usize)>,
    likely_twin: Vec<u16>,
}

#[inline(always)]
fn hash(rows: &[u32; SIDE], run: u8) -> u64 {
    hash_words(&bytemuck::cast::<_, [u64; SIDE / 2]>(*rows)) ^ u64::from(run)
}

impl<const ROWS: usize> Memo<ROWS> {
    const MARGIN: usize = (SIDE - ROWS) / 2;
    const ENTRY_BYTES: usize = size_of::<Entry<ROWS>>() + size_of::<u8>() + SLOTS_PER_ENTRY * size_of::<u32>();

    /// A memo that takes at most this many bytes.
    pub fn new(bytes: usize) -> Self {
        Self { most_entries: (bytes / Self::ENTRY_BYTES).min(MOST_ENTRIES), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.capacity * Self::ENTRY_BYTES
    }

    /// Advances `windows` from an even or an `odd` generation, and gives the work.
    #[inline]
    pub fn advance(&mut self, kernel: &Kernel, windows: &mut [Window], generations: usize, odd: bool) -> Work {
        let run = Run { generations, odd, margin: Self::MARGIN };
        if self.capacity == 0 {
            if self.most_entries >= FIRST_ENTRIES {
                self.stepped_first += windows.len();
                if self.stepped_first >= FIRST_ENTRIES {
                    self.end_lap();
                }
            }
            return kernel.advance(windows, run);
        }
        if self.payoff.rests_through(windows.len()) {
            return kernel.advance(windows, run);
        }
        let run_number = (generations << 1) as u8 | u8::from(odd);
        vectorize!(kernel.backend, _simd => {
            let forgotten = self.look_up(windows, run_number);
            let mut stepping = 0;
            if !self.unknown.is_empty() {
                stepping = kernel.advance(&mut self.unknown, run);
                self.remember(windows, run_number);
            }
            let look_ups = LookUps {
                windows: windows.len() as Work,
                misses: self.misses.len() as Work,
                stepping,
                forgotten: if GROWTH * self.capacity <= self.most_entries { forgotten } else { 0 },
            };
            self.payoff.count(look_ups);
            look_ups.work()
        })
    }

    /// Grows the ring, or else starts it again. Without the memory to grow, the run is slower but the same.
    #[cold]
    fn end_lap(&mut self) {
        let capacity = FIRST_ENTRIES.max(GROWTH * self.capacity);
        self.next = 0;
        if capacity > self.most_entries || (capacity > FREE_ENTRIES && !self.payoff.should_grow) {
            return;
        }
        let Ok(slots) = self.reserve().and_then(|()| memory::zeroed(SLOTS_PER_ENTRY * capacity)) else {
            self.most_entries = self.capacity;
            return;
        };
        self.slots = slots;
        self.capacity = capacity;
        self.next = self.entries.len();
        (0..self.next).for_each(|entry| self.index(entry, hash(&self.entries[entry].before, self.runs[entry])));
    }

    /// Takes the address space for every entry at once, so that none is ever moved.
    fn reserve(&mut self) -> Result<()> {
        if self.capacity == 0 {
            self.entries = memory::allocate(self.most_entries)?;
            self.runs = memory::allocate(self.most_entries)?;
            self.likely_twin = memory::zeroed(TWIN_SLOTS)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn slot_and_check(&self, hash: u64) -> (usize, u32) {
        (hash as usize & (self.slots.len() - 1), (hash >> 32) as u32 & !ENTRY_MASK)
    }

    #[inline(always)]
    fn index(&mut self, entry: usize, hash: u64) {
        let (slot, check) = self.slot_and_check(hash);
        self.slots[slot] = check | entry as u32;
    }

    /// The entry that may hold the window with this hash. If there is none, the number is past the last.
    #[inline(always)]
    fn suggest(&self, hash: u64) -> usize {
        let (slot, check) = self.slot_and_check(hash);
        (self.slots[slot] ^ check) as usize
    }

    /// Advances the windows that are known, and lists the others. Each loop starts the loads of the next.
    ///
    /// A slot outlives its entry, so it can count the misses that a larger ring would have found.
    #[inline(always)]
    fn look_up(&mut self, windows: &mut [Window], run: u8) -> Work {
        self.hashes.clear();
        for window in &*windows {
            let hash = hash(&window.0, run);
            memory::prefetch(&self.slots, self.slot_and_check(hash).0);
            self.hashes.push(hash);
        }
        for &hash in &self.hashes {
            if let Some(entry) = self.entries.get(self.suggest(hash).min(self.entries.len().saturating_sub(1))) {
                (0..SIDE + ROWS).step_by(ROWS_PER_CACHE_LINE).for_each(|row| memory::prefetch(&entry.before, row));
            }
        }
        self.misses.clear();
        self.unknown.clear();
        self.twins.clear();
        let mut forgotten = 0;
        for (i, (window, &hash)) in windows.iter_mut().zip(&self.hashes).enumerate() {
            let entry = self.suggest(hash);
            if self.runs.get(entry) == Some(&run) && window.has(&self.entries[entry].before) {
                window.0[Self::MARGIN..][..ROWS].copy_from_slice(&self.entries[entry].after);
                continue;
            }
            let twin = &mut self.likely_twin[hash as usize % TWIN_SLOTS];
            if self.unknown.get(usize::from(*twin)).is_some_and(|twin| window.has(&twin.0)) {
                self.twins.push((i, usize::from(*twin)));
            } else {
                *twin = self.unknown.len() as u16;
                forgotten += Work::from(entry < self.runs.len());
                self.misses.push(i);
                self.unknown.push(*window);
            }
        }
        forgotten
    }

    #[inline(always)]
    fn remember(&mut self, windows: &mut [Window], run: u8) {
        for &(i, twin) in &self.twins {
            windows[i] = self.unknown[twin];
        }
        for miss in 0..self.misses.len() {
            let i = self.misses[miss];
            let mut entry = Entry { before: windows[i].0, after: [0; ROWS] };
            entry.after.copy_from_slice(&self.unknown[miss].0[Self::MARGIN..][..ROWS]);
            windows[i].0[Self::MARGIN..][..ROWS].copy_from_slice(&entry.after);
            if self.next < self.entries.len() {
                self.entries[self.next] = entry;
                self.runs[self.next] = run;
            } else {
                self.entries.push(entry);
                self.runs.push(run);
            }
            self.index(self.next, self.hashes[i]);
            self.next += 1;
            if self.next == self.capacity {
                self.end_lap();
            }
        }
    }
}
