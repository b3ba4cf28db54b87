//! Bases, variants, example turns, mixed instructions and hand-offs, and what they mean for callers.

use serde_json::{Value, json};

use crate::support::{Project, rows};

const REFUNDS: &str = "\
description: Decides on refunds.
model: gpt-5.5
languages: [en, de]
instructions: [{text: {en: 'Say \\{{hi}}.', de: 'Sag \\{{hi}}.'}}, persona, {text: 'Be brief, {{name}}.'}]
messages:
  - {role: user, text: {en: 'Is {{name}} late?', de: 'Ist {{name}} zu spät?'}}
  - {role: assistant, text: No.}
variables: {name: {example: Kim}}
parameters: {max_tokens: 99, extra: {text: {a: 1}}}
context: {eu: inject, rules: inject}
";

fn shop() -> Project {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "languages: [en, de]\nformats: [openai]\nenvironments: {production: {releases: true}}",
        ),
        (".gitignore", "dist*"),
        ("context/persona.md", "You are kind. Write \\{{ as it is."),
        ("context/persona.de.md", "Du bist nett. Schreib \\{{ so."),
        ("context/eu.md", "In euros."),
        ("context/uk.md", "In pounds."),
        ("context/rules.md", "Within 14 days."),
        ("agents/refunds.yaml", REFUNDS),
        (
            "agents/refunds-uk.yaml",
            "extends: refunds\nvariant: uk\nlanguages: en\ncontext: {eu: off, uk: inject}\nparameters: {extra: {text: {b: 2}}}\n",
        ),
        (
            "agents/triage.yaml",
            "model: gpt-5.5\nlanguages: [en, de]\ninstructions: Route.\nhandoffs: [refunds]\n",
        ),
    ]);
    project.commit();
    project
}

fn bundle(project: &Project, words: &str) -> Value {
    project
        .katalog(&format!("bundle {words} --format json"))
        .exits(0)
        .json()
}

#[test]
fn an_agent_has_all_that_it_leaves_to_its_base() {
    let project = shop();
    assert_eq!(project.problems(), [""; 0]);
    let uk = bundle(&project, "refunds-uk");
    assert_eq!(rows(&uk["context"], &["name"]), ["persona", "rules", "uk"]);
    assert_eq!(
        uk["parameters"],
        json!({"max_tokens": 99, "extra": {"text": {"a": 1, "b": 2}}})
    );
    assert_eq!(uk["variant"], json!({"of": "refunds", "name": "uk"}));
    project.replace("agents/refunds.yaml", "99", "98");
    assert_ne!(bundle(&project, "refunds-uk")["version"], uk["version"]);
    assert_eq!(
        rows(&project.diff(&[])["agents"], &["agent"]),
        ["refunds", "refunds", "refunds-uk"]
    );
    project.replace("agents/refunds.yaml", "model:", "status: draft\nmodel:");
    project.remove("agents/triage.yaml");
    project.katalog("build --only bundles").exits(0);
    assert_eq!(
        rows(
            &project.json("dist/bundles/index.json")["bundles"],
            &["agent"]
        ),
        ["refunds-uk"]
    );
}

#[test]
fn instructions_and_messages_stand_in_their_order_with_variables_filled() {
    let project = shop();
    let body = project
        .katalog("bundle refunds --lang de --format openai --set name=Zoë")
        .json();
    let opening = "Sag {{hi}}.\n\nDu bist nett. Schreib {{ so.\n\nBe brief, Zoë.\n\n";
    assert!(
        body["instructions"].as_str().unwrap().starts_with(opening),
        "{body}"
    );
    assert_eq!(
        rows(&body["input"], &["role", "content"]),
        ["user Ist Zoë zu spät?", "assistant No."]
    );
    assert_eq!(body["text"], json!({"a": 1}));
    let gemini = project
        .katalog("bundle refunds --format gemini --set name=A")
        .json();
    assert_eq!(rows(&gemini["contents"], &["role"]), ["user", "model"]);
    let parts = project.katalog("tokens refunds --lang en").stdout;
    assert!(parts.contains("messages"), "{parts}");
}

