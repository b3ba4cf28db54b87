//! `mv` and `rm`, and what `diff` and `log` make of a rename.

use serde_json::json;

use crate::support::{Project, rows};

const DESK: &str = "# The desk.\nlanguages: [en, de]\ninstructions: [\"tone\"]\ncontext:\n  policies/returns.md: link # Keep this.\n  faq/*: inject\nskills: [refund]\ntools:\n  - ./tools/t.yaml\nhandoffs: [gate]\nenvironments:\n  staging: {context: {policies/returns: off}}\n";

fn project() -> Project {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "languages: [en, de]\nnav:\n  - Start: guides/start.md\n  - guides\nexport: {agent: gate, tools: [codex]}\n",
        ),
        (
            "context/tone.md",
            "See [returns](policies/returns.md#days), [[returns]] and [again][r], not `[x](policies/returns.md)`.\r\n\r\n[r]: <./policies/returns>\r\n",
        ),
        (
            "context/tone.de.md",
            "Siehe [Rückgabe](policies/returns.md).",
        ),
        (
            "context/policies/returns.md",
            "---\ndescription: How long a return may take.\n---\n## Days\n\n30 days. Mind the [tone](../tone.md). ![Form](form.png)",
        ),
        ("context/policies/returns.de.md", "## Tage\n\n30 Tage."),
        ("context/policies/form.png", "png"),
        ("context/policies/form.de.png", "png"),
        ("context/faq/hours.csv", "day,open\nMon,9\n"),
        ("context/faq/hours.csv.meta.yaml", "title: Hours"),
        ("context/hr/.meta.yaml", "owner: hr\nvisibility: private"),
        ("context/hr/pay.md", "Pay."),
        (
            "skills/refund/SKILL.md",
            "---\nname: refund\ndescription: Use this to pay a customer back.\n---\nSee [the rules](../../context/policies/returns.md).",
        ),
        (
            "tools/t.yaml",
            "- {name: find, description: Finds an order.}",
        ),
        (
            "docs/guides/start.md",
            "# Start\n\nRead [the rules](../../context/policies/returns.md) and [more](/guides/more/).",
        ),
        ("docs/guides/more.md", "# More\n\n[Back](start)"),
        ("agents/desk.yaml", DESK),
        (
            "agents/gate.yaml",
            "languages: [en, de]\ncontext: {tone: inject, \"policies/returns\": inject}\n",
        ),
    ]);
    project.katalog("translations accept --unpinned").exits(0);
    project.katalog("export").exits(0);
    project
        .propose("faq/hours", "day,open\nMon,8", &[])
        .exits(0);
    assert_eq!(project.problems(), [""; 0]);
    project.commit();
    project
}

#[test]
fn every_reference_follows_and_the_way_back_restores_every_byte() {
    let project = project();
    let before = project.sources();
    for (old, new) in [
        ("context/policies/returns.md", "context/Rückgabe/fristen.md"),
        ("context/tone.md", "context/style/voice.md"),
        ("context/policies", "context/rules/legal"),
        ("context/policies/form.png", "context/images/blank.png"),
        ("context/faq", "context/answers"),
        ("context/faq/hours.csv", "context/faq/times.csv"),
        ("skills/refund", "skills/pay-back"),
        ("tools/t.yaml", "api/orders.yaml"),
        ("docs/guides", "docs/manual"),
        ("docs/guides/more.md", "docs/extra.md"),
        ("docs/guides/start.md", "docs/guides/first.md"),
        ("agents/gate.yaml", "agents/door.yaml"),
    ] {
        let patch = project.run(&["mv", old, new, "--dry-run"]).exits(0).stdout;
        assert!(
            patch.contains(&format!("rename to {new}")) && project.sources() == before,
            "{patch}"
        );
        project.run(&["mv", old, new]).exits(0);
        assert_eq!(project.problems(), [""; 0], "{old}");
        assert!(!project.has(old), "{old}");
        project.run(&["mv", new, old]).exits(0);
        assert_eq!(
            project.git(&["status", "--porcelain"]) + &project.git(&["diff"]),
            "",
            "{old}"
        );
    }
}

#[test]
fn a_reference_keeps_its_form() {
    let project = project();
    project
        .katalog("mv context/policies/returns.md context/refunds")
        .exits(0)
        .says("with 1 more file")
        .says("Updated agents/desk.yaml");
    assert_eq!(
        project.read("agents/desk.yaml"),
        DESK.replace("policies/returns", "refunds")
    );
    assert_eq!(
        project.read("context/tone.md"),
        "See [returns](refunds.md#days), [[refunds]] and [again][r], not `[x](policies/returns.md)`.\r\n\r\n[r]: <./refunds>\r\n"
    );
    assert!(
        project
            .read("context/refunds.md")
            .ends_with("[tone](tone.md). ![Form](policies/form.png)")
    );
}

