//! Stored conversations: reading one, and laying overlays over it.

mod stored;

pub use stored::{
    BASE_FILE, Conversation, EVENTS_FILE, StoredFile, StoredStep, refuse_retired_key,
};
