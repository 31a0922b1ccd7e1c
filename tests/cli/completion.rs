//! Tab, pressed in a real shell. zsh and fish are not on every machine, so their tests run only
//! with `--include-ignored`.

use crate::support::Project;

const ODD: &str = "odd $(touch ran) `touch ran` it's \"so\" * [a] !x;";

/// A line, and its last word once Tab has been pressed.
const CASES: &[(&str, &str)] = &[
    ("render -c zeb", "zebra-keeper"),
    ("render --cfg personas/zeb", "personas/zebra-keeper"),
    ("explain --cfg=zeb", "--cfg=zebra-keeper"),
    ("render -c knowledge/st", "knowledge/stripes"),
    ("render -c revi", "reviewer"),
    ("render -c builtin:revi", "builtin:reviewer"),
    ("render --cfg=builtin:personas/revi", "--cfg=builtin:personas/reviewer"),
    ("render zeb", "zebra-keeper"),
    ("render reviewer zeb", "zebra-keeper"),
    ("exec reviewer zeb", "zebra-keeper"),
    ("exec --dry-run zeb", "zebra-keeper"),
    ("diff reviewer zeb", "zebra-keeper"),
    ("diff --left zeb", "zebra-keeper"),
    ("diff --left a --right=zeb", "--right=zebra-keeper"),
    ("check --strict zeb", "zebra-keeper"),
    ("explain reviewer zeb", "zebra-keeper"),
    ("apply --conversation chat zeb", "zebra-keeper"),
    ("generate member zeb", "zebra-keeper"),
    ("edit zeb", "zebra-keeper"),
    ("render --workspace ../other oka", "okapi"),
    ("--workspace ~/../other explain oka", "okapi"),
    ("render -c yak", "yak-herder"),
    ("-C ../other render -c oka", "okapi"),
    ("render -C '../other' -c oka", "okapi"),
    ("render -C ~/../other -c oka", "okapi"),
    ("render -c odd", ODD),
    ("render -c two\\ w", "two words"),
    ("render -c 'two w", "two words"),
    ("render -c \"two w", "two words"),
    // No name belongs here.
    ("render --no-user -c yak", "yak"),
    ("render -t zeb", "zeb"),
    ("generate zeb", "zeb"),
    ("render --without zeb", "zeb"),
    ("exec reviewer -- llm zeb", "zeb"),
    ("exec -- llm -c zeb", "zeb"),
    ("exec -- llm --dry-r", "--dry-r"),
    ("-C ../broken render -c zeb", "zeb"),
    ("-C ../missing render -c zeb", "zeb"),
    // Commands, flags, values and paths.
    ("rend", "render"),
    ("render --only-n", "--only-new"),
    ("render --format anth", "anthropic"),
    ("render -c ./no", "./notes.md"),
    ("render --cfg=./no", "--cfg=./notes.md"),
    ("render --request bod", "body $(touch ran) *.json"),
];

fn project() -> Project {
    Project::with(&[
        ("personas/zebra-keeper.md", "Z"),
        ("personas/two words.md", "T"),
        (&format!("personas/{ODD}.md"), "O"),
        ("knowledge/stripes.md", "S"),
        ("notes.md", "N"),
        ("body $(touch ran) *.json", "{}"),
        ("../user/personas/yak-herder.md", "Y"),
        ("../other/personas/okapi.md", "O"),
        ("../broken/promptc.toml", "[assistant"),
    ])
}

/// Keys for each case. They run a stand-in for promptc, which records its last argument.
fn keys() -> String {
    let lines: String = CASES.iter().map(|(line, _)| format!("promptc {line}\t\n")).collect();
    format!("promptc() {{ printf '%s\\n' \"${{@: -1}}\" >> ../words; }}\n{lines}exit\n")
}

#[track_caller]
fn assert_completed(project: &Project) {
    let words = project.read("../words");
    for ((line, expected), word) in CASES.iter().zip(words.lines()) {
        assert_eq!(word, *expected, "after {line}");
    }
    assert_eq!(words.lines().count(), CASES.len());
    assert!(!project.path("ran").exists());
}

#[test]
fn bash_completes_from_a_saved_script() {
    let project = project();
    project.write("../keys", keys());
    let run = project.shell("promptc completions bash > ../rc && bash --rcfile ../rc -i < ../keys");
    assert_completed(&project);
    assert!(!run.stderr.contains("error"), "{run}");
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_when_sourced_and_from_fpath() {
    for start in [
        "autoload compinit; compinit -u -D; source <(promptc completions zsh)",
        "promptc completions zsh > ~/_promptc; fpath+=~; autoload compinit; compinit -u -D",
    ] {
        let project = project();
        project.write("../keys", keys());
        project.write("../home/.zshrc", format!("{start}; PS1='ready> '; PS2=$PS1"));
        // Each line waits for its prompt: keys typed sooner would not reach the line editor.
        project.write(
            "../type",
            "zmodload zsh/zpty; zpty shell zsh -d -i
            while IFS= read -r line; do
                zpty -r shell screen $'*ready> *\\e\\\\[?2004h' && print -r -- $screen
                zpty -w shell $line
            done < ../keys",
        );
        let run = project.shell("TERM=xterm zsh -f ../type").succeeds();
        assert_completed(&project);
        assert!(!run.stdout.contains("error"), "{run}");
    }
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_from_a_saved_script() {
    let project = project();
    project.write(
        "../home/.config/fish/completions/promptc.fish",
        project.run("completions fish").stdout,
    );
    for (line, expected) in CASES {
        project.write("../line", format!("promptc {line}"));
        let run = project.shell("fish -c 'complete -C (cat ../line)'").succeeds();
        // fish also offers files that merely resemble the word.
        let mut offers = run.stdout.lines().filter_map(|offer| offer.split('\t').next());
        if line.ends_with(expected) {
            assert!(!offers.any(|offer| offer.starts_with(expected)), "after {line}: {run}");
        } else {
            assert!(offers.any(|offer| offer == *expected), "after {line}: {run}");
        }
        assert_eq!(run.stderr, "");
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn a_longer_spelling_is_offered_only_when_it_is_asked_for() {
    let project = Project::with(&[("personas/planner.md", "P"), ("plans/a.md", "A")]);
    let offers = |word| project.run(&format!("completions zsh -- 'promptc render -c {word}'"));
    offers("p").prints("personas/\nplanner\nplans/\n");
    offers("personas/p").prints("personas/planner\n");
    offers("built").shows(&["builtin:reviewer\n", "builtin:knowledge/testing\n"]);
    let all = offers("").shows(&["planner\n", "reviewer\n"]);
    assert!(!all.stdout.contains(['/', ':']), "{all}");
}

#[test]
fn a_name_that_a_shell_would_misread_is_not_offered() {
    let project = Project::with(&[
        ("personas/--output=x.md", "A"),
        ("personas/~root.md", "B"),
        ("personas/line\nbreak.md", "C"),
        ("personas/\u{1b}[2J.md", "D"),
    ]);
    let line = "completions zsh -- 'promptc render '";
    project.run(line).prints(&Project::with(&[("promptc.toml", "")]).run(line).stdout);
    project.run("completions zsh -- 'promptc render personas/-'").prints("personas/--output=x\n");
}

#[test]
fn other_shells_keep_their_commands_and_flags() {
    for shell in ["elvish", "powershell"] {
        Project::with(&[]).run(&format!("completions {shell}")).shows(&["render", "--var-file"]);
    }
}
