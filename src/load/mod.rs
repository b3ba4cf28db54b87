//! Files on disk become a [`Catalog`], with every mistake in them reported.

mod agents;
mod bindings;
mod clashes;
mod document_settings;
mod documents;
mod file_name;
mod folders;
mod foreign_keys;
pub mod front_matter;
mod images;
mod manifest;
mod misplaced;
mod proposals;
mod read;
mod root;
mod settings;
mod shelf;
mod skills;
pub mod tools;
mod translations;
mod unread;
mod values;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use document_settings::reread;
use documents::Kind;
use folders::Folders;
pub use manifest::Manifest;
pub use proposals::{Outdated, StoredProposal, stored_proposals};
pub use read::within_limits;
pub use root::{OUTPUT_MARKER, find_root, is_input_folder, is_project};
pub use settings::SettingsFile;
pub use values::OTHER_WORDS_FOR_OFF;
use walk::Found;
pub use walk::on_disk;

use crate::catalog::{Catalog, Settings};
use crate::diagnostic::{self, Code, Diagnostic, Location};

/// Where `diagnostics` holds an error, the catalogue is only good for finding further mistakes.
#[derive(Debug)]
pub struct Loaded {
    pub catalog: Catalog,
    pub diagnostics: Vec<Diagnostic>,
    /// The folders that were looked into, for a preview to watch.
    pub folders: BTreeSet<PathBuf>,
}

/// Reads the project in the folder `root`, which must be a canonical path.
pub fn load(root: &Path) -> Loaded {
    let mut diagnostics = Vec::new();
    let mut watched = BTreeSet::from([root.to_owned()]);
    let is_project = is_project(root);
    let mut listed = Vec::new();
    if is_project {
        listed = walk::walk(
            root,
            root::is_listed,
            walk::MOST_INPUT_FILES,
            &mut watched,
            &mut diagnostics,
        );
        diagnostics.retain(|found| !found.path().is_some_and(root::is_hidden));
        diagnostics.extend(unread::misnamed_folders(root));
    }
    let found: Vec<_> = listed
        .iter()
        .filter(|file| !root::is_hidden(&file.path))
        .cloned()
        .collect();
    let (settings, settings_source) = settings::read(root, &found, &mut diagnostics);
    let under = |folder| under(&found, folder);

    let folders = Folders::new(root);
    let files = documents::read(
        under("context/"),
        Kind::Context,
        &settings,
        &folders,
        &mut diagnostics,
    );
    let docs = documents::read(
        under("docs/"),
        Kind::Docs,
        &settings,
        &folders,
        &mut diagnostics,
    );
    let skills = skills::read(under("skills/"), &settings, &folders, &mut diagnostics);
    let mut catalog = Catalog {
        settings: Arc::new(settings),
        files,
        agents: Vec::new(),
        skills,
        docs,
        folder_settings: Vec::new(),
        proposals: Vec::new(),
        manifests: settings_source
            .map(|source| (source.path.clone(), Arc::new(source)))
            .into_iter()
            .collect(),
        images: BTreeMap::new(),
        linked_paths: BTreeSet::new(),
        overrides: overrides(&found, &mut diagnostics),
    };
    documents::reject_opening_links(&found, &catalog, &mut diagnostics);
    let of_tools = tools::read(
        root,
        is_project,
        &mut catalog,
        &folders,
        &mut watched,
        &mut diagnostics,
    );
    agents::read(under("agents/"), &mut catalog, &folders, &mut diagnostics);
    tools::enlist(of_tools.agents, &mut catalog);
    proposals::read(under("proposals/"), &mut catalog, &mut diagnostics);
    clashes::report(&catalog, &mut diagnostics);
    images::read(
        root,
        &of_tools.images,
        &mut catalog,
        &folders,
        &mut watched,
        &mut diagnostics,
    );

    catalog.folder_settings = folders.finish(&mut diagnostics);
    diagnostics.extend(translations::unstated_layout(&catalog));
    diagnostics.extend(unread::files(&listed, &catalog, &diagnostics));

    let is_empty = found.is_empty() && catalog.agents.is_empty() && catalog.docs.is_empty();
    if is_empty && !diagnostic::has_errors(&diagnostics) {
        diagnostics.push(nothing_to_build());
    }
    Loaded {
        catalog,
        diagnostics,
        folders: watched,
    }
}

/// `found` is sorted by path, so a folder's files stand together.
fn under<'a>(found: &'a [Found], folder: &str) -> &'a [Found] {
    let start = found.partition_point(|file| *file.path < *folder);
    let rest = &found[start..];
    &rest[..rest.partition_point(|file| file.path.starts_with(folder))]
}

fn overrides(found: &[Found], diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<String, Arc<[u8]>> {
    let files = ["locales/", "templates/", "themes/"].map(|folder| under(found, folder));
    let read = |file: &Found| match read::bytes(file) {
        Ok(bytes) => Some((file.path.clone(), bytes.into())),
        Err(diagnostic) => {
            diagnostics.push(diagnostic);
            None
        }
    };
    files.into_iter().flatten().filter_map(read).collect()
}

fn nothing_to_build() -> Diagnostic {
    let message =
        "this folder holds no katalog project, and no `AGENTS.md` or other file of a coding tool";
    Diagnostic::new(Code::NothingToBuild, message)
        .at(Location::file(Settings::FILE))
        .hint("name another folder, or run `katalog init`; what git ignores is not read")
}
