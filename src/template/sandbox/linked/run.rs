//! One run of a linked template: its contexts, its modules, and how deep it has gone.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::routes::Routes;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::template::sandbox::as_data::as_data;
use crate::template::sandbox::python::copies;
use crate::template::sandbox::scope::Scope;

/// The field of a context that gives its [`AsData`].
pub const AS_DATA: &str = "<as-data>";

/// So many files and macros inside each other fit on any caller's stack.
const SHALLOW_CALLS: usize = 10;
/// Pays for the memory of a context, which a macro or a module can keep until the end.
const FUEL_PER_CONTEXT: usize = 16;

/// The variables that a file is given, and those that it sets at its top.
#[derive(Debug)]
pub struct Context {
    /// `None` in a file that is loaded without context.
    pub scope: Option<Arc<Scope>>,
    own: Mutex<Own>,
}

#[derive(Debug, Default)]
pub struct Own {
    /// Each with whether `import` can take it.
    pub variables: HashMap<Arc<str>, (Value, bool)>,
    /// The file, and those that it extends, from child to parent.
    pub lineage: Vec<usize>,
}

impl Context {
    pub fn new(scope: Option<Arc<Scope>>, file: usize) -> Arc<Self> {
        Arc::new(Context { scope, own: Mutex::new(Own { lineage: vec![file], ..Own::default() }) })
    }

    pub fn own(&self) -> MutexGuard<'_, Own> {
        self.own.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_here(&self, name: &str) -> Option<Value> {
        self.own().variables.get(name).map(|(value, _)| value.clone())
    }

    /// Hides each variable that a file reads behind a copy that may change.
    pub fn copy_variables(&self, state: &mut State<'_, '_>, routes: &Routes) -> Result<(), Error> {
        let variables = &mut self.own().variables;
        for name in routes.units.iter().flat_map(|unit| &unit.survey.names) {
            if !variables.contains_key(name.as_str())
                && let Some(value) = self.scope.as_ref().and_then(|scope| scope.given(name))
            {
                variables.insert(name.as_str().into(), (copies::of(state, &value)?, false));
            }
        }
        Ok(())
    }

    /// A copy with more variables. It is for another file if one is given, and else for a block.
    pub fn derived(
        &self,
        state: &State<'_, '_>,
        file: Option<usize>,
        names: &[Arc<str>],
        values: &[Value],
    ) -> Result<Arc<Self>, Error> {
        let own = self.own();
        state.consume_fuel((FUEL_PER_CONTEXT + own.variables.len() + own.lineage.len()) as u64)?;
        let all = own
            .variables
            .iter()
            .map(|(name, (value, _))| (name, value))
            .chain(names.iter().zip(values));
        let variables =
            all.map(|(name, value)| (Arc::clone(name), (value.clone(), false))).collect();
        let lineage = file.map_or_else(|| own.lineage.clone(), |file| vec![file]);
        Ok(Arc::new(Context {
            scope: self.scope.clone(),
            own: Mutex::new(Own { variables, lineage }),
        }))
    }
}

pub struct Run {
    pub routes: Arc<Routes>,
    /// The context of the instructions that are about to start.
    pub entering: Option<Arc<Context>>,
    /// Those imported without context, which run once.
    pub modules: HashMap<usize, Value>,
    /// A module holds its context weakly, so that no value can come to hold itself.
    pub kept: Vec<Arc<Context>>,
    has_large_stack: bool,
    pub needs_large_stack: bool,
    calls: usize,
    files: usize,
}

impl Run {
    pub fn new(routes: Arc<Routes>, has_large_stack: bool) -> Self {
        let (entering, modules, kept) = Default::default();
        Run {
            routes,
            entering,
            modules,
            kept,
            has_large_stack,
            needs_large_stack: false,
            calls: 0,
            files: 0,
        }
    }

    pub fn of<'a>(state: &'a mut State<'_, '_>) -> Result<&'a mut Run, Error> {
        state.get_extension_mut().ok_or_else(|| ErrorKind::InvalidOperation.into())
    }
}

/// For work that takes a level of the real stack.
pub fn deeper<'t, 'e, T>(
    state: &mut State<'t, 'e>,
    work: impl FnOnce(&mut State<'t, 'e>) -> Result<T, Error>,
) -> Result<T, Error> {
    let run = Run::of(state)?;
    if run.calls == SHALLOW_CALLS && !run.has_large_stack {
        run.needs_large_stack = true;
        return Err(ErrorKind::InvalidOperation.into());
    }
    run.calls += 1;
    let done = work(state)?;
    Run::of(state)?.calls -= 1;
    Ok(done)
}

/// The text of a file or a block, by the key of its instructions.
pub fn render(
    state: &mut State<'_, '_>,
    key: &str,
    context: Arc<Context>,
) -> Result<String, Error> {
    Run::of(state)?.entering = Some(context);
    deeper(state, |state| state.render_block(key))
}

pub fn render_file(
    state: &mut State<'_, '_>,
    file: usize,
    context: Arc<Context>,
) -> Result<String, Error> {
    let run = Run::of(state)?;
    if run.files > limits::INCLUDE_DEPTH {
        let message = format!("files are nested past the limit of {}", limits::INCLUDE_DEPTH);
        return Err(failure(
            Diagnostic::error(Code::TooDeep, message)
                .with_help("look for a file that includes, imports or extends itself"),
        ));
    }
    run.files += 1;
    let routes = Arc::clone(&run.routes);
    let unit = routes.units.get(file).ok_or(ErrorKind::TemplateNotFound)?;
    let text = render(state, &unit.name, context)?;
    Run::of(state)?.files -= 1;
    Ok(text)
}

pub fn failure(fault: Diagnostic) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(fault)
}

impl Object for Context {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        if name == AS_DATA {
            return Some(Value::from_object(AsData(Arc::clone(self))));
        }
        self.set_here(name).or_else(|| self.scope.as_ref()?.given(name))
    }
}

/// A context as promptc's other templates see it.
#[derive(Debug)]
struct AsData(Arc<Context>);

impl Object for AsData {
    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        let scope = self.0.scope.as_ref();
        match self.0.set_here(name) {
            Some(value) if scope.is_some_and(|it| it.values.with_objects.is_some()) => {
                Some(as_data(&value))
            }
            own => own.or_else(|| scope?.given_as_data(name)),
        }
    }
}
