//! Reads agents that are one Markdown file each, with the body as their instructions.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::File;
use super::front_matter::Syntax;
use super::loader::{Loader, Role, When};
use crate::catalog::{Agent, AgentOrigin, CodingTool, InlineTexts, Instruction, Settings, Skill};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Localized;
use crate::name;
use crate::text::numbers::grouped;
use crate::yaml::Spanned;

/// How one tool takes its agents.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Of two agents with one name, that in the earlier folder wins.
    pub folders: &'static [&'static str],
    pub syntax: Syntax,
    /// It passes over an agent without these keys. Where `name` is one, that is the agent's id.
    pub required: &'static [&'static str],
    pub most_characters: Option<usize>,
    /// The skills that an agent lists are put into its prompt whole.
    pub preloads_skills: bool,
}

impl Rules {
    pub const fn in_folders(folders: &'static [&'static str]) -> Self {
        Self {
            folders,
            syntax: Syntax::Broken,
            required: &[],
            most_characters: None,
            preloads_skills: false,
        }
    }
}

pub(super) struct MarkdownAgent {
    /// Without its skills, which have no ids yet.
    pub agent: Agent,
    /// The tool calls it this.
    pub name: String,
    pub is_loaded: bool,
    pub file: Arc<File>,
    pub preloaded: Vec<Arc<Skill>>,
}

/// `skills` are those of the tool.
pub(super) fn read(
    rules: Rules,
    skills: &[Arc<Skill>],
    loader: &mut Loader<'_>,
) -> Vec<MarkdownAgent> {
    let (repository, tool) = (loader.repository, loader.tool);
    let is_named = rules.required.contains(&"name");
    let (mut agents, mut names) = (Vec::new(), HashMap::new());
    for folder in rules.folders {
        let files = repository
            .under(folder, ".md")
            .filter(|found| !found.path.ends_with("/README.md"));
        let files: Vec<_> = repository.open_all(files).collect();
        let mut namesakes = HashMap::<_, usize>::new();
        for (found, _) in &files {
            *namesakes.entry(stem(&found.path)).or_default() += 1;
        }
        for (found, file) in files {
            let by_path = without_ending(&found.path[folder.len()..]);
            let stated = file.front_matter.text("name").map(|it| it.value);
            let name = stated.clone().unwrap_or_else(|| by_path.replace('/', "--"));
            let mut refusal = file.refusal(rules.syntax, rules.required);
            if refusal.is_none() {
                let (first_folder, first) =
                    *names.entry(name.clone()).or_insert((folder, &found.path));
                if first_folder != folder {
                    continue;
                }
                refusal = (is_named && *first != found.path).then(|| {
                    (
                        file.at("name"),
                        "another agent has this name, and only one of them counts".to_owned(),
                        "give each its own name".to_owned(),
                    )
                });
            }
            refusal
                .iter()
                .for_each(|(place, why, hint)| loader.skip(place.clone(), why, hint));
            if is_named && stated.is_none() {
                // It has no id, and stays just a file.
                loader.add(&file, When::Never, Role::Rule);
                continue;
            }
            let id = match stem(&found.path) {
                _ if is_named => name.clone(),
                unique if namesakes[unique] == 1 => unique.to_owned(),
                _ => by_path.replace('/', "-"),
            };
            loader.diagnostics.extend(
                rules
                    .most_characters
                    .and_then(|most| too_long(&file, tool, most)),
            );
            agents.push(MarkdownAgent {
                agent: agent(&id, tool, &file, repository.settings),
                preloaded: if rules.preloads_skills {
                    preloaded(&file, skills, loader.diagnostics)
                } else {
                    Vec::new()
                },
                name,
                is_loaded: refusal.is_none(),
                file,
            });
        }
    }
    agents
}

fn stem(path: &str) -> &str {
    without_ending(path.rsplit('/').next().unwrap_or_default())
}

fn without_ending(path: &str) -> &str {
    let path = path.strip_suffix(".md").unwrap_or(path);
    path.strip_suffix(".agent").unwrap_or(path)
}

fn agent(id: &str, tool: CodingTool, file: &File, settings: &Settings) -> Agent {
    let language = settings.source_language();
    let localized = |text: Option<&str>| match text {
        None | Some("") => Localized::default(),
        Some(text) => Localized::single(language.clone(), text),
    };
    let model_name = model_name(file);
    Agent {
        id: id.to_owned(),
        origin: AgentOrigin::Markdown(tool),
        path: file.path().to_owned(),
        name: localized(
            file.front_matter
                .text("name")
                .as_ref()
                .map(|name| &*name.value),
        ),
        description: localized(file.text.description()),
        inline: InlineTexts {
            instructions: Vec::from_iter(Some(file.text.body()).filter(|it| !it.is_empty()).map(
                |body| Instruction {
                    text: localized(Some(body)),
                    follows: Vec::new(),
                },
            )),
            ..InlineTexts::default()
        },
        access: file.access.clone(),
        model: (model_name.as_ref()).and_then(|name| settings.models.find(&name.value)),
        model_name,
        languages: vec![language.clone()],
        read_tool: true,
        ..Agent::default()
    }
}

/// Of several, the tool takes the first that is available.
fn model_name(file: &File) -> Option<Spanned<String>> {
    file.front_matter.text("model")?.and_then(|names| {
        let first = names.split('|').next()?.trim();
        (!matches!(first, "" | "inherit")).then(|| first.to_owned())
    })
}

fn preloaded(
    file: &File,
    skills: &[Arc<Skill>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Skill>> {
    let mut preloaded = Vec::<Arc<Skill>>::new();
    for raw in file
        .front_matter
        .field("skills")
        .iter()
        .flat_map(|field| field.items())
    {
        match skills.iter().find(|skill| skill.name == raw) {
            Some(skill) if preloaded.iter().any(|other| other.name == skill.name) => {}
            Some(skill) => preloaded.push(skill.clone()),
            None => {
                let message = format!("the repository has no skill `{raw}`, so it is not counted");
                let hint = match name::closest(raw, skills.iter().map(|skill| &*skill.name)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "if it is a personal skill or a plugin's, all is well".to_owned(),
                };
                let unknown = Diagnostic::new(Code::IgnoredSetting, message).hint(hint);
                diagnostics.push(unknown.at(file.at("skills")));
            }
        }
    }
    preloaded
}

fn too_long(file: &File, tool: CodingTool, most: usize) -> Option<Diagnostic> {
    let body = file.text.body();
    let (at, _) = body.char_indices().nth(most)?;
    let (length, most) = (grouped(body.chars().count()), grouped(most));
    let message = format!(
        "this agent has {length} characters, and {} allows {most}",
        tool.name()
    );
    let limit = Diagnostic::new(Code::ToolLimit, message).at(file.text.in_body(at..body.len()));
    Some(limit.hint("the limit is passed here: move what only some tasks need into a skill"))
}
