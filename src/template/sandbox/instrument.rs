//! Copies a template's instructions, with checks around those that build a value, could panic,
//! or could mistake a value.
//! MiniJinja has no hook for its operators.

use foldhash::HashSet;
use minijinja::machinery::Instruction::{self, *};
use minijinja::machinery::Instructions;
use minijinja::value::{ObjectRepr, Value};
use minijinja::{Error, ErrorKind};

use super::lines::Lines;
use super::list::{List, Size};
use super::python::Translator;
use super::{checks, comparing, dialect, fields, indent, nulls, size, trace};

/// MiniJinja looks a filter or test with this number up by its name.
const BY_NAME: u8 = !0;
/// No filter of lists takes more.
const MOST_ARGUMENTS: u16 = 5;

pub struct Checked<'a> {
    pub code: Instructions<'a>,
    /// Whether a macro calls anything. Each such call is a level of the real stack.
    pub may_recurse: bool,
}

/// What the instruction that is being copied stands in.
#[derive(PartialEq)]
enum Open {
    Loop { start: u32, end: u32, is_filter: bool },
    Macro,
    With,
    Capture,
    AutoEscape,
}

struct Copier<'a, 'b> {
    old: &'b Instructions<'a>,
    lines: &'b Lines<'a>,
    new: Instructions<'a>,
    /// The old instruction that is being copied. What is added gets its place in the source.
    index: u32,
    length: u32,
    open: Vec<Open>,
    /// The new instructions whose targets are still old ones.
    jumps: Vec<u32>,
    may_recurse: bool,
}

pub fn with_checks<'a>(
    old: &Instructions<'a>,
    lines: &Lines<'a>,
    is_traced: bool,
    has_spelling: bool,
) -> Result<Checked<'a>, Error> {
    let all = || (0..).map_while(|index| old.get(index));
    let macro_starts: HashSet<u32> = all()
        .filter_map(|it| if let BuildMacro(_, start, _) = it { Some(*start) } else { None })
        .collect();
    let new = Instructions::new(old.name(), old.source());
    let (open, jumps) = (Vec::new(), Vec::new());
    let mut copier =
        Copier { old, lines, new, index: 0, length: 0, open, jumps, may_recurse: false };
    let (mut moved_to, mut statement) = (Vec::new(), 0_u32);
    let mut python = dialect::names_jinja(old.name()).then(Translator::default);
    for instruction in all() {
        moved_to.push(copier.length);
        if macro_starts.contains(&copier.index) {
            copier.open.push(Open::Macro);
        }
        copier.follow_nesting(instruction);
        if has_spelling && python.is_none() {
            copier.add(super::spelling::conversion_for(instruction));
        }
        let before = copier.index.checked_sub(1).and_then(|index| old.get(index));
        match python.as_mut().and_then(|python| python.translated(before, instruction)) {
            Some(steps) => copier.add(steps),
            None => copier.copy(instruction.clone())?,
        }
        if is_traced && let Some(expression) = trace::watched(old, copier.index) {
            copier.add([DupTop, LoadConst(expression.into()), LoadConst(statement.into())]);
            copier.add([PerformTest(trace::NOTE, Some(3), BY_NAME), DiscardTop]);
        }
        if python.is_none() {
            copier.check_if_tested(instruction);
        }
        statement += u32::from(trace::ends_statement(instruction));
        copier.index += 1;
    }
    moved_to.push(copier.length);
    for jump in copier.jumps {
        if let Some(target) = copier.new.get_mut(jump).and_then(target_of) {
            *target = moved_to[*target as usize];
        }
    }
    Ok(Checked { code: copier.new, may_recurse: copier.may_recurse })
}

fn target_of<'a>(instruction: &'a mut Instruction<'_>) -> Option<&'a mut u32> {
    match instruction {
        Jump(target)
        | JumpIfFalse(target)
        | JumpIfFalseOrPop(target)
        | JumpIfTrueOrPop(target)
        | Iterate(target)
        | BuildMacro(_, target, _) => Some(target),
        _ => None,
    }
}

