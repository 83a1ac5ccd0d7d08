//! Which positions some thread is searching now, so that the others defer them.
//! This is Weill's ABDADA in its simplified form. A lost or stale mark only costs time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Key;

const SLOTS: usize = 4096;

pub(crate) struct AbdadaTable([AtomicU64; SLOTS]);

impl AbdadaTable {
    pub fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.bucket as usize % SLOTS]
    }

    pub fn contains(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.check
    }

    pub fn insert(&self, key: Key) {
        self.slot(key).store(key.check, Relaxed);
    }

    pub fn remove(&self, key: Key) {
        self.slot(key).compare_exchange(key.check, 0, Relaxed, Relaxed).ok();
    }
}
