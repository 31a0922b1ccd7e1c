//! A persona that lacks an input which all the others set. Its `example` would hide that.

use foldhash::{HashMap, HashSet};

use super::lint::{Lint, LintCheck};
use super::stack::{Stack, Stacks, has_variable};
use crate::config::Input;
use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity};
use crate::load::{Stage, Step};
use crate::variants;
use crate::workspace::Workspace;

pub const LINT: Lint = Lint {
    code: Code::Lint("forgotten-input"),
    severity: Severity::Warning,
    summary: "A persona needs an input and does not set it, although all the other personas do.",
    check: LintCheck::Workspace(check),
};

/// One persona that sets an input is no custom: the rest may get it from the caller.
const FEWEST_OTHERS: usize = 2;

fn check<'a>(all: &'a Stacks<'_>) -> Vec<(&'a Stack, Diagnostic)> {
    let personas = &all.personas;
    // The base's own file, and a persona that others build on, leave values to those others.
    let steps = personas.iter().flat_map(|persona| &persona.steps);
    let foundations: HashSet<&str> =
        steps.filter(|step| step.depth > 0 || step.stage == Stage::Base).map(file_of).collect();
    let leaf = |stack| own_step(stack).filter(|step| !foundations.contains(file_of(step)));

    // By input: the personas that set it, and the files of those that do not.
    let mut tally: HashMap<&str, (Vec<&Stack>, Vec<&str>)> = HashMap::default();
    for persona in personas {
        let Some(step) = own_step(persona) else { continue };
        for (name, input) in &persona.settings.inputs {
            let (setters, lacking) = tally.entry(name.as_str()).or_default();
            if is_set(name, input, persona) {
                setters.push(persona);
            } else if leaf(persona).is_some() && !step.root.is_personal() {
                lacking.push(file_of(step));
            }
        }
    }
    let mut found = Vec::new();
    for stack in all.chosen() {
        let Some(step) = leaf(stack) else { continue };
        for (name, input) in &stack.settings.inputs {
            let Some((setters, lacking)) = tally.get(name.as_str()) else { continue };
            // With nothing to stand in for the value, the compile has already failed.
            let is_hidden = input.example.is_some() || variants::values(input).is_some();
            if is_hidden
                && !is_set(name, input, stack)
                && setters.len() >= FEWEST_OTHERS
                && lacking.iter().all(|file| *file == file_of(step))
                && needs(name, input, stack, all.workspace)
            {
                found.push((stack, warning(name, input, step, setters)));
            }
        }
    }
    found
}

fn file_of(step: &Step) -> &str {
    &step.layer.source.name
}

/// The file that the overlay names. A shared one goes before a personal addition to it.
fn own_step(stack: &Stack) -> Option<&Step> {
    let named = || stack.steps.iter().rev().filter(|step| step.depth == 0);
    let last = named().next()?;
    let is_shared = |step: &&Step| step.stage == Stage::Overlay && !step.root.is_personal();
    Some(named().find(is_shared).unwrap_or(last))
}

fn is_set(name: &str, input: &Input, stack: &Stack) -> bool {
    input.default.is_some()
        || input.file.is_some()
        || has_variable(&stack.settings, name)
        || stack.request.runtime.vars.iter().any(|flag| flag.variable() == name)
}

/// Whether some variant fails without this input, when all the others have a value.
fn needs(name: &str, input: &Input, stack: &Stack, workspace: &Workspace) -> bool {
    let mut others = stack.settings.clone();
    others.inputs.shift_remove(name);
    let mut request = stack.request.clone();
    request.runtime.key.get_or_insert_with(|| "example".to_owned());
    let given = &stack.request.runtime.vars;
    let mut examples = Vec::new();
    for (other, declared) in &others.inputs {
        let example = declared.example.as_ref().filter(|_| !is_set(other, declared, stack));
        examples.extend(example.map(|example| variants::flag(other, example)));
    }
    let is_about_input = |error: &Diagnostic| {
        let mut places = error.places.iter().map(|place| place.origin.location());
        error.code == Code::MissingInput && places.any(|place| place == input.origin.location())
    };
    variants::of(&others, given, &mut Diagnostics::default()).iter().any(|variant| {
        request.runtime.vars =
            examples.iter().chain(&variant.flags).chain(given).cloned().collect();
        let errors = workspace.compile(&request).into_result().err();
        errors.is_some_and(|errors| errors.iter().any(is_about_input))
    })
}

fn warning(name: &str, input: &Input, step: &Step, setters: &[&Stack]) -> Diagnostic {
    let source = &step.layer.source;
    let message = format!(
        "this persona does not set the input {}, and the other {} do",
        quoted(name),
        grouped(setters.len())
    );
    LINT.finding(message)
        .at(&source.at(source.line_span(1).unwrap_or_default()), "no value for it here")
        .at(&input.origin, "declared here")
        .with_flag_help(
            format!("set `vars.{name}`; until then, `render` needs `--var {name}=…`"),
            &format!("set `vars.{name}`; until then, each request must give it"),
        )
}
