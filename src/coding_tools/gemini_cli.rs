//! Gemini CLI: `GEMINI.md` with its imports, or the files that its settings name instead.

use serde::Deserialize;

use super::Description;
use super::follow::Imports;
use super::imports::Dialect;
use super::loader::{Loader, When};
use crate::diagnostic::{Code, Diagnostic, Location};

const GUIDE: &str = "GEMINI.md";
const SETTINGS: &str = ".gemini/settings.json";
const SKILLS: &str = ".gemini/skills/";
const IMPORTS: Option<Imports> = Some(Imports {
    dialect: Dialect::Gemini,
    most_hops: 5,
});

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE],
    folders: &[".agents", ".gemini"],
    is_present: |repository| {
        repository.has(SETTINGS)
            || repository.has_any(&[SKILLS])
            || !repository.named(GUIDE).is_empty()
    },
    load,
    skills: &[".agents/skills/", SKILLS],
    agents: None,
    docs: &[],
};

#[derive(Deserialize)]
struct Settings {
    context: Option<Context>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    file_name: Option<Names>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Many(Vec<String>),
}

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let names = match configured_names(loader) {
        Some(Names::One(name)) => vec![name],
        Some(Names::Many(names)) => names,
        None => vec![GUIDE.to_owned()],
    };
    let mut guides: Vec<_> = names
        .iter()
        .flat_map(|name| repository.named(name))
        .collect();
    guides.sort_by_key(|(folder, _)| *folder);
    for (folder, found) in guides {
        if let Some(file) = repository.open(found) {
            loader.add_with_imports(&file, When::in_folder(folder), IMPORTS);
        }
    }
}

fn configured_names(loader: &mut Loader<'_>) -> Option<Names> {
    let file = (loader.repository).open(loader.repository.find(SETTINGS)?)?;
    // Gemini CLI allows comments. Each becomes an empty line, so that an error keeps its number.
    let lines = file.text.source.text.lines();
    let lines = lines.map(|line| {
        if line.trim_start().starts_with("//") {
            ""
        } else {
            line
        }
    });
    match serde_json::from_str::<Settings>(&lines.collect::<Vec<_>>().join("\n")) {
        Ok(settings) => settings.context?.file_name,
        Err(error) => {
            let message = format!(
                "line {} cannot be read, so `context.fileName` is taken to be `{GUIDE}`",
                error.line()
            );
            let ignored = Diagnostic::new(Code::IgnoredSetting, message)
                .hint("keep it JSON, with each comment on a line of its own that starts with `//`");
            loader.report(ignored.at(Location::file(SETTINGS)));
            None
        }
    }
}
