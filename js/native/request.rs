//! A request, from the object that `src/request.ts` writes.

use std::time::{Duration, SystemTime};

use promptc::{HostValue, Request, Shape};

use crate::data::Data;
use crate::failure::Failure;

pub fn request(fields: &[u8]) -> Result<Request, Failure> {
    // Loops, as a fold would copy the whole request more often, which is slow in WebAssembly.
    let mut request = Request::new();
    for (name, value) in Data::of(fields)?.members() {
        match (*name, value) {
            ("cfg", _) => {
                for overlay in value.items() {
                    request = match overlay {
                        Data::Text(name) => request.cfg(name),
                        Data::Object(_) => request.layer(overlay),
                        _ => request.field("cfg", [overlay]),
                    };
                }
            }
            ("vars", Data::Object(vars)) => {
                for (name, value) in vars {
                    let value = promptc::Data::read(name, &Part::Value(value))?;
                    request = request.data(name, value);
                }
            }
            ("clock", Data::Signed(milliseconds)) => {
                let since = Duration::from_millis(milliseconds.unsigned_abs());
                request = request.now(SystemTime::UNIX_EPOCH + since);
            }
            ("max_tokens", &Data::Signed(tokens @ 0..)) => {
                request = request.max_tokens(tokens as usize);
            }
            // The engine reads and checks the others by name, as it does for `serve`.
            _ => request = request.field(name, value),
        }
    }
    Ok(request)
}

enum Part<'a> {
    Key(&'a str),
    Value(&'a Data<'a>),
}

impl HostValue for Part<'_> {
    fn shape(&self) -> Result<Shape<'_, Self>, String> {
        Ok(match *self {
            Part::Key(text) | Part::Value(&Data::Text(text)) => Shape::Text(text),
            Part::Value(Data::Null) => Shape::Null,
            Part::Value(Data::Bool(truth)) => Shape::Bool(*truth),
            Part::Value(Data::Signed(number)) => Shape::Integer((*number).into()),
            Part::Value(Data::Unsigned(number)) => Shape::Integer((*number).into()),
            Part::Value(Data::Float(number)) => Shape::Float(*number),
            Part::Value(Data::List(items)) => Shape::List(items.iter().map(Part::Value).collect()),
            Part::Value(Data::Object(members)) => Shape::Table(
                members.iter().map(|(key, value)| (Part::Key(key), Part::Value(value))).collect(),
            ),
        })
    }
}
