//! The pieces of a text that a tool acts on, where the other tools would pass them to the model.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Live {
    /// `@docs/x.md`, outside code.
    FileImport,
    /// `@anything`, outside backticks, whether or not it is a file.
    WordImport,
    /// `<!-- … -->` at the start of a line, outside code.
    Comment,
    /// `$ARGUMENTS`.
    Arguments,
    /// `{{args}}`.
    BracedArguments,
    /// `$1`.
    NumberedArgument,
    /// ``!`command` `` at the start of a word, and a fence that opens with `!`.
    Shell,
    /// ``!`command` `` anywhere.
    ShellAnywhere,
    /// `!{command}`.
    BracedShell,
    /// `@{path}`.
    BracedFile,
    /// `${NAME}`, for a name with one of these beginnings.
    Variable(&'static [&'static str]),
}
