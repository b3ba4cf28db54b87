//! Finds the project that a command is about, and the agent in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, console};
use crate::catalog::{Agent, AgentOrigin, Audience, Catalog};
use crate::files::Files;
use crate::language::Language;
use crate::name;
use crate::project::{self, Agents, Options, Project};
use crate::release::Shipped;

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
            None if Path::new(".").canonicalize().is_ok_and(|here| here == root) => PathBuf::new(),
            None => root.to_owned(),
        }
    }

    /// Gives the canonical path.
    pub fn root(&self) -> Result<PathBuf, Failure> {
        let folder = self.named().unwrap_or(Path::new("."));
        let real = folder
            .read_dir()
            .and_then(|_| folder.canonicalize())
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

    pub fn compile(&self, agents: Agents) -> Result<Project, Failure> {
        self.compile_with(Options::of(agents))
    }

    pub fn compile_with(&self, options: Options) -> Result<Project, Failure> {
        Ok(Project::compile(&Files::on_disk(&self.root()?), options))
    }

    /// Fails where the project cannot be read. What checks find, such as a broken budget, is left to the caller.
    pub fn compile_if_readable(&self, agents: Agents) -> Result<Project, Failure> {
        let project = self.compile(agents)?;
        if !project.is_readable {
            console::errors(&project.diagnostics)?;
        }
        Ok(project)
    }
}

/// An agent may be missing because of an error in the project, which is then printed instead.
pub(super) fn require_agent<'a>(
    project: &'a Project,
    typed: &str,
) -> Result<&'a Arc<Agent>, Failure> {
    let agent = project.catalog.find_agent(typed);
    if agent.is_none() && !project.is_readable {
        console::errors(&project.diagnostics)?;
    }
    agent.ok_or_else(|| {
        let ids = project.catalog.agents.iter().map(|agent| agent.id.as_str());
        Failure::usage(
            format!("there is no agent `{typed}`"),
            name::suggestion(typed, ids),
        )
    })
}

pub(super) fn require_language(
    catalog: &Catalog,
    language: Option<&Language>,
) -> Result<(), Failure> {
    let known = &catalog.settings.languages;
    language
        .filter(|language| !known.contains(language))
        .map_or(Ok(()), |language| {
            let hint = name::suggestion("", known.iter().map(Language::as_str));
            Err(Failure::usage(
                format!("`{language}` is not a language of this project"),
                hint,
            ))
        })
}

/// A slip would otherwise ship just the agents that are in every environment.
pub(super) fn require_environment(
    catalog: &Catalog,
    environment: Option<&str>,
) -> Result<(), Failure> {
    let Some(environment) = environment else {
        return Ok(());
    };
    let named = catalog.environments().into_iter().map(String::as_str);
    let named: Vec<_> = named.collect();
    if named.contains(&environment) {
        return Ok(());
    }
    Err(Failure::usage(
        format!("no agent names the environment `{environment}`"),
        name::suggestion(environment, named),
    ))
}

/// A slip in `--audience` would otherwise give the whole organisation's view without a word.
pub(super) fn warn_of_unknown_team(catalog: &Catalog, audience: &Audience) {
    let teams = || catalog.inputs().flat_map(|input| input.access.teams());
    if let Audience::Team(typed) = audience
        && !audience.is_among(teams())
    {
        let hint = name::suggestion(typed, teams().collect::<BTreeSet<_>>());
        console::warning(
            &format!("the team `{typed}` owns nothing and was granted nothing"),
            &hint,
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
            if agent.origin == AgentOrigin::Manifest {
                hint = format!("{hint}; add more under `languages` in {}", agent.path);
            }
            Err(Failure::usage(
                format!("`{}` has no bundle in `{language}`", agent.id),
                hint,
            ))
        }
    }
}

/// The bundle of `agent` that ships, in the language that was asked for, or else in its first.
pub(super) fn shipped_bundle<'a>(
    project: &'a Project,
    agent: &Agent,
    asked: Option<Language>,
) -> Result<Shipped<'a>, Failure> {
    require_environment(&project.catalog, project.environment.as_deref())?;
    let mut own = project.shipped();
    own.retain(|bundle| bundle.agent() == agent.id);
    let wanted = asked.as_ref().unwrap_or(&agent.languages[0]);
    // A release may have other languages than its agent has by now.
    if let Some(bundle) = own
        .iter()
        .find(|it| it.language() == wanted)
        .or(own.first().filter(|_| asked.is_none()))
    {
        return Ok(*bundle);
    }
    let (id, language) = (&agent.id, language_of(agent, asked)?);
    let (message, hint) = match &project.environment {
        Some(name) if !agent.runs_in(name) => (
            format!("`{id}` does not run in `{name}`"),
            format!("add it to `environments` in {}", agent.path),
        ),
        Some(name) if agent.is_published() => (
            format!("`{id}` has no release in `{name}` for `{language}`"),
            format!("run `katalog promote {} --to {name}`", name::shell_word(id)),
        ),
        _ => (
            format!("`{id}` is a draft, and has no bundle"),
            format!("set `status: published` in {}", agent.path),
        ),
    };
    Err(Failure::usage(message, hint))
}
