//! The tables that build.rs lays out. WebAssembly leaves them out unless it is asked for, as they
//! would be most of the file. There the host may hand them in.

#[cfg(all(target_family = "wasm", not(feature = "vocabulary")))]
pub use source::read_with;
pub use source::{load, loaded};

pub struct Tables {
    pub tokens: &'static [u8],
    pub starts: &'static [[u8; 4]],
    pub slots: &'static [[u8; 4]],
    pub classes: &'static [u8],
}

#[cfg(any(feature = "vocabulary", not(target_family = "wasm")))]
mod source {
    use super::Tables;
    use crate::diagnostic::Result;

    static TABLES: Tables = Tables {
        tokens: include_bytes!(concat!(env!("OUT_DIR"), "/tokens")),
        starts: include_bytes!(concat!(env!("OUT_DIR"), "/starts")).as_chunks().0,
        slots: include_bytes!(concat!(env!("OUT_DIR"), "/slots")).as_chunks().0,
        classes: include_bytes!(concat!(env!("OUT_DIR"), "/classes")),
    };

    pub fn load() -> Result<()> {
        Ok(())
    }

    #[inline]
    pub fn loaded() -> &'static Tables {
        &TABLES
    }
}

#[cfg(all(target_family = "wasm", not(feature = "vocabulary")))]
mod source {
    use std::sync::OnceLock;

    use super::Tables;
    use crate::diagnostic::{Code, Diagnostic, Result};

    type Reader = fn(&str) -> Result<Vec<u8>>;

    static READER: OnceLock<Reader> = OnceLock::new();
    static TABLES: OnceLock<Tables> = OnceLock::new();

    pub fn read_with(read: Reader) {
        _ = READER.set(read);
    }

    pub fn load() -> Result<()> {
        if TABLES.get().is_some() {
            return Ok(());
        }
        let read = READER.get().ok_or_else(|| {
            Diagnostic::error(Code::Usage, "this build of promptc cannot count tokens")
                .with_help("build it with the feature `vocabulary`")
        })?;
        let table = |name| read(name).map(|bytes| &*bytes.leak());
        _ = TABLES.set(Tables {
            tokens: table("tokens")?,
            starts: table("starts")?.as_chunks().0,
            slots: table("slots")?.as_chunks().0,
            classes: table("classes")?,
        });
        Ok(())
    }

    /// Empty until `load` has succeeded.
    #[inline]
    pub fn loaded() -> &'static Tables {
        TABLES.get().unwrap_or(&Tables { tokens: &[], starts: &[], slots: &[], classes: &[] })
    }
}
