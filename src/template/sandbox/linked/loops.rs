//! Compiles `for`.

use minijinja::Value;
use minijinja::machinery::Instruction::*;
use minijinja::machinery::ast::{Expr, ForLoop};

use super::generator::{Done, Generator};
use super::macros::{Loop, Signature};
use super::names::Names;

const AGAIN: &str = "<again>";
const ITEMS: &str = "<items>";
const DEPTH: &str = "<depth>";

impl<'a> Generator<'a> {
    pub fn for_loop(&mut self, it: &ForLoop<'a>) -> Done {
        if !it.recursive {
            return self.over(it, |this| this.expression(&it.iter));
        }
        let mut inside = Names::anywhere_in(&it.filter_expr, &it.body);
        let otherwise = Names::anywhere_in([], &it.else_body);
        inside.first_set.extend(otherwise.first_set.into_iter().chain([(AGAIN, false)]));
        inside.hands_on |= otherwise.hands_on;
        let signature = Signature { parameters: vec![String::new(); 2], ..Signature::default() };
        self.add([PushWith, LoadConst(Value::UNDEFINED), StoreLocal(AGAIN)]);
        self.open(&[AGAIN], &[]);
        self.closure(signature, &[ITEMS, DEPTH], &inside, |this| {
            this.over(it, |this| {
                this.add([Lookup(ITEMS)]);
                Ok(())
            })
        })?;
        self.now.scopes.pop();
        self.add([StoreLocal(AGAIN)]);
        self.expression(&it.iter)?;
        self.add([LoadConst(0.into()), CallFunction(AGAIN, Some(2)), Emit, PopFrame]);
        Ok(())
    }

    fn over(&mut self, it: &ForLoop<'a>, items: impl FnOnce(&mut Self) -> Done) -> Done {
        let inside = Names::anywhere_in([], &it.body);
        // Jinja2 has `loop` only where the body asks for it, and an included file can tell.
        let has_loop =
            it.recursive || inside.reads("loop") || inside.has_block || !self.unit.is_jinja();
        let has_else = !it.else_body.is_empty();
        let mut own = Names::of_target(&it.target);
        // Whether there has been no item yet lies on the stack.
        self.add(has_else.then_some(LoadConst(true.into())));
        match it.filter_expr.as_ref().filter(|_| has_loop) {
            Some(filter) => {
                let tested = Names::anywhere_in([filter], &[]);
                if inside.changed.iter().any(|name| tested.reads(name) && !own.contains(name)) {
                    let what = "`loop`, where the body changes what the `if` of its `for` tests,";
                    return Err(self.unsupported(what, "move the `if` into the body"));
                }
                self.add([LoadConst(0.into())]);
                items(self)?;
                self.start_loop(it, false);
                self.add([DupTop]);
                self.now.code.compile_assignment(&it.target);
                self.start_filter(&own, filter)?;
                self.add([Swap, LoadConst(1.into()), Add]);
                self.now.code.start_else();
                self.add([DiscardTop]);
                self.now.code.end_if();
                self.now.code.end_for_loop(false);
                self.add([BuildList(None)]);
            }
            None => items(self)?,
        }
        self.start_loop(it, has_loop);
        self.now.code.compile_assignment(&it.target);
        let filter = it.filter_expr.as_ref().filter(|_| !has_loop);
        filter.map_or(Ok(()), |filter| self.start_filter(&own, filter))?;
        // To Jinja2, an item that ends in `break` or `continue` was none.
        let (counts_last, counted) = (self.unit.is_jinja(), [DiscardTop, LoadConst(false.into())]);
        self.add(counted.clone().into_iter().filter(|_| has_else && !counts_last));
        if it.recursive {
            self.act(&["loop", AGAIN, DEPTH], |_, given| {
                let depth = given[2].as_usize().unwrap_or_default();
                Ok(Value::from_object(Loop {
                    plain: given[0].clone(),
                    again: given[1].clone(),
                    depth,
                }))
            })?;
            self.add([StoreLocal("loop")]);
        }
        own.extend(has_loop.then_some("loop"));
        // A loop's frame would keep what a macro has enclosed for the next item.
        self.add(inside.has_macro.then_some(PushWith));
        self.in_scope(&own, &it.body)?;
        self.add(inside.has_macro.then_some(PopFrame));
        self.add(counted.into_iter().filter(|_| has_else && counts_last));
        if filter.is_some() {
            self.now.code.end_if();
        }
        self.now.code.end_for_loop(false);
        if has_else {
            self.now.code.start_if();
            self.add([PushWith]);
            self.in_scope(&[], &it.else_body)?;
            self.add([PopFrame]);
            self.now.code.end_if();
        }
        Ok(())
    }

    fn start_loop(&mut self, it: &ForLoop<'a>, has_loop: bool) {
        self.now.code.push_span(it.iter.span());
        self.now.code.start_for_loop(has_loop, false);
        self.now.code.pop_span();
    }

    fn start_filter(&mut self, own: &[&'a str], filter: &Expr<'a>) -> Done {
        self.open(own, &[]);
        self.declare(Names::anywhere_in([filter], &[]));
        self.expression(filter)?;
        self.now.scopes.pop();
        self.start_if(filter.span());
        Ok(())
    }
}
