//! Finds the agent, file, language or environment that a user names, or says why there is none.

use std::sync::Arc;

use super::Project;
use crate::bundle::Bundle;
use crate::catalog::{Agent, AgentOrigin, Catalog, FileId};
use crate::diagnostic::{Diagnostic, Kind};
use crate::error::Error;
use crate::language::Language;
use crate::name;
use crate::release::Releases;

impl Project {
    /// Takes an agent's id in any letter case, its manifest's path, or the id under which a renamed
    /// agent still ships.
    pub fn find_agent(&self, raw: &str) -> Option<&Arc<Agent>> {
        find_agent(&self.catalog, &self.releases, raw)
    }

    /// An agent may be missing because of an error in the project, which is then given instead.
    pub fn require_agent(&self, raw: &str) -> Result<&Arc<Agent>, Error> {
        let agent = self.find_agent(raw);
        let may_hide_it = |found: &&Diagnostic| {
            found.kind == Kind::Input
                && found
                    .path()
                    .is_none_or(|path| self.catalog.agents.iter().all(|it| it.path != *path))
        };
        Error::unless_clean(
            self.diagnostics
                .iter()
                .filter(|_| agent.is_none())
                .filter(may_hide_it),
        )?;
        let ids = self.catalog.agents.iter().map(|agent| &*agent.id);
        agent.ok_or_else(|| {
            Error::refused(
                format!("there is no agent `{raw}`"),
                name::suggestion(raw, ids),
            )
        })
    }

    pub fn require_file(&self, raw: &str) -> Result<FileId, Error> {
        let names = self.catalog.files.iter().map(|file| &*file.name);
        self.catalog.find_file(raw).ok_or_else(|| {
            Error::refused(
                format!("there is no context file `{raw}`"),
                name::suggestion(raw, names),
            )
        })
    }

    pub fn require_language(&self, language: Option<&Language>) -> Result<(), Error> {
        let known = &self.catalog.settings.languages;
        language
            .filter(|language| !known.contains(language))
            .map_or(Ok(()), |language| {
                let hint = name::suggestion("", known.iter().map(Language::as_str));
                Err(Error::refused(
                    format!("`{language}` is not a language of this project"),
                    hint,
                ))
            })
    }

    /// A typo would otherwise ship just the agents that are in every environment.
    pub fn require_environment(&self, environment: Option<&str>) -> Result<(), Error> {
        let named = Vec::from_iter(self.catalog.environments().into_iter().map(String::as_str));
        environment
            .filter(|name| !named.contains(name))
            .map_or(Ok(()), |name| {
                Error::unless_clean(self.diagnostics.iter().filter(|_| !self.is_readable))?;
                Err(Error::refused(
                    format!("no agent names the environment `{name}`"),
                    name::suggestion(name, named),
                ))
            })
    }

    /// The bundle of `agent` that `environment` ships: in the language that was asked for, or else
    /// in its first.
    pub fn require_bundle(
        &self,
        agent: &Arc<Agent>,
        environment: Option<&str>,
        asked: Option<Language>,
    ) -> Result<&Arc<Bundle>, Error> {
        self.require_environment(environment)?;
        let agent = agent.in_environment(environment);
        let mut live = self
            .environment(environment)
            .of(&agent.id)
            .iter()
            .filter_map(|it| it.live.as_ref());
        // A release may have other languages than its agent has by now.
        if let Some(bundle) =
            live.find(|it| asked.as_ref().is_none_or(|asked| it.language == *asked))
        {
            return Ok(bundle);
        }
        let (id, language) = (&agent.id, language_of(agent, asked)?);
        Err(match environment {
            Some(name) if !agent.runs_in(name) => Error::refused(
                format!("`{id}` does not run in `{name}`"),
                format!("add it to `environments` in {}", agent.path),
            ),
            Some(name) if agent.is_published() => Error::refused(
                format!("`{id}` has no release in `{name}` for `{language}`"),
                format!("run `katalog promote {} --to {name}`", name::shell_word(id)),
            ),
            _ => Error::refused(
                format!("`{id}` is a draft, and has no bundle"),
                format!("set `status: published` in {}", agent.path),
            ),
        })
    }
}

/// The language that was asked for, if the agent has it, or else the agent's first.
pub fn language_of(agent: &Agent, asked: Option<Language>) -> Result<Language, Error> {
    let language = asked.unwrap_or_else(|| agent.languages[0].clone());
    if agent.languages.contains(&language) {
        return Ok(language);
    }
    let mut hint = format!(
        "its languages are {}",
        Vec::from_iter(agent.languages.iter().map(Language::as_str)).join(", ")
    );
    if agent.origin == AgentOrigin::Manifest {
        hint = format!("{hint}; add more under `languages` in {}", agent.path);
    }
    Err(Error::refused(
        format!("`{}` has no bundle in `{language}`", agent.id),
        hint,
    ))
}

pub(super) fn find_agent<'a>(
    catalog: &'a Catalog,
    releases: &Releases,
    raw: &str,
) -> Option<&'a Arc<Agent>> {
    let mut released = releases.values().flat_map(|it| it.agents.values());
    let by_path = || {
        catalog
            .agents
            .iter()
            .find(|it| it.origin == AgentOrigin::Manifest && *it.path == *raw)
    };
    let by_old_id = || {
        catalog.agent(
            &released
                .find(|it| name::fold(it.id()) == name::fold(raw))?
                .source,
        )
    };
    catalog
        .agent(raw)
        .or_else(|| catalog.find_agent(raw))
        .or_else(by_path)
        .or_else(by_old_id)
}
