//! Stored conversations: reading one, and laying overlays over it.

mod held;
mod merge;
mod stored;

pub use held::leave_out_held;
pub use merge::merge;
pub use stored::{
    BASE_FILE, Conversation, EVENTS_FILE, StoredFile, StoredStep, refuse_retired_key,
};
