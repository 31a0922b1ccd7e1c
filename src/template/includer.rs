//! Puts each included file in the place of its tag, before a template is compiled.
//!
//! A program therefore still depends on its text alone, and whatever reads a template sees the
//! included files too, in every branch.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::fault;
use super::parsed::{File, Part, Template, locate, with_including_tag};
use super::sandbox::include_tags::{Tag, may_include, names_tree};
use super::sandbox::indent::INCLUDED;
use super::sandbox::program::Program;

use crate::config::included_text;
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::load::{Session, inline};
use crate::origin::{Located, Source};
use crate::syntax::Format;
use crate::text::Text;

/// One serves a whole prompt, so that many entries share the limits.
pub struct Includer<'a> {
    session: &'a Session<'a>,
    tags_followed: usize,
    bytes_included: usize,
}

/// A template that is being put together.
#[derive(Default)]
struct Assembly {
    text: String,
    files: Vec<File>,
    parts: Vec<Part>,
    included: Vec<Option<Arc<Source>>>,
}

impl<'a> Includer<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Includer { session, tags_followed: 0, bytes_included: 0 }
    }

    pub fn resolve(&mut self, text: Located<Text>) -> Result<Template> {
        if !may_include(&text) {
            return Ok(Template::alone(text));
        }
        let origin = text.origin.clone();
        let mut assembly = Assembly::default();
        assembly.files.push(File { text, included_at: None });
        self.add_file(&mut assembly, 0)?;
        let Assembly { text, files, parts, included } = assembly;
        Ok(Template { text: origin.holding(text.into()), program: None, files, parts, included })
    }

    /// For a template that is about to run. Its program, which is needed anyway, says whether it
    /// has includes, so a template without any is not searched for them.
    pub fn resolve_to_run(&mut self, text: Located<Text>) -> Result<Template> {
        if Format::of(Path::new(&text.origin.source.name)) == Some(Format::Jinja) {
            let program = Program::of_jinja(&text).map_err(|it| fault::malformed(&it, &text))?;
            return Ok(Template { program: Some(program), ..Template::alone(text) });
        }
        match Program::of_template(&text) {
            Ok(program) if program.include_tags().is_empty() => {
                Ok(Template { program: Some(program), ..Template::alone(text) })
            }
            _ => self.resolve(text),
        }
    }

    /// For readers that leave it to a compile to report what is wrong.
    pub fn resolve_or_keep(&mut self, text: Located<Text>) -> Template {
        self.resolve(text.clone()).unwrap_or_else(|_| Template::alone(text))
    }

    pub fn is_exhausted(&self) -> bool {
        self.tags_followed > limits::INCLUDES || self.bytes_included > limits::INCLUDED_BYTES
    }

    fn add_file(&mut self, assembly: &mut Assembly, file: usize) -> Result<()> {
        let text = assembly.files[file].text.clone();
        // Compiled alone first, so that no file can close a block that another has opened.
        let program = Program::of_template(&text).map_err(|error| {
            with_including_tag(fault::malformed(&error, &text), &assembly.files, file)
        })?;
        let mut copied = 0;
        for tag in program.include_tags() {
            let source = self.follow(tag, assembly, file).map_err(|mut error| {
                // The tag is a better place than the whole text that holds it.
                error.places.retain(|it| !Arc::ptr_eq(&it.origin.source, &text.origin.source));
                let error = error.at(&locate(&text, tag.range.clone()), "this include");
                with_including_tag(error, &assembly.files, file)
            })?;
            let (opening, closing) = frame(tag, &text);
            assembly.copy(file, copied..tag.range.start);
            assembly.stand_in(file, tag, &opening);
            assembly.included.push(source.clone());
            if let Some(source) = source {
                let text = included_text(&source).map_err(|error| {
                    error.at(&locate(&text, tag.range.clone()), "included here")
                })?;
                assembly.files.push(File { text, included_at: Some((file, tag.range.clone())) });
                self.add_file(assembly, assembly.files.len() - 1)?;
                // Without this, a file that ends in `{` would run into the closing tags.
                if !assembly.text.ends_with('\n') {
                    assembly.stand_in(file, tag, "\n");
                }
            }
            assembly.stand_in(file, tag, &closing);
            copied = tag.range.end;
        }
        assembly.copy(file, copied..text.len());
        Ok(())
    }

    /// A whole template has the read scope of its first file, which a package's must not gain.
    fn ensure_lists_nothing_of_ours(&self, included: &Source, first: &Source) -> Result<()> {
        let scope = self.session.scope_of(included);
        if !scope.is_package()
            || scope.project() == self.session.scope_of(first).project()
            || !names_tree(&included.text)
        {
            return Ok(());
        }
        let message =
            format!("{} is a package's, and its `tree()` would list your files", included.name);
        Err(Diagnostic::error(Code::OutsideProject, message)
            .with_help("make it the `file` of an entry of its own, with `template = true`"))
    }

    /// The file that a tag names. `None` if it is missing, and may be.
    fn follow(
        &mut self,
        tag: &Tag,
        assembly: &Assembly,
        file: usize,
    ) -> Result<Option<Arc<Source>>> {
        let origin = &assembly.files[file].text.origin;
        if origin.source.is_untrusted {
            return Err(inline::refusal());
        }
        let path = origin.holding(Text::from(literal_path(tag)?));
        let source = self.session.include(&path)?;
        match &source {
            Some(source) => {
                ensure_may_nest(source, assembly.chain_to(file))?;
                self.ensure_lists_nothing_of_ours(source, &assembly.files[0].text.origin.source)?;
            }
            None if tag.ignores_missing => {}
            None => {
                let help = "if it may be missing, write `ignore missing` after the path";
                return Err(self.session.missing_file(&path).with_help(help));
            }
        }
        self.tags_followed += 1;
        self.bytes_included += tag.indent.as_ref().map_or(0, Range::len);
        self.bytes_included += source.as_ref().map_or(0, |source| source.text.len());
        if !self.is_exhausted() {
            return Ok(source);
        }
        let limit = match self.tags_followed > limits::INCLUDES {
            true => format!("{} files", grouped(limits::INCLUDES)),
            false => limits::in_mib(limits::INCLUDED_BYTES),
        };
        let message = format!("templates include more than the limit of {limit}");
        Err(Diagnostic::error(Code::TooLarge, message).with_help(
            "a file counts once for each tag that leads to it; to repeat one, use a loop",
        ))
    }
}

