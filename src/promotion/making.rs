//! Makes releases from the sources: whole agents, or single files.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::Planner;
use crate::catalog::Agent;
use crate::catalog::layout::InputFolder;
use crate::diagnostic::{self, Kind};
use crate::error::Error;
use crate::name::{self, shell_word};
use crate::order::IntoSet;
use crate::parallel;
use crate::project::{own_paths, paths_of};
use crate::release::{Release, Replacement};
use crate::text::sha256;

impl Planner<'_> {
    pub fn of_sources(self) -> Result<Vec<Release>, Error> {
        let (project, to) = (self.project, Some(&*self.request.to));
        let agents = self.agents(|_| true)?;
        let mut errors = project.errors_about(
            &own_paths(
                &project.catalog,
                agents.iter().map(|it| it.in_environment(to)),
            ),
            to,
        );
        // An agent whose manifest cannot be read may be one of "all".
        errors.extend(project.errors_in(to, &[]).into_iter().filter(|it| {
            self.request.agents.is_empty()
                && it.kind == Kind::Input
                && it
                    .path()
                    .is_some_and(|path| InputFolder::Agents.holds(path))
        }));
        diagnostic::tidy(&mut errors);
        Error::unless_clean(errors.iter().filter(|it| it.kind != Kind::Release))?;
        Ok(parallel::map(agents, |agent| self.release_of(agent)))
    }

    pub fn release_of(self, agent: &Arc<Agent>) -> Release {
        let own = self
            .project
            .environment(Some(&self.request.to))
            .of(&agent.id);
        let mut release = Release::of(
            &Vec::from_iter(own.iter().filter_map(|it| it.source.as_deref())),
            &self.project.catalog,
            &self.project.files,
            self.shelf,
        );
        release.record.overrides = self.overrides(agent, &self.request.to);
        release
    }

    /// The digests that the sources give for `agent`.
    pub fn digests(self, agent: &Agent, environment: Option<&str>) -> BTreeSet<String> {
        self.project
            .environment(environment)
            .of(&agent.id)
            .iter()
            .filter_map(|it| Some(it.source.as_ref()?.digest().to_owned()))
            .into_set()
    }

    /// A hash of the overrides for `environment`, where they change a bundle.
    pub fn overrides(self, agent: &Agent, environment: &str) -> Option<String> {
        let written = agent.settings.get("overrides")?.get(environment)?;
        (self.digests(agent, Some(environment)) != self.digests(agent, None))
            .then(|| sha256(written.to_string())[..16].to_owned())
    }

    pub fn with_files(self, raw: &[String]) -> Result<Vec<Release>, Error> {
        let (catalog, to) = (&self.project.catalog, &self.request.to);
        let names = raw
            .iter()
            .map(|raw| self.released_file(raw))
            .collect::<Result<Vec<_>, _>>()?;
        let own: HashSet<_> = names
            .iter()
            .filter_map(|name| catalog.file_named(name))
            .flat_map(|id| paths_of(catalog.file(id)))
            .collect();
        Error::unless_clean(
            self.project
                .errors_about(&own, Some(to))
                .iter()
                .filter(|it| it.kind != Kind::Release),
        )?;
        let holders = self.agents(|agent| {
            self.released
                .of(&agent.id)
                .is_some_and(|it| it.files().any(|name| names.iter().any(|own| own == name)))
        })?;
        let replaced = |agent: &Arc<Agent>| {
            let unreleased = || {
                Error::refused(
                    format!("`{}` has no release in `{to}`", agent.id),
                    "promote the whole agent",
                )
            };
            let current = self.released.of(&agent.id).ok_or_else(unreleased)?;
            let agent = agent.in_environment(Some(to));
            let owner = agent.access.owner.clone().into();
            let replacements = Vec::from_iter(names.iter().map(|name| {
                let file = catalog.file_named(name).filter(|&id| {
                    catalog.file(id).enabled && catalog.file(id).access.allows(&owner)
                });
                Replacement { name, file }
            }));
            current.with_files(&replacements, agent, catalog, &self.project.counter, self.shelf).ok_or_else(|| {
                let message = format!("the rest of `{}` cannot stay as it was released: it holds something else that is gone, or this katalog words it differently", agent.id);
                Error::refused(message, format!("name each such file with another `--file`, or run `katalog promote {} --to {to}`", shell_word(&agent.id)))
            })
        };
        parallel::map(holders, replaced).into_iter().collect()
    }

    /// The name of the source of a file that the environment ships. That source may be gone.
    fn released_file(self, raw: &str) -> Result<String, Error> {
        let (catalog, to) = (&self.project.catalog, &self.request.to);
        let held = self
            .released
            .agents
            .values()
            .flat_map(|it| it.files())
            .into_set();
        let bare = raw.strip_prefix("context/").unwrap_or(raw);
        let by_path = || {
            catalog
                .files
                .iter()
                .find(|file| paths_of(file).any(|path| **path == *raw))
                .map(|it| &*it.name)
        };
        let known = catalog
            .find_file(raw)
            .map(|id| &*catalog.file(id).name)
            .or_else(by_path);
        let spellings = known.into_iter().chain([
            raw,
            bare,
            bare.rsplit_once('.').map_or(bare, |(stem, _)| stem),
        ]);
        spellings
            .into_iter()
            .find(|name| held.contains(name))
            .map(str::to_owned)
            .ok_or_else(|| match known {
                Some(name) => Error::refused(
                    format!("no release in `{to}` holds `{name}`"),
                    "a new binding ships with its agent: promote that",
                ),
                None => Error::refused(
                    format!("there is no context file `{raw}`"),
                    name::suggestion(raw, held.iter().copied()),
                ),
            })
    }
}
