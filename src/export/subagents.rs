//! Writes agents as each tool's subagents.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::layout;
use super::plan::{Draft, Piece};
use super::reach::Extent;
use super::rewrite::{self, quoted};
use super::skills::name_of;
use crate::catalog::{Agent, CodingTool};
use crate::coding_tools::{Shelf, exported, subagent_folders};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;
use crate::order::{IntoSet, Order};

/// The manifest of each name that is taken.
#[derive(Default)]
pub(super) struct Subagents(HashMap<String, ProjectPath>);

impl Subagents {
    /// `pieces` are the texts of `agent`.
    pub fn add(&mut self, draft: &mut Draft<'_>, agent: &Agent, pieces: &[Piece]) {
        let name = name_of(&agent.id);
        let refusal = |message: String, hint: &str| {
            Diagnostic::new(Code::InvalidExport, message)
                .at(Location::file(&agent.path))
                .hint(hint)
        };
        if let Some(other) = self
            .0
            .insert(name.clone(), agent.path.clone())
            .filter(|it| *it != agent.path)
        {
            return draft.report(refusal(
                format!("the tools would know both this agent and `{other}` as `{name}`"),
                "take one out of `subagents`",
            ));
        }
        let Some(description) = agent.description.get(&agent.languages[0]) else {
            return draft.report(refusal(
                "a subagent needs a `description`".to_owned(),
                "say when the tool should hand work to it",
            ));
        };
        // People come to edit its words more often than its settings.
        let source = match pieces {
            [only] => &only.source,
            _ => &agent.path,
        };
        for (shelf @ (home, ending), tool) in shelves(draft, agent) {
            let mut settings = Map::from_iter([
                ("name".to_owned(), name.as_str().into()),
                ("description".to_owned(), description.into()),
            ]);
            if tool == CodingTool::ClaudeCode && !agent.skills.is_empty() {
                settings.insert(
                    "skills".to_owned(),
                    agent
                        .skills
                        .iter()
                        .map(|id| name_of(&draft.catalog.skill(*id).name))
                        .collect(),
                );
            }
            settings.extend(agent.coding_tools.get(&tool).cloned().unwrap_or_default());
            let path = ProjectPath::from(format!("{home}{name}{ending}"));
            let body = body(draft, pieces, &path);
            draft.add_file(&path, source, written(shelf, settings, source, &body));
        }
    }
}

/// The folders to write `agent` into, each with the tool whose own it is. A tool that has settings
/// for it gets a file of its own, which wins over one in another tool's folder.
fn shelves(draft: &Draft<'_>, agent: &Agent) -> Vec<(Shelf, CodingTool)> {
    let tools = draft.tools_among(agent.coding_tools.keys());
    let needed = layout::cover(draft, &tools, |tool| subagent_folders(tool).to_vec());
    let with_settings = agent
        .coding_tools
        .iter()
        .filter(|(_, own)| !own.is_empty())
        .map(|(tool, _)| tool)
        .into_set();
    let own = tools
        .iter()
        .filter_map(|tool| Some((*subagent_folders(*tool).first()?, *tool)));
    own.filter(|(shelf, tool)| needed.contains(shelf) || with_settings.contains(tool))
        .collect()
}

/// A subagent has no rules or linked files, so it is told where those texts are.
fn body(draft: &Draft<'_>, pieces: &[Piece], path: &ProjectPath) -> String {
    let texts = pieces.iter().map(|piece| match &piece.reach.extent {
        Extent::Folder(folder) if folder.is_empty() => rewrite::with_fence_closed(&rewrite::moved(
            draft.catalog,
            &piece.body,
            piece.format,
            &piece.source,
            path,
            None,
        )),
        Extent::Folder(folder) => format!("- `{folder}`: `{}`", piece.source),
        Extent::Paths(globs) => format!("- `{}`: `{}`", globs.join("`, `"), piece.source),
        Extent::OnDemand => format!(
            "- {}: `{}`",
            piece.description.as_deref().unwrap_or(&piece.slug),
            piece.source
        ),
    });
    Vec::from_iter(texts).join("\n\n") + "\n"
}

/// Each setting stands on one line, since Cursor reads by the line.
fn written(
    (_, ending): Shelf,
    settings: Map<String, Value>,
    source: &ProjectPath,
    body: &str,
) -> String {
    let mut settings = Vec::from_iter(settings);
    settings.order_by_key(|(key, _)| (key != "name", key != "description"));
    if ending == ".toml" {
        settings.push(("developer_instructions".to_owned(), body.into()));
        let lines = settings
            .iter()
            .map(|(key, value)| format!("{key} = {}\n", rewrite::toml(value)));
        return format!(
            "{}\n{}",
            exported::notice_in_toml(source),
            String::from_iter(lines)
        );
    }
    let lines = settings.iter().map(|(key, value)| {
        format!(
            "{key}: {}\n",
            value.as_str().map_or_else(|| value.to_string(), quoted)
        )
    });
    format!(
        "---\n{}---\n{}\n\n{body}",
        String::from_iter(lines),
        exported::notice(source)
    )
}
