//! What the process keeps of the texts that it has compiled.

use std::sync::Arc;

use minijinja::Error;

use crate::cache::BoundedCache;
use crate::limits;

pub struct ByText<T>(BoundedCache<Arc<T>>);

impl<T> Default for ByText<T> {
    fn default() -> Self {
        ByText(BoundedCache::new(limits::TEMPLATE_CACHE_BYTES))
    }
}

impl<T> ByText<T> {
    /// `make` also estimates the memory that its result takes.
    pub fn get_or_make(
        &self,
        text: &str,
        make: impl FnOnce() -> Result<(T, usize), Error>,
    ) -> Result<Arc<T>, Error> {
        if let Some(known) = self.0.get(text.as_bytes()) {
            return Ok(known);
        }
        let (made, bytes) = make().map(|(made, bytes)| (Arc::new(made), bytes))?;
        self.0.insert(text.as_bytes(), Arc::clone(&made), bytes);
        Ok(made)
    }
}
