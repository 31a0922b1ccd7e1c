//! Composing the base and each source for each target, and the outputs of `[[build.files]]`.

use std::collections::BTreeSet;

use super::nested::{Outer, outer_workspaces};
use super::unasked::{self, Reading};
use crate::agents::{SHARED_SKILLS, SourceKind, cut_by_codex, instruction_folder, tool};
use crate::build::bundle::bundle_for;
use crate::build::copies::copied_by;
use crate::build::sources::ListedSource;
use crate::build::sources::attached_to;
use crate::build::sources::sources;
use crate::build::tree::Tree;
use crate::build::{Allowed, BuildContent, ComposedSource, MadeOf, Output, Passage, forms};
use crate::compile::Outline;
use crate::compose::{Block, Prompt};
use crate::config::{Build, Metadata, OtherFile, Target};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::load::{Overlay, Step};
use crate::output::{json, provider};
use crate::parallel;
use crate::request::Request;
use crate::workspace::Workspace;

pub struct Gathered {
    pub content: BuildContent,
    /// Those of `[[build.files]]`, which need no layout.
    pub other_files: Vec<Output>,
    pub warnings: Diagnostics,
}

/// `request` holds what the command line says, such as variables.
pub fn gather(workspace: &Workspace, request: &Request) -> Result<Gathered, Diagnostics> {
    let mut gathered = gather_alone(workspace, request)?;
    let mut found = Diagnostics::default();
    for outer in outer_workspaces(workspace)? {
        let around = outer.outline(request);
        if around.settings.build.as_ref().is_none_or(|build| build.targets.is_none()) {
            continue;
        }
        let steps = workspace.outline(request).steps;
        match gather_alone(&outer, request) {
            Ok(Gathered { content, .. }) => {
                Outer::new(&outer, content)?.take_from(&mut gathered.content, &steps, &mut found);
            }
            Err(errors) if share_a_file(&steps, &around.steps) => {
                let help = "this is in the workspace around this one, which is needed to tell what a tool has already";
                let errors = errors.iter().filter(|error| error.is_error());
                found.extend(errors.map(|error| error.clone().with_help(help)));
            }
            Err(_) => {}
        }
    }
    gathered.content.allowed.sift(&mut found);
    gathered.warnings.add_all(&found);
    gathered.warnings.stop_on_error()?;
    Ok(gathered)
}

fn share_a_file(steps: &[Step], others: &[Step]) -> bool {
    let digests: BTreeSet<_> = steps.iter().map(|step| step.layer.source.digest()).collect();
    others.iter().any(|step| digests.contains(step.layer.source.digest()))
}

/// As if there were no workspace around it.
fn gather_alone(workspace: &Workspace, request: &Request) -> Result<Gathered, Diagnostics> {
    let Outline { settings, mut diagnostics, .. } = workspace.outline(request);
    diagnostics.stop_on_error()?;
    let build = settings.build.clone().unwrap_or_default();
    let targets = build.targets.as_ref().map_or(Vec::new(), |targets| targets.value.clone());
    let sources = sources(workspace, &build, &mut diagnostics);
    if targets.is_empty() && (!sources.is_empty() || build.files.is_none()) {
        return Err(no_targets().into());
    }
    diagnostics.stop_on_error()?;

    let mut gatherer = Gatherer { workspace, request, diagnostics, attached_bytes: 0 };
    let bases: Vec<Prompt> =
        targets.iter().filter_map(|target| gatherer.compile(*target, None)).collect();
    gatherer.diagnostics.stop_on_error()?;
    let mut allowed = Allowed::default();
    bases.iter().take(1).for_each(|base| allowed.add_base(&base.steps));
    for source in &sources {
        for file in source.files() {
            allowed.add_source(&workspace.files().show(&file.path), &source.metadata);
        }
    }
    let left_out = targets_left_out(&build, &sources, &bases);
    gatherer.diagnostics.extend(left_out);
    gatherer
        .diagnostics
        .extend(sources.iter().flat_map(|source| unasked::check_keys(workspace, source)));
    let base = bases.iter().map(|base| gatherer.passages(base, Some(Reading::default()))).collect();
    let (mut items, links) = (Vec::new(), forms::links_for(&sources, &targets, workspace));
    let composed = parallel::map(&sources, |source| {
        let mut own =
            Gatherer { workspace, request, diagnostics: Diagnostics::default(), attached_bytes: 0 };
        (own.texts(source, &targets, &bases), own.diagnostics)
    });
    for (source, (texts, found)) in sources.into_iter().zip(composed) {
        gatherer.diagnostics.add_all(&found);
        let Some(item) = texts.and_then(|texts| gatherer.item(source, texts)) else { continue };
        items.extend(forms::of(item, &targets, &links, &mut gatherer.diagnostics));
    }
    let mut diagnostics = gatherer.diagnostics;
    let other_files = compile_other_files(workspace, request, &build, &mut diagnostics);
    allowed.sift(&mut diagnostics);
    diagnostics.stop_on_error()?;
    let content = BuildContent { targets, base, items, allowed, tree: Tree::of(workspace) };
    Ok(Gathered { content, other_files, warnings: diagnostics })
}

