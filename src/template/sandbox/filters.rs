//! The built-in filters and functions that can return more than they are given. Each is wrapped
//! where it is defined, as `map` calls filters too.

use std::sync::LazyLock;

use minijinja::value::{Kwargs, Rest, Value, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, filters, functions};

use super::checks::settle;
use super::fields::named;
use super::{fields, nulls, refusal, size};
use crate::diagnostic::wording::quoted;
use crate::limits;

/// Up to this many attributes, the keys of a `sort` are small beside what is sorted.
const FEW_SORT_KEYS: usize = 4;

/// Looks at the arguments of a call before it is made.
type Precheck = fn(&mut State<'_, '_>, &[Value]) -> Result<(), Error>;

pub fn add_to(environment: &mut Environment<'static>) {
    let none: Precheck = |_, _| Ok(());
    let growing: [(&str, Value, Precheck); 12] = [
        ("batch", Value::from_function(filters::batch), spare_room),
        ("chain", Value::from_function(chain), none),
        ("dictsort", strict("dictsort"), sorting),
        ("groupby", strict("groupby"), grouping),
        ("items", strict("items"), none),
        ("lines", Value::from_function(filters::lines), line_count),
        ("map", Value::from_function(filters::map), map_arguments),
        ("reverse", strict("reverse"), none),
        ("slice", Value::from_function(filters::slice), none),
        ("split", Value::from_function(filters::split), piece_count),
        ("sum", Value::from_function(filters::sum), none),
        ("zip", Value::from_function(filters::zip), none),
    ];
    for (name, filter, precheck) in growing {
        environment.add_filter(
            name,
            move |state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>| {
                let arguments = arguments.into_values();
                precheck(state, &arguments)?;
                fields::ensure_known(state, name, &arguments)?;
                let result = filter.call(state, &arguments)?;
                settle(state, &result)
            },
        );
    }

    environment.add_filter("sort", sort);
    environment.add_function("dict", dict);
    environment.add_function("namespace", namespace);
    environment.add_function("range", range);
}

/// The public forms of these filters would take an undefined value for an empty one.
fn strict(name: &'static str) -> Value {
    static BUILT_IN: LazyLock<Environment<'static>> = LazyLock::new(|| {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment
    });
    Value::from_function(move |arguments: Rest<ValueOrKwargs>| {
        BUILT_IN.empty_state().apply_filter(name, &arguments.into_values())
    })
}

/// A chain of tables is lazy too, and would hide the values that later tables override.
fn chain(state: &mut State<'_, '_>, first: Value, others: Rest<Value>) -> Result<Value, Error> {
    let mut bytes = 0;
    for part in others.iter().chain([&first]) {
        bytes += size::measure(state, part)?.bytes;
        size::ensure_fits(state, bytes)?;
    }
    let chained = filters::chain(state, first, others)?;
    match chained.as_object().filter(|_| chained.kind() == ValueKind::Map) {
        Some(table) => Ok(Value::from_pairs(table.try_iter_pairs().into_iter().flatten())),
        None => Ok(chained),
    }
}

/// MiniJinja sets room aside for a full batch, up to 1,024 items, however few there are.
fn spare_room(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    size::charge_items(state, arguments.get(1).and_then(Value::as_usize).unwrap_or(0).min(1024))
}

fn sorting(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    let items = arguments.first().and_then(Value::len).unwrap_or(0);
    state.consume_fuel(items as u64 * u64::from(items.max(1).ilog2()))
}

/// A group's `list` keeps the group's key out of sight. All keys but the default are in its items.
fn grouping(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    let default = named(arguments, "default").unwrap_or_default();
    if size::is_container(&default)
        && (default.is_true()
            || size::measure(state, &default)?.namespaces > 0
            || default.kind() == ValueKind::Iterable)
    {
        let help = "use text or a number";
        return Err(refusal::new("the `default` of `groupby` cannot hold other values", help));
    }
    sorting(state, arguments)
}

fn map_arguments(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    if arguments.len() > 1 + limits::TEMPLATE_MAP_ARGUMENTS {
        return Err(refusal::too_many_for_map());
    }
    let [items, filter, rest @ ..] = arguments else { return Ok(()) };
    let Some(filter) = filter.as_str() else { return Ok(()) };
    if rest.last().is_some_and(Value::is_kwargs) {
        let message = format!("`map` would drop the named arguments of {}", quoted(filter));
        return Err(refusal::mistake(message, "give them in their order, without names"));
    }
    if nulls::is_hidden_by(filter, Some(1 + rest.len() as u16)) {
        size::charge_items(state, items.len().unwrap_or(0))?;
        items.try_iter()?.try_for_each(|item| nulls::ensure_not_null(&item))?;
    }
    Ok(())
}

fn line_count(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    let text = arguments.first().and_then(Value::as_str).unwrap_or_default();
    size::ensure_fits(state, text.lines().count().saturating_mul(size::ITEM_BYTES))
}

fn piece_count(state: &mut State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    let text = |index: usize| arguments.get(index).and_then(Value::as_str);
    let most = arguments.get(2).and_then(Value::as_usize).unwrap_or(usize::MAX);
    let most = most.min(limits::TEMPLATE_VALUE_BYTES / size::ITEM_BYTES + 1);
    let whole = text(0).unwrap_or_default();
    let pieces = match text(1) {
        Some(separator) => whole.split(separator).take(most).count(),
        None => whole.split_whitespace().take(most).count(),
    };
    size::ensure_fits(state, pieces * size::ITEM_BYTES)
}

/// Each attribute in `attribute="a,b"` is copied out of each item.
fn sort(state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let arguments = arguments.into_values();
    let attributes = named(&arguments, "attribute").unwrap_or_default();
    let keys = attributes.as_str().map_or(0, |attributes| attributes.split(',').count());
    if let Some(items) = arguments.first().filter(|_| keys > FEW_SORT_KEYS) {
        let slots = items.len().unwrap_or(0).saturating_mul(size::ITEM_BYTES);
        let bytes = size::measure(state, items)?.bytes.max(slots);
        size::ensure_fits(state, bytes.saturating_mul(keys))?;
    }
    fields::ensure_known(state, "sort", &arguments)?;
    Value::from_function(filters::sort).call(state, &arguments)
}

fn dict(state: &mut State<'_, '_>, table: Option<Value>, more: Kwargs) -> Result<Value, Error> {
    settle(state, &functions::dict(table, more)?)
}

fn namespace(state: &mut State<'_, '_>, fields: Option<ValueOrKwargs>) -> Result<Value, Error> {
    let namespace = functions::namespace(fields)?;
    for name in namespace.try_iter()? {
        size::measure_field(state, name.as_str().unwrap_or_default(), &namespace.get_item(&name)?)?;
    }
    Ok(namespace)
}

/// MiniJinja's arithmetic for a range that counts down can overflow.
fn range(first: isize, end: Option<isize>, step: Option<isize>) -> Result<Value, Error> {
    if let Some(step @ ..0) = step {
        let (start, end) = end.map_or((0, first), |end| (first, end));
        if start > end && start.checked_sub(end).and_then(|span| span.checked_sub(step)).is_none() {
            return Err(Error::new(ErrorKind::InvalidOperation, "range has too many elements"));
        }
    }
    functions::range(first, end, step)
}
