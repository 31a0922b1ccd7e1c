//! Every variable and field of one prompt, as a tree: who declares it, sets it and may read it.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::config::Settings;
use crate::limits;
use crate::origin::Origin;
use crate::syntax::Member;
use crate::template::{Given, HostFields, Runtime, Script};

/// All flags count as one giver, after every layer.
pub(super) const FLAGS: usize = usize::MAX;

pub(super) type Names<'a> = IndexMap<&'a str, Name<'a>, foldhash::fast::RandomState>;

#[derive(Default)]
pub(super) struct Name<'a> {
    /// As an input, or as a field of an input's default or example.
    pub declared_at: Option<&'a Origin>,
    pub first_set_at: Option<&'a Origin>,
    /// The layers that set it, numbered in order.
    pub givers: Vec<usize>,
    /// It was first set by an application's request.
    pub is_requested: bool,
    /// The first script that has it as a word, and that word.
    pub written_in: Option<(&'a Script, &'a str)>,
    pub fields: Names<'a>,
}

impl Name<'_> {
    pub fn origin(&self) -> Option<Origin> {
        self.declared_at.or(self.first_set_at).cloned().or_else(|| {
            let (script, word) = self.written_in?;
            Some(script.origin_of(script.code.text.range_of(word)?))
        })
    }
}

/// `None` if the scripts have so many words that no person typed them.
pub(super) fn gather<'a>(
    scripts: &'a [Script],
    settings: &'a Settings,
    runtime: &'a Runtime,
) -> Option<Names<'a>> {
    let (mut all, mut count) = (Names::default(), 0);
    for script in scripts {
        for dotted in script.dotted_words() {
            let mut level = &mut all;
            for word in dotted.split('.').take(limits::NESTING) {
                let name = level.entry(word).or_insert_with(|| {
                    count += 1;
                    Name { written_in: Some((script, word)), ..Name::default() }
                });
                level = &mut name.fields;
            }
            if count > limits::VARIABLE_NAMES {
                return None;
            }
        }
    }
    for (key, input) in &settings.inputs {
        let name = all.entry(key).or_default();
        name.declared_at = Some(&input.origin);
        for sample in input.default.iter().chain(&input.example) {
            declare(&mut name.fields, sample.members());
        }
    }
    let layers = settings
        .vars
        .chunk_by(|one, next| Arc::ptr_eq(&one.key.origin.source, &next.key.origin.source));
    for (number, members) in layers.enumerate() {
        let is_requested = members[0].key.origin.source.is_untrusted;
        Giver { number, is_requested }.set_all(&mut all, members);
    }
    let giver = Giver { number: FLAGS, is_requested: !runtime.is_typed };
    for flag in &runtime.vars {
        let mut level = &mut all;
        for key in flag.name.written().split('.') {
            level = giver.set(level, key, &flag.name);
        }
        match &flag.given {
            Given::Value(node) => giver.set_fields(level, node.members()),
            Given::Host(data) => giver.set_host_fields(level, data.fields(), &flag.name),
            Given::File(..) => {}
        }
    }
    Some(all)
}

fn declare<'a>(level: &mut Names<'a>, members: &'a [Member]) {
    for member in members {
        let name = level.entry(member.name()).or_default();
        name.declared_at = Some(&member.key.origin);
        declare(&mut name.fields, member.node.members());
    }
}

#[derive(Clone, Copy)]
struct Giver {
    number: usize,
    is_requested: bool,
}

impl Giver {
    fn set<'a, 'n>(
        self,
        level: &'n mut Names<'a>,
        key: &'a str,
        origin: &'a Origin,
    ) -> &'n mut Names<'a> {
        let name = level.entry(key).or_default();
        if name.givers.is_empty() {
            (name.first_set_at, name.is_requested) = (Some(origin), self.is_requested);
        }
        if name.givers.last() != Some(&self.number) {
            name.givers.push(self.number);
        }
        &mut name.fields
    }

    fn set_all<'a>(self, level: &mut Names<'a>, members: &'a [Member]) {
        for member in members {
            self.set_fields(
                self.set(level, member.name(), &member.key.origin),
                member.node.members(),
            );
        }
    }

    fn set_fields<'a>(self, level: &mut Names<'a>, members: &'a [Member]) {
        if self.follows(level, members.len()) {
            self.set_all(level, members);
        }
    }

    fn set_host_fields<'a>(self, level: &mut Names<'a>, fields: HostFields<'a>, at: &'a Origin) {
        if self.follows(level, fields.count()) {
            for (key, inner) in fields.iter() {
                self.set_host_fields(self.set(level, key, at), inner, at);
            }
        }
    }

    /// A caller's data can be large, so it is followed only where there is a name to miss.
    fn follows(self, level: &Names<'_>, fields: usize) -> bool {
        let is_data = self.number == FLAGS || self.is_requested;
        !is_data || (!level.is_empty() && fields <= limits::REQUEST_ITEMS)
    }
}
