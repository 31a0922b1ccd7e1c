//! MiniJinja works out constant expressions while it compiles, with no fuel. A repeated list is
//! the one constant that can be far larger than its text, so each is measured before that.

use minijinja::Error;
use minijinja::machinery::ast::{BinOpKind, Call, Expr, Macro, Stmt};

use super::operands::{arguments, operands};
use super::size::ITEM_BYTES;
use super::{comparing, environment, refusal};
use crate::limits;

pub const TEMPLATE_NAME: &str = "<string>";

/// A syntax tree that is safe to compile, and the bytes in its repeated lists and texts.
pub fn parse(template: &str) -> Result<(Stmt<'_>, usize), Error> {
    let tree = minijinja::machinery::parse(template, TEMPLATE_NAME, environment::syntax())?;
    let mut repeated = Repeated { bytes: 0 };
    repeated.statement(&tree)?;
    Ok((tree, repeated.bytes))
}

struct Repeated {
    bytes: usize,
}

impl Repeated {
    fn block<'a, 'b: 'a>(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr<'b>>,
        body: &[Stmt<'_>],
    ) -> Result<(), Error> {
        self.all(expressions)?;
        body.iter().try_for_each(|statement| self.statement(statement))
    }

    fn all<'a, 'b: 'a>(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr<'b>>,
    ) -> Result<(), Error> {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn statement(&mut self, statement: &Stmt<'_>) -> Result<(), Error> {
        match statement {
            Stmt::Template(it) => self.block([], &it.children),
            Stmt::EmitExpr(it) => self.expression(&it.expr),
            Stmt::ForLoop(it) => {
                self.block([&it.iter], &it.body)?;
                self.block(&it.filter_expr, &it.else_body)
            }
            Stmt::IfCond(it) => {
                self.block([&it.expr], &it.true_body)?;
                self.block([], &it.false_body)
            }
            Stmt::WithBlock(it) => {
                self.block(it.assignments.iter().map(|(_, value)| value), &it.body)
            }
            Stmt::Set(it) => self.expression(&it.expr),
            Stmt::SetBlock(it) => self.block(&it.filter, &it.body),
            Stmt::AutoEscape(it) => self.block([&it.enabled], &it.body),
            Stmt::FilterBlock(it) => self.block([&it.filter], &it.body),
            Stmt::Block(it) => self.block([], &it.body),
            Stmt::Import(it) => self.expression(&it.expr),
            Stmt::FromImport(it) => self.expression(&it.expr),
            Stmt::Extends(it) => self.expression(&it.name),
            Stmt::Include(it) => self.expression(&it.name),
            Stmt::Macro(it) => self.definition(it),
            Stmt::CallBlock(it) => {
                self.call(&it.call)?;
                self.definition(&it.macro_decl)
            }
            Stmt::Do(it) => self.call(&it.call),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => Ok(()),
        }
    }

    fn definition(&mut self, definition: &Macro<'_>) -> Result<(), Error> {
        self.block(&definition.defaults, &definition.body)
    }

    fn call(&mut self, call: &Call<'_>) -> Result<(), Error> {
        self.all(arguments(&call.args).chain([&call.expr]))
    }

    fn expression(&mut self, expression: &Expr<'_>) -> Result<(), Error> {
        self.all(operands(expression))?;
        let Expr::BinOp(it) = expression else { return Ok(()) };
        match (&it.op, &it.left, &it.right) {
            (BinOpKind::Mul, ..) => self.count(expression),
            // No check sees what is worked out here.
            (
                BinOpKind::Lt | BinOpKind::Lte | BinOpKind::Gt | BinOpKind::Gte,
                Expr::Const(left),
                Expr::Const(right),
            ) => comparing::ensure_ordered(&left.value, &right.value),
            _ => Ok(()),
        }
    }

    fn count(&mut self, product: &Expr<'_>) -> Result<(), Error> {
        let constant = product.as_const();
        self.bytes += constant.as_ref().and_then(|value| value.as_str()).map_or(0, str::len);
        let items = constant.as_ref().and_then(|value| value.as_object()?.try_iter());
        for item in items.into_iter().flatten() {
            self.bytes += ITEM_BYTES + item.as_str().map_or(0, str::len);
            if self.bytes > limits::TEMPLATE_VALUE_BYTES {
                return Err(refusal::too_large_at(
                    Some(product.span()),
                    limits::TEMPLATE_VALUE_BYTES,
                ));
            }
        }
        Ok(())
    }
}
