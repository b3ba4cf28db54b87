//! Codex: one `AGENTS.md` for each folder from the root down, within one budget of bytes.

use std::sync::Arc;

use super::agents::{self, MarkdownAgent};
use super::description::Description;
use super::file::File;
use super::front_matter::Syntax;
use super::loader::{Load, Loader, ROOT, Role, When};
use super::repository::Repository;
use super::settings;
use super::skills::{self, Depth, Found};
use crate::catalog::Frame;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::llm::RawCount;
use crate::name::ProjectPath;
use crate::order::IntoMap;
use crate::text::numbers::{counted, grouped};
use crate::text::source::Source;
use crate::yaml::{self, Node, Value};

const GUIDE: &str = "AGENTS.md";
pub const OVERRIDE: &str = "AGENTS.override.md";
pub const SETTINGS: &str = ".codex/config.toml";
pub const MOST_BYTES: usize = 32 << 10;
pub const MOST_BYTES_KEY: &str = "project_doc_max_bytes";
/// The file of a skill that says whether the model may start it.
pub const POLICY: &str = "agents/openai.yaml";
const SKILLS: &[&str] = &[".agents/skills/", ".codex/skills/"];
const AGENTS: &str = ".codex/agents/";
/// Its own skills leave so many bytes of the list to the repository's.
const LIST_BYTES: usize = 21_300;
/// Once a repository has an agent, it describes its own three beside it.
const OWN_AGENTS: RawCount = RawCount::both(430);

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE, OVERRIDE],
    folders: &[".agents", ".codex"],
    rules: None,
    is_present: |repository| {
        let has = |name| !repository.named(name).is_empty();
        has(GUIDE) || has(OVERRIDE) || repository.has_any(&[SKILLS[0], ".codex/"])
    },
    load,
    frame,
    skills: skills::Rules {
        is_nested: true,
        depth: Depth::Any,
        syntax: Syntax::Unquoted,
        required: &["description"],
        keeps_namesakes: true,
        ..skills::Rules::in_folders(SKILLS)
    },
    agents: agents::Rules::in_folders(&[]),
    subagents: &[(AGENTS, ".toml")],
    commands: &[],
    list,
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let (repository, settings) = (loader.repository, settings::toml(loader, SETTINGS));
    let setting = |key| field(settings.as_ref()?, key);
    if let Some(text) = setting("developer_instructions").and_then(Node::as_str) {
        add_setting(loader, &SETTINGS.into(), text.to_owned(), When::Always);
    }
    let most = setting(MOST_BYTES_KEY)
        .and_then(|it| it.as_str()?.replace('_', "").parse().ok())
        .unwrap_or(MOST_BYTES);
    let fallbacks = fallback_names(settings.as_ref());
    let names = fallbacks
        .iter()
        .rev()
        .map(String::as_str)
        .chain([GUIDE, OVERRIDE]);
    let chosen = names.flat_map(|name| repository.named(name)).into_map();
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
        add_within(loader, &file, folder, most.saturating_sub(spent), most);
        loader.check_unfollowed(
            &file,
            "it follows no imports",
            "put the text into this file, or tell the model in words to read that one",
        );
    }
    // Hiding it is what an override is for, so this is no cause for a warning.
    for (_, file) in
        repository.open_all(repository.named(GUIDE).into_iter().map(|(_, found)| found))
    {
        loader.add(&file, When::Never, Role::Guide);
    }
}

fn fallback_names(settings: Option<&Node>) -> Vec<String> {
    match settings
        .and_then(|it| field(it, "project_doc_fallback_filenames"))
        .map(|it| &it.value)
    {
        Some(Value::List(names)) => names
            .iter()
            .filter_map(Node::as_str)
            .map(str::to_owned)
            .collect(),
        _ => Vec::new(),
    }
}

/// The names that it tries, in this order, in a folder without an `AGENTS.md`.
pub fn fallbacks(files: &Files) -> Vec<String> {
    let source = files.file(SETTINGS).and_then(|it| files.source(&it).ok());
    fallback_names(
        source
            .and_then(|it| yaml::parse_toml(&it, 0..it.text.len()).ok())
            .as_ref(),
    )
}

fn add_setting(loader: &mut Loader<'_>, path: &ProjectPath, text: String, when: When) -> Arc<File> {
    let file = setting(loader.repository, path, text);
    loader.add(&file, when, Role::Rule);
    file
}

/// `text` alone of the file at `path`, whose other settings may hold secrets.
fn setting(repository: &Repository<'_>, path: &ProjectPath, text: String) -> Arc<File> {
    let language = repository.settings.source_language().clone();
    repository.without_export(File::new(
        Source::new(path, text),
        language,
        &repository.folder_access(path),
    ))
}

fn field<'a>(map: &'a Node, key: &str) -> Option<&'a Node> {
    map.entries()
        .iter()
        .find(|(own, _)| own.as_str() == Some(key))
        .map(|(_, value)| value)
}

