//! The names that a template can see.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashSet;
use minijinja::value::{Kwargs, Object, Rest, Value, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, ErrorKind, State};

use super::allowance::{self, Allowance};
use super::item::{ITEM, Item, LOOP};
use super::values::Values;
use super::{tools, tree};
use crate::load::inline;
use crate::source::{Files, ReadScope};
use crate::template::clock::Clock;

/// What promptc provides. A variable of the same name wins, so that any of them can be pinned.
pub const PROVIDED: [&str; 6] = ["now", "os", "cwd", "workspace", "key", "tools"];

pub const OF_MACHINE: [&str; 3] = ["os", "cwd", "workspace"];
/// The functions that promptc has, and Jinja2 has not.
pub const FUNCTIONS: [&str; 4] = ["debug", "has_tool", "tools_xml", "tree"];

/// The name by which functions reach the scope. No template can spell it.
const ITSELF: &str = "<scope>";

pub struct Scope {
    pub values: Values,
    pub around: Arc<Surroundings>,
    pub key: Option<Value>,
    pub clock: Clock,
    pub now: OnceLock<Option<Value>>,
    pub allowance: Arc<Allowance>,
    pub state: Mutex<Evaluation>,
}

/// What is the same for every request.
pub struct Surroundings {
    /// Those of `OF_MACHINE` that are provided.
    pub machine: Vec<(&'static str, Value)>,
    /// Those of `PROVIDED` that are not, such as one that a declared input has for its name.
    pub hidden: Vec<&'static str>,
    /// The inputs that are declared to hold any text, so that `no` in one is just a word.
    pub texts: HashSet<String>,
    /// What `tree()` lists.
    pub files: Arc<Files>,
    pub workspace: PathBuf,
}

/// What changes from one template to the next.
#[derive(Default)]
pub struct Evaluation {
    /// What the file that holds the template may read. `None` is nothing at all.
    pub read_scope: Option<ReadScope>,
    pub used_clock: bool,
    /// The `Item` of a `for_each` whose block is being made. It hides a variable of that name.
    pub item: Option<Value>,
    /// The tools bound so far.
    pub tools: Vec<Value>,
    pub tool_names: HashSet<String>,
    pub tool_list: Option<Value>,
    /// In a traced run, the latest statement to read something undefined, and the first such read.
    pub last_undefined: Option<(u32, String)>,
    /// In a traced run of a linked template, the variables that it copies, even if undefined.
    pub copied: HashSet<String>,
}

impl Scope {
    pub fn state(&self) -> MutexGuard<'_, Evaluation> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A variable, or a text that promptc provides.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.get(name).or_else(|| Some(self.provided().find(|(own, _)| *own == name)?.1))
    }

    /// Those that have a `value`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.names().chain(self.provided().map(|(name, _)| name))
    }

    fn provided(&self) -> impl Iterator<Item = (&str, &Value)> {
        let machine = self.around.machine.iter().map(|(name, value)| (*name, value));
        machine.chain(self.key.iter().map(|key| ("key", key)))
    }

    fn tools(&self) -> Value {
        let Evaluation { tools, tool_list, .. } = &mut *self.state();
        tool_list.get_or_insert_with(|| Value::from(tools.clone())).clone()
    }

    /// A variable as a Jinja file sees it, unless it is one that promptc provides.
    pub fn given(self: &Arc<Self>, name: &str) -> Option<Value> {
        let is_item = || name == ITEM && self.state().item.is_some();
        let object = self.values.as_object(name).filter(|_| !is_item());
        object.cloned().or_else(|| self.given_as_data(name))
    }

    pub fn given_as_data(self: &Arc<Self>, name: &str) -> Option<Value> {
        let is_given = !PROVIDED.contains(&name) || self.values.get(name).is_some();
        is_given.then(|| self.get_value_by_str(name))?
    }

    /// The scope of the template that is running.
    pub fn of(state: &State<'_, '_>) -> Result<Arc<Scope>, Error> {
        let scope = state.lookup(ITSELF).and_then(|scope| scope.downcast_object());
        scope.ok_or_else(|| ErrorKind::UnknownFunction.into())
    }
}

pub fn add_functions(environment: &mut Environment<'static>) {
    environment.add_function("has_tool", has_tool);
    environment.add_function("tools_xml", tools_xml);
    environment.add_function("tree", list_tree);
}

fn has_tool(state: &State<'_, '_>, name: &str) -> Result<bool, Error> {
    Ok(Scope::of(state)?.state().tool_names.contains(name))
}

fn tools_xml(state: &State<'_, '_>, chosen: Rest<Value>) -> Result<String, Error> {
    let scope = Scope::of(state)?;
    let chosen = sole(&chosen)?.unwrap_or_else(|| scope.tools());
    // Paid for first, as any long text or list can be passed for the tools.
    state.consume_fuel(chosen.len().unwrap_or(0) as u64)?;
    tools::xml(&chosen)
}

fn list_tree(state: &State<'_, '_>, arguments: Rest<ValueOrKwargs>) -> Result<String, Error> {
    let (scope, arguments) = (Scope::of(state)?, arguments.into_values());
    let (path, options): (&[Value], Kwargs) = from_args(&arguments)?;
    let (depth, limit) = (options.get("depth")?, options.get("limit")?);
    options.assert_all_used()?;
    let path = sole(path)?.map_or(".".to_owned(), |path| path.to_string());
    let read_scope = scope.state().read_scope.clone();
    let listed = read_scope.ok_or_else(inline::refusal).and_then(|read_scope| {
        tree::list(&scope.around.files, &scope.around.workspace, &path, depth, limit, &read_scope)
    });
    let (listing, names_seen) = listed.map_err(|fault| {
        Error::new(ErrorKind::InvalidOperation, "tree() failed").with_source(fault)
    })?;
    state.consume_fuel(names_seen as u64 * tree::FUEL_PER_NAME)?;
    Ok(listing)
}

/// An optional argument. MiniJinja's own would take an undefined name for one left out.
fn sole(arguments: &[Value]) -> Result<Option<Value>, Error> {
    match arguments {
        [one] if one.is_undefined() => Err(ErrorKind::UndefinedError.into()),
        [] | [_] => Ok(arguments.first().cloned()),
        _ => Err(ErrorKind::TooManyArguments.into()),
    }
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        if name == ITEM
            && let Some(item) = &self.state().item
        {
            return item.downcast_object_ref::<Item>()?.value();
        }
        self.value(name).cloned().or_else(|| match name {
            _ if self.around.hidden.contains(&name) => None,
            "now" => {
                self.state().used_clock = true;
                self.now.get_or_init(|| self.clock.fields().map(Value::from_pairs)).clone()
            }
            LOOP => self.state().item.clone(),
            "tools" => Some(self.tools()),
            allowance::NAME => Some(Value::from_dyn_object(Arc::clone(&self.allowance))),
            ITSELF => Some(Value::from_dyn_object(Arc::clone(self))),
            _ => None,
        })
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the prompt's variables")
    }
}
