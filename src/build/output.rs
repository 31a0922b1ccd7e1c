//! One file that a build means to write.

use std::path::PathBuf;
use std::sync::Arc;

use crate::origin::Origin;

#[derive(Clone, Debug)]
pub struct Output {
    /// From the workspace. It comes from the repository's files, so it is not to be trusted.
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
    pub is_executable: bool,
    /// The files that its text belongs in, as users see them.
    pub sources: Vec<String>,
    /// What asked for a file at this path.
    pub origin: Origin,
}
