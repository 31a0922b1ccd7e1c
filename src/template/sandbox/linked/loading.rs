//! Compiles what reaches other files: `include`, `import`, `from`, `extends` and `block`.

use std::ops::Range;
use std::sync::Arc;

use minijinja::machinery::Instruction::*;
use minijinja::machinery::Instructions;
use minijinja::machinery::ast::{self, Expr, Stmt};
use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, State, Value};

use super::context::{self, Module};
use super::generator::{CONTEXT, Done, Generator, Routine, blocks_of, context_in};
use super::names::{Names, SUPER};
use super::run::{self, Context, Run};
use super::unit::Reference;
use crate::diagnostic::wording::quoted;
use crate::template::sandbox::refusal;

/// The file that this one extends, once it does.
pub const PARENT: &str = "<parent>";
/// The file that a tag has chosen.
const CHOSEN: &str = "<chosen>";

/// What a tag does with the file that it has chosen, and with the context, if it hands one on.
type Load = fn(&mut State<'_, '_>, usize, Option<Arc<Context>>) -> Result<Value, Error>;

impl<'a> Generator<'a> {
    /// Compiles the top of the file, or the block of this name.
    pub fn routine(
        &mut self,
        block: Option<&'a str>,
        body: &[Stmt<'a>],
    ) -> Result<Instructions<'a>, Error> {
        let outer = std::mem::replace(&mut self.now, Routine::new(self.unit, block.is_some()));
        self.act(&[], |state, _| {
            Ok(Run::of(state)?.entering.take().map(Value::from_dyn_object).unwrap_or_default())
        })?;
        self.add([StoreLocal(CONTEXT)]);
        let calls_parent = block.filter(|_| Names::anywhere_in([], body).reads(SUPER));
        if let Some(name) = calls_parent {
            self.parent_block(name.to_owned())?;
        } else if block.is_none() {
            self.add([LoadConst(Value::UNDEFINED), StoreLocal(PARENT)]);
        }
        self.taking_names(|this| this.in_scope(calls_parent.map(|_| SUPER).as_slice(), body))?;
        if self.now.may_be_extended {
            self.act(&[CONTEXT, PARENT], |state, given| match given[1].as_usize() {
                Some(parent) => {
                    run::render_file(state, parent, context_in(given)?).map(Value::from)
                }
                None => Ok("".into()),
            })?;
            self.add([Emit]);
        }
        Ok(std::mem::replace(&mut self.now, outer).finish())
    }

    fn parent_block(&mut self, name: String) -> Done {
        let file = self.unit.index;
        self.act(&[CONTEXT], move |state, given| {
            let context = context_in(given)?;
            let place =
                context.own().lineage.iter().position(|one| *one == file).unwrap_or_default();
            Ok(blocks_of(state, &context)?
                .find(&name, place + 1)
                .map(Value::from_object)
                .unwrap_or_default())
        })?;
        self.add([StoreLocal(SUPER)]);
        Ok(())
    }

    pub fn unless_extended(&mut self, write: impl FnOnce(&mut Self) -> Done) -> Done {
        if !self.now.may_be_extended {
            return write(self);
        }
        self.add([Lookup(PARENT), IsUndefined]);
        self.now.code.start_if();
        write(self)?;
        self.now.code.end_if();
        Ok(())
    }

    pub fn block(&mut self, block: &ast::Block<'a>) -> Done {
        let tag =
            self.unit.readable[self.span.start_offset as usize..].split(['%', '-', '+']).next();
        let is_scoped = tag.and_then(|tag| tag.split_whitespace().nth(2)) == Some("scoped");
        let code = self.routine(Some(block.name), &block.body)?;
        self.blocks.push((block.name, code));
        self.survey.blocks.push(block.name.to_owned());
        let locals = if is_scoped { self.locals() } else { Vec::new() };
        let (name, names, is_required) = (block.name.to_owned(), owned(&locals), block.required);
        let write = |this: &mut Self| {
            this.act(&[&[CONTEXT], &locals[..]].concat(), move |state, given| {
                let mut context = context_in(given)?;
                if is_scoped {
                    context = context.derived(state, None, &names, &given[1..])?;
                }
                let first = blocks_of(state, &context)?.find(&name, 0);
                if is_required && first.as_ref().and_then(context::Block::parent).is_none() {
                    let message = format!("nothing fills the required block {}", quoted(&name));
                    return Err(refusal::mistake(
                        message,
                        "render a file that extends this one, and has that block",
                    ));
                }
                context::call(first, &name, state, &[])
            })?;
            this.add([Emit]);
            Ok(())
        };
        if self.is_at_top() { self.unless_extended(write) } else { write(self) }
    }

    pub fn extends(&mut self, name: &Expr<'a>) -> Done {
        if !self.is_at_top() || !self.unit.is_jinja() {
            return Err(self.unsupported("`extends` here", "it belongs at the top of a .j2 file"));
        }
        self.choose(name, false, false)?;
        self.act(&[CONTEXT, CHOSEN, PARENT], |_, given| {
            if !given[2].is_undefined() {
                return Err(refusal::mistake("a file extends a second one", "keep one `extends`"));
            }
            context_in(given)?.own().lineage.extend(given[1].as_usize());
            Ok(given[1].clone())
        })?;
        self.add([StoreLocal(PARENT)]);
        self.now.may_be_extended = true;
        Ok(())
    }

