//! Text that is plainly not what its author wrote: a merge conflict, a pointer, or data that is
//! cut.

use std::ops::Range;

use serde::de::IgnoredAny;

use crate::catalog::layout::InputFolder;
use crate::catalog::{Catalog, Format};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::markdown::regions;
use crate::parallel;
use crate::text::csv::Table;
use crate::text::numbers::counted;
use crate::text::source::Source;
use crate::yaml;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";

struct Body<'a> {
    source: &'a Source,
    span: Range<usize>,
    format: Option<Format>,
    /// It lies in a coding tool's skill, where it may be a template or a script about conflicts.
    is_sample: bool,
}

pub(super) fn damaged_texts(catalog: &Catalog) -> Vec<Diagnostic> {
    let body = |source, span: &Range<usize>, format| Body {
        source,
        span: span.clone(),
        format: Some(format),
        is_sample: false,
    };
    let mut bodies = Vec::new();
    for document in catalog.documents() {
        // A tool takes its files as text, whatever their endings say.
        let format = if document.origin.is_ours() {
            document.format
        } else {
            Format::Txt
        };
        bodies.extend(
            document
                .texts()
                .map(|text| body(&text.source, &text.body_span, format)),
        );
    }
    for (file, proposal) in catalog.waiting_proposals() {
        bodies.push(body(
            &proposal.source,
            &proposal.body_span,
            catalog.file(file).format,
        ));
    }
    for agent in catalog
        .agents
        .iter()
        .filter(|agent| agent.origin.tool().is_some())
    {
        let source = catalog.manifests.get(&agent.path);
        bodies.extend(source.map(|source| body(source, &(0..source.text.len()), Format::Md)));
    }
    for skill in &catalog.skills {
        bodies.extend(
            skill
                .texts()
                .map(|text| body(&text.source, &text.body_span, Format::Md)),
        );
        bodies.extend(skill.files.iter().map(|file| Body {
            source: &file.source,
            span: file.source.body_from(0),
            format: Format::of_path(&file.name),
            is_sample: !InputFolder::Skills.holds(&file.source.path),
        }));
    }
    let images = catalog
        .images
        .iter()
        .filter(|(_, image)| image.bytes.starts_with(LFS_POINTER.as_bytes()));
    let mut found = parallel::flat_map(&bodies, Body::damage);
    found.extend(images.map(|(path, _)| lfs_pointer().at(Location::file(path))));
    found
}

impl Body<'_> {
    fn damage(&self) -> Option<Diagnostic> {
        let text = &self.source.text[self.span.clone()];
        let found = if text.starts_with(LFS_POINTER) {
            lfs_pointer().at(self.line_at(0))
        } else if let Some(at) = conflict_marker(text, self.format) {
            Diagnostic::new(Code::MergeConflict, "a merge conflict was left in this text")
                .at(self.line_at(at))
                .hint("keep one side, and delete the lines that git added; put an example in a code block")
        } else {
            self.invalid_data(text).filter(|_| !text.is_empty())?
        };
        Some(if self.is_sample {
            found.with_level(Level::Warning)
        } else {
            found
        })
    }

    fn invalid_data(&self, text: &str) -> Option<Diagnostic> {
        let (at, problem) = match self.format? {
            Format::Json => {
                let error = serde_json::from_str::<IgnoredAny>(text).err()?;
                let above = text
                    .split_inclusive('\n')
                    .take(error.line().saturating_sub(1));
                let problem = error.to_string();
                let (problem, _) = problem.split_once(" at line").unwrap_or((&problem, ""));
                (above.map(str::len).sum(), problem.to_owned())
            }
            Format::Yaml => yaml::syntax_error(text)?,
            Format::Csv => return self.invalid_table(&Table::new(text)),
            Format::Md | Format::Txt => return None,
        };
        Some(self.invalid(at, &problem))
    }

    fn invalid_table(&self, table: &Table<'_>) -> Option<Diagnostic> {
        if let Some(at) = table.unclosed_row() {
            return Some(self.invalid(at, "a quote in this row is never closed"));
        }
        let rows = || table.rows().skip(table.title_rows);
        let ragged = |at, cells| {
            let problem = format!(
                "this row has {}, and the heading has {}",
                counted(cells, "cell"),
                table.width
            );
            self.invalid(at, &problem)
        };
        let long = rows().find(|(_, row)| {
            row.iter()
                .skip(table.width)
                .any(|cell| !cell.trim().is_empty())
        });
        // A row of one cell is a caption, and a short row may only leave its last cells out.
        let short = || rows().find(|(_, row)| (2..table.width).contains(&row.len()));
        (long.map(|(at, row)| ragged(at, row.len())))
            .or_else(|| short().map(|(at, row)| ragged(at, row.len()).with_level(Level::Warning)))
    }

    fn invalid(&self, at: usize, problem: &str) -> Diagnostic {
        let format = self
            .format
            .map_or("", |format| format.into_str())
            .to_uppercase();
        Diagnostic::new(Code::InvalidData, format!("this is not valid {format}: {problem}"))
            .at(self.line_at(at))
            .hint("mend it; if it is meant like this, write `checks: {invalid-data: off}` in its settings")
    }

    fn line_at(&self, at: usize) -> Location {
        Location::span(self.source, self.span.start + at..self.span.end)
    }
}

fn lfs_pointer() -> Diagnostic {
    Diagnostic::new(
        Code::LfsPointer,
        "this is a Git LFS pointer, not the file that it stands for",
    )
    .hint("run `git lfs pull`; in CI, check out with LFS turned on")
}

/// A line of `=======` alone underlines a heading, so only the two outer markers count.
fn conflict_marker(text: &str, format: Option<Format>) -> Option<usize> {
    let is_marker = |&at: &usize| {
        let mut rests = ["<<<<<<<", ">>>>>>>"]
            .iter()
            .filter_map(|it| text[at..].strip_prefix(it));
        (at == 0 || text[..at].ends_with('\n'))
            && rests.any(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
    };
    let mut markers =
        Vec::from_iter(memchr::memchr2_iter(b'<', b'>', text.as_bytes()).filter(is_marker));
    if !markers.is_empty() && matches!(format, Some(Format::Md | Format::Txt)) {
        let code = regions::code_blocks(text);
        markers.retain(|at| !regions::holds(&code, *at));
    }
    markers.first().copied()
}
