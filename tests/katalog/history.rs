//! Pages' history, the links into the hosts' editors, and `codeowners`.

use crate::support::Project;

const SETTINGS: &str =
    "history: true\nedit_url: https://github.com/acme/context/edit/main/{path}\n";
const TONE: &str =
    "---\nowner: brand\n---\nBe kind.\n\nAnswer within a day, and say who you are.\n";

fn commit(project: &Project, author: &str, day: &str, subject: &str) -> String {
    project.git(&["init", "--quiet"]);
    project.git(&["add", "--all"]);
    // A rebased commit keeps the date on which it was written, which says nothing of its order.
    let mut git = std::process::Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
        "commit",
        "--quiet",
        "--date=2020-01-01T12:00:00Z",
        "-m",
        subject,
    ]);
    git.arg(format!("--author={author} <a@example.org>"))
        .env("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z"));
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    crate::support::Run::of(git.current_dir(project.root())).exits(0);
    project.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

#[test]
fn a_page_has_its_commits_across_a_rename_and_changes_name_the_agents() {
    let project = Project::with(&[
        ("katalog.yaml", SETTINGS),
        ("context/voice.md", TONE),
        ("agents/desk.yaml", "context: ['*']"),
    ]);
    let first = commit(&project, "Author A", "2026-03-01", "Start");
    project.git(&["mv", "context/voice.md", "context/tone.md"]);
    commit(&project, "Author B", "2026-04-02", "Rename <it>");
    project.build();
    let page = project.read("dist/site/en/context/tone.html");
    assert!(
        page.contains("2026-04-02</time></a><br>Author B") && !page.contains("Rename"),
        "{page}"
    );
    assert!(page.contains(&format!("acme/context/commit/{first}")));
    let changes = project.read("dist/site/en/changes.html");
    assert!(
        changes
            .split("Author A")
            .next()
            .unwrap()
            .contains("agents/desk.html")
    );
}

#[test]
fn history_names_nothing_restricted() {
    let private = "---\nvisibility: private\nowner: hr\n---\n";
    let project = Project::with(&[
        ("katalog.yaml", SETTINGS),
        ("context/tone.md", &format!("{private}Be kind. Quokka.")),
        ("context/tone.de.md", &format!("{private}Nett.")),
    ]);
    project.run(&["translations", "accept", "tone"]).exits(0);
    commit(&project, "Author A", "2026-03-01", "Start");
    project.write("context/layoffs.md", format!("{private}Soon."));
    commit(&project, "Quokka", "2026-03-02", "Only this");
    project.write("context/tone.md", "Be kind.");
    project.replace("context/tone.de.md", "visibility: private\nowner: hr\n", "");
    project.replace("context/layoffs.md", "Soon", "Now");
    commit(&project, "Author A", "2026-03-03", "Quokka leaves");
    project.write("context/tone.md", "Be very kind.");
    commit(
        &project,
        "Author A",
        "2026-03-04",
        "Prepare for the Layoffs",
    );
    project.build().says("stale-translation");
    for (path, bytes) in project.tree("dist/site") {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        assert!(
            !text.contains("quokka") && !text.contains("layoffs"),
            "{path}"
        );
    }
}

#[test]
fn history_has_settings_images_and_the_deletions_of_what_was_visible() {
    let private = "---\nvisibility: private\nowner: hr\n---\nSoon.";
    let project = Project::with(&[
        ("katalog.yaml", SETTINGS),
        ("context/shop/tone.md", "![](form.png)"),
        ("context/shop/form.png", "One"),
        ("context/old.md", "Old."),
        ("agents/retired.yaml", "instructions: Help."),
        (
            "agents/quokka.yaml",
            "owner: hr\nvisibility: private\ninstructions: Help.",
        ),
        ("context/quokka.md", private),
        ("context/quokka.de.md", "Bald."),
        ("context/quokka-again.md", "Open at first."),
        ("context/hr/quokka-too.md", "Open at first, too."),
    ]);
    commit(&project, "Starter", "2026-03-01", "Start");
    project.write("context/shop/.meta.yaml", "owner: shop");
    commit(&project, "Organiser", "2026-03-02", "Own");
    project.write("context/shop/form.png", "Two");
    commit(&project, "Painter", "2026-03-03", "Paint");
    for name in [
        "old",
        "quokka",
        "quokka.de",
        "quokka-again",
        "hr/quokka-too",
    ] {
        project.remove(&format!("context/{name}.md"));
    }
    commit(&project, "Cleaner", "2026-03-04", "Clean");
    project.remove("agents/retired.yaml");
    project.remove("agents/quokka.yaml");
    commit(&project, "Cleaner", "2026-03-05", "Retire");
    project.write("context/quokka-again.md", private);
    project.write("context/hr/.meta.yaml", "owner: hr\nvisibility: private");
    project.write("katalog.yaml", format!("{SETTINGS}title: Shop"));
    commit(&project, "Namer", "2026-03-06", "Name");
    project.build();

    let page = project.read("dist/site/en/context/shop/tone.html");
    assert!(page.contains("2026-03-03</time></a><br>Painter") && page.contains("Organiser"));
    let changes = project.read("dist/site/en/changes.html");
    for part in [
        "context/old.md",
        "agents/retired.yaml",
        "Namer",
        "settings changed",
    ] {
        assert!(changes.contains(part), "{part}");
    }
    assert!(!changes.contains("quokka"), "{changes}");
}

