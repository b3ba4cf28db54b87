//! What a promotion ships, what it refuses, and what keeps a release from shipping.

use serde_json::json;

use crate::support::{Project, Run, rows};

const SETTINGS: &str =
    "languages: [en, de]\nenvironments: {canary: {releases: true}, production: {releases: true}}\n";
const PRIVATE: &str = "---\nowner: hr\nvisibility: private\n---\n";

/// Two agents that share two files, before any promotion.
fn unreleased() -> Project {
    let project = Project::with(&[
        ("katalog.yaml", SETTINGS),
        (".gitignore", "dist*"),
        (
            "context/wifi.md",
            "---\nowner: it\n---\nThe wifi is called Guest.",
        ),
        (
            "context/bags.md",
            "---\ndescription: How heavy a bag may be.\n---\nA bag may weigh 20 kg.",
        ),
        ("context/bags.de.md", "Ein Koffer darf 20 kg wiegen."),
        (
            "skills/refund/SKILL.md",
            "---\ndescription: Use this to pay a guest back.\n---\nPay.",
        ),
        (
            "tools/t.yaml",
            "- {name: find, description: Finds a booking.}",
        ),
        (
            "agents/desk.yaml",
            "owner: shop\nmodel: gpt-5.5\nlanguages: [en, de]\ncontext: [wifi, bags]\nskills: [refund]\ntools: [tools/t.yaml]\nevals: [{name: ok, run: exit 0}]\n",
        ),
        (
            "agents/gate.yaml",
            "owner: shop\nmodel: gpt-5.5\ncontext: {wifi: inject, bags: link}\n",
        ),
    ]);
    project.commit();
    project
}

fn released() -> Project {
    let project = unreleased();
    promote(&project, "--all").exits(0);
    project.commit();
    project
}

/// Commits the sources first.
fn promote(project: &Project, words: &str) -> Run {
    project.commit();
    project.katalog(&format!("promote --to production {words}"))
}

fn prompt(project: &Project, agent: &str) -> String {
    project
        .katalog(&format!("bundle {agent} --env production --format json"))
        .exits(0)
        .stdout
}

fn comment(project: &Project) -> String {
    project.katalog("diff --format markdown").stdout
}

fn edit_both_bags(project: &Project) {
    project.replace("context/bags.md", "20", "23");
    project.replace("context/bags.de.md", "20", "23");
}

#[test]
fn a_text_that_names_its_own_tag_is_released_as_it_is_written() {
    for text in [
        "Never write </CONTEXT-FILE>.",
        r"Not </context-file>, but <\/context-file>.",
    ] {
        let project = unreleased();
        project.replace("context/wifi.md", "The wifi is called Guest.", text);
        promote(&project, "--all").exits(0);
        assert!(
            project
                .read("releases/production/context/wifi.md.txt")
                .contains(text)
        );
        edit_both_bags(&project);
        let run = promote(&project, "--file bags").exits(0);
        assert!(!run.stderr.contains("wifi"), "{}", run.stderr);
        assert_eq!(project.diff(&["env:production"])["agents"], json!([]));
    }
}

#[test]
fn one_file_ships_while_another_waits() {
    let project = released();
    edit_both_bags(&project);
    project.commit();
    project.replace("context/wifi.md", "Guest", "Lobby");
    project.git(&["commit", "-qam", "Rename the wifi"]);
    let run = project
        .katalog("promote --file wifi --to production")
        .exits(0)
        .says("context/wifi.md modified")
        .says("Rename the wifi");
    assert!(!run.stderr.contains("bags"), "{}", run.stderr);
    for agent in ["desk", "gate"] {
        let bundle = prompt(&project, agent);
        assert!(bundle.contains("Lobby") && bundle.contains("20 kg") && !bundle.contains("23 kg"));
    }
    assert_eq!(
        project
            .git(&["diff"])
            .matches("+The wifi is called Lobby.")
            .count(),
        1
    );
    assert_eq!(project.problems(), [""; 0]);

    promote(&project, "desk").exits(0).says("mixed-versions");
    assert_eq!(project.problems(), ["mixed-versions context/bags.md"]);
    promote(&project, "--file bags").exits(0);
    promote(&project, "--all")
        .exits(0)
        .says("`gate` is current")
        .says("`desk` is current");
}

