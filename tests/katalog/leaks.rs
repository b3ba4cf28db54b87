//! Whatever is edited, moved, deleted or restricted, no restricted text reaches an outsider.

use std::fs;

use proptest::prelude::*;
use serde_json::json;

use crate::mcp_client::Client;
use crate::preview::Preview;
use crate::private_text::site_holds;
use crate::support::{Project, seeded};

const FILES: usize = 4;
const SETTINGS: &str = "description: One of several texts.\nmode: link\n";
/// Those that katalog follows, and then those that it must refuse.
const RESTRICTIONS: [&str; 5] = [
    "---\nowner: hr\nvisibility: private\n",
    "---\nowner: hr\nvisibility: team\ngrants: [payroll]\n",
    "---\nsichtbarkeit: private\n",
    "<!-- Copyright -->\n---\nvisibility: private\n",
    "---\nvisibility: private\ntitle: [\n",
];

#[derive(Debug, Clone, Copy)]
enum Step {
    Edit,
    Translate,
    Rename,
    Restrict(usize),
    MoveIntoRestrictedFolder,
    DeleteSource,
    DeleteAll,
    BreakSettings,
    MendSettings,
    Commit,
}

fn step() -> impl Strategy<Value = (Step, usize)> {
    use Step::*;
    let plain = &[
        Edit,
        Translate,
        Translate,
        Rename,
        MoveIntoRestrictedFolder,
        DeleteSource,
        DeleteAll,
        BreakSettings,
        MendSettings,
        MendSettings,
        Commit,
    ][..];
    let step = prop_oneof![4 => prop::sample::select(plain), 1 => (0..RESTRICTIONS.len()).prop_map(Restrict), 1 => (0..2_usize).prop_map(Restrict)];
    (step, 0..FILES)
}

struct File {
    /// Without language and extension.
    stem: String,
    head: &'static str,
    edits: usize,
    is_restricted: bool,
}

fn marker(number: usize) -> String {
    format!("zebra{number}")
}

fn write(project: &Project, file: &File, number: usize) {
    let text = format!(
        "{}{SETTINGS}---\nThis line is about {}.\nEdit {}.",
        file.head,
        marker(number),
        file.edits
    );
    project.write(&format!("{}.md", file.stem), text);
}

fn apply(project: &Project, file: &mut File, number: usize, step: Step) {
    let paths =
        |stem: &str| [".md", ".de.md"].map(|ending| project.path(&format!("{stem}{ending}")));
    let has_source = paths(&file.stem)[0].exists();
    let move_to = |file: &mut File, stem: String| {
        paths(&file.stem)
            .iter()
            .zip(paths(&stem))
            .for_each(|(from, to)| drop(fs::rename(from, to)));
        file.stem = stem;
    };
    match step {
        Step::Edit if has_source => {
            file.edits += 1;
            write(project, file, number);
        }
        Step::Translate
            if has_source && RESTRICTIONS[2..].iter().all(|head| *head != file.head) =>
        {
            project.write(
                &format!("{}.de.md", file.stem),
                format!("Hier geht es um {}.", marker(number)),
            );
            project.run(&["translations", "accept", &format!("{}.de.md", file.stem)]);
        }
        Step::Rename => move_to(file, format!("{}x", file.stem)),
        Step::Restrict(way) if has_source => {
            (file.head, file.is_restricted) = (RESTRICTIONS[way], true);
            write(project, file, number);
            project.run(&["translations", "accept", "--visibility"]);
        }
        Step::MoveIntoRestrictedFolder
            if !file.is_restricted && paths(&file.stem).iter().any(|path| path.exists()) =>
        {
            file.is_restricted = true;
            move_to(file, format!("context/hr/moved{number}"));
        }
        Step::DeleteSource => drop(fs::remove_file(&paths(&file.stem)[0])),
        Step::DeleteAll => paths(&file.stem)
            .iter()
            .for_each(|path| drop(fs::remove_file(path))),
        Step::BreakSettings => project.write("katalog.yaml", "title: ["),
        Step::MendSettings => project.write("katalog.yaml", ""),
        Step::Commit => project.commit(),
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn no_marker_of_a_restricted_file_gets_out(steps in prop::collection::vec(step(), 14)) {
        let project = Project::with(&[
            (".gitignore", "/dist/"),
            ("context/hr/.meta.yaml", "owner: hr\nvisibility: team\ngrants: [payroll]"),
            ("context/open.md", &format!("---\n{SETTINGS}---\nFor everyone.")),
            ("agents/outsider.yaml", "languages: [de]\ncontext: ['**']"),
            ("agents/insider.yaml", "owner: hr\ncontext: {'**': inject}"),
        ]);
        let file = |number| File { stem: format!("context/file{number}"), head: "---\n", edits: 0, is_restricted: false };
        let mut files: Vec<_> = (0..FILES).map(file).collect();
        files.iter().zip(0..).for_each(|(file, number)| write(&project, file, number));
        project.commit();
        project.build();
        let mut pages: std::collections::BTreeSet<_> = project.tree("dist/site").into_keys().collect();
        let preview = Preview::start(&project);
        let mut agent = Client::start(&project, &["--agent", "outsider"]);
        let mut assistant = Client::start(&project, &["--authoring"]);

        for (step, number) in steps {
            apply(&project, &mut files[number], number, step);
            let exists = |file: &File| [".md", ".de.md"].iter().any(|ending| project.has(&format!("{}{ending}", file.stem)));
            let restricted = files.iter().zip(0..).filter(|(file, _)| file.is_restricted && exists(file));
            let markers: Vec<_> = restricted.map(|(_, number)| marker(number)).collect();
            let is_clean = |text: &str| markers.iter().all(|marker| !text.contains(marker));

            if project.run(&["build"]).code == Some(0) {
                prop_assert!(markers.iter().all(|marker| !site_holds(&project, marker)), "{step:?}");
                pages.extend(project.tree("dist/site").into_keys());
            }
            let comment = project.run(&["diff", "--format", "markdown"]).stdout;
            prop_assert!(!comment.is_empty() && is_clean(&comment), "{comment}");
            for page in pages.iter().filter(|page| !page.starts_with("pl/")) {
                preview.wait_for(&format!("/{page}"), |reply| is_clean(&reply.body));
            }
            let mut answers = agent.request("prompts/get", json!({"name": "outsider"})).to_string();
            for file in &files {
                let call = json!({"name": "read_context", "arguments": {"name": file.stem.trim_start_matches("context/")}});
                answers += &agent.request("tools/call", call.clone()).to_string();
                answers += &assistant.request("tools/call", call).to_string();
            }
            prop_assert!(is_clean(&answers), "{answers}");
        }
    }
}
