//! The WebAssembly half of the npm package. One instance holds one workspace and its latest prompt,
//! so JavaScript has nothing to free. A failure is thrown as the JSON text of its diagnostics.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]

mod data;
mod failure;
mod host;
mod prompt;
mod request;
mod workspace;

/// A render makes many small allocations, and this is quicker at them than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
