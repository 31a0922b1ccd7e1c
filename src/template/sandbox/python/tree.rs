//! Copies a Jinja file's syntax tree, for what its instructions would no longer show: MiniJinja
//! works out constants by its own rules, and shares one copy of a list that is written out.

use minijinja::Value;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Spanned, UnaryOpKind};

use super::kinds::Result;
use super::literals;
use super::objects::Omitted;
use crate::template::sandbox::refusal;

/// It does nothing, but MiniJinja does not look through it.
pub const UNFOLDED: &str = "<unfolded>";
pub const LOOPED: &str = "<looped>";
pub const LIST: &str = "<own-list>";
/// It takes a list of keys and values in turns.
pub const DICT: &str = "<own-dict>";

/// Builds a node of the tree in the place of `$old`.
macro_rules! node {
    ($variant:path, $old:expr, $name:ident { $($fields:tt)* }) => {
        $variant(Spanned::new(ast::$name { $($fields)* }, $old.span()))
    };
}

/// The text that the tree was parsed from.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a str);

impl Source<'_> {
    pub fn expression<'a>(self, old: &Expr<'a>) -> Result<Expr<'a>> {
        let new = |old| self.expression(old);
        let optional =
            |old: &Option<Expr<'a>>| old.as_ref().map(|old| self.expression(old)).transpose();
        Ok(match old {
            Expr::Var(it) => node!(Expr::Var, it, Var { id: it.id }),
            Expr::Const(it) => {
                node!(Expr::Const, it, Const { value: self.constant(&it.value, it.span())? })
            }
            Expr::List(_) => through(LIST, self.read_only(old)?),
            Expr::Tuple(it) => node!(Expr::Tuple, it, Tuple { items: self.all(&it.items)? }),
            Expr::Map(it) => {
                let in_turns = it.keys.iter().zip(&it.values).flat_map(|(key, item)| [key, item]);
                through(DICT, node!(Expr::List, it, List { items: self.all(in_turns)? }))
            }
            Expr::UnaryOp(it) => {
                let op =
                    if let UnaryOpKind::Not = it.op { UnaryOpKind::Not } else { UnaryOpKind::Neg };
                node!(Expr::UnaryOp, it, UnaryOp { op, expr: unfolded(new(&it.expr)?) })
            }
            Expr::BinOp(it) => {
                if let BinOpKind::Pow = it.op {
                    ensure_plain_power(it)?;
                }
                let right = if let BinOpKind::In = it.op {
                    self.read_only(&it.right)?
                } else {
                    new(&it.right)?
                };
                node!(Expr::BinOp, it, BinOp { op: it.op, left: unfolded(new(&it.left)?), right })
            }
            Expr::Compare(it) => {
                let link = |old: &ast::CompareOp<'a>| {
                    Ok(ast::CompareOp { op: old.op, expr: self.expression(&old.expr)? })
                };
                let ops = it.ops.iter().map(link).collect::<Result<_>>()?;
                node!(Expr::Compare, it, Compare { expr: unfolded(new(&it.expr)?), ops })
            }
            Expr::IfExpr(it) => {
                let omitted =
                    || node!(Expr::Const, it, Const { value: Value::from_object(Omitted) });
                let false_expr = Some(optional(&it.false_expr)?.unwrap_or_else(omitted));
                node!(
                    Expr::IfExpr,
                    it,
                    IfExpr {
                        test_expr: new(&it.test_expr)?,
                        true_expr: new(&it.true_expr)?,
                        false_expr
                    }
                )
            }
            Expr::Slice(it) => {
                let (start, stop, step) =
                    (optional(&it.start)?, optional(&it.stop)?, optional(&it.step)?);
                node!(Expr::Slice, it, Slice { expr: new(&it.expr)?, start, stop, step })
            }
            Expr::Filter(it) => node!(
                Expr::Filter,
                it,
                Filter {
                    name: it.name,
                    expr: optional(&it.expr)?,
                    args: self.arguments(&it.args)?
                }
            ),
            Expr::Test(it) if self.is_before_minus(it) => {
                let message = format!("`-` straight after `is {}` is not supported", it.name);
                let help = "put the argument, or the whole test, in brackets";
                return Err(refusal::mistake_at(Some(it.span()), message, help));
            }
            Expr::Test(it) => node!(
                Expr::Test,
                it,
                Test { name: it.name, expr: new(&it.expr)?, args: self.arguments(&it.args)? }
            ),
            Expr::GetAttr(it) => {
                node!(Expr::GetAttr, it, GetAttr { expr: new(&it.expr)?, name: it.name })
            }
            Expr::GetItem(it) => node!(
                Expr::GetItem,
                it,
                GetItem { expr: new(&it.expr)?, subscript_expr: new(&it.subscript_expr)? }
            ),
            Expr::Call(it) => Expr::Call(self.call(it)?),
        })
    }

    /// For where nothing can change a list.
    pub fn read_only<'a>(self, old: &Expr<'a>) -> Result<Expr<'a>> {
        match old {
            Expr::List(it) => Ok(node!(Expr::List, it, List { items: self.all(&it.items)? })),
            _ => self.expression(old),
        }
    }

    pub fn call<'a>(self, old: &Spanned<ast::Call<'a>>) -> Result<Spanned<ast::Call<'a>>> {
        let args = match (&old.expr, &old.args[..]) {
            (Expr::Var(callee), [CallArg::Pos(items)]) if callee.id == "loop" => {
                vec![CallArg::Pos(through(LOOPED, self.expression(items)?))]
            }
            _ => self.arguments(&old.args)?,
        };
        Ok(Spanned::new(ast::Call { expr: self.expression(&old.expr)?, args }, old.span()))
    }

    pub fn all<'a: 'b, 'b>(
        self,
        old: impl IntoIterator<Item = &'b Expr<'a>>,
    ) -> Result<Vec<Expr<'a>>> {
        old.into_iter().map(|old| self.expression(old)).collect()
    }

    fn arguments<'a>(self, old: &[CallArg<'a>]) -> Result<Vec<CallArg<'a>>> {
        let mut names = foldhash::HashSet::default();
        if let Some(CallArg::Kwarg(name, value)) =
            old.iter().find(|it| matches!(it, CallArg::Kwarg(name, _) if !names.insert(*name)))
        {
            return Err(refusal::mistake_at(
                Some(value.span()),
                format!("`{name}` is given twice"),
                "keep one",
            ));
        }
        let argument = |old: &CallArg<'a>| match old {
            CallArg::Pos(it) => self.expression(it).map(CallArg::Pos),
            CallArg::Kwarg(name, it) => self.expression(it).map(|it| CallArg::Kwarg(name, it)),
            CallArg::PosSplat(it) => {
                self.expression(it).map(|it| CallArg::PosSplat(through(LIST, it)))
            }
            CallArg::KwargSplat(it) => self.expression(it).map(CallArg::KwargSplat),
        };
        old.iter().map(argument).collect()
    }

    /// MiniJinja takes the rest for the test's argument, and Jinja2 subtracts it.
    fn is_before_minus(self, test: &Spanned<ast::Test>) -> bool {
        let rest = self.0.get(test.span().start_offset as usize + test.name.len()..);
        !test.args.is_empty() && rest.is_some_and(|rest| rest.trim_start().starts_with('-'))
    }

    fn constant(self, value: &Value, span: Span) -> Result {
        let written =
            self.0.get(span.start_offset as usize..span.end_offset as usize).unwrap_or_default();
        if value.is_number() && !literals::is_numeral(written) {
            let help = "write no 0 ahead of an integer, and a digit on each side of `.` and `_`";
            return Err(refusal::mistake_at(
                Some(span),
                "Jinja2 does not read this as a number",
                help,
            ));
        } else if value.as_str().is_none() || !written.contains(['\\', '\r']) {
            return Ok(value.clone());
        }
        literals::decoded(written).map(Value::from).map_err(|escape| {
            refusal::mistake_at(
                Some(span),
                format!("the escape `{escape}` is not supported"),
                "write the character itself",
            )
        })
    }
}

