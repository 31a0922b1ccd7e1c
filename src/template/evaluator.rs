//! Conditions and templates, on MiniJinja.

use std::mem::take;
use std::sync::Arc;

use foldhash::HashSet;
use minijinja::value::{Object, Value, ValueKind};
use minijinja::{Environment, ErrorKind};

use super::links::Links;
use super::parsed::Template;
use super::prepared::{Prepared, surroundings_of};
use super::runtime::Runtime;
use super::sandbox::allowance::Allowance;
use super::sandbox::linked::{Spacing, Variant};
use super::sandbox::program::{CONDITION_OPENING, Program, Rendered};
use super::sandbox::scope::{PROVIDED, Scope};
use super::sandbox::{environment, refusal, tools, trace};
use super::var_flag::VarFlag;
use super::variables::Mode;
use super::{fault, variables};
use crate::config::Settings;
use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::load::Session;
use crate::origin::{Located, Source};
use crate::text::Text;

pub struct Evaluator<'a> {
    settings: &'a Settings,
    runtime: &'a Runtime,
    session: &'a Session<'a>,
    prepared: Option<&'a Prepared>,
    /// A copy that shares its filters and functions, and has its own fuel.
    environment: Option<Environment<'static>>,
    scope: Arc<Scope>,
    fuel: u64,
    /// How much of it the templates that came with a request may still spend.
    request_fuel: u64,
    /// The inputs that took their `example`.
    pub examples: Vec<Text>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        settings: &'a Settings,
        runtime: &'a Runtime,
        prepared: Option<&'a Prepared>,
        session: &'a Session<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let Runtime { vars, mode, key, .. } = runtime;
        let around = match prepared.map(|prepared| &prepared.surroundings) {
            Some(kept) => Arc::clone(kept.get_or_init(|| surroundings_of(settings, session))),
            None => surroundings_of(settings, session),
        };
        let key =
            key.as_deref().or(matches!(mode, Mode::Sampled | Mode::Examples).then_some("example"));
        let stated = prepared.map(|prepared| &prepared.stated);
        let given = variables::resolve(settings, vars, *mode, stated, session, diagnostics);
        let scope = Arc::new(Scope {
            values: given.values,
            key: key.filter(|_| !around.hidden.contains(&"key")).map(Value::from),
            around,
            clock: runtime.clock.clone(),
            now: Default::default(),
            allowance: Arc::new(Allowance::new(runtime.destination)),
            state: Default::default(),
        });
        let mut evaluator = Evaluator {
            settings,
            runtime,
            session,
            prepared,
            environment: None,
            scope,
            fuel: limits::TEMPLATE_FUEL,
            request_fuel: limits::REQUEST_TEMPLATE_FUEL,
            examples: given.examples,
        };
        if diagnostics.errors() == 0 {
            evaluator.bind_tools(diagnostics);
        }
        evaluator
    }

    fn bind_tools(&mut self, diagnostics: &mut Diagnostics) {
        let (session, all) = (self.session, self.settings.tools.iter().enumerate());
        let prepared = self.prepared.filter(|_| self.runtime.tools.is_empty());
        for (index, (name, tool)) in all.filter(|(_, (_, tool))| !tool.is_patch) {
            let memo = prepared.and_then(|prepared| prepared.tools.get(index));
            let is_on = tool
                .when
                .as_ref()
                .filter(|when| !when.is_blank())
                .map_or(Ok(true), |when| self.holds(when));
            if diagnostics.ok_or_report(is_on) == Some(true)
                && let Some(described) = diagnostics
                    .ok_or_report(session.recall(memo, || tools::describe(name, tool, session)))
            {
                let mut state = self.scope.state();
                state.tools.push(described);
                state.tool_names.insert(name.to_string());
                state.tool_list = None;
            }
            if self.is_exhausted() || diagnostics.is_full() {
                return;
            }
        }
    }

    pub fn holds(&mut self, when: &Located<Text>) -> Result<bool> {
        let program = Program::of_condition(when).map_err(|error| {
            self.explain(&error, &Template::alone(when.clone()), 0)
                .with_help("a `when` is an expression, without {{ }}: mode == 'draft'")
        })?;
        if when.origin.source.is_untrusted {
            // The text is read each time to find its program, however little it does.
            self.request_fuel = self.request_fuel.saturating_sub((when.len() / 1024) as u64);
        }
        let outcome = self.run(&program, &when.origin.source);
        Ok(!outcome
            .map_err(|error| {
                self.explain(&error, &Template::alone(when.clone()), CONDITION_OPENING.len())
            })?
            .is_empty())
    }

    /// `declared_in` is the file whose read boundary applies.
    pub fn expand(&mut self, template: &Template, declared_in: &Source) -> Result<String> {
        let run = match (&template.links, &template.program) {
            (Some(links), _) => self.run_linked(links, declared_in),
            (_, Some(program)) => self.run(program, declared_in),
            _ => Program::of_template(&template.text).and_then(|it| self.run(&it, declared_in)),
        };
        run.map_err(|error| self.explain(&error, template, 0))
    }

    /// The items of the list that a `for_each` names, such as `docs` or `result.hits`.
    pub fn items(&self, list: &Located<Text>) -> Result<Vec<Value>> {
        let scope = Value::from_dyn_object(Arc::clone(&self.scope));
        let value = list.trim().split('.').try_fold(scope, |value, name| value.get_attr(name).ok());
        let Some(value) = value.filter(|value| !value.is_undefined()) else {
            let known = self.scope.names().collect();
            let error = fault::undefined(
                list.trim(),
                &list.origin,
                self.settings,
                known,
                self.runtime.mode,
            );
            return Err(match list.contains(['{', '|', '[', '(']) {
                true => error.with_help("`for_each` takes a variable's name, and no expression"),
                false => error,
            });
        };
        let items = value.try_iter().ok().filter(|_| value.kind() == ValueKind::Seq);
        let Some(items) = items else {
            let (found, help) = match value.kind() {
                ValueKind::None => {
                    ("null".into(), "pass `[]`, or add `when = \"NAME is not none\"`")
                }
                kind => (format!("a {kind}"), "pass a JSON list; an empty one gives no block"),
            };
            let message = format!("`for_each` needs a list, and {} holds {found}", quoted(list));
            return Err(Diagnostic::error(Code::InvalidInput, message)
                .at(&list.origin, "not a list")
                .with_help(help));
        };
        if value.len().is_some_and(|count| count > limits::FOR_EACH_ITEMS) {
            let message = format!(
                "{} has more items than the limit of {}",
                quoted(list),
                grouped(limits::FOR_EACH_ITEMS)
            );
            return Err(Diagnostic::error(Code::TooLarge, message).at(&list.origin, "named here"));
        }
        Ok(items.collect())
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.scope.value(name).is_some()
    }

    /// The text of a variable or a field, unless promptc provides it: another tool's `{{cwd}}` or
    /// `{{target}}` means something else.
    pub fn given(&self, name: &str) -> Option<String> {
        let Evaluator { settings, runtime, .. } = self;
        let mut parts = name.split('.');
        let variable = parts.next()?;
        let is_provided = match variable {
            "target" => settings.build.as_ref().is_some_and(|build| build.targets.is_some()),
            _ => PROVIDED.contains(&variable) && !settings.inputs.contains_key(variable),
        };
        if is_provided
            && !runtime.vars.iter().any(|flag| flag.variable() == variable)
            && !settings.vars.iter().any(|var| var.name() == variable)
        {
            return None;
        }
        let whole = self.scope.values.get(variable)?.clone();
        let value = parts.try_fold(whole, |value, field| value.get_attr(field).ok())?;
        (!value.is_undefined() && !value.is_none()).then(|| value.to_string())
    }

    /// Sets what templates and conditions see as `item`.
    pub fn set_item(&self, item: Option<Value>) {
        self.scope.state().item = item;
    }

    /// Whether anything has read the clock since this was last asked.
    pub fn take_clock_use(&self) -> bool {
        take(&mut self.scope.state().used_clock)
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0 || self.request_fuel == 0
    }

    /// A warning for each `--var` that no file declares and nothing reads. `read` has the
    /// names of each script, or `None` for one that may use any.
    pub fn unused_flags(&self, read: impl Iterator<Item = Option<Vec<String>>>) -> Vec<Diagnostic> {
        let Some(known) = self.known_names(read) else { return Vec::new() };
        let unused = self.runtime.vars.iter().filter(|flag| !known.contains(flag.variable()));
        unused
            .enumerate()
            .map(|(index, flag)| {
                let suggested = known.iter().take_while(|_| index < limits::SUGGESTIONS);
                let warning = Diagnostic::warning(
                    Code::UnusedVariable,
                    format!("nothing declares or uses the variable {}", quoted(flag.variable())),
                )
                .at(&flag.name, "no effect")
                .suggest(flag.variable(), suggested.map(String::as_str))
                .with_help("an entry sees variables only with `template = true` or `when`");
                Diagnostic { is_about_unused_flag: true, ..warning }
            })
            .collect()
    }

    /// The variables that are declared or read. `None` if that does not matter, or cannot be told.
    fn known_names(
        &self,
        read: impl Iterator<Item = Option<Vec<String>>>,
    ) -> Option<Arc<HashSet<String>>> {
        let Settings { inputs, vars, .. } = self.settings;
        let is_stated = |name| inputs.contains_key(name) || self.scope.values.is_stated(name);
        if self.runtime.vars.iter().map(VarFlag::variable).all(is_stated) {
            return None;
        }
        let gather = || {
            let declared = inputs.keys().chain(vars.iter().map(|var| &var.key.value));
            let mut known: HashSet<String> = declared.map(Text::to_string).collect();
            for names in read {
                known.extend(names?);
            }
            Some(Arc::new(known))
        };
        let memo = self.prepared.map(|prepared| &prepared.known_names);
        self.session.recall(memo, || Ok(gather())).ok()?
    }

    /// `None` if the template needs MiniJinja. One that came with a request always gets its checks.
    fn run_plain(
        &mut self,
        declared_in: &Source,
        run: impl FnOnce(&Arc<Scope>, u64) -> Option<Rendered>,
    ) -> Option<String> {
        let done = (!declared_in.is_untrusted).then(|| run(&self.scope, self.fuel))??;
        self.fuel = done.fuel_left.max(1);
        Some(done.text)
    }

    fn run(&mut self, program: &Program, declared_in: &Source) -> Result<String, minijinja::Error> {
        let plain = |scope: &Arc<Scope>, fuel| {
            program.plain()?.run(&|name| scope.get_value_by_str(name), &|_| None, fuel)
        };
        if let Some(text) = self.run_plain(declared_in, plain) {
            return Ok(text);
        }
        let spelled =
            self.scope.values.has_spelling.then(|| program.for_spelled_numbers()).transpose()?;
        let program = spelled.as_deref().unwrap_or(program);
        self.metered(declared_in, |environment, scope, is_traced| {
            let scope = Value::from_dyn_object(Arc::clone(scope));
            match is_traced {
                true => program.traced()?.run(environment, &scope),
                false => program.run(environment, &scope),
            }
        })
    }

    fn run_linked(
        &mut self,
        links: &Links,
        declared_in: &Source,
    ) -> Result<String, minijinja::Error> {
        let spacing = Spacing {
            trim_blocks: self.settings.jinja.trim_blocks == Some(true),
            lstrip_blocks: self.settings.jinja.lstrip_blocks == Some(true),
        };
        let has_spelling = self.scope.values.has_spelling;
        let variant = Variant { spacing, has_spelling, is_traced: false };
        let plain = |scope: &Arc<Scope>, fuel| links.run_plain(variant, scope, fuel);
        if let Some(text) = self.run_plain(declared_in, plain) {
            return Ok(text);
        }
        self.metered(declared_in, |environment, scope, is_traced| {
            if is_traced {
                scope.state().copied = links.names().cloned().collect();
            }
            let run = links.run(Variant { is_traced, ..variant }, environment, scope);
            if is_traced {
                scope.state().copied.clear();
            }
            run
        })
    }

    /// `work` is told whether it is to trace what is undefined.
    fn metered(
        &mut self,
        declared_in: &Source,
        work: impl Fn(&Environment<'_>, &Arc<Scope>, bool) -> Result<Rendered, minijinja::Error>,
    ) -> Result<String, minijinja::Error> {
        self.scope.state().read_scope =
            (!declared_in.is_untrusted).then(|| self.session.scope_of(declared_in));
        self.scope.allowance.start_run(declared_in.is_untrusted);
        let has_less = declared_in.is_untrusted && self.request_fuel < self.fuel;
        let fuel = if has_less { self.request_fuel } else { self.fuel };
        let environment = self.environment.get_or_insert_with(|| environment::shared().clone());
        environment.set_fuel(Some(fuel));
        let run = work(environment, &self.scope, false);
        if run
            .as_ref()
            .is_err_and(|error| fault::root_cause(error).kind() == ErrorKind::UndefinedError)
        {
            // The error's range is a whole tag or filter, so a second run finds the name. It fails
            // at the same place, and has more fuel only to pay for the tracing.
            environment.set_fuel(Some(fuel * trace::FUEL_FACTOR));
            let _ = work(environment, &self.scope, true);
        }
        let left = match &run {
            Ok(done) => done.fuel_left.max(1),
            Err(error) if fault::root_cause(error).kind() == ErrorKind::OutOfFuel => 0,
            // What a failed run spent is unknown. Many slow failures must not add up.
            Err(_) => (fuel - fuel / 16).saturating_sub(1000),
        };
        self.fuel -= fuel.saturating_sub(left);
        if declared_in.is_untrusted {
            // Even an empty template costs a step, as `for_each` can run it many times.
            let spent = fuel.saturating_sub(left).max(1);
            self.request_fuel = self.request_fuel.saturating_sub(spent);
            if self.request_fuel == 0 {
                return Err(refusal::out_of_request_fuel(run.err()));
            }
        }
        Ok(run?.text)
    }

    fn explain(&self, error: &minijinja::Error, template: &Template, shift: usize) -> Diagnostic {
        let provided = PROVIDED.into_iter().filter(|name| !self.scope.around.hidden.contains(name));
        let known = self.scope.names().chain(provided);
        let undefined = self.scope.state().last_undefined.take().map(|(_, expression)| expression);
        fault::explain(
            error,
            undefined.as_deref(),
            template,
            shift,
            self.settings,
            known.collect(),
            self.runtime.mode,
        )
    }
}