struct Gatherer<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
    diagnostics: Diagnostics,
    attached_bytes: usize,
}

impl Gatherer<'_> {
    fn compile(&mut self, target: Target, source: Option<&ListedSource>) -> Option<Prompt> {
        let mut request = self.request.with(source.map(ListedSource::overlay)).text_only();
        request.runtime.target = Some(target);
        let compiled = self.workspace.compile(&request);
        let prompt =
            compiled.into_result().map_err(|errors| self.diagnostics.add_all(&errors)).ok()?;
        self.diagnostics.extend(prompt.settings.stated_target().map(|origin| {
            Diagnostic::error(Code::TargetHidden, "the workspace has a `target` of its own")
                .at(origin, "this would hide the name of the tool that is being built for")
                .with_help("rename it: in a build, `target` is the name of the tool")
        }));
        self.diagnostics.add_all(&prompt.warnings);
        let help = "write the examples as text, or give each turn `when = \"target is undefined\"`";
        self.diagnostics.ok_or_report(prompt.ensure_no_turns("an agent's file", help))?;
        Some(prompt)
    }

    /// With no `reading`, no tool acts on anything in the text.
    fn passages(&mut self, prompt: &Prompt, reading: Option<Reading>) -> Vec<Passage> {
        let mut all = passages(prompt);
        if let Some(reading) = reading {
            unasked::confine(
                self.workspace,
                &prompt.steps,
                &mut all,
                reading,
                &mut self.diagnostics,
            );
        }
        all
    }

    /// What the source adds to the base, for each target that is to get it.
    fn texts(
        &mut self,
        source: &ListedSource,
        targets: &[Target],
        bases: &[Prompt],
    ) -> Option<Vec<(Target, Vec<Passage>)>> {
        let is_source = |step: &Step| step.layer.source.path.as_ref() == Some(&source.found.path);
        if bases.first()?.steps.iter().any(is_source) {
            let message = format!(
                "this {} is a part of the base, which every tool gets already",
                source.kind.name()
            );
            self.diagnostics.push(
                Diagnostic::warning(Code::NothingToBuild, message)
                    .at(&source.origin, "no file is written for it")
                    .with_help("take it out of the list in [build], or out of the base"),
            );
            return None;
        }
        let mut texts: Vec<(Target, Vec<Passage>)> = Vec::new();
        // With no condition and no template, what one target gets, all get.
        let mut constant: Option<Vec<Passage>> = None;
        let wanted = targets.iter().zip(bases).filter(|(target, _)| is_for(source, **target));
        for (&target, base) in wanted {
            let text = match &constant {
                Some(text) => text.clone(),
                None => {
                    let new = self.compile(target, Some(source))?.only_new(base);
                    let new = self.diagnostics.ok_or_report(new)?;
                    self.diagnostics.extend(new.warnings.iter().cloned().map(refusing_a_removal));
                    let text = self.passages(&new, Reading::of(source, targets));
                    let evaluates = new
                        .slots
                        .iter()
                        .any(|slot| slot.entry.is_template() || slot.entry.when().is_some());
                    constant = (!evaluates).then(|| text.clone());
                    text
                }
            };
            if !text.is_empty() {
                texts.push((target, text));
            }
        }
        if constant.is_some_and(|text| text.is_empty()) {
            self.diagnostics.push(
                Diagnostic::warning(
                    Code::NothingToBuild,
                    format!("this {} adds no text to the base", source.kind.name()),
                )
                .at(&source.origin, "no file is written for it")
                .with_help("write its text below the header"),
            );
        }
        Some(texts)
    }

    fn item(
        &mut self,
        source: ListedSource,
        texts: Vec<(Target, Vec<Passage>)>,
    ) -> Option<ComposedSource> {
        let mut attachments = Vec::new();
        if source.kind == SourceKind::Skill && !texts.is_empty() {
            let beside = attached_to(self.workspace, &source, &mut self.attached_bytes);
            let beside = beside.map_err(|error| error.or_at(&source.origin, "in this skill"));
            attachments = self.diagnostics.ok_or_report(beside)?;
            let unasked = unasked::check_attachments(self.workspace, &source, &attachments);
            self.diagnostics.extend(unasked);
        }
        let ListedSource { kind, stem, origin, metadata, .. } = source;
        let path = &origin.source.name;
        let is_in_folder_of = |target: &Target| {
            !path.contains(SHARED_SKILLS)
                && tool(*target).place(kind).is_some_and(|it| it.owns(path))
        };
        let only = texts.first().map(|(target, _)| *target).filter(|_| texts.len() == 1);
        let own_tool = Target::all().find(is_in_folder_of).or(only);
        let bracketed = bracketed_folders(self.workspace, &metadata);
        let mut item = ComposedSource {
            kind,
            stem,
            origin,
            metadata,
            texts,
            attachments,
            own_tool,
            has_other_forms: false,
            bracketed,
        };
        let mut skill_places = Target::all().filter_map(|target| tool(target).place(kind));
        if item.metadata.manual.is_none() && skill_places.any(|place| item.has_companion_of(place))
        {
            item.metadata.manual = Some(item.origin.holding(true));
        }
        Some(item)
    }
}

