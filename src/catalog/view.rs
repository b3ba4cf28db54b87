//! The part of a catalogue that one audience may see. There is no way from a view to the rest.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use aho_corasick::AhoCorasick;

use super::{
    Access, Agent, Audience, Binding, Catalog, Document, FileId, Proposal, Settings, Skill, SkillId,
};
use crate::diagnostic::Diagnostic;
use crate::fingerprint::Fingerprint;
use crate::name;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct View {
    catalog: Arc<Catalog>,
    audience: Audience,
    /// For each file, the places of the visible agents that bind it, and of their bindings.
    bound_by: Arc<[Vec<(usize, usize)>]>,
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
        Self {
            catalog,
            audience,
            bound_by: bound_by.into(),
        }
    }

    pub fn audience(&self) -> &Audience {
        &self.audience
    }

    pub fn settings(&self) -> &Settings {
        &self.catalog.settings
    }

    pub fn settings_fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.catalog.manifests.get(Settings::FILE))
    }

    pub fn overrides(&self) -> &BTreeMap<String, Arc<[u8]>> {
        &self.catalog.overrides
    }

    /// `None` unless a visible text refers to the image at `path`.
    pub fn image(&self, path: &str) -> Option<&Arc<[u8]>> {
        let image = self.catalog.images.get(path)?;
        image
            .shown_in
            .iter()
            .any(|access| self.sees(access))
            .then_some(&image.bytes)
    }

    pub fn images(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        let paths = self.catalog.images.keys();
        paths.filter_map(|path| Some((&**path, self.image(path)?)))
    }

    /// `None` for a restricted file.
    pub fn file(&self, id: FileId) -> Option<&Arc<Document>> {
        Some(self.catalog.file(id)).filter(|file| self.sees(&file.access))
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
        files.filter(|(_, file)| self.sees(&file.access))
    }

    pub fn skills(&self) -> impl Iterator<Item = (SkillId, &Arc<Skill>)> {
        let skills = (0..).map(SkillId).zip(&self.catalog.skills);
        skills.filter(|(_, skill)| self.sees(&skill.access))
    }

    pub fn agents(&self) -> impl Iterator<Item = &Arc<Agent>> {
        self.catalog
            .agents
            .iter()
            .filter(|agent| self.sees(&agent.access))
    }

    pub fn docs(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.catalog
            .docs
            .iter()
            .filter(|doc| self.sees(&doc.access))
    }

    pub fn proposals(&self) -> impl Iterator<Item = &Arc<Proposal>> {
        let proposals = self.catalog.proposals.iter();
        proposals.filter(|proposal| self.file(proposal.file).is_some())
    }

    /// Every visible agent that binds the file, also with `off`, sorted by id.
    pub fn bindings_of(&self, file: FileId) -> impl Iterator<Item = Carrier<'_>> {
        self.bound_by[file.0].iter().map(|&(agent, binding)| {
            let agent = &self.catalog.agents[agent];
            let binding = &agent.bindings[binding];
            Carrier { agent, binding }
        })
    }

    /// The visible agents for which the file is on.
    pub fn carriers(&self, file: FileId) -> impl Iterator<Item = Carrier<'_>> {
        self.bindings_of(file)
            .filter(|carrier| carrier.binding.delivery.is_on())
    }

    pub fn sees(&self, access: &Access) -> bool {
        access.allows(&self.audience)
    }

    /// The findings that are neither in something restricted nor name it.
    pub fn findings(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let names = self.restricted_names();
        // A proposal may outlive the last restricted file.
        let in_proposal = |found: &Diagnostic| {
            found
                .path()
                .is_some_and(|path| path.starts_with("proposals/"))
        };
        if diagnostics.is_empty() || (names.is_empty() && !diagnostics.iter().any(in_proposal)) {
            return diagnostics.to_vec();
        }
        let Ok(names) = AhoCorasick::new(names) else {
            return Vec::new();
        };
        let inputs = self.catalog.inputs();
        let access: HashMap<_, _> = inputs
            .map(|input| (&*input.source.path, input.access))
            .collect();
        // A file that did not become part of the catalogue may have been meant as restricted.
        let sees_path = |path: &str| match access.get(path) {
            Some(access) => self.sees(access),
            None if names.patterns_len() == 0 => !path.starts_with("proposals/"),
            None => self.catalog.overrides.contains_key(path),
        };
        let is_visible = |diagnostic: &&Diagnostic| {
            let positions = diagnostic.locations().filter_map(|at| at.position.as_ref());
            let mut texts = (positions.map(|position| &position.source_line))
                .chain(diagnostic.related.iter().map(|related| &related.message))
                .chain(&diagnostic.hint)
                .chain([&diagnostic.message]);
            diagnostic.locations().all(|at| sees_path(&at.path))
                && !texts.any(|text| holds_word(&name::fold(text), &names))
        };
        diagnostics.iter().filter(is_visible).cloned().collect()
    }

    /// Each without its folders, so that a relative link to it is recognised too.
    fn restricted_names(&self) -> Vec<String> {
        let catalog = &*self.catalog;
        let documents = catalog.files.iter().chain(&catalog.docs);
        (documents.map(|document| (&document.name, &document.access)))
            .chain(
                catalog
                    .agents
                    .iter()
                    .map(|agent| (&agent.id, &agent.access)),
            )
            .chain(
                catalog
                    .skills
                    .iter()
                    .map(|skill| (&skill.name, &skill.access)),
            )
            .filter(|(_, access)| !self.sees(access))
            .filter_map(|(name, _)| name.rsplit('/').next().map(name::fold))
            .collect()
    }
}

fn holds_word(text: &str, words: &AhoCorasick) -> bool {
    words.find_overlapping_iter(text).any(|found| {
        !text[..found.start()].ends_with(char::is_alphanumeric)
            && !text[found.end()..].starts_with(char::is_alphanumeric)
    })
}
