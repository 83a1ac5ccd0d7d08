//! A transposition table that threads share without locks.

use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::cpu::prefetch;
use tetrarch_core::{Error, Result};

use crate::tt_memory::{BUCKET_ENTRIES, TtBucket, TtMemory};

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
        // Unmixed, a small domain would cancel a difference in the low squares.
        let domain = domain.wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let check = first ^ fold(middle ^ domain, 0xd1b5_4a32_d192_ed03);
        let bucket = middle ^ fold(check, 0xaef1_7502_108e_f2d9);
        Self { bucket, check }
    }

    /// The key of another kind of entry for the same position.
    #[inline(always)]
    pub(crate) fn in_domain(self, domain: u64) -> Self {
        let mixed = domain.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { bucket: self.bucket ^ mixed, check: self.check ^ mixed }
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

/// An entry outside its table. Its data are the priority and the payload.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SavedEntry {
    pub bucket: u32,
    pub check: u64,
    pub data: u64,
}

/// What long searches need: a size of their own choice, and checkpoints.
impl TranspositionTable {
    pub(crate) const MIN_BUCKETS: u64 = MIN_BUCKETS as u64;

    pub(crate) fn capacity(&self) -> usize {
        self.buckets.as_slice().as_flattened().len()
    }

    pub(crate) fn buckets_in_use(&self) -> u64 {
        self.used as u64
    }

    pub(crate) fn entries_in_use(&self) -> usize {
        self.buckets.as_slice()[..self.used].as_flattened().len()
    }

    /// Makes an empty table as large as `entries` need, or as it can be.
    pub(crate) fn use_entries(&mut self, entries: usize) {
        self.used = (entries.min(self.capacity()) / BUCKET_ENTRIES).max(MIN_BUCKETS);
        self.most_used = self.most_used.max(self.used);
    }

    fn entries(&self) -> impl Iterator<Item = SavedEntry> {
        (0..).zip(&self.buckets.as_slice()[..self.used]).flat_map(move |(bucket, entries)| {
            entries.iter().filter_map(move |[check, data]| {
                let data = data.load(Relaxed);
                let check = check.load(Relaxed) ^ data;
                let entry = SavedEntry { bucket, check, data: data % (1 << AGE_SHIFT) };
                (data >> AGE_SHIFT >= self.oldest_valid).then_some(entry)
            })
        })
    }

    /// The entries of the highest priorities, at most `count` of them.
    pub(crate) fn costliest_entries(&self, count: usize) -> impl Iterator<Item = SavedEntry> {
        let priority = |entry: &SavedEntry| (entry.data >> PAYLOAD_BITS) as usize;
        let mut counts = [0; MAX_PRIORITY as usize + 1];
        self.entries().for_each(|entry| counts[priority(&entry)] += 1);
        let fits = |&least: &usize| counts[least..].iter().sum::<usize>() <= count;
        let least = (0..counts.len()).find(fits).unwrap_or(counts.len());
        self.entries().filter(move |entry| priority(entry) >= least)
    }

    /// Puts back an entry from a table of `buckets`. Only its bucket tells of one half of its key,
    /// so it goes wherever that key could lead now.
    pub(crate) fn restore(&self, entry: SavedEntry, buckets: u64) {
        let (old, used) = (u128::from(entry.bucket), self.used as u128);
        let buckets = u128::from(buckets);
        for place in old * used / buckets..=((old + 1) * used - 1) / buckets {
            let key = Key { bucket: (place << 64).div_ceil(used) as u64, check: entry.check };
            self.put(key, entry.data % (1 << PAYLOAD_BITS), (entry.data >> PAYLOAD_BITS) as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colliding(check: u64) -> Key {
        Key { bucket: 0, check }
    }

    #[test]
    fn a_domain_is_not_taken_for_a_piece() {
        let table = TranspositionTable::new(1).unwrap();
        table.put(Key::from_words(1 << 40, 1 << 50, 0), 7, 1);
        for bit in (0..24).map(|place| 1 << place) {
            assert_eq!(table.get(Key::from_words(1 << 40, 1 << 50 | bit, bit)), None);
        }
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
    fn the_costliest_entries_are_found_again_in_a_table_of_any_size() {
        let keys = || (0..4000).map(|word| (word, Key::from_words(word, 0, 0)));
        let whole = |megabytes| {
            let mut table = TranspositionTable::new(megabytes).unwrap();
            table.use_entries(usize::MAX);
            table
        };
        let old = whole(3);
        keys().for_each(|(word, key)| old.put(key, word, word as u8 % 4));
        for new in [1, 3, 7].map(whole) {
            old.costliest_entries(2500).for_each(|it| new.restore(it, old.buckets_in_use()));
            for (word, key) in keys() {
                assert_eq!(new.get(key), (word % 4 >= 2).then_some(word));
            }
        }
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
