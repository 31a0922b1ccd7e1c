//! The layers of one prompt, in the order that they apply.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::document::{Document, Target};
use super::{Conversation, Loader, Overlay, Root};
use crate::config::{Layer, List};
use crate::diagnostic::wording::{grouped, shell_word};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::source::{Kind, layout};

/// Which layers to stack.
#[derive(Clone, Default)]
pub struct Selection {
    pub overlays: Vec<Overlay>,
    /// This many overlays, from the first, give their settings and no entries.
    pub settings_only: usize,
    pub no_base: bool,
    pub conversation: Option<Conversation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Base,
    Stored,
    Overlay,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its entries apply for the first time.
    First,
    /// Already in the stack, and now named by `--cfg`: it applies again.
    NamedAgain,
    /// Already in the stack, and now reached by `extends`: only what was dropped comes back.
    ExtendedAgain,
    /// Its entries are left out.
    SettingsOnly,
}

#[derive(Clone)]
pub struct Step {
    pub layer: Arc<Layer>,
    pub stage: Stage,
    pub role: Role,
    pub gives_settings: bool,
    pub root: Root,
    /// How many `extends` lie between it and the file that was asked for.
    pub depth: usize,
    /// Whether it follows the file that extends it.
    pub after: bool,
    /// The steps from this index up to itself are the files that it extends.
    pub extends_from: usize,
}

#[derive(Default)]
pub(super) struct Base {
    pub steps: Vec<Step>,
    diagnostics: Diagnostics,
}

impl Loader {
    pub fn stack(&self, selection: &Selection, diagnostics: &mut Diagnostics) -> Vec<Step> {
        let base = self.base();
        diagnostics.add_all(&base.diagnostics);
        let mut builder = Builder::new(self, Stage::Overlay, diagnostics);
        for step in &base.steps {
            builder.push(Step {
                role: if selection.no_base { Role::SettingsOnly } else { step.role },
                ..step.clone()
            });
        }
        let asks_for_nothing = selection.overlays.is_empty() && selection.conversation.is_none();
        if asks_for_nothing
            && base.steps.is_empty()
            && !selection.no_base
            && self.workspace().is_none()
        {
            builder.stage = Stage::Base;
            builder.add(&Overlay::Name("builtin:default".into()));
        }
        for stored in selection.conversation.iter().flat_map(|conversation| &conversation.steps) {
            builder.push(Step {
                layer: Arc::clone(&stored.layer),
                stage: Stage::Stored,
                role: Role::First,
                gives_settings: false,
                root: Root::Workspace,
                depth: 0,
                after: false,
                extends_from: builder.steps.len(),
            });
        }
        for (index, overlay) in selection.overlays.iter().enumerate() {
            builder.silent = index < selection.settings_only;
            builder.add(overlay);
        }
        let steps = builder.steps;
        if selection.conversation.as_ref().is_some_and(Conversation::is_migrated) {
            diagnostics.ok_or_report(self.refuse_retired_key(&steps));
        }
        steps
    }

    /// A conversation in the one key cannot take sections: they would move its plain text.
    pub fn refuse_retired_key(&self, steps: &[Step]) -> Result<()> {
        let overlays = steps.iter().filter(|step| step.stage == Stage::Overlay);
        let Some(retired) = overlays.filter_map(|step| step.layer.update(List::Sections)).next()
        else {
            return Ok(());
        };
        let home = self.home().to_string_lossy();
        let home = shell_word(&home);
        Err(Diagnostic::error(
            Code::NeedsMigration,
            "an overlay that uses the retired key cannot go on this conversation",
        )
        .at(&retired.key.origin, "the retired key")
        .with_help(format!("convert the files first: `promptc migrate --write {home}`")))
    }

    pub(super) fn base(&self) -> &Base {
        self.base.get_or_init(|| {
            let mut diagnostics = Diagnostics::default();
            let mut builder = Builder::new(self, Stage::Base, &mut diagnostics);
            for (root, folder) in self.roots.in_order() {
                let outcome = builder.add_base_files(root, folder);
                builder.diagnostics.ok_or_report(outcome);
            }
            Base { steps: builder.steps, diagnostics }
        })
    }
}

/// A layer's identity. Each real path is parsed once, so this is "known by its real path".
type LayerId = *const Layer;

struct Builder<'a> {
    loader: &'a Loader,
    diagnostics: &'a mut Diagnostics,
    stage: Stage,
    silent: bool,
    steps: Vec<Step>,
    /// Layers whose settings are in the stack, and those whose entries are too.
    present: HashSet<LayerId>,
    applied: HashSet<LayerId>,
    /// Layers reached from the current base file or overlay, and the path to the current one.
    reached: HashSet<LayerId>,
    chain: Vec<Arc<Layer>>,
    /// A limit was passed, so nothing more is read.
    halted: bool,
}

impl<'a> Builder<'a> {
    fn new(loader: &'a Loader, stage: Stage, diagnostics: &'a mut Diagnostics) -> Self {
        Builder {
            loader,
            diagnostics,
            stage,
            silent: false,
            steps: Vec::new(),
            present: HashSet::default(),
            applied: HashSet::default(),
            reached: HashSet::default(),
            chain: Vec::new(),
            halted: false,
        }
    }

