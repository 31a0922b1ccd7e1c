//! `--var`, `--var-file` and `--vars`. They are read by hand, as the latest of them must win.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use promptc::Variable;

/// The heading that the help shows these flags under.
pub(super) const CONTEXT: &str = "Runtime context";
const VALUE: &str = "var";
const FILE: &str = "var-file";
const ALL: &str = "vars";

/// In the order typed.
pub(super) struct Variables(pub Vec<Variable>);

impl Args for Variables {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str| {
            Arg::new(name).long(name).action(ArgAction::Append).help_heading(CONTEXT)
        };
        command
            .arg(
                flag(VALUE)
                    .help_heading(None::<&'static str>)
                    .value_name("NAME=TEXT")
                    .help("Set a variable; NAME:=JSON sets it to data"),
            )
            .arg(
                flag(FILE)
                    .value_name("NAME=PATH")
                    .help("Set a variable from a file; `-` is standard input"),
            )
            .arg(
                flag(ALL).value_name("FILE").help(
                    "Set many variables from a JSON, TOML or YAML object; `-` is standard input",
                ),
            )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Variables::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = |flag: &'static str, variable: fn(String) -> Variable| {
            let values = matches.get_many::<String>(flag).into_iter().flatten();
            matches.indices_of(flag).into_iter().flatten().zip(values.cloned().map(variable))
        };
        let mut all: Vec<_> = occurrences(VALUE, Variable::Value)
            .chain(occurrences(FILE, Variable::File))
            .chain(occurrences(ALL, Variable::All))
            .collect();
        all.sort_by_key(|(index, _)| *index);
        Ok(Variables(all.into_iter().map(|(_, flag)| flag).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Variables::from_arg_matches(matches).map(|variables| *self = variables)
    }
}
