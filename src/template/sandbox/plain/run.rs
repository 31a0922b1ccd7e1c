//! Runs a plain template. `None` means that it has given up.

use std::fmt::Write;

use minijinja::value::{DynObject, ObjectRepr, Value, ValueKind};

use super::tree::{Filter, Operand, Part, Plain, Test};
use crate::template::sandbox::comparing::is_truth_word;
use crate::template::sandbox::indent;
use crate::template::sandbox::instance::Instance;
use crate::template::sandbox::program::Rendered;

/// Past this, MiniJinja and its checks watch the limits.
const LONGEST_TEXT: usize = 1024 * 1024;
const ROOM_FOR_VALUES: usize = 64;
/// Fuel is counted in bytes here, at MiniJinja's rate.
const BYTES_PER_STEP: usize = 64;

/// Files inside each other, each of which takes some of the caller's stack.
const DEEPEST_FILE: usize = 4;

type Variables<'r> = &'r dyn Fn(&str) -> Option<Value>;
type Files<'r> = &'r dyn Fn(&str) -> Option<&'r Plain<'r>>;

struct Run<'r> {
    variables: Variables<'r>,
    files: Files<'r>,
    depth: usize,
    text: String,
    fuel: usize,
    loops: Vec<Loop>,
}

struct Loop {
    item: Value,
    index: usize,
    length: usize,
}

impl Plain<'_> {
    pub fn run<'r>(
        &self,
        variables: Variables<'r>,
        files: Files<'r>,
        fuel: u64,
    ) -> Option<Rendered> {
        // A value that is all of the text needs no room to spare.
        let spare = if self.bytes == 0 { 0 } else { ROOM_FOR_VALUES };
        let text = String::with_capacity(self.bytes.min(LONGEST_TEXT) + spare);
        let fuel = usize::try_from(fuel).ok()?.checked_mul(BYTES_PER_STEP)?;
        let mut run = Run { variables, files, depth: 0, text, fuel, loops: Vec::new() };
        run.parts(&self.body)?;
        Some(Rendered { text: run.text, fuel_left: (run.fuel / BYTES_PER_STEP) as u64 })
    }
}

