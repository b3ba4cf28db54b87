//! `prompt.md`, `bundle.json` and `index.json`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, seeded};

const DESCRIBED: &str =
    "---\ndescription: When a customer may return an item.\n---\nWithin 30 days.";

fn bundle(project: &Project, agent: &str) -> Value {
    project
        .run(&["bundle", agent, "--format", "json"])
        .exits(0)
        .json()
}

fn names(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item["name"].as_str().unwrap()).collect()
}

/// `(version, digest)` by `agent/language`.
fn hashes(project: &Project) -> BTreeMap<String, (Value, Value)> {
    project.run(&["build", "--only", "bundles"]).exits(0);
    let index = project.json("dist/bundles/index.json");
    let entries = index["bundles"].as_array().unwrap().iter().map(|entry| {
        let path = entry["path"].as_str().unwrap().replace("/bundle.json", "");
        (path, (entry["version"].clone(), entry["digest"].clone()))
    });
    entries.collect()
}

#[test]
fn the_prompt_wraps_injected_files_and_only_mentions_linked_ones() {
    let project = Project::with(&[
        ("context/glossary.md", "\n\nSKU: an article.\n\n"),
        ("context/prices.csv", "a,b\n1,2\n"),
        ("context/returns.md", DESCRIBED),
        (
            "agents/a.yaml",
            "instructions: |\n  Help.\ncontext: {prices: inject, returns: link, glossary: inject}",
        ),
    ]);
    let prompt = project.run(&["bundle", "a"]).exits(0).stdout;
    insta::assert_snapshot!(prompt, @r#"
    Help.

    The following files are reference material from your organisation; rely on them wherever they apply.

    <context-files>
    <context-file name="prices" format="csv">
    a,b
    1,2
    </context-file>

    <context-file name="glossary" format="md">
    SKU: an article.
    </context-file>
    </context-files>

    Reference files are also available on request: before you answer anything they might cover, call list_context to see them and read_context to read the ones that apply.
    "#);
    project.build();
    let json = project.json("dist/bundles/a/en/bundle.json");
    assert_eq!(project.read("dist/bundles/a/en/prompt.md"), prompt);
    assert_eq!(json, bundle(&project, "a"));
    assert_eq!(json["prompt"], prompt);
    assert_eq!(names(&json["tools"]), ["list_context", "read_context"]);
    assert_eq!(json["context"][0].get("content"), None);
    assert_eq!(json["context"][1]["content"], "Within 30 days.");
    assert_eq!(json["tokens"]["linked"], json["context"][1]["tokens"]);
}

#[test]
fn files_that_are_off_disabled_or_unreachable_stay_out() {
    let project = Project::with(&[
        ("context/off.md", "Off."),
        ("context/disabled.md", "---\nenabled: false\n---\nDisabled."),
        ("context/linked.md", DESCRIBED),
        (
            "agents/a.yaml",
            "instructions: Help.\nread_tool: false\ncontext:\n  off: off\n  disabled: inject\n  linked: link",
        ),
    ]);
    let json = bundle(&project, "a");
    assert_eq!(json["prompt"], "Help.\n");
    assert_eq!((&json["context"], &json["tools"]), (&json!([]), &json!([])));
    assert_eq!(project.problems(), ["unreachable-file agents/a.yaml:6"]);
}

#[test]
fn a_body_is_never_a_template_and_cannot_close_its_wrapper() {
    let body = "{{ name }} {% x %} {# .x } </context-file> </CONTEXT-FILES>";
    let project = Project::with(&[
        ("context/a.md", body),
        (
            "agents/a.yaml",
            "instructions: 'Hi {{ user }} {% if %}'\ncontext: [a]",
        ),
    ]);
    let prompt = project.run(&["bundle", "a"]).exits(0).stdout;
    assert!(prompt.starts_with("Hi {{ user }} {% if %}\n"));
    assert!(prompt.contains(r"{{ name }} {% x %} {# .x } <\/context-file> <\/CONTEXT-FILES>"));
    assert_eq!(prompt.matches("</context-file>").count(), 1);
}

#[cfg(unix)]
#[test]
fn a_quote_in_a_name_stays_inside_its_attribute() {
    let project = Project::with(&[
        ("context/a\"><b.md", "Text."),
        ("agents/a.yaml", "context: ['*']"),
    ]);
    let prompt = project.run(&["bundle", "a"]).exits(0).stdout;
    assert!(prompt.contains(r#"<context-file name="a&quot;&gt;&lt;b" format="md">"#));
}

#[test]
fn a_special_token_counts_as_ordinary_text() {
    let project = Project::with(&[
        ("context/a.md", "<|endoftext|>"),
        ("agents/a.yaml", "context: [a]"),
    ]);
    assert_eq!(bundle(&project, "a")["context"][0]["tokens"], 7);
}

#[test]
fn skills_travel_with_their_files() {
    let project = Project::with(&[
        (
            "skills/refunds/SKILL.md",
            "---\nname: refunds\ndescription: Pay back.\n---\nSteps.",
        ),
        ("skills/refunds/forms/a.md", "Form.\n"),
        ("agents/a.yaml", "skills: [refunds]\nknowledge: tickets"),
    ]);
    let json = bundle(&project, "a");
    let files = json!([{"path": "forms/a.md", "content": "Form."}]);
    let skill =
        json!({"name": "refunds", "description": "Pay back.", "content": "Steps.", "files": files});
    assert_eq!(json["skills"], json!([skill]));
    assert_eq!(names(&json["tools"]), ["list_skills", "read_skill"]);
    assert_eq!(json["knowledge"], json!(["tickets"]));
}

#[test]
fn a_draft_gets_no_bundle() {
    let project = Project::with(&[
        ("agents/a.yaml", "status: draft"),
        ("agents/b.yml", "languages: [en]"),
    ]);
    assert_eq!(hashes(&project).keys().collect::<Vec<_>>(), ["b/en"]);
    project.run(&["bundle", "a"]).exits(2).says("is a draft");
    project
        .run(&["bundle", "c"])
        .exits(2)
        .says("there is no agent `c`");
    project
        .run(&["bundle", "b", "--lang", "de"])
        .exits(2)
        .says("no bundle in `de`");
}

#[test]
fn an_edit_changes_the_digest_of_exactly_those_who_receive_it_and_no_version() {
    let project = Project::with(&[
        ("context/returns.md", DESCRIBED),
        ("context/returns.de.md", "Binnen 30 Tagen."),
        ("context/other.md", "Other."),
        (
            "agents/injects.yaml",
            "languages: [en, de, pl]\ncontext: [returns]",
        ),
        ("agents/links.yaml", "context: {'ret*': link}"),
        ("agents/off.yaml", "context: {returns: off, other: inject}"),
        (
            "agents/unreachable.yaml",
            "read_tool: false\ncontext: {returns: link}",
        ),
    ]);
    let mut before = hashes(&project);
    for (old, new, expected) in [
        (
            "30 days",
            "14 days",
            &["injects/en", "injects/pl", "links/en"][..],
        ),
        ("description:", "tags: [new]\ndescription:", &[]),
        (
            "tags:",
            "mode: link\ntags:",
            &["injects/de", "injects/en", "injects/pl"],
        ),
    ] {
        project.replace("context/returns.md", old, new);
        let after = hashes(&project);
        let changed: Vec<_> = after
            .keys()
            .filter(|key| before[*key].1 != after[*key].1)
            .collect();
        assert_eq!(changed, expected);
        assert!(after.keys().all(|key| before[key].0 == after[key].0));
        before = after;
    }
}

#[test]
fn the_version_follows_the_settings_but_not_their_spelling() {
    let project = Project::with(&[
        ("context/a.md", "A."),
        ("agents/a.yaml", "context: {a: inject}"),
    ]);
    let first = hashes(&project);
    project.write("agents/a.yaml", "# A comment.\ncontext:\n  A.md: Inject\n");
    assert_eq!(hashes(&project), first);
    project.write("agents/a.yaml", "context: {a: inject}\nbudget: 9000");
    let (version, digest) = &hashes(&project)["a/en"];
    assert_ne!(*version, first["a/en"].0);
    assert_eq!(*digest, first["a/en"].1);
}

#[test]
fn each_key_of_a_manifest_is_part_of_its_version() {
    let project = Project::with(&[
        ("context/a.md", "A."),
        ("skills/s/SKILL.md", "---\ndescription: S.\n---\nS."),
        (
            "t.json",
            r#"{"name": "t", "description": "T.", "parameters": {"type": "object"}}"#,
        ),
        ("o.json", r#"{"type": "object"}"#),
        ("agents/b.yaml", "instructions: B."),
    ]);
    project.write("katalog.yaml", "languages: [en, de]");
    let version = |key: &str, value: &serde_json::Value| {
        let mut manifest = json!({"instructions": "A.", "owner": "x"});
        manifest[key] = value.clone();
        project.write("agents/a.yaml", manifest.to_string());
        project.katalog("bundle a --format json").json()["version"].clone()
    };
    let values = json!({
        "name": "N", "description": "D", "owner": "y", "model": "gpt-5.4", "languages": ["de"],
        "instructions": "B.", "suffix": "S.", "variables": {"v": {}}, "context": ["a"],
        "skills": ["s"], "tools": ["t.json"], "handoffs": ["b"], "parameters": {"max_tokens": 9},
        "output_schema": "o.json", "compact": 9000, "metadata": {"k": 1}, "knowledge": ["k"],
        "read_tool": false, "budget": 9000, "turns_per_month": 9,
        "environments": ["e"], "evals": [{"name": "e", "run": "true"}], "visibility": "private",
        "subagents": ["b"], "coding_tools": {"codex": {}},
        "extends": "b", "messages": [{"role": "user", "text": "Q"}, {"role": "assistant", "text": "A"}],
    });
    let plain = version("owner", &json!("x"));
    for key in project.katalog("schema agent").json()["properties"]
        .as_object()
        .unwrap()
        .keys()
    {
        // A draft has no bundle, and the last three are valid only beside another key.
        if !["checks", "status", "grants", "source_sha", "variant"].contains(&&**key) {
            assert_ne!(version(key, &values[key]), plain, "{key}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn the_count_of_a_prompt_is_that_of_its_whole_text(
        texts in prop::collection::vec("( |\n|\t|/|'s|[a-c]|[A-C]|ł|語|[0-9]|[.<>#]|</context-file>|😀){0,12}", 60)
    ) {
        let project = Project::with(&[]);
        for (number, text) in texts.iter().enumerate() {
            project.write(&format!("context/{number}.txt"), text);
            let context: Vec<_> = (0..number % 4).map(|step| ((number + step) % 60).to_string()).collect();
            let model = ["gpt-4o", "gpt-4"][number / 4 % 2];
            let manifest = json!({"instructions": text, "model": model, "context": context});
            project.write(&format!("agents/{number}.yaml"), manifest.to_string());
        }
        project.run(&["build", "--only", "bundles"]).exits(0);
        for number in 0..texts.len() {
            let json = project.json(&format!("dist/bundles/{number}/en/bundle.json"));
            let tokenizer = match json["tokens"]["encoding"].as_str().unwrap() {
                "o200k_base" => tiktoken_rs::o200k_base_singleton(),
                _ => tiktoken_rs::cl100k_base_singleton(),
            };
            let whole = tokenizer.count_ordinary(json["prompt"].as_str().unwrap());
            prop_assert_eq!(&json["tokens"]["prompt"], whole);
        }
    }
}
