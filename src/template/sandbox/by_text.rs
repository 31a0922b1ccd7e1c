//! What the process keeps of the texts that it has compiled.

use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;
use minijinja::Error;

use crate::limits;

/// Each result by its text, and the bytes that they take together.
pub struct ByText<T>(RwLock<(HashMap<String, Arc<T>>, usize)>);

impl<T> Default for ByText<T> {
    fn default() -> Self {
        ByText(RwLock::default())
    }
}

impl<T> ByText<T> {
    /// `make` also estimates the memory that its result takes. Texts can come from requests
    /// without end, so a full cache starts again.
    pub fn get_or_make(
        &self,
        text: &str,
        make: impl FnOnce() -> Result<(T, usize), Error>,
    ) -> Result<Arc<T>, Error> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).0.get(text) {
            return Ok(Arc::clone(known));
        }
        let (made, bytes) = make().map(|(made, bytes)| (Arc::new(made), bytes))?;
        if bytes <= limits::TEMPLATE_CACHE_BYTES {
            let (all, total) = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
            if *total + bytes > limits::TEMPLATE_CACHE_BYTES {
                (*all, *total) = Default::default();
            }
            *total += bytes;
            all.insert(text.to_owned(), Arc::clone(&made));
        }
        Ok(made)
    }
}
