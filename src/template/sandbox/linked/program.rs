//! The compiled files of a linked template.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use minijinja::machinery::{self, Instruction, Instructions, Span};
use minijinja::{AutoEscape, Environment, Error, Value};

use super::generator::{Generator, Routine};
use super::routes::Routes;
use super::run::{self, Context, Run};
use super::spacing::Spacing;
use super::unit::{Survey, Unit};
use crate::template::sandbox::by_text::ByText;
use crate::template::sandbox::instance;
use crate::template::sandbox::lines::Lines;
use crate::template::sandbox::plain::{Plain, Reader};
use crate::template::sandbox::program::{BYTES_PER_BLOCK, Rendered};
use crate::template::sandbox::scope::Scope;
use crate::template::sandbox::{
    environment, folding, instrument, outline, python, refusal, unknown,
};

/// What the instructions depend on, besides the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Variant {
    pub spacing: Spacing,
    pub has_spelling: bool,
    pub is_traced: bool,
}

/// Few runs go deep or change a variable. One that does starts again, with what it lacked.
#[derive(Clone, Copy, Default, PartialEq)]
struct Needs {
    large_stack: bool,
    copies: bool,
}

#[derive(Default)]
struct Bytecode<'a> {
    by_key: BTreeMap<&'a str, Instructions<'a>>,
    /// For each unit, if it is a plain Jinja file.
    plain: Vec<Option<Plain<'a>>>,
}

self_cell::self_cell!(
    pub struct LinkedProgram {
        owner: Arc<[Unit]>,
        #[covariant]
        dependent: Bytecode,
    }
);

/// Refuses a file that does not compile, and else notes what it names.
pub fn surveyed(unit: Unit) -> Result<Unit, Error> {
    static BY_DIALECT: LazyLock<[ByText<Survey>; 2]> = LazyLock::new(Default::default);
    let survey = BY_DIALECT[usize::from(unit.is_jinja())].get_or_make(&unit.written, || {
        let survey = compile(&unit, Variant::default(), &mut Bytecode::default())?;
        Ok((survey, 2 * unit.written.len() + size_of::<Survey>()))
    })?;
    Ok(unit.with(survey))
}

fn compile<'a>(unit: &'a Unit, variant: Variant, all: &mut Bytecode<'a>) -> Result<Survey, Error> {
    let Variant { spacing, has_spelling, is_traced } = variant;
    // MiniJinja would give its one sign to both sides.
    let signed = ["{#-#}", "{#+#}"].into_iter().find_map(|comment| unit.readable.find(comment));
    if let Some(at) = signed.filter(|_| unit.is_jinja()) {
        let span = Span { start_offset: at as u32, end_offset: at as u32 + 5, ..Span::default() };
        let message = "a comment of nothing but one sign is not supported";
        return Err(refusal::mistake_at(Some(span), message, "put a space in it"));
    }
    outline::with_stack(outline::outline(&unit.readable, false)?.is_deep, || {
        // A Jinja file's constants are worked out as it runs, by Python's rules.
        let tree = match unit.is_jinja() {
            true => machinery::parse(&unit.readable, &unit.name, environment::syntax())?,
            false => folding::parse(&unit.readable)?.0,
        };
        let (survey, blocks, now) = (Default::default(), Vec::new(), Routine::new(unit, false));
        let mut generator = Generator { unit, spacing, survey, span: Span::default(), now, blocks };
        let top = generator.routine(None, std::slice::from_ref(&tree))?;
        let lines = if unit.is_jinja() {
            Lines::untouched(&unit.readable)
        } else {
            Lines::of(&unit.written)
        };
        let plain = Reader::new(&unit.readable, &lines, &|raw| {
            let span = raw.span();
            spacing.kept(&unit.readable, span.start_offset as usize..span.end_offset as usize)
        })
        .read(&tree);
        all.plain.push(plain.filter(|_| unit.is_jinja()));
        let blocks = generator
            .blocks
            .iter()
            .map(|(name, code)| (unit.key_of_block(name).unwrap_or(name), code));
        for (key, code) in blocks.chain([(unit.name.as_str(), &top)]) {
            all.by_key
                .insert(key, instrument::with_checks(code, &lines, is_traced, has_spelling)?.code);
        }
        Ok(generator.survey)
    })
}

