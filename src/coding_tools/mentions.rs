//! Finds the paths in a guide or a rule that do not lead where their author means.

use std::ops::Range;

use super::file::File;
use super::imports::{self, Dialect, Import};
use super::loader::{Loader, When};
use crate::catalog::Format;
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::regions;
use crate::name::ProjectPath;

/// A file's name is looked for in so many words after an `@`.
const MOST_WORDS: usize = 6;

impl Loader<'_> {
    pub fn check_mentions(&mut self) {
        let loaded = self
            .loads
            .iter()
            .filter(|it| it.when != When::Never && it.file.format == Format::Md);
        let own = loaded
            .map(|it| &it.file)
            .filter(|it| it.handwritten.is_some());
        let found = Vec::from_iter(own.flat_map(|file| {
            self.spaced_imports(file)
                .into_iter()
                .chain(self.moved_paths(file))
        }));
        self.diagnostics.extend(found);
    }

    /// Every tool ends an import at the first space.
    fn spaced_imports(&self, file: &File) -> Vec<Diagnostic> {
        let body = file.text.body();
        let is_there = |raw: &str| {
            imports::resolve(file.path(), raw)
                .is_some_and(|it| self.repository.has(&it) && !self.repository.is_withheld(&it))
        };
        let meant = |import: &Import| {
            let line = body[import.span.start + '@'.len_utf8()..].lines().next()?;
            let ends = line
                .match_indices(' ')
                .map(|(at, _)| at)
                .chain([line.len()]);
            let mut longer = ends
                .take(MOST_WORDS)
                .map(|end| line[..end].trim_end_matches(imports::CLOSING_SIGNS));
            longer
                .find(|it| is_there(it))
                .filter(|_| !is_there(import.bare_path()))
        };
        imports::find_if(body, Dialect::Claude, |it| meant(it).is_some())
            .into_iter()
            .filter_map(|import| {
                let (start, meant) = (import.span.start + '@'.len_utf8(), meant(&import)?);
                let skipped = Diagnostic::new(
                    Code::BrokenImport,
                    format!("an import ends at the first space, so no tool loads `{meant}`"),
                );
                let hint = "rename it without spaces; Claude Code also takes a `\\` before each";
                Some(
                    skipped
                        .at(file.text.in_body(import.span.start..start + meant.len()))
                        .hint(hint),
                )
            })
            .collect()
    }

    /// Many paths in backticks are examples. One counts as moved only if a single file has its name,
    /// and the two paths have a folder in common.
    fn moved_paths(&self, file: &File) -> Vec<Diagnostic> {
        let (body, repository) = (file.text.body(), self.repository);
        let moved = |span: Range<usize>| {
            let written = ProjectPath::from(body[span.clone()].trim_start_matches("./"));
            let is_there = |path: Option<ProjectPath>| {
                path.is_none_or(|it| repository.files.locate(&it).is_some())
            };
            if is_there(Some(written.clone())) || is_there(file.path().resolve(&written)) {
                return None;
            }
            let [now] = repository.with_name(written.file_name()) else {
                return None;
            };
            let is_related = written
                .folder()
                .split_terminator('/')
                .any(|part| now.folder().split('/').any(|it| it == part));
            (is_related && !now.ends_with(&*written) && !repository.is_withheld(now)).then(|| {
                Diagnostic::new(Code::BrokenLink, format!("there is no file `{written}`"))
                    .at(file.text.in_body(span))
                    .about(now)
                    .hint(format!("if it has moved, write `{now}`"))
            })
        };
        let mut paths = Vec::from_iter(
            paths_in_backticks(body).filter_map(|span| Some((span.start, moved(span)?))),
        );
        if !paths.is_empty() {
            let code = regions::fenced_blocks(body);
            paths.retain(|(start, _)| !regions::holds(&code, *start));
        }
        paths.into_iter().map(|(_, found)| found).collect()
    }
}

fn paths_in_backticks(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_path = |word: &str| {
        word.rsplit_once('/')
            .is_some_and(|(_, name)| name.contains('.'))
            && !word.starts_with('/')
            && word
                .chars()
                .all(|it| it.is_alphanumeric() || "-_./".contains(it))
    };
    let starts = text.match_indices('`').map(|(at, _)| at + 1);
    starts
        .filter_map(|start| Some(start..start + text[start..].find('`')?))
        .filter(move |span| is_path(&text[span.clone()]))
}
