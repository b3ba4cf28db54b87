//! Starts a project.

use std::path::Path;

use super::Error;
use super::writer::Writer;
use crate::catalog::{Catalog, Settings};
use crate::files::Files;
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
    let writer = Writer::in_new(folder)?;
    if load::is_project(&Files::on_disk(&writer.root)) {
        return Err(Error::refused(
            "this folder holds a katalog project already",
            "add to it with `katalog new context NAME` or `katalog new agent NAME`",
        ));
    }
    let sources = sources_setting(&writer.project().catalog);
    let mut started = Started::default();
    for (path, text) in STARTER {
        if writer.has(path) {
            started.kept.push(path);
        } else {
            let more = if path == Settings::FILE { &sources } else { "" };
            writer.create(path, &[text, more].concat())?;
            started.written.push(path);
        }
    }
    Ok(started)
}

/// Becoming a project must not switch off the coding tools that a folder is read for.
pub(super) fn sources_setting(before: &Catalog) -> String {
    let tools = before.coding_tools().into_iter();
    match tools
        .map(|tool| tool.into_str())
        .collect::<Vec<_>>()
        .join(", ")
    {
        none if none.is_empty() => none,
        ids => format!("sources: [{ids}]\n"),
    }
}
