//! Reading, at once, all that an application's requests can reach, so that no prompt mixes two
//! releases of its files.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use crate::agents::SKILL_FILE;
use crate::compile::{Outline, compile, outline};
use crate::config::{Body, Entry, InputType, Layer, Settings, is_jinja};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Listed, Overlay, Search, Session, Snapshot, files_named, requestable_files};
use crate::merge::merge;
use crate::order::Order;
use crate::origin::Located;
use crate::request::Request;
use crate::source::layout;
use crate::syntax::{self, Format};
use crate::template::{Includer, Mode, ensure_condition_parses, ensure_template_parses};
use crate::text::Text;

/// Only under these keys can a layer add text or name another file.
const LAYER_KEYS: [&str; 4] = ["assistant", "extends", "inputs", "tools"];

/// What was found on the way. A request that needs a broken file gets that file's error.
#[derive(Default)]
pub struct Preloaded {
    /// The errors that no variable could avoid.
    faults: Diagnostics,
    /// Those of each file that may be data, with its name.
    doubts: Vec<(String, Diagnostics)>,
    /// The names of the files that gave entries.
    overlays: HashSet<String>,
    /// What a deploy that is not finished may lack, each in words, and whether it is there.
    parts: HashMap<String, bool>,
}

impl Preloaded {
    /// Leaves the snapshot frozen.
    pub fn of(snapshot: &Snapshot) -> Self {
        let migration = snapshot.ensure_no_migration();
        let mut reader = Preloader {
            snapshot,
            as_data: HashSet::default(),
            linked: HashSet::default(),
            seen: HashSet::default(),
            parts: HashMap::default(),
        };
        let session = Session::new(snapshot);
        let (has_base, mut faults) = reader.read(&Request::new(), &session);
        let mut files = requestable_files(&Search::new(&session), &mut faults);
        // Layers say which files are data, so those that cannot be come first.
        files.order_by_key(|file| (has_data_format(file), !file.is_persona));
        let mut found = Vec::new();
        for file in &files {
            let session = Session::new(snapshot);
            let may_be_data = has_data_format(file) && !file.is_persona;
            found.push(match file.admit(&session) {
                _ if has_data_format(file) && reader.is_data(file) => continue,
                Ok((source, _))
                    if may_be_data && !LAYER_KEYS.iter().any(|key| source.text.contains(key)) =>
                {
                    continue;
                }
                Ok((_, found)) => {
                    let overlay = Overlay::File(file.name.clone(), found);
                    (file, reader.read(&Request::new().with([overlay]), &session).1)
                }
                Err(error) => (file, error.into()),
            });
        }
        if !snapshot.options.is_for_everyone {
            read_build_sources(&session);
        }
        let has = |found: Result<Option<_>>| !matches!(found, Ok(None));
        let (view, home) = (&snapshot.files, snapshot.home());
        let mut parts = std::mem::take(&mut reader.parts);
        parts.extend([
            ("the text of the base".into(), has_base),
            ("every persona".into(), files.iter().any(|file| file.is_persona)),
            ("personas/default".into(), has(view.find_named(&home.join("personas/default")))),
            (layout::CONFIG.into(), has(view.find(&home.join(layout::CONFIG)))),
        ]);
        let mut preloaded = Preloaded { parts, faults, ..Preloaded::default() };
        for (file, faults) in found.into_iter().filter(|(file, _)| !reader.is_data(file)) {
            if file.open(snapshot).is_ok_and(|(layer, _)| layer.affects_entries()) {
                preloaded.overlays.insert(file.name.clone());
            } else if has_data_format(file) && !file.is_persona {
                preloaded.doubts.push((file.name.clone(), faults));
                continue;
            }
            preloaded.faults.add_all(&faults);
        }
        // Asked on both sides of the reading, as a migration may begin or end meanwhile.
        let migration = migration.and(snapshot.ensure_no_migration());
        preloaded.faults.ok_or_report(migration.clone());
        snapshot.freeze(migration);
        preloaded
    }

    /// A fault that `earlier` had too does not hold up every other change.
    pub fn ensure_no_worse_than(&self, earlier: &Preloaded) -> Result<()> {
        let key = |fault: &Diagnostic| (fault.message.clone(), fault.location().map(|at| at.path));
        let known: HashSet<_> = earlier.faults.iter().map(key).collect();
        let were_overlays = self.doubts.iter().filter(|(name, _)| earlier.overlays.contains(name));
        let mut faults =
            self.faults.iter().chain(were_overlays.flat_map(|(_, faults)| faults.iter()));
        if let Some(new) = faults.find(|fault| fault.is_error() && !known.contains(&key(fault))) {
            return Err(new.clone());
        }
        let lacking = self
            .parts
            .iter()
            .filter(|(part, is_there)| !**is_there && earlier.parts.get(*part) == Some(&true));
        let Some(part) = lacking.map(|(part, _)| part).min() else { return Ok(()) };
        Err(Diagnostic::error(
            Code::MissingFile,
            format!("{part} has gone since the workspace was read"),
        )
        .with_help("finish the deploy; if that is meant, start again instead of reloading"))
    }
}

