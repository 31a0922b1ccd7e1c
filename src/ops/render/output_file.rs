//! A file that holds a prompt, and is written only when the prompt changes.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::written::Written;
use crate::compose::Prompt;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::load::Root;
use crate::request::Request;
use crate::source::{Files, layout};
use crate::syntax::decode;
use crate::system::{FileChange, Kind, Lock, Memory, disk, unwritable};
use crate::workspace::Workspace;
use crate::writing::{backup, exclude, region};

pub struct OutputFile {
    files: Arc<Files>,
    /// As it was typed.
    path: PathBuf,
    /// `None` for a pipe, a device or a file that the shell has opened, which are only added to.
    real: Option<PathBuf>,
    /// `None` if there is no such file.
    bytes: Option<Vec<u8>>,
    /// The part between the markers, which is then all that is replaced.
    region: Option<Range<usize>>,
}

impl OutputFile {
    /// Call it before compiling, so that a slow run cannot undo a later one.
    pub fn open(files: &Arc<Files>, path: &Path) -> Result<Self> {
        let mut output = OutputFile {
            files: Arc::clone(files),
            path: path.to_owned(),
            real: None,
            bytes: None,
            region: None,
        };
        let found = files.find_or_new(&files.cwd.join(path))?;
        if found.kind == Kind::File && descriptor_of(files, path).is_none() {
            output.bytes = files.read_now(&found.path, 2 * limits::PROMPT_BYTES)?;
            output.region = output.bytes.as_deref().and_then(region::find);
            output.real = Some(found.path);
        }
        Ok(output)
    }

    /// Refuses a file that the request's prompt was made from, or would be once it is written.
    pub fn ensure_no_input(&self, workspace: &Workspace, request: &Request) -> Result<()> {
        let verb = match (&self.real, &self.bytes) {
            (Some(real), Some(_)) if self.files.was_read(real) => "is",
            (Some(real), None) if would_be_read(workspace, request, real)? => "would become",
            _ => return Ok(()),
        };
        let message =
            format!("{} {verb} one of the files that this prompt is made from", self.name());
        Err(Diagnostic::error(Code::OutputIsInput, message).with_help(
            "writing it would destroy that text, or repeat it each time; choose another file",
        ))
    }

    /// Refuses a file that git would take, unless teammates would get the same `prompt`.
    pub fn ensure_not_personal(
        &self,
        workspace: &Workspace,
        request: &Request,
        prompt: &Prompt,
    ) -> Result<()> {
        let Some(real) = self.real.as_ref().filter(|_| workspace.snapshot.has_personal_roots())
        else {
            return Ok(());
        };
        let Some(git) = layout::git_around(&self.files, real)? else { return Ok(()) };
        // A repository of dotfiles holds the user root too, so nothing new gets into it.
        let holds_user_root = workspace.snapshot.user_root().is_some_and(|root| {
            layout::repository_around(&self.files, root).is_ok_and(|top| top == Some(git.top()))
                && git.ignores(root).is_ok_and(|is_ignored| !is_ignored)
        });
        let step = prompt.steps.iter().rfind(|step| step.root.is_personal());
        if holds_user_root && step.is_some_and(|step| step.root == Root::User) {
            return Ok(());
        }
        let teams = workspace.without_personal_roots()?.compile(request);
        if teams.prompt().is_ok_and(|teams| teams.says_same_as(prompt))
            || git.ignores(real).map_err(exclude::failure)?
        {
            return Ok(());
        }
        let message = format!(
            "this prompt depends on your personal files, and git would take {}",
            self.name()
        );
        let mut error = Diagnostic::error(Code::PersonalText, message);
        if let Some(step) = step {
            error = error.at(&step.layer.source.at(0..0), "teammates and CI do not have this file");
        }
        Err(error.with_help("for a file that is shared, pass --no-user").with_help(
            "for a file of your own, choose one that git ignores, or one outside the repository",
        ))
    }

    /// promptc's part of the file, with plain line ends. `None` if there is no file.
    pub fn text(&self, wanted: &str) -> Result<Option<String>> {
        let part = self.bytes.as_ref().map(|bytes| match self.region_for(wanted) {
            Some(region) => bytes[region].to_vec(),
            None => bytes.clone(),
        });
        part.map(|bytes| decode(&self.name(), bytes)).transpose()
    }

    /// Git may have given the file other line ends, which does not make it stale.
    pub fn holds(&self, wanted: &str) -> bool {
        self.text(wanted).is_ok_and(|text| text == Some(plain(wanted)))
    }

