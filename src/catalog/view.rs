//! The part of a catalogue that one audience may see. There is no way from a view to the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::layout::InputFolder;
use super::{
    Access, Agent, Audience, Binding, Catalog, Document, FileId, Package, Proposal, Repository,
    Settings, Skill, SkillId,
};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct View {
    catalog: Arc<Catalog>,
    audience: Audience,
    /// For each file, the places of the visible agents that bind it, and of their bindings.
    bound_by: Arc<[Vec<(usize, usize)>]>,
    /// This has whether each file is visible, which pages ask far more often than they read the file.
    is_visible: Arc<[bool]>,
    /// These are the visible agents that have overrides.
    overriding: Arc<[Arc<Agent>]>,
}

/// An agent that binds a file.
#[derive(Debug, Clone, Copy)]
pub struct Carrier<'a> {
    pub agent: &'a Arc<Agent>,
    pub binding: &'a Binding,
}

impl View {
    pub fn new(catalog: Arc<Catalog>, audience: Audience) -> Self {
        let mut bound_by = vec![Vec::new(); catalog.files.len()];
        for (agent_at, agent) in catalog.agents.iter().enumerate() {
            if agent.access.allows(&audience) {
                for (binding_at, binding) in agent.bindings.iter().enumerate() {
                    bound_by[binding.file.0].push((agent_at, binding_at));
                }
            }
        }
        let overriding = catalog
            .agents
            .iter()
            .filter(|it| !it.variants.is_empty() && it.access.allows(&audience))
            .cloned()
            .collect();
        Self {
            is_visible: catalog
                .files
                .iter()
                .map(|it| it.access.allows(&audience))
                .collect(),
            catalog,
            audience,
            bound_by: bound_by.into(),
            overriding,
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

    /// It gives only paths, each of which is then looked up among what is visible.
    pub fn links(&self) -> &super::Links {
        &self.catalog.links
    }

    pub fn package_of(&self, path: &str) -> Option<&Package> {
        self.catalog.package_of(path)
    }

    /// The visible agents that get the file only through an override, each with that environment.
    pub fn carriers_by_override(&self, file: FileId) -> impl Iterator<Item = (&Arc<Agent>, &str)> {
        let has = move |agent: &Agent| {
            agent
                .bindings
                .iter()
                .any(|it| it.file == file && it.delivery.is_on())
        };
        let agents = self.overriding.iter().filter(move |agent| !has(agent));
        agents.flat_map(move |agent| {
            agent
                .variants
                .iter()
                .filter(move |(_, it)| has(it))
                .map(move |(name, _)| (agent, &**name))
        })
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

    pub fn find_file(&self, typed: &str) -> Option<(FileId, &Arc<Document>)> {
        let id = self.catalog.find_file(typed)?;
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
        (self.catalog.agents.iter()).filter(|agent| self.sees(&agent.access))
    }

    /// Gives `None` for a restricted agent.
    pub fn agent(&self, id: &str) -> Option<&Arc<Agent>> {
        self.catalog
            .agent(id)
            .filter(|agent| self.sees(&agent.access))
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
            let agent = &self.catalog.agents[agent];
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

    /// The diagnostics whose places and subjects the audience may see. No line of a manifest is among
    /// them: it may name a restricted file, even one that has been deleted since.
    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        if diagnostics.is_empty() {
            return Vec::new();
        }
        let catalog = &*self.catalog;
        let mut access = HashMap::default();
        access.extend(catalog.inputs().map(|it| (&it.source.path, it.access)));
        access.extend(catalog.overrides.keys().map(|path| (path, Access::ORG)));
        access.extend(catalog.images.iter().map(|(path, it)| (path, &it.access)));
        let sees_all = access.values().all(|access| self.sees(access));
        // A file that did not become part of the catalogue may have been meant as restricted, and a
        // proposal may outlive the restricted file that it was for.
        let sees_path = |path: &ProjectPath| match access.get(path) {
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
            let mut named = found.subjects.paths.iter().chain(found.path());
            // A release outlives its agent, which may have been restricted.
            let is_shown = named.all(sees_path) && found.code != Code::UnusedRelease;
            let mut found = is_shown.then(|| found.clone())?;
            found.related.retain(|it| sees_path(&it.location.path));
            let names_nothing_known = matches!(
                found.code,
                Code::UnknownFile
                    | Code::UnknownAgent
                    | Code::UnknownSkill
                    | Code::EmptyPattern
                    | Code::BrokenLink
                    | Code::MissingFile
            );
            if found.code == Code::RevokedRelease
                || found.location.as_deref().is_some_and(is_in_manifest)
                    && (names_nothing_known || !sees_all)
            {
                found.withhold_quote();
            }
            let related = found.related.iter_mut().map(|it| &mut it.location);
            let places = found.location.as_deref_mut().into_iter().chain(related);
            places
                .filter(|place| is_in_manifest(place) || commented.contains(&place.path))
                .for_each(Location::withhold_line);
            Some(found)
        };
        diagnostics.iter().filter_map(shown).collect()
    }
}
