//! What concerns one agent, and what does not.

use foldhash::HashSet;

use super::Project;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, AgentOrigin, Catalog, Origin, Settings, SkillId};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::name::ProjectPath;

impl Project {
    /// The texts in which no edit can change what `agent` gets. Any restricted one could, as a pattern
    /// takes it in once it is opened, and so could any that a release may still hold.
    pub fn texts_apart_from(&self, agent: &Agent) -> Vec<&ProjectPath> {
        if agent.origin != AgentOrigin::Manifest || self.has_releases() {
            return Vec::new();
        }
        let own = own_paths(&self.catalog, agent);
        let open = self
            .catalog
            .documents()
            .filter(|it| it.origin == Origin::Project && !it.access.is_restricted());
        let sources = open
            .flat_map(|it| it.texts())
            .flat_map(|text| text.sources());
        sources
            .map(|source| &source.path)
            .filter(|path| !own.contains(path))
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
            let is_apart = path.top() == crate::release::FOLDER
                && !path.contains(&format!("/{}/", agent.slug))
                || matches!(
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
}

/// The paths of all that `agent` is made of.
pub(super) fn own_paths<'a>(catalog: &'a Catalog, agent: &'a Agent) -> HashSet<&'a ProjectPath> {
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
            .chain(skill.texts().flat_map(|text| text.sources()))
    };
    let sources = texts
        .flat_map(|text| text.sources())
        .chain(agent.all_skills().flat_map(of_skill));
    sources
        .map(|source| &source.path)
        .chain(agent.runtime.sources().map(|it| &it.value.path))
        .chain([&agent.path])
        .collect()
}
