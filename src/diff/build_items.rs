//! The sources and the other files of a build, as each side of a review lists them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::json;

use super::similarity::renames;
use super::values::{Value, Values, differing};
use super::variant_changes::SideOverlays;
use super::{Edit, SettingChange, WorkspacePair};
use crate::build::{Attachment, attached_to, copied_by, is_for, overlays_of, sources};
use crate::compile::Outline;
use crate::config::Target;
use crate::diagnostic::Diagnostics;
use crate::diagnostic::wording::counted;
use crate::load::Step;
use crate::origin::Origin;
use crate::request::Request;
use crate::text::Text;
use crate::workspace::Workspace;

/// The name under which a review shows which lists of `[build]` hold a source.
const LISTS: &str = "listed in";

/// A source or an item of `[[build.files]]`, earlier and now.
pub struct BuildItem {
    /// The source's path, or the path that the item is written to.
    pub(super) name: String,
    /// A source's file holds only what it adds to the base.
    pub(super) is_source: bool,
    pub(super) sides: [Option<Rc<ItemSide>>; 2],
    /// For a new source, the one that it was before, with its name.
    pub(super) renamed_from: Option<(String, Rc<ItemSide>)>,
    /// Whether it lives on under another name, which shows its changes.
    pub(super) is_old_name: bool,
}

#[derive(Default)]
pub(super) struct ItemSide {
    pub overlays: SideOverlays,
    metadata: Values,
    /// A source's whole file.
    text: Text,
    /// A skill's other files, by their paths in its folder.
    attached: BTreeMap<String, AttachedFile>,
}

struct AttachedFile {
    shown: String,
    text: String,
    is_executable: bool,
}

/// `faults` gets what is wrong with the lists as they are now.
pub(super) fn all(pair: &WorkspacePair, faults: &mut Diagnostics) -> Vec<BuildItem> {
    let mut all: IndexMap<(String, bool), [Option<Rc<ItemSide>>; 2]> = IndexMap::new();
    let mut past_faults = Diagnostics::default();
    for (side, workspace, faults) in [(1, &pair.now, faults), (0, &pair.then, &mut past_faults)] {
        for (key, item) in items_of(workspace, &pair.request, faults) {
            all.entry(key).or_default()[side] = Some(Rc::new(item));
        }
    }
    let only_on = |side: usize| {
        let alone = all.iter().filter(move |(key, sides)| key.1 && sides[1 - side].is_none());
        alone.filter_map(move |(key, sides)| {
            Some((key.0.clone(), sides[side].as_ref()?.text.clone()))
        })
    };
    let renames = renames(&Vec::from_iter(only_on(0)), only_on(1));
    let old_names: BTreeSet<&String> = renames.values().collect();
    let earlier = |old: &String| Some((old.clone(), all.get(&(old.clone(), true))?[0].clone()?));
    let items = all.iter().map(|((name, is_source), sides)| BuildItem {
        name: name.clone(),
        is_source: *is_source,
        sides: sides.clone(),
        renamed_from: renames.get(name).filter(|_| *is_source).and_then(earlier),
        is_old_name: *is_source && old_names.contains(name),
    });
    items.collect()
}

/// By name, and whether it is a source.
fn items_of(
    workspace: &Workspace,
    request: &Request,
    faults: &mut Diagnostics,
) -> IndexMap<(String, bool), ItemSide> {
    let mut all: IndexMap<(String, bool), ItemSide> = IndexMap::new();
    let Outline { steps, settings, .. } = workspace.outline(request);
    let Some(build) = settings.build else { return all };
    let mut attached_bytes = 0;
    for source in sources(workspace, &build, faults) {
        let item = all.entry((source.origin.source.name.clone(), true)).or_default();
        // A build writes no file for a part of the base, nor for a source that no target gets.
        let is_it = |step: &Step| step.layer.source.path.as_ref() == Some(&source.found.path);
        let is_wanted = (build.targets.as_ref())
            .is_none_or(|targets| targets.iter().any(|target| is_for(&source, *target)));
        let is_built = is_wanted && !steps.iter().any(is_it);
        item.overlays = SideOverlays {
            overlays: Vec::from_iter(is_built.then(|| source.overlay())),
            left_out_for: Target::all().filter(|target| !is_for(&source, *target)).collect(),
        };
        item.text = source.origin.source.text.clone();
        // One file can be in two lists.
        let earlier = item.metadata.get(LISTS).map(|lists| lists.text() + ", ");
        let lists = format!("{}build.{}s", earlier.unwrap_or_default(), source.kind.name());
        item.state(LISTS, json!(lists), &source.origin);
        for (key, value) in source.metadata.stated_keys() {
            item.state(&key, value, &source.origin);
        }
        if source.kind == crate::agents::SourceKind::Skill {
            let files = attached_to(workspace, &source, &mut attached_bytes);
            for file in faults.ok_or_report(files).into_iter().flatten() {
                let (text, is_executable) = (text_of(&file), file.is_executable);
                let attached = AttachedFile { shown: file.shown, text, is_executable };
                item.attached.insert(file.path.to_string_lossy().into_owned(), attached);
            }
        }
    }
    for file in build.files.iter().flatten() {
        let Some(path) = &file.path else { continue };
        let mut item = ItemSide::default();
        if let Some(copied) = copied_by(workspace, file) {
            let Some(copied) = faults.ok_or_report(copied) else { continue };
            item.state("copy", json!(copied.shown), &path.origin);
            let (text, is_executable) = (text_of(&copied), copied.is_executable);
            item.text = text.clone().into();
            item.attached
                .insert(String::new(), AttachedFile { shown: copied.shown, text, is_executable });
            // As a source with no overlay, it has no prompt to compare.
            all.insert((path.as_str().to_owned(), true), item);
            continue;
        }
        item.overlays.overlays.extend(overlays_of(file));
        let cfg: Vec<&str> = file.cfg.iter().flatten().map(|one| one.as_str()).collect();
        item.state("cfg", json!(cfg), &path.origin);
        let format = file.format.as_ref().map_or("text", |format| format.as_str());
        item.state("format", json!(format), &path.origin);
        all.insert((path.as_str().to_owned(), file.is_bundle()), item);
    }
    all
}

