//! A MiniJinja error, told in terms of the user's own file.

use std::error::Error as _;
use std::ops::Range;

use minijinja::{Error, ErrorKind};

use super::parsed::Template;
use super::sandbox::dialect::names_jinja;
use super::sandbox::refusal::Refusal;
use super::sandbox::scope::{OF_MACHINE, PROVIDED};
use super::variables::Mode;
use crate::config::{InputType, Settings};
use crate::diagnostic::wording::{grouped, quoted, shortened};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::origin::{Located, Origin};
use crate::text::Text;

const WORDS_SUSPECTED: usize = 50;
const DESCRIPTION_CHARS: usize = 1000;
const IN_REQUEST: &str = "give it in the request's `vars`";

pub fn root_cause(error: &Error) -> &Error {
    error.source().and_then(|inner| inner.downcast_ref()).map_or(error, root_cause)
}

/// For a text that does not compile.
pub fn malformed(error: &Error, text: &Located<Text>) -> Diagnostic {
    malformed_in(error, &Template::alone(text.clone()))
}

pub fn malformed_in(error: &Error, template: &Template) -> Diagnostic {
    explain(error, None, template, 0, &Settings::default(), Vec::new(), Mode::Real)
}

/// For an error that is known, with its place, before the template runs.
pub fn foreseen(error: &Error, template: &Template, range: Range<usize>) -> Diagnostic {
    let finding = describe(error, None, &template.locate(range.clone()), "");
    template.with_including_tag(finding, range.start)
}

/// `shift` is how many bytes stood before the user's text when it ran. `traced` is the
/// expression that came out undefined.
pub fn explain(
    error: &Error,
    traced: Option<&str>,
    template: &Template,
    shift: usize,
    settings: &Settings,
    known: Vec<&str>,
    mode: Mode,
) -> Diagnostic {
    let error = root_cause(error);
    let refusal = error.source().and_then(|source| source.downcast_ref::<Refusal>());
    let range = refusal.and_then(|refusal| refusal.range.clone()).or(error.range());
    let range =
        range.map(|range| range.start.saturating_sub(shift)..range.end.saturating_sub(shift));
    let unit = template.links.as_ref().and_then(|links| links.range_of(error.name()?));
    let unit = unit.unwrap_or(0..template.text.len());
    let range =
        range.or_else(|| refusal.and(line_range(&template.text[unit.clone()], error.line()?)));
    let range = range.unwrap_or(0..0);
    let range = unit.start + range.start..unit.start + range.end;
    let origin = template.locate(range.clone());
    let finding = match error.kind() {
        ErrorKind::UndefinedError => {
            let named = traced.unwrap_or_else(|| suspect(&template.text, range.clone(), &known));
            let is_built_in = PROVIDED.contains(&named) && !settings.inputs.contains_key(named);
            match is_built_in && error.name().is_some_and(names_jinja) {
                true => hidden_from_jinja(named, &origin),
                false => undefined(named, &origin, settings, known, mode),
            }
        }
        _ => {
            describe(error, refusal, &origin, template.text.get(range.clone()).unwrap_or_default())
        }
    };
    template.with_including_tag(finding, range.start)
}

fn hidden_from_jinja(name: &str, origin: &Origin) -> Diagnostic {
    Diagnostic::error(Code::UndefinedVariable, format!("`{name}` is undefined"))
        .at(origin, "a Jinja file sees none of promptc's built-in names")
        .with_flag_help(
            format!("pass `--var {name}=…`, or set it under [vars] or [inputs]"),
            IN_REQUEST,
        )
}

fn describe(
    error: &Error,
    refusal: Option<&Refusal>,
    origin: &Origin,
    written: &str,
) -> Diagnostic {
    if let Some(Refusal { code, message, help, .. }) = refusal {
        // A mistake is in a value, which the reader knows by the name in the tag.
        let place = match *code == Code::InvalidTemplate && !written.is_empty() {
            true => quoted(written),
            false => "a template".to_owned(),
        };
        return Diagnostic::error(*code, format!("in {place}: {message}"))
            .at(origin, "here")
            .with_help(*help);
    }
    // One of promptc's own functions failed, and says why in full.
    if let Some(own) = error.source().and_then(|source| source.downcast_ref::<Diagnostic>()) {
        // A file that it loads is at fault.
        if !own.places.is_empty() && own.code == Code::InvalidTemplate {
            return own.clone().at(origin, "loaded here");
        }
        let message = format!("in a template: {}", own.message);
        return Diagnostic { message, ..own.clone() }.at(origin, "here");
    }
    let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    match error.kind() {
        ErrorKind::OutOfFuel => Diagnostic::error(
            Code::TemplateLimit,
            format!(
                "templates did more work than the limit of {} steps",
                grouped(limits::TEMPLATE_FUEL as usize)
            ),
        )
        .at(origin, "stopped here")
        .with_help("look for a loop inside a loop, or a string that keeps growing"),
        // No `include` or `import` is left by the time that a template runs.
        ErrorKind::TemplateNotFound => Diagnostic::error(
            Code::InvalidTemplate,
            "in a template: `extends` is supported only in a .j2 file",
        )
        .at(origin, "here")
        .with_help("to use another file's text, write {% include \"PATH\" %}"),
        kind => {
            let what = if kind == ErrorKind::InvalidOperation || error.detail().is_none() {
                String::new()
            } else {
                format!("{kind}: ")
            };
            let message = format!("in a template: {what}{detail}");
            let error = Diagnostic::error(Code::InvalidTemplate, message).at(origin, "here");
            match kind {
                ErrorKind::SyntaxError => error.with_no_break_space_in(origin),
                _ => error,
            }
        }
    }
}

