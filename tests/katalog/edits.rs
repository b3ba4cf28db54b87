//! Whatever came before, a warm build and the preview give what a cold build gives.

use std::fs;

use proptest::prelude::*;

use crate::output::assert_as_if_clean;
use crate::preview::Preview;
use crate::support::{Project, seeded};

#[derive(Debug, Clone)]
enum Edit {
    Write {
        file: usize,
        translated: bool,
        settings: &'static str,
        body: String,
    },
    Delete {
        file: usize,
    },
    Bind {
        agent: usize,
        manifest: &'static str,
    },
    Dismiss {
        agent: usize,
    },
    Configure(&'static str),
}

fn edit() -> impl Strategy<Value = Edit> {
    let settings = prop::sample::select(
        &[
            "",
            "title: Other",
            "mode: link",
            "enabled: false",
            "owner: x\nvisibility: private",
            "tags: [t]",
            "source_sha: '0'",
        ][..],
    );
    let manifest = prop::sample::select(
        &[
            "context: ['**']",
            "name: Named\nowner: x\nlanguages: [de]\ncontext: {'**': link}",
            "model: claude-sonnet-4-5\ncontext: {'f/*': inject}",
            "status: draft\ncontext: ['**']",
            "visibility: private\ncontext: ['**']",
        ][..],
    );
    let body = r"(# [a-b]\n\n|[a-z]{1,6} |\[x\]\([0-2]\.md(#[a-b])?\) |\n\n){0,8}";
    prop_oneof![
        6 => (0..3usize, prop::bool::weighted(0.3), settings, body)
            .prop_map(|(file, translated, settings, body)| Edit::Write { file, translated, settings, body }),
        1 => (0..3usize).prop_map(|file| Edit::Delete { file }),
        3 => (0..2usize, manifest).prop_map(|(agent, manifest)| Edit::Bind { agent, manifest }),
        1 => (0..2usize).prop_map(|agent| Edit::Dismiss { agent }),
        1 => prop::sample::select(&["", "title: T\nlanguages: [en, de]", "encoding: cl100k_base"][..]).prop_map(Edit::Configure),
    ]
}

fn apply(project: &Project, edit: &Edit) {
    let remove = |path: String| drop(fs::remove_file(project.path(&path)));
    match edit {
        Edit::Write {
            file,
            translated,
            settings,
            body,
        } => {
            let source = format!("context/f/{file}.md");
            let is_translation =
                *translated && project.has(&source) && !settings.contains("visibility");
            let path = if is_translation {
                format!("context/f/{file}.de.md")
            } else {
                source
            };
            project.write(&path, format!("---\n{settings}\n---\n{body}"));
        }
        Edit::Delete { file } => ["de.md", "md"]
            .into_iter()
            .for_each(|end| remove(format!("context/f/{file}.{end}"))),
        Edit::Bind { agent, manifest } => project.write(&format!("agents/{agent}.yaml"), manifest),
        Edit::Dismiss { agent } => remove(format!("agents/{agent}.yaml")),
        Edit::Configure(settings) => project.write("katalog.yaml", settings),
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn a_warm_build_and_the_preview_equal_a_cold_build(edits in prop::collection::vec(edit(), 12)) {
        let project = Project::with(&[
            ("context/f/0.md", "# a\n\n[x](1.md#b)"),
            ("context/f/1.md", "# b\n\n[x](0.md)"),
            ("agents/0.yaml", "languages: [en, de]\ncontext: ['**']"),
        ]);
        let preview = Preview::start(&project);
        project.build();
        for edit in &edits {
            let before = project.tree("dist/site");
            apply(&project, edit);
            project.build();
            assert_as_if_clean(&project);
            let after = project.tree("dist/site");
            for gone in before.keys().filter(|path| !after.contains_key(*path)) {
                preview.wait_for(&format!("/{gone}"), |reply| reply.status == 404);
            }
            for (path, bytes) in &after {
                preview.wait_for(&format!("/{path}"), |reply| reply.as_built().as_bytes() == bytes);
            }
        }
    }
}