#[test]
fn the_patch_of_a_dry_run_is_what_the_command_does() {
    for line in [
        "mv context/faq context/answers",
        "rm skills/refund",
        "bind faq/hours gate",
        "new context hr/leave",
        "new agent b",
        "init --ci gitlab",
    ] {
        let project = project();
        project.replace(
            "katalog.yaml",
            "nav:",
            "environments: {staging: {}, production: {releases: true}}\nnav:",
        );
        project.commit();
        project.write(
            "../patch",
            project
                .katalog(&format!("{line} --dry-run"))
                .exits(0)
                .stdout,
        );
        project.git(&["apply", "../patch"]);
        let patched = project.sources();
        project.git(&["stash", "-qu"]);
        project.katalog(line).exits(0);
        assert!(project.sources() == patched, "{line}");
    }
}

#[test]
fn references_catch_up_with_a_move_that_was_made_by_hand() {
    let project = project();
    project
        .katalog("mv context/policies/returns.md context/refunds.md")
        .exits(0);
    let expected = project.sources();
    project.git(&["stash", "-qu"]);
    project.git(&["mv", "context/policies/returns.md", "context/refunds.md"]);
    project
        .katalog("mv context/policies/returns.md context/refunds.md")
        .exits(0);
    project.katalog("check --fix").exits(0);
    assert!(project.sources() == expected);
}

#[test]
fn a_move_that_would_change_more_than_names_is_refused() {
    let project = project();
    project.write("context/faq/mail.md", "Write to us.");
    project.write(".katalogignore", "context/old/");
    let before = project.sources();
    for (paths, message) in [
        ("context/hr/pay.md context/pay.md", "more people could see"),
        (
            "context/faq/mail.md context/mail.md",
            "`desk` would no longer get",
        ),
        ("context/tone.md context/faq/mail.md", "exists already"),
        ("context/tone.md context/tone.csv", "keeps a file's format"),
        ("context/tone.md context/old/tone.md", "would not read"),
        ("context/faq context/faq/deep", "into itself"),
        ("context/tone.md ../tone.md", "outside the project"),
        ("context texts", "not for this command"),
        ("tone voice", "did you mean `context/tone.md`?"),
    ] {
        project
            .katalog(&format!("mv {paths}"))
            .exits(2)
            .says(message);
    }
    project
        .katalog("mv context/tone.md context/hr/ --force")
        .exits(1)
        .says("nothing was written");
    assert!(project.sources() == before);
    project
        .katalog("mv context/faq/mail.md context/mail.md --force")
        .exits(0);
}

#[test]
fn a_removal_takes_its_bindings_along_and_leaves_the_rest_as_it_is() {
    let project = project();
    project
        .katalog("rm context/policies/returns.md")
        .exits(0)
        .says("broken-link");
    let without_returns = DESK
        .replace("  policies/returns.md: link # Keep this.\n", "")
        .replace("policies/returns: off", "");
    assert_eq!(project.read("agents/desk.yaml"), without_returns);
    assert_eq!(
        project.read("agents/gate.yaml"),
        "languages: [en, de]\ncontext: {tone: inject}\n"
    );
    assert!(!project.has("context/policies/returns.de.md"));

    project
        .katalog("rm agents/gate.yaml")
        .exits(1)
        .says("unknown-agent");
    for path in [
        "context/faq",
        "skills/refund/SKILL.md",
        "tools/t.yaml",
        "docs/guides/start.md",
    ] {
        project.run(&["rm", path]).exits(0);
    }
    assert_eq!(
        project.read("agents/desk.yaml"),
        without_returns
            .replace("  faq/*: inject\n", "")
            .replace("refund", "")
            .replace("  - ./tools/t.yaml\n", "")
    );
    assert!(project.read("katalog.yaml").contains("nav:\n  - guides\n") && !project.has("skills"));
}

#[test]
fn a_file_that_a_release_holds_is_not_removed() {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "environments: {production: {releases: true}}",
        ),
        ("context/x.md", "Text."),
        ("agents/a.yaml", "instructions: Hi\ncontext: [x]"),
    ]);
    project.katalog("promote --all --to production").exits(0);
    project.write("agents/a.yaml", "instructions: Hi");
    project
        .katalog("rm context/x.md")
        .exits(2)
        .says("katalog promote a --to production");
    project.katalog("promote a --to production").exits(0);
    project.katalog("rm context/x.md").exits(0);
}

