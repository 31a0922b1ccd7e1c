//! Maps that many threads fill and read.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use foldhash::HashMap;

pub struct PathMap<T>(RwLock<HashMap<OsString, T>>);

impl<T> Default for PathMap<T> {
    fn default() -> Self {
        PathMap(RwLock::default())
    }
}

impl<T: Clone> Clone for PathMap<T> {
    fn clone(&self) -> Self {
        PathMap(RwLock::new(self.0.read().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}

impl<T: Clone> PathMap<T> {
    pub fn get(&self, path: &Path) -> Option<T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()).cloned()
    }

    /// If another thread was first, its value stays and is returned, so that all see the same.
    pub fn insert(&self, path: &Path, value: T) -> T {
        let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
        values.entry(path.into()).or_insert(value).clone()
    }
}

/// For values that are costly to make. Threads that want the same path wait for the first.
#[derive(Clone)]
pub struct Cache<T>(PathMap<Arc<Mutex<Option<T>>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache(PathMap::default())
    }
}

impl<T: Clone> Cache<T> {
    /// A failure is not remembered, as it may pass: too many open files, for example.
    pub fn get_or_make<E>(&self, path: &Path, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let place = self.0.get(path).unwrap_or_else(|| self.0.insert(path, Arc::default()));
        let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
        match &*place {
            Some(value) => Ok(value.clone()),
            None => Ok(place.insert(make()?).clone()),
        }
    }

    pub fn get(&self, path: &Path) -> Option<T> {
        self.0.get(path)?.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn was_asked_for(&self, path: &Path) -> bool {
        self.0.get(path).is_some()
    }
}

/// For keys that can come from requests without end. A full cache starts again.
pub struct BoundedCache<T> {
    most_bytes: usize,
    kept: RwLock<Kept<T>>,
}

struct Kept<T> {
    by_key: HashMap<Box<[u8]>, T>,
    bytes: usize,
}

/// About what the map takes for any key.
const BYTES_PER_KEY: usize = 64;

impl<T: Clone> BoundedCache<T> {
    pub fn new(most_bytes: usize) -> Self {
        BoundedCache {
            most_bytes,
            kept: RwLock::new(Kept { by_key: HashMap::default(), bytes: 0 }),
        }
    }

    pub fn get(&self, key: &[u8]) -> Option<T> {
        self.kept.read().unwrap_or_else(PoisonError::into_inner).by_key.get(key).cloned()
    }

    /// `bytes` is an estimate of the value's size. One that is too large is not kept.
    pub fn insert(&self, key: &[u8], value: T, bytes: usize) {
        let bytes = bytes.saturating_add(key.len() + BYTES_PER_KEY);
        if bytes > self.most_bytes {
            return;
        }
        let mut kept = self.kept.write().unwrap_or_else(PoisonError::into_inner);
        if kept.bytes + bytes > self.most_bytes {
            *kept = Kept { by_key: HashMap::default(), bytes: 0 };
        }
        kept.bytes += bytes;
        kept.by_key.insert(key.into(), value);
    }
}

/// A key of several parts. They end in bytes that no UTF-8 text holds, so that none runs into the next.
pub struct CacheKey(Vec<u8>);

impl Default for CacheKey {
    fn default() -> Self {
        CacheKey(Vec::with_capacity(256))
    }
}

impl CacheKey {
    /// A part of fixed length, for the start of the key.
    pub fn add_mark(&mut self, mark: u8) {
        self.0.push(mark);
    }

    pub fn add_text(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(0xff);
    }

    pub fn end_list(&mut self) {
        self.0.push(0xfe);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::{BoundedCache, Cache};

    #[test]
    fn a_full_cache_starts_again_and_a_large_value_is_not_kept() {
        let cache = BoundedCache::new(3000);
        let kept = || [b"a", b"b", b"c", b"d"].map(|key| cache.get(key));
        cache.insert(b"a", 1, 1000);
        cache.insert(b"b", 2, 1000);
        cache.insert(b"c", 3, 3000);
        assert_eq!(kept(), [Some(1), Some(2), None, None]);
        cache.insert(b"d", 4, 1000);
        assert_eq!(kept(), [None, None, None, Some(4)]);
    }

    #[test]
    fn a_value_is_made_once_and_a_failure_is_tried_again() {
        let (cache, made, path) = (Cache::default(), AtomicUsize::new(0), Path::new("a"));
        assert_eq!(cache.get_or_make(path, || Err("busy")), Err("busy"));
        let make = || Ok::<_, ()>(made.fetch_add(1, Ordering::SeqCst));
        std::thread::scope(|threads| {
            for _ in 0..16 {
                threads.spawn(|| assert_eq!(cache.get_or_make(path, make), Ok(0)));
            }
        });
        assert_eq!(made.into_inner(), 1);
    }
}
