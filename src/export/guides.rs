//! Writes what is loaded for all work in a folder, or in the whole repository.

use std::collections::BTreeMap;

use super::layout::{self, CLAUDE_GUIDE, CLAUDE_ONLY_GUIDE, GEMINI_GUIDE, SHARED_GUIDE};
use super::plan::{Draft, Piece};
use super::reach::Extent;
use super::{rewrite, rules};
use crate::catalog::CodingTool::{self, Careti, ClaudeCode, Codex, Copilot, Cursor, GeminiCli};
use crate::catalog::Package;
use crate::catalog::layout::is_project_input;
use crate::coding_tools::imports::{self, Dialect};
use crate::coding_tools::{careti, codex, exported, gemini_cli, rule_folders};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;

/// Claude Code follows an import here even where a `CLAUDE.md` or a `CLAUDE.local.md` hides
/// `AGENTS.md`. In a `CLAUDE.md`, Copilot would follow it too, and send the text twice.
const CLAUDE_BRIDGE: &str = ".claude/rules/katalog.md";
/// The two markers of a block take fewer bytes than this.
const MARKERS: usize = 256;

struct Folder<'d, 'a> {
    draft: &'d mut Draft<'a>,
    /// It is empty, or ends in `/`.
    path: &'d str,
}

pub(super) fn add(draft: &mut Draft<'_>, pieces: Vec<Piece>) {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for piece in pieces.iter().filter(|it| !it.body.trim().is_empty()) {
        if let Extent::Folder(folder) = &piece.reach.extent {
            by_folder.entry(&**folder).or_default().push(piece);
        }
    }
    let guide = layout::guide(draft);
    for (path, pieces) in &by_folder {
        let mut folder = Folder { draft, path };
        if !folder.holds_sources(&pieces[0].source) {
            folder.add_all(guide, pieces);
        }
    }
    if draft.plan.tools.contains(&Codex) {
        raise_limit_of_codex(draft, by_folder.into_keys());
    }
}

impl Folder<'_, '_> {
    fn add_all(&mut self, guide: &str, pieces: &[&Piece]) {
        // Only `AGENTS.md` reaches Codex, and below the top it alone reaches Careti.
        let (shared, apart): (Vec<&Piece>, Vec<_>) = pieces.iter().partition(|it| {
            it.is_for_all
                || it.reach.tools.contains(&Codex)
                || (it.reach.tools.contains(&Careti) && !self.path.is_empty())
        });
        let is_for = |tool| shared.iter().any(|it| it.reach.tools.contains(&tool));
        shared
            .iter()
            .for_each(|piece| self.add_to(guide, piece, is_for(GeminiCli)));
        if guide == SHARED_GUIDE {
            if is_for(GeminiCli) && !self.gemini_loads_shared_guide() {
                self.draft.add_to_block(
                    &self.join(GEMINI_GUIDE),
                    &self.draft.agent.path,
                    format!("@{SHARED_GUIDE}"),
                );
            }
            if is_for(ClaudeCode) {
                let (manifest, way) = (
                    &self.draft.agent.path,
                    ProjectPath::from(CLAUDE_BRIDGE).way_to(SHARED_GUIDE),
                );
                self.draft.add_file(
                    &self.join(CLAUDE_BRIDGE),
                    manifest,
                    format!("{}\n\n@{way}\n", exported::notice(manifest)),
                );
            }
            if is_for(Codex) {
                self.keep_guide_of_codex();
            }
        }
        apart.iter().for_each(|piece| self.add_apart(piece));
        let is_hidden = ["", self.path].iter().any(|folder| {
            [CLAUDE_GUIDE, CLAUDE_ONLY_GUIDE].iter().any(|name| {
                let path = format!("{folder}{name}");
                self.draft.plan.blocks.contains_key(&*path)
                    || layout::has_handwritten(self.draft.files, &path)
            })
        });
        let is_unwanted = !shared.is_empty()
            && self.draft.plan.tools.contains(&ClaudeCode)
            && !is_for(ClaudeCode);
        if is_unwanted && !is_hidden && layout::may_hide(self.draft, self.path) {
            let note =
                "<!-- This file keeps Claude Code from an AGENTS.md that is for other tools. -->";
            self.draft.add_to_block(
                &self.join(CLAUDE_ONLY_GUIDE),
                &self.draft.agent.path,
                note.to_owned(),
            );
        }
    }

    /// Writes a text that is for some tools only, where the fewest others read it.
    fn add_apart(&mut self, piece: &Piece) {
        let mut left = piece.reach.tools.clone();
        let is_for_its_readers = [Copilot, Cursor]
            .iter()
            .all(|it| left.contains(it) || !self.draft.plan.tools.contains(it));
        if left.contains(&ClaudeCode)
            && !left.contains(&GeminiCli)
            && is_for_its_readers
            && layout::may_hide(self.draft, self.path)
        {
            self.add_to(CLAUDE_GUIDE, piece, false);
            left.retain(|it| ![ClaudeCode, Copilot, Cursor].contains(it));
        }
        if left.remove(&GeminiCli) {
            // Copilot reads both files, but follows no import in `GEMINI.md`.
            if left.remove(&ClaudeCode) {
                let rule = self.add_rule(piece, ClaudeCode);
                self.draft.add_to_block(
                    &self.join(GEMINI_GUIDE),
                    &piece.source,
                    format!("@./{}", &rule[self.path.len()..]),
                );
            } else {
                self.add_to(GEMINI_GUIDE, piece, true);
            }
            left.remove(&Copilot);
        }
        if left.contains(&ClaudeCode) {
            left.remove(&Copilot);
        }
        left.into_iter()
            .for_each(|tool| _ = self.add_rule(piece, tool));
    }

