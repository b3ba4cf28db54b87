//! The files of the site that are for programs.

use serde_json::json;

use crate::site::shop;
use crate::support::Project;

#[test]
fn the_api_lists_files_without_their_text() {
    let project = shop();
    project.build();
    let list = project.json("dist/site/api/v1/context.json");
    let id = list["items"][0]["id"].as_str().unwrap();
    let mut item = json!({
        "id": id, "name": "Return Policy", "title": "Returns", "description": "When a customer may return an item.",
        "language": "en", "format": "md", "mode": "inject", "enabled": true, "visibility": "org", "owner": "support",
        "tags": [], "size_bytes": 19, "excerpt": "One two three four.", "tokens": 5,
        "used_by": [
            {"id": "a", "name": "Desk", "mode": "inject"},
            {"id": "b", "name": "b", "mode": "inject"},
            {"id": "c", "name": "c", "mode": "link"},
        ],
        "translations": {"de": {"title": null, "description": null, "tokens": 3, "stale": false, "pinned": false}},
    });
    assert_eq!(list, json!({"items": [item], "total": 1}));
    item["content"] = json!("One two three four.");
    assert_eq!(
        project.json(&format!("dist/site/api/v1/context/{id}.json")),
        item
    );
    assert_eq!(
        project.json("dist/site/api/v1/agents.json")["items"][3]["context"][0]["mode"],
        "off"
    );
    assert!(
        project
            .read("dist/site/llms.txt")
            .contains("- [Returns](en/context/return-policy.txt): When a customer")
    );
}

#[test]
fn the_matrix_downloads_with_cells_that_stay_text() {
    let project = Project::with(&[
        ("context/=1+1.md", "a"),
        ("context/007.md", "a"),
        ("context/a,b.md", "a"),
        ("agents/@x.yaml", "context: {'007': off}"),
        ("agents/y.yaml", "context: ['a,b']"),
    ]);
    project.build();
    let rows = "\u{feff}file,tokens,\"'@x\",y\r\n\"'007\",1,off,\r\n\"'=1+1\",1,,\r\n\"a,b\",1,,inject\r\n";
    assert_eq!(project.read("dist/site/bindings.csv"), rows);
}
