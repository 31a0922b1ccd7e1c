//! Folders of the form `NAME/system.md`, and filtering `list`.

use crate::support::Project;

fn patterns() -> Project {
    Project::with(&[
        ("promptc.toml", "config_load_paths = ['patterns']"),
        ("patterns/summarize/system.md", "Sum up {{input}}."),
        ("patterns/summarize/user.md", "CONTENT:"),
        ("patterns/summarize/README.md", "Not a prompt."),
        ("patterns/summarize/notes/old.md", "Nor this."),
        ("patterns/translate/system.md", "\u{feff}Translate.\r\n"),
        ("personas/Editor/system.md", "Edit."),
    ])
}

fn names(project: &Project, pattern: &str) -> Vec<String> {
    project.run(&format!("list {pattern} --format json")).rows("/overlays", &["/name", "/persona"])
}

#[test]
fn a_pattern_answers_wherever_a_file_would() {
    let project = patterns();
    for name in ["summarize", "summarize/system", "patterns/summarize/", "./patterns/summarize"] {
        project.run(&format!("render -c {name}")).renders(&["Sum up {{input}}."]);
    }
    project.write("../elsewhere/poet/system.md", "Rhyme.");
    project.run("render -c translate -c ../elsewhere/poet").renders(&["Translate.", "Rhyme."]);
    project.write("personas/both.toml", "extends = ['Editor', '../patterns/translate']");
    project.run("render -c both").renders(&["Edit.", "Translate."]);
}

#[test]
fn a_pattern_is_held_to_the_read_boundary() {
    let project = patterns();
    project.write("../elsewhere/system.md", "secret");
    project.write("personas/thief.toml", "extends = '../../elsewhere'");
    project.run("render -c thief").refuses(&["outside"]);
    project.link("patterns/linked/system.md", "../../../elsewhere/system.md");
    project.run("render -c linked").refuses(&["outside"]);
}

#[test]
fn a_file_keeps_its_name_in_any_root() {
    let project = patterns();
    project.write("../user/personas/summarize.md", "Mine.");
    project.run("render -c summarize").renders(&["Mine."]);
    assert!(names(&project, "summ").contains(&"summarize/system true".to_owned()));
}

#[test]
fn list_shows_each_pattern_once_and_filters() {
    let project = patterns();
    assert_eq!(names(&project, ""), ["personas/Editor true", "summarize true", "translate true"]);
    assert_eq!(names(&project, "edit"), ["personas/Editor true"]);
    assert_eq!(names(&project, "'t*LATE'"), ["translate true"]);
    assert_eq!(project.run("list zebra").succeeds().says(&["holds `zebra`"]).stdout, "");
}

#[test]
fn check_and_review_take_patterns_for_personas() {
    let project = patterns();
    project.run("check").succeeds().shows(&["3 personas"]);
    project.commit();
    project.write("patterns/summarize/README.md", "Still not a prompt.");
    project.run("diff --rev HEAD").succeeds();
    project.write("patterns/summarize/system.md", "Shorten.");
    project.run("diff --rev HEAD").exits(1).shows(&["summarize", "+ Shorten."]);
}

#[test]
fn a_persona_beats_a_loose_note_of_its_name() {
    let project = patterns();
    project.write("../user/personas/shell.md", "Mine.");
    let pattern = project.run("render summarize").succeeds().stdout;
    for name in ["summarize", "reviewer", "shell"] {
        project.write(&format!("{name}.md"), "A note.");
        project.run(&format!("render ./{name}")).renders(&["A note."]);
    }
    project.run("render summarize").prints(&pattern);
    project.run("render shell").renders(&["Mine."]);
    project.run("render reviewer").refuses(&["reviewer.md or builtin:reviewer"]);
    project.write("personas/shell.md", "Ours.");
    project.run("render shell").renders(&["Mine.", "Ours."]);
    project.write("notes.md", "Alone.");
    project.run("render notes").renders(&["Alone."]);
}

fn pattern(text: &str) -> Project {
    Project::with(&[
        ("promptc.toml", "config_load_paths = ['patterns']"),
        ("patterns/p/system.md", text),
    ])
}

#[test]
fn variables_are_filled_where_given_and_values_stay_text() {
    let project = pattern("{{a}} {{b-c}} {{{a}}} {{ x | y }} {% if %} {{cwd}} {{}}\n\n{{input}}\n");
    project.run("render p").renders(&["{{a}} {{b-c}} {{{a}}} {{ x | y }} {% if %} {{cwd}} {{}}"]);
    project
        .run("render ./patterns/p --var 'a={{b-c}}' --var b-c=1.10 --var cwd=here --var input=Hi")
        .renders(&["{{b-c}} 1.10 {{{b-c}}} {{ x | y }} {% if %} here {{}}", "Hi"]);
    project.run("render p --var b-d=1").warns(&["`b-d`"]);
}

#[test]
fn a_persona_can_fill_a_pattern_and_change_its_sections() {
    let project = pattern("# A\n\nTo {{lang}}.\n\n# B\n\nOld.\n\n# INPUT\n\n{{input}}");
    let persona =
        "---\nextends: ../patterns/p\nvars: { lang: French }\nreplace_section: B\n---\nNew.";
    project.write("personas/french.md", persona);
    project.run("render french").renders(&["# A", "To French.", "# B", "New.", "# INPUT"]);
    // A heading in a value is text.
    project.run("render french --var 'lang=é\n# B'").renders(&[
        "# A",
        "To é\n# B.",
        "# B",
        "New.",
        "# INPUT",
    ]);
    project.run("check").succeeds();
}

#[test]
fn a_plugin_is_refused() {
    let project = pattern("It is {{plugin:datetime:now}}.");
    project.run("render p").refuses(&["system.md:1", "--var", "plugin:datetime:now"]);
    project.run("check").succeeds();
    pattern("{{plugin:text:upper:{{a}}}}").run("render p --var a=b").refuses(&["plugins"]);
    let kept = pattern("---\ntemplate: false\n---\n{{ext:a:b}} {{input}}");
    kept.run("render p").renders(&["{{ext:a:b}} {{input}}"]);
}
