//! `katalog bind`.

use crate::support::Project;

fn project(manifest: &str) -> Project {
    Project::with(&[
        ("context/a.md", "A."),
        ("context/b.md", "B."),
        (
            "context/x.md",
            "---\ndescription: Read this for all that there is to know about X.\n---\nX.",
        ),
        ("agents/bot.yaml", manifest),
    ])
}

#[test]
fn every_style_of_manifest_keeps_its_layout() {
    let cases = [
        (
            "context:\n    a: inject # why\n\n# cost\nbudget: 900\n",
            "context:\n    a: inject # why\n    x: link\n\n# cost\nbudget: 900\n",
        ),
        (
            "context:\n  x:   inject  # why\n  a: off\n",
            "context:\n  x:   link  # why\n  a: off\n",
        ),
        ("context:\n  X.md: \"off\"\n", "context:\n  X.md: link\n"),
        (
            "context:\n  x: # why\n  a:\n",
            "context:\n  x: link # why\n  a:\n",
        ),
        (
            "context:\n  a:\nname: Bot\n",
            "context:\n  a:\n  x: link\nname: Bot\n",
        ),
        ("context:\n  a: off", "context:\n  a: off\n  x: link\n"),
        (
            "context:\n  \"*\": inject\n",
            "context:\n  \"*\": inject\n  x: link\n",
        ),
        (
            "context:\n- a\n- b # why\nname: Bot\n",
            "context:\n- a\n- b # why\n- x: link\nname: Bot\n",
        ),
        (
            "context:\n  - a: off\n    b: off\n",
            "context:\n  - a: off\n    b: off\n  - x: link\n",
        ),
        (
            "context:\n  - 'x' # why\n  - a\n",
            "context:\n  - 'x': link # why\n  - a\n",
        ),
        (
            "context: [a, \"b\"] # why\n",
            "context: [a, \"b\", {x: link}] # why\n",
        ),
        (
            "context: [a, {b: off}]\n",
            "context: [a, {b: off}, {x: link}]\n",
        ),
        ("context: [x, a]\n", "context: [{x: link}, a]\n"),
        (
            "context: [\n  a, # why\n]\n",
            "context: [\n  a, # why\n  {x: link},\n]\n",
        ),
        (
            "context: {\n  a: off # why\n}\n",
            "context: {\n  a: off, # why\n  x: link\n}\n",
        ),
        ("context: { a: off }\n", "context: { a: off, x: link }\n"),
        ("context: {}\n", "context: {x: link}\n"),
        ("context: []\n", "context: [{x: link}]\n"),
        ("context: a\n", "context: [a, {x: link}]\n"),
        ("context: ~\n", "context: {x: link}\n"),
        (
            "context: # none\nname: Bot\n",
            "context: # none\n  x: link\nname: Bot\n",
        ),
        ("context:", "context:\n  x: link\n"),
        (
            "instructions: |\n  Zażółć.",
            "instructions: |\n  Zażółć.\ncontext:\n  x: link\n",
        ),
        (
            "---\nname: Bot\n...\n",
            "---\nname: Bot\ncontext:\n  x: link\n...\n",
        ),
        (
            "{\"name\": \"Bot\"}\n",
            "{\"name\": \"Bot\", context: {x: link}}\n",
        ),
        ("# soon\n", "# soon\ncontext:\n  x: link\n"),
        ("", "context:\n  x: link\n"),
        (
            "\u{feff}name: Łódź\r\ncontext:\n  a: off\r\n",
            "\u{feff}name: Łódź\r\ncontext:\n  a: off\r\n  x: link\r\n",
        ),
    ];
    for (before, after) in cases {
        let project = project(before);
        let run = project.run(&["bind", "x", "bot", "--mode", "link"]);
        assert_eq!(project.read("agents/bot.yaml"), after, "{}", run.stderr);
        run.exits(0);
    }
}

#[test]
fn a_list_of_names_stays_one_and_a_second_bind_changes_nothing() {
    let project = project("context: [a]\n");
    project
        .run(&["bind", "x", "bot"])
        .exits(0)
        .says("as inject");
    project
        .run(&["bind", "context/x.md", "BOT", "--mode", "Inject"])
        .exits(0)
        .says("Unchanged");
    assert_eq!(project.read("agents/bot.yaml"), "context: [a, x]\n");
}

#[test]
fn a_name_that_yaml_would_misread_is_quoted() {
    let project = project("context: [a]\n");
    project.write("context/q, #1.md", "Q.");
    project.run(&["bind", "q, #1", "bot"]).exits(0);
    assert_eq!(project.read("agents/bot.yaml"), "context: [a, \"q, #1\"]\n");
}

#[test]
fn an_edit_that_would_change_another_binding_is_refused() {
    let manifest = "context:\n  a: &mode inject\n  x: *mode\n";
    let project = project(manifest);
    project
        .run(&["bind", "x", "bot", "--mode", "link"])
        .exits(2)
        .says("cannot edit safely");
    assert_eq!(project.read("agents/bot.yaml"), manifest);
}

#[test]
fn what_cannot_be_bound_leaves_the_manifest_alone() {
    let project = project("owner: support\n");
    project.write(
        "context/pay.md",
        "---\nowner: hr\nvisibility: private\n---\nPay.",
    );
    project.write("agents/broken.yaml", "context: [a\n");
    let before = project.tree("");
    project
        .run(&["bind", "pay", "bot"])
        .exits(2)
        .says("may not see it");
    project
        .run(&["bind", "pai", "bot"])
        .exits(2)
        .says("did you mean `pay`?");
    project
        .run(&["bind", "a", "bott"])
        .exits(2)
        .says("did you mean `bot`?");
    project
        .run(&["bind", "b", "broken"])
        .exits(1)
        .says("invalid YAML");
    assert_eq!(project.tree(""), before);
}

#[test]
fn a_binding_that_breaks_a_budget_is_refused() {
    let project = project("budget: 10\n");
    project
        .run(&["bind", "a", "bot"])
        .exits(1)
        .says("nothing was written")
        .says("over-budget");
    assert_eq!(project.read("agents/bot.yaml"), "budget: 10\n");
}

#[test]
fn a_linked_file_without_a_description_is_reported() {
    let link = project("").run(&["bind", "a", "bot", "--mode", "link"]);
    link.exits(0).says("missing-description");
}

#[test]
fn binds_at_once_are_all_kept() {
    let project = project("");
    let start = |file| {
        project
            .command(&["bind", file, "bot"])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in ["a", "b", "x"].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(
        project.read("agents/bot.yaml").matches(": inject").count(),
        3
    );
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_behind_it_stay() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = project("");
    project.write("shared/linked.yaml", "name: Bot\n");
    let real = project.path("shared/linked.yaml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../shared/linked.yaml", project.path("agents/linked.yaml")).unwrap();
    project.run(&["bind", "a", "linked"]).exits(0);
    assert!(project.path("agents/linked.yaml").is_symlink());
    assert_eq!(
        project.read("shared/linked.yaml"),
        "name: Bot\ncontext:\n  a: inject\n"
    );
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(project.tree("shared").len(), 1);
}
