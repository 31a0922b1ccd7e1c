//! An entry's `tag` and its `attributes`.

use serde_json::{Value as Json, json};

use super::reader::{KeyReader, WrittenIn};
use super::shape::{Label, Shape};
use super::stated::Show;
use super::table::or_null;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Located;
use crate::syntax::Member;
use crate::text::Text;

/// A label that can stand between angle brackets.
pub struct TagName;

impl Shape for TagName {
    type Value = Text;

    fn read(reader: &mut KeyReader<'_>, member: &Member) -> Result<Text> {
        let tag = member.label()?;
        // What a conversation holds was sent as it is, and must still open.
        let holds = |marks: [&str; 2]| {
            reader.written_in != WrittenIn::Stored && marks.iter().any(|mark| tag.contains(mark))
        };
        let (label, help) = if tag.contains(['<', '>', '\n', '\r']) {
            ("holds `<`, `>` or a line break", "give the name alone: promptc writes the brackets")
        } else if holds(["=\"", "='"]) {
            (
                "the closing tag would repeat all of this",
                "give the name alone, and the rest as `attributes = { kind = \"faq\" }`",
            )
        } else if holds(["{{", "{%"]) {
            (
                "a tag is never filled in",
                "give a fixed name, and values as `attributes = { id = \"{{ item.id }}\" }`",
            )
        } else {
            return Ok(tag);
        };
        Err(Diagnostic::error(Code::InvalidValue, format!("{} cannot be a tag", quoted(&tag)))
            .at(&member.node.origin, label)
            .with_help(help))
    }

    fn schema() -> Json {
        let mut schema = Label::schema();
        schema["not"] = json!({ "type": "string", "pattern": r#"[<>\n\r]|=["']|\{[{%]"# });
        schema
    }
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Text,
    /// Not yet escaped.
    pub value: Located<Text>,
}

impl Attribute {
    #[inline]
    pub fn pair(&self) -> (&str, &str) {
        (&self.name, &self.value)
    }
}

impl PartialEq for Attribute {
    fn eq(&self, other: &Self) -> bool {
        self.pair() == other.pair()
    }
}

impl Show for Attribute {
    fn show(&self) -> Json {
        json!(self.pair())
    }
}

/// A table of scalars, in the order written. Null leaves one out.
pub struct Attributes;

impl Shape for Attributes {
    type Value = Vec<Attribute>;

    fn read(_: &mut KeyReader<'_>, member: &Member) -> Result<Self::Value> {
        let stated = member.table()?.iter().filter(|member| !member.node.is_null());
        stated.map(read_attribute).collect()
    }

    fn schema() -> Json {
        json!({
            "type": "object",
            "propertyNames": { "pattern": r"^[A-Za-z_\u0080-\uffff][-.:\w\u0080-\uffff]*$" },
            "additionalProperties": or_null(Label::schema()),
        })
    }
}

fn read_attribute(member: &Member) -> Result<Attribute> {
    let name = member.name();
    if !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || !name.chars().all(|next| next.is_alphanumeric() || "_-.:".contains(next))
    {
        let message = format!("{} cannot be the name of an attribute", member.subject());
        return Err(Diagnostic::error(Code::InvalidValue, message)
            .at(&member.key.origin, "here")
            .with_help(
                "start with a letter or `_`, and go on with those, digits, `-`, `.` or `:`",
            ));
    }
    Ok(Attribute { name: member.key.value.clone(), value: member.node.label(&member.subject())? })
}
