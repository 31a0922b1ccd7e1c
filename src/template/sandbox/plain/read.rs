//! Makes a plain template of a syntax tree. `None` means that it is not one.

use std::cmp::Ordering;

use minijinja::Value;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Stmt, UnaryOpKind};

use super::tree::{Filter, Operand, Part, Plain, Test};
use crate::template::sandbox::lines::Lines;
use crate::template::sandbox::{environment, indent, python};

/// So many levels fit on any caller's stack.
const DEEPEST: usize = 40;

/// What is written of the text between two tags.
type Kept<'a, 'b> = &'b dyn Fn(&ast::Spanned<ast::EmitRaw<'a>>) -> &'a str;

pub struct Reader<'a, 'b> {
    /// The text that was parsed.
    source: &'a str,
    lines: &'b Lines<'a>,
    kept: Kept<'a, 'b>,
    /// The variable of each open loop.
    items: Vec<&'a str>,
    depth: usize,
    bytes: usize,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(source: &'a str, lines: &'b Lines<'a>, kept: Kept<'a, 'b>) -> Self {
        Reader { source, lines, kept, items: Vec::new(), depth: 0, bytes: 0 }
    }

    pub fn read(mut self, tree: &Stmt<'a>) -> Option<Plain<'a>> {
        let Stmt::Template(template) = tree else { return None };
        Some(Plain { body: self.parts(&template.children)?, bytes: self.bytes })
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST)?;
        work(self).inspect(|_| self.depth -= 1)
    }

