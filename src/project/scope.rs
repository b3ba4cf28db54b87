//! What concerns one agent or one file, and what does not.

use std::sync::Arc;

use foldhash::HashSet;

use super::Project;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, AgentOrigin, Catalog, Document, Origin, Settings, SkillId, Text};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::name::ProjectPath;
use crate::release;

impl Project {
    /// The texts in which no edit can change what `agent` gets in `environment`. Any restricted one
    /// could, as a pattern takes it in once it is opened, and so could any that a symbolic link
    /// leads to.
    pub fn texts_apart_from(
        &self,
        agent: &Arc<Agent>,
        environment: Option<&str>,
    ) -> Vec<&ProjectPath> {
        if agent.origin != AgentOrigin::Manifest {
            return Vec::new();
        }
        let catalog = &*self.catalog;
        let mut own = own_paths(catalog, [agent.in_environment(environment)]);
        let live = self
            .environment(environment)
            .of(&agent.id)
            .iter()
            .filter_map(|it| it.live.as_ref());
        own.extend(live.flat_map(|it| it.documents(catalog)).flat_map(paths_of));
        let real: HashSet<_> = own.iter().map(|path| self.files.real_path(path)).collect();
        let open = catalog.documents().filter(|it| {
            it.origin == Origin::Project
                && !it.access.is_restricted()
                && !it.access.undetermined
                && it.enabled
        });
        open.flat_map(|it| paths_of(it))
            .filter(|path| !own.contains(path) && !real.contains(*path))
            .collect()
    }

    /// The errors that leave it unclear what the sources give for `agent`. Those in other agents'
    /// manifests, in pages, proposals and releases, and in files and skills that it does not
    /// have are not among them.
    pub fn errors_in_sources_of(
        &self,
        agent: &Arc<Agent>,
        environment: Option<&str>,
    ) -> Vec<Diagnostic> {
        self.errors_about(
            &own_paths(&self.catalog, [agent.in_environment(environment)]),
            environment,
        )
    }

    /// The errors that keep `agent` from shipping in `environment`. The project must be compiled
    /// for that agent alone.
    pub fn errors_that_concern(
        &self,
        agent: &Arc<Agent>,
        environment: Option<&str>,
    ) -> Vec<Diagnostic> {
        if self.environment(environment).is_gated {
            self.errors_that_stop(environment)
        } else {
            self.errors_in_sources_of(agent, environment)
        }
    }

    /// The errors in the files at the paths `own`, and in the settings that all files share.
    pub fn errors_about(
        &self,
        own: &HashSet<&ProjectPath>,
        environment: Option<&str>,
    ) -> Vec<Diagnostic> {
        let mut errors = diagnostic::errors(
            self.diagnostics
                .iter()
                .filter(|it| it.holds_in(environment)),
        );
        if errors.is_empty() {
            return errors;
        }
        let settled = self
            .catalog
            .inputs()
            .filter(|input| !input.access.undetermined);
        let settled: HashSet<_> = settled.map(|input| &input.source.path).collect();
        let is_elsewhere = |path: &ProjectPath| {
            let is_shared = &**path == Settings::FILE || path.stem() == ".meta";
            let is_apart = match InputFolder::of(path) {
                Some(InputFolder::Agents | InputFolder::Docs | InputFolder::Proposals) => true,
                // The environment's own releases must not be taken for sources, or its gate would
                // be open.
                _ => {
                    path.top() == release::FOLDER
                        && environment
                            .is_none_or(|name| !path.below_top().eq_ignore_ascii_case(name))
                }
            };
            !own.contains(path) && !is_shared && (is_apart || settled.contains(path))
        };
        errors.retain(|found| {
            let clashing = found
                .details
                .paths
                .iter()
                .filter(|_| found.code == Code::NameClash);
            let mut paths = found.locations().map(|place| &place.path).chain(clashing);
            found.location.is_none()
                || found.code == Code::UnclearLayout
                || !paths.all(is_elsewhere)
        });
        errors
    }
}

/// The paths of all that `agents` are made of.
pub fn own_paths<'a>(
    catalog: &'a Catalog,
    agents: impl IntoIterator<Item = &'a Arc<Agent>>,
) -> HashSet<&'a ProjectPath> {
    let of_skill = |id: SkillId| {
        let skill = catalog.skill(id);
        skill
            .files
            .iter()
            .map(|file| &file.source.path)
            .chain(paths_of(skill))
    };
    let of_agent = |agent: &'a Arc<Agent>| {
        let files = agent
            .bindings
            .iter()
            .flat_map(|binding| paths_of(catalog.file(binding.file)));
        files
            .chain(agent.all_skills().flat_map(of_skill))
            .chain(agent.runtime.sources().map(|it| &it.value.path))
            .chain(catalog.with_bases(agent).map(|it| &it.path))
    };
    agents.into_iter().flat_map(of_agent).collect()
}

/// The paths of a document's texts, and of their settings.
pub fn paths_of(document: &Document) -> impl Iterator<Item = &ProjectPath> {
    document
        .texts()
        .flat_map(|text| Text::sources(text))
        .map(|source| &source.path)
}
