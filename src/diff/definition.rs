//! A subject as its files state it, with nothing evaluated: all that any of its prompts can come from.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::values::{Values, data_of};
use super::{Change, Edit, SideEntry};
use crate::compile::{Outline, load_and_merge};
use crate::compose::{Block, SectionChange, Written, arrange};
use crate::config::{Body, Entry, Separator, Settings};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::{Session, Stage};
use crate::merge::{Merged, SeparatorRule};
use crate::origin::{Located, Source};
use crate::request::Request;
use crate::syntax::Format;
use crate::template::{Includer, Piece, pieces_of, pieces_of_condition, pieces_of_jinja};
use crate::text::Text;
use crate::workspace::Workspace;

#[derive(Default)]
pub(super) struct Definition {
    /// In prompt order, whatever their conditions. A template's `content` is not expanded, but
    /// has the files that it includes in place.
    pub blocks: Vec<Block>,
    /// Each block with its tag or title.
    texts: Vec<String>,
    /// By slot, whether the base gave it its text.
    pub is_from_base: Vec<bool>,
    /// By slot, the name of the `file` that holds its text.
    pub included: HashMap<usize, String>,
    /// By slot, the parts of each template that includes files.
    pub assembled: HashMap<usize, Assembled>,
    /// Each change to a section, with the slot that has the section.
    pub sections: Vec<(usize, SectionChange)>,
    pub settings: Settings,
    /// The codes in the workspace's `check.allow`.
    pub allowed: Vec<Located<Text>>,
    pub data: Values,
    pub files: Vec<Arc<Source>>,
}

pub(super) struct Assembled {
    pub own_text: Text,
    pub files: Vec<Arc<Source>>,
}

impl Definition {
    pub fn of(workspace: &Workspace, request: &Request) -> Result<Self, Diagnostics> {
        let session = Session::new(&workspace.snapshot);
        let (Outline { steps, settings, .. }, Merged { slots, section_removals, .. }) =
            load_and_merge(request, &session)?;

        let mut blocks: Vec<Block> = Vec::new();
        let (mut includer, mut assembled) = (Includer::new(&session), HashMap::default());
        for (slot, leads) in arrange(&slots) {
            let entry = Arc::clone(&slots[slot].entry);
            let mut content = written(&entry, &session);
            if let Some(text) = session.peek_template(&entry) {
                let template = includer.resolve(text)?;
                if !template.included.is_empty() {
                    let own_text = std::mem::replace(&mut content, template.pasted());
                    let files = template.included.into_iter().flatten().collect();
                    assembled.insert(slot, Assembled { own_text, files });
                }
            }
            let is_left_out = request.only_new && steps[slots[slot].text_step].stage == Stage::Base;
            if content.is_blank() || is_left_out {
                continue;
            }
            let separator = blocks.last().map_or(Separator::Paragraph, |last| {
                SeparatorRule::between(slots[last.slot].separator, slots[slot].separator)
            });
            let (range, uses_clock) = (0..0, false);
            blocks.push(Block {
                entry,
                slot,
                item: None,
                content,
                range,
                separator,
                leads,
                uses_clock,
                sections: None,
                headings: None,
            });
        }
        let stages = slots.iter().map(|slot| steps[slot.text_step].stage);
        let file_of = |block: &Block| match &block.entry.fields.body {
            Some(Body::File(path)) => Some((block.slot, session.peek(path)?.name.clone())),
            _ => None,
        };
        let own = steps.iter().filter(|step| step.speaks_for_workspace());
        let allowed = own.filter_map(|step| step.layer.check.as_ref()?.allow.as_ref());
        Ok(Definition {
            included: blocks.iter().filter_map(file_of).collect(),
            allowed: allowed.flatten().cloned().collect(),
            texts: blocks.iter().map(Block::written_out).collect(),
            is_from_base: stages.map(|stage| stage == Stage::Base).collect(),
            data: data_of(&settings, &blocks, &request.runtime, &session),
            sections: Written::of(&slots, &section_removals, &steps, &session).changes,
            files: session.into_reads().files().cloned().collect(),
            assembled,
            blocks,
            settings,
        })
    }

    pub fn sides(&self) -> Vec<SideEntry<'_>> {
        let both = self.blocks.iter().zip(&self.texts).enumerate();
        both.map(|(index, (block, text))| SideEntry { block, text, index }).collect()
    }

    /// If so, no prompt of one can differ from the other's.
    pub fn has_same_files_as(&self, other: &Definition) -> bool {
        let is_same = |(one, other): (&Arc<Source>, &Arc<Source>)| {
            one.name == other.name && one.text == other.text
        };
        self.files.len() == other.files.len()
            && self.files.iter().zip(&other.files).all(is_same)
            && self.data == other.data
    }
}