impl ItemSide {
    fn state(&mut self, key: &str, json: serde_json::Value, origin: &Origin) {
        let value = Value { json, origin: Some(origin.clone()), read_as: Vec::new() };
        self.metadata.insert(key.to_owned(), value);
    }
}

impl BuildItem {
    /// A patch knows no renames, so this has each file of a renamed skill go and come.
    pub fn attachment_changes_by_path(&self) -> Vec<Edit> {
        attachment_changes(self.sides.each_ref().map(Option::as_deref))
    }

    pub(super) fn attachment_changes(&self) -> Vec<Edit> {
        attachment_changes(self.compared_sides())
    }

    /// Of one that is gone, its row says all.
    pub(super) fn key_changes(&self) -> Vec<SettingChange> {
        let ([old, Some(new)], none) = (self.compared_sides(), Values::new()) else {
            return Vec::new();
        };
        let changed = differing(old.map_or(&none, |old| &old.metadata), &new.metadata);
        let changes = changed.map(|(key, values)| {
            let origin = values[1].or(values[0]).and_then(|value| value.origin.as_ref());
            let place = origin.map(ToString::to_string).unwrap_or_default();
            let [old, new] = values.map(|value| value.map(Value::text));
            let name = format!("{}: {key}", self.name);
            SettingChange { name, place, old, new, reach: Vec::new() }
        });
        changes.collect()
    }

    /// Each file of a skill that has become executable, or has ceased to be.
    pub(super) fn mode_changes(&self) -> Vec<SettingChange> {
        let [Some(then), Some(now)] = self.compared_sides() else { return Vec::new() };
        let changes = now.attached.iter().filter_map(|(path, file)| {
            let was_executable = then.attached.get(path)?.is_executable;
            (was_executable != file.is_executable).then(|| SettingChange {
                name: format!("{}: executable", file.shown),
                place: file.shown.clone(),
                old: Some(was_executable.to_string()),
                new: Some(file.is_executable.to_string()),
                reach: Vec::new(),
            })
        });
        changes.collect()
    }

    fn compared_sides(&self) -> [Option<&ItemSide>; 2] {
        let [old, new] = self.sides.each_ref().map(Option::as_deref);
        [self.renamed_from.as_ref().map(|(_, side)| &**side).or(old), new]
    }
}

fn attachment_changes(sides: [Option<&ItemSide>; 2]) -> Vec<Edit> {
    let paths: BTreeSet<&String> =
        sides.iter().flatten().flat_map(|it| it.attached.keys()).collect();
    let edits = paths.into_iter().filter_map(|path| {
        let files = sides.map(|side| side?.attached.get(path));
        let [old, new] = files.map(|file| Some(&file?.text));
        let shown = &files[1].or(files[0]).filter(|_| old != new)?.shown;
        let name = shown.rsplit('/').next().unwrap_or_default();
        let edit = Edit::between(name, vec![shown.clone()], [old.cloned(), new.cloned()]);
        Some(Edit { notes: vec!["a file of the skill".to_owned()], ..edit })
    });
    edits.collect()
}

/// Line ends do not count, as git may have changed them in the checkout.
pub(super) fn text_of(file: &Attachment) -> String {
    match str::from_utf8(&file.bytes) {
        Ok(text) if !text.contains('\0') => text.replace("\r\n", "\n"),
        _ => {
            let mut hasher = DefaultHasher::new();
            file.bytes.hash(&mut hasher);
            let size = counted(file.bytes.len(), "byte");
            format!("(not text: {size}, checksum {:016x})", hasher.finish())
        }
    }
}
