//! Reads the `.meta.yaml` of a folder, whose settings hold for all below it.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::foreign_keys;
use super::values::{self, Names, StatedAccess};
use crate::catalog::{Access, Mode, Visibility};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::name::ProjectPath;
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
    /// By the folder's path, which is empty or ends in `/`.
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
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);

        let mut inherited = Arc::default();
        for folder in [""].into_iter().chain(path.folders()) {
            inherited = match state.known.get(folder) {
                Some(known) => known.clone(),
                None => {
                    let own = state.read(self.files, folder, inherited);
                    state.known.insert(folder.to_owned(), own.clone());
                    own
                }
            };
        }
        inherited
    }

    /// The files that were read, each with who may see its folder.
    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(Arc<Source>, Access)> {
        let mut state = self
            .state
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        diagnostics.append(&mut state.diagnostics);
        state.sources.sort_by(|a, b| a.0.path.cmp(&b.0.path));
        state.sources
    }
}

impl State {
    fn read(&mut self, files: &Files, folder: &str, above: Arc<Inherited>) -> Arc<Inherited> {
        let names = files.names_in(folder, |name| FILE_NAMES.contains(&name));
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
                "this folder has two files of settings",
                "keep `.meta.yaml` alone",
            ),
            Some(file) => files.source(&file),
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
        let inherited = Inherited {
            access: stated.resolve(&above.access, whole, &mut reader),
            tags: values::joined(&above.tags, file.tags),
            mode: file.mode.unwrap_or(above.mode),
        };
        self.diagnostics.append(&mut found);
        self.sources
            .push((Arc::new(source), inherited.access.clone()));
        Arc::new(inherited)
    }
}