/// The tool has the base already, so a source cannot take any of it back.
fn refusing_a_removal(found: Diagnostic) -> Diagnostic {
    match found.code {
        Code::BaseStillApplies => Diagnostic { severity: Severity::Error, ..found }
            .with_help("to keep an entry from one tool, give it a `when` on `target`"),
        _ => found,
    }
}

fn bracketed_folders(workspace: &Workspace, metadata: &Metadata) -> Vec<String> {
    let mut names = Vec::new();
    for glob in &metadata.paths {
        for (end, _) in glob.match_indices("]/") {
            let folder = &glob[..end + 2];
            let name = folder[..=end].rsplit('/').next();
            names.extend(name.filter(|_| Tree::of(workspace).has(folder)).map(String::from));
        }
    }
    names
}

fn passages(prompt: &Prompt) -> Vec<Passage> {
    let passage = |(blocks, text): (&[Block], &str)| {
        let includes = blocks.iter().flat_map(|block| prompt.included_in(block));
        let patches = blocks.iter().flat_map(Block::parts).map(|part| part.source.name.as_str());
        let includes = includes.chain(patches).map(str::to_owned).collect();
        let entries = blocks
            .iter()
            .flat_map(|block| match &block.sections {
                Some(sections) => sections.entries().collect(),
                None => vec![(block.entry.clone(), block.content.clone())],
            })
            .collect();
        let origin = blocks.first()?.entry.origin.clone();
        Some(Passage { text: text.into(), origin, includes, entries })
    };
    prompt.runs().filter_map(passage).collect()
}

/// `import` keeps each source to the tools that had it, so a target that is added later gets none.
fn targets_left_out(build: &Build, sources: &[ListedSource], bases: &[Prompt]) -> Vec<Diagnostic> {
    let (Some(targets), Some(first)) = (&build.targets, sources.first()) else { return Vec::new() };
    let gets_nothing = |(target, base): &(&Target, &Prompt)| {
        base.blocks.is_empty() && !sources.iter().any(|source| is_for(source, **target))
    };
    let warning = |(target, _): (&Target, &Prompt)| {
        let name = target.name();
        Diagnostic::warning(Code::NothingToBuild, format!("{name} is a target, and gets no text"))
            .at(&targets.origin, "named here")
            .at(&first.origin, "each source has a `targets` line without it, as this one does")
            .with_help(format!("add {name} to those lines, or delete them to serve every target"))
    };
    targets.iter().zip(bases).filter(gets_nothing).map(warning).collect()
}

