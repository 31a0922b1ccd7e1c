//! SHA-256, as users see it.

use std::fmt::Write;

pub use sha2::{Digest, Sha256};

pub fn in_hex(hasher: Sha256) -> String {
    let mut hex = String::with_capacity(64);
    for byte in hasher.finalize() {
        let _ = write!(hex, "{byte:02x}");
    }
    hex
}
