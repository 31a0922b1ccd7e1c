//! One item of a `for_each`, which templates see as `item`, and its place, which they see as `loop`.

use std::sync::Arc;

use minijinja::value::{Enumerator, Object, Value};

pub const ITEM: &str = "item";
pub const LOOP: &str = "loop";

/// The place is that in the whole list, whichever items are left out later.
#[derive(Debug)]
pub struct Item {
    list: Arc<[Value]>,
    index: usize,
}

impl Item {
    /// Each is what a template sees as `loop`.
    pub fn all_in(list: Vec<Value>) -> impl Iterator<Item = Value> {
        let list: Arc<[Value]> = list.into();
        (0..list.len())
            .map(move |index| Value::from_object(Item { list: Arc::clone(&list), index }))
    }

    pub(super) fn value(&self) -> Option<Value> {
        self.list.get(self.index).cloned()
    }
}

impl Object for Item {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        let (index, length) = (self.index, self.list.len());
        Some(match name {
            "index" => (index + 1).into(),
            "index0" => index.into(),
            "revindex" => (length - index).into(),
            "revindex0" => (length - index - 1).into(),
            "first" => (index == 0).into(),
            "last" => (index + 1 == length).into(),
            "length" => length.into(),
            "previtem" => self.list.get(index.checked_sub(1)?)?.clone(),
            "nextitem" => self.list.get(index + 1)?.clone(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&["index", "index0", "revindex", "revindex0", "first", "last", "length"])
    }
}
