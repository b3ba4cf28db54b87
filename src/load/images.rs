//! What Markdown bodies refer to besides each other: images, which are read, and other files.

use std::collections::BTreeSet;

use super::Input;
use crate::catalog::layout::{is_image, is_project_input};
use crate::catalog::{Audience, Catalog, Image, Package};
use crate::diagnostic::{Diagnostic, Level};
use crate::files::{InputFile, Kind};
use crate::name::ProjectPath;
use crate::order::Order;
use crate::parallel;

/// Fills in `images` and `linked_paths`. What is not found is left to the check of links.
/// A coding tool's file may show only the images `of_tools`.
pub(super) fn read(
    input: &Input<'_>,
    of_tools: &BTreeSet<ProjectPath>,
    catalog: &mut Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut named = parallel::flat_map(catalog.markdown_texts(), |(text, access)| {
        let is_own = is_project_input(text.path()) || text.path().top() == Package::FOLDER;
        let links = text.local_links().filter(|(_, to)| !to.path.is_empty());
        let paths = links.filter_map(|(_, to)| {
            catalog
                .links
                .candidates(text.path(), &to)
                .find(|path| input.files.locate(path).is_some())
        });
        let paths = paths.flat_map(|path| {
            let languages = catalog
                .settings
                .languages
                .iter()
                .filter(|_| is_image(&path));
            Vec::from_iter(
                languages
                    .flat_map(|language| catalog.links.translations(&path, language))
                    .chain([path.clone()]),
            )
        });
        paths.map(move |path| (path, access.clone(), is_own))
    });
    named.order_by(|a, b| a.0.cmp(&b.0));

    let restricted_skills: Vec<_> = catalog
        .skills
        .iter()
        .filter(|skill| !skill.access.allows(&Audience::Org))
        .collect();
    let access_to = |path: &ProjectPath| {
        let skill = restricted_skills
            .iter()
            .find(|skill| path.starts_with(skill.original.path().folder()));
        skill.map_or_else(
            || input.folders.above(path).access.clone(),
            |skill| skill.access.clone(),
        )
    };
    for uses in named.chunk_by(|a, b| a.0 == b.0) {
        let path = uses[0].0.clone();
        let Some((kind, real)) = input
            .files
            .locate(&path)
            .filter(|(_, real)| !input.files.is_output(real))
        else {
            continue;
        };
        let is_own = uses.iter().any(|&(_, _, is_own)| is_own);
        // Behind a symbolic link there must be an image too, not a text that may be restricted.
        if kind != Kind::File
            || !is_image(&path)
            || !is_image(&real)
            || !(is_own || of_tools.contains(&real))
        {
            catalog.linked_paths.insert(path);
            continue;
        }
        let file = InputFile { path, real };
        match input.files.bytes(&file) {
            Ok(bytes) => {
                let image = Image {
                    bytes: bytes.into(),
                    // A restriction on `hr/` holds for `de/hr/` too.
                    access: catalog
                        .links
                        .twins(file.path.clone())
                        .iter()
                        .fold(access_to(&file.real), |access, twin| {
                            access_to(twin).shared_with(&access)
                        }),
                    shown_in: uses.iter().map(|(_, access, _)| access.clone()).collect(),
                };
                catalog.images.insert(file.path, image);
            }
            Err(unread) => {
                let level = if is_own { unread.level } else { Level::Warning };
                diagnostics.push(
                    unread
                        .hint("mend or shrink the image, or take it out of the text")
                        .with_level(level),
                );
            }
        }
    }
}
