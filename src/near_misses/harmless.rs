//! The sets of names that one stack has been given, and in which no near miss was found.
//! An application sends new values under the same names, so few requests need the search.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::names::Names;
use crate::cache::{BoundedCache, CacheKey};
use crate::limits;
use crate::syntax::Node;
use crate::template::{Given, HostFields, Runtime};

pub struct HarmlessNames {
    followed: OnceLock<Followed>,
    known: BoundedCache<()>,
}

/// The variables and fields that have fields to miss. The search looks into no other table.
#[derive(Default)]
struct Followed(HashMap<String, Followed>);

impl Default for HarmlessNames {
    fn default() -> Self {
        let known = BoundedCache::new(limits::HARMLESS_NAME_BYTES);
        HarmlessNames { followed: OnceLock::new(), known }
    }
}

impl HarmlessNames {
    pub(super) fn holds(&self, runtime: &Runtime) -> bool {
        let key = self.followed.get().map(|followed| key_of(runtime, followed));
        key.is_some_and(|key| self.known.get(key.bytes()).is_some())
    }

    pub(super) fn add(&self, runtime: &Runtime, all: &Names<'_>) {
        let key = key_of(runtime, self.followed.get_or_init(|| Followed::among(all)));
        self.known.insert(key.bytes(), (), 0);
    }
}

impl Followed {
    fn among(level: &Names<'_>) -> Self {
        let tables = level.iter().filter(|(_, name)| !name.fields.is_empty());
        Followed(tables.map(|(key, it)| ((*key).to_owned(), Followed::among(&it.fields))).collect())
    }
}

/// `None` follows every table.
type Level<'a> = Option<&'a Followed>;

/// `None` if the search does not look into this one.
fn below<'a>(level: Level<'a>, name: &str) -> Option<Level<'a>> {
    level.map_or(Some(None), |level| level.0.get(name).map(Some))
}

fn key_of(runtime: &Runtime, followed: &Followed) -> CacheKey {
    // A dotted name gives any table a field to miss.
    let top =
        (!runtime.vars.iter().any(|flag| flag.name.written().contains('.'))).then_some(followed);
    let mut key = CacheKey::default();
    key.add_mark(runtime.is_typed.into());
    for flag in &runtime.vars {
        key.add_text(flag.name.written());
        match (&flag.given, below(top, flag.name.written())) {
            (Given::Value(node), Some(level)) => add_members(&mut key, node, level),
            (Given::Host(data), Some(level)) => add_fields(&mut key, data.fields(), level),
            _ => {}
        }
        key.end_list();
    }
    key
}

fn add_members(key: &mut CacheKey, node: &Node, level: Level<'_>) {
    let members = Some(node.members()).filter(|all| all.len() <= limits::REQUEST_ITEMS);
    for member in members.unwrap_or_default() {
        key.add_text(member.name());
        if let Some(level) = below(level, member.name()) {
            add_members(key, &member.node, level);
        }
        key.end_list();
    }
}

fn add_fields(key: &mut CacheKey, fields: HostFields<'_>, level: Level<'_>) {
    for (name, inner) in fields.iter().take_while(|_| fields.count() <= limits::REQUEST_ITEMS) {
        key.add_text(name);
        if let Some(level) = below(level, name) {
            add_fields(key, inner, level);
        }
        key.end_list();
    }
}
