//! What a call throws.

use promptc::{Code, Diagnostic, Diagnostics};
use serde::Serialize;
use wasm_bindgen::JsValue;

pub struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure(vec![error])
    }
}

impl From<Diagnostics> for Failure {
    fn from(all: Diagnostics) -> Self {
        Failure(all.iter().cloned().collect())
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        json(failure.0).into()
    }
}

pub fn bug(cause: &str) -> Failure {
    Diagnostic::error(Code::Internal, format!("this is a bug in promptc: {cause}")).into()
}

pub fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}
