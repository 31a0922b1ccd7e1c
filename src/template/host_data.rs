//! A value of another language, read straight into the form that templates see.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use minijinja::value::{Tuple, Value, ValueKind};
use serde::{Serialize, Serializer};

use super::sandbox::as_data::as_data;
use super::sandbox::instance::Instance;
use super::sandbox::record::{MOST_FIELDS, Record};
use super::sandbox::spelling::as_decimal;
use crate::diagnostic::wording::{grouped, quoted, shortened};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

/// A value that a binding to another language can take apart, one level at a time.
pub trait HostValue: Sized {
    /// What it is. An error ends a sentence that starts with its name, and must not quote it.
    fn shape(&self) -> Result<Shape<'_, Self>, String>;
}

/// One level of a [`HostValue`].
#[non_exhaustive]
pub enum Shape<'a, T> {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// It must fit in 64 bits, with or without a sign.
    Integer(i128),
    /// It must be finite.
    Float(f64),
    /// A number that prints as these digits, such as `19.90`.
    Numeral(String),
    /// Any text.
    Text(&'a str),
    /// Its items.
    List(Vec<T>),
    /// The same for a tuple of Python's, which a template prints and compares as one.
    Tuple(Vec<T>),
    /// Its keys and values, in order. A key is text or an integer.
    Table(Vec<(T, T)>),
    /// It stands for another value.
    Other(T),
    /// The same, but a Jinja file can tell the two apart.
    Object(Box<HostObject<T>>),
}

/// An instance of a class, as far as that can be known without running its code.
pub struct HostObject<T> {
    /// Text with spaces between: its class, and then each attribute that is an error to read.
    pub names: T,
    /// The value that it stands for, unless that is the table of its attributes.
    pub data: Option<T>,
    /// Their names and values.
    pub attributes: Vec<(T, T)>,
    /// What it prints as.
    pub text: Option<T>,
    /// What it is compared by, with another of its class.
    pub rank: Option<T>,
    /// Whether it counts as true.
    pub truth: Option<bool>,
    /// Whether its class extends the type of `data`.
    pub extends: bool,
}

/// A [`HostValue`] that has been read, for [`Request::data`](crate::Request::data).
#[derive(Clone, Debug)]
pub struct Data {
    pub(super) value: Value,
    /// What a Jinja file sees, if that differs.
    pub(super) with_objects: Option<Value>,
    pub(super) has_numeral: bool,
}

impl Data {
    /// An error gives the path to the faulty part, starting from `name`, and never quotes it.
    pub fn read(name: &str, value: &impl HostValue) -> Result<Data> {
        let mut reader = Reader::default();
        let value = reader.read(value, 0).map_err(|fault| fault.explained(name))?;
        let with_objects = (!reader.classes.is_empty()).then(|| value.clone());
        let value = with_objects.as_ref().map_or(value, as_data);
        Ok(Data { value, with_objects, has_numeral: reader.has_numeral })
    }

    pub(crate) fn fields(&self) -> HostFields<'_> {
        HostFields(&self.value)
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

type Table = IndexMap<Value, Value>;

/// The named fields of a table; none for any other value.
#[derive(Clone, Copy)]
pub struct HostFields<'a>(&'a Value);

impl<'a> HostFields<'a> {
    pub fn count(self) -> usize {
        self.0.len().filter(|_| self.0.kind() == ValueKind::Map).unwrap_or(0)
    }

    pub fn iter(self) -> impl Iterator<Item = (&'a str, HostFields<'a>)> {
        let table = self.0.downcast_object_ref::<Instance>().map_or(self.0, |it| &it.data);
        let few = table.downcast_object_ref().into_iter().flat_map(|Record(all)| all);
        let many = table.downcast_object_ref::<Table>().into_iter().flatten();
        let all = few.map(|(key, value)| (key, value)).chain(many);
        all.filter_map(|(key, value)| Some((key.as_str()?, HostFields(value))))
    }
}

