//! Starts a project.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::catalog::layout::InputFolder;
use crate::catalog::{Catalog, CodingTool, Settings};
use crate::error::Error;
use crate::files::Change;
use crate::load;
use crate::project::Project;

const STARTER: [(&str, &str); 5] = [
    (".gitignore", "/dist/\n/dist-*/\n"),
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
    /// The folder has files of coding tools, and so gets no example.
    pub has_tools: bool,
}

/// Adds a small project to a folder that is none yet.
pub fn init(project: &Project) -> Result<(Change, Started), Error> {
    let Project { files, catalog, .. } = project;
    if load::is_project(files) {
        return Err(Error::refused(
            "this folder holds a katalog project already",
            "add to it with `katalog new context NAME` or `katalog new agent NAME`",
        ));
    }
    let (mut change, mut started) = (Change::default(), Started::default());
    let tools = catalog.coding_tools();
    if !tools.is_empty() {
        change.write(
            files,
            &Settings::FILE.into(),
            settings_of_repository(project, &tools),
        )?;
        return Ok((
            change,
            Started {
                written: vec![Settings::FILE],
                has_tools: true,
                ..started
            },
        ));
    }
    for (path, text) in STARTER {
        if files.has(&path.into()) {
            started.kept.push(path);
        } else {
            change.write(files, &path.into(), text.to_owned())?;
            started.written.push(path);
        }
    }
    Ok((change, started))
}

/// The `katalog.yaml` of a repository of code. None of the folders that it has becomes input, unless
/// they are a project already.
pub(super) fn settings_of_repository(project: &Project, tools: &BTreeSet<CodingTool>) -> String {
    let sources = list("sources", tools);
    if load::is_project(&project.files) && project.is_readable {
        return sources;
    }
    let own = InputFolder::VARIANTS
        .iter()
        .filter(|it| project.files.has(&it.into_str().into()));
    format!("languages: [en]\n{sources}{}", list("exclude", own))
}

/// Becoming a project must not switch off the coding tools that a folder is read for.
pub(super) fn sources_setting(before: &Catalog) -> String {
    list("sources", before.coding_tools())
}

fn list(key: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    match Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(", ") {
        none if none.is_empty() => none,
        items => format!("{key}: [{items}]\n"),
    }
}