impl LinkedProgram {
    pub fn of(units: &Arc<[Unit]>, variant: Variant) -> Result<Arc<Self>, Error> {
        static PROGRAMS: LazyLock<ByText<LinkedProgram>> = LazyLock::new(ByText::default);
        let mut key = format!("{variant:?}");
        for Unit { folder, written, .. } in units.iter() {
            key.extend([&format!("{folder:?} {} ", written.len()), written.as_str()]);
        }
        PROGRAMS.get_or_make(&key, || {
            let program = LinkedProgram::try_new(Arc::clone(units), |units| {
                let mut all = Bytecode::default();
                units.iter().try_for_each(|unit| compile(unit, variant, &mut all).map(drop))?;
                Ok::<_, Error>(all)
            })?;
            let all = &program.borrow_dependent().by_key;
            let steps = all.values().flat_map(|code| (0..).map_while(|at| code.get(at))).count();
            let bytes = all.len() * BYTES_PER_BLOCK + 4 * steps * size_of::<Instruction<'_>>();
            Ok((program, 3 * key.len() + bytes))
        })
    }

    /// The filters and tests that one file names, and that do not exist.
    pub fn unknown_names(&self, unit: &Unit) -> Vec<(Error, Range<usize>)> {
        let own = self.borrow_dependent().by_key.values().filter(|code| code.name() == unit.name);
        unknown::names_in(&Vec::from_iter(own))
    }

    /// `None` if the file, or one that it includes, needs MiniJinja.
    pub fn run_plain(
        &self,
        routes: &Routes,
        file: usize,
        scope: &Arc<Scope>,
        fuel: u64,
    ) -> Option<Rendered> {
        let plain = |file: usize| self.borrow_dependent().plain.get(file)?.as_ref();
        let folder = routes.folders.get(routes.units.get(file)?.folder?)?;
        let included = |name: &str| plain(folder.find(name, false).ok()??);
        plain(file)?.run(&|name| scope.given(name), &included, fuel)
    }

    pub fn run(
        &self,
        routes: &Arc<Routes>,
        file: usize,
        environment: &Environment<'_>,
        scope: &Arc<Scope>,
    ) -> Result<Rendered, Error> {
        let attempt = |needs: &mut Needs| {
            let (nothing, mut unused) = (Instructions::new("", ""), String::new());
            let output = &mut machinery::make_string_output(&mut unused);
            let root = Value::from_dyn_object(Arc::clone(scope));
            let (_, mut state) = machinery::eval(
                environment,
                &nothing,
                root,
                &self.borrow_dependent().by_key,
                output,
                AutoEscape::None,
            )?;
            state.get_or_insert_extension(Run::new(Arc::clone(routes), needs.large_stack));
            let context = Context::new(Some(Arc::clone(scope)), file);
            if needs.copies {
                context.copy_variables(&mut state, routes)?;
            }
            let text = run::render_file(&mut state, file, context);
            let text = instance::ensure_no_truth_was_guessed().and(text);
            needs.large_stack |= Run::of(&mut state)?.needs_large_stack;
            needs.copies |= python::copies::are_needed(&mut state);
            let fuel_left = state.fuel_levels().map_or(0, |(_, left)| left);
            Ok(Rendered { text: text?, fuel_left })
        };
        let mut needs = Needs::default();
        loop {
            let before = needs;
            let outcome = outline::with_stack(needs.large_stack, || attempt(&mut needs));
            if needs == before {
                return outcome;
            }
            scope.allowance.start_run(false);
        }
    }
}