#[test]
fn diff_shows_a_rename_with_its_edit_and_log_follows_it() {
    let text = "Returns are free.\n\nThey take 30 days.\n\nKeep the receipt.";
    let project = Project::with(&[
        ("context/old.md", text),
        ("agents/a.yaml", "context: [old]"),
    ]);
    project.commit();
    project.katalog("mv context/old.md context/new.md").exits(0);
    project.replace("context/new.md", "30", "14");
    let report = project.diff(&[]);
    assert_eq!(
        rows(
            &report["files"],
            &["path", "renamed_from", "lines_added", "lines_removed"]
        ),
        ["context/new.md context/old.md 1 1"]
    );
    assert_eq!(
        report["agents"][0]["reasons"][0],
        json!({"cause": "renamed", "file": "new", "before": "old"})
    );
    project.commit();
    project.katalog("mv agents/a.yaml agents/b.yaml").exits(0);
    project.commit();
    let commits = |subject| {
        project.run(&["log", subject, "--format", "json"]).json()["commits"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([commits("new"), commits("b")], [2, 3]);
}

#[test]
fn a_command_that_would_break_the_project_writes_nothing() {
    let project = project();
    project.write("agents/pay.yaml", "owner: hr\ninstructions: Hi");
    let before = project.sources();
    project
        .katalog("bind tone desk --mode link")
        .exits(1)
        .says("bound twice")
        .says("nothing was written");
    project
        .katalog("new context hr/leave --agent pay --agent desk")
        .exits(2)
        .says("may not see it");
    assert!(project.sources() == before);
}

#[test]
fn neither_command_reveals_or_loses_what_it_does_not_name() {
    let project = Project::with(&[
        ("context/hr/.meta.yaml", "owner: hr\nvisibility: private"),
        ("context/hr/pay.md", "Pay."),
        (".katalogignore", "docs/team/draft.md"),
        ("docs/team/draft.md", "Draft."),
        ("docs/team/page.md", "Page."),
        ("evals/a.sh", "exit 0"),
        ("agents/a.yaml", "evals: [{name: ok, run: sh ./evals/a.sh}]"),
    ]);
    let before = project.sources();
    for (line, reason) in [
        ("rm context/hr/.meta.yaml", "more people could see"),
        ("rm .katalogignore", "would no longer be ignored"),
        (
            "mv docs/team docs/crew",
            "`docs/crew/draft.md` would no longer be ignored",
        ),
        ("rm docs/team", "does not read `docs/team/draft.md`"),
        ("mv evals tests", "runs `evals/a.sh`"),
    ] {
        project.katalog(line).exits(2).says(reason);
        assert_eq!(project.sources(), before, "{line}");
    }
    project.commit();
    project.katalog("rm docs/team").exits(0);
}

#[test]
fn a_group_of_nav_goes_with_its_last_page() {
    let nav = "nav:\n  - index.md\n";
    let project = Project::with(&[
        ("katalog.yaml", &format!("{nav}  - Guides:\n      - a.md\n")),
        ("docs/index.md", "Home."),
        ("docs/a.md", "A guide."),
    ]);
    project.katalog("rm docs/a.md").exits(0);
    assert_eq!(project.read("katalog.yaml"), nav);
}

#[test]
fn binding_says_where_an_override_keeps_another_mode() {
    let manifest = "context: [x]\nenvironments: {staging: {context: {x: inject}}}";
    let project = Project::with(&[("context/x.md", "X."), ("agents/a.yaml", manifest)]);
    project
        .katalog("bind x a --mode off")
        .exits(0)
        .says("in `staging`, `a` still has `x` as inject");
}

#[test]
fn a_waiting_proposal_follows_a_move_and_keeps_its_verdict() {
    let project = Project::with(&[
        ("context/a.md", "See [b](b.md).\n"),
        ("context/a.de.md", "Siehe [b](b.md).\n"),
        ("context/b.md", "B.\n"),
        ("context/c.md", "C.\n"),
        (
            "agents/x.yaml",
            "languages: [en, de]\ncontext: [a, b, c]\nevals: [{name: e, run: exit 1}]",
        ),
    ]);
    project.write("../de", "Lies `b.md`:\n\n- [b](b.md)\n");
    let carrying = ["--translation", "de=../de"];
    let a = project
        .propose("a", "Read [b](b.md).", &carrying)
        .exits(0)
        .stdout;
    let c = project
        .propose("c", "C, and [b](b.md).\n\n@b.md", &[])
        .exits(0)
        .stdout;
    project.katalog(&format!("proposal check {a}")).exits(1);
    let before = project.sources();
    project.katalog("mv context/b.md context/far/b.md").exits(0);
    project.katalog("mv context/far/b.md context/b.md").exits(0);
    assert_eq!(project.sources(), before);

    project.katalog("mv context/b.md context/far/b.md").exits(0);
    project
        .katalog("mv context/c.md context/near/c.md")
        .exits(0);
    let apply = |id| format!("proposal apply {id} --revision 1");
    project.katalog(&apply(&a)).exits(2).says("--force");
    project.katalog(&(apply(&a) + " --force")).exits(0);
    project.katalog(&apply(&c)).exits(0);
    assert_eq!(
        ["a.md", "a.de.md", "near/c.md"].map(|it| project.read(&format!("context/{it}"))),
        [
            "Read [b](far/b.md).\n",
            "Lies `b.md`:\n\n- [b](far/b.md)\n",
            "C, and [b](../far/b.md).\n\n@../far/b.md\n"
        ]
    );
}
