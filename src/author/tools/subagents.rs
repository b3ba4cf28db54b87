//! Makes manifests of the tools' subagents.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Map, Value};

use super::super::settings::Setting;
use super::source::{DRIFTED, Listing, NewContent, NewFile, POWERFUL, Remarks, Source, Tools};
use super::survey::{Names, Shelved, Survey, is_exported};
use crate::catalog::CodingTool;
use crate::catalog::layout::InputFolder;
use crate::coding_tools::{self, front_matter};
use crate::export::name_of;
use crate::order::IntoMap;
use crate::text::source;
use crate::{name, yaml};

/// One tool's file for a subagent.
struct Definition<'a> {
    shelved: Shelved<'a>,
    /// Among them are its name and its description.
    settings: Map<String, Value>,
    body: String,
}

pub(super) fn sources(
    survey: &Survey<'_>,
    names: &mut Names,
    remarks: &mut Remarks,
) -> Vec<Source> {
    let mut by_id = BTreeMap::<_, Vec<Definition<'_>>>::new();
    let mut stuck = Vec::new();
    for shelved in survey.shelved(coding_tools::subagent_folders) {
        let (path, id) = (&shelved.file.path, name_of(&shelved.name.replace('/', "-")));
        match definition(survey, shelved) {
            Ok(definition) => by_id.entry(id).or_default().push(definition),
            Err(why) => {
                remarks.leave(path, why);
                stuck.push(id);
            }
        }
    }
    let mut sources = Vec::new();
    for (id, copies) in by_id {
        let first = &copies[0];
        let other = copies[1..]
            .iter()
            .find(|it| it.body != first.body || it.shelved.owners == first.shelved.owners);
        if other.is_none() && !stuck.contains(&id) {
            sources.push(source(survey, &id, &copies, names));
            continue;
        }
        remarks.drifted.extend(
            other.map(|other| {
                [first, other].map(|it| (it.shelved.file.path.clone(), it.body.clone()))
            }),
        );
        copies
            .iter()
            .for_each(|it| remarks.leave(&it.shelved.file.path, DRIFTED));
    }
    sources
}

fn definition<'a>(
    survey: &Survey<'_>,
    shelved: Shelved<'a>,
) -> Result<Definition<'a>, &'static str> {
    let source = survey.readable(&shelved)?;
    let as_map =
        |node: Result<yaml::Node, _>| node.ok().and_then(|it| it.to_json().as_object().cloned());
    let (mut settings, body) = if shelved.file.path.extension() == "toml" {
        let mut settings =
            as_map(yaml::parse_toml(&source, 0..source.text.len())).ok_or("it is not TOML")?;
        let body = settings
            .remove("developer_instructions")
            .filter(|_| settings.contains_key("name"));
        let is_declared = survey
            .files
            .content(&coding_tools::codex::SETTINGS.into())
            .is_ok_and(|it| {
                String::from_utf8_lossy(&it.bytes).contains(shelved.file.path.file_name())
            });
        let body = body
            .filter(|_| !is_declared)
            .ok_or("Codex's settings name it, or it lacks `name` or `developer_instructions`")?;
        (
            settings,
            body.as_str().unwrap_or_default().trim().to_owned(),
        )
    } else {
        let front_matter = front_matter::read(&source.text);
        let written = source::Source::new(&source.path, front_matter.as_yaml(&source.text, &[]));
        let settings = as_map(yaml::parse(&written, 0..written.text.len())).unwrap_or_default();
        (
            settings,
            source.text[source.body_from(front_matter.body_start)].to_owned(),
        )
    };
    settings.retain(|_, value| !value.is_null());
    settings
        .entry("name")
        .or_insert_with(|| shelved.name.into());
    match settings.get("description").and_then(Value::as_str) {
        _ if is_exported(&body) => Err("another project has exported it"),
        _ if settings.keys().any(|key| coding_tools::grants_power(key)) => Err(POWERFUL),
        Some(description) if !description.trim().is_empty() && !body.is_empty() => Ok(Definition {
            shelved,
            settings,
            body,
        }),
        _ => Err("it lacks a `description` or a text"),
    }
}

fn source(
    survey: &Survey<'_>,
    wanted: &str,
    copies: &[Definition<'_>],
    names: &mut Names,
) -> Source {
    let id = name::numbered(wanted, |it| names.claim(InputFolder::Agents, it));
    let (name, path) = survey.new_text(&format!("subagents/{id}"), names);
    let (first, from) = (
        &copies[0],
        Vec::from_iter(copies.iter().map(|it| it.shelved.file.real.clone())),
    );
    let description = &first.settings["description"];
    let tools = Tools::from_iter(copies.iter().flat_map(|it| &it.shelved.tools).copied());
    let mut own = tools.iter().map(|tool| (*tool, Map::new())).into_map();
    for copy in copies {
        let mut settings = copy.settings.clone();
        // With several copies, the name keeps each tool on its own file, and off another's settings.
        settings.retain(|key, value| {
            !(key == "description" && value == description
                || key == "name" && *value == *id && copies.len() == 1)
        });
        own.extend(
            copy.shelved
                .owners
                .iter()
                .map(|tool| (*tool, settings.clone())),
        );
    }
    let mut manifest = format!(
        "description: {description}\ninstructions: {}\n",
        Setting::Names(vec![name]).written(false)
    );
    let has_subagents = |tool: &&CodingTool| !coding_tools::subagent_folders(**tool).is_empty();
    if !survey.tools.iter().filter(has_subagents).eq(&tools)
        || own.values().any(|it| !it.is_empty())
    {
        manifest += "coding_tools:\n";
        for (tool, settings) in own {
            let _ = writeln!(
                manifest,
                "  {tool}:{}",
                if settings.is_empty() { " {}" } else { "" }
            );
            manifest.extend(
                settings
                    .iter()
                    .map(|(key, value)| format!("    {key}: {value}\n")),
            );
        }
    }
    let home = survey.catalog.settings.home(InputFolder::Agents);
    let originals = from
        .iter()
        .flat_map(|path| survey.links_to(path))
        .chain(from.clone())
        .collect();
    let files = vec![
        NewFile {
            path,
            from,
            content: NewContent::Markdown {
                settings: String::new(),
                body: first.body.clone(),
            },
        },
        NewFile {
            path: format!("{home}{id}.yaml").into(),
            from: Vec::new(),
            content: NewContent::Text(manifest),
        },
    ];
    Source {
        listing: Listing::Subagents,
        names: vec![id],
        tools,
        originals,
        copies: copies.len(),
        imports: Vec::new(),
        files,
    }
}
