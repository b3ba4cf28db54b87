//! Turns a tree of files into a [`Catalog`], and reports every error in them.

mod agents;
mod bindings;
mod clashes;
mod document_settings;
mod documents;
mod file_name;
mod folders;
mod foreign_keys;
mod grouping;
mod images;
mod inline;
mod manifest;
mod proposals;
mod runtime;
mod settings;
mod skills;
mod tokenizers;
mod tools;
mod translations;
mod unread;
mod values;

use std::sync::Arc;

use folders::Folders;
pub use manifest::Manifest;
pub use settings::SettingsFile;
pub use tokenizers::{counts, damaged_tokenizers};
pub use values::OTHER_WORDS_FOR_OFF;

use crate::catalog::layout::{self, InputFolder};
use crate::catalog::{Catalog, Settings};
use crate::coding_tools;
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::files::{self, Files, InputFile, Kind, Walk};
use crate::name::ProjectPath;

/// Hidden files are listed too, so that they can be reported.
const INPUT: Walk = Walk {
    is_wanted: |path| {
        let is_of_an_app = path.file_name().starts_with(".git")
            || matches!(
                path.file_name(),
                ".idea" | ".obsidian" | ".trash" | ".venv" | ".vitepress" | ".vscode" | ".vuepress"
            );
        &**path == Settings::FILE
            || (InputFolder::of(path).is_some() && !is_of_an_app && !layout::is_left_behind(path))
    },
    is_reported: |path| !is_hidden(path),
    most: 200_000,
};

/// What every reader needs.
struct Input<'a> {
    files: &'a Files,
    /// These are sorted by path, and none is hidden.
    found: Vec<InputFile>,
    folders: Folders<'a>,
}

impl Input<'_> {
    fn under(&self, folder: InputFolder) -> &[InputFile] {
        files::under(&self.found, &folder.join(""))
    }
}

/// Where an error is among the diagnostics, the catalogue is only good for finding further ones.
pub fn load(files: &Files) -> (Catalog, Vec<Diagnostic>) {
    use InputFolder::{Context, Docs, Locales, Templates, Themes};
    let mut all = Vec::new();
    let diagnostics = &mut all;
    let is_project = is_project(files);
    let mut listed = Vec::new();
    if is_project {
        listed = files.walk(&INPUT, diagnostics);
        diagnostics.extend(unread::misnamed_folders(files));
    }
    let mut found = listed.clone();
    found.retain(|file| !is_hidden(&file.path));
    let input = Input {
        files,
        found,
        folders: Folders::new(files),
    };

    let mut catalog = settings::read(&input, diagnostics);
    catalog.files = documents::read(&input, Context, &catalog.settings, diagnostics);
    catalog.docs = documents::read(&input, Docs, &catalog.settings, diagnostics);
    catalog.skills = skills::read(&input, &catalog.settings, diagnostics);
    for folder in [Locales, Templates, Themes] {
        for file in input.under(folder) {
            let bytes = files.bytes(file).map_err(|it| diagnostics.push(it)).ok();
            let entry = bytes.map(|bytes| (file.path.clone(), Arc::from(bytes)));
            catalog.overrides.extend(entry);
        }
    }
    documents::reject_opening_links(&input.found, &catalog, diagnostics);
    let folder_access = |path: &ProjectPath| input.folders.above(path).access.clone();
    let of_tools = coding_tools::read(files, is_project, &folder_access, &mut catalog, diagnostics);
    agents::read(&input, &mut catalog, diagnostics);
    coding_tools::add_agents(of_tools.agents, &mut catalog);
    runtime::resolve_handoffs(&mut catalog);
    proposals::read(&input, &mut catalog, diagnostics);
    clashes::report(&catalog, diagnostics);
    images::read(&input, &of_tools.images, &mut catalog, diagnostics);
    catalog.folder_settings = input.folders.finish(diagnostics);
    diagnostics.extend(translations::unstated_layout(&catalog));
    diagnostics.extend(unread::files(&listed, &catalog, diagnostics));

    let is_empty = input.found.is_empty() && catalog.agents.is_empty() && catalog.docs.is_empty();
    if is_empty && !diagnostic::has_errors(diagnostics) {
        let message = "this folder holds no katalog project, and no `AGENTS.md` or other file of a coding tool";
        let hint = "name another folder, or run `katalog init`; what git ignores is not read";
        diagnostics.push(
            Diagnostic::new(Code::NothingToBuild, message)
                .at(Location::file(Settings::FILE))
                .hint(hint),
        );
    }
    (catalog, all)
}

/// A folder that is no project is read only for the files of coding tools.
pub fn is_project(files: &Files) -> bool {
    let [context, agents] = [InputFolder::Context, InputFolder::Agents].map(<&str>::from);
    let has_context = || matches!(files.locate(&context.into()), Some((Kind::Folder, _)));
    let manifests = || files.names_in(agents, |name| layout::is_yaml(&name.into()));
    !files.names_in("", |name| name == Settings::FILE).is_empty()
        || (has_context() && !manifests().is_empty())
}

fn is_hidden(path: &ProjectPath) -> bool {
    path.contains("/.")
}
