//! What passes `check` is accepted by its provider, and goes to the host that the manifest names.

use serde_json::{Value, json};

use crate::support::Project;

fn with_agent(settings: &str, manifest: &str) -> Project {
    Project::with(&[
        ("katalog.yaml", settings),
        ("t.yaml", "name: find\ndescription: Finds."),
        ("agents/a.yaml", &format!("instructions: Help.\n{manifest}")),
    ])
}

fn errors(project: &Project) -> Vec<String> {
    let errors = project
        .findings()
        .into_iter()
        .filter(|it| it["level"] == "error");
    errors
        .map(|it| {
            format!(
                "{} {}",
                it["file"].as_str().unwrap(),
                it["message"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn each_known_refusal_of_a_parameter_is_an_error_and_what_is_valid_is_none() {
    let cases = [
        ("gpt-5.6-terra", "temperature: 0.2", "while it reasons"),
        (
            "gpt-5.4",
            "top_p: 0.5, reasoning_effort: low",
            "while it reasons",
        ),
        ("gpt-5.4", "max_tokens: 15", "under 16"),
        ("gpt-5.4", "max_tokens: 128001", "over 128,000"),
        (
            "gpt-5.4",
            "reasoning_effort: minimal",
            "the effort `minimal`",
        ),
        ("gpt-4.1", "reasoning_effort: low", "`reasoning_effort`"),
        ("claude-opus-4-7", "temperature: 0.2", "`temperature`"),
        ("claude-sonnet-5-6", "top_k: 3", "`top_k`"),
        ("claude-opus-5-6", "thinking_budget: 2000", "adaptive"),
        (
            "claude-sonnet-4-6",
            "temperature: 0.2, top_p: 0.9",
            "together with `temperature`",
        ),
        ("claude-sonnet-4-6", "thinking_budget: 1000", "under 1,024"),
        (
            "claude-haiku-4-5",
            "thinking_budget: 2000, max_tokens: 2000",
            "not below `max_tokens`",
        ),
        (
            "claude-haiku-4-5",
            "thinking_budget: 9000",
            "which is 8,192",
        ),
        (
            "claude-haiku-4-5",
            "thinking_budget: 2000, temperature: 0",
            "together with a `thinking_budget`",
        ),
        (
            "claude-opus-5-5",
            "tool_choice: required",
            "`tool_choice: required`",
        ),
        ("claude-opus-5-5", "thinking_budget: 0", "to stop thinking"),
        (
            "claude-sonnet-5",
            "service_tier: flex",
            "no `service_tier` of",
        ),
        (
            "claude-sonnet-5",
            "tool_choice: none, parallel_tool_calls: false",
            "`tool_choice: none`",
        ),
        (
            "claude-haiku-4-5",
            "reasoning_effort: low",
            "`reasoning_effort`",
        ),
        (
            "gemini-3.8-flash",
            "reasoning_effort: low, thinking_budget: 99",
            "together with",
        ),
        (
            "gemini-3.8-flash",
            "reasoning_effort: xhigh",
            "the effort `xhigh`",
        ),
        (
            "gpt-5.6-terra",
            "temperature: 0.2, reasoning_effort: none",
            "",
        ),
        ("gpt-5.4", "temperature: 0.2, max_tokens: 16", ""),
        ("claude-sonnet-4-6", "thinking_budget: 1024", ""),
        (
            "claude-opus-4-8",
            "thinking_budget: 0, tool_choice: required",
            "",
        ),
        (
            "gemini-4-neon",
            "reasoning_effort: xhigh, service_tier: flex",
            "",
        ),
        ("gemini-3.8-flash", "thinking_budget: -1", ""),
    ];
    let project = with_agent("", "");
    for (at, (model, parameters, _)) in cases.iter().enumerate() {
        let manifest = format!("model: {model}\ntools: t.yaml\nparameters: {{{parameters}}}");
        project.write(&format!("agents/{at}.yaml"), manifest);
    }
    project.write(
        "agents/compact.yaml",
        "model: claude-haiku-4-5\ncompact: 60000",
    );
    let errors = errors(&project);
    for (at, case @ (_, _, refusal)) in cases.iter().enumerate() {
        let own = errors
            .iter()
            .find(|it| it.starts_with(&format!("agents/{at}.yaml")));
        assert_eq!(own.is_none(), refusal.is_empty(), "{case:?}: {own:?}");
        assert!(
            own.is_none_or(|it| it.contains(refusal)),
            "{case:?}: {own:?}"
        );
    }
    assert!(errors.last().unwrap().contains("refuses `compact`"));
}

#[test]
fn a_body_for_chat_completions_is_written_only_where_it_is_accepted() {
    for (manifest, is_refused) in [
        ("model: gpt-5.4\ntools: t.yaml", false),
        (
            "model: gpt-5.4\ntools: t.yaml\nparameters: {reasoning_effort: low}",
            true,
        ),
        ("model: gpt-5.5\ntools: t.yaml", true),
        ("model: gpt-6-luna\nparameters: {stop: END}", true),
    ] {
        let project = with_agent("formats: [openai-chat]", manifest);
        assert_eq!(
            errors(&project).len(),
            usize::from(is_refused),
            "{manifest}"
        );
    }
    let project = with_agent("", "model: gpt-9\nparameters: {max_tokens: 99}");
    assert_eq!(
        project.katalog("bundle a --format openai-chat").json()["max_completion_tokens"],
        99
    );
}

#[test]
fn a_project_can_say_what_its_model_takes() {
    let manifest = "model: gpt-5.5\nparameters: {temperature: 0.5, reasoning_effort: max}";
    assert_eq!(errors(&with_agent("", manifest)).len(), 2);
    let settings = "models: {gpt-5.5: {sampling: true, efforts: [max]}}";
    assert_eq!(errors(&with_agent(settings, manifest)), [""; 0]);
}

fn object(property: Value) -> Value {
    let definitions = json!({"size": {"type": "string"}});
    json!({"type": "object", "properties": {"x": property}, "required": ["x"], "additionalProperties": false, "$defs": definitions})
}

#[test]
fn a_tool_is_strict_only_with_what_strict_mode_takes() {
    let tagged = |tag| json!({"type": "object", "properties": {"k": {"type": "string", "const": tag}}, "required": ["k"], "additionalProperties": false});
    let cases = [
        (json!({"type": "string", "format": "date"}), true),
        (
            json!({"$ref": "#/$defs/size", "description": "How big."}),
            true,
        ),
        (json!({"oneOf": [tagged("a"), tagged("b")]}), true),
        (json!({"oneOf": [tagged("a"), tagged("a")]}), false),
        (json!({"type": "string", "format": "uri"}), false),
        (
            json!({"type": "array", "items": {"type": "string"}, "contains": {"const": "a"}}),
            false,
        ),
        (json!({"type": "object", "minProperties": 1}), false),
        (json!({"type": "array"}), false),
    ];
    let project = with_agent("", "model: gpt-5.5\ntools: t.json");
    let tools = cases
        .iter()
        .enumerate()
        .map(|(at, (it, _))| json!({"name": format!("t{at}"), "parameters": object(it.clone())}));
    let opted_out =
        json!({"name": "loose", "strict": false, "parameters": object(json!({"type": "string"}))});
    project.write(
        "t.json",
        Value::from_iter(tools.chain([opted_out])).to_string(),
    );
    let tools = project.katalog("bundle a --format openai").exits(0).json()["tools"].take();
    let expected = cases.iter().map(|it| it.1).chain([false]);
    assert!(
        tools
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["strict"] == true)
            .eq(expected),
        "{tools:#}"
    );
    let sent = |at: usize| &tools[at]["parameters"]["properties"]["x"];
    assert_eq!(
        *sent(1),
        json!({"description": "How big.", "anyOf": [{"$ref": "#/$defs/size"}]})
    );
    assert_eq!([&sent(6)["properties"], &sent(7)["items"]], [&json!({}); 2]);

    let demanded = json!({"name": "t", "strict": true, "parameters": object(cases[4].0.clone())});
    project.write("t.json", demanded.to_string());
    project
        .katalog("check")
        .exits(1)
        .says("a strict tool with `format: uri`");
}

#[test]
fn an_output_schema_is_rewritten_where_that_keeps_its_meaning_and_else_refused() {
    let project = with_agent("", "model: claude-sonnet-5\noutput_schema: o.json");
    let safe = (1_i64 << 53) - 1;
    for (property, refusal) in [
        (json!({"type": "integer", "minimum": 1}), "`minimum`"),
        (json!({"type": "string", "maxLength": 9}), "`maxLength`"),
        (
            json!({"type": "array", "items": {"type": "string"}, "maxItems": 2}),
            "`maxItems`",
        ),
        (
            json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}),
            "`oneOf`",
        ),
        (
            json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]}),
            "recursion",
        ),
        (
            json!({"type": "integer", "minimum": -safe, "maximum": safe}),
            "",
        ),
        (
            json!({"oneOf": [{"type": "integer"}, {"$ref": "#/$defs/size"}]}),
            "",
        ),
    ] {
        project.write("o.json", object(property).to_string());
        let run = project
            .katalog("bundle a --format anthropic")
            .exits(i32::from(!refusal.is_empty()))
            .says(refusal);
        assert!(!run.stdout.contains("minimum") && !run.stdout.contains("oneOf"));
    }
    project.write(
        "o.json",
        object(json!({"$ref": "#/$defs/size", "title": "Size"})).to_string(),
    );
    let body = project
        .katalog("bundle a --model gemini-3.8-flash --format gemini")
        .json();
    assert_eq!(
        body["generationConfig"]["responseJsonSchema"]["properties"]["x"]["$ref"],
        Value::Null
    );

    let tuple = json!({"type": "array", "items": [{"type": "number", "minimum": 0, "exclusiveMinimum": true}]});
    project.write(
        "t.yaml",
        json!({"name": "t", "parameters": object(tuple)}).to_string(),
    );
    project.write("agents/a.yaml", "model: claude-sonnet-5\ntools: t.yaml");
    let body = project.katalog("bundle a --format anthropic").json();
    assert_eq!(
        body["tools"][0]["input_schema"]["properties"]["x"],
        json!({"type": "array", "prefixItems": [{"type": "number", "exclusiveMinimum": 0}]})
    );
}

