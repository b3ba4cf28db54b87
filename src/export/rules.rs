//! Writes rules, and the lines that point to them for the tools that have none.

use std::collections::BTreeSet;

use super::layout;
use super::plan::{Draft, Overlap, Piece};
use super::reach::{Extent, Reach};
use super::rewrite::quoted;
use crate::catalog::{CodingTool, Format};
use crate::coding_tools::{Shelf, exported, portable_glob, rule_folders};
use crate::files::Kind;
use crate::language::Language;
use crate::name::ProjectPath;

#[derive(Default)]
pub(super) struct Pointers {
    lines: Vec<String>,
    /// The tools that need them.
    tools: BTreeSet<CodingTool>,
}

pub(super) fn add_scoped(
    draft: &mut Draft<'_>,
    piece: &Piece,
    paths: &[String],
    pointers: &mut Pointers,
) {
    let is_folder = |glob: &str| {
        matches!(draft.files.locate(&glob.into()), Some((Kind::Folder, _))) && !glob.ends_with('/')
    };
    let globs = Vec::from_iter(paths.iter().map(|glob| {
        if is_folder(glob) {
            format!("{glob}/**/*")
        } else {
            portable_glob(glob)
        }
    }));
    for shelf in layout::cover(draft, &piece.reach.tools, rule_folders) {
        add(draft, piece, "", shelf, &globs);
    }
    let without_globs = Vec::from_iter(
        piece
            .reach
            .tools
            .iter()
            .filter(|tool| rule_folders(**tool).is_empty()),
    );
    if !without_globs.is_empty() {
        pointers
            .lines
            .push(format!("- `{}`: `{}`", globs.join("`, `"), piece.source));
        pointers.tools.extend(without_globs);
    }
}

/// Writes `piece` as a rule in `folder`, and gives its path. Without globs, it is for all work there.
pub(super) fn add(
    draft: &mut Draft<'_>,
    piece: &Piece,
    folder: &str,
    shelf: Shelf,
    globs: &[String],
) -> ProjectPath {
    let (home, ending) = shelf;
    let is_of = |tool| rule_folders(tool).first() == Some(&shelf);
    let mut settings = match globs {
        [] if is_of(CodingTool::Cursor) => "alwaysApply: true\n".to_owned(),
        _ if is_of(CodingTool::Cursor) => {
            format!("globs: {}\nalwaysApply: false\n", globs.join(", "))
        }
        [] if is_of(CodingTool::Copilot) => "applyTo: \"**\"\n".to_owned(),
        _ if is_of(CodingTool::Copilot) => format!("applyTo: {}\n", quoted(&globs.join(","))),
        [] => String::new(),
        _ => globs.iter().fold("paths:\n".to_owned(), |list, glob| {
            format!("{list}  - {}\n", quoted(glob))
        }),
    };
    // Copilot lists each scoped rule at the start, with its description.
    let is_listed = !globs.is_empty()
        && piece.reach.tools.contains(&CodingTool::Copilot)
        && !is_of(CodingTool::Cursor);
    settings.extend(
        piece
            .description
            .iter()
            .filter(|_| is_listed)
            .map(|it| format!("description: {}\n", quoted(it))),
    );
    let front_matter = if settings.is_empty() {
        settings
    } else {
        format!("---\n{settings}---\n")
    };
    let path = ProjectPath::from(format!("{folder}{home}katalog/{}{ending}", piece.slug));
    let is_for_gemini = globs.is_empty() && piece.reach.tools.contains(&CodingTool::GeminiCli);
    let body = draft.text_at(piece, &path, is_for_gemini);
    draft.add_file(
        &path,
        &piece.source,
        format!(
            "{front_matter}{}\n\n{body}\n",
            exported::notice(&piece.source)
        ),
    );
    path
}

impl Pointers {
    /// The text for the guide, if any tool needs it.
    pub fn finish(self, draft: &mut Draft<'_>) -> Option<Piece> {
        if self.lines.is_empty() {
            return None;
        }
        let body = format!(
            "{}\n\n{}",
            pointer_heading(&draft.agent.languages[0]),
            self.lines.join("\n")
        );
        draft.plan.overlaps.push(Overlap {
            tools: draft.plan.tools.difference(&self.tools).copied().collect(),
            what: "the lines that point tools without globs to the rules",
            text: body.clone(),
        });
        Some(Piece {
            source: draft.agent.path.clone(),
            slug: draft.agent.slug.clone(),
            description: None,
            format: Format::Txt,
            body,
            reach: Reach {
                extent: Extent::ALWAYS,
                tools: self.tools,
            },
            is_for_all: true,
        })
    }
}

fn pointer_heading(language: &Language) -> &'static str {
    match language.primary() {
        "de" => {
            "Bevor du an Dateien arbeitest, auf die eines dieser Muster passt, lies die Regel dahinter, sofern du sie noch nicht kennst:"
        }
        "pl" => {
            "Zanim zajmiesz się plikami pasującymi do jednego z tych wzorców, przeczytaj podaną obok regułę, jeśli jeszcze jej nie znasz:"
        }
        _ => {
            "Before you work on files that match one of these patterns, read the rule beside it, unless you have it already:"
        }
    }
}
