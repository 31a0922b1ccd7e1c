//! The values by which a file reaches into a context: a module, `self` and `super`.

use std::fmt;
use std::sync::{Arc, Weak};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::routes::Routes;
use super::run::{self, Context, Run};
use crate::diagnostic::wording::quoted;
use crate::template::sandbox::refusal;

/// What `import` gives.
#[derive(Debug)]
pub struct Module {
    context: Weak<Context>,
    text: String,
}

impl Module {
    pub fn load(
        state: &mut State<'_, '_>,
        file: usize,
        context: Arc<Context>,
    ) -> Result<Value, Error> {
        let text = run::render_file(state, file, Arc::clone(&context))?;
        let module = Module { context: Arc::downgrade(&context), text };
        Run::of(state)?.kept.push(context);
        Ok(Value::from_object(module))
    }
}

impl Object for Module {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (value, is_exported) =
            self.context.upgrade()?.own().variables.get(key.as_str()?)?.clone();
        is_exported.then_some(value)
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let missing = || {
            refusal::mistake(format!("the imported file has no {}", quoted(name)), "mend the name")
        };
        self.get_value(&name.into()).ok_or_else(missing)?.call(state, arguments)
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// `self`
pub struct Blocks {
    pub context: Weak<Context>,
    pub routes: Arc<Routes>,
}

impl Blocks {
    /// The first block of this name in the lineage, from this place on.
    pub fn find(self: &Arc<Self>, name: &str, from: usize) -> Option<Block> {
        let context = self.context.upgrade()?;
        let own = context.own();
        let mut files = own.lineage.iter().enumerate().skip(from);
        files.find_map(|(place, file)| {
            let key = self.routes.units[*file].key_of_block(name)?.to_owned();
            Some(Block { all: Arc::clone(self), name: name.to_owned(), key, place })
        })
    }
}

impl fmt::Debug for Blocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("self")
    }
}

impl Object for Blocks {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.find(key.as_str()?, 0).map(Value::from_object)
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        call(self.find(name, 0), name, state, arguments)
    }
}

/// `self.name` or `super`
#[derive(Clone, Debug)]
pub struct Block {
    all: Arc<Blocks>,
    name: String,
    key: String,
    place: usize,
}

impl Block {
    pub fn parent(&self) -> Option<Block> {
        self.all.find(&self.name, self.place + 1)
    }
}

impl Object for Block {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.parent().filter(|_| key.as_str() == Some("super")).map(Value::from_object)
    }

    fn call(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        call(Some(Block::clone(self)), &self.name, state, arguments)
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        call(self.parent().filter(|_| name == "super"), &self.name, state, arguments)
    }
}

pub fn call(
    block: Option<Block>,
    name: &str,
    state: &mut State<'_, '_>,
    arguments: &[Value],
) -> Result<Value, Error> {
    if !arguments.is_empty() {
        return Err(ErrorKind::TooManyArguments.into());
    }
    let Some((context, block)) = block.and_then(|it| Some((it.all.context.upgrade()?, it))) else {
        let message = format!("there is no block {} to call", quoted(name));
        return Err(refusal::mistake(
            message,
            "`super()` needs one of that name in a file that this extends",
        ));
    };
    run::render(state, &block.key, context).map(Value::from)
}
