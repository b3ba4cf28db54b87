//! Picks the places from which each of the chosen tools gets every text, and none gets it twice.

use std::collections::BTreeSet;

use super::plan::Draft;
use crate::catalog::CodingTool::{self, ClaudeCode, GeminiCli};
use crate::coding_tools::exported;
use crate::files::Files;
use crate::order::Order;

pub(super) const SHARED_GUIDE: &str = "AGENTS.md";
pub(super) const CLAUDE_GUIDE: &str = "CLAUDE.md";
pub(super) const CLAUDE_ONLY_GUIDE: &str = ".claude/CLAUDE.md";
pub(super) const GEMINI_GUIDE: &str = "GEMINI.md";

/// What is for all tools goes into a block of the file with this name.
pub(super) fn guide(draft: &Draft<'_>) -> &'static str {
    match Vec::from_iter(&draft.plan.tools)[..] {
        [ClaudeCode] if !has_handwritten(draft.files, SHARED_GUIDE) && may_hide(draft, "") => {
            CLAUDE_GUIDE
        }
        [GeminiCli] => GEMINI_GUIDE,
        _ => SHARED_GUIDE,
    }
}

/// Whether a `CLAUDE.md` in `folder` would keep nothing from Claude Code that it gets now. One at
/// the top hides every `AGENTS.md`, and any other the one beside it.
pub(super) fn may_hide(draft: &Draft<'_>, folder: &str) -> bool {
    let has = |path: String| has_handwritten(draft.files, &path);
    let is_hidden = |folder: &str| {
        has(format!("{folder}{CLAUDE_GUIDE}")) || has(format!("{folder}{CLAUDE_ONLY_GUIDE}"))
    };
    if is_hidden("") || is_hidden(folder) {
        return true;
    }
    if !folder.is_empty() {
        return !has(format!("{folder}{SHARED_GUIDE}"));
    }
    let guides = draft
        .shared()
        .iter()
        .map(|it| &it.path)
        .filter(|it| it.file_name() == SHARED_GUIDE);
    // One in a skill is a part of that skill.
    guides
        .filter(|it| !it.split('/').any(|part| part == "skills"))
        .all(|it| is_hidden(it.folder()) || !has(it.to_string()))
}

/// Few places, among which each of `tools` has one. The tools with the least choice go first, and
/// each takes the place that the fewest other exported tools read.
pub(super) fn cover<P: Copy + PartialEq>(
    draft: &Draft<'_>,
    tools: &BTreeSet<CodingTool>,
    places_of: impl Fn(CodingTool) -> Vec<P>,
) -> Vec<P> {
    let others = Vec::from_iter(
        draft
            .plan
            .tools
            .difference(tools)
            .flat_map(|tool| places_of(*tool)),
    );
    let mut choices = Vec::from_iter(tools.iter().map(|tool| places_of(*tool)));
    choices.order_by_key(Vec::len);
    let mut chosen = Vec::new();
    for places in choices {
        if !places.iter().any(|place| chosen.contains(place)) {
            chosen.extend(
                places
                    .iter()
                    .min_by_key(|place| others.iter().filter(|it| it == place).count()),
            );
        }
    }
    chosen
}

pub(super) fn has_handwritten(files: &Files, path: &str) -> bool {
    !handwritten(files, path).trim().is_empty()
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
