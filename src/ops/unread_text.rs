//! What is left to hand to a program, once the text that it reads by itself is taken out.

use foldhash::HashSet;

use crate::agents::{ActiveSyntax, Respelling, StartUp, loaded_at_start, without_comment_lines};
use crate::build::{HomeFolders, Tree};
use crate::compose::{Block, Prompt};
use crate::config::Target;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::load::Stage;
use crate::request::Request;
use crate::workspace::Workspace;

/// What a program reads by itself.
#[derive(Clone, Debug)]
pub enum OwnReading {
    /// No instructions.
    Nothing,
    /// The base as teammates have it, without the user root and the private root.
    SharedBase,
    /// The instruction files of the target with this name, such as `claude`.
    Files(&'static str, Box<StartUp>),
}

/// One text that the program reads.
struct ReadText {
    name: String,
    drops_comments: bool,
    lines: String,
    /// Most blocks are ruled out by these, with no search.
    each_line: HashSet<String>,
    /// A file may hold a text in the spelling that a build gave it.
    built: Option<BuiltFile>,
}

struct BuiltFile {
    /// From the workspace, unless it lies in one of `homes`.
    path: String,
    homes: Option<HomeFolders>,
    live: &'static [ActiveSyntax],
    tree: Tree,
}

/// The text of `prompt`, which is what `request` gave, without the blocks that a program reads by
/// itself. That may leave nothing.
///
/// It refuses an empty prompt, and one that removes or changes a block that the program reads.
pub fn unread_text(
    workspace: &Workspace,
    request: &Request,
    prompt: Prompt,
    reading: &OwnReading,
) -> Result<String, Diagnostics> {
    prompt.ensure_not_empty()?;
    prompt.ensure_no_turns("a program's system prompt", "leave them out with --without")?;
    let texts = read_texts(workspace, request, &prompt, reading)?;
    if texts.is_empty() {
        return Ok(prompt.printed().to_owned());
    }
    refuse_removals(workspace, request, &prompt, &texts)?;
    let marked: Vec<bool> = holders(&prompt, &texts).iter().map(Option::is_some).collect();
    Ok(prompt.printed_without(&marked)?)
}

fn read_texts(
    workspace: &Workspace,
    request: &Request,
    prompt: &Prompt,
    reading: &OwnReading,
) -> Result<Vec<ReadText>, Diagnostics> {
    Ok(match reading {
        OwnReading::Nothing => Vec::new(),
        OwnReading::SharedBase => {
            let shared = workspace.without_personal_roots()?;
            let base = shared.compile(&base_of(&shared, request, prompt)).into_result()?;
            vec![ReadText::new("the base".into(), base.text(), false)]
        }
        OwnReading::Files(name, start) => {
            let files = workspace.files().fresh();
            let loaded = Target::named(name).map(|target| loaded_at_start(&files, target, start));
            let texts = loaded.into_iter().flatten().map(|file| {
                let drops_comments = file.live.contains(&ActiveSyntax::Comment);
                let own = start.own_folder.as_ref().and_then(|own| files.real_path(own).ok());
                let is_users = own.is_some_and(|own| file.path.starts_with(own));
                let homes = is_users.then(|| HomeFolders::of(workspace).ok()).flatten();
                let inside = file.path.strip_prefix(workspace.snapshot.home()).ok();
                let inside = inside
                    .map(|path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
                let path = homes.as_ref().map(|homes| homes.shown(&file.path)).or(inside);
                let built = path.map(|path| BuiltFile {
                    path,
                    homes,
                    live: file.live,
                    tree: Tree::of(workspace),
                });
                ReadText {
                    built,
                    ..ReadText::new(files.show(&file.path), &file.text, drops_comments)
                }
            });
            texts.collect()
        }
    })
}

/// The request for the base alone, whole.
fn base_of(workspace: &Workspace, request: &Request, prompt: &Prompt) -> Request {
    let mut base = whole(request);
    base.selection.overlays.clear();
    base.without.clear();
    // The built-in default would stand in for a missing base, and it is not under this prompt.
    base.selection.no_base |= prompt.steps.iter().all(|step| step.stage != Stage::Base)
        || workspace.snapshot.workspace().is_none() && !workspace.snapshot.has_personal_roots();
    base
}

fn whole(request: &Request) -> Request {
    let mut whole = request.clone();
    whole.runtime.max_tokens = Some(usize::MAX);
    whole
}

/// An instruction file was made from an earlier stage of the prompt. What it has of that stage
/// reaches the model, whatever a later layer, a variable or `--without` says.
fn refuse_removals(
    workspace: &Workspace,
    request: &Request,
    prompt: &Prompt,
    texts: &[ReadText],
) -> Result<(), Diagnostics> {
    // What is left out only to fit the budget may be heard.
    let uncut = (!prompt.dropped().is_empty()).then(|| workspace.compile(&whole(request)));
    let uncut = uncut.and_then(|compiled| compiled.into_result().ok());
    let wanted = uncut.as_ref().unwrap_or(prompt);
    let wanted_blocks: HashSet<&str> = wanted.blocks.iter().map(|it| wanted.text_of(it)).collect();
    let wanted_text = ReadText::new(String::new(), wanted.text(), false);

    let shared = workspace.without_personal_roots()?;
    let mut as_built = base_of(&shared, request, prompt);
    as_built.runtime.vars.clear();
    let mut stages = vec![(&shared, as_built), (workspace, base_of(workspace, request, prompt))];
    if !request.without.is_empty() {
        stages.push((workspace, Request { without: Vec::new(), ..whole(request) }));
    }
    let (mut errors, mut reported) = (Diagnostics::default(), HashSet::default());
    for (workspace, request) in stages {
        // No file can have been made from a stage that does not compile.
        let Ok(stage) = workspace.compile(&request).into_result() else { continue };
        for (block, holder) in stage.blocks.iter().zip(holders(&stage, texts)) {
            let text = stage.text_of(block);
            if let Some(holder) = holder
                && !wanted_blocks.contains(text)
                && !wanted_text.holds(text)
                && reported.insert(text.to_owned())
            {
                errors.push(cannot_remove(block, holder));
            }
        }
    }
    errors.stop_on_error()
}

fn cannot_remove(block: &Block, holder: &ReadText) -> Diagnostic {
    let (entry, file) = (quoted(&block.name()), &holder.name);
    let message =
        format!("{entry} is changed or left out, but the program reads it from {file} by itself");
    Diagnostic::error(Code::BaseStillApplies, message)
        .at(&block.entry.origin, "the model would still get this")
        .with_help(format!("move the entry out of {file} and into the personas that want it"))
        .with_help("or leave it as it is, and add an entry that says outright what overrides it")
}

/// For each block, the text that holds it. Blocks that share a line are sought together, and then
/// those of the base together, as a file has only whole lines.
fn holders<'a>(prompt: &Prompt, texts: &'a [ReadText]) -> Vec<Option<&'a ReadText>> {
    let holder = |blocks: &[Block]| {
        let text = &prompt.printed()[blocks.first()?.range.start..blocks.last()?.range.end];
        let source = &blocks.first()?.entry.origin.source.name;
        texts.iter().find(|read| read.holds(text) || read.holds_as_built(source, text))
    };
    let is_base = |block: &Block| prompt.step_of(block).stage == Stage::Base;
    let mut found = Vec::new();
    for line in prompt.blocks.chunk_by(|_, next| !next.separator.as_str().contains('\n')) {
        let of_line = holder(line);
        for part in line.chunk_by(|one, next| is_base(one) == is_base(next)) {
            let of_part = of_line.or_else(|| holder(part));
            found.extend(part.chunks(1).map(|block| of_part.or_else(|| holder(block))));
        }
    }
    found
}