fn through<'a>(filter: &'static str, value: Expr<'a>) -> Expr<'a> {
    let span = value.span();
    Expr::Filter(Spanned::new(
        ast::Filter { name: filter, expr: Some(value), args: Vec::new() },
        span,
    ))
}

fn unfolded(operand: Expr<'_>) -> Expr<'_> {
    if operand.as_const().is_some() { through(UNFOLDED, operand) } else { operand }
}

/// Only this may be worked out without fuel, as it can repeat no text or list.
fn is_arithmetic(expression: &Expr) -> bool {
    match expression {
        Expr::Const(it) => it.value.as_str().is_none(),
        Expr::UnaryOp(it) => is_arithmetic(&it.expr),
        Expr::BinOp(it) => {
            !matches!(it.op, BinOpKind::Concat)
                && is_arithmetic(&it.left)
                && is_arithmetic(&it.right)
        }
        _ => false,
    }
}

/// Jinja2 makes 4 of `(-2) ** 2`, but -4 of `(-2) ** n`, as it writes Python without the brackets.
fn ensure_plain_power(power: &Spanned<ast::BinOp>) -> Result<()> {
    let is_negative = |base: Value| base.is_number() && base.to_string().starts_with('-');
    let base = is_arithmetic(&power.left).then(|| power.left.as_const()).flatten();
    if base.is_some_and(is_negative) && !is_arithmetic(&power.right) {
        let message = "a negative constant to a computed power is not supported";
        return Err(refusal::mistake_at(
            Some(power.span()),
            message,
            "`set` a variable to the constant first",
        ));
    }
    Ok(())
}
