//! Having a program write the next version of a generated layer.

use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;

use super::answer::Answer;
use crate::compile::Outline;
use crate::config::{Generator, HistoryName};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::load::{History, Overlay, Session, files_named_by_package};
use crate::output::json::string;
use crate::request::Request;
use crate::request::read_input;
use crate::syntax::{Member, decode, json};
use crate::system::Lock;
use crate::template::VarFlag;
use crate::workspace::Workspace;

/// The fields that promptc writes. An answer's own field of such a name gets a prefix.
const OWN_FIELDS: [&str; 3] = ["version", "model", "generated_at"];
const PREFIX: &str = "answer_";

/// A generator with its meta-prompt, ready to write the next version of a generated layer.
#[derive(Clone, Debug)]
pub struct Generation {
    workspace: Workspace,
    name: String,
    generator: Generator,
    meta: Request,
}

/// The answer of one run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The number that it has in its history.
    pub version: u64,
    /// Its text.
    pub instructions: String,
    /// The history's file, as users see it.
    pub shown: String,
    /// What was found beside it.
    pub warnings: Diagnostics,
    /// A failure to store the answer does not lose it, as it may have cost money.
    pub stored: Result<(), Diagnostic>,
}

impl Generation {
    /// Finds the generator of this name. `request` gives the variables and the key.
    pub fn new(workspace: &Workspace, name: &str, request: &Request) -> Result<Self, Diagnostics> {
        let workspace = workspace.thawed();
        workspace.files().ensure_on_disk()?;
        HistoryName::validate("a generator's name", name)?;
        let Outline { settings, mut diagnostics, .. } = workspace.outline(request);
        diagnostics.stop_on_error()?;
        let generator = settings.generators.get(name).cloned().ok_or_else(|| {
            let known = || settings.generators.keys().map(|name| name.as_str());
            Diagnostic::error(Code::UnknownName, format!("no generator is named {}", quoted(name)))
                .suggest(name, known())
                .with_help(match known().next() {
                    Some(_) => format!("the generators are {}", listed(known())),
                    None => format!("declare it in promptc.toml, under [generators.{name}]"),
                })
        })?;
        let (session, mut own) = (Session::new(&workspace.snapshot), Vec::new());
        for written in generator.prompt.iter().flatten() {
            if session.scope_of(&written.origin.source).is_package() {
                let found = files_named_by_package(&session, written)?;
                own.extend(found.into_iter().map(|one| Overlay::File(written.to_string(), one)));
            } else {
                own.push(Overlay::Declared(written.clone()));
            }
        }

        let mut meta = request.clone().text_only();
        meta.selection.no_base = true;
        if workspace.outline(&Request::default()).settings.generators.contains_key(name) {
            meta.selection.overlays.splice(0..0, own);
        } else {
            // The overlays were named to declare the generator; their text is the prompt it is for.
            meta.selection.settings_only = meta.selection.overlays.len();
            meta.selection.overlays.extend(own);
        }
        Ok(Generation { workspace, name: name.to_owned(), generator, meta })
    }

    /// One for each key of the JSON object in a file, with that key's variables over the request's.
    pub fn for_each_in(&self, file: &Path) -> Result<Vec<(String, Result<Self>)>, Diagnostic> {
        let subjects = json::parse(&read_input(&self.workspace.snapshot, "--each", file)?.whole())?;
        let subjects = subjects.table("the file of --each")?.iter();
        Ok(subjects.map(|subject| (subject.name().to_owned(), self.for_subject(subject))).collect())
    }

    fn for_subject(&self, subject: &Member) -> Result<Self> {
        HistoryName::validate("a key", subject.name())
            .map_err(|error| error.at(&subject.key.origin, "here"))?;
        let mut own = self.clone();
        own.meta.runtime.key = Some(subject.name().to_owned());
        for variable in subject.table()? {
            own.meta.runtime.vars.push(VarFlag::of_member(variable.clone())?);
        }
        Ok(own)
    }