impl Run<'_> {
    /// Pays for one step, and for the bytes that it reads or writes.
    #[inline]
    fn step(&mut self, bytes: usize) -> Option<()> {
        self.fuel.checked_sub(BYTES_PER_STEP + bytes).map(|left| self.fuel = left)
    }

    fn write(&mut self, text: &str) -> Option<()> {
        self.step(text.len())?;
        (self.text.len() + text.len() <= LONGEST_TEXT).then(|| self.text.push_str(text))
    }

    fn parts(&mut self, all: &[Part<'_>]) -> Option<()> {
        for part in all {
            match part {
                Part::Text(text) => self.write(text)?,
                Part::Value { value, is_indented } => {
                    let value = self.value(value)?;
                    match value.as_str() {
                        Some(text) if *is_indented && text.contains('\n') => return None,
                        Some(text) => self.write(text)?,
                        None => write!(self.text, "{}", integer(&value)?).ok()?,
                    }
                }
                Part::If(test, then, otherwise) => {
                    let branch = if self.holds(test)? { then } else { otherwise };
                    self.parts(branch)?;
                }
                Part::For(list, body) => {
                    let list = self.value(list)?;
                    let items = items_of(&list)?;
                    for (index, item) in items.iter().enumerate() {
                        self.step(0)?;
                        self.loops.push(Loop { item: item.clone(), index, length: items.len() });
                        self.parts(body)?;
                        self.loops.pop();
                    }
                }
                Part::File(name) => {
                    let name = name.as_str().filter(|_| self.depth < DEEPEST_FILE)?;
                    self.step(name.len() * BYTES_PER_STEP / 8)?;
                    let file = (self.files)(name)?;
                    self.depth += 1;
                    self.parts(&file.body)?;
                    self.depth -= 1;
                }
                Part::Included { body, indent, ends_line } => {
                    let (start, spaces) = (self.text.len(), indent.as_str()?);
                    self.parts(body)?;
                    let length = indent::without_last_breaks(&self.text[start..]).len();
                    self.text.truncate(start + length);
                    if !spaces.is_empty() {
                        let file = self.text.split_off(start);
                        indent::pieces(&file, spaces, 0).try_for_each(|it| self.write(it))?;
                    }
                    self.write(if *ends_line && length > 0 { "\n" } else { "" })?;
                }
            }
        }
        Some(())
    }

    /// It may be undefined.
    fn value(&mut self, operand: &Operand<'_>) -> Option<Value> {
        self.step(0)?;
        match operand {
            Operand::Constant(value) => Some(value.clone()),
            Operand::Variable(name) => Some((self.variables)(name).unwrap_or_default()),
            Operand::Item(number) => self.loops.get(*number).map(|it| it.item.clone()),
            Operand::Place(field) => self.loops.last().map(|it| field(it.index, it.length)),
            Operand::Field(table, name) => {
                let table = self.value(table)?;
                let is_table =
                    |it: &&DynObject| it.repr() == ObjectRepr::Map || it.is::<Instance>();
                let field = table.as_object().filter(is_table)?.get_value_by_str(name);
                Some(field.unwrap_or_default()).filter(|it| it.kind() != ValueKind::Invalid)
            }
            Operand::Either(all) => {
                let (test, one, other) = &**all;
                let chosen = if self.holds(test)? { one } else { other };
                self.value(chosen).filter(|value| !value.is_undefined())
            }
            Operand::Filtered(value, filter) => {
                let value = self.value(value)?;
                self.step(value.as_str().map_or(0, str::len))?;
                self.filtered(value, filter)
            }
        }
    }

    fn filtered(&mut self, value: Value, filter: &Filter) -> Option<Value> {
        let ascii = || value.as_str().filter(|text| text.is_ascii());
        Some(match filter {
            Filter::Default(fallback) if value.is_undefined() => fallback.clone(),
            Filter::Default(_) => Some(value).filter(|value| !value.is_none())?,
            Filter::Join(between) => {
                let (items, between) = (items_of(&value)?, between.as_str()?);
                let texts = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?;
                let sizes = texts.iter().map(|text| text.len() + between.len() + BYTES_PER_STEP);
                let bytes = sizes.fold(0, usize::saturating_add);
                self.step(Some(bytes).filter(|bytes| *bytes <= LONGEST_TEXT)?)?;
                texts.join(between).into()
            }
            Filter::Length => items_of(&value)?.len().into(),
            Filter::Lower => ascii()?.to_ascii_lowercase().into(),
            Filter::Upper => ascii()?.to_ascii_uppercase().into(),
        })
    }

    fn holds(&mut self, test: &Test<'_>) -> Option<bool> {
        use ValueKind::{Bool, Map, Number, Seq};
        Some(match test {
            Test::Holds(operand) => {
                let value = self.value(operand)?;
                let is_clear = match value.as_str() {
                    None if Instance::of(&value).is_some() => false,
                    Some(text) => !is_truth_word(text),
                    None => value.is_none() || matches!(value.kind(), Bool | Number | Seq | Map),
                };
                is_clear.then(|| value.is_true())?
            }
            Test::IsDefined(operand) => !self.value(operand)?.is_undefined(),
            Test::Not(test) => !self.holds(test)?,
            Test::And(both) => self.holds(&both[0])? && self.holds(&both[1])?,
            Test::Or(both) => self.holds(&both[0])? || self.holds(&both[1])?,
            Test::Equal([left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.are_equal(&left, &right)?
            }
            Test::Ordered([left, right], is_wanted) => {
                is_wanted(integer(&self.value(left)?)?.cmp(&integer(&self.value(right)?)?))
            }
            Test::In([sought, list]) => {
                let sought = self.value(sought).filter(|sought| sought.as_str().is_some())?;
                let list = self.value(list)?;
                let mut verdicts = items_of(&list)?.iter().map(|it| self.are_equal(&sought, it));
                verdicts.find(|verdict| *verdict != Some(false)).unwrap_or(Some(false))?
            }
        })
    }

    fn are_equal(&mut self, left: &Value, right: &Value) -> Option<bool> {
        self.step(left.as_str().map_or(0, str::len))?;
        Some(match left.as_str().zip(right.as_str()) {
            Some((left, right)) => left == right,
            None => integer(left)? == integer(right)?,
        })
    }
}

fn integer(value: &Value) -> Option<i64> {
    value.is_integer().then(|| value.as_i64())?
}

fn items_of(list: &Value) -> Option<&[Value]> {
    list.downcast_object_ref().map(Vec::<Value>::as_slice)
}
