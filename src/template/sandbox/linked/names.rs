//! The names that statements read and set, in the order in which Jinja2's compiler meets them.

use indexmap::IndexMap;
use minijinja::machinery::ast::{Call, Expr, Macro, Stmt};

use crate::template::sandbox::operands::{arguments, operands};

/// MiniJinja takes any call of `super` for its own.
pub const SUPER: &str = "<super>";

#[derive(Default)]
pub struct Names<'a> {
    /// Each name, and whether the first that happens to it is that it is set, outside any `if`.
    pub first_set: IndexMap<&'a str, bool>,
    /// Those that are changed in place: `ns.field = …`, `items.append(…)`.
    pub changed: Vec<&'a str>,
    pub has_macro: bool,
    /// It hands its variables on, to another file or to a `scoped` block.
    pub hands_on: bool,
    pub has_block: bool,
    /// Whether it looks into the scopes that the statements open.
    is_deep: bool,
    branches: usize,
}

impl<'a> Names<'a> {
    pub fn of_scope(body: &[Stmt<'a>]) -> Self {
        let mut names = Names::default();
        names.body(body);
        names
    }

    pub fn anywhere_in<'b>(
        expressions: impl IntoIterator<Item = &'b Expr<'a>>,
        body: &[Stmt<'a>],
    ) -> Self
    where
        'a: 'b,
    {
        let mut names = Names { is_deep: true, ..Names::default() };
        names.all(expressions);
        names.body(body);
        names
    }

    pub fn of_target(target: &Expr<'a>) -> Vec<&'a str> {
        let mut names = Names::default();
        names.target(target);
        names.first_set.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect()
    }

    pub fn reads(&self, name: &str) -> bool {
        self.first_set.get(name) == Some(&false)
    }

    fn set(&mut self, name: &'a str) {
        self.first_set.entry(name).or_insert(self.is_deep || self.branches == 0);
    }

    fn target(&mut self, target: &Expr<'a>) {
        match target {
            Expr::Var(it) => self.set(it.id),
            Expr::List(it) => it.items.iter().for_each(|item| self.target(item)),
            Expr::GetAttr(it) => self.change(&it.expr),
            _ => {}
        }
    }

    fn change(&mut self, object: &Expr<'a>) {
        let names = Names::anywhere_in([object], &[]).first_set.into_keys();
        self.changed.extend(names);
        self.expression(object);
    }

    fn body(&mut self, body: &[Stmt<'a>]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    /// A scope of its own, which has these names from its start.
    fn inner<'b>(
        &mut self,
        own: impl IntoIterator<Item = &'b Expr<'a>>,
        reads: &[Expr<'a>],
        body: &[Stmt<'a>],
    ) where
        'a: 'b,
    {
        if self.is_deep {
            own.into_iter().for_each(|target| self.target(target));
            self.all(reads);
            self.body(body);
        }
    }

    fn definition(&mut self, definition: &Macro<'a>) {
        self.has_macro = true;
        self.inner(&definition.args, &definition.defaults, &definition.body);
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        self.hands_on |= matches!(
            statement,
            Stmt::Include(_) | Stmt::Import(_) | Stmt::FromImport(_) | Stmt::Block(_)
        );
        match statement {
            Stmt::Template(it) => self.body(&it.children),
            Stmt::EmitExpr(it) => self.expression(&it.expr),
            Stmt::ForLoop(it) => {
                self.has_macro |= it.recursive;
                self.expression(&it.iter);
                self.inner([&it.target], it.filter_expr.as_slice(), &it.body);
                self.inner([], &[], &it.else_body);
            }
            Stmt::IfCond(it) => {
                self.expression(&it.expr);
                self.branches += 1;
                self.body(&it.true_body);
                self.body(&it.false_body);
                self.branches -= 1;
            }
            Stmt::WithBlock(it) => {
                self.all(it.assignments.iter().map(|(_, value)| value));
                self.inner(it.assignments.iter().map(|(target, _)| target), &[], &it.body);
            }
            Stmt::Set(it) => {
                self.expression(&it.expr);
                self.target(&it.target);
            }
            Stmt::SetBlock(it) => {
                self.all(&it.filter);
                self.inner([], &[], &it.body);
                self.target(&it.target);
            }
            Stmt::AutoEscape(it) => {
                self.expression(&it.enabled);
                self.inner([], &[], &it.body);
            }
            Stmt::FilterBlock(it) => {
                self.expression(&it.filter);
                self.inner([], &[], &it.body);
            }
            Stmt::Block(_) => self.has_block = true,
            Stmt::Import(it) => {
                self.expression(&it.expr);
                self.target(&it.name);
            }
            Stmt::FromImport(it) => {
                self.expression(&it.expr);
                it.names
                    .iter()
                    .for_each(|(name, alias)| self.target(alias.as_ref().unwrap_or(name)));
            }
            Stmt::Extends(it) => self.expression(&it.name),
            Stmt::Include(it) => self.expression(&it.name),
            Stmt::Macro(it) => {
                self.set(it.name);
                self.definition(it);
            }
            Stmt::CallBlock(it) => {
                self.call(&it.call);
                self.definition(&it.macro_decl);
            }
            Stmt::Do(it) => self.call(&it.call),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn all<'b>(&mut self, expressions: impl IntoIterator<Item = &'b Expr<'a>>)
    where
        'a: 'b,
    {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn call(&mut self, call: &Call<'a>) {
        const CHANGING: &str =
            "append clear extend insert pop popitem remove reverse setdefault sort update next";
        match &call.expr {
            Expr::GetAttr(it) if CHANGING.split(' ').any(|name| name == it.name) => {
                self.change(&it.expr)
            }
            callee => self.expression(callee),
        }
        self.all(arguments(&call.args));
    }

    fn expression(&mut self, expression: &Expr<'a>) {
        match expression {
            Expr::Var(it) => {
                _ = self
                    .first_set
                    .entry(if it.id == "super" { SUPER } else { it.id })
                    .or_insert(false)
            }
            Expr::Call(it) => self.call(it),
            _ => self.all(operands(expression)),
        }
    }
}
