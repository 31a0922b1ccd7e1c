//! `glue WASM FOLDER` does the work of wasm-bindgen's program. That must have the very version of
//! the crate, which one lock file ensures, and most of what it takes to build is not needed here.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [wasm, folder] = arguments.as_slice() else { return Err("usage: glue WASM FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).no_modules(true)?.omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}
