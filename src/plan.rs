//! What no variable changes about a prompt. An open workspace works it out once for each stack.

use std::sync::Arc;

use crate::cache::{BoundedCache, CacheKey};
use crate::compose::Recipe;
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::load::{Overlay, Progress, Selection, Session};
use crate::near_misses::HarmlessNames;
use crate::request::Request;
use crate::template::Mode;

/// About what a plan takes for an entry, and for a byte of its files once they are templates or data.
const BYTES_PER_SLOT: usize = 4096;
const BYTES_PER_BYTE_READ: usize = 4;

pub struct Plan {
    pub recipe: Recipe,
    /// Those of loading and merging, and what was read for that.
    pub warnings: Diagnostics,
    pub progress: Progress,
    pub harmless_names: HarmlessNames,
}

impl Plan {
    pub fn new(mut recipe: Recipe, warnings: Diagnostics, session: &Session<'_>) -> Self {
        recipe.keep_for_later_requests();
        let (progress, harmless_names) = (session.progress(), HarmlessNames::default());
        Plan { recipe, warnings, progress, harmless_names }
    }
}

pub struct Plans(BoundedCache<Arc<Plan>>);

impl Default for Plans {
    fn default() -> Self {
        Plans(BoundedCache::new(limits::PLAN_CACHE_BYTES))
    }
}

impl Plans {
    /// `None` unless names alone say what the request's stack is, as they do for an application.
    pub fn key_of(request: &Request) -> Option<CacheKey> {
        let Request { selection, conversation, without, runtime, faults, .. } = request;
        let Selection { overlays, settings_only: 0, on_top: _, no_base: false } = selection else {
            return None;
        };
        let is_usual = runtime.mode == Mode::Real && runtime.target.is_none();
        if !is_usual || conversation.is_some() || faults.iter().next().is_some() {
            return None;
        }
        let mut key = CacheKey::default();
        for overlay in overlays {
            let Overlay::Requested(name) = overlay else { return None };
            key.add_text(name);
        }
        key.end_list();
        without.iter().for_each(|pattern| key.add_text(pattern));
        Some(key)
    }

    pub fn get(&self, key: &CacheKey) -> Option<Arc<Plan>> {
        self.0.get(key.bytes())
    }

    pub fn may_hold(recipe: &Recipe) -> bool {
        bytes_of(recipe) <= limits::PLAN_CACHE_BYTES
    }

    /// The session has made a whole prompt by it.
    pub fn keep(&self, key: &CacheKey, plan: Plan, session: &Session<'_>) {
        let bytes = bytes_of(&plan.recipe) + session.most_bytes_read() * BYTES_PER_BYTE_READ;
        self.0.insert(key.bytes(), Arc::new(plan), bytes);
    }
}

fn bytes_of(recipe: &Recipe) -> usize {
    (recipe.slots.len() + recipe.steps.len()) * BYTES_PER_SLOT + limits::HARMLESS_NAME_BYTES
}
