//! Links that lead nowhere or into something restricted, and headings whose ids drift apart.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::catalog::{Access, Audience, Catalog, Document, Format, Freshness, Text};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::markdown::{Link, Target};
use crate::name;

/// What a path in the project leads to.
#[derive(Clone, Copy)]
struct Destination<'a> {
    access: &'a Access,
    /// For a Markdown document, whose headings can be linked.
    document: Option<&'a Document>,
}

struct Project<'a> {
    catalog: &'a Catalog,
    destinations: HashMap<&'a str, Destination<'a>>,
}

pub(super) fn links(catalog: &Catalog) -> Vec<Diagnostic> {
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
        document.texts().map(move |text| (text.path(), destination))
    });
    let project = Project {
        catalog,
        destinations: inputs.chain(documents).collect(),
    };

    let skills = catalog
        .skills
        .iter()
        .map(|skill| (vec![&*skill.text], &skill.access));
    let pages = markdown_documents(catalog)
        .map(|it| (it.texts().map(|text| &**text).collect(), &it.access));
    let pages: Vec<(Vec<&Text>, _)> = pages.chain(skills).collect();
    pages
        .par_iter()
        .flat_map_iter(|(texts, access)| project.check(texts, access))
        .collect()
}

impl Project<'_> {
    /// A link that a translation repeats is reported once.
    fn check(&self, texts: &[&Text], access: &Access) -> Vec<Diagnostic> {
        let mut seen = HashSet::default();
        let mut found = Vec::new();
        for text in texts {
            let mut lines = None;
            for (link, path, fragment) in text
                .local_links()
                .filter(|(link, ..)| seen.insert(&link.url))
            {
                if let Some(fault) = self.fault(text, access, link, &path, fragment.as_deref()) {
                    let lines = lines.get_or_insert_with(|| line_spans(text.body()));
                    found.push(fault.at(locate(text, lines, link.line, &link.url)));
                }
            }
        }
        found
    }

    fn fault(
        &self,
        text: &Text,
        access: &Access,
        link: &Link,
        path: &str,
        fragment: Option<&str>,
    ) -> Option<Diagnostic> {
        let broken = |message: String| Diagnostic::new(Code::BrokenLink, message);
        let target = if path.is_empty() {
            Some(text.path().to_owned())
        } else {
            Target::resolve(text.path(), path)
        };
        let Some(target) = target else {
            return Some(
                broken(format!("`{path}` is outside the project"))
                    .hint("link to its web address instead"),
            );
        };
        if self.catalog.images.contains_key(&target) {
            return None;
        }
        if link.is_image {
            return Some(
                broken(format!("there is no image `{target}`"))
                    .hint("write its path from the folder of this file"),
            );
        }
        let Some(destination) =
            Target::spellings(&target).find_map(|path| self.destinations.get(&*path))
        else {
            let missing =
                || broken(format!("there is no file `{target}`")).hint(self.hint(&target, access));
            return (!self.catalog.linked_paths.contains(&target)).then(missing);
        };
        if !is_open_to(destination.access, access) {
            let message = format!(
                "some who read this may not see `{target}`, and the link shows them its name"
            );
            return Some(
                Diagnostic::new(Code::RestrictedLink, message)
                    .hint("remove the link, or restrict this file alike"),
            );
        }
        let fragment = fragment?;
        let headed: Vec<&Text> = match destination.document {
            Some(document) => document.texts().map(|text| &**text).collect(),
            None if path.is_empty() => vec![text],
            None => return None,
        };
        headed
            .iter()
            .all(|text| text.outline().find(fragment).is_none())
            .then(|| {
                let ids = headed[0]
                    .outline()
                    .headings
                    .iter()
                    .map(|heading| &*heading.id);
                broken(format!("`{target}` has no heading `#{fragment}`"))
                    .hint(name::suggestion(fragment, ids))
            })
    }

    /// Only the same folder and the same file name are looked at, to stay quick in a large project.
    fn hint(&self, target: &str, access: &Access) -> String {
        let (folder, file) = target.rsplit_once('/').unwrap_or(("", target));
        let is_near = |path: &str| {
            path.rsplit_once('/')
                .is_some_and(|(own, name)| own == folder || name == file)
        };
        let near = self
            .destinations
            .iter()
            .filter(|(path, to)| is_near(path) && is_open_to(to.access, access));
        match name::closest(target, near.map(|(path, _)| *path)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write its path from the folder of this file, or its web address".to_owned(),
        }
    }
}