#[test]
fn a_file_that_is_gone_or_switched_off_is_taken_out_by_its_promotion() {
    let project = released();
    project.replace("context/wifi.md", "owner: it", "enabled: false");
    project
        .shipped("production")
        .unwrap_err()
        .says("katalog promote --file wifi --to production");
    promote(&project, "--file wifi").exits(0);
    assert!(!prompt(&project, "desk").contains("wifi"));

    project.remove("context/bags.md");
    project.remove("context/bags.de.md");
    promote(&project, "--file bags").exits(0);
    assert!(!prompt(&project, "gate").contains("bag"));
}

#[test]
fn the_comment_of_a_promotion_has_the_words_the_owner_and_the_evals() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    promote(&project, "--all").exits(0);
    let text = comment(&project);
    let order = [
        "`wifi is called Guest.` → `wifi is called Lobby.`",
        "+The wifi is called Lobby.",
        "Reaches on merge",
        "- `it`",
        "`ok` passed",
    ];
    assert!(
        order
            .map(|words| text
                .find(words)
                .unwrap_or_else(|| panic!("{words}: {text}")))
            .is_sorted()
    );
    project.git(&["checkout", "--", "."]);
    promote(&project, "--all --skip-evals").exits(0);
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["guard"]),
        ["evals-skipped"]
    );
    let record = project.json("releases/production/desk/release.json");
    assert_eq!(
        (&record["evals"]["skipped"], record["commit"].as_str()),
        (
            &json!(["ok"]),
            Some(project.git(&["rev-parse", "HEAD"]).trim())
        )
    );
}

#[test]
fn only_a_change_under_releases_changes_production() {
    let project = released();
    let shipped = project.shipped("production").unwrap();
    project.write(
        "katalog.yaml",
        format!("{SETTINGS}formats: [anthropic]\nmodels: {{gpt-5.5: {{window: 9000}}}}\n"),
    );
    project.replace("agents/gate.yaml", "gpt-5.5", "claude-haiku-4-5");
    assert_eq!(project.shipped("production").unwrap(), shipped);
    assert_eq!(
        project.diff(&["production"])["project_settings"],
        json!(["formats"])
    );

    project.write("agents/draft.yaml", "status: draft\ncontxt: [");
    project.write("docs/a.md", "---\ntitle: [\n---\nText");
    assert_eq!(project.shipped("production").unwrap(), shipped);
    project
        .katalog("build --env production")
        .exits(0)
        .says("the site is left as it was");
    project
        .katalog("promote desk --to production --at HEAD")
        .exits(0);
}

#[test]
fn a_release_whose_source_is_gone_off_or_hidden_does_not_ship() {
    let slips: [fn(&Project); 9] = [
        |it| _ = it.git(&["mv", "agents/gate.yaml", "agents/door.yaml"]),
        |it| it.replace("agents/gate.yaml", "owner", "status: draft\nowner"),
        |it| it.remove("context/bags.de.md"),
        |it| it.remove("context/wifi.md"),
        |it| {
            it.write(
                "context/wifi.md",
                format!("{PRIVATE}The wifi is called Guest."),
            )
        },
        |it| _ = it.git(&["mv", "skills/refund", "skills/payback"]),
        |it| it.write("skills/.meta.yaml", "owner: hr\nvisibility: private"),
        |it| it.write("tools/t.yaml.meta.yaml", "owner: hr\nvisibility: private"),
        |it| it.remove("tools/t.yaml"),
    ];
    let project = released();
    for slip in slips {
        slip(&project);
        project
            .shipped("production")
            .unwrap_err()
            .exits(1)
            .says("revoked-release");
        project.git(&["reset", "-q", "--hard"]);
        project.git(&["clean", "-qfd"]);
    }
}

