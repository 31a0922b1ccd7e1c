//! What JavaScript does for the engine: `Host` in `src/engine.ts`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use promptc::system::{FileSystem, Kind};
use promptc::{Code, Diagnostic};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// It throws the text of the system's error.
    #[wasm_bindgen(catch)]
    fn ask(question: &str, path: &str, limit: usize) -> Result<Vec<u8>, JsValue>;
    /// It throws the advice for one who has no vocabulary.
    #[wasm_bindgen(catch)]
    fn table(name: &str) -> Result<Vec<u8>, JsValue>;
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        panicked(&format!("a panic at {place}"));
    }));
    promptc::ops::read_vocabulary_with(|name| {
        table(name).map_err(|advice| {
            Diagnostic::error(Code::Usage, "tokens cannot be counted without the vocabulary")
                .with_help(text_of(advice))
        })
    });
}

/// Anything else is a fault, such as a full stack, which the workspace must not remember as an answer.
fn text_of(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| wasm_bindgen::throw_val(thrown))
}

/// The machine's files, as `src/disk.ts` answers for them.
pub struct Disk;

impl Disk {
    fn bytes(&self, question: &str, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        ask(question, &path.to_string_lossy(), limit).map_err(|thrown| {
            let said = text_of(thrown);
            let (code, cause) = said.split_once(": ").unwrap_or(("", &said));
            let kind = match code {
                "ENOENT" => ErrorKind::NotFound,
                "ENOTDIR" => ErrorKind::NotADirectory,
                "EACCES" => ErrorKind::PermissionDenied,
                "EFBIG" => ErrorKind::FileTooLarge,
                _ => ErrorKind::Other,
            };
            io::Error::new(kind, cause)
        })
    }

    fn text(&self, question: &str, path: &Path) -> io::Result<String> {
        String::from_utf8(self.bytes(question, path, 0)?).map_err(io::Error::other)
    }
}

impl FileSystem for Disk {
    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        Ok(kind_of(&self.text("kind", path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let named = |item: &str| {
            let (kind, name) = item.split_once(' ')?;
            Some((name.into(), kind_of(kind)?))
        };
        Ok(self.text("list", folder)?.split('/').filter_map(named).collect())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.bytes("read", path, limit)
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        self.text("link", link).map(PathBuf::from)
    }

    fn is_executable(&self, path: &Path) -> io::Result<bool> {
        Ok(self.text("executable", path)? == "true")
    }
}

fn kind_of(word: &str) -> Option<Kind> {
    match word {
        "file" => Some(Kind::File),
        "folder" => Some(Kind::Folder),
        "link" => Some(Kind::Link),
        "stream" => Some(Kind::Stream),
        _ => None,
    }
}