#[test]
fn each_slip_is_told_once_and_at_its_place() {
    for (manifest, problem) in [
        ("extends: refund", "unknown-agent agents/x.yaml:1"),
        ("extends: x", "invalid-value agents/x.yaml:1"),
        (
            "instructions: A.\nmodel: gpt-5.5\nvariant: b",
            "invalid-value agents/x.yaml:3",
        ),
        (
            "extends: refunds\nvariant: uk",
            "duplicate-key agents/x.yaml:2",
        ),
        (
            "extends: triage\nmessages: [{role: user, text: Hi}]",
            "invalid-value agents/x.yaml:2",
        ),
        (
            "extends: triage\nparameters: {extra: {tools: []}}",
            "invalid-value agents/x.yaml:2",
        ),
        (
            "extends: triage\ninstructions: [rules]",
            "missing-instructions agents/x.yaml:2",
        ),
    ] {
        let project = shop();
        project.write("agents/x.yaml", manifest);
        assert_eq!(project.problems(), [problem], "{manifest}");
    }
    let project = shop();
    project.replace("agents/refunds.yaml", "rules:", "gone:");
    assert_eq!(project.problems(), ["unknown-file agents/refunds.yaml:10"]);
}

#[test]
fn a_restricted_base_or_target_is_shown_through_no_other_agent() {
    let project = shop();
    project.replace(
        "agents/refunds.yaml",
        "model:",
        "owner: legal\nvisibility: private\nmodel:",
    );
    project.build();
    let site = String::from_iter(
        project
            .tree("dist/site")
            .values()
            .map(|it| String::from_utf8_lossy(it).into_owned()),
    );
    assert!(!site.contains("Be brief") && !site.contains("Decides on refunds"));
    assert!(
        !bundle(&project, "triage")
            .to_string()
            .contains("Decides on refunds")
    );
    project.replace(
        "agents/refunds-uk.yaml",
        "variant",
        "visibility: org\nvariant",
    );
    assert_eq!(project.problems(), ["not-granted agents/refunds-uk.yaml:1"]);
}

#[test]
fn a_stale_translation_is_not_inherited() {
    let project = shop();
    project.katalog("translations accept refunds").exits(0);
    project.write("agents/x.yaml", "extends: refunds");
    project.replace("agents/refunds.yaml", "late?", "early?");
    assert_eq!(
        bundle(&project, "x --lang de")["messages"][0]["text"],
        "Is {{name}} early?"
    );
    assert!(!project.problems().concat().contains("x.yaml"));
}

#[test]
fn a_hand_off_is_a_counted_tool_and_needs_no_common_language() {
    let project = shop();
    let (triage, body) = (
        bundle(&project, "triage"),
        project.katalog("bundle triage --format openai").json(),
    );
    assert_eq!(
        rows(&body["tools"], &["name", "description"]),
        [
            "transfer_to_refunds Hands the conversation over to the agent refunds. Decides on refunds."
        ]
    );
    assert!(triage["tokens"]["tools"].as_u64() > Some(20));
    project.replace("agents/triage.yaml", "[refunds]", "[refunds-uk]");
    project
        .katalog("check --strict")
        .exits(0)
        .says("takes such conversations in `en`");
    assert_eq!(
        bundle(&project, "triage --lang de")["handoff_tools"][0]["language"],
        "en"
    );
    project.commit();
    project.katalog("promote --all --to production").exits(0);
    project.shipped("production").unwrap();
}

#[test]
fn all_of_it_goes_through_a_release_and_the_promotion_of_one_file() {
    let project = shop();
    let built = || {
        project.katalog("build --only bundles").exits(0);
        let mut files = project.tree("dist/bundles");
        files.remove("index.json");
        files
    };
    let is_shipped = |files: &crate::support::Tree| {
        let shipped = project.shipped("production").unwrap();
        files.iter().all(|(path, bytes)| shipped[path] == *bytes)
    };
    project.katalog("promote --all --to production").exits(0);
    assert!(is_shipped(&built()));
    project.replace("context/rules.md", "14", "30");
    let expected = built();
    project.replace("agents/refunds.yaml", "No.", "Never.");
    project.commit();
    project
        .katalog("promote --file rules --to production")
        .exits(0);
    assert!(is_shipped(&expected));
    let body = project
        .katalog("bundle refunds --env production --format openai --set name=A")
        .json();
    assert_eq!(rows(&body["input"], &["content"]), ["Is A late?", "No."]);
}

#[test]
fn a_release_does_not_keep_the_description_of_an_agent_that_is_now_hidden() {
    let project = shop();
    project.katalog("promote --all --to production").exits(0);
    project.replace(
        "agents/refunds.yaml",
        "model:",
        "owner: legal\nvisibility: private\nmodel:",
    );
    project
        .shipped("production")
        .unwrap_err()
        .says("the release of `triage`");
}

