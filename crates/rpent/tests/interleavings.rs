//! Runs the quadtree's shared table under loom, which tries every order in which threads could take their steps,
//! and every stale value that a load could see. The table's own source is compiled here, on loom's atomics.

#[allow(dead_code)]
#[path = "../src/hash.rs"]
mod hash;
#[allow(dead_code)]
#[path = "../src/quadtree/interner.rs"]
mod interner;
#[allow(dead_code)]
#[path = "../src/quadtree/node.rs"]
mod node;

mod atomic {
    pub use loom::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
}

mod error {
    #[derive(Debug)]
    pub struct Error;
    pub type Result<T> = std::result::Result<T, Error>;

    impl Error {
        pub fn out_of_memory() -> Self {
            Self
        }
    }
}

mod memory {
    use crate::error::Result;

    /// Loom's atomics are not zeros in memory. Here the vectors are filled with defaults, and any trait can stand in.
    pub use std::fmt::Debug as Zeroable;

    pub fn zeroed<T: Default>(len: usize) -> Result<Vec<T>> {
        Ok(std::iter::repeat_with(T::default).take(len).collect())
    }

    pub fn untouched<T: Default>(needed: usize, _most: usize) -> Result<Vec<T>> {
        zeroed(needed)
    }

    pub fn allocate<T>(capacity: usize) -> Result<Vec<T>> {
        Ok(Vec::with_capacity(capacity))
    }

    pub fn release<T>(_: &mut [T]) {}

    pub fn prefetch<T>(_: &[T], _: usize) {}
}

use std::sync::Arc;

use interner::{Access, Entry, Interner};
use loom::thread;
use node::{Id, Key, Node};

type Table = Arc<Interner<Node>>;

/// Every key gets this hash, so that all race for the same slots.
const HASH: u64 = 0;

/// With room for `keys`, besides the empty node.
fn table(keys: usize) -> Table {
    let mut table = Interner::new();
    table.grow((1 + keys) * Interner::<Node>::BYTES_PER_ENTRY).unwrap();
    table.reindex(&mut || Ok(())).unwrap();
    Arc::new(table)
}

fn key(number: u32) -> Key {
    [Id(number), Id::EMPTY, Id::EMPTY, Id(number)].into()
}

/// Runs `job` on a thread for each input.
fn on_threads<I: 'static, T: 'static, const N: usize>(
    table: &Table,
    inputs: [I; N],
    job: fn(&Table, I) -> T,
) -> [T; N] {
    let threads = inputs.map(|input| {
        let table = Arc::clone(table);
        thread::spawn(move || job(&table, input))
    });
    threads.map(|thread| thread.join().unwrap())
}

#[test]
fn threads_that_add_the_same_keys_agree_on_their_numbers() {
    loom::model(|| {
        let table = table(4);
        let [[a, b], [also_b, also_a]] = on_threads(&table, [[7, 8], [8, 7]], |table, keys| {
            let mut access = Access::Shared(0..0);
            keys.map(|number| {
                let found = table.intern(&key(number), HASH, &mut access).unwrap();
                assert!(table.entry(found as usize).has(&key(number)));
                found
            })
        });
        assert_eq!((a, b), (also_a, also_b));
        assert_ne!(a, b);
        assert_eq!(table.used().iter().filter(|node| !node.key().is_empty()).count(), 2);
    });
}

#[test]
fn of_two_threads_only_one_gets_the_last_number() {
    loom::model(|| {
        let added = on_threads(&table(1), [7, 8], |table, number| {
            table.intern(&key(number), HASH, &mut Access::Shared(0..0)).is_ok()
        });
        assert_ne!(added[0], added[1]);
    });
}

#[test]
fn a_guess_names_only_an_entry_that_is_whole() {
    loom::model(|| {
        // Its tag is not zero, so a vacant slot does not pass for the key's.
        const TAGGED: u64 = 1 << 31;
        on_threads(&table(2), [true, false], |table, is_adding| {
            if is_adding {
                table.intern(&key(7), TAGGED, &mut Access::Shared(0..0)).unwrap();
            } else if let guess @ 1.. = table.guess(TAGGED) {
                let node = table.entry(guess as usize);
                assert!(node.has(&key(7)) && node.future.get() == Id::UNKNOWN);
            }
        });
    });
}

#[test]
fn one_thread_claims_a_node_and_the_other_sees_all_of_its_future() {
    loom::model(|| {
        let claims = on_threads(&table(3), [(), ()], |table, ()| {
            let mut access = Access::Shared(0..0);
            let node = table.entry(table.intern(&key(7), HASH, &mut access).unwrap() as usize);
            let has_claimed = node.future.claim();
            if has_claimed {
                node.future.set(Id(table.intern(&key(8), HASH, &mut access).unwrap()));
            }
            let future = node.future.get();
            assert!(!future.is_stored() || table.entry(future.number()).has(&key(8)));
            has_claimed
        });
        assert_ne!(claims[0], claims[1]);
    });
}