impl<'a> Copier<'a, '_> {
    fn follow_nesting(&mut self, instruction: &Instruction<'a>) {
        match instruction {
            Iterate(end) => {
                let is_filter = matches!(self.old.get(self.index - 1), Some(PushLoop(0)));
                self.open.push(Open::Loop { start: self.index, end: *end, is_filter });
            }
            PushWith => self.open.push(Open::With),
            BeginCapture(_) => self.open.push(Open::Capture),
            PushAutoEscape => self.open.push(Open::AutoEscape),
            PopLoopFrame | PopFrame | EndCapture | PopAutoEscape | Return => drop(self.open.pop()),
            CallFunction(..) | CallMethod(..) | CallObject(_) => {
                self.may_recurse = self.may_recurse || self.open.contains(&Open::Macro);
            }
            _ => {}
        }
    }

    fn copy(&mut self, mut instruction: Instruction<'a>) -> Result<(), Error> {
        match instruction {
            EmitRaw(text) => match self.lines.kept_of(self.old.source(), text) {
                "" => return Ok(()),
                kept => instruction = EmitRaw(kept),
            },
            Emit => self.indent_value(),
            Eq | Ne => self.prepare_operands(comparing::FOR_EQUALITY),
            Lt | Lte | Gt | Gte => self.prepare_operands(comparing::FOR_ORDER),
            In => self.prepare_operands(comparing::FOR_SEARCH),
            // MiniJinja keeps the operator's type private. Its order is that of the three arms above.
            CompareAndPreserve(operator) => self.prepare_operands(match operator as u8 {
                0..2 => comparing::FOR_EQUALITY,
                2..6 => comparing::FOR_ORDER,
                _ => comparing::FOR_SEARCH,
            }),
            StringConcat => self.refuse_nulls(Some(2)),
            ApplyFilter(name, count, _) if nulls::is_hidden_by(name, count) => {
                self.refuse_nulls(count)
            }
            Jump(target) => self.close_blocks(target)?,
            PushLoop(_) => self.check(comparing::NOT_TEXT),
            LoadConst(ref value) if size::is_lazy(value) => instruction = LoadConst(listed(value)?),
            Add => {
                self.prepare_operands(comparing::FOR_SUM);
                self.divert_sequences();
            }
            Mul => self.prepare_operands(comparing::FOR_PRODUCT),
            GetItem => self.prepare_operands(comparing::FOR_LOOKUP),
            Slice => self.check(checks::STEP),
            SetAttr(name) => {
                self.add([Swap]);
                self.check_with(checks::MEASURE_FIELD, name);
                self.add([Swap]);
            }
            CallMethod(name @ ("cycle" | "changed"), count) => {
                self.add([BuildList(count.map(usize::from))]);
                self.check(if name == "cycle" { checks::CYCLE } else { checks::CHANGED });
                self.add([UnpackLists(1)]);
                instruction = CallMethod(name, None);
            }
            CallFunction(name, _)
                if matches!(self.open.last(), Some(Open::Loop { is_filter: true, .. })) =>
            {
                self.add([Lookup(name), test(checks::NOT_LOOP), DiscardTop]);
            }
            _ => {}
        }
        if target_of(&mut instruction).is_some() {
            self.jumps.push(self.length);
        }
        self.add([instruction.clone()]);
        match instruction {
            // A list with no stated length holds what a `for … if` kept of another.
            BuildList(Some(_)) | BuildTuple(_) | BuildMap(_) => self.check(checks::MEASURE),
            LoadConst(text) if text.as_str().is_some() && self.is_walked() => {
                self.add([ApplyFilter("list", Some(1), BY_NAME)]);
            }
            Slice | Mul => {
                self.add([DupTop, test(checks::IS_SEQUENCE), JumpIfFalse(self.length + 4)]);
                self.add([ApplyFilter(checks::SETTLE, Some(1), BY_NAME)]);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the constant just read is taken for a list. If it is text, its letters are meant.
    fn is_walked(&self) -> bool {
        if dialect::names_jinja(self.old.name()) {
            return false;
        }
        let following = (self.index + 1..).map_while(|index| self.old.get(index));
        match following.zip(1..=MOST_ARGUMENTS).find(|(next, _)| !matches!(next, LoadConst(_))) {
            Some((PushLoop(_), 1)) => true,
            Some((ApplyFilter(name, Some(count), _), at)) => {
                *count == at && fields::OF_LISTS.contains(name)
            }
            _ => false,
        }
    }

    fn indent_value(&mut self) {
        let span = self.old.get_span(self.index);
        if let Some(alone) = span.and_then(|span| self.lines.alone_at(span.start_offset as usize)) {
            let spaces = &self.old.source()[alone.indent.clone()];
            self.add([
                LoadConst(spaces.into()),
                ApplyFilter(indent::LATER_LINES, Some(2), BY_NAME),
            ]);
        }
    }

    fn prepare_operands(&mut self, filter: &'static str) {
        self.add([
            BuildList(Some(2)),
            ApplyFilter(filter, Some(1), BY_NAME),
            UnpackLists(1),
            DiscardTop,
        ]);
    }

    /// With no `count`, the number of operands lies on top of them.
    fn refuse_nulls(&mut self, count: Option<u16>) {
        self.add([BuildList(count.map(usize::from))]);
        self.check(nulls::NO_NULL);
        self.add([UnpackLists(1)].into_iter().chain(count.map(|_| DiscardTop)));
    }

    /// Puts false in place of text that means it, if the value just read is about to be tested.
    fn check_if_tested(&mut self, instruction: &Instruction<'a>) {
        let after_jump = |at: &u32| match self.old.get(*at) {
            Some(Jump(target)) if target > at => Some(*target),
            _ => None,
        };
        if !matches!(
            instruction,
            Lookup(_) | GetAttr(_) | GetItem | ApplyFilter(..) | CallMethod(..)
        ) {
            return;
        }
        let next = std::iter::successors(Some(self.index + 1), after_jump).last();
        if let Some(Not | JumpIfFalse(_) | JumpIfFalseOrPop(_) | JumpIfTrueOrPop(_)) =
            next.and_then(|next| self.old.get(next))
        {
            let (name, end) = (self.variable_read(), self.length + 6);
            self.add([
                DupTop,
                LoadConst(name.into()),
                PerformTest(comparing::MEANS_FALSE, Some(2), BY_NAME),
            ]);
            self.add([JumpIfFalse(end), DiscardTop, LoadConst(false.into())]);
        }
    }

    /// The variable that the value on the stack comes from, through filters such as `default('')`.
    fn variable_read(&self) -> &'a str {
        let mut earlier = (0..=self.index).rev().map_while(|index| self.old.get(index));
        loop {
            match earlier.next() {
                Some(Lookup(name)) => return name,
                Some(ApplyFilter(_, Some(1), _) | CallMethod(_, Some(1))) => {}
                Some(ApplyFilter(_, Some(2), _))
                    if matches!(earlier.next(), Some(LoadConst(_))) => {}
                _ => return "",
            }
        }
    }

    /// Two sequences go to `JOIN`. Anything else goes on to the `Add` that follows.
    fn divert_sequences(&mut self) {
        let (swap_back, add) = (self.length + 10, self.length + 11);
        self.add([DupTop, test(checks::IS_SEQUENCE), JumpIfFalse(add)]);
        self.add([Swap, DupTop, test(checks::IS_SEQUENCE), JumpIfFalse(swap_back)]);
        self.add([Swap, ApplyFilter(checks::JOIN, Some(2), BY_NAME), Jump(add + 1), Swap]);
    }

    /// MiniJinja's `break` and `continue` leave the blocks that they jump out of open. It would
    /// then panic after a `with`, and lose the rest of the text after a `set` or a `filter`.
    fn close_blocks(&mut self, target: u32) -> Result<(), Error> {
        let is_left = |open: &Open| matches!(open, Open::Loop { start, end, .. } if target == *start || target == *end);
        let left = self.open.iter().rposition(is_left);
        let inside = &self.open[left.map_or(self.open.len(), |left| left + 1)..];
        if target == 0 || inside.contains(&Open::Macro) {
            let message = "`break` or `continue` is not in the body of a loop";
            return Err(Error::new(ErrorKind::SyntaxError, message));
        }
        let mut closing = Vec::new();
        for open in inside.iter().rev() {
            match open {
                Open::With => closing.push(PopFrame),
                Open::Capture => closing.extend([EndCapture, DiscardTop]),
                Open::AutoEscape => closing.push(PopAutoEscape),
                Open::Loop { .. } | Open::Macro => {}
            }
        }
        self.add(closing);
        Ok(())
    }

    /// Shows the value on top of the stack to a check, and leaves it there.
    fn check(&mut self, name: &'static str) {
        self.add([DupTop, test(name), DiscardTop]);
    }

    fn check_with(&mut self, name: &'static str, argument: &str) {
        let test = PerformTest(name, Some(2), BY_NAME);
        self.add([DupTop, LoadConst(argument.into()), test, DiscardTop]);
    }

    fn add(&mut self, instructions: impl IntoIterator<Item = Instruction<'a>>) {
        for instruction in instructions {
            match (self.old.get_span(self.index), self.old.get_line(self.index)) {
                (Some(span), _) => self.new.add_with_span(instruction, span),
                (None, Some(line)) => self.new.add_with_line(instruction, line as u16),
                (None, None) => self.new.add(instruction),
            };
            self.length += 1;
        }
    }
}

fn test(name: &'static str) -> Instruction<'static> {
    PerformTest(name, Some(1), BY_NAME)
}

/// A constant that MiniJinja made with `+` or `*`. Its items are never lists.
fn listed(constant: &Value) -> Result<Value, Error> {
    let items: Vec<Value> = constant.try_iter()?.collect();
    let bytes = items.iter().map(|item| size::ITEM_BYTES + item.as_str().map_or(0, str::len)).sum();
    let size = Size { bytes, depth: 1, namespaces: 0 };
    Ok(Value::from_object(List::new(items, ObjectRepr::Iterable, size)))
}
