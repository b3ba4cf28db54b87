//! Counts in each model's own tokens, and what its provider adds.

use serde_json::{Value, json};

use crate::support::{Project, rows};

fn agent(project: &Project, id: &str) -> Value {
    project.run(&["tokens", id, "--format", "json"]).json()["agents"][0].clone()
}

fn parts(cost: &Value) -> Vec<String> {
    rows(&cost["every_turn"], &["kind", "low", "high", "basis"])
}

/// The expected counts are those of ctok 1.3.0 for versions 3.0, 4.7 and 4.8, less the frame.
#[test]
fn claude_is_counted_as_its_reconstruction_counts() {
    let texts: Vec<(String, [u64; 3])> =
        serde_json::from_str(include_str!("claude_counts.json")).unwrap();
    let project = Project::with(&[]);
    for (number, (text, _)) in texts.iter().enumerate() {
        project.write(&format!("context/{number:02}.txt"), text);
    }
    for (column, model) in ["claude-haiku-4-5", "claude-opus-4-7", "claude-sonnet-5"]
        .into_iter()
        .enumerate()
    {
        let report = project
            .run(&["tokens", "--model", model, "--format", "json"])
            .json();
        let expected = texts
            .iter()
            .map(|(_, counts)| format!("{0} {0} reconstructed", counts[column]));
        assert_eq!(
            rows(&report["files"], &["low", "high", "basis"]),
            Vec::from_iter(expected),
            "{model}"
        );
    }
}

#[test]
fn a_vocabulary_that_is_only_assumed_says_so() {
    let project = Project::with(&[
        ("agents/a.yaml", "model: gpt-6-luna\ninstructions: Help."),
        (
            "agents/b.yaml",
            "model: claude-opus-5-5\ninstructions: Help.",
        ),
    ]);
    for id in ["a", "b"] {
        assert_eq!(agent(&project, id)["every_turn"][0]["basis"], "assumed");
    }
}

#[test]
fn what_the_provider_adds_is_a_part_of_its_own() {
    let project = Project::with(&[(
        "context/x.md",
        "---\ndescription: When to return an item.\n---\nText.",
    )]);
    for (model, formats, context, added) in [
        ("gpt-5.5", "[]", "[]", "10 10 exact"),
        ("gpt-5.5", "[openai]", "{x: link}", "16 16 reconstructed"),
        ("gpt-5", "[openai-chat]", "{x: link}", "96 96 reconstructed"),
        ("gpt-5", "[]", "{x: link}", "16 96 estimate"),
        // Chat Completions refuses this model's tools, so its count leaves the range.
        ("gpt-5.5", "[]", "{x: link}", "16 16 reconstructed"),
        (
            "claude-haiku-4-5",
            "[]",
            "{x: link}",
            "503 503 reconstructed",
        ),
        ("claude-fable-5", "[]", "{x: link}", "292 681 estimate"),
    ] {
        project.write("katalog.yaml", format!("formats: {formats}"));
        project.write(
            "agents/a.yaml",
            format!("model: {model}\ninstructions: Help.\ncontext: {context}"),
        );
        let cost = agent(&project, "a");
        assert_eq!(
            parts(&cost).last().unwrap(),
            &format!("provider {added}"),
            "{model} {formats}"
        );
        let parts = cost["every_turn"].as_array().unwrap().iter();
        assert_eq!(
            cost["turn"]["high"],
            parts
                .map(|part| part["high"].as_u64().unwrap())
                .sum::<u64>()
        );
    }
}

#[test]
fn a_coding_tool_is_counted_in_its_makers_tokenizer() {
    let project = Project::repository(&[
        ("CLAUDE.md", "Prefer tokenizers."),
        (".github/copilot-instructions.md", "Be brief."),
    ]);
    let claude = agent(&project, "claude-code");
    assert_eq!(
        (&claude["tokenizer"], &claude["turn"]["basis"]),
        (&json!("claude"), &json!("assumed"))
    );
    assert_eq!(agent(&project, "copilot")["turn"]["basis"], "uncalibrated");
}

