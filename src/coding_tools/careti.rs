//! Careti: all of `.agents/context` and every `AGENTS.md`, in every conversation.

use super::description::{Description, Shelf, plain_frame, plain_list};
use super::loader::{Loader, Role, When};
use super::{agents, skills};
use crate::catalog::Frame;
use crate::catalog::layout::is_image;

const GUIDE: &str = "AGENTS.md";
/// It loads these always, as it has no globs.
pub const RULES: Shelf = (".agents/context/", ".md");
const CONTEXT: [&str; 1] = [RULES.0];
const USER_CONTEXT: [&str; 2] = [".users/context/", ".agents/context-for-user/"];
const ON_DEMAND: [&str; 2] = [".agents/commands/", ".agents/workflows/"];

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE],
    folders: &[".agents", ".users", "caret-docs", "work-logs"],
    rules: None,
    is_present: |repository| {
        let own: [&[_]; 4] = [&CONTEXT, &USER_CONTEXT, &ON_DEMAND, &["caret-docs/"]];
        own.iter().any(|folders| repository.has_any(folders))
    },
    load,
    frame: |load| {
        let Frame { before, after } = plain_frame(load);
        Frame::new(before + load.file.text.front_matter(), after)
    },
    skills: skills::Rules::in_folders(&[".agents/skills/"]),
    agents: agents::Rules::in_folders(&[]),
    subagents: &[],
    commands: &[(ON_DEMAND[0], ".md"), (ON_DEMAND[1], ".md")],
    list: plain_list,
    docs: &["caret-docs/", "work-logs/"],
};

fn load(loader: &mut Loader<'_>) {
    add_all(loader, &CONTEXT, &When::Always);
    let repository = loader.repository;
    let guides = repository.named_in_any_case(GUIDE);
    let has_root = guides.iter().any(|(folder, _)| folder.is_empty());
    for (_, file) in repository.open_all(guides.into_iter().map(|(_, found)| found)) {
        if has_root {
            loader.add(&file, When::Always, Role::Guide);
        } else {
            let why = format!("there is no `{GUIDE}` at the root");
            loader.never(&file, &why, "add one, and it loads all the others too");
        }
    }
    add_all(loader, &USER_CONTEXT, &When::Always);
    add_all(loader, &ON_DEMAND, &When::OnDemand);
}

fn add_all(loader: &mut Loader<'_>, folders: &[&str], when: &When) {
    let repository = loader.repository;
    let files = folders
        .iter()
        .flat_map(|folder| repository.under(folder, ""));
    for (_, file) in repository.open_all(files.filter(|found| !is_image(&found.path))) {
        loader.add(&file, when.clone(), Role::Rule);
    }
}