#[test]
fn an_uncommitted_base_stops_a_promotion_and_a_move_takes_its_heirs_along() {
    let project = shop();
    project.katalog("promote --all --to production").exits(0);
    project.commit();
    project.replace("agents/refunds.yaml", "99", "98");
    project
        .katalog("promote refunds-uk --to production")
        .exits(2)
        .says("`agents/refunds.yaml`");
    project
        .katalog("mv agents/refunds.yaml agents/returns.yaml")
        .exits(0);
    project
        .katalog("mv context/rules.md context/terms.md")
        .exits(0);
    assert!(
        project
            .read("agents/refunds-uk.yaml")
            .starts_with("extends: returns\nvariant: uk\n")
    );
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn the_report_says_what_breaks_callers() {
    let project = shop();
    project.write("t.yaml", "name: find\ndescription: Finds.");
    project.write("o.json", r#"{"type": "object"}"#);
    project.write(
        "agents/refunds.yaml",
        REFUNDS
            .replace("name}}", "who}}")
            .replace("{name:", "{who:")
            + "tools: t.yaml\n",
    );
    project.replace(
        "agents/triage.yaml",
        "[en, de]",
        "[en]\noutput_schema: o.json",
    );
    project.remove("agents/refunds-uk.yaml");
    let report = project.katalog("diff").stdout;
    let section = report
        .split("Breaks callers\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    assert_eq!(
        Vec::from_iter(section.lines().map(str::trim)),
        [
            "refunds: the variable name is gone",
            "refunds: the variable who now needs a value",
            "refunds: the tool find is new, and needs a function",
            "refunds-uk: the agent is gone",
            "refunds-uk: the variant uk is gone, so who asks for it may get the base",
            "triage: the language de is gone",
            "triage: its answers have another schema",
        ]
    );
    project.commit();
    project.replace("t.yaml", "Finds.", "Looks for it.");
    project.replace("agents/refunds.yaml", "No.", "Never.");
    let report = project.diff(&[]);
    assert_eq!(report["breaks"], json!([]));
    assert!(rows(&report["files"], &["kind"]).contains(&"messages".to_owned()));
}

#[test]
fn the_site_shows_the_base_and_the_example_turns() {
    let project = shop();
    project.build();
    let page = project.read("dist/site/de/agents/refunds.html");
    assert!(page.contains("Ist {{name}} zu spät?") && page.contains("Grundlage für"));
    assert!(
        project
            .read("dist/site/en/agents/refunds-uk.html")
            .contains("<dt>Variant</dt><dd>uk</dd>")
    );
}

#[test]
fn what_an_agent_states_wins_over_an_override_of_its_base() {
    let project = shop();
    let there = "{model: gpt-5.4, context: {eu.md: inject}, parameters: {max_tokens: 50}}";
    project.write(
        "agents/refunds.yaml",
        format!("{REFUNDS}environments: {{production:, staging: {there}}}"),
    );
    project.remove("agents/triage.yaml");
    project.replace("agents/refunds-uk.yaml", "variant", "model: gpt-5\nvariant");
    let uk = bundle(&project, "refunds-uk --env staging");
    assert_eq!(uk["model"], "gpt-5");
    assert_eq!(uk["parameters"]["max_tokens"], 50);
    assert_eq!(rows(&uk["context"], &["name"]), ["persona", "rules", "uk"]);
}

#[test]
fn a_variant_follows_its_base_through_a_rollback_and_a_new_name() {
    let project = shop();
    project.remove("agents/triage.yaml");
    let step = |words: &str| {
        project.commit();
        project.katalog(&format!("promote {words} --to production"))
    };
    step("--all").exits(0);
    project.replace("agents/refunds.yaml", "No.", "Never.");
    step("refunds")
        .exits(0)
        .says("`refunds-uk` extends an agent that is promoted");
    step("refunds --at HEAD~1").exits(0);
    step("--all").says("`refunds-uk` is left as it is");
    project
        .katalog("mv agents/refunds.yaml agents/returns.yaml")
        .exits(0);
    step("returns")
        .exits(2)
        .says("`katalog promote refunds-uk returns --to production`");
    let alone = project.katalog("promote refunds-uk --to production");
    alone
        .exits(2)
        .says("`katalog promote refunds-uk returns --to production`");
}
