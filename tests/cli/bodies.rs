//! What a request body already holds, and what that means for the prompt.

mod documents;
mod turns;

use crate::support::{Project, Run};

fn render(format: &str, body: &str) -> Run {
    let entries = "assistant.system_prompts = [{ content = 'A', cache = '1h' }, 'B']";
    Project::with(&[("promptc.toml", entries)])
        .run_with_input(&format!("render --format {format} --request -"), body)
}

#[track_caller]
fn is_quiet(format: &str, body: &str) -> Run {
    let run = render(format, body).succeeds();
    assert_eq!(run.stderr, "");
    run
}

#[test]
fn a_compatible_server_gets_one_system_message_of_one_string() {
    let format = "openai-compatible";
    render(format, "{}").renders(&[r#"{"messages":[{"role":"system","content":"A\n\nB"}]}"#]);
    let body = r#"{"messages":[{"role":"system","content":"C"},{"role":"user","n":1.10},
        {"role":"developer","content":[{"type":"text","text":"D"},{"type":"text","text":" "},"E"]}]}"#;
    let merged = |text| {
        format!(
            r#"{{"messages":[{{"role":"system","content":"{text}"}},{{"role":"user","n":1.10}}]}}"#
        )
    };
    render(format, body).renders(&[&merged(r"A\n\nB\n\nC\n\nD\n\nE")]);
    render("openai-compatible --no-base", body).refuses(&["empty"]);

    render(format, r#"{"messages":[{"role":"system","name":"x","content":"C"}]}"#)
        .warns(&["`name`"]);
    render(format, r#"{"system":"C","messages":[]}"#).refuses(&["`system` is not merged"]);
    render(format, r#"{"messages":[{"role":"system","content":[{"type":"image_url"}]}]}"#)
        .refuses(&["not text"]);
}

#[test]
fn a_body_that_keeps_the_prompt_from_the_model_is_refused() {
    for (format, body, cause) in [
        ("ollama", r#"{"prompt":"hi","raw":true}"#, "with `raw`"),
        ("ollama", r#"{"prompt":"hi","suffix":"x"}"#, "with a `suffix`"),
        ("ollama", r#"{"prompt":"hi","template":"{{ .Prompt }}"}"#, ".System"),
        ("gemini", r#"{"cachedContent":"c"}"#, "with `cachedContent`"),
        ("gemini", r#"{"cached_content":"c"}"#, "with `cached_content`"),
        ("gemini", r#"{"config":{"cached_content":"c"}}"#, "with `cached_content`"),
        ("gemini", r#"{"config":{},"systemInstruction":"S"}"#, "move it into `config`"),
        ("bedrock", r#"{"promptVariables":{}}"#, "Prompt management"),
        ("bedrock", r#"{"modelId":"arn:aws:bedrock:r:1:prompt/P"}"#, "Prompt management"),
        ("bedrock", r#"{"inputText":"hi"}"#, "InvokeModel"),
        ("bedrock", r#"{"anthropic_version":"v","prompt":"hi"}"#, "InvokeModel"),
        ("bedrock", r#"{"messages":[{"content":"hi"}]}"#, "openai-compatible"),
        ("openai-compatible", r#"{"prompt":"hi"}"#, "has `prompt`"),
    ] {
        render(format, body).refuses(&[cause]);
    }
    is_quiet("ollama", r#"{"prompt":"hi","raw":false,"suffix":"","template":"{{ .System }}"}"#);
    is_quiet("ollama", r#"{"messages":[],"raw":true}"#);
    is_quiet("gemini", r#"{"cachedContent":null,"contents":[]}"#);
    is_quiet("openai-responses", r#"{"prompt":{"id":"p"}}"#);
    is_quiet(
        "bedrock",
        r#"{"schemaVersion":"messages-v1","messages":[{"content":[{"text":"hi"}]}]}"#,
    );
}

#[test]
fn invoking_claude_on_bedrock_takes_anthropics_blocks() {
    let body =
        r#"{"anthropic_version":"v","max_tokens":1,"system":"S","messages":[{"content":"hi"}]}"#;
    assert_eq!(is_quiet("bedrock", body).stdout, is_quiet("anthropic", body).stdout);
}

#[test]
fn the_cache_points_of_a_bedrock_body_count() {
    let point = r#"{"cachePoint":{"type":"default"}}"#;
    let with = |more| {
        format!(r#"{{"system":[{point}],"messages":[{{"content":[{point},{point}{more}]}}]}}"#)
    };
    is_quiet("bedrock", &with(String::new()));
    render("bedrock", &with(format!(",{point}"))).warns(&["5 cache breakpoints"]);
    render("bedrock", &format!(r#"{{"toolConfig":{{"tools":[{point}]}}}}"#))
        .warns(&["longer lifetimes must come first"]);
}

#[test]
fn openai_gets_breakpoints_if_the_body_asks_for_them() {
    let marked =
        r#""text":"A","prompt_cache_breakpoint":{"mode":"explicit"}},{"type":"text","text":"B"}"#;
    is_quiet("openai", r#"{"prompt_cache_options":{"mode":"explicit"}}"#).shows(&[marked]);
    let own = r#"[{"content":[{"prompt_cache_breakpoint":{}}]}]"#;
    is_quiet("openai", &format!(r#"{{"messages":{own}}}"#)).shows(&[marked]);
    for model in ["gpt-4o", "gpt-5", "gpt-5.5-mini", "gpt-35-turbo", "gpt-oss-20b"] {
        let run = is_quiet("openai", &format!(r#"{{"model":"{model}"}}"#));
        assert!(!run.stdout.contains("breakpoint"));
    }
    for model in ["gpt-5.6", "gpt-5.10-mini", "gpt-6"] {
        render("openai", &format!(r#"{{"model":"{model}"}}"#)).warns(&["prompt_cache_options"]);
    }
    render("openai-responses", r#"{"prompt_cache_options":{}}"#).warns(&["`instructions`"]);
    is_quiet("openai-responses", &format!(r#"{{"prompt_cache_options":{{}},"input":{own}}}"#));
}

#[test]
fn googles_sdk_gets_the_prompt_in_its_config() {
    let ours = r#"{"text":"A"},{"text":"B"}"#;
    for theirs in [r#""S""#, r#"["S"]"#, r#"{"text":"S"}"#, r#"{"parts":[{"text":"S"}]}"#] {
        let expected =
            format!(r#"{{"config":{{"system_instruction":{{"parts":[{ours},{{"text":"S"}}]}}}}}}"#);
        render("gemini", &format!(r#"{{"config":{{"system_instruction":{theirs}}}}}"#))
            .renders(&[&expected]);
    }
    is_quiet("gemini", r#"{"model":"m","contents":"hi"}"#)
        .shows(&[r#""config":{"systemInstruction""#]);
    assert!(!is_quiet("gemini", r#"{"model":"models/m","contents":[]}"#).stdout.contains("config"));
}

#[test]
fn breakpoints_inside_a_document_count() {
    let marked = [r#"{"cache_control":{}}"#; 4].join(",");
    render(
        "anthropic",
        &format!(r#"{{"messages":[{{"content":[{{"source":{{"content":[{marked}]}}}}]}}]}}"#),
    )
    .refuses(&["5 cache breakpoints"]);
}
