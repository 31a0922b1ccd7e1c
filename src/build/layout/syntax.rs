//! Finding the parts of a text that a tool would act on.

use crate::build::targets::Live;

/// The first such part.
pub(super) fn find(live: Live, text: &str) -> Option<&str> {
    match live {
        Live::FileImport => outside_code(text, &["```", "~~~"], "@").into_iter().find_map(|at| {
            let word = word_at(text, at)?.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
            // A word that names no file is left as it is, and `@alice` is unlikely to name one.
            let is_capitals =
                word.len() > 2 && word[1..].chars().all(|one| one.is_ascii_uppercase());
            (word.contains(['.', '/']) || is_capitals).then_some(word)
        }),
        Live::WordImport => outside_code(text, &[], "@").into_iter().find_map(|at| {
            let is_path = |one: char| one.is_ascii_alphabetic() || "./".contains(one);
            word_at(text, at).filter(|word| word[1..].starts_with(is_path))
        }),
        Live::Comment => outside_code(text, &["```", "~~~"], "<!--").into_iter().find_map(|at| {
            let ahead = text[..at].trim_end_matches(' ');
            let starts_line = (ahead.is_empty() || ahead.ends_with('\n')) && at - ahead.len() < 4;
            starts_line.then(|| through(&text[at..], "-->"))
        }),
        Live::Arguments => starts(text, "$ARGUMENTS").next().map(|at| &text[at..at + 10]),
        Live::BracedArguments => starts(text, "{{args}}").next().map(|at| &text[at..at + 8]),
        Live::NumberedArgument => starts(text, "$").find_map(|at| {
            let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then(|| &text[at..=at + digits])
        }),
        Live::Shell => {
            let inline = starts(text, "!`").find(|at| word_at(text, *at).is_some());
            let fence = || starts(text, "```!").next().map(|at| &text[at..at + 4]);
            inline.map(|at| command_at(text, at)).or_else(fence)
        }
        Live::ShellAnywhere => starts(text, "!`")
            .find(|at| text[at + 2..].find('`').is_some_and(|length| length > 0))
            .map(|at| command_at(text, at)),
        Live::BracedShell => starts(text, "!{").next().map(|at| through(&text[at..], "}")),
        Live::BracedFile => starts(text, "@{").next().map(|at| through(&text[at..], "}")),
        Live::Variable(beginnings) => starts(text, "${").find_map(|at| {
            let rest = &text[at + 2..];
            let beginning = beginnings.iter().find(|beginning| rest.starts_with(**beginning))?;
            let after =
                rest.trim_start_matches(|one: char| one.is_ascii_alphanumeric() || one == '_');
            let is_name = after.len() < rest.len() && after.starts_with('}');
            (is_name || beginning.ends_with(':')).then(|| through(&text[at..], "}"))
        }),
    }
}

fn starts<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), mark.as_bytes())
}

/// The word that begins at `at`, unless that is in the middle of one.
fn word_at(text: &str, at: usize) -> Option<&str> {
    let is_start = at == 0 || text[..at].ends_with(char::is_whitespace);
    is_start.then(|| text[at..].split(char::is_whitespace).next().unwrap_or_default())
}

fn command_at(text: &str, at: usize) -> &str {
    &text[at..at + 2 + through(&text[at + 2..], "`").len()]
}

/// Up to and with `end`, or else the rest of the line.
fn through<'a>(text: &'a str, end: &str) -> &'a str {
    let line = text.lines().next().unwrap_or_default();
    line.find(end).map_or(line, |at| &line[..at + end.len()])
}

/// Where `mark` stands outside a pair of equal runs of backticks, and outside these `fences`.
fn outside_code(text: &str, fences: &[&str], mark: &str) -> Vec<usize> {
    let mut found: Vec<usize> = starts(text, mark).collect();
    if found.is_empty() {
        return found;
    }
    // Each run of backticks outside the fences, and each whole fence, in order.
    let (mut runs, mut code, mut open, mut at) = (Vec::new(), Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        let fence = fences.iter().find(|fence| line.trim_start().starts_with(**fence));
        if open.is_some() || fence.is_some() {
            code.push(at..at + line.len());
            open = if open == fence { None } else { open.or(fence) };
        } else {
            for (start, _) in
                line.match_indices('`').filter(|(start, _)| !line[..*start].ends_with('`'))
            {
                runs.push((
                    at + start,
                    line[start..].bytes().take_while(|byte| *byte == b'`').count(),
                ));
            }
        }
        at += line.len();
    }
    let mut rest = runs.as_slice();
    while let [(start, length), later @ ..] = rest {
        let closing = later.iter().position(|(_, other)| other == length);
        code.extend(closing.map(|index| *start..later[index].0));
        rest = &later[closing.map_or(0, |index| index + 1)..];
    }
    code.sort_unstable_by_key(|range| range.start);
    found.retain(|at| {
        let before = code.partition_point(|range| range.start <= *at);
        !code[..before].last().is_some_and(|range| range.contains(at))
    });
    found
}

#[cfg(test)]
mod tests {
    use super::{Live, find};

    #[test]
    fn each_syntax_is_found_where_its_tool_acts_on_it() {
        for (live, text, expected) in [
            (Live::FileImport, "see @docs/x.md.", Some("@docs/x.md")),
            (Live::FileImport, "ask @alice. Or a@b.c, `use @x/y`\n~~~\n@a/b\n~~~", None),
            (Live::WordImport, "ask @alice, é", Some("@alice,")),
            (Live::WordImport, "~~~\n@test\n~~~", Some("@test")),
            (Live::WordImport, "```\n@test\n```\n`` ` @x `` @ @1", None),
            (Live::WordImport, "a ` b @x", Some("@x")),
            (Live::Comment, "a\n<!-- b --> c", Some("<!-- b -->")),
            (Live::Comment, "a <!-- b -->\n```\n<!-- c -->\n```", None),
            (Live::NumberedArgument, "$ or $x, then $12.", Some("$12")),
            (Live::Shell, "use `a!` or `b`", None),
            (Live::ShellAnywhere, "use `a!` or `b`", Some("!` or `")),
            (Live::Shell, "run !`ls` now", Some("!`ls`")),
            (Live::BracedShell, "never !{rm é", Some("!{rm é")),
            (Live::Variable(&[""]), "${} ${a b} ${HOME}", Some("${HOME}")),
            (Live::Variable(&["CLAUDE_"]), "${HOME}", None),
        ] {
            assert_eq!(find(live, text), expected, "{live:?} in {text:?}");
        }
    }
}
