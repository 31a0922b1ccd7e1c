//! The depth and size of what a template builds. MiniJinja drops, compares, hashes and writes a
//! value by recursion and without fuel, so no value may exist that is too deep or large for that.

use std::any::Any;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use indexmap::IndexMap;
use minijinja::value::{DynObject, ObjectRepr, Tuple, Value, ValueKind};
use minijinja::{Error, State};

use super::instance::Instance;
use super::list::{List, Size};
use super::record::Record;
use super::{allowance, refusal};
use crate::limits;

pub const ITEM_BYTES: usize = 32;
/// MiniJinja's own price for looking at an item.
const ITEMS_PER_FUEL: usize = 2;
/// A value with fewer items is quicker to measure again than to remember.
const ITEMS_WORTH_REMEMBERING: usize = 16;

type Identity = Weak<dyn Any + Send + Sync>;

/// What one run of a template has measured.
#[derive(Default)]
struct Ledger {
    /// The limit on one value.
    most_bytes: usize,
    /// By address. The weak pointer keeps another value from taking that address.
    known: HashMap<usize, (Size, Identity)>,
    /// The most bytes that a field of this name has held, in any namespace.
    fields: HashMap<String, usize>,
    /// Their sum, which no namespace can pass.
    namespace_bytes: usize,
    /// The most namespaces that one value has held.
    namespaces_held: usize,
}

pub fn is_container(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Map | ValueKind::Iterable)
}

/// MiniJinja keeps this type private, as it does a namespace's.
pub fn is_loop(value: &Value) -> bool {
    value.as_object().is_some_and(|object| object.type_name().ends_with("::Loop"))
}

fn is_namespace(object: &DynObject) -> bool {
    object.type_name().ends_with("::Namespace")
}

pub fn is_lazy(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
        && value.as_object().is_some_and(|object| {
            !object.is::<Vec<Value>>() && !object.is::<Tuple>() && !object.is::<List>()
        })
}

pub fn ensure_fits(state: &mut State<'_, '_>, bytes: usize) -> Result<(), Error> {
    ledger(state).ensure_fits(bytes)
}

pub fn charge_items(state: &State<'_, '_>, items: usize) -> Result<(), Error> {
    state.consume_fuel((items / ITEMS_PER_FUEL) as u64)
}

/// Refuses a value that is past a limit.
pub fn measure(state: &mut State<'_, '_>, value: &Value) -> Result<Size, Error> {
    let (ledger, mut items_seen) = (ledger(state), 0);
    let size = ledger.walk(value, 0, &mut items_seen)?;
    ledger.namespaces_held = ledger.namespaces_held.max(size.namespaces);
    ledger.ensure_namespaces_fit()?;
    charge_items(state, items_seen)?;
    Ok(size)
}

/// Refuses what a namespace's field may not hold. Only through one can a value come to hold itself.
pub fn measure_field(state: &mut State<'_, '_>, name: &str, value: &Value) -> Result<(), Error> {
    let size = measure(state, value)?;
    if size.namespaces > 0 {
        let help = "use a table for the inner one: {'name': value}";
        return Err(refusal::new("a namespace cannot hold a namespace", help));
    }
    let (ledger, bytes) = (ledger(state), size.bytes + name.len());
    let before = ledger.fields.get(name).copied().unwrap_or(0);
    if bytes > before {
        ledger.fields.insert(name.to_owned(), bytes);
        ledger.namespace_bytes += bytes - before;
    }
    ledger.ensure_namespaces_fit()
}

/// The items of any sequence, as a list that hides nothing.
pub fn listed(state: &mut State<'_, '_>, sequence: &Value) -> Result<Arc<List>, Error> {
    if let Some(list) = sequence.downcast_object::<List>() {
        return Ok(list);
    }
    let size = measure(state, sequence)?;
    let items: Vec<Value> = sequence.try_iter()?.checked().collect::<Result<_, _>>()?;
    // Measuring has paid for the items of a lazy one.
    if !is_lazy(sequence) {
        charge_items(state, items.len())?;
    }
    let repr = sequence.as_object().map_or(ObjectRepr::Seq, DynObject::repr);
    Ok(Arc::new(List::new(items, repr, size)))
}