impl Assembly {
    fn copy(&mut self, file: usize, range: Range<usize>) {
        let start = self.text.len();
        self.text += &self.files[file].text[range.clone()];
        self.parts.push(Part { start, file, range, is_tag: false });
    }

    fn stand_in(&mut self, file: usize, tag: &Tag, text: &str) {
        let start = self.text.len();
        self.text += text;
        self.parts.push(Part { start, file, range: tag.range.clone(), is_tag: true });
    }

    /// The files that lead to this one, from the entry's own to itself.
    fn chain_to(&self, file: usize) -> Vec<&Source> {
        let above = |file: &usize| Some(self.files[*file].included_at.as_ref()?.0);
        let files = std::iter::successors(Some(file), above);
        let mut chain = Vec::from_iter(files.map(|file| &*self.files[file].text.origin.source));
        chain.reverse();
        chain
    }
}

/// The tags that go before and after the file. `with` keeps what the file sets to itself, and the
/// tag's own `-` or `+` still applies to the text around it.
fn frame(tag: &Tag, text: &str) -> (String, String) {
    let written = &text[tag.range.clone()];
    let left = ["{%-", "{%+"].into_iter().find(|mark| written.starts_with(mark)).unwrap_or("{%");
    let right = ["-%}", "+%}"].into_iter().find(|mark| written.ends_with(mark)).unwrap_or("%}");
    // The file has lines of its own, which cut the tag's line in two. If that line had text, each
    // half gets some that is never written, and so keeps its spaces and its break.
    let (indent, before, after) = match tag.indent.clone() {
        Some(indent) => (&text[indent], "", ""),
        None => ("", "{% if 0 %}.\n{% endif %}", "{{ '' }}"),
    };
    let ends_line = tag.ends_line;
    (
        format!("{left} filter {INCLUDED}('{indent}', {ends_line}) %}}{{% with %}}{before}\n"),
        format!("{{% endwith %}}{after}{{% endfilter {right}"),
    )
}

fn literal_path(tag: &Tag) -> Result<&str> {
    let (message, help) = match &tag.path {
        Some(path) if !tag.refuses_context => return Ok(path),
        Some(_) => (
            "`without context` is not supported",
            "remove it: an included file always sees the template's variables",
        ),
        None => (
            "`include` takes one path in quotes, and no expression",
            "to choose among files, put an include for each in {% if %} … {% else %}",
        ),
    };
    Err(Diagnostic::error(Code::InvalidTemplate, message).with_help(help))
}

fn ensure_may_nest(source: &Source, chain: Vec<&Source>) -> Result<()> {
    if let Some(first) = chain.iter().position(|earlier| earlier.path == source.path) {
        let names = chain[first..].iter().chain([&source]).map(|one| one.name.as_str());
        let circle = Vec::from_iter(names).join(" → ");
        return Err(Diagnostic::error(
            Code::IncludeCycle,
            format!("a file includes itself: {circle}"),
        )
        .with_help("remove one of these includes, even if its branch never runs"));
    }
    if chain.len() > limits::INCLUDE_DEPTH {
        let message = format!("includes are nested past the limit of {}", limits::INCLUDE_DEPTH);
        return Err(Diagnostic::error(Code::TooDeep, message)
            .with_help("include the files side by side, and not one from another"));
    }
    Ok(())
}
