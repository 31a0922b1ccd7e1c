//! Which blocks to drop so that a prompt fits its budget. From the most valued to the least, each
//! that fits is kept.
//!
//! Tokens can span the joint between two blocks, so sizes do not simply add up. But there are cuts
//! that no token spans. The text is counted once, and for each block only the few characters
//! between the nearest cuts are counted again.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use super::Block;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::merge::SeparatorRule;
use crate::order::Order;

/// Text with no cut in it is counted again for each block. This many times the prompt's size is too much.
const RECOUNTS: usize = 16;
const FREE_RECOUNT_BYTES: usize = 1 << 20;

pub(super) struct Fitted {
    /// Each dropped block's index and its own tokens, the least valued first.
    pub dropped: Vec<(usize, usize)>,
    /// The tokens of what is left.
    pub total: usize,
}

/// `text` holds the blocks, and `rules` gives each one's separator.
pub(super) fn fit(
    text: &str,
    blocks: &[Block],
    rules: &[SeparatorRule],
    budget: usize,
    mut count: impl FnMut(&str) -> usize,
) -> Result<Fitted> {
    // A droppable block's middle lies between its first and last cut, and is counted on its own.
    let (mut candidates, mut total, mut counted_to) = (Vec::new(), 0, 0);
    for (index, block) in blocks.iter().enumerate() {
        let Some(order) = block.entry.fields.drop_order else { continue };
        let middle = middle_of(text, block.range.clone());
        let tokens = middle.clone().map_or(0, |middle| count(&text[middle]));
        if let Some(middle) = &middle {
            total += count(&text[counted_to..middle.start]) + tokens;
            counted_to = middle.end;
        }
        candidates.push((order, index, middle, tokens));
    }
    total += count(&text[counted_to..]);
    if total <= budget || candidates.is_empty() {
        return Ok(Fitted { dropped: Vec::new(), total });
    }
    candidates.order_by_key(|(order, index, ..)| (Reverse(*order), *index));

    let mut kept = Kept::undroppable(text, blocks, rules);
    total = count(&kept.whole());
    let (mut dropped, mut recounted) = (Vec::new(), 0);
    for (_, index, middle, middle_tokens) in candidates {
        let (previous, next) = (kept.previous(index), kept.next(index));
        let (left, right) = (kept.tail_up_to(previous), kept.head_from(next));
        let before = left.clone() + kept.separator(previous, Some(index));
        let after = kept.separator(Some(index), next).to_owned() + &right;
        let range = blocks[index].range.clone();
        let (own, with) = match middle {
            Some(middle) => {
                let (head, tail) = (&text[range.start..middle.start], &text[middle.end..range.end]);
                let with = count(&(before + head)) + count(&(tail.to_owned() + &after));
                (count(head) + middle_tokens + count(tail), with + middle_tokens)
            }
            None => (count(&text[range.clone()]), count(&(before + &text[range] + &after))),
        };
        recounted += left.len() + right.len();
        let longer = total + with - count(&(left + kept.separator(previous, next) + &right));
        if longer <= budget {
            total = longer;
            kept.indices.insert(index);
        } else {
            dropped.push((index, own));
        }
        if recounted > FREE_RECOUNT_BYTES + RECOUNTS * text.len() {
            return Err(Diagnostic::error(
                Code::TooLarge,
                "fitting the budget takes more work than the limit",
            )
            .at(&blocks[index].entry.origin, "these blocks run into one another")
            .with_help("give the entry a `tag`, or pass fewer items"));
        }
    }
    dropped.reverse();
    Ok(Fitted { dropped, total })
}

/// Whether the tokenizer always starts a new piece between these two characters, whatever stands
/// around them. It may do so elsewhere too. This relies on the pattern in tokens/split.rs.
fn is_cut(before: char, after: char) -> bool {
    // Letters of Latin, Cyrillic, kana, Chinese and Korean. None of these is a mark or a symbol.
    let is_letter =
        matches!(before, 'а'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣');
    match before {
        '\n' => !after.is_whitespace() && after != '/',
        // `'lL` and `'rE` are contractions, which stay with their word.
        'a'..='z' if after.is_ascii_uppercase() => !matches!(after, 'E' | 'L'),
        'a'..='z' | 'A'..='Z' if after.is_ascii_digit() => true,
        _ => (is_letter || before.is_ascii_alphanumeric()) && " \n.,:，。、".contains(after),
    }
}

fn middle_of(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let own = &text[range.clone()];
    let is_at_cut = |&(at, after): &(usize, char)| {
        own[..at].chars().next_back().is_some_and(|before| is_cut(before, after))
    };
    let (first, _) = own.char_indices().find(is_at_cut)?;
    let (last, _) = own.char_indices().rfind(is_at_cut)?;
    Some(range.start + first..range.start + last)
}

/// The blocks that are in so far.
struct Kept<'a> {
    text: &'a str,
    blocks: &'a [Block],
    rules: &'a [SeparatorRule],
    indices: BTreeSet<usize>,
}

impl<'a> Kept<'a> {
    fn undroppable(text: &'a str, blocks: &'a [Block], rules: &'a [SeparatorRule]) -> Self {
        let indices = (0..blocks.len())
            .filter(|index| blocks[*index].entry.fields.drop_order.is_none())
            .collect();
        Kept { text, blocks, rules, indices }
    }

    fn previous(&self, index: usize) -> Option<usize> {
        self.indices.range(..index).next_back().copied()
    }

    fn next(&self, index: usize) -> Option<usize> {
        self.indices.range(index + 1..).next().copied()
    }

    fn whole(&self) -> String {
        let with_separator = |&index: &usize| {
            [self.separator(self.previous(index), Some(index)), self.text_of(index)]
        };
        self.indices.iter().flat_map(with_separator).collect()
    }

    fn separator(&self, first: Option<usize>, second: Option<usize>) -> &'static str {
        let between = |(first, second): (usize, usize)| {
            SeparatorRule::between(self.rules[first], self.rules[second])
        };
        first.zip(second).map_or("", |pair| between(pair).as_str())
    }

    fn text_of(&self, index: usize) -> &'a str {
        &self.text[self.blocks[index].range.clone()]
    }

    /// From the last cut to the end of this block.
    fn tail_up_to(&self, last: Option<usize>) -> String {
        let backwards = successors(last, |index| self.previous(*index)).flat_map(|index| {
            let separator = self.separator(self.previous(index), Some(index));
            self.text_of(index).chars().rev().chain(separator.chars().rev())
        });
        until_cut(backwards, |after, before| is_cut(before, after)).into_iter().rev().collect()
    }

    /// From the start of this block to the first cut.
    fn head_from(&self, first: Option<usize>) -> String {
        let forwards = successors(first, |index| self.next(*index)).flat_map(|index| {
            self.text_of(index).chars().chain(self.separator(Some(index), self.next(index)).chars())
        });
        until_cut(forwards, is_cut).into_iter().collect()
    }
}

fn until_cut(
    characters: impl Iterator<Item = char>,
    is_cut: impl Fn(char, char) -> bool,
) -> Vec<char> {
    let mut taken: Vec<char> = Vec::new();
    for character in characters {
        if taken.last().is_some_and(|last| is_cut(*last, character)) {
            break;
        }
        taken.push(character);
    }
    taken
}