#[test]
fn a_bundle_keeps_the_id_that_its_host_takes() {
    let project = with_agent("", "");
    for (written, id, host) in [
        ("eu.anthropic.claude-haiku-4-5-20251001-v1:0", "", "bedrock"),
        (
            "bedrock/global.anthropic.claude-sonnet-5-6",
            "global.anthropic.claude-sonnet-5-6",
            "bedrock",
        ),
        ("claude-haiku-4-5@20251001", "", "vertex"),
        ("vertex_ai/gemini-2.5-pro", "gemini-2.5-pro", "vertex"),
        ("anthropic/claude-sonnet-4.6", "", "openrouter"),
        ("google/gemini-3.8-flash", "", "openrouter"),
        ("openrouter/openai/gpt-5.5", "openai/gpt-5.5", "openrouter"),
        ("anthropic/claude-sonnet-4-6", "claude-sonnet-4-6", ""),
    ] {
        let json = project
            .katalog(&format!("bundle a --format json --model {written}"))
            .json();
        assert_eq!(json["api_model"], if id.is_empty() { written } else { id });
        assert_eq!(json["host"].as_str().unwrap_or_default(), host, "{written}");
        assert_eq!(
            json["api"]["format"] == "openai-chat",
            host == "openrouter",
            "{written}"
        );
    }
    project.write("agents/a.yaml", "model: anthropic/claude-sonnet-4.6");
    project
        .katalog("count a --dry-run")
        .exits(2)
        .says("Skipped");
}

