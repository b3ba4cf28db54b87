//! Puts into each docs page the files that it includes, if all its readers may see them.

use std::sync::Arc;

use foldhash::HashMap;

use super::document_settings::ReadText;
use super::{Input, is_hidden, translations};
use crate::catalog::layout::{self, InputFolder};
use crate::catalog::{Access, Catalog, Format, Package, Settings, Text};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{InputFile, Walk};
use crate::markdown::includes::{self, Include, Piece};
use crate::markdown::{self, Dialect};
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::text::replaced;
use crate::text::source::Source;

const DEEPEST: usize = 8;
/// Files that include each other many times over would grow without end.
const MOST_BYTES: usize = 4 << 20;

/// A file that some page may include.
#[derive(Clone)]
struct Part {
    source: Arc<Source>,
    /// Where its text starts, after any front matter.
    start: usize,
    access: Access,
}

struct Library<'a> {
    input: &'a Input<'a>,
    catalog: &'a Catalog,
    /// Who may see each file that the catalogue was made from.
    inputs: HashMap<&'a ProjectPath, &'a Access>,
    parts: HashMap<ProjectPath, Option<Part>>,
}

/// One page, as far as it has been put together.
struct Assembly<'a> {
    page: &'a Text,
    access: &'a Access,
    /// The line of the page that is being added.
    line: usize,
    text: String,
    /// For each line of `text`, the line of the page that brought it.
    origins: Vec<usize>,
    parts: Vec<Arc<Source>>,
    bytes_read: usize,
}

pub(super) fn expand(input: &Input<'_>, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let texts = catalog
        .docs
        .iter()
        .enumerate()
        .flat_map(|(at, doc)| doc.texts().map(move |text| (at, doc, text)));
    let including =
        Vec::from_iter(texts.filter(|(.., text)| includes::may_include(text.uncommented())));
    if including.is_empty() {
        return;
    }
    let inputs = HashMap::from_iter(catalog.inputs().map(|it| (&it.source.path, it.access)));
    let mut library = Library {
        input,
        catalog,
        inputs,
        parts: HashMap::default(),
    };
    let mut pages = Vec::new();
    for (at, doc, page) in including {
        let mut assembly = Assembly {
            page,
            access: &doc.access,
            text: String::new(),
            origins: Vec::new(),
            parts: Vec::new(),
            bytes_read: 0,
            line: 0,
        };
        for (line, piece) in includes::pieces(page.uncommented()) {
            let mut found = Vec::new();
            assembly.line = line;
            assembly.add(
                piece,
                "",
                &mut vec![page.path().clone()],
                &mut library,
                &mut found,
            );

            diagnostics.extend(
                found
                    .into_iter()
                    .map(|(raw, it)| it.at(page.in_line(line, &raw))),
            );
        }
        let paths = assembly.parts.iter().map(|it| it.path.clone()).collect();
        assembly
            .parts
            .retain(|it| !library.inputs.contains_key(&it.path));
        pages.push((
            at,
            page.assembled(&assembly.text, assembly.origins, paths),
            assembly.parts,
        ));
    }
    diagnostics.extend(library.unrestricted_translations());
    for (at, text, parts) in pages {
        let doc = Arc::make_mut(&mut catalog.docs[at]);
        for source in parts {
            catalog
                .docs_parts
                .entry(source.path.clone())
                .or_insert((source, doc.access.clone()));
        }
        let mut texts = std::iter::once(&mut doc.original).chain(&mut doc.translations);
        if let Some(own) = texts.find(|it| it.path() == text.path()) {
            *own = Arc::new(text);
        }
    }
}

