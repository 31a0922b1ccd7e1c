//! What the layers ask of sections.

use crate::merge::{SectionRemoval, Slot};
use crate::order::Order;
use crate::origin::{Located, Origin};
use crate::section::SectionAction;
use crate::text::Text;

/// A change that has yet to find its section.
pub(super) struct Wish<'a> {
    pub action: SectionAction,
    pub address: &'a Located<Text>,
    pub patch: Option<usize>,
    /// It can reach this many slots, from the first.
    pub slots: usize,
    pub step: usize,
    pub may_miss: bool,
}

impl<'a> Wish<'a> {
    /// In the order of the layers.
    pub fn all(slots: &'a [Slot], removals: &'a [SectionRemoval]) -> Vec<Self> {
        let removals = removals.iter().map(|removal| Wish {
            action: SectionAction::Remove,
            address: &removal.address,
            patch: None,
            slots: removal.slots,
            step: removal.step,
            may_miss: removal.may_miss,
        });
        let patches = slots.iter().enumerate().filter_map(|(index, slot)| {
            let (action, address) = slot.entry.section().filter(|_| slot.is_live())?;
            let (patch, may_miss) = (Some(index), slot.restores.is_some());
            Some(Wish { action, address, patch, slots: index, step: slot.step, may_miss })
        });
        let mut all = Vec::from_iter(removals.chain(patches));
        all.order_by_key(|wish| (wish.slots, wish.patch));
        all
    }

    /// Whether the slot's present text was there when this was asked.
    pub fn reaches(&self, index: usize, slots: &[Slot]) -> bool {
        let mut restored = std::iter::successors(Some(index), |index| slots[*index].restores);
        restored.any(|index| index < self.slots && self.follows(slots[index].text_step))
    }

    /// A layer's removals come before its entries.
    pub fn follows(&self, step: usize) -> bool {
        step < self.step || (step == self.step && self.patch.is_some())
    }

    pub fn origin(&self) -> &Origin {
        &self.address.origin
    }
}