impl ReadText {
    fn new(name: String, text: &str, drops_comments: bool) -> Self {
        let lines = bare_lines(text, drops_comments);
        ReadText {
            name,
            drops_comments,
            each_line: lines.lines().map(String::from).collect(),
            lines,
            built: None,
        }
    }

    fn holds_as_built(&self, source: &str, text: &str) -> bool {
        self.built.as_ref().is_some_and(|BuiltFile { path, homes, live, tree }| {
            let exists =
                &|path: &str| homes.as_ref().map_or_else(|| tree.has(path), |it| it.has(path));
            let source = &homes.as_ref().map_or(source.to_owned(), |it| it.source(source));
            let respelling =
                Respelling { live, source, built: path, exists, escapes_numbers: false };
            [text, &respelling.with_rooted_links(text)]
                .iter()
                .any(|text| self.holds(&respelling.for_tool(text)))
        })
    }

    fn holds(&self, text: &str) -> bool {
        let lines = bare_lines(text, self.drops_comments);
        !lines.trim().is_empty()
            && lines.lines().all(|line| self.each_line.contains(line))
            && self.lines.contains(&lines)
    }
}

/// With a line break at both ends, so that only whole lines match.
fn bare_lines(text: &str, drops_comments: bool) -> String {
    let text = if drops_comments { &without_comment_lines(text) } else { text };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    format!("\n{}\n", lines.collect::<Vec<_>>().join("\n"))
}
