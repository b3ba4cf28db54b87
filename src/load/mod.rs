//! Files on disk become a [`Catalog`], with every mistake in them reported.

mod agents;
mod bindings;
mod clashes;
mod document_settings;
mod documents;
mod doubt;
mod file_name;
pub mod front_matter;
mod images;
mod manifest;
mod proposals;
mod read;
mod root;
mod settings;
mod shelf;
mod skills;
pub mod tools;
mod values;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use document_settings::reread;
use documents::Kind;
pub use manifest::Manifest;
pub use proposals::{Outdated, StoredProposal, stored_proposals};
pub use read::within_limits;
pub use root::{OUTPUT_MARKER, find_root, is_input_folder, is_project};
pub use settings::SettingsFile;
pub use values::OTHER_WORDS_FOR_OFF;
use walk::Found;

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
    let mut folders = BTreeSet::from([root.to_owned()]);
    let is_project = is_project(root);
    let found = match is_project {
        true => walk::walk(root, root::is_project_input, &mut folders, &mut diagnostics),
        false => Vec::new(),
    };
    let (settings, settings_source) = settings::read(root, &found, &mut diagnostics);
    let under = |folder| under(&found, folder);

    let mut files = documents::read(
        under("context/"),
        Kind::Context,
        &settings,
        &mut diagnostics,
    );
    let mut docs = documents::read(under("docs/"), Kind::Docs, &settings, &mut diagnostics);
    let any_restricted = files.has_restricted() || docs.has_restricted();
    files.reject_orphans(any_restricted, &mut diagnostics);
    docs.reject_orphans(any_restricted, &mut diagnostics);
    let skills = skills::read(under("skills/"), &settings, &mut diagnostics);
    let mut catalog = Catalog {
        settings: Arc::new(settings),
        files: files.documents,
        agents: Vec::new(),
        skills,
        docs: docs.documents,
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
        &mut folders,
        &mut diagnostics,
    );
    agents::read(under("agents/"), &mut catalog, &mut diagnostics);
    tools::enlist(of_tools.agents, &mut catalog);
    proposals::read(under("proposals/"), &mut catalog, &mut diagnostics);
    clashes::report(&catalog, &mut diagnostics);
    images::read(
        root,
        &of_tools.images,
        &mut catalog,
        &mut folders,
        &mut diagnostics,
    );

    let is_empty = found.is_empty() && catalog.agents.is_empty() && catalog.docs.is_empty();
    if is_empty && !diagnostic::has_errors(&diagnostics) {
        diagnostics.push(nothing_to_build());
    }
    Loaded {
        catalog,
        diagnostics,
        folders,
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
