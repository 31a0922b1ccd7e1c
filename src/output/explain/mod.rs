//! Where each entry came from, what it costs, and why one is missing.

mod detail;
mod json;
mod layers;
mod overview;
mod rows;

pub use rows::Explanation;

use crate::output::{Look, Page};

impl Explanation<'_> {
    pub fn view(&self, look: Look) -> String {
        let mut page = Page::new(look);
        if self.is_chosen {
            for row in &self.rows {
                detail::write(&mut page, self.prompt, row);
            }
        } else {
            layers::write(&mut page, &self.prompt.steps);
            overview::write(&mut page, self);
        }
        page.finish()
    }
}
