//! A set that gives each distinct key a small number, and that threads can add to at once.
//!
//! ```text
//!     intern(key):
//!         for each slot from the key's home on:
//!             if it names an entry that has the key: that is the number
//!             if it is vacant: fill an entry that no slot names, then publish its number in the slot
//! ```
//!
//! A slot is written once, so two threads that add one key race for the same slot, and the loser finds the
//! winner's entry there. Growing, indexing and dropping need `&mut`, so no thread is adding then.
//! `tests/interleavings.rs` checks this under every order in which threads could run.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::atomic::{AtomicU32, AtomicUsize};
use crate::error::{Error, Result};
use crate::memory::{self, Zeroable};

const LEAST_QUOTA: usize = 16;
/// Each growth rebuilds the index, so a table with a quota below this grows faster.
const SMALL_QUOTA: usize = 1 << 18;
const SMALL_GROWTH: usize = 4;
const LARGE_GROWTH: usize = 2;
/// A table grows once more than this many eighths of its quota are used.
const EIGHTHS_TO_GROW: usize = 7;
/// The entries that are indexed together, so that their cache misses overlap.
const BATCH: usize = 32;
const BATCHES_PER_POLL: usize = 4096;
/// A thread takes this many numbers at a time, or fewer in a table that would then have too few chunks.
const LARGEST_CHUNK: usize = 256;
const FEWEST_CHUNKS: usize = 256;
/// The slots that a guess reads. Nineteen keys in twenty are that near their homes.
const GUESSED_SLOTS: usize = 3;

/// A key, in atomic words. They need no ordering of their own, since a number is published after its entry.
pub trait Entry: Zeroable + Default + Clone {
    type Key;
    /// The key of entry 0, which is never looked up, and of a number that was taken and not used.
    const BLANK: Self::Key;
    fn hash(key: &Self::Key) -> u64;
    fn key(&self) -> Self::Key;
    fn has(&self, key: &Self::Key) -> bool;
    fn fill(&self, key: &Self::Key);
}

/// There is no room for another key until the table is grown or collected.
#[derive(Debug)]
pub struct Full;

/// How one thread adds to a table.
pub enum Access {
    /// No other thread is adding, so no instruction need lock the bus.
    Alone,
    /// The thread has these numbers to itself.
    Shared(Range<usize>),
}

/// Entries in about the order of their making, and an open-addressed index to them.
///
/// A slot of the index is 4 bytes: an entry's number in the low bits and part of its hash in the
/// rest, so a search touches one line of the index and almost never an entry other than its own.
/// There are two slots for each entry of the quota.
pub struct Interner<E> {
    /// At least the quota. Those past `issued` are zeros, and take no memory until they are written.
    entries: Vec<E>,
    slots: Vec<AtomicU32>,
    number_mask: u32,
    quota: usize,
    issued: AtomicUsize,
    /// The first entry that the index does not know, while it is being rebuilt. Nothing is added then.
    unindexed: Option<usize>,
}

impl<E: Entry> Interner<E> {
    pub const BYTES_PER_ENTRY: usize = size_of::<E>() + 2 * size_of::<u32>();
    /// The top bit of a number and the last few numbers are left for the store.
    const MOST_ENTRIES: usize = (1 << 31) - 16;

    pub fn new() -> Self {
        let issued = AtomicUsize::new(1);
        Self {
            entries: vec![E::default()],
            slots: vec![AtomicU32::new(0)],
            number_mask: 0,
            quota: 1,
            issued,
            unindexed: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes_of(self.quota)
    }

    fn bytes_of(&self, quota: usize) -> usize {
        quota * Self::BYTES_PER_ENTRY
    }

    #[inline(always)]
    pub fn entry(&self, number: usize) -> &E {
        &self.entries[number]
    }

    /// The entries whose numbers have been issued.
    pub fn used(&self) -> &[E] {
        &self.entries[..self.issued.load(Relaxed)]
    }

    /// Whether more than this many eighths of the quota are used.
    pub fn is_fuller_than(&self, eighths: usize) -> bool {
        self.used().len() > self.quota / 8 * eighths
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.number_mask
    }

    #[inline(always)]
    fn slot_after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        memory::prefetch(&self.slots, self.home(hash));
    }

