//! Whatever else is wrong with the project, a server stops giving out what was revoked.

use serde_json::json;

use crate::mcp_client::Client;
use crate::preview::Preview;
use crate::support::Project;

const TEXT: &str = "---\ndescription: What each of us earns.\n---\nzebra";
const MANIFEST: &str = "context: {pay: link, terms: link}\n";

fn project() -> Project {
    Project::with(&[
        ("context/pay.md", TEXT),
        (
            "context/terms.md",
            "---\ndescription: When to return an item.\n---\nThirty days.",
        ),
        ("agents/a.yaml", MANIFEST),
    ])
}

fn with_setting(project: &Project, setting: &str) {
    project.replace("context/pay.md", "---\n", &format!("---\n{setting}\n"));
}

#[test]
fn mcp_stops_serving_a_file_although_the_project_has_an_error() {
    let revocations: [fn(&Project); 6] = [
        |project| with_setting(project, "owner: hr\nvisibility: private"),
        |project| with_setting(project, "enabled: false"),
        |project| with_setting(project, "enabled: false\ntitle: ["),
        |project| with_setting(project, "visibilty: private"),
        |project| project.remove("context/pay.md"),
        |project| {
            project.write(
                "agents/a.yaml",
                "context: {pay: off, terms: link, gone: link}",
            )
        },
    ];
    for (revoke, broken) in revocations
        .iter()
        .flat_map(|it| [(it, "katalog.yaml"), (it, "agents/a.yaml")])
    {
        let project = project();
        let mut client = Client::start(&project, &["--agent", "a"]);
        let mut read = |name| client.call("read_context", json!({"name": name}));
        assert_eq!(read("pay").unwrap(), "zebra");
        project.write(broken, format!("{MANIFEST}a: ["));
        revoke(&project);
        assert!(read("pay").is_err());
        assert_eq!(read("terms").unwrap(), "Thirty days.");
    }
}

#[test]
fn an_error_that_concerns_another_agent_holds_nothing_up() {
    let project = project();
    project.write("agents/b.yaml", "context: [gone]");
    project.write("context/other.json", "{");
    let mut client = Client::start(&project, &["--agent", "a"]);
    project.replace("context/terms.md", "Thirty", "Sixty");
    assert_eq!(
        client
            .call("read_context", json!({"name": "terms"}))
            .unwrap(),
        "Sixty days."
    );
}

#[test]
fn a_deleted_bundle_is_no_longer_served() {
    let project = project();
    project.build();
    let mut client = Client::start(&project, &["--bundle", "dist/bundles/a/en/bundle.json"]);
    project.remove("dist/bundles/a/en/bundle.json");
    assert_eq!(
        client.request("prompts/list", json!({}))["result"]["prompts"],
        json!([])
    );
}

#[test]
fn the_preview_drops_a_page_although_the_project_has_an_error() {
    let project = project();
    let preview = Preview::start(&project);
    assert!(preview.get("/en/context/pay.html").body.contains("zebra"));
    with_setting(&project, "owner: hr\nvisibility: private");
    preview.wait_for("/en/context/pay.html", |reply| reply.status == 404);
    assert!(
        preview
            .get("/en/context/terms.html")
            .body
            .contains("Thirty days.")
    );
}

#[test]
fn the_preview_does_not_name_a_private_file_that_was_deleted() {
    let project = Project::with(&[
        (
            "context/zebra.md",
            "---\nowner: hr\nvisibility: private\n---\nPay.",
        ),
        ("agents/a.yaml", "owner: hr\ncontext: [zebra]"),
    ]);
    let preview = Preview::start(&project);
    project.remove("context/zebra.md");
    let page = preview
        .wait_for("/en/", |reply| reply.body.contains("error[unknown-file]"))
        .body;
    assert!(page.contains("agents/a.yaml:2:11") && !page.contains("zebra"));
}

#[test]
fn a_file_that_is_switched_off_in_a_manifest_with_a_slip_is_not_served() {
    for manifest in [
        "context:\n  pay: link\n  terms: link\n  pay: off\n",
        "context:\n  pay: off\n  terms: link\nfoo: [\n",
    ] {
        let project = project();
        project.write("agents/a.yaml", "context:\n  pay: link\n  terms: link\n");
        let mut client = Client::start(&project, &["--agent", "a"]);
        let mut read = |name| client.call("read_context", json!({"name": name}));
        assert_eq!(read("pay").unwrap(), "zebra");
        project.write("agents/a.yaml", manifest);
        assert!(read("pay").is_err());
        assert_eq!(read("terms").unwrap(), "Thirty days.");
    }
}
