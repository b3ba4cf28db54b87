//! Turns a tree of files into a [`Catalog`], and reports every error in them.

mod agents;
mod bases;
mod bindings;
mod clashes;
mod document_settings;
mod documents;
mod edited;
mod evals;
mod file_name;
mod folders;
mod foreign_keys;
mod grouping;
mod images;
mod includes;
mod inline;
mod manifest;
mod mkdocs;
mod modes;
mod nav;
mod package_agents;
mod package_settings;
pub mod packages;
mod placement;
mod proposals;
mod runtime;
mod settings;
mod skills;
mod subagents;
mod tokenizers;
mod tools;
mod translations;
mod unread;
mod usage;
mod values;

use std::sync::Arc;

use folders::Folders;
pub use manifest::Manifest;
pub use modes::glob_flaw;
pub use settings::SettingsFile;
pub use skills::may_travel;
pub use tokenizers::{counts, damaged_tokenizers};
pub use usage::ledger;
pub use values::OTHER_WORDS_FOR_OFF;

use crate::catalog::layout::{self, InputFolder};
use crate::catalog::{Access, Audience, Catalog, Document, Links, Settings};
use crate::coding_tools;
use crate::diagnostic::{self, Code, Diagnostic, Fix, Location};
use crate::files::{self, Change, Files, InputFile, Kind, Walk};
use crate::name::ProjectPath;
pub use edited::one_document;

/// Hidden files are listed too, so that they can be reported.
const INPUT: Walk = Walk {
    is_wanted: |path| {
        let is_of_an_app = path.file_name().starts_with(".git")
            || matches!(
                path.file_name(),
                ".idea" | ".obsidian" | ".trash" | ".venv" | ".vitepress" | ".vscode" | ".vuepress"
            );
        let is_part_of_a_skill = InputFolder::Skills.holds(path)
            && matches!(
                path.file_name(),
                ".gitattributes" | ".github" | ".gitignore" | ".gitkeep" | ".vscode"
            );
        &**path == Settings::FILE
            || layout::leads_to_i18n(path)
            || (InputFolder::of(path).is_some()
                && (!is_of_an_app || is_part_of_a_skill)
                && !layout::is_left_behind(path))
    },
    is_reported: |path| !is_hidden(path) && !layout::leads_to_i18n(path),
    most: 200_000,
};

/// What every reader needs.
struct Input<'a> {
    files: &'a Files,
    /// The files that are not hidden, sorted by path.
    found: Vec<InputFile>,
    hidden: Vec<InputFile>,
    folders: Folders<'a>,
}

impl<'a> Input<'a> {
    fn new(files: &'a Files, listed: &[InputFile]) -> Self {
        let (hidden, found) = listed
            .iter()
            .cloned()
            .partition(|file| is_hidden(&file.path));
        Self {
            files,
            found,
            hidden,
            folders: Folders::new(files),
        }
    }

    fn read_texts(&self, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
        catalog.files = documents::read(self, InputFolder::Context, &catalog.settings, diagnostics);
        catalog.docs = documents::read(self, InputFolder::Docs, &catalog.settings, diagnostics);
        catalog.skills = skills::read(self, &catalog.settings, diagnostics);
    }

    /// The files of `docs/`, and those of its translations elsewhere.
    fn docs(&self) -> impl Iterator<Item = &InputFile> {
        let elsewhere = files::under(&self.found, "i18n/").iter();
        self.under(InputFolder::Docs)
            .iter()
            .chain(elsewhere.filter(|it| InputFolder::Docs.holds(&it.path)))
    }

    fn under(&self, folder: InputFolder) -> &[InputFile] {
        files::under(&self.found, &folder.join(""))
    }
}

/// Where an error is among the diagnostics, the catalogue is only good for finding further ones.
pub fn load(files: &Files) -> (Catalog, Vec<Diagnostic>) {
    load_as(files, |_| {})
}

