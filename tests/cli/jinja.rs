//! Jinja2's files, as they are. Each expected text is what Jinja2 3.1 gives.

use crate::support::Project;

#[test]
fn a_jinja_file_is_an_overlay_with_its_own_white_space() {
    let text = "---\nid: {{ who }}\n---\n  {% if who %}\n{{ none }}\n{% endif %}\nEnd\n";
    Project::with(&[("personas/a.j2", text)])
        .run("render a --var who=me")
        .prints("---\nid: me\n---\n  \nNone\n\nEnd\n");
}
