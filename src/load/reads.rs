//! The files that one compile has read, and the limit on their size.

use std::sync::Arc;

use foldhash::HashSet;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::Source;

#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// A file is here each time that it was asked for. Repeats are looked for only when they matter.
    pub(super) log: Vec<Arc<Source>>,
    /// Their size. Of the first `sifted`, each file counts once.
    bytes: usize,
    sifted: usize,
    seen: HashSet<usize>,
}

fn identity(source: &Arc<Source>) -> usize {
    Arc::as_ptr(source).addr()
}

impl Reads {
    /// Each file once, in the order first asked for.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        let mut seen = HashSet::default();
        self.log.iter().filter(move |source| seen.insert(identity(source)))
    }

    /// No less than their size.
    pub fn most_bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn is_over_limit(&self) -> bool {
        self.bytes > limits::CONFIGURATION_BYTES
    }

    pub(super) fn add(&mut self, source: &Arc<Source>) -> Result<()> {
        if self.bytes + source.saved_size > limits::CONFIGURATION_BYTES {
            self.sift();
            if self.seen.contains(&identity(source)) {
                self.log.push(Arc::clone(source));
                self.sifted += 1;
                return Ok(());
            }
        }
        self.bytes += source.saved_size;
        if self.is_over_limit() {
            let (name, limit) = (&source.name, limits::in_mib(limits::CONFIGURATION_BYTES));
            let message =
                format!("with {name}, the configuration read is over the limit of {limit}");
            return Err(Diagnostic::error(Code::TooLarge, message));
        }
        self.log.push(Arc::clone(source));
        Ok(())
    }

    fn sift(&mut self) {
        for source in &self.log[self.sifted..] {
            if !self.seen.insert(identity(source)) {
                self.bytes -= source.saved_size;
            }
        }
        self.sifted = self.log.len();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::Reads;
    use crate::limits::CONFIGURATION_BYTES;
    use crate::origin::Source;

    #[test]
    fn a_file_counts_once_towards_the_limit() {
        let [one, two, three] = ["one", "two", "three"].map(|name| {
            let mut source = Source::new(name.into(), None, "".into());
            source.saved_size = CONFIGURATION_BYTES / 2;
            Arc::new(source)
        });
        let mut reads = Reads::default();
        for source in [&one, &one, &one, &two, &one, &two] {
            assert!(reads.add(source).is_ok() && !reads.is_over_limit());
        }
        assert!(reads.add(&three).is_err() && reads.is_over_limit());
        assert!(reads.add(&two).is_ok());
        assert_eq!(Vec::from_iter(reads.files().map(|file| &*file.name)), ["one", "two"]);
    }
}