impl Assembly<'_> {
    /// `trail` has the page, and each file on the way from it to the one that holds `piece`. A
    /// finding comes with the path as it was typed.
    fn add(
        &mut self,
        piece: Piece<'_>,
        indent: &str,
        trail: &mut Vec<ProjectPath>,
        library: &mut Library<'_>,
        found: &mut Vec<(String, Diagnostic)>,
    ) {
        let include = match piece {
            Piece::Include(include) => include,
            Piece::Text(line) => {
                self.text
                    .extend([if line.is_empty() { "" } else { indent }, &line, "\n"]);
                self.origins.push(self.line);
                return;
            }
        };
        match self.included(&include, trail, library) {
            Ok((source, text)) => {
                let indent = [indent, include.indent].concat();
                trail.push(source.path.clone());
                self.parts.push(source);
                for (_, piece) in includes::pieces(&text) {
                    self.add(piece, &indent, trail, library, found);
                }
                trail.pop();
            }
            Err(diagnostic) => found.push((include.path.to_owned(), diagnostic)),
        }
    }

    fn included(
        &mut self,
        include: &Include<'_>,
        trail: &[ProjectPath],
        library: &mut Library<'_>,
    ) -> Result<(Arc<Source>, String), Diagnostic> {
        let raw = include.path;
        let broken =
            |message: String, hint: &str| Diagnostic::new(Code::BrokenLink, message).hint(hint);
        let from = trail.last().unwrap_or(self.page.path());
        let Part { source, start, access } = library.find(include, from, self.page).ok_or_else(|| {
            let hint = "write its path from the project's folder; a page cannot include settings, manifests, releases, or a file that is hidden or ignored";
            broken(format!("there is no file `{raw}` to include"), hint)
        })?;
        if !self.access.is_within(&access) {
            let restricted = Diagnostic::new(
                Code::RestrictedLink,
                format!(
                    "some who read this may not see `{}`, so it is not included",
                    source.path
                ),
            );
            return Err(restricted
                .about(&source.path)
                .hint("remove the line, or restrict this page alike"));
        }
        self.bytes_read += source.text.len().max(1024);
        if trail.len() > DEEPEST
            || self.bytes_read > MOST_BYTES
            || include.part.is_empty() && trail.contains(&source.path)
        {
            let message = format!(
                "`{raw}` includes itself, or files are included over {DEEPEST} deep or to over {} MiB",
                MOST_BYTES >> 20
            );
            return Err(broken(message, "take an include out"));
        }
        let is_markdown = Format::of_path(&source.path) == Some(Format::Md);
        // A part may start inside a comment, so comments go before it is cut out.
        let uncommented = is_markdown
            .then(|| markdown::without_comments(&source.text))
            .flatten();
        let lines = Vec::from_iter(uncommented.as_ref().unwrap_or(&source.text).lines());
        let wanted = includes::lines_of(&source.text, include.part).ok_or_else(|| {
            broken(
                format!("`{raw}` has no part `{}`", include.part),
                "name a section that it marks, or lines such as `3:7`",
            )
        })?;
        let first = source.text[..start].lines().count();
        let kept = wanted
            .into_iter()
            .filter(|&at| at >= first)
            .filter_map(|at| lines.get(at).copied());
        let text = Vec::from_iter(kept)
            .join("\n")
            .trim_matches('\n')
            .to_owned();
        let text = if include.is_import {
            readdressed(&text, &source.path, self.page.path())
        } else {
            text
        };
        Ok((source, text))
    }
}

/// `text` of the file `from`, with its links as they have to be written in `to`.
fn readdressed(text: &str, from: &ProjectPath, to: &ProjectPath) -> String {
    let addresses = markdown::addresses(text, Dialect::Page);
    let relative = addresses.iter().filter(|it| {
        !it.target.is_wiki && !it.target.path.is_empty() && !it.target.path.starts_with(['/', '@'])
    });
    replaced(
        text,
        relative.filter_map(|it| {
            Some((
                it.path_span(text),
                it.spelling(&to.way_to(&from.resolve(&it.target.path)?)),
            ))
        }),
    )
}