#[derive(Default)]
struct Reader {
    values: usize,
    bytes: usize,
    has_numeral: bool,
    /// How many keys print otherwise in Python, as an enum does.
    renamed_keys: usize,
    /// The `names` of the objects so far, which those of one class share.
    classes: HashSet<Arc<str>>,
}

impl Reader {
    fn read<T: HostValue>(&mut self, value: &T, depth: usize) -> Result<Value, Box<Fault>> {
        self.values += 1;
        if self.values > limits::HOST_VALUES {
            let limit = grouped(limits::HOST_VALUES);
            return Err(Fault::new(Code::TooLarge, format!("holds over {limit} values")));
        }
        Ok(match value.shape().map_err(Fault::invalid)? {
            Shape::Null => Value::from(()),
            Shape::Bool(truth) => truth.into(),
            Shape::Integer(number) => integer(number).ok_or_else(|| {
                Fault::invalid("is an integer that does not fit in 64 bits; pass it as text")
            })?,
            Shape::Float(number) => finite(Some(number))?,
            Shape::Numeral(digits) => {
                self.count(&digits)?;
                self.has_numeral = true;
                let whole = digits.parse().ok().and_then(integer);
                as_decimal(whole.map_or_else(|| finite(digits.parse().ok()), Ok)?, &digits)
            }
            Shape::Text(text) => self.count(text).map(|()| text.into())?,
            _ if depth >= limits::NESTING => {
                let cause = format!("holds itself, or is nested past {} levels", limits::NESTING);
                return Err(Fault::new(Code::TooDeep, cause));
            }
            Shape::List(items) => self.items(&items, depth + 1)?.into(),
            Shape::Tuple(items) => Tuple::from(self.items(&items, depth + 1)?).into(),
            Shape::Table(members) => self.table(&members, depth + 1)?,
            Shape::Other(other) => self.read(&other, depth + 1)?,
            Shape::Object(object) => self.object(&object, depth + 1)?,
        })
    }

    #[inline(never)]
    fn object<T: HostValue>(
        &mut self,
        it: &HostObject<T>,
        depth: usize,
    ) -> Result<Value, Box<Fault>> {
        let Ok(Shape::Text(names)) = it.names.shape() else {
            return Err(Fault::invalid("has an attribute whose name is not Unicode text"));
        };
        let (mut names, before) = (self.shared(names), (self.values, self.bytes));
        let data = it.data.as_ref().map(|data| self.read(data, depth)).transpose()?;
        // The attributes hold the same again, so only the larger of the two counts.
        let after = (self.values, self.bytes);
        (self.values, self.bytes) = before;
        let mut members = Vec::with_capacity(it.attributes.len());
        for (name, attribute) in &it.attributes {
            let name = self.key(name, depth)?;
            match self.read(attribute, depth) {
                Ok(attribute) => members.push((name, attribute)),
                Err(fault) if data.is_some() && fault.code == Code::InvalidValue => {
                    names = format!("{names} {name}").into();
                }
                Err(fault) => return Err(fault.under(name)),
            }
        }
        let attributes = table_of(members)?;
        let after = (self.values.max(after.0), self.bytes.max(after.1));
        let mut known = |it: &Option<T>| self.read(it.as_ref()?, depth).ok();
        let (text, rank) = (known(&it.text), known(&it.rank));
        (self.values, self.bytes) = after;
        let data = as_data(data.as_ref().unwrap_or(&attributes));
        let HostObject { truth, extends, .. } = *it;
        let is_data = false;
        Ok(Value::from_object(Instance {
            names,
            data,
            attributes,
            text,
            rank,
            truth,
            extends,
            is_data,
        }))
    }

    fn shared(&mut self, names: &str) -> Arc<str> {
        self.classes.get(names).cloned().unwrap_or_else(|| {
            let names = Arc::<str>::from(names);
            self.classes.insert(Arc::clone(&names));
            names
        })
    }

