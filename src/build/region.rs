//! The part of a file between two marker lines, which is all that promptc owns of such a file.

use std::ops::Range;

pub(super) const BEGIN: &str = "<!-- promptc:begin -->";
pub(super) const END: &str = "<!-- promptc:end -->";

/// From the first opening line to the last closing one, as the text between may quote them.
pub(super) fn find(file: &[u8]) -> Option<Range<usize>> {
    memchr::memmem::find(file, BEGIN.as_bytes())?;
    let (mut start, mut region, mut offset) = (None, None, 0);
    for line in file.split_inclusive(|byte| *byte == b'\n') {
        let words = without_bom(line).trim_ascii();
        match start {
            None if words == BEGIN.as_bytes() => start = Some(offset + line.len()),
            Some(start) if words == END.as_bytes() => region = Some(start..offset),
            _ => {}
        }
        offset += line.len();
    }
    region
}

/// What stands before the opening marker's line, and after the closing one's.
pub(super) fn around(file: &str) -> Option<(&str, &str)> {
    let region = find(file.as_bytes())?;
    let (before, _) = file.get(..region.start)?.rsplit_once(BEGIN)?;
    let (_, after) = file.get(region.end..)?.split_once(END)?;
    Some((before, after))
}

/// `text` as whole lines, which end as the opening marker's does.
pub(super) fn fitted(text: &[u8], before: &[u8]) -> Vec<u8> {
    let mut fitted = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        fitted.extend(line.strip_suffix(b"\n").unwrap_or(line));
        if before.ends_with(b"\r\n") && !fitted.ends_with(b"\r") {
            fitted.push(b'\r');
        }
        fitted.push(b'\n');
    }
    fitted
}

pub(super) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
