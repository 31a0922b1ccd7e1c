//! The pipeline: load, merge, compose.

use std::sync::Arc;

use crate::compose::{Draft, Prompt, Recipe};
use crate::config::Settings;
use crate::conversation::{self, Conversation};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{self, Session, Snapshot, Stage, Step};
use crate::merge::{Merged, merge};
use crate::near_misses::{self, HarmlessNames};
use crate::plan::{Plan, Plans};
use crate::request::Request;
use crate::template::Mode;

/// The prompt with its warnings, or every error of the first stage that had any.
pub fn compile(request: &Request, session: &Session<'_>) -> Result<Prompt, Diagnostics> {
    compile_with(request, session, None)
}

/// The same for a workspace whose files stay as they are. The session has read nothing yet.
pub fn compile_with(
    request: &Request,
    session: &Session<'_>,
    plans: Option<&Plans>,
) -> Result<Prompt, Diagnostics> {
    let prompt = compile_whole(request, session, plans)?;
    if !request.only_new {
        return Ok(prompt);
    }
    let mut base = request.clone();
    base.selection.overlays.clear();
    // The built-in default stands in only where no overlay is named, so it is not under this prompt.
    base.selection.no_base |= prompt.steps.iter().all(|step| step.stage != Stage::Base);
    base.runtime.max_tokens = Some(usize::MAX);
    let base = compile_whole(&base, session, None).map_err(|errors| {
        let help = "this is in the base alone, which is needed to tell what is new";
        errors.iter().map(|error| error.clone().with_help(help)).collect::<Diagnostics>()
    })?;
    Ok(prompt.only_new(&base)?)
}

/// The layers and their merged entries: the pipeline up to where anything is evaluated.
pub fn load_and_merge(
    request: &Request,
    session: &Session<'_>,
) -> Result<(Outline, Merged), Diagnostics> {
    let mut diagnostics = request.faults.clone();
    // Asked on both sides of the reading, as a migration may begin or end meanwhile.
    session.snapshot.ensure_no_migration()?;
    let steps = load_steps(request, session, &mut diagnostics);
    session.snapshot.ensure_no_migration()?;
    diagnostics
        .ok_or_report(load::inline::ensure_few_patterns(steps.iter().map(|step| &*step.layer)));
    diagnostics.stop_on_error()?;
    let merged = match &request.conversation {
        Some(stored) => conversation::merge(stored, &steps, &request.without, &mut diagnostics),
        None => merge(&steps, &request.without, &mut diagnostics),
    };
    diagnostics.stop_on_error()?;
    let settings = load::settings_of(&steps, request.runtime.target);
    Ok((Outline { steps, settings, diagnostics }, merged))
}

fn compile_whole(
    request: &Request,
    session: &Session<'_>,
    plans: Option<&Plans>,
) -> Result<Prompt, Diagnostics> {
    let place = plans.and_then(|plans| Some((plans, Plans::key_of(request)?)));
    if let Some(plan) = place.as_ref().and_then(|(plans, key)| plans.get(key)) {
        session.go_on_from(&plan.progress);
        let Plan { recipe, warnings, harmless_names, .. } = &*plan;
        return compose(recipe, warnings.clone(), Some(harmless_names), request, session);
    }
    let (Outline { steps, settings, diagnostics }, merged) = load_and_merge(request, session)?;
    let recipe = Recipe::new(steps, settings, merged, &request.without, session);
    let Some((plans, key)) = place.filter(|_| Plans::may_hold(&recipe)) else {
        return compose(&recipe, diagnostics, None, request, session);
    };
    let plan = Plan::new(recipe, diagnostics.clone(), session);
    let prompt = compose(&plan.recipe, diagnostics, Some(&plan.harmless_names), request, session)?;
    // Only now is it known that all its includes together are within their limits.
    plans.keep(&key, plan, session);
    Ok(prompt)
}

/// The part of the pipeline that the request's values decide.
fn compose(
    recipe: &Recipe,
    mut diagnostics: Diagnostics,
    harmless_names: Option<&HarmlessNames>,
    request: &Request,
    session: &Session<'_>,
) -> Result<Prompt, Diagnostics> {
    let (steps, runtime) = (&recipe.steps, &request.runtime);
    let mut draft = Draft::new(recipe, runtime, session, &mut diagnostics)?;
    // After the templates have run, as their own errors say more.
    diagnostics.add_all(&near_misses::refuse(
        &draft.slots,
        steps,
        &draft.settings,
        runtime,
        session,
        harmless_names,
    )?);
    if request.conversation.is_some() {
        conversation::leave_out_held(&mut draft, steps, &mut diagnostics);
    }
    let prompt = draft.finish(Arc::clone(steps), runtime, diagnostics)?;
    if let Some(stored) = request.conversation.as_ref().filter(|_| runtime.mode == Mode::Real) {
        let afresh = || {
            let mut request = Request { conversation: None, ..request.clone() };
            request.runtime.max_tokens = Some(usize::MAX);
            compile_whole(&request, &Session::new(session.snapshot), None).ok()
        };
        conversation::refuse_late_variables(stored, &prompt, runtime, session, afresh)?;
    }
    Ok(prompt)
}

/// What a conversation says on its own, with no files at all.
pub fn replay(conversation: Conversation) -> Result<Prompt, Diagnostics> {
    let request = Request { conversation: Some(conversation), ..Request::default() };
    compile(&request, &Session::new(&Snapshot::default()))
}

/// The layers and their settings, as far as they can be read, for what must be known before compiling.
pub struct Outline {
    pub steps: Vec<Step>,
    pub settings: Settings,
    pub diagnostics: Diagnostics,
}

pub fn outline(request: &Request, session: &Session<'_>) -> Outline {
    let mut diagnostics = Diagnostics::default();
    let steps = load_steps(request, session, &mut diagnostics);
    Outline { settings: load::settings_of(&steps, request.runtime.target), steps, diagnostics }
}

fn load_steps(
    request: &Request,
    session: &Session<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<Step> {
    let Some(stored) = &request.conversation else {
        return load::stack(session, &request.selection, None, diagnostics);
    };
    diagnostics.add_all(&stored.warnings);
    let layers: Vec<_> = stored.steps.iter().map(|step| step.layer.clone()).collect();
    let steps = load::stack(session, &request.selection, Some(&layers), diagnostics);
    if stored.is_migrated() {
        diagnostics.ok_or_report(conversation::refuse_retired_key(&steps, session.snapshot.home()));
    }
    steps
}
