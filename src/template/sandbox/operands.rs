//! The expressions that lie directly inside another.

use minijinja::machinery::ast::{CallArg, Expr};

pub fn operands<'a, 'b>(expression: &'a Expr<'b>) -> Vec<&'a Expr<'b>> {
    match expression {
        Expr::Var(_) | Expr::Const(_) => Vec::new(),
        Expr::Slice(it) => {
            [&it.start, &it.stop, &it.step].into_iter().flatten().chain([&it.expr]).collect()
        }
        Expr::UnaryOp(it) => vec![&it.expr],
        Expr::BinOp(it) => vec![&it.left, &it.right],
        Expr::Compare(it) => it.ops.iter().map(|op| &op.expr).chain([&it.expr]).collect(),
        Expr::IfExpr(it) => it.false_expr.iter().chain([&it.test_expr, &it.true_expr]).collect(),
        Expr::Filter(it) => arguments(&it.args).chain(&it.expr).collect(),
        Expr::Test(it) => arguments(&it.args).chain([&it.expr]).collect(),
        Expr::GetAttr(it) => vec![&it.expr],
        Expr::GetItem(it) => vec![&it.expr, &it.subscript_expr],
        Expr::Call(it) => arguments(&it.args).chain([&it.expr]).collect(),
        Expr::List(it) => it.items.iter().collect(),
        Expr::Tuple(it) => it.items.iter().collect(),
        Expr::Map(it) => it.keys.iter().chain(&it.values).collect(),
    }
}

pub fn arguments<'a, 'b>(all: &'a [CallArg<'b>]) -> impl Iterator<Item = &'a Expr<'b>> {
    all.iter().map(|argument| match argument {
        CallArg::Pos(it)
        | CallArg::Kwarg(_, it)
        | CallArg::PosSplat(it)
        | CallArg::KwargSplat(it) => it,
    })
}
