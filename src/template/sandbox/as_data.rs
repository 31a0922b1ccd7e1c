//! A value as promptc's own templates see it, with data in place of the application's objects.

use minijinja::Value;

use super::instance::Instance;
use super::spelling::replaced;
use crate::limits;

pub fn as_data(value: &Value) -> Value {
    let change = |value: &Value| Instance::of(value).map(Instance::as_data);
    replaced(value, limits::NESTING, &mut 0, &change).unwrap_or_else(|| value.clone())
}
