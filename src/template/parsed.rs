//! A template's text with the files that it includes in place, and where each part was written.

use std::ops::Range;
use std::sync::Arc;

use super::links::Links;
use super::sandbox::program::Program;
use crate::diagnostic::Diagnostic;
use crate::origin::{Located, Origin, Source};
use crate::syntax::place_in_file;
use crate::text::Text;

#[derive(Clone)]
pub struct Template {
    /// What MiniJinja compiles. The origin is that of the entry's own text.
    pub text: Located<Text>,
    /// The compiled `text`, if that is known already.
    pub program: Option<Arc<Program>>,
    /// The entry's own text, then a file for each tag. Empty if nothing is included.
    pub files: Vec<File>,
    /// In the order of `text`.
    pub parts: Vec<Part>,
    /// What each tag led to, in order: `None` for a file that `ignore missing` passed over.
    pub included: Vec<Option<Arc<Source>>>,
    /// With a Jinja file or an `import`, `text` is all the files in a row. That is for reading
    /// only, and this is what runs.
    pub links: Option<Arc<Links>>,
}

#[derive(Clone)]
pub struct File {
    pub text: Located<Text>,
    /// The file that includes this one, and the tag there.
    pub included_at: Option<(usize, Range<usize>)>,
}

#[derive(Clone)]
pub struct Part {
    /// Where it starts in the whole text.
    pub start: usize,
    pub file: usize,
    pub range: Range<usize>,
    /// It stands in for the include tag at `range`, and is not a copy of that range.
    pub is_tag: bool,
}

impl Template {
    /// A text that includes nothing.
    pub fn alone(text: Located<Text>) -> Self {
        let (files, parts, included) = Default::default();
        Template { text, program: None, files, parts, included, links: None }
    }

    /// The same with more text, each piece before the byte at its offset. They come in order.
    pub fn with_inserted(&self, pieces: &[(usize, String)]) -> Option<Template> {
        let (mut text, mut copied, mut added) = (String::new(), 0, vec![0]);
        for (offset, piece) in pieces {
            text.extend([self.text.get(copied..*offset)?, piece]);
            added.push(text.len() - offset);
            copied = *offset;
        }
        text += &self.text[copied..];
        let moved = |at: usize| at + added[pieces.partition_point(|(offset, _)| *offset < at)];
        let links = self.links.as_ref().map(|links| Arc::new(links.grown(&text, moved)));
        Some(Template { links, ..Template::alone(self.text.origin.holding(text.into())) })
    }

    /// The files that it imports or extends, and the Jinja files that it includes.
    pub fn linked_files(&self) -> impl Iterator<Item = &Arc<Source>> {
        let starts = self.links.iter().flat_map(|links| links.starts_of_parts());
        starts.map(|start| &self.written_at(start..start).0.origin.source)
    }

    /// The same with its program, so that no run has to look for that. A fault is left to the run.
    pub fn compiled(self) -> Self {
        if self.links.is_some() {
            return self;
        }
        Template { program: self.program.or_else(|| Program::of_template(&self.text).ok()), ..self }
    }

    /// The text as a person would paste it together. It is for showing, not for running.
    pub fn pasted(&self) -> Text {
        if self.parts.is_empty() {
            return self.text.value.clone();
        }
        let mut pasted = String::new();
        for part in self.parts.iter().filter(|part| !part.is_tag) {
            let whole = &self.files[part.file].text;
            let text = &whole[part.range.clone()];
            let ends_included_file = part.file > 0 && part.range.end == whole.len();
            let is_linked = self.links.as_ref().is_some_and(|links| links.starts_unit(part.start));
            pasted.extend((is_linked && part.start > 0).then_some('\n'));
            pasted += text.strip_suffix('\n').filter(|_| ends_included_file).unwrap_or(text);
        }
        pasted.into()
    }

    /// The text that a range was copied from, and the range there.
    pub fn written_at(&self, range: Range<usize>) -> (&Located<Text>, Range<usize>) {
        let Some(part) = self.part_at(range.start) else { return (&self.text, range) };
        let moved = |at: usize| part.range.end.min(part.range.start + at - part.start);
        let range = match part.is_tag {
            true => part.range.clone(),
            false => moved(range.start)..moved(range.end.max(range.start)),
        };
        (&self.files[part.file].text, range)
    }

    pub fn locate(&self, range: Range<usize>) -> Origin {
        let (text, range) = self.written_at(range);
        locate(text, range)
    }

    /// Adds the tag that included the text at `offset`, if one did.
    pub fn with_including_tag(&self, finding: Diagnostic, offset: usize) -> Diagnostic {
        match self.part_at(offset) {
            Some(part) => with_including_tag(finding, &self.files, part.file),
            None => finding,
        }
    }

    fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.get(self.parts.partition_point(|part| part.start <= offset).checked_sub(1)?)
    }
}

pub fn with_including_tag(finding: Diagnostic, files: &[File], file: usize) -> Diagnostic {
    match &files[file].included_at {
        Some((by, tag)) => finding.at(&locate(&files[*by].text, tag.clone()), "included here"),
        None => finding,
    }
}

/// Where a range of a template stands in its file. For one that marks nothing, such as the end of
/// the text, it is the last brace before it.
pub fn locate(template: &Located<Text>, range: Range<usize>) -> Origin {
    let last_brace = || {
        let brace = template.get(..range.start)?.rfind('{')?;
        place_in_file(template, brace..brace + 1)
    };
    let place = place_in_file(template, range.clone()).or_else(last_brace);
    place.unwrap_or_else(|| template.origin.clone())
}
