//! Rendering, and what can be asked of the latest prompt. A render pays only for its text.

use std::cell::RefCell;

use promptc::Prompt;
use wasm_bindgen::prelude::*;

use crate::data::Data;
use crate::failure::{Failure, bug, json};
use crate::request::request;
use crate::workspace::workspace;

thread_local! {
    static LATEST: RefCell<Option<Prompt>> = const { RefCell::new(None) };
}

fn of_latest<T>(ask: impl FnOnce(&Prompt) -> Result<T, Failure>) -> Result<T, Failure> {
    LATEST.with_borrow(|latest| ask(latest.as_ref().ok_or_else(|| bug("nothing was rendered"))?))
}

#[wasm_bindgen]
pub fn render(fields: &[u8]) -> Result<JsValue, Failure> {
    LATEST.set(None);
    let prompt = workspace()?.compile(&request(fields)?).into_result()?;
    let text = JsValue::from_str(prompt.text());
    LATEST.set(Some(prompt));
    Ok(text)
}

#[wasm_bindgen]
pub fn tokens() -> Result<usize, Failure> {
    of_latest(|prompt| Ok(promptc::ops::tokens_of(prompt)?))
}

#[wasm_bindgen]
pub fn fingerprint() -> Result<String, Failure> {
    of_latest(|prompt| Ok(prompt.fingerprint()))
}

#[wasm_bindgen]
pub fn messages() -> Result<String, Failure> {
    of_latest(|prompt| Ok(json(Vec::from_iter(prompt.messages()))))
}

#[wasm_bindgen]
pub fn warnings() -> Result<String, Failure> {
    of_latest(|prompt| Ok(json(Vec::from_iter(prompt.warnings().iter()))))
}

#[wasm_bindgen]
pub fn dropped() -> Result<String, Failure> {
    of_latest(|prompt| {
        let all = prompt.dropped().iter().map(|one| (one.name(), one.index(), one.tokens()));
        Ok(json(Vec::from_iter(all)))
    })
}

/// What `render --format json` prints.
#[wasm_bindgen]
pub fn record() -> Result<String, Failure> {
    of_latest(|prompt| Ok(prompt.json()))
}

#[wasm_bindgen]
pub fn view(format: &str) -> Result<String, Failure> {
    of_latest(|prompt| Ok(json(prompt.view(format)?)))
}

#[wasm_bindgen]
pub fn patch(format: &str, shown: &[u8]) -> Result<String, Failure> {
    of_latest(|prompt| Ok(json(prompt.patch(format, Data::of(shown)?)?)))
}
