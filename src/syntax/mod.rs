//! Each file format, parsed in one place, with exact offsets.

pub mod damage;
mod decode;
mod format;
pub mod front_matter;
pub mod json;
pub mod markdown;
mod node;
mod strings;
mod toml;
pub mod yaml;

pub use decode::{Encoding, decode, decode_lossily};
pub use format::{EXTENSIONS, Format, parse, parse_without};

pub use node::{Member, Node, Value};
pub use strings::place_in_file;
