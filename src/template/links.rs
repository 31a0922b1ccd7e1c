//! How the text of a template divides into units that load one another as it runs.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use minijinja::{Environment, Error};

use super::sandbox::linked::{LinkedProgram, Route, Routes, Unit, Variant, normalised};
use super::sandbox::program::Rendered;
use super::sandbox::scope::Scope;
use crate::diagnostic::Diagnostic;

pub struct Links {
    routes: Arc<Routes>,
    /// Where each unit stands in the template's text.
    starts: Vec<usize>,
    /// The unit that a run starts with.
    main: usize,
    /// Later runs nearly always want what the first did.
    program: OnceLock<(Variant, Arc<LinkedProgram>)>,
}

/// What the tags name, in any branch. A computed name counts only by how it starts.
#[derive(Default)]
pub struct Named {
    pub units: IndexSet<usize>,
    /// Each with the place of the name in the template's text.
    pub faults: Vec<(Diagnostic, Range<usize>)>,
}

impl Links {
    pub fn new(routes: Routes, starts: Vec<usize>, main: usize) -> Self {
        Links { routes: Arc::new(routes), starts, main, program: OnceLock::new() }
    }

    pub fn run(
        &self,
        variant: Variant,
        environment: &Environment<'_>,
        scope: &Arc<Scope>,
    ) -> Result<Rendered, Error> {
        let done = self.program(variant)?.run(&self.routes, self.main, environment, scope)?;
        Ok(self.finished(done))
    }

    /// `None` if it needs MiniJinja.
    pub fn run_plain(&self, variant: Variant, scope: &Arc<Scope>, fuel: u64) -> Option<Rendered> {
        let done = self.program(variant).ok()?.run_plain(&self.routes, self.main, scope, fuel)?;
        Some(self.finished(done))
    }

    fn program(&self, variant: Variant) -> Result<Arc<LinkedProgram>, Error> {
        if let Some((_, program)) = self.program.get().filter(|(known, _)| *known == variant) {
            return Ok(Arc::clone(program));
        }
        let program = LinkedProgram::of(&self.routes.units, variant)?;
        _ = self.program.set((variant, Arc::clone(&program)));
        Ok(program)
    }

    fn finished(&self, mut done: Rendered) -> Rendered {
        // Any other entry keeps the indentation of its first line.
        if self.routes.units[self.main].is_jinja() {
            done.text.drain(..done.text.len() - done.text.trim_start().len());
        }
        done
    }

    /// Where the unit that an error names stands in the template's text.
    pub fn range_of(&self, name: &str) -> Option<Range<usize>> {
        let unit = self.routes.units.iter().find(|unit| unit.name == name)?;
        Some(self.starts[unit.index]..self.starts[unit.index] + unit.written.len())
    }

    pub fn starts_unit(&self, offset: usize) -> bool {
        self.starts.contains(&offset)
    }

    /// The variables and functions that any unit reads and does not set.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.routes.units.iter().flat_map(|unit| &unit.survey.names)
    }

    /// The same for a text that has grown, with no change to its tags. `moved` gives the new
    /// place of the byte at an offset, with what was put before it.
    pub fn grown(&self, text: &str, moved: impl Fn(usize) -> usize) -> Links {
        let grown = |unit: &Unit| {
            let start = self.starts[unit.index];
            let written = &text[moved(start)..moved(start + unit.written.len() + 1) - 1];
            Unit::new(unit.index, written.into(), unit.folder).with(Arc::clone(&unit.survey))
        };
        let units = self.routes.units.iter().map(grown).collect();
        let routes = Routes { units, folders: self.routes.folders.clone() };
        Links::new(routes, self.starts.iter().map(|start| moved(*start)).collect(), self.main)
    }

    pub fn named(&self) -> Named {
        let Routes { units, folders } = &*self.routes;
        let own = units.iter().filter(|unit| !unit.is_jinja()).map(|unit| unit.index);
        let first = [self.main].into_iter().chain(own).chain(folders.iter().map(|it| it.first));
        let (mut named, mut next) = (Named { units: first.collect(), ..Named::default() }, 0);
        while let Some(unit) = named.units.get_index(next).map(|index| &units[*index]) {
            next += 1;
            let Some(folder) = unit.folder.map(|folder| &folders[folder]) else { continue };
            for reference in &unit.survey.references {
                let fault = match folder.find(&reference.name, false) {
                    Ok(None) if !reference.may_be_missing => folder.missing(&[&reference.name]),
                    Err(fault) => fault,
                    Ok(found) => {
                        named.units.extend(found);
                        continue;
                    }
                };
                named.faults.push((fault, self.in_text(unit, &reference.range)));
            }
            for (opening, tag) in &unit.survey.openings {
                // With a letter after it, a `/` at its end stays.
                let Some(opening) = normalised(&format!("{opening}x")) else { continue };
                let opening = &opening[..opening.len() - 1];
                for (_, route) in folder.routes.iter().filter(|(name, _)| name.starts_with(opening))
                {
                    match route {
                        Route::File(found) => _ = named.units.insert(*found),
                        Route::Refused(fault) => {
                            named.faults.push((Diagnostic::clone(fault), self.in_text(unit, tag)));
                        }
                        Route::Missing => {}
                    }
                }
            }
        }
        named
    }

    /// Where each unit that a tag names starts in the template's text.
    pub fn starts_of_parts(&self) -> Vec<usize> {
        self.named().units.iter().skip(1).map(|unit| self.starts[*unit]).collect()
    }

    /// The filters and tests that do not exist, in the units that a tag names.
    pub fn unknown_names(&self) -> Vec<(Error, Range<usize>)> {
        let Ok(program) = LinkedProgram::of(&self.routes.units, Variant::default()) else {
            return Vec::new();
        };
        let in_unit = |unit: usize| {
            let unit = &self.routes.units[unit];
            let all = program.unknown_names(unit).into_iter();
            all.map(move |(error, range)| (error, self.in_text(unit, &range)))
        };
        self.named().units.into_iter().flat_map(in_unit).collect()
    }

    fn in_text(&self, unit: &Unit, range: &Range<usize>) -> Range<usize> {
        self.starts[unit.index] + range.start..self.starts[unit.index] + range.end
    }
}
