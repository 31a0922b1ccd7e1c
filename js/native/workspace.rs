//! The instance's workspace, and the reports on it.

use std::cell::RefCell;
use std::sync::Arc;

use promptc::{Options, Workspace, ops};
use wasm_bindgen::prelude::*;

use crate::data::Data;
use crate::failure::{Failure, bug};
use crate::host::Disk;
use crate::request::request;

thread_local! {
    static OPENED: RefCell<Option<Workspace>> = const { RefCell::new(None) };
}

pub fn workspace() -> Result<Workspace, Failure> {
    OPENED.with_borrow(Clone::clone).ok_or_else(|| bug("no workspace is open"))
}

#[wasm_bindgen]
pub fn open_folder(
    folder: &str,
    os: &str,
    user_root: Option<String>,
    private_root: bool,
) -> Result<(), Failure> {
    let mut options = Options::new().file_system(Arc::new(Disk)).os(os);
    if let Some(folder) = user_root {
        options = options.user_root(folder);
    }
    if private_root {
        options = options.private_root();
    }
    OPENED.set(Some(Workspace::open_with(folder, options)?));
    Ok(())
}

#[wasm_bindgen]
pub fn open_files(files: &[u8]) -> Result<(), Failure> {
    let files = Data::of(files)?;
    let texts = files.members().iter().filter_map(|(path, text)| Some((path, text.text()?)));
    OPENED.set(Some(Workspace::from_files(texts)?));
    Ok(())
}

#[wasm_bindgen]
pub fn reload() -> Result<(), Failure> {
    OPENED.set(Some(workspace()?.reload()?));
    Ok(())
}

#[wasm_bindgen]
pub fn list(pattern: Option<String>) -> Result<String, Failure> {
    let mut asked = ops::ListRequest::default();
    asked.pattern = pattern;
    Ok(ops::list(&workspace()?, &asked)?.json())
}

#[wasm_bindgen]
pub fn explain(fields: &[u8], pattern: Option<String>) -> Result<String, Failure> {
    let mut asked = ops::ExplainRequest::default();
    (asked.prompt, asked.pattern) = (request(fields)?, pattern);
    Ok(ops::explain(&workspace()?, &asked)?.json())
}

#[wasm_bindgen]
pub fn diff(fields: &[u8], left: Vec<String>, right: Vec<String>) -> Result<String, Failure> {
    let asked = ops::DiffRequest::stacks(request(fields)?, &left, &right);
    Ok(ops::diff(&workspace()?, &asked)?.json())
}