    fn items<T: HostValue>(&mut self, items: &[T], depth: usize) -> Result<Vec<Value>, Box<Fault>> {
        let mut list = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            list.push(self.read(item, depth).map_err(|it| it.under(index.into()))?);
        }
        Ok(list)
    }

    fn table<T: HostValue>(&mut self, all: &[(T, T)], depth: usize) -> Result<Value, Box<Fault>> {
        let mut members = Vec::with_capacity(all.len());
        let earlier_renamed = self.renamed_keys;
        for (key, member) in all {
            let key = self.key(key, depth)?;
            let renamed = self.renamed_keys;
            let member = self.read(member, depth).map_err(|it| it.under(key.clone()))?;
            self.renamed_keys = renamed;
            members.push((key, member));
        }
        let table = table_of(members)?;
        if self.renamed_keys == earlier_renamed {
            return Ok(table);
        }
        Ok(Value::from_object(Instance::with_enum_keys(as_data(&table))))
    }

    fn key<T: HostValue>(&mut self, key: &T, depth: usize) -> Result<Value, Box<Fault>> {
        let key = self.read(key, depth).map(|key| match Instance::of(&key) {
            Some(Instance { data, text, .. }) => {
                self.renamed_keys += usize::from(*text != Some(data.to_string().into()));
                data.clone()
            }
            None => key,
        });
        match key {
            Ok(key) if key.as_str().is_some() || key.is_integer() => Ok(key),
            Err(fault) if fault.code != Code::InvalidValue => Err(fault),
            _ => Err(Fault::invalid("has a key that is neither Unicode text nor an integer")),
        }
    }

    fn count(&mut self, text: &str) -> Result<(), Box<Fault>> {
        self.bytes += text.len();
        if self.bytes > limits::FILE_BYTES {
            let limit = limits::in_mib(limits::FILE_BYTES);
            return Err(Fault::new(Code::TooLarge, format!("is over the limit of {limit}")));
        }
        Ok(())
    }
}

#[inline]
fn table_of(members: Vec<(Value, Value)>) -> Result<Value, Box<Fault>> {
    let is_new_name = |(at, (key, _)): (usize, &(Value, Value))| {
        let name = key.as_str();
        name.is_some() && members[..at].iter().all(|(earlier, _)| earlier.as_str() != name)
    };
    if members.len() <= MOST_FIELDS && members.iter().enumerate().all(is_new_name) {
        return Ok(Value::from_object(Record(members)));
    }
    let count = members.len();
    let table = Table::from_iter(members);
    if table.len() < count {
        return Err(Fault::invalid("has two keys that are written alike"));
    }
    Ok(Value::from_object(table))
}

fn integer(number: i128) -> Option<Value> {
    u64::try_from(number).map(Value::from).or_else(|_| i64::try_from(number).map(Value::from)).ok()
}

fn finite(number: Option<f64>) -> Result<Value, Box<Fault>> {
    let finite = number.filter(|number| number.is_finite()).map(Value::from);
    finite.ok_or_else(|| Fault::invalid("is not a finite number; pass null or text"))
}

struct Fault {
    code: Code,
    cause: String,
    /// The keys and indexes that lead to it, the innermost first.
    path: Vec<Value>,
}

impl Fault {
    fn new(code: Code, cause: String) -> Box<Self> {
        Box::new(Fault { code, cause, path: Vec::new() })
    }

    fn invalid(cause: impl Into<String>) -> Box<Self> {
        Fault::new(Code::InvalidValue, cause.into())
    }

    /// A limit is on the whole value, so it matters little where it was reached.
    fn under(mut self: Box<Self>, key: Value) -> Box<Self> {
        self.path.extend((self.code == Code::InvalidValue).then_some(key));
        self
    }

    fn explained(&self, name: &str) -> Diagnostic {
        let is_word = |key: &str| key.chars().all(|it| it.is_alphanumeric() || it == '_');
        let steps = self.path.iter().rev().map(|key| match key.as_str() {
            Some(key) if is_word(key) && !key.is_empty() => format!(".{}", shortened(key, 40)),
            Some(key) => format!("[{:?}]", shortened(key, 40)),
            None => format!("[{key}]"),
        });
        let (name, path) = (quoted(name), String::from_iter(steps));
        let opened = name.strip_suffix('`').unwrap_or(&name);
        Diagnostic::error(self.code, format!("{opened}{path}` {}", self.cause))
    }
}