impl Library<'_> {
    /// The file that `include` in the file `from` names, in the language of `page` if there is one.
    fn find(&mut self, include: &Include<'_>, from: &ProjectPath, page: &Text) -> Option<Part> {
        let Self { catalog, .. } = *self;
        let places = catalog.places_of(include, from).into_iter();
        let mut versions = places.flat_map(|path| catalog.links.versions(&path, &page.language));
        versions.find_map(|path| {
            if !self.parts.contains_key(&path) {
                self.parts.insert(path.clone(), self.read(&path));
            }
            self.parts[&path].clone()
        })
    }

    fn read(&self, path: &ProjectPath) -> Option<Part> {
        const ANY: Walk = Walk {
            is_wanted: |_| true,
            is_reported: |_| false,
            most: usize::MAX,
        };
        let files = self.input.files;
        let file = files.file(path)?;
        // The walk leaves out what is ignored, and the output of a build.
        let is_listed = |path: &ProjectPath| {
            files
                .walk_among(
                    &ANY,
                    &|it, _| path.join("").starts_with(&*it.join("")),
                    &mut Vec::new(),
                )
                .iter()
                .any(|it| it.path == *path)
        };
        let [own, behind] =
            [&file.path, &file.real].map(|it| is_listed(it).then(|| self.access_to(it)).flatten());
        let access = own?.shared_with(&behind?);
        if Format::of_path(&file.real) == Some(Format::Md) {
            let text = self.markdown(&file).text;
            return Some(Part {
                start: text.body_span.start,
                source: text.source,
                access,
            });
        }
        Some(Part {
            source: Arc::new(files.source(&file).ok()?),
            start: 0,
            access,
        })
    }

    /// Gives `None` for a file that may name or repeat what is restricted, whoever may see it.
    fn access_to(&self, path: &ProjectPath) -> Option<Access> {
        let Self { input, catalog, .. } = self;
        let is_in_other_project = || {
            path.folders()
                .any(|it| input.files.file([it, Settings::FILE].concat()).is_some())
        };
        let is_closed = catalog.manifests.contains_key(path)
            || path.starts_with("katalog.")
            || path.top() == "releases"
            || InputFolder::Proposals.holds(path)
            || layout::sidecar_owner(path).is_some()
            || layout::is_personal(path)
            || is_hidden(&path.within("/")) && !path.starts_with(".github/workflows/")
            || is_in_other_project();
        if is_closed {
            return None;
        }
        if let Some(&access) = self.inputs.get(path) {
            return Some(access.clone());
        }
        let is_markdown = Format::of_path(path) == Some(Format::Md);
        // Any other text in the project's folders was left out, and may have been meant as restricted.
        let is_loose = match InputFolder::of(path) {
            Some(folder) => {
                folder == InputFolder::Docs
                    && (!is_markdown || layout::is_partial(path, &catalog.settings))
            }
            None => path.top() != Package::FOLDER,
        };
        let files = self.versions(path).filter(|_| is_markdown);
        let stated = files.map(|it| self.markdown(&it).access);
        let inherited = catalog
            .links
            .twins(path.clone())
            .into_iter()
            .map(|it| input.folders.access_to(&it));
        is_loose.then(|| {
            inherited
                .chain(stated)
                .reduce(|all, next| all.shared_with(&next))
        })?
    }

    /// The file at `path` in each language that it has.
    fn versions(&self, path: &ProjectPath) -> impl Iterator<Item = InputFile> {
        let Catalog {
            links, settings, ..
        } = self.catalog;
        let plain = links.without_suffix(path);
        let all = settings
            .languages
            .iter()
            .flat_map(|it| links.versions(&plain, it));
        let paths = all.chain([path.clone()]).into_set();
        paths.into_iter().filter_map(|it| self.input.files.file(it))
    }

    /// A translation that does not repeat the restriction of its original would be included once
    /// that is gone.
    fn unrestricted_translations(&self) -> Vec<Diagnostic> {
        let Catalog { links, .. } = self.catalog;
        let read = self.parts.iter().filter(|(path, part)| {
            part.is_some()
                && Format::of_path(path) == Some(Format::Md)
                && !self.inputs.contains_key(path)
        });
        let files = read
            .flat_map(|(path, _)| self.versions(path))
            .map(|it| (it.path.clone(), it))
            .into_map();
        let found = files.values().filter_map(|file| {
            let original = links
                .originals(&file.path)
                .into_iter()
                .find_map(|it| files.get(&it))?;
            translations::other_visibility(&self.markdown(original), &self.markdown(file))
        });
        found.collect()
    }

    fn markdown(&self, file: &InputFile) -> ReadText {
        let (folder, language) = (
            self.input.folders.above(&file.path),
            self.catalog.settings.source_language(),
        );
        ReadText::read(
            self.input.files,
            file,
            None,
            Format::Md,
            language.clone(),
            &folder.access,
            &mut Vec::new(),
        )
    }
}
