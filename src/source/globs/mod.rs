//! Matching globs. globset reads them everywhere. Its engine would be a tenth of the WebAssembly, so
//! there a small, slower one runs the same expressions.

#[cfg(test)]
pub mod samples;
#[cfg(any(test, target_family = "wasm"))]
mod small;

#[cfg(not(target_family = "wasm"))]
pub use globset::GlobSet;
#[cfg(target_family = "wasm")]
pub use small::GlobSet;
