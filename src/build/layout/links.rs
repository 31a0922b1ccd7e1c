//! The error for instruction files that are one file through a link, and must hold different texts.

use super::draft::Draft;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};

pub(super) fn check(draft: &Draft<'_>, diagnostics: &mut Diagnostics) {
    for file in &draft.files {
        for entry in file.entries.iter().map(|at| &draft.entries.all[*at]) {
            let is_meant = |path: &str| {
                file.asked.iter().any(|(name, by)| name == path && entry.targets.contains(by))
            };
            let with = file.asked.iter().find(|(path, _)| is_meant(path));
            let without = file.asked.iter().find(|(path, _)| !is_meant(path));
            let Some(((one, _), (other, target))) = with.zip(without) else { continue };
            let (one, other, target) = (quoted(one), quoted(other), target.name());
            let message = format!("{one} and {other} are one file, but their texts differ");
            diagnostics.push(
                Diagnostic::error(Code::OutputClash, message)
                    .at(&entry.passage.origin, format!("this is for {one}, and not for {target}"))
                    .with_help(format!("let {target} have it too, by its `targets` or its `when`"))
                    .with_help("or remove the link, and the build writes both"),
            );
        }
    }
}
