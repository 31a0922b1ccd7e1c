//! Which new persona is one that is gone, under another name.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::RevisionPair;
use super::similarity::{hashed, share};
use crate::load::{Overlay, Stage};
use crate::workspace::Workspace;

/// The share of words that the two personas' own files must have in common.
const LEAST_ALIKE: f32 = 0.5;

/// By its new name, the old name of each persona that was renamed.
pub(super) fn renames(pair: &RevisionPair<'_>) -> HashMap<String, String> {
    let [before, after] = [&pair.then, &pair.now]
        .map(|side| BTreeSet::from_iter(side.personas().unwrap_or_default()));
    let words = |workspace: &Workspace, name: &String| {
        let request = pair.request.with([Overlay::Name(name.clone())]);
        let prompt = workspace.compile(&request).into_result().ok()?;
        let own = prompt.steps.iter().rfind(|step| step.depth == 0 && step.stage == Stage::Overlay);
        let words = own?.layer.source.text.split(|next: char| !next.is_alphanumeric());
        Some((name.clone(), hashed(words.filter(|word| !word.is_empty()))))
    };
    let gone = Vec::from_iter(before.difference(&after).filter_map(|name| words(&pair.then, name)));
    let new = after.difference(&before).filter(|_| !gone.is_empty());
    let mut scored = Vec::new();
    for (name, words) in new.filter_map(|name| words(&pair.now, name)) {
        for (old_name, old_words) in &gone {
            let score = share(old_words, &words, LEAST_ALIKE);
            scored.extend((score > LEAST_ALIKE).then(|| (score, name.clone(), old_name)));
        }
    }
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut renames, mut taken) = (HashMap::default(), BTreeSet::new());
    for (_, name, old_name) in scored {
        if !renames.contains_key(&name) && taken.insert(old_name) {
            renames.insert(name, old_name.clone());
        }
    }
    renames
}
