//! Compiles the statements that need no other file.

use minijinja::machinery::Instruction::*;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{Expr, Stmt};

use super::generator::{Done, Generator};
use super::names::Names;

impl<'a> Generator<'a> {
    pub fn body(&mut self, body: &[Stmt<'a>]) -> Done {
        body.iter().try_for_each(|statement| {
            let outer = std::mem::replace(&mut self.span, span_of(statement));
            self.statement(statement)?;
            self.span = outer;
            Ok(())
        })
    }

    fn statement(&mut self, statement: &Stmt<'a>) -> Done {
        match statement {
            Stmt::Template(it) => self.body(&it.children)?,
            Stmt::EmitRaw(it) => {
                let range = self.span.start_offset as usize..self.span.end_offset as usize;
                let text = if self.unit.is_jinja() {
                    self.spacing.kept(&self.unit.readable, range)
                } else {
                    it.raw
                };
                if !text.is_empty() {
                    self.unless_extended(|this| {
                        this.add([EmitRaw(text)]);
                        Ok(())
                    })?;
                }
            }
            Stmt::EmitExpr(it) => {
                self.unless_extended(|this| this.expression(&it.expr).map(|()| this.add([Emit])))?
            }
            Stmt::IfCond(it) => {
                self.expression(&it.expr)?;
                self.start_if(it.expr.span());
                self.body(&it.true_body)?;
                if !it.false_body.is_empty() {
                    self.now.code.start_else();
                    self.body(&it.false_body)?;
                }
                self.now.code.end_if();
            }
            Stmt::Set(it) => {
                self.expression(&it.expr)?;
                self.assign(&it.target, true)?;
            }
            Stmt::SetBlock(it) => {
                let outer = std::mem::take(&mut self.now.may_be_extended);
                self.collected(&it.body, it.filter.as_ref())?;
                self.now.may_be_extended = outer;
                self.assign(&it.target, true)?;
            }
            Stmt::FilterBlock(it) => {
                self.collected(&it.body, Some(&it.filter))?;
                self.add([Emit]);
            }
            Stmt::WithBlock(it) => {
                it.assignments.iter().try_for_each(|(_, value)| self.expression(value))?;
                self.add([PushWith]);
                let targets = || it.assignments.iter().map(|(target, _)| target);
                targets().rev().for_each(|target| self.now.code.compile_assignment(target));
                self.in_scope(&Vec::from_iter(targets().flat_map(Names::of_target)), &it.body)?;
                self.add([PopFrame]);
            }
            Stmt::AutoEscape(it) => {
                self.expression(&it.enabled)?;
                self.add([PushAutoEscape, PushWith]);
                self.in_scope(&[], &it.body)?;
                self.add([PopFrame, PopAutoEscape]);
            }
            Stmt::Do(it) => self.call(&it.call, None).map(|()| self.add([DiscardTop]))?,
            Stmt::Continue(_) | Stmt::Break(_) => self.now.code.compile_stmt(statement),
            Stmt::ForLoop(it) => self.for_loop(it)?,
            Stmt::Macro(it) => {
                self.definition(it, Some(it.name))?;
                self.add([StoreLocal(it.name)]);
                self.note_set(it.name, true)?;
            }
            Stmt::CallBlock(it) => {
                self.call(&it.call, Some(&it.macro_decl))?;
                self.add([Emit]);
            }
            Stmt::Block(it) => self.block(it)?,
            Stmt::Extends(it) => self.extends(&it.name)?,
            Stmt::Include(it) => self.include(it)?,
            Stmt::Import(it) => {
                if !matches!(it.name, Expr::Var(_)) {
                    return Err(self.unsupported("an expression after `as`", "write one name"));
                }
                self.import(&it.expr)?;
                self.assign(&it.name, false)?;
            }
            Stmt::FromImport(it) => {
                self.import(&it.expr)?;
                for (name, alias) in &it.names {
                    self.add(
                        [DupTop].into_iter().chain(Names::of_target(name).into_iter().map(GetAttr)),
                    );
                    self.assign(alias.as_ref().unwrap_or(name), false)?;
                }
                self.add([DiscardTop]);
            }
        }
        Ok(())
    }

    /// An error in testing the value on the stack is told at `span`.
    pub fn start_if(&mut self, span: Span) {
        self.now.code.push_span(span);
        self.now.code.start_if();
        self.now.code.pop_span();
    }

    pub fn in_scope(&mut self, own: &[&'a str], body: &[Stmt<'a>]) -> Done {
        self.open(own, body);
        self.body(body)?;
        self.now.scopes.pop();
        Ok(())
    }

    /// Leaves the text of a body on the stack.
    fn collected(&mut self, body: &[Stmt<'a>], filter: Option<&Expr<'a>>) -> Done {
        self.add([PushWith]);
        self.capture();
        self.now.collecting += 1;
        self.in_scope(&[], body)?;
        self.now.collecting -= 1;
        self.add([EndCapture]);
        filter.map_or(Ok(()), |filter| self.expression(filter))?;
        self.add([PopFrame]);
        Ok(())
    }
}

fn span_of(statement: &Stmt<'_>) -> Span {
    macro_rules! of_any {
        ($($kind:ident)+) => { match statement { $(Stmt::$kind(it) => it.span(),)+ } };
    }
    of_any!(Template EmitExpr EmitRaw ForLoop IfCond WithBlock Set SetBlock AutoEscape FilterBlock
        Block Import FromImport Extends Include Macro CallBlock Continue Break Do)
}