    #[inline(always)]
    pub fn prefetch_entry(&self, number: usize) {
        memory::prefetch(&self.entries, number);
    }

    /// The number that the key with this hash probably has, or 0 if it is probably new. It has no branch on
    /// what it reads, so the misses of several guesses overlap.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let home = self.home(hash);
        let Some(slots) = self.slots.get(home..home + GUESSED_SLOTS) else { return 0 };
        let number = slots.iter().fold(u32::MAX, |least, slot| least.min(slot.load(Acquire) ^ self.tag(hash)));
        std::hint::select_unpredictable(number <= self.number_mask, number, 0)
    }

    /// The number of `key`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&self, key: &E::Key, hash: u64, access: &mut Access) -> std::result::Result<u32, Full> {
        let tag = self.tag(hash);
        let mut at = self.home(hash);
        loop {
            let mut slot = self.slots[at].load(Acquire);
            if slot == 0 {
                slot = match self.add(key, tag, &self.slots[at], access)? {
                    Ok(number) => return Ok(number),
                    Err(winner) => winner,
                };
            }
            let number = slot ^ tag;
            if number <= self.number_mask && self.entries[number as usize].has(key) {
                return Ok(number);
            }
            at = self.slot_after(at);
        }
    }

    /// Gives `key` a number and publishes it in a vacant slot, or gives what another thread put there first.
    #[inline(always)]
    fn add(
        &self,
        key: &E::Key,
        tag: u32,
        slot: &AtomicU32,
        access: &mut Access,
    ) -> std::result::Result<std::result::Result<u32, u32>, Full> {
        let Access::Shared(own) = access else {
            let number = self.issued.load(Relaxed);
            if number >= self.quota || self.unindexed.is_some() {
                return Err(Full);
            }
            self.issued.store(number + 1, Relaxed);
            self.entries[number].fill(key);
            slot.store(tag | number as u32, Release);
            return Ok(Ok(number as u32));
        };
        if own.start == own.end {
            *own = self.take_chunk()?;
        }
        let number = own.start;
        self.entries[number].fill(key);
        if let Err(winner) = slot.compare_exchange(0, tag | number as u32, AcqRel, Acquire) {
            self.entries[number].fill(&E::BLANK);
            return Ok(Err(winner));
        }
        own.start += 1;
        Ok(Ok(number as u32))
    }

    #[cold]
    fn take_chunk(&self) -> std::result::Result<Range<usize>, Full> {
        let end = |start: usize| self.quota.min(start + (self.quota / FEWEST_CHUNKS).clamp(1, LARGEST_CHUNK));
        let take = |start| (start < self.quota && self.unindexed.is_none()).then(|| end(start));
        self.issued.fetch_update(Relaxed, Relaxed, take).map(|start| start..end(start)).map_err(|_| Full)
    }

    /// Raises the quota, if it is nearly used, so that the table takes at most `bytes`.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        if !self.is_fuller_than(EIGHTHS_TO_GROW) {
            return Ok(());
        }
        let quota = self.next_quota(bytes).ok_or_else(Error::out_of_memory)?;
        if quota > self.entries.len() {
            let mut larger = memory::untouched(quota, Self::most_entries(bytes))?;
            larger[..self.used().len()].clone_from_slice(self.used());
            self.entries = larger;
        }
        self.set_quota(quota);
        Ok(())
    }

    /// The same, within a limit that it shares with another table, which gives up spare room if that is what it takes.
    pub fn grow_beside(&mut self, other: &mut Interner<impl Entry>, limit: usize) -> Result<()> {
        let can_grow = |other_bytes| self.next_quota(limit.saturating_sub(other_bytes)).is_some();
        if self.is_fuller_than(EIGHTHS_TO_GROW)
            && !can_grow(other.bytes())
            && can_grow(other.bytes_of(other.lean_quota()))
        {
            other.shrink();
        }
        self.grow(limit.saturating_sub(other.bytes()))
    }

    fn most_entries(bytes: usize) -> usize {
        (bytes / Self::BYTES_PER_ENTRY).min(Self::MOST_ENTRIES)
    }

    fn next_quota(&self, bytes: usize) -> Option<usize> {
        let factor = if self.quota < SMALL_QUOTA { SMALL_GROWTH } else { LARGE_GROWTH };
        let quota = self.quota.saturating_mul(factor).max(LEAST_QUOTA).min(Self::most_entries(bytes));
        // Less than an eighth more would not repay the rebuilding.
        (quota > self.quota + self.quota / 8).then_some(quota)
    }

    /// A quota without half of the spare room, but not so tight that the table would soon want it back.
    fn lean_quota(&self) -> usize {
        let used = self.used().len();
        used.midpoint(self.quota).max(used + used / 3 + LEAST_QUOTA).min(self.quota)
    }

    fn shrink(&mut self) {
        let quota = self.lean_quota();
        memory::release(&mut self.entries[quota..]);
        self.set_quota(quota);
    }

    fn set_quota(&mut self, quota: usize) {
        self.slots = vec![AtomicU32::new(0)];
        self.unindexed = Some(1);
        self.quota = quota;
    }

    /// Brings the index up to date. If `poll` fails, a later call goes on from there.
    pub fn reindex(&mut self, poll: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        if self.unindexed.is_some() && self.slots.len() != 2 * self.quota {
            self.slots = memory::zeroed(2 * self.quota)?;
            self.number_mask = (self.quota.next_power_of_two() - 1) as u32;
        }
        while let Some(first) = self.unindexed {
            if (first / BATCH + 1).is_multiple_of(BATCHES_PER_POLL) {
                poll()?;
            }
            let end = self.used().len().min(first + BATCH);
            self.index(first..end);
            self.unindexed = (end < self.used().len()).then_some(end);
        }
        Ok(())
    }

    /// Puts a batch of entries in the index.
    fn index(&self, numbers: Range<usize>) {
        let mut hashes = [0; BATCH];
        for (hash, entry) in hashes.iter_mut().zip(&self.entries[numbers.clone()]) {
            *hash = E::hash(&entry.key());
            self.prefetch_slot(*hash);
        }
        for (number, hash) in numbers.zip(hashes).filter(|&(number, _)| !self.entries[number].has(&E::BLANK)) {
            let mut at = self.home(hash);
            while self.slots[at].load(Relaxed) != 0 {
                at = self.slot_after(at);
            }
            self.slots[at].store(self.tag(hash) | number as u32, Relaxed);
        }
    }

    /// Drops the entries that are not kept, renumbers the rest in the same order, and gives them to be changed.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) -> &mut [E] {
        let issued = self.used().len();
        let mut kept = 0;
        for number in (0..issued).filter(|&number| keep(number)) {
            self.entries.swap(kept, number);
            kept += 1;
        }
        self.entries[kept..issued].fill_with(E::default);
        self.issued = AtomicUsize::new(kept);
        self.slots.fill_with(AtomicU32::default);
        self.unindexed = Some(1);
        &mut self.entries[..kept]
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut entries = memory::untouched(self.quota, self.quota)?;
        entries[..self.used().len()].clone_from_slice(self.used());
        let mut slots = memory::allocate(self.slots.len())?;
        slots.extend(self.slots.iter().map(|slot| AtomicU32::new(slot.load(Relaxed))));
        Ok(Self { entries, slots, issued: AtomicUsize::new(self.used().len()), ..*self })
    }
}
