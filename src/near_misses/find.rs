//! Looking through one prompt's scripts and settings for near misses.

use super::elsewhere::Elsewhere;
use super::harmless::HarmlessNames;
use super::names;
use super::variables::Judge;
use crate::config::{Input, Settings};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, KnownNames, is_slip};
use crate::load::{Session, Step};
use crate::merge::Slot;
use crate::syntax::Node;
use crate::template::{Compared, Mode, Runtime, Script, comparisons_in};

/// Fails with the errors, or else gives the warnings.
pub fn refuse(
    slots: &[Slot],
    steps: &[Step],
    settings: &Settings,
    runtime: &Runtime,
    session: &Session<'_>,
    harmless: Option<&HarmlessNames>,
) -> Result<Diagnostics, Diagnostics> {
    let mut found = Diagnostics::default();
    if runtime.mode == Mode::Literal {
        return Ok(found);
    }
    in_tools(settings, runtime, &mut found);
    in_generators(slots, settings, runtime, session, &mut found);
    let has_names =
        !settings.inputs.is_empty() || !settings.vars.is_empty() || !runtime.vars.is_empty();
    if has_names && !harmless.is_some_and(|harmless| harmless.holds(runtime)) {
        let live = slots.iter().filter(|slot| slot.is_live());
        let conditions = settings.tools.values().filter_map(|tool| tool.when.as_ref());
        let scripts = live.flat_map(|slot| Script::all_in(&slot.entry, session));
        let scripts = Vec::from_iter(scripts.chain(conditions.map(Script::expression)));
        let elsewhere = &Elsewhere::new(session.snapshot, steps);
        let all = names::gather(&scripts, settings, runtime).unwrap_or_default();
        Judge { scripts: &scripts, elsewhere, reads: Default::default() }
            .look_at(&all, "", &mut found);
        in_choices(&scripts, settings, elsewhere, &mut found);
        if let Some(harmless) = harmless.filter(|_| found.iter().next().is_none()) {
            harmless.add(runtime, &all);
        }
    }
    found.stop_on_error()?;
    Ok(found)
}

fn in_choices(
    scripts: &[Script],
    settings: &Settings,
    elsewhere: &Elsewhere<'_>,
    found: &mut Diagnostics,
) {
    let has_choices =
        |name: &str| settings.inputs.get(name).is_some_and(|input| input.choices.is_some());
    for script in scripts.iter().filter(|script| script.dotted_words().any(has_choices)) {
        for compared in comparisons_in(&script.code.text, script.is_expression) {
            if let Some(input) = settings.inputs.get(compared.name.as_str())
                && !found.is_full()
                && input.choice_meant_by(&compared.literal).is_some()
                && !elsewhere.offers(&compared.name, &compared.literal)
            {
                found.push(unknown_choice(script, &compared, input));
            }
        }
    }
}

/// The error for comparing an input with what is none of its choices.
pub fn unknown_choice(script: &Script, compared: &Compared, input: &Input) -> Diagnostic {
    let Compared { name, literal, span } = compared;
    let choices = || input.choices.iter().flatten();
    // As JSON, so that the text "1" and the number 1 look different.
    let message = format!("{} is not a choice of {}", quoted(&literal.to_string()), quoted(name));
    let shown = listed(choices().map(|choice| choice.to_json().to_string()));
    Diagnostic::error(Code::UnknownChoice, message)
        .at(&script.origin_of(span.clone()), "the input never has this value")
        .suggest(
            literal.as_str().unwrap_or_default(),
            choices().filter_map(Node::as_text).map(|text| text.as_str()),
        )
        .with_help(format!("{} is one of {shown}", quoted(name)))
}

/// A condition for a tool that is not there, while one of nearly that name has none.
fn in_tools(settings: &Settings, runtime: &Runtime, found: &mut Diagnostics) {
    let mut patches = settings.tools.iter().filter(|(_, tool)| tool.is_patch).peekable();
    if patches.peek().is_none() {
        return;
    }
    let mut known = KnownNames::default();
    let open = settings.tools.iter().filter(|(_, tool)| !tool.is_patch && tool.when.is_none());
    open.for_each(|(name, _)| known.add(name.as_str()));
    for (name, tool) in patches {
        let Some((meant, when)) = known.meant_by(name, |_| true).zip(tool.when.as_ref()) else {
            continue;
        };
        let error =
            Diagnostic::error(Code::NothingToPatch, format!("no tool is named {}", quoted(name)))
                .at(&when.origin, "so this condition holds back nothing")
                .with_help(format!(
                    "did you mean {}? If not, give that tool a `when` of its own",
                    quoted(meant)
                ));
        // A new tool in a request must not stop a live service.
        let is_requested =
            !runtime.is_typed && runtime.tools.iter().any(|(name, _)| name.as_str() == *meant);
        found.push(if is_requested { error.into_warning() } else { error });
    }
}

/// An entry's fallback would stand in for ever, as nothing makes a version under that name.
fn in_generators(
    slots: &[Slot],
    settings: &Settings,
    runtime: &Runtime,
    session: &Session<'_>,
    found: &mut Diagnostics,
) {
    let live = slots.iter().filter(|slot| slot.is_live());
    for wanted in live.filter_map(|slot| slot.entry.fields.generated.as_deref()) {
        let name = &*wanted.name;
        if !settings.generators.contains_key(name)
            && let Some(meant) = settings.generators.keys().find(|known| is_slip(name, known))
            && session
                .history(wanted, runtime.key.as_deref())
                .is_ok_and(|history| history.latest().is_none())
        {
            found.push(
                Diagnostic::error(
                    Code::UnknownName,
                    format!("no generator is named {}", quoted(name)),
                )
                .at(&wanted.origin, "asked for here")
                .with_help(format!("did you mean {}?", quoted(meant))),
            );
        }
    }
}
