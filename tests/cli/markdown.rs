//! `diff --format markdown`.

use crate::support::Project;

const GITHUB_LIMIT: usize = 65_536;
const MARKUP: &str = "</details> @everyone ![x](http://localhost/x) | `a` <b> www.example.com";

/// What a Markdown reader takes as markup: all but the fenced blocks, each of which must close.
fn outside_fences(comment: &str) -> String {
    let (mut outside, mut fence) = (String::new(), 0);
    for line in comment.split(['\n', '\r']) {
        let ticks = line.trim_start().bytes().take_while(|byte| *byte == b'`').count();
        if fence == 0 && ticks >= 3 {
            fence = ticks;
        } else if fence == 0 {
            outside.extend([line, "\n"]);
        } else if ticks >= fence {
            fence = 0;
        }
    }
    assert_eq!(fence, 0, "an open fence in\n{comment}");
    assert_eq!(outside.matches("<details>").count(), outside.matches("</details>").count());
    outside
}

fn comment(project: &Project) -> String {
    let run = project.run("diff --rev HEAD --format markdown").exits(1);
    assert!(run.stdout.len() < GITHUB_LIMIT - 1000, "{} bytes", run.stdout.len());
    outside_fences(&run.stdout);
    run.stdout
}

#[test]
fn two_overlays_give_a_table_and_then_each_change_folded() {
    let persona =
        |tone| format!("assistant.system_prompts = {{ id = 'tone', content = '{tone}' }}");
    let project = Project::with(&[
        ("personas/a.toml", &persona("Be brief.")),
        ("personas/b.toml", &persona("Be very brief.")),
    ]);
    project.run("diff a b --format markdown").exits(1).shows(&["\
| Prompt | Change | Bytes | Tokens |
| --- | --- | ---: | ---: |
| <code>a → b</code> | changed | 9 → 14 | +1 token |

**1 changed**

<details>
<summary>changed: <code>tone</code> at <code>personas/a.toml:1</code> → <code>personas/b.toml:1</code>, +1 token</summary>

```diff
- Be brief.
+ Be very brief.
```

</details>
"]);
    project.run("diff a a --format markdown").prints("**No difference** in any prompt.\n");
}

#[test]
fn a_shared_change_is_folded_once_with_its_reach() {
    let project = Project::with(&[
        ("personas/a.toml", "extends = '../k'"),
        ("personas/b.toml", "extends = '../k'"),
        ("personas/c.md", "apart"),
        ("k.md", "old fact"),
    ]);
    project.commit();
    project.write("k.md", "new fact");
    let comment = comment(&project);
    assert_eq!(comment.matches("\n- old fact\n+ new fact\n").count(), 1, "{comment}");
    assert!(comment.contains("Reaches <code>personas/a</code>, <code>personas/b</code>."));
    assert!(comment.starts_with("| Prompt |") && !comment.contains("personas/c"), "{comment}");
    project.run("diff --rev HEAD a --format markdown").exits(1).shows(&["\n+ new fact\n"]);
}

#[test]
fn texts_names_and_paths_stay_text() {
    let project = Project::with(&[("personas/default.md", "```\nplain\n````\n")]);
    project.commit();
    project.write("personas/default.md", format!("```\n{MARKUP}\n````\n~~~\r`````\r{MARKUP}"));
    let entry = serde_json::json!({ "title": MARKUP, "content": "text" });
    let file = serde_json::json!({ "assistant": { "system_prompts": [entry] } });
    project.write("personas/@everyone | <b>`a`![x](y).json", file.to_string());
    let comment = comment(&project);
    assert!(comment.contains(&format!("\n+ {MARKUP}\n")), "{comment}");
    let outside = outside_fences(&comment);
    for markup in ["@", "![", "<b>", "`", "://", "www."] {
        assert!(!outside.contains(markup), "{markup} in\n{outside}");
    }
    assert!(
        outside.contains("<code>personas/&#64;<!-- -->everyone &#124; &#60;b&#62;"),
        "{outside}"
    );
    let mut rows = outside.lines().filter(|line| line.starts_with('|'));
    assert!(rows.all(|row| row.matches('|').count() == 5), "{outside}");
}

#[test]
fn a_large_change_is_cut_and_hides_no_small_one() {
    let project = Project::with(&[("personas/a.md", "a"), ("personas/z.md", "z")]);
    project.commit();
    project.write("personas/z.md", "a small change");
    for large in ["é".repeat(100_000), "`".repeat(70_000), "line\n".repeat(30_000)] {
        project.write("personas/a.md", large);
        let comment = comment(&project);
        assert!(comment.contains("Cut here") && comment.contains("+ a small change"));
    }
}

#[test]
fn what_does_not_fit_is_counted() {
    let project = Project::with(&[("promptc.toml", "")]);
    project.commit();
    for number in 0..600 {
        project.write(&format!("personas/p{number}.md"), format!("text {number}"));
    }
    let comment = comment(&project);
    let left_out = 600 - comment.matches("<details>").count();
    assert!(comment.contains(&format!("**{left_out} more changes did not fit")), "{comment}");
    let rows_left_out = 600 - comment.matches("| added |").count();
    assert!(comment.contains(&format!("| and {rows_left_out} more |")), "{comment}");
}
