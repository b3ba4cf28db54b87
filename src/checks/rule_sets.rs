//! Rules that are scoped in name only, and so cost a coding tool as much as injected ones.

use super::budgets::COMMON_WINDOW;
use crate::bundle::Bundle;
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::llm::Tokens;
use crate::text::numbers::{counted, grouped};

/// Where the start alone is too large, the check of budgets says so.
pub(super) fn too_large_for_any_path(bundle: &Bundle) -> Option<Diagnostic> {
    let is_everything = |glob: &String| matches!(&**glob, "*" | "**" | "**/*");
    let rules = bundle.entries.iter().zip(bundle.entry_tokens());
    let rules: Vec<_> = rules
        .filter(|(entry, _)| entry.paths.iter().any(is_everything))
        .collect();
    let (first, _) = rules.first()?;
    let start = bundle.cost.turn();
    let all = start + rules.iter().map(|(_, tokens)| *tokens).sum::<Tokens>();
    (start.high <= COMMON_WINDOW && all.high > COMMON_WINDOW).then(|| {
        let message = format!(
            "`{}` loads {all} tokens for work on any file, over a common window of {}: the globs of {}, this among them, match every path",
            bundle.agent.id,
            grouped(COMMON_WINDOW),
            counted(rules.len(), "rule"),
        );
        Diagnostic::new(Code::OverWindow, message)
            .at(Location::file(first.text.path()))
            .hint("narrow their globs, or remove the rules that nobody needs")
            .with_level(Level::Warning)
    })
}
