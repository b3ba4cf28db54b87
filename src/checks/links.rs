//! Links that lead nowhere or into something restricted.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::catalog::{Access, Catalog, Document, Format, Text};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::markdown::{self, Link, Local};
use crate::name::{self, ProjectPath};
use crate::order::IntoMap;
use crate::parallel;

const HINT_NEIGHBOURS: usize = 100;

/// What a path in the project leads to.
#[derive(Clone, Copy)]
struct Destination<'a> {
    access: &'a Access,
    /// For a Markdown document, whose headings can be linked.
    document: Option<&'a Document>,
}

struct Project<'a> {
    catalog: &'a Catalog,
    destinations: BTreeMap<&'a str, Destination<'a>>,
}

pub(super) fn links(catalog: &Catalog, is_due: impl Fn(&Document) -> bool) -> Vec<Diagnostic> {
    let may_link = |it: &Document| it.texts().any(|text| text.outline_if_linking().is_some());
    let pages = Vec::from_iter(markdown_documents(catalog).filter(|it| is_due(it) && may_link(it)));
    if pages.is_empty() {
        return Vec::new();
    }
    let inputs = catalog.inputs().map(|input| {
        (
            &*input.source.path,
            Destination {
                access: input.access,
                document: None,
            },
        )
    });
    let documents = markdown_documents(catalog).flat_map(|document| {
        let destination = Destination {
            access: &document.access,
            document: Some(document),
        };
        document
            .texts()
            .map(move |text| (&**text.path(), destination))
    });
    let project = Project {
        catalog,
        destinations: inputs.chain(documents).into_map(),
    };
    parallel::flat_map(&pages, |document| project.check(document))
}

