//! `wordwrap`, which breaks lines where Python's `textwrap` does.

use std::ops::Range;

use minijinja::State;

use super::arguments::Call;
use super::kinds::*;
use super::letters::{is_in_word, is_space, lines};

struct Rules {
    width: usize,
    breaks_words: bool,
    breaks_at_hyphens: bool,
}

pub fn word_wrap(state: &mut State, call: Call) -> Result {
    let names = ["s", "width", "break_long_words", "wrapstring", "break_on_hyphens"];
    let [value, width, breaks_words, between, at_hyphens] = call.bind(names, 1)?;
    if between.is_safe() || at_hyphens.is_number() {
        return Err(unsupported(
            "this argument of `wordwrap`",
            "give plain text, `true` or `false`",
        ));
    }
    let (text, between) = (text_of(&value)?, between.stated().map_or(Ok("\n"), text_of)?);
    let rules = Rules {
        width: clamped(width.int_or(79)?),
        breaks_words: breaks_words.flag_or(true)?,
        breaks_at_hyphens: at_hyphens.flag_or(true)?,
    };
    if rules.width == 0 && !text.is_empty() {
        return Err(wrong("the width of `wordwrap` must be 1 or more"));
    }
    pay_for_bytes(state, 8 * text.len())?;
    let mut out = String::new();
    for (number, line) in lines(text, false).enumerate() {
        let line = Vec::from_iter(line.chars());
        out += if number > 0 { between } else { "" };
        for (at, part) in rules.wrapped(&line).into_iter().enumerate() {
            out += if at > 0 { between } else { "" };
            out.extend(&line[part]);
            make_room(state, out.len())?;
        }
        make_room(state, out.len())?;
    }
    Ok(out.into())
}

impl Rules {
    fn wrapped(&self, text: &[char]) -> Vec<Range<usize>> {
        let is_blank = |part: Range<usize>| text[part].iter().all(|c| is_space(*c));
        // The next word or gap. A word that has been broken starts later.
        let (mut parts, mut next) = (Vec::new(), 0..self.end_of_chunk(text, 0));
        let after = |chunk: Range<usize>| chunk.end..self.end_of_chunk(text, chunk.end);
        // The next character that is no space. It is kept, as a long word comes up for each line.
        let mut solid = 0;
        while !next.is_empty() {
            solid = (solid.max(next.start)..text.len())
                .find(|at| !is_space(text[*at]))
                .unwrap_or(text.len());
            if !parts.is_empty() && solid >= next.end {
                next = after(next);
            }
            let (start, mut last) = (next.start, next.start..next.start);
            while !next.is_empty() && next.end - start <= self.width {
                (last, next) = (next.clone(), after(next));
            }
            if next.len() > self.width && self.breaks_words {
                let fitting = &text[next.start..start + self.width];
                let hyphen = fitting.iter().rposition(|c| *c == '-');
                let hyphen = hyphen.filter(|at| {
                    self.breaks_at_hyphens && fitting[..*at].iter().any(|c| *c != '-')
                });
                last = next.start..next.start + hyphen.map_or(fitting.len(), |at| at + 1);
                next.start = last.end;
            } else if next.len() > self.width && last.is_empty() {
                (last, next) = (next.clone(), after(next));
            }
            let end = if is_blank(last.clone()) { last.start } else { last.end };
            parts.extend((start < end).then_some(start..end));
        }
        parts
    }

    /// A chunk is a gap, a dash, or a word up to a place where it may be broken.
    fn end_of_chunk(&self, text: &[char], start: usize) -> usize {
        let is = |at: usize, test: fn(char) -> bool| text.get(at).is_some_and(|c| test(*c));
        let is_gap = |at| is(at, |c| matches!(c, ' ' | '\t'..='\r'));
        let is_hyphen = |at| is(at, |c| c == '-');
        let is_letter = |at| is(at, |c| is_in_word(c) && !c.is_ascii_digit());
        let first_from = |start, test: &dyn Fn(usize) -> bool| {
            (start..text.len()).find(|at| test(*at)).unwrap_or(text.len())
        };
        let dash_end = |at: usize| {
            let follows_word = is(at.wrapping_sub(1), |c| is_in_word(c) || "!\"'&.,?".contains(c));
            let end = (self.breaks_at_hyphens && follows_word)
                .then(|| first_from(at, &|at| !is_hyphen(at)))?;
            (end >= at + 2 && is(end, is_in_word)).then_some(end)
        };
        let follows_hyphen = |at: usize| {
            let back = |count| at.wrapping_sub(count);
            self.breaks_at_hyphens
                && at > start + 1
                && is_hyphen(back(1))
                && is_letter(back(2))
                && (is_letter(back(3)) || is_hyphen(back(3)) && is_letter(back(4)))
                && is_letter(at)
                && is_letter(at + 1 + usize::from(is_hyphen(at + 1)))
        };
        if is_gap(start) {
            return first_from(start, &|at| !is_gap(at));
        }
        let ends_word = |at| is_gap(at) || follows_hyphen(at) || dash_end(at).is_some();
        dash_end(start).unwrap_or_else(|| first_from(start + 1, &ends_word))
    }
}
