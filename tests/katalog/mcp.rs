//! `katalog mcp --agent` and `--bundle`, line by line. `tests/interop` uses the official client.

use serde_json::json;

use crate::mcp_client::Client;
use crate::support::Project;

const MANIFEST: &str = "\
languages: [en, de]
instructions: {en: Be brief., de: Fasse dich kurz.}
context: {tone: inject, returns: link, Größe: link, legacy: off, paused: link}
skills: [refund]
";
const NO_SUCH_FILE: &str = "There is no such file. Available: returns, Größe";

fn project() -> Project {
    Project::with(&[
        ("agents/support.yaml", MANIFEST),
        ("context/tone.md", "Be kind."),
        (
            "context/returns.md",
            "---\ndescription: |\n  Deadlines\n  and fees.\n---\n30 days.",
        ),
        ("context/returns.de.md", "30 Tage."),
        ("context/Größe.csv", "size\nS"),
        ("context/legacy.md", "Withheld."),
        ("context/paused.md", "---\nenabled: false\n---\nWithheld."),
        ("context/salaries.md", "Withheld."),
        (
            "skills/refund/SKILL.md",
            "---\nname: refund\ndescription: To pay back.\n---\nAsk first.",
        ),
        ("skills/refund/forms/bank.txt", "IBAN:"),
    ])
}

fn support(project: &Project) -> Client {
    Client::start(project, &["--agent", "support"])
}

fn read(client: &mut Client, name: &str) -> Result<String, String> {
    client.call("read_context", json!({ "name": name }))
}

#[test]
fn the_four_tools_answer() {
    let project = project();
    let mut client = support(&project);
    let mut call = |tool, arguments| client.call(tool, arguments).unwrap();
    assert_eq!(
        call("list_context", json!({})),
        "- returns: Deadlines and fees.\n- Größe"
    );
    assert_eq!(call("read_context", json!({"name": "returns"})), "30 days.");
    assert_eq!(
        call("read_context", json!({"name": "gro\u{308}ße"})),
        "size\nS"
    );
    assert_eq!(call("list_skills", json!({})), "- refund: To pay back.");
    assert_eq!(
        call("read_skill", json!({"name": "refund", "file": ""})),
        "Ask first.\n\nFiles of this skill: forms/bank.txt"
    );
    assert_eq!(
        call(
            "read_skill",
            json!({"name": "refund", "file": "forms/bank.txt"})
        ),
        "IBAN:"
    );
    client.finish();
}

#[test]
fn the_prompt_and_the_resources_are_in_the_language_asked_for() {
    let project = project();
    let mut client = Client::start(&project, &["--agent", "support", "--lang", "de"]);
    let prompt = client.request("prompts/get", json!({"name": "support"}));
    let printed = project.run(&["bundle", "support", "--lang", "de"]).stdout;
    assert_eq!(prompt["result"]["messages"][0]["content"]["text"], printed);

    let listed = client.request("resources/list", json!({}));
    let uri = "katalog://context/Gr%C3%B6%C3%9Fe";
    let csv = json!({"uri": uri, "name": "Größe", "mimeType": "text/csv", "size": 6});
    assert_eq!(listed["result"]["resources"][1], csv);
    let read = client.request(
        "resources/read",
        json!({"uri": "katalog://context/returns"}),
    );
    assert_eq!(read["result"]["contents"][0]["text"], "30 Tage.");
    client.finish();
}

#[test]
fn a_withheld_file_looks_like_one_that_does_not_exist() {
    let project = project();
    let mut client = support(&project);
    for name in [
        "nothing",
        "legacy",
        "paused",
        "salaries",
        "salarie",
        "../context/salaries.md",
    ] {
        assert_eq!(read(&mut client, name).unwrap_err(), NO_SUCH_FILE);
        let uri = format!("katalog://context/{name}");
        let refused = client.request("resources/read", json!({ "uri": uri }));
        assert_eq!(refused["error"]["code"], -32002);
    }
    let outside = json!({"name": "refund", "file": "../../context/salaries.md"});
    assert_eq!(
        client.call("read_skill", outside).unwrap_err(),
        "There is no such file of this skill. Available: forms/bank.txt"
    );
    client.finish();
}

