//! From one source to the files of every coding agent: gather the texts, lay them out, write them.

mod allowed;
mod bundle;
mod clone_record;
mod conflicts;
mod content;
mod copies;
mod fingerprint;
mod folders;
mod forms;
mod gather;
mod home_folders;
mod home_plan;
mod layout;
mod linked_folders;
mod lock;
mod plan;
mod private_plan;
mod recorder;
mod repository;
mod skill_targets;
mod sources;
mod substance;
mod team_sources;
mod tree;
mod unlisted;
pub mod write;

pub use allowed::{Allowed, allows_for_all, can_be_allowed};
pub use content::{Attachment, BuildContent, ComposedSource, MadeOf, Output, Passage};
pub use gather::{Gathered, gather, is_for, overlays_of};

pub use layout::{NOTICE, SCOPE_OPENING};

pub use copies::copied_by;
pub use fingerprint::with_plain_line_ends;
pub use home_folders::HomeFolders;
pub use home_plan::{plan_home, user_workspace};
pub use lock::{LOCK_FILE, Lockfile};
pub use plan::{BuildPlan, plan};
pub use private_plan::plan_private;
pub use repository::added_names;
pub use sources::{ListedSource, attached_to, ensure_skill_fits, sources};
pub use substance::are_alike;
pub use tree::Tree;
pub use unlisted::SOURCE_FOLDERS;
