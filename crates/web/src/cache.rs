//! Limits on what the server holds and does at once.

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use tetrarch_core::{Error, Result};
use tokio::sync::{Semaphore, SemaphorePermit};

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Things under names that cannot be guessed. When it is full, the least recently used goes.
pub(crate) struct Cache<T>(Mutex<LruCache<String, Arc<T>>>);

impl<T> Cache<T> {
    pub fn new(capacity: usize) -> Self {
        Self(Mutex::new(LruCache::new(NonZero::new(capacity).expect("a cache has room"))))
    }

    pub fn add(&self, item: T) -> String {
        let name = format!("{:016x}", rand::random::<u64>());
        // Dropped after the lock, since ending its guests can take a while.
        let _evicted = lock(&self.0).push(name.clone(), Arc::new(item));
        name
    }

    pub fn get(&self, name: &str) -> Option<Arc<T>> {
        lock(&self.0).get(name).cloned()
    }

    /// The one that was used last comes first.
    pub fn all(&self) -> Vec<(String, Arc<T>)> {
        lock(&self.0).iter().map(|(name, item)| (name.clone(), Arc::clone(item))).collect()
    }
}

/// A number of places. Whoever finds none is refused, and does not wait.
pub(crate) struct Permits {
    most: usize,
    what: &'static str,
    places: Semaphore,
}

impl Permits {
    pub fn new(most: usize, what: &'static str) -> Self {
        Self { most, what, places: Semaphore::new(most) }
    }

    pub fn take(&self) -> Result<SemaphorePermit<'_>> {
        let Self { most, what, places } = self;
        let refusal =
            |_| Error::Failure(format!("the server has {most} {what} already; close a tab"));
        places.try_acquire().map_err(refusal)
    }

    pub fn taken(&self) -> usize {
        self.most - self.places.available_permits()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_rack_drops_what_was_used_least_lately() {
        let cache = Cache::new(2);
        let [first, second] = [1, 2].map(|item| cache.add(item));
        cache.get(&first);
        let third = cache.add(3);
        assert_eq!(
            [first, second, third].map(|name| cache.get(&name).map(|it| *it)),
            [Some(1), None, Some(3)]
        );
    }
}
