//! A transposition table that threads share without locks.

use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::cpu::prefetch;
use tetrarch_core::{Error, Result};

use crate::tt_memory::{TtBucket, TtMemory};

/// One megabyte.
const MIN_BUCKETS: usize = (1 << 20) / size_of::<TtBucket>();
/// Most nodes are leaves, and leave no entry.
const NODES_PER_BUCKET: u64 = 64;
const PAYLOAD_BITS: u32 = 48;
const AGE_SHIFT: u32 = PAYLOAD_BITS + 6;
const MAX_PRIORITY: u64 = (1 << (AGE_SHIFT - PAYLOAD_BITS)) - 1;
const MAX_AGE: u64 = u64::MAX >> AGE_SHIFT;

/// A position's identity: two independent hashes.
///
/// One picks the bucket, and all 64 bits of the other are compared. So a false match is far less
/// likely than a hardware fault, and an exact solver can trust the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub(crate) bucket: u64,
    pub(crate) check: u64,
}

impl Key {
    /// The key of a position that fits in two words. Different `domain`s keep different kinds
    /// of entry for one position apart.
    #[inline(always)]
    pub fn from_words(first: u64, second: u64, domain: u64) -> Self {
        #[inline(always)]
        fn fold(value: u64, factor: u64) -> u64 {
            let product = u128::from(value) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        }
        // A Feistel network is a bijection: no two positions share both halves.
        let middle = second ^ fold(first ^ 0x2545_f491_4f6c_dd1d, 0x9e37_79b9_7f4a_7c15);
        let check = first ^ fold(middle ^ domain, 0xd1b5_4a32_d192_ed03);
        let bucket = middle ^ fold(check, 0xaef1_7502_108e_f2d9);
        Self { bucket, check }
    }

    /// One of the two hashes.
    #[inline(always)]
    pub fn check(self) -> u64 {
        self.check
    }
}

/// The transposition table (TT). It holds 48 bits for each of many positions, in buckets of four
/// entries, and replaces the oldest and shallowest first.
///
/// An entry is two words: the data, and the key's check XOR the data. A read that falls between
/// another thread's two writes therefore fails the check (Hyatt and Mann's lockless scheme).
pub struct TranspositionTable {
    buckets: TtMemory,
    /// How many of the buckets are in use.
    used: usize,
    /// The most that ever were, which spares wiping memory that was never touched.
    most_used: usize,
    age: u64,
    /// Entries older than this count as absent, which makes clearing free.
    oldest_valid: u64,
}

impl TranspositionTable {
    /// An empty table. It grows to `megabytes` as searches need.
    pub fn new(megabytes: usize) -> Result<Self> {
        let count = megabytes.max(1).saturating_mul(MIN_BUCKETS);
        let buckets = TtMemory::zeroed(count).map_err(|error| {
            Error::input(format!("no room for a transposition table of {megabytes} MB: {error}"))
        })?;
        Ok(Self { buckets, used: MIN_BUCKETS, most_used: MIN_BUCKETS, age: 1, oldest_valid: 1 })
    }

    /// The smallest table, for the quick searches of training.
    pub fn small() -> Self {
        Self::new(1).expect("there is room for a megabyte")
    }

    /// Forgets everything. The table then behaves exactly as a new one.
    pub fn clear(&mut self) {
        // Wiping here, well before the ages run out, keeps it out of the middle of a game.
        if self.age >= MAX_AGE * 3 / 4 {
            self.wipe();
        }
        self.age += 1;
        self.oldest_valid = self.age;
        self.used = MIN_BUCKETS;
    }

    /// Makes the present entries the first to be replaced, and makes room for a search of about
    /// `nodes` nodes. A short search keeps to a small part of the table, since touching fresh
    /// memory could take longer than the search itself. Growing loses what was stored.
    pub fn start_search(&mut self, nodes: u64) {
        let wanted = (nodes / NODES_PER_BUCKET).next_power_of_two();
        self.used = wanted.clamp(self.used as u64, self.buckets.as_slice().len() as u64) as usize;
        self.most_used = self.most_used.max(self.used);
        if self.age == MAX_AGE {
            self.wipe();
        }
        self.age += 1;
    }

    fn wipe(&mut self) {
        for word in self.buckets.as_slice()[..self.most_used].iter().flatten().flatten() {
            word.store(0, Relaxed);
        }
        self.age = 0;
        self.oldest_valid = 1;
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &TtBucket {
        &self.buckets.as_slice()[((u128::from(key.bucket) * self.used as u128) >> 64) as usize]
    }

    /// Starts to load the memory that `key` will need.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    /// What was last stored for `key`, unless it has been replaced.
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u64> {
        let mut found = 0;
        for [check, data] in self.bucket(key) {
            let data = data.load(Relaxed);
            found = found.max(if check.load(Relaxed) ^ data == key.check { data } else { 0 });
        }
        (found >> AGE_SHIFT >= self.oldest_valid).then_some(found & ((1 << PAYLOAD_BITS) - 1))
    }

    /// Stores 48 bits. `priority`, up to 63, grows with the work that they would save.
    #[inline(always)]
    pub fn put(&self, key: Key, payload: u64, priority: u8) {
        debug_assert_eq!(payload >> PAYLOAD_BITS, 0);
        let bucket = self.bucket(key);
        let mut lowest = u64::MAX;
        for (index, [check, data]) in bucket.iter().enumerate() {
            let data = data.load(Relaxed);
            let keep = if data >> AGE_SHIFT < self.oldest_valid {
                1
            } else if check.load(Relaxed) ^ data == key.check {
                0
            } else {
                data >> PAYLOAD_BITS
            };
            lowest = lowest.min(keep << 2 | index as u64);
        }
        let data =
            self.age << AGE_SHIFT | u64::from(priority).min(MAX_PRIORITY) << PAYLOAD_BITS | payload;
        let [check_word, data_word] = &bucket[lowest as usize & 3];
        check_word.store(key.check ^ data, Relaxed);
        data_word.store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colliding(check: u64) -> Key {
        Key { bucket: 0, check }
    }

    #[test]
    fn a_full_bucket_gives_up_its_cheapest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (check, priority) in [(1, 9), (2, 3), (3, 9), (4, 9), (5, 1)] {
            table.put(colliding(check), check * 10, priority);
        }
        let found = [1, 2, 3, 4, 5].map(|check| table.get(colliding(check)));
        assert_eq!(found, [Some(10), None, Some(30), Some(40), Some(50)]);
    }

    #[test]
    fn clearing_forgets_even_when_the_ages_wrap() {
        let mut table = TranspositionTable::new(1).unwrap();
        for round in 0..3 * MAX_AGE {
            assert_eq!(table.get(colliding(7)), None);
            table.put(colliding(7), round, 1);
            table.start_search(0);
            assert_eq!(table.get(colliding(7)), Some(round));
            table.clear();
        }
    }

    #[test]
    fn racing_threads_never_read_another_keys_data() {
        let table = TranspositionTable::new(1).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    for turn in 0..500_000 {
                        let key = Key { bucket: 0, ..Key::from_words(turn % 11, 0, 0) };
                        assert!(table.get(key).is_none_or(|data| data == turn % 11));
                        table.put(key, turn % 11, 1);
                    }
                });
            }
        });
    }
}