    pub fn include(&mut self, include: &ast::Include<'a>) -> Done {
        self.choose(&include.name, true, include.ignore_missing)?;
        let has_context = self.stated_context(&include.name) != Some(false);
        // Jinja2 writes that text past whatever collects it.
        if !has_context && self.now.collecting > 0 {
            let what = "an include `without context` in a macro, `call`, `set`, `filter` or recursive loop";
            return Err(self.unsupported(what, "remove `without context`"));
        }
        self.load(has_context, |state, file, context| {
            let context = context.unwrap_or_else(|| Context::new(None, file));
            run::render_file(state, file, context).map(Value::from)
        })?;
        self.add([Emit]);
        Ok(())
    }

    /// Leaves the module on the stack.
    pub fn import(&mut self, name: &Expr<'a>) -> Done {
        self.choose(name, false, false)?;
        self.load(self.stated_context(name) == Some(true), |state, file, context| {
            if let Some(context) = context {
                return Module::load(state, file, context);
            } else if let Some(known) = Run::of(state)?.modules.get(&file) {
                return Ok(known.clone());
            }
            let module = Module::load(state, file, Context::new(None, file))?;
            Run::of(state)?.modules.insert(file, module.clone());
            Ok(module)
        })
    }

    /// MiniJinja reads `with context` and `without context`, and keeps neither.
    fn stated_context(&self, name: &Expr<'a>) -> Option<bool> {
        let rest = self
            .unit
            .readable
            .get(name.span().end_offset as usize..self.span.end_offset as usize)?;
        let words = Vec::from_iter(
            rest.split(|next: char| next.is_whitespace() || ",)".contains(next))
                .filter(|it| !it.is_empty()),
        );
        words.windows(2).find_map(|pair| match pair {
            [word @ ("with" | "without"), "context"] => Some(*word == "with"),
            _ => None,
        })
    }

    fn load(&mut self, has_context: bool, work: Load) -> Done {
        let locals = if has_context { self.locals() } else { Vec::new() };
        let names = owned(&locals);
        self.act(&[&[CONTEXT, CHOSEN], &locals[..]].concat(), move |state, given| {
            let Some(file) = given[1].as_usize() else { return Ok("".into()) };
            let derived = || context_in(given)?.derived(state, Some(file), &names, &given[2..]);
            let context = has_context.then(derived).transpose()?;
            work(state, file, context)
        })
    }

    /// Sets `CHOSEN`. In promptc's own templates, the includer has put the file's number in the tag.
    fn choose(&mut self, name: &Expr<'a>, takes_list: bool, may_be_missing: bool) -> Done {
        self.expression(name)?;
        self.add([StoreLocal(CHOSEN)]);
        let Some(folder) = self.unit.folder else { return Ok(()) };
        let is_computed = !self.note_written_out(name, may_be_missing);
        if is_computed && self.survey.computed_at.is_none() {
            self.survey.computed_at =
                Some(self.span.start_offset as usize..self.span.end_offset as usize);
        }
        self.act(&[CHOSEN], move |state, given| {
            let choices = match &given[0] {
                list if takes_list && list.kind() == ValueKind::Seq => {
                    Vec::from_iter(list.try_iter()?)
                }
                one if one.is_undefined() => return Err(ErrorKind::UndefinedError.into()),
                one => vec![one.clone()],
            };
            let not_text =
                || refusal::mistake("the name of a file must be text", "put it in quotes");
            let names = choices
                .iter()
                .filter(|it| !it.is_undefined())
                .map(|it| it.as_str().ok_or_else(not_text));
            let names = names.collect::<Result<Vec<_>, _>>()?;
            state.consume_fuel(names.iter().map(|name| 1 + name.len() as u64 / 8).sum())?;
            let folder = &Run::of(state)?.routes.folders[folder];
            for name in &names {
                if let Some(file) = folder.find(name, is_computed).map_err(run::failure)? {
                    return Ok(file.into());
                }
            }
            if may_be_missing {
                Ok(Value::UNDEFINED)
            } else {
                Err(run::failure(folder.missing(&names)))
            }
        })?;
        self.add([StoreLocal(CHOSEN)]);
        Ok(())
    }

    /// Returns whether every name that it can give is written out.
    fn note_written_out(&mut self, name: &Expr<'a>, may_be_missing: bool) -> bool {
        let (all, may_be_missing) = match name {
            Expr::Const(it) if let Some(name) = it.value.as_str() => {
                let range = it.span().start_offset as usize..it.span().end_offset as usize;
                self.survey.references.push(Reference {
                    name: name.to_owned(),
                    range,
                    may_be_missing,
                });
                return true;
            }
            Expr::List(it) => (Vec::from_iter(&it.items), true),
            Expr::Tuple(it) => (Vec::from_iter(&it.items), true),
            Expr::IfExpr(it) => {
                (Vec::from_iter(it.false_expr.iter().chain([&it.true_expr])), may_be_missing)
            }
            _ => {
                self.survey.openings.extend(opening_of(name));
                return false;
            }
        };
        all.into_iter().filter(|one| !self.note_written_out(one, may_be_missing)).count() == 0
    }
}

/// The text that a name starts with, such as `models/` in `"models/" ~ model`.
fn opening_of(name: &Expr<'_>) -> Option<(String, Range<usize>)> {
    match name {
        Expr::BinOp(it) => opening_of(&it.left),
        Expr::Filter(it) if it.name == "format" => opening_of(it.expr.as_ref()?),
        Expr::Const(it) => {
            let opening = it.value.as_str()?.split('%').next().filter(|it| !it.is_empty())?;
            Some((
                opening.to_owned(),
                it.span().start_offset as usize..it.span().end_offset as usize,
            ))
        }
        _ => None,
    }
}

fn owned(names: &[&str]) -> Vec<Arc<str>> {
    names.iter().map(|name| Arc::from(*name)).collect()
}
