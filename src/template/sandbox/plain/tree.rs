//! What a plain template is made of.

use std::cmp::Ordering;

use minijinja::Value;

pub struct Plain<'a> {
    pub(super) body: Vec<Part<'a>>,
    /// Of its own text, in all branches.
    pub(super) bytes: usize,
}

pub(super) enum Part<'a> {
    Text(&'a str),
    /// If it is indented, each line of the value would have to be.
    Value {
        value: Operand<'a>,
        is_indented: bool,
    },
    If(Test<'a>, Vec<Part<'a>>, Vec<Part<'a>>),
    For(Operand<'a>, Vec<Part<'a>>),
    /// A Jinja file's `include`, with the name that it gives.
    File(Value),
    /// A file that the includer has put in the place of its tag.
    Included {
        body: Vec<Part<'a>>,
        indent: Value,
        ends_line: bool,
    },
}

pub(super) enum Operand<'a> {
    Constant(Value),
    Variable(&'a str),
    /// Of the open loop with this number, from the outermost.
    Item(usize),
    /// A field of `loop`, from the index and the length of the innermost one.
    Place(fn(usize, usize) -> Value),
    Field(Box<Operand<'a>>, Box<str>),
    Either(Box<(Test<'a>, Operand<'a>, Operand<'a>)>),
    Filtered(Box<Operand<'a>>, Filter),
}

pub(super) enum Filter {
    Default(Value),
    Join(Value),
    Length,
    Lower,
    Upper,
}

pub(super) enum Test<'a> {
    Holds(Operand<'a>),
    IsDefined(Operand<'a>),
    Not(Box<Test<'a>>),
    And(Box<[Test<'a>; 2]>),
    Or(Box<[Test<'a>; 2]>),
    Equal([Operand<'a>; 2]),
    Ordered([Operand<'a>; 2], fn(Ordering) -> bool),
    In([Operand<'a>; 2]),
}
