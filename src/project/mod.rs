//! The one way in for every command: a tree of files is loaded, assembled and checked.

pub mod history;
mod scope;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::bundle::{self, Bundle};
use crate::catalog::{Agent, Audience, Catalog, CodingTool, Proposal, Settings, View};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::files::Files;
use crate::llm::Counter;
use crate::release::{self, Releases, Shipped};
use crate::review::{Snapshot, VisibleErrors};
use crate::site::Site;
use crate::{checks, load};

/// A project with its bundles and diagnostics. With an error among those, nothing of it may ship.
#[derive(Debug)]
pub struct Project {
    pub catalog: Arc<Catalog>,
    /// These are sorted by agent, and drafts are among them.
    pub bundles: Arc<[Bundle]>,
    /// The agents have taken on their overrides for this environment.
    pub environment: Option<String>,
    pub releases: Arc<Releases>,
    pub counter: Arc<Counter>,
    /// These are sorted by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Loading found no error, so the catalogue is what its authors wrote, even if a check fails.
    pub is_readable: bool,
    /// This is its folder, if it was read from the disk.
    root: Option<std::path::PathBuf>,
}

#[derive(Debug, Default)]
pub struct Options {
    pub agents: Agents,
    /// This model stands in for each agent's own.
    pub model: Option<String>,
    pub environment: Option<String>,
    /// It may know the counts of an earlier build.
    pub counter: Counter,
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

impl Agents {
    fn among<'a>(&self, catalog: &'a Catalog) -> &'a [Arc<Agent>] {
        match self {
            Self::All => &catalog.agents,
            Self::Only(typed) => catalog.find_agent(typed).map_or(&[], std::slice::from_ref),
            Self::None => &[],
        }
    }
}

impl Options {
    pub fn of(agents: Agents) -> Self {
        Self {
            agents,
            ..Self::default()
        }
    }
}

impl Project {
    pub fn compile(files: &Files, options: Options) -> Self {
        let (catalog, diagnostics) = load::load(files);
        let agents = options.agents.clone();
        let mut project = Self::of(catalog, diagnostics, options);
        project.root = files.root().map(Path::to_owned);
        // One agent's bundle from the sources does not depend on any release.
        if agents == Agents::All || project.has_releases() {
            let mut found = Vec::new();
            project.releases = Arc::new(release::read(
                files,
                &project.catalog,
                agents.among(&project.catalog),
                &mut found,
            ));
            project.add_diagnostics(found);
        }
        project
    }

    /// Just the coding tools `tools`, as they find the top of the folder. Nothing is checked but how they read it.
    pub fn of_tools(files: &Files, tools: &BTreeSet<CodingTool>) -> Self {
        let (catalog, mut diagnostics) = load::load_as(files, |settings| {
            settings.sources = tools.iter().copied().collect()
        });
        checks::set_levels(&catalog, &mut diagnostics);
        diagnostic::tidy(&mut diagnostics);
        let is_at_top = |agent: &&Arc<Agent>| {
            agent.origin.is_tool()
                && catalog
                    .repository_of(&agent.path)
                    .is_some_and(|it| it.folder.is_empty())
        };
        let counter = Counter::default();
        let bundles = Bundle::assemble_all(
            &catalog,
            &Vec::from_iter(catalog.agents.iter().filter(is_at_top).cloned()),
            &counter,
        );
        Self {
            catalog: Arc::new(catalog),
            bundles: bundles.into(),
            environment: None,
            releases: Arc::default(),
            root: None,
            counter: Arc::new(counter),
            is_readable: !diagnostic::has_errors(&diagnostics),
            diagnostics,
        }
    }

    /// Compiles a catalogue that was derived from a loaded one.
    pub fn of(mut catalog: Catalog, mut diagnostics: Vec<Diagnostic>, options: Options) -> Self {
        let Options {
            agents,
            model,
            environment,
            counter,
        } = options;
        environment.iter().for_each(|name| catalog.enter(name));
        if let Some(model) = model {
            for agent in &mut catalog.agents {
                *agent = Arc::new(agent.with_model(&model, &catalog.settings.models));
            }
        }
        checks::set_levels(&catalog, &mut diagnostics);
        let is_readable = !diagnostic::has_errors(&diagnostics);

        diagnostics.extend(checks::content(&catalog));
        let chosen = agents.among(&catalog);
        let is_used = |name: &str| {
            chosen
                .iter()
                .any(|it| it.tokenizer(&catalog.settings).name == name)
        };
        diagnostics.extend(load::damaged_tokenizers(&catalog, is_used));
        let bundles = Bundle::assemble_all(&catalog, chosen, &counter);
        diagnostics.extend(checks::cost(&catalog, &bundles, &counter));
        checks::set_levels(&catalog, &mut diagnostics);
        if let (Agents::Only(_), [agent]) = (agents, chosen) {
            let own = scope::own_paths(&catalog, agent);
            diagnostics.retain(|found| {
                found.is_error() || found.path().is_some_and(|path| own.contains(path))
            });
        }
        diagnostic::tidy(&mut diagnostics);
        Self {
            catalog: Arc::new(catalog),
            bundles: bundles.into(),
            environment,
            releases: Arc::default(),
            root: None,
            counter: Arc::new(counter),
            diagnostics,
            is_readable,
        }
    }

