//! What WebAssembly leaves out unless it is asked for.

/// Reviews, and what `check` and `explain` say of a build. No request needs their code.
pub const HAS_REVIEWS: bool = cfg!(any(feature = "reviews", not(target_family = "wasm")));
