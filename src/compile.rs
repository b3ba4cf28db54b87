//! The pipeline that every command runs: load, check, assemble.

use std::path::Path;
use std::sync::Arc;

use crate::bundle::{self, AudienceBundles, Bundle};
use crate::catalog::{Agent, Audience, Catalog, Proposal, SkillId, View};
use crate::checks;
use crate::diagnostic::{self, Code, Diagnostic};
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

    /// The errors that leave in doubt what `agent` gets. Those in the own files of other agents,
    /// pages and proposals do not, nor those in a file that it does not bind.
    pub fn errors_that_concern(&self, agent: &Agent) -> Vec<Diagnostic> {
        let catalog = &*self.catalog;
        let bound: foldhash::HashSet<_> =
            agent.bindings.iter().map(|binding| binding.file).collect();
        let files = catalog
            .files_with_ids()
            .filter(|(id, file)| !bound.contains(id) && !file.access.undetermined);
        let skills = (0..)
            .map(SkillId)
            .zip(&catalog.skills)
            .filter(|(id, _)| agent.all_skills().all(|own| own != *id));
        let others: foldhash::HashSet<_> = (files
            .flat_map(|(_, file)| file.texts())
            .flat_map(|text| text.sources()))
        .chain(skills.flat_map(|(_, skill)| {
            skill
                .files
                .iter()
                .map(|file| &*file.source)
                .chain([&*skill.text.source])
        }))
        .map(|source| &*source.path)
        .collect();
        let is_elsewhere = |path: &str| {
            let is_apart = ["agents/", "docs/", "proposals/"]
                .iter()
                .any(|folder| path.starts_with(folder));
            let is_own = path == agent.path
                || path.ends_with("/.meta.yaml")
                || bound
                    .iter()
                    .any(|id| catalog.file(*id).original.path() == path);
            (is_apart && !is_own) || others.contains(path)
        };
        let concerns = |found: &&Diagnostic| {
            let mut paths = found.locations().map(|place| &place.path).chain(
                found
                    .subjects
                    .paths
                    .iter()
                    .filter(|_| found.code == Code::NameClash),
            );
            found.location.is_none()
                || found.code == Code::UnclearLayout
                || !paths.all(|path| is_elsewhere(path))
        };
        self.diagnostics
            .iter()
            .filter(|found| found.is_error())
            .filter(concerns)
            .cloned()
            .collect()
    }

    /// The project as `sound` had it, without what this one has revoked.
    pub fn falling_back_on(&self, sound: &Catalog) -> Loaded {
        Loaded {
            catalog: sound.without_revoked(&self.catalog),
            diagnostics: Vec::new(),
            folders: Default::default(),
        }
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
        let site = self
            .site(audience)
            .map_err(|faults| self.add_findings(faults));
        site.ok().filter(|_| !self.has_errors())
    }

    pub fn site(&self, audience: &Audience) -> Result<Site, Vec<Diagnostic>> {
        let view = View::new(self.catalog.clone(), audience.clone());
        let bundles =
            AudienceBundles::new(view.clone(), self.catalog.clone(), self.bundles.clone());
        let findings = view.findings(&self.diagnostics);
        Site::new(view, bundles, self.counter.clone(), findings)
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
