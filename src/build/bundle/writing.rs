//! The items of `build.files` that write a bundle: each file that a request can reach, by its path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::build::recorder::Recorder;
use crate::config::OtherFile;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::load::{Overlay, Search, Session, requestable_files};
use crate::preload::Preloaded;
use crate::request::Request;
use crate::source::Files;
use crate::syntax::decode;
use crate::template::Mode;
use crate::workspace::Workspace;

pub struct Bundle {
    pub json: String,
    pub sources: Vec<String>,
}

/// `None` if the item has another format.
pub fn bundle_for(workspace: &Workspace, item: &OtherFile) -> Option<Result<Bundle>> {
    let format = item.format.as_ref().filter(|_| item.is_bundle())?;
    let make = || {
        if item.cfg.is_some() {
            return Err(Diagnostic::error(Code::InvalidValue, "a bundle takes no `cfg`")
                .with_help(
                    "remove it: a bundle holds every overlay, and each request names its own",
                ));
        }
        let recorder = Recorder::new(workspace, workspace.snapshot.options.clone());
        let folder = recorder.open()?;
        Preloaded::of(&folder.snapshot);
        let texts = texts_read(workspace.files(), &recorder)?;
        ensure_alike(&folder, &Workspace::from_files(&texts)?)?;
        let json = format!("{:#}\n", serde_json::json!(texts));
        Ok(Bundle { json, sources: texts.into_keys().collect() })
    };
    Some(make().map_err(|error| error.or_at(&format.origin, "the bundle")))
}

/// A bundle has no links, so it has a file under each name that led to it.
fn texts_read(files: &Files, recorder: &Recorder) -> Result<BTreeMap<String, String>> {
    let (read, links) = {
        let asked = recorder.asked();
        (asked.read.clone(), asked.links.clone())
    };
    let home = &files.naming.from;
    let project = files.naming.project.as_ref().unwrap_or(home);
    let mut targets = Vec::new();
    for link in links {
        // One that leads to a folder above itself gives a file no end of names.
        targets.extend(files.real_path(&link).ok().map(|target| (link, target)));
    }
    targets.retain(|(link, target)| link.starts_with(project) && !link.starts_with(target));
    let mut texts = BTreeMap::new();
    for real in BTreeSet::from_iter(&read) {
        if !real.starts_with(project) {
            let message = format!("{} lies outside the project", real.display());
            return Err(Diagnostic::error(Code::OutsideProject, message).with_help(
                "a bundle is the same on every machine, so copy the file into the project",
            ));
        }
        let text = decode(&files.show(real), files.read_bytes(&files.find_or_new(real)?)?)?;
        for name in names_of(real, &targets) {
            texts.insert(files.show(&name), text.clone());
        }
    }
    Ok(texts)
}

/// The real path, and the same by way of each link.
fn names_of(real: &Path, targets: &[(PathBuf, PathBuf)]) -> Vec<PathBuf> {
    let through = |(link, target): &(PathBuf, PathBuf)| {
        Some(link.iter().chain(real.strip_prefix(target).ok()?).collect())
    };
    targets.iter().filter_map(through).chain([real.to_owned()]).collect()
}

/// Compiles the base and every overlay on both sides. A fingerprint covers every branch's files.
fn ensure_alike(folder: &Workspace, bundle: &Workspace) -> Result<()> {
    let bundled = requests(bundle);
    for (name, request) in requests(folder) {
        let outcome =
            |workspace: &Workspace, request| match workspace.compile(request).into_result() {
                Ok(prompt) => Ok((prompt.fingerprint(), prompt.text().to_owned())),
                Err(errors) => Err(errors.first_error()),
            };
        let cause = match (
            outcome(folder, &request),
            bundled.get(&name).map(|it| outcome(bundle, it)),
        ) {
            (Ok(one), Some(Ok(other))) if one == other => continue,
            (Err(one), Some(Err(other))) if one.kind() == other.kind() => continue,
            (Err(error), _) => return Err(error),
            (_, Some(Err(error))) => {
                let help = "this is what a bundle would give, which has no links and no names of folders above the workspace";
                return Err(error.with_help(help));
            }
            _ if name.is_empty() => "the base".to_owned(),
            _ => quoted(&name),
        };
        let message = format!("from a bundle, {cause} would not render as it does here");
        return Err(Diagnostic::error(Code::InvalidValue, message).with_help(
            "a bundle has no links and no names above the workspace: have it name files by their real, shortest paths",
        ));
    }
    Ok(())
}

/// By the overlay's name, which is empty for the base.
fn requests(workspace: &Workspace) -> BTreeMap<String, Request> {
    let mut base = Request::new().now(SystemTime::UNIX_EPOCH);
    base.runtime.mode = Mode::Sampled;
    let session = Session::new(&workspace.snapshot);
    let files = requestable_files(&Search::new(&session), &mut Diagnostics::default());
    let overlays = files.iter().filter_map(|file| {
        let overlay = Overlay::File(file.name.clone(), file.admit(&session).ok()?.1);
        Some((file.name.clone(), base.with([overlay])))
    });
    overlays.chain([(String::new(), base.clone())]).collect()
}
