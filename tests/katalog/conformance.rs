//! Holds katalog against what the real coding tools sent, as `tests/conformance/run` recorded it.

#[path = "../conformance/fixture.rs"]
mod fixture;

use std::collections::BTreeSet;

use fixture::{Fixture, Recording, markers};
use rayon::prelude::*;

use crate::support::Project;

fn recording(fixture: &Fixture) -> Recording {
    serde_json::from_slice(&std::fs::read(fixture.recording()).unwrap()).unwrap()
}

fn differences(fixture: &Fixture) -> Vec<String> {
    let (project, recording, name) = (Project::empty(), recording(fixture), &fixture.name);
    let files = fixture
        .write(&project.root(), env!("CARGO_BIN_EXE_katalog").as_ref())
        .unwrap();
    assert_eq!(
        files, recording.files,
        "{name} has changed: run tests/conformance/run"
    );
    project.write(
        "katalog.yaml",
        "sources: [claude-code, codex, copilot, gemini-cli]\nchecks: {merge-conflict: off}",
    );
    project.run(&["build", "--only", "bundles"]).exits(0);
    let costs = |more: &[&str]| {
        project
            .run(&[&["tokens", "--format", "json"], more].concat())
            .exits(0)
            .json()
    };
    let at_start = costs(&[]);
    let mut found = Vec::new();
    for (tool, sent) in &recording.tools {
        let own = |report: &serde_json::Value| {
            report["agents"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["agent"] == **tool)
                .cloned()
                .unwrap_or_default()
        };
        let prompt =
            std::fs::read_to_string(project.path(&format!("dist/bundles/{tool}/en/prompt.md")))
                .unwrap_or_default();
        let start = markers(&prompt);
        let names: BTreeSet<_> = start.keys().chain(sent.start.keys()).collect();
        found.extend(
            names
                .into_iter()
                .filter(|it| start.get(*it) != sent.start.get(*it))
                .map(|it| {
                    format!(
                        "{name}: {tool} sent {it} {:?} times, not {:?}",
                        sent.start.get(it),
                        start.get(it)
                    )
                }),
        );

        let tokens = own(&at_start)["turn"]["tokens"]
            .as_i64()
            .unwrap_or_default() as isize;
        println!("{name} {tool} {tokens} {}", sent.tokens);
        found.extend(
            ((tokens - sent.tokens).abs() > (sent.tokens / 20).max(50))
                .then(|| format!("{name}: {tool} sent {} tokens, not {tokens}", sent.tokens)),
        );

        for path in fixture.reads() {
            let has_files = !own(&at_start).is_null();
            let report = if has_files {
                costs(&[tool, "--path", path])
            } else {
                at_start.clone()
            };
            let parts = own(&report)["every_turn"]
                .as_array()
                .cloned()
                .unwrap_or_default();
            let texts: String = parts
                .iter()
                .filter(|it| {
                    it["kind"] == "file"
                        && it["paths"]
                            .as_array()
                            .is_some_and(|globs| !globs.is_empty())
                })
                .map(|it| project.read(it["name"].as_str().unwrap()))
                .collect();
            let is_new_text =
                |marker: &String| !marker.starts_with("about ") && !start.contains_key(marker);
            let [ours, theirs] = [&markers(&texts), &sent.paths[path]]
                .map(|all| BTreeSet::from_iter(all.keys().filter(|it| is_new_text(it)).cloned()));
            found.extend(ours.symmetric_difference(&theirs).map(|it| {
                format!(
                    "{name}: for {path}, {tool} sent {it}: {}",
                    theirs.contains(it)
                )
            }));
        }
    }
    found
}

#[test]
fn each_tool_sends_the_files_that_katalog_says_at_the_cost_that_it_says() {
    let found: Vec<_> = Fixture::all().par_iter().flat_map(differences).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_tool_gets_every_exported_text_once() {
    let exports: Vec<_> = Fixture::all()
        .into_iter()
        .filter(|it| it.name.starts_with("export"))
        .collect();
    assert!(!exports.is_empty());
    for fixture in exports {
        for (tool, sent) in recording(&fixture).tools {
            for marker in [
                "agents/coding.yaml",
                "context/security.md",
                "context/terms.csv",
                "AGENTS.md",
            ] {
                assert_eq!(
                    sent.start.get(marker),
                    Some(&1),
                    "{} {tool} {marker}",
                    fixture.name
                );
            }
            assert!(
                sent.start.values().all(|count| *count == 1)
                    && !sent.start.contains_key("notes.md"),
                "{} {tool}",
                fixture.name
            );
            let has_globs = ["claude-code", "copilot"].contains(&&*tool);
            assert_eq!(
                sent.paths["api/orders.py"].get("context/python.md"),
                has_globs.then_some(&1)
            );
            assert_eq!(sent.paths["web/api/cart.ts"].get("context/python.md"), None);
        }
    }
}

#[test]
fn after_an_import_each_tool_sends_every_text_that_it_sent_before_and_none_twice() {
    let all = Fixture::all();
    let after = |it: &Fixture| {
        all.iter()
            .find(|other| other.name == format!("{}-after", it.name))
    };
    let pairs = Vec::from_iter(all.iter().filter_map(|it| Some((it, after(it)?))));
    assert_eq!(pairs.len(), 2);
    for (fixture, after) in pairs {
        let after = recording(after);
        for (tool, old) in recording(fixture).tools {
            let (new, place) = (&after.tools[&tool], format!("{} {tool}", fixture.name));
            assert!(
                !old.start.is_empty() && old.start.keys().all(|it| new.start.contains_key(it)),
                "{place}"
            );
            assert!(
                new.start
                    .values()
                    .chain(new.paths.values().flat_map(|it| it.values()))
                    .all(|count| *count == 1),
                "{place}"
            );
            for (path, markers) in &old.paths {
                assert!(
                    markers
                        .keys()
                        .all(|it| new.start.contains_key(it) || new.paths[path].contains_key(it)),
                    "{place} {path}"
                );
            }
        }
    }
}

#[test]
fn codex_keeps_the_guide_that_it_reads_by_a_fallback_name() {
    let fixture = Fixture::all()
        .into_iter()
        .find(|it| it.name == "fallback")
        .unwrap();
    let sent = &recording(&fixture).tools["codex"];
    assert_eq!(
        [
            sent.start["CLAUDE.md"],
            sent.start["context/security.md"],
            sent.paths["web/cart.ts"]["context/web.md"]
        ],
        [1; 3]
    );
}
