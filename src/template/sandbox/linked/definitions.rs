//! Compiles `macro` and `call`.

use std::sync::Arc;

use minijinja::Value;
use minijinja::machinery::Instruction::*;
use minijinja::machinery::ast::{self, Call, CallArg, Expr};

use super::generator::{CONTEXT, Done, Generator};
use super::loading::PARENT;
use super::macros::{Macro, Signature};
use super::names::Names;

/// Holds a value between two instructions.
pub const HELD: &str = "<held>";

impl<'a> Generator<'a> {
    /// Leaves the macro on the stack.
    pub fn definition(&mut self, definition: &ast::Macro<'a>, name: Option<&str>) -> Done {
        let ast::Macro { args, defaults, body, .. } = definition;
        let parameters = Vec::from_iter(args.iter().flat_map(Names::of_target));
        if parameters.len() != args.len()
            || (1..parameters.len()).any(|at| parameters[..at].contains(&parameters[at]))
        {
            return Err(self.unsupported("a parameter that is named twice", "rename one"));
        }
        let inside = Names::anywhere_in(defaults, body);
        let is_extra = |name: &&str| inside.reads(name) && !parameters.contains(name);
        let extras = Vec::from_iter(["caller", "kwargs", "varargs"].into_iter().filter(is_extra));
        let own = [&parameters[..], &extras].concat();
        let signature = Signature {
            name: name.map(str::to_owned),
            parameters: parameters.iter().map(|name| (*name).to_owned()).collect(),
            defaults: defaults.len(),
            extras,
        };
        let outer = std::mem::take(&mut self.now.may_be_extended);
        self.closure(signature, &own, &inside, |this| {
            this.open(&own, &[]);
            this.declare(Names::anywhere_in(defaults, &[]));
            this.declare(Names::of_scope(body));
            for (name, default) in
                parameters[parameters.len() - defaults.len()..].iter().zip(defaults)
            {
                this.now.code.start_if();
                this.expression(default)?;
                this.add([StoreLocal(name)]);
                this.now.code.end_if();
            }
            this.body(body)?;
            this.now.scopes.pop();
            Ok(())
        })?;
        self.now.may_be_extended = outer;
        Ok(())
    }

    /// Leaves a macro on the stack, which takes `own`, and sees those of `inside` that are known here.
    pub fn closure(
        &mut self,
        signature: Signature,
        own: &[&'a str],
        inside: &Names<'a>,
        body: impl FnOnce(&mut Self) -> Done,
    ) -> Done {
        let (past, start) = (self.jump(), self.now.code.next_instruction());
        self.add(own.iter().rev().map(|name| StoreLocal(name)));
        self.now.collecting += 1;
        self.taking_names(body)?;
        self.now.collecting -= 1;
        self.add([Return]);
        self.arrive(past);
        let mut enclosed =
            Vec::from_iter(inside.first_set.keys().copied().filter(|name| self.is_known(name)));
        enclosed.extend(inside.hands_on.then(|| self.locals()).into_iter().flatten());
        enclosed.extend([CONTEXT].into_iter().chain(self.now.may_be_extended.then_some(PARENT)));
        self.add(enclosed.into_iter().map(Enclose));
        let unnamed = Value::from(vec![Value::from(""); own.len() + signature.defaults]);
        self.add([GetClosure, LoadConst(unnamed), BuildMacro("macro", start, 0), StoreLocal(HELD)]);
        let signature = Arc::new(signature);
        self.act(&[HELD], move |_, given| {
            Ok(Value::from_object(Macro {
                signature: Arc::clone(&signature),
                body: given[0].clone(),
            }))
        })
    }

    /// With a stated length, the list would be measured, and could not hold `loop`.
    fn in_list(&mut self) {
        self.add([LoadConst(1.into()), BuildList(None)]);
    }

    /// Leaves what the call gives on the stack.
    pub fn call(&mut self, call: &Call<'a>, caller: Option<&ast::Macro<'a>>) -> Done {
        let method = if let Expr::GetAttr(it) = &call.expr { Some(it) } else { None };
        self.expression(method.map_or(&call.expr, |it| &it.expr))?;
        self.in_list();
        let (mut lists, mut tables) = (1, 0);
        for argument in &call.args {
            let (CallArg::Pos(value) | CallArg::PosSplat(value)) = argument else { continue };
            self.expression(value)?;
            if let CallArg::Pos(_) = argument {
                self.in_list();
            }
            lists += 1;
        }
        for argument in &call.args {
            match argument {
                CallArg::Kwarg(name, value) => {
                    self.add([LoadConst((*name).into())]);
                    self.expression(value)?;
                    self.add([BuildKwargs(1)]);
                }
                CallArg::KwargSplat(value) => self.expression(value)?,
                _ => continue,
            }
            tables += 1;
        }
        if let Some(caller) = caller {
            self.add([LoadConst("caller".into())]);
            self.definition(caller, None)?;
            self.add([BuildKwargs(1)]);
            tables += 1;
        }
        if tables > 0 {
            self.add([MergeKwargs(tables)]);
            self.in_list();
            lists += 1;
        }
        self.add([
            UnpackLists(lists),
            method.map_or(CallObject(None), |it| CallMethod(it.name, None)),
        ]);
        Ok(())
    }
}
