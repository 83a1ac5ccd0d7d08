//! The transposition table's memory, as atomic words.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::MmapRaw;

use crate::huge_pages::map_huge;

pub(crate) const BUCKET_ENTRIES: usize = 4;
/// Entries of two words each, which fill one cache line.
pub(crate) type TtBucket = [[AtomicU64; 2]; BUCKET_ENTRIES];

pub(crate) struct TtMemory(MmapRaw);

impl TtMemory {
    pub(crate) fn zeroed(count: usize) -> io::Result<Self> {
        Ok(Self(map_huge(count.saturating_mul(size_of::<TtBucket>()))?.into()))
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[TtBucket] {
        let count = self.0.len() / size_of::<TtBucket>();
        // SAFETY: the private mapping is page-aligned, writable, holds `count` buckets and lives as
        // long as `self`. Any bits are valid atomics, and nothing else reaches the memory.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), count) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn behaves_like_a_zeroed_vector() {
        let mapped = TtMemory::zeroed(100).unwrap();
        let plain: Vec<TtBucket> = (0..100).map(|_| TtBucket::default()).collect();
        let [mapped, plain] = [mapped.as_slice(), &plain].map(|buckets| {
            buckets[99][3][1].store(7, Relaxed);
            buckets.iter().flatten().flatten().map(|word| word.load(Relaxed)).collect::<Vec<_>>()
        });
        assert_eq!(mapped, plain);
    }
}
