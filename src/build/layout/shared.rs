//! The files that a team commits.

use super::draft::Draft;
use super::{always_on, named, outputs, rules};
use crate::build::targets::tool;
use crate::build::{Content, Kind, Output};
use crate::diagnostic::Diagnostics;

/// If an error is added to `diagnostics`, none of the outputs is to be written.
pub fn lay_out(content: &Content, diagnostics: &mut Diagnostics) -> Vec<Output> {
    outputs::of(&place_all(content, diagnostics), diagnostics)
}

pub(super) fn place_all<'a>(content: &'a Content, diagnostics: &mut Diagnostics) -> Draft<'a> {
    let mut draft = Draft::new(content);
    rules::place_stated(&mut draft, diagnostics);
    // The tools with no choice of file go first. The others are given what those files lack.
    for takes_the_rest in [false, true] {
        let mut targets = content.targets.clone();
        targets.retain(|target| tool(*target).takes_the_rest == takes_the_rest);
        for &target in &targets {
            always_on::place(&mut draft, target, diagnostics);
        }
        for &target in &targets {
            rules::place(&mut draft, target, diagnostics);
        }
    }
    for (index, item) in content.items.iter().enumerate() {
        if item.kind != Kind::Rule {
            named::place(&mut draft, index, diagnostics);
        }
    }
    draft
}
