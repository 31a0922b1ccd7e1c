//! The filters, functions and settings of every template, put together once.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

use super::{checks, comparing, fields, filters, indent, nulls, scope, trace, writers};

pub fn shared() -> &'static Environment<'static> {
    static SHARED: LazyLock<Environment<'static>> = LazyLock::new(|| {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_debug(true);
        environment.set_syntax(syntax());
        checks::add_to(&mut environment);
        filters::add_to(&mut environment);
        comparing::add_to(&mut environment);
        fields::add_to(&mut environment);
        indent::add_to(&mut environment);
        nulls::add_to(&mut environment);
        scope::add_functions(&mut environment);
        super::spelling::add_to(&mut environment);
        trace::add_to(&mut environment);
        writers::add_to(&mut environment);
        super::python::add_to(&mut environment);
        environment
    });
    &SHARED
}

/// MiniJinja trims nothing by itself: `lines.rs` decides what becomes of a tag's line.
pub fn syntax() -> SyntaxConfig {
    SyntaxConfig::builder().keep_trailing_newline(true).build().unwrap_or_default()
}
