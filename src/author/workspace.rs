//! A project that is open for editing.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::Error;
use super::files::Files;
use crate::catalog::{Agent, Catalog, Document, FileId, Text};
use crate::diagnostic::{Code, Diagnostic};
use crate::load::{self, Loaded};
use crate::{checks, name};

/// While it lives, no other katalog process edits the project. So of two decisions made at once,
/// the second sees what the first has done.
#[derive(Debug)]
pub struct Workspace {
    pub(super) files: Files,
    pub(super) catalog: Arc<Catalog>,
    /// An error stops only those edits that it could make wrong: others may be what mends it.
    pub(super) diagnostics: Vec<Diagnostic>,
    _lock: File,
}

impl Workspace {
    /// Waits for other editors, then reads the project in `root`, a canonical path.
    pub fn open(root: &Path) -> Result<Self, Error> {
        if !load::is_project(root) {
            return Err(Error::refused(
                "this folder holds no katalog project",
                "run `katalog init` to start one, or name its folder with `-C`",
            ));
        }
        let lock = lock(root).map_err(Error::io("."))?;
        let (catalog, diagnostics) = read(root);
        let root = root.to_owned();
        Ok(Self {
            files: Files { root },
            catalog,
            diagnostics,
            _lock: lock,
        })
    }

    /// As it was when the workspace was opened, or a file was last added or bound.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(super) fn reload(&mut self) {
        (self.catalog, self.diagnostics) = read(&self.files.root);
    }

    /// One that has a manifest.
    pub(super) fn agent(&self, typed: &str) -> Result<&Arc<Agent>, Error> {
        let by_path = || self.catalog.agents.iter().find(|agent| agent.path == typed);
        let agent = self
            .catalog
            .find_agent(typed)
            .or_else(by_path)
            .ok_or_else(|| {
                let ids = self.catalog.agents.iter().map(|agent| &*agent.id);
                Error::refused(
                    format!("there is no agent `{typed}`"),
                    name::suggestion(typed, ids),
                )
            })?;
        match agent.origin.tool() {
            None => Ok(agent),
            Some(tool) => Err(Error::refused(
                format!(
                    "`{}` has no manifest: it is read from the files of {}",
                    agent.id,
                    tool.name()
                ),
                "edit those files",
            )),
        }
    }

    pub(super) fn file(&self, typed: &str) -> Result<FileId, Error> {
        let names = self.catalog.files.iter().map(|file| &*file.name);
        (self.catalog.find_file(typed)).ok_or_else(|| unknown_file(typed, names))
    }

    /// Fails with the errors in the files of `texts`.
    pub(super) fn require_sound(&self, texts: &[&Text]) -> Result<(), Error> {
        let is_theirs = |found: &&Diagnostic| {
            let mut sources = texts.iter().flat_map(|text| text.sources());
            // Pinning is what mends this one, and no other edit depends on it.
            found.code != Code::MissingVisibility
                && sources.any(|source| found.path() == Some(&source.path))
        };
        Error::unless_clean(self.diagnostics.iter().filter(is_theirs))
    }
}

pub(super) fn unknown_file<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let message = format!("there is no context file `{typed}`");
    Error::refused(message, name::suggestion(typed, names))
}

/// The text of `document` whose path, or that of its settings, is `typed`. The top folder and the
/// extension may be left out.
pub(super) fn text_at<'a>(document: &'a Document, typed: &str) -> Option<&'a Arc<Text>> {
    let typed = name::fold(typed.trim()).replace('\\', "/");
    let typed = typed.trim_start_matches("./");
    let is_meant = |path: &str| {
        let inside = path.split_once('/').map_or(path, |(_, inside)| inside);
        let stem = inside.rsplit_once('.').map_or(inside, |(stem, _)| stem);
        [path, inside, stem].contains(&typed)
    };
    let mut texts = document.texts();
    texts.find(|text| {
        text.sources()
            .any(|source| is_meant(&name::fold(&source.path)))
    })
}

fn read(root: &Path) -> (Arc<Catalog>, Vec<Diagnostic>) {
    let Loaded {
        catalog,
        mut diagnostics,
        ..
    } = load::load(root);
    checks::settle(&catalog, &mut diagnostics);
    (Arc::new(catalog), diagnostics)
}

/// The system lets go of it when the process ends, however it ends. Where a folder can be locked,
/// no file is left behind.
fn lock(root: &Path) -> io::Result<File> {
    let file = match cfg!(unix) {
        true => File::open(root)?,
        false => File::create(root.join(".katalog.lock"))?,
    };
    file.lock()?;
    Ok(file)
}
