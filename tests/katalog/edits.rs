//! Whatever came before, a warm build and the preview give what a cold build gives.

use std::collections::HashMap;
use std::fs;

use katalog::internals::{Audience, Edition, Files, Options, Project as Compiled};
use proptest::prelude::*;
use proptest::sample::select;

use crate::output::assert_as_if_clean;
use crate::preview::Preview;
use crate::support::{Project, seeded};

const BODY: &str = r"(# [a-b]\n\n|## [A-B] & c\n\n|[a-z]{1,6} |\[x\]\(/(context/[0-2]|skills/s/more|docs/d)\.md(#[a-b]|#a-c)?\) |!\[x\]\(/i\.svg\) |\n\n){0,8}";
const TEXTS: &[&str] = &[
    "context/0.md",
    "context/1.md",
    "context/2.md",
    "docs/d.md",
    "skills/s/SKILL.md",
    "AGENTS.md",
    "deep/CLAUDE.md",
];
const FRONT_MATTER: &[&str] = &[
    "",
    "",
    "title: Other",
    "description: One that differs.",
    "mode: link",
    "enabled: false",
    "owner: x\nvisibility: private",
    "owner: y\ntags: [t]",
];
const MANIFESTS: &[&str] = &[
    "context: ['**']\ninstructions: '[x](/context/1.md#b)'",
    "name: Named\nowner: x\nlanguages: [de]\ncontext: {'**': link}\nskills: [s]",
    "owner: x\nmodel: claude-sonnet-4-5\ncontext: {'*': inject, '1*': off}\nbudget: 9000",
    "status: draft\nread_tool: false\ncontext: ['**']",
    "visibility: private\ncontext: ['**']",
    "instructions: 'On {{day}}.'\ncontext: ['**']",
    "instructions: 'On {{day}}.'\ncontext: ['**']\nvariables: {day: {example: Monday}}",
    "instructions: 'On {{day}}.'\ncontext: ['**']\nsuffix: Go.\nparameters: {temperature: 0}",
];
const SETTINGS: &[&str] = &[
    "",
    "title: T\nlanguages: [en, de]",
    "encoding: cl100k_base\nformats: [openai]",
    "sources: [codex, claude-code]",
    "edit_url: https://example.org/{path}",
];

/// Its base is the hash of `context/fixed.txt`.
const PROPOSAL: &str = "---\nschema: 1\nfile: fixed\nlanguage: en\nrevision: 1\nbase: 13079c2612a9ead4818ab21ef90bf6b7c457916144d8cbaeeff74befa4f4cc8d\n---\n";

#[derive(Debug, Clone)]
enum Edit {
    Write(String, String),
    Delete(&'static str),
}

fn edit() -> impl Strategy<Value = Edit> {
    let write = |path: &str, text: &str| Edit::Write(path.to_owned(), text.to_owned());
    let page = move |(path, settings, body)| write(path, &format!("---\n{settings}\n---\n{body}"));
    let pins = select(&["", "title: Anders", "source_sha: '0'"][..]);
    let deletions = &[
        "context/2.md",
        "context/0.de.md",
        "agents/1.yaml",
        "docs/d.md",
        "i.svg",
    ][..];
    prop_oneof![
        9 => (select(TEXTS), select(FRONT_MATTER), BODY).prop_map(page),
        3 => (Just("skills/s/more.md"), Just(""), BODY).prop_map(page),
        3 => (Just("context/0.de.md"), pins, BODY).prop_map(page),
        4 => (select(&["agents/0.yaml", "agents/1.yaml"][..]), select(MANIFESTS)).prop_map(move |(path, text)| write(path, text)),
        1 => select(SETTINGS).prop_map(move |text| write("katalog.yaml", text)),
        1 => "<svg>[a-b]</svg>".prop_map(move |text| write("i.svg", &text)),
        1 => select(&["{}", "owner: x\ntags: [folder]\nmode: link"][..]).prop_map(move |text| write("context/.meta.yaml", text)),
        1 => "[a-b],[a-b]\n1,[1-2]".prop_map(move |text| write("context/table.csv", &text)),
        1 => "title: [a-b]".prop_map(move |text| write("context/fixed.txt.meta.yaml", &text)),
        1 => "copy = [a-b]".prop_map(move |text| write("locales/de.ftl", &text)),
        1 => "[a-b]".prop_map(move |text| write("templates/first-paint.html", &text)),
        1 => "[a-b]".prop_map(move |text| write("themes/default/own.css", &text)),
        1 => "[a-b]".prop_map(move |text| write("proposals/p.md", &format!("{PROPOSAL}{text}"))),
        2 => select(deletions).prop_map(Edit::Delete),
    ]
}

fn start() -> Project {
    Project::with(&[
        (
            "katalog.yaml",
            "languages: [en, de]\nsources: [codex, claude-code]",
        ),
        ("context/0.md", "# a\n\n[x](1.md#b)"),
        ("context/1.md", "# b\n\n[x](0.md)"),
        ("context/fixed.txt", "Fixed."),
        ("skills/s/SKILL.md", "[x](more.md#b)"),
        ("skills/s/more.md", "[x](/context/1.md#b)"),
        ("agents/0.yaml", MANIFESTS[0]),
    ])
}

fn apply(project: &Project, edit: &Edit) {
    match edit {
        Edit::Write(path, text) => project.write(path, text),
        Edit::Delete(path) => drop(fs::remove_file(project.path(path))),
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn a_warm_build_and_the_preview_equal_a_cold_build(edits in prop::collection::vec(edit(), 10)) {
        let project = start();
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

    /// Through the library, which is quick enough for many more edits.
    #[test]
    fn a_page_with_the_same_fingerprint_has_the_same_bytes(edits in prop::collection::vec(edit(), 70)) {
        let project = start();
        let mut seen = HashMap::new();
        let mut met_again = 0;
        for edit in &edits {
            apply(&project, edit);
            let files = Files::on_disk(&project.root().canonicalize().unwrap());
            let site = Compiled::compile(&files, Options::default()).site(Edition::of(&Audience::Org)).unwrap();
            for page in site.pages() {
                let fingerprint = std::cell::Cell::new(None);
                let bytes = site.render_unless(&page, &|own| fingerprint.replace(Some(own)).is_some()).unwrap();
                let Some(fingerprint) = fingerprint.get() else { continue };
                if let Some(earlier) = seen.insert((page.path().to_owned(), fingerprint), bytes.clone()) {
                    prop_assert!(earlier == bytes, "{} after {edit:?}", page.path());
                    met_again += 1;
                }
            }
        }
        prop_assert!(met_again > 100);
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_has_open_for_a_moment_is_still_written() {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    const SHARE_READ: u32 = 1;
    let project = Project::with(&[
        ("context/a.md", "A."),
        ("agents/x.yaml", "instructions: Help."),
    ]);
    let mut options = fs::File::options();
    let scanner = options.read(true).share_mode(SHARE_READ);
    let scanner = scanner.open(project.path("agents/x.yaml")).unwrap();
    std::thread::scope(|scope| {
        let bind = scope.spawn(|| project.katalog("bind a x").exits(0));
        while !project.has(".katalog-change") && !bind.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(300));
        drop(scanner);
    });
    assert!(project.read("agents/x.yaml").contains("context"));
}
