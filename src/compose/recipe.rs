//! The merged entries, with all that can be said of them before any variable has a value.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::arrange;
use super::fingerprint::NamedFiles;
use super::sections::Written;
use crate::config::Settings;
use crate::load::{Memo, Session, Step};
use crate::merge::{Merged, SectionRemoval, Slot};
use crate::origin::Located;
use crate::template::{Prepared, Template};
use crate::text::Text;

pub struct Recipe {
    pub steps: Arc<[Step]>,
    pub slots: Arc<[Slot]>,
    pub settings: Arc<Settings>,
    pub(super) dedup: [bool; 3],
    pub(super) section_removals: Vec<SectionRemoval>,
    pub(super) without: Vec<Text>,
    pub(super) written: Written,
    /// The live slots in prompt order, each with whether it leads.
    pub(super) order: Vec<(usize, bool)>,
    /// Whether any of them takes values or has a condition.
    pub(super) evaluates: bool,
    /// `None` if the recipe serves one request alone.
    pub(super) memos: Option<Memos>,
}

/// What the first request that needs it works out for all others.
pub(super) struct Memos {
    pub by_slot: Vec<EntryMemos>,
    pub prepared: Prepared,
    pub named_files: OnceLock<Arc<NamedFiles>>,
}

#[derive(Default)]
pub(super) struct EntryMemos {
    pub file: Memo<Option<Located<Text>>>,
    /// Whether its text has anything that looks like a template's tag.
    pub has_tags: OnceLock<bool>,
    pub title: OnceLock<Option<Template>>,
    pub attributes: OnceLock<Vec<Option<Template>>>,
    pub to_run: Memo<Arc<Template>>,
    /// For a request that leaves the entry out, and needs only its includes.
    pub left_out: Memo<Option<Arc<Template>>>,
}

/// What `make` gives, from `memo` if it is there already.
pub(super) fn kept<T: Clone>(memo: Option<&OnceLock<T>>, make: impl FnOnce() -> T) -> Cow<'_, T> {
    match memo {
        Some(memo) => Cow::Borrowed(memo.get_or_init(make)),
        None => Cow::Owned(make()),
    }
}

impl Recipe {
    pub fn new(
        steps: Vec<Step>,
        settings: Settings,
        Merged { slots, dedup, section_removals }: Merged,
        without: &[Located<Text>],
        session: &Session<'_>,
    ) -> Self {
        let order = arrange(&slots);
        let mut entries = order.iter().map(|(index, _)| &slots[*index].entry);
        Recipe {
            evaluates: entries.any(|entry| entry.takes_values() || entry.when().is_some()),
            written: Written::of(&slots, &section_removals, &steps, session),
            without: without.iter().map(|pattern| pattern.value.clone()).collect(),
            steps: steps.into(),
            slots: slots.into(),
            settings: Arc::new(settings),
            memos: None,
            dedup,
            section_removals,
            order,
        }
    }

    /// For a snapshot whose files stay as they are.
    pub fn keep_for_later_requests(&mut self) {
        let by_slot = self.slots.iter().map(|_| EntryMemos::default()).collect();
        let prepared = Prepared::new(&self.settings);
        self.memos = Some(Memos { by_slot, prepared, named_files: OnceLock::new() });
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Slot> + Clone {
        self.order.iter().map(|(index, _)| &self.slots[*index])
    }

    /// Where the files behind the fingerprint are kept, unless the request's key chooses one of them.
    pub(super) fn named_files(&self, key: Option<&str>) -> Option<&OnceLock<Arc<NamedFiles>>> {
        let is_keyed = key.is_some() && self.live().any(|it| it.entry.fields.generated.is_some());
        self.memos.as_ref().filter(|_| !is_keyed).map(|memos| &memos.named_files)
    }
}
