//! Takes finished releases from another environment, or from the past.

use std::sync::Arc;

use super::{Planner, gated};
use crate::catalog::Agent;
use crate::diagnostic::Code;
use crate::error::Error;
use crate::name::shell_word;
use crate::project::revision::Revision;
use crate::release::{self, Release};
use crate::{diagnostic, load};

impl Planner<'_> {
    pub fn of_environment(self, from: &str) -> Result<Vec<Release>, Error> {
        let (other, to) = (gated(self.project, from)?, &self.request.to);
        super::require_intact(self.project, other)?;
        let copy = |agent: &Arc<Agent>| {
            let (id, directly) = (
                &agent.id,
                format!("run `katalog promote {} --to {to}`", shell_word(&agent.id)),
            );
            let release = other.of(id).filter(|_| agent.runs_in(from));
            let release = release.ok_or_else(|| {
                Error::refused(format!("`{id}` has no release in `{from}`"), &directly)
            })?;
            if self.digests(agent, Some(from)) != self.digests(agent, Some(to))
                || release.record.overrides != self.overrides(agent, from)
            {
                let message = format!(
                    "the release of `{id}` in `{from}` was made with other overrides than `{to}` has"
                );
                return Err(Error::refused(
                    message,
                    format!("give both the same overrides, or {directly}"),
                ));
            }
            let mut release = Release::clone(release);
            release.record.rolled_back.clear();
            release.record.overrides = self.overrides(agent, to);
            Ok(release)
        };
        self.agents(|agent| other.of(&agent.id).is_some())?
            .into_iter()
            .map(copy)
            .collect()
    }

    /// A rollback is often needed just when the sources are broken, so their errors do not count
    /// here.
    pub fn restored(self, when: &str, label: &mut Option<String>) -> Result<Vec<Release>, Error> {
        let (files, to) = (&self.project.files, &self.request.to);
        let then = Revision::find(files.root().unwrap_or(".".as_ref()), when)?;
        let mut found = Vec::new();
        let old = release::read_environment(
            &then.files,
            &load::load(&then.files).0,
            to,
            None,
            &mut found,
        );
        let earlier = |agent: &Agent| {
            let ids = self.released.of(&agent.id).into_iter().flat_map(|it| {
                it.record
                    .sources
                    .former
                    .ids
                    .iter()
                    .chain([&it.record.agent])
            });
            old.of(&agent.id)
                .or_else(|| ids.into_iter().find_map(|id| old.agents.get(id)))
        };
        let restore = |agent: &Arc<Agent>| {
            let Some(release) = earlier(agent) else {
                Error::unless_clean(&diagnostic::errors(
                    found.iter().filter(|it| it.code == Code::InvalidRelease),
                ))?;
                let hint = format!(
                    "`katalog log {} --env {to}` lists its releases",
                    shell_word(&agent.id)
                );
                return Err(Error::refused(
                    format!("`{}` had no release in `{to}` at {}", agent.id, then.label),
                    hint,
                ));
            };
            let mut release = Release::clone(release);
            release.source = agent.id.clone();
            if let Some(current) = self.released.of(&agent.id) {
                release.catch_up_with(current, files, &self.project.catalog);
                release.record.rolled_back =
                    &(&current.facts() | &current.record.rolled_back) - &release.facts();
            }
            Ok(release)
        };
        *label = Some(then.label.clone());
        self.agents(|agent| earlier(agent).is_some() || old.damaged.contains(&agent.id))?
            .into_iter()
            .map(restore)
            .collect()
    }
}
