//! Following `extends` from a file, and noting which layers are in the stack already.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::document::{Document, ExtendedFile};
use super::packages::forbidden_keys;
use super::{Role, Root, Session, Stage, Step, extends};
use crate::config::{Layer, PackageItem};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::source::{jp, layout};

/// A layer's identity. Each real path is parsed once, so this stands for the real path.
type LayerId = *const Layer;

type Advise<'a> = &'a dyn Fn(&Layer, &Diagnostics) -> Option<Diagnostics>;

pub(super) struct StackBuilder<'a> {
    session: &'a Session<'a>,
    pub diagnostics: &'a mut Diagnostics,
    pub steps: Vec<Step>,
    /// These two apply to the files that are added next.
    pub stage: Stage,
    pub settings_only: bool,
    /// Adds help to the faults of a layer's `extends`, once the base has said where names lead.
    pub advise: Option<Advise<'a>>,
    /// Layers whose settings are in the stack, and those whose entries are too.
    present: HashSet<LayerId>,
    applied: HashSet<LayerId>,
    /// Layers reached from the current base file or overlay, and the path to the current one.
    reached: HashSet<LayerId>,
    chain: Vec<Arc<Layer>>,
    /// A limit was passed, so nothing more is read.
    halted: bool,
}

impl<'a> StackBuilder<'a> {
    /// A stack that holds the base.
    pub fn with_base(
        session: &'a Session<'a>,
        settings_only: bool,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut builder = StackBuilder {
            session,
            diagnostics,
            steps: Vec::new(),
            stage: Stage::Base,
            settings_only,
            advise: None,
            present: HashSet::default(),
            applied: HashSet::default(),
            reached: HashSet::default(),
            chain: Vec::new(),
            halted: false,
        };
        let packages = session.snapshot.packages();
        builder.diagnostics.extend(packages.faults().cloned());
        for (root, folder) in packages.roots() {
            let in_user_root = session.snapshot.roots.user.as_deref() == Some(folder);
            // What is built for everyone must not depend on the folder that the build is run in.
            let cwd = &session.files.cwd;
            let looks_down = root == Root::Workspace
                && cwd.starts_with(folder)
                && !session.snapshot.options.is_for_everyone;
            let here = if looks_down { cwd } else { folder };
            let jps = builder.diagnostics.ok_or_report(jp::base_files(
                session.files,
                folder,
                here,
                in_user_root,
            ));
            let ours = builder.diagnostics.ok_or_report(session.snapshot.base_files(folder));
            for found in jps.into_iter().chain(ours).flatten() {
                let opened = session.document_in_root(&found, root, in_user_root);
                if let Some(document) = builder.diagnostics.ok_or_report(opened) {
                    builder.add(&document, root);
                }
            }
        }
        builder
    }

    /// Adds a file, and all that it extends.
    pub fn add(&mut self, document: &Document, root: Root) {
        self.reached.clear();
        self.visit(document, root, false);
    }

    /// Adds a layer that stands alone: it extends nothing, and has no settings.
    pub fn add_stored(&mut self, layer: &Arc<Layer>) {
        self.steps.push(Step {
            layer: Arc::clone(layer),
            stage: Stage::Stored,
            role: Role::First,
            gives_settings: false,
            root: Root::Workspace,
            depth: 0,
            after: false,
            extends_from: self.steps.len(),
        });
    }

    fn visit(&mut self, document: &Document, inherited: Root, after: bool) {
        let (layer, id) = (&document.layer, Arc::as_ptr(&document.layer));
        let path = layer.source.path.as_deref();
        let root =
            path.and_then(|path| self.session.snapshot.root_holding(path)).unwrap_or(inherited);
        self.diagnostics.add_all(&document.diagnostics);
        let targets = extends::targets(self.session, document).map_or(&[][..], |targets| {
            let advise = self.advise.filter(|_| !root.is_package());
            let advised = advise.and_then(|advise| advise(layer, &targets.diagnostics));
            self.diagnostics.add_all(advised.as_ref().unwrap_or(&targets.diagnostics));
            &targets.all
        });
        if path.is_some_and(|path| layout::package_around(self.session.files, path).is_some()) {
            self.diagnostics.extend(forbidden_keys(layer));
        } else {
            self.warn_of_ignored_allow_read(layer);
            self.refuse_misplaced_packages(layer);
        }
        self.reached.insert(id);

        let (depth, extends_from) = (self.chain.len(), self.steps.len());
        self.chain.push(Arc::clone(layer));
        for target in targets.iter().filter(|target| !target.after) {
            self.follow(target, root);
        }
        let is_named = depth == 0 && self.stage == Stage::Overlay;
        let role = if self.settings_only {
            Role::SettingsOnly
        } else if self.applied.insert(id) {
            Role::First
        } else if is_named {
            Role::NamedAgain
        } else {
            Role::ExtendedAgain
        };
        let gives_settings = self.present.insert(id) || is_named;
        let (layer, stage) = (Arc::clone(layer), self.stage);
        self.steps.push(Step {
            layer,
            stage,
            role,
            gives_settings,
            root,
            depth,
            after,
            extends_from,
        });
        for target in targets.iter().filter(|target| target.after) {
            self.follow(target, root);
        }
        self.chain.pop();
    }

