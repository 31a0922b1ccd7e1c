//! Trying a condition or a template on its own, outside any prompt.

use super::evaluator::Evaluator;
use super::runtime::Runtime;
use super::sandbox::outline;
use super::sandbox::program::{CONDITION_OPENING, Program, as_template};
use super::var_flag::VarFlag;
use super::{Includer, Template, fault};
use crate::config::{Settings, is_jinja};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::load::Session;
use crate::order::Order;
use crate::origin::Located;
use crate::text::Text;

/// The variables and functions that a condition names, sorted. `None` if it is malformed.
pub fn names_in_condition(when: &str) -> Option<Vec<String>> {
    let mut names: Vec<String> =
        outline::variables_in(&as_template(when)).ok()?.into_iter().collect();
    names.order();
    Some(names)
}

/// Whether a condition holds with these variables alone. `None` if it fails.
pub fn holds_with(when: &Located<Text>, vars: Vec<VarFlag>, session: &Session<'_>) -> Option<bool> {
    let (settings, runtime) = (Settings::default(), Runtime { vars, ..Runtime::default() });
    Evaluator::new(&settings, &runtime, None, session, &mut Diagnostics::default()).holds(when).ok()
}

/// Refuses a template that cannot run whatever the variables are. It reads the files that it includes.
pub fn ensure_template_parses(text: Located<Text>, session: &Session<'_>) -> Result<()> {
    if !is_jinja(&text.origin.source) {
        Program::of_template(&text).map_err(|error| fault::malformed(&error, &text))?;
    }
    unloadable_files(&Includer::new(session).resolve(text)?).next().map_or(Ok(()), Err)
}

/// A Jinja file fails for one of these only if a run gets to the tag.
fn unloadable_files(template: &Template) -> impl Iterator<Item = Diagnostic> {
    let faults = template.links.iter().flat_map(|links| links.named().faults);
    faults.map(|(fault, name)| fault.at(&template.locate(name), "named here"))
}

pub fn ensure_condition_parses(when: &Located<Text>) -> Result<()> {
    Program::of_condition(when).map(drop).map_err(|error| fault::malformed(&error, when))
}

/// What would stop a template or a condition in any of its branches, whatever the variables are.
pub fn faults_in_any_branch(code: &Template, is_expression: bool) -> Vec<Diagnostic> {
    if let Some(links) = &code.links {
        let unknown = links.unknown_names().into_iter();
        let unknown = unknown.map(|(error, range)| fault::foreseen(&error, code, range));
        return unloadable_files(code).chain(unknown).collect();
    } else if is_jinja(&code.text.origin.source) {
        // It could not be linked, and the compile says why.
        return Vec::new();
    }
    let (program, shift) = match is_expression {
        true => (Program::of_condition(&code.text), CONDITION_OPENING.len()),
        false => (Program::of_template(&code.text), 0),
    };
    let unknown = match program {
        Ok(program) => program.unknown_names(),
        Err(error) => return vec![fault::malformed(&error, &code.text)],
    };
    let found = unknown.into_iter().map(|(error, range)| {
        let range = range.start.saturating_sub(shift)..range.end.saturating_sub(shift);
        fault::foreseen(&error, code, range)
    });
    found.collect()
}
