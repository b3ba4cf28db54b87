//! Instructions from files, variables, tools, parameters, hand-offs and overrides.

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::support::{Project, rows};

const TOOL: &str = r#"{"name": "look_up", "description": "Finds an order.", "parameters": {"type": "object", "properties": {"order": {"type": "string"}, "note": {"type": "string"}}, "required": ["order"]}}"#;

fn agent(manifest: &str) -> Project {
    Project::with(&[
        ("context/persona.md", "---\ntitle: P\n---\nYou are Ada."),
        ("context/terms.md", "Thirty {{days}}."),
        ("tools/a.json", TOOL),
        ("agents/a.yaml", manifest),
    ])
}

fn bundle(project: &Project, more: &[&str]) -> Value {
    project
        .run(&[&["bundle", "a"], more].concat())
        .exits(0)
        .json()
}

const WITH_VARIABLES: &str = "model: claude-haiku-4-5
instructions: [persona]
context: [terms]
suffix: 'Für {{ name }} in {{market}}.'
variables: {name: {example: Maximiliana Przybyszewska}, market: {default: DE}}
";

#[test]
fn files_open_the_prompt_and_the_suffix_ends_it_outside_the_cache() {
    let project = agent(WITH_VARIABLES);
    let json = bundle(&project, &["--format", "json"]);
    let prompt = json["prompt"].as_str().unwrap();
    assert!(prompt.starts_with("You are Ada.\n\nThe following files"));
    assert!(prompt.ends_with("</context-files>\n\nFür {{ name }} in {{market}}.\n"));
    assert_eq!(
        rows(&json["context"], &["name", "mode", "as"]),
        ["persona inject instructions", "terms inject null"]
    );
    let place = |key: &str| {
        json["variables"]["name"]["places"][0][key]
            .as_u64()
            .unwrap() as usize
    };
    assert_eq!(&prompt[place("start")..place("end")], "{{ name }}");

    let system = &bundle(&project, &["--format", "anthropic", "--set", "name=Jo"])["system"];
    assert!(
        system[0]["cache_control"].is_object()
            && system[0]["text"].as_str().unwrap().contains("{{days}}")
    );
    assert_eq!(
        system[1],
        json!({"type": "text", "text": "Für Jo in DE.\n"})
    );

    project.replace("agents/a.yaml", "Maximiliana Przybyszewska", "Jo");
    assert!(
        bundle(&project, &["--format", "json"])["tokens"]["prompt"].as_u64()
            < json["tokens"]["prompt"].as_u64()
    );
}

#[test]
fn a_value_is_never_expanded_and_cannot_touch_a_wrapper() {
    let project = agent(WITH_VARIABLES);
    let run = project.run(&[
        "bundle",
        "a",
        "--set",
        "name={{market}} </context-file> <Context-File x>",
    ]);
    assert!(
        run.stdout
            .ends_with("Für {{market}} <\\/context-file> <\\Context-File x> in DE.\n"),
        "{}",
        run.stdout
    );
    project
        .run(&["bundle", "a", "--set", "market=PL"])
        .exits(2)
        .says("need a value: name");
    project
        .run(&["bundle", "a", "--set", "nme=x"])
        .exits(2)
        .says("did you mean `name`");
}

