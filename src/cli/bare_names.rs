//! Overlays named without `--cfg`, as in `promptc render reviewer`.

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, ValueHint};

const ID: &str = "names";

/// Each name, after the number of `--cfg` flags that came before it.
///
/// Declare it above the field that takes `--cfg`, as clap forgets a flag's places once it is read.
pub(super) struct BareNames(Vec<(usize, String)>);

impl BareNames {
    /// Puts the names among the values of `--cfg`, in the order that all were typed.
    pub fn insert_into(&self, cfg: &mut Vec<String>) {
        for (flags_before, name) in self.0.iter().rev() {
            cfg.insert(*flags_before, name.clone());
        }
    }
}

impl FromArgMatches for BareNames {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let flags_before = |place| places("cfg").filter(|flag| *flag < place).count();
        let names = matches.get_many::<String>(ID).into_iter().flatten().cloned();
        Ok(BareNames(places(ID).map(flags_before).zip(names).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        BareNames::from_arg_matches(matches).map(|names| *self = names)
    }
}

impl Args for BareNames {
    fn augment_args(command: Command) -> Command {
        command.arg(
            Arg::new(ID)
                .value_name("PERSONA")
                .action(clap::ArgAction::Append)
                .value_hint(ValueHint::FilePath)
                .help("A persona, or anything else that --cfg takes"),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        BareNames::augment_args(command)
    }
}
