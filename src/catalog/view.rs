//! The part of a catalogue that one audience may see. There is no way from a view to the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::layout::InputFolder;
use super::{
    Access, Agent, Audience, Binding, Catalog, Document, FileId, Package, Placement, Proposal,
    Repository, Settings, Skill, SkillId,
};
use crate::diagnostic::{Code, Diagnostic, Kind, Location};
use crate::language::Language;
use crate::markdown::Local;
use crate::name::ProjectPath;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct View {
    catalog: Arc<Catalog>,
    audience: Audience,
    /// The visible agents, sorted by id.
    agents: Arc<[Arc<Agent>]>,
    /// For each file, the places of the agents that bind it, and of their bindings.
    bound_by: Arc<[Vec<(usize, usize)>]>,
    /// Whether each file is visible, which pages ask far more often than they read the file.
    is_visible: Arc<[bool]>,
}

/// An agent that binds a file.
#[derive(Debug, Clone, Copy)]
pub struct Carrier<'a> {
    pub agent: &'a Arc<Agent>,
    pub binding: &'a Binding,
}

impl View {
    /// The agents are as their manifests have them without overrides.
    pub fn new(catalog: Arc<Catalog>, audience: Audience) -> Self {
        let is_visible = catalog
            .files
            .iter()
            .map(|it| it.access.allows(&audience))
            .collect();
        let empty = Self {
            catalog: catalog.clone(),
            audience,
            agents: Arc::default(),
            bound_by: Arc::default(),
            is_visible,
        };
        empty.with_agents(catalog.agents.iter())
    }

