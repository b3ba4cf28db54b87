//! Overrides count everywhere: in proposals, on the site, in the preview and in the history.

use serde_json::json;

use crate::preview::Preview;
use crate::support::{Project, rows};

const AGENT: &str = "model: claude-haiku-4-5\nturns_per_month: 1000\ninstructions: Hi {{day}}\nvariables: {day: {default: Monday}}\ncontext: {beta: inject, terms: off}\nevals: [{name: days, run: '! grep -q weeks \"$KATALOG_BUNDLE\"'}]\nenvironments:\n  staging: {parameters: {max_tokens: 77}, variables: {day: {default: Sunday}}}\n  production: {model: gpt-5.5, turns_per_month: 9000000, budget: 400, context: {beta: off, terms: inject}}\n";

fn project() -> Project {
    let project = Project::with(&[
        (".gitignore", "dist*"),
        ("context/beta.md", "New."),
        ("context/terms.md", "30 days."),
        ("agents/a.yaml", AGENT),
    ]);
    project.commit();
    project
}

#[cfg(unix)]
#[test]
fn a_proposal_for_a_file_that_only_an_override_binds_is_reviewed_tested_and_held_to_its_budget() {
    let project = project();
    let id = project.propose("terms", "4 weeks.", &[]).stdout;
    let impact = project
        .run(&["proposal", "show", &id, "--format", "json"])
        .json()["impact"]
        .take();
    assert_eq!(
        rows(&impact["overridden"], &["agent", "environments"]),
        [r#"a ["production"]"#]
    );
    project
        .run(&["proposal", "check", &id])
        .exits(1)
        .says("a (en, production), days");
    project
        .propose("terms", &"Many days. ".repeat(300), &["--replaces", "1"])
        .exits(0);
    assert!(
        project
            .run(&["proposal", "show", &id])
            .stdout
            .contains("a (en) in production starts a turn with")
    );
    project
        .run(&["proposal", "apply", &id, "--revision", "2"])
        .exits(1)
        .says("in `production`");
}

#[test]
fn the_site_starts_with_production_and_offers_the_others() {
    let project = project();
    project.build();
    let page = |path: &str| project.read(&format!("dist/site/{path}"));
    assert!(
        page("bindings.csv").ends_with("beta,2,off\r\nterms,3,inject\r\n"),
        "{}",
        page("bindings.csv")
    );
    assert!(page("bindings~in-staging.csv").ends_with("beta,2,inject\r\nterms,3,off\r\n"));
    for stem in ["bindings", "context/terms", "agents/a"] {
        let (first, other) = (
            page(&format!("en/{stem}.html")),
            page(&format!("en/{stem}~in-staging.html")),
        );
        assert!(
            first.contains(r#"<strong aria-current="true">production"#)
                && first.contains(&format!("{stem}~in-staging.html")),
            "{stem}"
        );
        assert!(
            other.contains(r#"<strong aria-current="true">staging"#),
            "{stem}"
        );
    }
    let month = project
        .katalog("tokens --env production --format json")
        .json()["usd_per_month"]["uncached"]
        .as_f64()
        .unwrap();
    let dollars = format!("{:.2}", month % 1000.0);
    assert!(
        ["en/agents/a.html", "en/agents.html"]
            .map(page)
            .iter()
            .all(|it| it.contains(&dollars)),
        "{dollars}"
    );
    for difference in [
        "max_tokens",
        "Sunday",
        "9,000,000",
        "<strong>400",
        "<strong>gpt-5.5",
    ] {
        assert!(
            page("en/agents/a.html").contains(difference),
            "{difference}"
        );
    }
}

#[test]
fn environments_that_are_alike_leave_the_site_as_it_is() {
    let project = Project::with(&[
        ("katalog.yaml", "environments: {staging: , production: }"),
        ("context/x.md", "Text."),
        ("agents/a.yaml", "context: [x]"),
    ]);
    project.build();
    assert!(
        project
            .tree("dist/site")
            .iter()
            .all(|(path, bytes)| !path.contains('~')
                && !String::from_utf8_lossy(bytes).contains("Shown for"))
    );
}

#[test]
fn a_finding_in_one_environment_is_found_everywhere_and_stops_only_that_one() {
    let project = project();
    project.replace("agents/a.yaml", "staging: {", "staging: {budget: 5, ");
    assert_eq!(
        rows(&json!(project.findings()), &["code", "kind", "environment"]),
        ["over-budget cost staging"]
    );
    project.katalog("check --env production").exits(0);
    project.katalog("check --env staging").exits(1);
    project.katalog("build").exits(1).says("in `staging`");
    project.shipped("production").unwrap();
    assert!(
        Preview::start(&project)
            .get("/en/")
            .body
            .contains("over-budget")
    );
}

#[test]
fn under_an_error_the_preview_keeps_the_releases_and_names_the_file() {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "environments: {production: {releases: true}}",
        ),
        ("context/x.md", "Text."),
        ("context/x.de.md", "Text."),
        ("context/prices.csv", "a,b\n1,2\n"),
        (
            "context/secret.md",
            "---\nowner: hr\nvisibility: private\n---\nPay.",
        ),
        (
            "tools/t.json",
            r#"[{"name": "find", "description": "Finds."}]"#,
        ),
        ("agents/a.yaml", "context: [x]\ntools: [tools/t.json]"),
        ("agents/b.yaml", "instructions: Hi"),
    ]);
    project.katalog("translations accept x").exits(0);
    project.katalog("promote --all --to production").exits(0);
    let server = Preview::start(&project);
    let slips: [(&str, &[u8], &str); 3] = [
        (
            "tools/t.json",
            br#"[{"name": "find" "description": "Finds."}]"#,
            "tools/t.json",
        ),
        (
            "context/x.md",
            b"---\ndescription: Open\nText.",
            "context/x.md",
        ),
        ("context/prices.csv", b"a,b\n\xb3,2\n", "CSV UTF-8"),
    ];
    for (path, slip, words) in slips {
        let good = project.read(path);
        project.write(path, slip);
        let page = server
            .wait_for("/en/environments.html", |it| it.body.contains(words))
            .body;
        assert!(
            page.contains(r#"b.html#k:environments"><span class="badge current">"#),
            "{page}"
        );
        project.write(path, good);
        server.wait_for("/en/environments.html", |it| !it.body.contains(words));
    }
    std::fs::rename(project.path("context/x.md"), project.path("context/y.md")).unwrap();
    server.wait_for("/en/", |it| it.body.contains("context/x.de.md"));
}

#[test]
fn the_comment_names_a_deleted_file_although_the_base_was_over_its_window() {
    let project = Project::with(&[
        ("katalog.yaml", "models: {tiny: {window: 10}}"),
        ("context/long.md", &"Word. ".repeat(50)),
        ("agents/a.yaml", "model: tiny\ncontext: [long]"),
    ]);
    project.commit();
    project.remove("context/long.md");
    project.write("agents/a.yaml", "instructions: Hi");
    assert_eq!(
        rows(&project.diff(&[])["files"], &["path", "change"])[0],
        "context/long.md removed"
    );
}

#[cfg(unix)]
#[test]
fn log_has_an_edit_behind_a_link_and_leaves_out_a_commit_that_did_not_build() {
    let project = Project::with(&[
        ("shared/x.md", "One."),
        ("context/.keep", ""),
        ("agents/a.yaml", "context: [x]"),
    ]);
    std::os::unix::fs::symlink("../shared/x.md", project.path("context/x.md")).unwrap();
    let commit = |subject| project.git(&["commit", "-qam", subject]);
    project.commit();
    project.git(&["config", "log.diffMerges", "off"]);
    project.git(&["switch", "-qc", "side"]);
    project.write("shared/x.md", "Two.");
    commit("Edit");
    project.git(&["switch", "-q", "-"]);
    project.git(&["merge", "-q", "--no-ff", "-m", "Merge", "side"]);
    project.write("agents/a.yaml", "instructions: Hi\ncontext: [x, gone]");
    commit("Break");
    project.write("agents/a.yaml", "instructions: Hi\ncontext: [x]");
    commit("Mend");
    assert_eq!(
        rows(
            &project.katalog("log a --format json").json()["commits"],
            &["subject"]
        ),
        ["Mend", "Merge", "Save"]
    );
}

#[test]
fn log_has_a_submodule_s_bump_and_says_what_a_partial_clone_lacks() {
    let shared = Project::repository(&[("x.md", "One.")]);
    shared.commit();
    let project = Project::with(&[("agents/a.yaml", "context: [shared/x]")]);
    project.git(&["init", "-q"]);
    let with_files = |arguments: &[&str]| {
        project.git(&[&["-c", "protocol.file.allow=always"], arguments].concat())
    };
    with_files(&[
        "submodule",
        "add",
        "-q",
        &shared.root().display().to_string(),
        "context/shared",
    ]);
    project.commit();
    shared.write("x.md", "Two.");
    shared.commit();
    with_files(&["submodule", "update", "-q", "--remote"]);
    project.git(&["commit", "-qam", "Bump"]);
    assert_eq!(
        rows(
            &project.katalog("log a --format json").json()["commits"],
            &["subject"]
        ),
        ["Bump", "Save"]
    );

    let (origin, clone) = (self::project(), Project::empty());
    origin.write("context/beta.md", "Newer.");
    origin.commit();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    clone.git(&[
        "clone",
        "-q",
        "--filter=blob:none",
        &format!("file://{}", origin.root().display()),
        ".",
    ]);
    drop(origin);
    clone.katalog("log a").exits(2).says("partial clone");
}