impl Project<'_> {
    /// A link that a translation repeats is reported once.
    fn check(&self, document: &Document) -> Vec<Diagnostic> {
        let mut seen = HashSet::default();
        let mut found = Vec::new();
        for text in document.texts() {
            let spans = std::cell::LazyCell::new(|| {
                let addresses = markdown::addresses(text.body(), text.dialect())
                    .into_iter()
                    .rev();
                foldhash::HashMap::from_iter(addresses.map(|it| (it.url, it.span)))
            });
            // In other tools' files, double brackets are mostly placeholders.
            let links = text
                .local_links()
                .filter(|(_, to)| !to.is_wiki || document.origin.is_ours());
            for (link, to) in links.filter(|(link, _)| seen.insert(&link.url)) {
                if let Some(mut diagnostic) = self.diagnostic(text, &document.access, link, &to) {
                    // A fix replaces what is marked, which has to be the address then.
                    diagnostic
                        .details
                        .fix
                        .take_if(|_| !spans.contains_key(&link.url));
                    let place = spans.get(&link.url).map_or_else(
                        || text.in_line(link.line, &link.url),
                        |span| text.in_body(span.clone()),
                    );
                    found.push(diagnostic.at(place));
                }
            }
        }
        found
    }

    fn diagnostic(
        &self,
        text: &Text,
        access: &Access,
        link: &Link,
        to: &Local,
    ) -> Option<Diagnostic> {
        let existing = self.catalog.target_of(text.path(), to, link.is_image);
        let page = existing
            .as_ref()
            .filter(|_| !link.is_image)
            .and_then(|path| self.destinations.get_key_value(&**path));
        let Some((target, destination)) = page else {
            return self.unknown(text, access, link, to, existing);
        };
        if !access.is_within(destination.access) && !destination.access.undetermined {
            return Some(restricted(target));
        }
        let fragment = to.fragment.as_deref()?;
        let headed: Vec<&Text> = match destination.document {
            Some(document) => document.texts().map(|text| &**text).collect(),

            None => return None,
        };
        headed
            .iter()
            .all(|text| text.outline().target_of(to).is_none())
            .then(|| {
                let headings = headed[0].outline().headings.iter().take(HINT_NEIGHBOURS);
                broken(format!("`{target}` has no heading `#{fragment}`"))
                    .about(*target)
                    .caused_by(format!("{target}#{fragment}"))
                    .hint(name::suggestion(
                        fragment,
                        headings.map(|heading| &*heading.id),
                    ))
            })
    }

    /// What is wrong with a link that leads to no page.
    fn unknown(
        &self,
        text: &Text,
        access: &Access,
        link: &Link,
        to: &Local,
        existing: Option<ProjectPath>,
    ) -> Option<Diagnostic> {
        let path = &*to.path;
        if existing.is_none() && to.is_wiki {
            let hint = "name a file of this project; if the brackets are meant as text, put them in backticks";
            return Some(
                broken(format!("no file is named `{path}`"))
                    .caused_by(path)
                    .hint(hint),
            );
        }
        let Some(target) = existing.or_else(|| text.path().resolve(path)) else {
            return Some(
                broken(format!("`{path}` is outside the project"))
                    .hint("link to its web address instead"),
            );
        };
        if let Some(image) = self.catalog.images.get(&target) {
            (!image.is_open_to(access)).then(|| restricted(&target))
        } else if link.is_image && self.catalog.linked_paths.contains(&target) {
            Some(
                broken(format!("`{target}` cannot be shown"))
                    .hint("it is no image, or it is ignored, personal or restricted"),
            )
        } else if link.is_image {
            Some(
                broken(format!("there is no image `{target}`"))
                    .hint("write its path from the folder of this file")
                    .caused_by(self.missing_folder(&target).unwrap_or(&target)),
            )
        } else {
            let is_missing = !self.catalog.linked_paths.contains(&target);
            is_missing.then(|| {
                let missing = broken(format!("there is no file `{target}`"));
                match self.missing_folder(&target) {
                    None => match self.meant(&target, access) {
                        Some(meant) => {
                            missing
                                .hint(format!("did you mean `{meant}`?"))
                                .fix(Fix::Replace {
                                    text: readdressed(&link.url, meant),
                                })
                        }
                        None => missing.hint(
                            "write its path from the folder of this file, or its web address",
                        ),
                    }
                    .caused_by(&*target),
                    Some(folder) => missing
                        .hint(format!(
                            "`{folder}` holds no page: if it was renamed, change the links to it"
                        ))
                        .caused_by(folder),
                }
            })
        }
    }

    /// The topmost folder on the way to `target` that holds nothing. All links into it have one
    /// cause.
    fn missing_folder<'t>(&self, target: &'t ProjectPath) -> Option<&'t str> {
        target.folders().find(|folder| {
            let page = self
                .destinations
                .range::<&str, _>(*folder..)
                .next()
                .map(|(path, _)| *path);
            let image = self
                .catalog
                .images
                .range(ProjectPath::from(*folder)..)
                .next()
                .map(|(path, _)| &**path);
            page.into_iter()
                .chain(image)
                .all(|path| !path.starts_with(folder))
        })
    }

    /// Only paths that sort near `target` are compared, or a large project would take quadratic
    /// time.
    fn meant<'s>(&'s self, target: &'s str, access: &Access) -> Option<&'s str> {
        let before = self
            .destinations
            .range::<&str, _>(..target)
            .rev()
            .take(HINT_NEIGHBOURS);
        let after = self
            .destinations
            .range::<&str, _>(target..)
            .take(HINT_NEIGHBOURS);
        let near = before
            .chain(after)
            .filter(|(_, to)| access.is_within(to.access));
        // With its folder and extension, any short name would seem close to any other.
        let (folder, stem) = folder_and_stem(target);
        let siblings = near
            .map(|(path, _)| (folder_and_stem(path), path))
            .filter(|((own, _), _)| *own == folder);
        let siblings = siblings.map(|((_, stem), path)| (stem, path)).into_map();
        siblings
            .get(name::closest(stem, siblings.keys().copied())?)
            .map(|it| **it)
    }
}

/// `url`, leading to the file at `meant` in the same folder.
fn readdressed(url: &str, meant: &str) -> String {
    let (path, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (folder, name) = (
        &path[..path.rfind('/').map_or(0, |at| at + 1)],
        meant.rsplit('/').next().unwrap_or(meant),
    );
    format!("{folder}{}{fragment}", name.replace(' ', "%20"))
}

fn folder_and_stem(path: &str) -> (&str, &str) {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    (folder, file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

fn broken(message: String) -> Diagnostic {
    Diagnostic::new(Code::BrokenLink, message)
}

fn restricted(target: &str) -> Diagnostic {
    let message =
        format!("some who read this may not see `{target}`, and the link shows them its name");
    Diagnostic::new(Code::RestrictedLink, message)
        .about(target)
        .hint("remove the link, or restrict this file alike")
}

pub(super) fn markdown_documents(catalog: &Catalog) -> impl Iterator<Item = &Document> {
    let documents = catalog.documents_and_skills();
    documents.filter(|document| document.format == Format::Md)
}
