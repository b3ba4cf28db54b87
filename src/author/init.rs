//! Starts a project.

use crate::catalog::{Catalog, Settings};
use crate::error::Error;
use crate::files::Change;
use crate::load;
use crate::project::Project;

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

/// Adds a small project to a folder that is none yet.
pub fn init(Project { files, catalog, .. }: &Project) -> Result<(Change, Started), Error> {
    if load::is_project(files) {
        return Err(Error::refused(
            "this folder holds a katalog project already",
            "add to it with `katalog new context NAME` or `katalog new agent NAME`",
        ));
    }
    let (mut change, mut started) = (Change::default(), Started::default());
    for (path, text) in STARTER {
        if files.has(&path.into()) {
            started.kept.push(path);
        } else {
            let more = if path == Settings::FILE {
                sources_setting(catalog)
            } else {
                String::new()
            };
            change.write(files, &path.into(), text.to_owned() + &more)?;
            started.written.push(path);
        }
    }
    Ok((change, started))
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