/// A file that cannot be read is no error here, as its condition may never hold.
pub(super) fn written(entry: &Entry, session: &Session<'_>) -> Text {
    let own = match &entry.fields.body {
        None => Text::default(),
        Some(Body::Content(content)) => content.value.clone(),
        Some(Body::File(path)) => match session.include(path) {
            Ok(Some(source)) => source.text.clone(),
            Ok(None) if entry.fields.optional == Some(true) => Text::default(),
            _ => format!("({} cannot be read)", path.value).into(),
        },
    };
    match &entry.fields.generated {
        Some(wanted) if own.is_blank() => format!("(generated: {})", wanted.name).into(),
        _ => own,
    }
}

/// Text that is no template is one piece.
pub(super) fn pieces(block: &Block) -> Vec<Piece> {
    let file = match &block.entry.fields.body {
        Some(Body::File(path)) => path.as_str(),
        _ => &block.entry.origin.source.name,
    };
    match block.entry.is_template() {
        true if Format::of(Path::new(file)) == Some(Format::Jinja) => {
            pieces_of_jinja(&block.content)
        }
        true => pieces_of(&block.content),
        false => vec![Piece::Text(block.content.to_string())],
    }
}

/// Every name in a block's template, condition and `for_each`, and that of its generator.
pub(super) fn names_in(block: &Block) -> Vec<String> {
    let mut all = block.entry.when().map(|when| pieces_of_condition(when)).unwrap_or_default();
    all.extend(block.entry.for_each().into_iter().flat_map(|list| pieces_of_condition(list)));
    if block.entry.is_template() {
        all.extend(pieces(block));
        all.extend(block.entry.label_templates().flat_map(|label| pieces_of(&label)));
    }
    let generator = block.entry.fields.generated.iter().map(|wanted| wanted.name.to_string());
    all.iter().flat_map(Piece::names).cloned().chain(generator).collect()
}

/// A change, with the places where it was written and the condition under which it counts.
pub(super) fn as_written(change: &Change<'_>, definitions: [&Definition; 2]) -> Edit {
    let mut edit = Edit::of(change);
    edit.notes.extend(condition_of(change.latest()));
    if let Some((old, new)) = change.left.zip(change.right) {
        move_to_files(&mut edit.places, [old.block, new.block], definitions);
    }
    edit
}

/// For an edit to an entry's `file`, or to a file that it includes, the first line that differs there.
fn move_to_files(places: &mut Vec<String>, blocks: [&Block; 2], definitions: [&Definition; 2]) {
    let assembled = [0, 1].map(|at| definitions[at].assembled.get(&blocks[at].slot));
    let [old, new] = [0, 1].map(|at| assembled[at].map_or(&blocks[at].content, |it| &it.own_text));
    if old != new
        && let [Some(then), Some(now)] =
            [0, 1].map(|at| definitions[at].included.get(&blocks[at].slot))
    {
        let line = first_difference(old, new);
        *places = [then, now].map(|file| format!("{file}:{line}")).to_vec();
        places.dedup();
    }
    let [Some(then), Some(now)] = assembled else { return };
    let earlier: HashMap<_, _> = then.files.iter().map(|file| (&file.name, &file.text)).collect();
    let edited = now.files.iter().filter_map(|file| {
        let before = earlier.get(&file.name).filter(|before| ***before != file.text)?;
        Some(format!("{}:{}", file.name, first_difference(before, &file.text)))
    });
    let edited: IndexSet<String> = edited.collect();
    if old == new && !edited.is_empty() {
        places.clear();
    }
    places.extend(edited);
}

fn first_difference(old: &str, new: &str) -> usize {
    let line = 1 + old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    line.min(new.lines().count().max(1))
}

pub(super) fn condition_of(side: Option<SideEntry<'_>>) -> Option<String> {
    side?.block.entry.when().map(|when| format!("when {}", when.value))
}

/// The condition of an entry that is on both sides, if it is another now.
pub(super) fn new_condition(old: SideEntry<'_>, new: SideEntry<'_>) -> Option<String> {
    let [old, new] = [old, new].map(|side| condition_of(Some(side)).unwrap_or("always".to_owned()));
    (old != new).then(|| format!("now {new}; before, {old}"))
}
