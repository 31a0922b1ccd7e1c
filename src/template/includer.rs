//! Puts each included file in the place of its tag, before a template is compiled.
//!
//! A program therefore still depends on its text alone, and whatever reads a template sees the
//! included files too, in every branch. A Jinja file and an imported one are not pasted: the tag
//! gets the number that the loader gives the file.

use std::mem::{replace, take};
use std::ops::Range;
use std::sync::Arc;

use super::fault;
use super::loader::Loader;
use super::parsed::{File, Part, Template, locate, with_including_tag};
use super::sandbox::include_tags::{Tag, may_include, names_tree};
use super::sandbox::indent::INCLUDED;
use super::sandbox::program::Program;

use crate::config::{ensure_jinja_by_name, included_text, is_jinja};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::load::{Session, inline};
use crate::origin::{Located, Source};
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
    parts: Vec<Part>,
    loader: Loader,
}

impl<'a> Includer<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Includer { session, tags_followed: 0, bytes_included: 0 }
    }

    pub fn resolve(&mut self, text: Located<Text>) -> Result<Template> {
        let mut assembly = Assembly::default();
        if is_jinja(&text.origin.source) {
            let main = self.add_jinja(&mut assembly, File { text, included_at: None })?;
            return Ok(assembly.loader.into_linked(main));
        } else if !may_include(&text) {
            return Ok(Template::alone(text));
        }
        let origin = text.origin.clone();
        assembly.loader.files.push(File { text, included_at: None });
        self.add_file(&mut assembly, 0)?;
        let Assembly { text, parts, mut loader } = assembly;
        if loader.is_linked() {
            let main = loader.add_own(text, parts)?;
            return Ok(loader.into_linked(main));
        }
        let (files, included) = (loader.files, loader.read);
        Ok(Template { files, parts, included, ..Template::alone(origin.holding(text.into())) })
    }

    /// For a template that is about to run. Its program, which is needed anyway, says whether it
    /// has includes, so a template without any is not searched for them.
    pub fn resolve_to_run(&mut self, text: Located<Text>) -> Result<Template> {
        if is_jinja(&text.origin.source) {
            return self.resolve(text);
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
        let text = assembly.loader.files[file].text.clone();
        // Compiled alone first, so that no file can close a block that another has opened.
        let program = Program::of_template(&text).map_err(|error| {
            with_including_tag(fault::malformed(&error, &text), &assembly.loader.files, file)
        })?;
        let mut copied = 0;
        for tag in program.include_tags() {
            let source = self.follow(tag, assembly, file).map_err(|mut error| {
                // The tag is a better place than the whole text that holds it.
                error.places.retain(|it| !Arc::ptr_eq(&it.origin.source, &text.origin.source));
                let error = error.at(&locate(&text, tag.range.clone()), "this include");
                with_including_tag(error, &assembly.loader.files, file)
            })?;
            assembly.loader.read.push(source.clone());
            let other = source.map(|source| {
                let own = if is_jinja(&source) {
                    Ok(source.whole_text())
                } else {
                    included_text(&source)
                };
                let at = |it: Diagnostic| it.at(&locate(&text, tag.range.clone()), "included here");
                own.map(|text| File { text, included_at: Some((file, tag.range.clone())) })
                    .map_err(at)
            });
            let replaced = tag.imported.as_ref().unwrap_or(&tag.range);
            assembly.copy(file, copied..replaced.start);
            copied = replaced.end;
            match other.transpose()? {
                Some(other) if tag.imported.is_some() => {
                    let unit = self.add_apart(assembly, other)?;
                    assembly.stand_in(file, tag, &format!(" {unit} "));
                }
                other => self.paste(assembly, file, tag, other)?,
            }
        }
        assembly.copy(file, copied..text.len());
        Ok(())
    }

    /// `other` is what the tag in `file` includes, unless that is missing.
    fn paste(
        &mut self,
        assembly: &mut Assembly,
        file: usize,
        tag: &Tag,
        other: Option<File>,
    ) -> Result<()> {
        let (opening, closing) = frame(tag, &assembly.loader.files[file].text);
        assembly.stand_in(file, tag, &opening);
        match other {
            Some(other) if is_jinja(&other.text.origin.source) => {
                let unit = self.add_jinja(assembly, other)?;
                assembly.stand_in(file, tag, &format!("{{% include {unit} %}}"));
            }
            Some(other) => {
                assembly.loader.files.push(other);
                self.add_file(assembly, assembly.loader.files.len() - 1)?;
            }
            None => {}
        }
        // Without this, a file that ends in `{` would run into the closing tags.
        if !assembly.text.ends_with('\n') {
            assembly.stand_in(file, tag, "\n");
        }
        assembly.stand_in(file, tag, &closing);
        Ok(())
    }

    /// Returns the number by which a tag imports the file.
    fn add_apart(&mut self, assembly: &mut Assembly, file: File) -> Result<usize> {
        if is_jinja(&file.text.origin.source) {
            return self.add_jinja(assembly, file);
        }
        let (text, parts) = (take(&mut assembly.text), take(&mut assembly.parts));
        assembly.loader.files.push(file);
        self.add_file(assembly, assembly.loader.files.len() - 1)?;
        let (text, parts) =
            (replace(&mut assembly.text, text), replace(&mut assembly.parts, parts));
        assembly.loader.add_own(text, parts)
    }

    fn add_jinja(&mut self, assembly: &mut Assembly, file: File) -> Result<usize> {
        let (known, origin) = (assembly.loader.read.len(), file.text.origin.clone());
        let unit = assembly.loader.add_jinja(file, self.session)?;
        let read = &assembly.loader.read[known..];
        let bytes = read.iter().flatten().map(|source| source.text.len()).sum();
        self.count(read.len(), bytes).map_err(|error| error.at(&origin, "this passes it"))?;
        Ok(unit)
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
        let origin = &assembly.loader.files[file].text.origin;
        if origin.source.is_untrusted {
            return Err(inline::refusal());
        }
        let path = origin.holding(Text::from(literal_path(tag)?));
        let source = self.session.include(&path)?;
        match &source {
            // A Jinja file loads none of promptc's templates, and has no `tree()`.
            Some(source) if is_jinja(source) => {}
            Some(source) => {
                ensure_jinja_by_name(&path, source)?;
                ensure_may_nest(source, assembly.chain_to(file))?;
                self.ensure_lists_nothing_of_ours(
                    source,
                    &assembly.loader.files[0].text.origin.source,
                )?;
            }
            None if tag.ignores_missing => {}
            None if tag.imported.is_some() => return Err(self.session.missing_file(&path)),
            None => {
                let help = "if it may be missing, write `ignore missing` after the path";
                return Err(self.session.missing_file(&path).with_help(help));
            }
        }
        let bytes = source.as_ref().map_or(0, |source| source.text.len());
        self.count(1, bytes + tag.indent.as_ref().map_or(0, Range::len)).map(|()| source)
    }

    fn count(&mut self, files: usize, bytes: usize) -> Result<()> {
        self.tags_followed += files;
        self.bytes_included += bytes;
        if !self.is_exhausted() {
            return Ok(());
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
        self.text += &self.loader.files[file].text[range.clone()];
        self.parts.push(Part { start, file, range, is_tag: false });
    }

    fn stand_in(&mut self, file: usize, tag: &Tag, text: &str) {
        let start = self.text.len();
        self.text += text;
        self.parts.push(Part { start, file, range: tag.range.clone(), is_tag: true });
    }

    /// The files that lead to this one, from the entry's own to itself.
    fn chain_to(&self, file: usize) -> Vec<&Source> {
        let above = |file: &usize| Some(self.loader.files[*file].included_at.as_ref()?.0);
        let files = std::iter::successors(Some(file), above);
        let mut chain =
            Vec::from_iter(files.map(|file| &*self.loader.files[file].text.origin.source));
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
        None if tag.imported.is_some() => (
            "`import` and `from` take one path in quotes, and no expression",
            "to choose among files, put an import for each in {% if %} … {% else %}",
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
