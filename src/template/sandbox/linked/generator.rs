//! Writes the instructions of one file, and keeps track of its scopes.
//!
//! As in Jinja2, a file, a block and a macro each begin by taking the names that they read from
//! their context. Whatever else lies in MiniJinja's frames is never looked at.

use std::fmt;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use indexmap::IndexSet;
use minijinja::machinery::Instruction::{self, *};
use minijinja::machinery::ast::{Expr, Stmt};
use minijinja::machinery::{CodeGenerator, Instructions, Span};
use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::context::Blocks;
use super::names::{Names, SUPER};
use super::run::{AS_DATA, Context, Run};
use super::spacing::Spacing;
use super::unit::{Survey, Unit};
use crate::template::sandbox::scope::{FUNCTIONS, PROVIDED};
use crate::template::sandbox::{environment, python, refusal};

pub type Done = Result<(), Error>;

pub const CONTEXT: &str = "<context>";

pub struct Generator<'a> {
    pub unit: &'a Unit,
    pub spacing: Spacing,
    pub survey: Survey,
    /// That of the statement being compiled.
    pub span: Span,
    pub now: Routine<'a>,
    /// Each block that is done, by its name.
    pub blocks: Vec<(&'a str, Instructions<'a>)>,
}

/// The top of a file, or a block.
pub struct Routine<'a> {
    pub code: CodeGenerator<'a>,
    pub scopes: Vec<Scope<'a>>,
    /// What the innermost macro, or else the routine, takes from the context.
    taken: IndexSet<&'a str>,
    /// Each jump whose target was not known when it was written, and that target.
    jumps: Vec<(u32, u32)>,
    pub is_block: bool,
    /// How many macros, `set` blocks and the like are open, which collect their text.
    pub collecting: usize,
    /// An `extends` may have run, after which the file writes no text of its own.
    pub may_be_extended: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub known: HashSet<&'a str>,
    /// What has been set so far, which an included file sees.
    pub set: IndexSet<&'a str>,
}

impl<'a> Routine<'a> {
    pub fn new(unit: &'a Unit, is_block: bool) -> Self {
        let (scopes, taken, jumps) = Default::default();
        let code = CodeGenerator::new(&unit.name, &unit.readable);
        Routine { code, scopes, taken, jumps, is_block, collecting: 0, may_be_extended: false }
    }

    pub fn finish(self) -> Instructions<'a> {
        let (mut code, _) = self.code.finish();
        for (jump, target) in self.jumps {
            code.get_mut(jump).into_iter().for_each(|jump| *jump = Jump(target));
        }
        for at in 0.. {
            match code.get_mut(at) {
                Some(Lookup(name @ "super") | CallFunction(name @ "super", _)) => *name = SUPER,
                // `self.name()`, between the start and the end of a capture.
                Some(&mut CallBlock(name)) => {
                    for (at, step) in
                        (at - 1..).zip([Lookup("self"), CallMethod(name, Some(1)), Jump(at + 2)])
                    {
                        code.get_mut(at).into_iter().for_each(|old| *old = step.clone());
                    }
                }
                Some(_) => {}
                None => break,
            }
        }
        code
    }
}

impl<'a> Generator<'a> {
    pub fn add(&mut self, steps: impl IntoIterator<Item = Instruction<'a>>) {
        steps.into_iter().for_each(|step| _ = self.now.code.add_with_span(step, self.span));
    }

    pub fn expression(&mut self, expression: &Expr<'a>) -> Done {
        self.now.code.push_span(expression.span());
        match self.unit.is_jinja() {
            true => self
                .now
                .code
                .compile_expr(&python::Source(&self.unit.written).expression(expression)?),
            false => self.now.code.compile_expr(expression),
        }
        self.now.code.pop_span();
        Ok(())
    }

