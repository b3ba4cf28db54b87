//! The one way in for every command: a tree of files is loaded, assembled and checked.

pub mod digests;
pub mod history;
mod names;
pub mod revision;
mod scope;
mod session;
pub mod state;
mod unsaved;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub use names::language_of;
pub use scope::{own_paths, paths_of};
pub use session::Session;
pub use unsaved::Unsaved;

use crate::bundle::Team;
use crate::catalog::{Agent, Audience, Catalog, CodingTool, Proposal, Settings, View};
pub use crate::checks::Findings;
use crate::checks::{self, Subject};
use crate::deployment::{Deployments, Environment};
use crate::diagnostic::{self, Code, Diagnostic, Kind};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::llm::{Counter, Depth};
use crate::load;
use crate::release::{self, Releases};
use crate::review::Side;
use crate::review::{Report, Reviewer};
use crate::review::{Snapshot, VisibleErrors};
use crate::site::{Edition, Site};
use crate::text::fingerprint::Fingerprint;
use crate::usage::Usage;

/// A project with what each of its environments gets. With an error among its diagnostics, only
/// releases may ship.
#[derive(Clone)]
pub struct Project {
    /// The look at the files that it was read through.
    pub files: Files,
    pub catalog: Arc<Catalog>,
    pub releases: Arc<Releases>,
    pub deployments: Arc<Deployments>,
    pub counter: Arc<Counter>,
    /// The findings for all environments, sorted by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Loading found no error, so the catalogue is what its authors wrote, even if a check fails.
    pub is_readable: bool,
    /// Two projects of a session with the same fingerprint were compiled from the same input.
    fingerprint: Fingerprint,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// It replaces the project's own, so that two revisions are priced at the same traffic.
    pub usage: Option<Arc<Usage>>,
    pub agents: Agents,
    pub findings: Findings,
    /// A model that stands in for each agent's own.
    pub model: Option<String>,
    /// The counter may know the counts of an earlier build.
    pub counter: Arc<Counter>,
}

/// Whose bundles to assemble. Counting tokens is the slowest step, and most commands need less.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Agents {
    #[default]
    All,
    /// Errors anywhere are still reported, but warnings only about what this agent is made of.
    Only(String),
    None,
}

impl Options {
    pub fn of(agents: Agents) -> Self {
        Self {
            agents,
            ..Self::default()
        }
    }

    /// For a command that shows no warnings.
    pub fn for_errors(agents: Agents) -> Self {
        Self {
            findings: Findings::ErrorsAnd(&[]),
            ..Self::of(agents)
        }
    }

    /// The same options, with the counts that `project` has made.
    pub fn with_counts_of(self, project: &Project) -> Self {
        Self {
            counter: Arc::new(project.counter.successor()),
            ..self
        }
    }
}

impl Project {
    pub fn compile(files: &Files, options: Options) -> Self {
        let (catalog, mut diagnostics) = load::load_as(files, |settings| {
            settings.usage = options.usage.as_ref().unwrap_or(&settings.usage).clone()
        });
        checks::set_levels(&catalog, &mut diagnostics);
        let is_readable = !diagnostic::has_errors(&diagnostics);
        let releases = match &options.agents {
            Agents::All => release::read(files, &catalog, None, &mut diagnostics),
            Agents::Only(agent) => release::read(files, &catalog, Some(agent), &mut diagnostics),
            Agents::None => Releases::default(),
        };
        let mut project = Self {
            is_readable,
            ..Self::of(files, catalog, Arc::new(releases), &options)
        };
        project.check(diagnostics, &options);
        project.fingerprint = files.fingerprint();
        project
    }

    /// Just the coding tools `tools`, as they find the top of the folder. Nothing is checked but
    /// how they read it, and nothing is counted but what they start with.
    pub fn of_tools(files: &Files, tools: &BTreeSet<CodingTool>) -> Self {
        let (mut catalog, diagnostics) = load::load_as(files, |settings| {
            settings.sources = tools.iter().copied().collect()
        });
        let is_at_top = |agent: &&Arc<Agent>| {
            agent.origin.is_tool()
                && catalog
                    .repository_of(&agent.path)
                    .is_some_and(|it| it.folder.is_empty())
        };
        catalog.agents = catalog.agents.iter().filter(is_at_top).cloned().collect();
        let options = Options {
            counter: Counter::of(Depth::Start).into(),
            ..Options::default()
        };
        let mut project = Self::of(files, catalog, Arc::default(), &options);
        project.add_diagnostics(diagnostics);
        project
    }

