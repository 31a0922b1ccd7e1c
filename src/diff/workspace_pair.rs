//! One workspace at two times: a git revision and the working tree, or any two workspaces.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::similarity::renames;
use super::{Presence, PromptPair};
use crate::compose::Prompt;
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Overlay, Stage};
use crate::partials::whole_personas;
use crate::request::Request;
use crate::template::Mode;
use crate::workspace::Workspace;

pub struct WorkspacePair {
    /// Where `then` comes from, if from git.
    revision: Option<String>,
    pub(super) request: Request,
    pub(super) then: Workspace,
    pub(super) now: Workspace,
}

impl WorkspacePair {
    pub fn new(mut request: Request, then: Workspace, now: Workspace) -> Self {
        request.runtime.mode = Mode::Sampled;
        WorkspacePair { revision: None, request, then, now }
    }

    pub fn since_revision(request: Request, revision: &str, now: &Workspace) -> Result<Self> {
        let then = now.at_revision(revision)?;
        let now = now.beside(&then)?;
        let revision = Some(revision.to_owned());
        Ok(WorkspacePair { revision, ..WorkspacePair::new(request, then, now) })
    }

    /// What a review of the whole workspace compares: the base, and each persona of either time.
    pub fn base_and_personas(&self) -> Result<Vec<(String, Option<Overlay>)>> {
        let names: BTreeSet<String> =
            whole_personas(&self.then)?.into_iter().chain(whole_personas(&self.now)?).collect();
        let personas = names.into_iter().map(|name| (name.clone(), Some(Overlay::Name(name))));
        Ok(std::iter::once(("base".to_owned(), None)).chain(personas).collect())
    }

    /// By its new name, the old name of each persona that was renamed.
    pub(super) fn renamed_personas(&self) -> HashMap<String, String> {
        let [before, after] = [&self.then, &self.now]
            .map(|side| BTreeSet::from_iter(side.personas().unwrap_or_default()));
        let with_text = |workspace: &Workspace, name: &String| {
            let request = self.request.with([Overlay::Name(name.clone())]);
            let steps = workspace.compile(&request).into_result().ok()?.steps;
            let own = steps.iter().rfind(|step| step.depth == 0 && step.stage == Stage::Overlay)?;
            Some((name.clone(), own.layer.source.text.clone()))
        };
        let gone = before.difference(&after).filter_map(|name| with_text(&self.then, name));
        let new = after.difference(&before).filter_map(|name| with_text(&self.now, name));
        renames(&Vec::from_iter(gone), new)
    }

    /// Where git says that the disk keeps no modes, as on Windows, each script would seem changed.
    pub(super) fn can_compare_modes(&self) -> bool {
        let git = self.now.git().ok().flatten();
        git.is_none_or(|git| git.trusts_file_modes())
    }

    /// A subject's prompts when no variant is chosen.
    pub(super) fn compile(
        &self,
        name: &str,
        presence: Presence,
        [old, new]: [&Request; 2],
        is_one_of_all: bool,
    ) -> Result<PromptPair, Diagnostics> {
        let side = |workspace: &Workspace, request, absent| {
            if presence == absent {
                Ok(Prompt::default())
            } else {
                workspace.compile(request).into_result()
            }
        };
        let right = side(&self.now, new, Presence::Deleted)?;
        let (presence, left) = match side(&self.then, old, Presence::Added) {
            Ok(left) => (presence, left),
            // Among many, one that was broken must not fail the very change that mends it.
            Err(_) if is_one_of_all && presence == Presence::Deleted => {
                (presence, Prompt::default())
            }
            Err(_) if is_one_of_all => (Presence::Repaired, Prompt::default()),
            Err(errors) => {
                let when = match &self.revision {
                    Some(revision) => format!("this is in the files as they were at {revision}"),
                    None => "this is in the earlier workspace".to_owned(),
                };
                return Err(errors.iter().map(|error| error.clone().with_help(&when)).collect());
            }
        };
        Ok(PromptPair { name: name.to_owned(), presence, left, right })
    }
}
