//! `build.exclude`: the sources that a build leaves out.

use globset::Glob;

use super::listed_source::{ListedSource, OURS, rank_of};
use crate::config::Build;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::origin::Located;
use crate::source::GlobSet;
use crate::text::Text;
use crate::workspace::Workspace;

pub(super) fn leave_out(
    workspace: &Workspace,
    build: &Build,
    all: &mut Vec<ListedSource>,
    diagnostics: &mut Diagnostics,
) {
    let Some(patterns) = &build.exclude else { return };
    let names: Vec<String> = all.iter().map(|source| source.address()).collect();
    let mut is_left_out = vec![false; all.len()];
    for written in patterns.iter().filter(|written| !is_of_another_build(workspace, written)) {
        let glob = Glob::new(written).ok().and_then(|glob| GlobSet::new([glob]).ok());
        // A package has no say over what comes after it, and we may not have taken all that it names.
        let rank = rank_of(workspace, &written.origin);
        let has_package = rank != OURS;
        let mut has_match = has_package;
        for (index, (source, name)) in all.iter().zip(&names).enumerate() {
            let name = match name.split_once(':') {
                Some((_, own))
                    if has_package && source.rank() == rank && !written.contains(':') =>
                {
                    own
                }
                _ => name,
            };
            let is_named =
                name == written.as_str() || glob.as_ref().is_some_and(|glob| glob.is_match(name));
            if is_named && source.rank() <= rank {
                diagnostics.extend(source.refusal("excluded", &written.origin));
                (is_left_out[index], has_match) = (true, true);
            }
        }
        // If the source has a new name, it would come back unasked.
        if !has_match {
            let message = format!("{} is no source of this build", quoted(written));
            let longer = names.iter().find(|name| name.ends_with(written.as_str()));
            let error = Diagnostic::error(Code::UnknownName, message)
                .at(&written.origin, "this excludes nothing");
            let error = match longer {
                Some(name) => error.with_help(format!("did you mean {}?", quoted(name))),
                None => error.suggest(written, names.iter().map(String::as_str)),
            };
            diagnostics.push(error.with_help(
                "write the kind and the name, as in `rules/legacy` or `org:skills/pdf`, or delete this",
            ));
        }
    }
    let mut is_left_out = is_left_out.into_iter();
    all.retain(|_| is_left_out.next() != Some(true));
}

/// The user root's list is for the build of the user root.
fn is_of_another_build(workspace: &Workspace, written: &Located<Text>) -> bool {
    let (snapshot, path) = (&workspace.snapshot, written.origin.source.path.as_deref());
    let user = snapshot.user_root().filter(|user| !snapshot.home().starts_with(user));
    user.zip(path).is_some_and(|(user, path)| path.starts_with(user))
}
