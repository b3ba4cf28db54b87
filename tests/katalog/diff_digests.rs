//! `diff` lists exactly the bundles whose digest differs between two builds.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use crate::support::{Project, rows, seeded};

const FILES: usize = 3;
const AGENTS: usize = 3;
const KNOBS_EACH: usize = 7;
const KNOBS: usize = (FILES + AGENTS) * KNOBS_EACH;

/// Each number picks one of a few ways to write one setting.
fn write(project: &Project, knobs: &[usize]) {
    for (at, knobs) in knobs.chunks(KNOBS_EACH).enumerate() {
        let pick = |knob: usize, choices: &[&'static str]| choices[knobs[knob] % choices.len()];
        let files = if at < FILES {
            let description = pick(0, &["One thing.", "Another thing."]);
            let (tags, enabled) = (pick(1, &["a", "b"]), pick(2, &["true", "true", "false"]));
            let (body, mode) = (
                pick(3, &["Yes.", "Yes.\n\n", "No."]),
                pick(4, &["inject", "link"]),
            );
            let source = format!(
                "---\ndescription: {description}\ntags: {tags}\nenabled: {enabled}\nmode: {mode}\n---\n{body}"
            );
            let german = pick(5, &["Ja.", "Nein.", "---\nsource_sha: stale\n---\nJa."]);
            let exists = knobs[6] != 0;
            vec![
                (format!("context/f{at}.md"), source, exists),
                (format!("context/f{at}.de.md"), german.to_owned(), exists),
            ]
        } else {
            let manifest = [
                pick(0, &["", "model: gpt-4o", "model: gpt-5-mini"]),
                pick(1, &["", "languages: [en, de]", "languages: [de]"]),
                pick(2, &["", "instructions: Help.", "name: Bot"]),
                pick(
                    3,
                    &[
                        "context: [\"*\"]",
                        "context: {\"*1*\": link, \"*0*\": inject}",
                        "context: {\"*\": link, \"*2*\": off}",
                    ],
                ),
                pick(4, &["", "budget: 9000", "read_tool: false"]),
                pick(
                    5,
                    &[
                        "",
                        "owner: x",
                        "owner: x\nvisibility: private",
                        "status: draft",
                    ],
                ),
            ];
            vec![(
                format!("agents/a{at}.yaml"),
                manifest.join("\n"),
                knobs[6] != 0,
            )]
        };
        for (path, text, exists) in files {
            project.write(&path, text);
            if !exists {
                project.remove(&path);
            }
        }
    }
}

/// By agent and language.
fn digests(project: &Project, out: &str) -> BTreeMap<String, String> {
    project
        .run(&["build", "--only", "bundles", "--out", out])
        .exits(0);
    let bundles = &project.json(&format!("{out}/bundles/index.json"))["bundles"];
    rows(bundles, &["agent", "language"])
        .into_iter()
        .zip(rows(bundles, &["digest"]))
        .collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn diff_lists_exactly_the_bundles_whose_digest_differs(
        mut knobs in prop::collection::vec(0..12_usize, KNOBS),
        edits in prop::collection::vec((0..KNOBS, 0..12_usize), 1..8),
    ) {
        let project = Project::with(&[]);
        write(&project, &knobs);
        project.commit();
        let before = digests(&project, "../before");
        for (knob, value) in edits {
            knobs[knob] = value;
        }
        write(&project, &knobs);
        let after = digests(&project, "../after");

        let bundles: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let expected: Vec<_> = (bundles.into_iter())
            .filter_map(|bundle| match (before.get(bundle), after.get(bundle)) {
                (old, new) if old == new => None,
                (None, _) => Some(format!("{bundle} added")),
                (_, None) => Some(format!("{bundle} removed")),
                _ => Some(format!("{bundle} modified")),
            })
            .collect();
        for base in ["HEAD", "../before/bundles"] {
            let agents = &project.diff(&[base])["agents"];
            prop_assert_eq!(&rows(agents, &["agent", "language", "change"]), &expected);
            prop_assert!(!agents.to_string().contains("\"other\""), "a cause is not named: {}", agents);
        }
    }
}
