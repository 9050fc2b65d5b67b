//! A set that gives each distinct item a small number.

use crate::error::{Error, Result};
use crate::memory;

const LEAST_QUOTA: usize = 16;
const SMALL_QUOTA: usize = 1 << 18;
/// The items that are indexed together, so that their cache misses overlap.
const BATCH: usize = 32;
const BATCHES_PER_POLL: usize = 4096;

pub trait Item: Copy {
    /// Item 0, which is never looked up.
    const EMPTY: Self;
    fn hash(&self) -> u64;
    fn same(&self, other: &Self) -> bool;
}

/// There is no room for another item until the table is grown or collected.
#[derive(Debug)]
pub struct Full;

/// Items in the order of their making, and an open-addressed index to them.
///
/// A slot of the index is 4 bytes: an item's number in the low bits and part of its hash in the
/// rest, so a search touches one line of the index and almost never an item other than its own.
/// There are two slots for each item of the quota.
#[derive(Clone)]
pub struct Interner<T> {
    pub items: Vec<T>,
    slots: Vec<u32>,
    number_mask: u32,
    quota: usize,
    /// How many items the index knows. Nothing is added until it knows all of them.
    indexed: usize,
}

impl<T: Item> Interner<T> {
    pub const BYTES_PER_ITEM: usize = size_of::<T>() + 2 * size_of::<u32>();
    /// The top bit of a number is left for the store.
    const MOST_ITEMS: usize = (1 << 31) - 1;

    pub fn new() -> Self {
        Self { items: vec![T::EMPTY], slots: vec![0], number_mask: 0, quota: 1, indexed: 1 }
    }

    pub fn bytes(&self) -> usize {
        self.quota * Self::BYTES_PER_ITEM
    }

    /// Whether more than this many eighths of the quota are used.
    pub fn is_fuller_than(&self, eighths: usize) -> bool {
        self.items.len() > self.quota / 8 * eighths
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        memory::prefetch(&self.slots, self.home(hash));
    }

    /// Starts loading the item that a search for `hash` will probably compare with. It has no
    /// branch on what it reads, so the misses of several searches overlap.
    #[inline(always)]
    pub fn prefetch_item(&self, hash: u64) {
        let home = self.home(hash);
        let tag = hash as u32 & !self.number_mask;
        if let Some(slots) = self.slots.get(home..home + 3) {
            let number = slots.iter().fold(u32::MAX, |least, slot| least.min(slot ^ tag));
            let number = std::hint::select_unpredictable(number <= self.number_mask, number as usize, 0);
            memory::prefetch(&self.items, number);
        }
    }

    /// The number of `item`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, item: &T, hash: u64) -> std::result::Result<u32, Full> {
        let tag = hash as u32 & !self.number_mask;
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ tag;
            if number <= self.number_mask && self.items[number as usize].same(item) {
                return Ok(number);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        let number = self.items.len();
        if number >= self.quota || number != self.indexed || number == self.items.capacity() {
            return Err(Full);
        }
        self.items.push(*item);
        self.indexed += 1;
        self.slots[at] = tag | number as u32;
        Ok(number as u32)
    }

    /// Raises the quota, if it is nearly used, so that the table takes at most `bytes`.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        let most = (bytes / Self::BYTES_PER_ITEM).min(Self::MOST_ITEMS);
        if self.is_fuller_than(7) {
            // Each growth rebuilds the index, so small tables grow faster.
            let factor = if self.quota < SMALL_QUOTA { 4 } else { 2 };
            let quota = self.quota.saturating_mul(factor).max(LEAST_QUOTA).min(most);
            // Less than an eighth more would not repay the rebuilding.
            if quota <= self.quota + self.quota / 8 {
                return Err(Error::out_of_memory());
            }
            memory::reserve(&mut self.items, quota, most)?;
            self.slots = vec![0];
            self.indexed = 1;
            self.quota = quota;
        }
        // A clone has no spare capacity.
        memory::reserve(&mut self.items, self.quota, most)
    }

    /// Brings the index up to date. If `poll` fails, a later call goes on from there.
    pub fn reindex(&mut self, poll: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        if self.indexed == 1 {
            if self.slots.len() == 2 * self.quota {
                self.slots.fill(0);
            } else {
                self.slots = memory::zeroed(2 * self.quota)?;
            }
            self.number_mask = (self.quota.next_power_of_two() - 1) as u32;
        }
        while self.indexed < self.items.len() {
            if (self.indexed / BATCH + 1).is_multiple_of(BATCHES_PER_POLL) {
                poll()?;
            }
            let numbers = self.indexed..self.items.len().min(self.indexed + BATCH);
            let mut hashes = [0; BATCH];
            for (hash, item) in hashes.iter_mut().zip(&self.items[numbers.clone()]) {
                *hash = item.hash();
                self.prefetch(*hash);
            }
            self.indexed = numbers.end;
            for (number, hash) in numbers.zip(hashes) {
                let mut at = self.home(hash);
                while self.slots[at] != 0 {
                    at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
                }
                self.slots[at] = hash as u32 & !self.number_mask | number as u32;
            }
        }
        Ok(())
    }

    /// Drops the items that are not kept, and renumbers the rest in the same order.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut numbers = 0..;
        self.items.retain(|_| numbers.next().is_some_and(&keep));
        self.slots.fill(0);
        self.indexed = 1;
    }
}
