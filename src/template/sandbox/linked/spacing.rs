//! Jinja2's white space around tags. MiniJinja's own differs in `raw` and in what counts as a space.

use std::ops::Range;

use crate::template::sandbox::python::is_space;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spacing {
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
}

impl Spacing {
    /// What is written of the text between two tags.
    pub(super) fn kept(self, file: &str, range: Range<usize>) -> &str {
        let (before, after) = (&file[..range.start], &file[range.end..]);
        let mut text = &file[range];
        let mut starts_line = before.is_empty();
        if ["-%}", "-#}", "-}}"].iter().any(|end| before.trim_end().ends_with(end)) {
            text = text.trim_start_matches(is_space);
        } else if self.trim_blocks
            && let Some(tag) = before.strip_suffix("%}").or(before.strip_suffix("#}"))
            && !tag.ends_with('+')
            && !(before.ends_with("%}") && opens_raw(tag))
            && let Some(rest) = text.strip_prefix('\n')
        {
            (text, starts_line) = (rest, true);
        }
        if ["{%-", "{#-", "{{-"].iter().any(|start| after.trim_start().starts_with(start)) {
            return text.trim_end_matches(is_space);
        }
        let tag = after.strip_prefix("{%").or(after.strip_prefix("{#"));
        let line = text.rfind('\n').map(|at| at + 1).or(starts_line.then_some(0));
        match line.filter(|_| self.lstrip_blocks && tag.is_some_and(|it| !it.starts_with('+'))) {
            Some(line) if text[line..].chars().all(is_space) => &text[..line],
            _ => text,
        }
    }
}

/// `tag` is all that stands before a `%}`.
fn opens_raw(tag: &str) -> bool {
    let opening = tag.trim_end().strip_suffix("raw").map(str::trim_end);
    opening.is_some_and(|opening| opening.trim_end_matches(['-', '+']).ends_with("{%"))
}
