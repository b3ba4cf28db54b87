//! The preview.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::output::small;
use crate::preview::Preview;
use crate::support::Project;

const PAGE: &str = "/en/context/a.html";
const OVERLAY: &str = "katalog-overlay";

#[test]
fn it_answers_only_reads_of_its_pages_from_this_machine() {
    let project = small();
    let preview = Preview::start(&project);
    assert!(preview.address.starts_with("127.0.0.1:"));
    let send = |method, target, host| preview.connect().send(method, target, host);
    let page = send("GET", PAGE, "localhost:9");
    assert!(page.body.contains("Alpha.") && page.headers.contains("text/html; charset=utf-8"));
    assert!(!page.headers.contains("access-control"));
    assert_eq!(send("HEAD", PAGE, "localhost").status, 200);
    assert_eq!(
        ["/", "/de/", "/de"].map(|target| preview.get(target).status),
        [200, 200, 302]
    );
    for target in [
        "/../katalog.yaml",
        "/%2e%2e/katalog.yaml",
        "/..%2fkatalog.yaml",
        "/katalog.yaml",
        "//context/a.md",
        "/%ff%00",
        "/bundles/index.json",
    ] {
        assert_eq!(preview.get(target).status, 404, "{target}");
    }
    for host in [
        "other.example",
        "localhost.other.example",
        "127.0.0.1.other.example:80",
    ] {
        assert_eq!(send("GET", PAGE, host).status, 403, "{host}");
    }
    assert_eq!(
        ["POST", "PUT", "OPTIONS"].map(|method| send(method, PAGE, "localhost").status),
        [405; 3]
    );
    assert!(!project.has("dist"));
}

#[test]
fn the_api_searches_and_pages() {
    let project = small();
    project.write(
        "context/c.md",
        "---\ndescription: A DEEP dive in Łódź.\n---\nGamma.",
    );
    let preview = Preview::start(&project);
    for (query, total, first) in [
        ("", 3, "a"),
        ("?q=deep", 2, "c"),
        ("?q=deep&skip=1&limit=1", 2, "deep/b"),
        ("?q=in+%C5%82%C3%B3d", 1, "c"),
    ] {
        let listing = preview.get(&format!("/api/v1/context{query}")).json();
        assert_eq!(
            (&listing["total"], &listing["items"][0]["name"]),
            (&total.into(), &first.into()),
            "{query}"
        );
    }
    let listing = preview.get("/api/v1/context?limit=1").json();
    assert_eq!(listing["items"].as_array().unwrap().len(), 1);
    assert_eq!(listing["items"][0].get("content"), None);
    let id = listing["items"][0]["id"].as_str().unwrap();
    assert_eq!(
        preview.get(&format!("/api/v1/context/{id}")).json()["content"],
        "Alpha."
    );
    for (rest, status) in [("?limit=101", 422), ("?skip=-1", 422), ("/unknown", 404)] {
        assert_eq!(
            preview.get(&format!("/api/v1/context{rest}")).status,
            status
        );
    }
}

#[test]
fn an_error_is_shown_over_the_last_good_site() {
    let project = small();
    project.write("agents/broken.yaml", "context: ['<b>']");
    let preview = Preview::start(&project);
    assert_eq!(preview.get(PAGE).status, 500);
    project.remove("agents/broken.yaml");
    preview.wait_for(PAGE, |reply| reply.status == 200);

    project.write("agents/broken.yaml", "context: ['<b>']");
    preview.wait_for(PAGE, |reply| reply.body.contains(OVERLAY));
    project.write("context/a.md", "Omega.");
    project.write(
        "context/zebrafish.md",
        "---\nvisibility: private\ntitle: [zebrafish\n---\n",
    );
    let page = preview
        .wait_for(PAGE, |reply| {
            reply
                .body
                .contains("1 error in something that is or may be restricted")
        })
        .body;
    assert!(page.contains("Alpha.") && page.contains("no context file `…`"));
    assert!(!page.contains("zebrafish"));

    project.remove("agents/broken.yaml");
    project.remove("context/zebrafish.md");
    assert!(
        !preview
            .wait_for(PAGE, |reply| reply.body.contains("Omega."))
            .body
            .contains(OVERLAY)
    );
}

