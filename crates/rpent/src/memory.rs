//! Large allocations, which may fail, and the `unsafe` hints to the system and the hardware that go with them.
#![allow(unsafe_code)]

use std::hash::Hash;

pub use bytemuck::Zeroable;
use foldhash::HashMap;

use crate::error::{Error, Result};

pub const LINE_WORDS: usize = 8;
/// The default limit where the system does not tell its memory.
const FALLBACK_LIMIT: u64 = 1 << 30;
/// A vector of fewer bytes is cheap to copy, so it grows in smaller jumps.
const SMALL_VECTOR: usize = 1 << 16;
const SMALL_GROWTH: usize = 2;
const LARGE_GROWTH: usize = 16;

/// The widest vector is a cache line. One that straddles two lines takes twice as long to load or store.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine([u64; LINE_WORDS]);

/// At least this many bytes of zeros.
pub fn zeroed_lines(bytes: usize) -> Result<Vec<CacheLine>> {
    zeroed(bytes.div_ceil(size_of::<CacheLine>()))
}

/// The memory limit of a user who sets none: half of the machine's or the container's memory,
/// or a quarter of the address space, since tables reserve more than they touch.
pub fn default_limit() -> usize {
    let of_memory = physical().map_or(FALLBACK_LIMIT, |bytes| bytes / 2);
    let of_address_space = address_space().map_or(u64::MAX, |bytes| bytes / 4);
    of_memory.min(of_address_space).min(isize::MAX as u64) as usize
}

#[cfg(target_os = "linux")]
fn physical() -> Option<u64> {
    let cgroups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let machine = number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes << 10);
    limit_files(&cgroups).iter().filter_map(|file| number_after(file, "")).chain(machine).min()
}

/// The files that may hold a memory limit, for the process's control groups and all above them.
#[cfg(target_os = "linux")]
fn limit_files(cgroups: &str) -> Vec<String> {
    let group_with = |controller: &str| {
        let mut groups = cgroups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let found = groups.find(|(controllers, _)| controllers.split(',').any(|name| name == controller));
        std::path::Path::new(found.map_or("/", |(_, group)| group)).ancestors().map(|group| group.display().to_string())
    };
    // Version 2 has one hierarchy, which names no controller.
    let version_2 = group_with("").map(|group| format!("/sys/fs/cgroup{group}/memory.max"));
    let version_1 = group_with("memory").map(|group| format!("/sys/fs/cgroup/memory{group}/memory.limit_in_bytes"));
    version_2.chain(version_1).collect()
}

#[cfg(any(target_os = "macos", windows))]
fn physical() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory())
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
fn physical() -> Option<u64> {
    None
}

fn address_space() -> Option<u64> {
    number_after("/proc/self/limits", "Max address space")
}

fn number_after(path: &str, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Makes room for `needed` items in a vector that will never hold more than `most`.
///
/// Address space is free until it is touched, so the vector grows in a few large jumps and is
/// never copied once it holds more than a quarter of `most`.
pub fn reserve<T>(items: &mut Vec<T>, needed: usize, most: usize) -> Result<()> {
    if needed <= items.capacity() {
        return Ok(());
    }
    let mut larger = allocate(generous::<T>(needed, most)).or_else(|_| allocate(needed.saturating_add(needed / 2)))?;
    larger.append(items);
    *items = larger;
    Ok(())
}

fn generous<T>(needed: usize, most: usize) -> usize {
    // WebAssembly has only 4 GiB of address space, and never gives any back.
    if cfg!(target_family = "wasm") {
        return needed.saturating_mul(2).min(most).max(needed);
    }
    let is_small = needed.saturating_mul(size_of::<T>()) < SMALL_VECTOR;
    let generous = needed.saturating_mul(if is_small { SMALL_GROWTH } else { LARGE_GROWTH });
    if generous > most / 4 { most.max(needed) } else { generous }
}

/// At least `needed` zeros, and as many more as [`reserve`] would make room for. In a large vector they take
/// no memory until they are written.
pub fn untouched<T: Zeroable>(needed: usize, most: usize) -> Result<Vec<T>> {
    // WebAssembly's allocator writes every zero.
    let len = if cfg!(target_family = "wasm") { needed } else { generous::<T>(needed, most) };
    let zeros = bytemuck::try_zeroed_vec(len).or_else(|()| bytemuck::try_zeroed_vec(needed));
    zeros.map(with_huge_pages).map_err(|()| Error::out_of_memory())
}

/// Makes room for one more entry.
pub fn reserve_entry<K: Eq + Hash, V>(map: &mut HashMap<K, V>) -> Result<()> {
    map.try_reserve(1).map_err(|_| Error::out_of_memory())
}

/// `len` zeros.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut items = allocate(len)?;
    items.resize_with(len, T::zeroed);
    Ok(items)
}

/// An empty vector with room for `capacity` items.
pub fn allocate<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| Error::out_of_memory())?;
    Ok(with_huge_pages(items))
}

#[cfg(not(target_os = "linux"))]
fn with_huge_pages<T>(items: Vec<T>) -> Vec<T> {
    items
}

/// Huge pages save most of the page faults and TLB misses of a large table.
#[cfg(target_os = "linux")]
fn with_huge_pages<T>(mut items: Vec<T>) -> Vec<T> {
    if let Some((start, len)) = whole_huge_pages(items.as_mut_ptr(), items.capacity()) {
        // SAFETY: the range lies within the vector's allocation, and this advice changes no contents.
        unsafe { libc::madvise(start, len, libc::MADV_HUGEPAGE) };
    }
    items
}

#[cfg(not(target_os = "linux"))]
pub fn release<T: Zeroable>(_zeros: &mut [T]) {}

/// Gives back the memory of items that are all zeros, until they are next written.
#[cfg(target_os = "linux")]
pub fn release<T: Zeroable>(zeros: &mut [T]) {
    if let Some((start, len)) = whole_huge_pages(zeros.as_mut_ptr(), zeros.len()) {
        // SAFETY: the range lies within a slice that nothing else can reach. It then reads as zeros, which are valid.
        unsafe { libc::madvise(start, len, libc::MADV_DONTNEED) };
    }
}

/// The start and the length in bytes of the huge pages that lie within `count` items.
#[cfg(target_os = "linux")]
fn whole_huge_pages<T>(first: *mut T, count: usize) -> Option<(*mut libc::c_void, usize)> {
    const HUGE_PAGE: usize = 2 << 20;
    let start = first.cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let len = (count * size_of::<T>()).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    (len > 0).then(|| (start.wrapping_add(skip).cast(), len))
}

/// Starts loading the cache line of `items[index]`, so that independent misses overlap.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch of any address is harmless.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_limit_is_looked_for_in_the_group_of_either_version_and_above_it() {
        let files = super::limit_files("5:cpu,cpuacct:/other\n4:blkio,memory:/slurm/job_7\n0::/user.slice\n");
        for expected in [
            "/sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes",
            "/sys/fs/cgroup/memory/slurm/memory.limit_in_bytes",
            "/sys/fs/cgroup/memory//memory.limit_in_bytes",
            "/sys/fs/cgroup/user.slice/memory.max",
        ] {
            assert!(files.iter().any(|file| file == expected), "{files:?}");
        }
        assert!(!files.iter().any(|file| file.contains("other")));
    }
}
