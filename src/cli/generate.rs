//! `promptc generate`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::flags::Compose;
use super::overlays::PERSONAS;
use super::{Console, Outcome, Status, host};
use crate::cli::handoff::ask;
use promptc::ops::Generation;
use promptc::wording::{counted, listed};
use promptc::{Code, Diagnostic, Diagnostics};

#[derive(Args)]
#[command(after_help = "\
The program gets the generator's meta-prompt on standard input, and answers on standard output.
The examples use a generator that promptc.toml declares as [generators.member].

Examples:
  promptc generate member --key bakery --var-file graph=data/graph.json -- llm
  promptc generate member --each members.json --model small -- llm -m small")]
pub(super) struct Generate {
    /// A generator, as declared under [generators]
    name: String,

    /// The label to record with the version [default: the program's name]
    #[arg(long, value_name = "LABEL")]
    model: Option<String>,

    /// A JSON object of keys, each with its variables: generate for each
    #[arg(long, value_name = "FILE", conflicts_with = "key")]
    each: Option<PathBuf>,

    #[command(flatten)]
    compose: Compose,

    // clap needs these declared ahead of the program. `compose` reads them, so it comes first.
    /// A persona, or anything else that --cfg takes
    #[arg(id = PERSONAS, value_name = "PERSONA")]
    _personas: Vec<String>,

    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, last = true)]
    command: Vec<OsString>,
}

impl Generate {
    pub fn run(self, console: &Console) -> Outcome {
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(Status::Fine);
        };
        let program_name = Path::new(program).file_name().unwrap_or(program).to_string_lossy();
        let model = self.model.as_deref().unwrap_or(&program_name);
        let (request, workspace) = self.compose.open(self.each.as_deref().as_slice())?;
        let now = host::clock(self.compose.now.as_ref().and(request.instant()))?;
        let generation = Generation::new(&workspace, &self.name, &request)?;
        let run = |label: &str, generation: &Generation| {
            let started = Instant::now();
            let generated =
                generation.run(model, |question| ask(program, arguments, question), &now)?;
            console.report(&generated.warnings);
            if let Err(error) = generated.stored {
                let help = match console.print(&(generated.instructions + "\n")) {
                    Ok(()) => "the answer is on standard output, so that it is not lost",
                    Err(_) => "the answer cannot be printed either",
                };
                return Err(error.with_help(help).into());
            }
            let seconds = started.elapsed().as_secs_f32();
            console.note(&format!(
                "{label}: version {} in {seconds:.1} s, stored in {}",
                generated.version, generated.shown
            ));
            Ok::<_, Diagnostics>(generated.instructions)
        };

        let Some(each) = &self.each else {
            console.print(&(run(&self.name, &generation)? + "\n"))?;
            return Ok(Status::Fine);
        };
        let subjects = generation.for_each_in(each)?;
        let (total, mut failed) = (counted(subjects.len(), "subject"), Vec::new());
        for (key, generation) in subjects {
            if let Err(errors) = generation.map_err(Into::into).and_then(|own| run(&key, &own)) {
                console.report(&errors);
                console.note(&format!("{key}: failed"));
                failed.push(key);
            }
        }
        if failed.is_empty() {
            return Ok(Status::Fine);
        }

        Err(Diagnostic::error(
            Code::GenerateFailed,
            format!("{} of {total} failed: {}", failed.len(), listed(&failed)),
        )
        .into())
    }
}
