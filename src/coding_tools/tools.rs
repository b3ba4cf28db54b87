//! The description of each tool, and what an export asks of it.

use strum::VariantArray;

use super::description::{Description, Shelf};
use super::{careti, claude_code, codex, copilot, cursor, gemini_cli};
use crate::catalog::CodingTool;
use crate::name::ProjectPath;

pub(super) fn description(tool: CodingTool) -> Description {
    match tool {
        CodingTool::Codex => codex::DESCRIPTION,
        CodingTool::ClaudeCode => claude_code::DESCRIPTION,
        CodingTool::Copilot => copilot::DESCRIPTION,
        CodingTool::Cursor => cursor::DESCRIPTION,
        CodingTool::GeminiCli => gemini_cli::DESCRIPTION,
        CodingTool::Careti => careti::DESCRIPTION,
    }
}

/// Whether `path` is, or lies in, a file or folder that some tool reads.
pub fn is_input(path: &ProjectPath) -> bool {
    CodingTool::VARIANTS
        .iter()
        .map(|tool| description(*tool))
        .any(|tool| {
            tool.guides.contains(&path.file_name())
                || tool
                    .folders
                    .iter()
                    .any(|top| top.eq_ignore_ascii_case(path.top()))
        })
}

pub fn skill_folders(tool: CodingTool) -> &'static [&'static str] {
    description(tool).skills.folders
}

/// The folders from which the tool takes rules, its own first.
pub fn rule_folders(tool: CodingTool) -> Vec<Shelf> {
    let borrowed = claude_code::DESCRIPTION
        .rules
        .filter(|_| tool == CodingTool::Copilot);
    description(tool)
        .rules
        .into_iter()
        .chain(borrowed)
        .collect()
}

pub fn subagent_folders(tool: CodingTool) -> &'static [Shelf] {
    description(tool).subagents
}

pub fn command_folders(tool: CodingTool) -> &'static [Shelf] {
    description(tool).commands
}

/// The tool passes over a skill whose description has more characters.
pub fn longest_description(tool: CodingTool) -> usize {
    description(tool).skills.longest_description
}

/// Whether some tool takes a file of this name for the guide of its folder.
pub fn is_guide(path: &ProjectPath) -> bool {
    let mut guides = CodingTool::VARIANTS
        .iter()
        .flat_map(|tool| description(*tool).guides);
    guides.any(|guide| {
        guide
            .rsplit('/')
            .next()
            .is_some_and(|it| it.eq_ignore_ascii_case(path.file_name()))
    })
}

/// The folder for whose files `path` is a rule, if it lies among some tool's rules.
pub fn home_of_rule(path: &ProjectPath) -> Option<&str> {
    let shelves = CodingTool::VARIANTS
        .iter()
        .filter_map(|tool| description(*tool).rules)
        .chain([careti::RULES]);
    let mut homes = shelves.filter_map(|(rules, _)| Some(&path[..path.find(rules)?]));
    homes.find(|home| home.is_empty() || home.ends_with('/'))
}

/// Whether this setting of a subagent is a hook, a permission or an MCP server.
pub fn grants_power(key: &str) -> bool {
    let key = key.to_lowercase();
    ["approval", "hook", "mcp", "permission", "sandbox"]
        .iter()
        .any(|start| key.starts_with(start))
}
