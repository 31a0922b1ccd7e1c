//! Bare personas, `--cfg` and `--text`. They are read by hand, as they apply in the order typed.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches, ValueHint};

use promptc::CommandLine;

pub(super) const PERSONAS: &str = "personas";
pub(super) const CFG: &str = "cfg";
const TEXT: &str = "text";

/// Each word, after the id of the argument that took it.
pub(super) struct Overlays {
    typed: Vec<(&'static str, String)>,
    /// How many of them follow the words that the command took for itself.
    on_top: usize,
}

/// The argument for personas without a flag, which a command adds beside these.
pub(super) fn personas() -> Arg {
    Arg::new(PERSONAS)
        .value_name("PERSONA")
        .action(ArgAction::Append)
        .value_hint(ValueHint::FilePath)
        .help("A persona, or anything else that --cfg takes")
}

impl Overlays {
    pub fn has(&self, argument: &str) -> bool {
        self.typed.iter().any(|(id, _)| *id == argument)
    }

    /// Takes out an argument's words, for a command that makes a prompt of each. The texts that
    /// end the line stay on top of them, and all else lies under them.
    pub fn take_all(&mut self, argument: &str) -> Vec<String> {
        let first = self.typed.iter().position(|(id, _)| *id == argument).unwrap_or(0);
        let taken = self.typed.extract_if(.., |(id, _)| *id == argument);
        let taken = taken.map(|(_, word)| word).collect();
        self.on_top = self.typed[first..].iter().rev().take_while(|(id, _)| *id == TEXT).count();
        taken
    }

    /// Takes out the last bare word, and keeps its place.
    pub fn take_last_bare(&mut self) -> Option<String> {
        let place = self.typed.iter().rposition(|(id, _)| *id == PERSONAS)?;
        let (_, word) = self.typed.remove(place);
        self.on_top = self.typed.len() - place;
        Some(word)
    }

    pub fn put_into(&self, flags: &mut CommandLine) {
        for (id, word) in &self.typed {
            match *id {
                TEXT => flags.texts.push((flags.cfg.len(), word.clone())),
                _ => flags.cfg.push(word.clone()),
            }
        }
        flags.on_top = self.on_top;
    }
}

impl FromArgMatches for Overlays {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut all = Vec::new();
        for id in [PERSONAS, CFG, TEXT] {
            // `exec` has no argument for bare personas.
            if let Ok(Some(words)) = matches.try_get_many::<String>(id) {
                let places = matches.indices_of(id).into_iter().flatten();
                all.extend(places.zip(words.map(|word| (id, word.clone()))));
            }
        }
        all.sort_by_key(|(place, _)| *place);
        Ok(Overlays { typed: all.into_iter().map(|(_, word)| word).collect(), on_top: 0 })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Overlays::from_arg_matches(matches).map(|overlays| *self = overlays)
    }
}

impl Args for Overlays {
    fn augment_args(command: Command) -> Command {
        let flag = |id: &'static str| Arg::new(id).long(id).action(ArgAction::Append);
        let cfg = flag(CFG)
            .short('c')
            .value_name("ARG")
            .value_hint(ValueHint::FilePath)
            .help("An overlay: a name, a file, a JSON object or KEY=TEXT. They apply in order");
        let text = flag(TEXT)
            .short('t')
            .value_name("TEXT")
            .allow_hyphen_values(true)
            .value_hint(ValueHint::Other)
            .help("Add this text as it stands, in order among the overlays");
        command.arg(cfg).arg(text)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Overlays::augment_args(command)
    }
}
