//! Python's containers that MiniJinja lacks: those that change, and those that are not lists.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, Value};
use minijinja::{Error, ErrorKind, State};

use crate::template::sandbox::refusal::unsupported;

pub type Pairs = IndexMap<Value, Value, foldhash::fast::RandomState>;

/// Values that are dropped without recursion, as `append` can nest lists without end.
#[derive(Debug)]
pub struct Held<T: Contents>(Mutex<T>);

pub trait Contents: Default {
    fn into_values(self) -> impl Iterator<Item = Value>;
}

impl Contents for Vec<Value> {
    fn into_values(self) -> impl Iterator<Item = Value> {
        self.into_iter()
    }
}

impl Contents for Pairs {
    fn into_values(self) -> impl Iterator<Item = Value> {
        IndexMap::into_values(self)
    }
}

impl<T: Contents> Held<T> {
    pub fn new(contents: T) -> Self {
        Held(Mutex::new(contents))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Contents> Drop for Held<T> {
    fn drop(&mut self) {
        thread_local! {
            /// What the outermost drop has yet to let go of.
            static WAITING: RefCell<Option<Vec<Value>>> = const { RefCell::new(None) };
        }
        let values = std::mem::take(&mut *self.lock()).into_values();
        let objects = values.filter(|value| value.as_object().is_some());
        let _ = WAITING.try_with(|waiting| {
            let is_outermost = waiting.borrow().is_none();
            waiting.borrow_mut().get_or_insert_default().extend(objects);
            if is_outermost {
                std::iter::from_fn(|| waiting.borrow_mut().as_mut()?.pop()).for_each(drop);
                waiting.take();
            }
        });
    }
}

/// Each loop, view and generator that reads a container holds a copy. While one does, the
/// container cannot change, as they would not see the change and Python's would.
pub type Readers = Arc<()>;

/// A list or dict that a template has made, and so may change.
#[derive(Debug)]
pub struct Own<T: Contents> {
    pub contents: Held<T>,
    pub readers: Readers,
}

pub type OwnList = Own<Vec<Value>>;
pub type OwnDict = Own<Pairs>;

pub fn list(items: Vec<Value>) -> Value {
    Value::from_object(Own { contents: Held::new(items), readers: Readers::default() })
}

pub fn dict(pairs: Pairs) -> Value {
    Value::from_object(Own { contents: Held::new(pairs), readers: Readers::default() })
}

impl Object for OwnList {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.contents.lock().get(key.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.contents.lock().len())
    }
}

impl Object for OwnDict {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.contents.lock().get(key).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let (this, length) = (Arc::clone(self), self.contents.lock().len());
        let key = move |at| this.contents.lock().get_index(at).map(|(key, _)| key.clone());
        Enumerator::Iter(Box::new((0..length).map(move |at| key(at).unwrap_or_default())))
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.contents.lock().len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// What `map` or `select` gives. It has no length, is always true, and gives each item once.
    /// Its last may be an error, which Python would meet only if it read so far.
    Generator,
    /// `dict_keys`, `dict_values` or `dict_items`.
    View(&'static str),
    /// What `groupby` gives: a tuple with the fields `grouper` and `list`.
    Group,
}

#[derive(Debug)]
pub struct Sequence {
    pub flavour: Flavour,
    /// Last first, so that a generator can give them away.
    pub reversed: Held<Vec<Value>>,
    source: Option<Readers>,
}

impl Sequence {
    /// Uses a generator up.
    pub fn rest(&self) -> Vec<Value> {
        self.reversed.lock().drain(..).rev().collect()
    }
}

pub fn sequence(flavour: Flavour, mut items: Vec<Value>, source: &Value) -> Value {
    items.reverse();
    Value::from_object(Sequence { flavour, reversed: Held::new(items), source: readers_of(source) })
}

pub fn readers_of(value: &Value) -> Option<Readers> {
    let object = value.as_object()?;
    let of_list = object.downcast_ref::<OwnList>().map(|list| &list.readers);
    let of_dict = || object.downcast_ref::<OwnDict>().map(|dict| &dict.readers);
    of_list.or_else(of_dict).or_else(|| object.downcast_ref::<Sequence>()?.source.as_ref()).cloned()
}

impl Object for Sequence {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let at = match (self.flavour, key.as_str()) {
            (Flavour::Group, Some("grouper")) => 0,
            (Flavour::Group, Some("list")) => 1,
            _ => key.as_usize()?,
        };
        self.reversed.lock().iter().rev().nth(at).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.reversed.lock().len())
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.flavour == Flavour::Generator || !self.reversed.lock().is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    pub fn len(self) -> usize {
        let (span, step) = (i128::from(self.stop) - i128::from(self.start), i128::from(self.step));
        usize::try_from(((span + step - step.signum()) / step).max(0)).unwrap_or(usize::MAX)
    }
}

impl Object for Range {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let at = key.as_usize().filter(|at| *at < self.len())?;
        Some(self.start.wrapping_add(self.step.wrapping_mul(at as i64)).into())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.len())
    }
}

/// What an `if` without `else` gives. It is undefined, but prints as nothing and is false.
#[derive(Debug)]
pub struct Omitted;

impl Object for Omitted {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        false
    }

    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(Error::from(ErrorKind::UndefinedError).into())
    }
}

/// A method that is named and not called, such as `order.items`.
#[derive(Debug)]
pub struct Method(pub String);

impl Object for Method {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, _: &[Value]) -> Result<Value, Error> {
        Err(unsupported(
            format!("calling `{}` apart from its value", self.0),
            "write `VALUE.METHOD()`",
        ))
    }
}
