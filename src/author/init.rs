//! Starts a project.

use std::fs;
use std::path::Path;

use super::Error;
use super::files::Files;
use crate::catalog::{Catalog, Settings};
use crate::load;

const STARTER: [(&str, &str); 5] = [
    (".gitignore", "/dist/\n"),
    ("context/tone.md", include_str!("starter/context/tone.md")),
    (
        "context/returns.md",
        include_str!("starter/context/returns.md"),
    ),
    (
        "agents/assistant.yaml",
        include_str!("starter/agents/assistant.yaml"),
    ),
    ("katalog.yaml", include_str!("starter/settings.yaml")),
];

#[derive(Debug, Default)]
pub struct Started {
    pub written: Vec<&'static str>,
    /// Those that were there already.
    pub kept: Vec<&'static str>,
}

/// Writes a small project into `folder`, which is made if it is missing.
pub fn init(folder: &Path) -> Result<Started, Error> {
    if load::is_project(folder) {
        return Err(Error::refused(
            "this folder holds a katalog project already",
            "add to it with `katalog new context NAME` or `katalog new agent NAME`",
        ));
    }
    let root = (fs::create_dir_all(folder).and_then(|()| folder.canonicalize()))
        .map_err(Error::io(&folder.to_string_lossy()))?;
    let sources = sources_setting(&load::load(&root).catalog);
    let files = Files { root };
    let mut started = Started::default();
    for (path, text) in STARTER {
        if files.has(path) {
            started.kept.push(path);
        } else {
            let more = if path == Settings::FILE { &sources } else { "" };
            files.create(path, &[text, more].concat())?;
            started.written.push(path);
        }
    }
    Ok(started)
}

/// Becoming a project must not switch off the coding tools that a folder is read for.
pub(super) fn sources_setting(before: &Catalog) -> String {
    let tools = before.coding_tools().into_iter();
    match tools.map(|tool| tool.id()).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        ids => format!("sources: [{ids}]\n"),
    }
}