/// Whether everyone who may see `page` may see `target` too.
fn is_open_to(target: &Access, page: &Access) -> bool {
    let allows = |team: &str| target.allows(&Audience::Team(team.to_owned()));
    !target.is_restricted() || page.is_restricted() && page.teams().all(allows)
}

/// A pinned id is there so that one link works in every language.
pub(super) fn pinned_ids(catalog: &Catalog) -> Vec<Diagnostic> {
    let documents: Vec<_> = markdown_documents(catalog)
        .filter(|it| !it.translations.is_empty())
        .collect();
    let differing = documents.par_iter().flat_map_iter(|document| {
        let original = pins(&document.original);
        let current = document
            .translations
            .iter()
            .filter(|text| document.freshness(text) != Freshness::Stale);
        current.filter_map(move |text| differing_pins(&document.original, &original, text))
    });
    differing.collect()
}

fn differing_pins(original: &Text, expected: &BTreeSet<&str>, text: &Text) -> Option<Diagnostic> {
    let own = pins(text);
    let listed = |ids: Vec<&&str>, verb: &str| {
        (!ids.is_empty()).then(|| {
            format!(
                "{verb} {}",
                ids.iter()
                    .map(|id| format!("`#{id}`"))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        })
    };
    let differences = [
        listed(expected.difference(&own).collect(), "lacks"),
        listed(own.difference(expected).collect(), "adds"),
    ];
    let differences: Vec<_> = differences.into_iter().flatten().collect();
    if differences.is_empty() {
        return None;
    }
    let odd = text
        .outline()
        .headings
        .iter()
        .find(|heading| !expected.contains(&*heading.id));
    let place = odd.map_or(Location::file(text.path()), |odd| {
        locate(text, &line_spans(text.body()), odd.line, &odd.id)
    });
    let message = format!(
        "compared with `{}`, this translation {}",
        original.path(),
        differences.join(" and ")
    );
    Some(
        Diagnostic::new(Code::HeadingIdsDiffer, message)
            .at(place)
            .hint("give each heading the same `{ #id }` in every language"),
    )
}

fn pins(text: &Text) -> BTreeSet<&str> {
    let may_pin = text.body().match_indices('{').any(|(at, _)| {
        text.body()[at + 1..]
            .trim_start_matches([':', ' '])
            .starts_with('#')
    });
    let headings = may_pin
        .then(|| &text.outline().headings)
        .into_iter()
        .flatten();
    headings
        .filter(|heading| heading.pinned)
        .map(|heading| &*heading.id)
        .collect()
}

fn markdown_documents(catalog: &Catalog) -> impl Iterator<Item = &Document> {
    let documents = catalog
        .files
        .iter()
        .chain(&catalog.docs)
        .map(|document| &**document);
    documents.filter(|document| document.format == Format::Md)
}

fn line_spans(body: &str) -> Vec<Range<usize>> {
    let span = |start: &mut usize, line: &str| {
        let span = *start..*start + line.len();
        *start = span.end + 1;
        Some(span)
    };
    body.split('\n').scan(0, span).collect()
}

/// The place of `part` in a line of the body, or else of the whole line.
fn locate(text: &Text, lines: &[Range<usize>], line: usize, part: &str) -> Location {
    let span = lines
        .get(line.saturating_sub(1))
        .cloned()
        .unwrap_or_default();
    let found = text.body()[span.clone()]
        .rfind(part)
        .map(|at| span.start + at);
    text.in_body(found.map_or(span, |start| start..start + part.len()))
}