    /// Options under which another state of the project reuses this one's counts.
    pub fn again(&self, agents: Agents) -> Options {
        Options {
            agents,
            model: None,
            environment: self.environment.clone(),
            counter: self.counter.successor(),
        }
    }

    /// The project as it would be with `proposal` applied. What loading has found is not repeated.
    pub fn with_proposal(&self, proposal: &Proposal) -> Self {
        Self::of(
            self.catalog.with_proposal(proposal),
            Vec::new(),
            self.again(Agents::All),
        )
    }

    /// The project as `sound` had it, without what this one has revoked since.
    pub fn falling_back_on(&self, sound: &Catalog, agents: Agents) -> Self {
        let kept = Self::of(
            sound.without_revoked(&self.catalog),
            Vec::new(),
            self.again(agents),
        );
        // They would be about a project that never was.
        Self {
            diagnostics: Vec::new(),
            ..kept
        }
    }

    pub fn add_diagnostics(&mut self, mut found: Vec<Diagnostic>) {
        checks::set_levels(&self.catalog, &mut found);
        self.diagnostics.append(&mut found);
        diagnostic::tidy(&mut self.diagnostics);
    }

    pub fn has_errors(&self) -> bool {
        diagnostic::has_errors(&self.diagnostics)
    }

    /// Being over a limit leaves the counts right, and is when they are needed most.
    pub fn errors_but_for_limits(&self) -> Vec<Diagnostic> {
        let limits = [Code::OverBudget, Code::OverWindow, Code::OverEffectiveLimit];
        diagnostic::errors(
            self.diagnostics
                .iter()
                .filter(|found| !limits.contains(&found.code)),
        )
    }

    /// A promotion is what mends an error in a release, so none of those may stop it.
    pub fn errors_in_sources(&self) -> Vec<Diagnostic> {
        let of_releases = [Code::InvalidRelease, Code::RevokedRelease];
        diagnostic::errors(
            self.diagnostics
                .iter()
                .filter(|found| !of_releases.contains(&found.code)),
        )
    }

    /// For each environment, the bundles of the agents that have overrides.
    pub fn overridden(&self) -> Vec<(&str, Vec<Bundle>)> {
        let of = |name: &str| {
            let agents = self
                .catalog
                .agents
                .iter()
                .filter(|agent| agent.variants.contains_key(name));
            let agents: Vec<_> = agents.map(|agent| agent.in_environment(name)).collect();
            Bundle::assemble_all(&self.catalog, &agents, &self.counter)
        };
        let all = self
            .catalog
            .environments()
            .into_iter()
            .map(|name| (&**name, of(name)));
        all.filter(|(_, bundles)| !bundles.is_empty()).collect()
    }

    /// Adds what is wrong only under some environment's overrides.
    pub fn check_environments(&mut self) {
        let mut found = Vec::new();
        for (name, bundles) in self.overridden() {
            let agents = bundles
                .iter()
                .flat_map(|bundle| checks::of_agent(&self.catalog, &bundle.agent));
            let is_known = |it: &Diagnostic| {
                (self.diagnostics.iter())
                    .any(|known| known.code == it.code && known.message == it.message)
            };
            let own = agents
                .chain(checks::cost(&self.catalog, &bundles, &self.counter))
                .filter(|it| !is_known(it));
            found.extend(own.map(|it| Diagnostic {
                message: format!("in `{name}`, {}", it.message),
                ..it
            }));
        }
        self.add_diagnostics(found);
    }

    /// Whether its environment ships only what was promoted.
    pub fn has_releases(&self) -> bool {
        self.environment
            .as_ref()
            .is_some_and(|name| self.catalog.settings.has_releases(name))
    }

    /// What its environment ships, or without one all that is published.
    pub fn shipped(&self) -> Vec<Shipped<'_>> {
        self.releases
            .shipped(&self.catalog, &self.bundles, self.environment.as_deref())
    }

    pub fn bundles_of(&self, agent: &Agent) -> Vec<&Bundle> {
        self.bundles
            .iter()
            .filter(|bundle| bundle.agent.id == agent.id)
            .collect()
    }

    /// The hashes of the requests that `count` would send for all bundles.
    pub fn counted_requests(&self) -> HashSet<String> {
        let overridden = self.overridden();
        (self
            .bundles
            .iter()
            .chain(overridden.iter().flat_map(|(_, bundles)| bundles)))
        .filter_map(|it| Some(it.counted_request()?.hash()))
        .collect()
    }

    pub fn errors_for(&self, audience: &Audience) -> VisibleErrors {
        let errors = diagnostic::errors(&self.diagnostics);
        let shown = self.view(audience).diagnostics(&errors);
        VisibleErrors {
            withheld: errors.len() - shown.len(),
            shown,
        }
    }

    pub fn view(&self, audience: &Audience) -> View {
        View::new(self.catalog.clone(), audience.clone())
    }

    /// The site for `audience`, unless the project has an error. What is wrong with its templates,
    /// theme or locales joins the diagnostics.
    pub fn site(&mut self, audience: &Audience) -> Option<Site> {
        let mut found = Vec::new();
        let site = Site::new(self.snapshot(), self.root.as_deref(), audience, &mut found);
        self.add_diagnostics(found);
        site.filter(|_| !self.has_errors())
    }

    pub fn published(&self, environment: Option<&str>) -> Vec<&Bundle> {
        bundle::published(&self.bundles, environment).collect()
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            bundles: &self.bundles,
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