    /// The project as it would be after `change`. Nothing is written.
    pub fn with_change(&self, change: &Change, options: Options) -> Self {
        Self::compile(&self.files.with(change), options.with_counts_of(self))
    }

    /// The project as it would be with `proposal` applied. What loading has found is not repeated.
    pub fn with_proposal(&self, proposal: &Proposal) -> Self {
        let options = Options::for_errors(Agents::All).with_counts_of(self);
        let mut project = Self::of(
            &self.files,
            self.catalog.with_proposal(proposal),
            self.releases.clone(),
            &options,
        );
        project.check(Vec::new(), &options);
        project
    }

    /// The project as it was when it was `last_good`, without what this one has revoked since. It
    /// is not checked, since nobody could mend a project that is half old and half new.
    pub fn falling_back_on(&self, last_good: &Self, agents: Agents) -> Self {
        let are_releases_intact = !self
            .diagnostics
            .iter()
            .any(|it| it.code == Code::InvalidRelease)
            && self.releases.keys().eq(last_good.releases.keys());
        let releases = if are_releases_intact {
            &self.releases
        } else {
            &last_good.releases
        };
        Self::of(
            &self.files,
            last_good.catalog.without_revoked(&self.catalog),
            releases.clone(),
            &Options::of(agents).with_counts_of(self),
        )
    }

    fn of(files: &Files, mut catalog: Catalog, releases: Arc<Releases>, options: &Options) -> Self {
        if let Some(model) = &options.model {
            let models = &catalog.settings.models;
            for agent in &mut catalog.agents {
                Arc::make_mut(agent)
                    .edit_in_all_environments(|it| *it = it.with_model(model, models));
            }
        }
        let agents = match &options.agents {
            Agents::All => &catalog.agents,
            Agents::Only(raw) => {
                names::find_agent(&catalog, &releases, raw).map_or(&[][..], std::slice::from_ref)
            }
            Agents::None => &[],
        };
        Self {
            files: files.clone(),
            deployments: Arc::new(Deployments::of(
                &catalog,
                agents,
                &releases,
                &options.counter,
            )),
            catalog: Arc::new(catalog),
            releases,
            counter: options.counter.clone(),
            diagnostics: Vec::new(),
            is_readable: true,
            fingerprint: files.fingerprint(),
        }
    }

    fn check(&mut self, mut found: Vec<Diagnostic>, options: &Options) {
        let subject = Subject {
            catalog: &self.catalog,
            deployments: &self.deployments,
            releases: &self.releases,
            files: &self.files,
            counter: &self.counter,
        };
        found.extend(checks::run(subject, options.findings));
        checks::set_levels(&self.catalog, &mut found);
        if let Agents::Only(raw) = &options.agents
            && let Some(agent) = self.find_agent(raw)
        {
            let own = scope::own_paths(&self.catalog, agent.with_overrides());
            found.retain(|it| it.is_error() || it.path().is_some_and(|path| own.contains(path)));
        }
        diagnostic::tidy(&mut found);
        self.diagnostics = found;
    }

    pub fn add_diagnostics(&mut self, mut found: Vec<Diagnostic>) {
        checks::set_levels(&self.catalog, &mut found);
        self.diagnostics.append(&mut found);
        diagnostic::tidy(&mut self.diagnostics);
    }

    /// `None` stands for the manifests without their overrides.
    pub fn environment(&self, name: Option<&str>) -> &Environment {
        self.deployments.get(name)
    }