    fn add_rule(&mut self, piece: &Piece, tool: CodingTool) -> ProjectPath {
        let shelf = rule_folders(tool).first().copied().unwrap_or(careti::RULES);
        rules::add(self.draft, piece, self.path, shelf, &[])
    }

    fn add_to(&mut self, guide: &str, piece: &Piece, is_for_gemini: bool) {
        let path = self.join(guide);
        let text = rewrite::with_fence_closed(&self.draft.text_at(piece, &path, is_for_gemini));
        self.draft.add_to_block(&path, &piece.source, text);
    }

    /// Codex reads one guide in a folder. Where `AGENTS.md` would take the place of one with a
    /// fallback name, an override holds both.
    fn keep_guide_of_codex(&mut self) {
        let (files, shared, own) = (
            self.draft.files,
            self.join(SHARED_GUIDE),
            self.join(codex::OVERRIDE),
        );
        if layout::has_handwritten(files, &own) {
            let hidden = Diagnostic::new(
                Code::NotExported,
                "this hides `AGENTS.md` from Codex, and so all that is exported into it",
            );
            return self.draft.report(
                hidden
                    .at(Location::file(own))
                    .hint("move its text into `AGENTS.md`"),
            );
        }
        let is_shared = |path: &ProjectPath| {
            let real = files.real_path(path);
            self.draft.is_shared(path)
                && !is_project_input(&real)
                && real != files.real_path(&shared)
        };
        let fallback = codex::fallbacks(files)
            .iter()
            .map(|name| self.join(name))
            .find(|it| layout::has_handwritten(files, it));
        if let Some(fallback) =
            fallback.filter(|it| !layout::has_handwritten(files, &shared) && is_shared(it))
        {
            let texts = self
                .draft
                .plan
                .blocks
                .get(&files.real_path(&shared))
                .cloned()
                .unwrap_or_default();
            self.draft.add_to_block(
                &own,
                &fallback,
                layout::handwritten(files, &fallback).trim().to_owned(),
            );
            texts
                .into_iter()
                .for_each(|(source, text)| self.draft.add_to_block(&own, &source, text));
        }
    }

    fn gemini_loads_shared_guide(&self) -> bool {
        let files = self.draft.files;
        let real = |name: &str| files.real_path(&self.join(name.trim_start_matches("./")));
        let imports = imports::find(
            &layout::handwritten(files, &self.join(GEMINI_GUIDE)),
            Dialect::Gemini,
        );
        let mut loaded = imports.iter().map(|it| &*it.path).chain([GEMINI_GUIDE]);
        gemini_cli::is_set_to_load(files, SHARED_GUIDE)
            || loaded.any(|name| real(name) == real(SHARED_GUIDE))
    }

    /// A guide among the sources would be read as one more source.
    fn holds_sources(&mut self, source: &ProjectPath) -> bool {
        let guide = self.draft.files.real_path(&self.join(SHARED_GUIDE));
        let is_input = is_project_input(&guide) && !self.draft.catalog.settings.excludes(&guide);
        let is_refused = !self.path.is_empty() && (is_input || guide.top() == Package::FOLDER);
        if is_refused {
            let refused = Diagnostic::new(
                Code::InvalidExport,
                format!(
                    "this is a guide for `{}`, where katalog reads its own sources",
                    self.path
                ),
            );
            let hint = format!(
                "scope it with `paths`, or add `exclude: [{}]` to katalog.yaml if that folder is not katalog's",
                guide.top()
            );
            self.draft
                .report(refused.at(Location::file(source)).hint(hint));
        }
        is_refused
    }

    fn join(&self, name: &str) -> ProjectPath {
        ProjectPath::from(name).within(self.path)
    }
}

/// Codex has one limit for all the guides from the top down to a folder.
fn raise_limit_of_codex<'f>(draft: &mut Draft<'_>, folders: impl Iterator<Item = &'f str>) {
    let size_of = |path: String| {
        let texts = draft
            .plan
            .blocks
            .get(&draft.files.real_path(&path.as_str().into()))
            .into_iter()
            .flatten();
        layout::handwritten(draft.files, &path).len()
            + texts
                .map(|(_, text)| text.len() + "\n\n".len())
                .sum::<usize>()
    };
    let size_in = |folder: &str| {
        size_of(format!("{folder}{SHARED_GUIDE}"))
            .max(size_of(format!("{folder}{}", codex::OVERRIDE)))
            + MARKERS
    };
    let chains = folders.map(|folder| {
        let guide = ProjectPath::from(SHARED_GUIDE).within(folder);
        (
            guide.folders().chain([""]).map(size_in).sum::<usize>(),
            guide,
        )
    });
    let is_set =
        || layout::handwritten(draft.files, codex::SETTINGS).contains(codex::MOST_BYTES_KEY);
    let Some((size, guide)) = chains
        .max()
        .filter(|(size, _)| *size > codex::MOST_BYTES && !is_set())
    else {
        return;
    };
    let limit = size.next_multiple_of(codex::MOST_BYTES) + codex::MOST_BYTES;
    draft.add_to_block(
        &codex::SETTINGS.into(),
        &draft.agent.path,
        format!("{} = {limit}", codex::MOST_BYTES_KEY),
    );
    let message = format!(
        "Codex reads all of this only in a project that its user trusts, as `{}` has to raise its limit",
        codex::SETTINGS
    );
    draft.report(
        Diagnostic::new(Code::ToolLimit, message)
            .at(Location::file(guide))
            .hint("link what only some tasks need"),
    );
}
