//! The variables of one prompt: those of its request, over those that its files state.

use std::sync::Arc;

use foldhash::HashMap;
use minijinja::Value;

use super::spelling::holds_spelling;
use crate::origin::Origin;
use crate::template::data::Variable;
use crate::text::Text;

#[derive(Default)]
pub struct Values {
    own: HashMap<Text, Held>,
    /// Many requests share them.
    below: Option<Arc<Values>>,
    /// Whether one holds a number that prints as it was written.
    pub has_spelling: bool,
    /// The request's variables as a Jinja file sees them, if one holds an object.
    pub with_objects: Option<Box<Values>>,
}

pub struct Held {
    pub variable: Variable,
    /// Where it was last set.
    pub origin: Origin,
    /// If not, a large value need not be searched for one.
    pub may_have_spelling: bool,
}

impl Values {
    pub fn over(below: Arc<Values>, count: usize) -> Self {
        let own = HashMap::with_capacity_and_hasher(count, Default::default());
        Values { own, has_spelling: below.has_spelling, below: Some(below), with_objects: None }
    }

    /// The variable that `origin` is about to set, or to set a part of.
    pub fn place(&mut self, name: &str, origin: &Origin) -> &mut Held {
        let held = self.own.entry(origin.source.text.share(name));
        let held = held.and_modify(|held| held.origin = origin.clone()).or_insert_with(|| {
            let earlier = self.below.as_ref().and_then(|below| below.get(name));
            let variable = earlier.cloned().map(Variable::Whole).unwrap_or_default();
            Held { variable, origin: origin.clone(), may_have_spelling: true }
        });
        held.may_have_spelling = true;
        held
    }

    /// Once all are set. Until then, one that was set field by field has no value.
    pub fn close(&mut self) {
        for Held { variable, may_have_spelling, .. } in self.own.values_mut() {
            let value = std::mem::take(variable).into_value();
            self.has_spelling = self.has_spelling || *may_have_spelling && holds_spelling(&value);
            *variable = Variable::Whole(value);
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.with_origin(name).map(|(value, _)| value)
    }

    /// Only if it is set by a request that has objects.
    pub fn as_object(&self, name: &str) -> Option<&Value> {
        let all = self.with_objects.as_ref()?;
        all.own.contains_key(name).then(|| all.get(name))?
    }

    pub fn with_origin(&self, name: &str) -> Option<(&Value, &Origin)> {
        match self.held(name)? {
            Held { variable: Variable::Whole(value), origin, .. } => Some((value, origin)),
            _ => None,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.held(name).is_some()
    }

    /// Whether a file gives it a value.
    pub fn is_stated(&self, name: &str) -> bool {
        self.below.as_ref().is_some_and(|below| below.has(name))
    }

    /// A name may come twice.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let layers = std::iter::successors(Some(self), |values| values.below.as_deref());
        layers.flat_map(|values| values.own.keys().map(Text::as_str))
    }

    fn held(&self, name: &str) -> Option<&Held> {
        self.own.get(name).or_else(|| self.below.as_ref()?.held(name))
    }
}
