//! `check`: compiling each persona in each variant, and running the lints.

use super::check_report::CheckReport;
use super::features::HAS_REVIEWS;
use crate::build::{allows_for_all, can_be_allowed, plan};
use crate::config::is_jinja;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::lints::{LINTS, LintCheck, Scripts, Stack, Stacks};
use crate::load::{Overlay, Role};
use crate::request::Request;
use crate::variants;
use crate::workspace::Workspace;

/// What [`check`] looks at. By default: the base, every persona, and all that a build lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CheckRequest {
    request: Request,
    named: Vec<Overlay>,
}

impl CheckRequest {
    /// Every prompt starts from `request`. An input that it sets is not varied. If it has no time,
    /// templates see the start of 2026.
    pub fn new(request: Request) -> Self {
        CheckRequest { request, named: Vec::new() }
    }

    /// Checks this overlay, on the base, in place of the personas and the build. It adds to those
    /// named before. It is a name, as in [`Request::cfg`], unless the request is from a command line.
    pub fn only(mut self, overlay: &str) -> Self {
        self.named.push(self.request.overlay(overlay));
        self
    }
}

/// Finds all that `promptc check` does. What is wrong with the prompts is in the report. It fails
/// only if it cannot tell what to check.
///
/// ```
/// use promptc::ops::{CheckRequest, check};
///
/// let workspace = promptc::Workspace::open("examples/member-ambassador")?;
/// let report = check(&workspace, &CheckRequest::default()).unwrap();
/// assert_eq!(report.errors(), 0, "{}", report.json());
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
pub fn check(workspace: &Workspace, request: &CheckRequest) -> Result<CheckReport, Diagnostics> {
    let (workspace, mut named) = (workspace.thawed(), request.named.clone());
    let (request, is_narrowed) = (variants::with_sample_time(&request.request), !named.is_empty());
    workspace.snapshot.ensure_no_migration()?;
    for overlay in &named {
        workspace.require(overlay)?;
    }
    let of_build = findings_of_build(&request, &workspace);
    let report_on = |workspace, named: &[Overlay]| -> Result<CheckReport> {
        let stacks = Stacks::of(workspace, &request, is_narrowed.then_some(named))?;
        Ok(check_all(&stacks, &of_build))
    };
    let mut report = report_on(&workspace, &named)?;
    if report.errors() + report.warnings() > 0
        && workspace.snapshot.has_personal_roots()
        && let Ok(shared) = workspace.without_personal_roots()
    {
        named.retain(|overlay| shared.require(overlay).is_ok());
        if let Ok(theirs) = report_on(&shared, &named) {
            report.mark_personal(&theirs);
        }
    }
    Ok(report)
}

impl Workspace {
    /// The errors and warnings that `promptc check` finds in the base and in every persona.
    /// [`ops::check`](crate::ops::check) can narrow the work, and gives a full report.
    ///
    /// ```
    /// let findings = promptc::Workspace::open("examples/member-ambassador")?.check();
    /// assert!(findings.is_empty(), "{findings:#?}");
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn check(&self) -> Vec<Diagnostic> {
        match check(self, &CheckRequest::default()) {
            Ok(report) => report.findings().collect(),
            Err(errors) => errors.iter().cloned().collect(),
        }
    }
}

fn check_all(all: &Stacks<'_>, of_build: &Diagnostics) -> CheckReport {
    let (mut report, mut scripts) = (CheckReport::new(all), Scripts::new(all.workspace));
    // A bundle has only a part of each package.
    if !all.workspace.files().is_bundle {
        report.add(
            None,
            "",
            &all.workspace.snapshot.packages().edited_copies(all.workspace.files()),
        );
    }
    for stack in all.checked() {
        check_stack(stack, all.workspace, &mut scripts, &mut report);
    }
    report.forget_flags_that_are_used();
    for lint in LINTS {
        if let LintCheck::Workspace(check) = lint.check {
            for (stack, finding) in check(all) {
                report.add(stack.name(), "", &finding.into());
            }
        }
    }
    let points_into = |finding: &Diagnostic, stack: &Stack| {
        finding.places.iter().any(|place| stack.names_file(&place.origin.source.name))
    };
    let is_wanted = |finding: &&Diagnostic| {
        let is_about = |named: &Vec<Stack>| named.iter().any(|stack| points_into(finding, stack));
        !finding.is_about_unused_flag && all.named.as_ref().is_none_or(is_about)
    };
    report.add(None, "", &of_build.iter().filter(is_wanted).cloned().collect());
    // What the workspace allows holds under --no-base too.
    let defaults = Stack::new(None, &Request::default(), all.workspace);
    report.allow(&allowed_codes(&defaults, &mut Diagnostics::default()));
    report
}

