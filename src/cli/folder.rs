//! Finds the project that a command is about.

use std::path::{Component, Path, PathBuf};

use super::{Failure, console};
use crate::author::Workspace;
use crate::catalog::{Audience, Catalog};
use crate::files::Files;
use crate::name;
use crate::order::IntoSet;
use crate::project::{self, Agents, Options, Project};

/// The project's folder, if the command line names one.
#[derive(Debug, Clone)]
pub(super) struct Folder(pub Option<PathBuf>);

impl Folder {
    /// A folder given as an argument starts from that of `-C`.
    pub fn at(self, argument: Option<PathBuf>) -> Self {
        match argument {
            Some(folder) => Self(Some(self.0.unwrap_or_default().join(folder))),
            None => self,
        }
    }

    pub fn named(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// The shortest way to write `root` that leads there from the current folder.
    pub fn shown(&self, root: &Path) -> PathBuf {
        match self.named() {
            Some(named) => named.to_owned(),
            None if dunce::canonicalize(".").is_ok_and(|here| here == root) => PathBuf::new(),
            None => root.to_owned(),
        }
    }

    /// Gives the canonical path.
    pub fn root(&self) -> Result<PathBuf, Failure> {
        let folder = self.named().unwrap_or(Path::new("."));
        let real = folder
            .read_dir()
            .and_then(|_| dunce::canonicalize(folder))
            .map_err(|error| {
                let message = format!("cannot open the folder `{}`: {error}", folder.display());
                Failure::usage(message, "name the folder that holds `katalog.yaml`")
            })?;
        Ok(if self.0.is_some() {
            real
        } else {
            project::find_root(&real).to_owned()
        })
    }

    /// `raw` as a path from the project's folder, which ends in `/` for a folder. As with git, it
    /// starts from the folder of `-C`, or else from the current one. It need not exist.
    pub fn path_of(&self, raw: &Path) -> Result<String, Failure> {
        let (root, from) = (
            self.root()?,
            dunce::canonicalize(self.named().unwrap_or(Path::new(".")))?,
        );
        let mut real = PathBuf::new();
        for part in from.join(raw).components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                _ => real.push(part),
            }
            // The way to the project may lead through links. Inside it, globs see the path as
            // typed.
            if !real.starts_with(&root) {
                real = dunce::canonicalize(&real).unwrap_or(real);
            }
        }
        let inside = real.strip_prefix(&root).map_err(|_| {
            let message = format!("`{}` is outside the project", raw.display());
            Failure::usage(message, "name a file or folder in it")
        })?;
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        let is_folder = real.is_dir() || raw.to_string_lossy().ends_with(std::path::is_separator);
        let end = if is_folder && !parts.is_empty() {
            "/"
        } else {
            ""
        };
        Ok(name::normalize(&(parts.join("/") + end)))
    }

    pub fn edit(&self, options: Options) -> Result<Workspace, Failure> {
        Ok(Workspace::open(&self.root()?, options)?)
    }

    pub fn compile(&self, agents: Agents) -> Result<Project, Failure> {
        self.compile_with(Options::of(agents))
    }

    pub fn compile_with(&self, options: Options) -> Result<Project, Failure> {
        Ok(Project::compile(&Files::on_disk(&self.root()?), options))
    }

    /// Fails where the project cannot be read. What checks find, such as a broken budget, is left
    /// to the caller.
    pub fn compile_if_readable(&self, agents: Agents) -> Result<Project, Failure> {
        let project = self.compile(agents)?;
        if !project.is_readable {
            console::errors(&project.diagnostics)?;
        }
        Ok(project)
    }
}

/// A typo in `--audience` would otherwise give the whole organisation's view without a word.
pub(super) fn warn_of_unknown_team(catalog: &Catalog, audience: &Audience) {
    let teams = || catalog.inputs().flat_map(|input| input.access.teams());
    if let Audience::Team(raw) = audience
        && !audience.is_among(teams())
    {
        let hint = name::suggestion(raw, teams().into_set());
        console::warning(
            &format!("the team `{raw}` owns nothing and was granted nothing"),
            &hint,
        );
    }
}
