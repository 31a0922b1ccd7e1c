//! The names that a template can see.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use minijinja::value::{Kwargs, Object, Rest, Value, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, ErrorKind, State};

use super::{Clock, tools, tree};
use crate::source::{Files, ReadScope};

/// What promptc provides. A variable of the same name wins, so that any of them can be pinned.
pub(super) const PROVIDED: [&str; 6] = ["now", "os", "cwd", "workspace", "key", "tools"];

pub(super) struct Scope {
    pub values: HashMap<String, Value>,
    pub clock: Clock,
    pub now: OnceLock<Option<Value>>,
    /// What `tree()` lists.
    pub files: Arc<Files>,
    pub workspace: PathBuf,
    pub state: Mutex<Evaluation>,
}

/// What changes from one template to the next.
#[derive(Default)]
pub(super) struct Evaluation {
    /// What the file that holds the template may read.
    pub read_scope: ReadScope,
    pub used_clock: bool,
    /// The tools bound so far.
    pub tools: Vec<Value>,
    pub tool_names: HashSet<String>,
    pub tool_list: Option<Value>,
}

impl Scope {
    pub fn state(&self) -> MutexGuard<'_, Evaluation> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tools(&self) -> Value {
        let Evaluation { tools, tool_list, .. } = &mut *self.state();
        tool_list.get_or_insert_with(|| Value::from(tools.clone())).clone()
    }

    pub fn add_functions(self: &Arc<Self>, environment: &mut Environment<'static>) {
        let scope = Arc::clone(self);
        environment
            .add_function("has_tool", move |name: &str| scope.state().tool_names.contains(name));
        let scope = Arc::clone(self);
        environment.add_function("tools_xml", move |chosen: Rest<Value>| {
            tools::xml(&sole(&chosen)?.unwrap_or_else(|| scope.tools()))
        });
        let scope = Arc::clone(self);
        environment.add_function(
            "tree",
            move |state: &State<'_, '_>, arguments: Rest<ValueOrKwargs>| {
                let arguments = arguments.into_values();
                let (path, options): (&[Value], Kwargs) = from_args(&arguments)?;
                let (depth, limit) = (options.get("depth")?, options.get("limit")?);
                options.assert_all_used()?;
                let path = sole(path)?.map_or(".".to_owned(), |path| path.to_string());
                let read_scope = scope.state().read_scope.clone();
                let (listing, names_seen) =
                    tree::list(&scope.files, &scope.workspace, &path, depth, limit, &read_scope)
                        .map_err(|fault| {
                            Error::new(ErrorKind::InvalidOperation, "tree() failed")
                                .with_source(fault)
                        })?;
                state.consume_fuel(names_seen as u64 * tree::FUEL_PER_NAME)?;
                Ok::<_, Error>(listing)
            },
        );
    }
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
        self.values.get(name).cloned().or_else(|| match name {
            "now" => {
                self.state().used_clock = true;
                self.now.get_or_init(|| self.clock.fields().map(Value::from_pairs)).clone()
            }
            "tools" => Some(self.tools()),
            _ => None,
        })
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the prompt's variables")
    }
}
