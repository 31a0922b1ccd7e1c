//! A compiled template. It depends on its text alone, so the process keeps it for all its prompts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use minijinja::machinery::{self, CodeGenerator, Instructions};
use minijinja::{AutoEscape, Environment, Error, Value};

use super::by_text::ByText;
use super::include_tags::{Tag, tags_in};
use super::lines::Lines;
use super::plain::{Plain, Reader};
use super::{folding, instrument, marks, outline, unknown};
use crate::text::Text;

pub const CONDITION_OPENING: &str = "{% if (";
/// About what MiniJinja sets aside for any template or block, and what it adds for a token.
pub const BYTES_PER_BLOCK: usize = 16 * 1024;
const BYTES_PER_TOKEN: usize = 256;

/// A condition runs as a template, which gives it the same strictness and the same fuel.
pub fn as_template(condition: &str) -> Text {
    format!("{CONDITION_OPENING}{condition}) %}}1{{% endif %}}").into()
}

struct Bytecode<'a> {
    main: Instructions<'a>,
    blocks: BTreeMap<&'a str, Instructions<'a>>,
    plain: Option<Plain<'a>>,
    may_recurse: bool,
    has_spelling: bool,
    include_tags: Vec<Tag>,
    /// An estimate of the memory that it takes.
    bytes: usize,
}

pub struct Texts {
    written: String,
    /// What MiniJinja reads, if that is not what was written.
    masked: Option<String>,
}

self_cell::self_cell!(
    pub struct Program {
        owner: Texts,
        #[covariant]
        dependent: Bytecode,
    }
);

pub struct Rendered {
    pub text: String,
    pub fuel_left: u64,
}

impl Program {
    pub fn of_template(template: &str) -> Result<Arc<Program>, Error> {
        static TEMPLATES: LazyLock<ProgramCache> = LazyLock::new(ProgramCache::default);
        TEMPLATES.get_or_compile(template, || Program::compile(template))
    }

    pub fn of_condition(condition: &str) -> Result<Arc<Program>, Error> {
        static CONDITIONS: LazyLock<ProgramCache> = LazyLock::new(ProgramCache::default);
        CONDITIONS.get_or_compile(condition, || {
            // Parsed alone first, so that its errors speak of its own text.
            let is_deep = outline::outline(condition, true)?.is_deep;
            outline::with_stack(is_deep, || machinery::parse_expr(condition).map(drop))?;
            Program::compile(&as_template(condition))
        })
    }

    /// The same, but noting each expression that comes out undefined.
    pub fn traced(&self) -> Result<Program, Error> {
        let has_spelling = self.borrow_dependent().has_spelling;
        Program::compile_with(&self.borrow_owner().written, true, has_spelling)
    }

    /// The filters, tests and functions that do not exist, in any branch.
    pub fn unknown_names(&self) -> Vec<(Error, Range<usize>)> {
        let Bytecode { main, blocks, .. } = self.borrow_dependent();
        unknown::names_in(&Vec::from_iter(blocks.values().chain([main])))
    }

    /// The same, for variables that hold a number with a spelling of its own. It is slower.
    pub fn for_spelled_numbers(&self) -> Result<Arc<Program>, Error> {
        static PROGRAMS: LazyLock<ProgramCache> = LazyLock::new(ProgramCache::default);
        let template = &self.borrow_owner().written;
        PROGRAMS.get_or_compile(template, || Program::compile_with(template, false, true))
    }

    pub fn plain(&self) -> Option<&Plain<'_>> {
        self.borrow_dependent().plain.as_ref()
    }

    pub fn include_tags(&self) -> &[Tag] {
        &self.borrow_dependent().include_tags
    }

    pub fn run(&self, environment: &Environment<'_>, scope: &Value) -> Result<Rendered, Error> {
        let Bytecode { main, blocks, may_recurse, .. } = self.borrow_dependent();
        outline::with_stack(*may_recurse, || {
            let mut text = String::with_capacity(main.source().len());
            let output = &mut machinery::make_string_output(&mut text);
            let (_, state) = machinery::eval(
                environment,
                main,
                scope.clone(),
                blocks,
                output,
                AutoEscape::None,
            )?;
            let fuel_left = state.fuel_levels().map_or(0, |(_, left)| left);
            Ok(Rendered { text, fuel_left })
        })
    }

    fn compile(template: &str) -> Result<Program, Error> {
        Program::compile_with(template, false, false)
    }

    fn compile_with(template: &str, is_traced: bool, has_spelling: bool) -> Result<Program, Error> {
        let masked = marks::masked(template);
        let outline = outline::outline(&masked, false)?;
        let masked = if let Cow::Owned(masked) = masked { Some(masked) } else { None };
        outline::with_stack(outline.is_deep, || {
            Program::try_new(Texts { written: template.to_owned(), masked }, |texts| {
                let template = texts.masked.as_ref().unwrap_or(&texts.written);
                let (tree, constant_bytes) = folding::parse(template)?;
                let mut generator = CodeGenerator::new(folding::TEMPLATE_NAME, template);
                generator.compile_stmt(&tree);
                let (main, mut blocks) = generator.finish();
                let lines = Lines::of(&texts.written);
                let main = instrument::with_checks(&main, &lines, is_traced, has_spelling)?;
                // A copy of an empty block would lose its `required`.
                for block in blocks.values_mut().filter(|block| block.get(0).is_some()) {
                    *block = instrument::with_checks(block, &lines, is_traced, has_spelling)?.code;
                }
                let bytes = (2 + usize::from(texts.masked.is_some())) * template.len()
                    + constant_bytes
                    + outline.tokens * BYTES_PER_TOKEN
                    + (1 + blocks.len()) * BYTES_PER_BLOCK;
                let may_recurse = main.may_recurse || !blocks.is_empty();
                let include_tags = tags_in(template, &lines);
                Ok(Bytecode {
                    main: main.code,
                    blocks,
                    plain: Reader::new(template, &lines, &|it| lines.kept_of(template, it.raw))
                        .read(&tree),
                    may_recurse,
                    has_spelling,
                    include_tags,
                    bytes,
                })
            })
        })
    }
}

#[derive(Default)]
struct ProgramCache(ByText<Program>);

impl ProgramCache {
    fn get_or_compile(
        &self,
        text: &str,
        compile: impl FnOnce() -> Result<Program, Error>,
    ) -> Result<Arc<Program>, Error> {
        self.0.get_or_make(text, || {
            let program = compile()?;
            let bytes = program.borrow_dependent().bytes;
            Ok((program, bytes))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{BYTES_PER_BLOCK, Program, ProgramCache};
    use crate::limits::TEMPLATE_CACHE_BYTES;

    #[test]
    fn a_text_is_compiled_once_until_the_cache_is_full() -> Result<(), minijinja::Error> {
        let cache = ProgramCache::default();
        let get = |text: &str| cache.get_or_compile(text, || Program::compile(text));
        let first = get("{{ a }}")?;
        assert!(Arc::ptr_eq(&first, &get("{{ a }}")?));
        for number in 0..TEMPLATE_CACHE_BYTES / BYTES_PER_BLOCK {
            get(&number.to_string())?;
        }
        assert_eq!(Arc::strong_count(&first), 1);
        Ok(())
    }
}
