//! The model table, its spellings, and estimates.

use serde_json::{Value, json};

use crate::support::Project;

/// A German bundle for each manifest, in the order given.
fn bundles(settings: &str, manifests: &[String]) -> Vec<Value> {
    let project = Project::with(&[("katalog.yaml", settings)]);
    project.write("context/english.md", "word ".repeat(100));
    for (number, manifest) in manifests.iter().enumerate() {
        let manifest = format!("languages: [de]\n{manifest}");
        project.write(&format!("agents/a{number}.yaml"), manifest);
    }
    project.run(&["build", "--only", "bundles"]).exits(0);
    let bundle = |number| project.json(&format!("dist/bundles/a{number}/de/bundle.json"));
    (0..manifests.len()).map(bundle).collect()
}

fn cost(settings: &str, model: &str) -> Value {
    let manifest = format!("model: {model}\nlanguages: [de]\ncontext: [deutsch, english]");
    let project = Project::with(&[("katalog.yaml", settings), ("agents/a.yaml", &manifest)]);
    for file in ["context/english.md", "context/deutsch.de.md"] {
        project.write(file, "word ".repeat(1000));
    }
    let report = project.run(&["tokens", "a", "--format", "json"]).exits(0);
    report.json()["agents"][0].clone()
}

fn ranges_of_files(cost: &Value) -> Value {
    let range = |part: &Value| json!([part["low"], part["high"], part["basis"]]);
    json!([range(&cost["every_turn"][0]), range(&cost["every_turn"][1])])
}

#[test]
fn usual_spellings_find_the_model_and_its_api_id() {
    let cases = [
        ("Claude Sonnet 4.5", "claude-sonnet-4-5", "reconstructed"),
        (
            "anthropic/claude-sonnet-4.5",
            "anthropic/claude-sonnet-4.5",
            "reconstructed",
        ),
        (
            "claude-sonnet-4-20250514",
            "claude-sonnet-4-20250514",
            "reconstructed",
        ),
        (
            "claude-3-5-haiku-latest",
            "claude-3-5-haiku-latest",
            "reconstructed",
        ),
        (
            "claude-opus-4-5@20251101",
            "claude-opus-4-5@20251101",
            "reconstructed",
        ),
        (
            "eu.anthropic.claude-opus-4-5-20251101-v1:0",
            "eu.anthropic.claude-opus-4-5-20251101-v1:0",
            "reconstructed",
        ),
        ("openai/gpt-4o", "gpt-4o", "exact"),
        ("openai:gpt-4o", "gpt-4o", "exact"),
        ("GPT-4.1 (copilot)", "gpt-4.1", "exact"),
        ("openai/gpt-4o-2024-08-06", "gpt-4o-2024-08-06", "exact"),
        (
            "models/gemini-2.0-flash-001",
            "gemini-2.0-flash-001",
            "estimate",
        ),
        ("DeepSeek v3", "deepseek-v3", "estimate"),
        (
            "Qwen/Qwen2.5-Coder-32B-Instruct",
            "Qwen/Qwen2.5-Coder-32B-Instruct",
            "estimate",
        ),
        ("openai/gpt-99", "gpt-99", "uncalibrated"),
        ("support-latest", "gpt-4o", "exact"),
    ];
    let manifests = cases.map(|(typed, ..)| format!("model: '{typed}'\ncontext: [english]"));
    let settings = "models: {gpt-4o: {aliases: support-latest}}";
    for (bundle, (typed, id, basis)) in bundles(settings, &manifests).iter().zip(cases) {
        let found = [
            &bundle["model"],
            &bundle["api_model"],
            &bundle["tokens"]["basis"],
        ];
        assert_eq!(found, [typed, id, basis]);
    }
}

#[test]
fn only_a_model_with_another_tokenizer_has_an_estimate() {
    let manifests =
        ["gpt-4", "claude-opus-5"].map(|model| format!("model: {model}\ncontext: [english]"));
    let found = bundles("", &manifests);
    let (exact, estimated) = (&found[0]["tokens"], &found[1]["tokens"]);
    assert_eq!(exact["encoding"], "cl100k_base");
    assert_eq!(exact.get("estimate"), None);
    assert_eq!(estimated["encoding"], "o200k_base");
    assert!(estimated["estimate"]["low"].as_u64() > estimated["prompt"].as_u64());
}

#[test]
fn each_file_is_estimated_by_the_language_that_it_is_written_in() {
    assert_eq!(
        ranges_of_files(&cost("", "deepseek-v3")),
        json!([[1000, 1180, "estimate"], [1000, 1120, "estimate"]])
    );
}

#[test]
fn no_figure_is_invented_for_an_unknown_model() {
    let cost = cost("", "house-model");
    assert_eq!(
        ranges_of_files(&cost),
        json!([[1000, 1000, "uncalibrated"], [1000, 1000, "uncalibrated"]])
    );
    assert!(cost["gauge"].is_null() && cost["usd_per_1000_turns"].is_null());
}

#[test]
fn a_project_adds_a_model_with_ranges_of_its_own() {
    let settings = "tokenizers: {house: {de: [1.2, 1.5]}}\n\
        models: {house-model: {tokenizer: house, window: 8000, price: {input: 2}}}";
    let cost = cost(settings, "house-model");
    assert_eq!(
        ranges_of_files(&cost),
        json!([[1200, 1500, "estimate"], [1000, 1000, "uncalibrated"]])
    );
    assert_eq!(cost["turn"]["basis"], "uncalibrated");
    assert_eq!(cost["gauge"]["effective"], 6000);
    assert!(cost["usd_per_1000_turns"]["cached"].is_null());
}

#[test]
fn an_override_keeps_what_it_does_not_name() {
    let cost = cost("models: {GPT-4o: {price: {input: 1000}}}", "gpt-4o");
    let uncached = cost["usd_per_1000_turns"]["uncached"].as_f64().unwrap();
    assert_eq!(Some(uncached.round()), cost["turn"]["high"].as_f64());
    assert_eq!(cost["gauge"]["window"], 128_000);
}

#[test]
fn mistakes_in_the_table_are_reported_at_their_lines() {
    let settings = "models:\n  own:\n    tokenizer: claud\n    window: large\n\
        tokenizers:\n  own: {de: [2, 1]}\n";
    assert_eq!(
        Project::with(&[("katalog.yaml", settings)]).problems(),
        [3, 4, 6].map(|line| format!("invalid-value katalog.yaml:{line}"))
    );
}