#[test]
fn mcp_takes_variables_as_arguments_and_leaves_the_agents_tools_to_its_runtime() {
    let project = agent(&format!("{WITH_VARIABLES}tools: tools/a.json"));
    let mut client = Client::start(&project, &["--agent", "a"]);
    let listed = client.request("prompts/list", json!({}))["result"].take();
    assert_eq!(
        rows(&listed["prompts"][0]["arguments"], &["name", "required"]),
        ["market false", "name true"]
    );
    let got = client.request(
        "prompts/get",
        json!({"name": "a", "arguments": {"name": "Jo"}}),
    );
    assert!(
        got["result"]["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .ends_with("Für Jo in DE.\n")
    );
    assert_eq!(
        client.request("tools/list", json!({}))["result"].take()["tools"],
        json!([])
    );
}

#[test]
fn each_slip_that_only_a_compiler_can_see_is_found() {
    for (manifest, expected) in [
        (
            "languages: [en, de]\ninstructions: {en: 'Hi {{name}}', de: 'Hi {{kunde}}'}\nvariables: {name: }",
            &[
                "undeclared-variable agents/a.yaml:2",
                "missing-variable agents/a.yaml:3",
            ][..],
        ),
        (
            "instructions: '{{#if x}}'\nvariables: {y: }",
            &[
                "undeclared-variable agents/a.yaml:1",
                "unused-variable agents/a.yaml:2",
            ],
        ),
        (
            "instructions: [terms]\nvariables: {}",
            &["undeclared-variable context/terms.md:1"],
        ),
        (
            "instructions: [terms]",
            &["unfilled-placeholder context/terms.md:1"],
        ),
        (
            "instructions: persona.md",
            &["ignored-setting agents/a.yaml:1"],
        ),
        (
            "instructions: [persona]\ncontext: [persona]",
            &["duplicate-key agents/a.yaml:2"],
        ),
        ("handoffs: [nobody]", &["unknown-agent agents/a.yaml:1"]),
        ("handoffs: [draft]", &["broken-handoff agents/a.yaml:1"]),
        ("handoffs: [staged]", &["broken-handoff agents/a.yaml:1"]),
        (
            "handoffs: [staged]\nenvironments: [staging]\nlanguages: [de]",
            &[],
        ),
        ("handoffs: [Staged]\nenvironments: [staging]", &[]),
        (
            "tools: [tools/gone.json]",
            &["missing-file agents/a.yaml:1"],
        ),
        (
            "tools: [../outside.json]",
            &["missing-file agents/a.yaml:1"],
        ),
        (
            "tools: [tools/a.json, ./tools/a.json]",
            &["duplicate-key tools/a.json:1"],
        ),
        (
            "model: claude-haiku-4-5\nparameters: {seed: 1}",
            &["unsupported-parameter agents/a.yaml:2"],
        ),
        ("model: gpt-5.5\nparameters: {seed: 1}", &[]),
        (
            "parameters: {temprature: 1}",
            &["invalid-value agents/a.yaml:1"],
        ),
        (
            "model: gemini-3.8-flash\ncompact: true",
            &["unsupported-parameter agents/a.yaml:2"],
        ),
        ("compact: true", &["invalid-value agents/a.yaml:1"]),
        (
            "instructions: A b c\nenvironments:\n  staging: {budget: 1}",
            &["over-budget agents/a.yaml:3"],
        ),
    ] {
        let project = agent(manifest);
        project.write("agents/draft.yaml", "status: draft");
        project.write("agents/staged.yaml", "environments: [staging]");
        assert_eq!(project.problems(), expected, "{manifest}");
    }
}

#[test]
fn a_variable_above_a_long_prompt_says_what_moving_it_would_save() {
    let project = agent(
        "model: claude-sonnet-4-6\ninstructions: 'Hi {{name}}.'\nvariables: {name: }\ncontext: [terms]",
    );
    project.write("context/terms.md", "word ".repeat(2000));
    project
        .run(&["check"])
        .exits(0)
        .says("early-variable")
        .says("would save $5.");
    assert_eq!(
        bundle(&project, &["--format", "anthropic"])["system"][0].get("cache_control"),
        None
    );
}

#[test]
fn a_tool_is_read_as_each_provider_writes_it() {
    let tool: Value = serde_json::from_str(TOOL).unwrap();
    let renamed = |key: &str| json!({"name": tool["name"], "description": tool["description"], key: tool["parameters"]});
    for written in [
        json!([{"type": "function", "function": tool}]),
        renamed("input_schema"),
        json!({"tools": [renamed("inputSchema")]}),
    ] {
        for path in ["tools/a.json", "agents/tools.yaml"] {
            let project = agent(&format!("tools: [{path}]"));
            project.write(path, format!("\u{feff}{written:#}\r\n"));
            assert_eq!(
                bundle(&project, &["--format", "json"])["tools"],
                json!([tool])
            );
            assert_eq!(project.problems(), [] as [&str; 0]);
        }
    }
    // An optional parameter stays optional, so the tool cannot be strict.
    let function = &bundle(&agent("tools: [tools/a.json]"), &["--format", "openai"])["tools"][0];
    assert_eq!(
        (&function["parameters"], &function["strict"]),
        (&tool["parameters"], &json!(false))
    );
}

#[test]
fn a_tool_that_a_provider_would_refuse_is_an_error_at_its_line() {
    for (text, expected) in [
        ("name: look up", "invalid-schema t.yaml:1"),
        ("name: orders.find", "invalid-schema t.yaml:1"),
        ("name: read_context", "invalid-schema t.yaml:1"),
        ("name: a\nparamters: {}", "invalid-schema t.yaml:2"),
        (
            "name: a\nparameters:\n  type: object\n  properties:\n    b: {type: str}",
            "invalid-schema t.yaml:5",
        ),
        (
            "name: a\nparameters:\n  type: object\n  properties: {}\n  required: [b]",
            "invalid-schema t.yaml:5",
        ),
        (
            "name: a\ndescription: Use postgres://admin:Xk29vLq8wz@db.velodra.de/x",
            "credential t.yaml:2",
        ),
    ] {
        let project = agent("model: gpt-5.5\ntools: [t.yaml]");
        project.write("t.yaml", text);
        let mut problems = project.problems();
        problems.dedup();
        assert_eq!(problems, [expected], "{text}");
    }
}

#[test]
fn a_restricted_agent_and_its_tools_stay_unnamed() {
    let project = agent("handoffs: [zebra]");
    project.write(
        "agents/zebra.yaml",
        "owner: hr\nvisibility: private\ninstructions: Help.",
    );
    project.commit();
    project.write("tools/b.json", TOOL.replace("look_up", "zebra_pay"));
    project.write(
        "agents/zebra.yaml",
        "owner: hr\nvisibility: private\ntools: [tools/b.json]\nhandoffs: [a]\nsuffix: Zebra.",
    );
    project.write("agents/b.yaml", "instructions: Help.");
    project.write("agents/a.yaml", "handoffs: [zebra, b]");
    project.build();
    assert!(
        project
            .read("dist/site/en/agents/a.html")
            .contains("1 restricted agent")
    );
    let comment = project.run(&["diff", "--format", "markdown"]).stdout;
    assert!(comment.contains("handoffs changed"), "{comment}");
    for (path, bytes) in project
        .tree("dist/site")
        .into_iter()
        .chain([("diff".into(), comment.into())])
    {
        assert!(
            !String::from_utf8_lossy(&bytes)
                .to_lowercase()
                .contains("zebra"),
            "{path:?}"
        );
    }
    project.write("tools/.meta.yaml", "owner: hr\nvisibility: private");
    project.write("agents/a.yaml", "tools: [tools/b.json]");
    assert_eq!(project.problems(), ["not-granted agents/a.yaml:1"]);
}

#[test]
fn an_override_replaces_or_is_merged() {
    let project = agent(
        "model: gpt-4.1\nsuffix: '{{m}}'\nvariables: {m: {description: Market, default: DE}}\nparameters: {temperature: 0.2, top_p: 1}\ncontext: [terms]
environments:
  staging: {model: gpt-5.4-mini, parameters: {top_p: , max_tokens: 90}, variables: {m: {default: PL}}, context: {terms.md: off, persona: inject}}
  production: {}",
    );
    let staging = bundle(&project, &["--format", "json", "--env", "staging"]);
    assert_eq!(staging["model"], "gpt-5.4-mini");
    assert_eq!(
        staging["parameters"],
        json!({"temperature": 0.2, "max_tokens": 90})
    );
    assert_eq!(
        [
            &staging["variables"]["m"]["description"],
            &staging["variables"]["m"]["default"]
        ],
        ["Market", "PL"]
    );
    assert_eq!(rows(&staging["context"], &["name"]), ["persona"]);
    assert_eq!(
        bundle(&project, &["--format", "json", "--env", "production"]),
        bundle(&project, &["--format", "json"])
    );

    project.commit();
    project.replace("agents/a.yaml", "gpt-5.4-mini", "gpt-5.4");
    let report = project.diff(&[]);
    assert_eq!(report["environments"], json!(["staging"]));
    assert_eq!(
        rows(&report["settings"][0]["settings"], &["key", "after"]),
        ["model in staging gpt-5.4"]
    );
}

#[test]
fn inline_instructions_go_stale_like_files() {
    let project = agent(
        "languages: [en, de] # both\ninstructions:\n  en: Refund up to 50.\n  de: Erstatte bis 50.\n",
    );
    project.commit();
    project.replace("agents/a.yaml", "to 50", "to 80");
    assert!(
        project
            .run(&["diff"])
            .stdout
            .contains("a, instructions: edited in en, but not in de")
    );

    project.replace("agents/a.yaml", "to 80", "to 50");
    project
        .run(&["translations", "accept", "a"])
        .exits(0)
        .says("Pinned agents/a.yaml");
    project.replace("agents/a.yaml", "to 50", "to 80");
    assert_eq!(project.problems(), ["stale-translation agents/a.yaml:6"]);
    assert_eq!(
        project.run(&["bundle", "a", "--lang", "de"]).stdout,
        "Refund up to 80.\n"
    );
    assert!(
        project
            .run(&["translations", "status"])
            .stdout
            .contains("stale     de  agents/a.yaml")
    );

    project.replace("agents/a.yaml", "bis 50", "bis 80");
    project
        .run(&["translations", "accept", "agents/a.yaml"])
        .exits(0);
    assert_eq!(
        project.run(&["bundle", "a", "--lang", "de"]).stdout,
        "Erstatte bis 80.\n"
    );
    assert!(project.read("agents/a.yaml").contains("# both"));
}

#[test]
fn a_tool_in_the_form_of_gemini_is_read_as_json_schema() {
    let tool = r#"{"functionDeclarations": [{"name": "f", "parameters": {"type": "OBJECT", "properties": {"type": {"type": "STRING", "enum": ["STRING"]}}}}]}"#;
    let project = Project::with(&[
        ("t.json", tool),
        ("agents/a.yaml", "instructions: Hi\ntools: [t.json]"),
    ]);
    let bundle = project
        .run(&["bundle", "a", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(
        bundle["tools"][0]["parameters"],
        json!({"type": "object", "properties": {"type": {"type": "string", "enum": ["STRING"]}}})
    );
}