#[test]
fn a_slip_gets_help() {
    let project = project();
    let mut client = support(&project);
    let mut refusal = |arguments| client.call("read_context", arguments).unwrap_err();
    assert!(refusal(json!({"name": "retruns"})).contains("Did you mean returns?"));
    assert!(refusal(json!({"name": "tone"})).contains("part of the agent's prompt"));
    assert_eq!(refusal(json!({})), "The argument `name` is missing.");
    assert_eq!(
        refusal(json!({"name": 1})),
        "The argument `name` must be a string."
    );
    let unknown = client.request("tools/call", json!({"name": "read_contxt"}));
    assert_eq!(
        unknown["error"]["message"],
        "there is no such tool; did you mean `read_context`?"
    );
    client.finish();
}

#[test]
fn without_the_read_tool_no_file_is_served() {
    let project = project();
    project.replace(
        "agents/support.yaml",
        "skills: [refund]",
        "read_tool: false",
    );
    let mut client = support(&project);
    assert_eq!(
        client.request("tools/list", json!({}))["result"]["tools"],
        json!([])
    );
    assert_eq!(
        client.request("resources/list", json!({}))["result"]["resources"],
        json!([])
    );
    client.finish();
}

#[test]
fn an_edit_shows_at_once_and_an_error_keeps_the_last_good_state() {
    let project = project();
    let mut client = support(&project);
    project.replace("context/returns.md", "30", "60");
    assert_eq!(read(&mut client, "returns").unwrap(), "60 days.");

    project.write("context/salaries.md", "---\nvisibilty: private\n---\n");
    project.replace("context/returns.md", "60", "90");
    for _ in 0..2 {
        assert_eq!(read(&mut client, "returns").unwrap(), "60 days.");
    }
    project.remove("context/salaries.md");
    assert_eq!(read(&mut client, "returns").unwrap(), "90 days.");

    project.replace("agents/support.yaml", "returns: link", "returns: off");
    assert!(read(&mut client, "returns").is_err());
    let log = client.finish();
    assert_eq!(log.matches("keeping the last good state").count(), 1);
    assert!(!log.contains("salaries"), "{log}");
}

#[test]
fn an_agent_that_is_removed_is_served_no_longer() {
    let project = project();
    let mut client = support(&project);
    let mut prompts = || client.request("prompts/list", json!({}))["result"]["prompts"].clone();
    project.remove("agents/support.yaml");
    assert_eq!(prompts(), json!([]));
    project.write("agents/support.yaml", MANIFEST);
    assert_eq!(prompts()[0]["name"], "support");
    client.finish();
}

#[test]
fn a_bundle_is_served_without_sources_and_may_be_replaced() {
    let json = project()
        .run(&["bundle", "support", "--format", "json"])
        .stdout;
    let server = Project::empty();
    server.write(
        "bundle.json",
        format!("\u{feff}{}", json.replace('\n', "\r\n")),
    );
    let mut client = Client::start(&server, &["--bundle", "bundle.json"]);
    assert_eq!(read(&mut client, "returns").unwrap(), "30 days.");
    server.write("bundle.json", "{\"schema\": 1,");
    assert_eq!(read(&mut client, "returns").unwrap(), "30 days.");
    server.write("bundle.json", json.replace("30 days", "60 days"));
    assert_eq!(read(&mut client, "returns").unwrap(), "60 days.");
    client.finish();
}

#[test]
fn what_cannot_be_served_stops_the_start() {
    let project = project();
    let refuses = |arguments: &[&str], code, text| {
        let run = project.run(&[&["mcp"], arguments].concat());
        assert_eq!(run.exits(code).says(text).stdout, "");
    };
    project.write("later.json", "{\"schema\": 2}");
    refuses(&[], 2, "--agent");
    refuses(&["--agent", "suport"], 2, "did you mean `support`?");
    refuses(
        &["--bundle", "missing.json"],
        2,
        "cannot read `missing.json`",
    );
    refuses(&["--bundle", "context/tone.md"], 2, "not a katalog bundle");
    refuses(&["--bundle", "later.json"], 2, "it has schema 2");
    project.write("agents/support.yaml", "status: draft");
    refuses(&["--agent", "support"], 2, "is a draft");
    project.write("agents/support.yaml", "context: [nothing]");
    refuses(&["--agent", "support"], 1, "unknown-file");
}
