//! What the templates of a prompt need, whatever the values in its request.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use minijinja::Value;

use super::input_types;
use super::sandbox::scope::{OF_MACHINE, PROVIDED, Surroundings};
use super::variables::Stated;
use crate::config::Settings;
use crate::load::{Memo, Session};

/// The first request that needs a part works it out for all others.
pub struct Prepared {
    pub(super) surroundings: OnceLock<Arc<Surroundings>>,
    pub(super) stated: Memo<Arc<Stated>>,
    /// The variables that are declared or read. `None` if a template may read any.
    pub(super) known_names: Memo<Option<Arc<HashSet<String>>>>,
    /// In the order of the settings.
    pub(super) tools: Vec<Memo<Value>>,
}

impl Prepared {
    pub fn new(settings: &Settings) -> Self {
        let (surroundings, stated, known_names) = Default::default();
        let tools = settings.tools.iter().map(|_| Memo::default()).collect();
        Prepared { surroundings, stated, known_names, tools }
    }
}

pub(super) fn surroundings_of(settings: &Settings, session: &Session<'_>) -> Arc<Surroundings> {
    let is_shared = session.snapshot.options.is_for_everyone;
    let is_hidden =
        |name: &str| settings.inputs.contains_key(name) || is_shared && OF_MACHINE.contains(&name);
    let machine = [
        ("os", session.snapshot.options.os_name().map(Value::from)),
        ("cwd", Some(session.files.cwd.to_string_lossy().into())),
        ("workspace", Some(session.snapshot.home().to_string_lossy().into())),
    ];
    let machine = machine.into_iter().filter_map(|(name, value)| Some((name, value?)));
    Arc::new(Surroundings {
        machine: machine.filter(|(name, _)| !is_hidden(name)).collect(),
        hidden: PROVIDED.into_iter().filter(|name| is_hidden(name)).collect(),
        texts: input_types::free_texts(settings),
        files: Arc::clone(&session.snapshot.listed),
        workspace: session.snapshot.home().to_owned(),
    })
}
