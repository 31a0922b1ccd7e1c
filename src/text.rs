//! A string that shares the buffer it was cut from.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

/// Users' text travels from file to prompt in this form, so it is copied only into the output.
#[derive(Clone, Default)]
pub struct Text {
    whole: Arc<String>,
    range: Range<usize>,
}

impl Text {
    /// Where `part` lies, if it was borrowed from this text.
    pub fn range_of(&self, part: &str) -> Option<Range<usize>> {
        let start = part.as_ptr().addr().checked_sub(self.as_ptr().addr())?;
        let end = start + part.len();
        (end <= self.len()).then_some(start..end)
    }

    /// `part` as a `Text`: shared if it was borrowed from this one, else copied.
    pub fn share(&self, part: &str) -> Text {
        let offset = self.range.start;
        match self.range_of(part) {
            Some(range) => Text {
                whole: Arc::clone(&self.whole),
                range: offset + range.start..offset + range.end,
            },
            None => part.into(),
        }
    }

    /// Takes a parser's string, which is borrowed from this text unless it held escapes.
    pub fn adopt(&self, parsed: Cow<'_, str>) -> Text {
        match parsed {
            Cow::Borrowed(part) => self.share(part),
            Cow::Owned(string) => string.into(),
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        self
    }

    pub fn is_blank(&self) -> bool {
        self.trim_start().is_empty()
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.whole.get(self.range.clone()).unwrap_or_default()
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Text { range: 0..string.len(), whole: Arc::new(string) }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl Borrow<str> for Text {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, formatter)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

pub fn escape_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn escape_attribute(text: &str) -> String {
    escape_text(text).replace('"', "&quot;")
}

/// Without the white space around it. A text of several lines keeps its first line's indentation,
/// which the others are measured against.
pub fn trimmed(text: &str) -> &str {
    let text = text.trim_end();
    let words = text.trim_start();
    if words.len() == text.len() {
        return words;
    }
    let before = &text[..text.len() - words.len()];
    let start = before.trim_end_matches([' ', '\t']).len();
    if words.contains('\n') { &text[start..] } else { words }
}
