//! One value laid out by a format, such as `>8,.2f`. Both of Python's kinds of format end here.

use minijinja::State;

use super::kinds::{Result, make_room, pay_for_bytes, unsupported, wrong};
use super::letters::offset;
use super::printing;

const MOST_PRECISION: usize = 1000;

#[derive(Default)]
pub struct Layout {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub is_alternate: bool,
    pub width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub style: Option<char>,
}

/// Takes the first character, if it is one of these.
pub fn take(rest: &mut &str, among: &str) -> Option<char> {
    let first = rest.chars().next().filter(|first| among.contains(*first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

pub fn take_number(rest: &mut &str) -> Option<usize> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl Layout {
    pub fn text(&self, state: &mut State, text: &str, usual_align: char) -> Result<String> {
        let text = self.precision.map_or(text, |most| &text[..offset(text, most)]);
        self.padded(state, "", text, usual_align)
    }

    pub fn integer(&self, state: &mut State, number: i128) -> Result<String> {
        let size = number.unsigned_abs();
        let (prefix, digits) = match self.style {
            Some('b') => ("0b", format!("{size:b}")),
            Some('o') => ("0o", format!("{size:o}")),
            Some('x') => ("0x", format!("{size:x}")),
            Some('X') => ("0X", format!("{size:X}")),
            _ => ("", size.to_string()),
        };
        let (group, least) = (if prefix.is_empty() { 3 } else { 4 }, self.digits(0)?);
        let lead = self.sign_of(number < 0) + if self.is_alternate { prefix } else { "" };
        self.grouped(state, &lead, &format!("{digits:0>least$}"), "", group)
    }

    pub fn float(&self, state: &mut State, number: f64) -> Result<String> {
        let number = if self.style == Some('%') { number * 100.0 } else { number };
        let (size, places) = (number.abs(), self.digits(6)?);
        let point = if self.is_alternate { "." } else { "" };
        let scientific = |places: usize| {
            let written = format!("{size:.places$e}");
            let (mantissa, exponent) = printing::in_parts(&written);
            (mantissa.to_owned(), exponent)
        };
        let (mut digits, exponent) = match self.style.map(|style| style.to_ascii_lowercase()) {
            _ if !size.is_finite() => (printing::float(size), None),
            None if self.precision.is_none() => {
                let written = printing::float(size);
                let (mantissa, exponent) = printing::in_parts(&written);
                (mantissa.to_owned(), written.contains('e').then_some(exponent))
            }
            Some('f' | '%') => (format!("{size:.places$}"), None),
            Some('e') => (scientific(places).0, Some(scientific(places).1)),
            style => {
                let places = places.max(1) - 1;
                let (mantissa, exponent) = scientific(places);
                let is_fixed = (-4..places as i32 + i32::from(style.is_some())).contains(&exponent);
                let mut digits = match is_fixed {
                    true => format!("{size:.*}", (places as i32 - exponent) as usize),
                    false => mantissa,
                };
                if !self.is_alternate && digits.contains('.') {
                    digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
                }
                digits +=
                    if is_fixed && style.is_none() && !digits.contains('.') { ".0" } else { "" };
                (digits, (!is_fixed).then_some(exponent))
            }
        };
        digits += if size.is_finite() && !digits.contains('.') { point } else { "" };
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        digits.extend(self.style.filter(|style| *style == '%'));
        if self.style.is_some_and(|style| style.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        let (whole, rest) = digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count());
        self.grouped(
            state,
            &self.sign_of(number.is_sign_negative() && !number.is_nan()),
            whole,
            rest,
            3,
        )
    }

    fn digits(&self, usual: usize) -> Result<usize> {
        let too_many =
            || unsupported(format!("a precision over {MOST_PRECISION}"), "ask for fewer digits");
        Some(self.precision.unwrap_or(usual))
            .filter(|it| *it <= MOST_PRECISION)
            .ok_or_else(too_many)
    }

    fn sign_of(&self, is_negative: bool) -> String {
        String::from_iter(if is_negative {
            Some('-')
        } else {
            self.sign.filter(|sign| *sign != '-')
        })
    }

    fn grouped(
        &self,
        state: &mut State,
        lead: &str,
        whole: &str,
        rest: &str,
        group: usize,
    ) -> Result<String> {
        let Some(separator) = self.separator.filter(|_| !whole.is_empty()) else {
            return self.padded(state, lead, &[whole, rest].concat(), '>');
        };
        make_room(state, self.width)?;
        // Zeros that pad are put in groups too.
        let is_zeroed = (self.fill, self.align) == (Some('0'), Some('='));
        let least = if is_zeroed { self.width.saturating_sub(lead.len() + rest.len()) } else { 0 };
        let mut reversed = String::new();
        for (at, digit) in whole.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if at >= whole.len() && reversed.len() >= least {
                break;
            }
            reversed.extend(
                (at > 0 && at % group == 0).then_some(separator).into_iter().chain([digit]),
            );
        }
        self.padded(
            state,
            lead,
            &String::from_iter(reversed.chars().rev().chain(rest.chars())),
            '>',
        )
    }

    /// `lead` is a number's sign, which `=` keeps ahead of the padding.
    fn padded(
        &self,
        state: &mut State,
        lead: &str,
        text: &str,
        usual_align: char,
    ) -> Result<String> {
        let fill = self.fill.unwrap_or(' ').to_string();
        let missing = self.width.saturating_sub(lead.len() + text.chars().count());
        make_room(state, missing.saturating_mul(fill.len()))?;
        pay_for_bytes(state, missing + text.len())?;
        let (before, between) = match self.align.unwrap_or(usual_align) {
            '<' => (0, 0),
            '^' => (missing / 2, 0),
            '=' => (0, missing),
            _ => (missing, 0),
        };
        let after = missing - before - between;
        Ok([&fill.repeat(before), lead, &fill.repeat(between), text, &fill.repeat(after)].concat())
    }
}

pub fn character(code: i128) -> Result<String> {
    let character = u32::try_from(code).ok().and_then(char::from_u32);
    character.map(String::from).ok_or_else(|| wrong(format!("no character has the number {code}")))
}

pub fn ensure_plain(pattern: &minijinja::Value) -> Result<()> {
    match pattern.is_safe() {
        true => Err(unsupported("a format that is marked as safe", "apply `safe` to the result")),
        false => Ok(()),
    }
}
