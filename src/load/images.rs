//! What Markdown bodies refer to besides each other: images, which are read, and other files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file_name::is_image;
use super::folders::Folders;
use super::root::is_project_input;
use super::walk::{Found, relative};
use super::{OUTPUT_MARKER, read};
use crate::catalog::{Audience, Catalog, Image};
use crate::diagnostic::{Diagnostic, Level};
use crate::markdown::Target;

/// Fills in `images` and `linked_paths`. What is not found is left to the check of links.
/// A coding tool's file may show only the images `of_tools`.
pub(super) fn read(
    root: &Path,
    of_tools: &BTreeSet<String>,
    catalog: &mut Catalog,
    folders: &Folders<'_>,
    watched: &mut BTreeSet<PathBuf>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let texts: Vec<_> = catalog.markdown_texts().collect();
    let named = texts.par_iter().flat_map_iter(|&(text, access)| {
        let paths = text.local_links().filter(|(_, path, _)| !path.is_empty());
        paths.filter_map(move |(_, path, _)| {
            let is_own = is_project_input(text.path());
            Some((Target::resolve(text.path(), &path)?, access.clone(), is_own))
        })
    });
    let mut named: Vec<_> = named.collect();
    named.sort_by(|a, b| a.0.cmp(&b.0));

    let restricted_skills: Vec<_> = catalog
        .skills
        .iter()
        .filter(|skill| !skill.access.allows(&Audience::Org))
        .collect();
    let access_to = |path: &str| {
        let skill = restricted_skills.iter().find(|skill| {
            let (home, _) = skill.text.path().rsplit_once('/').unwrap_or_default();
            path.strip_prefix(home)
                .is_some_and(|rest| rest.starts_with('/'))
        });
        skill.map_or_else(
            || folders.above(path).access.clone(),
            |skill| skill.access.clone(),
        )
    };
    for uses in named.chunk_by(|a, b| a.0 == b.0) {
        let path = &uses[0].0;
        let Some(disk) = within(root, path) else {
            continue;
        };
        // Behind a symbolic link there must be an image too, not a text that may be restricted.
        let real = relative(root, &disk);
        let is_own = uses.iter().any(|&(_, _, is_own)| is_own);
        let is_shown = is_own || of_tools.contains(&real);
        if !is_image(path) || !is_image(&real) || !disk.is_file() || !is_shown {
            catalog.linked_paths.insert(path.clone());
            continue;
        }
        watched.extend(disk.parent().map(Path::to_owned));
        match read::bytes(&Found {
            path: path.clone(),
            disk,
            target: None,
        }) {
            Ok(bytes) => {
                let shown_in = uses.iter().map(|(_, access, _)| access.clone()).collect();
                let access = access_to(path).shared_with(&access_to(&real));

                catalog.images.insert(
                    path.clone(),
                    Image {
                        bytes: bytes.into(),
                        access,
                        shown_in,
                    },
                );
            }
            Err(unread) => {
                let level = if is_own { unread.level } else { Level::Warning };
                let hint = "mend or shrink the image, or take it out of the text";
                diagnostics.push(unread.hint(hint).with_level(level));
            }
        }
    }
}

/// Where `path` really is, if that is in the project and not in its output.
fn within(root: &Path, path: &str) -> Option<PathBuf> {
    let disk = root
        .join(path)
        .canonicalize()
        .ok()
        .filter(|disk| disk.starts_with(root))?;
    let mut folders = disk.ancestors().take_while(|folder| *folder != root);
    (!folders.any(|folder| folder.join(OUTPUT_MARKER).is_dir())).then_some(disk)
}
