//! Copies the statements of a Jinja file, each with its expressions as `tree.rs` makes them.

use minijinja::machinery::ast::{self, Expr, Spanned, Stmt};

use super::kinds::Result;
use super::tree::{Source, node};

impl Source<'_> {
    pub fn statement<'a>(self, old: &Stmt<'a>) -> Result<Stmt<'a>> {
        let (new, kept) = (|old| self.expression(old), |old| self.read_only(old));
        let optional =
            |old: &Option<Expr<'a>>| old.as_ref().map(|old| self.expression(old)).transpose();
        Ok(match old {
            Stmt::Template(it) => {
                node!(Stmt::Template, it, Template { children: self.body(&it.children)? })
            }
            Stmt::EmitExpr(it) => node!(Stmt::EmitExpr, it, EmitExpr { expr: new(&it.expr)? }),
            Stmt::EmitRaw(it) => node!(Stmt::EmitRaw, it, EmitRaw { raw: it.raw }),
            Stmt::ForLoop(it) => node!(
                Stmt::ForLoop,
                it,
                ForLoop {
                    target: self.target(&it.target)?,
                    iter: kept(&it.iter)?,
                    filter_expr: optional(&it.filter_expr)?,
                    recursive: it.recursive,
                    body: self.body(&it.body)?,
                    else_body: self.body(&it.else_body)?,
                }
            ),
            Stmt::IfCond(it) => {
                let (true_body, false_body) =
                    (self.body(&it.true_body)?, self.body(&it.false_body)?);
                node!(Stmt::IfCond, it, IfCond { expr: new(&it.expr)?, true_body, false_body })
            }
            Stmt::WithBlock(it) => {
                let each = it
                    .assignments
                    .iter()
                    .map(|(name, value)| Ok((self.target(name)?, new(value)?)));
                let assignments = each.collect::<Result<_>>()?;
                node!(Stmt::WithBlock, it, WithBlock { assignments, body: self.body(&it.body)? })
            }
            Stmt::Set(it) => {
                node!(Stmt::Set, it, Set { target: self.target(&it.target)?, expr: new(&it.expr)? })
            }
            Stmt::SetBlock(it) => {
                let (target, filter) = (self.target(&it.target)?, optional(&it.filter)?);
                node!(Stmt::SetBlock, it, SetBlock { target, filter, body: self.body(&it.body)? })
            }
            Stmt::AutoEscape(it) => {
                let body = self.body(&it.body)?;
                node!(Stmt::AutoEscape, it, AutoEscape { enabled: new(&it.enabled)?, body })
            }
            Stmt::FilterBlock(it) => {
                let (filter, body) = (new(&it.filter)?, self.body(&it.body)?);
                node!(
                    Stmt::FilterBlock,
                    it,
                    FilterBlock { filter, filter_span: it.filter_span, body }
                )
            }
            Stmt::Block(it) => {
                let body = self.body(&it.body)?;
                node!(Stmt::Block, it, Block { name: it.name, required: it.required, body })
            }
            Stmt::Import(it) => {
                node!(Stmt::Import, it, Import { expr: new(&it.expr)?, name: new(&it.name)? })
            }
            Stmt::FromImport(it) => {
                let each = it.names.iter().map(|(name, alias)| Ok((new(name)?, optional(alias)?)));
                let names = each.collect::<Result<_>>()?;
                node!(Stmt::FromImport, it, FromImport { expr: new(&it.expr)?, names })
            }
            Stmt::Extends(it) => node!(Stmt::Extends, it, Extends { name: new(&it.name)? }),
            Stmt::Include(it) => node!(
                Stmt::Include,
                it,
                Include { name: kept(&it.name)?, ignore_missing: it.ignore_missing }
            ),
            Stmt::Macro(it) => Stmt::Macro(self.definition(it)?),
            Stmt::CallBlock(it) => {
                let (call, macro_decl) = (self.call(&it.call)?, self.definition(&it.macro_decl)?);
                node!(
                    Stmt::CallBlock,
                    it,
                    CallBlock { call, call_expr_span: it.call_expr_span, macro_decl }
                )
            }
            Stmt::Do(it) => node!(Stmt::Do, it, Do { call: self.call(&it.call)? }),
            Stmt::Continue(it) => node!(Stmt::Continue, it, Continue {}),
            Stmt::Break(it) => node!(Stmt::Break, it, Break {}),
        })
    }

    fn body<'a>(self, old: &[Stmt<'a>]) -> Result<Vec<Stmt<'a>>> {
        old.iter().map(|old| self.statement(old)).collect()
    }

    fn definition<'a>(self, old: &Spanned<ast::Macro<'a>>) -> Result<Spanned<ast::Macro<'a>>> {
        let (args, defaults) = (self.all(&old.args)?, self.all(&old.defaults)?);
        Ok(Spanned::new(
            ast::Macro { name: old.name, args, defaults, body: self.body(&old.body)? },
            old.span(),
        ))
    }

    /// What is assigned to. A list here is one of names.
    fn target<'a>(self, old: &Expr<'a>) -> Result<Expr<'a>> {
        let Expr::List(it) = old else { return self.expression(old) };
        let items = it.items.iter().map(|old| self.target(old)).collect::<Result<_>>()?;
        Ok(node!(Expr::List, it, List { items }))
    }
}
