//! Finds the project that a command is about, and the agent in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, console};
use crate::bundle::Bundle;
use crate::catalog::{Agent, Audience, Catalog, Origin};
use crate::compile::{self, Compilation};
use crate::language::Language;
use crate::load::Loaded;
use crate::tokens::{Counter, Encoding};
use crate::{checks, diagnostic, load, name};

#[derive(Debug, Clone)]
pub(super) struct Project {
    /// Where the command line names a folder.
    named: Option<PathBuf>,
}

impl Project {
    pub fn new(named: Option<PathBuf>) -> Self {
        Self { named }
    }

    /// A folder given as an argument starts from that of `-C`.
    pub fn at(self, argument: Option<PathBuf>) -> Self {
        match argument {
            Some(folder) => Self::new(Some(self.named.unwrap_or_default().join(folder))),
            None => self,
        }
    }

    pub fn named(&self) -> Option<&Path> {
        self.named.as_deref()
    }

    /// The shortest way to write `root` that leads there from the current folder.
    pub fn shown(&self, root: &Path) -> PathBuf {
        match self.named() {
            Some(named) => named.to_owned(),
            None if Path::new(".").canonicalize().is_ok_and(|here| here == root) => PathBuf::new(),
            None => root.to_owned(),
        }
    }

    /// Its canonical path.
    pub fn root(&self) -> Result<PathBuf, Failure> {
        let folder = self.named().unwrap_or(Path::new("."));
        let real = folder
            .read_dir()
            .and_then(|_| folder.canonicalize())
            .map_err(|error| {
                let message = format!("cannot open the folder `{}`: {error}", folder.display());
                Failure::usage(message, "name the folder that holds `katalog.yaml`")
            })?;
        Ok(match self.named {
            Some(_) => real,
            None => load::find_root(&real).to_owned(),
        })
    }

    /// Fails on the errors that leave the catalogue in doubt, and prints only those.
    pub fn load_if_readable(&self) -> Result<Loaded, Failure> {
        let mut loaded = load::load(&self.root()?);
        checks::settle(&loaded.catalog, &mut loaded.diagnostics);
        console::errors(&loaded.diagnostics)?;
        Ok(loaded)
    }

    /// What the checks find, such as a broken budget, is left to the caller.
    pub fn compile_if_readable(&self) -> Result<Compilation, Failure> {
        Encoding::default().load_in_background();
        Ok(Compilation::new(
            self.load_if_readable()?,
            Counter::default(),
        ))
    }

    /// Compiles for the agent `typed` alone, prints the findings, and fails on an error that concerns it.
    pub fn compile_agent(&self, typed: &str) -> Result<(Compilation, Arc<Agent>), Failure> {
        let mut loaded = compile::load(&self.root()?);
        let agent = require_agent(&mut loaded, typed)?;
        let mut compiled = Compilation::for_agent(loaded, &agent, Counter::default());
        let errors = compiled.errors_that_concern(&agent);
        compiled
            .diagnostics
            .retain(|found| !found.is_error() || errors.contains(found));
        console::report(&compiled.diagnostics)?;
        Ok((compiled, agent))
    }
}

/// An agent may be missing because of an error in the project, which is then printed instead.
pub(super) fn require_agent(loaded: &mut load::Loaded, typed: &str) -> Result<Arc<Agent>, Failure> {
    let agent = find_agent(&loaded.catalog, typed).cloned();
    if agent.is_err() {
        checks::settle(&loaded.catalog, &mut loaded.diagnostics);
        if diagnostic::has_errors(&loaded.diagnostics) {
            console::report(&loaded.diagnostics)?;
        }
    }
    agent
}

pub(super) fn find_agent<'a>(catalog: &'a Catalog, typed: &str) -> Result<&'a Arc<Agent>, Failure> {
    catalog.find_agent(typed).ok_or_else(|| {
        let ids = catalog.agents.iter().map(|agent| agent.id.as_str());
        Failure::usage(
            format!("there is no agent `{typed}`"),
            name::suggestion(typed, ids),
        )
    })
}

/// A slip in `--audience` would otherwise give the whole organisation's view without a word.
pub(super) fn warn_of_unknown_team(catalog: &Catalog, audience: &Audience) {
    let teams = || catalog.inputs().flat_map(|input| input.access.teams());
    if let Audience::Team(typed) = audience
        && !audience.is_among(teams())
    {
        console::warning(
            &format!("the team `{typed}` owns nothing and was granted nothing"),
            &name::suggestion(typed, teams().collect::<BTreeSet<_>>()),
        );
    }
}

/// The language that was asked for, if the agent has it, or else the agent's first.
pub(super) fn language_of(agent: &Agent, asked: Option<Language>) -> Result<Language, Failure> {
    match asked {
        None => Ok(agent.languages[0].clone()),
        Some(language) if agent.languages.contains(&language) => Ok(language),
        Some(language) => {
            let own: Vec<_> = agent.languages.iter().map(Language::as_str).collect();
            let mut hint = format!("its languages are {}", own.join(", "));
            if agent.origin == Origin::Manifest {
                hint = format!("{hint}; add more under `languages` in {}", agent.path);
            }
            let message = format!("`{}` has no bundle in `{language}`", agent.id);
            Err(Failure::usage(message, hint))
        }
    }
}

/// The bundle of `agent` that would ship, in the language that [`language_of`] picks.
pub(super) fn published_bundle<'a>(
    compiled: &'a Compilation,
    agent: &Agent,
    asked: Option<Language>,
) -> Result<&'a Bundle, Failure> {
    let language = language_of(agent, asked)?;
    let mut bundles = compiled.published(None).into_iter();
    let bundle = bundles.find(|bundle| bundle.agent.id == agent.id && bundle.language == language);
    bundle.ok_or_else(|| {
        Failure::usage(
            format!("`{}` is a draft, and has no bundle", agent.id),
            format!("set `status: published` in {}", agent.path),
        )
    })
}