fn ledger<'a>(state: &'a mut State<'_, '_>) -> &'a mut Ledger {
    let most_bytes = allowance::value_bytes(state);
    state.get_or_insert_extension_with(|| Ledger { most_bytes, ..Ledger::default() })
}

impl Ledger {
    fn ensure_fits(&self, bytes: usize) -> Result<(), Error> {
        if bytes > self.most_bytes { Err(refusal::too_large(self.most_bytes)) } else { Ok(()) }
    }

    fn ensure_namespaces_fit(&self) -> Result<(), Error> {
        self.ensure_fits(self.namespace_bytes.saturating_mul(self.namespaces_held.max(1)))
    }

    /// `above` is the number of containers around the value.
    fn walk(&mut self, value: &Value, above: usize, items_seen: &mut usize) -> Result<Size, Error> {
        *items_seen += 1;
        let bytes = ITEM_BYTES + value.as_str().map_or(0, str::len);
        let mut size = Size { bytes, ..Size::default() };
        let Some(object) = value.as_object().filter(|_| is_container(value)) else {
            return Ok(size);
        };
        if is_namespace(object) {
            return Ok(Size { namespaces: 1, ..size });
        } else if is_loop(value) {
            let help = "keep what you need of it, such as `loop.index`";
            return Err(refusal::new("a list, table or namespace cannot hold `loop`", help));
        }
        let identity = identity(object);
        let address = identity.as_ref().map(|identity| identity.as_ptr().addr());
        if let Some(list) = object.downcast_ref::<List>() {
            size = list.size;
        } else if let Some((known, _)) = address.and_then(|address| self.known.get(&address)) {
            size = *known;
        } else if above < limits::TEMPLATE_VALUE_DEPTH {
            let seen_before = *items_seen;
            size = self.walk_items(value, above + 1, items_seen)?;
            if let Some((address, identity)) = address.zip(identity)
                && *items_seen - seen_before >= ITEMS_WORTH_REMEMBERING
            {
                self.known.insert(address, (size, identity));
            }
        } else {
            size.depth = 1;
        }
        if above + size.depth > limits::TEMPLATE_VALUE_DEPTH {
            return Err(refusal::too_deep(limits::TEMPLATE_VALUE_DEPTH));
        }
        Ok(size)
    }

    fn walk_items(
        &mut self,
        container: &Value,
        above: usize,
        items_seen: &mut usize,
    ) -> Result<Size, Error> {
        let mut size = Size { bytes: ITEM_BYTES, ..Size::default() };
        let mut add = |item: &Value| {
            size = size.plus(self.walk(item, above, items_seen)?);
            self.ensure_fits(size.bytes)
        };
        if container.kind() == ValueKind::Map {
            for (key, item) in
                container.as_object().and_then(DynObject::try_iter_pairs).into_iter().flatten()
            {
                add(&key)?;
                add(&item)?;
            }
        } else {
            for item in container.try_iter()? {
                add(&item)?;
            }
        }
        Ok(Size { depth: size.depth + 1, ..size })
    }
}

/// Only the containers that never change have one.
fn identity(object: &DynObject) -> Option<Identity> {
    fn of<T: Any + Send + Sync>(object: &DynObject) -> Option<Identity> {
        let weak: Weak<T> = Arc::downgrade(&object.downcast::<T>()?);
        Some(weak)
    }
    of::<Vec<Value>>(object)
        .or_else(|| of::<IndexMap<Value, Value>>(object))
        .or_else(|| of::<Record>(object))
        .or_else(|| of::<Instance>(object))
        .or_else(|| of::<Tuple>(object))
}