/// The same, after `adjust` has changed the settings.
pub fn load_as(files: &Files, adjust: impl FnOnce(&mut Settings)) -> (Catalog, Vec<Diagnostic>) {
    use InputFolder::{Locales, Templates, Themes};
    let mut all = Vec::new();
    let diagnostics = &mut all;
    let is_project = is_project(files);
    let mut listed = Vec::new();
    if is_project {
        listed = files.walk(&INPUT, diagnostics);
        diagnostics.extend(unread::misnamed_folders(files));
    }
    diagnostics.extend(unfinished_change(files));
    let mut catalog = read_settings(files, &mut listed, diagnostics);
    let input = Input::new(files, &listed);
    adjust(Arc::make_mut(&mut catalog.settings));
    input.read_texts(&mut catalog, diagnostics);
    packages::read(files, &mut catalog, diagnostics);
    for folder in [Locales, Templates, Themes] {
        for file in input.under(folder) {
            let bytes = files.bytes(file).map_err(|it| diagnostics.push(it)).ok();
            let entry = bytes.map(|bytes| (file.path.clone(), Arc::from(bytes)));
            catalog.overrides.extend(entry);
        }
    }
    documents::reject_opening_links(&input.found, &catalog, diagnostics);
    let folder_access = |path: &ProjectPath| input.folders.above(path).access.clone();
    let restrictions = |folder: &str| {
        coding_tools::restrictions(&texts_alone(&files.within(folder), None, &mut Vec::new()))
    };
    let surroundings = coding_tools::Surroundings {
        is_project,
        folder_access: &folder_access,
        restrictions: &restrictions,
    };
    let of_tools = coding_tools::read(files, surroundings, &mut catalog, diagnostics);
    catalog.repositories.extend(
        of_tools
            .repositories
            .into_iter()
            .map(|folder| packages::of_repository(files, folder, diagnostics)),
    );
    agents::read(&input, &mut catalog, diagnostics);
    coding_tools::add_agents(of_tools.agents, &mut catalog);
    runtime::resolve_handoffs(&mut catalog);
    diagnostics.extend(settings::unknown_export(&catalog));
    diagnostics.extend(subagents::unknown(&catalog));
    diagnostics.extend(nav::unknown_pages(&catalog));
    nav::name_pages(&mut catalog);
    proposals::read(&input, &mut catalog, diagnostics);
    clashes::report(&catalog, diagnostics);
    catalog.links = Links::new(
        &catalog,
        input.found.iter().map(|it| it.path.clone()).collect(),
    )
    .into();
    placement::read_categories(&input, &mut catalog, diagnostics);
    includes::expand(&input, &mut catalog, diagnostics);
    if catalog.settings.history {
        files.depend_on_commits();
    }
    images::read(&input, &of_tools.images, &mut catalog, diagnostics);
    catalog.folder_settings = input.folders.finish(diagnostics);
    diagnostics.extend(translations::unstated_layout(&catalog));
    diagnostics.extend(unread::files(&listed, &catalog, diagnostics));

    let is_empty = input.found.is_empty() && catalog.agents.is_empty() && catalog.docs.is_empty();
    if is_empty && !diagnostic::has_errors(diagnostics) {
        let message = "this folder holds no katalog project, and no `AGENTS.md` or other file of a coding tool";
        let hint = "name another folder, or run `katalog init`; a file that git ignores is read once `.katalogignore` has a line such as `!AGENTS.md`";
        diagnostics.push(
            Diagnostic::new(Code::NothingToBuild, message)
                .at(Location::file(Settings::FILE))
                .hint(hint),
        );
    }
    (catalog, all)
}

