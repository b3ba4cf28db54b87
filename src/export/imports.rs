//! Puts the text of each `@path` import beside its importer, since not every tool follows imports.

use std::collections::{HashMap, HashSet};

use super::plan::{Draft, Piece};
use super::reach::{Extent, Reach};
use crate::catalog::layout::is_project_input;
use crate::catalog::{Catalog, Format, Package};
use crate::coding_tools::imports::{self, Dialect, Import};
use crate::coding_tools::{self, exported, front_matter};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::markdown;
use crate::name::{self, ProjectPath};
use crate::text::replaced;

/// `pieces` with all that they import. A text that comes by several ways is there once.
pub(super) fn followed(draft: &mut Draft<'_>, pieces: Vec<Piece>) -> Vec<Piece> {
    let sources = HashSet::<_>::from_iter(pieces.iter().map(|it| it.source.clone()));
    let mut all = Vec::new();
    for piece in pieces {
        follow(draft, piece, &mut HashSet::new(), &mut all);
    }
    let mut places = HashMap::new();
    let mut by_source = Vec::<Vec<Piece>>::new();
    // A rule may repeat for one tool what a guide imports for another.
    let mut twins = HashMap::new();
    let is_imported = |piece: &Piece| !sources.contains(&piece.source);
    for piece in all
        .iter()
        .filter(|it| !is_imported(it) && it.reach.extent != Extent::OnDemand)
    {
        twins.entry(&piece.body).or_insert(piece);
    }
    for piece in &all {
        let twin = twins
            .get(&piece.body)
            .filter(|_| is_imported(piece) && !markdown::may_link_locally(&piece.body));
        let piece = Piece {
            reach: piece.reach.clone(),
            is_for_all: piece.is_for_all,
            ..(*twin.unwrap_or(&piece)).clone()
        };
        let place = *places
            .entry(piece.source.clone())
            .or_insert(by_source.len());
        by_source.resize_with(by_source.len().max(place + 1), Vec::new);
        by_source[place].push(piece);
    }
    let merged = by_source.into_iter().flat_map(|same| {
        let is_for_all = same.iter().any(|it| it.is_for_all);
        let reaches = Reach::merged(same.iter().map(|it| it.reach.clone()));
        reaches.into_iter().map(move |reach| Piece {
            reach,
            is_for_all,
            ..same[0].clone()
        })
    });
    merged.collect()
}

fn follow(
    draft: &mut Draft<'_>,
    mut piece: Piece,
    seen: &mut HashSet<ProjectPath>,
    all: &mut Vec<Piece>,
) {
    if !seen.insert(piece.source.clone()) {
        return;
    }
    if piece.format != Format::Md || piece.reach.extent == Extent::OnDemand {
        return all.push(piece);
    }
    let (mut edits, mut imported) = (Vec::new(), Vec::new());
    for import in imports::of_files(draft.files, &piece.source, &piece.body, Dialect::Claude) {
        let line = import.own_line(&piece.body);
        match target(draft, &piece, &import) {
            Some(text) => {
                let mention = (import.bare_span(&piece.body), format!("`{}`", text.source));
                edits.push(line.map_or(mention, |line| (line, String::new())));
                imported.push(text);
            }
            // Within a sentence, a name such as `@notes.md` may be only an example.
            None if line.is_some() && import.looks_like_a_file()
                || import.path.starts_with("../") =>
            {
                let lost = Diagnostic::new(
                    Code::BrokenImport,
                    format!("no tool gets what `@{}` imports", import.bare_path()),
                );
                let hint = "name a file from the folder of this one; a guide and a file that is ignored, personal or restricted stay out";
                draft.report(lost.at(Location::file(&piece.source)).hint(hint));
            }
            None => {}
        }
    }
    if !edits.is_empty() {
        piece.body = replaced(&piece.body, edits.into_iter())
            .trim_matches('\n')
            .to_owned();
    }
    all.extend((imported.is_empty() || !piece.body.is_empty()).then_some(piece));
    imported
        .into_iter()
        .for_each(|it| follow(draft, it, seen, all));
}

/// A text that another one imports.
pub struct Imported {
    pub path: ProjectPath,
    slug: String,
    pub format: Format,
    pub body: String,
}

/// What `import` in `body` of the file `importer` brings, if everyone may read that. A package
/// imports only its own files. `is_shared` tells that of a file which is no source.
pub fn imported(
    catalog: &Catalog,
    files: &Files,
    (importer, body): (&ProjectPath, &str),
    import: &Import,
    is_shared: impl Fn(&ProjectPath) -> bool,
) -> Option<Imported> {
    let (_, file) = import.target(files, importer, body)?;
    let package = |path: &str| catalog.package_of(path).map(|it| &it.name);
    if importer.top() == Package::FOLDER && package(importer) != package(&file.real) {
        return None;
    }
    let is_source = |path: &ProjectPath| is_project_input(path) && !catalog.settings.excludes(path);
    let document = catalog.document_at(&file.real);
    let (slug, format, body) = match document.filter(|it| !it.origin.is_named_by_path()) {
        Some(it) if it.access.is_restricted() || !it.enabled => return None,
        Some(it) => {
            let text = it.texts().find(|text| *text.path() == file.real)?;
            // The comments in a docs page are not for its readers.
            (
                it.slug.clone(),
                it.format,
                text.published().text().to_owned(),
            )
        }
        None if coding_tools::is_guide(&file.real)
            || is_source(&file.path)
            || is_source(&file.real)
            || !is_shared(&file.path) =>
        {
            return None;
        }
        None => {
            let (source, format) = (
                files.source(&file).ok()?,
                coding_tools::format_of(&file.real),
            );
            let start = if format == Format::Md {
                front_matter::read(&source.text).body_start
            } else {
                0
            };
            (
                format!("imported/{}", name::slug(&file.real.replace('.', "-"))),
                format,
                source.text[source.body_from(start)].to_owned(),
            )
        }
    };
    (!body.starts_with(exported::NOTICE)).then_some(Imported {
        path: file.real,
        slug,
        format,
        body,
    })
}

fn target(draft: &Draft<'_>, importer: &Piece, import: &Import) -> Option<Piece> {
    let text = imported(
        draft.catalog,
        draft.files,
        (&importer.source, &importer.body),
        import,
        |it| draft.is_shared(it),
    )?;
    Some(Piece {
        source: text.path,
        slug: text.slug,
        description: None,
        format: text.format,
        body: text.body,
        reach: importer.reach.clone(),
        ..*importer
    })
}
