//! Finds which expression was undefined, in a second run of a template that has failed.

use minijinja::machinery::{Instruction, Instructions};
use minijinja::{Environment, Error, State, Value};

use super::scope::Scope;

pub const NOTE: &str = "<note>";
/// Tracing adds three steps to each one that reads a value.
pub const FUEL_FACTOR: u64 = 4;
const LONGEST_PATH: usize = 16;

pub fn add_to(environment: &mut Environment<'static>) {
    environment.add_test(NOTE, note);
}

fn note(
    state: &State<'_, '_>,
    value: &Value,
    expression: &str,
    statement: u32,
) -> Result<bool, Error> {
    // A variable that was set to something undefined is not the cause.
    if value.is_undefined() {
        let scope = Scope::of(state)?;
        if state.lookup(expression).is_some() && !scope.state().copied.contains(expression) {
            return Ok(true);
        }
        let last = &mut scope.state().last_undefined;
        if last.as_ref().is_none_or(|(earlier, _)| *earlier != statement) {
            *last = Some((statement, expression.to_owned()));
        }
    }
    Ok(true)
}

pub fn ends_statement(instruction: &Instruction<'_>) -> bool {
    use Instruction::*;
    matches!(instruction, Emit | StoreLocal(_) | SetAttr(_) | JumpIfFalse(_) | Iterate(_))
}

/// The expression that the instruction at `index` reads, unless it may well be undefined.
pub fn watched(code: &Instructions<'_>, index: u32) -> Option<String> {
    let expression = spell(code, index, LONGEST_PATH).filter(|it| !it.starts_with('<'))?;
    let mut following = (index + 1..).map_while(|index| code.get(index));
    match following.find(|next| !matches!(next, Instruction::LoadConst(_))) {
        Some(Instruction::ApplyFilter("default" | "d", ..))
        | Some(Instruction::PerformTest("defined" | "undefined", ..)) => None,
        _ => Some(expression),
    }
}

fn spell(code: &Instructions<'_>, index: u32, parts: usize) -> Option<String> {
    let base = |back: u32| {
        let spelled = || spell(code, index.checked_sub(back)?, parts.checked_sub(1)?);
        spelled().unwrap_or_else(|| "(...)".to_owned())
    };
    Some(match code.get(index)? {
        Instruction::Lookup(name) => (*name).to_owned(),
        Instruction::GetAttr(name) => format!("{}.{name}", base(1)),
        Instruction::GetItem => match code.get(index.checked_sub(1)?)? {
            Instruction::LoadConst(key) => format!("{}[{key:?}]", base(2)),
            _ => format!("{}[...]", base(2)),
        },
        _ => return None,
    })
}
