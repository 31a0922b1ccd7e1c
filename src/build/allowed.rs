//! Leaving out of a build's warnings those that `check.allow` accepts.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::request::Request;
use crate::workspace::Workspace;

/// As for `check`, only the workspace's own base has a say.
pub fn without_allowed(workspace: &Workspace, warnings: &Diagnostics) -> Diagnostics {
    let steps = workspace.outline(&Request::default()).steps;
    let own = steps.iter().filter(|step| step.speaks_for_workspace());
    let lists = own.filter_map(|step| step.layer.check.as_ref()?.allow.as_ref());
    let allowed: Vec<&str> = lists.flatten().map(|code| code.as_str()).collect();
    let stays = |found: &&Diagnostic| found.is_error() || !allowed.contains(&found.code());
    warnings.iter().filter(stays).cloned().collect()
}
