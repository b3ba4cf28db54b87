//! Gemini CLI: `GEMINI.md` and the files that its settings name, with their imports.

use serde::Deserialize;

use super::agents::{self, MarkdownAgent};
use super::description::{Description, Shelf};
use super::follow::Imports;
use super::imports::Dialect;
use super::loader::{Load, Loader, ROOT, Role, When};
use super::settings;
use super::skills::{self, Found};
use crate::catalog::Frame;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::llm::RawCount;
use crate::order::Order;

const GUIDE: &str = "GEMINI.md";
const SETTINGS: &str = ".gemini/settings.json";
const SKILLS: &str = ".gemini/skills/";
pub const COMMANDS: Shelf = (".gemini/commands/", ".toml");
/// In a command, it has the first where the other tools have the second.
pub const ARGUMENTS: (&str, &str) = ("{{args}}", "$ARGUMENTS");
const IMPORTS: Imports = Imports {
    dialect: Dialect::Gemini,
    most_hops: 5,
};
/// So many tokens of tags go around all the files.
const TAGS: usize = 17;

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE],
    folders: &[".agents", ".gemini"],
    rules: None,
    is_present: |repository| {
        repository.has(SETTINGS)
            || repository.has_any(&[SKILLS])
            || !repository.named(GUIDE).is_empty()
    },
    load,
    frame,
    skills: skills::Rules {
        required: &["name", "description"],
        ..skills::Rules::in_folders(&[".agents/skills/", SKILLS])
    },
    agents: agents::Rules::in_folders(&[]),
    subagents: &[(".gemini/agents/", ".md")],
    commands: &[COMMANDS],
    list,
    docs: &[],
};

#[derive(Default, Deserialize)]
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

impl Settings {
    fn names(self) -> Vec<String> {
        match self.context.and_then(|it| it.file_name) {
            Some(Names::One(name)) => vec![name],
            Some(Names::Many(names)) => names,
            None => Vec::new(),
        }
    }
}

/// Whether the settings have it load the guide `name` besides its own.
pub fn is_set_to_load(files: &Files, name: &str) -> bool {
    let source = files.file(SETTINGS).and_then(|it| files.source(&it).ok());
    let settings = source.and_then(|it| settings::parse_json::<Settings>(&it.text).ok());
    settings.is_some_and(|it| it.names().iter().any(|own| own == name))
}

fn load(loader: &mut Loader<'_>) {
    let (repository, settings) = (
        loader.repository,
        settings::json::<Settings>(loader, SETTINGS),
    );
    let more = settings.names();
    let names = [GUIDE].into_iter().chain(
        more.iter()
            .map(String::as_str)
            .filter(|name| *name != GUIDE),
    );
    let mut guides: Vec<_> = names.flat_map(|name| repository.named(name)).collect();
    guides.order_by_key(|(folder, _)| *folder);
    for (folder, found) in guides {
        let (Some(file), when) = (repository.open(found), When::in_folder(folder)) else {
            continue;
        };
        let is_loaded = *loader.when(file.path()) == when;
        let load = loader.add(&file, when.clone(), Role::Guide);
        if is_loaded && load.role == Role::Import {
            load.repeats += 1;
            let twice = Diagnostic::new(
                Code::LoadedTwice,
                "Gemini CLI loads this file by its name, and again for an import",
            );
            loader.report(
                twice
                    .at(Location::file(file.path()))
                    .hint(format!("take it out of `context.fileName` in `{SETTINGS}`")),
            );
        } else if !is_loaded {
            loader.follow(&file, &when, IMPORTS);
        }
    }
    loader.check_imports(|_| true);
    if loader.loads.iter().any(|it| it.when == When::Always) {
        loader.extras.own_words = RawCount::both(TAGS);
    }
}

fn frame(load: &Load) -> Frame {
    let (path, front_matter, complaints) = (
        load.file.path(),
        load.file.text.front_matter(),
        &load.complaints,
    );
    match load.role {
        // The `@path` in the importer stands for the path in the second comment.
        Role::Import => Frame::new(
            format!("<!-- Imported from: {path} -->\n{front_matter}"),
            format!("\n{complaints}<!-- End of import -->\n"),
        ),
        _ => Frame::new(
            format!("--- Context from: {ROOT}/{path} ---\n{front_matter}"),
            format!("\n{complaints}--- End of Context from: {ROOT}/{path} ---\n\n"),
        ),
    }
}

fn list(loader: &mut Loader<'_>, skills: &[Found<'_>], _: &[MarkdownAgent]) {
    for found in skills {
        let (name, description, path) = (found.stated_name(), found.file.summary(), found.path);
        loader.list(&found.file, "", format!("  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    <location>{ROOT}/{path}</location>\n  </skill>\n"));
    }
}
