//! Request bodies. `tests/interop` sends them through the providers' SDKs.

use serde_json::{Value, json};

use crate::support::Project;

const FORMATS: [&str; 4] = ["anthropic", "openai", "openai-chat", "gemini"];

fn bodies(project: &Project, agent: &str) -> [Value; 4] {
    let print = |format| project.run(&["bundle", agent, "--format", format]);
    FORMATS.map(|format| print(format).exits(0).json())
}

#[test]
fn a_body_has_the_model_the_prompt_and_a_cache_mark() {
    let manifest = "model: Claude Sonnet 4.5\ninstructions: Say \"hi\".";
    let project = Project::with(&[("agents/a.yaml", manifest)]);
    let (model, text) = ("claude-sonnet-4-5", "Say \"hi\".\n");
    let system = json!([{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]);
    let expected = [
        json!({"model": model, "max_tokens": 8192, "system": system}),
        json!({"model": model, "instructions": text}),
        json!({"model": model, "messages": [{"role": "system", "content": text}]}),
        json!({"systemInstruction": {"parts": [{"text": text}]}}),
    ];
    assert_eq!(bodies(&project, "a"), expected);
}

#[test]
fn what_is_empty_is_left_out() {
    let project = Project::with(&[("agents/a.yaml", "languages: [en]")]);
    let expected = [
        json!({"max_tokens": 8192}),
        json!({}),
        json!({"messages": []}),
        json!({}),
    ];
    assert_eq!(bodies(&project, "a"), expected);
}

#[test]
fn every_format_has_the_tools_of_the_bundle() {
    let project = Project::example();
    // Chat Completions refuses the tools of the example's own model.
    project.replace("agents/support.yaml", "gpt-5.4", "gpt-5");
    let bundle = project
        .run(&["bundle", "support", "--format", "json"])
        .json();
    let [anthropic, openai, chat, gemini] = bodies(&project, "support");
    let handoffs = bundle["handoff_tools"].as_array().unwrap();
    let tools = [&bundle["tools"].as_array().unwrap()[..], handoffs].concat();
    let required = [
        json!([]),
        json!(["name"]),
        json!([]),
        json!(["file", "name"]),
        json!(["order_id", "postcode"]),
        json!([]),
    ];
    assert_eq!(tools.len(), required.len());
    for (place, (tool, required)) in tools.iter().zip(required).enumerate() {
        let with = |key: &str| json!({"name": tool["name"], "description": tool["description"], key: tool["parameters"]});
        assert_eq!(anthropic["tools"][place], with("input_schema"));
        let declarations = &gemini["tools"][0]["functionDeclarations"];
        assert_eq!(declarations[place], with("parametersJsonSchema"));

        let mut strict = with("parameters");
        strict["strict"] = json!(true);
        strict["parameters"]["required"] = required;
        assert_eq!(strict["parameters"]["additionalProperties"], false);
        assert_eq!(
            chat["tools"][place],
            json!({"type": "function", "function": strict})
        );
        strict["type"] = json!("function");
        assert_eq!(openai["tools"][place], strict);
    }
    assert_eq!(openai["prompt_cache_key"], bundle["api"]["cache_key"]);
}

#[test]
fn a_missing_or_foreign_model_is_pointed_out_and_can_be_replaced() {
    let project = Project::with(&[
        ("agents/none.yaml", "languages: [en]"),
        ("agents/gpt.yaml", "model: gpt-4o"),
    ]);
    let print = |arguments: &[&str]| {
        let arguments = [&["bundle", "--format", "anthropic"], arguments].concat();
        project.run(&arguments).exits(0)
    };
    print(&["none"]).says("names no model").says("--model");
    print(&["gpt"]).says("another provider's model");
    let replaced = print(&["gpt", "--model", "Claude Opus 5"]);
    assert_eq!(replaced.json()["model"], "claude-opus-5");
    assert!(!replaced.stderr.contains("another provider"));

    project.write("katalog.yaml", "formats: [openai]");
    assert!(
        project
            .problems()
            .contains(&"missing-model agents/none.yaml".to_owned())
    );
}

#[test]
fn a_replaced_model_has_its_window_checked() {
    let manifest = format!("model: gpt-4o\ninstructions: {}", "word ".repeat(9000));
    let project = Project::with(&[("agents/a.yaml", &manifest)]);
    let run = project.run(&["bundle", "a", "--format", "openai", "--model", "gpt-4"]);
    run.exits(1).says("over gpt-4's window of 8,192");
}

#[test]
fn a_build_writes_the_formats_that_are_asked_for_and_no_others() {
    let project = Project::with(&[
        ("katalog.yaml", "formats: [openai-chat, gemini]"),
        ("agents/a.yaml", "model: gpt-4o\ninstructions: Help."),
    ]);
    let files = || Vec::from_iter(project.tree("dist/bundles/a/en").into_keys());
    project.build();
    assert_eq!(
        files(),
        [
            "bundle.json",
            "gemini.json",
            "openai-chat.json",
            "prompt.md"
        ]
    );
    let printed = project
        .run(&["bundle", "a", "--format", "openai-chat"])
        .stdout;
    assert_eq!(project.read("dist/bundles/a/en/openai-chat.json"), printed);

    project.write("katalog.yaml", "");
    project.build();
    assert_eq!(files(), ["bundle.json", "prompt.md"]);
}
