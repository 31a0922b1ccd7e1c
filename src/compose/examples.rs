//! Telling the user that a prompt was made with examples, and not with real values.

use crate::diagnostic::wording::listed;
use crate::text::Text;

/// One sentence about these inputs, as `Prompt::examples` names them. `None` if there are none.
pub fn example_note(inputs: &[Text]) -> Option<String> {
    let names = listed(inputs.iter().map(Text::as_str));
    match inputs.len() {
        0 => None,
        1 => Some(format!("The input {names} has no value, so its example is used.")),
        _ => Some(format!("The inputs {names} have no value, so their examples are used.")),
    }
}
