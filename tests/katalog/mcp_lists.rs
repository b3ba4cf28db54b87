//! Long lists come in pages, and a client hears when a list changes.

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::support::Project;

fn project(files: usize) -> Project {
    let project = Project::with(&[("agents/a.yaml", "context: {'*': link}")]);
    (0..files).for_each(|n| {
        project.write(
            &format!("context/f{n}.md"),
            "---\ndescription: It says what one file is about.\n---\nText.",
        )
    });
    project
}

#[test]
fn pages_hold_every_entry_once() {
    let project = project(450);
    let (mut client, mut sizes, mut params) = (
        Client::start(&project, &["--agent", "a"]),
        Vec::new(),
        json!({}),
    );
    while sizes.is_empty() || params["cursor"].is_string() {
        let page = client.request("resources/list", params)["result"].take();
        sizes.push(page["resources"].as_array().unwrap().len());
        params = json!({"cursor": page["nextCursor"]});
    }
    assert_eq!(sizes, [200, 200, 50]);

    let mut client = Client::start(&project, &["--authoring"]);
    let mut list = |arguments| {
        serde_json::from_str::<Vec<Value>>(&client.call("list_context", arguments).unwrap())
            .unwrap()
    };
    let mut first = list(json!({}));
    project.remove("context/f0.md");
    let rest = list(json!({"cursor": first.pop().unwrap()["next_cursor"]}));
    let names = std::collections::BTreeSet::from_iter(
        first.iter().chain(&rest).map(|it| it["name"].to_string()),
    );
    assert_eq!((names.len(), first.len() + rest.len()), (450, 450));
}

#[test]
fn a_new_file_is_announced() {
    let project = project(1);
    let mut client = Client::start(&project, &["--agent", "a"]);
    client.request("resources/list", json!({}));
    project.write("context/new.md", "New.");
    assert_eq!(
        client.next_message()["method"],
        "notifications/resources/list_changed"
    );
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_seen() {
    let project = project(1);
    let (path, mut client) = (
        project.path("context/f0.md"),
        Client::start(&project, &["--agent", "a"]),
    );
    for [old, new] in [["Text.", "Tixt."], ["Tixt.", "Toxt."]] {
        assert_eq!(
            client.call("read_context", json!({"name": "f0"})).unwrap(),
            old
        );
        let written = path.metadata().unwrap().modified().unwrap();
        project.replace("context/f0.md", old, new);
        if cfg!(unix) {
            std::fs::File::open(&path)
                .unwrap()
                .set_modified(written)
                .unwrap();
        }
        assert_eq!(
            client.call("read_context", json!({"name": "f0"})).unwrap(),
            new
        );
    }
}

/// The server skips the texts that its agent does not get, and must not take these for such.
#[test]
fn an_edit_outside_the_bound_files_is_seen_where_it_matters() {
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en]"),
        ("agents/a.yaml", "context: {'open/*': link, kept: link}"),
        ("context/kept.md", "Kept."),
        ("context/open/.meta.yaml", "owner: x"),
        ("context/open/first.md", "First."),
        (
            "context/open/later.md",
            "---\nvisibility: private\n---\nLater.",
        ),
        ("context/other/target.md", "Old."),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../other/target.md", project.path("context/open/link.md")).unwrap();
    let mut client = Client::start(&project, &["--agent", "a"]);
    let mut read = |name: &str| {
        // A file that has just changed is read again anyway.
        std::thread::sleep(std::time::Duration::from_millis(50));
        client.call("read_context", json!({ "name": name }))
    };
    assert!(read("open/later").is_err());
    project.replace("context/open/later.md", "private", "org");
    assert_eq!(read("open/later").unwrap(), "Later.");
    if cfg!(unix) {
        project.replace("context/other/target.md", "Old", "New");
        assert_eq!(read("open/link").unwrap(), "New.");
    }
    project.write("context/open/.meta.yaml", "owner: x\nvisibility: private");
    assert!(read("open/first").is_err());
}
