//! Bytes to text, and back again for files that promptc edits.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Format;
use crate::diagnostic::{Code, Diagnostic, Result};

/// How a file was saved: the encoding that its byte order mark names, if it has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// The file's text with its line ends as they are.
    pub fn read(name: &str, bytes: Vec<u8>) -> Result<(String, Encoding)> {
        let encoding = Encoding(encoding_rs::Encoding::for_bom(&bytes).map(|(named, _)| named));
        let (text, malformed) = decode_lossily(&bytes);
        // UTF-32, and UTF-16 with no mark, decode without complaint, into NULs.
        let wide = matches!(text.as_bytes(), [0, _, 0, ..] | [_, 0, _, 0, ..]);
        if malformed || wide {
            let good = if wide { "" } else { text.split('\u{fffd}').next().unwrap_or_default() };
            let line = good.matches('\n').count() + 1;
            return Err(Diagnostic::error(
                Code::InvalidEncoding,
                format!("{name}:{line} is not UTF-8 text"),
            )
            .with_help("save it as UTF-8, or as UTF-16 with a byte order mark"));
        }
        let text = match text {
            // Keeps the buffer: a large file is not held twice.
            Cow::Borrowed(_) if encoding.0.is_none() => {
                String::from_utf8(bytes).unwrap_or_default()
            }
            other => other.into_owned(),
        };
        Ok((text, encoding))
    }

    pub fn write(self, text: String) -> Vec<u8> {
        let marked = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self.0 {
            None => text.into_bytes(),
            Some(named) if named == UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
            Some(named) if named == UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
            Some(_) => format!("\u{feff}{text}").into_bytes(),
        }
    }
}

/// The text after any byte order mark, and whether U+FFFD had to stand in for a part of it.
/// The decoder of `encoding_rs` would link the tables of every other encoding too.
pub fn decode_lossily(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (named, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark..];
    if named == UTF_8 {
        let lossy = |_| (String::from_utf8_lossy(bytes), true);
        return str::from_utf8(bytes).map_or_else(lossy, |text| (text.into(), false));
    }
    let unit = if named == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
    let (pairs, odd) = bytes.as_chunks();
    let all = char::decode_utf16(pairs.iter().copied().map(unit)).map(|one| one.ok());
    let mut malformed = false;
    let text = all.chain(odd.iter().map(|_| None)).map(|one| {
        malformed |= one.is_none();
        one.unwrap_or(char::REPLACEMENT_CHARACTER)
    });
    (String::from_iter(text).into(), malformed)
}

/// The file's text, the same however it was saved.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    let (text, _) = Encoding::read(name, bytes)?;
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Ok(text);
    }
    // In prose, a lone carriage return is the user's own. Among keys, it can only end a line.
    let has_keys =
        text.starts_with("---\r") || Format::of(Path::new(name)).is_some_and(Format::is_data);
    Ok(text.replace(if has_keys && !text.contains('\n') { "\r" } else { "\r\n" }, "\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_decodes_as_the_encoding_standard_says() {
        let marks: [&[u8]; 4] = [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        let bodies: [&[u8]; 6] =
            [b"", b"ab", b"abc", b"\xc3\xa9", b"\xd8\xd8\xdc\xdc", b"\xdc\xdcab"];
        for bytes in marks.iter().flat_map(|mark| bodies.map(|body| [*mark, body].concat())) {
            let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
            assert_eq!(super::decode_lossily(&bytes), (text, malformed));
        }
    }
}
