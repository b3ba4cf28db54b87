//! Picks the places from which each of the chosen tools gets every text, and none gets it twice.

use std::collections::BTreeSet;

use crate::catalog::CodingTool::{self, ClaudeCode, GeminiCli};
use crate::coding_tools::imports::{self, Dialect};
use crate::coding_tools::{exported, gemini_cli, rule_folders, skill_folders};
use crate::files::Files;

pub(super) const SHARED_GUIDE: &str = "AGENTS.md";
pub(super) const GEMINI_GUIDE: &str = "GEMINI.md";
/// Claude Code follows an import here even where a `CLAUDE.md` or a `CLAUDE.local.md` hides
/// `AGENTS.md`. In a `CLAUDE.md`, Copilot would follow it too, and send the text twice.
pub(super) const CLAUDE_BRIDGE: &str = ".claude/rules/katalog.md";

pub(super) struct Layout {
    /// What is always loaded goes into a block of this file.
    pub guide: &'static str,
    pub has_claude_bridge: bool,
    pub has_gemini_bridge: bool,
    pub rule_folders: Vec<&'static str>,
    pub skill_folders: Vec<&'static str>,
    /// The tools that have no globs, so that the guide points them to each rule.
    pub without_globs: Vec<CodingTool>,
}

impl Layout {
    pub fn new(tools: &BTreeSet<CodingTool>, files: &Files) -> Self {
        let guide = match Vec::from_iter(tools)[..] {
            // A new `CLAUDE.md` would hide what people have written in `AGENTS.md`.
            [ClaudeCode] if handwritten(files, SHARED_GUIDE).trim().is_empty() => "CLAUDE.md",
            [GeminiCli] => GEMINI_GUIDE,
            _ => SHARED_GUIDE,
        };
        let needs_bridge = |tool| guide == SHARED_GUIDE && tools.contains(&tool);
        Self {
            guide,
            has_claude_bridge: needs_bridge(ClaudeCode),
            has_gemini_bridge: needs_bridge(GeminiCli) && !gemini_loads_shared_guide(files),
            rule_folders: cover(tools, rule_folders),
            skill_folders: cover(tools, |tool| {
                // Every tool but Claude Code takes the shared folder, so it is the first choice.
                let mut folders = skill_folders(tool).to_vec();
                folders.sort_by_key(|folder| !folder.starts_with(".agents/"));
                folders
            }),
            without_globs: tools
                .iter()
                .copied()
                .filter(|tool| rule_folders(*tool).is_empty())
                .collect(),
        }
    }
}

/// Few folders, among which each tool has one. The tools with the least choice go first.
fn cover(
    tools: &BTreeSet<CodingTool>,
    folders_of: impl Fn(CodingTool) -> Vec<&'static str>,
) -> Vec<&'static str> {
    let mut choices: Vec<_> = tools.iter().map(|tool| folders_of(*tool)).collect();
    choices.sort_by_key(Vec::len);
    let mut chosen = Vec::new();
    for folders in choices {
        if !folders.iter().any(|folder| chosen.contains(folder)) {
            chosen.extend(folders.first());
        }
    }
    chosen
}

fn gemini_loads_shared_guide(files: &Files) -> bool {
    let real = |path: &str| files.real_path(&path.trim_start_matches("./").into());
    let imports = imports::find(&handwritten(files, GEMINI_GUIDE), Dialect::Gemini);
    let mut loaded = imports.iter().map(|it| &*it.path).chain([GEMINI_GUIDE]);
    gemini_cli::is_set_to_load(files, SHARED_GUIDE)
        || loaded.any(|path| real(path) == real(SHARED_GUIDE))
}

/// The text at `path` without katalog's block.
pub(super) fn handwritten(files: &Files, path: &str) -> String {
    let mut text = files
        .file(path)
        .and_then(|it| files.source(&it).ok())
        .map(|it| it.text)
        .unwrap_or_default();
    if let Ok(Some(block)) = exported::block(&text) {
        text.replace_range(block, "");
    }
    text
}
