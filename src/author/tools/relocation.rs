//! Keeps the links and imports of a text that moves.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::coding_tools::imports::{self, Dialect};
use crate::coding_tools::{self};
use crate::export::rewrite;
use crate::files::Files;
use crate::name::ProjectPath;
use crate::text::replaced;
use crate::text::source::Source;

/// The new path of each file that moves.
pub(super) type Moves = HashMap<ProjectPath, ProjectPath>;

/// Whether a tool loads the file at `path` for its name or its place.
pub(super) fn is_guide_or_rule(path: &ProjectPath) -> bool {
    coding_tools::is_guide(path) || coding_tools::home_of_rule(path).is_some()
}

/// The folder that the file at `path` speaks for, which is the one above a tool's own.
pub(super) fn home(path: &ProjectPath) -> &str {
    let folder = path.folder();
    let own = [".claude/", ".github/"]
        .iter()
        .find_map(|it| folder.strip_suffix(it));
    coding_tools::home_of_rule(path).or(own).unwrap_or(folder)
}

/// `body` of the file at `from`, with its links as they have to be in the file at `to`.
pub(super) fn relinked(
    files: &Files,
    body: &str,
    from: &ProjectPath,
    to: &ProjectPath,
    moves: &Moves,
) -> String {
    rewrite::readdressed(body, |address| {
        let raw = Some(&*address.target.path).filter(|it| !it.starts_with('/'))?;
        let literal = from.resolve(raw)?;
        // Rules often link from the top of the repository, where the model works.
        let is_from_home = is_guide_or_rule(from) && files.locate(&literal).is_none();
        let target = ProjectPath::from(home(from))
            .resolve(raw)
            .filter(|_| is_from_home)
            .unwrap_or(literal);
        let is_carried = !is_guide_or_rule(from)
            && from.file_name() == to.file_name()
            && stays_in_skill(files, from, &target);
        let way = to.way_to(moves.get(&target).unwrap_or(&target))
            + if raw.ends_with('/') { "/" } else { "" };
        (!is_carried && !way.is_empty()).then_some(way)
    })
}

fn stays_in_skill(files: &Files, from: &ProjectPath, target: &ProjectPath) -> bool {
    let skill = from.folders().find(|it| {
        files
            .file(format!("{it}{}", coding_tools::SKILL_FILE))
            .is_some()
    });
    skill.is_some_and(|folder| target.join("").starts_with(folder))
}

/// `body` of the guide or rule at `from`, with its imports as they have to be in the file at `to`.
/// An import of another guide or rule goes, since the source of that says which tools get it.
pub(super) fn reimported(
    files: &Files,
    body: &str,
    from: &ProjectPath,
    to: &ProjectPath,
) -> String {
    let edits = imports::of_files(files, from, body, Dialect::Claude)
        .into_iter()
        .filter_map(|import| -> Option<(Range<usize>, String)> {
            let target = files
                .file(imports::resolve(from, import.bare_path())?)?
                .real;
            Some(match import.own_line(body) {
                _ if !is_guide_or_rule(&target) => {
                    (import.bare_span(body), imports::of(to, &target))
                }
                Some(line) => (line, String::new()),
                None => (import.bare_span(body), format!("`{target}`")),
            })
        });
    replaced(body, edits).trim_matches('\n').to_owned()
}

/// The files that `body` of the file at `from` imports at any depth, for a tool of one of `dialects`.
pub(super) fn imported(
    files: &Files,
    body: &str,
    from: &ProjectPath,
    dialects: &[Dialect],
) -> Vec<ProjectPath> {
    let (mut all, first) = (Vec::new(), Arc::new(Source::new(from, body.to_owned())));
    imports::walk(files, [first], dialects, |source, import| {
        let file = files.file(imports::resolve(&source.path, import.bare_path())?)?;
        if all.contains(&file.real) {
            return None;
        }
        all.push(file.real.clone());
        if is_guide_or_rule(&file.real) {
            return None;
        }
        let text = files.source(&file).ok()?.text;
        Some(Source::new(file.real, text))
    });
    all
}