    /// Runs `work` on the values of these variables, and leaves what it gives.
    pub fn act(&mut self, names: &[&'a str], work: impl Work) -> Done {
        let count = u16::try_from(names.len() + 1).map_err(|_| {
            self.unsupported("so many variables in one scope", "keep them in a list")
        })?;
        self.add([LoadConst(Value::from_object(Action(Box::new(work))))]);
        self.add(names.iter().map(|name| Lookup(name)).chain([CallObject(Some(count))]));
        Ok(())
    }

    /// A jump whose target is yet to come.
    pub fn jump(&mut self) -> u32 {
        self.now.code.add_with_span(Jump(0), self.span)
    }

    pub fn arrive(&mut self, jump: u32) {
        self.now.jumps.push((jump, self.now.code.next_instruction()));
    }

    /// Starts to collect text. MiniJinja keeps the type of the mode private.
    pub fn capture(&mut self) {
        static BEGIN: LazyLock<Option<Instruction<'static>>> = LazyLock::new(|| {
            let mut code = CodeGenerator::new("", "");
            code.compile_expr(&minijinja::machinery::parse_expr("self.a()").ok()?);
            code.finish().0.get(0).cloned()
        });
        self.add(BEGIN.clone());
    }

    pub fn is_known(&self, name: &str) -> bool {
        self.now.scopes.iter().any(|scope| scope.known.contains(name))
    }

    pub fn is_at_top(&self) -> bool {
        !self.now.is_block && self.now.scopes.len() == 1
    }

    /// Opens a scope that has `own` from its start. The caller sees to MiniJinja's frame.
    pub fn open(&mut self, own: &[&'a str], body: &[Stmt<'a>]) {
        let set = own.iter().copied().collect();
        self.now.scopes.push(Scope { known: own.iter().copied().collect(), set });
        self.declare(Names::of_scope(body));
    }

    pub fn declare(&mut self, names: Names<'a>) {
        for (name, is_first_set) in names.first_set {
            if self.is_known(name) {
                continue;
            } else if is_first_set {
                self.add([LoadConst(Value::UNDEFINED), StoreLocal(name)]);
            } else {
                self.now.taken.insert(name);
            }
            self.now.scopes.last_mut().into_iter().for_each(|scope| _ = scope.known.insert(name));
        }
    }

    /// What has been set so far in all open scopes.
    pub fn locals(&self) -> Vec<&'a str> {
        // What is set at the top of a file is in its context already.
        let inner = self.now.scopes.iter().skip(usize::from(!self.now.is_block));
        let all = inner.flat_map(|scope| scope.set.iter().copied());
        Vec::from_iter(all.filter(|name| !name.starts_with('<')).collect::<IndexSet<_>>())
    }

    /// Compiles a body. What it takes from the context is known only then, but runs first.
    pub fn taking_names(&mut self, body: impl FnOnce(&mut Self) -> Done) -> Done {
        let outer = std::mem::take(&mut self.now.taken);
        let (to_names, start) = (self.jump(), self.now.code.next_instruction());
        body(self)?;
        let to_end = self.jump();
        self.arrive(to_names);
        for name in std::mem::replace(&mut self.now.taken, outer) {
            self.take(name)?;
        }
        self.add([Jump(start)]);
        self.arrive(to_end);
        Ok(())
    }

    fn take(&mut self, name: &'a str) -> Done {
        if name == "self" {
            self.act(&[CONTEXT], |state, given| {
                Ok(Value::from_dyn_object(blocks_of(state, &context_in(given)?)?))
            })?;
            self.add([StoreLocal(name)]);
            return Ok(());
        }
        self.survey.names.push(name.to_owned());
        if !self.unit.is_jinja() && PROVIDED.contains(&name) {
            return Ok(());
        }
        self.add([Lookup(CONTEXT)]);
        if !self.unit.is_jinja() {
            self.add([GetAttr(AS_DATA)]);
        }
        self.add([GetAttr(name)]);
        let is_hidden = self.unit.is_jinja() && FUNCTIONS.contains(&name);
        if let Some((_, global)) =
            environment::shared().globals().find(|(own, _)| *own == name && !is_hidden)
        {
            self.add([DupTop, IsUndefined]);
            self.now.code.start_if();
            self.add([DiscardTop, LoadConst(global)]);
            self.now.code.end_if();
        }
        self.add([StoreLocal(name)]);
        Ok(())
    }

    /// Sets the value on the stack. At the top of a file, blocks and other files see it too.
    pub fn assign(&mut self, target: &Expr<'a>, is_exported: bool) -> Done {
        self.now.code.compile_assignment(target);
        Names::of_target(target).into_iter().try_for_each(|name| self.note_set(name, is_exported))
    }

    pub fn note_set(&mut self, name: &'a str, is_exported: bool) -> Done {
        self.now.scopes.last_mut().into_iter().for_each(|scope| _ = scope.set.insert(name));
        if !self.is_at_top() {
            return Ok(());
        }
        let (key, is_exported) = (Arc::<str>::from(name), is_exported && !name.starts_with('_'));
        self.act(&[CONTEXT, name], move |_, given| {
            context_in(given)?
                .own()
                .variables
                .insert(Arc::clone(&key), (given[1].clone(), is_exported));
            Ok(Value::UNDEFINED)
        })?;
        self.add([DiscardTop]);
        Ok(())
    }

    pub fn unsupported(&self, what: &str, help: &'static str) -> Error {
        refusal::mistake_at(Some(self.span), format!("{what} is not supported"), help)
    }
}

/// For an action whose first variable is the context.
pub fn context_in(given: &[Value]) -> Result<Arc<Context>, Error> {
    given.first().and_then(Value::downcast_object).ok_or_else(|| ErrorKind::InvalidOperation.into())
}

pub fn blocks_of(state: &mut State<'_, '_>, context: &Arc<Context>) -> Result<Arc<Blocks>, Error> {
    Ok(Arc::new(Blocks {
        context: Arc::downgrade(context),
        routes: Arc::clone(&Run::of(state)?.routes),
    }))
}

pub trait Work:
    Fn(&mut State<'_, '_>, &[Value]) -> Result<Value, Error> + Send + Sync + 'static
{
}

impl<F: Fn(&mut State<'_, '_>, &[Value]) -> Result<Value, Error> + Send + Sync + 'static> Work
    for F
{
}

struct Action(Box<dyn Work>);

impl fmt::Debug for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a statement")
    }
}

impl Object for Action {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, state: &mut State<'_, '_>, given: &[Value]) -> Result<Value, Error> {
        self.0(state, given)
    }
}
