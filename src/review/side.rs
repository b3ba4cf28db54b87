//! What is compared: a project's sources, what one of its environments ships, or an earlier build.

use std::sync::Arc;

use super::Build;
use super::shipped::Shipped;
use crate::catalog::Catalog;
use crate::deployment::Deployments;
use crate::diagnostic::{self, Diagnostic};
use crate::llm::{Counter, RequestFormat};
use crate::release::Releases;

/// A project as it is or was, compiled.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub catalog: &'a Arc<Catalog>,
    pub deployments: &'a Arc<Deployments>,
    pub releases: &'a Arc<Releases>,
    pub counter: &'a Arc<Counter>,
    pub diagnostics: &'a [Diagnostic],
}

#[derive(Debug, Clone, Copy)]
pub enum Side<'a> {
    /// There was no project.
    Nothing,
    /// All texts and settings of a project, with the bundles that they give.
    Sources(Snapshot<'a>),
    /// Only what an environment ships, which may be older than the sources.
    Shipped(Snapshot<'a>),
    Build(&'a Build),
}

impl<'a> Side<'a> {
    pub(super) fn project(self) -> Option<Snapshot<'a>> {
        match self {
            Self::Sources(project) | Self::Shipped(project) => Some(project),
            Self::Nothing | Self::Build(_) => None,
        }
    }

    pub(super) fn catalog(self) -> Option<&'a Catalog> {
        self.project().map(|it| &**it.catalog)
    }

    /// Of a build, only the bundles that were read.
    pub(super) fn bundles(self, environment: Option<&str>) -> Vec<Shipped<'a>> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Sources(it) => it
                .deployments
                .get(environment)
                .sources()
                .map(|bundle| Shipped::Made(bundle, it.catalog))
                .collect(),
            Self::Shipped(it) => it
                .deployments
                .get(environment)
                .live()
                .into_iter()
                .map(|bundle| Shipped::Made(bundle, it.catalog))
                .collect(),
            Self::Build(build) => build.bundles().collect(),
        }
    }

    /// The digests of its bundles. Without an `environment`, the sources give those for all of
    /// them.
    pub fn digests(self, environment: Option<&str>) -> Vec<&'a str> {
        match self {
            Self::Sources(it) if environment.is_none() => {
                let all = it.deployments.distinct_sources().map(|(_, bundle)| bundle);
                all.filter(|it| it.agent.is_published())
                    .map(|it| it.digest())
                    .collect()
            }
            Self::Build(build) => build.index.bundles.iter().map(|it| &*it.digest).collect(),
            _ => self
                .bundles(environment)
                .into_iter()
                .map(Shipped::digest)
                .collect(),
        }
    }

    /// The request bodies beside each of its bundles, where that is known.
    pub(super) fn formats(self, environment: Option<&str>) -> Option<Vec<RequestFormat>> {
        match self {
            Self::Nothing => None,
            Self::Sources(it) => Some(it.catalog.settings.formats.clone()),
            Self::Shipped(it) => Some(
                it.deployments
                    .get(environment)
                    .live()
                    .first()?
                    .formats(&it.catalog.settings),
            ),
            Self::Build(build) => build.index.formats.clone(),
        }
    }

    pub(super) fn errors(self) -> impl Iterator<Item = &'a Diagnostic> {
        self.project()
            .into_iter()
            .flat_map(|it| it.diagnostics)
            .filter(|found| found.is_error())
    }

    /// Whether it has an error that may be in the very settings that restricted something.
    pub(super) fn is_unreliable(self) -> bool {
        self.errors()
            .any(|error| error.kind == diagnostic::Kind::Input)
    }
}
