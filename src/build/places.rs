//! Where a path from the repository really leads, and whether a build may write there.

use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::workspace::Workspace;

#[derive(Clone)]
pub(super) struct Places {
    pub home: PathBuf,
    pub project: PathBuf,
    /// What each path that has been looked at links to, if anything.
    links: HashMap<PathBuf, Option<PathBuf>>,
}

impl Places {
    pub fn new(workspace: &Workspace) -> Self {
        let home = workspace.snapshot.home().to_owned();
        let project = workspace.snapshot.home_scope().project().unwrap_or(&home).to_owned();
        Places { home, project, links: HashMap::default() }
    }

    /// The real path of one that starts from the workspace. Nothing need exist there.
    pub fn real(&mut self, path: &Path) -> Result<PathBuf> {
        let name = || quoted(&path.to_string_lossy());
        if path.to_str().is_none_or(|text| text.contains('\0')) || path.file_name().is_none() {
            let message = format!("{} cannot be the path of an output", name());
            return Err(
                Diagnostic::error(Code::InvalidValue, message).with_help("name a file, in UTF-8")
            );
        }
        let Some(real) = self.follow(self.home.clone(), path, &mut 0) else {
            let message = format!("the symbolic links of {} form a loop", name());
            return Err(Diagnostic::error(Code::WriteFailed, message));
        };
        let fault = match real.strip_prefix(&self.project) {
            Err(_) => format!("leads outside the project, to {}", real.display()),
            Ok(inside) if inside.iter().any(is_git_folder) => "leads into git's own folder".into(),
            Ok(_) => return Ok(real),
        };
        Err(Diagnostic::error(Code::OutsideProject, format!("{} {fault}", name()))
            .with_help("a build never writes there: choose another path, or remove the link"))
    }

    fn follow(&mut self, mut at: PathBuf, path: &Path, hops: &mut usize) -> Option<PathBuf> {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = at.pop(),
                Component::Prefix(_) | Component::RootDir => at.push(component),
                Component::Normal(name) => {
                    at.push(name);
                    // If `.git` is itself a link, the name must stay in the path to be refused.
                    if is_git_folder(name) {
                        return Some(at);
                    }
                    let link = self.links.entry(at.clone()).or_insert_with(|| at.read_link().ok());
                    if let Some(target) = link.clone() {
                        *hops += 1;
                        if *hops > limits::LINK_HOPS {
                            return None;
                        }
                        at.pop();
                        at = self.follow(at, &target, hops)?;
                    }
                }
            }
        }
        Some(at)
    }
}

/// In every spelling that some file system takes for `.git`.
fn is_git_folder(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    let is_unseen = |sign: &char| matches!(sign, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let seen: String =
        name.chars().take_while(|sign| *sign != ':').filter(|sign| !is_unseen(sign)).collect();
    let seen = seen.trim_end_matches(['.', ' ']);
    seen.eq_ignore_ascii_case(".git") || seen.eq_ignore_ascii_case("git~1")
}
