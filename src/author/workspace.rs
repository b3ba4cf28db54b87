//! A project that is open for editing.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::Error;
use super::writer::Writer;
use crate::catalog::{Agent, Catalog, Document, FileId, Text};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Files;
use crate::name::ProjectPath;
use crate::project::{Agents, Options, Project};
use crate::{load, name};

/// While it lives, no other katalog process edits the project. So of two decisions made at once,
/// the second sees what the first has done.
#[derive(Debug)]
pub struct Workspace {
    pub(super) writer: Writer,
    pub(super) catalog: Arc<Catalog>,
    /// An error stops only those edits that it could make wrong: others may be what mends it.
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) is_readable: bool,
    _lock: File,
}

impl Workspace {
    /// Waits for other editors, then reads the project in `root`, a canonical path.
    pub fn open(root: &Path) -> Result<Self, Error> {
        if !load::is_project(&Files::on_disk(root)) {
            return Err(Error::refused(
                "this folder holds no katalog project",
                "run `katalog init` to start one, or name its folder with `-C`",
            ));
        }
        let lock = lock(root).map_err(Error::io("."))?;
        let writer = Writer {
            root: root.to_owned(),
        };
        let project = writer.project();
        Ok(Self {
            writer,
            catalog: project.catalog,
            diagnostics: project.diagnostics,
            is_readable: project.is_readable,
            _lock: lock,
        })
    }

    /// As it was when the workspace was opened, or a file was last added or bound.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(super) fn reload(&mut self) {
        let project = self.writer.project();
        self.is_readable = project.is_readable;
        (self.catalog, self.diagnostics) = (project.catalog, project.diagnostics);
    }

    /// The project as it would be with `edits`, so that none is written that katalog would not read.
    pub(super) fn preview(
        &self,
        edits: impl IntoIterator<Item = (ProjectPath, Option<String>)>,
        agents: Agents,
    ) -> Project {
        let files = Files::on_disk(&self.writer.root).with_edits(edits);
        Project::compile(&files, Options::of(agents))
    }

    /// One that has a manifest.
    pub(super) fn agent(&self, typed: &str) -> Result<&Arc<Agent>, Error> {
        let agents = self.catalog.agents.iter();
        let by_path = || agents.clone().find(|agent| *agent.path == *typed);
        let Some(agent) = self.catalog.find_agent(typed).or_else(by_path) else {
            let hint = name::suggestion(typed, agents.map(|agent| &*agent.id));
            return Err(Error::refused(format!("there is no agent `{typed}`"), hint));
        };
        let Some(tool) = agent.origin.tool().map(|tool| tool.name()) else {
            return Ok(agent);
        };
        let id = &agent.id;
        let message = format!("`{id}` has no manifest: it is read from the files of {tool}");
        Err(Error::refused(message, "edit those files"))
    }

    pub(super) fn file(&self, typed: &str) -> Result<FileId, Error> {
        let names = self.catalog.files.iter().map(|file| &*file.name);
        (self.catalog.find_file(typed)).ok_or_else(|| unknown_file(typed, names))
    }

    /// Fails with the errors that leave the settings of `texts` unclear.
    pub(super) fn require_sound(&self, texts: &[&Text]) -> Result<(), Error> {
        let is_theirs = |found: &&Diagnostic| {
            let mut sources = texts.iter().flat_map(|text| text.sources());
            // An edit may be what mends these, and none is made wrong by them.
            found.code != Code::MissingVisibility
                && !Code::ADJUSTABLE.contains(&found.code)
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

/// The system lets go of it when the process ends, however it ends. Where a folder can be locked,
/// no file is left behind.
pub(super) fn lock(root: &Path) -> io::Result<File> {
    let file = if cfg!(unix) {
        File::open(root)?
    } else {
        File::create(root.join(".katalog.lock"))?
    };
    file.lock()?;
    Ok(file)
}
