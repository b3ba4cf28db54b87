//! The one way in for every command: a tree of files is loaded, assembled and checked.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::bundle::{self, Bundle};
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, Audience, Catalog, Proposal, Settings, SkillId, View};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::files::Files;
use crate::llm::{Counter, Encoding};
use crate::name::ProjectPath;
use crate::review::{Snapshot, VisibleErrors};
use crate::site::Site;
use crate::{checks, load};

/// A project with its bundles and diagnostics. With an error among those, nothing of it may ship.
#[derive(Debug)]
pub struct Project {
    pub catalog: Arc<Catalog>,
    /// These are sorted by agent, and drafts are among them.
    pub bundles: Arc<[Bundle]>,
    pub counter: Arc<Counter>,
    /// These are sorted by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Loading found no error, so the catalogue is what its authors wrote, even if a check fails.
    pub is_readable: bool,
}

#[derive(Debug, Default)]
pub struct Options {
    pub agents: Agents,
    /// This model stands in for each agent's own.
    pub model: Option<String>,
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
        if options.agents != Agents::None {
            Encoding::default().load_in_background();
        }
        let (catalog, diagnostics) = load::load(files);
        Self::of(catalog, diagnostics, options)
    }

    /// Compiles a catalogue that was derived from a loaded one.
    pub fn of(mut catalog: Catalog, mut diagnostics: Vec<Diagnostic>, options: Options) -> Self {
        let Options {
            agents,
            model,
            counter,
        } = options;
        if let Some(model) = model {
            for agent in &mut catalog.agents {
                *agent = Arc::new(agent.with_model(&model, &catalog.settings.models));
            }
        }
        checks::set_levels(&catalog, &mut diagnostics);
        let is_readable = !diagnostic::has_errors(&diagnostics);
        // These come first, as the tokenizer may still be loading.
        diagnostics.extend(checks::content(&catalog));
        let chosen = match &agents {
            Agents::All => &catalog.agents[..],
            Agents::Only(typed) => catalog
                .find_agent(typed)
                .map_or(&[][..], std::slice::from_ref),
            Agents::None => &[],
        };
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
            let own = own_paths(&catalog, agent);
            diagnostics.retain(|found| {
                found.is_error() || found.path().is_some_and(|path| own.contains(path))
            });
        }
        diagnostic::tidy(&mut diagnostics);
        Self {
            catalog: Arc::new(catalog),
            bundles: bundles.into(),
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

    /// The hashes of the requests that `count` would send for all bundles.
    pub fn counted_requests(&self) -> HashSet<String> {
        self.bundles
            .iter()
            .filter_map(|it| Some(it.counted_request()?.hash()))
            .collect()
    }

    /// The errors that leave it unclear what `agent` gets. Those in other agents' manifests, in
    /// pages and proposals, and in files and skills that it does not have are not among them.
    pub fn errors_that_concern(&self, agent: &Agent) -> Vec<Diagnostic> {
        let catalog = &*self.catalog;
        let own = own_paths(catalog, agent);
        let is_settled = |input: &crate::catalog::Input| !input.access.undetermined;
        let others: HashSet<_> = catalog
            .inputs()
            .filter(is_settled)
            .map(|input| &input.source.path)
            .collect();
        let is_elsewhere = |path: &ProjectPath| {
            let is_shared = &**path == Settings::FILE || path.stem() == ".meta";
            let is_apart = matches!(
                InputFolder::of(path),
                Some(InputFolder::Agents | InputFolder::Docs | InputFolder::Proposals)
            );
            !own.contains(path) && !is_shared && (is_apart || others.contains(path))
        };
        diagnostic::errors(self.diagnostics.iter().filter(|found| {
            let clashing = found
                .subjects
                .paths
                .iter()
                .filter(|_| found.code == Code::NameClash);
            let mut paths = found.locations().map(|place| &place.path).chain(clashing);
            found.location.is_none()
                || found.code == Code::UnclearLayout
                || !paths.all(is_elsewhere)
        }))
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
        let site = Site::new(self.snapshot(), audience, &mut found);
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
            counter: &self.counter,
            diagnostics: &self.diagnostics,
        }
    }
}

/// The paths of all that `agent` is made of.
fn own_paths<'a>(catalog: &'a Catalog, agent: &'a Agent) -> HashSet<&'a ProjectPath> {
    let texts = agent
        .bindings
        .iter()
        .flat_map(|binding| catalog.file(binding.file).texts());
    let of_skill = |id: SkillId| {
        let skill = catalog.skill(id);
        skill
            .files
            .iter()
            .map(|file| &*file.source)
            .chain(skill.text.sources())
    };
    let sources = texts
        .flat_map(|text| text.sources())
        .chain(agent.all_skills().flat_map(of_skill));
    sources
        .map(|source| &source.path)
        .chain([&agent.path])
        .collect()
}

/// The nearest folder with a `katalog.yaml`, from `start` upwards, or else `start`.
pub fn find_root(start: &Path) -> &Path {
    let has_settings = |folder: &&Path| folder.join(Settings::FILE).symlink_metadata().is_ok();
    start.ancestors().find(has_settings).unwrap_or(start)
}
