//! The description of each tool, and what an export asks of it.

use strum::VariantArray;

use super::description::Description;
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

/// The folders from which the tool takes rules with globs.
pub fn rule_folders(tool: CodingTool) -> Vec<&'static str> {
    let borrowed = (tool == CodingTool::Copilot).then_some(claude_code::RULES);
    description(tool)
        .rules
        .map(|(folder, _)| folder)
        .into_iter()
        .chain(borrowed)
        .collect()
}