fn add_within(loader: &mut Loader<'_>, file: &Arc<File>, folder: &str, room: usize, most: usize) {
    let (source, body) = (&file.text.source, &file.text.body_span);
    let cut = source.text.floor_char_boundary(room).max(body.start);
    if cut >= body.end {
        loader.add(file, When::in_folder(folder), Role::Guide);
        return;
    }
    if cut > body.start {
        let kept = file.text.with_body(&source.text[body.start..cut]);
        loader
            .add(file, When::in_folder(folder), Role::Guide)
            .abridged = Some(Arc::new(kept));
    } else {
        loader.add(file, When::Never, Role::Guide);
    }
    let message = format!(
        "Codex reads {} KiB of this file and those above it, and drops the {} from here on",
        grouped(most >> 10),
        counted(body.end - cut, "byte")
    );
    let limit = Diagnostic::new(Code::ToolLimit, message).at(Location::span(source, cut..body.end))
        .hint(format!("move what only some tasks need into a skill, or raise `{MOST_BYTES_KEY}` in `{SETTINGS}`"));
    loader.report(limit);
}

fn frame(load: &Load) -> Frame {
    let front_matter = load.file.text.front_matter();
    match (load.role, &load.when) {
        (Role::Guide, When::Always) => Frame::new(
            format!("# AGENTS.md instructions for {ROOT}\n\n<INSTRUCTIONS>\n{front_matter}"),
            "\n\n</INSTRUCTIONS>\n",
        ),
        _ => Frame::new(front_matter, "\n\n"),
    }
}

fn list(loader: &mut Loader<'_>, skills: &[Found<'_>], _: &[MarkdownAgent]) {
    let (mut homes, mut room, mut dropped) = (Vec::new(), LIST_BYTES, Vec::new());
    for found in skills.iter().filter(|it| !is_user_only(it)) {
        let root = homes
            .iter()
            .position(|home| *home == found.home)
            .unwrap_or_else(|| {
                homes.push(found.home);
                loader.list(
                    &found.file,
                    found.scope,
                    format!(
                        "- `r{}` = `{ROOT}/{}`\n",
                        homes.len(),
                        found.home.trim_end_matches('/')
                    ),
                );
                homes.len() - 1
            });
        let line = format!(
            "- {}: (file: r{}/{})\n",
            found.stated_name(),
            root + 1,
            &found.path[found.home.len()..]
        );
        match room.checked_sub(line.len()) {
            Some(left) => {
                room = left;
                loader.list(&found.file, found.scope, line);
            }
            None => dropped.push(found.path),
        }
    }
    if let Some(&first) = dropped.first() {
        let message = format!(
            "Codex's list is full, so it leaves out {}, this among them",
            counted(dropped.len(), "skill")
        );
        loader.report(
            Diagnostic::new(Code::ToolLimit, message)
                .at(Location::file(first))
                .hint("remove skills"),
        );
    }
    list_agents(loader);
}

/// An agent is a table in the settings, which may name a file, or else a file in its folder.
fn list_agents(loader: &mut Loader<'_>) {
    let (repository, settings) = (loader.repository, settings::toml(loader, SETTINGS));
    let tables = settings
        .as_ref()
        .and_then(|it| field(it, "agents"))
        .map_or(&[][..], Node::entries);
    let mut agents = Vec::from_iter(
        tables
            .iter()
            .filter(|(_, table)| !table.entries().is_empty())
            .map(|(name, table)| {
                let text = |key| field(table, key)?.as_str();
                let path =
                    text("config_file").and_then(|raw| ProjectPath::from(SETTINGS).resolve(raw));
                (
                    path.filter(|it| repository.has(it)),
                    name.as_str(),
                    text("description"),
                )
            }),
    );
    let undeclared = repository.under(AGENTS, ".toml").filter(|found| {
        agents
            .iter()
            .all(|(path, ..)| path.as_ref() != Some(&found.path))
    });
    agents.extend(Vec::from_iter(
        undeclared.map(|found| (Some(found.path.clone()), None, None)),
    ));
    for (path, declared, about) in agents {
        let agent = path.as_ref().and_then(|path| settings::toml(loader, path));
        let text = |key| field(agent.as_ref()?, key)?.as_str();
        let instructions = text("developer_instructions").or(declared.map(|_| ""));
        if let [Some(name), Some(description), Some(instructions)] = [
            text("name").or(declared),
            text("description").or(about),
            instructions,
        ] {
            let file = match &path {
                Some(path) => add_setting(
                    loader,
                    path,
                    format!("{description}\n\n{instructions}"),
                    When::OnDemand,
                ),
                None => setting(repository, &SETTINGS.into(), description.to_owned()),
            };
            loader.list(&file, "", format!("{name}: {{\n{description}\n}}\n"));
            loader.extras.own_words = OWN_AGENTS;
        } else if let Some(path) = path.filter(|_| agent.is_some()) {
            loader.skip(
                Location::file(path),
                "an agent needs `name`, `description` and `developer_instructions`",
                "add what is missing",
            );
        }
    }
}

fn is_user_only(found: &Found<'_>) -> bool {
    let policy = found.skill.files.iter().find(|file| file.name == POLICY);
    let settings = policy.and_then(|it| yaml::parse(&it.source, 0..it.source.text.len()).ok());
    settings.is_some_and(|it| it.to_json()["policy"]["allow_implicit_invocation"] == false)
}
