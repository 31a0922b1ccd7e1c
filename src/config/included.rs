//! The text of a file that a template includes.

use std::path::Path;
use std::sync::Arc;

use super::fields::Fields;
use super::{Layer, header, header_keys};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::origin::{Located, Source};
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::{Format, Value};
use crate::text::Text;

/// Whether it runs by Jinja2's rules, if it runs as a template.
pub fn is_jinja(source: &Source) -> bool {
    !source.is_untrusted && Format::of(Path::new(&source.name)) == Some(Format::Jinja)
}

/// A file is known by its real name, so a link cannot make it a Jinja file.
pub fn ensure_jinja_by_name(reached_as: &str, source: &Source) -> Result<()> {
    match Format::of(Path::new(reached_as)) {
        Some(Format::Jinja) if !is_jinja(source) => Err(linked_as_jinja(source)),
        _ => Ok(()),
    }
}

pub(super) fn linked_as_jinja(source: &Source) -> Diagnostic {
    let message =
        format!("a link names {} as a Jinja file, and its own name does not", source.name);
    Diagnostic::error(Code::InvalidTemplate, message).with_help("give it the extension .j2 too")
}

/// What stands below its front matter. The file is no layer, so a key that would act is an error.
pub fn included_text(source: &Arc<Source>) -> Result<Located<Text>> {
    let path = source.path.as_deref();
    // In `deploy.yaml` and `deploy.yaml.j2`, a `---` line starts a document.
    let is_data = path.is_some_and(|path| {
        [path, &path.with_extension("")].into_iter().filter_map(Format::of).any(Format::is_data)
    });
    let matter = if is_data { None } else { header::find(source)? };
    let Some(matter) = matter else { return Ok(source.whole_text()) };
    ensure_no_key_acts(source, &matter)?;
    Ok(source.at_part(matter.body).holding(source.text.share(matter.body)))
}

fn ensure_no_key_acts(source: &Arc<Source>, matter: &FrontMatter<'_>) -> Result<()> {
    let mut found = Diagnostics::default();
    header_keys::read(matter, &mut Layer::empty(source), &mut Fields::default(), &mut found)?;
    if found.errors() > 0 {
        return Err(found.first_error());
    }
    let mut members = matter.keys.iter().map(|key| &key.member);
    let acting = members.find(|member| match (member.name(), &member.node.value) {
        // An included file is a template anyway.
        ("template", value) => matches!(value, Value::Bool(false)),
        (_, Value::Null) => false,
        (name, _) => header_keys::acts(name),
    });
    let Some(member) = acting else { return Ok(()) };
    let message = format!("{} is included, so its {} cannot apply", source.name, member.subject());
    Err(Diagnostic::error(Code::MisplacedKey, message)
        .at(&member.key.origin, "only a layer can set this")
        .with_help("delete the key; or, if it should apply, name the file in `extends` instead"))
}
