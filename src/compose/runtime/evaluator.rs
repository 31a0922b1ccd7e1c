//! Conditions and templates, on MiniJinja.

use std::mem::take;
use std::sync::Arc;

use foldhash::HashSet;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};

use super::scope::{PROVIDED, Scope};
use super::{Mode, Runtime, fault, guard, tools, variables};
use crate::config::Settings;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::load::Session;
use crate::origin::{Located, Source};
use crate::text::Text;

const CONDITION_OPENING: &str = "{% if (";

/// A condition runs as a template, which gives it the same strictness and the same fuel.
pub fn as_template(condition: &str) -> Text {
    format!("{CONDITION_OPENING}{condition}) %}}1{{% endif %}}").into()
}

pub struct Evaluator<'a> {
    settings: &'a Settings,
    runtime: &'a Runtime,
    session: &'a Session<'a>,
    environment: Environment<'static>,
    scope: Arc<Scope>,
    fuel: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        settings: &'a Settings,
        runtime: &'a Runtime,
        session: &'a Session<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let stand_in_key = (runtime.mode != Mode::Real).then(|| "example".to_owned());
        let host = [
            ("os", Some(std::env::consts::OS.to_owned())),
            ("cwd", Some(session.files.cwd.to_string_lossy().into_owned())),
            ("workspace", Some(session.snapshot.home().to_string_lossy().into_owned())),
            ("key", runtime.key.clone().or(stand_in_key)),
        ];
        let host = host
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), Value::from(value?))));
        let given = variables::resolve(settings, runtime, session, diagnostics);
        let scope = Arc::new(Scope {
            values: host
                .chain(given.into_iter().map(|(name, value)| (name, Serde(value).into())))
                .collect(),
            clock: runtime.clock.clone(),
            now: Default::default(),
            files: Arc::clone(&session.snapshot.working_tree),
            workspace: session.snapshot.home().to_owned(),
            state: Default::default(),
        });
        let mut environment = environment();
        scope.add_functions(&mut environment);
        let mut evaluator = Evaluator {
            settings,
            runtime,
            session,
            environment,
            scope,
            fuel: limits::TEMPLATE_FUEL,
        };
        if diagnostics.errors() == 0 {
            evaluator.bind_tools(diagnostics);
        }
        evaluator
    }

    fn bind_tools(&mut self, diagnostics: &mut Diagnostics) {
        for (name, tool) in &self.settings.tools {
            let is_on = tool
                .when
                .as_ref()
                .filter(|when| !when.is_blank())
                .map_or(Ok(true), |when| self.holds(when));
            if diagnostics.ok_or_report(is_on) == Some(true)
                && let Some(described) =
                    diagnostics.ok_or_report(tools::describe(name, tool, self.session))
            {
                let mut state = self.scope.state();
                state.tools.push(described);
                state.tool_names.insert(name.to_string());
                state.tool_list = None;
            }
            if self.is_exhausted() {
                return;
            }
        }
    }

    pub fn holds(&mut self, when: &Located<Text>) -> Result<bool> {
        let template = as_template(when);
        let parsed = guard::refuse_long_chains(&template)
            .and_then(|()| self.environment.compile_expression(when).map(drop));
        parsed.map_err(|error| {
            self.explain(&error, when, 0)
                .with_help("a `when` is an expression, without {{ }}: mode == 'draft'")
        })?;
        let outcome = self.run(&template, &when.origin.source);
        Ok(!outcome
            .map_err(|error| self.explain(&error, when, CONDITION_OPENING.len()))?
            .is_empty())
    }

    /// `declared_in` is the file whose read boundary applies.
    pub fn expand(&mut self, template: &Located<Text>, declared_in: &Source) -> Result<String> {
        self.run(template, declared_in).map_err(|error| self.explain(&error, template, 0))
    }

    /// Whether anything has read the clock since this was last asked.
    pub fn take_clock_use(&self) -> bool {
        take(&mut self.scope.state().used_clock)
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    /// A warning for each `--var` that no file declares and none of `templates` names.
    pub fn unused_flags(&self, templates: impl Iterator<Item = Text>) -> Vec<Diagnostic> {
        let declared =
            self.settings.inputs.keys().chain(self.settings.vars.iter().map(|var| &var.key.value));
        let mut known: HashSet<String> = declared.map(Text::to_string).collect();
        if self.runtime.vars.iter().all(|flag| known.contains(flag.variable())) {
            return Vec::new();
        }
        for template in templates.filter(|template| guard::refuse_long_chains(template).is_ok()) {
            let parsed = self.environment.template_from_str(&template);
            known.extend(
                parsed.map(|parsed| parsed.undeclared_variables(false)).unwrap_or_default(),
            );
        }
        let unused = self.runtime.vars.iter().filter(|flag| !known.contains(flag.variable()));
        unused
            .map(|flag| {
                let warning = Diagnostic::warning(
                    Code::UnusedVariable,
                    format!("nothing declares or uses the variable {}", quoted(flag.variable())),
                )
                .at(&flag.name, "no effect")
                .suggest(flag.variable(), known.iter().map(String::as_str))
                .with_help("an entry sees variables only with `template = true` or `when`");
                Diagnostic { is_about_unused_flag: true, ..warning }
            })
            .collect()
    }

    fn run(&mut self, template: &str, declared_in: &Source) -> Result<String, minijinja::Error> {
        guard::refuse_long_chains(template)?;
        self.scope.state().read_scope = self.session.scope_of(declared_in);
        self.environment.set_fuel(Some(self.fuel));
        let scope = Value::from_dyn_object(Arc::clone(&self.scope));
        let run = self
            .environment
            .template_from_str(template)
            .and_then(|parsed| parsed.render_captured(scope));
        self.fuel = match &run {
            Ok(done) => done.state().fuel_levels().map_or(self.fuel, |(_, left)| left.max(1)),
            Err(error) if fault::root_cause(error).kind() == ErrorKind::OutOfFuel => 0,
            // What a failed run spent is unknown. Many slow failures must not add up.
            Err(_) => (self.fuel - self.fuel / 16).saturating_sub(1000),
        };
        Ok(run?.into_output())
    }

    fn explain(
        &self,
        error: &minijinja::Error,
        template: &Located<Text>,
        shift: usize,
    ) -> Diagnostic {
        let known = self.scope.values.keys().map(String::as_str).chain(PROVIDED);
        fault::explain(error, template, shift, self.settings, known.collect(), self.runtime.mode)
    }
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_debug(true);
    guard::add_to(&mut environment);
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.unwrap_or_default());
    environment
}