/// Reads `katalog.yaml`, and drops what that excludes from `listed` and from the diagnostics.
fn read_settings(
    files: &Files,
    listed: &mut Vec<InputFile>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Catalog {
    let catalog = settings::read(
        &Input::new(files, files::under(listed, Settings::FILE)),
        diagnostics,
    );
    listed.retain(|file| !catalog.settings.excludes(&file.path));
    diagnostics.retain(|it| {
        it.path()
            .is_none_or(|path| !catalog.settings.excludes(path))
    });
    catalog
}

/// Only the files, pages and skills of a project, under `settings` or else its own.
pub fn texts_alone(
    files: &Files,
    settings: Option<Settings>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Catalog {
    let mut listed = files.walk(&INPUT, diagnostics);
    let mut catalog = settings.map_or_else(
        || read_settings(files, &mut listed, diagnostics),
        |settings| Catalog {
            settings: Arc::new(settings),
            ..Catalog::default()
        },
    );
    let input = Input::new(files, &listed);
    input.read_texts(&mut catalog, diagnostics);
    documents::reject_opening_links(&input.found, &catalog, diagnostics);
    catalog.folder_settings = input.folders.finish(diagnostics);
    catalog
}

/// Who may see the folder of `path`, whether or not a file is there.
pub fn folder_access(files: &Files, path: &ProjectPath) -> Access {
    Folders::new(files).above(path).access.clone()
}

/// Those of `paths` that `audience` could see in `files`, as a text or a manifest. Of the texts,
/// only those are read that may be their originals.
pub fn visible_among<'p>(
    files: &Files,
    paths: &[&'p ProjectPath],
    audience: &Audience,
) -> Vec<&'p ProjectPath> {
    let catalog = if paths.iter().any(|it| InputFolder::Agents.holds(it)) {
        load(files).0
    } else {
        let stem = |path: &ProjectPath| {
            crate::name::fold(path.file_name().split('.').next().unwrap_or_default())
        };
        let mut stems = foldhash::HashSet::from_iter(paths.iter().map(|it| stem(it)));
        stems.extend(["katalog", "skill"].map(String::from));
        let listed = files.walk_among(
            &INPUT,
            &|path, is_folder| is_folder || stems.contains(&stem(path)),
            &mut Vec::new(),
        );
        let input = Input::new(files, &listed);
        let mut catalog = settings::read(&input, &mut Vec::new());
        input.read_texts(&mut catalog, &mut Vec::new());
        catalog
    };
    let texts = catalog
        .documents_and_skills()
        .flat_map(|it| it.texts().map(|text| (text.path(), &it.access)));
    let all = texts.chain(catalog.agents.iter().map(|it| (&it.path, &it.access)));
    let seen = foldhash::HashSet::from_iter(
        all.filter(|(_, access)| access.allows(audience))
            .map(|(path, _)| path),
    );
    paths
        .iter()
        .copied()
        .filter(|it| seen.contains(it))
        .collect()
}

/// The original of `document` as `files` has it at `path`, with who could see it there.
pub fn original_in(
    files: &Files,
    path: &ProjectPath,
    document: &Document,
) -> Option<(Document, Access)> {
    let (folder, sidecar) = (
        Folders::new(files).above(path),
        files.file(format!("{path}.meta.yaml")),
    );
    let language = document.original.language.clone();
    let read = document_settings::ReadText::read(
        files,
        &files.file(path)?,
        sidecar.as_ref(),
        document.format,
        language,
        &folder.access,
        &mut Vec::new(),
    );
    Some((
        Document::new(document.name.clone(), document.format, read.text),
        read.access,
    ))
}

/// Who may see the file of tools or the schema at `path`, if there is one. No manifest need name
/// it.
pub fn access_to(files: &Files, catalog: &Catalog, path: &ProjectPath) -> Option<Access> {
    let (file, folders) = (files.file(path)?, Folders::new(files));
    let paths = [&file.path, &file.real];
    let may_be_text = paths.iter().any(|path| InputFolder::of(path).is_some());
    let as_text = catalog
        .documents_and_skills()
        .take_while(|_| may_be_text)
        .filter(|it| it.texts().any(|text| paths.contains(&text.path())));
    let limits = paths
        .iter()
        .map(|path| folders.access_to(path))
        .chain(as_text.map(|it| it.access.clone()));
    limits.reduce(|all, next| all.shared_with(&next))
}

/// Whether everyone who has the repository may read the file at `path`. `shared` are the files that
/// they all have.
pub fn is_open_to_all(
    files: &Files,
    catalog: &Catalog,
    shared: &[InputFile],
    path: &ProjectPath,
) -> bool {
    let real = files.real_path(path);
    let is_shared = |path| !layout::is_personal(path) && files::is_among(shared, path);
    is_shared(path)
        && is_shared(&real)
        && access_to(files, catalog, path).is_some_and(|it| !it.is_restricted())
        && !coding_tools::restricts_itself(files, &real, &catalog.settings)
}

pub fn unfinished_change(files: &Files) -> Option<Diagnostic> {
    let journal = files.file(Change::JOURNAL)?;
    let unfinished = Diagnostic::new(
        Code::UnfinishedChange,
        "a command was stopped before it had written all its files",
    );
    Some(
        unfinished
            .at(Location::file(journal.path))
            .hint("run `katalog check --fix`, which writes the rest")
            .fix(Fix::Finish),
    )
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
