//! `urlize`, which makes links of the web and mail addresses in a text.

use std::collections::BTreeSet;
use std::net::Ipv6Addr;

use minijinja::State;

use super::arguments::Call;
use super::kinds::*;
use super::letters::{is_in_word, is_space, offset};
use super::printing::escaped;

/// An address that starts with neither a scheme nor `www.` must end in one of these.
const COMMON_ENDINGS: [&str; 8] = ["com", "edu", "gov", "info", "int", "mil", "net", "org"];

pub fn urlize(state: &mut State, call: Call) -> Result {
    let [value, most, nofollow, target, rel, schemes] =
        call.bind(["value", "trim_url_limit", "nofollow", "target", "rel", "extra_schemes"], 1)?;
    let most = most.stated().map_or(Ok(i128::MAX), int_of)?;
    if schemes.stated().is_some() || most < 0 {
        return Err(unsupported("this argument of `urlize`", "write such a link in the template"));
    }
    let rel = rel.stated().map_or(Ok(""), text_of)?;
    pay_for_items(state, rel.len())?;
    let mut relations = BTreeSet::from_iter(rel.split(is_space).filter(|word| !word.is_empty()));
    relations
        .extend(nofollow.flag_or(false)?.then_some("nofollow").into_iter().chain(["noopener"]));
    let rel = escaped(state, &Vec::from_iter(relations).join(" ").into())?;
    let mut attributes = format!(" rel=\"{rel}\"");
    if target.flag_or(false)? {
        attributes += &format!(" target=\"{}\"", escaped(state, &target)?);
    }
    let (text, mut out) = (escaped(state, &value)?, String::new());
    pay_for_bytes(state, 16 * text.len() + attributes.len())?;
    for piece in text.split_inclusive(is_space) {
        let (start, end) = without_punctuation(piece.trim_end_matches(is_space));
        let word = &piece[start..end];
        let mailbox = word.strip_prefix("mailto:");
        let is_bare = !word.starts_with("www.") && !word.starts_with('@') && !word.contains(':');
        out += &piece[..start];
        if is_web_address(word)? {
            let has_scheme = word.starts_with("http://") || word.starts_with("https://");
            let scheme = if has_scheme { "" } else { "https://" };
            let shown = &word[..offset(word, clamped(most))];
            let cut = if shown == word { "" } else { "..." };
            out += &format!("<a href=\"{scheme}{word}\"{attributes}>{shown}{cut}</a>");
        } else if let Some(address) =
            mailbox.or(is_bare.then_some(word)).filter(|it| is_mailbox(it))
        {
            out += &format!("<a href=\"mailto:{address}\">{address}</a>");
        } else {
            out += word;
        }
        out += &piece[end..];
        make_room(state, out.len())?;
    }
    Ok(out.into())
}

/// Where the word starts and ends. It keeps the closing brackets for those that it opens.
fn without_punctuation(word: &str) -> (usize, usize) {
    let mut core = word;
    while let Some(rest) = ["(", "&lt;"].iter().find_map(|mark| core.strip_prefix(mark)) {
        core = rest;
    }
    let start = word.len() - core.len();
    while let Some(rest) = [")", ".", ",", "&gt;"].iter().find_map(|mark| core.strip_suffix(mark)) {
        core = rest;
    }
    let mut end = start + core.len();
    for (opening, closing) in [("(", ")"), ("&lt;", "&gt;")] {
        let count = |mark| word[start..end].matches(mark).count();
        let taken = if count(opening) > count(closing) { count(opening) } else { 0 };
        let last = word[end..].match_indices(closing).take(taken).last();
        end += last.map_or(0, |(at, _)| at + closing.len());
    }
    (start, end)
}

fn is_made_of(
    part: &str,
    lengths: std::ops::RangeInclusive<usize>,
    test: impl Fn(char) -> bool,
) -> bool {
    lengths.contains(&part.chars().count()) && part.chars().all(test)
}

fn is_web_address(word: &str) -> Result<bool> {
    let word = word.to_ascii_lowercase();
    let after_scheme = word.strip_prefix("http://").or(word.strip_prefix("https://"));
    let server = after_scheme.unwrap_or(&word).split(['/', '?', '#']).next().unwrap_or_default();
    let is_digit = |c: char| c.is_ascii_digit();
    let with_port = server.rsplit_once(':').filter(|(_, port)| is_made_of(port, 1..=5, is_digit));
    let host = with_port.map_or(server, |(host, _)| host);
    let is_in_name = |c: char| is_in_word(c) || c == '%' || c == '-';
    if after_scheme.is_some()
        && let Some(inside) = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'))
    {
        let is_usual =
            inside.parse::<Ipv6Addr>().is_ok() && !inside.contains('.') && inside.len() > 2;
        let odd = || {
            unsupported("`urlize` of an odd address in brackets", "write the link in the template")
        };
        return if is_usual { Ok(true) } else { Err(odd()) };
    }
    let marked = after_scheme.map(|_| host).or(host.strip_prefix("www."));
    let is_named = marked.is_some_and(|host| {
        let mut parts = host.rsplit('.');
        let ending = parts.next().unwrap_or_default();
        let is_ending = match ending.strip_prefix("xn--") {
            Some(code) => is_made_of(code, 2..=59, |c| is_in_name(c) && c != '-'),
            // Python takes four more letters for `i`, `s` and `k` in another case.
            None => {
                is_made_of(ending, 2..=63, |c| c.is_ascii_alphabetic() || "İıſ\u{212a}".contains(c))
            }
        };
        is_ending && parts.all(|part| is_made_of(part, 1..=usize::MAX, is_in_name))
    });
    Ok(is_named
        || match after_scheme {
            Some(_) => {
                host.split('.').count() == 4
                    && host.split('.').all(|part| is_made_of(part, 1..=3, is_digit))
            }
            None => host.rsplit_once('.').is_some_and(|(name, ending)| {
                COMMON_ENDINGS.contains(&ending)
                    && name.split('.').all(|part| is_made_of(part, 2..=63, is_in_name))
            }),
        })
}

fn is_mailbox(word: &str) -> bool {
    let Some((user, host)) = word.rsplit_once('@') else { return false };
    let Some((name, ending)) = host.rsplit_once('.') else { return false };
    !user.is_empty()
        && name.starts_with(is_in_word)
        && name.chars().all(|c| is_in_word(c) || c == '.' || c == '-')
        && is_made_of(ending, 1..=usize::MAX, is_in_word)
}