#[test]
fn a_translation_that_is_not_markdown_is_created_with_its_pin() {
    let project = Project::with(&[("katalog.yaml", SETTINGS), ("context/prices.csv", "a,b")]);
    project.build();
    let page = project.read("dist/site/de/context/prices.html");
    assert!(
        page.contains("prices.de.csv.meta.yaml&amp;value=source_sha"),
        "{page}"
    );
}

#[test]
fn a_shallow_clone_gets_a_message_and_no_dates() {
    let project = Project::with(&[("katalog.yaml", SETTINGS), ("context/tone.md", TONE)]);
    project.build().says("no-history");
    commit(&project, "Author A", "2026-03-01", "Start");
    project.commit();
    project.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        "--no-local",
        ".",
        "../clone",
    ]);
    project
        .run(&["build", "../clone"])
        .exits(0)
        .says("git fetch --unshallow");
    assert!(
        !project
            .read("../clone/dist/site/en/context/tone.html")
            .contains("<time")
    );
}

#[test]
fn a_translator_gets_the_name_the_pin_and_what_has_changed() {
    let project = Project::with(&[
        ("katalog.yaml", SETTINGS),
        ("context/tone.md", TONE),
        ("context/tone.de.md", "Sei nett."),
    ]);
    project.run(&["translations", "accept", "tone"]).exits(0);
    commit(&project, "Author A", "2026-03-01", "Start");
    project.replace("context/tone.md", "a day", "an hour");
    project.build();
    let [german, polish] =
        ["de", "pl"].map(|it| project.read(&format!("dist/site/{it}/context/tone.html")));
    assert!(german.contains("<mark>hour,</mark>"), "{german}");
    project.run(&["translations", "accept", "tone"]).exits(0);
    let pin = project
        .read("context/tone.de.md")
        .split('"')
        .nth(1)
        .unwrap()
        .to_owned();
    assert!(german.contains(&format!("source_sha: &quot;{pin}")));
    assert!(
        polish.contains(&format!(
            "new/main?filename=context%2Ftone.pl.md&amp;value=---%0Asource_sha%3A+%22{pin}"
        )),
        "{polish}"
    );

    project.write(
        "katalog.yaml",
        "edit_url: https://git.example.org/a/b/c/-/edit/main/ai/{path}",
    );
    project.build();
    assert!(
        project
            .read("dist/site/en/index.html")
            .contains("a/b/c/-/new/main/ai?file_name=context%2Fnew-file.md")
    );
}

#[test]
fn codeowners_keeps_one_block_current_at_the_top_of_the_repository() {
    let project = Project::repository(&[
        (".github/CODEOWNERS", "* @acme/all\r\n"),
        ("ai/katalog.yaml", SETTINGS),
        ("ai/context/brand voice.md", TONE),
        ("ai/context/brand voice.de.md", "Nett."),
        ("ai/agents/desk.yaml", "owner: Support\ninstructions: Help."),
    ]);
    project.commit();
    let run = |more: &[&str]| project.run(&[&["-C", "ai", "codeowners"], more].concat());
    run(&["--check"]).exits(1).says("run `katalog codeowners`");
    run(&[]).exits(0);
    run(&["--check"]).exits(0);
    let rules = || {
        Vec::from_iter(
            project
                .read(".github/CODEOWNERS")
                .split_terminator("\r\n")
                .filter(|it| !it.starts_with('#'))
                .map(str::to_owned),
        )
    };
    assert_eq!(
        rules(),
        [
            "* @acme/all",
            "/ai/agents/desk.yaml @acme/support",
            "/ai/context/brand\\ voice.de.md @acme/brand",
            "/ai/context/brand\\ voice.md @acme/brand"
        ]
    );

    project.write(
        "ai/katalog.yaml",
        "reviewers: {support: [desk@example.org]}",
    );
    run(&[]).exits(2).says("who reviews for `brand`");
    project.write(
        "ai/katalog.yaml",
        "reviewers: {support: [desk@example.org], brand: '@b'}",
    );
    run(&[]).exits(0);
    assert_eq!(rules()[1], "/ai/agents/desk.yaml desk@example.org");
}
