//! What to do about a fault in a package's copy, which nobody may edit.

use std::path::PathBuf;
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::agents::{SKILL_FILE, SourceKind};
use crate::build::{ListedSource, SOURCE_FOLDERS, sources};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::request::Request;
use crate::workspace::Workspace;

/// These are about packages, so their own help fits.
const OF_PACKAGES: [Code; 4] =
    [Code::EditedPackage, Code::MissingPackage, Code::NotForPackage, Code::StalePackage];

#[derive(Debug)]
pub(super) struct CopyAdvice {
    workspace: Workspace,
    /// By each file of a source: its overlay, and its kind and name. Listed when first needed.
    sources: OnceLock<HashMap<PathBuf, (String, String)>>,
}

impl CopyAdvice {
    pub fn new(workspace: &Workspace) -> Self {
        CopyAdvice { workspace: workspace.clone(), sources: OnceLock::new() }
    }

    /// A finding's own help is for the author of the file. This says where else to follow it.
    pub fn added_to(&self, found: &Diagnostic) -> Diagnostic {
        match self.help_for(found) {
            None => found.clone(),
            help => Diagnostic { help, help_without_flags: None, ..found.clone() },
        }
    }

    fn help_for(&self, found: &Diagnostic) -> Option<String> {
        let path = found.places.first()?.origin.source.path.as_deref()?;
        let package = self.workspace.snapshot.packages().holding(path);
        let package = &package.filter(|_| !OF_PACKAGES.contains(&found.code))?.item.name;
        let (ours, way_out) = match self.sources.get_or_init(|| self.list_sources()).get(path) {
            Some((overlay, name)) => (
                format!("an overlay, {}", quoted(overlay)),
                format!("`build.exclude = [\"{package}:{name}\"]`"),
            ),
            None => ("a layer of your own".to_owned(), "the package's `only`".to_owned()),
        };
        let mut help = format!(
            "leave the copy of {} as it is, and mend this in the package's repository or in {ours}",
            quoted(package)
        );
        help.extend(found.help.iter().flat_map(|it| it.lines()).map(|line| format!("\n  {line}")));
        Some(format!("{help}\nor leave it out, with {way_out}"))
    }

    fn list_sources(&self) -> HashMap<PathBuf, (String, String)> {
        let build = self.workspace.outline(&Request::new()).settings.build.unwrap_or_default();
        let mut by_file = HashMap::default();
        for source in sources(&self.workspace, &build, &mut Diagnostics::default()) {
            let names = (overlay_of(&source), format!("{}s/{}", source.kind.name(), source.stem));
            by_file.extend(source.files().map(|file| (file.path.clone(), names.clone())));
        }
        by_file
    }
}

fn overlay_of(source: &ListedSource) -> String {
    let folder = SOURCE_FOLDERS[source.kind as usize].1;
    match source.kind {
        _ if source.package.is_none() => source.origin.source.name.clone(),
        SourceKind::Skill => format!("{folder}/{}/{SKILL_FILE}", source.stem),
        _ => format!("{folder}/{}.md", source.stem),
    }
}
