//! The pipeline that every command runs: load, check, assemble.

use std::path::Path;
use std::sync::Arc;

use crate::bundle::{self, AudienceBundles, Bundle};
use crate::catalog::{Agent, Audience, Catalog, Proposal, View};
use crate::checks;
use crate::diagnostic::{self, Diagnostic};
use crate::load::{self, Loaded};
use crate::review::Snapshot;
use crate::site::Site;
use crate::tokens::{Counter, Encoding};

/// A project with its bundles and findings. With an error among those, nothing of it may ship.
#[derive(Debug)]
pub struct Compilation {
    pub catalog: Arc<Catalog>,
    /// Sorted by agent, drafts included.
    pub bundles: Arc<[Bundle]>,
    pub counter: Arc<Counter>,
    /// Sorted by place.
    pub diagnostics: Vec<Diagnostic>,
}

/// Loads and compiles the project in `root`, a canonical path.
pub fn compile(root: &Path, counter: Counter) -> Compilation {
    Compilation::new(load(root), counter)
}

/// Loads for a command that will count tokens.
pub fn load(root: &Path) -> Loaded {
    Encoding::default().load_in_background();
    load::load(root)
}

impl Compilation {
    pub fn new(loaded: Loaded, counter: Counter) -> Self {
        Self::with_bundles(loaded, counter, Bundle::assemble_all)
    }

    /// Assembles and counts for `agent` alone. Errors anywhere in the project are still reported,
    /// but warnings only about what this agent is made of.
    pub fn for_agent(loaded: Loaded, agent: &Arc<Agent>, counter: Counter) -> Self {
        let mut compiled = Self::with_bundles(loaded, counter, |catalog, counter| {
            let assemble = |language| Bundle::assemble(catalog, agent, language, counter);
            agent.languages.iter().map(assemble).collect()
        });
        let files = agent
            .bindings
            .iter()
            .map(|binding| compiled.catalog.file(binding.file));
        let texts = files
            .flat_map(|file| file.texts())
            .flat_map(|text| text.sources());
        let own: std::collections::HashSet<_> = texts
            .map(|source| &*source.path)
            .chain([&*agent.path])
            .collect();
        compiled.diagnostics.retain(|found| {
            found.is_error() || found.path().is_some_and(|path| own.contains(path))
        });
        compiled
    }

    /// The project as it would be with `proposal` applied. What loading has found is not repeated.
    pub fn with_proposal(catalog: &Catalog, proposal: &Proposal, counter: Counter) -> Self {
        let mut catalog = catalog.with_proposal(proposal);
        catalog.proposals.retain(|other| other.id != proposal.id);
        let loaded = Loaded {
            catalog,
            diagnostics: Vec::new(),
            folders: Default::default(),
        };
        Self::new(loaded, counter)
    }

    fn with_bundles(
        loaded: Loaded,
        counter: Counter,
        assemble: impl FnOnce(&Catalog, &Counter) -> Vec<Bundle>,
    ) -> Self {
        let Loaded {
            catalog,
            mut diagnostics,
            ..
        } = loaded;
        // These come first, as the tokenizer may still be loading.
        diagnostics.extend(checks::content(&catalog));
        let bundles = assemble(&catalog, &counter);
        diagnostics.extend(checks::cost(&catalog, &bundles, &counter));
        checks::settle(&catalog, &mut diagnostics);
        Self {
            catalog: Arc::new(catalog),
            bundles: bundles.into(),
            counter: Arc::new(counter),
            diagnostics,
        }
    }

    pub fn add_findings(&mut self, findings: Vec<Diagnostic>) {
        self.diagnostics.extend(findings);
        checks::settle(&self.catalog, &mut self.diagnostics);
    }

    /// The site for `audience`, unless the project has an error. What is wrong with its templates,
    /// theme or locales joins the findings.
    pub fn checked_site(&mut self, audience: &Audience) -> Option<Site> {
        let view = View::new(self.catalog.clone(), audience.clone());
        let bundles =
            AudienceBundles::new(view.clone(), self.catalog.clone(), self.bundles.clone());
        let findings = view.findings(&self.diagnostics);
        let site = Site::new(view, bundles, self.counter.clone(), findings);
        site.map_err(|faults| self.add_findings(faults))
            .ok()
            .filter(|_| !self.has_errors())
    }

    pub fn has_errors(&self) -> bool {
        diagnostic::has_errors(&self.diagnostics)
    }

    pub fn published(&self, environment: Option<&str>) -> Vec<&Bundle> {
        bundle::published(&self.bundles, environment).collect()
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            bundles: &self.bundles,
            diagnostics: &self.diagnostics,
        }
    }
}