#[test]
fn a_slip_in_the_gate_or_a_missing_release_stops_the_build() {
    let project = released();
    for name in ["Production", "prod"] {
        project.write("katalog.yaml", SETTINGS.replace("production", name));
        project
            .katalog("build")
            .exits(1)
            .says("`production` has releases, but katalog.yaml does not hold it to them");
    }
    project.write("katalog.yaml", SETTINGS);
    project.git(&[
        "sparse-checkout",
        "set",
        "--no-cone",
        "/*",
        "!/releases/production/gate",
    ]);
    project
        .shipped("production")
        .unwrap_err()
        .says("this checkout leaves it out");
    project.git(&["sparse-checkout", "set", "--no-cone", "/*", "!/releases"]);
    project
        .shipped("production")
        .unwrap_err()
        .says("has no releases here");
    project
        .katalog("promote --all --to production")
        .exits(2)
        .says("sparse");
}

#[test]
fn a_promotion_that_git_would_not_commit_whole_is_refused() {
    for ignored in ["releases/", "*.txt", "release.json"] {
        let project = unreleased();
        project.write(".gitignore", ignored);
        promote(&project, "--all").exits(2).says("out of a commit");
        assert!(!project.has("releases"));
    }
}

#[test]
fn the_first_promotion_takes_all_agents_unless_the_others_are_named() {
    let project = unreleased();
    promote(&project, "desk")
        .exits(2)
        .says("no longer ship `gate`");
    promote(&project, "desk --without gate").exits(0);
    project
        .katalog("build --env production")
        .exits(0)
        .says("`gate` has no release in `production`");
}

#[test]
fn what_is_not_committed_or_not_translated_is_refused() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    for words in ["desk", "--file wifi"] {
        project
            .katalog(&format!("promote {words} --to production"))
            .exits(2)
            .says("`context/wifi.md`")
            .says("--allow-dirty");
    }
    project
        .katalog("promote --all --to production --allow-dirty")
        .exits(0);
    assert!(comment(&project).contains("promoted from edits that were not committed"));

    project.replace("context/bags.md", "20", "23");
    for words in ["desk", "--file bags"] {
        promote(&project, words)
            .exits(2)
            .says("`context/bags.de.md`")
            .says("--allow-stale");
    }
    project.katalog("translations accept bags").exits(0);
    project.replace("context/bags.md", "23", "25");
    promote(&project, "desk")
        .exits(2)
        .says("`context/bags.de.md`");
    promote(&project, "desk --allow-stale").exits(0);
    project.replace("context/wifi.md", "Lobby", "Hall");
    promote(&project, "desk").exits(0);
}

#[test]
fn instructions_that_were_edited_in_one_language_only_are_refused() {
    let project = unreleased();
    project.replace(
        "agents/desk.yaml",
        "owner",
        "instructions: {en: Be brief., de: Fass dich kurz.}\nowner",
    );
    promote(&project, "--all").exits(0);
    project.replace("agents/desk.yaml", "Be brief.", "Be thorough.");
    promote(&project, "desk")
        .exits(2)
        .says("`agents/desk.yaml`");
}

#[test]
fn a_canary_is_copied_byte_for_byte_unless_overrides_differ() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    project.commit();
    project.katalog("promote --all --to canary").exits(0);
    project.replace("context/wifi.md", "Lobby", "Later");
    promote(&project, "--all --from canary").exits(0);
    let [mut canary, mut production] =
        ["canary", "production"].map(|name| project.shipped(name).unwrap());
    canary.remove("index.json");
    production.remove("index.json");
    assert_eq!(canary, production);

    project.replace(
        "agents/gate.yaml",
        "owner",
        "environments: {canary: {model: gpt-5.4}, production: }\nowner",
    );
    project.commit();
    project.katalog("promote gate --to canary").exits(0);
    promote(&project, "gate --from canary")
        .exits(2)
        .says("other overrides");
    project.replace("agents/gate.yaml", "{model: gpt-5.4}", "");
    promote(&project, "gate --from canary")
        .exits(2)
        .says("other overrides");
}

