//! The parts of the prompt that a body's system text holds already, as when promptc wrote it.

use foldhash::{HashMap, HashSet};

use super::gemini_shape::{INSTRUCTION_KEYS, SDK_SETTINGS};
use super::json::string;
use super::request::{Object, reread};
use super::system_text::is_system;
use crate::compose::Prompt;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::order::Order;
use crate::syntax::{Node, Value};

const GAP: &str = "\n\n";
const SYSTEM_KEYS: [&str; 2] = ["system", "instructions"];
const CHAT_KEYS: [&str; 2] = ["messages", "input"];
const TEXT_KEYS: [&str; 3] = ["text", "content", "parts"];

pub(super) enum Held {
    Nothing,
    /// The body without those parts, so that the whole prompt can go in, in its own order.
    Part(Node),
    All,
}

/// `keys` are those of the body in which its API reads system text.
pub(super) fn in_body(prompt: &Prompt, request: &Node, keys: &[&str]) -> Result<Held> {
    let mut search = Search::default();
    for (_, run) in prompt.runs() {
        search.runs.entry(first_paragraph(run)).or_default().push(run);
    }
    // Of two that start alike, the longer may hold the shorter.
    search.runs.values_mut().for_each(|runs| runs.order_by_key(|run| usize::MAX - run.len()));
    let rest = search.table(request, keys)?;
    Ok(match rest {
        Rest::Same => Held::Nothing,
        _ if prompt.runs().all(|(_, run)| search.found.contains(run)) => Held::All,
        rest => {
            search.refuse_stale_text(prompt)?;
            let json = rest.json(request).unwrap_or_else(|| "{}".into());
            Held::Part(reread(&json)?)
        }
    })
}

#[derive(Default)]
struct Search<'a> {
    /// By their first paragraph.
    runs: HashMap<&'a str, Vec<&'a str>>,
    found: HashSet<&'a str>,
    /// Whether the body has system text that is not the prompt's.
    has_other_text: bool,
}

/// What is left of a value without the prompt's text.
enum Rest {
    Same,
    Json(String),
    Nothing,
}

impl Rest {
    fn json(self, node: &Node) -> Option<String> {
        match self {
            Rest::Same => Some(node.origin.written().to_owned()),
            Rest::Json(json) => Some(json),
            Rest::Nothing => None,
        }
    }
}

impl Search<'_> {
    /// Other text beside the fixed blocks may be what an earlier render filled in for another
    /// request. Nothing tells that from the caller's own, so it can be neither kept nor dropped.
    fn refuse_stale_text(&self, prompt: &Prompt) -> Result<()> {
        let mut missing = prompt.runs().filter(|(_, run)| !self.found.contains(run));
        let filled = missing.find_map(|(run, _)| run.iter().find(|it| it.entry.takes_values()));
        let Some(block) = filled.filter(|_| self.has_other_text) else { return Ok(()) };
        let message = "the body seems to hold this prompt already, filled in with other values";
        Err(Diagnostic::error(Code::PromptNotDelivered, message)
            .at(&block.entry.origin, "the body may have an earlier text of this entry")
            .with_help("pass your own request, and not the body that an earlier render gave"))
    }

    fn table(&mut self, node: &Node, keys: &[&str]) -> Result<Rest> {
        let (mut object, mut is_changed) = (Object::of(Some(node), "a request body")?, false);
        for member in node.members().iter().filter(|member| keys.contains(&member.name())) {
            let (key, inner) = (member.name(), &member.node);
            let rest = match &inner.value {
                Value::Table(_) if key == SDK_SETTINGS => self.table(inner, &INSTRUCTION_KEYS)?,
                Value::List(items) if CHAT_KEYS.contains(&key) => self.list(items, is_system)?,
                _ if [&SYSTEM_KEYS[..], &INSTRUCTION_KEYS, &TEXT_KEYS].concat().contains(&key) => {
                    self.value(inner)?
                }
                _ => Rest::Same,
            };
            match rest {
                Rest::Same => continue,
                Rest::Json(json) => object.set(key, json),
                Rest::Nothing if TEXT_KEYS.contains(&key) => return Ok(Rest::Nothing),
                Rest::Nothing if CHAT_KEYS.contains(&key) => object.set(key, "[]".into()),
                Rest::Nothing => object.remove(key),
            }
            is_changed = true;
        }
        Ok(if is_changed { Rest::Json(object.write()) } else { Rest::Same })
    }

    fn value(&mut self, node: &Node) -> Result<Rest> {
        match &node.value {
            Value::Text(text) => Ok(self.text(text)),
            Value::List(items) => self.list(items, |_| true),
            Value::Table(_) => self.table(node, &TEXT_KEYS),
            _ => Ok(Rest::Same),
        }
    }

    fn list(&mut self, items: &[Node], is_searched: fn(&Node) -> bool) -> Result<Rest> {
        let (mut kept, mut is_changed, mut follows_a_gap) = (Vec::new(), false, false);
        for item in items {
            let rest = match item.get("cachePoint") {
                // Bedrock's breakpoint is an item of its own, and goes with its text.
                Some(_) if follows_a_gap => Rest::Nothing,
                _ if is_searched(item) => self.value(item)?,
                _ => Rest::Same,
            };
            is_changed |= !matches!(rest, Rest::Same);
            follows_a_gap = matches!(rest, Rest::Nothing);
            kept.extend(rest.json(item));
        }
        Ok(match (is_changed, kept.is_empty()) {
            (false, _) => Rest::Same,
            (true, true) => Rest::Nothing,
            (true, false) => Rest::Json(format!("[{}]", kept.join(","))),
        })
    }

    /// Only whole paragraphs count: a short prompt can be part of a sentence by chance.
    fn text(&mut self, text: &str) -> Rest {
        let (mut kept, mut is_changed, mut rest) = (Vec::new(), false, text.trim_end());
        while !rest.is_empty() {
            let paragraph = first_paragraph(rest);
            let is_next = |run: &&&str| {
                rest.strip_prefix(**run)
                    .is_some_and(|after| after.is_empty() || after.starts_with(GAP))
            };
            let run = self.runs.get(paragraph).and_then(|runs| runs.iter().find(is_next)).copied();
            self.found.extend(run);
            is_changed |= run.is_some();
            kept.extend(run.is_none().then_some(paragraph));
            rest = rest.get(run.unwrap_or(paragraph).len() + GAP.len()..).unwrap_or_default();
        }
        self.has_other_text |= !kept.is_empty();
        match (is_changed, kept.is_empty()) {
            (false, _) => Rest::Same,
            (true, true) => Rest::Nothing,
            (true, false) => Rest::Json(string(&kept.join(GAP))),
        }
    }
}

fn first_paragraph(text: &str) -> &str {
    text.split(GAP).next().unwrap_or_default()
}