pub fn is_for(source: &ListedSource, target: Target) -> bool {
    source.metadata.targets.as_ref().is_none_or(|only| only.contains(&target))
}

fn no_targets() -> Diagnostic {
    let names: Vec<String> = Target::all().map(|target| format!("\"{}\"", target.name())).collect();
    Diagnostic::error(Code::NothingToBuild, "there is nothing to build, as no target is named")
        .with_help(format!(
            "in promptc.toml, write `build.targets = [{}]`, or fewer",
            names.join(", ")
        ))
        .with_help("if the repository has agent files already, start with `promptc import`")
}

/// Each is a copy, or what `render` would print.
fn compile_other_files(
    workspace: &Workspace,
    request: &Request,
    build: &Build,
    diagnostics: &mut Diagnostics,
) -> Vec<Output> {
    let mut outputs = Vec::new();
    for file in build.files.iter().flatten() {
        let Some(written) = &file.path else { continue };
        let home = workspace.snapshot.home();
        let whole = written.origin.source.folder().unwrap_or(home).join(written.as_str());
        let path = whole.strip_prefix(home).unwrap_or(&whole).to_owned();
        if let Some(copied) = copied_by(workspace, file) {
            outputs.extend(diagnostics.ok_or_report(copied).map(|copied| Output {
                path,
                bytes: copied.bytes,
                is_executable: copied.is_executable,
                sources: vec![copied.shown],
                made_of: MadeOf::default(),
                origin: written.origin.clone(),
            }));
            continue;
        }
        // A private build writes none of these, and a bundle would refuse its personal roots.
        if file.is_bundle() && !workspace.snapshot.options.is_for_everyone {
            continue;
        }
        if let Some(bundle) = bundle_for(workspace, file) {
            outputs.extend(diagnostics.ok_or_report(bundle).map(|bundle| Output {
                path,
                bytes: bundle.json.into_bytes().into(),
                is_executable: false,
                sources: bundle.sources,
                made_of: MadeOf::default(),
                origin: written.origin.clone(),
            }));
            continue;
        }
        let mut request = request.with(overlays_of(file));
        request.runtime.is_text_only = file.format.as_ref().is_none_or(|it| it.as_str() == "text");
        let compiled = workspace.compile(&request);
        diagnostics.extend(compiled.diagnostics().cloned());
        let Ok(prompt) = compiled.into_result() else { continue };
        let text = formatted(file, &prompt, diagnostics);
        let Some(text) = diagnostics.ok_or_report(text) else { continue };
        diagnostics.extend(cut_by_codex(&prompt, &path));
        if instruction_folder(&path.to_string_lossy()).is_some() {
            // The file is what `render` prints, so only the refusals apply.
            let (steps, reading) = (&prompt.steps, Reading::default());
            unasked::confine(workspace, steps, &mut passages(&prompt), reading, diagnostics);
        }
        let sources: BTreeSet<_> =
            prompt.blocks.iter().map(|block| block.entry.origin.source.name.clone()).collect();
        outputs.push(Output {
            path,
            bytes: text.into_bytes().into(),
            is_executable: false,
            sources: sources.into_iter().collect(),
            origin: written.origin.clone(),
            made_of: MadeOf { passages: passages(&prompt), ..MadeOf::default() },
        });
    }
    outputs
}

pub fn overlays_of(file: &OtherFile) -> impl Iterator<Item = Overlay> {
    file.cfg.iter().flatten().cloned().map(Overlay::Declared)
}

fn formatted(file: &OtherFile, prompt: &Prompt, warnings: &mut Diagnostics) -> Result<String> {
    let text = || {
        let help = "give the file a `format` that holds messages, such as `anthropic` or `json`";
        prompt.ensure_no_turns("a text file", help).map(|()| prompt.printed().to_owned())
    };
    let Some(format) = &file.format else { return text() };
    match format.as_str() {
        "text" => text(),
        "json" => Ok(json::prompt(prompt)),
        name => {
            let provider = name.parse::<provider::Provider>().map_err(|error| {
                error.at(&format.origin, "here").with_help("or `text`, or `json`, or `bundle`")
            })?;
            provider::body(provider, prompt, None, warnings)
        }
    }
}