#[test]
fn a_body_for_another_provider_is_not_written_without_a_word() {
    let project = with_agent("formats: [anthropic]", "model: gpt-5.5");
    assert_eq!(project.problems(), ["foreign-format agents/a.yaml:2"]);
    project.write("katalog.yaml", "formats: [anthropic, openai]");
    project
        .katalog("check --strict")
        .exits(0)
        .says("send its openai.json");
}

#[test]
fn another_model_brings_its_own_window() {
    let project = Project::example();
    project.write(
        "katalog.yaml",
        project.read("katalog.yaml") + "models: {tiny: {window: 8192}}\n",
    );
    let body = project
        .katalog("bundle support --model tiny --format anthropic")
        .exits(0)
        .json();
    assert_eq!(body["context_management"], Value::Null);
    let figures = project
        .katalog("tokens support --model tiny --format json")
        .json();
    assert!(
        figures.to_string().contains(r#""compaction":6553"#),
        "{figures}"
    );
}

#[test]
fn the_cache_key_follows_what_is_cached_and_a_cache_lasts_as_its_model_says() {
    let project = with_agent(
        "",
        "model: gpt-5.6-terra\nturns_per_month: 2000\ncontext: {long: inject, a: link}",
    );
    project.write("context/long.md", "word ".repeat(3000));
    ["a", "b"]
        .iter()
        .for_each(|name| project.write(&format!("context/{name}.md"), "Text."));
    let key = || project.katalog("bundle a --format openai").json()["prompt_cache_key"].take();
    let first = key();
    project.replace("agents/a.yaml", "a: link", "a: link, b: link");
    assert_eq!(key(), first);
    project.replace("agents/a.yaml", "Help.", "Assist.");
    assert_ne!(key(), first);
    let month = project.katalog("tokens --format json").json()["usd_per_month"].take();
    assert!(
        month["cached"].as_f64().unwrap() < 0.45 * month["uncached"].as_f64().unwrap(),
        "{month}"
    );
}

#[test]
fn a_cloud_has_its_own_price() {
    let project = with_agent("", "turns_per_month: 100000");
    let month = |model: &str| {
        let figures = project
            .katalog(&format!("tokens --model {model} --format json"))
            .json();
        figures["usd_per_month"]["uncached"].as_f64().unwrap()
    };
    for (own, hosted, factor) in [
        (
            "claude-haiku-4-5",
            "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
            1.1,
        ),
        ("claude-sonnet-5-6", "us.anthropic.claude-sonnet-5-6", 1.1),
        ("gemini-2.5-pro", "vertex_ai/gemini-2.5-pro", 1.25 / 0.75),
    ] {
        assert!(
            (month(hosted) / month(own) - factor).abs() < 0.001,
            "{hosted}"
        );
    }
}
