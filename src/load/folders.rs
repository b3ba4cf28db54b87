//! Reads the `.meta.yaml` of a folder, whose settings hold for all below it, and that of a tool or
//! a schema.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::foreign_keys;
use super::values::{self, Names, StatedAccess};
use crate::catalog::{Access, Mode, Visibility, misplaced};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::name::ProjectPath;
use crate::order::Order;
use crate::text::source::Source;
use crate::yaml::{Reader, Spanned, record};

pub(super) const FILE_NAMES: [&str; 2] = [".meta.yaml", ".meta.yml"];

record! {
    struct FolderFile {
        owner: Spanned<String>,
        visibility: Spanned<Visibility>,
        grants: Spanned<Names>,
        tags: Names,
        mode: Mode,
    } else foreign_keys::in_folder
}

/// What a file gets from the folders above it.
#[derive(Debug, Clone, Default)]
pub(super) struct Inherited {
    pub access: Access,
    pub tags: Vec<String>,
    pub mode: Mode,
}

/// It looks for each folder's file on first use. No ignore rule counts here: one that hid only the
/// settings would make their folder public.
pub(super) struct Folders<'a> {
    files: &'a Files,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The keys are the paths of files, and those of folders, which are empty or end in `/`.
    known: HashMap<String, Arc<Inherited>>,
    sources: Vec<(Arc<Source>, Access)>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Folders<'a> {
    pub fn new(files: &'a Files) -> Self {
        let state = Mutex::default();
        Self { files, state }
    }

    pub fn above(&self, path: &ProjectPath) -> Arc<Inherited> {
        let folders = || [""].into_iter().chain(path.folders());
        let nearest = folders().last().unwrap_or_default();
        let known = self.state().known.get(nearest).cloned();
        known.unwrap_or_else(|| {
            folders().fold(Arc::default(), |above, folder| {
                self.settings_of(folder, above)
            })
        })
    }

    /// Who may see a file of tools or a schema, by its folders and its own `.meta.yaml`.
    pub fn access_to(&self, path: &ProjectPath) -> Access {
        self.settings_of(path, self.above(path)).access.clone()
    }

    fn settings_of(&self, owner: &str, above: Arc<Inherited>) -> Arc<Inherited> {
        let mut state = self.state();
        if let Some(known) = state.known.get(owner) {
            return known.clone();
        }
        let own = state.read(self.files, owner, above);
        state.known.insert(owner.to_owned(), own.clone());
        own
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files that were read, each with who may see its folder.
    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(Arc<Source>, Access)> {
        let mut state = self
            .state
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        diagnostics.append(&mut state.diagnostics);
        state.sources.order_by(|a, b| a.0.path.cmp(&b.0.path));
        state.sources
    }
}

impl State {
    fn read(&mut self, files: &Files, owner: &str, above: Arc<Inherited>) -> Arc<Inherited> {
        let (folder, file) = owner.split_at(owner.rfind('/').map_or(0, |slash| slash + 1));
        let names = files.names_in(folder, |name| {
            name.strip_prefix(file)
                .is_some_and(|ending| FILE_NAMES.contains(&ending))
        });
        let Some(path) = names
            .last()
            .map(|name| ProjectPath::from(format!("{folder}{name}")))
        else {
            return above;
        };
        let refused = |code, message, hint| {
            Err(Diagnostic::new(code, message)
                .at(Location::file(&path))
                .hint(hint))
        };
        let source = match files.file(&path) {
            _ if names.len() > 1 => refused(
                Code::NameClash,
                "the same settings stand in a `.meta.yaml` too",
                "keep that one alone",
            ),
            Some(file) => values::settings_source(files, &file),
            None => refused(
                Code::UnsafeLink,
                "this leads to no file in the project",
                "make it a plain file",
            ),
        };
        let source = match source {
            Ok(source) => source,
            Err(unread) => {
                self.diagnostics.push(unread);
                return Arc::new(Inherited {
                    access: Access::undetermined(),
                    ..Inherited::default()
                });
            }
        };
        let mut found = Vec::new();
        let mut reader = Reader {
            source: &source,
            diagnostics: &mut found,
        };
        let whole = 0..source.text.len();
        let file: FolderFile = reader.read(whole.clone()).unwrap_or_default();
        let stated = StatedAccess {
            owner: file.owner,
            visibility: file.visibility,
            grants: file.grants,
        };
        let suspect = misplaced::restriction_in_settings(&source, whole.clone());
        let inherited = Inherited {
            access: stated.resolve(&above.access, suspect, whole, &mut reader),
            tags: values::joined(&above.tags, file.tags),
            mode: file.mode.unwrap_or(above.mode),
        };
        self.diagnostics.append(&mut found);
        self.sources
            .push((Arc::new(source), inherited.access.clone()));
        Arc::new(inherited)
    }
}
