#![no_main]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;

use promptc_fuzz::{folder, folder_with, run_in};
use rustix::io::dup;
use rustix::stdio::{dup2_stdin, dup2_stdout};
use serde_json::value::RawValue;

const GREETER: &str = "---\ntemplate: true\n---\nHello {{ who }}.\n";
const GOOD: &[u8] = br#"{"id": 0, "cfg": ["greeter"], "vars": {"who": "you"}}"#;

// Each line gets one answer, and no line changes the answer to a later request.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fs::write(folder().join("personas/greeter.md"), GREETER).unwrap();
    let requests = [GOOD, bytes, GOOD].join(&b'\n');
    let output = serve(&requests);
    let answers: Vec<&str> = output.lines().collect();
    assert_eq!(answers.len(), requests.split(|byte| *byte == b'\n').count());
    for answer in &answers {
        // Raw, since an `id` may be nested deeper or be larger than serde_json's values allow.
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(answer).unwrap();
        let outcomes = ["text", "error", "reloaded"].map(|key| members.contains_key(key));
        assert_eq!(outcomes.iter().filter(|is_there| **is_there).count(), 1, "{answer}");
        assert!(members.contains_key("id"), "{answer}");
    }
    assert!(answers[0].contains("Hello you."), "{}", answers[0]);
    assert_eq!(answers.first(), answers.last());
});

/// The server runs in this process, where the fuzzer sees it, with files for its input and output.
fn serve(requests: &[u8]) -> String {
    let streams = folder_with(&[("in", requests)]);
    let (input, output) = (streams.path().join("in"), streams.path().join("out"));
    let (own_input, own_output) = (dup(io::stdin()).unwrap(), dup(io::stdout()).unwrap());
    dup2_stdin(File::open(input).unwrap()).unwrap();
    dup2_stdout(File::create(&output).unwrap()).unwrap();
    let ended_well = run_in(folder(), &["serve"]);
    dup2_stdin(own_input).unwrap();
    dup2_stdout(own_output).unwrap();
    assert!(ended_well);
    fs::read_to_string(output).unwrap()
}