#[test]
fn a_build_into_dist_and_a_save_by_rename_make_one_rebuild() {
    let project = small();
    let preview = Preview::start(&project);
    let build_id = || {
        preview
            .get("/__katalog/build")
            .body
            .parse::<u128>()
            .unwrap()
    };
    let first = build_id();
    project.build();
    project.write("context/.a.md.swp", "Omega.");
    fs::rename(
        project.path("context/.a.md.swp"),
        project.path("context/a.md"),
    )
    .unwrap();
    preview.wait_for(PAGE, |reply| reply.body.contains("Omega."));
    project.build();
    assert_eq!(build_id(), first + 1);
}

#[test]
fn folders_that_are_new_or_made_anew_are_watched() {
    let project = small();
    let preview = Preview::start(&project);
    for round in 0..2 {
        fs::remove_dir_all(project.path("context/deep")).unwrap();
        for text in [format!("First {round}."), format!("Second {round}.")] {
            project.write("context/deep/er/c.md", &text);
            preview.wait_for("/en/context/deep/er/c.html", |reply| {
                reply.body.contains(&text)
            });
        }
    }
}

#[test]
fn a_folder_with_folders_can_be_renamed_under_the_preview() {
    let project = small();
    project.write("context/deep/er/c.md", "Below.");
    let preview = Preview::start(&project);
    preview.wait_for("/en/context/deep/er/c.html", |reply| reply.status == 200);
    fs::rename(project.path("context/deep"), project.path("context/moved")).unwrap();
    preview.wait_for("/en/context/moved/er/c.html", |reply| reply.status == 200);
}

#[test]
fn a_busy_default_port_gives_the_next_and_a_named_one_an_error() {
    let project = small();
    let (first, second) = (
        Preview::with(&project, &["serve"]),
        Preview::with(&project, &["serve"]),
    );
    assert_ne!(first.address, second.address);
    assert_eq!(second.get(PAGE).status, 200);
    let port = first.address.rsplit(':').next().unwrap();
    project
        .run(&["serve", "--port", port])
        .exits(2)
        .says("cannot listen");
}

#[test]
fn sixty_four_clients_get_whole_pages_through_rebuilds() {
    const MOST_REQUESTS: usize = 2000;
    let text = |version: usize| {
        format!(
            "Start{version}.\n\n{}\n\nEnd{version}.",
            "Filler. ".repeat(500)
        )
    };
    let project = Project::with(&[
        ("context/a.md", &text(0)),
        ("agents/a.yaml", "context: [a]"),
    ]);
    let preview = Preview::start(&project);
    let is_done = AtomicBool::new(false);
    let client = || {
        let mut connection = preview.connect();
        for _ in 0..MOST_REQUESTS {
            let reply = connection.send("GET", PAGE, "localhost");
            let versions = |mark| {
                (0..=5)
                    .filter(|version| reply.body.contains(&format!("{mark}{version}.")))
                    .collect::<Vec<_>>()
            };
            assert_eq!((reply.status, versions("Start").len()), (200, 1));
            assert_eq!(versions("Start"), versions("End"));
            assert!(reply.body.trim_end().ends_with("</html>") && !reply.body.contains(OVERLAY));
            if is_done.load(Ordering::Relaxed) {
                break;
            }
        }
        // Each holds its connection to the end, so that all 64 are open at once.
        connection
    };
    std::thread::scope(|scope| {
        let clients: Vec<_> = (0..64).map(|_| scope.spawn(client)).collect();
        for version in 1..=5 {
            project.write("../next.md", text(version));
            fs::rename(project.path("../next.md"), project.path("context/a.md")).unwrap();
            preview.wait_for(PAGE, |reply| reply.body.contains(&format!("End{version}.")));
        }
        is_done.store(true, Ordering::Relaxed);
        let _connections: Vec<_> = clients
            .into_iter()
            .map(|client| client.join().unwrap())
            .collect();
    });
}