/// Some instructions know only their line, which counts from 1.
fn line_range(template: &str, number: usize) -> Option<Range<usize>> {
    let line = template.lines().nth(number.checked_sub(1)?)?.trim();
    let start = line.as_ptr().addr() - template.as_ptr().addr();
    Some(start..start + line.len())
}

/// For an error that names nothing: the first unknown name in the tag, else the whole of it.
fn suspect<'a>(template: &'a str, range: Range<usize>, known: &[&str]) -> &'a str {
    const WORDS: [&str; 14] = [
        "and", "else", "elif", "false", "for", "if", "in", "is", "none", "not", "or", "set",
        "true", "loop",
    ];
    let (before, after) = template.split_at_checked(range.start).unwrap_or(("", template));
    let start = before.rfind("{{").max(before.rfind("{%")).map_or(0, |at| at + 2);
    let end =
        [after.find("}}"), after.find("%}")].into_iter().flatten().min().unwrap_or(after.len());
    let tag = template[start..before.len() + end].trim_matches([' ', '-', '\n']);
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let words = tag
        .split(|character| !is_part(character))
        .filter(|word| word.starts_with(char::is_alphabetic));
    let is_unknown = |word: &&str| {
        let (ahead, rest) = tag.split_at(word.as_ptr().addr() - tag.as_ptr().addr());
        let is_loop_variable = template.contains(&format!("for {word} "))
            || template.contains(&format!("set {word} "));
        let is_variable =
            !ahead.trim_end().ends_with(['.', '|']) && !rest[word.len()..].starts_with(['(', '=']);
        let is_quoted = ahead.matches(['"', '\'']).count() % 2 == 1;
        is_variable
            && !is_quoted
            && !is_loop_variable
            && !known.contains(word)
            && !WORDS.contains(word)
    };
    words.take(WORDS_SUSPECTED).find(is_unknown).unwrap_or(tag)
}

pub fn undefined(
    expression: &str,
    origin: &Origin,
    settings: &Settings,
    known: Vec<&str>,
    mode: Mode,
) -> Diagnostic {
    let name =
        expression.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let optional =
        format!("if it is optional, test `{expression} is defined` or use `| default(…)`");
    let is_declared = settings.inputs.contains_key(name);
    if OF_MACHINE.contains(&name) && !is_declared && !known.contains(&name) {
        let message = format!("`{name}` differs between machines, so a built file cannot hold it");
        return Diagnostic::error(Code::UndefinedVariable, message)
            .at(origin, "used here")
            .with_help("give it one value under [vars], or move this text to your private root");
    }
    if expression == "now" && !is_declared {
        return Diagnostic::error(Code::UndefinedVariable, "`now` is undefined")
            .at(origin, "used here")
            .with_help("the library reads no clock: give the request its `now`");
    }
    if name != expression && !is_declared || (known.contains(&name) && name != "key") {
        return Diagnostic::error(
            Code::UndefinedVariable,
            format!("{} is undefined", quoted(expression)),
        )
        .at(origin, "used here")
        .with_help(optional);
    }
    let Some(input) = settings.inputs.get(name) else {
        let flag = if name == "key" { "--key KEY".to_owned() } else { format!("--var {name}=…") };
        let field = if name == "key" { "give the request its `key`" } else { IN_REQUEST };
        let declared = settings.inputs.keys().map(|input| input.as_str());
        return Diagnostic::error(
            Code::UndefinedVariable,
            format!("{} is undefined", quoted(name)),
        )
        .at(origin, "used here")
        .suggest(name, known.into_iter().chain(declared))
        .with_flag_help(
            format!("pass `{flag}`, or set it under [vars] or [inputs];"),
            &format!("{field}, or set it under [vars] or [inputs];"),
        )
        .with_help(optional);
    };
    let error = Diagnostic::error(Code::MissingInput, format!("the input `{name}` has no value"))
        .at(origin, "used here")
        .at(
            &input.origin,
            shortened(input.description.as_deref().unwrap_or("declared here"), DESCRIPTION_CHARS),
        );
    let flags = match input.value_type() {
        Some(InputType::Data | InputType::List) => {
            format!("pass `--var-file {name}=FILE.json` or `--var {name}:=JSON`")
        }
        _ => format!("pass `--var {name}=…` or `--var-file {name}=FILE`"),
    };
    match mode {
        Mode::Real => {
            error.with_flag_help(format!("{flags}\nin an application, {IN_REQUEST}"), IN_REQUEST)
        }
        _ => error
            .with_flag_help(flags, IN_REQUEST)
            .with_help("or give the input an `example`, which is used where no flags are passed"),
    }
}
