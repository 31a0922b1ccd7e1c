//! The configuration files under a folder.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{Files, Found, ReadScope};
use crate::diagnostic::{Code, Diagnostic, Result, wording};
use crate::limits;
use crate::order::Order;
use crate::syntax::Format;
use crate::system::Kind;

pub struct Walked {
    /// From the folder that the walk began in, through any links.
    pub relative: PathBuf,
    /// An error for a link that leads nowhere, or to a folder outside the scope.
    pub found: Result<Found>,
    /// It is such a folder, so what it holds is unknown.
    pub is_barred_folder: bool,
}

/// Files with a known extension, at most `depth` names down, and no hidden ones.
pub fn walk(files: &Files, top: &Path, depth: usize, scope: &ReadScope) -> Result<Vec<Walked>> {
    walk_taking(files, top, depth, scope, |name, is_folder| {
        !is_hidden(name) && (is_folder || Format::of(name).is_some())
    })
}

pub fn is_hidden(name: &Path) -> bool {
    name.as_os_str().as_encoded_bytes().starts_with(b".")
}

/// `takes` is asked about each name, and told whether it is a folder's. The files are sorted
/// bytewise by path. Each real folder is entered once, so links cannot loop.
pub fn walk_taking(
    files: &Files,
    top: &Path,
    depth: usize,
    scope: &ReadScope,
    takes: impl Fn(&Path, bool) -> bool,
) -> Result<Vec<Walked>> {
    let mut walked = Vec::new();
    let mut entered = HashSet::from_iter([top.to_owned()]);
    let mut pending = vec![(PathBuf::new(), top.to_owned(), depth)];
    // Links wait, so that a folder reached both ways goes by its own name.
    let mut linked = Vec::new();
    let mut names_seen = 0;
    while let Some((relative, folder, depth)) = pending.pop() {
        let names = files.list(&folder)?;
        names_seen += names.len();
        if names_seen > limits::WALKED_NAMES {
            let (top, limit) = (files.show(top), wording::grouped(limits::WALKED_NAMES));
            return Err(Diagnostic::error(
                Code::TooLarge,
                format!("{top} holds over the limit of {limit} names"),
            )
            .with_help("name a folder further down"));
        }
        for (name, kind) in names.iter() {
            let (name, kind) = (Path::new(name), *kind);
            let (as_folder, as_file) = (takes(name, true), takes(name, false));
            if !as_folder && !as_file {
                continue;
            }
            let (relative, path) = (relative.join(name), folder.join(name));
            let found = match kind {
                Kind::Link => follow(files, &path),
                kind => Ok(Found::new(path, kind).reached_as(&relative)),
            };
            match found {
                Ok(Found { kind: Kind::Folder, .. }) if depth <= 1 || !as_folder => {}
                Ok(Found { kind: Kind::Folder, path, .. }) if kind == Kind::Link => {
                    match scope.ensure_contains(&Found::new(path.clone(), Kind::Folder)) {
                        Ok(()) => linked.push((relative, path, depth - 1)),
                        Err(refusal) => walked.push(Walked {
                            relative,
                            found: Err(refusal),
                            is_barred_folder: true,
                        }),
                    }
                }
                Ok(Found { kind: Kind::Folder, path, .. }) => {
                    let is_new = entered.insert(path.clone());
                    pending.extend(is_new.then_some((relative, path, depth - 1)));
                }
                found if as_file => {
                    walked.push(Walked { relative, found, is_barred_folder: false })
                }
                _ => {}
            }
        }
        if pending.is_empty() {
            linked.order_by(|a, b| a.0.cmp(&b.0));
            pending.extend(linked.drain(..).filter(|(_, path, _)| entered.insert(path.clone())));
        }
    }
    walked.order_by(|a, b| a.relative.as_os_str().cmp(b.relative.as_os_str()));
    Ok(walked)
}

fn follow(files: &Files, link: &Path) -> Result<Found> {
    files.find(link)?.ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("{} is a link to nothing", files.show(link)))
            .with_help("mend the link, or remove it")
    })
}
