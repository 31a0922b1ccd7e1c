//! Each entry's text: its condition tested, its file or version read, its template expanded.

use std::sync::Arc;

use foldhash::HashMap;
use minijinja::Value;

use super::contradictions::refuse_contradictions;
use super::filled::Filled;
use super::fingerprint::Included;
use super::headings::{Mark, headings_of, marks_in, marks_in_output, stored_marks};
use super::recipe::EntryMemos;
use super::uses::Uses;
use super::{Absence, Block, Reason, Recipe, block};
use crate::config::{Body, Entry, HistoryName, Separator, Settings};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Session, Stage, Step};
use crate::merge::Slot;
use crate::origin::Located;
use crate::template::{
    Evaluator, ITEM, Includer, Item, LOOP, Mode, Runtime, Template, ensure_few_words,
    fill_placeholders,
};
use crate::text::Text;

const MOST_SPARE_BYTES: usize = 256;

/// A block's text, and its entry with the title and attributes filled in.
pub(super) type Written = (Text, Arc<Entry>);

enum Content {
    Text(Written),
    /// Those of a `for_each` that have text, each with its index.
    Items(Vec<(usize, Written)>),
    Absent(Absence),
}

pub(super) fn fill(
    recipe: &Recipe,
    settings: &Settings,
    runtime: &Runtime,
    session: &Session<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Filled, Diagnostics> {
    let Recipe { slots, steps, order, written, .. } = recipe;
    let is_needed = recipe.evaluates || !runtime.vars.is_empty() || !settings.inputs.is_empty();
    let (includer, evaluator, template) = (Includer::new(session), None, None);
    let mut filler = Filler {
        uses: Uses::new(recipe, settings, runtime, session),
        steps,
        settings,
        runtime,
        session,
        includer,
        evaluator,
        template,
        memos: None,
        marks: None,
        is_patched: false,
        diagnostics,
        bytes: 0,
        blocks: 0,
    };
    if is_needed && runtime.mode != Mode::Literal {
        if steps.iter().any(|step| step.layer.source.is_untrusted) {
            let attributes = recipe.live().flat_map(|slot| slot.entry.attribute_templates());
            let titles = recipe.live().filter_map(Slot::title_template);
            let labels = Vec::from_iter(titles.chain(attributes.cloned()));
            filler.diagnostics.ok_or_report(ensure_few_words(
                recipe.live().map(|slot| &*slot.entry),
                &labels,
                settings,
            ));
        }
        filler.diagnostics.stop_on_error()?;
        let prepared = recipe.memos.as_ref().map(|memos| &memos.prepared);
        filler.evaluator =
            Some(Evaluator::new(settings, runtime, prepared, session, filler.diagnostics));
        filler.diagnostics.stop_on_error()?;
        filler.warn_of_unused_flags();
    }

    let (mut blocks, mut left_out) = (Vec::with_capacity(order.len()), HashMap::default());
    let (mut included, mut marks) = (Included::new(), HashMap::default());
    let knows_includes =
        recipe.named_files(runtime.key.as_deref()).is_some_and(|kept| kept.get().is_some());
    for &(slot, leads) in order {
        filler.memos = recipe.memos.as_ref().map(|memos| &memos.by_slot[slot]);
        filler.is_patched = written.involved.contains(&slot);
        let is_outlined =
            slots[slot].entry.takes_values() && (filler.is_patched || runtime.notes_headings);
        filler.marks = is_outlined.then(Vec::new);
        let mut outcome = filler.contents_of(&slots[slot]);
        let found = filler.marks.take().or_else(|| stored_marks(&slots[slot]));
        let headings = found.as_deref().map(headings_of);
        marks.extend(found.map(|found| (slot, found)));
        if outcome.is_ok()
            && let Err(error) = filler.read_includes(&slots[slot].entry)
        {
            outcome = Err(error);
        }
        if let Some(template) = filler.template.take()
            && !knows_includes
            && !template.included.is_empty()
        {
            included.insert(slot, template.included.clone());
        }
        let uses_clock = filler.evaluator.as_ref().is_some_and(Evaluator::take_clock_use);
        let block = |item, (content, entry)| Block {
            entry,
            slot,
            item,
            content,
            range: 0..0,
            separator: Separator::Paragraph,
            leads,
            uses_clock,
            sections: None,
            headings: headings.clone(),
        };
        match filler.diagnostics.ok_or_report(outcome) {
            Some(Content::Text(content)) => blocks.push(block(None, content)),
            Some(Content::Items(items)) => {
                blocks.extend(items.into_iter().map(|(item, content)| block(Some(item), content)));
            }
            Some(Content::Absent(absence)) => _ = left_out.insert(slot, absence),
            None => {}
        }
        if session.is_over_limit()
            || filler.diagnostics.is_full()
            || filler.ensure_room().is_err()
            || filler.includer.is_exhausted()
            || filler.evaluator.as_ref().is_some_and(Evaluator::is_exhausted)
        {
            break;
        }
    }
    let examples = filler.evaluator.map(|evaluator| evaluator.examples).unwrap_or_default();
    diagnostics.stop_on_error()?;
    Ok(Filled { blocks, left_out, marks, examples, included })
}

pub(super) struct Filler<'a> {
    uses: Uses<'a>,
    steps: &'a [Step],
    settings: &'a Settings,
    runtime: &'a Runtime,
    session: &'a Session<'a>,
    includer: Includer<'a>,
    /// Absent when nothing asks for one, so that a prompt with no templates pays nothing.
    pub(super) evaluator: Option<Evaluator<'a>>,
    /// That of the entry being filled, once it has been needed. Its items share it.
    template: Option<Arc<Template>>,
    pub(super) memos: Option<&'a EntryMemos>,
    /// The headings of the entry being filled, if they are wanted.
    marks: Option<Vec<Mark>>,
    /// Whether a change to a section needs them.
    is_patched: bool,
    diagnostics: &'a mut Diagnostics,
    /// What templates have written so far, so that a prompt is refused before it is all made.
    pub(super) bytes: usize,
    blocks: usize,
}