fn check_stack(
    stack: &Stack,
    workspace: &Workspace,
    scripts: &mut Scripts<'_>,
    report: &mut CheckReport,
) {
    let (persona, mut found) = (stack.name(), Diagnostics::default());
    for lint in LINTS {
        if let LintCheck::Stack(check) = lint.check {
            found.extend(check(stack, workspace));
        }
    }
    allowed_codes(stack, &mut found);
    let mut all = variants::of(&stack.settings, &stack.request.runtime.vars, &mut found);
    if stack.is_broken {
        all.truncate(1);
    }
    report.add(persona, "", &found);

    let modes = variants::modes(stack.entries(), stack.settings.inputs.values());

    for (mode, variant) in modes.iter().flat_map(|mode| all.iter().map(|one| (*mode, one))) {
        report.prompts += 1;
        let compiled = workspace.compile(&variant.applied_to(stack.request.clone(), mode));
        let mut found: Diagnostics =
            compiled.diagnostics().map(|found| excusing_jinja(found.clone(), stack)).collect();
        if let Ok(prompt) = compiled.into_result() {
            for lint in LINTS {
                if let LintCheck::Prompt(check) = lint.check {
                    found.extend(check(&prompt, scripts));
                }
            }

            // A base that only holds settings for its personas is meant to be empty.
            let may_be_empty = persona.is_none() && report.overlays() > 0;
            found.extend(prompt.emptiness().filter(|_| !may_be_empty));
        }
        report.add(persona, &variant.shown, &found);
    }
}

/// Jinja files that come from an application declare nothing, and get each value from their caller.
fn excusing_jinja(found: Diagnostic, stack: &Stack) -> Diagnostic {
    let is_in_jinja = found.places.first().is_some_and(|place| is_jinja(&place.origin.source));
    let has_values = !stack.settings.inputs.is_empty() || !stack.request.runtime.vars.is_empty();
    if found.code != Code::UndefinedVariable || !is_in_jinja || has_values {
        return found;
    }
    found.into_warning().with_help("`check` can run the rest once [inputs] gives each an `example`")
}

/// What `build` would warn of or refuse, whatever the state of the files that it wrote before.
fn findings_of_build(request: &Request, workspace: &Workspace) -> Diagnostics {
    let mut request = Request { runtime: request.runtime.clone(), ..Request::default() };
    let settings = workspace.outline(&request).settings;
    if !HAS_REVIEWS || settings.build.is_none() || workspace.files().is_bundle {
        return Diagnostics::default();
    }
    // A build sets `target` itself, for each tool in turn.
    if settings.build.is_some_and(|build| build.targets.is_some()) {
        request.runtime.vars.retain(|flag| flag.variable() != "target");
    }
    plan(workspace, &request).map_or_else(|errors| errors, |plan| plan.warnings)
}

/// The codes in `check.allow`. Each that has no effect adds a warning to `found`.
fn allowed_codes(stack: &Stack, found: &mut Diagnostics) -> Vec<Code> {
    // That is about a name on the command line, and not about the workspace.
    let mut allowed = vec![Code::BuiltinUsed];
    for step in stack.steps.iter().filter(|step| step.role == Role::First) {
        let check = step.layer.check.as_ref();
        for written in check.and_then(|check| check.allow.as_ref()).into_iter().flatten() {
            match known_codes().find(|code| code.name() == written.as_str()) {
                Some(code)
                    if can_be_allowed(code)
                        && stack.settings.build.is_some()
                        && !allows_for_all(step, written.as_str()) => {}
                _ if !step.speaks_for_workspace() => found.push(
                    Diagnostic::warning(
                        Code::IgnoredKey,
                        "`check.allow` has no effect in this file",
                    )
                    .at(&written.origin, "not allowed by this")
                    .with_help("move it to the workspace's promptc.toml"),
                ),
                Some(code) => allowed.push(code),
                None => found.push(
                    Diagnostic::warning(
                        Code::InvalidValue,
                        format!("no finding has the code {}", quoted(written)),
                    )
                    .at(&written.origin, "so this allows nothing")
                    .suggest(written, known_codes().map(Code::name))
                    .with_help("`promptc check --format json` gives each finding's code"),
                ),
            }
        }
    }
    allowed
}

/// A lint that shares its code with a compile or a build comes up twice.
fn known_codes() -> impl Iterator<Item = Code> {
    Code::ALL.iter().copied().chain(LINTS.iter().map(|lint| lint.code))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Code, LINTS, known_codes};

    const MANUAL: &str = include_str!("../../docs/diagnostics.md");

    #[test]
    fn the_manual_lists_exactly_the_codes() {
        for lint in LINTS {
            // A lint may share its code with an error of the compile, and the row then says more.
            let row = |is: &str| format!("| `{}` | {is} | {}", lint.code.name(), lint.summary);
            let own = row(lint.severity.name());
            let fits = |line: &str| line.starts_with(&own) || line.starts_with(&row("either"));
            assert!(MANUAL.lines().any(fits), "docs/diagnostics.md lacks:\n{own} |");
        }
        let name_in = |row: &'static str| Some(row.strip_prefix("| `")?.split_once('`')?.0);
        let mut listed: Vec<&str> = MANUAL.lines().filter_map(name_in).collect();
        listed.sort_unstable();
        let declared: BTreeSet<&str> = known_codes().map(Code::name).collect();
        assert_eq!(listed, Vec::from_iter(declared));
        let own = LINTS.iter().filter(|lint| matches!(lint.code, Code::Lint(_)));
        assert_eq!(listed.len(), Code::ALL.len() + own.count(), "two codes have one name");
    }
}
