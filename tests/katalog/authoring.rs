//! `init`, `new` and `completions`.

use crate::support::Project;

#[test]
fn init_writes_a_project_that_builds_without_a_finding() {
    let project = Project::empty();
    project.run(&["init", "deep/er"]).exits(0).says("Created");
    let report = project
        .run(&["check", "deep/er", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    project.run(&["build", "deep/er"]).exits(0);
    assert!(
        project
            .read("deep/er/dist/bundles/assistant/en/prompt.md")
            .contains("first sentence")
    );
}

#[test]
fn init_keeps_the_bundles_of_each_environment_out_of_git() {
    let project = Project::empty();
    project.katalog("init").exits(0);
    project.commit();
    project
        .katalog("build --only bundles --out dist-staging")
        .exits(0);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::empty();
    project.write(".gitignore", "mine\n");
    project.write("context/tone.md", "Mine.");
    project.run(&["init"]).exits(0).says("Kept");
    assert_eq!(project.read(".gitignore"), "mine\n");
    assert_eq!(project.read("context/tone.md"), "Mine.");

    project.remove("context/returns.md");
    let before = project.tree("");
    project.run(&["init"]).exits(2).says("already");
    assert_eq!(project.tree(""), before);
}

#[test]
fn a_new_file_is_bound_to_a_new_agent() {
    let project = Project::with(&[]);
    let description = "Gift cards: \"how long\" they last, and # what they buy.";
    project
        .run(&["new", "agent", "shop", "--model", "gpt-5.5"])
        .exits(0);
    project
        .run(&[
            "new",
            "context",
            "policies/gift-cards",
            "--agent",
            "shop",
            "--mode",
            "link",
            "--description",
            description,
        ])
        .exits(0);
    project
        .run(&[
            "new",
            "context",
            "prices.csv",
            "--agent",
            "shop",
            "--owner",
            "sales",
        ])
        .exits(0);

    assert_eq!(project.problems(), ["empty-text context/prices.csv"]);
    project.run(&["bundle", "shop"]).exits(2).says("is a draft");
    project.replace("agents/shop.yaml", "status: draft", "");
    let bundle = project.run(&["bundle", "shop", "--format", "json"]).json();
    assert_eq!(bundle["context"][0]["name"], "policies/gift-cards");
    assert_eq!(bundle["context"][0]["mode"], "link");
    assert_eq!(bundle["context"][0]["description"], description);
    assert_eq!(bundle["context"][1]["format"], "csv");
    assert!(
        project
            .read("context/prices.csv.meta.yaml")
            .contains("owner: sales")
    );
}

#[test]
fn a_new_file_can_mend_a_manifest_that_names_it() {
    let project = Project::with(&[("agents/bot.yaml", "context: [tone]")]);
    project.run(&["new", "context", "tone"]).exits(0);
    project.build();
}

#[test]
fn a_name_that_is_taken_or_unsafe_writes_nothing() {
    let project = Project::with(&[
        ("context/Größe.txt", "Sizes."),
        ("agents/bot.yml", ""),
        (".katalogignore", "context/draft.md\n"),
    ]);
    let before = project.tree("..");
    for (kind, name, message) in [
        ("context", "größe", "exists already"),
        ("context", "größe.de", "would be a translation"),
        ("context", "../../outside", "cannot be a name"),
        ("context", "/outside", "cannot be a name"),
        ("context", "what?", "cannot be a name"),
        ("context", "Aux", "cannot be a name"),
        ("context", "draft", "would not read"),
        ("agent", "BOT", "exists already"),
        ("agent", "team/bot", "cannot be a name"),
    ] {
        project.run(&["new", kind, name]).exits(2).says(message);
    }
    project
        .run(&["new", "context", "x", "--agent", "nobody"])
        .exits(2)
        .says("no agent");
    assert_eq!(project.tree(".."), before);
    Project::empty()
        .run(&["new", "agent", "bot"])
        .exits(2)
        .says("katalog init");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_out_of_the_project() {
    let project = Project::with(&[]);
    std::fs::create_dir(project.path("../outside")).unwrap();
    std::os::unix::fs::symlink("../outside", project.path("context")).unwrap();
    project
        .run(&["new", "context", "a/b"])
        .exits(2)
        .says("out of the project");
    assert_eq!(project.path("../outside").read_dir().unwrap().count(), 0);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Project::empty().run(&["completions", shell]).exits(0);
        assert!(run.stdout.contains("translations"), "{shell}");
    }
}