impl Filler<'_> {
    fn contents_of(&mut self, slot: &Slot) -> Result<Content> {
        let entry = &slot.entry;
        refuse_contradictions(entry)?;
        if entry.fields.is_for_text_only.is_some_and(|it| it != self.runtime.is_text_only) {
            return Ok(Content::Absent(Absence {
                reason: Reason::Condition,
                by: entry.origin.clone(),
            }));
        }

        // A condition on `item` or `loop` chooses among the items. Any other is for the whole entry.
        let is_on_item = |when: &&Located<Text>| {
            entry.for_each().is_some()
                && when
                    .split(|next: char| !next.is_alphanumeric() && next != '_')
                    .any(|word| word == ITEM || word == LOOP)
        };
        let item_condition = entry.when().filter(is_on_item);
        if let Some(when) = entry.when().filter(|_| item_condition.is_none())
            && !self.holds(when)?
        {
            return Ok(Content::Absent(Absence {
                reason: Reason::Condition,
                by: when.origin.clone(),
            }));
        }
        let (Some(list), Some(evaluator)) = (entry.for_each(), &self.evaluator) else {
            return self.content_of(slot);
        };
        let mut texts = Vec::new();
        for (index, item) in Item::all_in(evaluator.items(list)?).enumerate() {
            let text = self.text_for_item(slot, item_condition, item).map_err(|error| {
                self.set_item(None);
                error.with_help(format!(
                    "this is for item {index} of {}, counting from 0; a template sees it as `item`",
                    quoted(list)
                ))
            })?;
            texts.extend(text.map(|text| (index, text)));
        }
        self.set_item(None);
        match texts.is_empty() {
            true => self.nothing(slot),
            false => Ok(Content::Items(texts)),
        }
    }

    fn holds(&mut self, when: &Located<Text>) -> Result<bool> {
        self.evaluator.as_mut().map_or(Ok(true), |evaluator| evaluator.holds(when))
    }

    fn text_for_item(
        &mut self,
        slot: &Slot,
        when: Option<&Located<Text>>,
        item: Value,
    ) -> Result<Option<Written>> {
        self.set_item(Some(item));
        match when.map_or(Ok(true), |when| self.holds(when)) {
            Ok(true) => self.own_text(slot).and_then(|text| self.with_labels(slot, text)),
            other => other.map(|_| None),
        }
    }

    fn set_item(&self, item: Option<Value>) {
        if let Some(evaluator) = &self.evaluator {
            evaluator.set_item(item);
        }
    }

    fn content_of(&mut self, slot: &Slot) -> Result<Content> {
        let entry = &slot.entry;
        let generated = entry.fields.generated.as_deref().map(|name| self.generated(name, entry));
        let content = match generated.transpose()?.flatten() {
            Some(version) => version,
            None => self.own_text(slot)?,
        };
        match self.with_labels(slot, content)? {
            Some(written) => Ok(Content::Text(written)),
            None => self.nothing(slot),
        }
    }

    /// A conversation's text is final, and is never taken for a template.
    pub(super) fn ensure_no_template(&self, slot: &Slot, text: &Located<Text>) -> Result<()> {
        let is_stored =
            self.steps.get(slot.text_step).is_some_and(|step| step.stage == Stage::Stored);
        if slot.entry.fields.template.is_some() || is_stored || self.runtime.mode == Mode::Literal {
            return Ok(());
        }
        self.uses.forgotten_template(text, self.evaluator.as_ref()).map_or(Ok(()), Err)
    }

    fn nothing(&self, slot: &Slot) -> Result<Content> {
        let entry = &slot.entry;
        if slot.must_have_text {
            let last = slot.history().last().map_or(&entry.origin, |patch| &patch.origin);
            return Err(slot.refusal("emptied", last));
        }
        Ok(Content::Absent(Absence { reason: Reason::Empty, by: entry.origin.clone() }))
    }

    fn own_text(&mut self, slot: &Slot) -> Result<Text> {
        let entry = &*slot.entry;
        let (session, memos, file) = (self.session, self.memos, &mut None);
        let written = match &entry.fields.body {
            Some(Body::Content(content)) => Some(content),
            _ => {
                *file = session.recall(memos.map(|it| &it.file), || session.text_of(entry))?;
                file.as_ref()
            }
        };
        let Some(written) = written else { return Ok(Text::default()) };
        let has_tags = || written.contains("{{") || written.contains("{%");
        if memos.is_none_or(|memos| *memos.has_tags.get_or_init(has_tags)) {
            self.ensure_no_template(slot, written)?;
        }
        let Some(evaluator) = self.evaluator.as_mut().filter(|_| entry.takes_values()) else {
            return Ok(written.value.clone());
        };
        if !entry.is_template() {
            let Runtime { mode, destination, .. } = self.runtime;
            let (bytes, blocks) = (self.bytes, self.blocks);
            let room = |size: usize| destination.ensure_holds(bytes + size, blocks);
            let filled = fill_placeholders(written, entry.placeholders(), evaluator, *mode, room)?;
            if let Some(marks) = &mut self.marks {
                *marks = marks_in(written);
                for range in marks.iter_mut().map(|mark| &mut mark.heading.range) {
                    *range = filled.moved(range.start)..filled.moved(range.end);
                }
            }
            return self.admit(entry, filled.text);
        }
        let template = match &mut self.template {
            Some(template) => template,
            empty => empty.insert(session.recall(memos.map(|it| &it.to_run), || {
                let template = self.includer.resolve_to_run(written.clone())?;
                Ok(Arc::new(template.compiled()))
            })?),
        };
        let expanded = evaluator.expand(template, &entry.origin.source)?;
        if let Some(marks) = &mut self.marks {
            let expand = |signed: &Template| evaluator.expand(signed, &entry.origin.source);
            *marks = match marks_in_output(template, &expanded, expand) {
                // It can be stored all the same, with no heading as an address.
                Err(error) if error.code == Code::NothingToPatch && !self.is_patched => Vec::new(),
                found => found?,
            };
        }
        self.admit(entry, expanded)
    }

    /// Holds a text that values went into to the limits, and to its tag.
    fn admit(&mut self, entry: &Entry, mut expanded: String) -> Result<Text> {
        // A text that has grown by doubling would keep up to twice its size.
        if expanded.capacity() - expanded.len() > MOST_SPARE_BYTES {
            expanded.shrink_to_fit();
        }
        let size = expanded.trim().len();
        (self.bytes, self.blocks) = (self.bytes + size, self.blocks + usize::from(size > 0));
        self.ensure_room().map_err(|error| error.at(&entry.origin, "this entry passes it"))?;
        match entry.tag() {
            Some(tag) if entry.is_raw() && block::closes(tag, &expanded) => {
                Err(Diagnostic::error(Code::TagClosedEarly, format!("this entry's text would close its own tag, {}", quoted(tag)))
                    .at(&entry.origin, "`raw`, so nothing shields a value")
                    .with_help("drop `raw = true`, and the text is wrapped in CDATA; or pass the value through `| escape`"))
            }
            _ => Ok(expanded.into()),
        }
    }

    pub(super) fn ensure_room(&self) -> Result<()> {
        self.runtime.destination.ensure_holds(self.bytes, self.blocks)
    }

    /// An entry's includes count even if this request has not expanded its template.
    fn read_includes(&mut self, entry: &Entry) -> Result<()> {
        if self.template.is_none() && self.evaluator.is_some() && entry.is_template() {
            self.template = self.session.recall(self.memos.map(|it| &it.left_out), || {
                let text = self.session.peek_template(entry);
                text.map(|text| self.includer.resolve(text).map(Arc::new)).transpose()
            })?;
        }
        Ok(())
    }

    /// The stored version, or `None` for the entry's own text to stand in.
    fn generated(&mut self, wanted: &Located<HistoryName>, entry: &Entry) -> Result<Option<Text>> {
        let (name, key, mode) = (&*wanted.name, self.runtime.key.as_deref(), self.runtime.mode);
        let has_fallback = entry.fields.body.is_some();
        match mode {
            Mode::Literal if !has_fallback => return Ok(Some(wanted.name.clone())),
            Mode::Literal | Mode::Examples => return Ok(None),
            Mode::Real | Mode::Illustrated | Mode::Sampled => {}
        }
        let located = |error: Diagnostic| error.or_at(&wanted.origin, "asked for here");
        let history = self.session.history(wanted, key).map_err(located)?;
        match history.require_key_if_keyed(&self.session.snapshot.on_demand, name, key) {
            Err(_) if mode == Mode::Sampled => return Ok(None),
            outcome => outcome.map_err(located)?,
        }
        self.diagnostics.extend(history.damage(history.latest().map_or(0, |latest| latest.line)));
        let version = match (wanted.version, history.latest()) {
            (Some(number), Some(_)) => Some(history.version(number).map_err(located)?),
            (_, latest) => latest,
        };
        if let Some(version) = version.filter(|version| !version.instructions.trim().is_empty()) {
            return Ok(Some(version.instructions.as_str().into()));
        }

        let for_key = key.map(|key| format!(" --key {key}")).unwrap_or_default();
        let outcome = if has_fallback {
            "so its fallback is used"
        } else {
            "and the entry has no fallback text"
        };
        let none = Diagnostic::error(
            Code::MissingVersion,
            format!("`{name}` has no generated version in {}, {outcome}", history.source.name),
        )
        .at(&wanted.origin, "asked for here")
        .suggest(name, self.settings.generators.keys().map(|known| known.as_str()))
        .with_help(format!("`promptc generate {name}{for_key} -- PROGRAM` makes one"));
        let none = match self.session.scope_of(&wanted.origin.source).is_package() {
            true => none.with_help("run that in the package's repository; to use a version of your own, patch this entry with `generated`"),
            false => none,
        };
        if !has_fallback {
            return Err(none);
        }
        self.diagnostics.push(none.into_warning());
        Ok(None)
    }

    fn warn_of_unused_flags(&mut self) {
        let Some(evaluator) = &self.evaluator else { return };
        let of_placeholders = std::iter::once_with(|| Some(self.uses.of_placeholders().collect()));
        let read = self.uses.scripts().map(|it| it.all_names()).chain(of_placeholders);
        self.diagnostics.extend(evaluator.unused_flags(read));
    }
}