    /// Returns a warning if it kept a copy of the old text.
    pub fn write(&self, wanted: &str, state_folder: Option<&Path>) -> Result<Option<Diagnostic>> {
        let (files, failed) = (&self.files, |error| unwritable(&self.name(), &error));
        files.ensure_on_disk()?;
        let Some(real) = &self.real else {
            return disk::append(&self.path, wanted.as_bytes()).map(|()| None).map_err(failed);
        };
        if !files.is(Kind::Folder, real.parent().unwrap_or(real))? {
            return Err(failed(std::io::ErrorKind::NotFound.into()));
        }
        let written = Written::of(files, state_folder, real);
        if self.holds(wanted) {
            // The folder may be one that cannot be written to, and nothing has to be.
            _ = Lock::on_file(real).and_then(|held| written.note(files, &plain(wanted), &held));
            return Ok(None);
        }
        let is_ours = self
            .text(wanted)
            .is_ok_and(|old| old.is_none_or(|old| old.trim().is_empty() || written.holds(&old)));
        if !is_ours
            && self.region.is_none()
            && self.bytes.as_deref().is_some_and(region::has_marker)
        {
            let message =
                format!("{} has a marker, but no part between two that count", self.name());
            return Err(Diagnostic::error(Code::EditedOutput, message)
                .with_help(format!(
                    "it needs the lines {} and {}, outside any code block",
                    region::BEGIN,
                    region::END
                ))
                .with_help("to replace the whole file, delete it first"));
        }
        let held = Lock::on_file(real)?;
        let new = match self.bytes.as_ref().zip(self.region_for(wanted)) {
            Some((old, region)) => {
                let (before, after) = (&old[..region.start], &old[region.end..]);
                [before, &region::fitted(wanted.as_bytes(), before), after].concat()
            }
            None => wanted.into(),
        };
        let change =
            FileChange { name: self.name(), ..files.change(real, self.bytes.clone(), Some(new))? };
        let copy = if is_ours { None } else { self.keep_copy(&change, &held)? };
        if let Err(error) = held.write(&change) {
            // The old text is still in its place, so the copy would only be litter.
            if let Some(copy) = copy.filter(|_| error.code == Code::WriteFailed) {
                _ = held.write(&FileChange { old: copy.new, new: None, ..copy });
            }
            return Err(error);
        }
        // Markers hand their part over to promptc, so what it held at first is no news.
        let is_news = self.region.is_none() || written.is_known();
        _ = written.note(files, &plain(wanted), &held);
        Ok(copy.filter(|_| is_news).map(|copy| {
            let message =
                format!("{} held other text, which is kept in {}", self.name(), copy.name);
            Diagnostic::warning(Code::CopyKept, message)
                .with_help("move what you still need into the prompt's files, and delete the copy")
        }))
    }

    /// git must not take the copy of a file that it ignores.
    fn keep_copy(&self, change: &FileChange, held: &Lock) -> Result<Option<FileChange>> {
        let Some(copy) = backup::copy_before(&self.files, change)? else { return Ok(None) };
        if let Some(git) = layout::git_around(&self.files, &copy.path)?
            && git
                .ignored(&[change.path.clone(), copy.path.clone()])
                .is_ok_and(|ignored| ignored == [change.path.as_path()])
            && let Some(exclusion) =
                exclude::adding(&self.files, &git, [exclude::pattern(&git, &copy.path)])?
        {
            held.write(&exclusion)?;
        }
        held.write(&copy).map(|()| Some(copy))
    }

    /// Markers that come with the prompt's own text do not divide the file, unless it has more.
    fn region_for(&self, wanted: &str) -> Option<Range<usize>> {
        let (region, bytes) = (self.region.clone()?, self.bytes.as_ref()?);
        let are_quoted = region::find(wanted.as_bytes()).is_some();
        (!are_quoted || region::find(&bytes[region.clone()]).is_some()).then_some(region)
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }
}

fn plain(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The number of the open file that a path such as `/dev/stdout` stands for.
pub(super) fn descriptor_of(files: &Files, path: &Path) -> Option<u32> {
    let next = |at: &PathBuf| Some(at.parent()?.join(files.link_target(at).ok()??));
    std::iter::successors(Some(files.cwd.join(path)), next).take(limits::LINK_HOPS).find_map(
        |hop| {
            let folder = hop.parent()?;
            let is_listing = folder.ends_with("fd")
                && (folder.starts_with("/dev") || folder.starts_with("/proc"));
            hop.file_name()?.to_str()?.parse().ok().filter(|_| is_listing)
        },
    )
}

/// Whether a glob or an optional file would take it in. Making a persona from other files is fine.
fn would_be_read(workspace: &Workspace, request: &Request, real: &Path) -> Result<bool> {
    let later = workspace.through(workspace.files().with(Memory::from_iter([(real, "")])))?;
    let steps = later.outline(request).steps;
    let is_named =
        steps.iter().any(|step| step.depth == 0 && step.layer.source.path.as_deref() == Some(real));
    Ok(!is_named && later.compile(request).files().any(|read| read == real))
}