    fn add_base_files(&mut self, root: Root, folder: &Path) -> Result<()> {
        let files = &self.loader.files;
        let persona = files.find_named(&folder.join(layout::PERSONAS).join("default"))?;
        let config = match files.find(&folder.join(layout::CONFIG))? {
            None => files.find(&folder.join(layout::JP_CONFIG))?,
            found => found,
        };
        for found in [persona, config].into_iter().flatten() {
            let is_users = self.loader.roots.user.as_deref() == Some(folder);
            if let Some(document) =
                self.diagnostics.ok_or_report(self.loader.open_hit(&found, is_users))
            {
                self.reached.clear();
                self.visit(&document, root, false);
            }
        }
        Ok(())
    }

    fn add(&mut self, overlay: &Overlay) {
        for (root, document) in
            self.diagnostics.ok_or_report(self.loader.resolve(overlay)).unwrap_or_default()
        {
            self.reached.clear();
            self.visit(&document, root, false);
        }
    }

    fn visit(&mut self, document: &Document, inherited: Root, after: bool) {
        let (layer, id) = (&document.layer, Arc::as_ptr(&document.layer));
        let path = layer.source.path.as_deref();
        let root = path.and_then(|path| self.loader.roots.personal(path)).unwrap_or(inherited);
        let targets = document.targets(self.loader);
        self.diagnostics.add_all(&document.diagnostics);
        self.diagnostics.add_all(&targets.diagnostics);
        self.warn_of_idle_keys(layer);
        self.reached.insert(id);

        let (depth, extends_from) = (self.chain.len(), self.steps.len());
        self.chain.push(Arc::clone(layer));
        targets.all.iter().filter(|target| !target.after).for_each(|one| self.follow(one, root));
        let named = depth == 0 && self.stage == Stage::Overlay;
        let role = match (self.applied.contains(&id), named) {
            _ if self.silent => Role::SettingsOnly,
            (false, _) => Role::First,
            (true, true) => Role::NamedAgain,
            (true, false) => Role::ExtendedAgain,
        };
        let gives_settings = named || !self.present.contains(&id);
        let (layer, stage) = (Arc::clone(layer), self.stage);
        self.push(Step { layer, stage, role, gives_settings, root, depth, after, extends_from });
        targets.all.iter().filter(|target| target.after).for_each(|one| self.follow(one, root));
        self.chain.pop();
    }

    fn push(&mut self, step: Step) {
        let id = Arc::as_ptr(&step.layer);
        self.present.insert(id);
        if step.role != Role::SettingsOnly {
            self.applied.insert(id);
        }
        self.steps.push(step);
    }

    fn follow(&mut self, target: &Target, root: Root) {
        if self.halted {
            return;
        }
        match self.admit(target) {
            Ok(Some(document)) => self.visit(&document, root, target.after),
            Ok(None) => {}
            Err(error) => self.diagnostics.push(error.or_at(&target.named_at, "named here")),
        }
        self.halted |= self.loader.files.is_exhausted();
    }

    /// The target's document, unless it was reached before.
    fn admit(&mut self, target: &Target) -> Result<Option<Arc<Document>>> {
        let document = self.loader.document(&target.found)?;
        let id = Arc::as_ptr(&document.layer);
        if self.reached.contains(&id) {
            if !self.chain.iter().any(|layer| Arc::as_ptr(layer) == id) {
                return Ok(None);
            }
            let chain = self.chain.iter().chain([&document.layer]);
            let names: Vec<&str> = chain.map(|layer| layer.source.name.as_str()).collect();
            return Err(Diagnostic::error(
                Code::ExtendsCycle,
                format!("`extends` forms a cycle: {}", names.join(" → ")),
            )
            .at(&target.named_at, "this closes the cycle")
            .with_help("move what the files share into one that extends none of them"));
        }
        let excess = if self.chain.len() > limits::EXTENDS_DEPTH {
            format!("`extends` goes deeper than the limit of {} files", limits::EXTENDS_DEPTH)
        } else if self.present.len() + self.chain.len() >= limits::STACK_FILES
            && !self.present.contains(&id)
        {
            format!("the stack has more files than the limit of {}", grouped(limits::STACK_FILES))
        } else {
            return Ok(Some(document));
        };
        self.halted = true;
        Err(Diagnostic::error(Code::TooLarge, excess).with_help("join some of the files"))
    }

    fn warn_of_idle_keys(&mut self, layer: &Layer) {
        if let Some(folder) = layer.allow_read.first() {
            let users = self.loader.users_config().ok().flatten();
            if users.is_none_or(|users| {
                users.kind != Kind::File || Some(users.path) != layer.source.path
            }) {
                self.diagnostics.push(
                    Diagnostic::warning(
                        Code::IgnoredKey,
                        "`allow_read` counts only in the user root's promptc.toml",
                    )
                    .at(&folder.origin, "ignored")
                    .with_help(
                        "a project cannot widen what it may read; pass --allow-read instead",
                    ),
                );
            }
        }
    }
}