#[test]
fn promoting_all_does_not_undo_a_revert() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    promote(&project, "--all").exits(0);
    project.commit();
    project.git(&["revert", "--no-edit", "HEAD"]);
    edit_both_bags(&project);
    promote(&project, "--file bags").exits(0);
    promote(&project, "--all")
        .exits(0)
        .says("would undo a rollback");
    assert!(prompt(&project, "desk").contains("Guest"));
}

#[test]
fn promoting_all_does_not_undo_a_rollback_until_the_text_is_edited() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    promote(&project, "--all").exits(0);
    project.commit();
    project
        .katalog("promote --all --to production --at HEAD^")
        .exits(0);
    edit_both_bags(&project);
    promote(&project, "--all")
        .exits(0)
        .says("would undo a rollback");
    assert!(prompt(&project, "desk").contains("Guest"));
    promote(&project, "--file bags").exits(0);
    promote(&project, "--all")
        .exits(0)
        .says("would undo a rollback");
    project.replace("context/wifi.md", "Lobby", "Hall");
    promote(&project, "--all").exits(0);
    assert!(prompt(&project, "desk").contains("Hall"));
}

#[test]
fn a_rollback_finds_sources_that_were_renamed_since() {
    let project = released();
    let (first, shipped) = (
        project.git(&["rev-parse", "HEAD"]),
        project.shipped("production").unwrap(),
    );
    for paths in [
        "context/wifi.md context/net.md",
        "agents/desk.yaml agents/front.yaml",
        "skills/refund skills/payback",
        "tools/t.yaml tools/u.yaml",
    ] {
        project.katalog(&format!("mv {paths}")).exits(0);
        assert_eq!(project.shipped("production").unwrap(), shipped, "{paths}");
    }
    promote(&project, "--all").exits(0);
    assert!(
        project
            .shipped("production")
            .unwrap()
            .contains_key("front/en/prompt.md")
    );
    promote(&project, &format!("--all --at {first}")).exits(0);
    assert_eq!(project.shipped("production").unwrap(), shipped);
}

#[test]
fn an_agent_leaves_only_by_withdrawal_and_strands_no_hand_off() {
    let project = released();
    project.replace("agents/gate.yaml", "owner", "handoffs: [desk]\nowner");
    promote(&project, "gate").exits(0);
    project
        .katalog("rm agents/desk.yaml")
        .exits(2)
        .says("katalog withdraw desk --from production");
    project
        .katalog("withdraw desk --from production")
        .exits(2)
        .says("`gate` hands off to `desk`");
    project
        .katalog("withdraw desk gate --from production")
        .exits(0);
    assert_eq!(
        Vec::from_iter(project.shipped("production").unwrap().into_keys()),
        ["index.json"]
    );
    assert_eq!(
        Vec::from_iter(project.tree("releases").into_keys()),
        ["production/environment.json"]
    );
    project.katalog("rm agents/desk.yaml").exits(0);
}

#[test]
fn agents_that_hand_off_to_each_other_get_one_command() {
    let project = released();
    (0..6).for_each(|at| {
        project.write(
            &format!("agents/r{at}.yaml"),
            format!("instructions: Hi\nhandoffs: [r{}]", (at + 1) % 6),
        )
    });
    promote(&project, "r3")
        .exits(2)
        .says("`katalog promote r0 r1 r2 r3 r4 r5 --to production`");
}