    /// The findings that hold for one environment.
    pub fn diagnostics_in(&self, environment: Option<&str>) -> Vec<Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|it| it.holds_in(environment))
            .cloned()
            .collect()
    }

    /// The errors in one environment, but for those of the kinds `despite`.
    pub fn errors_in(&self, environment: Option<&str>, despite: &[Kind]) -> Vec<Diagnostic> {
        diagnostic::errors(
            self.diagnostics
                .iter()
                .filter(|it| it.holds_in(environment) && !despite.contains(&it.kind)),
        )
    }

    /// The errors that keep an environment from shipping. A gated one ships finished bundles, so an
    /// error in the sources matters only where it revokes one of them.
    pub fn errors_that_stop(&self, environment: Option<&str>) -> Vec<Diagnostic> {
        let mut errors = self.errors_in(environment, &[]);
        if self.environment(environment).is_gated {
            errors.retain(|it| {
                it.code == Code::UnfinishedChange
                    || it.path().is_some_and(|path| path.top() == release::FOLDER)
                    || it.kind == Kind::Release
            });
        }
        errors
    }

    /// The bundles that the sources give for `environment`, or those that it ships. They are to
    /// leave the machine, so an error such as a credential in a text is a refusal.
    pub fn team(&self, environment: Option<&str>, is_shipped: bool) -> Result<Team<'_>, Error> {
        let own = self.environment(environment);
        if is_shipped && own.is_gated {
            Error::unless_clean(&self.errors_that_stop(environment))?;
            return Ok(Team::new(own.live()));
        }
        Error::unless_clean(&self.errors_in(environment, &[Kind::Cost, Kind::Release]))?;
        Ok(Team::new(
            own.deployments.iter().filter_map(|it| it.source.as_deref()),
        ))
    }

    pub fn has_errors(&self) -> bool {
        diagnostic::has_errors(&self.diagnostics)
    }

    pub fn errors_for(&self, audience: &Audience, last_good: Option<&Self>) -> VisibleErrors {
        let errors = diagnostic::errors(&self.diagnostics);
        let shown = self
            .view(audience)
            .diagnostics(&errors, last_good.map(|it| &*it.catalog));
        VisibleErrors {
            withheld: errors.len() - shown.len(),
            shown,
        }
    }

    pub fn view(&self, audience: &Audience) -> View {
        View::new(self.catalog.clone(), audience.clone())
    }

    /// There is no site while the environment that its pages start with has an error. What is wrong
    /// with the templates, theme or locales joins the diagnostics.
    pub fn site(&mut self, edition: Edition<'_>) -> Option<Site> {
        let (mut found, environment) = (Vec::new(), edition.environment);
        let site = Site::new(self.snapshot(), &self.files, edition, &mut found);
        self.add_diagnostics(found);
        let is_in_the_way = |it: &Diagnostic| {
            it.is_error()
                && (environment.is_none() || it.holds_in(environment) || it.kind == Kind::Release)
        };
        site.filter(|_| !self.diagnostics.iter().any(is_in_the_way))
    }

    /// What `diff` would say once `proposal` is applied.
    pub fn review(&self, proposal: &Proposal, audience: Option<&Audience>) -> Report {
        // A project that was compiled without its agents has not read its releases.
        let releases = Arc::new(release::read(
            &self.files,
            &self.catalog,
            None,
            &mut Vec::new(),
        ));
        Reviewer::new(
            Snapshot {
                releases: &releases,
                ..self.snapshot()
            },
            audience,
        )
        .review(proposal)
    }

    /// The sources, or what `environment` ships if that has releases.
    pub fn side(&self, environment: Option<&str>) -> Side<'_> {
        if self.environment(environment).is_gated {
            Side::Shipped(self.snapshot())
        } else {
            Side::Sources(self.snapshot())
        }
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            deployments: &self.deployments,
            releases: &self.releases,
            counter: &self.counter,
            diagnostics: &self.diagnostics,
        }
    }
}

/// The nearest folder with a `katalog.yaml`, from `start` upwards, or else `start`.
pub fn find_root(start: &Path) -> &Path {
    let has_settings = |folder: &&Path| folder.join(Settings::FILE).symlink_metadata().is_ok();
    start.ancestors().find(has_settings).unwrap_or(start)
}
