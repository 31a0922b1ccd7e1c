//! The order of the blocks.

use crate::config::List;
use crate::merge::Slot;

/// The position that keeps plain text first once the retired key no longer does.
pub const LEADING_POSITION: i64 = -1_000_000;

/// The live slots in prompt order, each with whether it leads: while the retired key holds any entry,
/// plain text comes first whatever the positions. Turns follow all system text.
pub fn arrange(slots: &[Slot]) -> Vec<(usize, bool)> {
    let live = || slots.iter().enumerate().filter(|(_, slot)| slot.is_live());
    let has_sections = live().any(|(_, slot)| slot.list == List::Sections);
    let mut keys: Vec<_> = live()
        .map(|(index, slot)| {
            let leads = has_sections
                && slot.list == List::Prompts
                && slot.entry.is_plain()
                && slot.entry.turn().is_none();
            (
                slot.entry.turn().is_some(),
                !leads,
                slot.entry.position(),
                slot.list,
                slot.rank,
                index,
            )
        })
        .collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, trails, .., index)| (index, !trails)).collect()
}

#[cfg(test)]
mod tests {
    use super::arrange;
    use crate::config::{Layer, Separator};
    use crate::diagnostic::Diagnostics;
    use crate::load::Role;
    use crate::merge::{Fold, Protection, SeparatorRule};
    use crate::origin::Source;
    use crate::syntax::Format;

    fn order(assistant: &str) -> String {
        let (mut fold, faults) = (Fold::default(), &mut Diagnostics::default());
        let source = Source::argument("test", &format!("[assistant]\n{assistant}"));
        fold.apply(&Layer::parse(&source, Format::Toml, faults), Role::First, Protection::Enforced);
        let slots = fold.finish(&[], faults).slots;
        arrange(&slots)
            .iter()
            .filter_map(|(index, _)| slots[*index].entry.content())
            .map(|text| text.trim())
            .collect()
    }

    #[test]
    fn position_decides_then_the_list_then_the_order_written() {
        let text = "instructions = [{ description = 'e' }, { description = 'a', position = -2 }]
            system_prompt_sections = ['d']
            system_prompts = [{ content = 'f', position = 1 }, 'b', 'c']";
        assert_eq!(order(text), "abcdef");
    }

    #[test]
    fn plain_text_leads_only_beside_the_retired_key() {
        let plain = "system_prompts = [{ id = 'text.a', content = 'a', position = 9 }, 'b']";
        assert_eq!(order(plain), "ba");
        assert_eq!(order(&format!("{plain}\nsystem_prompt_sections = ['c']")), "abc");
    }

    #[test]
    fn of_two_separators_that_meet_the_later_layers_wins() {
        let line =
            |is_after, step| SeparatorRule { separator: Separator::Line, is_after, step, turn: 0 };
        let space =
            |is_after, step| SeparatorRule { separator: Separator::Space, is_after, step, turn: 0 };
        assert_eq!(SeparatorRule::between(line(true, 2), space(false, 1)), Separator::Line);
        assert_eq!(SeparatorRule::between(line(true, 1), space(false, 2)), Separator::Space);
        assert_eq!(SeparatorRule::between(line(true, 1), space(true, 2)), Separator::Line);
        assert_eq!(SeparatorRule::between(line(false, 1), space(true, 2)), Separator::Paragraph);
    }
}