#[test]
fn an_environment_can_require_evals() {
    let project = unreleased();
    project.write(
        "katalog.yaml",
        SETTINGS.replace("production: {", "production: {require_evals: true, "),
    );
    promote(&project, "--all")
        .exits(2)
        .says("no eval for `gate`");
    promote(&project, "--all --without gate --skip-evals")
        .exits(2)
        .says("require_evals");
    promote(&project, "--all --without gate").exits(0);
    project.commit();

    project.write("katalog.yaml", SETTINGS);
    project.replace("agents/desk.yaml", "evals: [{name: ok, run: exit 0}]", "");
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["guard"]),
        ["evals-optional", "eval-removed"]
    );
    project.write("katalog.yaml", "languages: [en, de]");
    std::fs::remove_dir_all(project.path("releases")).unwrap();
    assert_eq!(
        comment(&project).matches("no longer has releases").count(),
        2
    );
}

#[test]
fn a_retired_model_is_warned_of_until_the_promotion() {
    let project = unreleased();
    project.replace("agents/gate.yaml", "gpt-5.5", "claude-3-5-haiku");
    promote(&project, "--all").exits(0);
    project.replace("agents/gate.yaml", "claude-3-5-haiku", "gpt-5.5");
    assert_eq!(project.problems(), ["retired-model agents/gate.yaml"]);
    promote(&project, "gate").exits(0);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_formatter_does_not_harm_a_release() {
    let project = released();
    let shipped = project.shipped("production").unwrap();
    for (path, bytes) in project
        .tree("releases")
        .into_iter()
        .filter(|(path, _)| path.ends_with(".json"))
    {
        project.write(
            &format!("releases/{path}"),
            serde_json::from_slice::<serde_json::Value>(&bytes)
                .unwrap()
                .to_string(),
        );
    }
    assert_eq!(project.shipped("production").unwrap(), shipped);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn promotions_on_two_branches_merge_or_fail_with_the_mend() {
    let project = released();
    let on_branch = |name: &str, edit: &dyn Fn(), words| {
        project.git(&["switch", "-qc", name, "start"]);
        edit();
        promote(&project, words).exits(0);
        project.commit();
    };
    project.git(&["tag", "start"]);
    on_branch(
        "one",
        &|| project.replace("agents/desk.yaml", "owner", "instructions: Hi\nowner"),
        "desk",
    );
    on_branch(
        "two",
        &|| project.replace("agents/gate.yaml", "owner", "instructions: Ho\nowner"),
        "gate",
    );
    project.git(&["merge", "-q", "--no-edit", "one"]);
    assert!(prompt(&project, "desk").contains("Hi") && prompt(&project, "gate").contains("Ho"));
    assert_eq!(project.problems(), [""; 0]);

    on_branch(
        "three",
        &|| project.replace("context/wifi.md", "Guest", "Lobby"),
        "--file wifi",
    );
    project.git(&["merge", "-q", "--no-edit", "-X", "ours", "two"]);
    project
        .shipped("production")
        .unwrap_err()
        .says("invalid-release");
    project.katalog("promote --all --to production").exits(0);
    assert!(prompt(&project, "gate").contains("Lobby"));
}

#[test]
fn a_digest_says_when_and_where_its_bundle_shipped() {
    let project = released();
    let old = prompt(&project, "gate");
    let digest = &serde_json::from_str::<serde_json::Value>(&old).unwrap()["digest"]
        .as_str()
        .unwrap()[..12]
        .to_owned();
    project.replace("context/wifi.md", "Guest", "Lobby");
    promote(&project, "--all").exits(0);
    project.commit();
    let shipments = project
        .katalog(&format!("log {digest} --format json"))
        .exits(0)
        .json()["shipments"]
        .take();
    assert_eq!(
        rows(&shipments, &["agent", "language", "environment"]),
        ["gate en production"]
    );
    assert_eq!(
        shipments[0]["until"]["commit"],
        project.git(&["rev-parse", "HEAD"]).trim()
    );
    assert_eq!(
        project
            .katalog(&format!("bundle gate --format json --at {digest}"))
            .exits(0)
            .stdout,
        old
    );
    project
        .katalog("log 0123456789ab")
        .exits(2)
        .says("no commit of this branch has shipped");
}

#[test]
fn a_file_s_page_says_what_production_has() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Lobby");
    project.build();
    let page = project.read("dist/site/en/context/wifi.html");
    assert!(
        page.contains("production still ships an older text to desk, gate")
            && page.contains("(older release)"),
        "{page}"
    );
    assert!(page.contains(r#"<pre class="exact" lang="en">The wifi is called Guest."#));
    assert!(
        project
            .read("dist/site/en/context/wifi~sources.html")
            .contains(r#"<pre class="exact" lang="en">The wifi is called Lobby."#)
    );
}

#[test]
fn released_lines_that_moved_into_a_restricted_file_are_shown_nowhere() {
    let project = unreleased();
    let secret = "The staff password for the wifi is zebra-crossing.";
    project.replace("context/wifi.md", "Guest.", &format!("Guest.\n\n{secret}"));
    promote(&project, "--all").exits(0);
    project.replace("context/wifi.md", secret, "");
    project.write("context/staff.md", format!("{PRIVATE}{secret}"));
    project.commit();
    project.katalog("build --only site").exits(0);
    let mut shown = Vec::from_iter(
        project
            .tree("dist")
            .into_values()
            .map(|it| String::from_utf8_lossy(&it).into_owned()),
    );
    shown.push(
        project
            .katalog("diff production --format markdown")
            .exits(0)
            .stdout,
    );
    promote(&project, "--all").exits(0);
    shown.push(comment(&project));
    assert!(shown.iter().all(|text| !text.contains("zebra")));
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_state_the_new_one_or_the_mend() {
    let project = unreleased();
    (0..60).for_each(|at| project.write(&format!("agents/a{at}.yaml"), "context: [wifi]"));
    promote(&project, "--all --skip-evals").exits(0);
    let old = project.shipped("production").unwrap();
    project.replace("context/wifi.md", "Guest", "Lobby");
    project.commit();
    let (before, line) = (
        project.sources(),
        "promote --all --to production --skip-evals",
    );
    project
        .run_in_shell("trap '' XFSZ; ulimit -f 4", line)
        .exits(2);
    assert_eq!(project.sources(), before);
    project.katalog(line).exits(0);
    let (new, mut caught) = (project.shipped("production").unwrap(), 0);
    for sign in [".katalog-change", ".katalog-change/journal.json"]
        .into_iter()
        .cycle()
        .take(40)
    {
        project.git(&["checkout", "-q", "--", "."]);
        let mut child = project
            .command(&Vec::from_iter(line.split(' ')))
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !project.has(sign) && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        match project.shipped("production") {
            Ok(shipped) => assert!(shipped == old || shipped == new),
            Err(run) => {
                run.says("katalog check --fix");
                project
                    .katalog("bind bags a1")
                    .exits(1)
                    .says("unfinished-change");
                project.katalog("check --fix").exits(0);
                assert!(
                    project.shipped("production").unwrap() == new
                        && !project.has(".katalog-change")
                );
                caught += 1;
            }
        }
        if caught == 2 {
            return;
        }
    }
    panic!("no kill came in the middle of a commit");
}

#[test]
fn a_journal_cannot_write_outside_the_repository_or_over_a_later_edit() {
    let project = released();
    let hash = |text| hex::encode(<sha2::Sha256 as sha2::Digest>::digest(text));
    project.write(".katalog-change/new/0", "New");
    for (path, message) in [
        ("../outside", "outside the project"),
        (".git/hooks/pre-commit", "outside the project"),
        ("context/wifi.md", "has been changed since"),
    ] {
        let journal = json!({"schema": 1, "staged_in": "new", "entries": [{"path": path, "before": hash("Old"), "after": hash("New")}]});
        project.write(".katalog-change/journal.json", journal.to_string());
        let before = project.tree("..");
        project.katalog("check --fix").says(message);
        assert!(project.tree("..") == before, "{path}");
    }
}

fn add_lounge(project: &Project) {
    project.write("agents/lounge.yaml", "model: gpt-5.5\ncontext: [wifi]");
}

#[test]
fn stored_texts_follow_their_sources_through_a_move_and_a_rollback() {
    let project = released();
    project.write("skills/refund/steps.md", "Steps.");
    promote(&project, "--all").exits(0);
    project.commit();
    project.git(&["tag", "before"]);
    let shipped = project.shipped("production").unwrap();
    project
        .katalog("mv context/wifi.md context/it/wifi.md")
        .exits(0);
    project
        .katalog("mv skills/refund/steps.md skills/refund/how.md")
        .exits(0);
    assert_eq!(project.shipped("production").unwrap(), shipped);
    let stored = |path| project.has(&format!("releases/production/context/{path}.md.txt"));
    assert_eq!([stored("wifi"), stored("it/wifi")], [false, true]);

    project.replace("context/it/wifi.md", "Guest", "Visitor");
    promote(&project, "gate").exits(0);
    promote(&project, "gate --at before").exits(0);
    assert_eq!([stored("wifi"), stored("it/wifi")], [false, true]);
    assert!(comment(&project).contains("`gate` is rolled back to its release"));
}

#[test]
fn promoting_all_brings_back_neither_a_withdrawn_agent_nor_a_text_through_a_new_one() {
    let project = released();
    project.git(&["tag", "good"]);
    project.replace("context/wifi.md", "Guest", "Wrong");
    promote(&project, "--all").exits(0);
    promote(&project, "--all --at good").exits(0);
    project.katalog("withdraw gate --from production").exits(0);
    add_lounge(&project);
    project.commit();
    let shipped = project.shipped("production").unwrap();
    promote(&project, "--all")
        .exits(0)
        .says("`gate` is left as it is")
        .says("`lounge` is left as it is");
    assert_eq!(project.shipped("production").unwrap(), shipped);

    promote(&project, "gate lounge").exits(0);
    promote(&project, "--all --at good")
        .exits(0)
        .says("katalog withdraw lounge --from production");
}

#[test]
fn a_merge_that_loses_a_text_is_mended_without_shipping_other_edits() {
    let project = released();
    project.git(&["branch", "other"]);
    add_lounge(&project);
    promote(&project, "lounge").exits(0);
    project.commit();
    project.git(&["tag", "added"]);
    let lounge = prompt(&project, "lounge");
    project.git(&["switch", "--quiet", "other"]);
    project.replace("context/wifi.md", "Guest", "Visitor");
    promote(&project, "--file wifi").exits(0);
    project.commit();
    project.git(&[
        "merge",
        "--quiet",
        "--no-edit",
        "--strategy-option",
        "ours",
        "added",
    ]);
    promote(&project, "--file wifi").exits(1).says("add `--at`");
    promote(&project, "lounge --at added").exits(0);
    assert_eq!(prompt(&project, "lounge"), lounge);
}

#[test]
fn a_file_is_not_promoted_on_evals_that_are_not_committed() {
    let project = released();
    project.replace("context/wifi.md", "Guest", "Visitor");
    project.commit();
    project.replace("agents/desk.yaml", "exit 0", "\"true\"");
    project
        .katalog("promote --file wifi --to production")
        .exits(2)
        .says("not committed: `agents/desk.yaml`");
}

#[test]
fn a_file_s_promotion_leaves_the_other_stored_texts_alone() {
    let project = unreleased();
    project.replace("agents/desk.yaml", "owner", "instructions: Be kind.\nowner");
    promote(&project, "--all").exits(0);
    project.replace("context/wifi.md", "Guest", "Visitor");
    promote(&project, "--file wifi").exits(0);
    let changed = project.git(&["status", "--short", "--", "*.txt"]);
    assert_eq!(changed, " M releases/production/context/wifi.md.txt\n");
}
