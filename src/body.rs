//! A prompt as JSON, for the library: promptc's own record, or a provider's request body.

use serde::Serialize;

use crate::compose::Prompt;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::output::{json, provider};
use crate::request::data;

/// A provider's request body that holds a prompt.
#[derive(Debug)]
pub struct Body {
    json: String,
    warnings: Diagnostics,
}

impl Prompt {
    /// What `render --format json` prints.
    ///
    /// ```
    /// let compiled = promptc::Workspace::open(".")?.compile(&promptc::Request::new());
    /// let prompt = compiled.prompt()?;
    /// assert!(prompt.json().contains(&prompt.fingerprint()));
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn json(&self) -> String {
        json::prompt(self)
    }

    /// Puts the prompt into `request`, a body for the API that `format` names, as
    /// `render --format` does. Pass `()` for a body that holds the prompt alone.
    ///
    /// A binding whose callers have objects of their own uses [`view`](Self::view) and
    /// [`patch`](Self::patch) instead.
    ///
    /// ```
    /// let compiled = promptc::Workspace::open(".")?.compile(&promptc::Request::new());
    /// let body = compiled.prompt()?.body("anthropic", serde_json::json!({ "max_tokens": 100 }))?;
    /// assert!(body.json().contains("\"system\""));
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn body(&self, format: &str, request: impl Serialize) -> Result<Body, Diagnostic> {
        let request = Some(data("the request body", request)?).filter(|body| !body.is_null());
        let mut warnings = Diagnostics::default();
        let json = provider::body(format.parse()?, self, request.as_ref(), &mut warnings)?;
        Ok(Body { json, warnings })
    }
}

impl Body {
    /// The body, ready to send.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Advice, such as that a cache breakpoint has no effect in this request.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings.iter()
    }
}