/// No request needs these, and so no bundle, but a review of a later workspace does. Their faults
/// stop no reload.
fn read_build_sources(session: &Session<'_>) {
    let Some(build) = outline(&Request::new(), session).settings.build else { return };
    let skills = build.skills.iter().flatten().map(|folder| {
        folder.origin.holding(Text::from(format!("{}/{SKILL_FILE}", folder.trim_end_matches('/'))))
    });
    let lists = [&build.rules, &build.agents, &build.skills, &build.commands];
    for written in lists.into_iter().flatten().flatten().cloned().chain(skills) {
        for found in files_named(session, &written, &mut Diagnostics::default()) {
            let request = Request::new().with([Overlay::File(String::new(), found)]);
            _ = compile(&request, &Session::new(session.snapshot));
        }
    }
}

fn has_data_format(file: &Listed) -> bool {
    file.path().and_then(Format::of).is_some_and(Format::is_data)
}

struct Preloader<'a> {
    snapshot: &'a Snapshot,
    /// The files that some layer takes as text or data.
    as_data: HashSet<PathBuf>,
    /// The Jinja files that another template loads. Their faults show there.
    linked: HashSet<PathBuf>,
    seen: HashSet<*const Layer>,
    parts: HashMap<String, bool>,
}

impl Preloader<'_> {
    fn is_data(&self, file: &Listed) -> bool {
        let may_be_data = has_data_format(file) || !file.is_persona;
        let is_data = |path: &Path| may_be_data && self.as_data.contains(path);
        file.path().is_some_and(|path| is_data(path) || self.linked.contains(path))
    }

    /// Whether the request's layers leave any entry, and their errors.
    fn read(&mut self, request: &Request, session: &Session<'_>) -> (bool, Diagnostics) {
        let Outline { steps, diagnostics: mut faults, .. } = outline(request, session);
        // What is removed here may stay in another request, and a patch may make it a template.
        let (mut lists_folders, mut unreadable) = (false, Diagnostics::default());
        for layer in steps.iter().map(|step| &*step.layer) {
            if self.seen.insert(layer) {
                for written in
                    layer.extends.iter().filter(|one| one.path.contains('*')).map(|one| &one.path)
                {
                    let part =
                        format!("all that {} in {} matches", quoted(written), layer.source.name);
                    self.parts.insert(
                        part,
                        !files_named(session, written, &mut Diagnostics::default()).is_empty(),
                    );
                }
                layer.entries().for_each(|entry| lists_folders |= self.read_entry(entry, session));
                layer
                    .settings
                    .iter()
                    .for_each(|own| unreadable.add_all(&self.read_settings(own, session)));
            }
        }
        if faults.errors() > 0 {
            return (true, faults);
        }
        let slots = merge(&steps, &[], &mut faults).slots;
        let live = || slots.iter().filter(|slot| slot.is_live());
        for slot in live() {
            faults.ok_or_report(ensure_usable(&slot.entry, session));
        }
        faults.add_all(&unreadable);
        if lists_folders {
            // Only running a template tells which folders its `tree()` lists.
            let mut sample = request.clone().now(SystemTime::UNIX_EPOCH);
            sample.runtime.mode = Mode::Sampled;
            _ = compile(&sample, session);
        }
        (live().next().is_some(), faults)
    }

    /// Returns whether its text may call `tree()`.
    fn read_entry(&mut self, entry: &Entry, session: &Session<'_>) -> bool {
        if let Some(generated) = &entry.fields.generated {
            _ = self.snapshot.history_for(generated, None);
        }
        let Ok(Some(text)) = session.text_of(entry) else { return false };
        let is_file = matches!(entry.fields.body, Some(Body::File(_)));
        self.as_data.extend(text.origin.source.path.clone().filter(|_| is_file));
        let template = Includer::new(session).resolve_or_keep(text);
        self.as_data
            .extend(template.included.iter().flatten().filter_map(|file| file.path.clone()));
        let jinja = template.linked_files().filter(|file| is_jinja(file));
        self.linked.extend(jinja.filter_map(|file| file.path.clone()));
        template.text.contains("tree(")
    }

    fn read_settings(&mut self, settings: &Settings, session: &Session<'_>) -> Diagnostics {
        let mut faults = Diagnostics::default();
        for input in settings.inputs.values() {
            let Some(path) = &input.file else { continue };
            let is_text = input.stated_type == Some(InputType::String);
            faults.ok_or_report(self.read_data(path, is_text, session));
        }
        for tool in settings.tools.values() {
            let when = tool.when.iter().filter(|when| !when.is_blank());
            faults.extend(when.filter_map(|when| ensure_condition_parses(when).err()));
            if let Some(path) = tool.parameters.as_ref().and_then(|node| node.text("").ok())
                && faults.ok_or_report(self.read_data(&path, false, session)) == Some(false)
            {
                faults.push(session.missing_file(&path));
            }
        }
        faults
    }

    /// Returns whether the file exists.
    fn read_data(
        &mut self,
        path: &Located<Text>,
        is_text: bool,
        session: &Session<'_>,
    ) -> Result<bool> {
        let Some(source) = session.include(path)? else { return Ok(false) };
        let is_new = source.path.clone().is_some_and(|real| self.as_data.insert(real));
        let format = Format::of(Path::new(path.as_str())).filter(|format| format.is_data());
        if let Some(format) = format.filter(|_| is_new && !is_text) {
            syntax::parse(&source, format)?;
        }
        Ok(true)
    }
}

fn ensure_usable(entry: &Entry, session: &Session<'_>) -> Result<()> {
    entry.when().map_or(Ok(()), ensure_condition_parses)?;
    entry.label_templates().try_for_each(|label| ensure_template_parses(label, session))?;
    let template = session.text_of(entry)?.filter(|_| entry.is_template());
    template.map_or(Ok(()), |text| ensure_template_parses(text, session))
}
