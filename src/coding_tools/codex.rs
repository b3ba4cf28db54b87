//! Codex: one `AGENTS.md` for each folder from the root down, within one budget of bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Description;
use super::file::File;
use super::loader::{Loader, When};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::numbers::counted;

const GUIDE: &str = "AGENTS.md";
const OVERRIDE: &str = "AGENTS.override.md";
const SKILLS: &[&str] = &[".agents/skills/"];
const MOST_BYTES: usize = 32 << 10;

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE, OVERRIDE],
    folders: &[".agents"],
    is_present: |repository| {
        let has = |name| !repository.named(name).is_empty();
        has(GUIDE) || has(OVERRIDE) || repository.has_any(SKILLS)
    },
    load,
    skills: SKILLS,
    agents: None,
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let guides = repository.named(GUIDE);
    let chosen: BTreeMap<_, _> = (guides.iter().copied())
        .chain(repository.named(OVERRIDE))
        .collect();
    // The folders above the current one, each with the bytes that are spent up to and with it.
    let mut above = Vec::<(&str, usize)>::new();
    for (folder, found) in chosen {
        let Some(file) = repository.open(found) else {
            continue;
        };
        above.retain(|(parent, _)| folder.starts_with(parent));
        let spent = above.last().map_or(0, |(_, spent)| *spent);
        let size = match file.text.body() {
            "" => 0,
            _ => file.text.source.text.trim_end().len() + "\n".len(),
        };
        above.push((folder, spent + size));
        add_within(loader, &file, folder, MOST_BYTES.saturating_sub(spent));
    }
    // Hiding it is what an override is for, so this is no cause for a warning.
    for (_, file) in repository.open_all(guides.into_iter().map(|(_, found)| found)) {
        loader.add(&file, When::Never);
    }
}

fn add_within(loader: &mut Loader<'_>, file: &Arc<File>, folder: &str, room: usize) {
    let (source, body) = (&file.text.source, &file.text.body_span);
    let cut = source.text.floor_char_boundary(room).max(body.start);
    if cut >= body.end {
        loader.add(file, When::in_folder(folder));
        return;
    }
    if cut > body.start {
        let kept = file.text.with_body(&source.text[body.start..cut]);
        loader.add(file, When::in_folder(folder)).abridged = Some(Arc::new(kept));
    } else {
        loader.add(file, When::Never);
    }
    let message = format!(
        "Codex reads {} KiB of this file and those above it, and drops the {} from here on",
        MOST_BYTES >> 10,
        counted(body.end - cut, "byte"),
    );
    let limit = Diagnostic::new(Code::ToolLimit, message)
        .at(Location::span(source, cut..body.end))
        .hint("shorten them, or move what only some tasks need into a skill");
    loader.report(limit);
}