    /// Gives the meta-prompt to `ask`, and stores its answer under the label `model`.
    pub fn run(
        &self,
        model: &str,
        ask: impl FnOnce(&str) -> Result<Vec<u8>, Diagnostic>,
        now: impl Fn() -> SystemTime,
    ) -> Result<Generated, Diagnostics> {
        let Generation { workspace, generator, meta, .. } = self;
        let key = meta.runtime.key.as_deref();
        let prompt = workspace.compile(meta).into_result()?;
        prompt.ensure_no_turns("a meta-prompt", "write the examples as text, without `turn`")?;
        if prompt.text().is_empty() {
            return Err(Diagnostic::error(Code::EmptyPrompt, "the meta-prompt is empty")
                .at(&generator.origin, "declared here")
                .with_help("name its files in the generator's `prompt`")
                .into());
        }
        let path = History::path(workspace.snapshot.home(), &self.name, key);
        workspace.snapshot.home_scope().ensure_contains(&workspace.files().find_or_new(&path)?)?;
        let lock = Lock::try_on_file(&path)?.ok_or_else(|| {
            Diagnostic::error(
                Code::Busy,
                format!(
                    "another `generate` is already running for {}",
                    workspace.files().show(&path)
                ),
            )
            .with_help("wait for it to finish")
        })?;

        let before = workspace.through(workspace.files().fresh())?;
        before.snapshot.history(&self.name, key)?.require_key_if_keyed(
            before.files(),
            &self.name,
            key,
        )?;

        let answered = ask(prompt.printed()).and_then(|output| {
            let answer = Answer::parse(&decode("the program's answer", output)?)?;
            Ok((answer.judge(generator)?, answer))
        });
        let (wrong_length, answer) =
            answered.map_err(|error| error.with_help("nothing was stored"))?;
        // The history is read only now, as it may have been edited while the program ran.
        let files = workspace.files().fresh();
        let read = files.read_now(&path, limits::FILE_BYTES);
        let old = read.as_ref().ok().and_then(Option::as_deref).unwrap_or_default();
        let history = History::parse(files.show(&path), path.clone(), old);
        let version = history.latest().map_or(0, |latest| latest.version).saturating_add(1);
        let generated_at = Timestamp::try_from(now())
            .unwrap_or_default()
            .strftime("%Y-%m-%dT%H:%M:%SZ")
            .to_string();
        let line = Generation::line(version, model, &generated_at, &answer);
        let stored = wrong_length
            .map_or_else(|| extended(&history.source.name, old, &line), Err)
            .and_then(|new| lock.write(&files.change(&path, read?, Some(new))?));

        let warnings = prompt.warnings.iter().cloned().chain(history.damage(0)).collect();
        Ok(Generated {
            version,
            instructions: answer.instructions,
            shown: history.source.name.clone(),
            warnings,
            stored,
        })
    }

    fn line(version: u64, model: &str, generated_at: &str, answer: &Answer) -> String {
        let [text, model, time] = [&answer.instructions, model, generated_at].map(string);
        let mut line = format!(
            r#"{{"version":{version},"instructions":{text},"model":{model},"generated_at":{time}"#
        );
        for (key, value) in &answer.extras {
            let prefix =
                if OWN_FIELDS.contains(&key.trim_start_matches(PREFIX)) { PREFIX } else { "" };
            line.extend([",", &string(&format!("{prefix}{key}")), ":", value]);
        }
        line + "}\n"
    }
}

/// The history's bytes, all of them, and one more line.
fn extended(name: &str, old: &[u8], line: &str) -> Result<Vec<u8>> {
    let is_torn = old.last().is_some_and(|last| *last != b'\n');
    let bytes = [old, if is_torn { b"\n" } else { b"" }, line.as_bytes()].concat();
    let refusal = |why: String, fix: &str| {
        Err(Diagnostic::error(Code::WriteFailed, format!("{name} {why}"))
            .with_help(fix)
            .with_help("nothing was stored"))
    };
    if encoding_rs::Encoding::for_bom(&bytes)
        .is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
    {
        refusal("is UTF-16, and cannot be added to".into(), "save it as UTF-8")
    } else if bytes.len() > limits::FILE_BYTES {
        refusal(
            format!("would be over the limit of {}", limits::in_mib(limits::FILE_BYTES)),
            "move its oldest lines to another file",
        )
    } else {
        Ok(bytes)
    }
}
