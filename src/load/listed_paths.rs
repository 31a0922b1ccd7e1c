//! The files that a list of paths and globs stands for, as in `extends`.

use super::{Session, extends};
use crate::config::Extend;
use crate::diagnostic::{Diagnostics, Result};
use crate::origin::Located;
use crate::source::Found;
use crate::text::Text;

pub fn files_named(
    session: &Session<'_>,
    written: &Located<Text>,
    diagnostics: &mut Diagnostics,
) -> Vec<Found> {
    let extend = Extend { path: written.clone(), after: false, optional: false };
    let hits = extends::resolve(session, &extend).unwrap_or_else(|error| vec![Err(error)]);
    let located =
        |hit: Result<Found>| hit.map_err(|error| error.or_at(&written.origin, "named here"));
    hits.into_iter().filter_map(|hit| diagnostics.ok_or_report(located(hit))).collect()
}
