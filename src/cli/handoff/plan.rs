//! Deciding what is run: which program this is, where `{prompt_file}` goes, and what is added.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::arguments::is_among;
use super::environment::Environment;
use super::launch::{Launch, OwnPrompt, PLACEHOLDER, Program, undelivered};
use super::programs::{aichat, claude, codex, gemini, llm};
use super::wrapper;
use promptc::ops::OwnReading;
use promptc::wording::{listed, quoted};
use promptc::{Code, Diagnostic, Result};

const PROGRAMS: [Program; 5] =
    [llm::PROGRAM, aichat::PROGRAM, claude::PROGRAM, codex::PROGRAM, gemini::PROGRAM];

pub fn known_programs() -> [&'static str; 5] {
    PROGRAMS.map(|program| program.name)
}

const FILE_VARIABLE: &str = "PROMPTC_PROMPT_FILE";

/// A command as the user asked for it.
pub struct Invocation<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
    /// The known program that this one starts.
    pub wraps: Option<&'a str>,
    /// The user says that it reads the file that `FILE_VARIABLE` names.
    pub reads_variable: bool,
    pub own_prompt: OwnPrompt,
    pub is_dry_run: bool,
}

impl Invocation<'_> {
    pub(super) fn plan<'a>(
        &self,
        text: &str,
        file: &'a Path,
        inherited: &Environment,
    ) -> Result<Launch<'a>> {
        let mut launch = self.as_typed(text, file, inherited);
        match self.known() {
            Some(program) => {
                self.refuse_isolation(&program)?;
                (program.adapt)(&mut launch)?;
                launch.arguments.splice(0..0, launch.starter.iter().skip(1).cloned());
            }
            None => self.refuse_unless_told(&launch)?,
        }
        Ok(launch)
    }

    /// The instruction files that it loads. `None` if it is no coding agent that promptc knows.
    pub fn own_reading(&self, inherited: &Environment) -> Result<Option<OwnReading>> {
        let Some(program) = self.known() else { return Ok(None) };
        let start = (program.reads)(&self.as_typed("", Path::new(PLACEHOLDER), inherited))?;
        Ok(start.map(|start| OwnReading::Files(program.name, Box::new(start))))
    }

    fn name(&self) -> String {
        let name = Path::new(self.program).file_stem().unwrap_or_default().to_string_lossy();
        if cfg!(windows) { name.to_lowercase() } else { name.into_owned() }
    }

    fn known(&self) -> Option<Program> {
        let name = self.name();
        PROGRAMS.into_iter().find(|program| program.name == self.wraps.unwrap_or(&name))
    }

    /// The command with `PLACEHOLDER` filled in, and nothing added.
    fn as_typed<'a>(&self, text: &str, file: &'a Path, inherited: &Environment) -> Launch<'a> {
        let (name, known) = (self.name(), self.known());
        let wrapped = known.as_ref().filter(|program| program.name != name);
        let start =
            wrapped.map_or(0, |program| wrapper::own_arguments(&name, self.arguments, program));
        let (wrappers, own) = self.arguments.split_at(start);
        let starter = wrappers.iter().map(|word| filled(word, file));
        let mut launch = Launch {
            text: text.to_owned(),
            own_prompt: self.own_prompt,
            file,
            is_placed: false,
            arguments: own.to_vec(),
            typed: Vec::new(),
            starter: std::iter::once(self.program.to_owned()).chain(starter).collect(),
            is_dry_run: self.is_dry_run,
            inherited: inherited.behind(wrappers),
            loan: None,
            companion: None,
            environment: vec![(FILE_VARIABLE, file.into())],
        };
        let Some(program) = known else {
            launch.arguments = own.iter().map(|word| filled(word, file)).collect();
            return launch;
        };
        for argument in program.syntax.read(own) {
            // Anything else is a question that mentions the placeholder, and stays as typed.
            let value = argument.text();
            let is_path = value.trim_end_matches(['"', '\'']).ends_with(PLACEHOLDER)
                && !value.replace(" = ", "=").contains(char::is_whitespace);
            if is_path {
                launch.arguments[argument.at] = filled(&own[argument.at], file);
                launch.is_placed |= !argument.flag.is_empty()
                    && !is_among(program.syntax.with_text, &argument.flag);
            }
        }
        launch.typed = program.syntax.read(&launch.arguments);
        launch
    }

    fn refuse_isolation(&self, program: &Program) -> Result<()> {
        let name = self.name();
        if !is_among(wrapper::ISOLATING, &name) {
            return Ok(());
        }
        undelivered(
            format!(
                "the wrapper `{name}` starts {} away from the prompt's private file",
                program.name
            ),
            "run promptc on the other side",
        )
    }

    fn refuse_unless_told(&self, launch: &Launch<'_>) -> Result<()> {
        let names_variable = |word: &OsString| word.to_string_lossy().contains(FILE_VARIABLE);
        if self.reads_variable
            || launch.arguments != self.arguments
            || self.arguments.iter().any(names_variable)
        {
            return Ok(());
        }
        let message =
            format!("promptc does not know how {} takes a system prompt", quoted(&self.name()));
        Err(Diagnostic::error(Code::UnknownProgram, message)
            .with_help(format!("write `{PLACEHOLDER}` where it takes a file's path"))
            .with_help(format!(
                "if it reads the file that ${FILE_VARIABLE} names, say so with --reads-env"
            ))
            .with_help(format!(
                "if it starts one of {}, say which with --as",
                listed(known_programs())
            )))
    }
}

fn filled(word: &OsString, file: &Path) -> OsString {
    match word.to_str() {
        Some(text) => {
            text.split(PLACEHOLDER).map(OsStr::new).collect::<Vec<_>>().join(file.as_os_str())
        }
        None => word.clone(),
    }
}
