//! Careti: all of `.agents/context` and every `AGENTS.md`, in every conversation.

use super::Layout;
use super::loadout::{Loadout, When};
use crate::load::file_name::is_image;

const GUIDE: &str = "AGENTS.md";
const CONTEXT: [&str; 1] = [".agents/context/"];
const USER_CONTEXT: [&str; 2] = [".users/context/", ".agents/context-for-user/"];
const ON_DEMAND: [&str; 2] = [".agents/commands/", ".agents/workflows/"];

pub(super) const LAYOUT: Layout = Layout {
    is_present: |repository| {
        let own: [&[_]; 4] = [&CONTEXT, &USER_CONTEXT, &ON_DEMAND, &["caret-docs/"]];
        own.iter().any(|folders| repository.has_any(folders))
    },
    load,
    skills: &[".agents/skills/"],
    agents: &[],
    docs: &["caret-docs/", "work-logs/"],
};

fn load(loadout: &mut Loadout<'_>) {
    add_all(loadout, &CONTEXT, &When::Always);
    let repository = loadout.repository;
    let guides = repository.in_any_folder(|path| {
        let (folder, name) = path.split_at_checked(path.len().checked_sub(GUIDE.len())?)?;
        name.eq_ignore_ascii_case(GUIDE).then_some(folder)
    });
    let has_root = guides.iter().any(|(folder, _)| folder.is_empty());
    for (_, file) in repository.open_all(guides.into_iter().map(|(_, found)| found)) {
        if has_root {
            loadout.add(&file, When::Always);
        } else {
            let why = format!("there is no `{GUIDE}` at the root");
            loadout.never(&file, &why, "add one, and it loads all the others too");
        }
    }
    add_all(loadout, &USER_CONTEXT, &When::Always);
    add_all(loadout, &ON_DEMAND, &When::OnDemand);
}

fn add_all(loadout: &mut Loadout<'_>, folders: &[&str], when: &When) {
    let repository = loadout.repository;
    let files = folders
        .iter()
        .flat_map(|folder| repository.under(folder, ""));
    for (_, file) in repository.open_all(files.filter(|found| !is_image(&found.path))) {
        loadout.add(&file, when.clone());
    }
}
