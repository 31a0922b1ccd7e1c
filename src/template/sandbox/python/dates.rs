//! `isoformat` and `strftime` of Python's dates and times.

use jiff::civil::DateTime;
use minijinja::Value;

use super::kinds::{Result, unsupported};
use crate::template::sandbox::instance::Instance;

/// Those that jiff writes as Python does, with English names.
const DIRECTIVES: &str = "%AaBbdeFHIjMmpSTYy";
const UNPADDED: &str = "dHIjMmS";

/// `None` for any other method or class.
pub fn call(this: &Instance, name: &str, arguments: &[Value]) -> Option<Result> {
    let text = this.data.as_str()?;
    let moment = match this.class() {
        "datetime.date" => text.to_owned(),
        "datetime.datetime" => text.get(..19)?.to_owned(),
        "datetime.time" => format!("1900-01-01 {}", text.get(..8)?),
        _ => return None,
    };
    match (name, arguments) {
        ("isoformat", []) => Some(Ok(text.replace(' ', "T").into())),
        // Systems differ on how to pad an early year.
        ("strftime", [format]) if !moment.starts_with('0') => {
            Some(formatted(moment.parse().ok()?, format.as_str()?))
        }
        _ => None,
    }
}

fn formatted(moment: DateTime, format: &str) -> Result {
    let refused = |what: &str| {
        unsupported(format!("`{what}` in `strftime`"), "format the date in the application")
    };
    let mut rest = format;
    while let Some((_, after)) = rest.split_once('%') {
        let (known, letters) =
            after.strip_prefix('-').map_or((DIRECTIVES, after), |it| (UNPADDED, it));
        let unknown = || refused(&String::from_iter("%".chars().chain(after.chars().take(1))));
        rest = letters.strip_prefix(|letter| known.contains(letter)).ok_or_else(unknown)?;
    }
    Ok(moment.strftime(format).to_string().into())
}