    fn parts(&mut self, all: &[Stmt<'a>]) -> Option<Vec<Part<'a>>> {
        self.deeper(|reader| all.iter().map(|statement| reader.part(statement)).collect())
    }

    fn part(&mut self, statement: &Stmt<'a>) -> Option<Part<'a>> {
        Some(match statement {
            Stmt::EmitRaw(it) => {
                let text = (self.kept)(it);
                self.bytes += text.len();
                Part::Text(text)
            }
            Stmt::EmitExpr(it) => Part::Value {
                value: self.operand(&it.expr)?,
                is_indented: self.lines.alone_at(it.expr.span().start_offset as usize).is_some(),
            },
            Stmt::IfCond(it) => Part::If(
                self.test(&it.expr)?,
                self.parts(&it.true_body)?,
                self.parts(&it.false_body)?,
            ),
            Stmt::ForLoop(it)
                if it.filter_expr.is_none() && !it.recursive && it.else_body.is_empty() =>
            {
                let (Expr::Var(item), list) = (&it.target, self.operand(&it.iter)?) else {
                    return None;
                };
                self.items.push(item.id);
                let body = self.parts(&it.body)?;
                self.items.pop();
                Part::For(list, body)
            }
            // In a loop the file would see the item, and words after the name can hide variables.
            Stmt::Include(it) if self.items.is_empty() => {
                let rest = self.source.get(it.name.span().end_offset as usize..)?.trim_start();
                let is_bare = rest.trim_start_matches(['-', '+']).starts_with("%}");
                Part::File(self.constant(&it.name).filter(|_| is_bare)?)
            }
            Stmt::FilterBlock(it) => match (&it.filter, &*it.body) {
                (Expr::Filter(filter), [Stmt::WithBlock(file)])
                    if filter.name == indent::INCLUDED
                        && filter.expr.is_none()
                        && file.assignments.is_empty() =>
                {
                    let [indent, ends_line] = self.arguments(filter)?;
                    let body = self.parts(&file.body)?;
                    Part::Included { body, indent, ends_line: ends_line.is_true() }
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn test(&mut self, expression: &Expr<'a>) -> Option<Test<'a>> {
        self.deeper(|reader| match expression {
            Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Not) => {
                Some(Test::Not(reader.test(&it.expr)?.into()))
            }
            Expr::Test(it) if it.name == "defined" && it.args.is_empty() => {
                reader.operand(&it.expr).map(Test::IsDefined)
            }
            Expr::BinOp(it) => reader.comparison(it),
            other => reader.operand(other).map(Test::Holds),
        })
    }

    fn comparison(&mut self, ast::BinOp { op, left, right }: &ast::BinOp<'a>) -> Option<Test<'a>> {
        let mut operands = || Some([self.operand(left)?, self.operand(right)?]);
        Some(match op {
            BinOpKind::Eq => Test::Equal(operands()?),
            BinOpKind::Ne => Test::Not(Test::Equal(operands()?).into()),
            BinOpKind::Lt => Test::Ordered(operands()?, Ordering::is_lt),
            BinOpKind::Lte => Test::Ordered(operands()?, Ordering::is_le),
            BinOpKind::Gt => Test::Ordered(operands()?, Ordering::is_gt),
            BinOpKind::Gte => Test::Ordered(operands()?, Ordering::is_ge),
            BinOpKind::In => Test::In(operands()?),
            BinOpKind::ScAnd => Test::And([self.test(left)?, self.test(right)?].into()),
            BinOpKind::ScOr => Test::Or([self.test(left)?, self.test(right)?].into()),
            _ => return None,
        })
    }

    fn operand(&mut self, expression: &Expr<'a>) -> Option<Operand<'a>> {
        self.deeper(|reader| match expression {
            Expr::Var(it) => reader.variable(it.id),
            Expr::GetAttr(it) => reader.field(&it.expr, it.name),
            Expr::GetItem(it) => {
                reader.field(&it.expr, reader.constant(&it.subscript_expr)?.as_str()?)
            }
            Expr::IfExpr(it) => Some(Operand::Either(Box::new((
                reader.test(&it.test_expr)?,
                reader.operand(&it.true_expr)?,
                reader.operand(it.false_expr.as_ref()?)?,
            )))),
            Expr::Filter(it) => {
                let value = reader.operand(it.expr.as_ref()?)?;
                Some(Operand::Filtered(value.into(), reader.filter(it)?))
            }
            Expr::List(it) => {
                let items = it.items.iter().map(|item| reader.constant(item));
                Some(Operand::Constant(items.collect::<Option<Vec<_>>>()?.into()))
            }
            other => reader.constant(other).map(Operand::Constant),
        })
    }

    fn variable(&self, name: &'a str) -> Option<Operand<'a>> {
        let is_special = matches!(name, "self" | "super")
            || name == "loop" && !self.items.is_empty()
            || environment::shared().globals().any(|(global, _)| global == name);
        let item = self.items.iter().rposition(|item| *item == name);
        (!is_special).then(|| item.map_or(Operand::Variable(name), Operand::Item))
    }

    fn field(&mut self, table: &Expr<'a>, name: &str) -> Option<Operand<'a>> {
        if matches!(table, Expr::Var(it) if it.id == "loop") && !self.items.is_empty() {
            return Some(Operand::Place(match name {
                "index" => |index, _| (index + 1).into(),
                "index0" => |index, _| index.into(),
                "first" => |index, _| (index == 0).into(),
                "last" => |index, length| (index + 1 == length).into(),
                "length" => |_, length| length.into(),
                _ => return None,
            }));
        }
        let table = self.operand(table).filter(|_| !python::is_attribute_of_dict(name))?;
        Some(Operand::Field(table.into(), name.into()))
    }

    fn filter(&self, filter: &ast::Filter<'a>) -> Option<Filter> {
        match filter.name {
            "default" => self.arguments(filter).map(|[fallback]| Filter::Default(fallback)),
            "join" => self.arguments(filter).map(|[between]| Filter::Join(between)),
            "length" => self.arguments(filter).map(|[]| Filter::Length),
            "lower" => self.arguments(filter).map(|[]| Filter::Lower),
            "upper" => self.arguments(filter).map(|[]| Filter::Upper),
            _ => None,
        }
    }

    fn arguments<const N: usize>(&self, filter: &ast::Filter<'a>) -> Option<[Value; N]> {
        let all = filter.args.iter().map(|argument| match argument {
            CallArg::Pos(it) => self.constant(it),
            _ => None,
        });
        all.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Only as it stands in the file, since Python reads some escapes and numerals in its own way.
    fn constant(&self, expression: &Expr<'a>) -> Option<Value> {
        let Expr::Const(constant) = expression else { return None };
        let (span, value) = (constant.span(), &constant.value);
        let written = self.source.get(span.start_offset as usize..span.end_offset as usize)?;
        let is_as_written = match value.as_str() {
            Some(_) => !written.replace("\\n", "").contains(['\\', '\n', '\r']),
            None => value.to_string().eq_ignore_ascii_case(written),
        };
        is_as_written.then(|| value.clone())
    }
}
