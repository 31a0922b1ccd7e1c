//! A result that depends on a snapshot's files alone, kept for later compiles.

use std::sync::{Arc, OnceLock};

use super::Session;
use crate::diagnostic::Result;
use crate::origin::Source;

/// It holds the files that were read for the value, as they count for each compile that uses it.
pub struct Memo<T>(OnceLock<(T, Vec<Arc<Source>>)>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(OnceLock::new())
    }
}

impl Session<'_> {
    /// What `make` gives, from `memo` if it is there already. A failure is not kept.
    pub fn recall<T: Clone>(
        &self,
        memo: Option<&Memo<T>>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(Memo(place)) = memo else { return make() };
        let Some((value, files)) = place.get() else {
            let (made, files) = self.noting_reads(make);
            if let Some(value) = made.as_ref().ok().filter(|_| !self.is_over_limit()) {
                _ = place.set((value.clone(), files));
            }
            return made;
        };
        match files.iter().try_for_each(|file| self.count(file)) {
            Ok(()) => Ok(value.clone()),
            // The work itself can say where the file was named.
            Err(over_limit) => Err(make().err().unwrap_or(over_limit)),
        }
    }
}