    fn follow(&mut self, target: &ExtendedFile, root: Root) {
        if self.halted {
            return;
        }
        match self.open_unless_reached(target) {
            Ok(Some(document)) => self.visit(&document, root, target.after),
            Ok(None) => {}
            Err(error) => self.diagnostics.push(error.or_at(&target.named_at, "named here")),
        }
        self.halted |= self.session.is_over_limit();
    }

    fn open_unless_reached(&mut self, target: &ExtendedFile) -> Result<Option<Arc<Document>>> {
        let document = self.session.document(&target.found)?;
        let id = Arc::as_ptr(&document.layer);
        if self.reached.contains(&id) {
            if !self.chain.iter().any(|layer| Arc::as_ptr(layer) == id) {
                return Ok(None);
            }
            let chain = self.chain.iter().chain([&document.layer]);
            let names: Vec<&str> = chain.map(|layer| layer.source.name.as_str()).collect();
            let message = format!("`extends` forms a cycle: {}", names.join(" → "));
            return Err(Diagnostic::error(Code::ExtendsCycle, message)
                .at(&target.named_at, "this closes the cycle")
                .with_help("move what the files share into one that extends none of them"));
        }
        let file_count = self.present.len() + self.chain.len();
        let excess = if self.chain.len() > limits::EXTENDS_DEPTH {
            let limit = limits::EXTENDS_DEPTH;
            Diagnostic::error(
                Code::TooDeep,
                format!("`extends` goes deeper than the limit of {limit} files"),
            )
        } else if file_count >= limits::STACK_FILES && !self.present.contains(&id) {
            let limit = grouped(limits::STACK_FILES);
            Diagnostic::error(
                Code::TooLarge,
                format!("the stack has more files than the limit of {limit}"),
            )
        } else {
            return Ok(Some(document));
        };
        self.halted = true;
        Err(excess.with_help("join some of the files"))
    }

    /// Only the lists of the workspace and the user root are read. Another file's would be lost.
    fn refuse_misplaced_packages(&mut self, layer: &Layer) {
        let Some(first) = layer.packages.first() else { return };
        let listed = self.session.snapshot.packages();
        let is_listed = |item: &PackageItem| listed.iter().any(|one| one.item.has_source_of(item));
        let is_its_config = |root: &Path| {
            let config = self.session.files.real_path(&root.join(layout::CONFIG));
            config.ok() == layer.source.path
        };
        let snapshot = self.session.snapshot;
        if !snapshot.workspace().into_iter().chain(snapshot.user_root()).any(is_its_config)
            && !layer.packages.iter().all(is_listed)
        {
            let message =
                "`packages` counts only in the promptc.toml of the workspace or the user root";
            self.diagnostics.push(
                Diagnostic::error(Code::MissingPackage, message)
                    .at(&first.git.origin, "not read from here")
                    .with_help("list these packages there, with `promptc add`"),
            );
        }
    }

    fn warn_of_ignored_allow_read(&mut self, layer: &Layer) {
        let Some(folder) = layer.allow_read.first() else { return };
        let users = self.session.snapshot.users_config().ok().flatten();
        if users.is_none_or(|users| Some(users.path) != layer.source.path) {
            let message = "`allow_read` counts only in the user root's promptc.toml";
            self.diagnostics.push(
                Diagnostic::warning(Code::IgnoredKey, message)
                    .at(&folder.origin, "ignored")
                    .with_flag_help(
                        "a project cannot widen what it may read; pass --allow-read instead",
                        "a project cannot widen what it may read; move those files into it",
                    ),
            );
        }
    }
}
