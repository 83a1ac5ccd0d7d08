//! Limits on what the server holds and does at once.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tetrarch_core::{Error, Result};
use tokio::sync::{Semaphore, SemaphorePermit};

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Things under names that cannot be guessed. When it is full, the one that was used least lately goes.
pub(crate) struct LruCache<T> {
    capacity: usize,
    items: Mutex<VecDeque<(String, Arc<T>)>>,
}

impl<T> LruCache<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, items: Mutex::default() }
    }

    pub fn add(&self, item: T) -> String {
        let name = format!("{:016x}", RandomState::new().hash_one(()));
        let mut items = lock(&self.items);
        items.push_front((name.clone(), Arc::new(item)));
        let oldest = (items.len() > self.capacity).then(|| items.pop_back());
        // Dismissing its guests can take a while.
        drop((items, oldest));
        name
    }

    pub fn get(&self, name: &str) -> Option<Arc<T>> {
        let mut items = lock(&self.items);
        let place = items.iter().position(|(known, _)| known == name)?;
        let item = items.remove(place)?;
        items.push_front(item);
        Some(Arc::clone(&items[0].1))
    }

    /// The one that was used last comes first.
    pub fn all(&self) -> Vec<(String, Arc<T>)> {
        lock(&self.items).iter().cloned().collect()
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
        let cache = LruCache::new(2);
        let [first, second] = [1, 2].map(|item| cache.add(item));
        cache.get(&first);
        let third = cache.add(3);
        assert_eq!(
            [first, second, third].map(|name| cache.get(&name).map(|it| *it)),
            [Some(1), None, Some(3)]
        );
    }
}
