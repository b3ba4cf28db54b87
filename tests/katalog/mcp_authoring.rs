//! `katalog mcp --authoring`.

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::support::{Project, rows};

fn project() -> Project {
    Project::with(&[
        ("context/returns.md", "---\nowner: support\n---\n30 days."),
        ("context/tone.md", "Be kind."),
        (
            "context/margins.md",
            "---\nowner: sales\nvisibility: team\n---\nSECRET",
        ),
        (
            "agents/quotes.yaml",
            "owner: sales\ncontext: [returns, margins]",
        ),
        (
            "agents/SECRET.yaml",
            "owner: sales\nvisibility: private\ncontext: [returns]",
        ),
    ])
}

fn change(name: &str, text: &str) -> Value {
    json!({"name": name, "text": text, "rationale": "Runs went wrong.", "runs": ["r1", "r2"]})
}

fn listed(client: &mut Client, tool: &str, arguments: Value, keys: &[&str]) -> Vec<String> {
    rows(
        &client.call(tool, arguments).unwrap().parse().unwrap(),
        keys,
    )
}

#[test]
fn an_assistant_reads_and_proposes_but_cannot_apply() {
    let project = project();
    let sources = project.tree("context");
    let mut client = Client::start(&project, &["--authoring"]);
    assert_eq!(
        listed(
            &mut client,
            "list_context",
            json!({"query": "DAYS 30"}),
            &["name"]
        ),
        ["returns"]
    );
    assert_eq!(
        client
            .call("read_context", json!({"name": "returns"}))
            .unwrap(),
        "30 days."
    );
    let answer = client
        .call("propose_change", change("returns", "14 days."))
        .unwrap();
    assert!(
        answer.starts_with("Revision 1") && answer.contains("`quotes`"),
        "{answer}"
    );
    let mut second = change("returns", "15 days.");
    assert!(
        client
            .call("propose_change", second.clone())
            .unwrap_err()
            .contains("`replaces 1`")
    );
    second["replaces"] = 1.into();
    client.call("propose_change", second).unwrap();
    let refusal = client
        .call("propose_change", change("returns", "30 days."))
        .unwrap_err();
    assert!(refusal.contains("changes nothing"));

    assert_eq!(
        listed(
            &mut client,
            "list_proposals",
            json!({}),
            &["revision", "runs"]
        ),
        [r#"2 ["r1","r2"]"#]
    );
    let id = listed(&mut client, "list_proposals", json!({}), &["id"]).remove(0);
    assert_eq!(
        client.call("read_proposal", json!({"id": id})).unwrap(),
        "15 days."
    );
    let tools = client.request("tools/list", json!({}));
    let tools = tools["result"]["tools"].as_array().unwrap().iter();
    let writing = tools.filter(|tool| tool["annotations"]["readOnlyHint"] == false);
    assert_eq!(
        writing.map(|tool| &tool["name"]).collect::<Vec<_>>(),
        ["propose_change"]
    );
    client.finish();
    assert_eq!(project.tree("context"), sources);
}

#[test]
fn an_edit_made_while_the_assistant_thinks_is_not_undone() {
    let project = project();
    let mut client = Client::start(&project, &["--authoring"]);
    client
        .call("read_context", json!({"name": "tone"}))
        .unwrap();
    project.write("context/tone.md", "Be kind and brief.");
    let refusal = client
        .call("propose_change", change("tone", "Be very kind."))
        .unwrap_err();
    assert!(refusal.contains("edited after you read it"));
    client
        .call("read_context", json!({"name": "tone"}))
        .unwrap();
    client
        .call("propose_change", change("tone", "Be very kind and brief."))
        .unwrap();
    client.finish();
}

#[test]
fn what_is_restricted_is_there_for_its_audience_alone() {
    let project = project();
    let id = project
        .propose("margins", "SECRET too", &[])
        .exits(0)
        .stdout;
    let calls = [
        ("list_context", json!({})),
        ("list_context", json!({"query": "secret"})),
        ("read_context", json!({"name": "margins"})),
        ("read_context", json!({"name": "margin"})),
        ("list_agents", json!({})),
        ("read_agent", json!({"name": "quotes"})),
        ("list_proposals", json!({})),
        ("read_proposal", json!({"id": id})),
        (
            "propose_change",
            json!({"name": "margins", "text": "None.", "rationale": "It was wrong.", "replaces": 1}),
        ),
    ];
    let is_leak = |answer: &str| answer.contains("SECRET") || answer.contains("margins");
    for (arguments, may_see) in [
        (&["--authoring"][..], false),
        (&["--authoring", "--audience", "sales"], true),
    ] {
        let mut client = Client::start(&project, arguments);
        let mut impact = (
            "propose_change",
            change("returns", &format!("{may_see} days.")),
        );
        impact.1["replaces"] = json!(may_see.then_some(1));
        for (tool, arguments) in calls.iter().chain([&impact]) {
            let answer = format!("{:?}", client.call(tool, arguments.clone()));
            assert_eq!(is_leak(&answer), may_see, "{tool}: {answer}");
        }
        assert!(!is_leak(&client.finish()));
    }
}

#[test]
fn nothing_is_served_while_the_project_has_errors() {
    let project = project();
    let mut client = Client::start(&project, &["--authoring"]);
    project.write("context/tone.md", "---\nvisibilty: private\n---\nBe kind.");
    let refusal = client
        .call("read_context", json!({"name": "tone"}))
        .unwrap_err();
    assert!(refusal.contains("has errors") && !refusal.contains("tone"));
    project.remove("context/tone.md");
    assert_eq!(
        listed(&mut client, "list_context", json!({}), &["name"]),
        ["returns"]
    );
    client.finish();
}
