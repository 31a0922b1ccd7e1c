#![no_main]

use promptc::Request;
use promptc_fuzz::{attempt, in_memory};
use serde_json::json;

// A Jinja file, which can also include, import and extend itself.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let request = Request::new()
        .cfg("a")
        .var("text", "One, twö")
        .var("list", json!([1, 2.5, "c", null]))
        .var("table", json!({ "a": [true], "b": { "c": -1 } }));
    attempt(|| {
        let compiled = in_memory("personas/a.j2", bytes)?.compile(&request);
        Ok(compiled.prompt()?.text().to_owned())
    });
});
