//! The folders that configuration comes from.

use std::path::{Path, PathBuf};

use super::Options;
use crate::diagnostic::Result;
use crate::source::{Files, layout};
use crate::system::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Builtin,
    User,
    Workspace,
    Private,
    /// `Packages::of_root` says which. It is personal if the user root lists it.
    Package {
        index: usize,
        is_personal: bool,
    },
}

impl Root {
    pub fn name(self) -> &'static str {
        match self {
            Root::Builtin => "builtin",
            Root::User => "user",
            Root::Workspace => "workspace",
            Root::Private => "private",
            Root::Package { .. } => "package",
        }
    }

    pub fn is_package(self) -> bool {
        matches!(self, Root::Package { .. })
    }

    /// Whether teammates and CI lack what comes from it.
    pub fn is_personal(self) -> bool {
        matches!(self, Root::User | Root::Private | Root::Package { is_personal: true, .. })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Roots {
    /// A real path.
    pub user: Option<PathBuf>,
    pub workspace: Option<PathBuf>,
    pub private: Option<PathBuf>,
}

impl Roots {
    pub fn new(files: &Files, options: &Options, workspace: Option<PathBuf>) -> Result<Self> {
        let user = options.user_root.as_ref().map(|user| files.find(&files.cwd.join(user)));
        let user = user.transpose().map_err(|error| {
            error.with_flag_help(
                "that is your user root; to leave it out, pass --no-user",
                "that is your user root; mend it, or open the workspace without it",
            )
        })?;
        let private = match workspace.as_ref().map(|folder| folder.join(layout::PRIVATE)) {
            Some(folder) if options.private_root && files.is(Kind::Folder, &folder)? => {
                Some(folder)
            }
            _ => None,
        };
        let user =
            user.flatten().filter(|found| found.kind == Kind::Folder).map(|found| found.path);
        Ok(Roots { user, workspace, private })
    }

    /// Lowest precedence first, without the packages. Inside the user root, it is the workspace, and counts once.
    pub fn in_order(&self) -> impl Iterator<Item = (Root, &Path)> {
        let user = if self.user == self.workspace { &None } else { &self.user };
        [(Root::User, user), (Root::Workspace, &self.workspace), (Root::Private, &self.private)]
            .into_iter()
            .filter_map(|(root, folder)| Some((root, folder.as_deref()?)))
    }

    /// The personal root that holds a real path, if one does.
    pub fn personal(&self, real: &Path) -> Option<Root> {
        if self.user.is_none() && self.private.is_none() {
            return None;
        }
        let holders = self.in_order().filter(|(_, folder)| real.starts_with(folder));
        let innermost = holders.max_by_key(|(_, folder)| folder.as_os_str().len());
        innermost.map(|(root, _)| root).filter(|root| root.is_personal())
    }
}