/// It has the one word `one`, and drops white space.
fn one_word() -> String {
    json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "BPE", "vocab": {"1": 0, "o": 1, "n": 2, "e": 3, "ne": 4, "one": 5}, "merges": ["n e", "o ne"]},
    }).to_string()
}

fn with_tokenizer(file: &str) -> Project {
    Project::with(&[
        (
            "katalog.yaml",
            "tokenizers:\n  qwen: {file: tokenizers/qwen.json}",
        ),
        ("tokenizers/qwen.json", file),
        (
            "agents/a.yaml",
            "model: qwen3-coder\ninstructions: one one one",
        ),
    ])
}

#[test]
fn a_tokenizer_file_counts_and_a_new_one_counts_anew() {
    let project = with_tokenizer(&one_word());
    assert_eq!(parts(&agent(&project, "a"))[0], "instructions 3 3 exact");
    let prompt = || {
        project.build();
        project.json("dist/bundles/a/en/bundle.json")["tokens"]["estimate"]["high"].clone()
    };
    assert_eq!(prompt(), 3);
    project.replace(
        "tokenizers/qwen.json",
        "\"one\":5},\"merges\":[\"n e\",\"o ne\"]",
        "\"x\":5},\"merges\":[\"n e\"]",
    );
    assert_eq!(prompt(), 6);
}

#[test]
fn a_missing_or_damaged_tokenizer_file_is_an_error() {
    let whole = one_word();
    for damaged in [
        "",
        "<html>Not found</html>",
        &whole[..whole.len() / 2],
        "YQ== 0\nYg== 1\n",
    ] {
        let project = with_tokenizer(damaged);
        assert_eq!(
            project.problems(),
            ["invalid-tokenizer tokenizers/qwen.json"],
            "{damaged}"
        );
        project.run(&["build"]).exits(1);
    }
    let project = with_tokenizer("");
    project.remove("tokenizers/qwen.json");
    assert_eq!(project.problems(), ["missing-file katalog.yaml:2"]);
}

#[test]
fn a_model_that_is_gone_or_going_is_a_warning_unless_a_cloud_serves_it() {
    let project = Project::with(&[]);
    for (model, words) in [
        ("gpt-4o", "will be retired on 2027-01-14"),
        ("claude-sonnet-4-5", "was retired on 2026-11-30"),
    ] {
        project.write(
            "agents/a.yaml",
            format!("model: {model}\ninstructions: Help."),
        );
        project
            .run(&["check"])
            .exits(0)
            .says("retired-model")
            .says(words)
            .says("its successor is");
    }
    for model in [
        "azure:gpt-4o",
        "us.anthropic.claude-opus-4-6-v1",
        "openai.gpt-5.5",
        "openai-responses:gpt-5.4",
        "google-gla:gemini-3.8-flash",
        "claude-opus-4-8[1m]",
        "claude-opus-4-5@20251101",
    ] {
        project.write(
            "agents/a.yaml",
            format!("model: '{model}'\ninstructions: Help."),
        );
        assert_eq!(project.findings(), [] as [Value; 0], "{model}");
    }
}

#[test]
fn a_request_marks_the_cache_where_the_model_needs_it_and_a_refused_format_is_named() {
    let project = Project::with(&[
        ("katalog.yaml", "formats: [openai, openai-chat]"),
        (
            "context/x.md",
            "---\ndescription: When to return an item.\n---\nText.",
        ),
        ("agents/a.yaml", "model: gpt-5.6-terra\ninstructions: Help."),
    ]);
    project.build();
    let marked = |kind| json!([{"type": kind, "text": "Help.\n", "prompt_cache_breakpoint": {"mode": "explicit"}}]);
    let body = |format| project.run(&["bundle", "a", "--format", format]).json();
    assert_eq!(
        body("openai")["input"],
        json!([{"role": "developer", "content": marked("input_text")}])
    );
    assert_eq!(
        body("openai-chat")["messages"][0]["content"],
        marked("text")
    );
    assert_eq!(project.problems(), [] as [&str; 0]);
    project.replace("agents/a.yaml", "Help.", "Help.\ncontext: {x: link}");
    assert_eq!(project.problems(), ["refused-format agents/a.yaml:1"]);
}