    /// The same view of other `agents`, such as those of one environment. They must be sorted by
    /// id.
    pub fn with_agents<'a>(&self, agents: impl Iterator<Item = &'a Arc<Agent>>) -> Self {
        let agents: Arc<[_]> = agents
            .filter(|agent| self.sees(&agent.access))
            .cloned()
            .collect();
        let mut bound_by = vec![Vec::new(); self.catalog.files.len()];
        for (agent_at, agent) in agents.iter().enumerate() {
            for (binding_at, binding) in agent.bindings.iter().enumerate() {
                bound_by[binding.file.0].push((agent_at, binding_at));
            }
        }
        Self {
            agents,
            bound_by: bound_by.into(),
            ..self.clone()
        }
    }

    pub fn audience(&self) -> &Audience {
        &self.audience
    }

    pub fn settings(&self) -> &Settings {
        &self.catalog.settings
    }

    /// The repository inside the folder that holds `path`.
    pub fn repository_of(&self, path: &str) -> Option<&Repository> {
        self.catalog.repository_of(path)
    }

    /// It gives only a path, which is then looked up among what is visible.
    pub fn target_of(
        &self,
        from: &ProjectPath,
        link: &Local,
        is_image: bool,
    ) -> Option<ProjectPath> {
        self.catalog.target_of(from, link, is_image)
    }

    /// The image at `path` as a reader of `language` is shown it, with the path of that version.
    pub fn image_in(
        &self,
        path: ProjectPath,
        language: &Language,
    ) -> Option<(&Arc<[u8]>, ProjectPath)> {
        self.image(&path)?;
        self.catalog
            .links
            .translations(&path, language)
            .chain([path])
            .find_map(|path| Some((self.image(&path)?, path)))
    }

    /// The settings of the folder of docs pages at `path`, which ends in `/`.
    pub fn category(&self, path: &str) -> Option<&Placement> {
        self.catalog.categories.get(path)
    }

    pub fn package_of(&self, path: &str) -> Option<&Package> {
        self.catalog.package_of(path)
    }

    pub fn overrides(&self) -> &BTreeMap<ProjectPath, Arc<[u8]>> {
        &self.catalog.overrides
    }

    /// `None` unless a visible text refers to the image at `path`.
    pub fn image(&self, path: &str) -> Option<&Arc<[u8]>> {
        let image = self.catalog.images.get(path)?;
        image
            .shown_in
            .iter()
            .any(|text| self.sees(text) && self.sees(&image.access.or_owned_by(text)))
            .then_some(&image.bytes)
    }

    pub fn images(&self) -> impl Iterator<Item = (&ProjectPath, &Arc<[u8]>)> {
        let paths = self.catalog.images.keys();
        paths.filter_map(|path| Some((path, self.image(path)?)))
    }

    /// `None` for a restricted file.
    pub fn file(&self, id: FileId) -> Option<&Arc<Document>> {
        self.is_visible[id.0].then(|| self.catalog.file(id))
    }

    /// `None` for a restricted skill.
    pub fn skill(&self, id: SkillId) -> Option<&Arc<Skill>> {
        Some(self.catalog.skill(id)).filter(|skill| self.sees(&skill.access))
    }

    pub fn find_file(&self, raw: &str) -> Option<(FileId, &Arc<Document>)> {
        let id = self.catalog.find_file(raw)?;
        Some((id, self.file(id)?))
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &Arc<Document>)> {
        let files = self.catalog.files_with_ids();
        files.filter(|(id, _)| self.is_visible[id.0])
    }

    pub fn skills(&self) -> impl Iterator<Item = (SkillId, &Arc<Skill>)> {
        let skills = (0..).map(SkillId).zip(&self.catalog.skills);
        skills.filter(|(_, skill)| self.sees(&skill.access))
    }

    pub fn agents(&self) -> impl Iterator<Item = &Arc<Agent>> {
        self.agents.iter()
    }

    /// Gives `None` for a restricted agent.
    pub fn agent(&self, id: &str) -> Option<&Arc<Agent>> {
        let at = self.agents.binary_search_by(|agent| (*agent.id).cmp(id));
        Some(&self.agents[at.ok()?])
    }

    pub fn docs(&self) -> impl Iterator<Item = &Arc<Document>> {
        (self.catalog.docs.iter()).filter(|doc| self.sees(&doc.access))
    }

    pub fn proposals(&self) -> impl Iterator<Item = &Arc<Proposal>> {
        let proposals = self.catalog.waiting_proposals();
        proposals.filter_map(|(file, proposal)| self.file(file).map(|_| proposal))
    }

    /// Every visible agent that binds the file, also with `off`, sorted by id.
    pub fn bindings_of(&self, file: FileId) -> impl Iterator<Item = Carrier<'_>> {
        self.bound_by[file.0].iter().map(|&(agent, binding)| {
            let agent = &self.agents[agent];
            let binding = &agent.bindings[binding];
            Carrier { agent, binding }
        })
    }

    /// The agent's bindings to visible files.
    pub fn bound_by<'a>(
        &'a self,
        agent: &'a Agent,
    ) -> impl Iterator<Item = (&'a Binding, &'a Document)> {
        (agent.bindings.iter()).filter_map(|binding| Some((binding, &**self.file(binding.file)?)))
    }

    /// The visible agents for which the file is on.
    pub fn carriers(&self, file: FileId) -> impl Iterator<Item = Carrier<'_>> {
        self.bindings_of(file)
            .filter(|carrier| carrier.binding.delivery.is_on())
    }

    pub fn sees(&self, access: &Access) -> bool {
        access.allows(&self.audience)
    }

    /// The diagnostics whose places and subjects the audience may see. No line of a manifest is
    /// among them: it may name a restricted file, even one that has been deleted since.
    ///
    /// Where an error leaves a file's access unclear, `last_good` may vouch for its path.
    pub fn diagnostics(
        &self,
        diagnostics: &[Diagnostic],
        last_good: Option<&Catalog>,
    ) -> Vec<Diagnostic> {
        if diagnostics.is_empty() {
            return Vec::new();
        }
        let catalog = &*self.catalog;
        let (access, earlier) = (
            access_by_path(catalog),
            last_good.map(access_by_path).unwrap_or_default(),
        );
        let sees_all = access.values().all(|access| self.sees(access));
        let is_vouched_for = |path: &ProjectPath| {
            access.get(path).is_none_or(|it| it.undetermined)
                && earlier.get(path).is_some_and(|it| self.sees(it))
        };
        // A file that did not become part of the catalogue may have been meant as restricted, and a
        // proposal may outlive the restricted file that it was for.
        let sees_path = |path: &ProjectPath| match access.get(path) {
            _ if is_vouched_for(path) => true,
            Some(access) => self.sees(access),
            None => sees_all && !InputFolder::Proposals.holds(path),
        };
        let is_in_manifest = |place: &Location| catalog.manifests.contains_key(&place.path);
        let pages = catalog.docs.iter().flat_map(|doc| doc.texts());
        let commented: HashSet<_> = pages
            .filter(|text| text.has_comments())
            .map(|text| text.path())
            .collect();
        let shown = |found: &Diagnostic| {
            let is_shown = match found.code {
                // A release outlives its sources, which may have been restricted when they went.
                Code::InvalidRelease | Code::RevokedRelease | Code::UnusedRelease => false,
                // The name is a model's own word, and may be close to that of a restricted file.
                Code::WantedFile => false,
                // These name no file of the project.
                Code::OutdatedExport | Code::OldReleaseFormat | Code::UnfinishedChange => true,
                Code::OutdatedCodeowners if found.details.fix.is_some() => true,
                _ => found
                    .details
                    .paths
                    .iter()
                    .chain(found.path())
                    .all(sees_path),
            };
            let mut found = is_shown.then(|| found.clone())?;
            found.related.retain(|it| sees_path(&it.location.path));
            if found.location.as_deref().is_some_and(is_in_manifest)
                && (found.kind == Kind::Reference || !sees_all)
            {
                found.withhold_quote();
            }
            let related = found.related.iter_mut().map(|it| &mut it.location);
            let places = found.location.as_deref_mut().into_iter().chain(related);
            let may_be_restricted = |path: &ProjectPath| {
                is_vouched_for(path) && access.get(path).map_or(!sees_all, |it| it.undetermined)
            };
            places
                .filter(|place| {
                    is_in_manifest(place)
                        || commented.contains(&place.path)
                        || may_be_restricted(&place.path)
                })
                .for_each(Location::withhold_line);
            Some(found)
        };
        diagnostics.iter().filter_map(shown).collect()
    }
}

fn access_by_path(catalog: &Catalog) -> HashMap<&ProjectPath, &Access> {
    let inputs = catalog.inputs().map(|it| (&it.source.path, it.access));
    let overrides = catalog.overrides.keys().map(|path| (path, Access::ORG));
    inputs
        .chain(overrides)
        .chain(catalog.images.iter().map(|(path, it)| (path, &it.access)))
        .collect()
}
