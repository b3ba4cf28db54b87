//! A folder with several git repositories in it.

use crate::support::{Project, rows};

fn folder() -> Project {
    let folder = Project::repository(&[
        ("shop/CLAUDE.md", "Shop rules. @docs/more.md"),
        ("shop/docs/more.md", "More."),
        (
            "shop/.claude/rules/py.md",
            "---\npaths: ['src/*.py']\n---\nTypes.",
        ),
        ("shop/.claude/rules/mine.md", "Personal."),
        ("shop/.gitmodules", "[submodule \"lib\"]\n\tpath = lib\n"),
        ("shop/lib/CLAUDE.md", "Library rules."),
        ("team/stock/AGENTS.md", "Stock rules."),
        ("team/stock/CLAUDE.md", "Other rules."),
    ]);
    for repository in ["shop", "shop/lib", "team/stock"] {
        folder.git(&["init", "--quiet", repository]);
    }
    folder.write("shop/.git/info/exclude", "mine.md");
    folder
}

#[test]
fn each_repository_has_the_tools_and_the_costs_that_it_has_alone() {
    let folder = folder();
    let costs = |more: &[&str]| {
        folder
            .run(&[&["tokens", "--format", "json"], more].concat())
            .exits(0)
            .json()["agents"]
            .clone()
    };
    let all = costs(&[]);
    assert_eq!(
        rows(&all, &["agent"]),
        [
            "shop-claude-code",
            "team-stock-claude-code",
            "team-stock-codex"
        ]
    );
    assert_eq!(all[0]["turn"], costs(&["-C", "shop"])[0]["turn"]);
    let mut loaded = rows(
        &costs(&["shop-claude-code", "--path", "shop/src/a.py"])[0]["every_turn"],
        &["name"],
    );
    loaded.retain(|name| name != "null");
    assert_eq!(
        loaded,
        [
            "shop/CLAUDE.md",
            "shop/docs/more.md",
            "shop/.claude/rules/py.md"
        ]
    );
    assert_eq!(folder.problems(), ["never-loaded team/stock/AGENTS.md"]);
}

#[test]
fn the_site_has_a_row_for_each_repository_and_tool_and_a_filter() {
    let folder = folder();
    folder.build();
    let page = folder.read("dist/site/en/index.html");
    assert_eq!(page.matches("href=\"index.html?repository=").count(), 3);
    assert_eq!(page.matches("<a href=\"health.html\">1</a>").count(), 1);
    assert!(page.contains("<option value=\"team/stock\">"));
}

#[test]
fn an_import_from_a_project_in_a_subfolder_follows_that_project() {
    let folder = Project::repository(&[
        (
            "CLAUDE.md",
            "@rules/context/open.md\n@rules/context/closed.md",
        ),
        ("rules/katalog.yaml", ""),
        ("rules/context/open.md", "Open text."),
        ("rules/context/closed.md", "Closed text."),
        ("rules/context/.meta.yaml", "owner: hr"),
    ]);
    folder.write(
        "rules/context/closed.md",
        "---\nvisibility: private\n---\nClosed text.",
    );
    let prompt = folder.run(&["bundle", "claude-code"]).exits(0).stdout;
    assert!(
        prompt.contains("Open text.") && !prompt.contains("Closed text."),
        "{prompt}"
    );
}
